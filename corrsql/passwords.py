"""Takes passwords out of any text that is shown, logged or saved. In doubt, it takes too much."""

import re

MASK = "********"
# A password in a URL may hold any character. A port is followed by a path and a query.
# The first pattern is for a text that is one URL, and the second for a URL within SQL.
_IN_URL = (
    r"\A(?P<start>\w[\w+]*://[^\s:/]*:)(?!\d+/[^\s@]{0,200}\?\w+=).+(?=@[^\s@]*\Z)|"
    r"(?<=://)(?P<user>[^\s:/'\"]*:)(?!\d+/[^\s@]{0,200}\?\w+=)"
    r"(?:[^\s'\"]|['\"](?![\s,);])){1,2000}?(?=@[^\s@]*(?:\?\w+=|\s|$))"
)
_KEY = (
    r"(?P<key>(?:password|passwd|pwd|secret|secret_access_key|accountkey)="
    r"|\b(?:ssl)?(?:password|passwd|pwd|(?:s3_)?secret(?:_access_key)?)(?:\\?['\"])?(?:\s*(?::=|=>|=|:)\s*|\s+(?=')))"
)
# In quotes, which SQL may have doubled and Python escaped; in ODBC's braces; or bare.
_VALUE = (
    r"(?:(?P<quote>\\?'+|\\?\")(?:\\.|(?P=quote){2}|.)*?(?:(?P=quote)(?!(?P=quote))|$)"
    r"|\{(?:[^}]|\}\})*\}|[^;=\n]*;\S*|(?:\\ |\S)+)"
)
_PASSWORD = re.compile(f"{_IN_URL}|{_KEY}{_VALUE}", re.IGNORECASE | re.MULTILINE)
_SIGNS = ("@", "passw", "pwd", "secret", "accountkey")


def without_passwords(text: str) -> str:
    if not any(map(text.lower().__contains__, _SIGNS)):
        return text
    return _PASSWORD.sub(
        lambda found: (found["start"] or found["user"] or found["key"]) + MASK, text
    )


def mask_in(error: BaseException | None) -> None:
    """Mask an error and those that led to it, which a traceback prints too."""
    while error:
        # DuckDB's excerpt of a statement may start in the middle of a password.
        error.args = tuple(
            without_passwords(each.partition("\n\nLINE ")[0]) if isinstance(each, str) else each
            for each in error.args
        )
        error = error.__context__
