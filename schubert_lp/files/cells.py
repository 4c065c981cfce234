"""What a cell is, and the exact numbers in a table's cells however they are spelled."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from numbers import Number
from typing import Literal

import numpy as np

from schubert_lp.core.entries import FLOAT_BITS, Entries, nearest_float64
from schubert_lp.core.nested import Given
from schubert_lp.core.whole import BadEntry
from schubert_lp.errors import InvalidInput
from schubert_lp.files.options import Options
from schubert_lp.files.table import PROBE, Table, ranges
from schubert_verify.kernel import limits
from schubert_verify.kernel.numbers import quote

# "missing" is NA, infinity or a spreadsheet's error. "nearly" is a number with a unit or currency.
Kind = Literal["number", "blank", "missing", "nearly", "word"]

_SPACERS = "'’\u00a0\u202f\u2009"  # between thousands, whatever the decimal mark
_MARKS = {"point": ".,", "comma": ",."}  # the decimal mark, and the one between thousands


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{thousands}{_SPACERS}]\d{{3}})+|\d+)"
    real = rf"(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?|\d+/\d+)"
    imaginary = rf"[+-]?{real}(?:[ij]| *[+-] *{real}?[ij])|[+-][ij]"
    return re.compile(rf"[+-]?{real}|{imaginary}|\( *(?:{imaginary}) *\)", re.ASCII)


_GRAMMARS = {name: _grammar(*marks) for name, marks in _MARKS.items()}
ERROR_VALUE = r"#(?:[^\sa-z,;#]{3,}[!?]|N/?[AVDB]\b|##+(?=[,;\t]|$))"  # a spreadsheet's
_ABSENT = re.compile(r"|[+-]?nan|<?n[./]?a\.?>?|null|none|missing|[-–—.?]+", re.IGNORECASE)
_BROKEN = re.compile(rf"(?i:[+-]?(?:inf|infinity|∞))|{ERROR_VALUE}|=.+")
_NEARLY = re.compile(r"[-+(<>~$€£¥ ]*[.,]?\d[\d.,;|\s]*(?:[eE][+-]?\d+)?(?:[^\d.,;|\s]\D*)?")
_DOTTED_DATE = re.compile(r"\d{1,4}\.\d\d?\.\d{2,4}")
_SIGNS = {0x2212: "-"} | {wide: chr(wide - 0xFEE0) for wide in range(0xFF0B, 0xFF1A)}
# Other spellings: what gives each away cheaply, its pattern, and its plain form.
_DIALECTS = (
    ("D", re.compile(r"(?<=[\d.])D(?=[+-]\d)"), "e"),  # Fortran
    ("(", re.compile(r"\(([-+.\deE]+), ?\+?([-+.\deE]+)\)"), r"\1+\2j"),  # Octave and C++
    ("j", re.compile(r"\+-(?<=[\d.]\+-)"), "-"),  # those, and older numpy
    ("m", re.compile(r"(?<=[\d.])im\b"), "i"),  # Julia
    ("*", re.compile(r"(?<=[\d.])\*I\b"), "i"),  # sympy
    ("%", re.compile(r"(?<=\d)[ \u00a0\u202f]?%(?![^\s\x1f])"), "e-2"),
)
_SHAPE = str.maketrans("0123456789", "1" * 10)  # many cells have few shapes, such as -1.11
_END = "\x1f"  # joins cells, so that one call treats them all
_Fault = Callable[..., InvalidInput]  # for one of these cells, and what is wrong with it
UNITS = ("i", "j")  # alone, each is a word until it is read, as it is more often a name


def _without_dialect(text: str) -> str:
    text = text if text.isascii() else text.translate(_SIGNS)
    for sign, pattern, plain in _DIALECTS:
        if sign in text:
            text = pattern.sub(plain, text)
    return text


def kind(cell: object) -> Kind:
    if isinstance(cell, str):
        shape = cell.strip()[: limits.NUMBER_LENGTH].translate(_SHAPE)
        return _kind_of_shape(shape if len(shape) <= 200 else re.sub("1{5,}", "1111", shape)[:200])
    is_number = isinstance(cell, Number | list | np.ndarray) or hasattr(cell, "is_number")
    return "blank" if is_absent(cell) else "number" if is_number else "word"


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> Kind:
    text = _without_dialect(shape)
    if any(grammar.fullmatch(text) for grammar in _GRAMMARS.values()):
        return "number"
    if _ABSENT.fullmatch(text) or _BROKEN.fullmatch(text):
        return "missing" if text else "blank"
    return "nearly" if _NEARLY.fullmatch(text) and not _DOTTED_DATE.fullmatch(text) else "word"


def is_absent(cell: object) -> bool:
    """Whether a cell is empty or says NA. Infinity and a spreadsheet's error are faults instead."""
    if isinstance(cell, str):
        return not cell[-1:].isdigit() and bool(_ABSENT.fullmatch(cell.strip()))
    return cell is None or (isinstance(cell, float | complex | np.inexact) and bool(cell != cell))


