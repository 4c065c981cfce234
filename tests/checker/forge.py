"""Certificates written out in full, with no help from the library. A sample is a list of rows.

They have version 1, unless they use something that only version 2 has.
"""

import sys

import numpy as np

from checker.truth import GRASSMANNIAN
from schubert_verify import check
from schubert_verify.kernel.stops import require
from schubert_verify.kinds import estimate, no_estimate

# What version 2 adds to the statement and to the evidence, with the values that version 1 implies.
_ADDED = {
    "estimate": ({"location": None}, {"axes": [], "groups": 0, "soft": [], "stiffness": 0}),
    "no-estimate": ({}, {"spanning": []}),
}


def student(nu, location=None):
    return {"name": "student-t", "nu": nu, "location": location}


def shrinkage(rho, rule="penalty", target=None):
    return {"name": "shrinkage", "rho": rho, "target": target, "rule": rule}


def whole(rows, field):
    """Rows of integers or Gaussian integers, as a certificate holds them."""
    parts = 2 if field == "complex" else 1
    flat = (np.array(row, dtype=object).ravel().tolist() for row in rows)
    return [[int(p) for x in row for p in (x.real, x.imag)[:parts]] for row in flat]


def diagonal(*entries):
    return [[x if a == b else 0 for b in range(len(entries))] for a, x in enumerate(entries)]


# I is the unique estimate of STAR, and the least eigenvalue of the Hessian there is 1/2. The
# estimates of AXES, and of PLANES with r = 2, are the diagonal matrices.
STAR = [[1, 0], [0, 1], [1, 1], [1, -1]]
AXES = [[1, 0], [0, 1]]
PLANES = [[1, 0, 0, 0, 1, 0], [1, 0, 0, 0, 0, 1], [0, 1, 0, 0, 0, 1]]
FLIP, SWAP = diagonal(1, -1), [[0, 1], [1, 0]]
STRETCHED = diagonal(2, "1/2")  # √2·log 2 = 0.980258 from I


def _sample(rows, r, field, weights, estimator, denominators):
    """If r is None, the first row is a line."""
    sample = {"field": field, "m": len(rows[0]) // (r or 1), "r": r}
    if estimator and estimator["name"] == "student-t":
        sample["denominators"] = denominators or [1] * len(rows)
    return sample | {"rows": whole(rows, field), "weights": weights or [1] * len(rows)}


def _envelope(kind, statement, evidence):
    head = {"format": "schubert-lp-certificate", "version": 1, "kind": kind}
    return head | {"statement": statement, "evidence": evidence}


def as_version_2(certificate):
    statement, evidence = _ADDED[certificate["kind"]]
    if "precision" in certificate["evidence"]:
        evidence = evidence | {"accuracy": certificate["evidence"]["precision"]}
    return certificate | {
        "version": 2,
        "statement": statement | {"estimator": GRASSMANNIAN} | certificate["statement"],
        "evidence": evidence | certificate["evidence"],
    }


def has_estimate(
    rows, *, r=1, field="real", weights=None, maps=(), estimator=None, denominators=None, **changes
):
    """The claim that I is within 1 of an estimate, but for the `changes`."""
    sample = _sample(rows, r, field, weights, estimator, denominators)
    m, lifted = sample["m"], "denominators" in sample
    identity = diagonal(*[1] * (m + lifted))
    statement = {"sigma": diagonal(*[1] * m), "normalize": None, "lower": 0, "radius": 1}
    evidence = {"frame": identity, "precision": 256, "curvature": "1/100"}
    evidence["coordinates"] = identity if maps else []
    is_new = estimator or r is None or not changes.keys() <= {*statement, *evidence}
    if estimator:
        statement["estimator"] = estimator
    if lifted and estimator["location"] is None:
        statement["location"] = [0] * m
    for key, value in changes.items():
        (statement if key in (*statement, "location") else evidence)[key] = value
    if field == "complex":
        statement["sigma"] = [_pairs(row) for row in statement["sigma"]]
        if statement.get("location"):
            statement["location"] = _pairs(statement["location"])
    evidence["maps"] = maps
    matrices = evidence.keys() & {"frame", "coordinates", "maps", "axes", "soft"}
    evidence |= {key: whole(evidence[key], field) for key in matrices}
    statement |= {"sample": sample, "dimension": len(maps)}
    certificate = _envelope("estimate", statement, evidence)
    return as_version_2(certificate) if is_new else certificate


def _pairs(row):
    return [x if type(x) is list else [x, 0] for x in row]


def has_none(
    rows, subspace, terms=(), *, r=1, field="real", weights=None, estimator=None, spanning=None
):
    """The claim that there is no estimate. A term is a row's index, a vector and a functional."""
    statement = {"sample": _sample(rows, r, field, weights, estimator, None)}
    evidence = {"subspace": whole(subspace, field)}
    for place, key in enumerate(("rows", "vectors", "functionals")):
        evidence[key] = [term[place] for term in terms]
    if not (estimator or spanning or r is None):
        return _envelope("no-estimate", statement, evidence)
    statement["estimator"], evidence["spanning"] = estimator or GRASSMANNIAN, spanning or []
    return as_version_2(_envelope("no-estimate", statement, evidence))


def by_normals(rows, normals, field="real", **sample):
    certificate = as_version_2(has_none(rows, [], field=field, **sample))
    certificate["evidence"]["functionals"] = whole(normals, field)
    return certificate


def failures(certificate, monkeypatch):
    """The reason of every check that fails, when none of them stops the checker."""
    assert check(certificate).outcome == "rejected"
    reasons = []
    with monkeypatch.context() as patch:
        kernel = [m for name, m in sys.modules.items() if name.startswith("schubert_verify.kernel")]
        for module in *kernel, estimate, no_estimate, sys.modules[estimate.Question.__module__]:
            if getattr(module, "require", None) is require:
                patch.setattr(module, "require", lambda holds, why: holds or reasons.append(why))
        assert check(certificate)
    return reasons


def only_failure(certificate, monkeypatch):
    (reason,) = failures(certificate, monkeypatch)
    return reason
