"""A first fit, from start to finish: split, fit in three ways, test, and plot.

It needs the whole linreg.py beside it, and writes first_fit.svg in the current folder.
"""

import random
from pathlib import Path

from linreg import (
    LinearRegression,
    LinearRegressionGD,
    SimpleLinearRegression,
    plot,
    root_mean_squared_error,
    train_test_split,
)


def noisy_points() -> "tuple[list[int], list[float]]":
    """Return 300 points of the line y = x, each off by about 20."""
    rng = random.Random(1)
    x = list(range(1, 301))
    return x, [value + rng.gauss(0, 20) for value in x]


def main() -> None:
    # Hold back a fifth of the points, to test on rows that the fits have not seen.
    x, y = noisy_points()
    x_train, x_test, y_train, y_test = train_test_split(x, y, test_size=0.2)

    by_means = SimpleLinearRegression().fit(x_train, y_train)
    by_equation = LinearRegression().fit(x_train, y_train)
    by_descent = LinearRegressionGD().fit(x_train, y_train)

    # The RMSE is the size of a typical miss. No line can do much better than the noise.
    print("Method           Intercept    Slope  Test RMSE")
    for method, model in [
        ("The means", by_means),
        ("Normal equation", by_equation),
        ("Descent", by_descent),
    ]:
        rmse = root_mean_squared_error(y_test, model.predict(x_test))
        print(f"{method:15} {model.intercept:10.4f} {model.slope:8.4f} {rmse:10.2f}")

    Path("first_fit.svg").write_text(plot(x, y, by_equation, "300 noisy points"))
    print("Open first_fit.svg in a browser to see the points and the line.")


if __name__ == "__main__":
    main()