def counts(column: Given | Sequence[str], least: int = 2) -> bool:
    """Whether a column of numbers or their texts is 1, 2, 3, ... or 0, 1, 2, ..."""
    with suppress(ValueError, TypeError, OverflowError):
        start = complex(column[0]) if len(column) >= least else -1
        if start in (0, 1) and complex(column[1]) == start + 1:
            values = np.asarray(column, object).astype(complex)
            return bool((values == start + np.arange(len(column))).all())
    return False


def respell(table: Table, options: Options) -> None:
    """Turn the text among the coordinates and the weights into plain decimals."""
    numeric = table.used if table.weights is None else [*table.used, table.weights]
    columns = [j for j in numeric if table.columns[j].dtype == object]
    if not columns:
        return
    cells = table.cells(columns).ravel()
    texts, where = cells.tolist(), np.arange(cells.size)
    if not table.separator and set(map(type, texts)) != {str}:  # a text file is all text
        where = where[[type(cell) is str for cell in texts]]
        texts = cells[where].tolist()

    def fault(index: int, reason: str, is_to_mend: bool = False) -> InvalidInput:
        i, at = divmod(int(where[index]), len(columns))
        ways = _ways_out(table, i, columns[at], options) if is_to_mend else ""
        cell = quote(texts[index].strip())
        return InvalidInput(f"{table.place(i, columns[at])}: {cell} {reason}{ways}")

    original = _END.join(texts)
    if texts and original.count(_END) >= len(texts):
        raise fault(
            [_END in cell for cell in texts].index(True), "is not a number", is_to_mend=True
        )
    text = _without_dialect(original)
    has_marks = any(sign in text for sign in "," + _SPACERS)
    if texts and (has_marks or options.decimal == "comma" or table.separator == ";"):
        mark = _decimal_mark(text, options, fault)
        for sign in _MARKS[mark][1] + _SPACERS:
            text = text.replace(sign, "")
        if mark == "comma":
            text = text.replace(",", ".")
            table.notes.append("decimal commas")
    if "%" in original:
        _require_percent_throughout(texts, where % len(columns), fault)
    if text != original:
        cells = cells.copy()
        cells[where] = np.fromiter(text.split(_END), object)
        plain = dict(zip(columns, cells.reshape(-1, len(columns)).T, strict=True))
        table.columns = [plain.get(j, old) for j, old in enumerate(table.columns)]


def _require_percent_throughout(texts: list[str], column: Given, fault: _Fault) -> None:
    """Among the percentages of a column, 5 may mean 5% or 500%."""
    percent = np.array(["%" in cell for cell in texts])
    for bare in np.flatnonzero(np.isin(column, column[percent]) & ~percent).tolist():
        if kind(texts[bare]) == "number" and texts[bare].strip("0.,-+ "):
            reason = f"has a % sign, but {quote(texts[bare])} in its column has none"
            raise fault(int((percent & (column == column[bare])).argmax()), reason, is_to_mend=True)


