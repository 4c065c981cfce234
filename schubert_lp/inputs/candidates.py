"""A caller's matrix in the order of a sample's coordinates."""

from typing import Any

import numpy as np

from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput
from schubert_lp.files.matrix import NamedMatrix, matrix_in, squared
from schubert_lp.files.options import Options
from schubert_lp.inputs.frames import frame_table, is_frame
from schubert_verify.kernel.numbers import quote


def in_order_of(candidate: Any, sample: Sample) -> Any:
    """A frame, or a matrix that was read with a header, matched to the sample's coordinates by
    their names. With no name in common, and for any other matrix, the order stays."""
    if is_frame(candidate):
        candidate = matrix_in(squared(frame_table(candidate)), Options(origin="matrix"))
    if not isinstance(candidate, NamedMatrix) or not (names := list(candidate.names or ())):
        return candidate
    row_names, wanted = list(candidate.row_names or ()), sample.columns or ()
    rows = row_names if sorted(row_names) == sorted(names) else names
    if len(set(names)) < len(names) or len(wanted) not in (0, len(names)):
        return candidate
    if set(wanted) != set(names):
        for j, name in enumerate(wanted):
            if name in names and names[j] != name:
                raise InvalidInput(
                    f"{quote(name)} is coordinate {j + 1} of the sample but column"
                    f" {names.index(name) + 1} of the matrix, and their other names differ; give"
                    " both the same names"
                )
        wanted = tuple(names)
    axes = (rows, names)[: candidate.ndim]
    return np.asarray(candidate)[np.ix_(*([axis.index(x) for x in wanted] for axis in axes))]
