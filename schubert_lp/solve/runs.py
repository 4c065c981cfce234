"""Runs of the descent on a problem, with as much precision as it turns out to need.

The first run starts from the sample in float64. Each later one starts from the exact sample,
whitened by the candidate so far, so that rounding errors never add up. When a run has settled and
the caller still finds nothing to prove, the precision doubles.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import frexp, inf, log2

import numpy as np
from flint import arb

from schubert_lp.core.arithmetic import (
    FLOAT32,
    FLOAT64,
    Arithmetic,
    approx_direction,
    whole_multiple,
)
from schubert_lp.core.lines import float32_pays, in_float32
from schubert_lp.core.objective import Objective, Shrinking, approx_orthonormal
from schubert_lp.core.quick import column_sums, greatest, least, real_dots
from schubert_lp.errors import Undecided
from schubert_lp.progress import announce
from schubert_lp.solve.descent import Run, descend
from schubert_lp.solve.problem import FloatBlock, Problem
from schubert_verify.kernel.arithmetic import FLOAT_BITS, conjugate, like, mid, product
from schubert_verify.kernel.arrays import Floats, Integers, Numbers
from schubert_verify.kernel.balls import enclose, precision
from schubert_verify.kernel.integers import exact_identity
from schubert_verify.kernel.whitening import WhitenedBlock

SEARCH_BITS = 8192  # the most precision with which the Hessian is searched
_FLOAT_STRETCH = 24  # bits of stretch after which float64 starts again from the exact sample
_FLOAT32_STRETCH = 8  # and float32 from the sample in float64
_SHORT_STRETCH = 12  # bits, up to which a run's own bound on its stretch will do
_MOST_FLOAT_EXPONENT = 240  # of a scale, so that ratios of their squares stay within float64
_SCALING_ROWS = 256  # enough to see the units of the coordinates
_LEAST_GRAM_EIGENVALUE = 1e-10  # of a basis that float64 can still make orthonormal


@dataclass(frozen=True, eq=False)
class Stop:
    """The end of a run. `scales` are the first frame's diagonal, if the run started from floats."""

    run: Run
    arithmetic: Arithmetic
    log2_condition: float  # bounds the condition number of the frame
    log2_noise: float  # how far rounding may have moved the run's bases
    scales: Floats | None
    _frame_before: Callable[[], Integers]

    @cached_property
    def frame(self) -> Integers:
        """Made only when it is needed, which for `fit` is seldom."""
        bits = self.arithmetic.bits + self.log2_condition
        return moved(self._frame_before(), self.run.move, bits)

    @property
    def log2_uncertainty(self) -> float:
        """How large the gradient at the frame may be."""
        return max(self.run.log2_gradient_norm, self.log2_noise)


def moved(frame: Integers, step: Numbers, bits: float) -> Integers:
    """The frame after a step, rounded to so many bits."""
    with precision(int(bits) + 32):
        before = enclose(frame)
        # Arb would work no more finely than the radii, and cancellation needs every bit.
        return whole_multiple(product(mid(like(before, step)), before), int(bits) + 12)


def runs(problem: Problem, near: Stop | None = None) -> Iterator[Stop]:
    """Yield the end of each run, from the start or from near a known candidate."""
    stop = None if near else first_run(problem)
    if stop:
        yield stop
    arithmetic = FLOAT64
    if latest := stop or near:
        frame, log2_condition = latest.frame, latest.log2_condition
    else:
        exponents = problem.first_exponents(_equalizing_exponents(problem))
        frame = _first_frame(problem, exponents)
        log2_condition = float(np.ptp(exponents)) + problem.log2_shift
    subspaces = problem.subspaces
    most_runs = 100 + problem.m * (subspaces.bits + subspaces.total_weight.bit_length()) // 16
    if penalty := problem.penalty:
        most_runs += problem.m * penalty.rho.height_bits() // 16
    for number in range(most_runs):
        if stop and _needs_more_precision(stop):
            arithmetic = arithmetic.finer()
            if arithmetic.bits > SEARCH_BITS:
                raise _undecided(f"{SEARCH_BITS:,} bits of precision")
        announce(f"searching at {arithmetic.bits} bits, run {number + 2}")
        stop = _run_from(problem, frame, log2_condition, arithmetic)
        yield stop
        frame, log2_condition = stop.frame, stop.log2_condition
    raise _undecided(f"{most_runs:,} runs")


