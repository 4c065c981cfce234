"""Small hostile certificates about samples get an answer soon, and within 2 GB."""

import json
import subprocess
import sys
import time

import numpy as np
import pytest

import schubert_lp as sl
from checker.edits import replaced
from checker.forge import by_normals, diagonal, has_estimate, has_none, student
from planted import generic
from schubert_verify import check
from schubert_verify.kernel import limits
from schubert_verify.kernel.stops import OverLimit
from schubert_verify.kernel.subspaces import Block, Subspaces
from schubert_verify.kernel.whitening import afford_pass

LONG = 7**117_000  # near the longest number that a file may hold
SAMPLE = ("statement", "sample")


def axes(m):
    return diagonal(*[1] * m)


def dense(*shape):
    return np.random.default_rng(0).integers(1, 10, shape).tolist()


def one_long(rows, number=LONG):
    return replaced(rows, (0, 0), number)


HOSTILE = {
    "m": (lambda: replaced(has_none(axes(2), [[1, 0]]), (*SAMPLE, "m"), 2**62), "m is over"),
    "entries": (
        lambda: replaced(has_none(axes(100), axes(100)[:1]), (*SAMPLE, "rows"), [0] * 100_001),
        "number of entries",
    ),
    "precision": (lambda: has_estimate(axes(2), precision=2**62), "precision is over"),
    "frame": (lambda: has_estimate(axes(110), precision=limits.PRECISION), "work for the frame"),
    "gradient": (
        lambda: has_estimate(axes(2) * 30_000, precision=limits.PRECISION // 2),
        "work for the gradient",
    ),
    "whitening": (
        lambda: has_estimate(one_long(dense(1, 109 * 110)), r=109),
        "memory for the whitening",
    ),
    "Hessian's work": (lambda: has_estimate(axes(80), curvature="1e-30"), "work for the Hessian"),
    "Hessian's memory": (
        lambda: has_estimate(axes(50) * 10, curvature="1e-30"),
        "memory for the Hessian",
    ),
    "many maps": (lambda: has_estimate(axes(2), maps=[diagonal(1, -1)] * 2000), "trace form"),
    "a long map": (
        lambda: has_estimate(axes(200), maps=[diagonal(LONG, -LONG, *[0] * 198)]),
        "for the maps",
    ),
    "long coordinates": (
        lambda: has_estimate(
            axes(2) * 50_000, maps=[diagonal(1, -1)], coordinates=diagonal(LONG, 1)
        ),
        "work for checking the maps",
    ),
    "soft directions": (
        lambda: has_estimate(axes(20), soft=[axes(20)] * 200, stiffness=1, precision=20_000),
        "work for the",
    ),
    "the Hessian beside soft directions": (
        lambda: has_estimate(dense(2, 99 * 120), r=99, soft=dense(2, 120 * 120), stiffness=1),
        "order of the Hessian",
    ),
    "a Gram matrix": (
        lambda: has_estimate([[1, 0], [0, 1]] * 3201, groups=1, accuracy=60),
        "order of a Gram matrix",
    ),
    "exponents": (
        lambda: has_estimate(axes(200), sigma=[["1e50000"] * 200] * 200),
        "memory for sigma",
    ),
    "long denominators": (
        lambda: has_estimate(
            [[0] * 500] * 20, estimator=student(5, [1] * 500), denominators=[LONG] * 20
        ),
        "memory for the lifted sample",
    ),
    "a long location": (
        lambda: has_estimate(axes(100) * 10, estimator=student(5, ["1e-50000"] + [0] * 99)),
        "memory for the lifted sample",
    ),
    "a long nu": (
        lambda: has_estimate([[1]] * 60_000, estimator=student("1e50000")),
        "memory for the lifted sample",
    ),
    "subspace": (lambda: has_none(one_long(axes(60)), one_long(dense(30, 60))), "for the subspace"),
    "intersections": (
        lambda: has_none(*(one_long(dense(*k), 7**18_000) for k in [(40, 1320), (1, 110)]), r=12),
        "for the intersections",
    ),
    "long normals": (
        lambda: by_normals(dense(1, 64 * 400), one_long(axes(400)[64:]), r=64),
        "memory for the intersections",
    ),
    "terms": (
        lambda: has_none(axes(40), axes(40)[:20], [(39, [LONG], [LONG] * 40)] * 400),
        "for the terms",
    ),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_work_past_a_limit_is_refused_before_it_starts(name):
    build, limit = HOSTILE[name]
    certificate, start = build(), time.process_time()
    answer = check(certificate)
    assert time.process_time() - start < 1
    assert answer.outcome == "undecided"
    assert limit in answer.reason


def test_long_entries_on_limbs_count_toward_the_memory():
    vectors = np.full((1, 599, 600, 1), 2**790, object)
    subspaces = Subspaces((Block(np.arange(1), vectors, np.ones(1, object)),))
    afford_pass(subspaces, 1, 60)
    with pytest.raises(OverLimit, match="memory for the gradient"):
        afford_pass(subspaces, 790, 60)


@pytest.mark.parametrize("key", ["lower", "radius", "curvature"])
def test_a_huge_exponent_is_not_expanded(key):
    assert "exponent over" in check(has_estimate(axes(2), **{key: "1e999999999"})).reason


def test_weights_with_one_hash_do_not_take_quadratic_time():
    weights = [sys.hash_info.modulus * k for k in range(1, 40_001)]
    certificate, start = (
        has_none([[1, 0]] * len(weights), [[1, 0]], weights=weights),
        time.process_time(),
    )
    assert "the weighted sample" in check(certificate).statement
    assert time.process_time() - start < 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_one_long_number_is_not_copied_for_every_term(tmp_path):
    terms = [(2, [1], [1, 1, 1])] * 30_000  # a copy for each would take 1.2 GB
    certificate = has_none(axes(3), [[1, 0, 0]], terms)
    certificate["evidence"]["subspace"][0][0] = "7" * 99_000
    (tmp_path / "c.json").write_text(json.dumps(certificate))
    command = 'ulimit -v 1000000 && exec "$0" -m schubert_verify c.json'
    done = subprocess.run(["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (
        1,
        b"c.json: rejected: a map moves V\n",
        b"",
    )


def test_the_limits_admit_a_subspace_with_long_entries_in_echelon_form():
    """Elimination on the real form of this one would reach minors of 500,000 bits."""
    sample = generic(np.random.default_rng(0), 50, 1, 49, "complex", most=2**52)
    assert sl.classify(sample).verdict == "none"
