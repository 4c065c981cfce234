"""Step K against the exact maps, which share no code with it, and against false counts."""

import copy
from itertools import product

import numpy as np
import pytest

import schubert_lp as sl
from checker.forge import AXES, as_version_2, has_estimate, only_failure, whole
from planted import whole as random_integers
from schubert_lp.core.arithmetic import approx_multiple
from schubert_lp.solve.obstruct import counted
from schubert_verify import check
from schubert_verify.kernel import hessian
from schubert_verify.kernel.whitening import WhitenedBlock

HESSIAN = "the Hessian is not proved to reach twice the curvature"
COUNT = "a count does not give that dimension"
BASES = [(3, 6, 2), (5, 5, 1), (3, 9, 6), (6, 6, 5)]  # the subspaces form one, or their complements
SHAPES = [*BASES, (3, 4, 2), (3, 8, 4), (4, 6, 2), (4, 10, 4), (4, 10, 6), (4, 10, 5)]


@pytest.fixture(autouse=True)
def counting_at_any_size(monkeypatch):
    monkeypatch.setattr(counted, "_COUNTED_FROM", 2)
    monkeypatch.setattr(counted, "_LINES_COUNTED_FROM", 2)


def drawn(shape, field="real"):
    return random_integers(np.random.default_rng(shape), shape, field, most=99)


def by_count(sample):
    certificate = copy.deepcopy(sl.classify(sample).certificate)
    assert certificate["statement"]["dimension"]
    assert certificate["evidence"]["coordinates"] == []
    return certificate


def halves(t):
    unit = np.eye(len(t), dtype=object) * 10**40
    return [np.vstack(pair) for pair in [(unit, 0 * t), (0 * t, unit), (unit, unit), (unit, t)]]


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_count_gives_the_dimension_and_the_family_of_the_exact_maps(shape, field, monkeypatch):
    sample = drawn(shape, field)
    dimension, family = (
        by_count(sample)["statement"]["dimension"],
        sl.classify(sample).witness.family,
    )
    monkeypatch.setattr(counted, "_COUNTED_FROM", 99)
    monkeypatch.setattr(counted, "_LINES_COUNTED_FROM", 99)
    exact = sl.classify(sample)
    assert exact.certificate["evidence"]["coordinates"]
    assert dimension == exact.witness.dimension == len(family) - 1
    members = np.array(
        [approx_multiple(x.numerators).ravel() for x in (*family, *exact.witness.family)]
    )
    assert np.linalg.matrix_rank(members.view(float), 1e-9) == len(family)


@pytest.mark.parametrize("shape", [(3, 8, 4), (4, 10, 5)])
@pytest.mark.parametrize("change", [-1, 1])
def test_a_real_dimension_that_is_off_by_one_is_rejected(shape, change, monkeypatch):
    """One too many fails among the skew matrices, and one too few among the symmetric ones."""
    certificate = by_count(drawn(shape))
    certificate["statement"]["dimension"] += change
    assert only_failure(certificate, monkeypatch) == HESSIAN


@pytest.mark.parametrize(
    ("shape", "field", "change"),
    [
        *product([(6, 6, 5), (3, 6, 2)], ["real", "complex"], [-1, 1]),
        ((4, 10, 4), "real", 2),
        ((4, 10, 4), "complex", 1),
        ((4, 10, 4), "complex", -1),
    ],
)
def test_a_dimension_must_fit_the_count(shape, field, change):
    certificate = by_count(drawn(shape, field))
    certificate["statement"]["dimension"] += change
    assert check(certificate).reason == COUNT


def test_a_sample_with_enough_subspaces_has_no_count():
    certificate = by_count(drawn((4, 10, 5)))
    sample = certificate["statement"]["sample"]
    sample["rows"] += sample["rows"][:1]
    sample["weights"] = [1, 2, 2, 2, 1]
    assert check(certificate).reason == COUNT


