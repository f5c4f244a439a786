"""What mypy has to know in a project that holds either size of linreg.py. It is never run."""

from __future__ import annotations

from typing_extensions import assert_type

from linreg import Fit, SmallMatrix, descend, fit_line, fit_normal_equation

x, y = [1, 2, 3], [2.0, 4.5, 5.0]
line = assert_type(fit_line(x, iter(y)), Fit)
for number in line.slope, line.intercept, line.intercept_, line.height:
    assert_type(number, float)
assert_type(line.predict(1), float)
assert_type(line.score(x, y), float)
assert_type(line.coef_, "list[float]")
assert_type(line.point, "list[float]")
assert_type(line.predict(x), "list[float]")
assert_type(fit_normal_equation([[1.5, 2]], y).predict([[1.5, 2]]), "list[float]")
assert_type(next(descend(x, y, 0.01)), "tuple[Fit, float]")
assert_type(SmallMatrix([[1]]).inverse().shape, "tuple[int, int]")
