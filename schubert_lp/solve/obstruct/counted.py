"""Many estimates of too few subspaces, shown by the number of their maps and not by the maps.

The checker needs only a rough picture of the directions in which the Hessian vanishes. If there
are just as many as a count of equations forces, they belong to exact maps.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import log2

import numpy as np

from schubert_lp.core.arithmetic import within_limits
from schubert_lp.core.matrix import ExactMatrix
from schubert_lp.core.whole import real_parts
from schubert_lp.errors import Undecided
from schubert_lp.progress import announce
from schubert_lp.solve.inverse_iteration import kernel_and_gap
from schubert_lp.solve.obstruct.algebra import algebra_of
from schubert_lp.solve.obstruct.bases import Bases
from schubert_lp.solve.obstruct.flat import flat_maps
from schubert_lp.solve.runs import Stop
from schubert_lp.solve.systems import from_coordinates
from schubert_verify.kernel import hessian, limits
from schubert_verify.kernel.arithmetic import adjoint, approx
from schubert_verify.kernel.arrays import Floats, Integers
from schubert_verify.kernel.counting import as_a_basis, least_imbalance_bits, sure_maps
from schubert_verify.kernel.curvature import rounding_bound
from schubert_verify.kernel.subspaces import Subspaces

_COUNTED_FROM = 13  # the m below which the exact maps are as quick, and say more
_LINES_COUNTED_FROM = 50  # below it, their exact maps take under a second
_SKETCH_BITS = 12
_CLEAR_BITS = 7  # between the checker's rounding and the least eigenvalue that is not 0
_ZERO_BITS = 10  # an eigenvalue this little above the gradient is taken for 0


@dataclass(frozen=True, eq=False)
class CountedMaps:
    """The `directions` in which the estimate can move, and the checker's `sketches` of all the
    maps. The rest serves to find the exact maps, should anyone ask for them.

    If the subspaces, or their complements, form a basis, the checker needs no sketch, and there is
    only one direction: it scales each vector of that basis by another factor.
    """

    dimension: int
    directions: list[Floats]
    sketches: Integers
    log2_curvature: float
    subspaces: Subspaces
    frame: Integers
    log2_condition: float

    @property
    def is_a_basis(self) -> bool:
        return not len(self.sketches)

    def on_columns(self) -> Iterator[ExactMatrix]:
        """As `FlatMaps.on_columns`. It takes the time that counting has saved."""
        with within_limits():
            if (algebra := algebra_of(Bases.of(self.subspaces), are_few=True)) is None:
                raise Undecided("the maps that keep the sample were not found")
            return flat_maps(algebra, self.frame, self.log2_condition).on_columns()


def counting_pays(subspaces: Subspaces) -> bool:
    """Whether a count forces maps, and is within the limits."""
    m, parts, count = subspaces.m, subspaces.parts, sure_maps(subspaces)
    are_lines = subspaces.ranks.max() == 1
    if _is_a_balanced_basis(subspaces):
        return m >= (_LINES_COUNTED_FROM if are_lines else _COUNTED_FROM)
    fits = hessian.unknowns(m, parts) <= limits.UNKNOWNS and count * m * m * parts <= limits.ENTRIES
    return fits and count > 1 and m >= _COUNTED_FROM and not are_lines


def _is_a_balanced_basis(subspaces: Subspaces) -> bool:
    return subspaces.total_weight == subspaces.n and as_a_basis(subspaces) is not None


def counted_maps(subspaces: Subspaces, stop: Stop) -> CountedMaps | None:
    """At the end of a run that has converged. None if there are more maps than the count forces,
    or if floats cannot tell."""
    if _is_a_balanced_basis(subspaces):
        return _of_a_basis(subspaces, stop)
    shows_balance = stop.log2_uncertainty + 4 < -least_imbalance_bits(subspaces)
    if not (stop.arithmetic.is_floats and shows_balance):
        return None
    announce("counting the directions in which the estimate can move")
    blocks, m, parts = stop.run.objective.blocks, subspaces.m, subspaces.parts
    count, zero = sure_maps(subspaces) - 1, 2.0 ** (stop.log2_uncertainty + _ZERO_BITS)
    flat, least = kernel_and_gap(hessian.matrix(blocks), count, zero)
    directions = np.moveaxis(from_coordinates(flat, m, parts), -1, 0)
    turns = directions[:0]
    if parts == 1:
        skew, least_on_skew = kernel_and_gap(
            hessian.skew_matrix(blocks), count - len(directions), zero
        )
        turns, least = np.zeros((skew.shape[1], m, m)), min(least, least_on_skew)
        turns[:, *np.triu_indices(m, 1)] = skew.T
    shapes = [block.bases.shape[:0:-1] for block in blocks]
    rounding = rounding_bound(shapes, hessian.unknowns(m, parts), max(len(directions), len(turns)))
    is_clear = least > max(rounding, zero) * 2**_CLEAR_BITS
    if not (is_clear and len(directions) and len(directions) + len(turns) == count):
        return None
    sketches = real_parts(np.concatenate([directions, turns])) * 2 ** (_SKETCH_BITS + log2(m))
    whole = np.rint(sketches).astype(np.int64).astype(object)
    where = subspaces, stop.frame, stop.log2_condition
    return CountedMaps(len(directions), list(directions), whole, log2(least), *where)


def _of_a_basis(subspaces: Subspaces, stop: Stop) -> CountedMaps:
    """Whitened at an estimate, the basis is orthonormal."""
    m, counts = subspaces.m, as_a_basis(subspaces)
    vectors: list[Floats] = []
    assert counts is not None
    for block in stop.run.objective.blocks:
        bases = approx(block.bases).transpose(2, 0, 1)
        if subspaces.ranks.sum() > m:
            bases = np.linalg.qr(bases, "complete")[0][..., bases.shape[2] :]
        vectors.extend(bases)
    basis, (dimension, curvature) = np.hstack(vectors), counts
    direction = (basis * np.arange(m)) @ adjoint(basis)
    where = subspaces, stop.frame, stop.log2_condition
    return CountedMaps(dimension, [direction], np.empty(0), log2(curvature) + 2, *where)
