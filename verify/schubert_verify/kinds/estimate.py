"""The kind `estimate`: how many estimates a sample has, and how far a matrix is from one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from flint import arb, arb_mat, ctx, fmpq

from schubert_verify.answer import Answer, proved
from schubert_verify.kernel import counting, curvature, endomorphisms, hessian, limits
from schubert_verify.kernel.arithmetic import approx, congruent
from schubert_verify.kernel.arrays import Ball, Balls, Integers
from schubert_verify.kernel.balls import enclose, inverse, norm, positive_definite, precision
from schubert_verify.kernel.distance import SCALES, distance_from_identity, scale_of
from schubert_verify.kernel.groups import bounded_by_groups
from schubert_verify.kernel.integers import exact_adjoint, from_flint, height, is_upper_triangular
from schubert_verify.kernel.penalty import penalty_curvature, penalty_term
from schubert_verify.kernel.schema import FIELDS, choice, count, items, rational, record
from schubert_verify.kernel.stops import Rejected, afford, require
from schubert_verify.kernel.subspaces import Subspaces
from schubert_verify.kernel.whitening import Keep, WhitenedBlock, whiten
from schubert_verify.kinds.question import (
    TRUSTED_BY_ALL,
    Question,
    read_question,
    read_rationals,
    shown,
)
from schubert_verify.stated import read_rows

STATEMENT = "sample", "estimator", "sigma", "location", "normalize", "lower", "radius", "dimension"
EVIDENCE = (
    *("frame", "precision", "accuracy", "axes"),
    *("curvature", "groups", "soft", "stiffness", "coordinates", "maps"),
)
_LEAST_ACCURACY = 60  # bits of whatever is rounded to float64, as steps C2 and C4 assume


@dataclass(frozen=True, eq=False)
class _Evidence:
    """The fields of spec/samples.md, read but not believed."""

    frame: Integers
    precision: int
    accuracy: int
    axes: Integers
    curvature: fmpq
    groups: int
    soft: Integers
    stiffness: fmpq
    coordinates: Integers
    maps: Integers
    dimension: int

    @property
    def is_counted(self) -> bool:
        """Whether the maps are only the sketches of step K."""
        return self.dimension > 0 and not len(self.coordinates)


def check(statement: Any, evidence: Any) -> Answer:
    sample, estimator, sigma, location, normalize, lower, radius, k = record(
        statement, "statement", *STATEMENT
    )
    question, k = read_question(sample, estimator), count(k, "dimension")
    lower, radius = rational(lower, "lower"), rational(radius, "radius")
    given = _read_evidence(evidence, question, k)
    with precision(given.precision):
        matrix = _read_matrix(question, sigma, location)
        axes = enclose(given.axes) if len(given.axes) else None
        bounds = distance_from_identity(congruent(enclose(given.frame), matrix), axes)  # D
        if bounds is None:
            raise Rejected("sigma is not proved positive definite")
        error = _distance_to_an_estimate(question, given)
        require(bounds[1] + error <= radius, "the matrix is not proved to be within the radius")
        require(lower == 0 or 0 < lower <= bounds[0] - error, "the lower bound is not proved")
        if normalize is not None:
            require(
                not question.student, "the scale of a t fit is fixed, so normalize must be null"
            )
            scale = SCALES[choice(normalize, "normalize", SCALES)]
            off = scale_of(matrix, normalize).log() * (len(matrix) if normalize == "det" else 1)
            require(abs(off) <= radius, f"the matrix does not have {scale}")
    return proved(_in_words(question, statement, lower != 0), *_assumptions(question))


def _in_words(question: Question, statement: Any, has_lower: bool) -> str:
    k, low, high = statement["dimension"], shown(statement, "lower"), shown(statement, "radius")
    how_many = f"many estimates, a set of real dimension {k}" if k else "a unique estimate"
    how_far = f"between {low} and {high}" if has_lower else f"at most {high}"
    how_far += f" from {'one of them' if k else 'it'}"
    if question.student:
        given = "scatter is" if statement["location"] is None else "location and scatter are"
        return f"{question.words} has {how_many}; the given {given} {how_far}, scale included"
    words = f"{question.words} has {how_many}; up to scale, the given matrix is {how_far}"
    scale = SCALES.get(statement["normalize"])
    return f"{words}, and has {scale} to that accuracy" if scale else words


def _assumptions(question: Question) -> tuple[str, ...]:
    by_trace = question.penalty is not None and question.penalty.rule == "trace"
    theorems = ("brouwer",) if by_trace else ("eq-13", "eq-14", "bound-k")
    return *theorems, "distance", *TRUSTED_BY_ALL, "ieee-754", "matrix-products"


def _read_evidence(evidence: Any, question: Question, k: int) -> _Evidence:
    frame, bits, accuracy, axes, least, groups, soft, stiffness, change, maps = record(
        evidence, "evidence", *EVIDENCE
    )
    m, parts = question.subspaces.m, question.subspaces.parts
    afford(m - bool(question.student), limits.DIMENSION[FIELDS[parts - 1]], "m")
    is_counted = k > 0 and change == []
    sketched = _sketches_needed(question.subspaces, k, maps != []) if is_counted else k
    given = _Evidence(
        frame=read_rows(items(frame, "frame", m), "frame", m, parts),
        precision=count(bits, "precision", 64),
        accuracy=count(accuracy, "accuracy", _LEAST_ACCURACY),
        axes=read_rows(items(axes, "axes", m if axes else 0), "axes", m, parts),
        curvature=rational(least, "curvature"),
        groups=count(groups, "groups"),
        soft=read_rows(soft, "soft", m, m, parts),
        stiffness=rational(stiffness, "stiffness"),
        coordinates=read_rows(
            items(change, "coordinates", m if k and not is_counted else 0), "coordinates", m, parts
        ),
        maps=read_rows(items(maps, "maps", sketched), "maps", m, m, parts),
        dimension=k,
    )
    require(0 < given.curvature <= 1, "curvature must be above 0 and at most 1")
    if len(given.soft):
        require(given.curvature < given.stiffness <= 1, "stiffness must be above curvature, to 1")
    else:
        require(given.stiffness == 0, "stiffness must be 0 without soft directions")
    require(len(given.soft) < hessian.unknowns(m, parts), "the soft directions are dependent")
    require(not (k and len(given.soft)), "maps and soft directions do not go together")
    if question.penalty:
        unused = k or given.groups or len(given.soft)
        require(not unused, "shrinkage takes no maps, groups or soft directions")
    if question.student:
        require(is_upper_triangular(given.frame), "the frame of a t fit must be upper triangular")
        require(not k or question.student.location is None, "a known location takes no maps")
    afford(max(given.precision, given.accuracy), limits.PRECISION, "precision")
    if is_counted:
        require(not given.groups, "counted maps take no groups")
        require(height(given.maps) <= counting.MOST_BITS, "a sketch of a map is too long")
    matrices = 0 if is_counted else k + len(given.soft)
    limits.afford_frame(m, parts, given.precision, matrices)
    longest = max(given.precision, height(given.maps), height(given.soft))
    limits.afford_memory("the maps", 4 * max(matrices, 1) * m * m * parts, longest)
    return given


def _sketches_needed(subspaces: Subspaces, k: int, has_sketches: bool) -> int:
    """Step K1, or with no sketches the dimension of step K4."""
    if has_sketches:
        count = counting.sure_maps(subspaces) - 1
        fits = k <= count if subspaces.parts == 1 else k == count
    else:
        count, basis = 0, counting.as_a_basis(subspaces)
        fits = basis is not None and k == basis[0]
    require(fits, "a count does not give that dimension")
    return count


def _read_matrix(question: Question, sigma: Any, location: Any) -> Balls:
    """The matrix whose distance is stated: sigma itself, or for Student's t the lifted one."""
    student, parts = question.student, question.subspaces.parts
    m = question.subspaces.m - bool(student)
    entries = [x for row in items(sigma, "sigma", m) for x in items(row, "a row of sigma", m)]
    sigma = read_rationals(entries, "sigma", parts).reshape(m, m, parts)
    require(bool((sigma == exact_adjoint(sigma)).all()), "sigma is not self-adjoint")
    if student and student.location is None:
        location = enclose(read_rationals(items(location, "location", m), "location", parts))
    else:
        require(location is None, "location must be null, since it is not estimated")
    return student.lifted_matrix(location, enclose(sigma)) if student else enclose(sigma)


