"""Rewords messages written for Python: `min_support=0.1` becomes `--min-support 0.1`."""

import re
from collections.abc import Iterable

_QUOTED = r"""(?<!\w)'[^'\n]*'|"[^"\n]*\""""
_VALUE = rf"{_QUOTED}|[\w.-]*\w"
_ARGUMENT = re.compile(
    rf"{_QUOTED}|(?<![\w./-])(?P<name>[a-z_]+)\b(?!\.\w)(?P<value>=(?:\[[^\]\n]*\]|{_VALUE})?)?"
    r"(?P<comma>,(?= [a-z_]+=))?"
)

_options: set[str] = set()


def learn_options(names: Iterable[str]) -> None:
    """Name the running command's options, the only words that are changed."""
    _options.clear()
    _options.update(names)


def in_command_words(message: str) -> str:
    return _ARGUMENT.sub(_as_option, message)


def _as_option(found: re.Match[str]) -> str:
    name, value = found["name"], found["value"]
    # A plain word such as "top" is taken for an argument only where the sentence shows it is one.
    is_subject = found.start() == 0 and re.match(" (must|cannot) ", found.string[found.end() :])
    if name not in _options or not (value or "_" in name or is_subject):
        return found[0]
    flag = name.replace("_", "-")
    if not value or value in ("=", "=True"):
        return f"--{flag}{found['comma'] or ''}"
    if value == "=False":
        return f"--no-{flag}"
    return " ".join(f"--{flag} {each}" for each in re.findall(_VALUE, value)) or f"--{flag}"
