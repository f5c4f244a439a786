"""What does default descent cost, in time and in memory?"""

from __future__ import annotations

import math
from functools import partial

from common import Rows, best_times, make_data, peak_bytes, print_header, print_row

from linreg import LinearRegressionGD


def kernels(n: int, p: int) -> tuple[Rows, list[float]]:
    """Return p Gaussian kernels at n places, with values down to the smallest float, and a wave."""
    places = [i / (n - 1) for i in range(n)]
    X = [[math.exp(-(((p - 1) * v - j) ** 2)) for j in range(p)] for v in places]
    return X, [math.sin(6 * v) for v in places]


def size(X: Rows) -> str:
    return f"{len(X):,} x {len(X[0]):,}"


def time(X: Rows, y: list[float], lambda_reg: float = 0, note: str = "") -> None:
    model = LinearRegressionGD(lambda_reg=lambda_reg)
    (seconds,) = best_times(partial(model.fit, X, y), repeats=3)
    print_row(size(X) + note, lambda_reg, f"{1000 * seconds:,.0f}", model.n_iter_)


def memory(X: Rows, y: list[float], lambda_reg: float = 0, note: str = "") -> None:
    most = peak_bytes(partial(LinearRegressionGD(lambda_reg=lambda_reg).fit, X, y))
    print_row(size(X) + note, lambda_reg, f"{most / 2**20:.1f}")


def main() -> None:
    print_header("Rows x features", "lambda_reg", "ms", "Steps")
    time(*make_data(10_000, 10))
    time(*make_data(1_000, 50))
    time(*make_data(600, 250))
    time(*make_data(40, 1_000), 0.1)
    time(*kernels(500, 250), 0.01, " of Gaussian kernels")

    print_header("Rows x features", "lambda_reg", "Peak, MiB")
    memory(*make_data(40, 1_000), 0.1)
    memory(*make_data(40, 2_000), 0.1)
    X, y = make_data(50_000, 50)
    memory(X, y)
    X[0][0] = 1e-300
    memory(X, y, note=" with one value of 1e-300")


if __name__ == "__main__":
    main()
