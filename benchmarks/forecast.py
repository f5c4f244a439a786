"""How much of ten years of CO2 at Mauna Loa does a 95% forecast interval hold?

The weekly series is that of C. D. Keeling and T. P. Whorf (2004), as statsmodels ships it.
"""

from __future__ import annotations

import math

from common import print_header, print_row
from statsmodels.datasets import co2

from linreg import LinearRegression


def features(years: float) -> list[float]:
    """A parabola, and the seasons."""
    angle = 2 * math.pi * years
    return [years, years**2, math.sin(angle), math.cos(angle)]


if __name__ == "__main__":
    series = co2.load_pandas().data["co2"].dropna()
    X = [features((day - series.index[0]).days / 365.25) for day in series.index]
    y, n = list(series), sum(series.index.year <= 1991)
    model = LinearRegression().fit(X[:n], y[:n])
    held = [low <= v <= high for (low, high), v in zip(model.predict_interval(X[n:]), y[n:])]
    print_header("Share of 1992 to 2001 held", "Durbin-Watson of the fit to 1991")
    durbin_watson = model.diagnostics(X[:n], y[:n]).durbin_watson
    print_row(f"{sum(held) / len(held):.1%}", f"{durbin_watson:.2f}")
