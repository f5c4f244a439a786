"""Does linreg keep its digits on NIST's reference sets, and does descent match it there?"""

from __future__ import annotations

from collections.abc import Iterator

from checks import check, finish
from accuracy import column_score, digits, exact_scores
from common import estimates
from nist import Dataset, from_command_line

from linreg import LinearRegression, LinearRegressionGD


def at_least(floor: int, name: str, score: float) -> bool:
    return check(f"{name}: {score:.1f} digits, of {floor} needed", score >= floor)


def certified(sets: dict[str, Dataset]) -> Iterator[bool]:
    for name, data in sets.items():
        yield at_least(13, name, min(exact_scores(data)))

    # Powers that were worked out in floats must not be refused. Their rounding leaves 7 digits.
    yield at_least(7, "Filip, powers as columns", column_score(LinearRegression(), sets["Filip"]))


def descent(sets: dict[str, Dataset]) -> Iterator[bool]:
    for data, penalty in [*[(data, 0.0) for data in sets.values()], (sets["Longley"], 0.1)]:
        found, expected = [
            estimates(
                Model(lambda_reg=penalty, fit_intercept=data.intercept).fit(data.expanded(), data.y)
            )
            for Model in (LinearRegressionGD, LinearRegression)
        ]
        yield at_least(14, f"descent on {data.name}, lambda_reg={penalty}", digits(found, expected))


if __name__ == "__main__":
    sets = from_command_line(__doc__)
    finish(certified(sets), descent(sets))
