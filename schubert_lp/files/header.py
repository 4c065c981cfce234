"""The table in the rows of a text or a sheet: below its title, and with its columns' names.

Most rows show which columns hold numbers. By what it has in those columns, each row at the top
is names, data or a title. A row that could be data is read, and a bad cell in it is an error.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import mode

import numpy as np

from schubert_lp.core.nested import Given
from schubert_lp.errors import InvalidInput
from schubert_lp.files.cells import UNITS, Kind, counts, kind
from schubert_lp.files.doubts import SUMMARY
from schubert_lp.files.table import CELLS, PROBE, RowLabels, Table, abridged, counted, require_room
from schubert_lp.files.text import Rows

_NO_NUMBERS = "there is no row of numbers; text must be UTF-8, with one subspace in each row"
_WIDEST = 500  # columns that are looked at


class _Layout:
    """How many cells most rows of numbers have, and which of them are the numbers."""

    def __init__(self, rows: Rows) -> None:
        seen = rows.cells[:PROBE]
        kinds = [list(map(kind, row[:_WIDEST])) for row in seen]
        # With no number at all, the likes of NaN show where the table is, and so where it fails.
        signs = ("number",) if "number" in chain(*kinds) else ("missing", "nearly")
        found = [[j for j, each in enumerate(row) if each in signs] for row in kinds]
        if not any(found) or ("missing" in signs and "\0" in "".join(chain(*seen))):
            raise InvalidInput(_NO_NUMBERS)
        most = max(map(len, found))
        body = [i for i, columns in enumerate(found) if 2 * len(columns) > most]
        votes = Counter(j for i in body for j in found[i])
        self.width = mode(len(seen[i]) for i in body)
        self.numeric = sorted(j for j in votes if 2 * votes[j] > len(body)) or sorted(votes)
        self.is_spaced = rows.separator == " "  # then a title falls into cells, word by word
        self.starts_with_decimals = any(0 in found[i] and "." in seen[i][0] for i in body)

    def over_numbers(self, row: Sequence[str]) -> list[Kind]:
        """The kinds of a row's cells in the columns of numbers. `i,i,1` is all numbers."""
        cells = [row[j].strip() if j < len(row) else "" for j in self.numeric]
        texts = {cell for cell in cells if kind(cell) in ("word", "nearly")}
        is_imaginary = len(cells) > 1 and len(texts) == 1 and texts <= set(UNITS)
        return ["number" if is_imaginary and cell in texts else kind(cell) for cell in cells]

    def is_names(self, row: Sequence[str]) -> bool:
        """A name for each column of numbers, but none over row names or the levels of an index."""
        found = self.over_numbers(row)
        if len(row) == self.width - 1 > 1 and all(row):
            if self.is_spaced and (self.starts_with_decimals or "=" in row):
                return False  # a title, one word short
            found = list(map(kind, row[:_WIDEST]))
        elif self.numeric[0] == 0 and found[0] == "blank":
            found = found[1:]
        levels = max((j + 1 for j, each in enumerate(found[:2]) if each == "blank"), default=0)
        if found[levels:].count("word") > 1 and "number" not in found:
            found = found[levels:]
        fits = not "".join(row[self.width :]).strip()
        return fits and "word" in found and "number" not in found and "blank" not in found

    def is_data(self, row: Sequence[str]) -> bool:
        """At most half words, or a full row with any number."""
        found = [each for each in self.over_numbers(row) if each != "blank"]
        is_title = found == ["nearly"] and sum(map(str.isalpha, "".join(row))) > 3  # 2024 survey
        if not found or is_title or self.is_names(row):
            return False
        is_full = len(row) == self.width and not self.is_spaced
        return 2 * found.count("word") <= len(found) or (is_full and "number" in found)

    def is_labelled_with_hash(self, comment: Sequence[str]) -> bool:
        """Whether a comment is a row after all, with a label such as #3."""
        mark, label = comment[0].strip()[:1], comment[0].strip()[1:]
        if mark != "#" or label[:1] in ("", " ", "#") or SUMMARY.fullmatch(label[:80]):
            return False
        if len(comment) <= self.numeric[-1] or (0 in self.numeric and not label.isupper()):
            return False  # in capitals, it may be a spreadsheet's error in any language
        found = {kind(comment[j]) for j in self.numeric if j > 0}
        return "number" in found and "word" not in found


def find_table(rows: Rows, header: bool | None, counting_is_names: bool) -> Table:
    """The table in these rows. `header` settles whether its first row holds names. If it does
    not, `counting_is_names` says whether 0,1,2 above floats is taken for pandas' header."""
    layout = _Layout(rows)
    if restored := [at for at, row in rows.comments.items() if layout.is_labelled_with_hash(row)]:
        merged = dict(zip(rows.places, rows.cells, strict=True))
        merged |= {at: tuple(rows.comments.pop(at)) for at in restored}
        rows.places = sorted(merged)
        rows.cells = [merged[at] for at in rows.places]
    names_at, start = _names_and_start(rows, layout)
    if names_at is not None and header is False:
        start, names_at = names_at, None
    elif names_at is None and header is not False:
        is_header = header or _is_pandas_header(rows.cells[start:PROBE], layout, counting_is_names)
        names_at, start = (start, start + 1) if is_header else (None, start)
    if start == len(rows.cells):
        raise InvalidInput("there is a header, but no row below it")
    table = Table(_rectangle(rows, start, layout.width).T)
    table.rows, table.separator = RowLabels(rows.places[start:], unit=rows.unit), rows.separator
    table.notes = ["no header"]
    if names_at is not None:
        table.notes = [f"header in {rows.unit} {rows.places[names_at]}"]
        table.names = _names(rows.cells[names_at], table)
    elif header is None and (names := _commented_names(rows, start, layout.width)):
        table.names, table.notes = names, ["header in a comment"]
    title = [rows.places[i] for i in range(start) if i != names_at]
    for what, places in (("text", title), ("comment", list(rows.comments))):
        if places:
            unit = rows.unit if len(places) == 1 else f"{rows.unit}s"
            table.notes.append(f"{what} in {unit} {abridged(places, 3)} skipped")
    return table