def _distance_to_an_estimate(question: Question, given: _Evidence) -> Ball:
    """Steps M or K, G, C and E: a bound on the distance from the frame's candidate."""
    subspaces, penalty, least = question.subspaces, question.penalty, given.curvature
    m = subspaces.m
    has_exact_maps = len(given.coordinates) > 0
    left_out = _flat_directions(subspaces, given) if has_exact_maps else _soft_directions(given)
    is_a_basis = given.is_counted and not len(given.maps)
    keep = "nothing" if penalty or is_a_basis else _bases_needed(subspaces, given)
    seen = whiten(subspaces, given.frame, given.accuracy, keep)
    total = seen.mean_projector
    if penalty:
        target = penalty.whitened(given.frame)
        term = (
            penalty.rule,
            penalty.weight(subspaces.mean_rank),
            target,
            inverse(target).trace().real,
        )
        total = total + penalty_term(*term)
        require(penalty_curvature(*term) >= least, "shrinkage is not proved to give the curvature")
    gradient_norm = norm(total - np.eye(m, dtype=object) * (total.trace().real / m))
    require(6 * gradient_norm < least, "the gradient is too large for the curvature")  # G
    if given.is_counted:
        _require_the_count(subspaces, seen.blocks, gradient_norm, given)
    elif not penalty:
        bounded = _hessian_is_bounded(subspaces, seen.blocks, left_out, given)
        require(bounded, "the Hessian is not proved to reach the curvature")
    k = arb(8).sqrt()
    return -2 * (-k * gradient_norm / least).log1p() / k  # E


