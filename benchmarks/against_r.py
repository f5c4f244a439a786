"""Do summary() and predict_interval() agree with R's lm to 1e-9? Needs Rscript."""

from __future__ import annotations

import subprocess
import sys

from common import Rows, make_data, report

from linreg import LinearRegression, PolynomialRegression

X, Y = make_data(40, 3, shared=0.5)
WEIGHTS = [i % 5 / 2 for i in range(40)]  # One in five is 0.
NEW, NEW_WEIGHTS = [[0.5, -1.0, 2.0], [3.0, 0.25, -4.0]], [1.0, 0.4]

PROGRAM = """
d <- read.table(file("stdin"), col.names=c("a", "b", "c", "y", "w"))
new <- tail(d, 2)
m <- lm(%s, data=head(d, -2))
s <- summary(m)
f <- s$fstatistic
ends <- function(kind) t(predict(m, new, interval=kind, level=0.9, weights=new$w)[, 2:3])
cat(sprintf("%%.17g", c(coef(s), t(confint(m, level=0.9)), s$r.squared, s$adj.r.squared, s$sigma,
    f[1], pf(f[1], f[2], f[3], lower.tail=FALSE), nobs(m), m$df.residual,
    ends("prediction"), ends("confidence"))))
"""


def from_r(formula: str) -> list[float]:
    rows = zip(X + NEW, Y + [0, 0], WEIGHTS + NEW_WEIGHTS)
    table = "".join(" ".join(map(repr, [*row, y, w])) + "\n" for row, y, w in rows)
    command = ["Rscript", "-e", PROGRAM % formula]
    done = subprocess.run(command, input=table, stdout=subprocess.PIPE, text=True, check=True)
    return [float(word) for word in done.stdout.split()]


def from_linreg(model: LinearRegression, new: Rows) -> list[float]:
    s = model.summary(0.9)
    values = s.estimates + s.std_errors + s.t_values + s.p_values
    values += [end for interval in s.conf_int for end in interval]
    values += [s.r_squared, s.adj_r_squared, s.residual_std_error, s.f_statistic, s.f_p_value]
    values += [s.n, s.df_residual]
    for kind in "prediction", "confidence":
        values += [
            end for pair in model.predict_interval(new, 0.9, kind, NEW_WEIGHTS) for end in pair
        ]
    return values


def main() -> int:
    results = []
    for weights, weighting in (None, ""), (WEIGHTS, ", weights=w"):
        for formula, model, p in [
            ("y ~ a + b + c", LinearRegression(), 3),
            ("y ~ 0 + a + b + c", LinearRegression(fit_intercept=False), 3),
            ("y ~ a + I(a^2) + I(a^3)", PolynomialRegression(3), 1),
        ]:
            model.fit([row[:p] for row in X], Y, weights)
            ours = from_linreg(model, [row[:p] for row in NEW])
            results.append(report(formula + weighting, ours, from_r(formula + weighting), 1e-9))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
