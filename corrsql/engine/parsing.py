"""Parses SQL with sqlglot, keeping chosen function calls just as they were written."""

from collections.abc import Callable
from itertools import pairwise

from sqlglot import Dialect, exp
from sqlglot.tokenizer_core import Token, TokenType

_MARK = "\0"


def parse_keeping(text: str, dialect: Dialect, kept: Callable[[Token], bool]) -> list[exp.Expr]:
    """The statements. A call whose name is `kept` is an `Anonymous` node, with its own arguments.

    sqlglot reshapes the calls that it knows, and its compiled parser cannot be subclassed, so
    those names are hidden from it meanwhile.
    """
    tokens = dialect.tokenize(text)
    for name, following in pairwise(tokens):
        is_word = text[name.start : name.end + 1].isidentifier()
        if following.token_type == TokenType.L_PAREN and is_word and kept(name):
            name.text, name.token_type = _MARK + name.text, TokenType.VAR
    # Some versions of sqlglot take the `:n` of `items[:n]` for a parameter.
    for place, (bracket, colon) in reversed(list(enumerate(pairwise(tokens), 1))):
        if (bracket.token_type, colon.token_type) == (TokenType.L_BRACKET, TokenType.COLON):
            tokens.insert(place, Token(TokenType.NUMBER, "1"))
    trees = [tree for tree in dialect.parser().parse(tokens, text) if tree]
    for tree in trees:
        for node in tree.find_all(exp.Anonymous, exp.Identifier, exp.Var):
            if isinstance(node.this, str) and node.this.startswith(_MARK):
                node.set("this", node.this.removeprefix(_MARK))
    return trees
