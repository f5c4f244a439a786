"""Does streaming take more memory for more rows?"""

from __future__ import annotations

from functools import partial

from common import make_data, peak_bytes, print_header, print_row

from linreg import LinearRegression


def stream(n: int) -> LinearRegression:
    """Return a model of n rows of 3 features, which come in chunks of 1,000."""
    model = LinearRegression()
    for seed in range(n // 1000):
        model.partial_fit(*make_data(1000, 3, seed=seed))
    return model


if __name__ == "__main__":
    print_header("Rows", "Peak, KiB")
    for rows in 100_000, 1_000_000:
        print_row(f"{rows:,}", f"{peak_bytes(partial(stream, rows)) / 1024:.0f}")
