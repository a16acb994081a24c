"""Reads JSON Lines, or one JSON array, with each value as text or a list of texts."""

import json
import re

from corrsql.engine import Run
from corrsql.sources.files.text import NoRows, Text
from corrsql.sources.source import Source

_SUFFIXES = {".json", ".jsonl", ".ndjson"}
_LONGEST_FIRST_LINE = 1 << 20


def holds_json(text: Text) -> bool:
    if _SUFFIXES.intersection(text.suffixes):
        return text.suffixes[-1] != ".csv"
    return _starts_with_a_record(text)


def _starts_with_a_record(text: Text) -> bool:
    with text.open() as stream:
        try:
            return isinstance(json.loads(stream.readline(_LONGEST_FIRST_LINE)), dict | list)
        except json.JSONDecodeError:
            return False


def read(run: Run, text: Text) -> Source:
    with text.open() as stream:
        is_array = re.match(r"\s*\[\s*[\[{]", stream.read(_LONGEST_FIRST_LINE))
    # Only whole lines can be read on several cores.
    loose = "newline_delimited" if _starts_with_a_record(text) else "unstructured"
    layout = "array" if is_array else loose
    records = run.table("sources/json.records", pattern=text.pattern, layout=layout)
    fields = run.rows("sources/json.fields", records=records)
    if not fields:
        raise NoRows(f"{text.label} has no rows.")
    table = run.table("sources/json.columns", records=records, fields=fields)
    run.drop(records)
    columns = run.columns(table)
    nested = tuple(name for name, field in zip(columns, fields, strict=True) if field.is_nested)
    return Source(table, columns, text.label, nested=nested, decimal_point=True)
