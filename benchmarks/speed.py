"""How fast are the models beside other code? Ratios of CPU time; below 1, linreg is faster."""

from __future__ import annotations

import math
import py_compile
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import mpmath
import plain
import tutorial
from common import best_times, make_data, print_header, print_row
from cut import SOURCE
from runstats.core import Regression

from linreg import LinearRegression, LinearRegressionGD, SimpleLinearRegression

Job = Callable[[], object]
POINTS = "x = [i / 7 for i in range(100)]; y = [2 * v + v % 1 for v in x]\n"


def compare(work: str, peer: str, ours: Job, theirs: Job, repeats: int = 15) -> None:
    show(work, peer, *best_times(ours, theirs, repeats=repeats))


def show(work: str, peer: str, ours: float, theirs: float) -> None:
    print_row(work, peer, f"{1000 * ours:.1f}", f"{1000 * theirs:.1f}", f"{ours / theirs:.3f}")


def line(work: str, offset: float) -> None:
    X, y = make_data(100_000, 1)
    x = [offset + row[0] for row in X]
    compare(
        work,
        "`statistics`",
        lambda: SimpleLinearRegression().fit(x, y),
        lambda: statistics.linear_regression(x, y),
        repeats=60,
    )


def normal_equation(p: int) -> None:
    X, y = make_data(10_000, p)
    compare(
        f"Normal equation, 10,000 x {p}",
        "plain floats",
        lambda: LinearRegression().fit(X, y),
        lambda: plain.normal_equation(X, y),
    )


def high_precision() -> None:
    X, y = make_data(1_000, 10)
    compare(
        "Normal equation, 1,000 x 10",
        "mpmath `qr_solve`",
        lambda: LinearRegression().fit(X, y),
        lambda: mpmath.qr_solve(mpmath.matrix([[1, *row] for row in X]), mpmath.matrix(y)),
        repeats=3,
    )


def descent() -> None:
    X, y = make_data(500, 10, shared=0.9)
    compare(
        "Default descent, 500 x 10",
        "1,000 plain steps",
        lambda: LinearRegressionGD().fit(X, y),
        lambda: plain.descent(X, y, 0.05, 1000),
        repeats=5,
    )


def predict() -> None:
    X, y = make_data(10_000, 10)
    model = LinearRegression().fit(X, y)
    coef, intercept = model.coef_, model.intercept_
    compare(
        "`predict`, 10,000 x 10",
        "plain floats",
        lambda: model.predict(X),
        lambda: [intercept + plain.dot(coef, row) for row in X],
    )
    compare(
        "The same",
        "tutorial",
        lambda: model.predict(X),
        lambda: tutorial.predict(intercept, coef, X),
    )


def stream() -> None:
    X, y = make_data(1_000, 1)
    points = [(x, v) for (x,), v in zip(X, y)]
    ours, theirs = LinearRegression().fit(X, y), Regression(points)
    compare(
        "Add one point, 1,000 times",
        "`runstats.core`",
        lambda: [ours.partial_fit(x, v) for x, v in points],
        lambda: [theirs.push(x, v) for x, v in points],
    )
    compare(
        "The same, and read the slope",
        "`runstats.core`",
        lambda: [ours.partial_fit(x, v).coef_[0] for x, v in points],
        lambda: [theirs.push(x, v) or theirs.slope() for x, v in points],
    )


def wide_ranges() -> None:
    X, y = make_data(300, 60)
    tiny = [[1e-300, *X[0][1:]], *X[1:]]
    kernels = [[math.exp(-((i / 5 - k) ** 2) / 2) for k in range(60)] for i in range(300)]
    ordinary, *others = best_times(
        lambda: LinearRegression().fit(X, y),
        lambda: LinearRegression().fit(tiny, y),
        lambda: LinearRegression().fit(kernels, y),
        repeats=5,
    )
    for work, time in zip(["with one value of 1e-300", "of Gaussian kernels"], others):
        show(f"300 x 60 {work}", "ordinary values", time, ordinary)


def whole_process(work: str, compiled: bool) -> None:
    def children() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linreg.py").write_text(SOURCE)
        if compiled:
            py_compile.compile(str(Path(folder, "linreg.py")))

        def run(code: str) -> Job:
            command = [sys.executable, "-B", "-c", POINTS + code]
            return lambda: subprocess.run(command, cwd=folder, check=True)

        ours = run("import linreg; linreg.LinearRegression().fit(x, y)")
        theirs = run("import numpy; numpy.polyfit(x, y, 1)")
        show(work, "NumPy", *best_times(ours, theirs, clock=children))


if __name__ == "__main__":
    print_header("Work", "Against", "linreg, ms", "Other, ms", "Ratio")
    line("`SimpleLinearRegression`, 100,000 points", 0)
    line("The same, x near 1e9", 1e9)
    for features in (3, 10, 30):
        normal_equation(features)
    high_precision()
    descent()
    whole_process("Start, import, fit 100 points", compiled=True)
    whole_process("The same, with no cached bytecode", compiled=False)
    predict()
    stream()
    wide_ranges()
