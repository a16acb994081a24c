"""Lets an ordinary template test a `Symbol`: both outcomes are rendered, and marked."""

import re
from collections.abc import MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.visitor import NodeTransformer

from corrsql.engine.symbols import Symbol, is_given, pick, unless

# A macro's text is stored in the user's database, so it goes without comments and indentation.
_SPARE = re.compile(r"^[ \t]*--.*\n|^[ \t]+", re.MULTILINE)


class BothWaysLoader(jinja2.FileSystemLoader):
    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        source, path, _ = self.get_source(environment, name)
        tree = _BothWays().visit(environment.parse(_SPARE.sub("", source), name, path))
        code = environment.compile(tree.set_environment(environment), name, path)
        return environment.template_class.from_code(environment, code, globals or {})


def prepare(environment: jinja2.Environment) -> None:
    environment.tests["none"] = lambda value: unless(is_given(value))
    environment.globals.update(
        pick=pick,
        unless=unless,
        may_hold=lambda test: isinstance(test, Symbol) or bool(test),
        may_fail=lambda test: isinstance(test, Symbol) or not test,
        mark=lambda test, text: text.format(test.holds) if isinstance(test, Symbol) else "",
    )


class _BothWays(NodeTransformer):
    def visit_If(self, node: nodes.If) -> list[nodes.Node]:
        if node.elif_:
            following = node.elif_[0]
            node.else_ = [nodes.If(following.test, following.body, node.elif_[1:], node.else_)]
            node.elif_ = []
        self.generic_visit(node)
        test = node.test
        start, middle, end = (
            nodes.Output([_call("mark", test, nodes.Const(text))]) for text in ("⟪{}⟫", "⫽", "⟭")
        )
        yes = nodes.If(_call("may_hold", test), node.body, [], [])
        return [start, yes, middle, nodes.If(_call("may_fail", test), node.else_, [], []), end]

    def visit_CondExpr(self, node: nodes.CondExpr) -> nodes.Node:
        self.generic_visit(node)
        return _picked(node.test, node.expr1, node.expr2 or nodes.Const(""))

    def visit_And(self, node: nodes.And) -> nodes.Node:
        self.generic_visit(node)
        return _picked(node.left, node.right, nodes.Const(False))

    def visit_Or(self, node: nodes.Or) -> nodes.Node:
        self.generic_visit(node)
        return _picked(node.left, node.left, node.right)

    def visit_Not(self, node: nodes.Not) -> nodes.Node:
        return _call("unless", self.visit(node.node))


def _picked(test: nodes.Node, yes: nodes.Node, no: nodes.Node) -> nodes.Node:
    """An outcome that a plain test rules out is not worked out."""
    yes = nodes.CondExpr(_call("may_hold", test), yes, nodes.Const(None))
    return _call("pick", test, yes, nodes.CondExpr(_call("may_fail", test), no, nodes.Const(None)))


def _call(name: str, *arguments: nodes.Node) -> nodes.Node:
    return nodes.Call(nodes.Name(name, "load"), list(arguments), [], None, None)
