"""From what a caller passes to a sample."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np

from schubert_lp.core.assembly import adapted, checked_labels, sample_of_bases
from schubert_lp.core.nested import bases_in_rows
from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput
from schubert_lp.files.building import build
from schubert_lp.files.options import Choices, Options
from schubert_lp.files.table import Table
from schubert_lp.inputs.frames import frame_table, is_frame, require_same_order


def as_sample(
    data: Any,
    weights: Any = None,
    field: str | None = None,
    labels: Sequence[str] | None = None,
    *,
    columns: Choices = None,
    center: Any = None,
    drop_missing: bool = False,
    drop_zero_rows: bool = False,
    skip_rows: Choices = None,
    keep_rows: Choices = None,
    decimal: str | None = None,
    points: bool = False,
) -> Sample:
    """The sample with these entries: (n, m), (n, m, r), a list of bases of any ranks, or a frame.

    The field is complex if the array's type is complex or an entry is not real. The keywords are
    those of `read_sample`, so columns and rows count from 1. With `points`, the rows are points
    and not lines: one may be zero, and m may be 1.

    >>> as_sample([[1, 0, 0], [[1, 0], [0, 1], [2, 3]], [0, 0, 0]], weights=[1, 2, 0])
    <the weighted sample of 2 subspaces of dimensions 1 and 2 in R^3>
    """
    plain = Options(origin="frame" if is_frame(data) else "array", field=field, points=points)
    selection: dict[str, Any] = {
        "columns": columns,
        "center": center,
        "drop_missing": drop_missing,
        "drop_zero_rows": drop_zero_rows,
        "skip_rows": skip_rows,
        "keep_rows": keep_rows,
        "decimal": decimal,
    }
    options = replace(plain, **selection)
    selects = any(value is not None and value is not False for value in selection.values())
    if isinstance(data, Sample) and selects:
        raise InvalidInput("this is a Sample already; select and centre when you make or read it")
    if selects or is_frame(data):
        return _by_table(data, weights, labels, options)
    if isinstance(data, Sample):
        return adapted(data, weights, field, points)
    return sample_of_bases(_bases(data, points), weights, field, labels, points, copy=True)


def sample_from(
    data: Any,
    weights: Any = None,
    field: str | None = None,
    *,
    points: bool = False,
    irrational: bool = False,
) -> Sample:
    """`as_sample` for the length of one call: the caller's arrays are not copied.

    With `irrational`, a constant such as √3 is rounded to float64.
    """
    if isinstance(data, Sample):
        return adapted(data, weights, field, points, irrational)
    if is_frame(data):
        options = Options(origin="frame", field=field, points=points, irrational=irrational)
        return _by_table(data, weights, None, options)
    return sample_of_bases(_bases(data, points), weights, field, None, points, irrational)


def _bases(data: Any, points: bool) -> Any:
    if isinstance(data, str | PathLike):
        raise InvalidInput("a sample is an array, not a path; to read a file, use read_sample")
    return bases_in_rows(data.to_numpy() if hasattr(data, "iloc") else data, points)


def _by_table(data: Any, weights: Any, labels: Sequence[str] | None, options: Options) -> Sample:
    if is_frame(data):
        require_same_order(data, weights)
        table = frame_table(data)
        if isinstance(weights, str):
            options, weights = replace(options, weights=weights), None
        if np.iterable(chosen := options.columns) and not isinstance(chosen, str):
            options = replace(options, columns=[str(name) for name in chosen])  # a label may be 0
    else:
        table = Table.of_bases(_bases(data, options.points))
    if labels is not None:
        table.rows.labels = checked_labels(labels, len(table.rows))
    return build(table, options, weights)
