"""Do the recipes, as their pages have them, hold in a board's floats on long data far from 0?"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from checks import check, finish
from board import Board
from pages import examples, program
from programs import BOARDS, PART_1, moment

# The data are made by the same lines here and on a board, and 22-bit floats hold them exactly.
MAKERS = """
from array import array
from linreg import fit_line

def noise(i, size):
    return (i * i * 7919 + i * 104729) % 10007 * size // 10007

def held(code, n, value):
    values = array(code, range(n))
    for i in range(n):
        values[i] = value(i)
    return values
"""
READINGS = {  # the number of rows, y's type code, and its value in row i
    "1,440 pressures": (1440, "f", "101325 + (i // 8 + noise(i, 350)) / 32"),
    "16,000 pressures": (16000, "f", "101325 - (i // 90 + noise(i, 350)) / 32"),
    "16,000 pressures on a line": (16000, "f", "101325 + (i + noise(i, 999)) / 32"),
    "pressures after a first 0": (16000, "f", "i and 101325 + noise(i, 350) / 32"),
    "4,000 counts as floats": (4000, "f", "8400000 + 4 * (i // 300 + noise(i, 25))"),
    "4,000 counts as ints": (4000, "i", "8400000 + i // 800 + noise(i, 9)"),
    "epoch seconds as y": (4000, "i", "1790000000 + i // 100 + noise(i, 50)"),
}
CLOCKS = {  # what it reads at first, the true time then, and the number of hours
    "never set": (0, 820000030, 3),
    "never set, for a year": (0, 1790000030, 8760),
    "set, for a year": (1790000000, 1790000100, 8760),
    "counting from 2000": (820000000, 820000030 + 946684800, 500),
    "years ahead": (1790000000, 820000030, 500),
}
LOWERED = """
from linreg import Fit, fit_line
line = fit_line([8400000, 8402100, 8404200], [0, 100, 200])
line = Fit(line.intercept_, line.coef_, line.point, line.height - 10)
print(line.predict(8402100), line.intercept + line.slope * 8402100)
"""


def on_other_data(word: str, data: str, runtime: str) -> float:
    """Run the recipe that has this word, with these data for its first line. It prints a number."""
    recipe = program(examples("boards.md", word)[1:])
    return float(Board(PART_1, runtime).run(MAKERS + data + recipe, 400) or "nan")


def made_here(data: str) -> dict[str, Any]:
    names: dict[str, Any] = {}
    exec(MAKERS + data, names)
    return names


def exact_line(x: Sequence[float], y: Sequence[float]) -> tuple[Fraction, Fraction, Fraction]:
    """Return the intercept, the slope and R^2."""
    u, v = [*map(Fraction, x)], [*map(Fraction, y)]
    slope = moment(u, v) / moment(u, u)
    return (sum(v) - slope * sum(u)) / len(u), slope, slope * moment(u, v) / moment(v, v)


def as_printed() -> Iterator[bool]:
    statements = examples("boards.md")
    expected = "".join(statement.want for statement in statements)
    for runtime in BOARDS:
        printed = Board(PART_1, runtime).run(program(statements), 30)
        yield check(f"the recipes of boards.md on {runtime}", printed == expected != "")


def r_squared() -> Iterator[bool]:
    for name, (n, code, value) in READINGS.items():
        data = f"x = held('i', {n}, lambda i: 1790000000 + 60 * i)\n"
        data += f"y = held({code!r}, {n}, lambda i: {value})\n"
        made = made_here(data)
        _, _, exact = exact_line(made["x"], made["y"])
        for runtime in BOARDS:
            found = on_other_data("unexplained", data, runtime)
            title = f"R^2 of {name} on {runtime}: {found:.3f} for {float(exact):.4f}"
            yield check(title, math.isclose(found, exact, abs_tol=0.0015))

    for runtime in BOARDS:
        found = on_other_data("unexplained", "x, y = [1, 2, 4], [1013] * 3\n", runtime)
        yield check(f"R^2 of a constant y on {runtime}: {found}", found == 1)


def clocks() -> Iterator[bool]:
    for name, (start, true_start, n) in CLOCKS.items():
        data = f"clock = held('i', {n}, lambda i: {start} + 3600 * i)\n"
        data += f"true = held('i', {n}, lambda i: {true_start} + 3602 * i + noise(i, 3))\n"
        data += "now = clock[-1] + 86400\n"
        made = made_here(data)
        intercept, slope, _ = exact_line(made["clock"], made["true"])
        for runtime in BOARDS:
            miss = on_other_data("clock", data, runtime) - (intercept + slope * made["now"])
            yield check(f"a clock that is {name}, on {runtime}: {miss:+.2f} s", abs(miss) < 1)


def lowered_scale() -> Iterator[bool]:
    """100 g less 10, both ways. Near the intercept, -400,000, 22-bit floats lie 1/8 apart."""
    for runtime in BOARDS:
        grams = (Board(PART_1, runtime).run(LOWERED, 30) or "nan").split()
        holds = all(abs(float(value) - 90) <= 0.25 for value in grams)
        yield check(f"a new height reaches the intercept on {runtime}: {grams} g", holds)


if __name__ == "__main__":
    finish(as_printed(), r_squared(), clocks(), lowered_scale())
