"""Where a descent in floats has got to. The sample is whitened again only when that is needed."""

from collections.abc import Callable
from dataclasses import replace

from schubert_lp.core.lines import shortcut_for
from schubert_lp.core.objective import Objective
from schubert_lp.core.quick import float_identity
from schubert_verify.kernel.arrays import Floats, Numbers

_FEW_STEPS = 5  # in which a fast descent gains all the digits that float32 can add


class Walk:
    """The candidate is that of `base` after the move `lag`, which stretches by `log2_lag` bits at
    most. If there is no lag, the base is up to date."""

    def __init__(self, start: Objective) -> None:
        self._shortcut = shortcut_for(start)
        self._identity = float_identity(start.m, start.parts)
        self._balanced = self._identity * start.balance[0]
        self._balanced[-1, -1] = start.balance[1]
        self._rest_on(start, None)

    def _rest_on(self, base: Objective, move: Floats | None) -> None:
        self.base, self._move_to_base = base, move
        self.lag: Floats | None = None
        self.log2_lag, self._steps_in_lag = 0.0, 0
        self._sum_at: Callable[[Floats], Floats] | None = None

    def take(self, step: Floats, log2_stretch: float) -> None:
        """The step must be admissible."""
        self.lag = step if self.lag is None else step.dot(self.lag)
        self.log2_lag += log2_stretch
        self._steps_in_lag += 1

    def move(self) -> Numbers:
        """The product of all the steps."""
        if self.lag is None:
            return self._identity if self._move_to_base is None else self._move_to_base
        return self.lag if self._move_to_base is None else self.lag.dot(self._move_to_base)

    def objective(self) -> Objective:
        """The objective here, which becomes the base."""
        if self.lag is not None:
            self._rest_on(self.base.moved(self.lag), self.move())
        return self.base

    def gradient(self) -> Numbers:
        """The gradient here, for the least work."""
        lag, base, shortcut = self.lag, self.base, self._shortcut
        is_slow = self._steps_in_lag > _FEW_STEPS
        if (
            lag is None
            or shortcut is None
            or self.log2_lag > (shortcut.reach_if_slow if is_slow else shortcut.reach)
        ):
            base = self.objective()
            return base.gradient if base.shrinking else self._balanced - base.projectors
        if self._sum_at is None:
            self._sum_at = shortcut.make(base)
        adjoint = lag.conj().T
        projectors = lag.dot(self._sum_at(adjoint.dot(lag))).dot(adjoint)
        if shrinking := base.shrinking:
            return replace(base, projectors=projectors, shrinking=shrinking.moved(lag)).gradient
        return self._balanced - projectors
