"""A floor under the curvature of lines, from their angles to a few of them, called hubs.

Along a direction v, the Hessian is 2Q, where Q = Σ wⱼ‖vyⱼ − fⱼyⱼ‖² and fⱼ = yⱼ*vyⱼ. If Q is small,
each yⱼ is nearly an eigenvector of v, so two lines that are not orthogonal have nearly the same f.
If the hubs link all the lines in that way, v is nearly a multiple of I.

Let Σ wⱼyⱼyⱼ* have its eigenvalues in [a, b]. The pull of hub h on line j is cₕⱼ = wₕ|yₕ*yⱼ|², the
degree dⱼ is the sum of those of the k hubs, and the link of two hubs is lₕᵢ = Σ wⱼcₕⱼcᵢⱼ/dⱼ.

1. E = Σ wⱼcₕⱼ(fₕ − fⱼ)² is at most 4bQ, because v is self-adjoint.
2. The weighted variance of f is at most 2E/g. The gap g is the lesser of min dⱼ and
   k·min lₕᵢ / max Σ wⱼcₕⱼ/dⱼ.
3. For a traceless v, a‖v‖² is at most Q plus that variance.

So the Hessian is at least 2a·g/(g + 8b). With 8 hubs, that is about 1/(30n) of the truth.
"""

from collections.abc import Iterable

import numpy as np

from schubert_lp.core.arithmetic import log2_of_bound
from schubert_lp.core.lines import only_lines
from schubert_lp.core.objective import Objective
from schubert_lp.core.quick import column_sums, greatest, least, projector_sum, real_dots
from schubert_lp.solve.walk import Walk
from schubert_verify.kernel.arrays import Floats, Indices

MOST_GAIN_BITS = 12  # by which many hubs may raise the floor of a few
_FEW, _MANY = 8, 64
_MANY_FROM = 21  # the m from which many hubs cost less than a sharp bound
_ROWS_PER_AXIS, _LEAST_ROWS = 16, 1024  # so many rows give as high a floor as all


def hub_counts(objective: Objective) -> tuple[int, ...]:
    """The numbers of hubs that are worth trying, in turn."""
    if objective.shrinking or not only_lines(objective.blocks):
        return ()
    return (_FEW, _MANY) if objective.m >= _MANY_FROM else (_FEW,)


def log2_curvature_by_hubs(walk: Walk, count: int) -> float:
    """At the end of a walk that has converged, where the balance gives a and b."""
    base, lag, log2_lag = walk.base, walk.lag, walk.log2_lag
    spectrum: Iterable[float] = base.balance
    lines, weights = base.blocks[0].bases[:, 0], base.blocks[0].weights
    stride = len(weights) // max(_ROWS_PER_AXIS * base.m, _LEAST_ROWS)
    if stride > 2 + base.m // 4:  # no row lowers the Hessian, so most may be left out
        lines, weights = lines[:, ::stride].copy(), weights[::stride]
        lines = lines if lag is None else lag @ lines
        lines /= np.sqrt(real_dots(lines, lines))
        lag, log2_lag, spectrum = None, 0, np.linalg.eigvalsh(projector_sum(lines, weights))
    spacing = -(-len(weights) // count)
    are_equal = base.common_weights and base.common_weights[0] is not None
    chosen = slice(None, None, spacing) if are_equal else _heaviest(weights, spacing)
    hubs = (lines[:, chosen] * np.sqrt(weights[chosen])).conj().T
    # The lag decides which lines are orthogonal. What it does to their lengths is only bounded.
    pulls = (hubs if lag is None else hubs.dot(lag.conj().T).dot(lag)).dot(lines)
    pulls = pulls.real**2 + pulls.imag**2 if pulls.dtype.kind == "c" else pulls * pulls
    gap = _gap(pulls, weights) * 16.0**-log2_lag
    floor = 2 * min(spectrum) * gap / (gap + 8 * max(spectrum)) if gap else 0
    return log2_of_bound(floor)


def _heaviest(weights: Floats, length: int) -> Indices:
    """From each run of so many rows, the one with the most weight."""
    parts = weights[: len(weights) // length * length].reshape(-1, length)
    rows: Indices = parts.argmax(axis=1) + np.arange(0, parts.size, length)
    return rows


def _gap(pulls: Floats, weights: Floats) -> float:
    degrees = column_sums(pulls)
    if not (least_degree := least(degrees)) > 1e-100:
        return 0.0
    ratios = weights / degrees
    if not (least_link := least((pulls * ratios).dot(pulls.T))) > 0:
        return 0.0
    return float(min(least_degree, len(pulls) * least_link / greatest(pulls.dot(ratios))))
