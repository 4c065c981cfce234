"""Another program's matrix, from a file."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, cast

import numpy as np

from schubert_lp.core.matrix import MAX_ORDER
from schubert_lp.core.nested import Given
from schubert_lp.errors import InvalidInput
from schubert_lp.files.cells import counts, respell, vectors_of
from schubert_lp.files.choosing import sort_columns
from schubert_lp.files.formats import Contents, Source, opened
from schubert_lp.files.json_arrays import complex_pairs
from schubert_lp.files.options import Options
from schubert_lp.files.table import Table, require_room

_TRIED = 8  # arrays of one file that are loaded to find the square one


class NamedMatrix(np.ndarray[Any, Any]):
    """An array with the names of its columns and rows. An array made from it has none."""

    names: Sequence[str] | None = None
    row_names: Sequence[str] | None = None


class _NotSquare(InvalidInput):
    pass


def read_matrix(
    path: Source,
    *,
    array: str | None = None,
    float64: bool = False,
    decimal: str | None = None,
    flag: str = "",
) -> Given:
    """Read a square matrix from a file, or from standard input if `path` is `-`.

    The entries are strings that hold the numbers as they were written, or a binary file's own
    numbers. Of several arrays, it takes the one named `array`, or `sigma`, or the only square one.
    `flag` is what a message calls `array`.
    """
    return read_scatter(path, array, flag, float64=float64, decimal=decimal)


def read_scatter(path: Source, array: str | None = None, flag: str = "", **options: Any) -> Given:
    """`read_matrix`, with any of the `Options` that say how to read a number."""
    with opened(path, options.get("decimal")) as contents:
        return matrix_in(_find(contents, array, flag, 0), Options(origin="matrix", **options))


def read_location_and_scatter(
    path: Source, array: str | None = None, flag: str = "", **options: Any
) -> tuple[Given, Given]:
    """A location in a row above its scatter matrix, or in an array `location` beside it."""
    with opened(path) as contents:
        above = 0 if "location" in contents.arrays else 1
        matrix = matrix_in(_find(contents, array, flag, above), Options(origin="matrix", **options))
        if above:
            names = getattr(matrix, "names", None)
            return _named(matrix[0], names), _named(matrix[1:], names)
        cells = contents.cells("location")
        is_complex = contents.format == "json" and cells.shape == (len(matrix), 2)
        return complex_pairs(cells) if is_complex else cells.ravel(), matrix


def _find(contents: Contents, wanted: str | None, flag: str, above: int) -> Table:
    """The array that the user named, or `sigma`, or the only square one under so many rows."""
    if wanted is None and "sigma" in contents.arrays:
        wanted = "sigma"
    squares = []
    if wanted is None and 1 < len(contents.arrays) <= _TRIED:
        for name in contents.arrays:
            with suppress(_NotSquare):
                squares.append(_load(contents, name, above))
    if len(squares) == 1:
        return squares[0]
    return _load(contents, contents.name(wanted, flag=flag), above)


def _load(contents: Contents, name: str, above: int) -> Table:
    table = contents.load(name, counting_is_names=False)
    if not isinstance(table, Table):
        if contents.format == "json" and table.ndim == 3 and table.shape[-1] == 2:
            table = complex_pairs(table)
        if table.ndim != 2 or not table.size:
            raise _NotSquare(f"the array has shape {table.shape}, not (m, m)")
        return squared(Table(table.T), above)
    if table.separator is not None and not table.names:
        top = [column[0].strip() for column in table.columns if column[0].strip()]
        if len(table.rows) > len(top) + above and counts(top) and top[0] == "0":
            table = cast(Table, contents.load(name, header=True))  # pandas' 0,1,2
    return squared(table, above)


def squared(table: Table, above: int = 0) -> Table:
    """The table, with the columns in use that make a square under so many rows."""
    sort_columns(table)
    m = len(table.rows) - above
    if len(table.used) == m + 1 and counts(table.columns[table.used[0]]):
        del table.used[0]
    if len(table.used) != m or table.bases:
        shape = "a location above its matrix is m + 1 by m" if above else "a matrix must be square"
        raise _NotSquare(f"{shape}, but this is {m + above:,} by {len(table.used):,}")
    require_room(m, MAX_ORDER, "rows of the matrix")
    return table


def matrix_in(table: Table, options: Options) -> Given:
    respell(table, options)
    entries = vectors_of(table, 1, options)  # names the first entry that is no finite number
    cells = np.array(entries.floats) if options.float64 else table.cells(table.used)
    if cells.dtype == object:
        cells = np.frompyfunc(lambda x: x.strip() if isinstance(x, str) else x, 1, 1)(cells)
    return _named(cells, table.names and [table.names[j] for j in table.used], table.rows.labels)


def _named(cells: Given, names: Sequence[str] | None, labels: Any = None) -> Given:
    if not names:
        return cells
    matrix = cells.view(NamedMatrix)
    matrix.names = names
    matrix.row_names = None if labels is None else [str(label).strip() for label in labels]
    return matrix
