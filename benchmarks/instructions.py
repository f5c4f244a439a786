"""What do everyday calls cost on a Cortex-M0?

The emulator counts instructions, so the figures are the same in every run.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator

from board import Board, compiled
from common import print_header, print_row
from cut import SOURCE

SETUP = """
import gc, probe
from linreg import *
x = [1.1 + 0.37 * i for i in range(100)]
y = [3 + 2.5 * x[i] + (7 * i % 5 - 2) / 10 for i in range(100)]
t = [820000000 + 10 * i for i in range(70)]
volts = [4.1 - i / 1000 + (i % 3 - 1) / 500 for i in range(70)]
line = Fit(3.0, [2.5])

def measure(call, times):
    gc.collect()
    probe.stack()
    before = probe.instructions()
    for i in range(times):
        call(i)
    print((probe.instructions() - before) % 2**30 // times, probe.stack())
"""
EXACT_MODELS = """
model = LinearRegression().fit(x[:20], y[:20])
window = LinearRegression().fit(t[:60], volts[:60])
"""
WINDOW_STEP = "window.partial_fit(t[i + 60], volts[i + 60]).forget(t[i], volts[i]).coef_"
GARBAGE = """
gc.collect()
gc.disable()
i, before = 0, gc.mem_alloc()
{}
print(gc.mem_alloc() - before)
"""
IN_LISTS = "times, volts = [1790000000 + 10 * i for i in range(60)], volts[:60]\n"
IN_ARRAYS = (
    IN_LISTS + "from array import array\ntimes, volts = array('i', times), array('f', volts)"
)
CALLS = [  # what it is, the last part that it needs, how many calls to average, and call i
    ("A window step: add, forget, read the slope", 3, 10, WINDOW_STEP),
    ("`fit_line` on 100 points", 1, 1, "fit_line(x, y)"),
    ("`fit_line` on 60 timestamps", 1, 10, "fit_line(t[:60], volts[:60])"),
    ("A `Fit`'s `predict` of one x", 1, 10, "line.predict(3.3 + i)"),
    ("`LinearRegression` on 5 points", 3, 1, "LinearRegression().fit(x[:5], y[:5])"),
    ("`LinearRegression` on 100 points", 3, 1, "LinearRegression().fit(x, y)"),
    ("`SimpleLinearRegression` on 100 points", 2, 1, "SimpleLinearRegression().fit(x, y)"),
    ("A model's `predict` of one x", 3, 10, "model.predict(3.3 + i)"),
    ("`summary`", 4, 1, "model.summary()"),
    ("A further `predict_interval`", 4, 10, "model.predict_interval(3.3 + i)"),
    (
        "A decay step: decay, add, read the slope",
        3,
        60,
        "window.decay(0.99).partial_fit(t[69] + 10 * i, volts[69]).coef_",
    ),
]


def numbers(source: str, program: str) -> Iterator[int]:
    """Run the program after SETUP, and return the numbers that it prints."""
    printed = Board(compiled(source), "cortex-m0").run(SETUP + program, 200)
    return map(int, (printed or sys.exit("out of memory")).split())


def costs(source: str, last_part: int = 9) -> dict[str, tuple[int, int]]:
    """Return the instructions and the bytes of stack of each call that these parts have."""
    lines = {
        work: f"measure(lambda i: {code}, {times})\n"
        for work, part, times, code in CALLS
        if part <= last_part
    }
    found = numbers(source, (EXACT_MODELS if last_part >= 3 else "") + "".join(lines.values()))
    return {work: (next(found), next(found)) for work in lines}


def garbage(setup: str, call: str) -> int:
    """Return the bytes that this call allocates."""
    return next(numbers(SOURCE, setup + GARBAGE.format(call)))


def window_garbage() -> int:
    return garbage(EXACT_MODELS, WINDOW_STEP)


if __name__ == "__main__":
    measured = costs(SOURCE)
    print_header("Call", "Millions of instructions", "Bytes of stack")
    for work, (instructions, stack) in measured.items():
        print_row(work, f"{instructions / 1e6:.2f}", f"{stack:,}")
    print(f"\nA window step allocates {window_garbage():,} bytes")
    for kind, data in ("lists", IN_LISTS), ("arrays", IN_ARRAYS):
        refit = garbage(data, "fit_line(times, volts)")
        print(f"A refit of 60 timestamps in {kind} allocates {refit:,} bytes")
