"""From a caller's arguments to a problem for the solver."""

from dataclasses import dataclass
from typing import Any

from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput
from schubert_lp.estimators.grassmannian import Estimator
from schubert_lp.inputs.arrays import sample_from
from schubert_verify.kernel import limits

# Up to this m the proof can hold the Hessian's matrix, so every rank is allowed. Beyond it, the
# Gram matrices that stand in for it have about 1.25·m·r rows over R, and twice that over C.
ANY_RANK_UP_TO = {"real": 110, "complex": 80}
MOST_M_TIMES_R = {"real": 4000, "complex": 2500}


@dataclass(frozen=True)
class About:
    """What a result is about. `columns` names the coordinates, if the data did."""

    n: int
    m: int
    ranks: tuple[int, ...]
    field: str
    estimator: str
    columns: tuple[str, ...] | None
    points: bool

    def __str__(self) -> str:
        ranks = "" if self.points else f"r = {' and '.join(map(str, self.ranks))}, "
        return f"n = {self.n:,}, m = {self.m:,}, {ranks}{self.field}, {self.estimator}"

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in ("n", "m", "ranks", "field", "estimator")}


@dataclass(frozen=True, eq=False)
class Question:
    sample: Sample
    estimator: Estimator

    @classmethod
    def of(
        cls, data: Any, weights: Any, field: str | None, estimator: Any, *, to_prove: bool = True
    ) -> "Question":
        """The limits of a proof hold only if there is to be one."""
        estimator = Estimator() if estimator is None else estimator
        if not isinstance(estimator, Estimator):
            raise InvalidInput(
                "estimator must be None, sl.StudentT(nu) or sl.Shrinkage(rho), not"
                f" {getattr(estimator, '__name__', type(estimator).__name__)}"
            )
        points = estimator.takes_points
        sample = sample_from(data, weights, field, points=points, irrational=not to_prove)
        _require_size(sample, estimator, to_prove)
        return cls(sample, estimator)

    @property
    def about(self) -> About:
        sample, points = self.sample, self.estimator.takes_points
        name = self.estimator.name(sample)
        return About(sample.n, sample.m, sample.ranks, sample.field, name, sample.columns, points)


def _require_size(sample: Sample, estimator: Estimator, to_prove: bool) -> None:
    m, r, field = sample.m, sample.ranks[-1], sample.field
    most = limits.DIMENSION[field] if to_prove else limits.MOST_DIMENSION
    if m > most:
        what = f"a proof about a {field} sample" if to_prove else "fit"
        hint = "; a sample has one row for each subspace" if m > sample.n else ""
        raise InvalidInput(f"m = {m:,} is over the limit of {most:,} for {what}{hint}")
    needs_gram_matrices = to_prove and estimator.needs_the_hessian and m > ANY_RANK_UP_TO[field]
    if needs_gram_matrices and m * r > MOST_M_TIMES_R[field]:
        raise InvalidInput(
            f"r = {r} is over the limit of {MOST_M_TIMES_R[field] // m} for a proof about a {field}"
            f" sample with m = {m:,}; fit has no such limit"
        )
