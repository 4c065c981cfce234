"""What the solver is asked: weighted subspaces, and perhaps a penalty."""

from dataclasses import dataclass
from functools import cached_property
from math import exp, fsum, log
from typing import Any, ClassVar

import numpy as np
from flint import arb

from schubert_lp.core.figures import DecimalMatrix
from schubert_lp.core.objective import Objective, Shrinking
from schubert_lp.core.sample import Sample
from schubert_verify.kernel.arithmetic import adjoint, mid, product
from schubert_verify.kernel.arrays import Balls, Floats, Integers
from schubert_verify.kernel.balls import inverse, precision, until_sharp
from schubert_verify.kernel.distance import scale_of
from schubert_verify.kernel.penalty import Penalty
from schubert_verify.kernel.subspaces import Subspaces
from schubert_verify.kernel.whitening import Keep, whiten


@dataclass(frozen=True, eq=False)
class FloatBlock:
    """Subspaces of one rank in float64: vectors (n, r, m), and their shares of the weight."""

    vectors: Floats
    shares: Floats
    is_hyperplane: bool = False


@dataclass(frozen=True)
class Written:
    """An estimate in decimals. Only Student's t has a `location`, which is a column."""

    sigma: DecimalMatrix
    location: DecimalMatrix | None = None
    is_location_known: bool = False

    def stated(self) -> dict[str, Any]:
        """As a certificate holds it."""
        location = None if self.is_location_known else self.location
        return {
            "sigma": self.sigma.json(),
            "location": location and [x for (x,) in location.json()],
        }


@dataclass(frozen=True, eq=False)
class Problem:
    """The paper's problem for a sample. Each other estimator overrides what differs for it.

    A frame is a matrix W that stands for the candidate (W*W)⁻¹; it whitens the sample.
    """

    sample: Sample

    has_triangular_frames: ClassVar[bool] = False

    @property
    def m(self) -> int:
        return self.sample.m

    @property
    def parts(self) -> int:
        return self.sample.parts

    @property
    def penalty(self) -> Penalty | None:
        return None

    @property
    def vector_count(self) -> int:
        """The vectors in all the bases, but for a hyperplane's."""
        return sum(block.n * block.r for block in self.sample.blocks)

    @cached_property
    def subspaces(self) -> Subspaces:
        """Exact, and so made only when floats do not suffice."""
        return self.sample.subspaces

    def statement(self) -> dict[str, Any]:
        """What a certificate says about the question."""
        return {"sample": self.sample.to_json(), "estimator": {"name": "grassmannian"}}

    @cached_property
    def float_blocks(self) -> list[FloatBlock] | None:
        """The blocks of `subspaces`, after `shift`. None if float64 cannot hold them."""
        sample, blocks = self.sample, []
        for block in sample.blocks:
            if (vectors := block.entries.floats) is None:
                return None
            shares = sample.shares if sample.r else sample.shares[block.rows]
            blocks.append(FloatBlock(vectors, shares))
        return blocks

    def float_widths(self, widths: list[Floats]) -> list[Floats]:
        """From a width for each of the sample's entries, one for those of the leading blocks."""
        return widths

    def shift(self, backward: bool = False) -> Balls | None:
        """An exact change of coordinates that float64 needs to see the sample, if there is one."""
        return None

    @property
    def log2_shift(self) -> float:
        """About log₂ of the condition number of `shift`, in the units of the sample."""
        return 0.0

    @cached_property
    def float_balance(self) -> tuple[float, float]:
        """`Subspaces.balance`, without the exact sample."""
        sample = self.sample
        mean_rank = sample.r or sum(b.r * sample.shares[b.rows].sum() for b in sample.blocks)
        return (float(mean_rank / self.m),) * 2

    def first_exponents(self, equalizing: Floats) -> Floats:
        """The powers of two on the diagonal of the first frame, given those that would bring
        every coordinate to a like size."""
        return equalizing

    def float_shrinking(self, scales: Floats) -> Shrinking | None:
        """The penalty as seen from the diagonal frame with these entries."""
        return None

    def seen_from(self, frame: Integers, bits: int, keep: Keep) -> Objective:
        """The objective at a frame's candidate, from the exact sample: one pass over it.

        Its matrices are balls that are right to so many bits, and `keep` says what its bases are.
        """
        subspaces = self.subspaces
        leading, last = subspaces.balance
        bits += int((last / leading).floor()).bit_length() - 1  # the lines' share may be small
        seen = whiten(subspaces, frame, bits, keep)
        with precision(bits + 16):
            projectors = seen.mean_projector
            if leading != last:
                projectors[range(self.m - 1), range(self.m - 1)] -= arb(last - leading)
            balance = arb(leading), arb(last)
        shrinking = self.shrinking_at(frame, bits)
        return Objective(seen.blocks, projectors, balance, shrinking, self.has_triangular_frames)

    def shrinking_at(self, frame: Integers, bits: int, inverted: bool = False) -> Shrinking | None:
        """The penalty as seen from a frame, in balls that are right to so many bits.

        The target's inverse is dear, and is left out unless the rule or `inverted` asks for it.
        """
        if (penalty := self.penalty) is None:
            return None

        def attempt() -> Shrinking | None:
            target = penalty.whitened(frame)
            both = [target, inverse(target)] if inverted or penalty.rule == "trace" else [target]
            if not all(a.sum().rad() < a.trace().real * arb((1, -bits)) for a in both):
                return None
            weight = arb(penalty.weight(self.subspaces.mean_rank))
            return Shrinking(penalty.rule, weight, *map(mid, both))

        return until_sharp(attempt, bits + 64)

    def written(self, root: Balls, figures: int, normalize: str | None) -> Written:
        """The candidate in decimals, given the inverse of its frame."""
        assert normalize is not None
        sigma = mid(product(root, adjoint(root)))
        return Written(DecimalMatrix.of_scatter(sigma / scale_of(sigma, normalize).mid(), figures))

    def scatter_frame(self, frame: Balls) -> Balls:
        """The part of a frame whose candidate is the matrix that gets written."""
        return frame

    def fitted(self, root: Floats, scales: Floats, normalize: str | None) -> tuple[Floats, Any]:
        """The scatter and the location in float64, for the frame root⁻¹·diag(scales)·shift."""
        sigma = root @ adjoint(root)
        if normalize == "det":  # in logarithms, as a determinant overflows
            log_root_det = np.linalg.slogdet(root)[1] - fsum(map(log, scales.tolist()))
            scale = exp(2 * log_root_det / self.m)
        else:
            scale = (sigma.diagonal().real / scales**2).sum() / (
                self.m if normalize == "trace" else 1
            )
        return (sigma + adjoint(sigma)) / (scales[:, None] * (2 * scale) * scales), None
