"""Regression in the fastest plain Python: floats, and no input checks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from operator import mul

from common import Rows


def sum_of_products(a: Sequence[float], b: Sequence[float]) -> float:
    return float(sum(map(mul, a, b)))


dot = getattr(math, "sumprod", sum_of_products)


def normal_equation(X: Rows, y: list[float], intercept: bool = True) -> list[float]:
    """Form half of X'X, mirror it, then run Gauss-Jordan. The intercept comes first."""
    columns = [(1.0,) * len(y)] * intercept + list(zip(*X))
    rows: Rows = []
    for i, u in enumerate(columns):
        rows.append([row[i] for row in rows] + [dot(u, v) for v in [*columns[i:], y]])
    return gauss_jordan(rows)


def gauss_jordan(rows: Rows) -> list[float]:
    """Solve the equations whose right sides are the last column."""
    for k in range(len(rows)):
        rows[k:] = sorted(rows[k:], key=lambda row: -abs(row[k]))
        top = [value / rows[k][k] for value in rows[k]]
        rows = [[value - row[k] * t for value, t in zip(row, top)] for row in rows]
        rows[k] = top
    return [row[-1] for row in rows]


def descent(X: Rows, y: list[float], rate: float, steps: int) -> list[float]:
    """Take a fixed number of fixed-rate steps. The intercept comes first."""
    rows = [[1.0, *row] for row in X]
    columns = list(zip(*rows))
    w = [0.0] * len(columns)
    for _ in range(steps):
        errors = [dot(row, w) - v for row, v in zip(rows, y)]
        gradient = [2 * dot(x, errors) / len(y) for x in columns]
        w = [wj - rate * g for wj, g in zip(w, gradient)]
    return w
