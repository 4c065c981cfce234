"""The kind `no-estimate`: a subspace V that violates (6), or is tight and has no complement.

Everything is done over R, where a complex dimension counts twice.
"""

from typing import Any

import numpy as np

from schubert_verify.answer import Answer, proved
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Indices, Integers
from schubert_verify.kernel.integers import exact, from_flint, height, realify
from schubert_verify.kernel.intersections import (
    at_least,
    echelon_form,
    excess,
    intersections,
    intersections_by_normals,
    null_space,
)
from schubert_verify.kernel.ranks import rank, require_independent
from schubert_verify.kernel.schema import count, items, record
from schubert_verify.kernel.stops import require
from schubert_verify.kernel.subspaces import Subspaces
from schubert_verify.kinds.question import TRUSTED_BY_ALL, read_question
from schubert_verify.stated import read_rows

STATEMENT = "sample", "estimator"
EVIDENCE = "spanning", "subspace", "rows", "vectors", "functionals"


def check(statement: Any, evidence: Any) -> Answer:
    question = read_question(*record(statement, "statement", *STATEMENT))
    subspaces, penalty = question.subspaces, question.penalty
    require(not penalty or penalty.rule == "penalty", "the trace rule always has an estimate")
    spanning, subspace, rows, vectors, functionals = record(evidence, "evidence", *EVIDENCE)
    spanning, rows = _read_row_numbers(spanning, subspaces), _read_row_numbers(rows, subspaces)
    subspace = read_rows(subspace, "subspace", subspaces.m, subspaces.parts)
    items(vectors, "vectors", len(rows))
    width = subspaces.m * subspaces.parts
    by_normals = not (spanning or len(subspace) or rows) and functionals != []
    functionals = items(functionals, "functionals", None if by_normals else len(rows))
    functionals = read_rows(functionals, "functionals", width)

    if spanning:  # N0
        require(not len(subspace), "V is given twice, by rows and by vectors")
        s, dimensions = at_least(subspaces, np.array(spanning))
        require(s < subspaces.m, "the rows may span the whole space")
        for block in subspaces.blocks:
            require_independent(block)
    else:
        s = subspaces.m - len(functionals) if by_normals else len(subspace)
        require(0 < s < subspaces.m, "the subspace must be proper and not zero")
        if by_normals:
            normals = functionals.reshape(-1, subspaces.m, subspaces.parts)
            dimensions = intersections_by_normals(subspaces, normals)
        else:
            dimensions = intersections(subspaces, subspace)
    over = excess(subspaces, s, dimensions, penalty)
    require(over >= 0, "the subspace satisfies (6)")  # N1
    if over > 0 or penalty:
        require(not rows, "a violating subspace takes no further evidence")
    else:
        require(len(rows) > 0 and not spanning, "the subspace is tight, so it needs terms")
        _require_no_projector(subspaces, subspace, dimensions, rows, vectors, functionals)
    return proved(f"{question.words} has no estimate", "theorem-2", *TRUSTED_BY_ALL)


def _read_row_numbers(value: Any, subspaces: Subspaces) -> list[int]:
    rows = [count(row, "a row") for row in items(value, "a list of rows")]
    require(all(row < subspaces.n for row in rows), "a row is past the end of the sample")
    return rows


def _require_no_projector(
    subspaces: Subspaces,
    subspace: Integers,
    dimensions: Indices,
    rows: list[int],
    vectors: Any,
    functionals: Integers,
) -> None:
    """Step N2. Term t is the map x ↦ (functional·x)·u, with u in the subspace of its row."""
    ranks = (subspaces.ranks[rows] * subspaces.parts).tolist()
    vectors = [read_rows([u], "vectors", k) for u, k in zip(vectors, ranks, strict=True)]
    span, pivots = echelon_form(realify(subspace))
    quotient = null_space(span, pivots)
    used = np.flatnonzero((functionals != 0).any(axis=0))  # the other rows of G are 0
    what, (s, width), meeting = "the terms", span.shape, int((dimensions[rows] > 0).sum())
    columns, bits = width - s + 1, max(height(from_flint(quotient)), height(functionals))
    amount_bits = height(functionals) + max(map(height, vectors))
    total_bits = amount_bits + subspaces.bits
    limits.afford_product(what, (max(ranks), width, columns), subspaces.bits, bits, meeting)
    limits.afford_elimination(what, (max(ranks), columns), subspaces.bits + bits, meeting)
    limits.afford_memory(what, sum(ranks) * width, subspaces.bits)
    limits.afford_product(what, (len(used), 1, sum(ranks)), amount_bits, amount_bits)
    limits.afford_product(what, (len(used), sum(ranks), width), amount_bits, subspaces.bits)
    limits.afford_product(what, (len(used), width, columns), total_bits, bits)

    bases = [realify(subspaces.basis(row)) for row in rows]
    for row, basis, functional in zip(rows, map(exact, bases), functionals, strict=True):
        if dimensions[row]:
            seen = from_flint(basis * quotient)
            extended = np.hstack([seen, from_flint(basis * exact(functional[:, None]))])
            outside = basis.nrows() - dimensions[row] * subspaces.parts
            require(rank(exact(extended)) == outside, f"a functional sees V ∩ row {row + 1}")
    amounts = [phi[used, None] * u for phi, u in zip(functionals, vectors, strict=True)]
    total = exact(np.hstack(amounts)) * exact(np.vstack(bases))
    leaks = total * quotient  # 0 for lines, however long the terms are
    limits.afford_product(what, (s, len(used), columns), height(span), height(from_flint(leaks)))
    require((exact(span[:, used]) * leaks).is_zero(), "a map moves V")
    # The coordinates of a vector of V are its entries at the pivots, up to one factor.
    trace = (span[:, used] * from_flint(total)[:, pivots].T).sum()
    require(trace != 0, "the terms have trace 0 on V")
