"""Where sigma runs off to infinity, it does so along a tight or violating subspace V."""

from dataclasses import dataclass

import numpy as np

from schubert_lp.core.arithmetic import approx_echelon, approx_multiple, approx_solve
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.runs import Stop
from schubert_verify.kernel.arithmetic import adjoint, approx, like
from schubert_verify.kernel.arrays import Balls, Floats, Indices
from schubert_verify.kernel.balls import enclose, precision
from schubert_verify.kernel.intersections import excess

_CLEAR_GAP = 1 / 50  # of the widest gap between eigenvalues: a narrower one parts nothing
_NEARLY_WHOLE = 0.02  # how far a row's share in V may be from its dimension there
_FLOAT_CONDITION = 1e5  # of a frame that float64 can undo well enough for a reader


@dataclass(frozen=True, eq=False)
class Cut:
    """A guess at V: the first s of these whitened axes, with each dim(U_i ∩ V)."""

    stop: Stop
    axes: Floats
    s: int
    dimensions: Indices
    violating: bool


def cuts(problem: Problem, stop: Stop, heading: Floats | None, slack: float = 0) -> list[Cut]:
    """The top eigenspaces of a direction that look violating or tight, the likeliest first.

    With `slack`, so do those that fall short of tight by less than that.
    """
    if heading is None:
        return []
    values, axes = np.linalg.eigh(-heading)
    gaps = np.diff(values)
    shares = np.cumsum(shares_along(problem, stop, axes), axis=1)
    found = []
    for s in (np.argsort(-gaps) + 1).tolist():
        dimensions = np.rint(shares[:, s - 1]).astype(np.intp)
        is_whole = np.abs(shares[:, s - 1] - dimensions).max() < _NEARLY_WHOLE
        if is_whole and gaps[s - 1] > gaps.max() * _CLEAR_GAP:
            over = excess(problem.subspaces, s, dimensions, problem.penalty)
            if over >= 0 or float(over) > -slack:
                found.append(Cut(stop, axes, s, dimensions, over > 0))
    return sorted(found, key=lambda cut: not cut.violating)


def shares_along(problem: Problem, stop: Stop, axes: Floats) -> Floats:
    """(row, axis): how much of each whitened axis lies in each subspace."""
    shares = [
        (np.abs(np.tensordot(adjoint(axes), approx(block.bases), 1)) ** 2).sum(axis=1).T
        for block in stop.run.objective.blocks
    ]
    return problem.subspaces.by_row(shares)


def approx_unwhitened(stop: Stop, groups: list[Floats]) -> list[Floats]:
    """`unwhitened` in float64."""
    frame = approx_multiple(stop.frame)
    lengths = np.linalg.norm(frame, axis=0)
    if not (lengths.min() > 1e-100 and np.linalg.cond(frame / lengths) < _FLOAT_CONDITION):
        return [approx(rows) for rows in unwhitened(stop, groups)]
    back = np.linalg.inv(frame / lengths) / lengths[:, None]
    # In floats, a complex number over itself need not be exactly 1.
    found = (approx_echelon((back @ axes).T) for axes in groups)
    return [np.where(abs(rows - 1) < 1e-15, 1, rows) for rows in found]


def unwhitened(stop: Stop, groups: list[Floats]) -> list[Balls]:
    """For each group of whitened axes, rows that span it in the sample's own coordinates."""
    with precision(int(2 * stop.log2_condition) + 96):
        frame = enclose(stop.frame)
        rows = approx_solve(frame, like(frame, np.hstack(groups))).T
        ends = np.cumsum([axes.shape[1] for axes in groups])
        return [approx_echelon(some) for some in np.split(rows, ends[:-1])]
