"""Is each size within its budget of lines, and is each cut that the docs call clean so?"""

from __future__ import annotations

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from checks import check, finish
from cut import ROOT, cut_after

# For the cut after each of these parts. Raise one only for what is worth the reader's time.
MOST_LINES = {1: 684, 9: 4017}
CLEAN_CUTS = 1, 2, 5, 6, 7, 8  # After Parts 3 and 4, some methods have lost their part.


def length() -> Iterator[bool]:
    for part, most in MOST_LINES.items():
        lines = cut_after(part).count("\n")
        yield check(f"up to Part {part}: {lines:,} lines of {most:,}", lines <= most)


def linters(part: int) -> Iterator[bool]:
    """Part 1 lands in projects that have no settings for ruff. The other cuts get ours."""
    settings = "--isolated" if part == 1 else f"--config={ROOT}/pyproject.toml"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linreg.py").write_text(cut_after(part))
        for tool in ["ruff", "check", "-q", settings], ["mypy", "--strict", "--no-error-summary"]:
            done = subprocess.run([sys.executable, "-m", *tool, "linreg.py"], cwd=folder)
            yield check(f"cut after Part {part}, under {tool[0]}", done.returncode == 0)


if __name__ == "__main__":
    finish(length(), *map(linters, CLEAN_CUTS))
