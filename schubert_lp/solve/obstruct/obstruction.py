"""From a suspect subspace V to the proof that there is no estimate."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from math import lcm

import numpy as np

from schubert_lp.proof import checked
from schubert_lp.solve.obstruct.linear import (
    complex_form,
    echelon_rows,
    kernel,
    pivots,
    primitive,
    times,
)
from schubert_lp.solve.obstruct.spans import own_rows, span_of
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.solution import NoEstimate
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Indices, Integers
from schubert_verify.kernel.integers import height, realify, write_rows
from schubert_verify.kernel.intersections import (
    at_least,
    excess,
    intersections,
    intersections_by_normals,
)
from schubert_verify.kernel.subspaces import Subspaces

Term = tuple[int, Integers, Integers]  # a row, a vector of it in its real basis, and a functional


@dataclass(frozen=True, eq=False)
class Suspect:
    """A subspace, by `vectors` (k, m, parts) that span it or else its orthogonal complement."""

    vectors: Integers
    are_normals: bool


def too_few_vectors(problem: Problem, rows: Indices) -> NoEstimate | None:
    """The proof, if these rows have too few distinct vectors for their weight."""
    if problem.penalty and problem.penalty.rule == "trace":
        return None
    subspaces = problem.subspaces
    s, dimensions = at_least(subspaces, rows)
    if not 0 < s < problem.m:
        return None
    over = excess(subspaces, s, dimensions, problem.penalty)
    if over < 0 or (over == 0 and not problem.penalty):
        return None
    subspace = complex_form(primitive(span_of(subspaces, rows)), problem.parts)
    dimensions = np.maximum(subspaces.ranks + len(subspace) - problem.m, 0)
    dimensions[rows] = subspaces.ranks[rows]
    return _proved(problem, subspace, dimensions, spanning=rows.tolist())


def first_obstruction(problem: Problem, guesses: Iterable[Integers]) -> NoEstimate | None:
    """The proof from the first of some subspaces, each as real rows, that rules an estimate out."""
    return next(filter(None, (_obstruction(problem, rows) for rows in guesses)), None)


def first_violation(problem: Problem, suspects: Iterable[Suspect]) -> NoEstimate | None:
    """The same for a V that violates (6), by the vectors given: its echelon form may be longer."""
    subspaces = problem.subspaces
    for suspect in suspects:
        vectors, s = suspect.vectors, len(suspect.vectors)
        if suspect.are_normals:
            s, dimensions = problem.m - s, intersections_by_normals(subspaces, vectors)
        else:
            dimensions = intersections(subspaces, vectors)
        if excess(subspaces, s, dimensions, problem.penalty) <= 0:
            continue
        if not suspect.are_normals:
            return _proved(problem, vectors, dimensions)
        basis = kernel(realify(vectors), slice(None, None, problem.parts))
        return _proved(problem, basis.reshape(s, problem.m, -1), dimensions, normals=vectors)
    return None


def _obstruction(problem: Problem, rows: Integers) -> NoEstimate | None:
    """The proof, if the span of these real rows violates (6), or is tight with no complement."""
    subspaces, span = problem.subspaces, echelon_rows(rows)
    if not 0 < len(span) < rows.shape[1]:
        return None
    subspace = complex_form(span, subspaces.parts)
    dimensions = intersections(subspaces, subspace)
    over = excess(subspaces, len(subspace), dimensions, problem.penalty)
    if over < 0:
        return None
    if over > 0 or problem.penalty:
        return _proved(problem, subspace, dimensions)
    quotient = kernel(span)
    terms = _one_vector(subspaces, quotient, dimensions)
    if not terms and subspaces.ranks[own_rows(subspaces)].max() > 1:
        terms = _any_terms(subspaces, span, quotient, dimensions)
    return _proved(problem, subspace, dimensions, terms=terms) if terms else None


def _proved(
    problem: Problem,
    subspace: Integers,
    dimensions: Indices,
    *,
    spanning: Iterable[int] = (),
    normals: Integers | None = None,
    terms: Iterable[Term] = (),
) -> NoEstimate:
    functionals = np.array([phi for _, _, phi in terms]) if normals is None else normals
    evidence = {
        "spanning": list(spanning),
        "subspace": [] if spanning or normals is not None else write_rows(subspace),
        "rows": [int(row) for row, _, _ in terms],
        "vectors": [write_rows(vector[None])[0] for _, vector, _ in terms],
        "functionals": write_rows(functionals),
    }
    certificate = checked("no-estimate", problem.statement(), evidence, version=2)
    return NoEstimate(problem, subspace, dimensions, certificate)


def _one_vector(subspaces: Subspaces, quotient: Integers, dimensions: Indices) -> list[Term]:
    """Rows that miss V would lie in its complement, so look for a vector of V in their span.

    This settles r = 1, with m unknowns where `_any_terms` would have m²/4.
    """
    width = quotient.shape[1]
    vectors, places = [np.empty((0, width), dtype=object)], []
    for block in subspaces.blocks:
        misses = dimensions[block.rows] == 0
        vectors.append(realify(block.vectors[misses]).reshape(-1, width))
        places += [(row, t) for row in block.rows[misses] for t in range(block.r * subspaces.parts)]
    if not places:
        return []
    all_vectors = np.concatenate(vectors)
    chosen = pivots(all_vectors.T)[: len(quotient) + 1]  # one more than fit beside V
    relations = kernel(times(quotient, all_vectors[chosen].T), slice(1))
    if not len(relations):
        return []
    functional, terms = np.zeros(width, dtype=object), []
    functional[np.flatnonzero(times(relations, all_vectors[chosen]))[0]] = 1
    for index, amount in zip(chosen, relations[0], strict=True):
        if amount:
            row, t = places[index]
            unit = np.eye(subspaces.ranks[row] * subspaces.parts, dtype=object)[t]
            terms.append((row, unit * amount, functional))
    return terms


def _any_terms(
    subspaces: Subspaces, span: Integers, quotient: Integers, dimensions: Indices
) -> list[Term]:
    """Combine maps V → U_i that kill U_i ∩ V into one that keeps V and has a trace there."""
    parts, order = subspaces.parts, len(span) // subspaces.parts * len(quotient)
    limits.afford_memory("the proof that it has no complement", 6 * order**2, height(span))
    # In the form that `kernel` gives, V has one basis vector for each of these coordinates.
    own = sorted(set(range(span.shape[1])) - set(pivots(quotient)))
    heights = span[range(len(span)), own][::parts]
    to_trace = lcm(*heights) // heights

    def pair(vector: Integers) -> Integers:
        return realify(vector.reshape(1, -1, parts))

    def candidates() -> Iterator[tuple[Term, Integers]]:
        """Each term, and its column: the images of V's basis modulo V, then its trace."""
        for row in np.flatnonzero(dimensions < np.minimum(subspaces.ranks, len(heights))).tolist():
            basis = realify(subspaces.basis(row))
            outside = times(basis, quotient.T)
            functionals = np.zeros((len(span) - dimensions[row] * parts, span.shape[1]), object)
            functionals[:, own] = kernel(times(kernel(outside.T), basis[:, own]))
            seen = times(functionals, span[::parts].T).reshape(-1, parts, len(heights))
            both = np.hstack([outside, basis[:, own[::parts]] * to_trace])
            for t in pivots(outside.T):
                unit = np.eye(len(basis), dtype=object)[t]
                # Over C, a term comes with its twin (i·vector, i·functional), so the sum is linear.
                images = seen.transpose(0, 2, 1) @ (pair(unit) @ both)
                for functional, image in zip(functionals[::parts], images, strict=True):
                    trace = image[:, len(quotient) :].trace()
                    yield (row, unit, functional), np.append(image[:, : len(quotient)], trace)

    kept: list[tuple[Term, Integers]] = []
    source = candidates()
    while batch := list(islice(source, 2 * order)):
        kept += batch
        kept = [kept[j] for j in pivots(np.array([column for _, column in kept]).T)]
        for amounts in kernel(np.array([column[:-1] for _, column in kept]).T, slice(1)):
            return [
                (row, vector * amount, twin)
                for ((row, unit, functional), _), amount in zip(kept, amounts, strict=True)
                for vector, twin in zip(pair(unit), pair(functional), strict=True)
                if amount
            ]
    return []
