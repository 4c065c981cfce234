"""numpy's, Parquet and MATLAB's files. Sizes are checked before anything is unpacked."""

import io
import struct
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from math import prod
from typing import Any

import numpy as np

from schubert_lp.core.nested import Given
from schubert_lp.errors import InvalidInput
from schubert_lp.files.table import CELLS, FILE_BYTES, Table, require_room, shown

# In a .mat file: numpy's type for each class of numeric array, and for each way to store a part.
_CLASSES = dict(enumerate(["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"], 6))
_STORED = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4"], 1))
_STORED |= {9: "f8", 12: "i8", 13: "u8"}
_COMPRESSED, _LOGICAL, _COMPLEX = 15, 0x200, 0x800
_MAT_HEADER = 128  # bytes


@contextmanager
def damage_reported(what: str) -> Iterator[None]:
    """The readers of binary formats meet a damaged file with errors of every type."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InvalidInput:
        raise
    except Exception as error:
        reason = shown(error) or type(error).__name__
        raise InvalidInput(f"it is damaged, or is not {what} ({reason})") from None


def _text_as_objects(array: Given) -> Given:
    native = array.astype(array.dtype.newbyteorder("="), copy=False)
    return array.astype(str).astype(object) if array.dtype.kind in "SU" else native


@damage_reported("an .npy file")
def npy(data: bytes) -> Table | Given:
    file = io.BytesIO(data)
    old = np.lib.format.read_magic(file) == (1, 0)
    reader = np.lib.format.read_array_header_1_0 if old else np.lib.format.read_array_header_2_0
    shape, _, dtype = reader(file)
    if dtype.hasobject:
        raise InvalidInput(
            "it holds Python objects, and no file is ever unpickled; save numbers or strings"
        )
    require_room(prod(max(size, 1) for size in shape) * len(dtype.names or [0]), CELLS, "cells")
    if prod(shape) * dtype.itemsize > len(data):
        raise InvalidInput("it is cut off")
    array = np.load(io.BytesIO(data), allow_pickle=False)
    if dtype.names and all(array[name].ndim == 1 for name in dtype.names):
        return Table([_text_as_objects(array[name]) for name in dtype.names], dtype.names)
    if dtype.kind not in "biufcSU":
        raise InvalidInput(f"its array holds {shown(dtype)}, not numbers")
    return _text_as_objects(array.astype(np.uint8) if dtype.kind == "b" else array)


@damage_reported("a Parquet file")
def parquet(data: bytes) -> Table:
    if not find_spec("pyarrow"):
        raise InvalidInput("it is a Parquet file; install schubert-lp[parquet], or save it as CSV")
    from pyarrow import BufferReader, parquet

    file = parquet.ParquetFile(BufferReader(data))
    groups = [file.metadata.row_group(i) for i in range(file.num_row_groups)]
    require_room(file.metadata.num_rows * file.metadata.num_columns, CELLS, "cells")
    require_room(sum(group.total_byte_size for group in groups), FILE_BYTES, "unpacked bytes")
    table = file.read(use_threads=False)
    index = (table.schema.pandas_metadata or {}).get("index_columns", ())
    names = [name for name in table.column_names if name not in index]
    labels = next((typed(table[name]) for name in table.column_names if name in index), None)
    return Table([typed(table[name]) for name in names], names, labels)


def typed(column: Any) -> Given:
    """A column of pandas', polars' or pyarrow's. With a gap, each would round long integers."""
    values: Given = column.to_numpy()
    if values.dtype.kind == "f" and (abs(values) >= 2**53).any() and np.isnan(values).any():
        exact = column.to_pylist() if hasattr(column, "to_pylist") else column.to_list()
        values = np.where(np.isnan(values), np.array(None), np.fromiter(exact, object))
    elif values.dtype == object and hasattr(column, "isna"):
        values = np.where(column.isna(), np.array(None), values)
    return values


@damage_reported("a .mat file")
def mat_arrays(data: bytes) -> dict[str, Callable[[], Given]]:
    """The full numeric arrays, by name.

    scipy reads version 4 only. In later ones it rounds complex integers to complex64 before any
    option applies, `mat_dtype` included, and one wrong tag crashes the interpreter.
    """
    if 0 in data[:4]:
        from scipy.io import loadmat, whosmat

        listed = whosmat(io.BytesIO(data))
        counts = {name: prod(shape) for name, shape, kind in listed if kind == "double"}
        require_room(sum(counts.values()), CELLS, "cells")
        arrays = loadmat(io.BytesIO(data), variable_names=list(counts))
        return {name: arrays[name].copy for name, count in counts.items() if count > 1}
    order, unpacked = "<" if data[126:128] == b"IM" else ">", 0
    found: dict[str, Callable[[], Given]] = {}
    for tag, body in _elements(memoryview(data)[_MAT_HEADER:], order):
        if tag == _COMPRESSED:
            stream = zlib.decompressobj()
            _, size = struct.unpack(order + "II", stream.decompress(body, 8))
            unpacked += size
            require_room(unpacked, FILE_BYTES, "unpacked bytes")
            body = memoryview(stream.decompress(stream.unconsumed_tail, size + 1))
            if not stream.eof:  # only the end has the checksum
                raise InvalidInput("it is cut off, or damaged")
        (flags,) = struct.unpack_from(order + "I", body, 8)
        if flags & 0xFF in _CLASSES and not flags & _LOGICAL:
            _, (_, sizes), (_, name), *parts = _elements(body, order)
            shape = np.frombuffer(sizes, order + "i4").tolist()
            if len(name) and prod(shape) > 1:  # MATLAB keeps its objects in an array with no name
                found[str(name, "ascii")] = partial(_mat_array, flags, shape, parts, order)
    return found


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    """Each has a tag and a length. A short one lies within them, and a long one is padded."""
    at = 0
    while at < len(data):
        tag, size = struct.unpack_from(order + "II", data, at)
        start, size = (at + 4, tag >> 16) if tag >> 16 else (at + 8, size)
        if start + size > len(data):
            raise InvalidInput("it is cut off, or damaged")
        yield tag & 0xFFFF, data[start : start + size]
        at = start + size + (0 if tag == _COMPRESSED else (at - start - size) % 8)


@damage_reported("a .mat file")
def _mat_array(
    flags: int, shape: list[int], parts: list[tuple[int, memoryview]], order: str
) -> Given:
    require_room(prod(shape), CELLS, "cells")
    stored = (np.frombuffer(part, order + _STORED[tag]) for tag, part in parts)
    real, *rest = (part.astype(_CLASSES[flags & 0xFF]).reshape(shape, order="F") for part in stored)
    if not flags & _COMPLEX:
        return real
    if real.dtype.kind != "f" and abs(np.array([real, *rest], float)).max() >= 2**53:
        raise InvalidInput("its complex integers are too long for complex128; save them as text")
    values = real.astype(np.complex64 if real.dtype == np.float32 else complex)
    (values.imag,) = rest
    return values
