"""Do the summary, the intervals and the diagnostics agree with R's lm to 1e-9? Needs Rscript."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator

from checks import finish, report
from common import Rows, make_data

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
used <- names(hatvalues(m))  # R leaves out the rows of weight 0.
r <- weighted.residuals(m)
x <- model.matrix(m)
features <- which(colnames(x) != "(Intercept)")
w <- if (is.null(weights(m))) rep(1, nrow(x)) else weights(m)
centre <- function(v) v - attr(terms(m), "intercept") * weighted.mean(v, w)
vif <- sapply(features, function(j) sum(w * centre(x[, j])^2) /
    sum(w * lm.wfit(x[, -j], x[, j], w)$residuals^2))
cat(sprintf("%%.17g", c(coef(s), t(confint(m, level=0.9)), s$r.squared, s$adj.r.squared, s$sigma,
    f[1], pf(f[1], f[2], f[3], lower.tail=FALSE), nobs(m), m$df.residual,
    ends("prediction"), ends("confidence"), vcov(m), vif, resid(m)[used], hatvalues(m),
    rstudent(m), cooks.distance(m), rstandard(m, type="predictive") / sqrt(w[w > 0]),
    sum(diff(r)^2) / sum(r^2))))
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


def diagnosed(model: LinearRegression, rows: Rows, weights: list[float] | None) -> list[float]:
    s, d = model.summary(), model.diagnostics(rows, Y, weights)
    values = [v for row in s.covariance for v in row] + s.vif
    measures = d.residuals, d.leverage, d.studentized_residuals, d.cooks_distance
    for measure in [*measures, d.leave_one_out_errors]:
        values += [v for i, v in enumerate(measure) if weights is None or weights[i]]
    return [*values, d.durbin_watson]


def fits() -> Iterator[bool]:
    for weights, weighting in (None, ""), (WEIGHTS, ", weights=w"):
        for formula, model, p in [
            ("y ~ a + b + c", LinearRegression(), 3),
            ("y ~ 0 + a + b + c", LinearRegression(fit_intercept=False), 3),
            ("y ~ a + I(a^2) + I(a^3)", PolynomialRegression(3), 1),
        ]:
            rows = [row[:p] for row in X]
            model.fit(rows, Y, weights)
            ours = from_linreg(model, [row[:p] for row in NEW]) + diagnosed(model, rows, weights)
            yield report(formula + weighting, ours, from_r(formula + weighting), 1e-9)


if __name__ == "__main__":
    finish(fits())
