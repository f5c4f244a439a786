"""How many digits do other libraries get on NIST's sets, by default and at their best?"""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any

import nist
import numpy as np
import plain
import statsmodels.api as sm
from accuracy import digits, exact_scores
from common import print_header, print_row
from sklearn.linear_model import LinearRegression, Ridge

Solver = Callable[[nist.Dataset], Any]  # returns the estimates, the intercept first


def design(data: nist.Dataset) -> Any:
    return np.array([[1.0] * data.intercept + row for row in data.expanded()])


def scaled(solve: Callable[[Any, Any], Any]) -> Solver:
    """Solve on columns of length 1, as numpy.polyfit does."""

    def solver(data: nist.Dataset) -> Any:
        lengths = np.linalg.norm(design(data), axis=0)
        return solve(design(data) / lengths, data.y) / lengths

    return solver


def scikit(model: Any, rescale: bool = False) -> Solver:
    def solver(data: nist.Dataset) -> Any:
        X = np.array(data.expanded())
        scales = X.std(axis=0) if rescale else 1
        model.set_params(fit_intercept=data.intercept).fit(X / scales, data.y)
        return [model.intercept_] * data.intercept + list(model.coef_ / scales)

    return solver


# The first of each list is the library's default. "Best" is the best of the list, set by set.
PEERS: dict[str, list[Solver]] = {
    "NumPy": [
        lambda data: np.linalg.lstsq(design(data), data.y)[0],
        lambda data: np.linalg.lstsq(design(data), data.y, rcond=1e-300)[0],
        scaled(lambda X, y: np.linalg.lstsq(X, y, rcond=1e-300)[0]),
    ],
    "scikit-learn": [
        scikit(LinearRegression()),
        scikit(LinearRegression(tol=0)),
        scikit(LinearRegression(tol=0), rescale=True),
        scikit(Ridge(alpha=0, solver="svd"), rescale=True),
    ],
    "statsmodels": [
        lambda data: sm.OLS(data.y, design(data)).fit().params,
        lambda data: sm.OLS(data.y, design(data)).fit(method="qr").params,
        scaled(lambda X, y: sm.OLS(y, X).fit().params),
        scaled(lambda X, y: sm.OLS(y, X).fit(method="qr").params),
    ],
}


def main() -> None:
    sets = nist.from_command_line(__doc__)
    warnings.simplefilter("ignore")  # The peers warn of the conditioning that is being tested.

    print_header("Set", "linreg", "Float normal equation", *PEERS)
    for name, data in sets.items():
        floats = plain.normal_equation(data.expanded(), data.y, data.intercept)
        cells = [f"{exact_scores(data)[0]:.1f}", f"{digits(floats, data.estimates):.1f}"]
        for solvers in PEERS.values():
            scores = [digits(list(solver(data)), data.estimates) for solver in solvers]
            cells.append(f"{scores[0]:.1f} / {max(scores):.1f}")
        print_row(name, *cells)


if __name__ == "__main__":
    main()
