"""On the Cortex-M0, does each call keep to its budget, in the whole file and in every cut?"""

from __future__ import annotations

from collections.abc import Iterator

from checks import check, finish
from cut import PARTS, cut_after
from instructions import costs, window_garbage

# Millions of instructions: about a twentieth above the figures of docs/boards.md.
BUDGETS = {
    "A window step: add, forget, read the slope": 2.15,
    "`fit_line` on 100 points": 1.07,
    "`fit_line` on 60 timestamps": 1.17,
    "A `Fit`'s `predict` of one x": 0.12,  # It takes most in the small library.
    "`LinearRegression` on 5 points": 1.7,
    "`LinearRegression` on 100 points": 7.45,
    "`SimpleLinearRegression` on 100 points": 1.56,
    "A model's `predict` of one x": 0.31,
    "`summary`": 5.5,
    "A further `predict_interval`": 0.89,
    "A decay step: decay, add, read the slope": 3.45,
}
MOST_GARBAGE = 34_000  # bytes


def calls(part: int) -> Iterator[bool]:
    for work, (count, _) in costs(cut_after(part), part).items():
        title = f"up to Part {part}: {work}: {count / 1e6:.2f} million of {BUDGETS[work]}"
        yield check(title, count <= BUDGETS[work] * 1e6)


def garbage() -> Iterator[bool]:
    found = window_garbage()
    yield check(
        f"a window step allocates {found:,} bytes of {MOST_GARBAGE:,}", found <= MOST_GARBAGE
    )


if __name__ == "__main__":
    finish(*map(calls, range(1, PARTS + 1)), garbage())
