"""Whatever comes in, out comes the right sample or `InvalidInput`.

HYPOTHESIS_PROFILE=fuzz runs many more cases, unseeded.
"""

import io
import json
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import schubert_lp as sl
from schubert_lp.core.decimals import parse_decimals
from schubert_lp.files import read_matrix, read_sample
from schubert_lp.inputs.arrays import as_sample
from schubert_verify.kernel.numbers import parse_complex

NUMBERLIKE = st.text("0012599..+-eEij/() ", max_size=10)
CELLS = st.one_of(
    NUMBERLIKE,
    st.sampled_from(["1", "2", "0", "2.5", "-3", "1,5", "x", "NA", "", '"', "#", "i", "1e400"]),
    st.text(max_size=3),
)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "rank": st.integers(1, 2),
        "field": st.sampled_from(["real", "complex"]),
        "columns": st.sampled_from(["1-2", "x,2", "3,1", ""]),
        "weights": st.sampled_from(["x", 1, 3]),
        "group": st.sampled_from(["x", 1]),
        "skip_rows": st.sampled_from(["x", 1, "2-3"]),
        "center": st.sampled_from(["mean", "median", "1,2"]),
        "decimal": st.sampled_from(["point", "comma"]),
        **dict.fromkeys(
            ["drop_missing", "points", "drop_zero_rows", "transpose", "float64", "header"],
            st.booleans(),
        ),
    },
)


def read_or_refuse(path, **options):
    """For input of any kind. What must be read, and how, is in the tests that say `is_read`."""
    for reader in (lambda: read_sample(path, **options).n, lambda: len(read_matrix(path))):
        try:
            outcome = reader() > 0
        except sl.InvalidInput as error:
            outcome = str(error).isprintable()
        assert outcome


SPELLINGS = st.sampled_from(["{}.5", " {}.50", "{}5e-1", '"{}.5"'])


@given(st.integers(0, 2**32), st.sampled_from(",;\t|"), st.booleans(), st.booleans(), st.data())
def test_a_sound_table_is_read_however_it_is_laid_out(
    saved, holds, seed, separator, header, labels, data
):
    numbers = np.random.default_rng(seed).integers(-999, 999, (6, 3)).tolist()
    rows = [[data.draw(SPELLINGS).format(value) for value in row] for row in numbers]
    rows = [list("xyz")] * header + rows
    lines = [separator.join(["site"] * labels + row) for row in rows]
    for noise in data.draw(st.lists(st.sampled_from(["", "# note", separator * 2]), max_size=3)):
        lines.insert(data.draw(st.integers(0, len(lines))), noise)
    reading = read_sample(saved(data.draw(st.sampled_from(["\n", "\r\n"])).join(lines)))
    assert holds(reading, [[f"{value}.5" for value in row] for row in numbers])


@given(NUMBERLIKE)
def test_the_bulk_parser_accepts_nothing_that_the_plain_one_reads_otherwise(text):
    if parsed := parse_decimals([text]):
        values = (parsed[0].astype(object) * np.array(Fraction(10)) ** parsed[1].astype(object))[
            0
        ].tolist()
        assert [*values, 0][:2] == [Fraction(*part) for part in parse_complex(text)]


PLAIN = st.one_of(st.from_regex(r"-?[0-9]{0,11}\.?[0-9]{0,11}", fullmatch=True), st.text("19.-\n"))


@given(st.lists(PLAIN, min_size=1, max_size=4))
def test_plain_decimals_in_bulk_are_what_python_makes_of_each(cells):
    def value(cell):
        with suppress(ValueError):
            return None if "\n" in cell else Fraction(cell)

    expected, parsed = list(map(value, cells)), parse_decimals(cells)
    assert (parsed is None) == (None in expected)
    if parsed:
        pairs = zip(*(part.ravel().tolist() for part in parsed), strict=True)
        assert [whole * Fraction(10) ** power for whole, power in pairs] == expected


@given(st.one_of(NUMBERLIKE, st.text()))
def test_the_parser_agrees_with_python_or_raises_value_error(text):
    try:
        real, imaginary = (Fraction(*part) for part in parse_complex(text))
    except ValueError:
        return
    if "/" not in text and max(abs(real), abs(imaginary)) < 1e300:
        assert complex(real, imaginary) == complex("".join(text.split()).replace("i", "j"))


@given(st.lists(st.lists(CELLS, max_size=5), max_size=6), st.sampled_from(",;\t |"), OPTIONS)
def test_any_text_is_read_or_refused(saved, rows, separator, options):
    read_or_refuse(saved("\n".join(map(separator.join, rows))), **options)


@given(st.lists(st.lists(st.integers(-99, 99), min_size=3, max_size=3), min_size=4), st.data())
def test_a_changed_cell_is_read_if_it_is_a_number_and_else_refused(saved, holds, numbers, data):
    rows = [[f"{value}.5" for value in row] for row in numbers]
    i, j = data.draw(st.integers(0, len(rows) - 1)), data.draw(st.integers(0, 2))
    rows[i][j] = data.draw(st.one_of(NUMBERLIKE, st.sampled_from(["x", "NA", "?", "5%"])))
    header = data.draw(st.sampled_from([[], [list("xyz")]]))
    separator = data.draw(st.sampled_from(",;\t"))
    path = saved("\n".join(map(separator.join, header + rows)))
    try:
        value = parse_complex(cell := rows[i][j])
    except ValueError:
        if not (j == 0 and cell.strip().startswith("//")):
            with pytest.raises(sl.InvalidInput):
                read_sample(path, keep_rows=f"1-{len(rows)}")
    else:
        if "i" not in cell and "j" not in cell:
            rows[i][j] = Fraction(*value[0])
            assert holds(read_sample(path, keep_rows=f"1-{len(rows)}"), rows)


JSON = st.recursive(
    st.one_of(st.integers(-3, 3), st.none(), st.floats(), st.just("x")),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["x", "data", "columns", "sigma"]), inner)
    ),
)


@given(JSON, OPTIONS)
def test_any_json_is_read_or_refused(saved, value, options):
    read_or_refuse(saved(json.dumps(value), "a.json"), **options)


@given(st.recursive(st.one_of(CELLS, st.floats(), st.fractions(), st.none()), st.lists))
def test_any_nested_list_is_a_sample_or_refused(data):
    with suppress(sl.InvalidInput):
        assert as_sample(data).n == len(data)


X = np.arange(12.0).reshape(4, 3) ** 2 + 0.5
WRITERS = {
    "npy": lambda file: np.save(file, X),
    "npz": lambda file: np.savez(file, X),
    "mat": lambda file: scipy.io.savemat(file, {"X": X + 1j}),
    "v4.mat": lambda file: scipy.io.savemat(file, {"X": X}, format="4"),
    "xlsx": pd.DataFrame(X).to_excel,
}


@pytest.mark.parametrize("suffix", WRITERS)
@given(st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_damaged_binary_file_is_read_or_refused(saved, suffix, edits):
    file = io.BytesIO()
    WRITERS[suffix](file)
    data = bytearray(file.getvalue())
    assert (
        read_sample(saved(bytes(data), f"a.{suffix}")).blocks[0].entries.floats[:, 0].real == X
    ).all()
    for at, byte in edits:
        data[-1 - at % len(data)] = byte
    read_or_refuse(saved(bytes(data), f"a.{suffix}"))
