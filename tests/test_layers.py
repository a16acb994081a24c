"""Imports point one way: command line, public nouns, jobs, engine."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import corrsql

PACKAGE = Path(corrsql.__file__).parent
BOTTOM = {"errors": 0, "arguments": 0, "engine": 1}
JOBS, NOUNS, COMMANDS = 2, 3, 4


def layer(name):
    if name in ("cli", "__main__"):
        return COMMANDS
    is_job = (PACKAGE / name).is_dir() and name not in ("api", "verbs")
    return BOTTOM.get(name, JOBS if is_job else NOUNS)


def imports():
    """For each module or folder of the package, the others that it imports."""
    found = defaultdict(set)
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            module = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
            if module[:1] == ["corrsql"] and module[1:] and module[1] != own:
                found[own].add(module[1])
    return found


def test_no_module_imports_from_a_layer_above_it():
    pairs = [(own, other) for own, others in imports().items() for other in others]
    assert [(own, other) for own, other in pairs if layer(other) > layer(own)] == []


def test_the_jobs_import_each_other_in_no_circle():
    jobs = {own: others for own, others in imports().items() if layer(own) == JOBS}
    order = list(TopologicalSorter(jobs).static_order())
    assert order.index("sources") < order.index("mining") < order.index("macros")
