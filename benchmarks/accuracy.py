"""How many digits are right on NIST's reference sets? Fails if linreg has fewer than 13."""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from fractions import Fraction

import nist
from common import print_header, print_row

from linreg import LinearRegression, LinearRegressionGD, PolynomialRegression


def digits(found: Sequence[float], certified: Sequence[str]) -> float:
    """Return -log10 of the worst relative error, from 0 to 15; absolute for a certified 0."""
    if len(found) != len(certified) or not all(map(math.isfinite, found)):
        return 0.0
    pairs = zip(map(Fraction, found), map(Fraction, certified))
    error = max(abs(a - b) / (abs(b) or 1) for a, b in pairs)
    return max(0.0, -math.log10(max(float(error), 1e-15)))


def exact_scores(data: nist.Dataset) -> list[float]:
    model = PolynomialRegression(data.degree) if data.degree > 1 else LinearRegression()
    model.fit_intercept = data.intercept
    summary = model.fit(data.X, data.y).summary()
    return [
        digits(summary.estimates, data.estimates),
        digits(summary.std_errors, data.std_errors),
        digits([summary.residual_std_error], [data.residual_sd]),
        digits([summary.r_squared], [data.r_squared]),
    ]


def descent_score(data: nist.Dataset) -> str:
    try:
        model = LinearRegressionGD(fit_intercept=data.intercept).fit(data.expanded(), data.y)
    except ValueError as error:
        return type(error).__name__
    return f"{digits([model.intercept_] * data.intercept + model.coef_, data.estimates):.1f}"


def descent_matches(data: nist.Dataset, lambda_reg: float) -> bool:
    """Is default descent within 1e-6 of the normal equation?"""
    exact = LinearRegression(lambda_reg).fit(data.X, data.y)
    descent = LinearRegressionGD(lambda_reg=lambda_reg).fit(data.X, data.y)
    expected = [repr(v) for v in [exact.intercept_, *exact.coef_]]
    score = digits([descent.intercept_, *descent.coef_], expected)
    print(f"{data.name}, lambda_reg={lambda_reg}: descent matches to {score:.1f} digits")
    return score >= 6


def main() -> int:
    sets = nist.from_command_line(__doc__)

    print_header("Set", "Coefficients", "Standard errors", "Residual SD", "R²", "Descent")
    worst = 15.0
    for name, data in sets.items():
        scores = exact_scores(data)
        print_row(name, *[f"{score:.1f}" for score in scores], descent_score(data))
        worst = min(worst, *scores)
    print(f"\nFewest digits from the normal equation: {worst:.1f}")
    matches = [descent_matches(sets["Longley"], penalty) for penalty in (0, 0.1)]

    # Powers that were worked out in floats must not be refused. Their rounding leaves 7 digits.
    filip = sets["Filip"]
    by_hand = LinearRegression().fit(filip.expanded(), filip.y)
    score = digits([by_hand.intercept_, *by_hand.coef_], filip.estimates)
    print(f"Filip, with its powers as columns: {score:.1f} digits")
    return 0 if worst >= 13 and all(matches) and score >= 7 else 1


if __name__ == "__main__":
    sys.exit(main())
