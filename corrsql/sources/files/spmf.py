"""Reads the formats in which a line holds more than its items: SPMF's, Orange's and SPADE's."""

import re
from pathlib import Path

from corrsql.engine import Run
from corrsql.errors import InputError
from corrsql.notes import Note
from corrsql.sources.files import delimited
from corrsql.sources.files.text import Text
from corrsql.sources.source import Source, describe

# What every line but a remark looks like in each format. The first that fits them all is taken.
_FORMS = {
    "transactions": r"\d+(\s+\d+)*",
    "sequences": r"-2|(<\d+>\s*|\d+(\[[\d.-]+\])?(\s+-1)?(\s+|$))+(-2)?(\s*SUtility:[\d.-]+)?",
    "utilities": r"\d+(\s+\d+)*\s*:\s*-?[\d.]+\s*:\s*-?[\d.]+(\s+-?[\d.]+)*(:\d+)?",
}


def form_of(text: Text, *, is_lines: bool) -> str | None:
    if ".basket" in text.suffixes:
        return "orange"
    lines = [line for line in map(str.strip, text.head) if line]
    data = [line for line in lines if line[0] not in "#%@"]
    if not is_lines and _are_events(lines):
        return "events"
    for form, pattern in _FORMS.items():
        if data and all(map(re.compile(pattern).fullmatch, data)):
            # Bare numbers need no reader of their own, and times of day are no utilities.
            is_plain = (
                len(data) == len(lines) if form == "transactions" else " " not in "".join(data)
            )
            return None if is_plain else form
    # The names of a large catalogue may fill all the first lines.
    return "transactions" if not data and any(line.startswith("@ITEM=") for line in lines) else None


def _are_events(lines: list[str]) -> bool:
    """As SPADE and R's arulesSequences have it: a sequence, a time, a size, and so many items."""
    events = [
        (words[0], words[1])
        for words in map(str.split, lines)
        if words[3:] and all(map(str.isdecimal, words[:3])) and int(words[2]) == len(words) - 3
    ]
    # A few lines with a wrong size are reported later.
    return len(set(events)) > max(2, 0.75 * len(lines)) and len(dict(events)) < len(set(events))


def read(run: Run, text: Text, form: str, copy: Path) -> Source:
    lines, steps = delimited.whole_lines(run, text, copy), None
    if form == "orange":
        table = run.table("sources/spmf.orange", lines=lines)
    elif form == "events":
        if stray := run.row("sources/spmf.stray_event", lines=lines):
            raise InputError(f"{text.label} is a list of events, but for {stray.line[:60]!r}.")
        steps = run.table("sources/spmf.events", lines=lines)
        table = run.table("sources/spmf.items", steps=steps)
    else:
        pattern = "|".join(f"({each})" for each in _FORMS.values())
        if stray := run.row("sources/spmf.stray", lines=lines, pattern=pattern):
            raise InputError(f"{text.label} is in SPMF's format, but for {stray.line[:60]!r}.")
        table = run.table("sources/spmf.baskets", lines=lines, in_steps=False)
        if form == "sequences":
            steps = run.table("sources/spmf.baskets", lines=lines, in_steps=True)
    run.drop(lines)
    notes = (Note(f"spmf_{form}"),) if form in ("sequences", "utilities", "events") else ()
    ordered = describe(run, steps, text.label) if steps else None
    return Source(table, run.columns(table), text.label, notes=notes, steps=ordered)
