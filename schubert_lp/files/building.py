"""From a table to a sample, with an account of what was taken from it."""

from dataclasses import replace
from typing import Any

import numpy as np

from schubert_lp.core import centre
from schubert_lp.core.assembly import assembled, blocks_by_rank, positive_weights, weights_array
from schubert_lp.core.entries import Entries, nearest_float64
from schubert_lp.core.matrix import point_entries
from schubert_lp.core.nested import Given, as_array
from schubert_lp.core.sample import Sample
from schubert_lp.errors import InvalidInput
from schubert_lp.files import choosing, doubts
from schubert_lp.files.cells import respell, vectors_of
from schubert_lp.files.options import Options
from schubert_lp.files.table import Table, counted


def build(table: Table, options: Options, weights_apart: Any = None) -> Sample:
    """The sample in a table. `weights_apart` are weights that are none of its columns."""
    choosing.choose(table, options if weights_apart is None else replace(options, weights=None))
    vouched = set(choosing.pick_rows(table, options.keep_rows))
    labels = table.rows if table.group is None else choosing.group_rows(table, table.group, options)
    if options.drop_missing:
        choosing.drop_missing(table)
    doubts.require_data_labels(table, vouched, options)
    r = _rank(table, options)
    respell(table, options)
    weights = _weights(table, weights_apart, len(labels), options)
    vectors = vectors_of(table, r, options)
    doubts.require_data(table, vectors, vouched, options)
    center = None if options.center is None else _centre(table, vectors, weights, options)
    vectors = vectors if center is None else vectors.minus(center)
    zero = _zero_rows(table, vectors, r, options)
    table.drop(zero, "zero")
    numbers, first_rows, positions = np.unique(table.owners, return_index=True, return_inverse=True)
    sample = assembled(
        blocks_by_rank(vectors[~zero.repeat(r)] if zero.any() else vectors, positions.repeat(r)),
        options.field,
        numbers,
        len(labels),
        weights=None if weights is None else weights[~zero][first_rows],
        labels=labels,
        columns=tuple(table.names[j] for j in table.used) if table.names and r == 1 else None,
        center=center,
        points=options.points,
    )
    return replace(sample, source=_source(sample, table, options))


def _rank(table: Table, options: Options) -> int:
    """The vectors in each row of the table."""
    r, n, count = 1 if table.bases else options.rank or 1, len(table.rows), len(table.used)
    found = f"{counted(count, 'column')} of coordinates ({table.listed(table.used)})"
    if count % r:
        raise InvalidInput(f"with rank {r} a row has {r}·m numbers, but the table has {found}")
    if count // r <= r and not options.points:
        raise InvalidInput(f"the subspaces need 0 < r < m, but r = {r} and the table has {found}")
    are_points = r == 1 and not table.bases and table.group is None
    if are_points and count > n and options.origin == "file" and options.transpose is None:
        raise InvalidInput(
            f"there are {count:,} coordinates but only {counted(n, 'row')}; pass --transpose"
            " if each point is a column, or else --no-transpose, which --shrinkage implies"
        )
    return r


def _weights(table: Table, apart: Any, subspaces: int, options: Options) -> Entries | None:
    """One for each row of the table, once those of weight 0 are dropped."""
    if table.weights is not None:
        cells = table.cells([table.weights])
    elif apart is not None:
        cells = weights_array(apart, subspaces)[table.owners, None]
    else:
        return None

    def place(i: int, _: int = 0) -> str:
        return f"the weight of {table.row(i)}"

    cells = nearest_float64(cells, place) if options.float64 else cells
    if table.group is not None or table.bases:
        _, first_rows, positions = np.unique(table.owners, return_index=True, return_inverse=True)
        whole, first = Entries.of(cells[:, 0], lambda _, i: place(i)).whole, first_rows[positions]
        if (differs := (whole != whole[first]).any(axis=1)).any():
            i = int(differs.argmax())
            raise InvalidInput(f"{place(i)} differs from that of {table.row(first[i])}")
    kept, weights = positive_weights(cells[:, 0], len(cells), place, options.irrational)
    table.drop(~np.isin(np.arange(len(cells)), kept), "weight 0")
    return weights


def _centre(table: Table, points: Entries, weights: Entries | None, options: Options) -> Entries:
    center, flag, (n, m) = options.center, options.flag("center"), points.shape
    if np.count_nonzero(np.bincount(table.owners)) < n:
        raise InvalidInput(f"{flag} is for points, with rank 1")
    if isinstance(center, str) and center in ("mean", "median"):
        if center == "median" and points.is_complex and not points.imaginary().zero_vectors().all():
            raise InvalidInput(f"complex numbers have no median; give {flag} mean or a point")
        whole = np.ones(n, object) if weights is None else weights.whole[:, 0]
        return centre.mean(points, whole) if center == "mean" else centre.median(points, whole)
    given = center.split(",") if isinstance(center, str) else center
    if (array := as_array(given, flag)).shape != (m,):
        raise InvalidInput(f"{flag} takes mean, median, or {m} numbers with commas between them")
    if options.float64:
        given = nearest_float64(array[None], lambda _, j: f"{flag}, entry {j + 1}")[0]
    point = point_entries(given, flag, m, table.names and [table.names[j] for j in table.used])
    return Entries.of_fractions(point.numerators, point.denominators.item())


def _zero_rows(table: Table, vectors: Entries, r: int, options: Options) -> Given:
    """The rows to drop, as their subspace has no vector but 0. Without leave to do so, stop."""
    spanning = np.bincount(table.owners.repeat(r), ~vectors.zero_vectors())
    zero: Given = (spanning[table.owners] == 0) & (options.drop_zero_rows or not options.points)
    state = "is zero" if options.center is None else "equals the centre"
    if zero.all():
        raise InvalidInput(f"every row {state}, so none spans a subspace")
    if zero.any() and not options.drop_zero_rows:
        more = f" (the first of {zero.sum()})" if zero.sum() > 1 else ""
        span = "line" if len(vectors) == len(np.unique(table.owners)) else "subspace"
        cause = f"{table.row(int(zero.argmax()))} {state}{more}, so it spans no {span}"
        raise InvalidInput(f"{cause}; pass {options.flag('drop_zero_rows', True)}")
    return zero


def _source(sample: Sample, table: Table, options: Options) -> dict[str, Any]:
    """The account, ready for JSON."""

    def title(j: int) -> str | int:
        return table.names[j] if table.names and table.names[j] else j + 1

    center, dropped = options.center, {why: (at + 1).tolist() for why, at in table.dropped.items()}
    return {
        **{"file": None, "format": options.origin, "array": None},
        **{"n": sample.n, "m": sample.m, "r": sample.r, "field": sample.field},
        "columns": [title(j) for j in table.used],
        "left_out": [{"column": title(j), "why": why} for j, why in table.left_out.items()],
        "weights": options.weights if table.weights is None else title(table.weights),
        "group": None if table.group is None else title(table.group),
        "center": center if isinstance(center, str | None) else ",".join(map(str, center)),
        "dropped_rows": sorted(number for numbers in dropped.values() for number in numbers),
        "dropped_as": dropped,
        "float64": bool(options.float64),
        "notes": table.notes,
    }
