"""Which rows of a table are read, and which columns are coordinates, labels, weights or groups."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from schubert_lp.errors import InvalidInput
from schubert_lp.files.cells import UNITS, counts, is_absent, kind
from schubert_lp.files.options import Choices, Options
from schubert_lp.files.table import PROBE, RowLabels, Table, abridged, shown
from schubert_verify.kernel.numbers import quote

_SAVED_INDEX = re.compile(r"Unnamed: 0(\.\d+)?")  # the name that pandas reads it back with
_SPAN = re.compile(r"([0-9]{1,9})(?:[-:]([0-9]{1,9}))?")


def pick(choices: Choices, names: Sequence[str], count: int, noun: str) -> list[int]:
    """The rows or columns with these names, numbers from 1, or ranges such as `2-5`."""
    if isinstance(choices, str):
        choices = [choices] if choices in names else choices.split(",")
    picked: list[int] = []
    for choice in choices if isinstance(choices, Iterable) else [choices]:
        text, found = str(choice).strip(), []
        span = _SPAN.fullmatch(text)
        # Messages give a row by its number, which a label that is a number must not override.
        if isinstance(choice, str) and text and not (span and noun == "row"):
            found = [j for j, name in enumerate(names) if name == text]
            found = found or [j for j, name in enumerate(names) if name.lower() == text.lower()]
        if len(found) > 1 and noun == "column":
            raise InvalidInput(f"{len(found)} columns are named {quote(text)}; pick by number")
        if not found and span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= count:
            found = list(range(int(span[1]) - 1, int(span[2] or span[1])))
        if not found:
            known = f"1 to {count} and named {abridged(names, 12)}" if names else f"1 to {count}"
            raise InvalidInput(f"no {noun} is {quote(text)}; they are numbered {known}")
        picked += found
    return picked


def pick_rows(table: Table, choices: Choices) -> list[int]:
    if choices is None:
        return []
    labels = [] if table.rows.labels is None else table.rows.labels
    return pick(choices, [str(label).strip() for label in labels], len(table.rows), "row")


def sort_columns(table: Table) -> None:
    """Use the columns of numbers, and leave out the others. The first of those labels the rows.

    Far inside a very wide table every column is read as numbers, so that text there is an error.
    """
    width = len(table.columns)
    seen = [] if table.bases else [j for j in range(width) if not PROBE <= j < width - PROBE]
    reasons = {j: why for j in seen if (why := _why_no_coordinate(table, j))}
    numbers = [j for j in range(width) if j not in reasons] or [0]
    # Among the numbers, an empty column is no margin: it may have lost its values.
    among = range(numbers[0], numbers[-1])
    table.left_out = {j: why for j, why in reasons.items() if why != "empty" or j not in among}
    table.used = [j for j in range(width) if j not in table.left_out]
    for j, why in reasons.items():
        if table.rows.labels is None and why != "empty" and not counts(table.given[j], 3):
            table.rows.labels = table.given[j].copy()


def _why_no_coordinate(table: Table, j: int) -> str | None:
    column, name = table.columns[j], table.names[j] if table.names else None
    if column.dtype == object and not name and all(kind(cell) == "blank" for cell in column):
        return "empty"
    if (name == "" and j == 0) or _SAVED_INDEX.fullmatch(name or ""):
        return "row names"
    if column.dtype != object:
        return None if column.dtype.kind in "iufc" or j in table.suspects else "labels"
    probe = [*column[:PROBE], *column[PROBE :: len(column) // PROBE + 1]]
    if "number" in map(kind, probe):
        return None  # a bad cell is found when it is read
    found = [kind(cell) for cell in probe if str(cell).strip() not in UNITS]
    return "labels" if found.count("word") > found.count("nearly") else None


def choose(table: Table, options: Options) -> None:
    """Drop the rows and pick the columns that the options ask for."""
    sort_columns(table)
    if options.skip_rows is not None:
        table.drop(np.isin(table.numbers, pick_rows(table, options.skip_rows)), "skipped")
        sort_columns(table)
    table.weights = _one_column(table, options.weights, options.flag("weights"))
    table.group = _one_column(table, options.group, options.flag("group"))
    others = {table.weights: "weights", table.group: "the group"}
    used = [j for j in table.used if j not in others]
    if options.columns is not None:
        used = pick(options.columns, table.names, len(table.columns), "column")
        if len(set(used)) < len(used):
            raise InvalidInput(f"{options.flag('columns')} picks a column twice")
        for j, what in others.items():
            if j is not None and j in used:
                raise InvalidInput(f"column {table.column(j)} cannot be {what} and a coordinate")
        if 0 in used and table.left_out.get(0) == "row names":
            raise InvalidInput(
                f"{options.flag('columns')} picks column 1, which has no name, so it holds R's or"
                " pandas' row names; the others are numbered from 2"
            )
    if not used:
        raise InvalidInput("no column of numbers is left to be a coordinate")
    unused = sorted(set(range(len(table.columns))) - {*used, *others})
    reasons = {j: table.left_out.get(j, "not picked") for j in unused}
    table.used, table.left_out = used, {j: why for j, why in reasons.items() if why != "empty"}


def _one_column(table: Table, choice: Choices, flag: str) -> int | None:
    if choice is None:
        return None
    picked = pick(choice, table.names, len(table.columns), "column")
    if len(picked) != 1:
        raise InvalidInput(f"{flag} takes one column")
    return picked[0]


def group_rows(table: Table, j: int, options: Options) -> RowLabels:
    """Give the rows with one label to one subspace, in the order in which the labels appear."""
    if table.bases or options.rank not in (None, 1):
        raise InvalidInput("--group needs a table with one vector in each row, and no --rank")
    keys = [cell.strip() if isinstance(cell, str) else cell for cell in table.columns[j].tolist()]
    for i, key in enumerate(keys):
        if kind(key) == "blank":
            raise InvalidInput(f"{table.place(i, j)}: the group is empty; fill it in for every row")
    numbering = {key: number for number, key in enumerate(dict.fromkeys(keys))}
    table.owners = np.array([numbering[key] for key in keys])
    return RowLabels(range(1, len(numbering) + 1), list(numbering))


def drop_missing(table: Table) -> None:
    """Drop each subspace that lacks a coordinate or its weight."""
    numeric = [table.columns[j] for j in (*table.used, table.weights) if j is not None]
    gaps = [list(map(is_absent, c)) if c.dtype == object else c != c for c in numeric]  # NaN != NaN
    table.drop(np.isin(table.owners, table.owners[np.any(gaps, axis=0)]), "missing")


def transposed(table: Table) -> Table:
    """The table whose rows are this one's columns of numbers."""
    sort_columns(table)
    if not table.used:
        raise InvalidInput("no column holds numbers")
    labels = () if table.rows.labels is None else table.rows.labels
    names = [shown(label) or i for i, label in enumerate(labels, 1)]
    titles = [table.names[j] for j in table.used] if table.names else None
    turned = Table(table.cells(table.used), names)
    turned.rows = RowLabels([j + 1 for j in table.used], titles, "file column")
    notes = [f"column {table.column(j)} left out ({why})" for j, why in table.left_out.items()]
    turned.separator, turned.notes = table.separator, [*table.notes, *notes, "transposed"]
    return turned
