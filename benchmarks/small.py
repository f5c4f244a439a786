"""How fast is each call of small/linreg.py? Ratios of CPU time; below 1, linreg is faster.

It needs nothing but Python.
"""

from __future__ import annotations

import runpy
import statistics
from collections.abc import Callable
from itertools import islice

import tutorial
from common import ROOT, best_times, make_data, print_header, print_row

SMALL = runpy.run_path(str(ROOT / "small" / "linreg.py"))
STEPS = 100


def compare(work: str, peer: str, values: int, *jobs: Callable[[], object]) -> None:
    """Time ours and theirs, each so many times over that they read 100,000 values or more."""
    calls = range(max(100_000 // values, 1))
    batches = [lambda job=job: [job() for _ in calls] for job in jobs]
    ours, theirs = best_times(*batches, repeats=25)
    print_row(work, peer, f"{1000 * ours / len(calls):.3g}", f"{ours / theirs:.2f}")


def line(n: int, offset: float = 0) -> None:
    X, y = make_data(n, 1)
    x = [offset + value for (value,) in X]
    compare(
        f"`fit_line`, {n:,} points" + (f", x near {offset:.0e}" if offset else ""),
        "`statistics`",
        2 * n,
        lambda: SMALL["fit_line"](x, y),
        lambda: statistics.linear_regression(x, y),
    )


def normal_equation(n: int, p: int) -> None:
    X, y = make_data(n, p)
    compare(
        f"`fit_normal_equation`, {n:,} x {p}",
        "tutorial",
        n * p * p,
        lambda: SMALL["fit_normal_equation"](X, y),
        lambda: tutorial.normal_equation(X, y),
    )


def predict(n: int, p: int) -> None:
    X, y = make_data(max(n, 50), p)
    fit, X = SMALL["fit_normal_equation"](X, y), X[:n]
    compare(
        f"`Fit.predict`, {n:,} x {p}",
        "tutorial",
        n * p + 50,
        lambda: fit.predict(X),
        lambda: tutorial.predict(fit.intercept_, fit.coef_, X),
    )


def descent(n: int, p: int) -> None:
    X, y = make_data(n, p)
    compare(
        f"`descend`, {n:,} x {p}, {STEPS} steps",
        "tutorial",
        n * p * STEPS,
        lambda: list(islice(SMALL["descend"](X, y, 0.05), STEPS)),
        lambda: tutorial.descent(X, y, 0.05, STEPS),
    )


if __name__ == "__main__":
    print_header("Work", "Against", "linreg, ms", "Ratio")
    line(100_000)
    line(100_000, 1e9)
    line(100)
    for size in (10_000, 3), (10_000, 10), (30, 3):
        normal_equation(*size)
    for size in (10_000, 10), (1, 3):
        predict(*size)
    for size in (500, 10), (30, 1):
        descent(*size)
