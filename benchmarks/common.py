"""What the benchmarks share. Importing this puts the checkout's linreg.py first on the path."""

from __future__ import annotations

import platform
import random
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

Rows = list[list[float]]


def make_data(n: int, p: int, shared: float = 0.0, seed: int = 0) -> tuple[Rows, list[float]]:
    """Return n rows of p normal features with pairwise correlation `shared`, and a noisy y."""
    rng = random.Random(seed)
    coef = [rng.uniform(-3, 3) for _ in range(p)]
    X = []
    for _ in range(n):
        common = shared**0.5 * rng.gauss(0, 1)
        X.append([common + (1 - shared) ** 0.5 * rng.gauss(0, 1) for _ in range(p)])
    return X, [5 + sum(b * v for b, v in zip(coef, row)) + rng.gauss(0, 1) for row in X]


def best_times(
    *jobs: Callable[[], object], repeats: int = 9, clock: Callable[[], float] = time.process_time
) -> list[float]:
    """Run the jobs in turn, again and again, and return the least CPU time of each."""
    best = [float("inf")] * len(jobs)
    for _ in range(repeats):
        for i, job in enumerate(jobs):
            start = clock()
            job()
            best[i] = min(best[i], clock() - start)
    return best


def print_header(*titles: str) -> None:
    """Start a Markdown table, under the name of this Python."""
    print(f"\n{platform.python_implementation()} {platform.python_version()}\n")
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def report(name: str, ours: Sequence[float], theirs: Sequence[float], tolerance: float) -> bool:
    """Print the largest relative difference, and return whether it is within the tolerance."""
    gaps = [0.0 if a == b else abs(a - b) / max(abs(a), abs(b)) for a, b in zip(ours, theirs)]
    agrees = len(ours) == len(theirs) > 0 and all(gap <= tolerance for gap in gaps)
    print(f"{'ok  ' if agrees else 'FAIL'} {name}: {max(gaps, default=0):.1e}")
    return agrees


def check(name: str, holds: bool) -> bool:
    print("ok  " if holds else "FAIL", name)
    return holds


def estimates(model: Any) -> list[float]:
    return [model.intercept_, *model.coef_]
