"""pandas' and polars' frames as tables. Neither library is imported."""

from typing import Any

import numpy as np

from schubert_lp.errors import InvalidInput
from schubert_lp.files.binary import typed
from schubert_lp.files.table import Table


def is_frame(data: Any) -> bool:
    return hasattr(data, "columns") and hasattr(data, "dtypes")


def frame_table(frame: Any) -> Table:
    is_pandas = hasattr(frame, "iloc")
    series = [column for _, column in frame.items()] if is_pandas else frame.get_columns()
    table = Table([typed(column) for column in series], frame.columns)
    for j, (column, values) in enumerate(zip(series, table.columns, strict=True)):
        coded = is_pandas and hasattr(column.dtype, "categories") and values.dtype != object
        if coded or values.dtype.kind in "bm":
            table.suspects[j] = f"has type {column.dtype}, so it may be no coordinate"
    if is_pandas and (frame.index.dtype.kind != "i" or any(frame.index != np.arange(len(frame)))):
        table.rows.labels = frame.index.to_numpy(copy=True)
    return table


def require_same_order(frame: Any, weights: Any) -> None:
    """Weights go by position, so refuse a series that names the frame's rows in another order."""
    labelled = hasattr(frame, "iloc") and hasattr(weights, "iloc") and len(weights) == len(frame)
    if labelled and not weights.index.equals(frame.index) and weights.index.isin(frame.index).all():
        raise InvalidInput(
            "the index of the weights is in another order than the sample's; pass"
            " weights.loc[sample.index] to go by label, or weights.to_numpy() to go by position"
        )
