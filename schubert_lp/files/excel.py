"""The sheets of an .xlsx file, as rows whose cells know whether they are numbers."""

import io
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

from schubert_lp.files.binary import damage_reported
from schubert_lp.files.cells import kind
from schubert_lp.files.table import CELLS, Numeral, require_room
from schubert_lp.files.text import COMMENT, Rows

SHEET_ROWS = 2**20  # Excel's own limit
_FORMULA = "=a formula with no saved value"


@damage_reported("an .xlsx file")
def sheets(data: bytes, settings: bytes) -> dict[str, Callable[[], Rows]]:
    """`settings` is the workbook's own XML, since openpyxl cannot tell that a flag is absent."""
    from openpyxl import load_workbook

    # A program that writes formulas without calculating them may save 0 for each.
    placeholders = (None, 0) if re.search(rb'fullCalcOnLoad="[1t]', settings) else (None,)
    book = cache(partial(load_workbook, io.BytesIO(data), read_only=True))

    def values(title: str, computed: bool = False) -> Iterator[tuple[int, tuple[Any, ...]]]:
        sheet, count = book(data_only=computed)[title], 0
        sheet.reset_dimensions()  # what a sheet says of its own size may be wrong
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            count += len(row)
            require_room(count, CELLS, "cells")
            require_room(number, SHEET_ROWS, "rows in a sheet")
            if any(value is not None for value in row):
                yield number, row

    def has_row_of(count: int, title: str) -> bool:
        kinds = ([kind(_cell(value)) for value in row] for _, row in values(title))
        return any(row.count("number") + row.count("missing") >= count for row in kinds)

    @damage_reported("an .xlsx file")
    def load(title: str) -> Rows:
        found = {number: list(map(_cell, row)) for number, row in values(title)}
        if any(_FORMULA in row for row in found.values()):
            for number, row in values(title, computed=True):
                pairs = zip(found[number], row, strict=True)
                found[number] = [old if new in placeholders else _cell(new) for old, new in pairs]
        return _sheet_rows(found)

    # A sheet of notes, with a number here and there, is no candidate beside one with a table.
    titles = [sheet.title for sheet in book(data_only=False).worksheets]
    tables = [t for t in titles if has_row_of(2, t)] or [t for t in titles if has_row_of(1, t)]
    return {title: partial(load, title) for title in tables}


def _cell(value: Any) -> str:
    """A number is the shortest decimal that Excel stores so. Dates and booleans are words."""
    if type(value) in (int, float):
        return Numeral(value)
    text = "" if value is None else str(value).strip()
    return _FORMULA if text.startswith("=") or hasattr(value, "ref") else text  # an array formula


def _sheet_rows(found: dict[int, list[str]]) -> Rows:
    found = {number: cells for number, cells in found.items() if any(cells)}
    width = max(map(len, found.values()), default=0)
    require_room(width * len(found), CELLS, "cells")
    margin = next((j for j in range(width) if any(any(r[j : j + 1]) for r in found.values())), 0)
    rows = Rows("sheet row", "")
    for number, cells in found.items():
        padded = tuple(cells + [""] * (width - len(cells)))[margin:]
        if COMMENT.match(padded[0]):
            rows.comments[number] = padded
        else:
            rows.cells.append(padded)
            rows.places.append(number)
    return rows
