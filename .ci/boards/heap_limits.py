"""Does linreg still fit in the heaps that the docs promise, on the 32-bit board?"""

from __future__ import annotations

from collections.abc import Iterator

from checks import check, finish
from board import Board, compiled
from cut import SOURCE, cut_after
from footprint import CLASSROOM, INTS, SMALL, STREAM, SUMMARY, TIMESTAMPS, WATCHED

DECAY = """
import json
from linreg import LinearRegression
trend, sizes = LinearRegression(), []
for i in range(100000):
    trend.decay(0.99).partial_fit(820000000 + 5 * i, i / 2 + i % 3)
    if i > 0:
        slope = trend.coef_[0]
    if i % 10000 == 9999:
        sizes.append(len(json.dumps(trend.to_dict())))
assert abs(slope - 0.1) < 1e-4 and max(sizes) < 1.02 * sizes[0]
"""
WINDOW = """
from linreg import LinearRegression
def reading(i):
    return [820000000 + 5 * i], [3.7 + i * i % 17 / 100]
window = LinearRegression()
for i in range(100000):
    window.partial_fit(*reading(i))
    if i >= 50:
        window.forget(*reading(i - 50))
        slope = window.coef_[0]
fresh = LinearRegression().fit(*zip(*[[v for v, in reading(i)] for i in range(99950, 100000)]))
assert window.to_dict() == fresh.to_dict() and slope == fresh.coef_[0]
"""
THREE_RATES = """
from linreg import LinearRegressionGD
for rate in 0.001, 0.003, 0.01:
    model = LinearRegressionGD(rate, 1000)
    model.fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26], lambda step, loss: None)
    assert len(model.loss_history_) == 1000
"""
KEPT_LOSSES = """
from array import array
from linreg import descend
losses, steps = array("f", range(1000)), descend([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], 0.05)
for i in range(1000):
    fit, losses[i] = next(steps)
assert abs(losses[-1] - 0.48) < 1e-4
"""


def least_heaps() -> Iterator[bool]:
    small = compiled(cut_after(1))
    cases: list[tuple[str, str | bytes, str, int]] = [
        ("a line, from the source of Part 1", cut_after(1), SMALL, 76),
        ("a line, from the .mpy of Part 1", small, SMALL, 19),
        ("2,000 ints in two arrays", small, INTS.format(n=2000), 36),
        ("the same, with epoch seconds as x", small, TIMESTAMPS.format(n=2000), 37),
        ("a saved stream, from the .mpy of Parts 1 to 3", compiled(cut_after(3)), STREAM, 71),
        ("a summary, from the .mpy of Parts 1 to 4", compiled(cut_after(4)), SUMMARY, 77),
        ("a summary, from the whole .mpy", compiled(SOURCE), SUMMARY, 107),
        ("1,000 steps of descent", compiled(SOURCE), CLASSROOM, 123),
        ("the same, with a callback", compiled(SOURCE), WATCHED, 141),
    ]
    for work, module, program, allowed in cases:
        least = Board(module).least_heap(program, allowed)
        yield check(f"{work}: {least} KiB of {allowed}", least <= allowed)


def long_runs() -> Iterator[bool]:
    board = Board(compiled(SOURCE))
    for work, program in ("a window", WINDOW), ("decay", DECAY):
        yield check(f"100,000 steps of {work} in 113 KiB", board.run(program, 113) is not None)
    yield check("three watched runs in 200 KiB", board.run(THREE_RATES, 200) is not None)
    small = Board(compiled(cut_after(1)))
    yield check("1,000 losses in an array, in 30 KiB", small.run(KEPT_LOSSES, 30) is not None)


if __name__ == "__main__":
    finish(least_heaps(), long_runs())
