"""Rows and columns that may be no data. A rule stops only at what chance cannot explain."""

import re
from decimal import Context

import numpy as np

from schubert_lp.core.entries import Entries
from schubert_lp.core.nested import Given
from schubert_lp.errors import InvalidInput
from schubert_lp.files.cells import counts
from schubert_lp.files.options import Options
from schubert_lp.files.table import PROBE, Table, ranges
from schubert_verify.kernel.arrays import Floats
from schubert_verify.kernel.numbers import quote

_CHANCE = 1e-4  # a coincidence that is less likely than this is none
_FEW, _SEVERAL, _MANY = 3, 6, 20  # values that a strong, a fair and a weak pattern needs
_EVEN = 1.2  # steps within this ratio of one another are steady
_FAR = 2  # times a column's range; a value further outside it is of another kind
_MOST = 3 / 4
_YEARS_FROM = 1000
_NOISE = 1e-15  # relative, in the floats that the rules look at
_TOTAL = r"(?:.* )?(?:sub-?)?totals?|totals? .*|sum|summe|gesamt"
_MIDDLE = r"(?:overall )?(?:mean|average|avg|median|mittelwert)|std|st(?:d|andard)?[. ]*dev\w*"
_AMBIGUOUS = r"s\.?[de]|sem|var|variance|min|minimum|max|maximum|count|n|range|\d\d%"  # SD, Max
SUMMARY = re.compile(rf"\W*(?:({_TOTAL})|({_MIDDLE})|{_AMBIGUOUS})(?: *\(.*| of .*)?\W*", re.I)
_SUMMARY_HINTS = ("total", "sum", "gesamt", "mean", "av", "median", "mittelwert", "std", "dev")
_TIME_WORD = re.compile(r"\b(?:year|yr|month|date)\b", re.IGNORECASE)
_KEY_WORD = re.compile(rf"\b(?:id|index)\b|{_TIME_WORD.pattern}", re.IGNORECASE)
_WRITTEN_DATE = re.compile(r"\d{1,4}[-/.]\w")
_WORD_BREAK = re.compile(r"[_\d]|(?<=[a-z])(?=[A-Z])")
_MONTH = r"(?:0[1-9]|1[012])"
_DATE = re.compile(rf"(?:1[89]|20)\d\d{_MONTH}(?:0[1-9]|[12]\d|3[01])?")
_SLASHED_MONTH = re.compile(rf"(?:19|20)\d\d/{_MONTH}|{_MONTH}/(?:19|20)\d\d")


def _doubt(causes: list[str], without: str, within: str) -> InvalidInput:
    """`without` and `within` are the flags that leave out and keep what is in doubt."""
    it = "them" if len(causes) > 1 else "it"
    leave = f"{without} to leave {it} out, or " if without else ""
    return InvalidInput(f"{', and '.join(causes[:3])}; pass {leave}{within} to keep {it}")


def _stop_at_rows(table: Table, why: dict[int, str], vouched: set[int], options: Options) -> None:
    """Stop if one of the rows with these numbers is still there, unless the user vouches for it."""
    doubted = list(why.keys() - vouched)
    if doubted and (rows := np.flatnonzero(np.isin(table.numbers, doubted))).size:
        listed = ranges(table.numbers[rows])
        causes = [f"{table.row(i)} {why[table.numbers[i]]}" for i in rows[:3]]
        raise _doubt(causes, options.flag("skip_rows", listed), options.flag("keep_rows", listed))


def require_data_labels(table: Table, vouched: set[int], options: Options) -> None:
    """Stop at a row that is labelled as a summary, in any column of text, or as a comment."""
    of_text = [j for j, why in table.left_out.items() if why != "not picked"]
    labels = np.asarray([] if table.rows.labels is None else table.rows.labels, object)
    for column in (labels, *(table.given[j] for j in (*of_text, table.group) if j is not None)):
        if column.dtype == object and not table.bases:
            _stop_at_rows(table, _summaries(column), vouched, options)
    if table.separator is not None and "#" in "".join(labels):
        hashed = [i for i, label in enumerate(labels) if re.match(r"\s*#(?!\d+\s*$)", label)]
        why = dict.fromkeys(hashed, "starts with #, so it may be a comment")
        _stop_at_rows(table, why, vouched, options)


