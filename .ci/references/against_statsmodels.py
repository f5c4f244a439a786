"""Where the user's own columns add up to a constant, does the summary agree with statsmodels?"""

from __future__ import annotations

from collections.abc import Iterator

import statsmodels.api as sm
from checks import finish, report
from common import make_data

from linreg import LinearRegression


def own_intercepts() -> Iterator[bool]:
    X, noisy = make_data(30, 2)
    y = [100 + v for v in noisy]
    groups = [[float(i % 3 == k) for k in range(3)] for i in range(30)]
    for name, rows, observed in [
        ("ones, and no trend", [[1.0, i] for i in range(1, 6)], [101.0, 99, 102, 98, 100]),
        ("ones last", [[*row, 1.0] for row in X], y),
        ("a constant of 2.5", [[2.5, *row] for row in X], y),
        ("a full set of 0-and-1 columns", groups, y),
        ("those beside features", [a + b for a, b in zip(X, groups)], y),
        ("truly through the origin", X, y),
    ]:
        for weights in None, [1 + i % 4 / 2 for i in range(len(rows))]:
            s = LinearRegression(fit_intercept=False).fit(rows, observed, weights).summary()
            peer = sm.WLS(observed, rows, weights or 1.0).fit()
            ours = [s.r_squared, s.adj_r_squared, s.f_statistic, s.f_p_value]
            theirs = [peer.rsquared, peer.rsquared_adj, peer.fvalue, peer.f_pvalue]
            yield report(name + (", weighted" if weights else ""), ours, theirs, 1e-9)


if __name__ == "__main__":
    finish(own_intercepts())
