"""Each check of the kind `estimate` is the only one that stops some forgery."""

from fractions import Fraction
from itertools import product

import pytest

from checker.edits import STORED
from checker.forge import AXES, FLIP, STAR, STRETCHED, SWAP, diagonal, failures, has_estimate
from schubert_lp.inputs.arrays import as_sample
from schubert_verify import check
from schubert_verify.kinds.question import TRUSTED_BY_ALL

SPACE = diagonal(1, 1, 1)
HEAVY = [10**20, 10**20, 1, 1]  # with these weights the eigenvalue is 1/(10^20 + 1)
SHEARED = [[1, "0.1"], ["0.1", 1]]  # √2·atanh 0.1 = 0.141896 from I
OFF = {"frame": diagonal(100, 101), "curvature": "1/5"}  # its candidate is 0.014072 from I
CANDIDATE = diagonal("1/10000", "1/10201")

GOOD = {
    "unique": has_estimate(STAR, radius="1e-70", normalize="det"),
    "unique over C": has_estimate([*STAR, [1, 1j], [1, -1j]], field="complex", radius="1e-70"),
    "many": has_estimate(AXES, maps=[FLIP], radius="1e-70"),
    "many over C": has_estimate(AXES, field="complex", maps=[FLIP]),
    "two directions": has_estimate(SPACE, maps=[diagonal(1, -1, 0), diagonal(0, 1, -1)]),
    "D, both bounds": has_estimate(STAR, sigma=STRETCHED, lower="0.98025", radius="0.98026"),
    "D, off the diagonal": has_estimate(STAR, sigma=SHEARED, radius="0.17"),
    "C2": has_estimate(STAR, curvature="0.2499"),
    "C3": has_estimate(STAR, weights=HEAVY, curvature=f"1/{10**20 + 2}"),
    "E": has_estimate(STAR, sigma=CANDIDATE, radius="0.04", **OFF),
    "trace": has_estimate(STAR, normalize="trace", radius="1e-70"),
    "unit trace": has_estimate(STAR, sigma=diagonal("1/2", "1/2"), normalize="unit-trace"),
}


@pytest.mark.parametrize("name", GOOD)
def test_the_honest_neighbour_of_each_forgery_is_proved(name):
    assert check(GOOD[name])


def scaled(normalize, *entries):
    return has_estimate(STAR, sigma=diagonal(*entries), normalize=normalize, radius="0.001")


RADIUS, HESSIAN = "within the radius", "reach the curvature"
FORGED = {
    "not self-adjoint": (has_estimate(STAR, sigma=[[1, "1e-9"], [0, 1]]), "not self-adjoint"),
    "symmetric over C": (
        has_estimate(STAR, field="complex", sigma=[[1, [0, "0.1"]], [[0, "0.1"], 1]]),
        "not self-adjoint",
    ),
    "D, radius": (has_estimate(STAR, sigma=STRETCHED, radius="0.98025"), RADIUS),
    "D, radius off the diagonal": (has_estimate(STAR, sigma=SHEARED, radius="0.1418"), RADIUS),
    "D, lower": (has_estimate(STAR, sigma=STRETCHED, lower="0.98026"), "lower bound"),
    "D, negative lower": (has_estimate(STAR, lower=-1), "lower bound"),
    "M1": (has_estimate(STAR, maps=[SWAP]), "moves the subspace in row 1"),
    "M2, the identity": (has_estimate(STAR, maps=[diagonal(1, 1)]), "trace is not 0"),
    "M2, no estimate": (has_estimate(AXES, weights=[10**30 + 1, 10**30], maps=[FLIP]), "balanced"),
    "M2, over C": (
        has_estimate([[1j, 0], [0, 1 + 1j]], field="complex", weights=[999, 1000], maps=[FLIP]),
        "balanced",
    ),
    "M3, dependent": (has_estimate(AXES, maps=[FLIP, diagonal(2, -2)]), "on the maps"),
    "M3, equal but for i·I": (
        has_estimate(AXES, field="complex", maps=[FLIP, diagonal(1 + 1j, -1 + 1j)]),
        "on the maps",
    ),
    "G": (has_estimate(STAR, frame=diagonal(10, 11), curvature="0.15"), "gradient"),
    "C2, too high": (has_estimate(STAR, curvature="0.5001"), HESSIAN),
    "C2, many as unique": (has_estimate(AXES, curvature="1e-9"), HESSIAN),
    "C2, too few maps": (has_estimate(SPACE, maps=[diagonal(1, -1, 0)]), HESSIAN),
    "C2, unique over R only": (
        has_estimate(
            [[1, 0, 0, 0, 0, 1, 0, 0], [0, 0, 1, 0, 0, 0, 0, 1]]
            + [[1, 0, a, b, 0, 1, -b, a] for a, b in [(1, 0), (-1, 0), (0, 1), (0, -1)]],
            r=2,
            field="complex",
        ),
        HESSIAN,
    ),
    "C3, too high": (has_estimate(STAR, weights=HEAVY, curvature="1e-20"), HESSIAN),
    "C3, many as unique": (has_estimate(AXES, curvature="1e-60"), HESSIAN),
    "E, radius": (has_estimate(STAR, sigma=CANDIDATE, radius="0.014", **OFF), RADIUS),
    "E, lower": (has_estimate(STAR, lower="0.001", **OFF), "lower bound"),
    "determinant": (scaled("det", "1.0006", "1.0006"), "determinant 1"),
    "trace": (scaled("trace", "1.002", "1.002"), "trace m"),
    "unit trace": (scaled("unit-trace", 1, 1), "trace 1"),
}