def _summaries(column: Given) -> dict[int, str]:
    labels = [cell if isinstance(cell, str) else "" for cell in column.tolist()]
    if not any(map("\n".join(labels).lower().__contains__, _SUMMARY_HINTS)):
        return {}
    found = {i: match for i, text in enumerate(labels) if (match := SUMMARY.fullmatch(text[:80]))}
    middles = [match[0] for match in found.values() if match[2]]
    # In many rows, "average" is a grade. And SD or Max is a summary only beside a clearer one.
    is_grade = len(set(middles)) == 1 and len(middles) > max(2, len(labels) / 10)
    if any(match[1] for match in found.values()) or (middles and not is_grade):
        return {i: f"is labelled {quote(labels[i])}, like a summary of the others" for i in found}
    return {}


@np.errstate(all="ignore")
def require_data(table: Table, vectors: Entries, vouched: set[int], options: Options) -> None:
    """Stop at a column that may be a key, or at a row whose numbers may be names or a summary."""
    if table.bases or (values := vectors.approx_floats()) is None:
        return
    values, first = values.reshape(len(table.numbers), -1), table.numbers[0]
    if options.columns is None:
        _require_coordinates(table, values, options)
    name = "" if table.rows.labels is None else str(table.rows.labels[first])
    if options.transpose and options.columns is None and (why := _as_key(values[0], name)):
        _stop_at_rows(table, {first: why}, vouched, options)  # the file's first column
    is_text = table.separator is not None and not options.transpose
    is_open = not table.names and options.header is None and first == 0 and 0 not in vouched
    if is_open and (why := _as_header(table, values, is_text)):
        if is_text:
            cause = f"{table.row(0)} {why}, so it may be a header"
            raise InvalidInput(f"{cause}; pass --header or --no-header")
        _stop_at_rows(table, {0: f"{why}, so it may be a header"}, vouched, options)
    n, k = values.shape
    if n > k + 1 > 2:  # with one row more than columns, it is a combination of them in any sample
        for what, share in (("sum", 2), ("mean", n)):
            if (i := _coincidence(values.real, share)) is not None:
                why = f"equals the {what} of the other rows"
                _stop_at_rows(table, {table.numbers[i]: why}, vouched, options)


def _require_coordinates(table: Table, values: Floats, options: Options) -> None:
    reasons = {j: why for j, why in table.suspects.items() if j in table.used}
    may_be_whole = _is_whole(values[:PROBE])
    for at, j in enumerate(table.used[:PROBE]):
        name = table.names[j] if table.names and not table.names[j].isdecimal() else ""
        if all(_SLASHED_MONTH.fullmatch(str(cell).strip()) for cell in table.columns[j][:_MANY]):
            reasons[j] = "may hold months or fractions"
        elif table.names and not table.names[j]:
            reasons[j] = "has no name, so it may be part of an index"
        elif may_be_whole[at] and (why := _as_key(values[:, at], name)):
            reasons.setdefault(j, why)
        elif _TIME_WORD.search(_WORD_BREAK.sub(" ", name)) and _is_in_order(values[:, at].real):
            reasons[j] = "is in order, and is named like a date"
    if reasons:
        causes = [f"column {table.column(j)} {why}" for j, why in sorted(reasons.items())]
        rest = [j for j in table.used if j not in reasons]
        without = options.flag("columns", ranges(rest, table.names)) if rest else ""
        raise _doubt(causes, without, options.flag("columns", ranges(table.used, table.names)))


def _is_whole(values: Floats) -> Given:
    return np.asarray((abs(values - np.rint(values.real)) <= _NOISE * abs(values)).all(axis=0))


def _is_in_order(column: Floats) -> bool:
    steps = np.diff(column)
    return len(column) >= _SEVERAL and bool((steps >= 0).all() or (steps <= 0).all())


