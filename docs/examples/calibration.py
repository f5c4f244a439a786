"""From a calibration: the x of a sample's reading, with its interval.

It needs the whole linreg.py beside it. Import it, or run it to see three calibrations.

Fit the standards' readings against `known`, a list or a column of their x, with LinearRegression or
PolynomialRegression. After a weighted fit, pass `weight`: a function from x to the weight of one
reading, on the scale of the fit's weights. A standard to which it gives 0 does not count.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from numbers import Number
from statistics import fmean
from typing import Any

from linreg import LinearRegression, Matrix, PolynomialRegression


def x_from(
    sample: Any,
    model: LinearRegression,
    known: Iterable[float],
    weight: Callable[[float], float] | None = None,
    level: float = 0.95,
) -> tuple[float, float, float, bool]:
    """Return (x, low, high, outside) for one reading, or for a list of replicates.

    x is where the curve meets the mean reading. From low to high is every x whose prediction
    interval holds that mean. `outside` is true if x lies beyond the standards.
    """
    _check_model(model)
    readings: list[Any] = [sample] if isinstance(sample, Number) else _column(sample, "`sample`")
    y = fmean(readings)
    if not math.isfinite(y):
        raise ValueError(f"the reading is {y}")
    standards = _standards(known, weight)
    first, last = standards[0], standards[-1]
    weight_at = _weights(model, weight, standards)

    def fits(v: float) -> bool:
        """With two standards the ends are NaN, and no x is ruled out."""
        mean_weight = len(readings) * weight_at(v)
        ((low, high),) = model.predict_interval([v], level, sample_weight=[mean_weight])
        return not (y < low or y > high)

    grid = _grid(first, last)
    roots = _roots(model, y, grid)
    if not roots:
        raise ValueError("the curve never reaches the reading")
    inside = [v for v in roots if first <= v <= last]
    if len(inside) > 1:
        raise ValueError(f"more than one x among the standards: {inside[0]:g}, {inside[-1]:g}")
    x = min(roots, key=lambda v: abs(v - (first + last) / 2))

    fitting = [x] + [v for v in grid if first <= v <= last and fits(v)]
    low, high = _end(fits, min(fitting), grid, -1), _end(fits, max(fitting), grid, 1)
    return x, low, high, not inside


def _check_model(model: object) -> None:
    """Refuse a model that has no intervals, or more than x to predict from."""
    advice = "fit x alone, with LinearRegression or PolynomialRegression"
    if not isinstance(model, LinearRegression):
        raise ValueError(f"a {type(model).__name__} has no intervals: {advice}")
    if model.n_features_in_ > 1:
        raise ValueError(f"the model has {model.n_features_in_} features: {advice}")


def _column(values: Any, name: str) -> list[float]:
    """Return the numbers in a flat collection, or in a table of one column."""
    try:
        # A frame must stay whole: as a list it is its columns, or their names.
        table = Matrix(values if hasattr(values, "shape") else list(values))
    except ValueError as error:
        raise ValueError(str(error).replace("Matrix", name)) from None
    if table.shape[1] > 1:
        raise ValueError(f"{name} has {table.shape[1]} columns: pass only one")
    return [float(v) for (v,) in table.rows]


def _standards(known: Iterable[float], weight: Callable[[float], float] | None) -> list[float]:
    """Return the x of the standards that count, in order."""
    standards = [v for v in _column(known, "`known`") if weight is None or weight(v) != 0]
    if not standards:
        raise ValueError("`weight` is 0 for every standard")
    return sorted(standards)


def _weights(
    model: LinearRegression, weight: Callable[[float], float] | None, standards: list[float]
) -> Callable[[float], float]:
    """Return the weight at any x. Below the standards it is the lowest's, as 1/x fails at 0."""
    lowest = standards[0]
    if weight is None:
        if _is_weighted(model, lowest):
            raise ValueError("the fit is weighted, so pass its weight function as `weight`")
        return lambda v: 1
    if len(set(map(weight, standards))) > 1 and not _is_weighted(model, lowest):
        raise ValueError("the fit is unweighted, so leave out `weight`, or fit with those weights")
    return lambda v: _nonzero_weight(weight, max(v, lowest), standards)


