"""The one search behind every answer: descend, and look for a proof wherever a run ends."""

from schubert_lp.core.arithmetic import within_limits
from schubert_lp.solve.curvature import Curvature, curvature_at
from schubert_lp.solve.obstruct.algebra import Algebra
from schubert_lp.solve.obstruct.flat import flat_maps
from schubert_lp.solve.obstruct.inquiry import Inquiry
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.runs import Stop, runs
from schubert_lp.solve.solution import Many, Solution, Unique


@within_limits()
def solve(problem: Problem, near: Stop | None = None) -> Solution:
    """A candidate near an estimate, or the proof that there is none. Else raises `Undecided`.

    After each run of the descent, one of these holds:

    - The Hessian is well above the gradient. Then the one estimate is near.
    - It is so across the linear maps that keep every subspace. Then one of many is near.
    - Those maps, or the subspace along which the candidate is running off, rule an estimate out.
    - Nothing shows yet, and the next run goes on, with more precision if this one has settled.

    `near` is a stop of a similar problem, to start from.
    """
    inquiry = Inquiry(problem)
    if none := inquiry.by_counting():
        return none
    for number, stop in enumerate(runs(problem, near)):
        if counted := inquiry.counted(stop):
            return Many(problem, stop, Curvature(counted.log2_curvature), counted)
        if inquiry.algebra is None and (curvature := curvature_at(stop)):
            return Unique(problem, stop, curvature)
        if problem.penalty and problem.penalty.rule == "trace":
            continue  # there is always an estimate
        if none := inquiry.by_spans() or inquiry.by_maps(stop, number):
            return none
        if inquiry.algebra and (found := _among_many(problem, inquiry.algebra, stop)):
            return found
        if none := inquiry.by_cuts(stop):
            return none
    raise AssertionError("the runs end only by raising Undecided")


def _among_many(problem: Problem, algebra: Algebra, stop: Stop) -> Unique | Many | None:
    """Maps that only turn the space, such as multiplication by i, leave the estimate unique."""
    if not stop.run.converged:
        return None
    flat = flat_maps(algebra, stop.frame, stop.log2_condition)
    if (curvature := curvature_at(stop, flat.directions if flat else ())) is None:
        return None
    return Many(problem, stop, curvature, flat) if flat else Unique(problem, stop, curvature)
