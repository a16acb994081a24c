"""Imports point one way, from the command line down to the engine, and form no circle."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import corrsql

PACKAGE = Path(corrsql.__file__).parent
# From the bottom up. Those that share a place may import each other, one way.
LAYERS = [
    "passwords notes",
    "errors recipe",
    "arguments",
    "option parameters",
    "engine",
    "columns inference",
    "sources synthetic",
    "transactions",
    "counting",
    "measures",
    "mining",
    "analysis strata bias",
    "plans",
    "macros",
    "report",
    "storage",
    "api",
    "cli",
    "__init__ __main__",
]
PLACE = {name: place for place, names in enumerate(LAYERS) for name in names.split()}


def imports():
    """For each module, those of the package that it imports, other than for type annotations."""
    modules = {
        ".".join(file.relative_to(PACKAGE).with_suffix("").parts): ast.parse(file.read_text())
        for file in PACKAGE.rglob("*.py")
    }
    found = {}
    for module, tree in modules.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
                node.body = []
        named = {
            f"{node.module}.{alias.name}".removeprefix("corrsql.")
            for node in ast.walk(tree)
            if isinstance(node, ast.ImportFrom)
            for alias in node.names
        }
        whole = {name if name in modules else name.rpartition(".")[0] for name in named}
        found[module] = {name for name in whole if name in modules or f"{name}.__init__" in modules}
    return found


def folder(module):
    return module.partition(".")[0]


def test_no_module_imports_from_a_layer_above_it():
    pairs = [(own, other) for own, others in imports().items() for other in others]
    assert [pair for pair in pairs if PLACE[folder(pair[1])] > PLACE[folder(pair[0])]] == []


def test_neither_modules_nor_folders_import_each_other_in_a_circle():
    modules, folders = imports(), {}
    for own, others in modules.items():
        folders.setdefault(folder(own), set()).update({*map(folder, others)} - {folder(own)})
    order = list(TopologicalSorter(modules).static_order())
    assert order.index("mining.tree") < order.index("plans.rules")
    order = list(TopologicalSorter(folders).static_order())
    assert order.index("sources") < order.index("mining") < order.index("plans")


def test_only_the_engine_asks_which_engine_it_is():
    outside = [file for file in PACKAGE.rglob("*.py") if "engine" not in file.parts[-3:-1]]
    asking = re.compile(r"pyspark|SparkEngine|[\"']spark[\"']")
    assert [file.name for file in outside if asking.search(file.read_text())] == []
