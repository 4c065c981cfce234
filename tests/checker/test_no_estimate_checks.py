"""Each check of the kind `no-estimate` is the only one that stops some forgery."""

from itertools import product

import numpy as np
import pytest
from flint import fmpz_mat

from checker.forge import by_normals, diagonal, has_none, only_failure
from schubert_verify import check
from schubert_verify.kernel.intersections import annihilator
from schubert_verify.kinds.question import TRUSTED_BY_ALL

FIRST = [[1, 0]]  # the subspace V, in most of what follows
TIGHT = [[1, 0], [1, 0], [0, 1], [1, 1]]  # no estimate
SPLIT = [[1, 0], [1, 1]]  # many
TERMS = [(3, [1], [1, 0]), (2, [-1], [1, 0])]


@pytest.mark.parametrize(
    "certificate",
    [
        has_none(SPLIT, FIRST, weights=[10**30 + 1, 10**30]),
        has_none([[1, 1j], [1j, -1], [0, 1]], [[2, 2j]], field="complex"),
        has_none([[1, 0, 0], [0, 1, 0]], [[1, 2, 0], [3, 4, 0]]),
        has_none(TIGHT, FIRST, TERMS),
        has_none(TIGHT, [[-7, 0]], TERMS),
    ],
)
def test_the_honest_neighbour_of_each_forgery_is_proved(certificate):
    assert check(certificate).assumes == ("theorem-2", *TRUSTED_BY_ALL)


FORGED = {
    "N1, too light": (has_none(TIGHT, FIRST, TERMS, weights=[1, 1, 2, 2]), "satisfies (6)"),
    "N1, by a hair": (
        has_none(TIGHT, FIRST, TERMS, weights=[10**30] * 3 + [10**30 + 1]),
        "satisfies (6)",
    ),
    "N1, a conjugate": (
        has_none(
            [[1, 1j], [1, -1j], [0, 1]],
            [[1, 1j]],
            [(1, [1, 0], [1, 0, 0, 0]), (2, [0, 2], [1, 0, 0, 0])],
            field="complex",
        ),
        "satisfies (6)",
    ),
    "N1, a zero row": (has_none([*SPLIT, [0, 0]], FIRST), "row 3 is singular"),
    "N1, spare terms": (has_none(TIGHT, FIRST, TERMS, weights=[2, 1, 1, 1]), "no further"),
    "N2, sees V": (has_none(SPLIT, FIRST, [(0, [1], [1, 0])]), "sees V ∩ row 1"),
    "N2, sees iV": (
        has_none(SPLIT, FIRST, [(0, [0, 1], [0, 1, 0, 0])], field="complex"),
        "sees V ∩ row 1",
    ),
    "N2, leaves V": (has_none(SPLIT, FIRST, [(1, [1], [1, 0])]), "moves V"),
    "N2, moves iV": (
        has_none(SPLIT, FIRST, [(1, [0, 1], [0, 1, 0, 0])], field="complex"),
        "moves V",
    ),
    "N2, no trace": (has_none(SPLIT, FIRST, [(1, [1], [0, 1])]), "trace 0"),
    "N2, terms that cancel": (
        has_none(SPLIT, FIRST, [(1, [1], [1, 0]), (1, [-1], [1, 0])]),
        "trace 0",
    ),
}


@pytest.mark.parametrize("name", FORGED)
def test_one_check_alone_stops_a_forgery(name, monkeypatch):
    certificate, reason = FORGED[name]
    assert reason in only_failure(certificate, monkeypatch)


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (has_none(SPLIT, FIRST), "needs terms"),
        (has_none(SPLIT, []), "proper and not zero"),
        (has_none(SPLIT, diagonal(1, 1)), "proper and not zero"),
        (has_none(SPLIT, [[0, 0]]), "dependent"),
        (has_none(diagonal(1, 1, 1), [[1, 2, 0], [2, 4, 0]]), "dependent"),
        (has_none(diagonal(1, 1, 1), [[1, 0, 0], [1j, 0, 0]], field="complex"), "dependent"),
        (has_none([[1, 2, 3, 2, 4, 6]], [[1, 0, 0]], r=2), "row 1 is singular"),
        (has_none(TIGHT, FIRST, [(4, [1], [1, 0])]), "past the end"),
        (has_none(TIGHT, FIRST, [(-1, [1], [1, 0]), TERMS[1]]), "a row must be"),
    ],
)
def test_an_empty_or_dependent_witness_proves_nothing(certificate, reason):
    assert reason in check(certificate).reason


CROWDED = [[1, 1j, 0], [0, 0, 1], [1, 1j, 1], [1, 0, 0]]  # three are orthogonal to (i, 1, 0)


def test_a_subspace_may_be_given_by_its_normals():
    assert check(by_normals(SPLIT, [[0, 3]], weights=[2, 1]))
    assert check(by_normals(CROWDED, [[1j, 1, 0]], "complex"))


@pytest.mark.parametrize(
    ("certificate", "reason"),
    [
        (by_normals(SPLIT, FIRST, weights=[2, 1]), "satisfies (6)"),
        (by_normals(CROWDED, [[-1j, 1, 0]], "complex"), "satisfies (6)"),
        (by_normals(SPLIT, [[0, 1]]), "needs terms"),
        (by_normals(SPLIT, [[0, 0]]), "dependent"),
        (by_normals(SPLIT, diagonal(1, 1)), "proper and not zero"),
        (by_normals(diagonal(1, 1, 1), [[0, 0, 1], [0, 0, 2]]), "dependent"),
        (by_normals(diagonal(1, 1, 1), [[0, 0, 1], [0, 0, 1j]], "complex"), "dependent"),
        (by_normals([*SPLIT, [0, 0]], [[0, 1]]), "row 3 is singular"),
    ],
)
def test_wrong_or_dependent_normals_prove_nothing(certificate, reason):
    assert reason in check(certificate).reason


def test_version_1_has_no_normals():
    certificate = has_none(SPLIT, [], weights=[2, 1])
    certificate["evidence"]["functionals"] = [[0, 3]]
    assert "proper and not zero" in check(certificate).reason


def test_no_two_terms_deny_a_split_subspace_its_complement():
    """The same search finds a proof once the third line leaves the complement."""
    terms = list(product(range(1, 4), [[1], [-1]], [[1, 0], [0, 1], [1, 1], [-2, 1]]))
    for last, none in ([2, 2], False), ([0, 1], True):
        rows = [[1, 0], [3, 0], [1, 1], last]
        assert any(check(has_none(rows, FIRST, pair)) for pair in product(terms, terms)) == none


def test_the_annihilator_is_the_null_space_of_sparse_and_dense_rows():
    rng, tried = np.random.default_rng(0), 0
    for s, density in product([1, 2, 3, 4] * 20, [0.3, 0.6, 1]):
        rows = rng.integers(-9, 10, (s, 6)) * (rng.random((s, 6)) < density)
        if np.linalg.matrix_rank(rows) == s:
            null, tried = annihilator(rows.astype(object)), tried + 1
            assert (fmpz_mat(rows.tolist()) * null).is_zero()
            assert null.rank() == null.ncols() == 6 - s
    assert tried > 150
