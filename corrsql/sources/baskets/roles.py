"""Adds to a hint the customer, the time and the label, each only if the call will then work."""

from typing import Any

from corrsql.arguments import as_list
from corrsql.columns.kinds import is_date
from corrsql.columns.names import names_a_code, names_a_customer
from corrsql.engine import Run
from corrsql.sources.baskets.candidates import find_candidates
from corrsql.sources.baskets.fields import passing
from corrsql.sources.baskets.head import Head
from corrsql.sources.source import Source

# A product may be renamed, and two may share a name.
_NEARLY_ONE_TO_ONE = 1.15


def completed(
    run: Run, source: Source, head: Head, call: dict[str, Any], *, is_settled: bool
) -> dict[str, Any]:
    """Unless the basket `is_settled`, one of two columns is a customer's visit."""
    keys, items = as_list(call["basket"]), as_list(call.get("item"))
    others = [name for name in head.others if name not in (keys[0], *items)]
    rows = head.source if source.remote else source
    readings = find_candidates(run, rows, others).readings
    types = {
        name: readings[name].type if name in readings else rows.columns[name] for name in others
    }
    times = [name for name in others if is_date(types[name]) and any(head.cells[name])]
    times.sort(key=lambda name: head.cells[name].count(None))
    added: dict[str, Any] = {}
    if len(keys) > 1 and not is_settled:
        added["customer"] = keys[0]
    else:
        people = [name for name in others if names_a_customer(name) and any(head.cells[name])]
        if single := passing(run, rows.table, keys, people, "single"):
            added["customer"] = single[0]
    if times:
        added["time"] = times[0]
    names = [name for name in head.words if name in others and name not in (*keys, *added.values())]
    if len(items) == 1 and (labels := [n for n in names if _is_label(head, items[0], n)]):
        added["label"] = labels[0]
    return call | added


def _is_label(head: Head, item: str, name: str) -> bool:
    is_code = names_a_code(item) or item not in head.words
    pairs = {pair for pair in head.rows(item, name) if all(pair)}
    fewest = min(len({pair[side] for pair in pairs}) for side in (0, 1))
    return is_code and not names_a_code(name) and 1 < len(pairs) <= _NEARLY_ONE_TO_ONE * fewest
