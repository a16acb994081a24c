"""What a column's name says of it."""

import re

# The id of a row or a basket. Spreadsheets and data frames give the last few to an index.
_ID = re.compile(
    r"(?i:(.*[\W_])?((t|p|h|hh|c|s|u|uu)?id|no|nr|number|key|row|serial|txn)\.?"
    r"|(.*\.)?(transaction|trans|basket|invoice|order|receipt|ticket|customer|user|row|index)"
    r"(s?(id|no)|number|.index)?|#|row labels|column\d+|unnamed: 0)"
    r"|.*[a-z](Id|ID|Key|No)"
)
# The code of something that many rows may share.
_CODE = re.compile(
    r"(?i:(.*[\W_])?(zip|sku|(zip|post)?code)"
    r"|(.*\.)?(person|patient|client|member|account|household|subject|participant|student|school"
    r"|clinic|hospital|store|shop|branch|site|village|cluster|flight|route)(id)?)"
    r"|.*[a-z]Code"
)
_SETTING = re.compile(
    r"(?i)(.*[\W_])?(store|shop|branch|outlet|region|country|city|channel|season)([\W_]?(name|type))?"
)
_TIME = re.compile(
    r"(?i)((.*[\W_])?(date|timestamp)|day|week|month|period|time)([\W_]?(id|no|key))?"
)
_CALENDAR = re.compile(r"(?i)year|quarter|month|week|day|weekday|hour|minute")
_NUMBERED = r"[\W_]?(id|no|nr|number|key|code)?"
_BASKET = re.compile(
    rf"(?i)tid|(basket|cart|transaction|txn|invoice|order|receipt|ticket|bill|sale|report){_NUMBERED}"
)
_ITEM = re.compile(
    r"(?i)((line.?)?item|product|article|sku|goods|stock|description|reaction)s?"
    r"[\W_]?(id|no|name|code|sku|description|list)?"
)
_CUSTOMER = re.compile(
    r"(?i)(customer|cust|client|user|member|(loyalty.?)?card|account|patient|household|buyer"
    rf"|shopper|guest){_NUMBERED}|(customer.?)?e.?mail"
)
_QUANTITY = re.compile(r"(?i)(.*[\W_])?(quantity|qty)")
PERSONS_NAME = "(first|last|full|sur|given|family|nick).?name"
_FREE_TEXT = re.compile(
    rf"(?i)(.*[\W_])?({PERSONS_NAME}|comments?|notes?|remarks?)|first|last|name"
)


def names_an_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def names_a_code(name: str) -> bool:
    """Whether its numbers name things, and do not measure them. An id is such a code."""
    return names_an_id(name) or bool(_CODE.fullmatch(name))


def names_a_basket(name: str) -> bool:
    return bool(_BASKET.fullmatch(name))


def names_an_item(name: str) -> bool:
    return bool(_ITEM.fullmatch(name))


def names_a_customer(name: str) -> bool:
    return bool(_CUSTOMER.fullmatch(name))


def names_a_quantity(name: str) -> bool:
    return bool(_QUANTITY.fullmatch(name))


def names_a_setting(name: str) -> bool:
    """Whether it says who, where or when, which is settled before anything is bought."""
    return names_a_code(name) or bool(_SETTING.fullmatch(name))


def names_a_time(name: str) -> bool:
    return bool(_TIME.fullmatch(name))


def names_a_part_of_a_time(name: str) -> bool:
    return bool(_CALENDAR.fullmatch(name))


def names_free_text(name: str) -> bool:
    return bool(_FREE_TEXT.fullmatch(name))