def _names_and_start(rows: Rows, layout: _Layout) -> tuple[int | None, int]:
    """The row of names that are words, if there is one, and the first row of data."""
    top = rows.cells[:PROBE]
    data = (i for i, row in enumerate(top) if layout.is_data(row))
    if (start := next(data, None)) is None:
        raise InvalidInput(_NO_NUMBERS)
    surely_data = next((i for i in chain([start], data) if not _is_setting(top[i])), start)
    named = [i for i in range(surely_data) if layout.is_names(top[i])]
    if not named:  # several words right above the data are a header too, even if it does not fit
        touches = start > 0 and rows.places[start - 1] + 1 == rows.places[start]
        above = top[start - 1] if touches and not layout.is_spaced else ()
        is_header = len(above) > 1 and all(kind(cell) == "word" for cell in above)
        return start - 1 if is_header else None, start
    for start in range(named[-1] + 1, len(top)):
        is_rule = not "".join(top[start]).strip("-–—:= ")  # or units that are all "-"
        is_text = "word" in layout.over_numbers(top[start]) and not layout.is_data(top[start])
        if not is_rule and not is_text:
            break
    # Of group names, column names and units, the column names repeat themselves least. Between
    # equals, a row of units comes after the names, but a title in separate words comes before.
    adjacent = [i for k, i in enumerate(named) if named[-1] - i == len(named) - 1 - k]
    in_order = reversed(adjacent) if layout.is_spaced else adjacent
    return max(in_order, key=lambda i: len(set(map(str.strip, top[i])))), start


def _commented_names(rows: Rows, start: int, width: int) -> list[str] | None:
    """`numpy.savetxt` writes its header in a comment right above the data."""
    comment = "\n".join(rows.comments.get(rows.places[start] - 1, ())).lstrip("#%/ \t\n")
    names = [name.strip(' \t"') for name in comment.split("\n")]
    are_words = all(kind(name) == "word" and not name.endswith(":") for name in names)
    return names if are_words and len(names) == width else None


def _is_setting(row: Sequence[str]) -> bool:
    """Whether a row is a name and a value, such as `Rows,51`, which may stand above a header."""
    return kind(row[0]) == "word" and list(map(kind, row[:_WIDEST])).count("number") < 2


def _are_row_names(column: Sequence[str] | Given) -> bool:
    return counts(column) or "number" not in map(kind, column[:PROBE])


def _is_pandas_header(top: list[tuple[str, ...]], layout: _Layout, counting_is_names: bool) -> bool:
    """Whether a first row of numbers names the columns: beside an index, or as 0,1,2."""
    first, side = [cell.strip() for cell in top[0][:_WIDEST]], [row[0].strip() for row in top[1:]]
    if not first[0]:
        is_square = len(side) > 1 and first[1 : len(top)] == side and "".join(side).isdecimal()
        return counts(side) or (all(side) and counts(first[1:])) or is_square
    if len(top[0]) == layout.width - 1 and counts(first) and _are_row_names(side):
        return True
    if not counting_is_names or first != list(map(str, range(len(first)))):
        return False
    has_whole = any(cell.strip("+- ").isdecimal() for row in top[1:] for cell in row[:_WIDEST])
    return not has_whole and len(side) > (0 if len(first) > 2 else 9)  # it writes 2.0 for 2


def _rectangle(rows: Rows, start: int, width: int) -> Given:
    """The rows from `start` on. They may differ in how many empty cells they end with."""
    body = rows.cells[start:]
    require_room(width * len(body), CELLS, "cells")
    if set(map(len, body)) - {width}:
        usual = next((i for i, row in enumerate(body, start) if len(row) == width), start - 1)
        top = (row[:width] for row in body[:PROBE])
        filled = max((j + 1 for row in top for j, c in enumerate(row) if c.strip()), default=1)
        for place, row in zip(rows.places[start:], body, strict=True):
            if len(row) < filled or "".join(row[width:]).strip():
                raise InvalidInput(
                    f"the rows are ragged: {rows.unit} {place} has {counted(len(row), 'cell')}, but"
                    f" {rows.unit} {rows.places[usual]} has {width}; mend it, or put # before it"
                )
        body = [(row + ("",) * width)[:width] for row in body]
    return np.fromiter(chain.from_iterable(body), object, width * len(body)).reshape(-1, width)


def _names(header: Sequence[str], table: Table) -> list[str]:
    names, columns, width = [name.strip() for name in header], table.columns, len(table.columns)
    is_one_short = len(names) == width - 1 and "".join(columns[-1][:PROBE]).strip()
    if is_one_short and _are_row_names(columns[0]):  # R's write.table
        return ["", *names]
    if any(names[width:]) or any(column[0].strip() for column in columns[len(names) :]):
        raise InvalidInput(
            f"the {table.notes[0]} has {len(names)} names, but the rows have {width} cells;"
            ' add the missing name ("" for row names), or put # before it'
        )
    return (names + [""] * width)[:width]
