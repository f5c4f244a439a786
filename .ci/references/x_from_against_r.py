"""Does x_from, of docs/examples/calibration.py, agree with R? Needs Rscript."""

from __future__ import annotations

import itertools
import math
import subprocess
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from checks import check, finish
from calibration import x_from

from linreg import LinearRegression, PolynomialRegression

# Each weight function, under its spelling in R.
WEIGHTS: dict[str, Callable[[float], float] | None] = {
    "1": None,
    "1 / (0.005 + 0.001 * x)^2": lambda x: 1 / (0.005 + 0.001 * x) ** 2,
    "1 / x": lambda x: 1 / x,
    "1 / x^2": lambda x: 1 / x**2,
}

# The words by which each of R's verdicts is known in the recipe's errors.
REFUSALS = {"never": "never reaches", "several": "more than one x"}

# The recipe searches a grid. To be independent of that, R finds x and the ends as roots of
# polynomials: (curve - y)^2 - (half the band)^2 is one, since each 1 / weight is a quadratic.
# Between those roots, `predict` says which stretches fit, and `uniroot` refines their ends.
PROGRAM = """
real_roots <- function(p) { z <- polyroot(p); sort(Re(z)[abs(Im(z)) < 1e-7 * (1 + Mod(z))]) }
verdict <- function(x, y, sample, degree, weight, level) {
  w <- function(v) rep_len(weight(pmax(v, min(x))), length(v))
  fit <- lm(y ~ poly(x, degree, raw=TRUE), weights=w(x))
  gap <- coef(fit) - c(mean(sample), rep(0, degree))
  roots <- real_roots(gap)
  inside <- roots >= min(x) & roots <= max(x)
  if (!length(roots)) return("never")
  if (sum(inside) > 1) return("several")
  root <- roots[which.min(abs(roots - mean(range(x))))]
  excess <- function(v) {
    band <- predict(fit, data.frame(x=v), interval="prediction", level=level,
                    weights=length(sample) * w(v))
    pmax(band[, "lwr"] - mean(sample), mean(sample) - band[, "upr"])
  }
  ends_for <- function(variance) {
    t2 <- qt((1 + level) / 2, fit$df.residual)^2
    terms <- outer(gap, gap) - t2 * vcov(fit)
    p <- tapply(terms, row(terms) + col(terms), sum)
    p[1:3] <- p[1:3] - t2 * sigma(fit)^2 * variance / length(sample)
    real_roots(p)
  }
  below <- ends_for(c(1 / w(min(x)), 0, 0))
  above <- ends_for(solve(outer(1:3, 0:2, "^"), 1 / rep_len(weight(1:3), 3)))
  ends <- c(below[below < min(x)], above[above >= min(x)])
  if (!length(ends)) return(c(sprintf("%.17g", root), -Inf, Inf, !any(inside), 1))
  from <- c(-Inf, ends)
  to <- c(ends, Inf)
  probes <- (pmax(from, min(ends) - 1) + pmin(to, max(ends) + 1)) / 2
  counts <- (from < root & root < to) | (from < max(x) & min(x) < to)
  kept <- which(counts & excess(probes) < 0)
  refined <- function(pair) uniroot(excess, probes[pair], tol=1e-15)$root
  low <- if (min(kept) == 1) -Inf else refined(min(kept) - 1:0)
  high <- if (max(kept) == length(probes)) Inf else refined(max(kept) + 0:1)
  c(sprintf("%.17g", c(root, low, high)), !any(inside), length(kept))
}
"""


class Case(NamedTuple):
    known: Sequence[float]
    readings: Sequence[float]
    sample: Sequence[float]
    degree: int = 1
    weight: str = "1"
    level: float = 0.95


def from_recipe(case: Case) -> list[float] | str:
    """Return x, low, high and outside, or the message of the refusal."""
    weight = WEIGHTS[case.weight]
    model = LinearRegression() if case.degree == 1 else PolynomialRegression(case.degree)
    model.fit(case.known, case.readings, [weight(x) for x in case.known] if weight else None)
    try:
        return list(x_from(case.sample, model, case.known, weight, case.level))
    except ValueError as error:
        return str(error)


