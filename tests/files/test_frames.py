"""Frames go through the rules of files, and arrays take the same options."""

from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import schubert_lp as sl
from schubert_lp.inputs.arrays import as_sample, sample_from

FRAME = pd.DataFrame({"x": [0.5, 1.5, 2.5], "y": [7, 2**60 + 1, 4]})
ROWS = [[0.5, 7], [1.5, 2**60 + 1], [2.5, 4]]
X = np.random.default_rng(0).standard_normal((12, 3))
BOTH = pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])


def test_a_frames_text_and_dates_are_labels_and_its_integers_stay_exact(holds):
    frame = FRAME.assign(site=list("aij"), day=pd.date_range("2024-01-01", periods=3))
    for sample in (as_sample(frame), as_sample(pl.from_pandas(frame))):
        assert holds(sample, ROWS)
        assert (sample.name(1), sample.columns) == ("2 [i]", ("x", "y"))
        assert [item["column"] for item in sample.source["left_out"]] == ["site", "day"]
    assert as_sample(FRAME.set_axis(list("pqs"))).name(1) == "2 [q]"
    assert as_sample(FRAME).name(1) == "2"


@BOTH
def test_each_column_keeps_its_width_and_none_is_made_exact(make, monkeypatch):
    monkeypatch.delattr("schubert_lp.core.entries.scaled_machine_numbers")
    monkeypatch.delattr("schubert_lp.core.entries.parse")
    short, whole = X[:, 0].astype(np.float32), (100 * X[:, 2]).astype(int)
    frame = make({"a": short, "b": X[:, 1], "c": whole, "site": list("abcdefghklmn")})
    rounding = 2 ** sample_from(frame).blocks[0].entries.log2_rounding[:, 0]
    assert (rounding == np.c_[np.spacing(abs(short)), np.spacing(abs(X[:, 1])), 0 * whole]).all()


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([1, 2, 3], "z just counts.*columns='1-2' to as_sample"),
        ([True, False, True], "z has type bool"),
        (pd.Categorical([5, 2, 5]), "z has type category"),
        (["1,500", "2,500", "3,500"], "column z: '1,500'.*decimal='comma'"),
        (["1.5", "a", "b"], "row 2, column z: 'a'"),
        (pd.array([4, None, 2], "Int64"), "row 2, column z.*drop_missing=True"),
        (["a", "b", "Total"], "'Total'.*skip_rows='3'"),
    ],
)
def test_a_doubt_about_a_frame_names_the_keyword(column, message):
    with pytest.raises(sl.InvalidInput, match=message) as caught:
        as_sample(FRAME.assign(z=column))
    assert "--" not in str(caught.value)


def test_a_total_in_the_index_is_doubted_and_can_be_skipped():
    frame = pd.DataFrame(X)
    frame.loc["Total"] = 1
    with pytest.raises(sl.InvalidInput, match=r"row 13 .* 'Total'"):
        sample_from(frame)
    assert as_sample(frame, skip_rows="Total").n == 12


def test_periods_and_intervals_are_labels():
    periods = pd.period_range("2024-01", periods=3, freq="M")
    assert as_sample(FRAME.assign(month=periods, band=pd.cut(FRAME.x, 2))).columns == ("x", "y")


def test_a_centre_that_is_a_series_goes_by_its_labels(holds):
    sample = as_sample(FRAME, center=pd.Series({"y": 1, "x": 0.25}))
    assert holds(sample, [[x - 0.25, y - 1] for x, y in ROWS])


def test_a_frame_may_have_more_columns_than_rows():
    assert as_sample(pd.DataFrame(X.T)).m == 12


def test_no_doubt_falls_on_an_array():
    data = np.c_[np.arange(12), X]
    assert as_sample(np.vstack([data, data.sum(axis=0)]), drop_zero_rows=True).n == 13


@BOTH
def test_a_gap_does_not_round_the_long_integers_of_its_column(make, holds):
    whole = [7, 2**60 + 1, None, 4]
    column = pd.array(whole, "Int64") if make is pd.DataFrame else whole
    assert holds(as_sample(make({"x": [0.5, 1.5, 9.0, 2.5], "y": column}), drop_missing=True), ROWS)


def test_a_frames_own_labels_pick_its_columns_and_its_weights(holds):
    assert holds(as_sample(pd.DataFrame(X), columns=[2, 0]), X[:, [2, 0]])
    assert as_sample(FRAME.assign(w=[2, 0, 4]), "w").whole_weights.tolist() == [1, 2]
    with pytest.raises(sl.InvalidInput, match="another order"):
        as_sample(FRAME, FRAME.x[::-1])


def test_an_array_takes_the_options_of_a_file(holds):
    data = [[9, 1, 2], [9, np.nan, 0], [9, 3, 8], [np.nan, 2, 5], [9, 50, 50]]
    options = {"columns": "2-3", "center": "mean", "drop_missing": True}
    with pytest.raises(sl.InvalidInput, match=r"row 4 equals the centre.*drop_zero_rows=True"):
        as_sample(data, [1, 1, 1, 1, 0], **options)
    sample = as_sample(data, [1, 1, 1, 1, 0], drop_zero_rows=True, **options)
    assert holds(sample, [[-1, -3], [1, 3]])
    assert (sample.numbers.tolist(), sample.center.floats.tolist()) == ([0, 2], [2, 5])
    assert sample.source["dropped_as"] == {"missing": [2], "weight 0": [5], "zero": [4]}
    with pytest.raises(sl.InvalidInput, match="a Sample already"):
        as_sample(sample, center="mean")


def test_options_apply_to_whole_bases(holds):
    plane, broken = [[1, 0], [0, 1], [2, 3], [9, 9]], [[1, None], [0, 1], [1, 1], [9, 9]]
    sample = as_sample([broken, [1, 2, 3, 9], plane], columns=[1, 2, 3], drop_missing=True)
    assert holds(sample, [[1, 2, 3], [1, 0, 2], [0, 1, 3]])
    assert sample.numbers.tolist() == [1, 2]


@pytest.mark.parametrize(("center", "average"), [("mean", np.mean), ("median", np.median)])
@pytest.mark.parametrize("seed", range(6))
def test_a_weight_of_two_is_a_repeated_row_for_the_centre(center, average, seed):
    weights = np.random.default_rng(seed).integers(0, 3, len(X))
    thirds = [Fraction(int(weight), 3) for weight in weights]
    found = as_sample(X, thirds, center=center, points=True).center.floats
    assert found == pytest.approx(average(X.repeat(weights, axis=0), axis=0), rel=1e-13)
