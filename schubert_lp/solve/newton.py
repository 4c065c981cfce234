"""Newton's equation (23), solved in the way that suits its size and its arithmetic."""

from collections.abc import Sequence
from typing import Any

from schubert_lp.core.arithmetic import identity_like
from schubert_lp.core.objective import Objective
from schubert_lp.solve.soft import SOFT_BITS, SoftSystem, soft_directions
from schubert_lp.solve.systems import DenseSystem, IterativeSystem, System
from schubert_verify.kernel import hessian
from schubert_verify.kernel.arithmetic import is_balls, like, mid
from schubert_verify.kernel.arrays import Floats, Numbers

DENSE_IN_FLOATS = 220  # unknowns up to which a matrix is cheaper than conjugate gradients
DENSE_IN_BALLS = 60  # and than treating only the soft directions in balls


def newton_system(
    objective: Objective, flat: Sequence[Floats] = (), shift: Any = 0, last: System | None = None
) -> System:
    """`last` is the system of the step before, whose soft directions may still serve."""
    order = hessian.unknowns(objective.m, objective.parts)
    if not is_balls(objective.projectors):
        kind = DenseSystem if order <= DENSE_IN_FLOATS else IterativeSystem
        return kind(objective, flat, shift)
    if order > DENSE_IN_BALLS:
        in_floats = objective.approx()
        if isinstance(last, SoftSystem) and last.is_as_soft_at(in_floats):
            return SoftSystem(objective, flat, shift, last.approx_soft, last.soft_space[0])
        soft = soft_directions(in_floats, flat, SOFT_BITS)
        if soft is not None:
            return SoftSystem(objective, flat, shift, soft)
    return DenseSystem(objective, flat, shift)


def newton_direction(objective: Objective, system: System, tolerance: float = 1e-15) -> Numbers:
    """The v along which the gradient falls to 0, to first order.

    The system may be in floats, or taken at a nearby candidate.
    """
    v = system.solved(-objective.gradient, tolerance)
    shrinking = system.objective.shrinking
    if shrinking is None or shrinking.rule != "trace":
        return v
    # Under this rule the penalty's own weight moves too, by a factor of 1 + tr(growth·v).
    target, inverse, term = shrinking.target, shrinking.inverse, shrinking.term
    growth = like(v, 2 * (inverse / inverse.trace().real - target / target.trace().real))
    pull = (
        term - identity_like(term) * (term.trace().real / len(term))
    ) / system.objective.dilution
    response = system.solved(like(v, pull), tolerance)
    feedback = (growth * response.T).sum().real
    return mid(v + response * ((growth * v.T).sum().real / max(1 - feedback, 0.5)))
