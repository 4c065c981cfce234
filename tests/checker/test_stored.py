"""Certificates of every version stay proved. The files in stored/ must never be regenerated."""

from pathlib import Path

import pytest

from checker.edits import STORED
from schubert_verify import __main__ as standalone
from schubert_verify import check
from schubert_verify.kinds import KINDS

WITHIN = "up to scale, the given matrix is at most 5e-7 from"
WORDS = {
    "obstructed-sizes": "so B(5,2) = 1..3",
    "lemma-2": "is at most 25/6",
    "generic-verdict-real": "4 subspaces of dimension 2 in R^7 have no estimate",
    "generic-verdict-complex": "4 subspaces of dimension 2 in C^4 have many estimates",
    "generic-reason-none": "no estimate; some subspace of dimension s = 3 meets each of them",
    "generic-reason-many": "many estimates; the estimates form a set of real dimension 8",
    "profile-occurs": "with positive probability, a subspace of dimension 2 meets 3 random",
    "profile-impossible": "no subspace of dimension 3 meets 3 random subspaces of dimension 3",
    "critical-sizes-real": "a unique one for n >= 5 and many in between, except that at n = 4",
    "critical-sizes-complex": "a unique one for n >= 5 and many in between; Theorem 3",
    "size-table": "the real critical sizes for all 0 < r < m <= 4",
    "unique-real": f"in R^3 has a unique estimate; {WITHIN} it, and has determinant 1",
    "unique-complex": f"in C^3 has a unique estimate; {WITHIN} it, and has determinant 1",
    "unique-planes": f"dimension 2 in R^4 has a unique estimate; {WITHIN} it, and has trace m",
    "unique-in-balls": "the weighted sample of 4 subspaces of dimension 1 in R^2 has a unique",
    "distance": "the given matrix is between 0.0009430 and 0.0009433 from it",
    "many-real": f"in R^3 has many estimates, a set of real dimension 1; {WITHIN} one of them",
    "many-complex": f"in C^3 has many estimates, a set of real dimension 1; {WITHIN} one of them",
    "many-planes": "in R^4 has many estimates, a set of real dimension 2",
    "none-violating-real": "4 subspaces of dimension 1 in R^3 has no estimate",
    "none-violating-complex": "4 subspaces of dimension 1 in C^3 has no estimate",
    "none-tight-real": "6 subspaces of dimension 1 in R^3 has no estimate",
    "none-tight-complex": "6 subspaces of dimension 1 in C^3 has no estimate",
    "none-tight-planes": "5 subspaces of dimension 2 in R^4 has no estimate",
    "v2-unique-mixed": f"of dimensions 1 and 2 in R^3 has a unique estimate; {WITHIN} it",
    "v2-many-mixed": "dimensions 1 and 2 in R^3 has many estimates, a set of real dimension 1",
    "v2-none-violating-mixed": "4 subspaces of dimensions 1 and 2 in R^3 has no estimate",
    "v2-none-tight-mixed": "5 subspaces of dimensions 1 and 2 in R^3 has no estimate",
    "v2-none-spanning": "2 subspaces of dimension 1 in R^3 has no estimate",
    "v2-unique-student": "5 points in R^2, under Student's t with nu = 3 and an unknown location,"
    " has a unique estimate; the given location and scatter are at most 5e-7 from it, scale",
    "v2-unique-student-complex": "4 points in C^1, under Student's t with nu = 5 and an unknown",
    "v2-unique-student-known": "nu = 1/2 and the stated location, has a unique estimate; the given"
    " scatter is at most 5e-7",
    "v2-many-cauchy": "nu = 1 and an unknown location, has many estimates",
    "v2-none-student": "nu = 2 and an unknown location, has no estimate",
    "v2-none-student-known": "nu = 2 and the location 0, has no estimate",
    "v2-unique-penalty": "shrunk by rho = 3/4 toward I (rule: penalty), has a unique estimate",
    "v2-unique-trace-rule": "rho = 1/2 toward the stated target (rule: trace), has a unique",
    "v2-none-penalty": "shrunk by rho = 1/3 toward I (rule: penalty), has no estimate",
    "v2-distance-far": "up to scale, the given matrix is between 5.595 and 5.597 from it",
    "v2-unique-by-groups": f"8 subspaces of dimension 1 in R^2 has a unique estimate; {WITHIN}",
    "v2-unique-along-soft": f"4 subspaces of dimension 1 in R^2 has a unique estimate; {WITHIN}",
    "v2-many-counted": "3 subspaces of dimension 2 in R^4 has many estimates, a set of real"
    " dimension 2",
    "v2-unique-in-limbs": f"190 subspaces of dimension 2 in R^4 has a unique estimate; {WITHIN}",
}


@pytest.mark.parametrize("name", WORDS)
def test_a_stored_certificate_proves_what_it_did(name):
    assert WORDS[name] in check(STORED[name]).statement


def test_every_version_of_every_kind_is_stored_and_opens_from_its_file():
    assert STORED.keys() == WORDS.keys()
    stored = {(certificate["kind"], certificate["version"]) for certificate in STORED.values()}
    assert stored == {(kind, version) for kind in KINDS for version in KINDS[kind]}
    assert standalone.main(list(map(str, Path(__file__).with_name("stored").iterdir()))) == 0
