"""Linear regression in one file that imports only math. Copy it and import it.

    fit_line(x, y)                 the best straight line, from the two means
    fit_normal_equation(X, y)      the best fit to several features, by solving for it
    descend(X, y, learning_rate)   the same, by gradient descent
    Fit                            an intercept and coefficients, which can predict
    SmallMatrix                    products, and the inverse by Gauss-Jordan

Those are Part 1, a library by itself, and all of small/linreg.py in linreg's repository. The
whole linreg.py goes on to LinearRegression, which is exact, and to statistics, streams and plots.
"""

import math

__version__ = "0.7.3"
__all__ = ["Fit", "SmallMatrix", "descend", "fit_line", "fit_normal_equation"]
TYPE_CHECKING = False
if TYPE_CHECKING:  # This, like the hints after : and ->, is only for type checkers.
    from typing import overload

# ======================================================================================
# Part 1. The three methods
# ======================================================================================
#
# We have n observations, each of some features x0, x1, ... (a house's area and age) and of an
# outcome y (its price). X has a row of features for each observation, or for one feature just the
# numbers. We look for the intercept and the coefficients that give the least loss:
#
#     prediction = intercept + coef[0] * x0 + coef[1] * x1 + ...
#     loss = mean((prediction - y)^2) + lambda_reg * sum(coef^2)
#
# An error is a prediction less its y, and squaring keeps the errors from cancelling. The last term,
# the L2 or ridge penalty, steadies a fit to few or similar observations by holding the
# coefficients down. Take it as 0 at first. Sums of products do the work: _dot(a, b) is
# a[0] * b[0] + a[1] * b[1] + ..., which comments write as sum(a * b). _sum is a careful sum.
#
# Skim the calls to _read, _check and _move_back, and take every `origin` as 0. They guard the input
# and its digits, so that a fit keeps at least 6 of a desktop float's 16, or says why it cannot.
# Given only Fractions, a fit is exact.

# ---- The maths -----------------------------------------------------------------------


def fit_line(x: "Data", y: "Data") -> "Fit":
    """Return the best straight line through the points (x, y).

    >>> line = fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])  # The two sums below are 6 and 10.
    >>> line.slope, line.intercept
    (0.6, 2.2)
    """
    x = _read_numbers(x, "x")
    y = _read_numbers(y, "y", length=len(x))
    x_origin, y_origin = _origin(x), _origin(y)

    # Moving a line up or down improves it until its errors average 0, which is when it goes through
    # (mean_x, mean_y). Let dx = x - mean_x and dy = y - mean_y be a point's "deviations". With a
    # slope of b its error is then b * dx - dy, and the sum of the squared errors is
    #
    #     b^2 * sum(dx * dx) - 2 * b * sum(dx * dy) + sum(dy * dy)
    #
    # That is a parabola in b. Its lowest point, the vertex, is at b = sum(dx * dy) / sum(dx * dx).
    mean_x = _mean(x, x_origin)
    mean_y = _mean(y, y_origin)

    # Long sums lose digits, so _groups cuts long lists into pieces. We total each, then add up.
    numerators, denominators = [], []
    for x_group, y_group in zip(_groups(x, x_origin), _groups(y, y_origin)):
        sum_dx_dy: float = 0
        sum_dx_dx: float = 0
        for xi, yi in zip(x_group, y_group):
            dx = xi - mean_x
            dy = yi - mean_y
            sum_dx_dy += dx * dy
            sum_dx_dx += dx * dx
        numerators.append(sum_dx_dy)
        denominators.append(sum_dx_dx)
    numerator, denominator = _sum(numerators), _sum(denominators)
    _check_line(x, y, numerator, denominator)
    slope = numerator / denominator
    intercept = mean_y - slope * mean_x
    return _move_back(intercept, [slope], [x_origin], y_origin)  # usually Fit(intercept, slope)


def fit_normal_equation(X: "Data", y: "Data", *, lambda_reg: float = 0) -> "Fit":
    """Return the best fit to up to 1,000 features, by solving for it.

    >>> fit_normal_equation([[0, 0], [2, 0], [0, 2], [2, 2]], [3, 5, 7, 9])
    <Fit: intercept_ = 3.0, coef_ = [1.0, 2.0]>
    >>> fit_normal_equation([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], lambda_reg=1.2)  # It shrinks 0.6.
    <Fit: intercept_ = 2.875, coef_ = [0.375]>
    """
    columns, y, lambda_reg = _read_problem(X, y, lambda_reg)
    _check_solvable(columns, y, lambda_reg)
    x_origins, y_origin = list(map(_origin, columns)), _origin(y)
    columns = list(map(_deviations, columns, x_origins))  # Origins are not means: those come below.
    y = _deviations(y, y_origin)

    # With no penalty, the best fit's errors have no slope against any feature x, or we could take
    # that line away. So the slope's numerator, sum(dx * error), is 0. Take features x and z, and
    # call their coefficients b and c. An error is b * dx + c * dz - dy. Put that into each sum:
    #
    #     sum(dx * dx) * b + sum(dx * dz) * c = sum(dx * dy)
    #     sum(dz * dx) * b + sum(dz * dz) * c = sum(dz * dy)
    #
    # A matrix is a table. Let D have the columns dx and dz, and its "transpose" Dt have them as
    # rows. A @ B is the _dot of each row of A with each column of B, where a list is one column. So
    # the sums on the left are DtD = Dt @ D, those on the right are Dtdy = Dt @ dy, and the
    # equations say DtD @ [b, c] = Dtdy. The inverse of DtD undoes it, as dividing would.
    means = [_mean(x) for x in columns]
    mean_y = _mean(y)
    Dt = [_deviations(x, mean) for x, mean in zip(columns, means)]
    dy = _deviations(y, mean_y)
    DtD = _dot_each_pair(Dt)
    Dtdy = [_dot(dx, dy) for dx in Dt]

    # fit_line's parabola is n times the loss, so a penalty adds n * lambda_reg * b^2 to it. That
    # is, each sum(dx * dx) grows by n * lambda_reg. Those sums are DtD's diagonal.
    for j in range(len(DtD)):
        DtD[j][j] += len(y) * lambda_reg
    coef = SmallMatrix(DtD).inverse() @ Dtdy
    intercept = mean_y - _dot(coef, means)
    return _move_back(intercept, coef, x_origins, y_origin)


def descend(X: "Data", y: "Data", learning_rate: float, *, lambda_reg: float = 0) -> "Steps":
    """Walk downhill. Yield (fit, loss) at the start and after each step, until you stop asking.

    A loss that grows means that learning_rate is too large.

    >>> steps = descend([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], learning_rate=0.05)
    >>> for step in range(1001):  # the start, then 1,000 steps
    ...     fit, loss = next(steps)
    >>> round(fit.slope, 4), round(fit.intercept, 4)
    (0.6, 2.2)
    """
    columns, y, lambda_reg = _read_problem(X, y, lambda_reg)
    learning_rate = _read_number(learning_rate, "learning_rate")
    _require(learning_rate > 0, "learning_rate", learning_rate, "above 0")
    return _steps(list(map(list, columns)), list(y), learning_rate, lambda_reg)  # on copies


def _steps(columns: "Rows", y: "Vector", learning_rate: float, lambda_reg: float) -> "Steps":
    n = len(y)
    rows = _transposed(columns)
    intercept = _zero_like(learning_rate)  # Everything starts from 0.
    coef = [intercept] * len(columns)
    while True:
        errors = [intercept + _dot(coef, row) - yi for row, yi in zip(rows, y)]
        loss = _dot(errors, errors) / n + lambda_reg * _dot(coef, coef)
        if not _are_finite([loss]):
            raise ValueError(_DIVERGED)
        yield Fit(intercept, coef), loss

        # The gradient is how fast the loss rises with each unknown. Nudging the intercept by h
        # moves each error by h, and so its square by about 2 * error * h. Nudging coef[j] moves
        # an error by h times its feature xj, and the penalty's coef[j]^2 by 2 * coef[j] * h. Step
        # against the gradient: the rate sets how far, and if it is too large we overshoot.
        intercept_gradient = 2 * _sum(errors) / n
        intercept -= learning_rate * intercept_gradient
        for j, xj in enumerate(columns):
            coef_gradient = 2 * _dot(xj, errors) / n + 2 * lambda_reg * coef[j]
            coef[j] -= learning_rate * coef_gradient


def _r_squared(y: "Vector", predictions: "Vector") -> float:
    # How good is a fit? With no features we could only predict mean_y, and the squared errors would
    # add up to sum(dy * dy). R^2, which Fit.score returns, is the share of that which is gone.
    errors = [p - yi for p, yi in zip(predictions, y)]
    dy = _deviations(y, _mean(y))
    if not any(dy):  # y is constant, so there is nothing to take away.
        return 0.0 if any(errors) else 1.0
    unexplained = _read_number(_dot(errors, errors), "the sum of the squared errors")
    return 1 - unexplained / _dot(dy, dy)


def _deviations(values: "Vector", start: float) -> "Vector":
    return [value - start for value in values] if start else values


def _dot_each_pair(rows: "Rows") -> "Rows":
    table = _identity(len(rows))  # Every entry will be replaced.
    for i in range(len(rows)):
        for j in range(i + 1):  # The table is symmetric, so half of the work will do.
            table[i][j] = table[j][i] = _dot(rows[i], rows[j])
    return table


def _identity(length: int) -> "list[list[Any]]":
    # The matrix I has 1s on its diagonal and 0s elsewhere, and multiplies as 1 does.
    return [[int(i == j) for j in range(length)] for i in range(length)]


def _transposed(rows: "Sequence[Any]") -> "list[list[Any]]":
    return [[row[j] for row in rows] for j in range(len(rows[0]))] if rows else []


class SmallMatrix:
    """A list of `rows`. Python calls its methods for A == B, A + B, A * 2 and the product A @ B.

    >>> A = SmallMatrix([[4, 2], [2, 2]])
    >>> A @ [1, 10], A.inverse()  # 24 = 4 * 1 + 2 * 10
    ([24, 22], SmallMatrix([[0.5, -0.5], [-0.5, 1.0]]))
    """

    def __init__(self, rows: "Data") -> None:
        self.rows = _transposed(_read_columns(rows, "a matrix"))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rows})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SmallMatrix) and self.rows == other.rows

    @property
    def shape(self) -> "tuple[int, int]":
        """The number of rows, and of columns."""
        return len(self.rows), len(self.rows[0])

    @property
    def T(self) -> "Self":
        """The transpose: rows become columns."""
        return type(self)(_transposed(self.rows))  # a new matrix, of the same class as this one

    def __add__(self, other: "SmallMatrix") -> "Self":
        _require(isinstance(other, SmallMatrix), "the right side", other, "a matrix")
        _require(other.shape == self.shape, "the right side's shape", other.shape, self.shape)
        pairs = zip(self.rows, other.rows)
        return type(self)([[a + b for a, b in zip(mine, theirs)] for mine, theirs in pairs])

    def __mul__(self, other: float) -> "Self":
        factor = _read_number(other, "a factor (for matrices, use @)")
        return type(self)([[value * factor for value in row] for row in self.rows])

    __rmul__ = __mul__  # Python calls this for 2 * A, which is A * 2.
    __array_ufunc__ = None  # This stops a NumPy array on the left from doing the * in its own way.

    def __matmul__(self, other: "Any") -> "Any":
        if not isinstance(other, SmallMatrix):  # A list of numbers is a single column.
            column = _read_numbers(other, "the right side", length=self.shape[1])
            return _own_numbers([_dot(row, column) for row in self.rows], "the product")
        height, width = other.shape[0], self.shape[1]
        _require(height == width, "the right side's height", height, width)
        columns = _transposed(other.rows)
        return type(self)([[_dot(row, column) for column in columns] for row in self.rows])

    def inverse(self) -> "Self":
        """Return the matrix Z for which self @ Z is I, by Gauss-Jordan."""
        A, n = self.rows, len(self.rows)
        _require(self.shape == (n, n), "shape", self.shape, "square")

        # Write A and I side by side. As A @ Z = I, each row is an equation: the first below says
        # 4 * (Z's row 0) + 2 * (Z's row 1) = [1, 0]. Equations stay true if we swap two, divide one
        # by a number, or take a multiple of one from another. Such steps turn [A | I] into [I | Z]:
        #
        #     4 2 | 1 0    ->    1 0.5 |  0.25 0    ->    1 0 |  0.5 -0.5
        #     2 2 | 0 1          0 1   | -0.5  1          0 1 | -0.5  1
        rows = [left + right for left, right in zip(A, _identity(n))]  # + joins the two lists.
        to_do = list(range(n))  # the columns still to clear, and so the rows that have no 1 yet
        while to_do:
            # The pivot is the entry that we divide by. Books take the columns in order, but a small
            # pivot magnifies rounding. Find the largest left, in a column k, and swap it to row k.
            _, pivot_row, k = max([(abs(rows[i][j]), i, j) for i in to_do for j in to_do])
            to_do.remove(k)
            rows[k], rows[pivot_row] = rows[pivot_row], rows[k]
            pivot = rows[k][k]
            if pivot == 0:
                raise ValueError(_SINGULAR)

            # Divide row k by it. Then take a multiple of row k from the others, to clear column k.
            rows[k] = [value / pivot for value in rows[k]]
            for row in rows[:k] + rows[k + 1 :]:
                factor = row[k]
                row[:] = [value - factor * p for value, p in zip(row, rows[k])]
        Z = [row[n:] for row in rows]
        _check_inverse(A, Z)
        return type(self)(Z)


# ---- The maths ends here, and a student can stop. ------------------------------------


class Fit:
    """An `intercept_` and a list `coef_`. If you change them, the predictions follow.

    >>> Fit(intercept=2.2, coef=0.6).predict([6, 7])
    [5.8, 6.4]

    To save a fit, keep [intercept_, coef_, point, height]. To restore it, pass those four to Fit.
    """

    # With timestamps as x, the intercept is too huge to predict from. So a fit can also keep a row
    # near the data, `point`, and its prediction, `height`, and count from there till coef_ changes.
    _anchor: "Any" = None  # or the intercept, coef, point and height that it was made with

    def __init__(self, intercept: float, coef: "Any", point: "Any" = None, height: "Any" = None):
        self.intercept_ = _read_number(intercept, "intercept")
        self.coef_ = _read_row(coef, "coef")
        if point is not None or height is not None:
            self._pass_through(point, height)

    def __repr__(self) -> str:
        return f"<Fit: intercept_ = {self.intercept_}, coef_ = {self.coef_}>"

    @property
    def slope(self) -> float:
        """How much y rises when x rises by 1. Only a straight line has one."""
        return _slope(self.coef_)

    @slope.setter
    def slope(self, value: float) -> None:
        _slope(self.coef_)  # This refuses a fit that has none.
        self.coef_ = [_read_number(value, "slope")]

    @property
    def intercept(self) -> float:
        """The prediction where every feature is 0."""
        return self.intercept_

    @intercept.setter
    def intercept(self, value: float) -> None:
        self.intercept_ = _read_number(value, "intercept")

    if TYPE_CHECKING:  # This never runs. It tells a type checker what predict returns.

        @overload
        def predict(self, X: float) -> float: ...
        @overload
        def predict(self, X: "Data") -> "Vector": ...

    def predict(self, X: "Any") -> "Any":
        """Return a list with a prediction for each row of X, or one number for one number."""
        if not _is_sequence(X):
            return self.predict([X])[0]
        columns = _read_columns(X, "X", may_be_empty=True)
        return _predict(columns, *self._as_it_stands()) if columns else []

    def score(self, X: "Data", y: "Data") -> float:
        """Return R^2: 1 for perfect predictions, and 0 for those as good as the mean of y."""
        columns, y, _ = _read_problem(X, y)
        _require(len(y) > 1, "the number of rows", len(y), "2 or more")
        _checked_span(y, "y")
        predictions = _predict(columns, *self._as_it_stands())
        origin = _origin(y)
        return _r_squared(_count_from(origin, y), _count_from(origin, predictions))

    @property
    def point(self) -> "Vector":
        """The row that predictions count from."""
        return self._as_it_stands()[1]

    @property
    def height(self) -> float:
        """The prediction for the row `point`."""
        return self._as_it_stands()[2]

    def _as_it_stands(self) -> "tuple[Vector, Vector, float]":
        # Return coef, point and height. The user may have changed either attribute to anything.
        intercept = _read_number(self.intercept_, "intercept_")
        coef = list(_read_numbers(self.coef_, "coef_"))
        if self._anchor:
            first_intercept, first_coef, point, height = self._anchor
            if coef == first_coef:
                return coef, list(point), height + (intercept - first_intercept)
        return coef, [0] * len(coef), intercept

    def _pass_through(self, point: "Any", height: float) -> None:
        # Predict `height` for the row `point`. Replace an intercept that is off beyond rounding.
        _require(point is not None, "point", point, "given with height")
        point = _read_row(point, "point", length=len(self.coef_))
        height = _read_number(height, "height")
        intercept = _read_number(height - _dot(self.coef_, point), "intercept")
        if not _is_lost(intercept - self.intercept_, abs(intercept) + abs(height)):
            self.intercept_ = intercept
        self._anchor = self.intercept_, list(self.coef_), point, height

    def __setstate__(self, state: "dict[str, Any]") -> None:
        if "height" in state:  # It is a pickle of 0.4.0.
            point, height = state.pop("point"), state.pop("height")
            self._anchor = state["intercept_"], list(state["coef_"]), point, height
        self.__dict__.update(state)


def _predict(columns: "Rows", coef: "Vector", point: "Vector", height: float) -> "Vector":
    if len(columns) != len(coef):
        advice = _WRAP if len(columns) == 1 else ""
        raise ValueError(_LENGTH % ("a row", len(coef), len(columns), advice))
    predictions = [height] * len(columns[0])  # That is usually the intercept, and point is 0s.
    try:
        for c, xj, start in zip(coef, columns, point):
            predictions = [p + c * (value - start) for p, value in zip(predictions, xj)]
    except OverflowError:  # Where a float would become inf, an int raises this.
        predictions = [float("inf")]
    return predictions if _are_finite(predictions) else _own_numbers(predictions, "the predictions")


def _slope(coef: "Vector") -> float:
    if len(coef) > 1:
        raise AttributeError(_NO_SLOPE)
    return coef[0]


# ---- Care with floats ----------------------------------------------------------------
#
# This section keeps the formulas above from losing digits: a float has 16, or on a microcontroller
# 7, and each step of arithmetic rounds the last.

_FAR = 64  # Data that lie within 64 times their width of 0 lose under 2 digits by staying there.
_GROUP = 500 if 1.0 + 1e-9 > 1.0 else 8  # terms to add up at a time: fewer in shorter floats
_POINTS = max(_GROUP, 64)  # values in each of _groups, which would be slow to cut if any smaller
_SMALL_RESIDUAL = 0.001  # It is near 1 or more if A is singular, and near 0 if Z is right.


def _is_lost(difference: float, value: float) -> bool:
    # Is the difference lost in rounding, when added to the value? Ints and Fractions lose nothing.
    return value + difference == value


def _zero_like(value: float) -> float:
    return 0 / value  # That is 0.0, or for a Fraction the Fraction 0, which keeps a descent exact.


def _origin(values: "Vector") -> float:
    # No float is close enough to the mean of timestamps, but their differences are exact. So count
    # from the first value if it is _FAR times as far from 0 as from the last, or equals the last.
    return values[0] if abs(values[0]) > _FAR * abs(values[-1] - values[0]) else 0


def _move_back(intercept: float, coef: "Vector", point: "Vector", y_origin: float) -> "Fit":
    # Return the Fit to the data as they were. The features' origins are the row `point`.
    height = y_origin + intercept
    if any(point):
        return Fit(height - _dot(coef, point), coef, point, height)
    return Fit(height, coef)


def _count_from(origin: float, values: "Vector") -> "Vector":
    # Return values - origin. Beside a float, Python would first round a huge int to a float. But
    # floats that large are whole, so we can turn them into ints instead.
    if _is_lost(0.25, float(origin)):
        origin = int(origin)
        values = [int(v) if isinstance(v, float) and v % 1 == 0 else v for v in values]
    return _deviations(values, origin)


def _groups(values: "Vector", origin: float) -> "Iterator[Vector]":
    # Yield a few values at a time, counted from the origin, so that they take little memory.
    for i in range(0, len(values), _POINTS):
        yield _deviations(values[i : i + _POINTS], origin)


def _mean(values: "Vector", origin: float = 0) -> float:
    return _sum(list(map(_sum, _groups(values, origin)))) / len(values)


def _sum(values: "Sequence[N]") -> "N":
    # Add up small groups first, so that a long sum does not swamp the terms still to come.
    while len(values) > _GROUP:
        values = [sum(values[i : i + _GROUP]) for i in range(0, len(values), _GROUP)]
    return sum(values)


def _dot(a: "Sequence[N]", b: "Sequence[N]") -> "N":
    # Return a[0] * b[0] + a[1] * b[1] + ..., likewise in groups.
    if len(a) > _GROUP:
        starts = range(0, len(a), _GROUP)
        return _sum([_dot(a[i : i + _GROUP], b[i : i + _GROUP]) for i in starts])
    total: "N" = 0  # noqa: UP037
    for u, v in zip(a, b):
        total += u * v
    return total


# From Python 3.12, sum and math.sumprod are quicker than those two. They keep the small terms of
# floats too, though they can lose some where ints are mixed in.
if sum([1.0, 1e-30, -1.0]) > 0:
    _sum = sum  # type: ignore[assignment]
    _dot = getattr(math, "sumprod", _dot)


def _check_line(x: "Vector", y: "Vector", numerator: float, denominator: float) -> None:
    # Sums of a size that any float holds with ease, and two x well apart, save the search below.
    are_ordinary = 1e-9 < abs(numerator) < 1e24 and 1e-9 < denominator < 1e24
    if not are_ordinary or _is_in_last_digits(abs(x[-1] - x[0]), float(x[0])):
        _check_solvable([x], y)


def _check_solvable(columns: "Rows", y: "Vector", lambda_reg: float = 0) -> None:
    # Refuse data that have no single best fit, or whose fit floats would get wrong.
    if len(y) <= len(columns) and not lambda_reg:
        raise ValueError(_FEW_ROWS)
    if len(columns) > 1000:  # The time to solve grows with the cube.
        raise ValueError(_MANY_FEATURES)
    _checked_span(y, "y")
    for j, x in enumerate(columns):
        name = f"x{j}" if len(columns) > 1 else "x"
        span = _checked_span(x, name)
        if not lambda_reg and (span == 0 or _is_in_last_digits(span, x[0])):
            raise ValueError(name + (_LAST_DIGITS if span else _CONSTANT))


