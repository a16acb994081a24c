"""What a column holds, by its type, its name and a few counts of its values."""

import re
from enum import Enum, auto

from corrsql.columns.names import names_a_code, names_a_time, names_free_text

# So many values can each stand for itself: as a stratum, an indicator or a row of a page.
FEW_VALUES = 20
# A category with up to so many values, and so many rows of each, gets an indicator for each.
MOST_INDICATED, ROWS_TO_INDICATE = 60, 30
# Text that is longer than this on average is prose, not a label.
LONGEST_LABEL = 60
_INTEGER = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
_FRACTIONAL = re.compile(r"FLOAT|DOUBLE|DECIMAL\([\d, ]*\)")
_TEMPORAL = re.compile(r"DATE|INTERVAL|TIME[A-Z_ ]*")


class Kind(Enum):
    # A code that seldom repeats, such as an invoice's number.
    KEY = auto()
    # A label that rows share: a word, or a number that names a thing.
    CODE = auto()
    QUANTITY = auto()
    TIME = auto()
    TEXT = auto()


def kind_of(
    name: str, sql_type: str, *, distinct: int, filled: float, is_whole: bool, length: float = 0
) -> Kind:
    """`filled` counts the rows with a value, and `length` is the mean length of its text."""
    if is_temporal(sql_type):
        return Kind.TIME
    # A data frame with a missing id holds the others as floats, so the type cannot decide.
    if is_number(sql_type) and not (is_whole and names_a_code(name)):
        return Kind.QUANTITY
    if seldom_repeats(distinct, filled):
        return Kind.KEY
    is_text = is_free_text(name, distinct=distinct, filled=filled, length=length)
    return Kind.TEXT if is_text else Kind.CODE


def is_free_text(
    name: str, *, distinct: int, filled: float, length: float, is_words: bool = False
) -> bool:
    """Prose; or words, with no digit among them, that name people or are seldom repeated."""
    is_thin = distinct > max(MOST_INDICATED, filled / ROWS_TO_INDICATE)
    holds_names = is_words and not names_a_code(name) and (is_thin or names_free_text(name))
    # Long text that seldom repeats, such as a link, may well be a key.
    is_prose = length > LONGEST_LABEL and not seldom_repeats(distinct, filled)
    return distinct > FEW_VALUES and (is_prose or holds_names)


def tells_when(name: str, sql_type: str) -> bool:
    """Whether it puts rows in order of time. A duration or a time of day does not."""
    return is_date(sql_type) or names_a_time(name)


def seldom_repeats(distinct: int, filled: float) -> bool:
    return distinct > max(FEW_VALUES, filled / 2)


def is_integer(sql_type: str) -> bool:
    return bool(_INTEGER.fullmatch(sql_type))


def is_number(sql_type: str) -> bool:
    return is_integer(sql_type) or bool(_FRACTIONAL.fullmatch(sql_type))


def is_date(sql_type: str) -> bool:
    """With a time of day or without."""
    return sql_type.startswith(("DATE", "TIMESTAMP"))


def is_temporal(sql_type: str) -> bool:
    return bool(_TEMPORAL.fullmatch(sql_type))


def is_list(sql_type: str) -> bool:
    return sql_type.endswith("]")


def is_nested(sql_type: str) -> bool:
    return is_list(sql_type) or sql_type.startswith(("STRUCT", "MAP", "UNION", "BLOB", "JSON"))
