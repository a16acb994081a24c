"""Tells a file's data from its titles, header and totals, by its first and last rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import count, zip_longest
from statistics import median_low

Row = list[str]

ROWS_ABOVE_HEADER = 50
_FIGURE = re.compile(r"[-+(]?\d[\d.,:/ -]*\)?")
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|summe|gesamt|合计|总计", re.IGNORECASE)
_HEADING = re.compile(r"(item|product|transaction|basket|column)(s|\(s\))?[ _]?\d*", re.IGNORECASE)
_UNNAMED = re.compile(r"column\d+", re.IGNORECASE)
_FENCE = "```"


def filled(row: Row) -> Row:
    return [cell for cell in row if cell]


def names_in(row: Row, names: Sequence[str]) -> int:
    return len({cell.strip().casefold() for cell in row} & {name.casefold() for name in names})


def find_header(rows: list[Row], names: Sequence[str]) -> int | None:
    """The header's place. None if the columns are only named by number, as in `column2`."""
    top = [place for place, row in enumerate(rows[:ROWS_ABOVE_HEADER]) if any(row)]
    named = max(
        top, key=lambda at: (names_in(rows[at], names), len(filled(rows[at])) > 1), default=0
    )
    if names_in(rows[named], names):
        return named
    if names and all(map(_UNNAMED.fullmatch, names)):
        return None
    # A header has a name for each column, except perhaps a first one of row labels.
    usual = median_low(len(filled(row)) for row in rows if any(row))
    sizes = {at: len(filled(rows[at][1:])) + 1 for at in top}
    worded = {at: size for at, size in sizes.items() if size > 1 and _is_header(rows, at)}
    enough = min(usual, max((worded or sizes).values(), default=0))
    first = next((at for at, size in sizes.items() if size >= max(usual, 2)), named)
    return min([first, *(at for at in worded if worded[at] >= enough)][: 1 if not worded else None])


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


def find_footer(rows: list[Row], width: int) -> list[Row]:
    """The totals and remarks among a table's last rows."""
    footer = []
    for place in reversed(range(1, len(rows))):
        if not any(row := rows[place]):
            continue
        if not (_is_total(row, rows[:place]) or _is_remark(row, rows[:place], width)):
            break
        footer.append(row)
    return footer


def has_one_basket_a_line(rows: list[Row], separator: str) -> bool:
    """Whether the rows are plainly baskets, and not a table with or without a header."""
    rows = [row for row in rows[count_titles(rows) :] if any(row)]
    baskets = [filled(row) for row in rows]
    if 2 * sum(len(set(basket)) < len(basket) for basket in baskets) > len(baskets):
        return False  # Ticks repeat within a row, and items seldom do.
    sizes = Counter(map(len, baskets))
    if separator == " " and all(cell.isdigit() for basket in baskets for cell in basket):
        return set(sizes) != {2}
    if any("" in row[: len(filled(row))] for row in rows[:1]):
        return False
    places = {(cell, place) for basket in baskets for place, cell in enumerate(basket)}
    words = Counter(cell for cell, _ in places if not _FIGURE.fullmatch(cell))
    items_move = any(places > 1 for places in words.values())
    starts_with_basket = _recurs(baskets[0], baskets[1:]) if baskets else False
    widths = Counter(map(len, rows))
    if 10 * max(widths.values(), default=0) < 9 * len(rows) and (len(rows) < 10 or len(widths) > 2):
        headed = any(_is_header(rows, at) and len(rows[at]) == max(widths) for at in range(1))
        if starts_with_basket or not headed or items_move:
            return True
    return starts_with_basket and (items_move or len(sizes) > 2)


def count_titles(rows: list[Row]) -> int:
    """How many rows stand above the first basket, in a file with one basket a line."""
    blanks = [place for place, row in enumerate(rows) if not any(row)]
    start = 0
    # A title is set apart by an empty row, which the baskets below it are not.
    if blanks and blanks[0] <= 5 and len(rows) - len(blanks) > 10 and blanks[0]:
        above = [cell for row in rows[: blanks[0]] for cell in filled(row)]
        worded = any(not _FIGURE.fullmatch(cell) for cell in above)
        if worded and len(blanks) < 5 and not _recurs(above[:1], rows[blanks[0] :]):
            start = blanks[0] + 1
    for row in rows[start:]:
        cells = filled(row)
        heading = all(map(_HEADING.fullmatch, cells)) and len(rows) > 3
        remark = " ".join(cells).startswith(("# ", _FENCE))
        if not (heading or remark) or (heading and _recurs(cells, rows[start + 1 :])):
            break
        start += 1
    return start


def _recurs(cells: Row, rows: list[Row]) -> bool:
    return any(map(set(cells).intersection, rows))


def _is_header(rows: list[Row], place: int) -> bool:
    cells = filled(rows[place])
    return not any(map(_FIGURE.fullmatch, cells)) and not _recurs(cells, rows[place + 1 :])


def _is_total(row: Row, above: list[Row]) -> bool:
    label, *figures = filled(row)
    return bool(
        _TOTAL.fullmatch(label)
        and all(map(_FIGURE.fullmatch, figures))
        and not _recurs([label], above[1:])
        # Otherwise it may be a line for a product called Total.
        and (len(row) > 2 or not _recurs(figures, above))
    )


def _is_remark(row: Row, above: list[Row], width: int) -> bool:
    cells = filled(row)
    set_apart = len(row) < width or not all(map(any, above[-3:]))
    if cells[0].startswith(_FENCE):
        return True
    if len(cells) > 1 or width < 2 or not set_apart or " " not in cells[0]:
        return False
    forms = {re.sub(r"\d+", "0", other[0]) for other in above if other}
    return re.sub(r"\d+", "0", cells[0]) not in forms