def _is_in_last_digits(difference: float, value: float) -> bool:
    # Is it within the last three digits of the value, which earlier rounding may have made?
    return _is_lost(difference, 1000 * value)


def _checked_span(values: "Vector", name: str) -> float:
    # Return max - min, unless its square is near the largest float, or the smallest.
    span = max(values) - min(values)
    squares = len(values) * span * span
    if span and not (_are_finite([squares]) and _are_finite([10**6 / span / span])):
        raise ValueError(_SQUARES % name)
    return span


def _check_inverse(A: "Rows", Z: "Rows") -> None:
    # Refuse an inverse Z of A that has lost half of its digits. Rounding errors can have grown
    # `growth` times, and if its square fills a float's digits, it takes half of them. But where A
    # has 0s, growth overlooks wrong entries of Z. So the residual R = A Z - I has to be small too.
    growth = _size_of_product(A, Z)
    columns = _transposed(Z)
    R = [[_dot(row, z) - int(i == j) for j, z in enumerate(columns)] for i, row in enumerate(A)]
    if _is_lost(1, growth * growth) or not _size_of_product(R, R) < _SMALL_RESIDUAL:
        raise ValueError(_SINGULAR)


def _size_of_product(A: "Rows", Z: "Rows") -> float:
    # Add up the terms of A Z's diagonal, all taken as positive. No change of units alters it.
    return sum([abs(a * Z[j][i]) for i, row in enumerate(A) for j, a in enumerate(row)])


# The messages stand together, since scattered they would break up a microcontroller's memory.
_FEW_ROWS = "too few rows: a line needs two points, and each further feature one more"
_MANY_FEATURES = "over 1,000 features would take too long to solve for; use descend"
_SQUARES = "the squares of %s are beyond the floats; rescale the data"
_CONSTANT = " is constant; vary it, or drop it. A fit has an intercept, and needs no column of ones"
_LAST_DIGITS = " is constant but for its last digits; to use those, subtract the first or pass ints"
_SINGULAR = (
    "the columns depend on each other, or nearly. If they are powers of x, subtract a middle value"
    " from x first. If not, or if that fails, drop one column (of powers, the highest), or in a"
    " fit raise lambda_reg"
)
_DIVERGED = "the loss is too large for a float; lower learning_rate, or standardise X and y"
_WRAP = "; wrap a single row in a list, [[a, b]], and give each row every feature that was fitted"
_LENGTH = "the length of %s must be %s, not %d%s"
_AS_ROWS = "; if X is a list of columns, pass its rows: zip(*X)"
_NO_SLOPE = "with several coefficients there is no one slope; read coef_"
_NO_SEQUENCE = "%s must be a list or another sequence, not of type %s%s"
_TO_LISTS = "; convert a Series or a frame to lists, with to_numpy().tolist()"
_NOT_PLAIN = "cannot read this %s; convert it to plain numbers"

# ---- Reading input -------------------------------------------------------------------
#
# Whatever holds numbers in order becomes a list of Python's own numbers. To save memory, such a
# list is used as it is, and so is a microcontroller's array. So whatever keeps one has to copy it.

_OWN_TYPES = {bool, float, int}


def _read_problem(X: "Data", y: "Data", lambda_reg: float = 0) -> "tuple[Rows, Vector, float]":
    # Return the columns of X, y, and lambda_reg.
    columns = _read_columns(X, "X")
    y = _read_numbers(y, "y")
    if len(y) != len(columns[0]):
        advice = _AS_ROWS if len(y) == len(columns) > 1 else ""
        raise ValueError(_LENGTH % ("y", len(columns[0]), len(y), advice))
    lambda_reg = _read_number(lambda_reg, "lambda_reg")
    _require(lambda_reg >= 0, "lambda_reg", lambda_reg, "0 or more")
    return columns, y, lambda_reg


def _read_row(values: "Any", name: str, length: "int | None" = None) -> "Vector":
    # Return a new list with a number for each feature. For one feature, the bare number will do.
    return list(_read_numbers(values if _is_sequence(values) else [values], name, length))


def _read_numbers(values: "Data", name: str, length: "int | None" = None) -> "Vector":
    numbers, *others = _read_columns(values, name)
    _require(not others, name, len(others) + 1, "1 column wide")
    if length and length != len(numbers):
        raise ValueError(_LENGTH % (name, length, len(numbers), ""))
    return numbers


def _read_columns(X: "Any", name: str, may_be_empty: bool = False) -> "Rows":
    # Return the columns of some rows. Numbers that are not in rows make a single column.
    X = _in_order(X, name)
    can_reuse = type(X).__name__ in ("list", "array")  # unlike a generator, which may refill a row
    items, rows = iter(X), []
    for i, item in enumerate(items):
        if i == 0 and not _is_sequence(item):
            return [_own_numbers(X if can_reuse else [item] + list(items), name)]
        row = item if can_reuse and type(item) is list else list(_in_order(item, "a row"))
        rows.append(row)
        if not row or len(row) != len(rows[0]):
            raise ValueError(_LENGTH % (f"row {i}", len(rows[0]) or "1 or more", len(row), ""))
    _require(may_be_empty or len(rows) > 0, name, X, "non-empty")
    return [_own_numbers(x, f"column {j} of {name}") for j, x in enumerate(_transposed(rows))]


def _own_numbers(values: "list[Any]", name: str) -> "Vector":
    if _OWN_TYPES.union(map(type, values)) == _OWN_TYPES and _are_finite(values):  # most data
        return values
    return [_read_number(value, f"entry {i} of {name}") for i, value in enumerate(values)]


def _read_number(value: "Any", name: str) -> float:
    number: float = value
    if type(value) not in _OWN_TYPES:
        number = _plain(value)
        is_number = isinstance(number, (float, int)) or hasattr(number, "denominator")
        _require(is_number, name, value, "an int, a float or a Fraction")
    _require(_are_finite([number]), name, value, "a finite number that a float can hold")
    return number


def _in_order(values: "Any", name: str) -> "Any":
    # Return the values. Refuse text, a set, and what has labels: a dict, a Series or a frame.
    if type(values) is list or isinstance(values, tuple):
        return values
    signs = [hasattr(type(values), sign) for sign in ("issubset", "items", "to_frame", "columns")]
    if any(signs) or not _is_sequence(values):
        advice = _TO_LISTS if hasattr(values, "to_numpy") else ""
        raise ValueError(_NO_SEQUENCE % (name, type(values).__name__, advice))
    return _plain(values)


def _is_sequence(value: "Any") -> bool:
    if isinstance(value, (float, int, str, bytes)):
        return False
    try:
        iter(value)
    except TypeError:
        return False
    except NotImplementedError:  # It is a memoryview of rows, which _plain can read.
        pass
    return True


def _plain(value: "Any") -> "Any":
    # Turn an array or a NumPy number into Python's own, as NumPy's ints wrap around in sums.
    if hasattr(value, "tolist"):
        kind = getattr(getattr(value, "dtype", None), "kind", None)
        try:
            return value if kind in ("m", "M", "V") else value.tolist()  # Dates would become ints.
        except (AttributeError, NotImplementedError):  # A quantity will not give up its unit.
            raise ValueError(_NOT_PLAIN % type(value).__name__)
    if hasattr(value, "limit_denominator"):  # A Fraction keeps the ints that it was made from.
        return type(value)(int(value.numerator), int(value.denominator))
    return value


def _are_finite(values: "Data") -> bool:
    # Is their sum a finite float? One value that is not finite spoils it.
    try:
        total = sum(values, 0.0)
    except (OverflowError, TypeError):  # an enormous int, or one of NumPy's lengths of time
        return False
    return type(total) is float and math.isfinite(total)


def _require(is_valid: bool, name: str, value: object, wanted: object) -> None:
    if not is_valid:
        raise ValueError(f"{name} must be {wanted}, not {_shown(value)}")


def _shown(value: object) -> str:
    # Return repr(value), cut short.
    try:
        text = repr(value)
    except (MemoryError, ValueError):  # It is too long for a microcontroller, or an enormous int.
        return "a long " + type(value).__name__
    return text if len(text) < 80 else text[:60] + "..."


if TYPE_CHECKING:  # the names in the quoted hints, which only a type checker reads
    from typing import Any, Iterable, Iterator, Sequence, TypeVar  # noqa: UP035

    from typing_extensions import Self  # noqa: UP035

    Data = Iterable[Any]  # numbers (ints, floats or Fractions), or rows of them
    Vector = list[float]
    Rows = list[Vector]
    Steps = Iterator[tuple[Fit, float]]
    N = TypeVar("N", int, float)  # Given only ints, a function with this hint returns ints.


# ======================================================================================
# Part 2. The line
# ======================================================================================
#
# From here on come models, which keep what they learn and take other libraries' tables. Each part
# uses only those above it, so you can cut at any banner. A method that needs more raises NameError.
#
#   Part 2. SimpleLinearRegression, four metrics      Part 6. LinearRegressionGD
#   Part 3. LinearRegression, PolynomialRegression    Part 7. Matrix
#   Part 4. Their summary and predict_interval        Part 8. plot
#   Part 5. Their diagnostics                         Part 9. train_test_split
#
# The sections here: the line, what every model does, the metrics, input checks, care with floats,
# noise, exact numbers, what differs between Pythons, older pickles. A "board" is a microcontroller.
#
# Where nothing may be rounded, numbers are integers over a shared denominator that we call their
# "unit": 0.75 and 2.5 are 3 and 10 over the unit 4.

__all__ += ["SimpleLinearRegression", "NotFittedError", "SingularMatrixError"]
__all__ += ["mean_squared_error", "root_mean_squared_error", "mean_absolute_error", "r2_score"]

if TYPE_CHECKING:
    from collections.abc import Callable

    Column = list[float]  # a checked number for each row. Those that came as ints are still ints.
    Ints = list[int]
    Exact = tuple[Ints, int]  # integers, and their unit
    Names = list["str | None"]  # a name for each feature, or None for each
    Reader = Callable[[Any], float]  # turns what the user gave into a number, or NaN
    State = dict[str, Any]  # what is saved or pickled
    Learnt = Any  # a _FloatFit, or Part 3's _ExactFit


# ---- The line ------------------------------------------------------------------------


def _careful_line(table: "_Table", y: "Column") -> "_FloatFit":
    """Run Part 1's fit_line on a table of one column."""
    x = table.only_column()
    if _is_constant(x, table.digits[0]):
        cause = " is constant; give two different x" if min(x) == max(x) else _LAST_DIGITS
        raise SingularMatrixError("x" + cause)

    # fit_line distrusts the last digits of any float, even a whole one. So count from an origin
    # near the data. That moves the line, and leaves its slope as it was.
    x_origin, y_origin = _origin(x), _origin(y)
    try:
        x, y = _count_from(x_origin, x), _count_from(y_origin, y)
        line = fit_line(x, y)
    except (ValueError, OverflowError):
        raise ValueError(_OUT_OF_RANGE)
    height = y_origin + line.intercept
    intercept = _finite(height - line.slope * x_origin)
    return _FloatFit(table.names, intercept, line.coef_, [(x_origin, 0)], height)


class _FloatFit:
    """What a model in floats has learnt. It predicts `height` for the row `means`."""

    # That is a row near the data, and in older pickles their means. No one float is close enough
    # to the mean of timestamps, so each entry is a pair: origin + offset.

    def __init__(
        self, names: "Names", intercept: float, coef: "Vector", means: "Any", height: float
    ) -> None:
        self.names = names
        self.intercept = intercept
        self.coef = coef
        self.means = means
        self.height = height

    def predict(self, table: "_Table") -> "Column":
        _check_features(self.names, table.labels)
        origins, offsets = _transposed(self.means)
        columns = list(map(_count_from, origins, table.columns))
        try:
            return _predict(columns, self.coef, offsets, self.height)
        except ValueError:
            raise ValueError(_TOO_LARGE)


# ---- What every model does -----------------------------------------------------------


