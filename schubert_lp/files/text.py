"""Lines of text as rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse, islice, repeat

import numpy as np

from schubert_lp.errors import InvalidInput
from schubert_lp.files.cells import ERROR_VALUE, UNITS, kind
from schubert_lp.files.table import CELLS, PROBE, require_room
from schubert_verify.kernel import limits

COMMENT = re.compile(rf"[ \t]*(?:(?!{ERROR_VALUE})#|%|//|```|sep=.\s*$)")
_SEPARATORS = "\t;,| "  # a space stands for any run of white space
_BLANK = ' \t\v\f"\x1a\x1c\x1d\x1e\x1f\u00a0'  # besides the separator, in an empty row
_SPACED_SIGN = re.compile(r" (?<=[\d.] )([+-]) +(?=[\d.][-+.\deE]*[ij])")  # 1 + 2i
_SPACED_THOUSANDS = re.compile(r"[+-]?\d{1,3}( \d{3})+([.,]\d*)?")
_OCTAVE_NAME = re.compile(r"^# name: (.*)\n(?=# type: )", re.MULTILINE)
_OCTAVE_FIELDS = re.compile(r"# type: (?!.*string).*\n(?:.*\n)*?# length: (\d{1,9})\n")


@dataclass
class Rows:
    """The rows of a text or a sheet that are not empty, title and all, and its comments apart."""

    unit: str  # what `places` count
    separator: str
    cells: list[tuple[str, ...]] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    comments: dict[int, Sequence[str]] = field(default_factory=dict)


def octave_variables(text: str) -> dict[str, tuple[str, int]]:
    """The matrices in what Octave's `save` writes by default, each with its first line's number."""
    preamble, *parts = _OCTAVE_NAME.split(text)
    found, line, fields_to_come = {}, 1 + preamble.count("\n"), 0
    for name, body in zip(parts[::2], parts[1::2], strict=True):
        if name != "<cell-element>" and fields_to_come:
            fields_to_come -= 1
        elif name.isidentifier() and re.match(r"# type: (float |complex )*matrix\n# rows:", body):
            found[name] = body, line + 1
        if structure := _OCTAVE_FIELDS.match(body[:500]):
            fields_to_come += int(structure[1])
        line += 1 + body.count("\n")
    if parts and not found:
        raise InvalidInput("Octave saved no full matrix of two axes here; use save -v7")
    return found


def split_rows(text: str, first_line: int = 1) -> Rows:
    """The rows of a text whose lines end in a line feed."""
    separator = _separator(text)
    if len(text) > CELLS // 2:
        require_room(text.count("\n"), CELLS // 2, "lines")
    if len(text) > CELLS and separator != " ":
        require_room(text.count(separator) + text.count("\n"), CELLS, "cells")
    elif len(text) > 2 * CELLS:
        spaces = np.frombuffer(text.encode(), np.uint8) <= ord(" ")
        require_room(1 + int(np.count_nonzero(spaces[:-1] > spaces[1:])), CELLS, "cells")
    return _split(text, separator, first_line)


def _split(text: str, separator: str, first_line: int = 1) -> Rows:
    if separator == " ":
        text = text.replace("\t", " ")
        text = _SPACED_SIGN.sub(r"\1", text) if "i" in text or "j" in text else text
    rows, blank = Rows("line", separator), separator + _BLANK
    cells, places, between = rows.cells, rows.places, None if separator == " " else separator
    read = partial(csv.reader, delimiter=separator, skipinitialspace=True)

    def lines() -> Iterator[str]:
        for number, line in enumerate(text.split("\n"), first_line):
            line = line.strip(" ")
            if len(places) > len(cells):  # a quote is open, so the row goes on
                yield "\n" + line
            elif line[:1] in "#%/`s\t" and COMMENT.match(line):
                is_quoted = '"' in line and len(line) < csv.field_size_limit()
                rows.comments[number] = next(read([line])) if is_quoted else line.split(between)
            elif line.strip(blank):
                places.append(number)
                yield line

    # Without quotes, no-break spaces or padded cells, `str.split` gives the same, and is faster.
    is_plain = text.isascii() and '"' not in text and (between is None or " " not in text)
    split = map(str.split, lines(), repeat(between)) if is_plain else read(lines(), strict=True)
    try:
        cells.extend(map(tuple, split))  # the garbage collector soon stops visiting a tuple
    except csv.Error as error:
        fault = "a cell over the limit" if "limit" in str(error) else "a quote out of place"
        raise InvalidInput(f"line {places[-1]} has {fault} ({error})") from None
    return rows


def _separator(text: str) -> str:
    """The separator that puts most of the first lines' digits into numbers."""
    lines = (match[0] for match in re.finditer(r"[^\n]+", text))
    head = list(islice(filterfalse(COMMENT.match, lines), PROBE))
    head = [line[: 3 * limits.NUMBER_LENGTH] for line in head[:20] + head[20:][-10:]]
    present = [sign for sign in _SEPARATORS if any(sign in line for line in head)] or [" "]
    if len(present) == 1:
        return present[0]
    head = [re.sub("[0-9]{30,}", "1" * 30, line)[:500] for line in head]
    head = [line + '"' if line.count('"') % 2 else line for line in head]

    def score(separator: str) -> tuple[int, int]:
        digits = splits = 0
        for line in head:
            with suppress(InvalidInput, IndexError):
                row = _split(line, separator).cells[0]
                numbers = [cell for cell in row if _stands_for_number(cell.strip(), separator)]
                digits += sum(map(str.isalnum, "".join(numbers))) if len(numbers) > 1 else 0
                splits += len(row) > 1
        return digits, 0 if digits else splits

    return max(present, key=score)


def _stands_for_number(cell: str, separator: str) -> bool:
    is_grouped = separator != "," and _SPACED_THOUSANDS.fullmatch(cell)
    return kind(cell) in ("number", "missing") or cell in UNITS or bool(is_grouped)
