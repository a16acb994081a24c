"""Tells a file's data from its titles, header and totals, by its first and last rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, pairwise, zip_longest
from statistics import median_low

from corrsql.columns.names import names_an_item
from corrsql.errors import InputError

Row = list[str]

ROWS_ABOVE_HEADER = 50
_FIGURE = re.compile(r"[-+(]?\d[\d.,:/ -]*\)?")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|all|gesamt|合计|总计", re.IGNORECASE)
_NUMBERED = re.compile(r"((?:item|product|v)[ _]?|)(\d{1,6})", re.IGNORECASE)
_UNNAMED = re.compile(r"column\d+", re.IGNORECASE)
_ORANGE_TYPE = re.compile("[dcst]|discrete|continuous|string|time")
_ORANGE_FLAG = re.compile(r"(([cmiw]|class|meta|ignore|weight|\w+=\S+) ?)+")
_UNIT = re.compile(r"-+|\(\D{1,12}\)|\[\D{1,12}\]")
_FENCE = "```"
_LONGEST_TITLE = 5


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def names_in(row: Row, names: Sequence[str]) -> int:
    return len({cell.strip().casefold() for cell in row} & {name.casefold() for name in names})


def find_header(rows: list[Row], names: Sequence[str]) -> int | None:
    """The header's place. None if there is none, and columns go by number, as in `column2`."""
    top = {place: row for place, row in enumerate(rows[:ROWS_ABOVE_HEADER]) if any(row)}
    if any(names_in(row, names) for row in top.values()):
        place = max(top, key=lambda at: (names_in(top[at], names), len(filled(top[at])) > 1))
        named_values = [cell for cell in rows[place] if names_in([cell], names)]
        is_data = _is_like_rows_below(rows, place) and _recurs(named_values, rows[place + 1 :])
        return None if is_data else place
    if names and all(map(is_unnamed, names)):
        return None
    # A header names each column, except perhaps a first one of row labels. A title is shorter.
    sizes = {place: len(filled(row[1:])) + 1 for place, row in top.items()}
    usual = median_low(len(filled(row)) for row in rows if any(row))
    worded = [place for place in top if sizes[place] > 1 and is_header(rows, place)]
    enough = min(usual, max((sizes[place] for place in worded), default=0))
    likely = [
        place
        for place, size in sizes.items()
        if size >= max(usual, 2) or (place in worded and size >= enough)
    ]
    place = min(likely or top, default=0)
    below = [row for row in rows[place + 1 :] if row != rows[place]]
    cells = {(column, cell) for row in below for column, cell in enumerate(row)}
    is_data = all(pair in cells for pair in enumerate(rows[place]) if pair[1])
    first = min(top, default=0)
    return None if (is_data and place == first) or _is_like_rows_below(rows, first) else place


def starts_with_units(rows: list[Row]) -> bool:
    """Whether the first row holds only such as "(kg)" or a dash, and no row below it any."""
    first, *others = [filled(row) for row in rows] or [[]]
    is_units = bool(first and others) and all(map(_UNIT.fullmatch, first))
    return is_units and not any(_UNIT.fullmatch(cell) for row in others for cell in row)


def has_orange_header(rows: list[Row]) -> bool:
    """Whether the names are followed by a row of types and one of flags, as in Orange's .tab."""
    types, flags = [*map(filled, rows[1:3]), [], []][:2]
    is_typed = (
        len(rows) > 3 and len(types) == len(rows[0]) > 1 and any(map(_ORANGE_TYPE.fullmatch, types))
    )
    return (
        is_typed
        and all(map(_ORANGE_FLAG.fullmatch, flags))
        and all(_ORANGE_TYPE.fullmatch(cell) or " " in cell for cell in types)
        and not _recurs(types, rows[3:])
    )


def nested_shapes(rows: list[Row]) -> tuple[int, int] | None:
    """Where a sale's row and its items' rows start, in a report that has a header for each."""
    rows = [row for row in rows if any(row)]
    spans = [(row.index(filled(row)[0]), len(filled(row))) for row in rows]
    is_twofold = len(rows) > 4 and spans[0][0] < spans[1][0] and min(spans[0][1], spans[1][1]) > 1
    if is_twofold and is_header(rows, 0) and is_header(rows, 1):
        counts = [spans[2:].count(span) for span in spans[:2]]
        figured = all(any(map(is_figure, row)) for row in rows[2:-1])
        if min(counts) > 1 and 10 * sum(counts) >= 8 * len(spans[2:]) and figured:
            return spans[0][0], spans[1][0]
    return None