class _Model:
    """A model keeps its last fit, which holds only for the settings that it was made with."""

    _SETTINGS: "tuple[str, ...]" = ()  # the names of the constructor's arguments
    _fit: "Learnt" = None
    _fit_settings: "Data" = ()

    @property
    def coef_(self) -> "Vector":
        """The coefficients, in the order of the features."""
        return list(self._fitted().coef)

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return float(self._fitted().intercept)

    @property
    def slope(self) -> float:
        """How much y rises when x rises by 1. Only a straight line has one."""
        return _slope(self.coef_)

    intercept = intercept_

    def score(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> float:
        """Return the r2_score of the predictions for X."""
        fit = self._fitted()
        table, y, weights = _read_rows(X, y, sample_weight)
        return r2_score(y, fit.predict(table), weights)

    if TYPE_CHECKING:

        @overload
        def predict(self, X: float) -> float: ...
        @overload
        def predict(self, X: "Data") -> "Vector": ...

    def predict(self, X: "Any") -> "Any":
        """Return a list with a prediction for each row of X, or one float for one number."""
        fit = self._fitted()
        if not _is_sequence(X):
            return fit.predict(_Table([X]))[0]
        table = _Table(X, may_be_empty=True)
        return fit.predict(table) if table.n else []

    def __repr__(self) -> str:
        settings = ["%s=%r" % pair for pair in zip(self._SETTINGS, self._settings())]
        call = "%s(%s)" % (type(self).__name__, ", ".join(settings))
        if not self._is_up_to_date():
            return call
        fit = self._fit
        names = [""] + _coef_names(fit.names, len(fit.coef))
        equation = _equation([fit.intercept] + fit.coef[:4], names, _DECIMALS)
        return "<%s: %s%s>" % (call, equation, " + ..." if len(fit.coef) > 4 else "")

    def _settings(self) -> "Data":
        return [getattr(self, name) for name in self._SETTINGS]

    def _keep(self, fit: "Learnt") -> None:
        self._fit = fit
        self._fit_settings = self._settings()

    def _is_up_to_date(self) -> bool:
        try:
            return self._fit is not None and self._fit_settings == self._settings()
        except TypeError:  # pandas.NA cannot be compared.
            return False

    def _fitted(self) -> "Learnt":
        """Return the fit, or raise."""
        if not self._is_up_to_date():
            changed = "a setting has changed since the last fit; call fit again"
            raise NotFittedError(changed if self._fit else _NOT_FITTED)
        return self._fit

    # The rest is what scikit-learn and pickle ask.

    _estimator_type = "regressor"  # up to scikit-learn 1.5

    @property
    def n_features_in_(self) -> int:
        """The number of columns that X had."""
        return len(self._feature_names())

    @n_features_in_.setter
    def n_features_in_(self, _: int) -> None:
        pass  # scikit-learn's validate_data assigns it, in a subclass. The fit will tell.

    def _feature_names(self) -> "Any":
        return self._fitted().names

    def get_params(self, deep: bool = True) -> "State":
        """Return the constructor's arguments, by name. scikit-learn passes `deep`, to no effect."""
        names = self._SETTINGS
        code: Any = getattr(type(self).__init__, "__code__", None)
        if hasattr(code, "co_varnames"):  # A subclass may have its own. Only a board cannot tell.
            own = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
            names = own + names if code.co_flags & 8 else own  # 8 is the flag for **kwargs.
        return {name: getattr(self, name) for name in names}

    def set_params(self, **params: object) -> "Self":
        """Change settings by name, and return the model. Their values are checked when used."""
        names = set(self._SETTINGS) | set(self.get_params())
        if not set(params) <= names:
            raise ValueError("the settings are %s, not %s" % (sorted(names), sorted(params)))
        for name in params:
            setattr(self, name, params[name])
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_tags__(self) -> "_Tags":
        return _Tags()

    def __getstate__(self) -> "State":
        """Return only builtin types, so that any class here can change."""
        state = dict(self.__dict__, _fit=self._fit and self._fit.__dict__)
        state.update(zip(self._SETTINGS, map(_builtin, self._settings())))
        return dict(state, _fit_settings=list(map(_builtin, self._fit_settings)))

    def __setstate__(self, state: "State") -> None:
        self.__dict__.update(_upgraded(state, self._SETTINGS))
        self._fit = self._fit and self._restored_fit(self._fit)

    def _restored_fit(self, fit: "State") -> "Learnt":
        return _FloatFit(fit["names"], fit["intercept"], fit["coef"], fit["means"], fit["height"])


class SimpleLinearRegression(_Model):
    """The best straight line through points (x, y), worked out in floats.

    >>> line = SimpleLinearRegression().fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> line.slope, line.intercept, line.predict(6)
    (0.6, 2.2, 5.8)
    """

    def fit(self, X: "Any", y: "Any") -> "Self":
        """Fit the line to one feature X, and return the model."""
        table, y, _ = _read_rows(X, y)
        self._keep(_careful_line(table, y))
        return self


class _Tags:
    """What scikit-learn asks of a model. Anything else that it asks gets None, for "no"."""

    estimator_type = "regressor"
    requires_fit = True
    two_d_array = True  # X may be rows. With one_d_array, scikit-learn would never pass any.
    required = single_output = True  # There has to be a y, of one column.

    def __getattr__(self, name: str) -> "_Tags | None":
        if name.startswith("__"):  # It is copy or pickle that asks.
            raise AttributeError(name)
        return self if name in ("input_tags", "target_tags", "regressor_tags") else None


def _builtin(setting: "Any") -> "Any":
    """Return a setting as Python's own number, bool or None, if it is one of those."""
    plain = _plain(setting)
    number = _read_setting(plain)
    return number if number == number else plain


def _equation(w: "Vector", names: "list[str]", figures: int) -> str:
    """Return text like "y = 2.2 - 0.6 x", for w = [2.2, -0.6] and names = ["", "x"]."""
    terms = [(_rounded(wj, figures) + " " + name).rstrip() for wj, name in zip(w, names)]
    return "y = " + " + ".join(terms or ["0"]).replace("+ -", "- ")


def _rounded(value: float, figures: int) -> str:
    """Return the value as text, to this many significant figures."""
    return "{:.{}g}".format(value, figures)  # Brython's % gets exponents wrong.


def _coef_names(features: "Names", n_coef: int = 0) -> "list[str]":
    """Return a name for each coefficient. Any beyond the features are powers of the first."""
    names = list(map(str, features))
    if features[0] is None:
        names = [""] if len(features) == 1 else list(map(str, range(len(features))))
    names = [name if name.strip("-.0123456789") else "x" + name for name in names]  # 0 is x0.
    return names + ["%s^%d" % (names[0], k + 1) for k in range(len(names), n_coef)]


# ---- The metrics ---------------------------------------------------------------------
#
# The metrics sum exactly. _exact_errors gives integers over one unit, and for integers of
# any size _divide(a, b) is a / b and _root(a, b) is sqrt(a / b).


def mean_squared_error(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return mean((y_true - y_pred)^2). With sample_weight, each mean here is weighted."""
    _, errors, weights, unit = _exact_errors(y_true, y_pred, sample_weight)
    return _finite(_divide(_dot(weights, _times(errors, errors)), sum(weights) * unit**2))


def root_mean_squared_error(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return sqrt(mean((y_true - y_pred)^2))."""
    _, errors, weights, unit = _exact_errors(y_true, y_pred, sample_weight)
    return _finite(_root(_dot(weights, _times(errors, errors)), sum(weights) * unit**2))


def mean_absolute_error(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return mean(abs(y_true - y_pred))."""
    _, errors, weights, unit = _exact_errors(y_true, y_pred, sample_weight)
    return _finite(_divide(_dot(weights, list(map(abs, errors))), sum(weights) * unit))


def r2_score(y_true: "Any", y_pred: "Any", sample_weight: "Any" = None) -> float:
    """Return 1 for perfect predictions, 0 for those as good as the mean, and less for worse."""
    # R^2 = (total - unexplained) / total, with both sums of squares multiplied by n:
    #
    #     total = sum((y - mean(y))^2) = sum(y^2) - sum(y)^2 / n
    #
    y, errors, weights, _ = _exact_errors(y_true, y_pred, sample_weight)
    if len(weights) - weights.count(0) < 2:
        raise ValueError("R^2 needs two rows of weight above 0; for one, use mean_squared_error")
    n = sum(weights)
    total = n * _dot(weights, _times(y, y)) - _dot(weights, y) ** 2
    unexplained = n * _dot(weights, _times(errors, errors))
    if total == 0:  # y is constant. A NaN here would derail the search for a best model.
        return 0.0 if unexplained else 1.0
    return _finite(_divide(total - unexplained, total))


def _exact_errors(y_true: "Any", y_pred: "Any", weights: "Any") -> "tuple[Ints, Ints, Ints, int]":
    """Return y_true, y_true - y_pred and the weights as integers, and the first two's unit."""
    table, predictions, weights = _read_rows(y_true, y_pred, weights, names=("y_true", "y_pred"))
    both, unit = _integers(table.only_column() + predictions)
    weights, _ = _integers(weights)
    if not any(weights):
        raise ValueError("sample_weight is all 0; give some row a weight")
    y = both[: table.n]
    return y, _minus(y, both[table.n :]), weights, unit


# ---- Input checks --------------------------------------------------------------------


try:

    class NotFittedError(ValueError, AttributeError):
        """A result was asked of a model that has no rows. hasattr takes it for "no"."""

except TypeError:  # On a board an error cannot have two bases.

    class NotFittedError(ValueError):  # type: ignore[no-redef]
        pass


class SingularMatrixError(ValueError):
    """Too few rows, or dependent columns, leave no single solution."""


_PLAIN = {int, float}  # the types that every number is read into
_NOT_FITTED = "the model is not fitted; call fit, with rows of weight above 0"
_EQUAL = "; make them equal"
_TOO_LARGE = "a result is too large for a float; rescale the data"
_OUT_OF_RANGE = "the data are too large or small for floats; rescale them, or use LinearRegression"


def _read_rows(
    X: "Any", y: "Any", weights: "Any" = None, may_be_empty: bool = False, names: "Data" = ()
) -> "tuple[_Table, Column, Column]":
    """Return X, y and the weights, checked alone and against each other."""
    x_name, y_name = names or ("X", "y")
    table = _Table(X, x_name, may_be_empty)
    table.y = table.beside(y, y_name)
    return table, table.y.only_column(), table.weights(weights)


class _Table:
    """Checked input: `n` rows of ints and finite floats, held as `columns`."""

    # names    the name of each column, from a frame or from labelled rows; or None for each
    # labels   the same, or a Series' name: that is checked against a model's, but never kept
    # digits   for each column, the binary digits that its floats had where they came from
    # index    the label of each row, from this input or one beside it; or empty

    y: "_Table"  # from _read_rows

    def __init__(
        self, data: "Any", name: str = "X", may_be_empty: bool = False, read: "Reader | None" = None
    ) -> None:
        rows = _as_list(data, name)
        columns = [rows]
        names: Names = []
        if rows and _is_sequence(rows[0]):
            columns, names = _split_rows(rows, name)
        if not (rows and columns):
            shape = getattr(data, "shape", (len(rows), len(columns)))
            if shape[0] or not may_be_empty:
                missing = "columns" if 0 in shape[1:] else "rows"
                raise ValueError("%s has no %s: its shape is %s" % (name, missing, shape))

        self.name = name
        self.n = len(rows)
        self.names = self.labels = names or [None] * len(columns)
        self.index = _index(data) if rows and type(data) is not list else []
        if rows and _is_frame(data):
            self.names = self.labels = list(map(str, data.columns))
            self.digits = list(map(_float_digits, _frame_columns(data)))
        else:  # The whole, a row or a value may tell its digits.
            self.digits = [_float_digits(data, rows[0], x[0]) for x in columns if x]
            if rows and self.names == [None] and getattr(data, "name", None) is not None:
                self.labels = [str(data.name) or None]
        self.columns = [self.numbers(x, j, read or _number, data) for j, x in enumerate(columns)]

    def numbers(self, values: "list[Any]", j: int, read: "Reader", data: "Any") -> "Column":
        """Return column j of the data as numbers, or say which is not one and what to do."""
        if set(map(type, values)) <= _PLAIN and _are_finite(values):  # as most data are
            return values
        numbers = list(map(read, values))
        for row, number in enumerate(numbers):
            if number != number:  # Only NaN does that.
                where = "row %s, column %s" % (self.row_name(row), self.labels[j] or j)
                advice = _advice(values[row], data, self.name)
                raise ValueError(
                    "%s %s is %s; %s" % (self.name, where, _shown(values[row]), advice)
                )
        return numbers

    def row_name(self, row: int) -> str:
        return str(self.index[row] if self.index else row)

    def only_column(self) -> "Column":
        if len(self.columns) > 1:
            advice = "them all with LinearRegression" if self.name == "X" else "a model for each"
            count = len(self.columns)
            raise ValueError("%s has %d columns; pick one, or fit %s" % (self.name, count, advice))
        return self.columns[0]

    def beside(self, data: "Any", name: str) -> "_Table":
        """Read more input, which has to be about the same rows."""
        other = _Table(data, name, may_be_empty=True)
        if other.index:
            _check_indexes(self.index, other.index, name)
        if other.n != self.n:
            advice = _AS_ROWS if name == "y" and other.n == len(self.columns) > 1 else _EQUAL
            _check_lengths(self.name, self.n, name, other.n, advice)
        self.index = self.index or other.index
        return other

    def weights(self, data: "Any") -> "Column":
        if data is None:
            return [1] * self.n
        weights = self.beside(data, "sample_weight").only_column()
        for row, weight in enumerate(weights):
            if weight < 0:
                where = self.row_name(row)
                raise ValueError("sample_weight row %s is %r; use 0 or more" % (where, weight))
        return weights


def _as_list(data: "Any", name: str) -> "list[Any]":
    """Return the items of a sequence, or the rows of a matrix or a frame, by position."""
    if type(data) is list:
        return data
    if isinstance(data, tuple):  # A named one may have any attribute, so ask it nothing more.
        return list(data)
    kind = type(data)
    for method, problem in ("collect", "lazy"), ("toarray", "sparse, not dense"):
        if hasattr(kind, method):
            raise ValueError(
                "%s is %s; convert this %s with .%s()" % (name, problem, kind.__name__, method)
            )
    try:
        if _is_frame(data):
            return list(map(list, zip(*map(_plain, _frame_columns(data)))))  # a quicker _transposed
        if hasattr(kind, "issubset") or (hasattr(kind, "items") and not hasattr(kind, "dtype")):
            raise ValueError(
                "%s is a dict or a set, of type %s; convert it to rows, with [[r[k] for k in keys]"
                " for r in records] or zip(*[d[k] for k in keys])" % (name, kind.__name__)
            )
        _require(_is_sequence(data), name, data, "a list or another sequence")
        data = _plain(data)
        return list(data if isinstance(data, (list, range)) else map(_as_it_is_now, data))
    except (AttributeError, LookupError, TypeError, NotImplementedError):
        if hasattr(data, "__next__"):  # The error is that of the caller's own generator.
            raise
        raise ValueError("cannot read %s; convert this %s to lists" % (name, kind.__name__))


def _as_it_is_now(item: "Any") -> "Any":
    """Copy a row, with any names and dtype, since a generator may refill it for the next."""
    if hasattr(item, "__copy__"):
        return item.__copy__()
    if isinstance(item, tuple) or not _is_sequence(item):
        return item
    is_special = hasattr(item, "keys") or hasattr(item, "_fields") or hasattr(item, "issubset")
    return item if is_special else list(_plain(item))


def _split_rows(rows: "list[Any]", name: str) -> "tuple[Rows, Names]":
    """Return the columns of these rows, and any names that the rows give them."""
    names: Names = []
    if not set(map(type, rows)) <= {list, tuple}:
        for labels in filter(None, map(_field_names, rows)):
            names = names or labels
            _check_features(names, labels)
        rows = [_as_list(row, "%s row %d" % (name, i)) for i, row in enumerate(rows)]
    width = len(rows[0])
    if len(set(map(len, rows))) > 1:
        for i, row in enumerate(rows):
            _check_lengths("%s row %d" % (name, i), len(row), "row 0", width)
    return [[row[j] for row in rows] for j in range(width)], names


def _field_names(row: "Any") -> "Names":
    """Return the names that a Series, a record or a named tuple gives its values, if text."""
    fields = getattr(row, "_fields", None) or getattr(getattr(row, "dtype", None), "names", None)
    labels = list(fields or (row.keys() if hasattr(row, "keys") else ()))
    return labels if set(map(type, labels)) == {str} else []


def _number(value: "Any") -> float:
    """Return the value as an int or a finite float. Else NaN, which fails every comparison."""
    try:
        if type(value) not in _PLAIN:
            value = _plain(value)
            if isinstance(value, float):
                value = float(value)
            elif isinstance(value, (int, bool)) or hasattr(value, "as_integer_ratio"):  # a Decimal
                value = int(value) if math.isfinite(value) and value == int(value) else float(value)
            else:
                return _NAN
        if math.isfinite(value):
            return value  # type: ignore[no-any-return]
    except (AttributeError, OverflowError, TypeError, ValueError):
        pass
    return _NAN


def _read_setting(value: "Any") -> float:
    """Like _number, but a bool is NaN: it was surely meant for another argument."""
    return _NAN if type(value).__name__ in ("bool", "bool_") else _number(value)


def _advice(value: "Any", data: "Any", name: str) -> str:
    """Say what to do with a value that is not a finite number."""
    kind = type(value).__name__
    if isinstance(value, (str, bytes)):
        advice = (
            "text is not read, so drop a header or a gap, convert numbers with float() less any"
            " unit or separator, and dates to a count of days"
        )
        if name == "X" and value[:1].isalpha():
            advice += "; give a category columns of 0 and 1"
        return advice
    if "time" in str(type(value)).lower():
        return "convert dates to a number, such as days since the first"
    others = "NoneType", "Decimal", "NAType", "NaTType", "MaskedConstant", "float16", "float32"
    if isinstance(value, (int, float, complex, list)) or kind in others:  # a number, or a gap
        return "drop that row, or put one finite real number there"
    advice = "that is a %s, so convert the whole %s to plain numbers, without any gaps"
    return advice % (kind, type(data).__name__)


def _is_frame(data: "Any") -> bool:
    """Is it a table of named columns? A label or a method called "columns" does not make it one."""
    is_row = hasattr(type(data), "dtype") or isinstance(data, tuple)
    return hasattr(data, "columns") and not is_row and _is_sequence(data.columns)


def _frame_columns(frame: "Any") -> "list[Any]":
    if hasattr(frame, "items"):  # This works even if two columns have one name.
        return [column for _, column in frame.items()]
    return [frame[name] for name in frame.columns]


def _float_digits(*inputs: "Any") -> int:
    """Return the binary digits of the coarsest floats in these arrays, Series or scalars."""
    digits = _DIGITS
    for data in inputs:
        if type(data) in (float, list, int) or isinstance(data, tuple):
            continue
        dtype = getattr(data, "dtype", None)
        if getattr(dtype, "kind", "f") == "f":  # and not something else, such as ints
            size = getattr(dtype or data, "itemsize", 8)
            size = {"Float16": 2, "Float32": 4}.get(str(dtype), size)  # polars has only a name.
            digits = min(digits, {2: 11, 4: 24}.get(size, _DIGITS))
    return digits


def _index(data: "Any") -> "list[Any]":
    """Return the labels of the rows, if there are any. The `index` of a list is only a method."""
    index: Any = getattr(data, "index", None)
    return list(index) if _is_sequence(index) else []


def _check_indexes(index: "list[Any]", other: "list[Any]", name: str) -> None:
    """Inputs that have indexes must have equal ones."""
    for position, (a, b) in enumerate(zip(index, other)):
        if {a} != {b} and repr(a) != repr(b):  # NaN and pandas.NA equal themselves only as text.
            raise ValueError(
                "the inputs' indexes differ, first at position %d: %r, but %r in %s; take them all"
                " from one frame or, if their order is right, drop the labels of both: .to_numpy()"
                % (position, a, b, name)
            )


def _check_lengths(name: str, n: int, other: str, other_n: int, advice: str = _EQUAL) -> None:
    if n != other_n:
        lengths = "%s has length %d but %s has length %d" % (name, n, other, other_n)
        raise ValueError(lengths + advice)


def _check_features(fitted: "Names", given: "Names") -> None:
    """Refuse other columns than a model's. Those that have no name go by position."""
    if fitted == given:
        return
    # A named tuple has "_0", "_1", ... for the names that it cannot use.
    pairs = enumerate(zip(fitted, given))
    are_alike = [a == b or None in (a, b) or "_%d" % j in (a, b) for j, (a, b) in pairs]
    if all(are_alike) and len(given) == len(fitted):
        return
    if None in fitted + given:
        advice = _WRAP if len(given) == 1 else _AS_ROWS
        raise ValueError("the model has %d features, not %d%s" % (len(fitted), len(given), advice))
    missing, extra = _absent(fitted, given), _absent(given, fitted)
    cause = "missing columns: %s; " % _shown(missing) if missing else ""
    cause += "extra columns: %s; " % _shown(extra) if extra else ""
    advice = ", or wrap a single row in a list" if len(given) == 1 < len(fitted) else ""
    cause = cause or "the columns differ from position %d; " % (are_alike + [False]).index(False)
    raise ValueError(cause + "pass [%s], in that order" % _listed(list(map(repr, fitted))) + advice)


def _listed(names: "list[str]") -> str:
    """Return the names as text, but of very many only the first."""
    return ", ".join(names[:12]) + (" and %d more" % (len(names) - 12) if names[12:] else "")


def _absent(names: "Names", others: "Names") -> "Names":
    """Return the names that are not among the others, unless stand-ins could be all of them."""
    absent = [name for j, name in enumerate(names) if name not in others and name != "_%d" % j]
    stand_ins = [j for j, name in enumerate(others) if name == "_%d" % j]
    if len(absent) <= len(stand_ins):
        return []
    return [name for name in absent if names.index(name) not in stand_ins]


# ---- Care with floats ----------------------------------------------------------------


def _spread(values: "Column") -> float:
    """Return the standard deviation."""
    try:
        values = _count_from(_origin(values), values)
        return _rms(_deviations(values, _mean(values)))
    except OverflowError:  # A difference of ints is beyond the floats.
        raise ValueError(_OUT_OF_RANGE)


def _rms(values: "Column") -> float:
    """Return sqrt(mean(values^2)), even if the squares are beyond the floats."""
    largest = max(map(abs, values))
    if largest == 0:
        return 0.0
    scaled = [value / largest for value in values]
    return largest * math.sqrt(_dot(scaled, scaled) / len(values))


def _finite(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(_TOO_LARGE)
    return value


# ---- Noise ---------------------------------------------------------------------------
#
# Is a difference real, or only rounding? Ints, and whole floats below 2^digits, count as never
# rounded. For other floats this section has the answers, one for each history that they may have:
#
#     _noise_share(digits)   Data may have been through many roundings, and 0.1 * 3 is not quite
#                            0.3. So we distrust the last fifth of its digits, and call them noise.
#                            On a desktop that is a share t = 2^-43, or 1e-13, of each value.
#     _ROUNDINGS             One short formula is off by up to this many times 2^-digits.
#     _is_zero               Our own exact solutions are cut off far below the smallest float.

_ROUNDINGS = 4


def _is_zero(square: int, unit: int) -> bool:
    """Is the root of square / unit too small for a float?"""
    return _root(abs(square), unit) == 0


def _is_constant(values: "Column", digits: int) -> bool:
    """Could noise explain all that these values vary?"""
    # Two values that lie a gap apart make the spread at least gap / sqrt(2 n). That is usually
    # well above the noise, and we need not look at the others.
    first, last = values[0], values[-1]
    if abs(last - first) > 4 * math.sqrt(len(values)) * _noise_share(digits) * abs(first):
        return False
    noise = _noise_size(values, digits)
    return _spread(values) <= noise if noise else min(values) == max(values)


def _noise_share(digits: int) -> float:
    """Return t, for floats of so many binary digits."""
    return math.sqrt(_noise_growth(digits)) / (1 << digits)


def _noise_growth(digits: int) -> int:
    """Return (t * 2^digits)^2. It is about 2^(2 * digits / 5), and a whole power of two."""
    return 1 << (2 * (digits - 1) // 5)


def _noise_size(values: "Column", digits: int) -> float:
    """Return the noise that a typical one of these values may have."""
    fraction = len(_inexact_values(values, digits)) / len(values)
    return _noise_share(digits) * math.sqrt(fraction) * _rms(values) if fraction else 0.0


def _inexact_values(values: "Column", digits: int) -> "Column":
    """Return the floats that may have been rounded: all but whole numbers below 2^digits."""
    limit = math.ldexp(1, digits)
    return [v for v in values if not isinstance(v, int) and (v % 1.0 or abs(v) >= limit)]


# ---- Exact numbers -------------------------------------------------------------------
#
# Every float is an integer over a power of two, and over any larger one with a larger integer.
# So any floats can share a unit, and the sums and products of their integers are exact.


def _integers(numbers: "Vector") -> "Exact":
    """Return ints and floats as integers over one unit, and that unit."""
    if isinstance(numbers[-1], int) and all(isinstance(number, int) for number in numbers):
        return numbers, 1  # type: ignore[return-value]

    # A float is fraction * 2^exponent, where fraction * 2^_DIGITS is whole. The smallest
    # number has the finest last digit, so that one sets the unit.
    sizes = list(filter(None, map(abs, numbers))) or [_WHOLE]
    _, exponent = math.frexp(min(min(sizes), _WHOLE))
    places = max(_DIGITS - exponent, 0)
    if _CAN_FLOOR and max(sizes) < _WHOLE and places + 2 * _DIGITS < -_LOWEST_PLACE:
        unit = math.ldexp(1, places)  # No product with this rounds or overflows, and it is quick.
        return [math.floor(number * unit) for number in numbers], 1 << places
    return [_shift_up(number, places) for number in numbers], 1 << places


def _shift_up(number: float, places: int) -> int:
    """Return number * 2^places, which has to be whole."""
    if isinstance(number, int) or number == 0:
        return int(number) << places
    fraction, exponent = math.frexp(number)
    return int(fraction * _WHOLE) << (exponent - _DIGITS + places)


def _divide(numerator: int, denominator: int) -> float:
    """Return the float nearest to numerator / denominator, or NaN unless denominator > 0."""
    if denominator <= 0:
        return _NAN
    try:
        quotient = numerator / denominator if _CAN_DIVIDE else _long_divide(numerator, denominator)
    except OverflowError:
        return _INF if numerator > 0 else -_INF
    return quotient or 0.0  # and not -0.0


def _long_divide(numerator: int, denominator: int) -> float:
    """Do what / does on a desktop."""
    # Shift so that the quotient has as many binary digits as a float has at that size.
    place = max(_bit_length(numerator) - _bit_length(denominator) - _DIGITS, _LOWEST_PLACE)
    dividend = abs(numerator) << max(-place, 0)
    divisor = denominator << max(place, 0)
    if dividend >= divisor << _DIGITS:  # one digit too many
        place += 1
        divisor *= 2
    mantissa, remainder = divmod(dividend, divisor)
    if 2 * remainder > divisor or (2 * remainder == divisor and mantissa % 2):  # Ties go to even.
        mantissa += 1
    return math.ldexp(-mantissa if numerator < 0 else mantissa, place)


def _root(numerator: int, denominator: int) -> float:
    """Return sqrt(numerator / denominator), even if the quotient is beyond the floats."""
    half = (_bit_length(numerator) - _bit_length(denominator)) // 2
    near_one = _divide(numerator << max(-2 * half, 0), denominator << max(2 * half, 0))
    try:
        return math.ldexp(math.sqrt(near_one), half)
    except OverflowError:
        return _INF


def _times(u: "Iterable[N]", v: "Iterable[N]") -> "list[N]":
    """Return the products of two vectors' entries."""
    return [ui * vi for ui, vi in zip(u, v)]


def _minus(u: "Iterable[N]", v: "Iterable[N]") -> "list[N]":
    """Return the differences of two vectors' entries."""
    return [ui - vi for ui, vi in zip(u, v)]


# ---- What differs between Pythons ----------------------------------------------------

_INF, _NAN = float("inf"), float("nan")

# A float has 53 binary digits on a desktop, and 24 or 22 on a board.
_DIGITS = 1
while 1 + math.ldexp(1, -_DIGITS) > 1:
    _DIGITS += 1
_EPSILON = math.ldexp(1, 1 - _DIGITS)  # the gap from 1 to the next float
_WHOLE = math.ldexp(1, _DIGITS)  # From here up, floats skip whole numbers.
_DECIMALS = int(math.log(_EPSILON) / math.log(0.1))  # the decimal digits that are sure: 15 or 6

# No digit of any float is worth less than 2^_LOWEST_PLACE: the last digit of the smallest float
# that has them all. On a Pico there is no smaller one.
_LOWEST_PLACE = 0
while math.ldexp(1 + _EPSILON, _LOWEST_PLACE - 1) > math.ldexp(1, _LOWEST_PLACE - 1):
    _LOWEST_PLACE -= 1
_LOWEST_PLACE -= _DIGITS - 1
_TINY = math.ldexp(1, _LOWEST_PLACE + 2 * _DIGITS)  # Below this, underflow may cost digits.

# Does / take integers beyond the floats, as on a desktop? Does a float become an integer without
# picking up digits? With 22-bit floats, some versions of MicroPython fill in two more.
_CAN_DIVIDE = (1 << 1100) / (1 << 1099) == 2
_CAN_FLOOR = math.floor(math.ldexp(_WHOLE - 1, 8)) == (2**_DIGITS - 1) << 8


def _bit_length(n: int) -> int:
    """Return the number of binary digits in n."""
    n = abs(n)
    dropped = 0
    for step in 600, 120:  # in long strides, then in short ones until a board's float holds n
        shorter = n >> step
        while shorter:
            n, shorter = shorter, shorter >> step
            dropped += step
    _, length = math.frexp(n)
    if n and not n >> (length - 1):  # As a float, it was rounded up to a power of two.
        length -= 1
    return dropped + length


_bit_length = getattr(int, "bit_length", _bit_length)

# MicroPython looks for a builtin among the module's own names first, and to find that it is not
# there can take long. So the builtins that this file calls are made its own names too.
if not TYPE_CHECKING:
    abs, all, any, max, min, round, sorted, sum = abs, all, any, max, min, round, sorted, sum
    bool, dict, float, int, list, set, str, tuple = bool, dict, float, int, list, set, str, tuple
    enumerate, filter, iter, len, map, range, zip = enumerate, filter, iter, len, map, range, zip
    getattr, hasattr, isinstance, type = getattr, hasattr, isinstance, type
    bytes, divmod, next, repr, super = bytes, divmod, next, repr, super


# ---- Older pickles -------------------------------------------------------------------
#
# Up to 0.2.0 a model's pickle held objects. Only their attributes are read, so any class will do
# for the names that those pickles look for.

_Line = _Sums = _Solution = _Settings = _ExactMatrix = _FloatFit


def _upgraded(state: "State", settings: "Data") -> "State":
    """Return the state of a model of any release, as this one would pickle it."""
    fit = getattr(state.get("_fit"), "__dict__", state.get("_fit"))
    if fit and "level" in fit:  # as 0.1.0 called it
        fit["height"] = fit["level"]
    if fit and state.get("_fit_settings") is None:  # 0.1.0 kept them in the fit, or not at all.
        values = fit["settings"].__dict__ if "settings" in fit else state
        state = dict(state, _fit_settings=[values[name] for name in settings])
    if state.get("_sums"):
        state = dict(state, _sums=_upgraded_sums(state["_sums"]), _scatter=None)
    return dict(state, _fit=fit)


def _upgraded_sums(pickled: "Any") -> "State":
    """Return the arguments of Part 3's _ExactSums."""
    old = getattr(pickled, "__dict__", pickled)
    sums = {name: old[name] for name in ("names", "degree", "unit")}
    sums["products"] = old.get("products") or old["table"]  # as 0.1.0 called them
    sums["decay_places"] = old.get("decay_places", 0)
    counts = old.get("counts") or [old["n"], old["n_weighted"]] + old["inexact"]
    sums["n"], sums["n_weighted"], *sums["inexact"] = counts
    return dict(sums, exempt=old["exempt"] if old.get("format", 0) >= 5 else _exemption(old))


def _exemption(old: "State") -> "Any":
    """Return `exempt` for sums that 0.5.0 or an older release saved or pickled."""
    return old.get("exempt") or old.get("cleared", 0)


# ======================================================================================
# Part 3. The exact models
# ======================================================================================
#
# In floats, the normal equation doubles the digits that a fit loses. But floats can be turned into
# integers, which are exact. Integers need no means taken away: a first column of ones in X gives
# the intercept instead. With w = [intercept, coef[0], ...] and no penalty, the normal equation is
#
#     X'X w = X'y
#
# A call to fit travels like this:
#
#     _read_rows           checks the input, as for the line
#     _sum_rows            adds up X'X and X'y, as _ExactSums
#     _solve               finds w from those:
#       _invert            inverts X'X by Gauss-Jordan, to hundreds of binary places
#       _Inverse.solve     gives w, to far more digits than a float has
#       _check_dependence  refuses that w if it is made of noise
#       _ExactFit          rounds w, keeps it, and predicts from it
#
# The sections: the models, exact sums, solving and predicting, the inverse, columns that depend
# on each other, decay, and saving.

__all__ += ["LinearRegression", "PolynomialRegression"]

if TYPE_CHECKING:
    IntRows = list[Ints]


# ---- The models ----------------------------------------------------------------------


class LinearRegression(_Model):
    """The floats nearest to the exact least-squares solution, by the normal equation.

    lambda_reg is the L2 penalty. With fit_intercept=False the fit goes through the origin.

    >>> model = LinearRegression().fit([1, 2, 3], [2, 4, 5])
    >>> model.partial_fit([4, 5], [4, 5]).coef_
    [0.6]
    """

    # Each entry of X'X and X'y is a sum over the rows. The model holds only those sums, so
    # adding, forgetting and merging rows is just addition and subtraction. A model that is fed
    # in that way, a "stream", solves only when a result is asked for.

    _SETTINGS: "tuple[str, ...]" = ("lambda_reg", "fit_intercept")
    _sums: "_ExactSums | None" = None
    _scatter: "_Scatter | None" = None  # Part 4 makes it for one interval, and reuses it.

    def __init__(self, lambda_reg: float = 0.0, fit_intercept: bool = True) -> None:
        self.lambda_reg = lambda_reg
        self.fit_intercept = fit_intercept

    def fit(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Fit these rows alone. A weight multiplies its row's squared residual."""
        lambda_reg, fit_intercept, degree = self._valid_settings()
        table, y, weights = _read_rows(X, y, sample_weight)
        _check_width(table.names, degree)
        sums = _sum_rows(table, y, weights, degree).reduce()
        self._keep(_solve(sums, lambda_reg, fit_intercept))
        self._sums = sums
        return self

    def partial_fit(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Add rows, or with a number as y one row. Solving waits until a result is asked for."""
        batch = self._sum_batch(X, y, sample_weight)
        return self._add(batch) if batch else self

    def forget(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Take out rows, or one row, that were added with the very same values and weights."""
        batch = self._sum_batch(X, y, sample_weight)
        return self._set_sums(self._valid_sums().minus(batch)) if batch else self

    def merge(self, other: "LinearRegression") -> "Self":
        """Add the rows of another model that has the same settings and features."""
        if (
            not isinstance(other, LinearRegression)
            or self._valid_settings() != other._valid_settings()
        ):
            raise ValueError("cannot merge %r into %r; use the same settings" % (other, self))
        return self._add(other._valid_sums()) if other._sums else self

    def decay(self, factor: float) -> "Self":
        """Multiply the weight of every row held by a factor from 0 to 1, so that old rows fade."""
        return self._set_sums(_decayed(self._sums, factor))

    def summary(self, level: float = 0.95, names: "Any" = None) -> "_Summary":
        """Return standard errors, p-values and intervals, which print as a table."""
        return _Summary(_Scatter(self._fitted(), self._valid_sums(), self.lambda_reg), level, names)

    def predict_interval(
        self, X: "Any", level: float = 0.95, kind: str = "prediction", sample_weight: "Any" = None
    ) -> "list[tuple[float, float]]":
        """Return (low, high) for a new y at each row; with kind="confidence", for the mean y."""
        fit = self._fitted()
        if self._scatter is None or self._scatter.fit is not fit:
            self._scatter = _Scatter(fit, self._valid_sums(), self.lambda_reg)
        return _intervals(self._scatter, X, level, kind, sample_weight)

    def diagnostics(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "_Diagnostics":
        """Given the fitted rows again, say how unusual each is. It prints the five most so."""
        scatter = _Scatter(self._fitted(), self._valid_sums(), self.lambda_reg)
        return _Diagnostics(scatter, X, y, sample_weight)

    def to_dict(self) -> "State":
        """Return the whole model as a dict that is safe for JSON."""
        return _save(self._sums and self._valid_sums(), *self._valid_settings())

    @classmethod
    def from_dict(cls, d: "State") -> "Self":
        """Return the model that to_dict saved, ready for more rows."""
        model = cls()
        try:
            sums = _load_sums(d, is_polynomial=model._degree() > 0)
            if d["degree"]:
                model.set_params(degree=d["degree"])
            model.lambda_reg = _divide(*_from_hex(d["lambda_reg"], 2))
            model.fit_intercept = d["fit_intercept"]
            model._valid_settings()
        except (LookupError, TypeError, ValueError) as error:
            reason = error if isinstance(error, ValueError) else repr(error)
            raise ValueError("cannot load this save: %s; pass what to_dict returned" % reason)
        return model._set_sums(sums)

    def _valid_settings(self) -> "tuple[float, bool, int]":
        """Return lambda_reg, fit_intercept and the degree, if they are valid."""
        return (
            _read_penalty(self.lambda_reg),
            _read_flag("fit_intercept", self.fit_intercept),
            self._degree(),
        )

    def _degree(self) -> int:
        return 0  # Throughout, that means no polynomial: the features are used as they are.

    def _sum_batch(self, X: "Any", y: "Any", sample_weight: "Any") -> "_ExactSums | None":
        """Return the sums of some rows of a stream, or None if there are no rows."""
        _, _, degree = self._valid_settings()
        if not _is_sequence(y):
            X, y = [X], [y]
            if sample_weight is not None:
                sample_weight = [sample_weight]
        table, y, weights = _read_rows(X, y, sample_weight, may_be_empty=True)
        if table.n == 0:
            return None
        if self._sums:
            _check_features(self._sums.names, table.labels)
        else:
            _check_width(table.names, degree)
        return _sum_rows(table, y, weights, degree)

    def _add(self, sums: "_ExactSums") -> "Self":
        return self._set_sums(self._valid_sums().plus(sums) if self._sums else sums)

    def _set_sums(self, sums: "_ExactSums | None") -> "Self":
        self._sums = sums.reduce() if sums else None
        self._fit = None
        return self

    def _valid_sums(self) -> "_ExactSums":
        if self._sums is None:
            raise NotFittedError(_NOT_FITTED)
        degree = self._degree()
        _require(
            degree == self._sums.degree, "degree", degree, "as in the last fit; call fit again"
        )
        return self._sums

    def _fitted(self) -> "Learnt":
        if not self._is_up_to_date():  # The sums are at hand, so this model can solve again.
            lambda_reg, fit_intercept, _ = self._valid_settings()
            self._keep(_solve(self._valid_sums(), lambda_reg, fit_intercept))
        return self._fit

    def _feature_names(self) -> "Any":
        return self._valid_sums().names  # A stream need not solve for this.

    def __sklearn_is_fitted__(self) -> bool:
        return self._sums is not None and self._sums.n > 0

    def __getstate__(self) -> "State":
        sums = self._sums and dict(self._sums.__dict__, format=_FORMAT)
        return dict(super().__getstate__(), _sums=sums, _scatter=None)

    def __setstate__(self, state: "State") -> None:
        super().__setstate__(state)
        sums = self.__dict__.get("_sums")
        self._sums = sums and _ExactSums(**sums)

    def _restored_fit(self, fit: "State") -> "Learnt":
        return _ExactFit(fit["names"], self.__dict__["_sums"]["degree"], fit["w"], fit["unit"])


class PolynomialRegression(LinearRegression):
    """LinearRegression on the exact powers of one feature. coef_[k] belongs to x^(k + 1).

    >>> PolynomialRegression(2).fit([0, 1, 2, 3], [1, 6, 17, 34]).coef_
    [2.0, 3.0]
    """

    _SETTINGS = ("degree", "lambda_reg", "fit_intercept")

    def __init__(
        self, degree: int = 2, lambda_reg: float = 0.0, fit_intercept: bool = True
    ) -> None:
        super().__init__(lambda_reg, fit_intercept)
        self.degree = degree

    def _degree(self) -> int:
        degree = _read_whole("degree", self.degree, 1)
        _require(degree <= 30, "degree", degree, "30 or less")
        return degree


def _read_penalty(value: "Any") -> float:
    """Return lambda_reg as a number, or raise."""
    lambda_reg = _read_setting(value)
    _require(lambda_reg >= 0, "lambda_reg", value, "a number from 0")
    return lambda_reg or 0  # The int is quicker to work with.


def _read_flag(name: str, value: "Any") -> bool:
    """Return the named setting as a bool, or raise."""
    _require(type(value) is bool or _number(value) in (0, 1), name, value, "a bool")
    return bool(value)


def _read_whole(name: str, value: "Any", least: int) -> int:
    """Return the named setting as an int that is `least` or more, or raise."""
    number = _read_setting(value)
    _require(number >= least and number % 1 == 0, name, value, "a whole number from %d" % least)
    return int(number)


# ---- Exact sums ----------------------------------------------------------------------

# Rows become integers this many at a time: more would save little time, and take memory. Nothing
# here can ask how much there is, but the Pythons that run on boards are those without this method.
_CHUNK = 400 if hasattr(int, "as_integer_ratio") else 16

_MOST_FEATURES = 200  # The time to solve grows with the cube.
_NEVER_ADDED = "these sums are impossible; forget only rows that were added, with the same weights"


class _ExactSums:
    """All that the normal equation needs to know about some rows."""

    # Number the columns 1, x0, x1, ..., y; or for a polynomial 1, x, x^2, ..., y. For j <= i,
    #
    #     products[i][j] / unit = sum over the rows of (weight * column i * column j)
    #
    # That holds X'X, and in its last row X'y and y'y.
    #
    # n              counts the rows of weight above 0
    # n_weighted     counts those of them whose weight is not 1
    # inexact        has the _inexact_count of each feature, from which its noise is known
    # decay_places   is 0, or after decay the binary places that it has rounded the sums to
    # exempt         is None, except in sums that an older release saved: see _fail_older_rules

    def __init__(
        self,
        names: "Names",
        degree: int,
        products: "IntRows",
        unit: int,
        decay_places: int,
        n: int,
        n_weighted: int,
        inexact: "Ints",
        exempt: "int | None" = None,
    ) -> None:
        self.names = names
        self.degree = degree
        self.products = products
        self.unit = unit
        self.decay_places = decay_places
        self.n = n
        self.n_weighted = n_weighted
        self.inexact = inexact
        self.exempt = exempt

    def variation(self, j: int, is_centred: bool = True) -> int:
        """Return sum((x - mean(x))^2) for column j, or else sum(x^2), times products[0][0]."""
        row = self.products[j]
        return self.products[0][0] * row[-1] - (row[0] ** 2 if is_centred else 0)

    def reduce(self) -> "Self":
        """Cancel the twos that all the products share with their unit, and return the sums."""
        # The same rows then give the same integers whatever their history, and a tiny value
        # that has been forgotten costs nothing.
        bits = self.unit
        for row in self.products:
            for value in row:
                bits |= value
        if bits % 2 == 0:
            twos = _bit_length(bits & -bits) - 1  # the place of the lowest 1
            self.products = [[value >> twos for value in row] for row in self.products]
            self.unit >>= twos
        return self

    def plus(self, other: "_ExactSums", sign: int = 1) -> "_ExactSums":
        """Return the sums with the rows of `other` added, or with a sign of -1 taken out."""
        _check_features(self.names, other.names)
        names = other.names if self.names[0] is None else self.names
        unit = max(self.unit, other.unit)
        a, b = unit // self.unit, sign * unit // other.unit
        products = [_combine(a, u, b, v) for u, v in zip(self.products, other.products)]
        mine, theirs = self.decay_places, other.decay_places
        places = min(mine, theirs) if mine and theirs else max(mine, theirs)  # the coarser
        n = self.n + sign * other.n
        n_weighted = self.n_weighted + sign * other.n_weighted
        inexact = _combine(1, self.inexact, sign, other.inexact)
        exempt = None if other.n else self.exempt
        return _ExactSums(
            names, self.degree, products, unit, places, n, n_weighted, inexact, exempt
        )

    def minus(self, other: "_ExactSums") -> "_ExactSums":
        """Return the sums with the rows of `other` taken out, if they can have been in."""
        self.check_not_decayed()
        remaining = self.plus(other, -1)

        # The same values may leave in other floats than they came in, and count differently.
        most = remaining.n * _COARSEST
        remaining.inexact = [min(max(count, 0), most) for count in remaining.inexact]
        if not remaining.are_possible():
            raise ValueError(_NEVER_ADDED)
        return remaining

    def check_not_decayed(self) -> None:
        if self.decay_places:
            raise ValueError(
                "after decay the weights are not those given, nor 1/variance; "
                "for a window, use partial_fit and forget without decay"
            )

    def are_possible(self) -> bool:
        """Could real rows have these sums? This catches only the plain cases."""
        rows = self.products
        if self.n == 0:
            return not (self.n_weighted or any(map(any, rows)))

        # What the rows of weight 1 leave of the total weight belongs to the others.
        other_weight = rows[0][0] - (self.n - self.n_weighted) * self.unit
        adds_up = other_weight > 0 if self.n_weighted else other_weight == 0
        if not (0 <= self.n_weighted <= self.n and adds_up):
            return False

        # By Cauchy and Schwarz, sum(a * b)^2 <= sum(a^2) * sum(b^2). One row makes them equal.
        gaps = [row[-1] * rows[j][j] - row[j] ** 2 for row in rows for j in range(len(row) - 1)]
        return min(gaps) >= 0 and (self.n > 1 or not any(gaps))


def _sum_rows(table: _Table, y: "Column", weights: "Column", degree: int) -> _ExactSums:
    """Return the sums of one or more rows."""
    total: _ExactSums | None = None
    for *xs, chunk_y, chunk_weights in _chunks(table.columns + [y, weights]):
        integers, weight_unit = _integers(chunk_weights)
        if len(chunk_y) == 1 and not degree:  # One row has nothing to add up.
            row, unit = _integers([1] + [value for (value,) in xs] + chunk_y)
            products = [[integers[0] * u * v for v in row[: i + 1]] for i, u in enumerate(row)]
        else:
            products, unit = _products(_exact_columns(xs, degree) + [_integers(chunk_y)], integers)
        unit = unit * unit * weight_unit

        n = len(chunk_weights) - chunk_weights.count(0)
        n_weighted = n - chunk_weights.count(1)
        if n < len(chunk_weights):  # Rows of weight 0 bring no noise.
            xs = [[value for value, weight in zip(x, chunk_weights) if weight] for x in xs]
        inexact = list(map(_inexact_count, xs, table.digits))
        sums = _ExactSums(table.names, degree, products, unit, 0, n, n_weighted, inexact)
        total = total.plus(sums) if total else sums
    return total  # type: ignore[return-value]


def _check_width(names: "Names", degree: int) -> None:
    if degree and len(names) > 1:
        raise ValueError(
            "X has %d columns; pick one, or give LinearRegression their squares and products as"
            " further columns" % len(names)
        )
    if len(names) > _MOST_FEATURES:
        raise ValueError("X has over %d features; use LinearRegressionGD" % _MOST_FEATURES)


def _chunks(columns: "Rows") -> "Iterator[Rows]":
    """Yield the columns a few rows at a time, since as integers they need far more memory."""
    for start in range(0, len(columns[0]), _CHUNK):
        yield [column[start : start + _CHUNK] for column in columns]


def _exact_columns(features: "Rows", degree: int) -> "list[Exact]":
    """Return the columns of X in integers: the ones, then the features or the powers of one."""
    columns = list(map(_integers, features))
    if degree:
        x, unit = columns[0]
        columns = [([value**k for value in x], unit**k) for k in range(1, degree + 1)]
    return [([1] * len(features[0]), 1)] + columns


def _over_one_unit(columns: "list[Exact]") -> "tuple[IntRows, Ints, int]":
    """Return the columns' integers, a factor for each that brings it to one unit, and that unit."""
    integers, units = _transposed(columns)
    unit = max(units)
    return integers, [unit // column_unit for column_unit in units], unit


def _products(columns: "list[Exact]", weights: "Ints") -> "tuple[IntRows, int]":
    """Return the weighted sums of the columns' products, and the one unit of the columns."""
    # This is products[i][j] = sum(weight * column i * column j), only faster than by a _dot each.
    # One multiplication can do the work of many: 3 * 2_005_007 = 6_015_021 holds 3 * 2, 3 * 5
    # and 3 * 7. So each row's values are packed side by side into one integer, in slots that
    # are wide enough for any of the sums, and one _dot gives a whole row of products.
    integers, factors, unit = _over_one_unit(columns)
    is_weighted = weights.count(1) < len(weights)
    slot = 2 * _longest(integers) + _bit_length(sum(weights)) + 1
    half, mask = 1 << (slot - 1), (1 << slot) - 1

    products = []
    packed = [0] * len(weights)
    for i, values in enumerate(integers):
        packed = [(earlier << slot) + value for earlier, value in zip(packed, values)]
        if is_weighted:
            values = _times(values, weights)
        packed_sums = _dot(values, packed)
        row = [0] * (i + 1)
        for j in range(i, -1, -1):
            packed_sums += half  # so that a negative sum borrows nothing from the next slot
            row[j] = ((packed_sums & mask) - half) * factors[i] * factors[j]
            packed_sums >>= slot
        products.append(row)
    return products, unit


def _combine(a: "N", u: "list[N]", b: "N", v: "list[N]") -> "list[N]":
    """Return a * u + b * v, for the vectors u and v."""
    return [a * ui + b * vi for ui, vi in zip(u, v)]


def _square(triangle: "IntRows") -> "IntRows":
    """Return the symmetric matrix that has these entries up to its diagonal."""
    return [row + [below[i] for below in triangle[i + 1 :]] for i, row in enumerate(triangle)]


def _longest(rows: "Iterable[Ints]") -> int:
    """Return the most binary digits that any of these integers has."""
    return _bit_length(max(max(map(max, rows)), -min(map(min, rows))))


# ---- Solving and predicting ----------------------------------------------------------


def _solve(sums: _ExactSums, lambda_reg: float, fit_intercept: bool) -> "_ExactFit":
    """Solve the normal equation of these sums, or say why it has no single solution."""
    A, b = _normal_equation(sums, lambda_reg, fit_intercept)
    if sums.n == 0:
        raise NotFittedError(_NOT_FITTED)
    if sums.n < len(b) and not lambda_reg:
        raise SingularMatrixError(
            "too few rows: %d for %d unknowns; add rows, or set lambda_reg" % (sums.n, len(b))
        )
    inverse = _invert(A)
    if not inverse.is_reliable:
        raise _dependence_error(sums, inverse, [])
    w, unit = inverse.solve(b)
    if sums.decay_places:
        _check_not_faded(sums, lambda_reg, inverse, w, unit)
    if not lambda_reg:
        _check_dependence(sums, inverse, w, unit)
    return _ExactFit(sums.names, sums.degree, w, unit)


def _normal_equation(
    sums: _ExactSums, lambda_reg: float, fit_intercept: bool
) -> "tuple[IntRows, Ints]":
    """Return X'X with n * lambda_reg added to each feature's place on its diagonal, and X'y."""
    rows = sums.products
    if lambda_reg:  # To stay in integers, both sides are multiplied by its unit.
        (penalty,), unit = _integers([lambda_reg])
        rows = [[value * unit for value in row] for row in rows]
        for row in rows[1:-1]:
            row[-1] += sums.products[0][0] * penalty  # With weights, n is their sum.
    if not fit_intercept:  # Column 0 is the ones.
        rows = [row[1:] for row in rows[1:]]
    return rows[:-1], rows[-1][:-1]


class _ExactFit:
    """What an exact model has learnt. It predicts from w unrounded, as integers over `unit`."""

    def __init__(self, names: "Names", degree: int, w: "Ints", unit: int) -> None:
        self.names = names
        self.degree = degree
        self.w = w
        self.unit = unit
        self.fit_intercept = len(w) > (degree or len(names))
        self.coef = [_finite(_divide(wj, unit)) for wj in w]  # the one rounding
        self.intercept = self.coef.pop(0) if self.fit_intercept else 0.0

    def predict(self, table: _Table) -> "Column":
        # X w, from the unrounded w: far from x = 0 the terms are huge and nearly cancel.
        predictions = _FloatList(table.n)
        for columns, factors, unit in self.exact_chunks(table):
            terms = list(zip(_times(self.w, factors), columns))
            unit *= self.unit
            for i in range(len(columns[0])):
                total = 0  # This is a _dot with row i, but to build that row would be slower.
                for wj, column in terms:
                    total += wj * column[i]
                predictions.append(_finite(_divide(total, unit)))
        return predictions.floats()

    def exact_chunks(self, table: _Table) -> "Iterator[tuple[IntRows, Ints, int]]":
        """Yield X for these features, a few rows at a time: (columns, factors, unit).

        A value in column j stands for value * factors[j] / unit.
        """
        _check_features(self.names, table.labels)
        for chunk in _chunks(table.columns):
            columns = _exact_columns(chunk, self.degree)
            yield _over_one_unit(columns if self.fit_intercept else columns[1:])

    def exact_rows(self, table: _Table) -> "Iterator[Exact]":
        """Yield each row of X for these features, as integers and their unit."""
        for columns, factors, unit in self.exact_chunks(table):
            for i in range(len(columns[0])):
                yield [column[i] * factor for column, factor in zip(columns, factors)], unit


class _FloatList:
    """A long list of floats that does not break up a board's free memory, its "heap"."""

    # Each float takes a piece of it. Scattered, they would leave no gap large enough for a list. So
    # until floats() is called, each is mantissa * 2^exponent: two small ints, which take no heap.

    def __init__(self, room: int) -> None:
        # On a board an emptied list keeps its memory, so this reserves some while there is a gap.
        self.mantissas: Vector = [0] * room
        self.exponents = [0] * room
        del self.mantissas[:], self.exponents[:]

    def append(self, number: float) -> None:
        fraction, exponent = math.frexp(number)
        self.mantissas.append(int(fraction * _WHOLE) if math.isfinite(number) else number)
        self.exponents.append(exponent - _DIGITS)

    def floats(self) -> "Vector":
        """Return the list. Call this only once: it works in place, so a second call spoils it."""
        for i in range(len(self.exponents)):  # The pairs of enumerate would take heap too.
            self.mantissas[i] = math.ldexp(self.mantissas[i], self.exponents[i])
        return self.mantissas


# ---- The inverse ---------------------------------------------------------------------
#
# Gauss-Jordan in Fractions is exact, but they grow longer with every round. So it runs on
# integers over 2^places instead. That gives an inverse which is very nearly right, and long
# division with its help takes the solution far beyond the last digit of any float.

_GOOD_PLACES = 64  # An inverse has to be right to this many places: a float's 53, and spares.
_AFFORDABLE = 2**16  # Unknowns times places: this much takes some seconds.


def _invert(triangle: "IntRows") -> "_Inverse":
    """Invert a matrix like X'X, given up to its diagonal, with as many places as that takes."""
    # The first `places` is only a guess. The inverse takes n^3 steps and a round of long division
    # n^2, so a small matrix can afford the further places that save it most of the rounds.
    n = len(triangle)
    bits = [(_bit_length(row[-1]) + 1) // 2 for row in triangle]  # log2 of each column's length
    places = 2 * _GOOD_PLACES + _bit_length(n**3) + (2 * max(bits) - _LOWEST_PLACE) // n

    # A singular matrix loses all its places, however many it has. To prove a large one singular
    # would take minutes. So stop at twice what two columns can lose, plus what n can afford.
    most_places = 8 * max(bits) + _AFFORDABLE // n + 4 * _GOOD_PLACES
    while True:
        inverse = _Inverse(triangle, bits, places)
        is_all_lost = inverse.lost > places - _GOOD_PLACES // 2
        if inverse.is_reliable or inverse.is_singular or (is_all_lost and places >= most_places):
            return inverse
        places = 2 * inverse.lost + 2 * _GOOD_PLACES
        if is_all_lost:
            places = min(places, most_places)


def _sweep(rows: "IntRows", places: int) -> "Ints":
    """Turn a symmetric matrix over 2^places into minus its inverse, and return the pivots."""
    # This is Part 1's Gauss-Jordan, with two savings. X'X needs no row swaps, so it stays
    # symmetric, and half of it is enough. And each finished column, which would hold only 0 and 1,
    # holds a column of the inverse instead. Statisticians call that the sweep operator.
    pivots = []
    for k in range(len(rows)):
        pivot = rows[k][k] or 1  # A 0 may only be too small to see. The inverse will be huge.
        pivots.append(pivot)
        column = rows[k][:k] + [row[k] for row in rows[k:]]
        factors = [(value << places) // pivot for value in column]
        for i, factor in enumerate(factors):
            if i != k:
                rows[i] = [value - ((factor * c) >> places) for value, c in zip(rows[i], column)]
            if i > k:
                rows[i][k] = factor
        rows[k] = factors[:k] + [-(1 << (2 * places)) // pivot]
    return pivots


class _Inverse:
    """The inverse of A, as `rows` of integers over `unit`. Scaled, it has `good` right places."""

    # Dividing row j and column j by 2^bits[j] brings the diagonal just below 1. If the inverse then
    # has entries up to 2^lost, errors grow by up to 2^(2 * lost). Each of n^2 entries is rounded n
    # times. So with 8 places to spare,
    #
    #     good = places - 2 * lost - log2(n^3) - 8
    #
    # `pivots`, over 2^places, are what the columns before each one leave of its sum of squares.

    def __init__(self, triangle: "IntRows", bits: "Ints", places: int) -> None:
        self.A = _square(triangle)
        self.bits = bits
        self.places = places
        rows = _scaled(triangle, bits, places)
        self.pivots = [pivot << (2 * b) for pivot, b in zip(_sweep(rows, places), bits)]
        self.lost = max(_longest(rows) - places, 0)
        good = places - 2 * self.lost - _bit_length(len(rows) ** 3) - 8
        self.is_reliable = good >= _GOOD_PLACES
        self.is_singular = self.lost > 2 * sum(bits) + 4 * len(rows)  # by Hadamard's bound

        # Keep only the good places, and undo the scaling.
        self.good = good = max(good, _GOOD_PLACES)
        longest = 2 * max(bits)
        for row, row_bits in zip(rows, bits):
            for j, value in enumerate(row):
                row[j] = _round(-value, places - good) << (longest - row_bits - bits[j])
        self.rows = _square(rows)
        self.unit = 1 << (good + longest)

    def solve(self, b: "Ints") -> "Exact":
        """Return the x with A x = b, to places far beyond the smallest float."""
        # This is long division, or "iterative refinement". Each round brings down zeros, guesses
        # the next digits of x by the inverse, and works out the remainder exactly. The next round
        # makes good a guess that is off by one. So a true 0 ends as 0, and a tie as that tie.
        # The guess adds up n^2 errors, and has to be right to 1/16. So a round gains
        #
        #     zeros = good - guard,   guard = log2(n^2 * 16)
        n, least, most = len(b), min(self.bits), max(self.bits)
        guard = 2 * _bit_length(n) + 4
        zeros = self.good - guard

        # Unknowns differ in scale, so x[j] is guessed to multiples of 2^(top - bits[j]). The
        # coarsest of those has to end `wanted` places down: past the smallest float, past the
        # least effect that an entry of A can have, and with some to spare.
        top = max(_longest([b]) - least, most)
        wanted = (top - least) - _LOWEST_PLACE + 2 * most + 2 * _GOOD_PLACES

        x, guess, remainder = [0] * n, [0] * n, list(b)
        places = 0
        while True:
            for j, row in enumerate(self.rows):
                scale = top - self.bits[j]
                guess[j] = _round(_dot(row, remainder), guard + 2 * most + scale) << scale
                x[j] = (x[j] << zeros) + guess[j]
            places += zeros
            if places >= wanted:
                return x, 1 << places
            for i, row in enumerate(self.A):
                remainder[i] = (remainder[i] << zeros) - _dot(row, guess)


def _scaled(rows: "IntRows", bits: "Ints", places: int) -> "IntRows":
    """Return the rows over 2^places, with row j and column j each divided by 2^bits[j]."""
    return [[(v << places) >> (a + b) for v, b in zip(row, bits)] for row, a in zip(rows, bits)]


def _round(value: int, places: int) -> int:
    """Return the integer nearest to value / 2^places."""
    return ((value >> (places - 1)) + 1) >> 1


# ---- Columns that depend on each other -----------------------------------------------
#
# In floats, x1 = 3 * x0 holds only up to rounding. An exact solve would fit y by that rounding,
# with coefficients near 1e16. Books call this multicollinearity. With no penalty we refuse it in
# two cases, which docs/maths.md explains. Both read only the sums and treat the columns alike, so
# that the verdict depends neither on how the rows arrived nor on the order of the columns.
#
# 1. The floats' own noise could make X'X singular. Let Z be its inverse, and t[j] the share of each
#    value in column j that may be noise, as in Part 2. That can move the determinant by a share
#    t[j]^2 * X'X[j][j] * Z[j][j]. Refuse if those add up to more than 1. A polynomial's powers are
#    exact: there, refuse if a pivot over the one before it is within the square of x's noise.
#
# 2. A column is a copy, and the fit leans on the difference. A spreadsheet or a scaler hides how
#    much was rounded, so look at the variance inflation: vif[j] = Z[j][j] * column j's variation.
#    Suspect an inexact column that has a huge vif and a huge effect, and find what it is made of.
#    A copy is made of columns that are well apart. But x^5 is made of powers that are alike.
#
# Here j = -1 is the last feature, as there may be no intercept. The sums end with y, hence j - 1.

_HUGE_VIF = 10**14  # as from a difference in the eighth digit, where R's lm drops a column
_WELL_APART = 1000  # the most that a copy's parts inflate each other. A spline's terms do by more.
_ROOTS = 10**7, 30  # about the square roots of those two, for floats of half the digits
_SELECTION_PLACES = 3 * _GOOD_PLACES  # binary places. An inflation of 10^19 loses a third.
_LARGEST_EFFECT = 100  # times the spread of y. Effects that are larger must nearly cancel.

# The sums know each column's t from a count of its inexact values, since counts can be added. A
# value counts the square of its last digit: a desktop's float 1, and a float32 4^29.
_NOISE_UNIT = 4**53
_COARSEST = 4 ** (53 - 11)  # what one value counts in the coarsest floats, of 11 digits


def _check_dependence(sums: _ExactSums, inverse: _Inverse, w: "Ints", unit: int) -> None:
    """Apply the rule above to the sums, given their inverse and their solution w over `unit`."""
    is_noise = _could_be_singular(sums, inverse)
    copies: IntRows = []  # for each, its parts and then itself
    if len(sums.inexact) > 1 and sums.exempt is None:
        largest = (_LARGEST_EFFECT * unit) ** 2 * sums.variation(-1)
        centred: IntRows = []
        for j in range(-1, -1 - len(sums.inexact), -1):
            # If the fit is refused already, its error names the copies whatever their effect.
            matters = sums.inexact[j] and (is_noise or w[j] ** 2 * sums.variation(j - 1) > largest)
            if matters and not any([j in copy for copy in copies]):
                centred = centred or _centred_and_scaled(sums)
                parts = _parts_of_copy(sums, inverse, centred, j)
                copies += [parts + [j]] if parts else []
    if is_noise or copies:
        raise _dependence_error(sums, inverse, copies)


def _could_be_singular(sums: _ExactSums, inverse: _Inverse) -> bool:
    """Could the floats' noise make X'X singular?"""
    inflation = [row[j] * inverse.A[j][j] for j, row in enumerate(inverse.rows)]
    if min(inflation) < 0:
        raise ValueError(_NEVER_ADDED)
    if not any(sums.inexact):
        return False
    inflation = inflation[-len(sums.inexact) :]  # The ones have no noise.
    if sums.exempt is not None:
        return _fail_older_rules(sums, inverse, inflation)

    noises, noise_unit = _noises(sums)
    if sums.degree:  # t^2 * mean(x^2) is x_noise over x_unit.
        x_noise, x_unit = noises[0] * sums.products[1][1], noise_unit * sums.products[0][0]
        pairs = zip(inverse.pivots, inverse.pivots[1:])
        return any([pivot * x_unit < x_noise * before for before, pivot in pairs])
    return _dot(noises, inflation) > noise_unit * inverse.unit


def _parts_of_copy(sums: _ExactSums, inverse: _Inverse, C: "IntRows", j: int) -> "Ints":
    """Return the features that feature j is a copy of, or none. C has their centred sums."""
    huge, apart = _ROOTS if sums.inexact[j] > sums.n else (_HUGE_VIF, _WELL_APART)
    Z = inverse.rows
    vif = Z[j][j] * sums.variation(j - 1) // (inverse.unit * sums.products[0][0])
    if vif <= huge:
        return []

    # This is forward selection. But parts that help only together could lose to a rough likeness
    # of j. So first take each column whose removal would bring j's vif below huge. To remove k
    # takes away a share Z[j][k]^2 / (Z[j][j] * Z[k][k]) of it.
    others = [k for k in _in_own_order(sums) if k != j]  # so that ties go alike in any order given
    least = Z[j][j] - Z[j][j] * huge // vif
    needed = {k for k in others if Z[j][k] ** 2 >= least * Z[k][k]}

    # To take a column is a round of elimination. `left` is what remains of each column's sum of
    # squares, and `shared` of its sum of products with j.
    left, shared = [row[k] for k, row in enumerate(C)], C[j]
    taken: list[tuple[int, Ints]] = []
    while C[j][j] <= huge * left[j]:
        others = [k for k in others if left[k] > 1 << _GOOD_PLACES]  # Less may be only rounding.
        if not others:
            return []
        k = max(others, key=lambda k: (k in needed, shared[k] ** 2 // left[k]))
        if C[k][k] > apart * left[k]:  # Those already taken inflate k by C[k][k] / left[k].
            return []
        row = C[k]
        for i, earlier in taken:
            row = _eliminated(row, earlier, i)
        taken.append((k, row))
        left = [rest - value * value // row[k] for rest, value in zip(left, row)]
        shared = _eliminated(shared, row, k)
    return [k for k, _ in taken]


def _centred_and_scaled(sums: _ExactSums) -> "IntRows":
    """Return the features' centred sums of products, with a diagonal near 2^_SELECTION_PLACES."""
    (n, *totals), *rows = _square(sums.products[:-1])
    rows = [_combine(n, row[1:], -row[0], totals) for row in rows]
    bits = [_bit_length(row[j]) // 2 for j, row in enumerate(rows)]
    return _scaled(rows, bits, _SELECTION_PLACES)


def _eliminated(row: "Ints", pivot_row: "Ints", k: int) -> "Ints":
    """Return the row, less the multiple of the pivot's row that clears column k."""
    factor = (row[k] << _SELECTION_PLACES) // pivot_row[k]
    return [value - ((factor * p) >> _SELECTION_PLACES) for value, p in zip(row, pivot_row)]


def _in_own_order(sums: _ExactSums) -> "Ints":
    """Return the features as their own sums rank them, wherever they stand. Exact ones lead."""
    rows = sums.products
    features = range(-len(sums.inexact), 0)
    keys = [
        (sums.inexact[j], rows[j - 1][-1], rows[j - 1][0], rows[-1][j - 1], j) for j in features
    ]
    return [key[-1] for key in sorted(keys)]


def _unexplained_shares(sums: _ExactSums, inverse: _Inverse) -> "tuple[Ints, Ints]":
    """Return the share of each column that the earlier ones leave, and that all the others do."""
    # They are pivot / variation and 1 / (Z[j][j] * variation), here over 2^places.
    n, one = sums.products[0][0], 1 << inverse.places
    by_earlier, by_others = [], []
    for j in range(-len(inverse.rows), 0):
        # A constant column has no variation, so it is measured by its size.
        variation = abs(sums.variation(j - 1) or sums.variation(j - 1, is_centred=False)) or 1
        by_earlier.append(min(abs(inverse.pivots[j]) * n // variation, one))
        inflation = abs(inverse.rows[j][j]) * variation or 1
        by_others.append(min(one * n * inverse.unit // inflation, one))
    return by_earlier, by_others


def _inexact_count(values: "Column", digits: int) -> int:
    """Count the inexact values. Coarser ones count for more, so that any machine can tell."""
    return len(_inexact_values(values, digits)) << (2 * (53 - digits))


def _noises(sums: _ExactSums) -> "Exact":
    """Return t^2 for each feature."""
    noises = []
    for count in sums.inexact:
        digits = 53 - _bit_length(count // sums.n) // 2  # as the count tells them
        noises.append(count * _noise_growth(digits))
    return noises, sums.n * _NOISE_UNIT


def _dependent_columns(sums: _ExactSums, inverse: _Inverse) -> "tuple[Ints, Ints]":
    """Return the columns that depend on each other, and the last of each set. -1 is the last."""
    # Those are the ones that have lost over half as many digits as the worst. If there is an
    # inverse, only rounding is at fault, so the worst is an inexact one.
    by_earlier, by_others = _unexplained_shares(sums, inverse)
    inexact = [by_others[j] for j in range(-len(sums.inexact), 0) if sums.inexact[j]]
    limit = (min(inexact if inverse.is_reliable else by_others) + 1) << inverse.places
    involved = [j for j in range(-len(by_others), 0) if by_others[j] ** 2 < limit]
    return involved, [j for j in involved if by_earlier[j] ** 2 < limit] or involved[-1:]


def _dependence_error(
    sums: _ExactSums, inverse: _Inverse, copies: "IntRows"
) -> SingularMatrixError:
    """Say why the normal equation has no single solution, and what to do."""
    names = ["(Intercept)"] + _coef_names(sums.names)
    cause = "x has too few different values; lower degree, or set lambda_reg"
    if not sums.degree:
        named = {j for copy in copies for j in copy}, [copy[-1] for copy in copies]
        groups = named if copies else _dependent_columns(sums, inverse)
        involved, spare = [_listed([names[j] for j in sorted(js)]) for js in groups]
        problem = "constant or depend on each other"
        if not (inverse.is_reliable or inverse.is_singular):
            problem = "dependent, or too ill-conditioned to solve at this size"
        advice = "drop one from each set (%s), or set lambda_reg" % spare
        advice = _BUT_FOR_ROUNDING % advice if inverse.is_reliable else advice
        cause = "these columns are %s: %s; %s" % (problem, involved, advice)
    if sums.decay_places:
        return SingularMatrixError("decay has left too few rows that count; add rows. Or " + cause)

    noises, unit = _noises(sums)
    for j, noise in enumerate(noises, 1):
        if 0 < sums.variation(j) * unit <= noise * sums.variation(j, is_centred=False):
            cause = names[j] + _LAST_DIGITS
    if inverse.is_reliable and sums.n_weighted:
        cause += ". Or a few weights dwarf the rest; even them out, or set a tiny lambda_reg"
    return SingularMatrixError(cause)


_BUT_FOR_ROUNDING = (  # Centring comes first, as to drop a power would fit another curve.
    "they differ only in late digits. If they are powers or products of x, centre x before you make"
    " them. If not, %s. Do that too if centring fails. If the difference is real, use it as a"
    " column, pass ints, or drop a row that dwarfs the rest"
)


# ---- Decay ---------------------------------------------------------------------------
#
# Exact sums would grow longer with every decay. So they are rounded, at a fixed place too fine
# to reach a result.

_DECAY_MARGIN = 128  # binary places, below the square of the smallest float. Saves rely on it.
_SAFE_DIGITS = 80  # a float's 53, and 27 for the roundings of 2^27 decays that all still count


def _decayed(sums: "_ExactSums | None", factor: float) -> "_ExactSums | None":
    """Return the sums with every weight multiplied by the factor, or None if nothing is left."""
    share = _read_setting(factor)
    _require(0 <= share <= 1, "factor", factor, "a number from 0 to 1")
    if share == 0:
        return None
    if sums is None or sums.n == 0 or share == 1:
        return sums
    (numerator,), denominator = _integers([share])
    unit = sums.unit * denominator
    places = _DECAY_MARGIN - 2 * _LOWEST_PLACE
    excess = max(_bit_length(unit) - 1 - places, 0)
    products = [[(value * numerator) >> excess for value in row] for row in sums.products]
    places = min(places, sums.decay_places or places)  # A board may have rounded them before.
    counts = sums.n, sums.n_weighted, sums.inexact
    return _ExactSums(sums.names, sums.degree, products, unit >> excess, places, *counts)


def _check_not_faded(
    sums: _ExactSums, lambda_reg: float, inverse: _Inverse, w: "Ints", unit: int
) -> None:
    """Refuse a solution that the rounding of decayed sums could change."""
    # Each sum is off by e = 2^-decay_places. So w[j] has to stay _SAFE_DIGITS above
    #
    #     error = e * (1 + sum(abs(w))) * sum(abs(inverse[j]))
    _, penalty_unit = _integers([lambda_reg])
    size = sums.unit * penalty_unit * (unit + sum(map(abs, w)))  # in _normal_equation's units
    places = sums.decay_places + _bit_length(inverse.unit) - 1 - _SAFE_DIGITS
    smallest = unit >> ((sums.decay_places - _DECAY_MARGIN) // 2)  # the least float there was
    errors = [(size * sum(map(abs, row))) >> places for row in inverse.rows]
    faded = [j for j in range(-len(w), 0) if errors[j] > abs(w[j]) + smallest]
    if faded:
        names = ["(Intercept)"] + _coef_names(sums.names, sums.degree)
        raise SingularMatrixError(
            "these columns have been constant for so long that decay has left nothing of them: %s;"
            " add rows where they differ, or set lambda_reg" % _listed([names[j] for j in faded])
        )


# ---- Saving --------------------------------------------------------------------------
#
# docs/reference.md describes the format. Integers go as hex text, which no JSON reader rounds
# and no Python finds too long.

_FORMAT = 5


def _save(
    sums: "_ExactSums | None", lambda_reg: float, fit_intercept: bool, degree: int
) -> "State":
    """Return what to_dict returns."""
    (numerator,), denominator = _integers([lambda_reg])
    save: State = dict(format=_FORMAT, degree=degree, fit_intercept=fit_intercept, sums=None)
    save["lambda_reg"] = [hex(numerator), hex(denominator)]
    if sums:
        save["names"] = list(sums.names)
        save["counts"] = list(map(hex, [sums.n, sums.n_weighted] + sums.inexact))
        save["sums"] = [list(map(hex, row)) for row in sums.products]
        save["unit"] = hex(sums.unit)
        save["places"] = sums.decay_places
        if sums.exempt is not None:
            save["exempt"] = sums.exempt
    return save


def _load_sums(save: "State", is_polynomial: bool) -> "_ExactSums | None":
    """Return the sums that a save holds, if real rows could have them, or None for no rows."""
    is_known = save["format"] in range(1, _FORMAT + 1)
    _require(is_known, "format", save["format"], "1 to %d (or get a newer linreg)" % _FORMAT)
    degree = _read_whole("degree", save["degree"], 0)
    if bool(degree) != is_polynomial:
        raise ValueError("PolynomialRegression and LinearRegression each load their own")
    if save["sums"] is None and "counts" not in save:
        return None

    save = save if save["format"] == _FORMAT else _upgraded_save(save)
    names = list(_as_list(save["names"], "names"))
    _require(set(map(type, names)) in ({str}, {type(None)}), "names", names, "text or None")
    _check_width(names, degree)
    counts = _from_hex(save["counts"], 2 + len(names))
    products = [_from_hex(row, i + 1) for i, row in enumerate(save["sums"])]
    _check_lengths("sums", len(products), "the model", (degree or len(names)) + 2)
    unit = int(save["unit"], 16)
    places = 0 if save["places"] == 0 else _read_whole("places", save["places"], _DECAY_MARGIN)
    exempt = _read_whole("exempt", save["exempt"], 0) if "exempt" in save else None

    n, n_weighted, *inexact = counts
    sums = _ExactSums(names, degree, products, unit, places, n, n_weighted, inexact, exempt)
    is_power_of_two = unit > 0 and unit & (unit - 1) == 0
    are_counts = min(counts) >= 0 and n < 2**64 and max(counts) <= n * _COARSEST
    no_square_is_negative = min([row[-1] for row in products]) >= 0
    are_sums = n > 0 if places else sums.are_possible()  # Rounded sums need not be quite possible.
    if not (is_power_of_two and are_counts and no_square_is_negative and are_sums):
        raise ValueError("no rows could have its sums")
    return sums


def _from_hex(texts: "Any", length: int) -> "Ints":
    _check_lengths("a list", len(_as_list(texts, "a list")), "its place", length)
    return [int(text, 16) for text in texts]


def _upgraded_save(save: "State") -> "State":
    """Return a save of an older format as one of today's."""
    if save["format"] == 2:  # Only decayed models had this format.
        _read_whole("places", save["places"], 1)
    places = 0 if save["format"] == 1 else save["places"]
    return dict(save, places=places, exempt=_exemption(save))


def _fail_older_rules(sums: _ExactSums, inverse: _Inverse, inflation: "Ints") -> bool:
    """Would every older release have refused these sums, which one of them stored?"""
    # What gave answers has to keep giving them, until its rows change. 0.1.0 was the most lenient:
    # it refused only a column within a few roundings of the others, and never a power. And 0.3.0
    # could clear a fit by its rows, for as many unknowns as `exempt` says.
    if sums.degree > 1 or len(inverse.rows) <= (sums.exempt or 0):
        return False
    return (
        _ROUNDINGS**2 * max(_times(sums.inexact, inflation)) > sums.n * _NOISE_UNIT * inverse.unit
    )


# ======================================================================================
# Part 4. Inference
# ======================================================================================
#
# Take y to be the true line plus independent normal noise. The residuals estimate the size of
# that noise, sigma, and the inverse of X'X tells how much of it reaches the estimates:
#
#     sigma^2 = rss / df,   rss = sum(residuals^2),   df = rows - unknowns
#     variance of x . w = sigma^2 * x' inverse(X'X) x,   for any row x


class _Summary:
    """The statistics of a fit, as R's lm gives them. What is undefined is NaN.

    These lists have the intercept first, if there is one:
        names               the name of each term
        estimates           its fitted value
        std_errors          the standard error of that
        t_values            the estimate over its standard error
        p_values            the chance of a t so far from 0, if the true value were 0
        conf_int            (low, high), the confidence interval of the estimate
        covariance          its row in the estimates' covariance matrix

    This one has no entry for the intercept:
        vif                 how many times the other features inflate the estimate's variance

    And for the fit as a whole:
        r_squared           the share of the variation in y that the fit explains
        adj_r_squared       the same, less what that many features explain by chance
        residual_std_error  the estimated standard deviation of the noise
        f_statistic         the test that every coefficient but the intercept is 0
        f_p_value           the chance of so large an F, if they were
        n                   the number of rows with a weight above 0
        df_residual         n, less the number of estimates
    """

    def __init__(self, scatter: "_Scatter", level: float, names: "Any") -> None:
        fit, df = scatter.fit, scatter.df
        critical_t = _t_quantile(level, df)
        self._level = _number(level)
        self._is_centred = fit.fit_intercept or _makes_ones(scatter.sums, scatter.inverse)
        self.n = scatter.sums.n
        self.df_residual = df
        self.residual_std_error = scatter.sigma

        start = 0 if fit.fit_intercept else 1
        self.names = (["(Intercept)"] + _given_names(fit, names))[start:]
        self.estimates = ([fit.intercept] + fit.coef)[start:]
        diagonal = [row[j] for j, row in enumerate(scatter.inverse.rows)]
        self.std_errors = [scatter.std_error(value, 1) for value in diagonal]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [_ratio(b, error) for b, error in pairs]
        self.p_values = [_tail(abs(t), 1, df) for t in self.t_values]
        self.conf_int = [(b - critical_t * error, b + critical_t * error) for b, error in pairs]
        self.covariance = scatter.covariance()
        self.vif = scatter.variance_inflation(self._is_centred)

        overall = scatter.overall_fit(self._is_centred)
        self.r_squared, self.adj_r_squared, self.f_statistic, self.f_p_value = overall

    def __repr__(self) -> str:
        percent = _show(100 * self._level, 100 - 100 * self._level, 5)
        cells = [["", "Estimate", "Std. Error", "t value", "Pr(>|t|)", "", percent + "% interval"]]
        for j, error in enumerate(self.std_errors):
            row = [self.names[j], _show(self.estimates[j], error, 6), _rounded(error, 5)]
            row += [_rounded(self.t_values[j], 4), _rounded(self.p_values[j], 4)]
            cells.append(row + [_show(end, error, 5) for end in self.conf_int[j]])

        df, k = self.df_residual, len(self.estimates) - self._is_centred
        sigma, f = _rounded(self.residual_std_error, 5), _rounded(self.f_statistic, 5)
        r_squared, adjusted = [_show(r, 1 - r, 6) for r in (self.r_squared, self.adj_r_squared)]
        kind = "" if self._is_centred else " (uncentred)"
        lines = _aligned(cells) + [
            "---",
            "Residual standard error: %s on %d degrees of freedom" % (sigma, df),
            "R-squared%s: %s, adjusted: %s" % (kind, r_squared, adjusted),
            "F-statistic: %s on %d and %d degrees of freedom, p-value: %s"
            % (f, k, df, _rounded(self.f_p_value, 4)),
        ]
        features = self.names[-len(self.vif) :]
        overlapping = [name for name, vif in zip(features, self.vif) if vif > 1e4]
        if overlapping:
            lines.append(
                "Estimates that mean little alone (vif over 1e4): " + ", ".join(overlapping)
            )
        return "\n".join(lines)

    def __setstate__(self, state: "State") -> None:
        self.__dict__.update(state)
        old = self.__dict__.pop("_fit", None)
        if old:  # A pickle of 0.1.0 has its fit, and lacks three fields.
            sums, self._is_centred = _ExactSums(**_upgraded_sums(old.sums)), old.first == 0
            scatter = _Scatter(_ExactFit(old.names, sums.degree, old.w, old.unit), sums, 0)
            self.covariance = scatter.covariance()
            self.vif = scatter.variance_inflation(self._is_centred)


def _makes_ones(sums: _ExactSums, inverse: _Inverse) -> bool:
    """Do the user's own columns hold an intercept: a column of ones, or some that add up to it?"""
    # Fit the ones by them, and see what is left over.
    XtX = _square(sums.products[:-1])  # with the ones first
    mix, unit = inverse.solve(XtX[0][1:])
    leftover = _quadratic(XtX, [-unit] + mix)
    if _is_zero(leftover, unit**2):
        return True

    # It may be their noise. But that of powers cancels, and 0.3.0 exempted only harmless noise.
    noises, noise_unit = _noises(sums)
    noise = sum([t2 * row[-1] * m**2 for t2, row, m in zip(noises, sums.products[1:], mix)])
    return leftover * noise_unit <= noise and not (sums.degree or sums.exempt)


def _show(value: float, error: float, figures: int) -> str:
    """Return the value to this many figures, or to more if it takes more to show its error."""
    if not error > _EPSILON * abs(value):  # It is NaN, or too small to show.
        return _rounded(value, _DECIMALS)
    needed = 1  # to reach the error's first digit
    while abs(value) > error:
        needed += 1
        error *= 10
    wanted = min(max(figures, needed + 2), _DECIMALS)
    return _rounded(value, max(wanted, needed))


def _aligned(cells: "list[list[str]]") -> "list[str]":
    """Return the lines of a table: the first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in _transposed(cells)]
    layout = "%%-%ds" % widths[0] + "".join(["  %%%ds" % width for width in widths[1:]])
    return [layout % tuple(row) for row in cells]


class _Scatter:
    """What the residuals of a fit say about the noise: rss, df and sigma."""

    def __init__(self, fit: _ExactFit, sums: _ExactSums, lambda_reg: float) -> None:
        if lambda_reg:
            raise ValueError("a penalty biases the fit, so errors would mislead; set lambda_reg=0")
        sums.check_not_decayed()
        self.fit = fit
        self.sums = sums
        self.inverse = _invert(_normal_equation(sums, 0, fit.fit_intercept)[0])
        self.df = sums.n - len(fit.w)

        # A residual is [1, x, y] . [-w, 1], so the sums hold rss already. It comes out as an
        # integer over sums.unit * fit.unit^2.
        w = fit.w if fit.fit_intercept else [0] + fit.w
        rss = _quadratic(_square(sums.products), w + [-fit.unit])
        if rss < 0:
            raise ValueError(_NEVER_ADDED)
        self.rss = 0 if _is_zero(rss, fit.unit**2) else rss
        self.sigma = _root(self.rss, self.df * sums.unit * fit.unit**2)
        self.divisor = self.df * self.inverse.unit * fit.unit**2  # makes rss * inverse a variance

    def std_error(self, spread: int, unit: int) -> float:
        """Return that of x . w, given spread = x' inverse(X'X) x for integers x over `unit`."""
        return _root(self.rss * spread, self.divisor * unit**2)

    def covariance(self) -> "Rows":
        """Return sigma^2 * inverse(X'X)."""
        return [[_divide(self.rss * v, self.divisor) for v in row] for row in self.inverse.rows]

    def variance_inflation(self, is_centred: bool) -> "Vector":
        """Return each feature's variation, over the part of it that the others do not explain."""
        unit = self.sums.products[0][0] * self.inverse.unit
        inflation = []
        for j in range(-len(self.fit.coef), 0):  # The features come last, but for y in the sums.
            value = _divide(self.sums.variation(j - 1, is_centred) * self.inverse.rows[j][j], unit)
            inflation.append(max(value, 1.0))  # Only a user's own intercept can give less.
        return inflation

    def overall_fit(self, is_centred: bool) -> "tuple[float, float, float, float]":
        """Return R^2, adjusted R^2, F and the p-value of F."""
        # With k estimates beside any intercept, and total = sum((y - mean(y))^2) or else sum(y^2):
        #
        #     R^2 = explained / total,   explained = total - rss
        #     adjusted R^2 = 1 - (rss / df) / (total / (df + k))
        #     F = (explained / k) / (rss / df)
        #
        # To stay in integers, each sum of squares is multiplied by n.
        fit, df = self.fit, self.df
        k = len(fit.w) - is_centred
        total = self.sums.variation(-1, is_centred) * fit.unit**2
        rss = self.sums.products[0][0] * self.rss
        explained = max(total - rss, 0)
        r_squared = _divide(explained, total)
        adjusted = _divide(total * df - rss * (df + k), total * df)
        if rss == 0 and explained * df > 0:
            return r_squared, adjusted, _INF, 0.0
        f_p_value = _tail(_root(explained * df, k * rss), k, df)
        return r_squared, adjusted, _divide(explained * df, k * rss), f_p_value


def _intervals(
    scatter: _Scatter, X: "Any", level: float, kind: str, sample_weight: "Any"
) -> "list[tuple[float, float]]":
    """Return the intervals of predict_interval."""
    table = _Table(X if _is_sequence(X) else [X], may_be_empty=True)
    fit = scatter.fit
    critical_t = _t_quantile(level, scatter.df)
    _require(str(kind) in ("prediction", "confidence"), "kind", kind, "prediction or confidence")
    if kind == "prediction" and scatter.sums.n_weighted and sample_weight is None:
        raise ValueError("the fit is weighted, so pass the new rows' sample_weight too")
    if table.n == 0:
        return []
    if not (sample_weight is None or _is_sequence(sample_weight)):
        sample_weight = [sample_weight] * table.n

    intervals = []
    for (x, unit), weight in zip(fit.exact_rows(table), table.weights(sample_weight)):
        middle = _finite(_divide(_dot(x, fit.w), unit * fit.unit))
        error = scatter.std_error(_quadratic(scatter.inverse.rows, x), unit)
        if kind == "prediction":  # A new y adds its own variance, sigma^2 / weight.
            error = _hypot(error, scatter.sigma / math.sqrt(weight)) if weight else _INF
        intervals.append((middle - critical_t * error, middle + critical_t * error))
    return intervals


def _hypot(a: float, b: float) -> float:
    """Return sqrt(a^2 + b^2), which boards lack."""
    return _rms([a, b]) * math.sqrt(2)


def _given_names(fit: _ExactFit, names: "Any") -> "list[str]":
    """Name the coefficients, from a name for each of them or for each feature."""
    names = fit.names if names is None else _as_list(names, "names")
    if len(names) != len(fit.coef):
        _check_lengths("names", len(names), "a row of X", len(fit.names))
    for name, own in zip(map(str, names), fit.names):
        if name != own and name in fit.names:
            raise ValueError(
                "names has %r for the column %r; keep the order %s" % (name, own, _shown(fit.names))
            )
    return _coef_names(names, len(fit.coef))


def _quadratic(A: "IntRows", x: "Ints") -> int:
    """Return x' A x."""
    return _dot(x, [_dot(row, x) for row in A])


def _ratio(a: float, b: float) -> float:
    """Return a / b. If b is 0, that is infinite; and if a is 0 too, NaN."""
    return a / b if b else a * _INF


def _tail(t: float, k: int, df: int) -> float:
    """Return the chance that F(k, df) exceeds t^2. With k = 1 that is Student's two tails."""
    if math.isnan(t):
        return _NAN
    if t == 0:
        return 1.0
    if t == _INF:
        return 0.0

    # It is the incomplete beta function I(x; a, b), at x = a / (a + b * t^2):
    #
    #     I = front * a continued fraction,   front = x^a * (1 - x)^b / Beta(a, b)
    #
    # Stirling's formula lets the huge logarithms in front cancel on paper, not in floats:
    #
    #     front = sqrt(a * b / (2 pi (a + b))) * t^(2 b) / growth^(a + b) * corrections
    #     growth = (a + b * t^2) / (a + b)
    #
    a, b = df / 2, k / 2
    excess = b * (t - 1) * (t + 1) / (a + b)  # growth - 1
    if excess < 1:
        log_front = 2 * b * math.log(t) - (a + b) * _log1p(excess)
    else:  # The same, with t^2 taken out of growth, as it may overflow.
        log_front = -2 * a * math.log(t) - (a + b) * math.log((a / t / t + b) / (a + b))
    log_front += math.log(a * b / (2 * math.pi * (a + b))) / 2
    log_front += _stirling_error(a + b) - _stirling_error(a) - _stirling_error(b)

    # The fraction converges on the tail's side. On the other, I(x; a, b) = 1 - I(1 - x; b, a).
    odds = a / b / t / t  # x / (1 - x)
    if odds < (a + 1) / (b + 1):
        return math.exp(log_front + math.log(_beta_fraction(a, b, odds)))
    return 1 - math.exp(log_front) * _beta_fraction(b, a, 1 / odds)


def _beta_fraction(a: float, b: float, odds: float) -> float:
    """Return I(x; a, b) / front, by Gauss's continued fraction in odds = x / (1 - x)."""
    # The better-known fraction in x itself loses a digit for each digit of df.
    #
    # fraction = 1 + d1 / (1 + d2 / (1 + ...)). Lentz's method takes in one d after another, each
    # by a factor upper / lower, and so can stop when they no longer matter.
    fraction, upper, lower = 1.0, 1.0, _INF
    for m in range(3 * _DIGITS):
        c = a + 2 * m
        odd = (m + 1 - b) * (a + m) / (c * (c + 1))
        even = (m + 1) * (a + b + m) / ((c + 1) * (c + 2))
        for d in odds * odd, odds * even:
            upper = 1 + d / upper
            lower = 1 + d / lower
            fraction *= upper / lower
        if abs(upper / lower - 1) <= _EPSILON:
            break
    return (1 + odds) / (a * fraction)


def _stirling_error(z: float) -> float:
    """Return log(Gamma(z)) - log(sqrt(2 pi / z) * (z / e)^z)."""
    error = 0.0
    while z < _DECIMALS:  # Gamma(z + 1) = z * Gamma(z) takes z up to where the series holds.
        error += (z + 0.5) * _log1p(1 / z) - 1
        z += 1
    return error + 1 / (12 * z) - 1 / (360 * z**3) + z**-5 / 1260


_quantiles: "dict[tuple[float, int], float]" = {}  # the last few, since each is slow on a board


def _t_quantile(level: float, df: int) -> float:
    """Return how many standard errors an interval of this level reaches to each side."""
    _require(0 < _read_setting(level) < 1, "level", level, "a number between 0 and 1")
    key = 1 - _number(level), df
    t = _quantiles.get(key)
    if t is None:
        if len(_quantiles) >= 4:
            _quantiles.clear()
        t = _quantiles[key] = _invert_tail(*key) if df else _NAN
    return t


def _invert_tail(p: float, df: int) -> float:
    """Return the t whose two tails hold p, by the secant method."""
    # Against log(t), log(tail) is nearly straight, and bends one way only. So from a t that is
    # too large each secant comes closer from that side. With z^2 = -2 log(p), such a start is
    #
    #     t^2 = z^2 * exp(z^2 / df)
    #
    z_squared = max(-2 * math.log(p), _EPSILON)
    log_t = (math.log(z_squared) + z_squared / df) / 2
    step = 0.1  # The first secant needs a second point.
    miss = math.log(p / _tail(math.exp(log_t + step), 1, df))
    while step > _EPSILON ** (2 / 3):  # The error left is far smaller than the last step.
        last_miss = miss
        miss = math.log(p / _tail(math.exp(log_t), 1, df))
        if not miss < last_miss:  # Only rounding is left.
            break
        step *= miss / (last_miss - miss)
        log_t -= step
    return math.exp(log_t)


def _log1p(x: float) -> float:
    """Return log(1 + x), which boards lack."""
    rounded = 1 + x
    if rounded == 1:
        return x
    return math.log(rounded) * (x / (rounded - 1))  # This makes up for the digits of x it drops.


# ======================================================================================
# Part 5. Diagnostics
# ======================================================================================
#
# A row pulls its own prediction towards its y, by a share that is called its leverage:
#
#     leverage = weight * x' inverse(X'X) x
#
# So a bad row can hide its residual. A fit without that row would show it, and needs no solving.
# With r^2 = weight * residual^2 / ((1 - leverage) * sigma^2), the standardised residual's square:
#
#     that fit's error at the row = residual / (1 - leverage)
#     studentized residual^2 = r^2 * (df - 1) / (df - r^2)
#     Cook's distance = r^2 * leverage / ((1 - leverage) * unknowns)


class _Diagnostics:
    """How unusual each fitted row is. What is undefined is NaN.

    These lists have an entry for each row:
        residuals              y, less the prediction
        leverage               from 0 to 1: how much the prediction follows this row's own y
        studentized_residuals  the residual in standard errors, judged by the other rows
        cooks_distance         how far the fit would move without this row
        leave_one_out_errors   y, less the prediction of a fit without this row

    And for the rows in the order given:
        durbin_watson          near 2 if the residuals are independent; near 0 if they drift
    """

    _index: "Sequence[str]" = ()  # the rows' labels, if they have any

    def __init__(self, scatter: "_Scatter", X: "Any", y: "Any", sample_weight: "Any") -> None:
        fit = scatter.fit
        table, y, weights = _read_rows(X, y, sample_weight)
        self._index = list(map(str, table.index))
        _check_features(fit.names, table.labels)
        held, given = scatter.sums, _sum_rows(table, y, weights, fit.degree).reduce()
        if (given.n, given.products, given.unit) != (held.n, held.products, held.unit):
            raise ValueError("these are not the fitted rows; pass them all, with the same weights")

        measures: Rows = _transposed(list(_influence(scatter, table, y, weights)))
        self.residuals, self.leverage, self.studentized_residuals = measures[:3]
        self.cooks_distance, self.leave_one_out_errors = measures[3:]

        # sum((a weighted residual - the one before)^2) / rss
        weighted = [e * math.sqrt(weight) for e, weight in zip(self.residuals, weights) if weight]
        changes = _minus(weighted, weighted[:1] + weighted[:-1])
        self.durbin_watson = _ratio(_rms(changes), _rms(weighted)) ** 2

        # If the residuals are only rounding, the fit is as good as perfect: no row stands out.
        rounding = _rounding_residuals(fit, table, y, table.y.digits[0])
        rows = zip(rounding, weights, self.leverage)
        if _rms(weighted) <= _rms([e * math.sqrt(w * max(1 - h, 0)) for e, w, h in rows if w]):
            self.studentized_residuals = [_NAN] * table.n
            self.cooks_distance = [_NAN] * table.n
            self.durbin_watson = _NAN

    def __repr__(self) -> str:
        sizes = [0 if math.isnan(t) else abs(t) for t in self.studentized_residuals]
        ranked = sorted([(-size, row) for row, size in enumerate(sizes)])
        columns = self.residuals, self.leverage, self.studentized_residuals, self.cooks_distance
        cells = [["Row", "Residual", "Leverage", "Studentized", "Cook's distance"]]
        for _, row in ranked[:5]:
            label = self._index[row] if self._index else str(row)
            cells.append([label] + [_rounded(column[row], 4) for column in columns])
        return (
            "\n".join(_aligned(cells)) + "\n---\nDurbin-Watson: " + _rounded(self.durbin_watson, 4)
        )


def _influence(
    scatter: "_Scatter", table: _Table, y: "Column", weights: "Column"
) -> "Iterator[Vector]":
    """Yield each row's measures, in the order of the lists of _Diagnostics."""
    # The leverage can lie very near 1, and r^2 very near df. To tell them apart they stay in
    # integers, and each column of the inverse is solved for as finely as w was.
    fit, sums, df = scatter.fit, scatter.sums, scatter.df
    solutions = [scatter.inverse.solve(column) for column in _identity(len(fit.w))]
    inverse = [column for column, _ in solutions]
    _, inverse_unit = solutions[0]

    for (x, x_unit), row_y, row_weight in zip(fit.exact_rows(table), y, weights):
        (observed, weight), y_unit = _integers([row_y, row_weight])
        weight *= sums.unit  # as in the sums, and so in their inverse and rss

        # residual = y - x . w, over row_unit * fit.unit
        row_unit = y_unit * x_unit
        residual = observed * x_unit * fit.unit - _dot(x, fit.w) * y_unit

        # leverage = weight * x' inverse(X'X) x, and rest = 1 - leverage, both over `one`
        one = y_unit * inverse_unit * x_unit**2
        leverage = weight * _quadratic(inverse, x)
        rest = 0 if _is_zero((one - leverage) ** 2, one**2) else one - leverage

        # r^2 / df = weight * residual^2 / (rest * rss). Each side takes the other's units.
        top = weight * residual**2 * one
        bottom = rest * scatter.rss * y_unit * row_unit**2
        share, other_share = _divide(top, bottom), _divide(bottom - top, bottom)
        t = math.sqrt(_ratio((df - 1) * share, max(other_share, 0))) if df > 1 else _NAN
        yield [
            _divide(residual, row_unit * fit.unit),
            _divide(leverage, one),
            -t if residual < 0 else t,
            df * share * _divide(leverage, rest * len(x)),
            _divide(residual * one, row_unit * fit.unit * rest),
        ]


def _rounding_residuals(
    fit: _ExactFit, table: _Table, y: "Column", y_digits: int
) -> "Iterator[float]":
    """Yield the residual that a few roundings of its floats could give each row."""
    for i, (x, unit) in enumerate(fit.exact_rows(table)):
        terms = [_ROUNDINGS * term for term in _times(x, fit.w)]
        unit *= fit.unit

        # y may have been rounded as a sum of such terms, though by no more than its noise.
        size = _divide(sum(map(abs, terms)), unit << y_digits)
        rounding = min(size, _noise_size([y[i]], y_digits))
        effects = terms[-len(fit.coef) :]
        if fit.degree:  # An error in x moves x^k by k times as large a share.
            effects = [_dot(effects, range(1, fit.degree + 1))]
        for effect, column, digits in zip(effects, table.columns, table.digits):
            if _inexact_values([column[i]], digits):
                rounding += _divide(abs(effect), unit << digits)
        yield rounding


# ======================================================================================
# Part 6. Descent
# ======================================================================================
#
# Descent has to know when to stop. In floats, a flat valley and its lowest point look alike. In
# integers they do not. So the default descent, by conjugate gradients, runs on a _Valley of exact
# integers. It also judges whether the "classroom loop", Part 1's descend, has arrived.

__all__ += ["LinearRegressionGD", "ConvergenceError"]

if TYPE_CHECKING:
    Callback = Callable[[int, float], object] | None
    Watcher = Callable[["_Run", Exact, float], None] | None

_MOST_STEPS = 100000  # unless num_iterations says otherwise


class LinearRegressionGD(_Model):
    """Gradient descent: it picks its own steps, or with a learning_rate takes Part 1's.

    lambda_reg and fit_intercept are as in LinearRegression. After fit, loss_history_ has the
    loss after each step, n_iter_ the number of steps, and converged_ whether the run arrived
    at the least loss. A growing loss is an error. So is not arriving, unless num_iterations is set
    or a callback stops the run. With exactly dependent columns it gives one of the best fits.

    >>> model = LinearRegressionGD().fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> model.coef_, model.converged_
    ([0.6], True)
    """

    _SETTINGS = ("learning_rate", "num_iterations", "lambda_reg", "fit_intercept")

    def __init__(
        self,
        learning_rate: "float | None" = None,
        num_iterations: "int | None" = None,
        lambda_reg: float = 0.0,
        fit_intercept: bool = True,
    ) -> None:
        self.learning_rate = learning_rate
        self.num_iterations = num_iterations
        self.lambda_reg = lambda_reg
        self.fit_intercept = fit_intercept

    def fit(self, X: "Any", y: "Any", callback: "Callback" = None) -> "Self":
        """Descend. callback(iteration, loss) follows each step. To stop, raise StopIteration."""
        table, y, _ = _read_rows(X, y)
        _require(callback is None or callable(callback), "callback", callback, "a function")
        fit_intercept = _read_flag("fit_intercept", self.fit_intercept)
        settings = self._settings()  # Note them now, as the callback may change the model's.

        def keep(run: _Run, w: "Exact", losses: "Vector", has_arrived: bool) -> None:
            self._fit = _ExactFit(table.names, 0, *w)
            self._fit_settings = settings
            self.loss_history_ = losses
            self.n_iter_ = run.n
            self.converged_ = has_arrived

        def show_step(run: _Run, w: "Exact", loss: float) -> None:
            shown.append(loss)  # This list is the callback's own, as it may keep or edit it.
            keep(run, w, shown, False)
            callback(run.n, loss)  # type: ignore[misc]

        room = 0 if self.learning_rate is None else 1000  # losses to reserve a board's heap for
        run = _Run(None if callback is None else show_step, self.num_iterations, room)
        shown = _FloatList(min(run.limit, room) if run.watch else 0).floats()  # an empty list
        valley = _Valley(table, y, _read_penalty(self.lambda_reg), fit_intercept)
        before = dict(self.__dict__)
        try:
            w, has_arrived = _run_down(valley, run, self.learning_rate)
            keep(run, w, run.losses.floats(), has_arrived)
        except BaseException:  # Take back the steps that the callback was shown.
            for name in "_fit", "_fit_settings", "loss_history_", "n_iter_", "converged_":
                setattr(self, name, before.get(name))
                if name not in before:
                    delattr(self, name)
            raise
        return self

    def _restored_fit(self, fit: "State") -> "Learnt":
        if "w" in fit:
            return _ExactFit(fit["names"], 0, fit["w"], fit["unit"])
        return super()._restored_fit(fit)  # Up to 0.2.0, descent was in floats.


class ConvergenceError(ValueError):
    """Gradient descent diverged, or did not arrive."""


def _run_down(valley: "_Valley", run: "_Run", learning_rate: "Any") -> "tuple[Exact, bool]":
    """Run one of the two descents. Return w, and whether it has arrived."""
    if learning_rate is None:
        walk = _default_descent(valley, [0] * len(valley.b), run)
        _check_directions(valley, walk.inflation)
        w, has_arrived = walk.w(), walk.has_arrived()
    else:
        rate = _read_setting(learning_rate)
        _require(rate > 0, "learning_rate", learning_rate, "a number above 0")
        w, has_arrived = _classroom_descent(valley, run, rate)
    if not (has_arrived or run.is_stopped or run.is_capped):
        raise ConvergenceError(
            "no convergence in %d steps; use learning_rate=None, or LinearRegression" % run.n
        )
    return w, has_arrived


class _Run:
    """The losses of the `n` steps so far, and whether the user wants any more."""

    def __init__(self, watch: "Watcher" = None, cap: "int | None" = None, room: int = 0) -> None:
        self.watch = watch
        self.is_capped = cap is not None
        self.limit = _read_whole("num_iterations", cap, 1) if self.is_capped else _MOST_STEPS
        self.losses = _FloatList(min(self.limit, room))
        self.n = 0
        self.is_stopped = False

    def record(self, w: "Exact", loss: float) -> None:
        self.n += 1
        self.losses.append(loss)
        try:
            if self.watch:
                self.watch(self, w, loss)
        except StopIteration:
            self.is_stopped = True

    def is_over(self) -> bool:
        return self.is_stopped or self.n == self.limit


# ---- The default descent -------------------------------------------------------------


def _default_descent(valley: "_Valley", coef: "Vector", run: _Run) -> "_Walk":
    """Walk down from these coefficients, to the lowest point unless the run ends first."""
    walk = _Walk(valley, coef)
    while not (walk.has_arrived() or run.is_over()):
        walk.step()
        run.record(walk.w(), _divide(*walk.loss()))
    return walk


class _Valley:
    """The loss as a function of the coefficients, in exact integers."""

    # Taking the means from the columns leaves the coefficients as they were, and the intercept
    # then follows from those. So let C and Y be the centred features and y, as integers over
    # `units` and `y_unit`. In terms of z[j] = coef[j] * y_unit / units[j],
    #
    #     loss * n * y_unit^2 = z' A z - 2 b' z + c,   which is least where A z = b
    #     A = C'C + the penalties,   b = C'Y,   c = Y'Y
    #
    # To keep them whole, A, b and c are also multiplied by the unit of lambda_reg.

    def __init__(self, table: _Table, y: "Column", lambda_reg: float, fit_intercept: bool) -> None:
        self.table = table
        self.y = y
        self.lambda_reg = lambda_reg
        self.fit_intercept = fit_intercept
        if lambda_reg:
            table.columns = _without_tiny_values(table.columns, lambda_reg)

        # With more unknowns than rows, C'C is far larger than C. So keep its factors, C' and C.
        self.is_wide = len(table.columns) + fit_intercept > table.n
        if self.is_wide:
            C, means, units = _transposed([_centred(x, fit_intercept) for x in table.columns + [y]])
            self.factors = [_transposed(C[:-1]), C[:-1]]
            diagonal, with_y = [_dot(x, x) for x in C], [_dot(x, C[-1]) for x in C]
        else:
            self.sums = _sum_rows(table, y, [1] * table.n, degree=0)
            rows, means, units = _centred_sums(self.sums, table.columns + [y], fit_intercept)
            self.factors = [_square(rows[:-1])]
            diagonal, with_y = [row[-1] for row in rows], rows[-1]
        *self.means, self.y_mean = means
        *self.units, self.y_unit = units

        (penalty,), self.penalty_unit = _integers([lambda_reg])
        self.penalties = [table.n * penalty * unit**2 for unit in self.units]
        *self.b, self.c = [self.penalty_unit * value for value in with_y]

        # The descent divides its gradient by `scales`, its "preconditioner". A's diagonal makes the
        # valley as round as scaling can. But with few rows, most directions curve by the penalty
        # alone, and are best kept alike.
        diagonal = _combine(self.penalty_unit, diagonal, 1, self.penalties)
        self.scales = [a or 1 for a in diagonal]
        if self.is_wide and lambda_reg:
            most = max([a // p for a, p in zip(diagonal, self.penalties)])
            self.scales = [(most + 1) * p for p in self.penalties]
        self.doubts = [0.0] * len(diagonal) if lambda_reg else self.doubtful_shares(diagonal)

    def doubtful_shares(self, diagonal: "Ints") -> "Vector":
        """Return the share of each column's variation that may be rounding, by Part 3's rule."""
        table = self.table
        names, shares = _coef_names(table.names), []
        for j, spread in enumerate(self.spreads()):
            noise = _noise_size(table.columns[j], table.digits[j]) if diagonal[j] else 0
            if noise and noise >= spread:
                raise SingularMatrixError(names[j] + _LAST_DIGITS)
            shares.append(max((noise / spread) ** 2, 1 / _HUGE_VIF) if noise else 0.0)
        return shares

    def doubt(self, inflation: "Vector") -> float:
        """Return how much of the curvature may be rounding, given this variance inflation."""
        return sum([share * value for share, value in zip(self.doubts, inflation) if share])

    def times(self, z: "Ints") -> "Ints":
        """Return A z."""
        product = z
        for rows in self.factors:
            product = [_dot(row, product) for row in rows]
        return _combine(self.penalty_unit, product, 1, _times(self.penalties, z))

    def spreads(self) -> "Vector":
        """Return the scales in the features' terms. With no penalty, their standard deviations."""
        n = self.penalty_unit * self.table.n
        return [_root(a, n * unit**2) for a, unit in zip(self.scales, self.units)]

    def depth(self) -> int:
        """Return the binary places by which the gradient has to fall, for w to have its digits."""
        # Scale A. If no direction then curves less than 2^-lost, z is off by at most 2^lost times
        # the gradient. A determinant of integers is at least 1, so `lost` is at most the binary
        # digits of all the scales together. A penalty bounds it more tightly.
        bits = list(map(_bit_length, self.scales))
        lost = sum(bits)
        if self.lambda_reg:
            lost = max(_minus(bits, map(_bit_length, self.penalties)))

        # We go on past the smallest float, so that a true 0 ends as 0. Many features cannot afford
        # all that. Columns that agree beyond their depth count as dependent:
        #
        #     depth = _AFFORDABLE / features, or twice what two columns can lose if that is more
        depth = min(lost - _LOWEST_PLACE, max(min(lost, 2 * max(bits)), _AFFORDABLE // len(bits)))

        # The intercept takes each coefficient's error times its mean, up to 2^mean_bits spreads.
        ratios = [self.penalty_unit * m * m // a for m, a in zip(self.means, self.scales)]
        mean_bits = _bit_length(max(ratios)) // 2
        return depth + mean_bits + 2 * _DIGITS  # a float's digits, and as many to spare


def _without_tiny_values(columns: "Rows", lambda_reg: float) -> "Rows":
    """Return the columns with 0 for each value too small to matter, as those make long integers."""
    # With a penalty, changing the values by a share e of their columns' sizes changes any effect
    # by up to e * features * largest^2 / lambda_reg of the spread of y. We keep that 10 binary
    # digits below a float's last.
    sizes = [max(map(abs, x)) for x in columns]
    largest = max(sizes) or 1
    share = min(lambda_reg / largest / largest, 1) / len(columns) * _EPSILON / 2**10
    limits = [share * size for size in sizes]
    return [[v if abs(v) >= limit else 0 for v in x] for x, limit in zip(columns, limits)]


def _centred(values: "Column", should_centre: bool) -> "tuple[Ints, int, int]":
    """Return values - mean and the mean, as integers over one unit, and that unit."""
    integers, unit = _integers(values)
    n, total = (len(values), sum(integers)) if should_centre else (1, 0)
    return [n * value - total for value in integers], total, n * unit


def _centred_sums(sums: _ExactSums, columns: "Rows", should_centre: bool) -> "tuple[Any, Any, Any]":
    """Return what _centred would give for these columns, but their products in place of them."""
    # sum((n a - sum(a)) * (n b - sum(b))) = n * (n * sum(a * b) - sum(a) * sum(b))
    n = sums.n if should_centre else 1
    units = [max([_integers(chunk)[1] for (chunk,) in _chunks([x])]) for x in columns]
    rows, totals = [], []
    for row, unit in zip(sums.products[1:], units):
        totals.append(row[0] * unit // sums.unit if should_centre else 0)
        products = [value * unit * other // sums.unit for value, other in zip(row[1:], units)]
        rows.append(_combine(n * n, products, -n * totals[-1], totals))
    return rows, totals, [n * unit for unit in units]


class _Walk:
    """Conjugate gradients, from these coefficients. It stands at the integers `z` over `unit`."""

    # Directions and rates are rounded to `places` binary places. But `gradient` is always exactly
    # A z - b, over the same unit. So rounding may bend the path, but it cannot move its end.

    def __init__(self, valley: _Valley, coef: "Vector") -> None:
        self.valley = valley
        integers, unit = _integers(coef)
        common = max(valley.units)
        self.z = [c * valley.y_unit * common // u for c, u in zip(integers, valley.units)]
        self.unit = unit * common
        self.gradient = _combine(1, valley.times(self.z), -self.unit, valley.b)
        self.inflation = [0.0] * len(coef)  # as much of the variance inflation as it has met

        depth = valley.depth()
        self.goal = self.steepness() - depth
        self.bits = _longest([valley.scales])
        few = max(_AFFORDABLE // 2 // len(coef), 4 * _GOOD_PLACES)  # Any number would arrive.
        self.places = min(depth + self.bits, few)
        self.steps = 0
        self.direction = self.gradient
        self.slope = 0  # of the loss along that direction, before the last step

    def steepness(self) -> int:
        """Return the binary place of the gradient's largest entry, once it is scaled."""
        pairs = zip(self.gradient, self.valley.scales)
        places = [_bit_length(g) - _bit_length(size) // 2 for g, size in pairs if g]
        return max(places or [0]) - _bit_length(self.unit)

    def has_arrived(self) -> bool:
        return not any(self.gradient) or self.steepness() <= self.goal

    def next_direction(self) -> "Ints":
        """Return the scaled gradient, plus part of the last direction."""
        scales = self.valley.scales
        scaled = [(g << (self.places + self.bits)) // a for g, a in zip(self.gradient, scales)]

        # Following the gradient alone would zigzag across a narrow valley. With beta times
        # the last direction kept, no step undoes an earlier one.
        beta = _dot(self.gradient, scaled) // self.slope if self.slope else 0
        direction = _combine(1, scaled, beta, self.direction)

        # Only its way matters, not its length. So drop the digits beyond `places`.
        lengths = [_bit_length(d) + _bit_length(a) // 2 for d, a in zip(direction, scales)]
        excess = max(max(lengths) - self.bits // 2 - self.places, 0)
        return [d >> excess for d in direction]

    def step(self) -> None:
        """Go to the lowest point along the next direction, where the loss is a parabola."""
        self.direction = direction = self.next_direction()
        change = self.valley.times(direction)
        curvature = _dot(direction, change)
        slope = _dot(direction, self.gradient)

        # Over all such directions, d[j]^2 / curvature adds up to the inverse of A at [j][j].
        terms = zip(self.inflation, direction, self.valley.scales)
        inflation = [total + _divide(d * d * size, curvature) for total, d, size in terms]
        if self.valley.is_wide and self.valley.doubt(inflation) > 1 and self.gives_back_y():
            self.goal = self.steepness()  # Stop here: any further, it would only fit rounding.
            return
        self.inflation = inflation

        # rate = slope / curvature. The unit becomes finer, so that this is a long integer.
        finer = 1 << max(self.places + _bit_length(curvature) - _bit_length(slope), 0)
        self.slope = slope * finer
        rate = self.slope // curvature
        self.z = _combine(finer, self.z, -rate, direction)
        self.gradient = _combine(finer, self.gradient, -rate, change)
        self.unit *= finer

        # Unrounded, it would arrive in a step for each feature, or each row if those are fewer.
        # After twice as many, start afresh with more places.
        self.steps += 1
        if self.steps % (2 * min(len(direction), self.valley.table.n)) == 0:
            self.places *= 2
            self.slope = 0

    def loss(self) -> "tuple[int, int]":
        """Return the loss, and its unit."""
        valley, z, unit = self.valley, self.z, self.unit
        loss = _dot(z, self.gradient) - _dot(z, valley.b) * unit + valley.c * unit**2
        return loss, valley.penalty_unit * valley.table.n * (valley.y_unit * unit) ** 2

    def gives_back_y(self) -> bool:
        """Are the predictions a copy of y, by the measure of Part 3?"""
        loss, _ = self.loss()
        return bool(loss * _HUGE_VIF <= self.valley.c * self.unit**2)

    def w(self) -> "Exact":
        """Return w: any intercept, then the coefficients."""
        valley = self.valley
        w = _times(self.z, valley.units)
        if valley.fit_intercept:
            w.insert(0, valley.y_mean * self.unit - _dot(self.z, valley.means))
        return w, valley.y_unit * self.unit


def _check_directions(valley: _Valley, inflation: "Vector") -> None:
    """Refuse a descent that has followed columns which cancel, but for their rounding."""
    doubt = valley.doubt(inflation)
    if valley.is_wide:  # There is no inverse for Part 3's rule to read.
        if doubt > 1:
            raise SingularMatrixError("some rows or columns agree but for rounding; set lambda_reg")

    # Part 3's _check_dependence can take as long as the descent. It refuses only where the doubt is
    # 1 / sqrt(_HUGE_VIF) or more. The descent may have met only part of that: allow 100 times.
    elif doubt > 1 / (100 * math.sqrt(_HUGE_VIF)):
        _solve(_without_spare_columns(valley.sums, valley.fit_intercept), 0, valley.fit_intercept)


def _without_spare_columns(sums: _ExactSums, fit_intercept: bool) -> _ExactSums:
    """Leave out each column that depends exactly on others, which does descent no harm."""
    order = _in_own_order(sums)  # so that the same ones go, in any order given
    ranked = _only_columns(sums, order)
    inverse = _invert(_normal_equation(ranked, 0, fit_intercept)[0])
    spare = [] if inverse.is_reliable else _dependent_columns(ranked, inverse)[1]
    return _only_columns(sums, sorted([order[j] for j in range(-len(order), 0) if j not in spare]))


def _only_columns(sums: _ExactSums, kept: "Ints") -> _ExactSums:
    """Return the sums of these features alone, in this order. -1 is the last."""
    indexes = [0] + [j - 1 for j in kept] + [-1]  # of the ones, those, and y
    rows = _square(sums.products)
    products = [[rows[i][j] for j in indexes[: k + 1]] for k, i in enumerate(indexes)]
    names, inexact = _coef_names(sums.names), [sums.inexact[j] for j in kept]
    return _ExactSums([names[j] for j in kept], 0, products, sums.unit, 0, sums.n, 0, inexact)


# ---- The classroom loop --------------------------------------------------------------


def _classroom_descent(valley: _Valley, run: _Run, learning_rate: float) -> "tuple[Exact, bool]":
    """Run Part 1's descend on the features as they are. Return w, and whether it has arrived."""
    loop = _Classroom(valley)
    steps = loop.steps(learning_rate)
    w, loss = next(steps)
    leeway = math.sqrt(_EPSILON) * loss  # Rounding alone may raise the loss a little.
    ask_below = 2 * loop.tolerance
    has_stalled = is_growing = False
    for next_w, next_loss in steps:
        # A step is the gradient times the rate. A small one proves nothing, but a large one saves
        # asking the exact descent.
        steepness = loop.steepness(_minus(next_w, w)) / learning_rate
        if steepness <= ask_below:
            if loop.is_near(w):
                return _integers(w), True
            ask_below = steepness / 2
        if has_stalled or run.is_over() or (is_growing and not run.is_capped):
            break
        has_stalled = next_w == w
        is_growing = next_loss > loss + leeway
        w, loss = next_w, next_loss
        run.record(_integers(w), loss)
    else:  # The loss has left the floats.
        is_growing = True
    if is_growing:
        raise ConvergenceError("the loss is growing; " + loop.advice())
    return _integers(w), False


class _Classroom:
    """Part 1's descent in this valley, and what to expect of it."""

    def __init__(self, valley: _Valley) -> None:
        self.valley = valley
        self.y = list(map(float, valley.y))
        self.columns = valley.table.columns  # those of X, with any ones
        self.penalties = [valley.lambda_reg] * len(self.columns)
        if valley.fit_intercept:
            self.columns = [[1.0] * len(self.y)] + self.columns
            self.penalties.insert(0, 0)
        self.sizes = [_rms(x) + math.sqrt(p) or 1 for x, p in zip(self.columns, self.penalties)]
        squares = 2 * _dot(self.y, self.y), _dot(self.sizes, self.sizes)
        if any(self.y) and not all(_TINY < square < _INF for square in squares):
            raise ValueError(_OUT_OF_RANGE)

        # A fixed rate stops moving w some way before its last digits, so we ask for two thirds of
        # the digits of y. But slopes show only in how y varies, and of that we need half.
        self.y_size = _rms(self.y) or 1
        variation = _spread(valley.y) or min(self.y_size, 1)
        self.tolerance = min(_EPSILON ** (2 / 3) * self.y_size, math.sqrt(_EPSILON) * variation)

    def steps(self, learning_rate: float) -> "Iterator[tuple[Vector, float]]":
        """Yield w and its loss, at the start and after each step, until they leave the floats."""
        valley = self.valley
        columns = valley.table.columns + [self.y]
        if not valley.fit_intercept:
            # descend always has an intercept. With each row beside its mirror image, that stays 0.
            columns = [[sign * value for value in x for sign in (1, -1)] for x in columns]
        X, y = _transposed(columns[:-1]), columns[-1]
        try:
            for fit, loss in descend(X, y, learning_rate, lambda_reg=valley.lambda_reg):
                yield [fit.intercept_] * valley.fit_intercept + fit.coef_, loss
        except ValueError:
            return

    def steepness(self, gradient: "Vector") -> float:
        """Return the largest entry of a gradient, in the units of y."""
        return max([abs(g) / size for g, size in zip(gradient, self.sizes)])

    def predict(self, w: "Vector") -> "Vector":
        return [_dot(row, w) for row in _transposed(self.columns)]

    def is_near(self, w: "Vector") -> bool:
        """Is w within the tolerance of the lowest point? If there are many, of one beside it."""
        coef = w[1:] if self.valley.fit_intercept else w
        walk = _default_descent(self.valley, coef, _Run())
        sixth = math.pow(_EPSILON, 1 / 6)  # of a float's digits
        try:
            _check_directions(self.valley, walk.inflation)
        except SingularMatrixError:  # That point is noise. Any whose gradient is noise is as good.
            errors = _minus(self.predict(w), self.y)
            gradient = [2 * _dot(x, errors) / len(x) for x in self.columns]
            return self.steepness(gradient) <= self.tolerance * sixth

        best, unit = walk.w()
        integers, w_unit = _integers(w)
        gaps = _combine(unit, integers, -w_unit, best)
        miss = [_divide(gap, unit * w_unit) / self.tolerance for gap in gaps]

        # In a flat valley wrong coefficients predict well. So each of their effects has to be
        # right too, though to a sixth of the digits fewer.
        effect = max(map(abs, _times(miss, self.sizes)))
        errors = self.predict(miss)
        excess_loss = _dot(errors, errors) / len(errors) + _dot(self.penalties, _times(miss, miss))
        return excess_loss <= 1 and effect * sixth <= 1

    def advice(self) -> str:
        """Name a rate that will arrive, or say that there is none."""
        # A rate is stable below 2 / curvature, and no direction curves more than all the axes of
        # w do together. Half of that rate leaves room to round it.
        rate = _rounded(0.5 / _dot(self.sizes, self.sizes), 1)

        # Likewise no direction is flatter than all the axes together. The flattest takes
        # flatness / (2 * rate) steps to divide its error by e, and stalls as many roundings away.
        # The flatness along an axis is that entry's variance, as in Part 4, for a noise of 1:
        #
        #     for a coefficient:   inflation / spread^2
        #     for the intercept:   at most 1 + sum(abs(mean) * sqrt(that))^2
        valley = self.valley
        inflation = _default_descent(valley, [0] * len(valley.b), _Run()).inflation
        sigmas = [math.sqrt(max(v, 1)) / (s or _TINY) for v, s in zip(inflation, valley.spreads())]
        at_zero = _dot(sigmas, [_divide(abs(m), u) for m, u in zip(valley.means, valley.units)])
        flatness = int(valley.fit_intercept) + at_zero * at_zero + _dot(sigmas, sigmas)
        most_steps = min(_MOST_STEPS / _DIGITS, self.tolerance / self.y_size / _EPSILON)
        if flatness <= 2 * float(rate) * most_steps:  # for each division by e
            return "try learning_rate=%s, or None" % rate
        return (
            "a rate of %s is stable, but no fixed rate is sure to arrive; standardise X and y, or"
            " use learning_rate=None" % rate
        )


# ======================================================================================
# Part 7. Matrix
# ======================================================================================

__all__ += ["Matrix"]

if TYPE_CHECKING:
    M = TypeVar("M")


class Matrix(SmallMatrix):
    """A small matrix of ints, floats or Fractions, given as a list of rows.

    It has rows, shape, T, m[i], m[i, j], m[:, j], ==, +, -, * with a number, and @.

    >>> Matrix([[4, 7], [2, 6]]).inverse()
    Matrix([[0.6, -0.7], [-0.2, 0.4]])
    >>> Matrix([[0, 2], [4, 1]]).solve([6, 11])
    [2.0, 3.0]
    """

    def __init__(self, rows: "Any") -> None:
        self.rows = _transposed(_Table(rows, "Matrix", read=_entry).columns)

    @classmethod
    def identity(cls, n: int) -> "Matrix":
        """Return the n by n identity."""
        return cls(_identity(_read_whole("n", n, 1)))

    def __getitem__(self, index: "Any") -> "Any":
        try:
            if not isinstance(index, tuple):
                return self.rows[index]
            i, j = index
            return [row[j] for row in self.rows[i]] if isinstance(i, slice) else self.rows[i][j]
        except (TypeError, ValueError):
            raise ValueError("index a Matrix as m[i] or m[i, j], not by %r" % (index,))

    def __iter__(self) -> "Iterator[Vector]":
        return iter(self.rows)

    # Users may set an entry to anything, even a NumPy int, so we work on copies, which are checked.
    def __add__(self, other: SmallMatrix) -> "Self":
        left, right = type(self)(self.rows), self._same_shape(other)
        return _within_floats(SmallMatrix.__add__, left, right)  # type: ignore[no-any-return]

    def __sub__(self, other: "Matrix") -> "Self":
        return self + self._same_shape(other) * -1

    def __mul__(self, other: "Any") -> "Self":
        factor = _entry(other)  # Unlike a SmallMatrix's, it may be an int beyond the floats.
        is_number = factor == factor  # NaN alone differs from itself.
        _require(is_number, "a factor", other, "a number (for matrices, use @)")
        return _within_floats(type(self), ([v * factor for v in row] for row in Matrix(self.rows)))

    # With anything but a Matrix on the left, + and - only have to say what is wrong.
    __rmul__, __radd__, __rsub__ = __mul__, __add__, __sub__

    def __matmul__(self, other: "Any") -> "Any":
        right, is_flat = self._right_side(other)
        product = _within_floats(SmallMatrix.__matmul__, type(self)(self.rows), right)
        return product.T.rows[0] if is_flat else product

    def __rmatmul__(self, other: "Any") -> "Any":
        rows = _as_list(other, "the left side")
        return Matrix(rows) @ self if rows and _is_sequence(rows[0]) else (Matrix([rows]) @ self)[0]

    def inverse(self) -> "Self":
        """Return the matrix x for which self @ x is the identity, but for rounding."""
        _require(self.shape[0] == self.shape[1], "the shape", self.shape, "square")
        return type(self)(self.solve(Matrix.identity(len(self.rows))))

    def solve(self, b: "Any") -> "Any":
        """Return the x that solves self @ x = b: a Matrix for a Matrix, a list for a flat list."""
        _require(self.shape[0] == self.shape[1], "the shape", self.shape, "square")
        left = Matrix(self.rows)
        right, is_flat = self._right_side(b)
        kinds = {type(v) for row in left.rows + right.rows for v in row} - {int, bool, float}
        if kinds:  # That type is Fraction. Convert all to it, and Part 1's inverse is exact.
            Fraction = kinds.pop()
            A, B = [Matrix([map(Fraction, row) for row in m]) for m in (left, right)]
            try:
                x = SmallMatrix.inverse(A) @ B
            except ValueError:
                raise SingularMatrixError(_NO_INVERSE)
        else:
            x = Matrix(_solve_in_integers(left.rows, right.rows))
        return x.T.rows[0] if is_flat else x

    def _same_shape(self, other: "Any") -> "Matrix":
        fits = isinstance(other, Matrix) and self.shape == other.shape
        _require(fits, "the right side", other, "a %d by %d Matrix" % self.shape)
        return Matrix(other.rows)

    def _right_side(self, data: "Any") -> "tuple[Matrix, bool]":
        """Return the right side of @ or solve as a Matrix, and whether it was a flat list."""
        rows = _as_list(data, "the right side")
        _check_lengths("the right side", len(rows), "a row of the left", self.shape[1])
        return Matrix(rows), not _is_sequence(rows[0])


def _entry(value: "Any") -> float:
    """Like _number, but a Matrix keeps any int or Fraction as it is."""
    is_fraction = hasattr(value, "denominator") and not hasattr(value, "dtype")
    return _plain(value) if is_fraction or isinstance(value, int) else _number(value)


def _within_floats(operation: "Callable[..., M]", *operands: object) -> "M":
    """Return operation(*operands), for checked matrices. Only its size can be wrong."""
    try:
        return operation(*operands)
    except (OverflowError, ValueError):
        raise ValueError("a result is too large for a float; rescale, or use Fractions")


_NO_INVERSE = (
    "the matrix is singular, or only rounding away from it; drop a dependent row and column"
)


def _solve_in_integers(A: "Rows", B: "Rows") -> "Rows":
    """Return the floats nearest to the x with A x = B, for ints and floats."""
    # An equation stays true when it is scaled. So each can become integers, with left sides that
    # are alike in size. Then x also solves A'A x = A'B, which is a normal equation.
    n = len(A)
    equations = [_integers(left + right)[0] for left, right in zip(A, B)]
    lengths = [_longest([row[:n]]) for row in equations]
    shifts = [max(lengths) - length for length in lengths]
    equations = [[value << shift for value in row] for row, shift in zip(equations, shifts)]
    columns = _transposed(equations)
    inverse = _invert([[_dot(columns[i], other) for other in columns[: i + 1]] for i in range(n)])
    if not (inverse.is_reliable or inverse.is_singular):
        raise SingularMatrixError(
            "the matrix is singular, or too ill-conditioned for its size; try it in Fractions"
        )

    # Moving A[i][j] by a share e moves the determinant by the share
    # e * A[i][j] * Z[j][i], where Z = inverse(A'A) A'. If the floats' last digits can together
    # move it by 100%, it may be 0. This `condition` is the sum that Part 1 calls `growth`.
    condition = 0
    for given, row in zip(A, equations):
        for entry, value, inverse_row in zip(given, row, inverse.rows):
            if isinstance(entry, float):
                condition += abs(value * _dot(inverse_row, row[:n]))
    if inverse.is_singular or condition >= inverse.unit << (_DIGITS - 1):
        raise SingularMatrixError(_NO_INVERSE)

    solutions = [inverse.solve([_dot(a, b) for a in columns[:n]]) for b in columns[n:]]
    return [[_finite(_divide(x[j], unit)) for x, unit in solutions] for j in range(n)]


# ======================================================================================
# Part 8. The plot
# ======================================================================================
#
# The picture has its own white ground, so that it reads on any page. Its y runs downwards.

__all__ += ["plot"]

_LEFT, _RIGHT, _TOP, _BOTTOM = 90, 610, 60, 360  # the grid's edges, in pixels


def plot(
    X: "Any",
    y: "Any",
    model: "_Model | Fit | None" = None,
    title: "str | None" = "",
    xlabel: "str | None" = None,
    ylabel: "str | None" = None,
    sample_weight: "Any" = None,
) -> str:
    """Return SVG of the points, the fit and R^2; for several features, predicted against observed.

    The labels default to the names of Series and columns. A weighted model's R^2 needs its weights.
    """
    table, y, weights = _read_rows(X, y, sample_weight)
    (y_name,) = table.y.labels
    fit = None if model is None else _learnt_by(model)
    if _coef_names([y_name]) != [y_name]:  # It has no name, or only a number.
        y_name = None

    predictions = fit.predict(table) if fit else []
    if fit and len(fit.names) > 1:
        x, heights = y, predictions
        x_name, y_name = "observed " + (y_name or ""), "predicted " + (y_name or "")
        line_x = line_y = [min(x), max(x)]
    else:
        x, heights = table.only_column(), y
        x_name, y_name = _coef_names(table.labels)[0], y_name or "y"
        line_x = _spaced(min(x), max(x)) if fit else []
        line_y = fit.predict(_Table(line_x)) if fit else []
    across = _Axis(x + line_x, x_name.strip() if xlabel is None else xlabel, _LEFT, _RIGHT)
    up = _Axis(heights + line_y, y_name.strip() if ylabel is None else ylabel, _BOTTOM, _TOP)

    equation = _faithful_equation(fit, table, y, across) if fit else ""
    sums = getattr(model, "_sums", None)
    lacks_weights = sums and (sums.n_weighted or sums.decay_places) and sample_weight is None
    r_squared = ""
    if fit and len({v for v, weight in zip(y, weights) if weight}) > 1 and not lacks_weights:
        score = r2_score(y, predictions, weights)
        r_squared = "R\xb2 = " + _show(score, 1 - score, 4)
    middle = 320 + 7 * (len(equation) - len(r_squared)) / 2  # A letter is up to 7 pixels wide.

    head = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="420" viewBox="0 0 640 420"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle">\n'
        '<rect width="640" height="420" fill="#fff"/>\n'
    )
    texts = _text(middle + 8, 47, r_squared, 'fill="#c2410c" text-anchor="start"')
    texts += _text(350, 404, across.label) + _text(-210, 18, up.label, 'transform="rotate(-90)"')
    texts += _text(320, 26, "" if title is None else title, 'font-size="16"')
    texts += _text(middle - 8, 47, equation, 'fill="#c2410c" text-anchor="end"')
    return _picture("".join([head, _chart(across, up, table.n), texts, "</svg>\n"]))


def _learnt_by(model: "_Model | Fit") -> "Learnt":
    """Return what a model has learnt, or the same of a Fit, which may hold Fractions."""
    if isinstance(model, Fit):
        coef, point, height = model._as_it_stands()
        intercept, height, *coef = map(float, [model.intercept_, height] + coef)
        return _FloatFit([None] * len(coef), intercept, coef, [(v, 0) for v in point], height)
    _require(isinstance(model, _Model), "model", model, "a linreg model or a Fit")
    return model._fitted()


def _chart(across: "_Axis", up: "_Axis", n: int) -> str:
    """Draw the grid, the first n points as dots, and the others as a line."""
    svg = ""
    for at, words in across.ticks:
        svg += '<path stroke="#ddd" d="M%.1f %dV%d"/>' % (at, _TOP, _BOTTOM)
        svg += _text(at, _BOTTOM + 20, words)
    for at, words in up.ticks:
        svg += '<path stroke="#ddd" d="M%d %.1fH%d"/>' % (_LEFT, at, _RIGHT)
        svg += _text(_LEFT - 8, at + 4, words, 'text-anchor="end"')

    # Dots that share a cell of pixels are drawn once, which bounds the size of the file.
    points = list(zip(across.pixels, up.pixels))
    cell = 1 if n < 5000 else 4
    dots = {(round(a / cell) * cell, round(b / cell) * cell) for a, b in points[:n]}
    svg += '<path stroke="#4682b4" stroke-width="5" stroke-linecap="round" d="'
    svg += "".join(["M%d %dh.1" % dot for dot in sorted(dots)])
    svg += '"/>\n<polyline fill="none" stroke="#c2410c" stroke-width="2" points="'
    return svg + " ".join(["%.1f,%.1f" % point for point in points[n:]]) + '"/>\n'


def _faithful_equation(fit: "Learnt", table: _Table, y: "Column", x_axis: "_Axis") -> str:
    """Return the equation in as few digits as keep it within a thousandth of y's range, or ""."""
    w, names, columns = [fit.intercept] + fit.coef, fit.names, table.columns
    if x_axis.origin and len(names) == 1:  # Count x as its axis does.
        w, columns = _counted_from(x_axis.origin, fit), [_count_from(x_axis.origin, columns[0])]
        name = "(%s - %s)" % (_coef_names(names)[0], x_axis.origin_text)
        names = [name.replace("- -", "+ ")]
    labels = [""] + _coef_names(names, len(fit.coef))

    # An error in a coefficient is multiplied by at most the largest value of its column.
    largest = [1.0] + [float(max(map(abs, column))) for column in columns]
    while len(largest) < len(w):  # the powers
        largest.append(largest[-1] * largest[1])
    (low, high), unit = _integers([min(y), max(y)])
    allowed = _divide(high - low or abs(low), 1000 * unit)

    # A term that moves y by less still, by a quarter of a float's digits, is only rounding.
    kept = [j for j in range(len(w)) if abs(w[j]) * largest[j] > allowed * _EPSILON**0.25]
    for figures in range(3, _DECIMALS + 1):  # With fewer than 3, even 250 would be 2.5e+02.
        errors = [abs(float(_rounded(wj, figures)) - wj) + _EPSILON * abs(wj) for wj in w]
        if _dot(errors, largest) <= allowed:
            text = _equation([w[j] for j in kept], [labels[j] for j in kept], figures)
            return text if len(text) <= 78 else ""  # as many letters as fit beside R^2
    return ""


def _counted_from(origin: float, fit: "Learnt") -> "Vector":
    """Return the intercept and the coefficients of a fit to one x, in terms of x - origin."""
    # By Taylor's formula, that of power k is the k-th derivative at the origin, over k!.
    at = _Table([origin])
    w: Vector = fit.predict(at) + fit.coef
    if isinstance(fit, _ExactFit):
        terms = fit.w if fit.fit_intercept else [0] + fit.w
        unit = fit.unit
        for k in range(1, fit.degree):  # That of the highest power stays as it is.
            terms = [power * term for power, term in enumerate(terms)][1:]  # the derivative
            unit *= k
            (w[k],) = _ExactFit(fit.names, fit.degree - k, terms, unit).predict(at)
    return w


class _Axis:
    """Each number's pixel, each tick's pixel and text, a label, and the origin of the ticks."""

    def __init__(self, numbers: "Column", name: str, start: int, end: int) -> None:
        values, unit = _integers(numbers)  # Integers keep it exact, however close the numbers are.
        low, high = min(values), max(values)
        if low == high:
            room = abs(low) or unit
            low, high = low - room, high + room

        # Count in 10^power, which is about a hundredth to a tenth of the range. A value is then
        # value * scale / size. The step is the least round count that crosses the range in 7.
        bits = _bit_length(high - low) - _bit_length(unit)
        power = math.floor(bits * math.log(2) / math.log(10)) - 1
        scale, size = 10 ** max(-power, 0), 10 ** max(power, 0) * unit
        step = min([s for s in (1, 2, 5, 10, 20, 50) if 7 * s * size >= (high - low) * scale])
        first = low * scale // (step * size) * step
        last = -(-high * scale // (step * size)) * step  # rounded up

        def pixel(value: int) -> float:
            tenths: int = 10 * (end - start) * (value - first * size) // ((last - first) * size)
            return start + tenths / 10

        # Ticks that differ only in late digits, like timestamps, are counted from the first.
        origin = first if abs(first) > 5000 * step else 0
        self.origin = _nearest(origin * size, scale * unit)
        self.origin_text = _decimal(origin, power)
        self.label = "%s, counted from %s" % (name, self.origin_text) if origin else name
        ticks = range(first, last + 1, step)
        self.ticks = [(pixel(t * size), _decimal(t - origin, power)) for t in ticks]
        pixels = _FloatList(len(values))
        for value in values:
            pixels.append(pixel(value * scale))
        self.pixels = pixels.floats()


def _decimal(count: int, power: int) -> str:
    """Return count * 10^power as text, with every digit."""
    if count == 0:
        return "0"
    sign, text = "-" if count < 0 else "", str(abs(count))
    point = len(text) + power  # this many digits come before the point
    exponent = ""
    if not -4 < point <= max(6, 2 * len(text)):  # Written out, it would be mostly zeros.
        point, exponent = 1, "e%d" % (point - 1)
    text = "0" * (1 - point) + text + "0" * (point - len(text))
    point = max(point, 1)
    return sign + (text[:point] + "." + text[point:]).rstrip("0").rstrip(".") + exponent


def _spaced(low: float, high: float) -> "Column":
    """Return 65 numbers from low to high."""
    (start, end), unit = _integers([low, high])
    return [_nearest(64 * start + k * (end - start), 64 * unit) for k in range(65)]


def _nearest(value: int, unit: int) -> float:
    """Return value / unit: as an int, where floats would skip whole numbers."""
    return value // unit if abs(value) > unit << _DIGITS else _divide(value, unit)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    """Return the words as an element of SVG, in ASCII so that any encoding can save them."""
    safe = ""
    for letter in str(words).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"):
        code = ord(letter)  # XML forbids control codes, surrogates and two non-characters.
        if code < 0x20 or 0xD800 <= code <= 0xDFFF or code in (0xFFFE, 0xFFFF):
            safe += " "
        else:
            safe += letter if code < 0x80 else "&#%d;" % code
    return '<text x="%.1f" y="%.1f" %s>%s</text>' % (x, y, style, safe)


class _Svg(str):
    """Text that a notebook shows as a picture."""

    def _repr_svg_(self) -> str:
        return str(self)


def _picture(svg: str) -> str:
    """Return an _Svg, except on boards, where a subclass of str does not work as text."""
    try:
        "".join([_Svg()])
    except TypeError:
        return svg
    return _Svg(svg)


# ======================================================================================
# Part 9. The split
# ======================================================================================

__all__ += ["train_test_split"]


def train_test_split(
    X: "Any", y: "Any", test_size: float = 0.25, random_state: int = 0, shuffle: bool = True
) -> "tuple[Any, Any, Any, Any]":
    """Shuffle the rows, alike on any Python, and return X_train, X_test, y_train, y_test.

    test_size is a share of the rows, or an int for a number of them. With shuffle=False the
    last rows are the test. Frames and Series stay what they are; all else becomes lists.
    """
    _check_indexes(_index(X), _index(y), "y")
    X, y = _pickable(X, "X"), _pickable(y, "y")
    n = len(X)
    _check_lengths("X", n, "y", len(y))
    n_test = _test_rows(test_size, n)
    seed = _read_whole("random_state", random_state, 0)
    if _read_flag("shuffle", shuffle):
        order = _shuffled(n, seed)
        train, test = order[n_test:], order[:n_test]
    else:
        order = list(range(n))
        train, test = order[:-n_test], order[-n_test:]
    return _pick(X, train), _pick(X, test), _pick(y, train), _pick(y, test)


def _pickable(data: "Any", name: str) -> "Any":
    """Return a frame or a Series as it is, and anything else as a list of its rows."""
    rows = _as_list(data, name)  # This comes first, to refuse a frame that cannot be read.
    if hasattr(data, "dtypes") or hasattr(data, "to_frame"):
        return data
    if _float_digits(data) < _DIGITS:  # As Python's floats they would pass for finer ones.
        return list(data)
    return rows


def _pick(data: "Any", positions: "Ints") -> "Any":
    """Return the rows at these positions."""
    if isinstance(data, list):
        return [data[i] for i in positions]
    return getattr(data, "iloc", data)[positions]


def _test_rows(test_size: float, n: int) -> int:
    """Return the number of rows to test on. A share is rounded up, as scikit-learn does."""
    size = _read_setting(test_size)
    if 0 < size < 1:
        rounding = math.ldexp(_ROUNDINGS, -_float_digits(test_size))  # It must not cost a row.
        size = max(math.ceil((size - rounding) * n), 1)
    wanted = "a share below 1, or an int, that splits the %d rows in two" % n
    _require(0 < size < n and isinstance(size, int), "test_size", test_size, wanted)
    return int(size)


def _shuffled(n: int, seed: int) -> "Ints":
    """Return the numbers below n in a random order, by Fisher and Yates's shuffle."""
    # The random numbers are those of Knuth's linear congruential generator, of 64 bits.
    multiplier, increment, modulus = 6364136223846793005, 1442695040888963407, 1 << 64
    state = seed
    order = list(range(n))
    for i in range(n - 1, 0, -1):  # Each place, from the last, draws one of the numbers left.
        state = (state * multiplier + increment) % modulus
        j = state * (i + 1) // modulus
        order[i], order[j] = order[j], order[i]
    return order
