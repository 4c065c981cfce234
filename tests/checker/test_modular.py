"""Exact ranks and intersections, by each of the checker's ways to them."""

import numpy as np
import pytest
from flint import fmpq_mat, fmpz_mat

from checker.forge import diagonal, failures, has_estimate, has_none, student
from schubert_verify import check
from schubert_verify.kernel import modular, ranks
from schubert_verify.kernel.integers import exact
from schubert_verify.kernel.stops import OverLimit


def short_span_in_long_rows():
    """24 rows of rank 20, whose echelon form has one-digit entries."""
    rng = np.random.default_rng(0)
    echelon = np.hstack([np.eye(20, dtype=int), rng.integers(-9, 10, (20, 10))]).astype(object)
    mix = rng.integers(1, 2**60, (24, 20)).astype(object) ** 9
    return exact(mix @ echelon), echelon


def test_a_short_echelon_form_of_long_rows_needs_no_elimination(monkeypatch):
    monkeypatch.setattr(ranks.limits, "afford_elimination", None)
    matrix, expected = short_span_in_long_rows()
    echelon, pivots = ranks.reduced(matrix, "it")
    assert pivots == list(range(20))
    assert (echelon == expected * echelon[0, 0]).all()


@pytest.mark.parametrize(
    "spoil", [lambda rows: rows + np.eye(11, 20, dtype=int)[::-1], np.zeros_like]
)
def test_a_wrong_guess_at_the_echelon_form_is_not_believed(monkeypatch, spoil):
    monkeypatch.setattr(ranks, "lifted", lambda *a, **k: [spoil(modular.lifted(*a, **k)[0])])
    matrix, expected = short_span_in_long_rows()
    echelon, _ = ranks.reduced(matrix, "it")
    assert echelon[0, 0] != 0
    assert (echelon == expected * echelon[0, 0]).all()


def test_fractions_with_one_denominator_take_fewer_primes_than_one_fraction():
    """One fraction of two numbers of 6,000 bits would take 200 primes."""
    tops, bottom, primes = [[3**3780, 5**2580], [11**1730, 1]], 7**2137, []

    def images(prime):
        primes.append(prime)
        return [modular.modular(fmpz_mat(tops), prime) * pow(bottom, -1, prime)]

    assert modular.lifted(images, 0, "it")[0].tolist() == tops
    assert len(primes) < 170


def test_a_rank_that_the_prime_hides_is_found():
    matrix, _ = short_span_in_long_rows()
    matrix[23, 29] += modular.PRIME
    assert ranks.rank(matrix) == 21


@pytest.mark.parametrize("digits", [1, 20, 400, 3000])
def test_fractions_of_any_length_come_back_from_their_residues(digits):
    top, bottom = fmpz_mat([[7**digits, -1, 0], [6, 10**digits + 1, 2]]), 6 * 11**digits

    def images(prime):
        return [modular.modular(top, prime) * pow(bottom, -1, prime)]

    (whole,) = modular.lifted(images, 0, "it")
    assert fmpq_mat(exact(whole)) / -whole[0, 1] == fmpq_mat(top)


def test_residues_of_no_fraction_run_into_the_limit():
    def noise(prime):
        return [modular.modular(fmpz_mat([[pow(3, 10**9, prime)]]), prime)]

    with pytest.raises(OverLimit, match="the work for it"):
        modular.lifted(noise, 10**8, "it")


def test_a_repeated_vector_spans_nothing_new_but_a_different_one_does():
    rows = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
    assert check(has_none(rows, [], spanning=[0, 1]))
    rows[1] = [1, 1, 1]
    assert "satisfies (6)" in check(has_none(rows, [], spanning=[0, 1])).reason


def test_the_hyperplane_of_a_t_fit_counts_for_what_it_must_share_with_v():
    points = [[1, 2], [3, 5], [0, 7]]
    assert check(has_none(points[:2], [], estimator=student(9), spanning=[0, 1]))
    assert not check(has_none(points, [], estimator=student(9), spanning=[0, 1]))


def test_a_long_basis_of_v_is_met_from_the_side_of_the_sample():
    rows, long = [[1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1]], 10**30
    assert check(has_none(rows, [[long, 1, 0], [1, long, 0]]))
    assert "satisfies (6)" in check(has_none(rows, [[long, 1, 1], [1, long, 1]])).reason
    assert "dependent" in check(has_none(rows, [[long, 1, 0], [2 * long, 2, 0]])).reason


def test_a_map_that_moves_a_large_subspace_is_caught_on_its_complement(monkeypatch):
    planes = [[1, 0, 0, 0, 1, 0], [1, 0, 0, 0, 0, 1], [0, 1, 0, 0, 0, 1]]
    maps = [diagonal(1, -1, 0), diagonal(1, 1, -2)]
    assert check(has_estimate(planes, r=2, maps=maps))
    maps[0] = [[1000, 1, 0], [0, -1000, 0], [0, 0, 0]]
    forged = has_estimate(planes, r=2, maps=maps)
    assert failures(forged, monkeypatch) == ["a map moves the subspace in row 2"]
