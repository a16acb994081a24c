"""The errors that a user can mend."""

import inspect
import sys
import warnings

from corrsql.passwords import mask_in, without_passwords


class Error(Exception):
    """The base of corrsql's errors."""

    def __init__(self, message: str = "") -> None:
        super().__init__(without_passwords(message))
        mask_in(sys.exception())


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
