"""Scoring steps in floats: the fixed point of the likelihood equation, made to converge faster.

Far from the minimum, a step is lengthened to suit the Hessian that the model predicts. Near it,
the earlier steps correct that prediction, as in the method of conjugate residuals.
"""

from math import exp, inf, log, log2, sqrt

import numpy as np

from schubert_lp.core.objective import Objective
from schubert_lp.core.quick import float_identity
from schubert_verify.kernel.arrays import Floats

_LONGEST_SHORT_STEP = 0.4  # the norm of a direction v for which I − v will do as the step
_STRETCH_OF_SHORT_STEP = 3  # bits, for each unit of that norm
_FAR = exp(2)  # the ratio of the factors in a fixed-point step, beyond which no minimum is near
_AMPLE = 3  # vectors for each axis, from which a sample may well look like the model
_LEAST_REST = 2.0**-6  # so that an axis that holds nearly all is not overrated
_MOST_GROWTH = 2  # of the gradient's square in a plain step, which would shrink a linear one
_INDEPENDENT = 1e-8  # the squared sine of an angle that a Gram matrix still shows well


class Scoring:
    """Makes the steps of one run: `see` a gradient, then take the `step`, and so on.

    The rows of the history are matrices, written as real vectors:
        g, the gradient here;
        r, the least gradient that was found last time, from where a plain step led here;
        h, the change in the gradient along the direction before; and p, that direction.
    """

    def __init__(self, objective: Objective) -> None:
        m, (leading, last) = objective.m, objective.balance
        self.objective, self.last, self.lengthening = objective, last, lengthening(objective)
        self.identity = float_identity(m, objective.parts)
        self.plain = -self.lengthening / (2 * last)  # times the gradient is a plain step
        self.is_far_from_a_minimum = False
        _, r, n = objective.blocks[0].bases.shape
        is_plain = not (objective.is_triangular or objective.shrinking)
        self._trusts_the_model = is_plain and n * min(r, m - r) >= _AMPLE * m
        # Beside a heavy hyperplane the lines' projectors are small, so measure them relatively.
        self.units: tuple[Floats, Floats] | None = None  # factors for a gradient, and for a step
        if objective.is_triangular and leading > 1e-100:
            units = np.array([sqrt(leading / last)] * (m - 1) + [1])
            self.units = 1 / (units * units[:, None]), units[:, None] / units
        self._history = np.zeros((4, m * m * objective.parts))
        self._first_row = self._history[0]
        self._first_matrix = self._first_row.view(self.identity.dtype).reshape(m, m)

    def in_units(self, gradient: Floats) -> Floats:
        return gradient if self.units is None else gradient * self.units[0]

    def see(self, gradient: Floats) -> float:
        """Returns log₂ of its norm, in units."""
        self._first_matrix[...] = self.in_units(gradient)
        self._gram = gram = self._history[:3].dot(self._history.T).tolist()
        self._norm = sqrt(gram[0][0])
        return log2(self._norm) if self._norm else -inf

    def step(self, most_log2_stretch: float) -> tuple[Floats, float]:
        """The step, and a bound on its stretch in bits."""
        is_long = -self.plain * self._norm > _LONGEST_SHORT_STEP
        step, stretch = self._long_step(4.0**-most_log2_stretch) if is_long else self._short_step()
        return step if self.units is None else step * self.units[1], stretch

    def _long_step(self, least: float) -> tuple[Floats, float]:
        """The fixed point multiplies each axis of the candidate by a factor. This goes further."""
        self._history[1:] = 0
        values, axes = np.linalg.eigh(self._first_matrix)
        last = self.last
        factors = [max(1 - value / last, least) for value in values.tolist()]
        self.is_far_from_a_minimum = (ratio := factors[0] / factors[-1]) > _FAR
        if self._trusts_the_model:
            # An axis of the mean projector levels off as it nears 1, where `rest` is 0. Under the
            # model, undoing that in this way is exact for real lines in the plane.
            rests = (max((1 - last * factor) / (1 - last), _LEAST_REST) for factor in factors)
            power = (self.lengthening - 1) * (1 / last - 1)
            roots = [sqrt(rest**power / x) for rest, x in zip(rests, factors, strict=True)]
        else:
            power = max(1, self.lengthening / (1 + self.lengthening * log(ratio) / 4))
            roots = [factor ** (-power / 2) for factor in factors]
        self._trusts_the_model = False  # far from the model, such steps would swing to and fro
        step = self.objective.admissible((axes * roots).dot(axes.conj().T))
        return step, log2(roots[-1] / roots[0])

    def _short_step(self) -> tuple[Floats, float]:
        """The gradient is nearly linear. So along the last plain step and the direction before it,
        it is known without a pass. Go to where it is least, and take a plain step from there."""
        self.is_far_from_a_minimum, plain, history = False, self.plain, self._history
        if least := _least_gradient(self._gram):
            a, b = least
            # fmt: off
            mixing = np.array((
                plain * a, 0.0,       plain * b, b,  # the new direction, in the place of g
                a,         1 - a,     b,         0.0,
                a,         -a,        b,         0.0,
                0.0,       plain * a, 0.0,       b,
            ))
            # fmt: on
            history[...] = mixing.reshape(4, 4).dot(history)
        else:
            history[1], history[2:] = self._first_row, 0
            self._first_row *= plain
        if (length := sqrt(self._first_row.dot(self._first_row))) > _LONGEST_SHORT_STEP:
            self._first_row *= _LONGEST_SHORT_STEP / length
            history[1:], length = 0, _LONGEST_SHORT_STEP
        step = self.identity - self.objective.admissible_direction(self._first_matrix)
        return step, _STRETCH_OF_SHORT_STEP * length


def _least_gradient(gram: list[list[float]]) -> tuple[float, float] | None:
    """The a and b for which r + a·d + b·h is the shortest, with d = g − r.

    None if there is no history, or the gradient has been too far from linear to trust it.
    """
    (gg, gr, gh, _), (_, rr, rh, _), (_, _, hh, _) = gram
    dd, dr, dh = gg - 2 * gr + rr, gr - rr, gh - rh
    if not (gg < _MOST_GROWTH * rr and dd > _INDEPENDENT * rr):
        return None
    if not (determinant := dd * hh - dh * dh) > _INDEPENDENT * dd * hh:
        return -dr / dd, 0.0
    return (dh * rh - dr * hh) / determinant, (dh * dr - rh * dd) / determinant


def lengthening(objective: Objective) -> float:
    """By what factor the fixed-point step falls short, as n grows under the model."""
    m, (leading, last) = objective.m, objective.balance
    if objective.is_triangular:  # Student's t acts like lines in p + κ dimensions
        dimensions = m - 1 + last / max(leading, 1e-300)
        return float(1 + 2 / (objective.parts * dimensions))
    freedom = 0
    for block in objective.blocks:
        share, r = block.weights.sum() if len(objective.blocks) > 1 else 1, block.bases.shape[1]
        freedom += share * r * (m - r)
    curvature = 2 * freedom / (m * m - 1 if objective.parts == 2 else (m - 1) * (m + 2))
    # A penalty's own step is exact.
    data_share = 1 / objective.dilution if objective.shrinking else 1
    return float(1 / (data_share * curvature / (2 * last) + 1 - data_share))