def _decimal_mark(text: str, options: Options, fault: _Fault) -> str:
    """The one mark with which every cell is a number."""
    shapes = text.translate(_SHAPE).split(_END)
    needed_by: dict[str, int] = {}  # for a mark, a cell that is a number with no other
    doubtful = None  # a shape whose value depends on the mark
    for shape in dict.fromkeys(shapes):
        fits = [name for name, grammar in _GRAMMARS.items() if grammar.fullmatch(shape.strip())]
        if not fits and shape.strip() not in UNITS and not is_absent(shape):  # its row may yet go
            raise fault(shapes.index(shape), "is not a finite number", is_to_mend=True)
        if len(fits) == 1 and fits[0] not in needed_by:
            needed_by[fits[0]] = shapes.index(shape)
        elif len(fits) == 2 and ("." in shape or "," in shape):
            doubtful = doubtful or shape
    for name, marks in _MARKS.items():  # shapes hide that 0,125 has no thousands
        pattern = rf"0(?<![\d.,{_SPACERS}]0)\d?\d?[{marks[0]}]\d"
        if doubtful and name not in needed_by and (found := re.search(pattern, text)):
            needed_by[name] = text.count(_END, 0, found.start())
    mark = options.decimal or next(iter(needed_by), options.decimal_if_in_doubt)
    if mark is None and doubtful:
        ways = " or ".join(options.flag("decimal", name) for name in ("comma", "point"))
        raise fault(shapes.index(doubtful), f"may have decimals or thousands; pass {ways}")
    mark = mark or "point"
    other = "point" if mark == "comma" else "comma"
    if other in needed_by:
        stated = f"{options.flag('decimal')} is {mark}"
        why = stated if options.decimal else fault(needed_by[mark], f"has a {mark}")
        raise fault(needed_by[other], f"has a decimal {other}, but {why}")
    return mark


def vectors_of(table: Table, r: int, options: Options) -> Entries:
    """The r vectors in each row of a table that is respelled, one after another."""
    m = len(table.used) // r

    def cell_of(vector: int, entry: int) -> tuple[int, int]:
        return vector // r, table.used[vector % r * m + entry]

    def place(vector: int, entry: int) -> str:
        return table.place(*cell_of(vector, entry))

    columns, bits = [table.columns[j] for j in table.used], None
    types = {column.dtype for column in columns}
    if len(types) > 1 and all(map(_fits_float64, columns)):
        cells = np.stack(columns, axis=1, dtype=np.result_type(*types, "d")).reshape(-1, m)
        widths = [FLOAT_BITS.get(column.dtype.char, FLOAT_BITS["d"]) for column in columns]
        bits = np.reshape(widths, (r, m)).min(axis=0)
    else:
        cells = table.cells(table.used).reshape(-1, m)
    try:
        cells = nearest_float64(cells, place) if options.float64 else cells
        return Entries.of(cells, place, irrational=options.irrational, column_bits=bits)
    except BadEntry as error:
        raise InvalidInput(f"{error}{_ways_out(table, *cell_of(*error.at), options)}") from None


def _fits_float64(column: Given) -> bool:
    if column.dtype.kind in "iu":
        return bool(column.min() > -(2**53) and column.max() < 2**53)
    return column.dtype.char in FLOAT_BITS


def _ways_out(table: Table, i: int, j: int, options: Options) -> str:
    """The end of a message about a cell that holds no number."""
    cell, others = table.columns[j][i], [other for other in table.used if other != j]
    if isinstance(cell, str) and cell.startswith("="):
        return "; open the file in a spreadsheet, and save it"
    if options.origin == "matrix":
        return ""
    skip = options.flag("skip_rows", str(table.numbers[i] + 1))
    ways = f"{options.flag('drop_missing', True) if is_absent(cell) else skip} to leave its row out"
    is_the_only_gap = all(kind(table.columns[k][i]) == "number" for k in others[:PROBE])
    if j in table.used and others and is_the_only_gap:
        without = options.flag("columns", ranges(others, table.names))
        ways += f", or {without} to leave its column out"
    if table.numbers[i] == 0 and table.separator is not None and not table.names:
        ways += ", or --header if the row holds names"
    return f"; mend it, or pass {ways}"
