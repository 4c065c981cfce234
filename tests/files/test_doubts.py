"""Rows and columns that may be no data stop the reader, and ordinary data do not."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from statsmodels.datasets import longley, stackloss

import schubert_lp as sl

X = np.random.default_rng(1).standard_normal((12, 3)).round(2)
TEXT = X.astype(str).tolist()
FRAME = pd.DataFrame(X, [f"site {letter}" for letter in "abcdefghklmn"], list("xyz"))
SCATTERED = [17, 4, 250, 31, 9, 77, 120, 5, 64, 13, 99, 42]
KEYS = {
    "counter": ("k", range(101, 113), "rises in steps of 1"),
    "counter with gaps": ("k", [3, 4, 5, 9, 10, 11, 12, 15, 16, 17, 18, 40], "steps of 1"),
    "every tenth": ("k", np.arange(12) * 10.0, "steps of 10"),
    "yyyymm": ("k", [202001 + (7 * i) % 12 for i in range(12)], "dates"),
    "yyyymmdd": ("k", [19991201 + (7 * i) % 31 for i in range(12)], "dates"),
    **{name: (name, SCATTERED, "named like") for name in ("ID", "site_id", "userId", "Year 2")},
    "month": ("month", [1, 2, 3, 4] * 3, "named like"),
    "decimal years": ("year", 2019 + np.arange(12) / 8, "is in order"),
    "months after a point": ("Date", [f"2020.{i:02}" for i in range(12, 0, -1)], "is in order"),
}


@pytest.mark.parametrize(("name", "values", "why"), KEYS.values(), ids=KEYS)
def test_a_key_column_stops_and_either_flag_of_the_message_settles_it(name, values, why, read):
    text = FRAME.assign(**{name: values}).to_csv(index=False)
    with pytest.raises(sl.InvalidInput, match=f"column {name} .*{why}") as caught:
        read(text)
    without, within = re.findall(r"--columns (\S+)", str(caught.value))
    assert (read(text, columns=without).m, read(text, columns=within).m) == (3, 4)


@pytest.mark.parametrize(
    ("name", "values"),
    [("humid", SCATTERED), ("years", SCATTERED), ("k", sorted(SCATTERED)), ("index", X[:, 0] ** 2)],
)
def test_other_columns_are_coordinates(name, values, read):
    assert read(FRAME.assign(**{name: values}).to_csv(index=False)).m == 4


def test_a_key_column_is_no_point_of_a_transposed_table(read):
    text = FRAME.set_axis(range(101, 113)).to_csv(index_label="k")
    with pytest.raises(sl.InvalidInput, match=r"rises in steps of 1.*--skip-rows 1 "):
        read(text, transpose=True)
    assert read(text, transpose=True, skip_rows=1).n == 3


def test_wavelengths_above_spectra_may_be_a_header(read, saved, holds):
    text = "400.5,410.5,420.5\n" + FRAME.to_csv(index=False, header=False)
    with pytest.raises(sl.InvalidInput, match="--header or --no-header"):
        read(text)
    assert holds(read(text, header=True), TEXT)
    assert read(text, header=False).n == read(text, keep_rows=1).n == 13
    np.save(path := saved("", "a.npy"), np.vstack([[400, 410, 420], X]))
    with pytest.raises(sl.InvalidInput, match="--skip-rows 1"):
        sl.read_sample(path)
    assert holds(sl.read_sample(path, skip_rows=1), X)


def with_row(at, label, values):
    row = pd.DataFrame([list(values)], [label], FRAME.columns)
    return pd.concat([FRAME[:at], row, FRAME[at:]])


@pytest.mark.parametrize("at", [0, 5, 12])
@pytest.mark.parametrize("label", ["Total", "North total", "MEAN:", "Std. dev.", "Average (all)"])
def test_a_row_labelled_as_a_summary_stops_wherever_it_stands(at, label, read, holds):
    text = with_row(at, label, [1, 5, 2]).to_csv()
    with pytest.raises(sl.InvalidInput, match=f"--skip-rows {at + 1} .*--keep-rows {at + 1} "):
        read(text)
    assert holds(read(text, skip_rows=at + 1), TEXT)
    assert holds(read(text, skip_rows=label), TEXT)
    assert holds(read(text.replace(label, "#" + label)), TEXT)
    assert read(text, keep_rows=str(at + 1)).n == 13


def test_sd_is_a_summary_beside_a_mean_and_else_a_state(read):
    text = with_row(12, "SD", [1, 5, 2]).to_csv()
    assert read(text).n == 13
    with pytest.raises(sl.InvalidInput, match="--skip-rows 13-14"):
        read(text + "Mean,3,1,2\n")
    with pytest.raises(sl.InvalidInput, match="--skip-rows 13 "):
        read(text + "Mean,3,1,2\n", skip_rows=14)


def test_average_is_a_grade_where_many_rows_have_it(read):
    assert read(FRAME.set_axis(["poor", "average", "good"] * 4).to_csv()).n == 12


@pytest.mark.parametrize("at", [0, 5, 12])
@pytest.mark.parametrize("what", ["sum", "mean"])
@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
def test_an_unlabelled_sum_or_mean_stops_in_any_format(at, what, form, tmp_path, holds):
    frame, path = with_row(at, "", FRAME.agg(what).round(4)), tmp_path / f"a.{form}"
    write = {"csv": frame.to_csv, "xlsx": frame.to_excel}.get(form)
    write(path, index=False) if write else frame.to_json(path, orient="records")
    with pytest.raises(sl.InvalidInput, match=f"row {at + 1} .*equals the {what}"):
        sl.read_sample(path)
    assert holds(sl.read_sample(path, skip_rows=[at + 1]), TEXT)


def test_a_label_that_starts_with_a_hash_is_never_dropped_silently(read):
    text = FRAME.to_csv()
    assert read(text.replace("site c", "#3")).n == 12
    assert read(text.replace("site c", "# site c")).n == 11
    with pytest.raises(sl.InvalidInput, match=r"row 3 .* starts with #.*--skip-rows 3"):
        read(text.replace("site c", "#site c"))
    assert read(text.replace("site c", "#site c"), keep_rows=3).n == 12


def test_a_row_labelled_with_a_hash_may_have_quotes_or_a_gap(read, holds):
    text = FRAME.to_csv(decimal=",").replace("site c", "#3")
    assert holds(read(text), TEXT)
    gap = FRAME.to_csv() + "#13,1.5,NA,2\n"
    assert read(gap, drop_missing=True).source["dropped_as"] == {"missing": [13]}


def test_a_total_among_numbered_groups_stops(read):
    with pytest.raises(sl.InvalidInput, match=r"'Total'.*--skip-rows 3 "):
        read("g,x,y,z\n1,1,0,2\n2,5,1,1\nTotal,6,1,3\n", group="g")


@pytest.mark.parametrize("error", ["#NV", "#N/A", "#DIV/0!", "#WERT!", "#¡VALOR!", "#YOK", "#Н/Д"])
def test_a_spreadsheets_error_value_is_no_comment(error, read):
    with pytest.raises(sl.InvalidInput, match=f"row 2 .*column x: '{error}'"):
        read(f"x;y;z\n1,5;2,5;3\n{error};1,5;2\n4,5;1;2\n7;8,5;1\n", drop_missing=True)


ORDINARY = {
    "three lines": [[1, 0], [0, 1], [1, 1]],
    "a frame and its sum": np.vstack([X[:3], X[:3].sum(axis=0)]),
    "a design with its centre": list(itertools.product([100, 200, 300], repeat=3)),
    "a rising first row": np.vstack([[0.1, 0.2, 0.3], X]),
    "an outlier first": np.vstack([[400, 950, 1020], X + 0.001]) + 0.5,
}


@pytest.mark.parametrize("rows", ORDINARY.values(), ids=ORDINARY)
def test_what_chance_explains_is_data(rows, read):
    assert read(pd.DataFrame(rows).to_csv(index=False, header=False)).n == len(rows)


def test_random_tables_raise_no_doubt(read):
    rng = np.random.default_rng(0)
    for _ in range(300):
        rows = rng.standard_t(2, (rng.integers(6, 40), rng.integers(2, 6))) + rng.choice([0, 5])
        frame = pd.DataFrame(rows.round(rng.integers(1, 5))).add_prefix("x")
        assert read(frame.to_csv(index=False), points=True).n == len(rows)


REAL = {
    "iris": lambda: datasets.load_iris(as_frame=True).frame,
    "wine": lambda: datasets.load_wine(as_frame=True).frame,
    "stackloss": lambda: stackloss.load_pandas().data,
    "Longley, less its years": lambda: longley.load_pandas().data.drop(columns="YEAR"),
}


@pytest.mark.parametrize("load", REAL.values(), ids=REAL)
def test_real_data_need_no_flag(load, read):
    frame = load()
    as_r_saves = frame.set_axis([str(i + 1) for i in range(len(frame))]).to_csv(quoting=2)
    texts = (frame.to_csv(), frame.to_csv(index=False), as_r_saves)
    for sample in (sl.as_sample(frame), *map(read, texts)):
        assert (sample.blocks[0].entries.floats[:, 0] == frame.to_numpy()).all()


@pytest.mark.parametrize("names", [[None, None], ["set", None]])
def test_an_unnamed_level_of_an_index_is_no_coordinate(names, read, holds):
    halves = {"train": FRAME[:6].reset_index(drop=True), "test": FRAME[6:].reset_index(drop=True)}
    text = pd.concat(halves, names=names).to_csv()
    with pytest.raises(sl.InvalidInput, match=r"column no\. 2 has no name.*--columns 3-5 "):
        read(text)
    assert holds(read(text, columns="x,y,z"), TEXT)


@pytest.mark.parametrize("corner", ["Date", "caldt"])
def test_numbers_beside_the_name_of_a_column_of_dates_may_be_a_header(corner, read, holds):
    frame = pd.DataFrame(X, pd.date_range("2020-01-01", periods=12), [14593, 10107, 11850])
    text = frame.to_csv(index_label=corner)
    with pytest.raises(sl.InvalidInput, match="--header or --no-header"):
        read(text)
    assert holds(read(text, header=True), TEXT)
    assert read(frame.to_csv(header=False)).n == 12


def test_a_row_with_no_number_is_not_blamed_on_a_column(read):
    with pytest.raises(sl.InvalidInput, match="--drop-missing") as caught:
        read(FRAME.diff().to_csv())
    assert "--columns" not in str(caught.value)
