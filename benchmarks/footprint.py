"""How small a heap does linreg need on a 32-bit board, and how many rows can it fit there?"""

from __future__ import annotations

from board import Board, compiled
from common import print_header, print_row
from cut import PARTS, SOURCE, cut_after

SMALL = """
from linreg import fit_line
x, y = [1.5, 2.1, 3.3, 4.2, 5.9], [2.2, 4.1, 5.3, 4.4, 5.7]
print(fit_line(x, y).score(x, y))
"""
LINE = """
from linreg import SimpleLinearRegression
x, y = [1.5, 2.1, 3.3, 4.2, 5.9], [2.2, 4.1, 5.3, 4.4, 5.7]
print(SimpleLinearRegression().fit(x, y).score(x, y))
"""
FIT = """
from linreg import LinearRegression
model = LinearRegression().fit([1.5, 2.1, 3.3, 4.2, 5.9], [2.2, 4.1, 5.3, 4.4, 5.7])
print(model.predict(3))
"""
STREAM = f"""{FIT}
import json
model.partial_fit(6.4, 6.1).forget(1.5, 2.2).decay(0.99).partial_fit(7.2, 6.8)
saved = json.dumps(model.to_dict())
assert LinearRegression.from_dict(json.loads(saved)).coef_ == model.coef_
"""
SUMMARY = FIT + "print(model.summary())"
STEPS = """
from linreg import LinearRegressionGD
model = LinearRegressionGD(0.01, 1000).fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26]{callback})
assert len(model.loss_history_) == 1000 and abs(model.intercept_ - 2.878917) < 1e-3
"""
CLASSROOM = STEPS.format(callback="")
WATCHED = STEPS.format(callback=", lambda step, loss: None")
DEFAULT_DESCENT = """
from linreg import LinearRegressionGD
model = LinearRegressionGD().fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26])
assert model.converged_ and abs(model.intercept_ - 3) < 1e-3
"""
PLOT = FIT + "import linreg; linreg.plot([1.5, 2.1, 3.3], [2.2, 4.1, 5.3], model)"
POINTS = """
from array import array
from linreg import fit_line
x, y = array("{code}", range({{n}})), array("{y_code}", range({{n}}))
for i in range({{n}}):
    x[i], y[i] = {start} + 10 * i, 400 + 3 * i // 2
assert abs(fit_line(x, y).slope - 0.15) < 0.01
"""
FLOATS = """
from linreg import *
x = [0.37 * i + 1.1 for i in range({n})]
y = [2.5 * v + v % 1 for v in x]
"""
TWO_FEATURES = FLOATS + "x = [[v, v % 1] for v in x]\n"
INTS = POINTS.format(code="i", y_code="h", start=0)
TIMESTAMPS = POINTS.format(code="i", y_code="h", start=1790000000)
SMALL_WORK = {
    '`fit_line`, ints in an `array("i")` and an `array("h")`': INTS,
    "The same, with epoch seconds as x": TIMESTAMPS,
    '`fit_line`, floats in two `array("f")`s': POINTS.format(code="f", y_code="f", start=0.5),
    "`fit_line`, floats in two lists": FLOATS + "fit_line(x, y)",
    "`fit_line` and its `score`, the same": FLOATS + "fit_line(x, y).score(x, y)",
    "`fit_normal_equation`, two float features": TWO_FEATURES + "fit_normal_equation(x, y)",
    "`descend`, the same": TWO_FEATURES + "list(zip(range(5), descend(x, y, 1e-9)))",
}
HEAPS = 30, 60, 90, 120, 200
WORK = {  # What is run on a cut, from each of these parts on.
    1: ("fit_line, score", SMALL),
    2: ("fit a line, score", LINE),
    3: ("fit, stream, decay, save", STREAM),
    4: ("fit, print a summary", SUMMARY),
}
MODELS = "LinearRegression", "SimpleLinearRegression", "LinearRegressionGD"


def most_rows(board: Board, program: str, kib: int) -> int:
    """Count up in steps of a twentieth or so, to the first failure."""
    rows, step = 0, 10
    while board.run(program.format(n=rows + step), kib) is not None:
        rows += step
        step = 10 if rows < 200 else 50 if rows < 2000 else 100 if rows < 5000 else 500
    return rows


def small_library() -> None:
    board = Board(compiled(cut_after(1)))
    print_header("Most rows, with the small .mpy", *[f"{kib} KiB" for kib in HEAPS])
    for work, program in SMALL_WORK.items():
        print_row(work, *[f"{most_rows(board, program, kib):,}" for kib in HEAPS])


def main() -> None:
    small_library()
    print_header("Through part", "Lines", "Work", "Source, KiB", ".mpy, KiB", "With -O3, KiB")
    for part in range(1, PARTS + 1):
        work, program = WORK[max(first for first in WORK if first <= part)]
        source = cut_after(part)
        boards = Board(source), Board(compiled(source)), Board(compiled(source, "-O3"))
        print_row(part, source.count("\n"), work, *[board.least_heap(program) for board in boards])

    mpy = compiled(SOURCE)
    whole = Board(mpy)
    print_header("On a few rows, with the whole .mpy", "KiB")
    print_row("1,000 classroom steps", whole.least_heap(CLASSROOM))
    print_row("The same, with a callback", whole.least_heap(WATCHED))
    print_row("Default descent", whole.least_heap(DEFAULT_DESCENT))
    print_row("A plot", whole.least_heap(PLOT))

    print_header("Most rows for fit", "120 KiB", "200 KiB")
    for model in MODELS:
        program = f"{FLOATS}assert abs({model}().fit(x, y).slope - 2.5) < 0.1"
        print_row(model, most_rows(whole, program, 120), most_rows(whole, program, 200))
    print(f"\nlinreg.mpy has {len(mpy):,} bytes")


if __name__ == "__main__":
    main()