def from_r(cases: Sequence[Case]) -> list[list[str]]:
    """Return for each case a key of REFUSALS, or x, low, high, outside and how many stretches."""
    program = PROGRAM
    for case in cases:
        data = (case.known, case.readings, case.sample)
        vectors = ", ".join(f"c({', '.join(map(repr, values))})" for values in data)
        settings = f"{case.degree}, function(x) {case.weight}, {case.level}"
        program += f"cat(verdict({vectors}, {settings}), fill=200)\n"
    done = subprocess.run(
        ["Rscript", "-"], input=program, stdout=subprocess.PIPE, text=True, check=True
    )
    return [line.split() for line in done.stdout.splitlines()]


def cases_for_r() -> Iterator[Case]:
    known = [1, 2, 4, 6, 8, 10]
    straight = [0.11, 0.21, 0.39, 0.62, 0.79, 1.01]
    bent = [0.121, 0.226, 0.429, 0.585, 0.721, 0.812]
    shapes = [(straight, 1), (straight, 2), (bent, 2)]
    samples = [[0.5], [0.31, 0.29, 0.33]]
    for (y, degree), sample, weight, sign in itertools.product(shapes, samples, WEIGHTS, (1, -1)):
        yield Case(known, [sign * v for v in y], [sign * v for v in sample], degree, weight)
    yield Case(known, bent, [0.5, 0.52], 2, "1 / x", 0.99)
    for reading in (0.03, 40, 700):  # Standards that span five decades
        decades = [0.01, 0.1, 1, 10, 100, 1000]
        yield Case(decades, [0.0102, 0.098, 1.03, 9.9, 101, 985], [reading], 1, "1 / x^2")
    for reading in (8.45, 12):  # 850, whose interval passes the last standard; and x past it
        yield Case(
            [1000, 1, 500, 10, 100], [10.3, 0.011, 4.7, 0.093, 1.08], [reading], 1, "1 / x^2"
        )

    # Readings across and beyond the range of good, bad and turning curves.
    noisy = [0.2, 0.1, 0.55, 0.45, 0.95, 0.85]
    flat = [0.45, 0.6, 0.3, 0.7, 0.4, 0.62]
    arch = [0.12, 0.43, 0.81, 0.99, 0.88, 0.55]
    shapes = [(straight, 1), (noisy, 1), (flat, 1), (bent, 2), (noisy, 2), (arch, 2)]
    levels = [0.05, 0.125, 0.3, 0.5, 0.53, 0.8, 0.99, 1.2]
    for (y, degree), v, weight, sign in itertools.product(shapes, levels, ("1", "1 / x"), (1, -1)):
        yield Case(known, [sign * u for u in y], [sign * v], degree, weight)


def against_r() -> Iterator[bool]:
    cases = list(cases_for_r())
    answers = from_r(cases)
    yield check(f"R answered {len(cases)} cases", len(answers) == len(cases))
    gaps: list[float] = []
    outside = passing = split = endless = 0
    for case, answer in zip(cases, answers):
        ours = from_recipe(case)
        if answer[0] in REFUSALS:
            agrees = isinstance(ours, str) and REFUSALS[answer[0]] in ours
        elif isinstance(ours, str):
            agrees = False
        else:
            *numbers, is_outside, stretches = answer
            x, low, high = map(float, numbers)
            gaps += [0 if a == b else abs(a / b - 1) for a, b in zip(ours, (x, low, high))]
            agrees = all(gap <= 1e-9 for gap in gaps[-3:]) and ours[3:] == [is_outside == "TRUE"]
            outside += is_outside == "TRUE"
            passing += is_outside == "FALSE" and (low < min(case.known) or high > max(case.known))
            split += stretches != "1"
            endless += math.isinf(high - low)
        if not agrees:
            yield check(f"{case}: {ours}, but R has {answer}", False)
    worst = max(gaps, default=1)
    yield check(f"{len(gaps) // 3} intervals, within {worst:.1e} of R's", worst <= 1e-9)
    yield check(f"{outside} with x outside the standards", outside > 0)
    yield check(f"{passing} with x inside, and an end outside", passing > 0)
    yield check(f"{split} that span two stretches", split > 0)
    yield check(f"{endless} with an infinite end", endless > 0)
    for refusal, words in REFUSALS.items():
        count = answers.count([refusal])
        yield check(f"{count} cases that R refuses: {words}", count > 0)


if __name__ == "__main__":
    finish(against_r())
