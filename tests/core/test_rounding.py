"""How finely entries were given. The expected values are those that made the data."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy

from schubert_lp.inputs.arrays import as_sample, sample_from

X = np.random.default_rng(0).standard_normal((60, 3))


def entries(data, **options):
    return sample_from(data, **options).blocks[0].entries


def rounding(data, **options):
    return 2 ** entries(data, **options).log2_rounding[:, 0]


def written(form, values=X):
    return [[form % value for value in row] for row in values.tolist()]


WHOLE = np.rint(1000 * X)
EXACT = {
    "integers": WHOLE.astype(int),
    "whole floats": WHOLE,
    "whole float32": WHOLE.astype(np.float32),
    "long whole floats": WHOLE * 2**40 + 1,
    "whole text": written("%.2f", WHOLE),
    "whole numbers by savetxt": written("%.18e", WHOLE),
    "powers of ten": [["1e30", "1"], ["1e40", "2"]],
    "fractions": [[Fraction(1, 3), "2/7"], [10**30, "1/1000001"]],
    "coarse text": written("%.1f"),
}


@pytest.mark.parametrize("data", EXACT.values(), ids=EXACT)
def test_whole_numbers_fractions_and_coarse_text_are_exact(data):
    assert not rounding(data).any()
    assert entries(data).relative_rounding == 0


@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.float64])
def test_a_float_has_the_last_bit_of_its_own_type(dtype):
    data = X.astype(dtype)
    for form in (data, list(data), [list(row) for row in data]):
        assert (rounding(form) == np.spacing(abs(data))).all()
        assert entries(form).relative_rounding == np.finfo(dtype).eps


@pytest.mark.parametrize("data", [X.round(1), X * 1e30, X * 1e-300, X * 1e-310])
def test_coarse_huge_and_tiny_floats_have_their_last_bit(data):
    assert (rounding(data) == np.where(data, np.spacing(abs(data)), 0)).all()
    assert (rounding(data) <= entries(data).relative_rounding * abs(data) * 1.001).all()


@pytest.mark.parametrize("places", range(3, 14))
def test_fine_decimals_have_half_their_last_place(places):
    text = written(f"%.{places}f")
    for data in (X.round(places), text, [list(map(Decimal, row)) for row in text]):
        assert rounding(data) == pytest.approx(np.full(X.shape, 0.5 / 10**places), rel=1e-9, abs=0)
        assert entries(data).relative_rounding is None


@pytest.mark.parametrize("places", [3, 5, 6])
def test_float32_shows_its_decimals_too(places):
    assert rounding(X.astype(np.float32).round(places)).min() == pytest.approx(0.5 / 10**places)


def test_an_outlier_too_long_for_its_float_does_not_hide_the_decimals():
    data = np.vstack([X, np.pi * 1e6 * X[:2]]).round(11)
    assert rounding(data)[:60] == pytest.approx(np.full(X.shape, 0.5e-11), rel=1e-9, abs=0)


@pytest.mark.parametrize("scale", [1, 1e30, 1e-30])
@pytest.mark.parametrize("figures", [6, 10, 15])
def test_significant_figures_are_coarser_in_large_entries(figures, scale):
    text = written(f"%.{figures}g", X * scale)
    expected = 0.5 * 10 ** (np.floor(np.log10(abs(X * scale))) + 1 - figures)
    for data in (text, np.array(text, float)):
        ratio = rounding(data) / expected
        assert 0.999 < ratio.min() <= ratio.max() < 10.001
        assert np.median(ratio) == pytest.approx(1)


@pytest.mark.parametrize("form", ["%r", "%.17g", "%.18e", "%.30f"])
def test_a_float_printed_in_full_is_still_a_float(form):
    assert rounding(written(form)) == pytest.approx(np.spacing(abs(X)), rel=1e-9, abs=0)
    assert rounding(written(form, X.round(6))) == pytest.approx(np.full(X.shape, 0.5e-6))


def test_a_float32_that_was_widened_or_printed_keeps_its_last_bit():
    short = X.astype(np.float32)
    shortest = short.astype(str)
    forms = (short.astype(float), short.tolist(), written("%.18e", short), written("%.10g", short))
    for data in (*forms, shortest, shortest.astype(float)):
        assert rounding(data) == pytest.approx(np.spacing(abs(short)), rel=0.1, abs=0)


@pytest.mark.parametrize(
    "data",
    [np.rint(X * 2**10) / 2**10, X[:4].astype(np.float32), 1 + np.rint(X * 9) / 2**22],
    ids=["few bits", "few rows", "small spread"],
)
def test_float64_that_happens_to_fit_float32_is_not_taken_for_it(data):
    assert rounding(data.astype(float)).max() < 1e-10


def test_text_beyond_float64_keeps_its_figures_and_its_range():
    with mpmath.workdps(60):
        text = [[mpmath.nstr(mpmath.mpf(x) / 3, 40) + "e-500" for x in row] for row in X + 9]
    assert entries(text).log2_rounding == pytest.approx(np.log2(10) * -539 - 1)


def test_mpmath_and_sympy_floats_have_their_own_precision():
    with mpmath.workprec(200):
        third = entries([[mpmath.mpf(1) / 3, sympy.Float(1, 30) / 3], [1, Fraction(1, 3)]])
    assert third.log2_rounding[:, 0].tolist() == [[-201, -104], [-np.inf, -np.inf]]


def test_each_column_is_judged_alone_over_all_ranks():
    data = np.c_[WHOLE[:, 0], X[:, 1].round(5), X[:, 2]]
    data[0, 1] = 0.5
    sample = as_sample([data[0], *(data[i : i + 2].T for i in range(1, 59, 2))])
    line = 2 ** sample.blocks[0].entries.log2_rounding[0, 0]
    assert line == pytest.approx([0, 0.5e-5, np.spacing(abs(X[0, 2]))], rel=1e-9, abs=0)


def test_complex_entries_are_judged_by_both_parts():
    data = (X + 1j * X[::-1]).round(4)
    text = [[f"{z.real:.4f}{z.imag:+.4f}i" for z in row] for row in data]
    spaced = [[cell.replace("+", " + ") for cell in row] for row in text]
    for form in (data, text, spaced):
        assert rounding(form) == pytest.approx(np.full(X.shape, 0.5e-4))


def test_weights_have_only_their_last_bit():
    weights = abs(X[:, 0]).round(6)
    assert (2 ** as_sample(X, weights).weights.log2_rounding == np.spacing(weights)).all()
    assert as_sample(X, [f"{w:.6f}" for w in weights]).weights.relative_rounding == 0
    assert as_sample(X, np.arange(60.0)).weights.relative_rounding == 0


def test_a_subtraction_keeps_the_rounding_of_the_numbers_as_given():
    points = entries(X + 1000)
    centred = points.minus(points[0][0])
    assert (centred.floats == points.floats - points.floats[0]).all()
    assert (centred.log2_rounding == points.log2_rounding).all()
    assert centred.relative_rounding is None
