"""Do the examples for boards print there what they print here, and do they hold up?"""

from __future__ import annotations

import math
import re
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

from checks import EXAMPLES, check, finish
from board import Board, compiled
from cut import SMALL, SOURCE

BOARDS = "micropython-f32", "micropython-f30"
PART_1 = SMALL.with_suffix(".mpy").read_bytes()
HEAP = 75  # KiB
HOUR, EPOCH = 3600, 820000000
SOON, FLAT = "too soon to tell", "flat, or changing within the noise"

# This runs battery.py on other readings. Each printed line gets the true time before it.
SIMULATION = """
import battery
held = [bytearray(1008) for _ in range(40)]  # the application's 40 KiB, with their headers
true_time = 0

def readings():
    global true_time
    seed = {start} + 1
    for t in range({start}, {stop} + 1, 10):
        true_time, seed = t, (75 * seed + 74) % 65537
        if t % 70 == 0:
            bytearray(2048)
        yield {clock}, round({cell}) + seed % 17 - 8

battery.readings = readings
battery.print = lambda *words: print(true_time, *words)
battery.main()
"""
POWER_CUT = """
import battery, json

class Failing:
    load = staticmethod(json.load)

    def dump(ring, file):
        file.write("[40")
        file.flush()
        print("power cut")
        raise SystemExit

battery.json = Failing
"""
FALLING = "4100 - t / 180"  # 20 mV an hour, so it is at the cutoff of 3,500 mV after 30 hours


def simulated(start: float, stop: float, cell: str = FALLING, clock: str = "t") -> str:
    """Return the battery program, on this cell and clock, from one hour to another."""
    return SIMULATION.format(start=int(start * HOUR), stop=int(stop * HOUR), cell=cell, clock=clock)


def holding(example: str, runtime: str = BOARDS[0], module: str | bytes = PART_1) -> Board:
    """Return a board that has this example, and by default the small library's shipped .mpy."""
    board = Board(module, runtime)
    (board.folder / example).write_text((EXAMPLES / example).read_text())
    return board


def reports(board: Board, program: str) -> list[tuple[float, str]]:
    """Run it in a new process, and return the true hour and the outlook of each report."""
    printed = board.run(program, HEAP)
    if printed is None:
        raise MemoryError(f"the battery program does not run in {HEAP} KiB")
    return [(int(t) / HOUR, words) for t, words in re.findall(r"(\d+) \d+ mV: (.*)", printed)]


def is_right(hour: float, words: str, tolerance: float) -> bool:
    estimate = re.fullmatch(r"empty in (\S+) hours", words)
    return estimate is not None and abs(float(estimate[1]) / (30 - hour) - 1) <= tolerance


def day(board: Board) -> Iterator[tuple[str, bool]]:
    """Follow one cell for 24 hours, through two restarts."""

    def starts_afresh(said: list[tuple[float, str]], count: int) -> bool:
        rough = all(is_right(*report, 0.15) for report in said[1:])
        close = all(is_right(*report, 0.03) for report in said[5:])  # from the third hour on
        return len(said) == count and said[0][1] == SOON and rough and close

    said = reports(board, simulated(0, 8.75, clock=f"{EPOCH} + t"))
    yield "with no file", starts_afresh(said, 17)

    # The last save was at hour 8. The clock starts from 0, and is set at hour 12.
    clock = f"t - 9 * {HOUR} if t < 12 * {HOUR} else {EPOCH} + t"
    said = reports(board, simulated(9, 16, clock=clock))
    yield "after a restart", len(said) == 13 and all(is_right(*report, 0.04) for report in said)

    saved = board.folder / "battery.json"
    saved.write_text(saved.read_text()[:-3])
    said = reports(board, simulated(16, 24, clock=f"{EPOCH} + t - 16 * {HOUR}"))
    yield "after its file is cut short", starts_afresh(said, 16)


def as_on_a_desktop() -> Iterator[bool]:
    whole = compiled(SOURCE)
    cases: list[tuple[str, str | bytes, int]] = [
        ("battery.py", PART_1, 30),
        ("battery.py", SMALL.read_text(), 85),
        ("thermistor.py", PART_1, 30),
        ("load_cell.py", whole, 110),
    ]
    for example, module, kib in cases:
        desktop = holding(example, module=SOURCE)
        expected = subprocess.check_output([sys.executable, example], cwd=desktop.folder, text=True)
        for runtime in [*BOARDS, "micropython"]:
            heap = kib if runtime in BOARDS else 2 * kib  # Its words are twice as wide.
            printed = Board(module, runtime).run((EXAMPLES / example).read_text(), heap)
            yield check(f"{example} on {runtime} in {heap} KiB", printed == expected != "")