def test_a_slight_imbalance_is_rejected(monkeypatch):
    """The gradient is far under the curvature, yet the heavier row leaves no estimate."""
    sample, weights = drawn((3, 9, 6)), [10**18 + 1] + [10**18] * 2
    assert sl.classify(sample, weights).verdict == "none"
    certificate = by_count(sample)
    certificate["statement"]["sample"]["weights"] = weights
    certificate["statement"]["radius"] = "1/1000"
    reason = only_failure(certificate, monkeypatch)
    assert reason == "the gradient is too large to show that the maps are balanced"


@pytest.mark.parametrize("dimension", [1, 2, 3])
@pytest.mark.parametrize("coupling", [0, 1])
def test_more_flat_directions_than_the_count_are_rejected(dimension, coupling, monkeypatch):
    """A double eigenvalue gives more estimates, or with a tiny Jordan block none at all."""
    t = np.diag(np.array([2, 2, 3, -4], object)) * 10**40
    certificate = copy.deepcopy(sl.classify(halves(t)).certificate)
    t[0, 1] = coupling
    assert sl.classify(halves(t)).verdict == ("none" if coupling else "many")
    certificate["statement"]["sample"]["rows"] = whole([x.T for x in halves(t)], "real")
    certificate["statement"]["dimension"] = dimension
    sketches = np.random.default_rng(0).integers(-99, 99, (3, 64)).tolist()
    certificate["evidence"] |= {"coordinates": [], "maps": sketches, "curvature": "1/1000000000"}
    assert only_failure(certificate, monkeypatch) == HESSIAN


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda e: e | {"curvature": 1}, HESSIAN),
        (lambda e: e | {"curvature": "1/2"}, HESSIAN),
        (lambda e: e | {"maps": [[0] * 100] * 3}, HESSIAN),
        (lambda e: e | {"maps": [[str(2**60)] * 100] * 3}, "a sketch of a map is too long"),
        (lambda e: e | {"maps": []}, COUNT),
        (lambda e: e | {"groups": 1}, "counted maps take no groups"),
    ],
)
def test_poor_evidence_for_a_true_count_is_rejected(change, reason):
    certificate = by_count(drawn((4, 10, 4)))
    assert check(certificate | {"evidence": change(certificate["evidence"])}).reason == reason


@pytest.mark.parametrize("shape", [(3, 6, 2), (3, 6, 4)])
def test_a_basis_has_no_more_curvature_than_its_share(shape, monkeypatch):
    certificate = by_count(drawn(shape))
    assert certificate["evidence"]["maps"] == []
    certificate["evidence"]["curvature"] = "1/6"
    assert check(certificate)
    certificate["evidence"]["curvature"] = "17/100"
    assert only_failure(certificate, monkeypatch) == HESSIAN


def test_version_1_has_no_counted_maps():
    certificate = has_estimate(AXES)
    certificate["statement"]["dimension"] = 1
    assert check(as_version_2(certificate))
    assert "version 1 has no counted maps" in check(certificate).reason


def test_m_dependent_lines_are_no_basis():
    certificate = by_count(drawn((5, 5, 1)))
    rows = certificate["statement"]["sample"]["rows"]
    rows[0] = [a + b for a, b in zip(rows[1], rows[2], strict=True)]
    assert check(certificate).reason == "the gradient is too large for the curvature"


def test_the_skew_matrix_is_the_form_that_the_spec_states():
    rng, m = np.random.default_rng(0), 5
    bases, weights = np.linalg.qr(rng.standard_normal((3, m, 2)))[0], np.array([0.5, 0.3, 0.2])
    s, h = (x - x.T for x in rng.standard_normal((2, m, m)))
    leaks = [np.linalg.norm(s @ q - q @ q.T @ s @ q) ** 2 for q in bases]
    matrix = hessian.skew_matrix([WhitenedBlock(bases.transpose(1, 2, 0), weights)], [h])
    x = s[np.triu_indices(m, 1)] * np.sqrt(2)
    assert x @ matrix @ x == pytest.approx(2 * weights @ leaks + np.vdot(s, h) ** 2)
