"""What the checks share. Importing it puts benchmarks/, the examples and linreg.py on the path."""

from __future__ import annotations

import sys
import traceback
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NoReturn

from cut import ROOT

EXAMPLES = ROOT / "docs" / "examples"
sys.path[:0] = [str(ROOT), str(ROOT / "benchmarks"), str(EXAMPLES)]


def check(name: str, holds: bool) -> bool:
    print("ok  " if holds else "FAIL", name, flush=True)
    return holds


def report(name: str, ours: Sequence[float], theirs: Sequence[float], tolerance: float) -> bool:
    """Print the largest relative difference, and return whether it is within the tolerance."""
    gaps = [0.0 if a == b else abs(a - b) / max(abs(a), abs(b)) for a, b in zip(ours, theirs)]
    agrees = len(ours) == len(theirs) > 0 and all(gap <= tolerance for gap in gaps)
    return check(f"{name}: {max(gaps, default=0):.1e}", agrees)


def refused(name: str, words: Iterable[str], call: Callable[..., object], *arguments: Any) -> bool:
    """Does the call raise a ValueError whose message has all these words?"""
    try:
        call(*arguments)
    except ValueError as error:
        missing = [word for word in words if word not in str(error)]
        detail = f", without {missing}: {error}" if missing else ""
        return check(f"refuses {name}{detail}", not missing)
    return check(f"refuses {name}: no error", False)


def finish(*groups: Iterable[bool]) -> NoReturn:
    """Run each group of checks, even after one raises, and exit with 1 unless all hold."""
    results = []
    for group in groups:
        try:
            results.append(list(group))
        except Exception:
            traceback.print_exc()
            results.append([False])
    sys.exit(not all(outcomes and all(outcomes) for outcomes in results))
