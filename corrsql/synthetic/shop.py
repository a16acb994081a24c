"""A small made-up grocer with three stores, for the demo and the examples."""

import random
from datetime import date, timedelta

import pandas as pd

_INVOICES, _DAYS, _FIRST_DAY = 6000, 90, date(2026, 6, 1)
_STORES = {"Harbour": 0.3, "High Street": 0.4, "Station": 0.3}

# department -> aisle -> product -> (price, the share of baskets that hold it for no other reason)
_PRODUCTS = {
    "fresh": {
        "bakery": {"bread": (2.4, 0.2), "croissant": (1.3, 0.06)},
        "dairy": {"milk": (1.2, 0.22), "butter": (2.6, 0.05), "parmesan": (4.5, 0.02)},
        "produce": {"apples": (2.1, 0.12), "bananas": (1.4, 0.15), "limes": (0.9, 0.03)},
    },
    "pantry": {
        "cooking": {"pasta": (1.5, 0.04), "tomato sauce": (1.9, 0.03), "rice": (2.2, 0.07)},
        "breakfast": {"coffee": (5.8, 0.09), "tea": (3.1, 0.07), "jam": (2.8, 0.03)},
        "snacks": {"crisps": (1.7, 0.07), "chocolate": (2.0, 0.11)},
    },
    "drinks": {
        "alcohol": {"beer": (6.5, 0.06), "gin": (17.0, 0.01)},
        "soft drinks": {"tonic": (1.6, 0.02), "water": (0.8, 0.1)},
    },
    "summer": {
        "frozen": {"ice cream": (3.2, 0.0), "sorbet": (3.4, 0.0)},
        "beach": {"sun cream": (7.5, 0.0)},
    },
}
# What people set out to buy together: the share of baskets, and each product's chance.
_ERRANDS = [
    (0.07, {"pasta": 0.9, "tomato sauce": 0.8, "parmesan": 0.5}),
    (0.09, {"bread": 0.9, "butter": 0.7, "jam": 0.35}),
    (0.05, {"beer": 0.9, "crisps": 0.7}),
    (0.025, {"gin": 0.9, "tonic": 0.9, "limes": 0.5}),
]
# The planted paradox. In every store ice cream and sorbet compete, and sun cream has nothing to
# do with either. But all three sell at the Harbour, so over all stores they seem to go together.
_SUMMER_SHARE = {"Harbour": 0.55, "High Street": 0.05, "Station": 0.03}
_SORBET_AFTER_ICE_CREAM = 0.7


def shop() -> dict[str, pd.DataFrame]:
    """The tables `sales` and `products`, the same on every call."""
    chance = random.Random(1)
    listed = [
        (product, aisle, department, *terms)
        for department, aisles in _PRODUCTS.items()
        for aisle, products in aisles.items()
        for product, terms in products.items()
    ]
    prices = {row[0]: row[3] for row in listed}
    shares = {row[0]: row[4] for row in listed}
    sales = []
    for invoice in range(1, _INVOICES + 1):
        (store,) = chance.choices(list(_STORES), list(_STORES.values()))
        day = _FIRST_DAY + timedelta((invoice - 1) * _DAYS // _INVOICES)
        basket: set[str] = set()
        while not basket:
            basket = _basket(chance, shares, _SUMMER_SHARE[store])
        sales += [(invoice, store, day, product, prices[product]) for product in sorted(basket)]
    return {
        "sales": pd.DataFrame(sales, columns=["invoice", "store", "day", "product", "price"]),
        "products": pd.DataFrame(
            [row[:3] for row in listed], columns=["product", "aisle", "department"]
        ),
    }


def _basket(chance: random.Random, shares: dict[str, float], summer: float) -> set[str]:
    def some(chances: dict[str, float]) -> set[str]:
        return {product for product, share in chances.items() if chance.random() < share}

    basket = some(shares) | some({"ice cream": summer, "sun cream": summer / 2})
    basket |= some({"sorbet": summer * (_SORBET_AFTER_ICE_CREAM if "ice cream" in basket else 1)})
    for share, wanted in _ERRANDS:
        if chance.random() < share:
            basket |= some(wanted)
    return basket
