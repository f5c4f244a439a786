"""Cut linreg.py at a part's banner. Run it to remake small/linreg.py, which is Part 1."""

from __future__ import annotations

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = (ROOT / "linreg.py").read_text()
SMALL = ROOT / "small" / "linreg.py"
BANNERS = list(re.finditer(r"(?m)^# =+\n# Part (\d+)\. .*\n# =+$", SOURCE))
PARTS = len(BANNERS)


def cut_after(part: int) -> str:
    """Return linreg.py as far as the end of this part."""
    end = BANNERS[part].start() if part < PARTS else len(SOURCE)
    return SOURCE[:end].rstrip() + "\n"


if __name__ == "__main__":
    SMALL.write_text(cut_after(1))