def check_no_ids(rows: list[Row], label: str, *, only_numbers: bool) -> None:
    """Refuse lines of items that start with an id, which would be mined as an item.

    That is a row's number; or, unless `only_numbers`, a code that is new in each line while the
    items recur.
    """
    first, *rows = [row for row in rows if any(row)] or [[]]
    rows = [first] * first[0].isdecimal() + rows if first else []
    ids, items = [row[0] for row in rows], Counter(cell for row in rows for cell in filled(row[1:]))
    if len(rows) < 4 or not items or len(set(ids)) < len(ids):
        return
    is_counted = all(map(str.isdecimal, ids)) and (int(ids[0]) < 2 or len(ids) > _LONGEST_TITLE)
    is_counted = is_counted and {int(b) - int(a) for a, b in pairwise(ids)} == {1}
    recur = len(ids) >= _LONGEST_TITLE and 2 * len(items) <= items.total()
    is_new = (
        recur
        and not only_numbers
        and len(set(map(_form, ids))) == 1
        and items.keys().isdisjoint(ids)
    )
    if is_counted or is_new:
        name = first[0] if first[0] and _form(first[0]) != _form(ids[0]) else "column1"
        raise InputError(
            f"Each line of {label} starts with {'its row number' if is_counted else 'an id'}, "
            f"which is no item. Pass basket={name!r}, layout='lines'."
            + " If it is an item, pass only the layout."
            * (not is_counted)
        )


def numbered_columns(names: Sequence[str]) -> list[str]:
    """The names that count off a basket's places, as in item1, item2, item3."""
    matches = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    offsets = {
        (match[1].lower().strip(" _"), int(match[2]) - place) for place, match in enumerate(matches)
    }
    counted = len(matches) > 1 and len(offsets) == 1 and offsets.pop()[1] in (0, 1)
    return [match[0] for match in matches] if counted else []


def has_numbered_header(rows: list[Row]) -> bool:
    """Whether the first row counts off places, in a form that no item below it has."""
    first, *others = [row for row in rows[count_titles(rows) :] if any(row)] or [[]]
    if not (numbered := numbered_columns(first)):
        return False
    columns = [first.index(name) for name in numbered]
    below = {_form(cell) for row in others for cell in row[columns[0] :]}
    return bool(others) and _form(numbered[0]) not in below


def column_names(header: Row, width: int) -> list[str]:
    """A name for each column, no two alike in any letter case."""
    names: dict[str, str] = {}
    for position, cell in zip_longest(range(1, width + 1), header[:width]):
        name = stem = cell or f"column{position}"
        endings = count(2)
        while name.casefold() in names:
            name = f"{stem}_{next(endings)}"
        names[name.casefold()] = name
    return list(names.values())


def find_footer(rows: list[Row], width: int) -> int:
    """Where the totals and remarks start, among a table's last rows."""
    start = len(rows)
    for place in reversed(range(1, len(rows))):
        if any(row := rows[place]):
            if not (_is_total(row, rows[:place]) or _is_remark(row, rows[:place], width)):
                break
            start = place
    return start


def has_one_basket_a_line(rows: list[Row], separator: str) -> bool | None:
    """Whether the first rows are plainly baskets. None if they only lack a header."""
    if has_orange_header(rows):
        return False
    rows = [row for row in rows[count_titles(rows) :] if any(row)]
    if len(rows) > 2 and _is_total(rows[-1], rows[:-1]):
        rows.pop()
    baskets = [filled(row) for row in rows]
    widths = Counter(map(len, rows))
    # Ticks repeat within a row, and items seldom do.
    repeats = sum(len(set(basket)) < len(basket) for basket in baskets)
    if not rows or 2 * min(repeats, max(widths.values())) > len(rows):
        return False
    sizes = set(map(len, baskets))
    if separator == " " and all(cell.isdigit() for basket in baskets for cell in basket):
        return sizes != {2} or None

    places = {(cell, place) for row in rows for place, cell in enumerate(row) if cell}
    words = Counter(cell for cell, _ in places if not is_figure(cell))
    items_move = any(columns > 1 for columns in words.values())
    # A lone word above them may be a title, and says nothing of what follows.
    first = next((place for place, basket in enumerate(baskets) if basket[1:]), 0)
    headless = _recurs(baskets[0], baskets[1:]) or (
        items_move and _recurs(baskets[first], baskets[first + 1 :])
    )
    # A table may have a few short rows, such as a title or a footer.
    ragged = 10 * max(widths.values()) < 9 * len(rows) and (len(rows) < 10 or len(widths) > 2)
    if ragged and (items_move or len(rows[0]) < max(widths) or not is_header(rows, 0)):
        return not _is_titled_table(rows)
    return headless and (items_move or len(sizes) > 2 or None)


