"""Imports point one way: command line, public nouns, jobs, engine."""

import ast
from pathlib import Path

import corrsql

PACKAGE = Path(corrsql.__file__).parent
BOTTOM = {"errors": 0, "arguments": 0, "engine": 1}
JOBS, NOUNS, COMMANDS = 2, 3, 4


def layer(name):
    if name in ("cli", "__main__"):
        return COMMANDS
    is_job = (PACKAGE / name).is_dir() and name != "verbs"
    return BOTTOM.get(name, JOBS if is_job else NOUNS)


def test_no_module_imports_from_a_layer_above_it():
    upward = []
    for file in PACKAGE.rglob("*.py"):
        own = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(file.read_text())):
            module = node.module.split(".") if isinstance(node, ast.ImportFrom) else []
            if module[:1] == ["corrsql"] and module[1:] and layer(module[1]) > layer(own):
                upward.append(f"{file.relative_to(PACKAGE)} imports {node.module}")
    assert upward == []
