"""A result's recipe: the arguments in force, exactly as a later run needs them.

What a person is shown is made from the recipe. A saved one lacks only its passwords. This table
says what each argument is for. One that is not in it decides which rules are found, and its
text is private.
"""

from enum import Flag, auto
from typing import Any

from corrsql.passwords import without_passwords

Recipe = dict[str, Any]


class Role(Flag):
    # It opens the source again.
    OPENS = auto()
    # Other baskets take it over, where they have its columns.
    CARRIED = auto()
    # It says what the rules are, and so holds for them on any baskets.
    DEFINES = auto()
    # Two runs may differ in it and still be compared: it does not decide which rules are found.
    NEUTRAL = auto()
    # It says what the items mean.
    MEANING = auto()
    # It says which sets of items are searched.
    SCOPE = auto()
    # It drops rules on grounds that a rule's own counts do not show.
    OPAQUE = auto()
    # Its text names columns.
    COLUMNS = auto()
    # Its text may be handed on: a word of corrsql's, or an item that the rows show.
    PUBLIC = auto()
    # It lists items, and so can hold no password.
    ITEMS = auto()
    # It says nothing of the search, so a printed summary leaves it out.
    UNSAID = auto()


_ROLES = {
    "basket item": Role.OPENS | Role.NEUTRAL | Role.COLUMNS | Role.UNSAID,
    "layout": Role.OPENS | Role.PUBLIC | Role.UNSAID,
    "bins table sheet": Role.OPENS,
    "encoding separator decimal date_order": Role.OPENS | Role.PUBLIC,
    "where": Role.OPENS | Role.NEUTRAL,
    "weight customer": Role.OPENS | Role.CARRIED | Role.COLUMNS,
    "time": Role.OPENS | Role.CARRIED | Role.NEUTRAL | Role.COLUMNS,
    "label": Role.OPENS | Role.CARRIED | Role.NEUTRAL | Role.COLUMNS | Role.UNSAID,
    "time_zone": Role.OPENS | Role.CARRIED | Role.PUBLIC,
    "item_where": Role.OPENS | Role.CARRIED | Role.MEANING,
    "exclude": Role.OPENS | Role.CARRIED | Role.MEANING | Role.ITEMS,
    "taxonomy": Role.DEFINES,
    "level": Role.DEFINES | Role.MEANING | Role.PUBLIC,
    "then min_gap max_gap": Role.MEANING | Role.PUBLIC,
    "lhs rhs": Role.DEFINES | Role.SCOPE | Role.PUBLIC | Role.ITEMS,
    "contains holding": Role.PUBLIC | Role.ITEMS,
    "measure": Role.DEFINES | Role.SCOPE | Role.COLUMNS,
    "direction": Role.DEFINES | Role.SCOPE | Role.PUBLIC,
    "max_rhs": Role.DEFINES | Role.SCOPE,
    "min_len max_len": Role.SCOPE,
    "across within": Role.SCOPE | Role.COLUMNS,
    "per_item": Role.DEFINES | Role.OPAQUE,
    "filter nonredundant productive min_customers": Role.OPAQUE,
    "findings paradoxes": Role.OPAQUE | Role.UNSAID,
    "scored": Role.OPAQUE | Role.NEUTRAL,
    "by sort score outcome treatment cluster": Role.COLUMNS,
    "stratify sorted_by": Role.NEUTRAL | Role.COLUMNS,
    "algorithm value": Role.NEUTRAL | Role.PUBLIC,
    "hypotheses measures ascending": Role.NEUTRAL,
    "kind correction period": Role.PUBLIC,
}
_ROLE_OF = {name: role for names, role in _ROLES.items() for name in names.split()}


def has_role(name: str, role: Role) -> bool:
    return role in _ROLE_OF.get(name, Role(0))


def with_role(recipe: Recipe, role: Role) -> Recipe:
    return {name: value for name, value in recipe.items() if has_role(name, role)}


def displayed(recipe: Recipe) -> dict[str, Any]:
    """The recipe as it is shown and saved: with no password."""
    return {
        name: value if has_role(name, Role.ITEMS) else _masked(value)
        for name, value in recipe.items()
    }


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return without_passwords(value) if isinstance(value, str) else value
