"""Input past a limit is refused before the memory for it is taken."""

import gzip
import io
import struct
import tracemalloc
import zipfile
import zlib
from fractions import Fraction

import mpmath
import numpy as np
import openpyxl
import pytest

import schubert_lp as sl
from schubert_lp.files import read_matrix, read_sample
from schubert_lp.files.table import CELLS, FILE_BYTES
from schubert_lp.inputs.arrays import as_sample


def refused_within(megabytes, work, message="over the limit"):
    tracemalloc.start()
    try:
        with pytest.raises(sl.InvalidInput, match=message):
            work()
        return tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()


def test_the_dimension_has_no_limit_here(saved):
    rows = np.random.default_rng(0).standard_normal((3, 500))
    np.save(path := saved("", "a.npy"), rows)
    assert as_sample(rows.astype(str), field="complex").m == 500
    assert read_sample(path, transpose=False).m == 500


def test_a_matrix_may_reach_its_limit_but_not_pass_it(saved):
    np.save(path := saved("", "a.npy"), np.eye(2000, dtype=np.uint8))
    assert read_matrix(path).trace() == 2000
    np.save(path, np.eye(2001, dtype=np.uint8))
    with pytest.raises(sl.InvalidInput, match="limit of 2,000"):
        read_matrix(path)


PAST = {
    "entries": lambda: as_sample(np.broadcast_to(1.5, (10**5, 10**3))).blocks[0].entries.whole,
    "shared rows": lambda: as_sample([[1.5] * 10**5] * 10**5),
    "exponent": lambda: as_sample([["1e999999999", "1"]]),
    "binary exponent": lambda: as_sample([[mpmath.ldexp(1, 10**12), 1]]),
    "length": lambda: as_sample([["1" * 100_001, "1"]]),
    "long integer": lambda: as_sample([[1 << 10**6, 1]]),
    "total size": lambda: as_sample([["1e49999", "1e-49999"]] * 10_000),
    "total size of weights": lambda: as_sample(
        np.ones((30_000, 2)), [Fraction(1, k) for k in range(1, 30_001)]
    ),
}


@pytest.mark.parametrize("work", PAST.values(), ids=PAST)
def test_data_past_a_limit_are_refused_early(work):
    assert refused_within(30, work)


def test_a_list_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    assert refused_within(1, lambda: as_sample(loop), "nested too deeply")


def test_a_huge_file_is_refused_unread(tmp_path):
    with open(tmp_path / "a.csv", "wb") as file:
        file.truncate(FILE_BYTES + 1)
    assert refused_within(1, lambda: read_sample(tmp_path / "a.csv"))


@pytest.mark.parametrize("row", ["1,2,3\n", "1 2 3\n", "[1,2,3],"])
def test_too_many_cells_are_refused_before_they_are_split(row, saved):
    path = saved("[" * row.startswith("[") + row * (CELLS // 3 + 1))
    assert refused_within(120, lambda: read_sample(path))


def test_deep_json_is_refused(saved):
    assert refused_within(5, lambda: read_sample(saved("[" * 10**5)), "nested too deeply")


@pytest.mark.parametrize(
    ("shape", "message"), [((10**6, 10**6), "over the limit"), ((10**6, 10), "cut off")]
)
def test_an_npy_header_cannot_claim_memory(shape, message, saved):
    file = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        file, {"descr": "<f8", "fortran_order": False, "shape": shape}
    )
    assert refused_within(5, lambda: read_sample(saved(file.getvalue())), message)


def test_a_zip_bomb_is_refused_unopened(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.npz", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("x.npy", "w") as member,
    ):
        for _ in range(FILE_BYTES // 2**20 + 1):
            member.write(bytes(2**20))
    assert refused_within(5, lambda: read_sample(tmp_path / "a.npz"))


def test_a_mat_bomb_is_refused_unopened(saved):
    packed = zlib.compress(struct.pack("<II", 14, FILE_BYTES + 8) + bytes(2**24), 1)
    head = b"MATLAB 5.0".ljust(124) + b"\x00\x01IM" + struct.pack("<II", 15, len(packed))
    path = saved(head + packed)
    assert refused_within(5, lambda: read_sample(path))


def test_a_gzip_bomb_is_unpacked_no_further_than_the_limit(saved):
    path = saved(gzip.compress(bytes(2**24), 1) * 40)
    assert refused_within(300, lambda: read_sample(path))


def test_a_far_cell_cannot_blow_up_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    for _ in range(1000):
        book.active.append([1, 2])
    book.active["XFD1001"] = 1
    book.save(tmp_path / "a.xlsx")
    assert refused_within(20, lambda: read_sample(tmp_path / "a.xlsx"))
