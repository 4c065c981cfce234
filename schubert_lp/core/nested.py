"""A caller's lists, arrays and matrices as one numpy array, with no entry rounded on the way."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from schubert_lp.errors import InvalidInput
from schubert_verify.kernel import limits

Given: TypeAlias = NDArray[Any]  # machine numbers, or objects that should be numbers of any type

SHARED_ENTRIES = 2 * limits.ENTRIES  # in lists that hold one row many times


class Ragged(InvalidInput):
    """The rows differ in shape."""


def as_array(data: Any, name: str) -> Given:
    """The entries of `data`, which messages call `name`. An array is not copied."""
    if type(data) is np.ndarray:
        return data
    if isinstance(data, np.ma.MaskedArray) and np.ma.is_masked(data):
        raise InvalidInput(f"{name} has masked entries; drop their rows first")
    if isinstance(data, str | os.PathLike):
        raise InvalidInput(f"{name} is text; read a file with read_sample or read_matrix first")
    if hasattr(data, "iloc") and data.ndim == 2 and data.shape[1]:
        return joined([column.to_numpy()[:, None] for _, column in data.items()], axis=1)
    if hasattr(data, "__array__") and not _is_matrix(data):
        return np.asarray(data)
    if isinstance(data, list | tuple):
        _require_affordable(data, name)
        types = set(map(type, data))
        if types == {np.ndarray} and len({row.shape for row in data}) == 1:
            return joined([row[None] for row in data])
        if types - {list, tuple}:
            data = [_as_lists(row) for row in data]
    try:
        array = np.array(_as_lists(data), dtype=object)
    except ValueError:
        array = None
    if array is None or _holds_lists(array):
        raise Ragged(f"{name} is ragged: {_ragged_place(data)}")
    return array


def bases_in_rows(data: Any, points: bool) -> Given | list[Given]:
    """A sample's bases: as an array (n, r, m), or as a list if their shapes differ."""
    try:
        array = as_array(data, "the sample")
    except Ragged:
        return bases_of(data)
    if array.ndim == 1 and array.dtype == object and len(array) and np.ndim(array[0]):
        return bases_in_rows(list(array), points)
    if points and array.ndim == 1:
        array = array[:, None]
    if array.ndim not in (2, 3) or not len(array):
        raise InvalidInput(
            f"a sample has shape (n, m) or (n, m, r), with n ≥ 1; this one has shape {array.shape}"
        )
    if not array.size:
        require_rank(array.shape[2] if array.ndim == 3 else 1, array.shape[1], "1")
    return array[:, None, :] if array.ndim == 2 else array.transpose(0, 2, 1)


def bases_of(items: Any) -> list[Given]:
    """Items of shape (m, r) or (m,), each as an array (r, m)."""
    bases: list[Given] = []
    for row, item in enumerate(items, 1):
        try:
            basis = as_array(item, f"row {row}")
        except Ragged:
            raise Ragged(f"the sample is ragged: the parts of row {row} differ in length") from None
        if basis.ndim not in (1, 2):
            raise InvalidInput(f"row {row} has shape {basis.shape}, but a basis has (m, r) or (m,)")
        bases.append(basis[None] if basis.ndim == 1 else basis.T)
        if (m := len(basis)) != bases[0].shape[1]:
            raise Ragged(
                f"the sample is ragged: row {row} has m = {m}, but row 1 has m ="
                f" {bases[0].shape[1]}; a basis has shape (m, r)"
            )
        if not basis.size:
            require_rank(len(bases[-1]), m, str(row))
    return bases


def require_rank(r: int, m: int, row: str) -> None:
    if not 0 < r < m:
        raise InvalidInput(f"the subspaces need 0 < r < m, but row {row} has r = {r} and m = {m}")


def stored(array: Given) -> Given:
    """The array without the axes along which numpy only repeats it, which may be huge."""
    if array.flags.c_contiguous:
        return array
    return array[tuple(slice(None) if stride else slice(1) for stride in array.strides)]


def _holds_lists(array: Given) -> bool:
    """Where shapes differ, numpy stops short and keeps the inner lists as entries."""
    firsts = array.reshape(len(array), -1)[:, 0].tolist() if array.size and array.ndim else []
    return any(issubclass(kind, list | tuple | np.ndarray) for kind in set(map(type, firsts)))


def joined(arrays: Sequence[Given], axis: int = 0) -> Given:
    """Their concatenation. numpy's own would round long integers, and widen short floats."""
    if len({array.dtype for array in arrays}) > 1:
        arrays = [boxed(array) for array in arrays]
    return np.concatenate(arrays, axis=axis)


def boxed(array: Given) -> Given:
    """An array of objects, in which a float32 or a date is still one."""
    if array.dtype.char in "efFMm":
        return np.fromiter(array.flat, object, array.size).reshape(array.shape)
    return array.astype(object, copy=False)


def _require_affordable(data: Any, name: str) -> None:
    """Nested lists may share their rows, and so stand for far more entries than they hold."""
    count = 1
    levels: list[Sequence[Any]] = []
    while isinstance(data, list | tuple) and data:
        if len(levels) == limits.NESTING - 1:
            raise InvalidInput(f"{name} is nested too deeply")
        levels.append(data)
        count, data = count * len(data), data[0]
    if isinstance(data, np.ndarray):
        count *= data.size
    else:
        levels = levels[:-1]  # equal numbers may well be one object
    if count > SHARED_ENTRIES and any(len(set(map(id, rows))) < len(rows) for rows in levels):
        raise InvalidInput(
            f"{name} is over the limit of {SHARED_ENTRIES:,} entries in lists that share their rows"
        )


def _is_matrix(value: Any) -> bool:
    """mpmath's or sympy's."""
    return hasattr(value, "rows") and hasattr(value, "tolist")


def _as_lists(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return boxed(as_array(value, "a row"))
    return value.tolist() if _is_matrix(value) else value


def _ragged_place(rows: Any) -> str:
    def shape(row: Any) -> tuple[int, ...]:
        sizes: list[int] = []
        while isinstance(row, list | tuple) and len(sizes) < limits.NESTING:
            sizes.append(len(row))
            row = row[0] if row else None
        return *sizes, *getattr(row, "shape", ())

    for i, row in enumerate(rows):
        if shape(row) != shape(rows[0]):
            return f"row {i + 1} has shape {shape(row)}, but row 1 has {shape(rows[0])}"
    for i, row in enumerate(rows):
        if len(set(map(shape, row))) > 1:
            return f"the parts of row {i + 1} differ in length"
    return "its innermost lists differ in length"