def _flat_directions(subspaces: Subspaces, given: _Evidence) -> Balls:
    """Steps M1 to M3. Returns the directions along which one estimate moves to another."""
    maps, change = given.maps, given.coordinates
    k, bits = len(maps), height(maps)
    limits.afford_product("the trace form", (k, maps[0].size, k), bits, bits)
    limits.afford_product("the trace form", (k, k, k), ctx.prec, ctx.prec)
    form = from_flint(arb_mat(endomorphisms.trace_form(maps)))
    require(positive_definite(form), "Re tr(E²) is not proved positive definite on the maps")  # M3
    require(not endomorphisms.traces(maps).any(), "a map's trace is not 0")  # M2
    require(not endomorphisms.imbalances(subspaces, change, maps).any(), "a map is not balanced")
    return endomorphisms.flat_directions(endomorphisms.whitened(given.frame, change, maps))


def _require_the_count(
    subspaces: Subspaces, blocks: tuple[WhitenedBlock, ...], gradient_norm: Ball, given: _Evidence
) -> None:
    """Steps K2, and K3 or K4, which stand in for M and C."""
    is_balanced = gradient_norm < arb((1, -counting.least_imbalance_bits(subspaces)))
    require(is_balanced, "the gradient is too large to show that the maps are balanced")
    twice, sketches = float(2 * given.curvature), given.maps
    if len(sketches):
        k = given.dimension
        bounded = twice <= 1 and counting.is_flat_only_along(blocks, sketches, k, twice)
    else:
        basis = counting.as_a_basis(subspaces)
        bounded = basis is not None and given.curvature <= basis[1]
    require(bounded, "the Hessian is not proved to reach twice the curvature")


def _soft_directions(given: _Evidence) -> Balls:
    """Each matrix of `soft`, made self-adjoint and traceless exactly."""
    if not len(given.soft):
        return np.empty(0)
    m, k = len(given.frame), len(given.soft)
    limits.afford_product("the soft directions", (k, given.frame.size, k), ctx.prec, ctx.prec)
    limits.afford_product("the soft directions", (k, k, k), ctx.prec, ctx.prec)
    soft = given.soft + exact_adjoint(given.soft)
    traceless = soft * m
    traceless[:, range(m), range(m), 0] -= endomorphisms.traces(soft)[:, None]
    return endomorphisms.of_unit_norm(enclose(traceless))


def _bases_needed(subspaces: Subspaces, given: _Evidence) -> Keep:
    """In which arithmetic the Hessian is bounded. A matrix that is too large is refused here."""
    has_soft = len(given.soft) > 0
    if given.groups:
        return "balls" if has_soft else "floats"
    order = hessian.unknowns(subspaces.m, subspaces.parts)
    shapes = [block.vectors.shape for block in subspaces.blocks]
    rounding = curvature.rounding_bound(shapes, order, len(given.maps))
    in_floats = has_soft or given.is_counted or float(given.curvature) > 4 * rounding
    hessian.afford_matrix(subspaces.n, subspaces.entries, order, subspaces.parts, in_floats)
    return "floats" if in_floats and not has_soft else "balls"


def _hessian_is_bounded(
    subspaces: Subspaces, blocks: tuple[WhitenedBlock, ...], left_out: Balls, given: _Evidence
) -> bool:
    """Whether it is at least `curvature` on the traceless directions, across any flat ones."""
    least = given.curvature
    blur = left_out.sum() + arb(0)  # its radius bounds that of each term
    sharp = blur.is_finite() and blur.rad() < 2.0**-_LEAST_ACCURACY
    require(sharp, "a direction is singular, or the precision is too low")
    if len(given.soft):
        if not curvature.bounded_along_soft(blocks, left_out, arb(given.stiffness), arb(least)):
            return False  # C5
        least = given.stiffness
    elif _bases_needed(subspaces, given) == "balls":
        return curvature.bounded_in_balls(blocks, list(left_out), arb(least))  # C3
    in_floats = [
        WhitenedBlock(approx(seen.bases), subspaces.shares(block), block.is_hyperplane)
        for seen, block in zip(blocks, subspaces.blocks, strict=True)
    ]
    across = list(approx(left_out))
    if given.groups:
        balance = float(subspaces.balance[0]), float(subspaces.balance[1])
        return bounded_by_groups(in_floats, balance, across, given.groups, float(least))  # C4
    return curvature.bounded_in_floats(in_floats, across, float(least))  # C2
