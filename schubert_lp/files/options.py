"""What the user said about a table, and how a message tells them to say more."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from schubert_lp.errors import one_of, whole_number
from schubert_lp.files.table import WIDTH
from schubert_verify.kernel.integers import PARTS

Choice = str | int  # a name, a number from 1, or a range such as "2-5"
Choices = Choice | Sequence[Choice] | None


@dataclass(kw_only=True)
class Options:
    """The arguments of `read_sample` and `as_sample`. None leaves a question to the data."""

    origin: str = "file"  # or "frame", "array" or "matrix"
    rank: int | None = None
    field: str | None = None
    columns: Choices = None
    weights: Choice | None = None
    group: Choice | None = None
    center: Any = None
    skip_rows: Choices = None
    keep_rows: Choices = None
    drop_missing: bool = False
    drop_zero_rows: bool = False
    transpose: bool | None = None
    float64: bool = False
    header: bool | None = None
    decimal: str | None = None
    decimal_if_in_doubt: str | None = None  # for a file that goes with the one it was given for
    points: bool = False
    irrational: bool = False

    def __post_init__(self) -> None:
        if self.rank is not None:
            self.rank = whole_number(self.rank, "the rank", 1, WIDTH)
        if self.field is not None:
            one_of(self.field, "field", PARTS)
        if self.decimal is not None:
            one_of(self.decimal, "decimal", ("point", "comma"))

    def flag(self, keyword: str, value: str | bool = "") -> str:
        """An option as this user would write it, such as `--skip-rows 3`."""
        if self.origin in ("frame", "array"):
            return f"{keyword}={value!r} to as_sample" if value else f"`{keyword}`"
        return f"--{keyword.replace('_', '-')} {'' if value is True else value}".rstrip()
