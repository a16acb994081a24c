"""The errors that a user can mend."""

import inspect
import re
import sys
import warnings

HIDDEN = "********"
# In a URL, where it may itself hold an @, or as the value of a key.
_PASSWORD = re.compile(
    r"(?<=://)([^\s:/'\"]*:)(?!\d+/)(?:[^\s'\"]|'(?![\s,);]))+(?=@)"
    r"|(\b(?:ssl)?password=)[^\s&;'\"]+",
    re.IGNORECASE,
)


def without_passwords(text: str) -> str:
    if "://" not in text and "password=" not in text.lower():
        return text
    return _PASSWORD.sub(lambda found: (found[1] or found[2]) + HIDDEN, text)


class Error(Exception):
    """The base of corrsql's errors."""

    def __init__(self, message: str = "") -> None:
        super().__init__(without_passwords(message))
        # A traceback also prints the errors that led to this one.
        cause = sys.exception()
        while cause:
            cause.args = tuple(
                without_passwords(a) if isinstance(a, str) else a for a in cause.args
            )
            cause = cause.__context__


class InputError(Error):
    """The data or an argument cannot be used. The message names the cause and the remedy."""


class UnknownArgumentError(InputError, TypeError):
    """A call was given an argument that it does not have."""


class LimitError(Error):
    """The job is larger than a limit allows. The message names the ways to narrow it."""


class DataWarning(UserWarning):
    """The result is right, but probably not what was meant."""


def warn(message: str) -> None:
    """A `DataWarning` that points at the user's own call."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] == "corrsql":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)
