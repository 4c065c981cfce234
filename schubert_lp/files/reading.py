"""A sample from a file, with an account of how it was read."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from schubert_lp.core.nested import Given
from schubert_lp.core.sample import Sample, row_name
from schubert_lp.errors import InvalidInput
from schubert_lp.files.building import build
from schubert_lp.files.choosing import transposed
from schubert_lp.files.formats import Source, file_name, opened
from schubert_lp.files.json_arrays import complex_pairs
from schubert_lp.files.options import Choice, Choices, Options
from schubert_lp.files.table import Table, abridged, shown


@dataclass(frozen=True, eq=False, repr=False)
class Reading(Sample):
    """A sample whose `str` says how its file was read. It goes wherever a sample does."""

    account: str = ""

    @property
    def sample(self) -> Sample:
        return Sample(**_attributes(self))

    def __str__(self) -> str:
        return self.account

    __repr__ = __str__


def _attributes(sample: Sample) -> dict[str, Any]:
    return {item.name: getattr(sample, item.name) for item in fields(Sample)}


def read_sample(
    path: Source,
    rank: int | None = None,
    *,
    field: str | None = None,
    columns: Choices = None,
    weights: Choice | None = None,
    group: Choice | None = None,
    center: Any = None,
    skip_rows: Choices = None,
    keep_rows: Choices = None,
    drop_missing: bool = False,
    drop_zero_rows: bool = False,
    transpose: bool | None = None,
    float64: bool = False,
    array: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    points: bool = False,
) -> Reading:
    """Read a sample from a file, or from standard input if `path` is `-`.

    Each row holds one subspace: its `rank` basis vectors, one after another. The rank is 1 unless
    it is given, or the file holds bases. Each keyword is the command's flag of the same name;
    `array` also picks a sheet, and `points` is as in `as_sample`. Where the file is ambiguous,
    `InvalidInput` names the flag that settles it.
    """
    options = Options(
        rank=rank,
        field=field,
        columns=columns,
        weights=weights,
        group=group,
        center=center,
        skip_rows=skip_rows,
        keep_rows=keep_rows,
        drop_missing=drop_missing,
        drop_zero_rows=drop_zero_rows,
        transpose=transpose,
        float64=float64,
        header=header,
        decimal=decimal,
        points=points,
    )
    if not isinstance(weights, str | int | None):
        raise InvalidInput("weights names a column; pass numbers to the estimate's own `weights`")
    with opened(path, decimal) as contents:
        name = contents.name(array, besides=weights)
        table = _table(contents.load(name, header), contents.format, options)
        apart = None
        if weights and isinstance(weights, str) and weights in contents.arrays:
            cells = contents.cells(weights)
            apart = cells.ravel() if cells.size in cells.shape else cells
        sample = build(table, options, apart)
    attributes = _attributes(sample)
    attributes["source"].update(file=file_name(path), format=contents.format, array=name or None)
    return Reading(**attributes, account=_account(attributes["source"], sample.ranks, table))


def _table(found: Table | Given, form: str, options: Options) -> Table:
    """A table with one row for each subspace, or for each vector of a basis."""
    if not isinstance(found, Table):
        if form == "json" and found.shape[-1] == 2 and found.ndim in (3, 4):
            if found.ndim == 3 and options.rank is None and options.field == "complex":
                raise InvalidInput("its pairs may be complex numbers or planes; pass --rank 1 or 2")
            found = complex_pairs(found) if found.ndim == 4 or options.rank == 1 else found
        found = found[:, None] if found.ndim == 1 and options.points else found
        if found.ndim not in (2, 3) or not found.size:
            raise InvalidInput(f"the array has shape {found.shape}, not (n, m) or (n, m, r)")
        if found.ndim == 3:
            return _stacked_bases(found, options)
        found = Table(found.T)
    if found.bases and (options.rank or options.transpose):
        raise InvalidInput("it is a list of bases of different ranks; drop --rank and --transpose")
    return transposed(found) if options.transpose else found


def _stacked_bases(array: Given, options: Options) -> Table:
    bases = np.moveaxis(array, -1, 0) if options.transpose else array
    _, m, r = bases.shape
    if r >= m or options.rank not in (None, r):
        raise InvalidInput(
            f"the array has shape {array.shape}, so m = {m} and r = {r}, but r must be"
            f" {'less than m' if r >= m else options.rank}; the axes are (n, m, r), or (m, r, n)"
            " with --transpose"
        )
    table = Table.of_bases(bases.transpose(0, 2, 1))
    table.notes = ["axes (m, r, n)" if options.transpose else "axes (n, m, r)"]
    return table


def _account(source: dict[str, Any], ranks: tuple[int, ...], table: Table) -> str:
    """What `source` says, in words."""
    columns_by_reason: dict[str, list[int]] = {}
    for j, why in table.left_out.items():
        columns_by_reason.setdefault(why, []).append(j)
    left_out = [f"{table.listed(columns)} ({why})" for why, columns in columns_by_reason.items()]
    lines = {
        "columns used": table.listed(table.used),
        "left out": "; ".join(left_out) or "none",
        "weights": shown(source["weights"] or ""),
        "group": shown(source["group"] or ""),
        "centre": shown(source["center"] or ""),
    }
    for why, rows in table.dropped.items():
        lines[f"dropped as {why}"] = abridged(rows, 5, lambda i: f"row {row_name(table.rows, i)}")
    rounded = ["numbers rounded to float64"] if source["float64"] else []
    lines["notes"] = "; ".join(table.notes + rounded)
    name = f"{source['file']} ({shown(source['array'])})" if source["array"] else source["file"]
    sizes = f"n = {source['n']}, m = {source['m']}, r = {' and '.join(map(str, ranks))}"
    details = "".join(f"\n  {key}: {value}" for key, value in lines.items() if value)
    return f"read {name}: {sizes}, {source['field']}{details}"
