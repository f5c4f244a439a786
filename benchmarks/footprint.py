"""How small a heap does linreg need on a 32-bit board? Fails if that has grown.

It also runs the programs of docs/boards.md, and compares what they print with that page.
"""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT, print_header, print_row

FIT = """
from linreg import LinearRegression
model = LinearRegression().fit([1.5, 2.1, 3.3, 4.2, 5.9], [2.2, 4.1, 5.3, 4.4, 5.7])
print(model.predict(3))
"""
SUMMARY = FIT + "print(model.summary())"
ROWS = """
import linreg
x = [0.37 * i + 1.1 for i in range(%d)]
y = [2.5 * v + v %% 1 for v in x]
assert abs(linreg.%s().fit(x, y).coef_[0] - 2.5) < 0.1
"""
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
print(max(sizes), "bytes saved", end="")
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
DESCENT = """
from linreg import LinearRegressionGD
model = LinearRegressionGD(0.01, 1000).fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26])
assert len(model.loss_history_) == 1000 and abs(model.intercept_ - 2.878917) < 1e-3
"""


def without(titles: str, source: str) -> str:
    """Return the source less the optional sections whose titles match this pattern."""
    sections = re.split(r"(?=# =+\n.*\n# =+\n)", source)
    return "".join(s for s in sections if not re.match(rf"# =+\n# ({titles}) \(optional", s))


class Board:
    """A MicroPython build, and a folder that holds linreg: as source, or compiled with options."""

    def __init__(self, micropython: Path, source: str, options: list[str] | None) -> None:
        self.micropython = micropython.absolute()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        (self.folder / "linreg.py").write_text(source)
        if options is not None:
            command = [sys.executable, "-m", "mpy_cross", *options, "linreg.py"]
            subprocess.run(command, cwd=self.folder, check=True)
            (self.folder / "linreg.py").unlink()

    def run(self, program: str, kib: int) -> str | None:
        """Return what the program prints, or None if the heap is too small."""
        (self.folder / "main.py").write_text(program)
        command = [str(self.micropython), "-X", f"heapsize={kib}K", "main.py"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode and "MemoryError" not in done.stderr:
            sys.exit(done.stderr)
        return None if done.returncode else done.stdout

    def least_heap(self, program: str, ample: int) -> int:
        """Count down to the first failure, since a smaller heap can succeed by luck."""
        while self.run(program, ample) is not None:
            ample -= 1
        return ample + 1

    def held(self) -> int:
        """Return the bytes of heap that stay in use after the import."""
        return int(self.run("import gc, linreg; gc.collect(); print(gc.mem_alloc())", 500) or 0)

    def most_rows(self, model: str, kib: int) -> int:
        rows = 0
        while self.run(ROWS % (rows + 50, model), kib) is not None:
            rows += 50
        return rows


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("micropython", type=Path, help="a 32-bit build of the unix port")
    micropython = parser.parse_args().micropython
    whole = (ROOT / "linreg.py").read_text()
    core = without(".*", whole)
    compiled = Board(micropython, whole, [])
    results = []

    def show(work: str, kib: int, figure: object, holds: bool) -> None:
        print_row(work, kib, figure, "ok" if holds else "FAIL")
        results.append(holds)

    print_header("Work", "Allowed, KiB", "Least, KiB", "")
    for work, board, program, allowed in [
        ("No optional sections, source", Board(micropython, core, None), FIT, 205),
        ("No optional sections, .mpy", Board(micropython, core, []), FIT, 52),
        ("No optional sections, .mpy with -O3", Board(micropython, core, ["-O3"]), FIT, 50),
        ("Whole, source", Board(micropython, whole, None), SUMMARY, 330),
        ("Whole, .mpy", compiled, SUMMARY, 76),
        ("Whole, .mpy with -O3", Board(micropython, whole, ["-O3"]), SUMMARY, 72),
        ("1,000 steps of descent", compiled, DESCENT, 96),
    ]:
        least = board.least_heap(program, allowed + 32)
        show(work, allowed, least, least <= allowed)
    for work, program in ("a window", WINDOW), ("decay", DECAY):
        printed = compiled.run(program, 96)
        show(f"100,000 steps of {work}", 96, printed, printed is not None)
    page = (ROOT / "docs" / "boards.md").read_text()
    examples = re.findall(r"```python\n(.*?)```\n+```text\n(.*?)```", page, re.DOTALL)
    for program, output in examples:
        show(program.splitlines()[0].strip("# "), 96, "", compiled.run(program, 96) == output)

    print_header("Section", "KiB as .mpy")
    held = compiled.held()
    for title in re.findall(r"(?m)^# (.*) \(optional", whole):
        saved = held - Board(micropython, without(title, whole), []).held()
        print_row(title, f"{saved / 1024:.1f}")

    print_header("Most rows for fit", "100 KiB", "200 KiB")
    for model in "LinearRegression", "SimpleLinearRegression", "LinearRegressionGD":
        print_row(model, compiled.most_rows(model, 100), compiled.most_rows(model, 200))
    print(f"\nlinreg.mpy has {(compiled.folder / 'linreg.mpy').stat().st_size:,} bytes")
    return 0 if all(results) and len(examples) == 2 else 1


if __name__ == "__main__":
    sys.exit(main())
