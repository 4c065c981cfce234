"""A file's arrays, whatever its format. The content says which format it is, not the name."""

import gzip
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO
from zipfile import ZipFile

import webencodings

from schubert_lp.core.nested import Given
from schubert_lp.errors import InvalidInput
from schubert_lp.files import binary, excel, json_arrays
from schubert_lp.files.header import find_table
from schubert_lp.files.table import FILE_BYTES, Table, abridged, require_room
from schubert_lp.files.text import Rows, octave_variables, split_rows
from schubert_verify.kernel.numbers import quote

Source = str | os.PathLike[str]
Loader = Callable[[], Rows | Table | Given]

_BLOCK = 2**20
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*(?:\[(?!\s*[-\d.]+ +[-\d.])|[{\]]))')
_FOREIGN: dict[bytes | tuple[bytes, ...], str] = {
    b"\x80": "a pickle, and no file is ever unpickled; save it as .npy or CSV",
    b"\xd0\xcf\x11\xe0": "an .xls or a locked workbook; save it as .xlsx or CSV",
    b"\x89HDF": "an HDF5 file; save it as .npy, CSV, or a .mat file with -v7",
    b"MATLAB 7.3": "a MATLAB 7.3 file, which is HDF5; save it again with -v7",
    b"Octave-1-": "in Octave's binary format; save it again with -v7",
    (b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd"): "packed, but not with gzip; unpack it first",
    (b"X\n\0", b"RDX"): "R's own format; save it with write.csv",
}


@dataclass(frozen=True)
class Contents:
    """The arrays, sheets or tables of one file, by name. Each is read only when asked for."""

    format: str
    arrays: Mapping[str, Loader]

    def name(self, wanted: str | None, besides: object = None, flag: str = "") -> str:
        """The array that the user named, or else the only one."""
        noun = "sheet" if self.format == "xlsx" else "array"
        names = [name for name in self.arrays if name != besides]
        listing = abridged(names, 12)
        if not names:
            raise InvalidInput(f"there is no {noun} of numbers")
        if wanted is None and len(names) > 1:
            flag = flag or f"--{noun}"
            raise InvalidInput(f"there are {len(names)} {noun}s ({listing}); pick one with {flag}")
        if wanted is not None and wanted not in names:
            has = f"the file has {listing}" if listing else "the file has one table, with no name"
            raise InvalidInput(f"no {noun} is named {quote(str(wanted))}; {has}")
        return names[0] if wanted is None else wanted

    def load(
        self, name: str, header: bool | None = None, counting_is_names: bool = True
    ) -> Table | Given:
        found = self.arrays[name]()
        return find_table(found, header, counting_is_names) if isinstance(found, Rows) else found

    def cells(self, name: str) -> Given:
        """All of an array or a table that goes with another, as weights and a location do."""
        found = self.load(name, counting_is_names=False)
        return found.cells(range(len(found.columns))) if isinstance(found, Table) else found


def file_name(source: Source) -> str:
    name = os.fsdecode(source)
    return "standard input" if name == "-" else name if name.isprintable() else repr(name)


@contextmanager
def opened(source: Source, decimal: str | None = None) -> Iterator[Contents]:
    """A file's contents. Bad input in the block is reported with the file's name."""
    if not isinstance(source, str | os.PathLike):
        raise InvalidInput(f"expected the path of a file, not a {type(source).__name__}")
    data = _read_bytes(source)
    try:
        contents = _contents(data, os.fsdecode(source).lower().removesuffix(".gz"), decimal)
        del data
        yield contents
    except InvalidInput as error:
        raise InvalidInput(f"{file_name(source)}: {error}") from None


def _read_bytes(source: Source) -> bytes:
    try:
        if source == "-":
            return _up_to_limit(sys.stdin.buffer)
        with open(source, "rb") as file:
            require_room(os.fstat(file.fileno()).st_size, FILE_BYTES, "bytes")
            return _up_to_limit(file)
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InvalidInput(f"cannot read {file_name(source)}: {reason}") from None


def _up_to_limit(file: IO[bytes] | gzip.GzipFile) -> bytes:
    """A pipe may never end, and asking for the whole limit at once would allocate it."""
    blocks = []
    while block := file.read(_BLOCK):
        blocks.append(block)
        require_room(len(blocks) * _BLOCK, FILE_BYTES, "bytes")
    return b"".join(blocks)


def _contents(data: bytes, name: str, decimal: str | None) -> Contents:
    if data.startswith(b"\x1f\x8b"):
        with binary.damage_reported("a gzip file"):
            data = _up_to_limit(gzip.GzipFile(fileobj=io.BytesIO(data)))
    for start, what in _FOREIGN.items():
        if data.startswith(start):
            raise InvalidInput(f"it is {what}")
    if data.startswith(b"\x93NUMPY"):
        return Contents("npy", {"": partial(binary.npy, data)})
    if data.startswith(b"PK\x03\x04"):
        return _zipped(data)
    if data.startswith(b"PAR1\x15"):
        return Contents("parquet", {"": partial(binary.parquet, data)})
    is_version_4 = name.endswith(".mat") and 0 in data[:4]  # it has no signature
    if is_version_4 or data[124:128] in (b"\x00\x01IM", b"\x01\x00MI"):
        return Contents("mat", binary.mat_arrays(data))
    text, _ = webencodings.decode(data, "utf-8")
    if not text or text.isspace():
        raise InvalidInput("it is empty")
    if name.endswith(".json") or _JSON.match(text):
        return Contents("json", json_arrays.arrays(text, decimal == "comma"))
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    variables = octave_variables(text) if "\n# type: " in text[:2000] else {}
    parts = variables or {"": (text, 1)}
    return Contents("text", {key: partial(split_rows, *part) for key, part in parts.items()})


@binary.damage_reported("an .npz or .xlsx file")
def _zipped(data: bytes) -> Contents:
    archive = ZipFile(io.BytesIO(data))
    require_room(sum(item.file_size for item in archive.infolist()), FILE_BYTES, "unpacked bytes")

    @binary.damage_reported("an .npz or .xlsx file")
    def member(name: str) -> bytes:
        with archive.open(name) as file:
            return file.read(archive.getinfo(name).file_size)

    if "xl/workbook.xml" in (names := archive.namelist()):
        return Contents("xlsx", excel.sheets(data, member("xl/workbook.xml")))
    if not all(name.endswith(".npy") for name in names):
        raise InvalidInput("it is a zip archive, but no .npz or .xlsx; unpack it, or save as CSV")
    npy = {name[:-4]: partial(lambda name: binary.npy(member(name)), name) for name in names}
    return Contents("npz", npy)