@pytest.mark.parametrize("name", FORGED)
def test_one_check_alone_stops_a_forgery(name, monkeypatch):
    certificate, reason = FORGED[name]
    found = failures(certificate, monkeypatch)
    assert reason in found[0]
    assert len({text.partition(" in row")[0] for text in found}) == 1


@pytest.mark.parametrize("field", ["real", "complex"])
@pytest.mark.parametrize(
    ("rows", "changes", "reason"),
    [
        (STAR, {"sigma": [[1, 2], [2, 1]]}, "positive definite"),
        (STAR, {"sigma": diagonal(-1, -1)}, "positive definite"),
        (STAR, {"sigma": [[1, 1], [1, 1]]}, "positive definite"),
        (STAR, {"frame": diagonal(1, 0)}, "positive definite"),
        (STAR, {"frame": [[1, 2], [1, 2]]}, "positive definite"),
        ([*STAR, [0, 0]], {"weights": [10**40] * 4 + [1]}, "singular"),
        ([[1, 2, 3, 2, 4, 6]], {"r": 2}, "singular"),
        (AXES, {"maps": [FLIP], "coordinates": diagonal(1, 0)}, "singular in these coordinates"),
        (SPACE, {"maps": [diagonal(0, 1, -1)], "coordinates": [[1, 0, 0]] * 3}, "singular"),
        (AXES, {"maps": [diagonal(0, 0)]}, "on the maps"),
        (STAR, {"curvature": 0}, "curvature must be"),
        (STAR, {"curvature": -1}, "curvature must be"),
        (STAR, {"curvature": 2}, "curvature must be"),
        (STAR, {"precision": 63}, "precision must be"),
        (STAR, {"weights": [1, 1, 0, 0]}, "weight must be positive"),
        (STAR, {"radius": -1}, "within the radius"),
    ],
)
def test_nothing_singular_is_proved(field, rows, changes, reason):
    assert reason in check(has_estimate(rows, field=field, **changes)).reason


def test_blurred_directions_are_not_rounded_to_floats(monkeypatch):
    rows, maps = [[31, -30], [-30, 31]], [FLIP]
    skew = {"coordinates": [[31, 30], [30, 31]], "frame": [[31, 30], [30, 31]]}
    skew["sigma"] = [[1861, -1860], [-1860, 1861]]
    assert check(has_estimate(rows, maps=maps, precision=96, **skew))
    found = failures(has_estimate(rows, maps=maps, precision=64, **skew), monkeypatch)
    assert found == ["a direction is singular, or the precision is too low"]


@pytest.mark.parametrize("digits", [1, 3, 7, 9, 40])
def test_a_vanishing_gradient_does_not_prove_an_estimate(digits):
    """Half of these lines coincide, so the gradient tends to 0 as the frame stretches."""
    t, reasons = 10**digits, set()
    for step, maps in product(range(-12, 13), ([], [FLIP])):
        certificate = has_estimate(
            [[1, 0], [1, 0], [1, 1], [-1, 1]],
            frame=diagonal(1, t),
            sigma=diagonal(t * t, 1),
            curvature=str(min(Fraction(2) ** step / t**2, 1)),
            precision=1024,
            maps=maps,
        )
        reasons.add(check(certificate).reason)
    assert reasons == {
        "the gradient is too large for the curvature",
        "the Hessian is not proved to reach the curvature",
        "a map moves the subspace in row 3",
    }


@pytest.mark.parametrize("route", ["C2", "C3"])
def test_every_route_assumes_float_arithmetic_since_limbs_use_it(route):
    theorems, floats = ("eq-13", "eq-14", "bound-k", "distance"), ("ieee-754", "matrix-products")
    assert check(GOOD[route]).assumes == (*theorems, *TRUSTED_BY_ALL, *floats)


@pytest.mark.parametrize(
    ("certificate", "data", "reason"),
    [
        (GOOD["unique"], as_sample([[7, 0], [0, 0.5], [2, 2], [1, -1]], [3] * 4), ""),
        (GOOD["many over C"], as_sample(AXES, field="complex"), ""),
        (GOOD["many over C"], as_sample(AXES), "pass --field complex"),
        (GOOD["many"], as_sample(AXES, field="complex"), "not the sample"),
        (GOOD["unique"], as_sample(STAR[:3]), "not the sample"),
        (GOOD["unique"], as_sample([*STAR[:3], [1, -2]]), "row 4 differs"),
        (GOOD["many over C"], as_sample([[1, 1j], [0, 1]]), "row 1 differs"),
        (GOOD["unique"], as_sample(STAR, [1, 1, 1, 2]), "other weights"),
        (STORED["none-tight-real"], as_sample(SPACE * 2), "row 1 differs"),
        (STORED["lemma-2"], as_sample(AXES), "not about a sample"),
    ],
)
def test_a_good_certificate_is_proved_only_for_its_own_sample(certificate, data, reason):
    assert check(certificate)
    answer = check(certificate, data)
    assert bool(answer) == (not reason)
    assert reason in answer.reason
