"""How small a heap does linreg need on a 32-bit board? Fails if it is over a target.

It also runs the programs of docs/boards.md, and compares what they print with that page.
"""

from __future__ import annotations

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT, print_header, print_row

SUMMARY = """
from linreg import LinearRegression
model = LinearRegression().fit([1.5, 2.1, 3.3, 4.2, 5.9], [2.2, 4.1, 5.3, 4.4, 5.7])
print(model.summary())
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


class Board:
    """A MicroPython build, and a folder that holds linreg as source or as .mpy."""

    def __init__(self, micropython: Path, folder: Path, compiled: bool) -> None:
        self.micropython, self.folder = micropython.absolute(), folder
        folder.mkdir()
        shutil.copy(ROOT / "linreg.py", folder)
        if compiled:
            subprocess.run([sys.executable, "-m", "mpy_cross", "linreg.py"], cwd=folder, check=True)
            (folder / "linreg.py").unlink()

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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("micropython", type=Path, help="a 32-bit build of the unix port")
    micropython = parser.parse_args().micropython
    results = []

    def show(work: str, kib: int, figure: object, holds: bool) -> None:
        print_row(work, kib, figure, "ok" if holds else "FAIL")
        results.append(holds)

    with tempfile.TemporaryDirectory() as folder:
        source = Board(micropython, Path(folder, "source"), compiled=False)
        compiled = Board(micropython, Path(folder, "compiled"), compiled=True)
        print_header("Work", "Allowed, KiB", "Least, KiB", "")
        for work, board, program, allowed in [
            ("Import source, fit, print a summary", source, SUMMARY, 200),
            ("The same as .mpy", compiled, SUMMARY, 56),
            ("1,000 steps of descent, as .mpy", compiled, DESCENT, 96),
        ]:
            least = board.least_heap(program, allowed + 32)
            show(work, allowed, least, least <= allowed)
        show("100,000 steps of a window, as .mpy", 96, "", compiled.run(WINDOW, 96) is not None)

        page = (ROOT / "docs" / "boards.md").read_text()
        examples = re.findall(r"```python\n(.*?)```\n+```text\n(.*?)```", page, re.DOTALL)
        for program, output in examples:
            show(program.splitlines()[0].strip("# "), 64, "", compiled.run(program, 64) == output)
        print(f"\nlinreg.mpy has {(compiled.folder / 'linreg.mpy').stat().st_size:,} bytes")
    return 0 if all(results) and len(examples) == 2 else 1


if __name__ == "__main__":
    sys.exit(main())
