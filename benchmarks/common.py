"""What the benchmarks share.

Importing this puts the checkout's linreg.py first on the path, and then .ci/, for its cutter.
"""

from __future__ import annotations

import platform
import random
import sys
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT), str(ROOT / ".ci")]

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


def peak_bytes(job: Callable[[], object]) -> int:
    """Return the most memory that the job had in use at once."""
    tracemalloc.start()
    job()
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return most


def print_header(*titles: str) -> None:
    """Start a Markdown table, under the name of this Python."""
    print(f"\n{platform.python_implementation()} {platform.python_version()}\n")
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def estimates(model: Any) -> list[float]:
    return [model.intercept_, *model.coef_]
