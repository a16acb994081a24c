"""Finds files, and hands each kind to its reader."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path

from corrsql.engine import Run
from corrsql.sources.source import FileOptions, Source, describe


def find(name: str) -> list[Path]:
    """The file of that very name, or else those that match it as a glob."""
    name = os.path.expanduser(name)  # noqa: PTH111 (Path raises for an unknown user)
    matches = [name] if os.path.exists(name) else sorted(glob.glob(name, recursive=True))  # noqa: PTH110, PTH207
    return [Path(match).absolute() for match in matches]


def open_files(
    run: Run,
    paths: list[Path],
    label: str,
    options: FileOptions,
    names: Sequence[str],
    headed: bool | None,
) -> Source:
    patterns = [glob.escape(str(path)) for path in paths]
    if paths[0].suffix == ".parquet":
        return describe(run, run.view("sources/parquet", patterns=patterns), label)
    lines = headed is False or paths[0].suffix == ".dat"
    return describe(run, run.table("sources/delimited", patterns=patterns, lines=lines), label)
