"""Do the t and F tails hold 9 digits, from 1 to 10 million degrees of freedom, down to 1e-300?"""

from __future__ import annotations

from collections.abc import Iterator

import mpmath
from checks import finish, report

from linreg import _tail

POINTS = [1e-9, 0.3, 0.99, 1, 1.01, 1.1, 1.42, 1.7, 1.74, 2, 3, 10, 37, 1e3, 1e29, 1e149, 6e299]


def reference(t: float, k: int, df: int) -> float:
    """Return P(F > t^2), by the hypergeometric series of whichever side converges sooner."""
    with mpmath.workdps(360):  # so that 1 - p keeps the digits of a p of 1e-300
        a, b, square = mpmath.mpf(df) / 2, mpmath.mpf(k) / 2, mpmath.mpf(t) ** 2
        x, rest = a / (a + b * square), b * square / (a + b * square)
        front = x**a * rest**b / mpmath.beta(a, b)
        if x < 0.5:
            return float(front / a * mpmath.hyp2f1(a + b, 1, a + 1, x))
        if front < 1e-310 and t > 1:
            return 0.0
        return float(1 - front / b * mpmath.hyp2f1(a + b, 1, b + 1, rest, maxterms=10**6))


def tails() -> Iterator[bool]:
    for df in 1, 2, 3, 10, 31, 10**2, 10**3, 10**4, 10**5, 10**6, 10**7:
        cases = [(t, k, reference(t, k, df)) for t in POINTS for k in (1, 2, 9, 200)]
        cases = [(t, k, p) for t, k, p in cases if p >= 1e-300]
        ours = [_tail(t, k, df) for t, k, _ in cases]
        yield report(f"{df} degrees of freedom", ours, [p for _, _, p in cases], 1e-9)


if __name__ == "__main__":
    finish(tails())
