"""The three answers of `solve`. The first two are found but not yet proved: see `prove`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from schubert_lp.proof import Certificate
from schubert_lp.solve.curvature import Curvature
from schubert_lp.solve.problem import Problem
from schubert_lp.solve.runs import Stop
from schubert_verify.kernel.arrays import Indices, Integers

if TYPE_CHECKING:
    from schubert_lp.solve.obstruct.counted import CountedMaps
    from schubert_lp.solve.obstruct.flat import FlatMaps


@dataclass(frozen=True, eq=False)
class Unique:
    """A candidate so near the one estimate that Newton's method converges from it."""

    problem: Problem
    stop: Stop
    curvature: Curvature


@dataclass(frozen=True, eq=False)
class Many:
    """The same for one of many estimates, with the maps that move it to the others."""

    problem: Problem
    stop: Stop
    curvature: Curvature
    flat: "FlatMaps | CountedMaps"


@dataclass(frozen=True, eq=False)
class NoEstimate:
    """A subspace V that rules an estimate out, as rows (s, m, parts); each dim(U_i ∩ V); and the
    certificate, which the checker has accepted."""

    problem: Problem
    subspace: Integers
    dimensions: Indices
    certificate: Certificate


Solution = Unique | Many | NoEstimate