def _undecided(limit: str) -> Undecided:
    return Undecided(f"the search proved neither an estimate nor an obstruction within {limit}")


def _needs_more_precision(stop: Stop) -> bool:
    """Whether another run at this precision would gain too little."""
    if stop.run.converged and FLOAT_BITS < stop.arithmetic.bits < SEARCH_BITS:
        return True  # in balls, a run that only sheds the rounding costs about as much
    has_settled = stop.run.converged or stop.run.log2_stretch < 4
    return has_settled and stop.log2_noise < 8 - stop.arithmetic.bits


def _run_from(
    problem: Problem, frame: Integers, log2_condition: float, arithmetic: Arithmetic
) -> Stop:
    bits = arithmetic.bits
    objective = problem.seen_from(frame, bits, "floats" if arithmetic.is_floats else "balls")
    if arithmetic.is_floats:
        with precision(64):
            objective = objective.approx()
    with arithmetic.in_use():
        run = descend(objective, arithmetic, _FLOAT_STRETCH if arithmetic.is_floats else bits // 3)
    stretch = run.log2_stretch
    return Stop(run, arithmetic, log2_condition + stretch, stretch - bits, None, lambda: frame)


def first_run(problem: Problem) -> Stop | None:
    """The run from the sample in float64. None if float64 loses too much of the sample."""
    blocks, scales = problem.float_blocks, first_scales(problem)
    if blocks is None or scales is None:
        return None
    whitened, log2_noise = [], -inf
    for block in blocks:
        if (found := _approx_bases(block, scales, problem.parts)) is None:
            return None
        whitened.append(WhitenedBlock(found[0], block.shares, block.is_hyperplane))
        log2_noise = max(log2_noise, found[1])
    shrinking = problem.float_shrinking(scales)
    if problem.penalty and not shrinking:
        return None
    run = _float_run(problem, whitened, shrinking)
    if run.converged and run.log2_stretch > _SHORT_STRETCH:  # the sum over the steps overstates it
        run = replace(run, log2_stretch=min(run.log2_stretch, log2(np.linalg.cond(run.move)) + 1))
    diagonal = scales.tolist()
    log2_condition = log2(max(diagonal) / min(diagonal)) + run.log2_stretch + problem.log2_shift
    return Stop(
        run,
        FLOAT64,
        log2_condition,
        log2_noise + run.log2_stretch,
        scales,
        lambda: _first_frame(problem, np.log2(scales)),
    )


def first_scales(problem: Problem) -> Floats | None:
    """The diagonal of the first frame. None if float64 cannot hold the sample or its candidate."""
    if (blocks := problem.float_blocks) is None:
        return None
    exponents = problem.first_exponents(_approx_equalizing_exponents(blocks))
    return np.exp2(exponents) if max(map(abs, exponents.tolist())) < _MOST_FLOAT_EXPONENT else None


def approx_frame(problem: Problem, stop: Stop, scales: Floats) -> Floats:
    """A multiple of the stop's frame, as it acts on `float_blocks` once they are scaled."""
    if stop.scales is not None:
        return np.asarray(stop.run.move)
    with precision(int(stop.log2_condition) + 64):
        frame, shift = enclose(stop.frame), problem.shift(backward=True)
        return approx_direction((frame if shift is None else product(frame, shift)) / scales)


def _float_run(problem: Problem, blocks: list[WhitenedBlock], shrinking: Shrinking | None) -> Run:
    """On a large sample, the first digits come from float32, at half the cost. Each leg in
    float32 ends with a pass in float64, and the next starts from that."""
    balance, is_triangular = problem.float_balance, problem.has_triangular_frames
    if not float32_pays(blocks, balance):
        start = Objective.of(blocks, balance, shrinking, is_triangular)
        return descend(start, FLOAT64, _FLOAT_STRETCH)
    run, room = None, float(_FLOAT_STRETCH)
    while True:
        rough = Objective.of([in_float32(b) for b in blocks], balance, shrinking, is_triangular)
        leg = descend(rough, FLOAT32, min(_FLOAT32_STRETCH, room))
        fine = replace(rough, blocks=tuple(blocks), common_weights=()).moved(leg.move)
        run, room = leg.after(run), room - leg.log2_stretch
        if leg.converged or leg.log2_stretch < _FLOAT32_STRETCH or room <= 0:
            return descend(fine, FLOAT64, room).after(run)
        blocks, shrinking = list(fine.blocks), fine.shrinking


def _approx_equalizing_exponents(blocks: list[FloatBlock]) -> Floats:
    """Powers of two that bring every coordinate to a like size, judged on some of the rows."""
    totals = np.zeros(blocks[0].vectors.shape[2])
    for block in blocks:
        if not block.is_hyperplane:
            some = block.vectors[:: len(block.vectors) // _SCALING_ROWS + 1]
            sizes = np.abs(some.T, order="C").reshape(len(totals), -1)
            totals += column_sums((sizes / sizes.max(axis=0)).T)
    return np.array([-float(frexp(total)[1]) for total in totals.tolist()])


@np.errstate(all="ignore")  # what is not finite, or zero, fails the tests
def _approx_bases(block: FloatBlock, scales: Floats, parts: int) -> tuple[Floats, float] | None:
    """Orthonormal bases (m, r, n) of the scaled subspaces, and log₂ of the rounding in them."""
    kind, vectors = complex if parts == 2 else float, block.vectors.T
    if block.is_hyperplane:
        return vectors.astype(kind), -inf
    columns = vectors.astype(kind, order="C").reshape(len(scales), -1)
    columns *= scales[:, None]
    squares = real_dots(columns, columns)
    if not 1e-280 < least(squares) <= greatest(squares) < 1e280:
        parts_of = np.ascontiguousarray(vectors, kind).reshape(*columns.shape, 1).view(float)
        lengths = np.frexp(np.abs(parts_of).max(axis=(0, 2), keepdims=True))[1]
        columns = np.ldexp(parts_of, -lengths).view(kind)[..., 0] * scales[:, None]
        if not least(squares := real_dots(columns, columns)) > 0:
            return None
    columns *= 1 / np.sqrt(squares)
    bases: Floats = columns.reshape(vectors.shape)
    if len(bases[0]) == 1:
        return bases, 1.0 - FLOAT_BITS
    each = bases.transpose(2, 1, 0)
    lowest = np.linalg.eigvalsh(each @ conjugate(each).swapaxes(1, 2)).min()
    if lowest < _LEAST_GRAM_EIGENVALUE:
        return None
    return approx_orthonormal(bases), 1 - FLOAT_BITS - log2(lowest) / 2


def _equalizing_exponents(problem: Problem) -> Floats:
    """The same as `_approx_equalizing_exponents`, from the lengths of the exact entries."""
    blocks = (block for block in problem.subspaces.blocks if not block.is_hyperplane)
    rows = np.concatenate([block.vectors.reshape(-1, problem.m, problem.parts) for block in blocks])
    lengths = np.vectorize(int.bit_length, [float])(rows).max(axis=-1)
    relative = np.where(lengths > 0, lengths - lengths.max(axis=1, keepdims=True), -inf)
    relative[(lengths > 0).sum(axis=1) == 1] = -inf  # a vector on an axis compares no coordinates
    return np.asarray(-np.nan_to_num(relative.max(axis=0), neginf=0))


def _first_frame(problem: Problem, exponents: Floats) -> Integers:
    powers = 1 << (exponents - exponents.min()).astype(int).astype(object)
    frame: Integers = exact_identity(problem.m, problem.parts) * powers[:, None, None]
    if (shift := problem.shift()) is None:
        return frame
    bits = int(np.ptp(exponents) + problem.log2_shift) + 2 * FLOAT_BITS
    with precision(bits + 32):
        return whole_multiple(shift * np.array([arb(power) for power in powers])[:, None], bits)