def count_titles(rows: list[Row]) -> int:
    """How many rows stand above the first basket, in a file with one basket a line."""
    full = [place for place, row in enumerate(rows) if any(row)]
    gaps = [after for before, after in pairwise(full) if after > before + 1]
    start = full[0] if full else 0
    # A title is set apart by an empty row, which the baskets below it are not.
    if 0 < len(gaps) < 5 and len(full) > 10 and full.index(gaps[0]) <= _LONGEST_TITLE:
        above = [cell for row in rows[: gaps[0]] for cell in filled(row)]
        words = [cell for cell in above if not is_figure(cell)]
        below = {_form(cell) for row in rows[gaps[0] :] for cell in row}
        if words and below.isdisjoint(map(_form, words)):
            start = gaps[0]
    for row in rows[start:]:
        text = " ".join(filled(row))
        is_named = names_an_item(text) or re.fullmatch("(?i)(transaction|basket)s?", text)
        heading = is_named and not _recurs([text], rows[start + 1 :])
        if not (heading or text.startswith(("# ", _FENCE))):
            break
        start += 1
    return start


def _is_titled_table(rows: list[Row]) -> bool:
    """Whether rows of one width stand under a header, with only a title above them."""
    place = find_header(rows, ()) or 0
    body = rows[place:]
    return len(body) > 2 and len(set(map(len, body))) == 1 and is_header(rows, place)


def _is_like_rows_below(rows: list[Row], place: int) -> bool:
    """Whether a row of words and figures has each where the rows below have theirs."""
    row, *below = [row for row in rows[place:] if any(row)] or [[]]
    figures = list(map(is_figure, row))
    if not below or not all(row) or len(set(figures)) < 2 or numbered_columns(row):
        return False
    columns = [filled([other[at] for other in below if other[at:]]) for at in range(len(row))]
    if figures != [all(map(is_figure, column)) for column in columns]:
        return False
    # A figure may be an item's code above its quantities, but then the words are ids.
    words = [[cell, *columns[at]] for at, cell in enumerate(row) if not figures[at]]
    return any(len(set(column)) < len(column) for column in words)


def is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell))


def _form(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def names_a_total(label: str) -> bool:
    return bool(_TOTAL.fullmatch(label))


def is_unnamed(name: str) -> bool:
    return bool(_UNNAMED.fullmatch(name))


def _recurs(cells: Row, rows: list[Row]) -> bool:
    return any(map(set(cells).intersection, rows))


def is_header(rows: list[Row], place: int) -> bool:
    cells = filled(rows[place])
    if any(map(is_figure, cells)):
        return False
    return set(map(_form, cells)).isdisjoint(map(_form, set().union(*rows[place + 1 :])))


def _is_total(row: Row, above: list[Row]) -> bool:
    label, *figures = filled(row)
    return bool(
        names_a_total(label)
        and all(map(is_figure, figures))
        and not _recurs([label], above[1:])
        # Otherwise it may be a line for a product called Total.
        and (len(row) > 2 or not _recurs(figures, above))
    )


def _is_remark(row: Row, above: list[Row], width: int) -> bool:
    cells = filled(row)
    set_apart = len(row) < width or not all(map(any, above[-3:]))
    if cells[0].startswith(_FENCE):
        return True
    if len(cells) > 1 or width < 2 or not set_apart or " " not in cells[0] or '"' in cells[0]:
        return False
    return _form(cells[0]) not in {_form(other[0]) for other in above if other}
