"""Does streaming stay in the same memory? Fails if 10 times the rows take over 1.2 times."""

from __future__ import annotations

import sys
import tracemalloc

from common import make_data

from linreg import LinearRegression


def peak(n: int) -> int:
    """Return the most bytes that were in use at once, the chunk of 1,000 rows included."""
    tracemalloc.start()
    model = LinearRegression()
    for seed in range(n // 1000):
        model.partial_fit(*make_data(1000, 3, seed=seed))
    if model.summary().n != n:
        sys.exit("rows were lost")
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    print(f"{n:,} rows: {most / 1024:.0f} KiB")
    return most


if __name__ == "__main__":
    small, large = peak(100_000), peak(1_000_000)
    print(f"ratio: {large / small:.2f}")
    sys.exit(large > 1.2 * small)
