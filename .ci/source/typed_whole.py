"""What mypy has to know in a project that holds a copy of linreg.py. It is never run."""

from __future__ import annotations

from typing_extensions import assert_type

from linreg import LinearRegressionGD, PolynomialRegression, SimpleLinearRegression, fit_line, plot

x, y = [1, 2, 3], [2.0, 4.5, 5.0]
assert_type(plot(x, y, fit_line(x, y)), str)
curve = assert_type(PolynomialRegression().fit(x, y), PolynomialRegression)
assert_type(curve.decay(0.5).partial_fit(4, 6), PolynomialRegression)
assert_type(curve.predict(1), float)
assert_type(curve.predict(x), "list[float]")
assert_type(curve.summary().std_errors, "list[float]")
assert_type(curve.diagnostics(x, y).leverage, "list[float]")
assert_type(SimpleLinearRegression().fit(x, y).slope, float)
assert_type(LinearRegressionGD().fit(x, y).predict([[1.5]]), "list[float]")
assert_type(LinearRegressionGD().fit(x, y).converged_, bool)
assert_type(LinearRegressionGD().fit(x, y).intercept, float)
