"""Whether a column's values could tell of one person, and so must not be handed on."""

import re
from collections.abc import Collection

from corrsql.columns.kinds import FEW_VALUES
from corrsql.columns.names import PERSONS_NAME

# Where the customers are known, so many of them must share each value.
CROWD = 5
_PERSON = (
    "customer|client|user|member|card|account|patient|person|household|subject|student|employee"
    "|buyer|shopper|guest|cashier|doctor|holder|owner|contact|(sold|ship|bill).?to"
)
_PERSONAL_NAME = re.compile(
    r"e.?mail|phone|mobile|address|street|passport|iban|login|(^|[\W_])(ssn|ip|dob|tel)$|birth"
    rf"|(^name|{PERSONS_NAME})$|({_PERSON}).?(id|no|number|name|key)?$",
    re.IGNORECASE,
)
# An e-mail address; or nine digits or more, as in the number of a phone, a card or an account.
_PERSONAL_VALUE = re.compile(r"@|^\W*(\d[ ()./-]*){9,}$")


def names_a_person(name: str) -> bool:
    return bool(_PERSONAL_NAME.search(name))


def is_impersonal(name: str, values: Collection[object]) -> bool:
    """Whether a column that the user did not name may be handed on, with all these values."""
    is_personal = any(_PERSONAL_VALUE.search(str(value)) for value in values)
    return len(values) <= FEW_VALUES and not (is_personal or names_a_person(name))
