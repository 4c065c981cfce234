"""How many digits of an estimate can be refined and checked within the limits."""

from bisect import bisect_left

from schubert_lp.core.figures import BITS_IN_A_DIGIT
from schubert_lp.errors import Undecided
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.refine import FLOAT_GAIN, Candidate, can_be_kept
from schubert_verify.kernel import limits
from schubert_verify.kernel.digits import WIDTH
from schubert_verify.kernel.limbs import MOST_BITS
from schubert_verify.kernel.stops import OverLimit
from schubert_verify.kernel.whitening import afford_pass

_MOST_STEPS_OF_WORK = 8  # in all the rounds, in units of the checker's limit on one step
_SPARE_BITS = 32  # beyond the digits, in a frame; and half as many again in the checker's precision


def require_within_reach(problem: Problem, candidate: Candidate, digits: int, extra: int) -> None:
    """Refuse at once the digits that the checker would refuse, or that would take hours.

    The refinement is to go so many `extra` digits beyond them.
    """

    def why_not(count: int) -> str | None:
        return _why_out_of_reach(problem, candidate, count + extra)

    if (reason := why_not(digits)) is None:
        return
    most = bisect_left(range(1, digits), True, key=lambda count: why_not(count) is not None)
    raise Undecided(
        f"the estimate seems to exist, but {digits:,} digits of it are too many for a sample of"
        f" this size: {reason}" + (f"; ask for at most {most:,}" if most else "")
    )


def _why_out_of_reach(problem: Problem, candidate: Candidate, digits: int) -> str | None:
    bits = int(digits * BITS_IN_A_DIGIT - candidate.log2_curvature) + _SPARE_BITS
    bits += 3 * problem.m.bit_length() if problem.penalty else 0  # its curvature may be 1/m³
    frame_bits, rounds = bits + int(candidate.log2_condition), bits / FLOAT_GAIN
    # The early rounds are shorter, so all of them cost about a third as many full passes.
    passes = 1 if can_be_kept(problem, bits) else rounds / 3
    try:
        checked_in = frame_bits + int(candidate.log2_condition) + _SPARE_BITS // 2
        limits.afford_frame(problem.m, problem.parts, checked_in)
        afford_pass(problem.subspaces, frame_bits, bits, max(1, passes / _MOST_STEPS_OF_WORK))
        # A shorter pass on limbs can take more memory than a longer one on balls.
        for shorter in range(MOST_BITS // 3, min(bits, MOST_BITS), WIDTH):
            afford_pass(problem.subspaces, shorter + frame_bits - bits + WIDTH, shorter)
    except OverLimit as error:
        return str(error)
    return None