def _as_key(column: Floats, name: str) -> str | None:
    """Why a column is more likely a key than a measurement, if it is."""
    if not _is_whole(column):
        return None
    column = np.rint(column.real)
    if counts(column, least=_FEW if name else _SEVERAL):
        return "just counts the rows"
    if len(column) > _FEW and all(_DATE.fullmatch(f"{value:.0f}") for value in column[:PROBE]):
        return "reads as dates, yyyymm or yyyymmdd"
    steps = np.diff(column)
    if len(column) >= _SEVERAL and steps.min() > 0 and (steps == np.median(steps)).mean() > 1 / 2:
        return f"rises in steps of {np.median(steps):g}, so it may number the rows"
    if _KEY_WORD.search(_WORD_BREAK.sub(" ", name)):
        return "holds whole numbers, and is named like an identifier or a date"
    return None


def _as_header(table: Table, values: Floats, is_text: bool) -> str | None:
    """Why the first row may name the columns, as wavelengths, years and pandas' 0,1,2 do."""
    first, below, steps = values[0].real, values[1:PROBE].real, np.diff(values[0].real)
    labels = table.rows.labels
    if is_text and labels is not None and len(below):
        top, *rest = (str(label).strip() for label in labels[:_MANY])
        is_above_dates = all(map(_WRITTEN_DATE.match, rest)) and not _WRITTEN_DATE.match(top)
        if is_above_dates or _KEY_WORD.fullmatch(top):
            return "is labelled like the name of a column"
    if not (len(steps) and len(below)) or first.min() < 0 or values[0].imag.any():
        return None
    if is_text and labels is not None and not labels[0] and all(labels[1:PROBE]):
        return "is the only one without a label"
    if steps.min() <= 0:
        return None
    if is_text and _is_whole(first) and not any("." in column[0] for column in table.columns[-2:]):
        whole = _is_whole(below.reshape(1, -1)).mean()
        like_pandas = first[0] == 0 and (len(steps) > 1 or len(below) > _MANY or not whole)
        if np.rint(steps.max()) == 1 and (like_pandas or first[0] > _YEARS_FROM):
            return "counts up"
        if 1 - whole > _MOST and len(below) >= _SEVERAL:
            return "rises in whole numbers above decimals"
    low, high = below.min(axis=0), below.max(axis=0)
    is_far = (np.maximum(first - high, low - first) > _FAR * (high - low)).mean() >= _MOST
    is_steady = len(steps) > _SEVERAL or (len(first) >= _FEW and steps.max() < _EVEN * steps.min())
    is_scale = is_far and is_steady and len(below) > _FEW
    return "rises steadily, far from the rest" if is_scale else None


def _coincidence(values: Floats, share: int) -> int | None:
    """The row, if any, that is the total of all rows over `share`, to the figures that it shows."""
    n, probe = len(values), np.sort(values[:: len(values) // PROBE + 1], axis=0)
    spread = probe[3 * len(probe) // 4] - probe[len(probe) // 4]
    # A column of a few levels, as in a designed experiment, often holds its own mean.
    varied = 2 * (np.diff(probe, axis=0) > 0).sum(axis=0) >= min(len(probe), _MANY)
    target = values.sum(axis=0) / share
    scale = np.maximum(spread, abs(target)) if share == 2 else spread
    closest = int((abs(values - target) @ (varied / np.where(scale, scale, np.inf))).argmin())
    row = values[closest]
    error = abs(row - target) * share / (share - 1)
    if not row.any() or (error > scale / 2 + abs(target) / 100).any():
        return None
    shown = (Context(prec=14).create_decimal(value).normalize() for value in row.tolist())
    places = np.array([number.as_tuple().exponent for number in shown], float)
    last_place = 10.0 ** np.minimum(places, 0) + 1e-13 * abs(values).max(axis=0)
    slack = n**0.5 if share == 2 else 1  # a total may be taken before its terms are rounded
    odds = np.minimum(np.maximum(2 * error, last_place) / scale, 1)[varied].prod()
    tries = 2 if closest in (0, n - 1) else n
    return closest if (error <= slack * last_place).all() and odds * tries < _CHANCE else None