def _is_weighted(model: LinearRegression, x: float) -> bool:
    """Had the fit any weight but 0 and 1? Only then do its intervals ask for one."""
    model.predict_interval(x, sample_weight=1)  # This raises if it has no intervals at all.
    try:
        model.predict_interval(x)
    except ValueError:
        return True
    return False


def _nonzero_weight(weight: Callable[[float], float], x: float, standards: list[float]) -> float:
    """Return the weight at x or, if that is 0, the first above 0 towards the nearest standard.

    A 0 is there to leave a standard out. Taken as endless noise, it would let any reading fit.
    """
    at_x = weight(x)
    if at_x != 0:
        return at_x
    nearest = min(standards, key=lambda v: abs(v - x))
    return weight(_boundary(lambda v: weight(v) != 0, nearest, x))


def _grid(first: float, last: float) -> list[float]:
    """Return even steps among the standards, and growing ones out to 10^8 times their range."""
    among = [first + (last - first) * i / 500 for i in range(500)] + [last]
    steps = [(last - first or abs(last)) * 1.02**i for i in range(-300, 950)]
    return sorted(set(among + [first - d for d in steps] + [last + d for d in steps]))


def _roots(model: LinearRegression, y: float, grid: list[float]) -> list[float]:
    """Return each x at which the curve has the height y."""
    curve = list(zip(grid, model.predict(grid)))
    roots = [v for v, height in curve if height == y]
    for (a, at_a), (b, at_b) in zip(curve, curve[1:]):
        if at_a < y < at_b or at_b < y < at_a:
            below, above = (a, b) if at_a < y else (b, a)
            roots.append(_boundary(lambda v: model.predict(v) < y, below, above))
    return roots


def _end(fits: Callable[[float], bool], start: float, grid: list[float], direction: int) -> float:
    """Return the last x that fits, going from the start in a direction of 1 or -1."""
    for v in grid[::direction]:
        if (v - start) * direction > 0:
            if not fits(v):
                return _boundary(fits, start, v)
            start = v
    return direction * math.inf


def _boundary(holds: Callable[[float], bool], a: float, b: float) -> float:
    """Bisect from a, where the test holds, to b, where it does not."""
    for _ in range(60):
        middle = (a + b) / 2
        a, b = (middle, b) if holds(middle) else (a, middle)
    return a


def main() -> None:
    form = "x = {:.3f}, from {:.3f} to {:.3f}; outside: {}"

    print("A line, with one reading among the standards and one beyond them")
    known = [0, 2, 4, 6, 8, 10]
    line = LinearRegression().fit(known, [0.02, 0.21, 0.39, 0.62, 0.79, 1.01])
    print(form.format(*x_from(0.5, line, known)))
    print(form.format(*x_from(1.2, line, known)))

    def weight(x: float) -> float:
        return 1 / (0.005 + 0.001 * x) ** 2

    print("Three replicates on a falling, weighted quadratic")
    falling = [1.002, 0.763, 0.571, 0.398, 0.279, 0.178]
    curve = PolynomialRegression(2).fit(known, falling, map(weight, known))
    print(form.format(*x_from([0.49, 0.5, 0.51], curve, known, weight)))

    print("Weights of 1/x^2, and an interval that passes the last standard")
    known = [1, 10, 100, 500, 1000]
    line = LinearRegression().fit(known, [0.011, 0.093, 1.08, 4.7, 10.3], [1 / x**2 for x in known])
    print(form.format(*x_from(8.45, line, known, lambda x: 1 / x**2)))


if __name__ == "__main__":
    main()
