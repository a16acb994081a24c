"""Something that might put two items in one basket."""

from dataclasses import dataclass

# The lines' column of customers.
CUSTOMER = "customer"


@dataclass(frozen=True)
class Cause:
    name: str
    # Its column in the baskets, the column of the lines that it comes from, and any period of that.
    alias: str
    column: str
    period: str | None = None
    is_number: bool = False
    is_flag: bool = False
    # The rest comes from its profile. Strata are its values in each group.
    strata: int = 0
    is_quantity: bool = False
    in_ranges: bool = False
    # The codes of its commonest value, and of one that stands for "unknown".
    commonest: int | None = None
    unknown: int | str | None = None

    @property
    def is_customer(self) -> bool:
        return self.column == CUSTOMER
