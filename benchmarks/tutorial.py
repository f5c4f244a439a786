"""Regression as a tutorial writes it: floats, a column of ones, loops, and no input checks."""

from __future__ import annotations

from collections.abc import Sequence

from common import Rows
from plain import gauss_jordan


def dot(u: Sequence[float], v: Sequence[float]) -> float:
    return sum(a * b for a, b in zip(u, v))


def normal_equation(X: Rows, y: list[float]) -> list[float]:
    columns = [(1.0,) * len(y), *zip(*X)]
    return gauss_jordan([[dot(u, v) for v in [*columns, y]] for u in columns])


def predict(intercept: float, coef: list[float], X: Rows) -> list[float]:
    return [intercept + sum(a * b for a, b in zip(coef, row)) for row in X]


def descent(X: Rows, y: list[float], rate: float, steps: int) -> list[float]:
    """The intercept comes first. Like descend, this works out the loss at each step."""
    columns = list(zip(*X))
    intercept, coef, n = 0.0, [0.0] * len(columns), len(y)
    losses = []
    for _ in range(steps):
        errors = [intercept + sum(a * b for a, b in zip(coef, row)) - v for row, v in zip(X, y)]
        losses.append(dot(errors, errors) / n)
        intercept -= rate * 2 * sum(errors) / n
        coef = [c - rate * 2 * dot(x, errors) / n for c, x in zip(coef, columns)]
    return [intercept, *coef]
