"""The arrays and tables in a JSON text. Numbers stay as they are written."""

import json
import re
from collections import Counter
from collections.abc import Callable
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from schubert_lp.core.nested import Given, Ragged, as_array, bases_of
from schubert_lp.errors import InvalidInput
from schubert_lp.files.table import CELLS, Numeral, Table, require_room
from schubert_verify.kernel.numbers import quote

DEPTH = 4  # objects within objects in which arrays are looked for
_COMMA_IN_STRING = re.compile(r'"[^",:\[\]{}\\]*+(?:,[^":\[\]{}]*+"|\\)')  # or an escape


def arrays(text: str, decimal_commas: bool) -> dict[str, Callable[[], Table | Given]]:
    """By name: `X` for a key of the top object, and `data.X` for one further in."""
    require_room(max(map(text.count, ",[{")), CELLS, "cells")
    # Only a decimal comma could change a number, so without one they are spared the slow mark.
    mark = Numeral if decimal_commas or _COMMA_IN_STRING.search(text) else str
    hooks: dict[str, Any] = {"parse_float": mark, "parse_int": mark, "parse_constant": str}
    try:
        return _find(json.loads(text, object_pairs_hook=_object, **hooks), ())
    except json.JSONDecodeError as error:
        place = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise InvalidInput(f"it is not valid JSON: {place}") from None
    except RecursionError:
        raise InvalidInput("its JSON is nested too deeply") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        twice = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InvalidInput(f"a JSON object has the key {quote(twice)} twice")
    return found


def _is_flat(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value
    return isinstance(value, list | dict) and not {list, dict} & set(map(type, items))


def _find(value: Any, path: tuple[str, ...]) -> dict[str, Callable[[], Table | Given]]:
    name = ".".join(path)
    match value:
        case [first, *_]:
            return {name: partial(_records if isinstance(first, dict) else _bases, value)}
        case {"columns": names, "data": rows, **rest} if rest.keys() <= {"index"}:  # pandas' split
            return {name: partial(_table, rows, names, rest.get("index"))}
        case {"schema": dict(schema), "data": [dict(), *_] as records}:  # and its table
            return {name: partial(_records, records, schema.get("primaryKey"))}
        case dict() if len(value) > 1 and all(map(_is_flat, value.values())):
            return {name: partial(_columns, value)}
        case dict() if len(path) <= DEPTH:
            return {k: v for key in value for k, v in _find(value[key], (*path, key)).items()}
    return {}


def _bases(value: list[Any]) -> Table | Given:
    """An array, or a list of bases of different ranks."""
    try:
        return _cells(as_array(value, "the array"))
    except Ragged:
        return Table.of_bases(list(map(_cells, bases_of(value))))


def _cells(array: Given) -> Given:
    require_room(array.size, CELLS, "cells")
    cells = array.ravel().tolist()
    if {list, dict} & (types := set(map(type, cells))):
        raise InvalidInput("the array is ragged: it has a list or an object among its numbers")
    if types - {str, Numeral}:
        cells = [cell if isinstance(cell, str) else json.dumps(cell) for cell in cells]
        return np.array(cells, dtype=object).reshape(array.shape)
    return array


def _table(rows: Any, names: Any, labels: Any = None) -> Table:
    cells = _cells(as_array(rows if isinstance(rows, list | np.ndarray) else [], "the table"))
    if not isinstance(names, list) or cells.shape[1:] != (len(names),):
        raise InvalidInput("each row must have one number or label for each column")
    fits = isinstance(labels, list) and len(labels) == len(cells)
    return Table(cells.T, names, list(map(str, labels)) if fits else None)


def _records(records: list[Any], index: Any = None) -> Table:
    """An object for each row, as R's jsonlite and pandas' orient="records" write."""
    for i, record in enumerate(records):
        if not isinstance(record, dict) or record.keys() != records[0].keys():
            raise InvalidInput(f"the rows are ragged: row {i + 1} has other keys than row 1")
    keys = [name for name in records[0] if isinstance(index, list) and name in index]
    names = [name for name in records[0] if name not in keys]
    labels = [record[keys[0]] for record in records] if keys else None
    columns = [np.fromiter(map(itemgetter(name), records), object) for name in names]
    return _table(np.array(columns).T, names, labels)


def _columns(columns: dict[str, Any]) -> Table:
    """A list or an object for each column, as pandas writes by default."""
    keyed = [part if isinstance(part, dict) else dict(enumerate(part)) for part in columns.values()]
    for name, column in zip(columns, keyed, strict=True):
        if column.keys() != keyed[0].keys():
            raise InvalidInput(f"the table is ragged: {quote(name)} has other rows than the first")
    cells = np.array([np.fromiter(map(column.get, keyed[0]), object) for column in keyed]).T
    return _table(cells, list(columns), None if keyed[0].keys() & {0, "0"} else list(keyed[0]))


def complex_pairs(cells: Given) -> Given:
    """The numbers whose real and imaginary parts lie along the last axis."""

    def number(real: str, imaginary: str) -> str:
        text = f"{real}{'' if imaginary[:1] in '+-' else '+'}{imaginary or '?'}i"
        return Numeral(text) if Numeral in (type(real), type(imaginary)) else text

    return np.asarray(np.frompyfunc(number, 2, 1)(cells[..., 0], cells[..., 1]))