def battery_day() -> Iterator[bool]:
    for runtime in BOARDS:
        for name, holds in day(holding("battery.py", runtime)):
            yield check(f"a day on {runtime} in {HEAP} KiB: the hours left {name}", holds)


def other_cells() -> Iterator[bool]:
    for name, cell, words in [
        ("a flat cell", "3900", FLAT),
        ("a constant reading", "3900 - (seed % 17 - 8)", FLAT),
        ("a fall within the noise", "3900 - t / 3600 + t // 300 % 2 * 6", FLAT),
        ("a charging cell", "3700 + t / 90", "charging"),
        ("a cell below the cutoff", "3490 - t / 180", "empty"),
    ]:
        board = holding("battery.py")
        said = reports(board, simulated(0, 6, cell))[1:] + reports(board, simulated(7, 12, cell))
        yield check(f"{name} is '{words}'", {outlook for _, outlook in said} == {words})

    board = holding("battery.py")
    reports(board, simulated(0, 4, "3700 - t / 900"))
    said = reports(board, simulated(5, 9))
    yield check("a new cell starts afresh", said[0][1] == SOON and is_right(*said[-1], 0.03))


def battery_files() -> Iterator[bool]:
    board = holding("battery.py")
    saved = board.folder / "battery.json"
    reports(board, simulated(0, 4))
    whole = saved.read_bytes()
    damaged = [whole[:i] for i in range(len(whole))] + [b"\0" * 99, b"\xff" * 99, b"7", b"[null]"]
    verdicts = []
    for text in damaged:
        saved.write_bytes(text)
        ((hour, words),) = reports(board, simulated(4, 4.5))
        verdicts.append(words == SOON or is_right(hour, words, 0.15))
    yield check(f"none of {len(damaged)} damaged files misleads", all(verdicts))

    saved.write_bytes(whole)
    printed = board.run(POWER_CUT + simulated(4, 6), HEAP) or ""
    is_kept = "power cut" in printed and saved.read_bytes() == whole
    yield check("a power cut during a save leaves the last one", is_kept)

    saved.unlink()
    saved.mkdir()  # So every save fails, and says so.
    printed = board.run(simulated(0, 24), HEAP) or ""
    yield check("it saves 24 times a day, and outlives a failure", printed.count("not saved") == 24)


def moment(a: list[Fraction], b: list[Fraction]) -> Fraction:
    """Return the sum of the products of a's and b's deviations from their means."""
    return sum((p * q for p, q in zip(a, b)), Fraction()) - sum(a, Fraction()) * sum(b) / len(a)


def exact_celsius(ohms: int) -> float:
    """Solve the thermistor's normal equation in Fractions, by Cramer's rule."""
    logs = [Fraction(math.log(r)) for r in (32650, 10000, 3603, 1481, 679)]
    cubes, y = [v**3 for v in logs], [1 / (c + Fraction("273.15")) for c in range(0, 101, 25)]
    mean_u, mean_v, mean_y = [sum(column, Fraction()) / 5 for column in (logs, cubes, y)]

    determinant = moment(logs, logs) * moment(cubes, cubes) - moment(logs, cubes) ** 2
    b = moment(logs, y) * moment(cubes, cubes) - moment(cubes, y) * moment(logs, cubes)
    c = moment(cubes, y) * moment(logs, logs) - moment(logs, y) * moment(logs, cubes)
    b, c = b / determinant, c / determinant
    u = Fraction(math.log(ohms))
    return float(1 / (mean_y + b * (u - mean_u) + c * (u**3 - mean_v))) - 273.15


def thermistor() -> Iterator[bool]:
    restart = """
import thermistor
for ohms in 20000, 5000, 1000:
    print(ohms, thermistor.temperature(thermistor.load(), ohms))
"""
    for runtime in BOARDS:
        board = holding("thermistor.py", runtime)
        board.run("import thermistor; thermistor.main()", HEAP)
        said = [line.split() for line in (board.run(restart, HEAP) or "").splitlines()]
        worst = max(abs(float(celsius) - exact_celsius(int(ohms))) for ohms, celsius in said)
        yield check(f"the thermistor, restored on {runtime}: off by {worst:.4f} C", worst < 0.005)


if __name__ == "__main__":
    finish(
        as_on_a_desktop(),
        battery_day(),
        other_cells(),
        battery_files(),
        thermistor(),
    )
