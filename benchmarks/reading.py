"""Reading a file exactly, against the estimate of the same data and against other readers."""

import csv
import json
import tempfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd

import schubert_lp as sl
from schubert_lp.cli.common import save_certificate
from schubert_verify import check
from timing import header, row, seconds, show

SIZES = ((100, 4), (100_000, 4), (100_000, 10))


def write_files(points, folder):
    """The same points as several programs save them: name, path and separator."""
    frame = pd.DataFrame(points, columns=[f"x{j}" for j in range(points.shape[1])])
    np.savetxt(folder / "digits.csv", points, fmt="%.17g", delimiter=",")
    np.savetxt(folder / "short.csv", points, fmt="%.3f", delimiter=",")
    np.savetxt(folder / "savetxt.txt", points)
    labelled = frame.set_axis([f"site {i}" for i in range(len(frame))])
    labelled.to_csv(folder / "r.csv", quoting=csv.QUOTE_NONNUMERIC)
    frame.to_csv(folder / "excel.csv", sep=";", decimal=",", index=False)
    frame.to_csv(folder / "packed.csv.gz", index=False)
    frame.to_json(folder / "records.json", orient="records")
    frame.to_parquet(folder / "table.parquet")
    return {
        "17 digits": (folder / "digits.csv", ","),
        "3 decimals": (folder / "short.csv", ","),
        "numpy.savetxt": (folder / "savetxt.txt", " "),
        "quoted labels, as from R": (folder / "r.csv", None),
        "decimal commas": (folder / "excel.csv", None),
        "gzip": (folder / "packed.csv.gz", None),
        "JSON records": (folder / "records.json", None),
        "Parquet": (folder / "table.parquet", None),
    }


def with_fractions(path, separator):
    """The other exact way: the standard library's, which neither checks nor scales the rows."""
    with open(path, newline="") as file:
        return [list(map(Fraction, cells)) for cells in csv.reader(file, delimiter=separator)]


def measure(n, m, folder):
    points = np.random.default_rng(n + m).standard_t(3, (n, m))
    files = write_files(points, folder)
    sample = sl.read_sample(files["17 digits"][0]).sample
    estimate = seconds(lambda: sl.reference_mle(sample), 0.5)
    for name, (path, separator) in files.items():
        ours = seconds(lambda path=path: sl.read_sample(path))
        others = ["", "", ""]
        if separator:
            exact = seconds(lambda a=(path, separator): with_fractions(*a), 0.5)
            floats = seconds(lambda p=path, s=separator: np.loadtxt(p, delimiter=s), 0.5)
            others = [show(exact), f"{exact / ours:.1f}", show(floats)]
        row(f"{n:,} × {m}", name, show(ours), show(estimate), f"{ours / estimate:.2f}", *others)


def measure_certificate(n, m, folder):
    sample = sl.as_sample(np.random.default_rng(n + m).standard_t(3, (n, m)))
    found, path = [], folder / "certificate.json"
    estimate = seconds(lambda: found.append(sl.reference_mle(sample)), 0.5)
    writing = seconds(lambda: save_certificate(path, found[0].certificate))
    checking = seconds(lambda: found.append(check(json.loads(path.read_bytes()))))
    assert found[-1]
    ratios = (f"{time / estimate:.2f}" for time in (writing, checking))
    row(f"{n:,} × {m}", show(estimate), show(writing), show(checking), *ratios)


def measure_options(n, folder):
    """Each way to pick, drop, group and centre, from a file and from a frame."""
    rng = np.random.default_rng(n)
    frame = pd.DataFrame(rng.standard_t(3, (n, 4)), columns=list("abcd"))
    frame = frame.assign(w=rng.integers(0, 4, n // 2).repeat(2), g=np.arange(n) // 2)
    frame.loc[::50, "a"] = np.nan
    frame.to_csv(path := folder / "options.csv", index=False)
    common = {"columns": "a,b,c,d", "weights": "w", "drop_missing": True}
    for extra in ({"skip_rows": "2-9"}, {"center": "mean"}, {"center": "median"}, {"group": "g"}):
        times = [seconds(lambda o=extra: sl.read_sample(path, **common, **o), 0.5)]
        if "group" not in extra:
            times += [seconds(lambda o=extra: sl.as_sample(frame, **common, **o), 0.5)]
        row(f"{n:,} × 4", *(f"`{k}={v!r}`" for k, v in extra.items()), *map(show, times))


def measure_limits(folder):
    """A sample with as many cells as a file may have, and the largest matrix."""
    rng, path = np.random.default_rng(0), folder / "largest.csv"
    for read, shape in ((sl.read_sample, (1_000_000, 10)), (sl.read_matrix, (2000, 2000))):
        np.savetxt(path, rng.standard_normal(shape), "%.6f", ",")
        row(
            f"`{read.__name__}`",
            "{:,} × {:,}".format(*shape),
            show(seconds(lambda r=read: r(path))),
        )


def main():
    header(
        *("n × m", "file", "`read_sample`", "`reference_mle`"),
        "reading ÷ estimate (target: under 1 at 100,000 rows)",
        *("`csv` with `Fraction`", "that ÷ reading (target: 2)", "`numpy.loadtxt` (inexact)"),
    )
    with tempfile.TemporaryDirectory() as folder:
        for n, m in SIZES:
            measure(n, m, Path(folder))
        header("n × m", "with weights and missing cells", "`read_sample`", "`as_sample` of a frame")
        for n in (10_000, 100_000):
            measure_options(n, Path(folder))
        header("At the limit", "Size", "Time")
        measure_limits(Path(folder))
        shares = (f"{step} ÷ estimate (target: under 1)" for step in ("writing", "checking"))
        header("n × m", "`reference_mle`", "writing its certificate", "checking that file", *shares)
        for n, m in SIZES[1:]:
            measure_certificate(n, m, Path(folder))


if __name__ == "__main__":
    main()
