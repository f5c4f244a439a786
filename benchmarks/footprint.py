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
CLASSROOM = """
from linreg import LinearRegressionGD
model = LinearRegressionGD(0.01, 1000).fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26])
assert len(model.loss_history_) == 1000 and abs(model.intercept_ - 2.878917) < 1e-3
"""
DEFAULT_DESCENT = """
from linreg import LinearRegressionGD
model = LinearRegressionGD().fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26])
assert model.converged_ and abs(model.intercept_ - 3) < 1e-3
"""
PLOT = FIT + "import linreg; linreg.plot([1.5, 2.1, 3.3], [2.2, 4.1, 5.3], model)"
ROWS = """
import linreg
x = [0.37 * i + 1.1 for i in range(%d)]
y = [2.5 * v + v %% 1 for v in x]
assert abs(linreg.%s().fit(x, y).coef_[0] - 2.5) < 0.1
"""
WORK = {  # What is run on a cut, from each of these parts on.
    1: ("fit_line, score", SMALL),
    2: ("fit a line, score", LINE),
    3: ("fit, stream, decay, save", STREAM),
    4: ("fit, print a summary", SUMMARY),
}
MODELS = "LinearRegression", "SimpleLinearRegression", "LinearRegressionGD"


def most_rows(board: Board, model: str, kib: int) -> int:
    rows = 0
    while board.run(ROWS % (rows + 50, model), kib) is not None:
        rows += 50
    return rows


def main() -> None:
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
    print_row("Default descent", whole.least_heap(DEFAULT_DESCENT))
    print_row("A plot", whole.least_heap(PLOT))

    print_header("Most rows for fit", "120 KiB", "200 KiB")
    for model in MODELS:
        print_row(model, most_rows(whole, model, 120), most_rows(whole, model, 200))
    print(f"\nlinreg.mpy has {len(mpy):,} bytes")


if __name__ == "__main__":
    main()
