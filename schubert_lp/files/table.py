"""The table that every format becomes, and how messages name its rows and columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from schubert_lp.core.nested import Given, joined
from schubert_lp.core.sample import row_name
from schubert_lp.errors import InvalidInput
from schubert_verify.kernel import limits
from schubert_verify.kernel.arrays import Indices

FILE_BYTES = 2**28  # in one file, and in what a compressed one unpacks to
CELLS = limits.ENTRIES + 10_000  # leaves room for a title and a header
WIDTH = 2**20  # columns
PROBE = 200  # rows that are looked at to find the separator, the header and the labels


class Numeral(str):
    """A decimal that its format declares to be a number, so no rule of spelling touches it."""

    __slots__ = ()


@dataclass
class RowLabels(Sequence[str]):
    """What leads to a row besides its number: its label, and its place in the file."""

    places: Sequence[int]  # such as 7, for line 7
    labels: Sequence[object] | Given | None = None
    unit: str = "array row"

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, number: int) -> str:  # type: ignore[override]
        label = "" if self.labels is None else shown(self.labels[number])
        if self.places[number] == number % len(self) + 1 and "column" not in self.unit:
            return label
        return f"{label}, {self.unit} {self.places[number]}".removeprefix(", ")


class Table:
    """Typed columns, and what has been taken from them so far.

    A column's dtype is its type: whole numbers, floats of one width, dates, or objects. Among
    objects, only a plain `str` is text.
    """

    def __init__(self, columns: Sequence[Given] | Given, names: Any = None, labels: Any = None):
        if not len(columns) or not len(columns[0]):
            raise InvalidInput("the table is empty")
        require_room(len(columns), WIDTH, "columns")
        self.given = self.columns = columns  # `given` keeps the rows that are dropped
        self.names = [] if names is None else list(map(str, names))
        self.rows = RowLabels(range(1, len(columns[0]) + 1), labels)  # as given, with none dropped
        self.numbers = np.arange(len(self.rows))  # where each row that is left is in `rows`
        self.owners = self.numbers  # and the subspace that it belongs to
        self.bases = False  # whether each row is one vector of a basis, which has one number
        self.separator: str | None = None  # of a text; empty for a sheet
        self.suspects: dict[int, str] = {}  # columns whose type casts doubt on them, and why
        self.notes: list[str] = []
        self.used: list[int] = []  # the columns of coordinates
        self.weights: int | None = None  # the column of weights
        self.group: int | None = None
        self.left_out: dict[int, str] = {}  # the other columns, and why
        self.dropped: dict[str, Indices] = {}  # rows, by reason

    @classmethod
    def of_bases(cls, bases: Given | list[Given]) -> Self:
        """From an array (n, r, m), or a list of arrays (r, m)."""
        vectors = joined(bases) if isinstance(bases, list) else bases.reshape(-1, bases.shape[-1])
        ranks = list(map(len, bases)) if isinstance(bases, list) else bases.shape[1]
        table = cls(vectors.T.astype(object) if vectors.dtype.kind == "U" else vectors.T)
        table.rows, table.bases = RowLabels(range(1, len(bases) + 1)), True
        table.numbers = table.owners = np.arange(len(bases)).repeat(ranks)
        return table

    def cells(self, columns: Sequence[int]) -> Given:
        """These columns side by side, with no entry rounded. Machine numbers are copied."""
        if not isinstance(self.columns, np.ndarray):
            return joined([self.columns[j][:, None] for j in columns], axis=1)
        is_all = self.columns.dtype == object and list(columns) == list(range(len(self.columns)))
        return self.columns.T if is_all else self.columns.T.take(columns, axis=1)

    def drop(self, goes: Given, why: str) -> None:
        if goes.all():
            raise InvalidInput(f"every row is dropped as {why}, so none is left")
        if goes.any():
            self.dropped[why] = np.unique(self.numbers[goes])
            self.columns = [column[~goes] for column in self.columns]
            self.numbers, self.owners = self.numbers[~goes], self.owners[~goes]

    def row(self, i: int) -> str:
        return f"row {row_name(self.rows, int(self.numbers[i]))}"

    def column(self, j: int) -> str:
        return (shown(self.names[j]) or f"no. {j + 1}") if self.names else str(j + 1)

    def place(self, i: int, j: int) -> str:
        return f"{self.row(i)}, column {self.column(j)}"

    def listed(self, columns: Sequence[int]) -> str:
        if not self.names:
            return ranges(columns).replace(",", ", ")
        names = [self.column(j) for j in columns]
        return ", ".join(names if len(names) <= 12 else [*names[:9], "...", names[-1]])


def require_room(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InvalidInput(f"the number of {what} is over the limit of {limit:,}")


def shown(label: object) -> str:
    """A name or a label from the user's data, short and safe to print on one line."""
    text = " ".join(str(label).split())
    text = text if len(text) <= 40 else text[:37] + "..."
    return text if text.isprintable() else "".join(c if c.isprintable() else "?" for c in text)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def abridged(items: Sequence[Any] | Given, most: int, name: Callable[[Any], str] = shown) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(name, items[:most])) + more


def ranges(indices: Sequence[int] | Indices, names: Sequence[str] = ()) -> str:
    """Indices as the flags take them, such as `1-3,5`, or `5-5` if 5 is one of these names."""
    runs = np.split(np.add(indices, 1), np.flatnonzero(np.diff(indices) != 1) + 1)
    return ",".join(
        f"{run[0]}-{run[-1]}" if len(run) > 1 or str(run[0]) in names else str(run[0])
        for run in runs
    )
