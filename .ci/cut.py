"""Cut linreg.py at a part's banner, and test_linreg.py at its first.

Run it to remake the generated files: small/linreg.py, which is Part 1, small/test_linreg.py, and
each size's linreg.mpy.
"""

from __future__ import annotations

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = (ROOT / "linreg.py").read_text()
SMALL = ROOT / "small" / "linreg.py"
BANNERS = list(re.finditer(r"(?m)^# =+\n# Part (\d+)\. .*\n# =+$", SOURCE))
PARTS = len(BANNERS)

TESTS = (ROOT / "test_linreg.py").read_text("utf-8")
OPENING = re.split(r"\n+# =+\n", TESTS)[0] + "\n"  # the tests of Part 1
SMALL_TESTS = SMALL.with_name("test_linreg.py")


def cut_after(part: int) -> str:
    """Return linreg.py as far as the end of this part."""
    end = BANNERS[part].start() if part < PARTS else len(SOURCE)
    return SOURCE[:end].rstrip() + "\n"


if __name__ == "__main__":
    SMALL.write_text(cut_after(1))
    SMALL_TESTS.write_text(OPENING, "utf-8")
    compiler = ROOT / ".runtimes" / "mpy-cross"
    if not compiler.exists():
        sys.exit("The .mpy files need their compiler: run .ci/runtimes/install .runtimes")
    for folder in ROOT, SMALL.parent:
        subprocess.run([compiler, "linreg.py"], cwd=folder, check=True)
