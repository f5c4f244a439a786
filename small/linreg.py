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
