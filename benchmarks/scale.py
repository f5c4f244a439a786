"""How does linreg's time grow, and from what size do the compiled libraries win?"""

from __future__ import annotations

import numpy as np
import statsmodels.api as sm
from common import best_times, make_data, print_header, print_row
from sklearn import linear_model

from linreg import LinearRegression


def growth(small: tuple[int, int], large: tuple[int, int]) -> None:
    a, b = make_data(*small), make_data(*large)
    before, after = best_times(
        lambda: LinearRegression().fit(*a), lambda: LinearRegression().fit(*b), repeats=5
    )
    sizes = [f"{n:,} x {p}" for n, p in (small, large)]
    print_row(*sizes, f"{1000 * after:.0f}", f"{after / before:.1f}")


def against_libraries(n: int, p: int) -> None:
    X, y = make_data(n, p)
    array, target = np.array(X), np.array(y)
    with_ones = sm.add_constant(array)
    ours, *theirs = best_times(
        lambda: LinearRegression().fit(X, y),
        lambda: np.linalg.lstsq(with_ones, target),
        lambda: linear_model.LinearRegression().fit(array, target),
        lambda: sm.OLS(target, with_ones).fit(),
        repeats=3 if n * p > 10_000 else 50,
    )
    print_row(f"{n:,} x {p}", f"{1000 * ours:.2f}", *[f"{ours / other:.1f}" for other in theirs])


if __name__ == "__main__":
    print_header("From", "To", "ms", "Times as long")
    growth((10_000, 10), (100_000, 10))
    growth((10_000, 10), (10_000, 30))
    growth((1_000, 30), (1_000, 90))

    print_header("Rows x features", "linreg, ms", "NumPy", "scikit-learn", "statsmodels")
    for size in (10, 1), (100, 1), (1_000, 1), (100, 10), (10_000, 10), (100_000, 10), (1_000, 200):
        against_libraries(*size)
