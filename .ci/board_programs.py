"""Do the programs of docs/boards.md print what it shows, and do they hold up on a board?"""

from __future__ import annotations

import math
import re
import subprocess
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from checks import check, finish
from board import Board, compiled
from cut import ROOT, SOURCE, cut_after

PAGE = (ROOT / "docs" / "boards.md").read_text()
EXAMPLES = re.findall(r"```python\n((?:(?!```).)*)```\n+```text\n(.*?)```", PAGE, re.DOTALL)
BATTERY, THERMISTOR, LOAD_CELL = [program for program, _ in EXAMPLES]
BOARDS = "micropython-f32", "micropython-f30"
PART_1 = cut_after(1)
HEAP = 90  # KiB
HOUR, EPOCH = 3600, 820000000
SOON, FLAT = "too soon to tell", "flat, or changing within the noise"

# This takes the place of the page's `readings`. Each printed line gets the true time before it.
READINGS = """
held = [bytearray(1008) for _ in range(40)]  # the application's 40 KiB, with their headers
true_time, show = 0, print

def print(*words):
    show(true_time, *words)

def readings():
    global true_time
    seed = {start} + 1
    for t in range({start}, {stop} + 1, 10):
        true_time, seed = t, (75 * seed + 74) % 65537
        if t % 70 == 0:
            bytearray(2048)
        yield {clock}, round({cell}) + seed % 17 - 8


"""
FALLING = "4100 - t / 180"  # 20 mV an hour, so it is at the cutoff of 3,500 mV after 30 hours


def simulated(start: float, stop: float, cell: str = FALLING, clock: str = "t") -> str:
    """Return the battery program, on this cell and clock, from one hour to another."""
    ours = READINGS.format(start=int(start * HOUR), stop=int(stop * HOUR), cell=cell, clock=clock)
    program, count = re.subn(r"(?ms)^def readings\(.*?\n\n\n", ours, BATTERY)
    assert count == 1
    return program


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


def as_printed() -> Iterator[bool]:
    yield check("every program has its output", PAGE.count("```python") == len(EXAMPLES))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linreg.py").write_text(SOURCE)
        (command,) = re.findall(r"(?m)^sed .*", PAGE)
        subprocess.run(command, shell=True, cwd=folder, check=True)
        cut = Path(folder, "part1.py").read_text()
    yield check("the page's command leaves Part 1", cut.rstrip("#= \n") == PART_1.rstrip())

    for program, output in EXAMPLES:
        title = program.splitlines()[0].strip("# ")
        module, kib = (compiled(SOURCE), 100) if program == LOAD_CELL else (cut, 56)
        for runtime in [*BOARDS, "micropython"]:
            heap = kib if runtime in BOARDS else 2 * kib  # Its words are twice as wide.
            printed = Board(module, runtime).run(program, heap)
            yield check(f"{title}, on {runtime} in {heap} KiB", printed == output)


def battery_day() -> Iterator[bool]:
    for runtime in BOARDS:
        for name, holds in day(Board(PART_1, runtime)):
            yield check(f"a day on {runtime} in {HEAP} KiB: the hours left {name}", holds)


def other_cells() -> Iterator[bool]:
    for name, cell, words in [
        ("a flat cell", "3900", FLAT),
        ("a constant reading", "3900 - (seed % 17 - 8)", FLAT),
        ("a fall within the noise", "3900 - t / 3600 + t // 300 % 2 * 6", FLAT),
        ("a charging cell", "3700 + t / 90", "charging"),
        ("a cell below the cutoff", "3490 - t / 180", "empty"),
    ]:
        board = Board(PART_1)
        said = reports(board, simulated(0, 6, cell))[1:] + reports(board, simulated(7, 12, cell))
        yield check(f"{name} is '{words}'", {outlook for _, outlook in said} == {words})

    board = Board(PART_1)
    reports(board, simulated(0, 4, "3700 - t / 900"))
    said = reports(board, simulated(5, 9))
    yield check("a new cell starts afresh", said[0][1] == SOON and is_right(*said[-1], 0.03))


def battery_files() -> Iterator[bool]:
    board = Board(PART_1)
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

    saved.unlink()
    saved.mkdir()  # So every save fails, and says so.
    printed = board.run(simulated(0, 24), HEAP) or ""
    yield check("it saves 24 times a day, and outlives a failure", printed.count("not saved") == 24)


def exact_celsius(ohms: int) -> float:
    """Solve the thermistor's normal equation in Fractions, by Cramer's rule."""
    logs = [Fraction(math.log(r)) for r in (32650, 10000, 3603, 1481, 679)]
    columns = logs, [v**3 for v in logs], [1 / (c + Fraction("273.15")) for c in range(0, 101, 25)]
    mean_u, mean_v, mean_y = [sum(column, Fraction()) / 5 for column in columns]

    def moment(i: int, j: int) -> Fraction:
        a, b = columns[i], columns[j]
        return sum((p * q for p, q in zip(a, b)), Fraction()) - sum(a, Fraction()) * sum(b) / 5

    determinant = moment(0, 0) * moment(1, 1) - moment(0, 1) ** 2
    b = (moment(0, 2) * moment(1, 1) - moment(1, 2) * moment(0, 1)) / determinant
    c = (moment(1, 2) * moment(0, 0) - moment(0, 2) * moment(0, 1)) / determinant
    u = Fraction(math.log(ohms))
    return float(1 / (mean_y + b * (u - mean_u) + c * (u**3 - mean_v))) - 273.15


def thermistor() -> Iterator[bool]:
    imports = THERMISTOR[: THERMISTOR.index("\nohms = ")]
    restore = THERMISTOR[THERMISTOR.index("# After a restart") :].replace("%.2f", "%.4f")
    for runtime in BOARDS:
        board = Board(PART_1, runtime)
        board.run(THERMISTOR, HEAP)
        said = re.findall(r"(\d+) ohms: (\S+) C", board.run(imports + restore, HEAP) or "")
        worst = max(abs(float(celsius) - exact_celsius(int(ohms))) for ohms, celsius in said)
        yield check(f"the thermistor, restored on {runtime}: off by {worst:.4f} C", worst < 0.005)


if __name__ == "__main__":
    finish(as_printed(), battery_day(), other_cells(), battery_files(), thermistor())
