"""Whether a column's values could tell of one person, and so must not be handed on."""

import re

# A column that the user did not name is handed on only if it has no more values than this.
FEW_VALUES = 20
# Each of them must also be shared by so many customers, where those are known.
CROWD = 5
_PERSON = (
    "customer|client|user|member|card|account|patient|person|household|subject|student|employee"
    "|buyer|shopper|guest|cashier|doctor"
)
_PERSONAL = re.compile(
    r"e.?mail|phone|mobile|address|street|passport|iban|login|(^|[\W_])(ssn|ip|dob)$|birth"
    rf"|(^|(first|last|full|sur|given|family|nick).?)name$|({_PERSON}).?(id|no|number|name|key)?$",
    re.IGNORECASE,
)


def names_a_person(name: str) -> bool:
    return bool(_PERSONAL.search(name))
