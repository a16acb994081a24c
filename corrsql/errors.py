"""The errors that a user can mend."""


class Error(Exception):
    """The base of corrsql's errors."""


class InputError(Error):
    """The data or an argument cannot be used. The message names the cause and the remedy."""


class UnknownArgumentError(InputError, TypeError):
    """A call was given an argument that it does not have."""


class LimitError(Error):
    """The job is larger than a limit allows. The message names the ways to narrow it."""


class DataWarning(UserWarning):
    """The result is right, but probably not what was meant."""
