"""Linear regression in one file that imports only math. Copy it and import it.

Part 1 is a complete small library, and the place to learn the subject. If it is all you need,
delete the rest, from the banner of Part 2 on.

    fit = fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    fit.predict(6)  # 5.8, from intercept_ = 2.2 and coef_ = [0.6]
"""

# The rest has the same formulas without their rounding errors, and more. Each part uses only
# those above it, so you can cut at any banner. A model's method whose part is cut raises NameError.
#
#   Part 2. SimpleLinearRegression, four metrics      Part 6. LinearRegressionGD
#   Part 3. LinearRegression, PolynomialRegression    Part 7. Matrix
#   Part 4. Their summary and predict_interval        Part 8. plot
#   Part 5. Their diagnostics                         Part 9. train_test_split

import math

__version__ = "0.3.0"
__all__ = ["Fit", "SmallMatrix", "descend", "fit_line", "fit_normal_equation"]

TYPE_CHECKING = False
if TYPE_CHECKING:  # Skip this, and the quoted hints after : and ->. They are for type checkers.
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any, TypeVar

    from typing_extensions import Self  # noqa: UP035

    Data = Sequence[Any]  # a list of numbers (ints, floats or Fractions), or of rows of them
    Vector = list[float]
    N = TypeVar("N", int, float)  # Given only ints, a function with this hint returns ints.

# ======================================================================================
# Part 1. The three methods
# ======================================================================================
#
# We have n observations, each of some features x0, x1, ... (a house's area and age) and of an
# outcome y (its price). X is a list with a row of features for each observation, or for one
# feature just a list of numbers. We look for the intercept and coefficients with the least loss:
#
#     prediction = intercept + coef[0] * x0 + coef[1] * x1 + ...
#     loss = mean((prediction - y)^2) + lambda_reg * sum(coef^2)
#
# Squaring keeps the misses from cancelling. The last term, the L2 or ridge penalty, steadies a
# fit to few or similar observations by holding the coefficients down. Take it as 0 at first.
#
# In floats a fit keeps about half their digits or more, or a ValueError says why it cannot. In
# Fractions it is exact. docs/maths.md works the examples by hand.


def fit_line(x: "Data", y: "Data") -> "Fit":
    """Return the best straight line through the points (x, y).

    >>> fit_line([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])  # The two sums are 6 and 10.
    <Fit: intercept_ = 2.2, coef_ = [0.6]>
    """
    # Let dx and dy be each point's distances from the means. The loss is least when
    #
    #     slope = sum(dx * dy) / sum(dx * dx)
    #     intercept = mean(y) - slope * mean(x)      so the line goes through the means
    _check_numbers(x, "x")
    _check_numbers(y, "y", length=len(x))
    mean_x, dx = _centre(x, "x", must_vary=True)
    mean_y, dy = _centre(y, "y")
    slope = _dot(dx, dy) / _dot(dx, dx)
    return _fit_through([mean_x], mean_y, [slope])


def fit_normal_equation(X: "Data", y: "Data", lambda_reg: float = 0) -> "Fit":
    """Return the best fit to any number of features, by solving for it.

    >>> fit_normal_equation([[0, 0], [2, 0], [0, 2], [2, 2]], [3, 5, 7, 9])
    <Fit: intercept_ = 3.0, coef_ = [1.0, 2.0]>
    """
    # This fit goes through the means too. So let the matrix D be X less each column's mean. Then
    # prediction - y = D coef - dy, and the loss is least where its derivatives are all 0:
    #
    #     (2 / n) D'(D coef - dy) + 2 lambda_reg coef = 0      D' is the transpose of D
    #     (D'D + n lambda_reg I) coef = D'dy                   I is the identity matrix
    #
    # That is the normal equation. With one feature and no penalty, it gives the slope above.
    columns = _read(X, y, lambda_reg)
    centred = [_centre(xj, f"x{j}", must_vary=lambda_reg == 0) for j, xj in enumerate(columns)]
    mean_y, dy = _centre(y, "y")
    D = SmallMatrix([dx for _, dx in centred]).T
    penalty = SmallMatrix(_identity(len(columns))) * (len(y) * lambda_reg)
    coef = (D.T @ D + penalty).inverse() @ (D.T @ dy)
    return _fit_through([mean for mean, _ in centred], mean_y, coef)


def descend(
    X: "Data", y: "Data", learning_rate: float, lambda_reg: float = 0
) -> "Iterator[tuple[Fit, float]]":
    """Walk downhill. Yield (fit, loss) at the start and after each step, until you stop asking.

    >>> steps = descend([1, 2, 3, 4, 5], [2, 4, 5, 4, 5], learning_rate=0.01)
    >>> next(steps)
    (<Fit: intercept_ = 0.0, coef_ = [0.0]>, 17.2)
    >>> next(steps)[0]  # Some thousands of steps later, it is near 2.2 and 0.6.
    <Fit: intercept_ = 0.08, coef_ = [0.264]>
    """
    # The gradient says how fast the loss rises with each unknown. Its 2 comes from the squares:
    #
    #     for the intercept:   2 * mean(errors)                   errors = prediction - y
    #     for coef[j]:         2 * mean(xj * errors) + 2 * lambda_reg * coef[j]
    #
    # It points uphill, so we step against it. The rate sets how far; too large a rate overshoots.
    columns, n = _read(X, y, lambda_reg), len(y)
    is_valid = _are_finite([learning_rate]) and learning_rate > 0
    _require(is_valid, "learning_rate", learning_rate, "above 0")
    zero = 0 / learning_rate  # 0.0, or a Fraction if the rate is one
    intercept, coef = zero, [zero] * len(columns)
    while True:
        errors = [intercept + _dot(coef, row) - yi for row, yi in zip(zip(*columns), y)]
        loss = _dot(errors, errors) / n + lambda_reg * _dot(coef, coef)
        if not _are_finite([loss]):
            raise ValueError("the loss is too large for a float; lower learning_rate" + _OR_EXACT)
        yield Fit(coef, point=[0] * len(coef), height=intercept), loss

        intercept -= learning_rate * (2 * _sum(errors) / n)
        for j, xj in enumerate(columns):
            coef[j] -= learning_rate * (2 * _dot(xj, errors) / n + 2 * lambda_reg * coef[j])


class Fit:
    """The fit that has the coefficients `coef`, and predicts `height` for the features `point`.

    >>> Fit([0.6], point=[3], height=4).predict([6, 8])
    [5.8, 7.0]
    """

    def __init__(self, coef: "Data", point: "Data", height: float) -> None:
        _check_numbers(coef, "coef")
        _check_numbers(point, "point", length=len(coef))
        _require(_are_finite([height]), "height", height, _A_NUMBER)
        self.coef_, self.point, self.height = list(coef), list(point), height
        self.intercept_ = height - _dot(coef, point)
        _require(_are_finite([self.intercept_]), "the intercept", self.intercept_, _A_NUMBER)

    def predict(self, X: "Any") -> "Any":
        """Return a list with a prediction for each row of X, or one number for one number."""
        if _are_finite([X]):
            return self.predict([X])[0]
        if isinstance(X, _LISTS) and not X:
            return []
        columns = _columns(X)
        _require(len(columns) == len(self.coef_), "a row's length", len(columns), len(self.coef_))

        # Start from the point. From the intercept, timestamps would give huge terms that cancel.
        predictions = [self.height] * len(X)
        for c, start, xj in zip(self.coef_, self.point, columns):
            predictions = [p + c * (value - start) for p, value in zip(predictions, xj)]
        _check_numbers(predictions, "predictions")
        return predictions

    def score(self, X: "Data", y: "Data") -> "Any":
        """Return R^2: 1 for perfect predictions, and 0 for those as good as the mean of y."""
        _read(X, y)
        _require(len(y) > 1, "the number of rows", len(y), "2 or more")
        errors = [p - yi for p, yi in zip(self.predict(X), y)]
        _, dy = _centre(y, "y")
        if not any(dy):  # y is constant.
            return 0.0 if any(errors) else 1.0
        return 1 - _dot(errors, errors) / _dot(dy, dy)

    def __repr__(self) -> str:
        return f"<Fit: intercept_ = {self.intercept_}, coef_ = {self.coef_}>"


class SmallMatrix:
    """A list of `rows`. Python calls its methods for A + B, A * 2 and the product A @ B.

    >>> A = SmallMatrix([[4, 2], [2, 2]])
    >>> A @ [1, 10], A.inverse()
    ([24, 22], SmallMatrix([[0.5, -0.5], [-0.5, 1.0]]))
    """

    def __init__(self, rows: "Data") -> None:
        _check_list(rows, "a matrix")
        for i, row in enumerate(rows):
            _check_numbers(row, f"row {i}", length=len(rows[0]) if i else None)
        self.rows = [list(row) for row in rows]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.rows})"

    @property
    def T(self) -> "Self":
        """The transpose: rows become columns."""
        return type(self)(list(zip(*self.rows)))  # a new matrix, of the same class as this one

    def __add__(self, other: "SmallMatrix") -> "Self":
        _require(isinstance(other, SmallMatrix), "the right side", other, "a matrix")
        shape, other_shape = [(len(m.rows), len(m.rows[0])) for m in (self, other)]
        _require(other_shape == shape, "the right side's shape", other_shape, shape)
        pairs = zip(self.rows, other.rows)
        return type(self)([[a + b for a, b in zip(mine, theirs)] for mine, theirs in pairs])

    def __mul__(self, number: float) -> "Self":
        _require(_are_finite([number]), "a factor", number, "a number (for matrices, use @)")
        return type(self)([[value * number for value in row] for row in self.rows])

    def __matmul__(self, other: "Any") -> "Any":
        if not isinstance(other, SmallMatrix):  # A list of numbers is a single column.
            _check_numbers(other, "the right side", length=len(self.rows[0]))
            return [_dot(row, other) for row in self.rows]
        height, width = len(other.rows), len(self.rows[0])
        _require(height == width, "the right side's height", height, width)
        columns = other.T.rows
        return type(self)([[_dot(row, column) for column in columns] for row in self.rows])

    def inverse(self) -> "Self":
        """Return the matrix Z for which self @ Z is the identity, by Gauss-Jordan."""
        A, n = self.rows, len(self.rows)
        _require(len(A[0]) == n, "the shape", (n, len(A[0])), "square")

        # Write A and I side by side, so that each row is an equation. Swapping two, dividing one
        # by a number, or taking a multiple of one from another leaves the solution as it was.
        # These three steps turn [A | I] into [I | Z], a column at a time.
        rows = [left + right for left, right in zip(A, _identity(n))]
        to_do = list(range(n))
        while to_do:
            # The pivot is the largest entry left, as a small one would magnify rounding errors.
            size, row, k = max([(abs(rows[i][j]), i, j) for i in to_do for j in to_do])
            if size == 0:
                raise ValueError(_SINGULAR + _OR_EXACT)
            rows[k], rows[row] = rows[row], rows[k]  # That puts it on the diagonal.
            rows[k] = [value / rows[k][k] for value in rows[k]]  # That makes it 1.
            for i in range(n):
                if i != k:  # That leaves 0 in the rest of column k.
                    rows[i] = [value - rows[i][k] * p for value, p in zip(rows[i], rows[k])]
            to_do.remove(k)
        Z = [row[n:] for row in rows]

        # Rounding errors grow by about this much. If its square swamps 1, half the digits are gone.
        growth = sum([abs(A[i][j] * Z[j][i]) for i in range(n) for j in range(n)])
        if not 1 + 1 / growth / growth > 1:
            raise ValueError(_SINGULAR + _OR_EXACT)
        return type(self)(Z)


# ---- Helpers: care with floats, and input checks ----


def _centre(values: "Data", name: str, must_vary: bool = False) -> "tuple[Vector, Vector]":
    """Return the mean, as two parts that add up to it, and each value's distance from it."""
    # No float holds the mean of timestamps. So take away a rough mean, which loses none of their
    # digits, and then the mean of what is left.
    total, n = sum(values), len(values)
    rough = total // n if isinstance(total, int) else total / n
    distances = [value - rough for value in values]
    rest = _sum(distances) / n
    size = max(distances) - rest
    if abs(rest) > size / 10**9:  # Any less would not show in the sums, so we save the time.
        distances = [distance - rest for distance in distances]

    if must_vary:  # The last three decimal digits of a float may be only rounding.
        span = size - min(distances)
        if span == 0 or (isinstance(rough, float) and rough + span / 1000 == rough):
            raise ValueError(f"{name} is constant, or is so but for its last digits" + _TO_VARY)
    if size and not _are_finite([4 * n * n * size * size, 10**6 / size / size]):
        raise ValueError(f"the squares of {name} are beyond the floats; rescale it{_OR_EXACT}")
    return [rough, rest], distances


def _fit_through(means: "list[Vector]", mean_y: "Vector", coef: "Data") -> Fit:
    """Return the Fit that has these coefficients and goes through the means."""
    point, rests = zip(*means)
    return Fit(coef, point, height=sum(mean_y) - _dot(coef, rests))


def _sum(values: "list[N]") -> "N":
    """Add up small groups first, so that a long sum does not swamp the terms still to come."""
    size = 100 if 1 + 1e-9 > 1 else 8  # A microcontroller's coarse floats need smaller groups.
    while len(values) > size:
        values = [sum(values[i : i + size]) for i in range(0, len(values), size)]
    return sum(values)


def _dot(a: "Iterable[N]", b: "Iterable[N]") -> "N":
    """Return the dot product, a[0] * b[0] + a[1] * b[1] + ..."""
    return _sum([u * v for u, v in zip(a, b)])


def _identity(n: int) -> "list[list[int]]":
    return [[int(i == j) for j in range(n)] for i in range(n)]


_LISTS = list, tuple, range
_A_NUMBER = "a finite int, float or Fraction"
_SINGULAR = "the columns depend on each other, or nearly, or have too few rows; drop one"
_OR_EXACT = ", or try the exact LinearRegression of Part 3"
_TO_VARY = "; to use those, subtract the first value or pass ints" + _OR_EXACT


def _read(X: "Data", y: "Data", lambda_reg: float = 0) -> "Data":
    """Check the input, and return the columns of X."""
    columns = _columns(X)
    _check_numbers(y, "y")
    _require(len(y) == len(X), "y's length", len(y), f"{len(X)} (for columns, use list(zip(*X)))")
    _require(_are_finite([lambda_reg]) and lambda_reg >= 0, "lambda_reg", lambda_reg, "0 or more")
    return columns


def _columns(X: "Data") -> "Data":
    _check_list(X, "X")
    if isinstance(X[0], _LISTS):
        return SmallMatrix(X).T.rows
    _check_numbers(X, "X")
    return [X]


def _check_numbers(values: "Data", name: str, length: "int | None" = None) -> None:
    _check_list(values, name)
    _require(length in (None, len(values)), f"the length of {name}", len(values), length)
    if not _are_finite(values):
        for i, value in enumerate(values):
            _require(_are_finite([value]), f"entry {i} of {name}", value, _A_NUMBER)


def _check_list(values: "Data", name: str) -> None:
    _require(isinstance(values, _LISTS), name, type(values), "a list")
    if not values:
        raise ValueError(f"{name} is empty: it has no rows or numbers")


def _are_finite(values: "Data") -> bool:
    try:
        return math.isfinite(sum(values, 0.0))  # One bad value spoils the whole sum.
    except (OverflowError, TypeError):
        return False


def _require(is_valid: bool, name: str, value: object, wanted: object) -> None:
    if not is_valid:
        raise ValueError(f"{name} must be {wanted}, not " + repr(value))


# ======================================================================================
# Part 2. The line
# ======================================================================================
#
# A model checks its input, picks the numbers to work in, calls Part 1 and keeps the result. For
# the line, a call to fit travels like this:
#
#     _read_rows     turns X into a _Table of checked columns, and y into a list
#     _is_constant   refuses an x that gives no slope
#     _count_from    moves x and y near 0, where floats are finest
#     fit_line       is Part 1's
#     _FloatFit      keeps the result, and predicts from it
#
# The sections: the model, the metrics, input checks, care with floats, noise, exact numbers, and
# what differs between Pythons. A "board" is a microcontroller, which runs MicroPython.
#
# Where nothing may be rounded, numbers are integers over a shared denominator that we call their
# "unit": 0.75 and 2.5 are 3 and 10 over the unit 4.

__all__ += ["SimpleLinearRegression", "NotFittedError", "SingularMatrixError"]
__all__ += ["mean_squared_error", "root_mean_squared_error", "mean_absolute_error", "r2_score"]

if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import overload

    Rows = list[Vector]
    Column = list[float]  # a checked number for each row. Those that came as ints are still ints.
    Ints = list[int]
    Exact = tuple[Ints, int]  # integers, and their unit
    Means = list[tuple[float, float]]  # each an origin and an offset: see "Care with floats"
    Names = list["str | None"]  # a name for each feature, or None for each
    Reader = Callable[[Any], float]  # turns what the user gave into a number, or NaN
    State = dict[str, Any]  # what is saved or pickled


# ---- The model -----------------------------------------------------------------------


class _Model:
    """What every model does once it is fitted."""

    _SETTINGS: "tuple[str, ...]" = ()  # the names of the constructor's arguments
    _fit: "_FloatFit | None" = None

    @property
    def coef_(self) -> "Vector":
        """The coefficients, in the order of the features."""
        return list(self._fitted().coef)

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self._fitted().intercept

    if TYPE_CHECKING:

        @overload
        def predict(self, X: float) -> float: ...
        @overload
        def predict(self, X: "Iterable[Any]") -> "Vector": ...

    def predict(self, X: "Any") -> "float | Vector":
        """Return a list with a prediction for each row of X, or one float for one number."""
        fit = self._fitted()
        if not _is_sequence(X):
            return fit.predict(_Table([X]))[0]
        table = _Table(X, may_be_empty=True)
        return fit.predict(table) if table.n else []

    def score(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> float:
        """Return the r2_score of the predictions for X."""
        fit = self._fitted()
        table, y, weights = _read_rows(X, y, sample_weight)
        return r2_score(y, fit.predict(table), weights)

    def get_params(self, deep: bool = True) -> "State":
        """Return the constructor's arguments, by name. scikit-learn passes `deep`, to no effect."""
        return {name: getattr(self, name) for name in self._SETTINGS}

    def set_params(self, **params: object) -> "Self":
        """Change settings by name, and return the model. Their values are checked when used."""
        if not set(params) <= set(self._SETTINGS):
            raise ValueError("the settings are %s, not %s" % (self._SETTINGS, tuple(params)))
        for name in params:
            setattr(self, name, params[name])
        return self

    def _current_fit(self) -> "_FloatFit | None":
        return self._fit  # In Part 3, a fit can go out of date.

    def _fitted(self) -> "_FloatFit":
        """Return the fit, or raise."""
        fit = self._current_fit()
        if fit is None:
            raise NotFittedError(_NOT_FITTED)
        return fit

    def __repr__(self) -> str:
        settings = ["%s=%r" % (name, getattr(self, name)) for name in self._SETTINGS]
        call = "%s(%s)" % (type(self).__name__, ", ".join(settings))
        fit = self._current_fit()
        if fit is None:
            return call
        names = [""] + _coef_names(fit.names, len(fit.coef))
        equation = _equation([fit.intercept] + fit.coef[:4], names, _DECIMALS)
        return "<%s: %s%s>" % (call, equation, " + ..." if len(fit.coef) > 4 else "")

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __sklearn_tags__(self) -> "_Tags":
        return _Tags()

    # pickle calls the next two. It is given only builtin types, so that any class here can
    # change. Versions up to 0.2.0 gave it objects, which are now read for their attributes.

    def __getstate__(self) -> "State":
        return dict(self.__dict__, _fit=self._fit and self._fit.state())

    def __setstate__(self, state: "State") -> None:
        self.__dict__.update(state)
        old: Any = self._fit
        self._fit = old and self._restored_fit(getattr(old, "__dict__", old))

    def _restored_fit(self, old: "State") -> "_FloatFit":
        height = old["height"] if "height" in old else old["level"]  # as 0.1.0 called it
        origins, point = zip(*old["means"])
        return _FloatFit(old["names"], old["intercept"], origins, Fit(old["coef"], point, height))


class SimpleLinearRegression(_Model):
    """The best straight line through points (x, y), worked out in floats.

    >>> line = SimpleLinearRegression().fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> line.slope, line.intercept, line.predict(6)
    (0.6, 2.2, 5.8)
    """

    def fit(self, X: "Any", y: "Any") -> "Self":
        """Fit the line to one feature X, and return the model."""
        table, y, _ = _read_rows(X, y)
        x = table.only_column()
        if _is_constant(x, table.digits[0]):
            cause = " is constant; give two different x" if min(x) == max(x) else _LAST_DIGITS
            raise SingularMatrixError("x" + cause)

        # To fit_line, any float's last digits are suspect. Counted from an origin near them, x and
        # y have none to lose. That moves the line, and leaves its slope as it was.
        x_origin, y_origin = _origin(x), _origin(y)
        try:
            line = fit_line(_count_from(x_origin, x), _count_from(y_origin, y))
        except (ValueError, OverflowError):
            raise ValueError(_OUT_OF_RANGE)
        intercept = line.intercept_ + (y_origin - line.coef_[0] * x_origin)
        line.height += y_origin
        self._fit = _FloatFit(table.names, intercept, [x_origin], line)
        return self

    @property
    def slope(self) -> float:
        """How much y rises when x rises by 1."""
        return self.coef_[0]

    @property
    def intercept(self) -> float:
        """The height of the line at x = 0."""
        return self.intercept_


class _FloatFit:
    """What a model in floats has learnt: a Fit, to features counted from their origins."""

    def __init__(self, names: "Names", intercept: float, origins: "Data", fit: Fit) -> None:
        self.names = names
        self.intercept = _finite(intercept)
        self.coef = fit.coef_
        self.origins = origins
        self.fit = fit

    def predict(self, table: "_Table") -> "Column":
        _check_features(self.names, table.labels)
        columns = list(map(_count_from, self.origins, table.columns))
        try:
            return list(self.fit.predict(_transposed(columns) if columns[1:] else columns[0]))
        except (ValueError, OverflowError):
            raise ValueError(_TOO_LARGE)

    def state(self) -> "State":
        means = list(zip(self.origins, self.fit.point))
        state = {"names": self.names, "intercept": self.intercept, "coef": self.coef}
        return dict(state, means=means, height=self.fit.height)


_Line = _FloatFit  # the name that pickles of 0.1.0 look for


class _Tags:
    """What scikit-learn asks of a model. Anything else that it asks gets None, for "no"."""

    estimator_type = "regressor"
    requires_fit = True

    def __getattr__(self, name: str) -> "_Tags | None":
        return self if name in ("input_tags", "target_tags") else None


def _equation(w: "Vector", names: "list[str]", decimals: int) -> str:
    """Return text like "y = 2.2 - 0.6 x", for w = [2.2, -0.6] and names = ["", "x"]."""
    terms = [(_rounded(wj, decimals) + " " + name).rstrip() for wj, name in zip(w, names)]
    return "y = " + " + ".join(terms or ["0"]).replace("+ -", "- ")


def _rounded(value: float, decimals: int) -> str:
    """Return the value as text, to so many significant digits."""
    return "{:.{}g}".format(value, decimals)  # Brython's % gets exponents wrong.


def _coef_names(features: "Names", n_coef: int = 0) -> "list[str]":
    """Return a name for each coefficient. Any beyond the features are powers of the first."""
    names = list(map(str, features))
    if features[0] is None:
        names = [""] if len(features) == 1 else list(map(str, range(len(features))))
    names = [name if name.strip("-.0123456789") else "x" + name for name in names]  # 0 is x0.
    return names + ["%s^%d" % (names[0], k + 1) for k in range(len(names), n_coef)]


# ---- The metrics ---------------------------------------------------------------------
#
# The metrics sum exactly too. _exact_errors gives integers over one unit, and for integers of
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
    _check_order(y_true, y_pred, weights)
    table = _Table(y_true, "y_true")
    both, unit = _integers(table.only_column() + table.beside(y_pred, "y_pred"))
    weights, _ = _integers(table.weights(weights))
    if not any(weights):
        raise ValueError("sample_weight is all 0; give some row a weight")
    y, predictions = both[: table.n], both[table.n :]
    return y, _minus(y, predictions), weights, unit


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
_LAST_DIGITS = " is constant but for its last digits; to use those, subtract the first or pass ints"
_TOO_LARGE = "a result is too large for a float; rescale the data"
_OUT_OF_RANGE = "the data are too large or small for floats; rescale them, or use LinearRegression"


def _read_rows(
    X: "Any", y: "Any", sample_weight: "Any" = None, may_be_empty: bool = False
) -> "tuple[_Table, Column, Column]":
    """Return X, y and the weights, checked alone and against each other."""
    table = _Table(X, "X", may_be_empty)
    column, weights = table.beside(y, "y"), table.weights(sample_weight)
    _check_order(X, y, sample_weight)
    return table, column, weights


class _Table:
    """Checked input: `n` rows of ints and finite floats, held as `columns`."""

    # names    the name of each column, from a frame or from labelled rows; or None for each
    # labels   the same, or a Series' name: that is checked against a model's, but never kept
    # digits   for each column, the binary digits that its floats had where they came from

    def __init__(
        self, data: "Any", name: str = "X", may_be_empty: bool = False, read: "Reader | None" = None
    ) -> None:
        rows = _as_list(data, name)
        columns = [rows]
        names: Names = []
        if rows and _is_sequence(rows[0]):
            columns, names = _transpose(rows, name)
        if not (rows and columns):
            shape = getattr(data, "shape", (len(rows), len(columns)))
            if shape[0] or not may_be_empty:
                missing = "columns" if 0 in shape[1:] else "rows"
                raise ValueError("%s has no %s: its shape is %s" % (name, missing, shape))

        self.digits = []
        if rows and _is_frame(data):
            names = list(map(str, data.columns))
            self.digits = list(map(_float_digits, _frame_columns(data)))
        elif rows:  # The whole, a row or a value may tell.
            self.digits = [_float_digits(data, rows[0], x[0]) for x in columns]

        self.name = name
        self.n = len(rows)
        self.columns = [_numbers(x, read or _number, data, name, j) for j, x in enumerate(columns)]
        self.names = self.labels = names or [None] * len(columns)
        if self.names == [None]:
            self.labels = [_series_name(data)]

    def only_column(self) -> "Column":
        if len(self.columns) > 1:
            advice = "pick one, or fit a model for each"
            if self.name == "X":
                advice = "pick one, or fit them all with LinearRegression"
            raise ValueError("%s has %d columns; %s" % (self.name, len(self.columns), advice))
        return self.columns[0]

    def beside(self, data: "Any", name: str) -> "Column":
        """Return a column that has a number for each row of this table."""
        values = _as_list(data, name)
        _check_lengths(self.name, self.n, name, len(values))
        if values and _is_sequence(values[0]):
            return _Table(values, name).only_column()
        return _numbers(values, _number, data, name, 0)

    def weights(self, data: "Any") -> "Column":
        if data is None:
            return [1] * self.n
        weights = self.beside(data, "sample_weight")
        for row, weight in enumerate(weights):
            if weight < 0:
                raise ValueError("sample_weight row %d is %r; use 0 or more" % (row, weight))
        return weights


def _as_list(data: "Any", name: str) -> "list[Any]":
    """Return the items of a sequence, or the rows of a matrix or a frame, by position."""
    if type(data) is list:
        return data
    kind = type(data)
    if hasattr(kind, "collect"):
        raise ValueError("%s is lazy; convert this %s with .collect()" % (name, kind.__name__))
    try:
        if _is_frame(data):
            return _transposed(map(_plain, _frame_columns(data)))
        if hasattr(kind, "issubset") or (hasattr(kind, "items") and not hasattr(kind, "dtype")):
            raise ValueError(
                "%s is a dict or a set, of type %s; convert it to rows, with [[r[k] for k in keys]"
                " for r in records] or zip(*[d[k] for k in keys])" % (name, kind.__name__)
            )
        _require(_is_sequence(data), name, data, "a list or another sequence")
        return list(_plain(data))
    except (AttributeError, LookupError, TypeError, NotImplementedError):
        if hasattr(data, "__next__"):  # The error is that of the caller's own generator.
            raise
        raise ValueError("cannot read %s; convert this %s to lists" % (name, kind.__name__))


def _transpose(rows: "list[Any]", name: str) -> "tuple[Rows, Names]":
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
    fields = getattr(getattr(row, "dtype", None), "names", None) or getattr(row, "_fields", None)
    labels = list(row.keys() if hasattr(row, "keys") else fields or ())
    return labels if set(map(type, labels)) == {str} else []


def _numbers(values: "list[Any]", read: "Reader", data: "Any", name: str, column: int) -> "Column":
    """Return a column of the data as numbers, or say which is not one and what to do about it."""
    if set(map(type, values)) <= _PLAIN and _are_finite(
        values
    ):  # As a rule there is no more to do.
        return values
    numbers = list(map(read, values))
    for row, number in enumerate(numbers):
        if number != number:  # Only NaN does that.
            value = values[row]
            where = "%s row %d, column %d" % (name, row, column)
            raise ValueError("%s is %r; %s" % (where, value, _advice(value, data, name)))
    return numbers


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
    if value is None or isinstance(value, (int, float, complex, list)) or kind == "Decimal":
        return "drop that row, or put one finite real number there"
    advice = "that is a %s, so convert the whole %s to plain numbers, without any gaps"
    return advice % (kind, type(data).__name__)


def _is_sequence(value: "Any") -> bool:
    if type(value) in _PLAIN or isinstance(value, (str, bytes)):
        return False
    try:
        iter(value)
    except TypeError:
        return False
    return True


def _is_frame(data: "Any") -> bool:
    """Is it a table of named columns? A Series that has the label "columns" is not."""
    return hasattr(data, "columns") and not hasattr(type(data), "dtype")


def _series_name(data: "Any") -> "str | None":
    name = getattr(data, "name", None)
    return None if name is None else str(name) or None


def _frame_columns(frame: "Any") -> "list[Any]":
    if hasattr(frame, "items"):  # This works even if two columns have one name.
        return [column for _, column in frame.items()]
    return [frame[name] for name in frame.columns]


def _plain(value: "Any") -> "Any":
    """Turn an array's contents into Python's own; but not dates or records, which may hold some."""
    kind = getattr(getattr(value, "dtype", None), "kind", None)
    if hasattr(value, "tolist") and kind not in ("m", "M", "V"):  # Dates would become ints.
        return value.tolist()
    return value


def _float_digits(*inputs: "Any") -> int:
    """Return the binary digits of the coarsest floats in these arrays, Series or scalars."""
    digits = _DIGITS
    for data in inputs:
        if type(data) in (float, int, list):
            continue
        dtype = getattr(data, "dtype", None)
        if getattr(dtype, "kind", "f") == "f":  # and not something else, such as ints
            size = getattr(dtype or data, "itemsize", 8)
            size = {"Float16": 2, "Float32": 4}.get(str(dtype), size)  # polars has only a name.
            digits = min(digits, {2: 11, 4: 24}.get(size, _DIGITS))
    return digits


def _check_order(*inputs: "Any") -> None:
    """Refuse inputs whose row labels show that the same position is not the same row."""
    earlier: list[Any] = []
    for data in inputs:
        index = getattr(data, "index", None)
        if index is None or callable(index):
            continue  # It has no labels. The `index` of a list is a method.

        # NaN and pandas.NA do not equal themselves, but their text does.
        labels = [str(v) if "na" in str(v).lower() else v for v in index]
        for others in earlier:
            # An index of 0, 1, 2, ... may be only a stand-in for labels that were lost.
            may_be_lost = list(range(len(labels))) in (labels, others)
            are_related = set(labels) == set(others) if may_be_lost else set(labels) & set(others)
            if are_related and labels != others:
                raise ValueError(
                    "the inputs' indexes differ, in order or by gaps; to pair rows by label, use"
                    " X.align(y, join='inner', axis=0); to pair them by position, pass list(y)"
                )
        earlier.append(labels)


def _check_lengths(name: str, length: int, other: str, other_length: int) -> None:
    if length != other_length:
        raise ValueError(
            "%s has length %d but %s has length %d; make them equal"
            % (name, length, other, other_length)
        )


def _check_features(fitted: "Names", given: "Names") -> None:
    if len(given) != len(fitted):
        raise ValueError(
            "the model has %d features, not %d; pass rows, and wrap a single row in a list"
            % (len(fitted), len(given))
        )
    if fitted == given:
        return
    for j, pair in enumerate(zip(fitted, given)):
        # A named tuple has "_0", "_1", ... for the names that it cannot use.
        if not (pair[0] == pair[1] or None in pair or "_%d" % j in pair):
            raise ValueError("the columns are %s; pass %s, in that order" % (given, fitted))


# ---- Care with floats ----------------------------------------------------------------
#
# A float cannot hold the mean of timestamps, nor on a board the timestamps themselves. So values
# that lie close together, far from 0, are counted from one of them. That is exact, and ints stay
# ints. Their mean is then a pair, (origin, offset), which stands for origin + offset.


def _origin(values: "Column") -> float:
    """Return the first value if the last is within a 64th of it, or else 0."""
    # If the ends differ by more, the range is wide: counting from 0 costs it at most 6 bits.
    first, last = values[0], values[-1]
    return first if abs(last - first) < abs(first) / 64 else 0


def _count_from(origin: float, values: "Column") -> "Column":
    """Return values - origin."""
    if origin == 0:
        return values

    # An int beside a float is rounded to a float first. Floats this large are whole, so
    # rather turn those into ints.
    large = _WHOLE / 2
    if abs(origin) >= large:
        origin = int(origin)
        values = [v if isinstance(v, int) or abs(v) < large else int(v) for v in values]
    return [value - origin for value in values]


def _spread(values: "Column") -> float:
    """Return the standard deviation."""
    try:
        values = _count_from(_origin(values), values)
        mean = _sum(values) / len(values)
        return _rms([value - mean for value in values])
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
# 0.1 * 3 is not quite 0.3, but a slope between the two would mean nothing. So we distrust the
# last fifth of a float's digits, and call them noise. On a desktop that is a share t = 2^-43, or
# 1e-13, of each value, which covers data that has been through many roundings. Whole numbers
# have no noise.


def _is_constant(values: "Column", digits: int) -> bool:
    """Could noise explain all that these values vary?"""
    # As a rule two values lie so far apart that we need not look at the others.
    first, last = values[0], values[-1]
    most_noise = _noise_share(digits) * abs(first)
    if abs(last - first) > 4 * math.sqrt(len(values)) * most_noise:
        return False
    noise = _noise_size(values, digits)
    return _spread(values) <= noise if noise else min(values) == max(values)


def _noise_share(digits: int) -> float:
    """Return t, for floats of so many binary digits."""
    # It is about 2^(digits / 5) / 2^digits, with a square that is a whole power of two.
    return math.sqrt(1 << (2 * (digits - 1) // 5)) / (1 << digits)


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
    if isinstance(numbers[0], int) and all(isinstance(number, int) for number in numbers):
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


def _transposed(rows: "Iterable[list[N]]") -> "list[list[N]]":
    return list(map(list, zip(*rows)))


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
        while n >> step:
            n >>= step
            dropped += step
    _, length = math.frexp(n)
    if n and not n >> (length - 1):  # As a float, it was rounded up to a power of two.
        length -= 1
    return dropped + length


_bit_length = getattr(int, "bit_length", _bit_length)

# From Python 3.12, sum keeps small terms, and math has a quicker _dot that does so too. Brython
# has the old sum, and a sumprod that fails on long ints.
if sum([1.0, _EPSILON / 4, -1.0]):
    _dot = getattr(math, "sumprod", _dot)

# MicroPython looks for a builtin among the module's own names first, and to find that it is not
# there can take long. So the builtins that this file calls are made its own names too.
if not TYPE_CHECKING:
    abs, all, any, max, min, round, sorted, sum = abs, all, any, max, min, round, sorted, sum
    bool, dict, float, int, list, set, str, tuple = bool, dict, float, int, list, set, str, tuple
    enumerate, filter, iter, len, map, range, zip = enumerate, filter, iter, len, map, range, zip
    getattr, hasattr, isinstance, type = getattr, hasattr, isinstance, type
    callable, divmod, next, super = callable, divmod, next, super


# ======================================================================================
# Part 3. The exact models
# ======================================================================================
#
# In floats, forming X'X doubles the digits that a fit loses. But floats can be turned into
# integers, which are exact. So X'X and X'y are kept as integers, Gauss-Jordan runs on very wide
# numbers, and w is rounded once. A call to fit travels like this:
#
#     _read_rows           checks the input, as for the line
#     _sum_rows            adds up X'X and X'y, as _ExactSums
#     _solve               hands those to Part 1's _normal_equation, in an _ExactMatrix
#       _invert            inverts that by Part 1's _gauss_jordan, on _Wide numbers
#       _Inverse           gives w, to far more digits than a float has
#       _SolvedFit         rounds w, keeps it, and predicts from it
#     _check_rows          refuses a w that is made of noise
#
# The sections: the models, exact sums, solving and predicting, the wide solve, columns that
# depend on each other, decay, and saving.

__all__ += ["LinearRegression", "PolynomialRegression"]

if TYPE_CHECKING:
    IntRows = list[Ints]


# ---- The models ----------------------------------------------------------------------


class _ModelWithSettings(_Model):
    """A user may change a setting at any time. A fit holds only for those that it was made with."""

    _fit_settings: object = None

    def _set_fit(self, fit: _FloatFit) -> None:
        self._fit = fit
        self._fit_settings = self._settings()

    def _settings(self) -> "list[object]":
        return [getattr(self, name) for name in self._SETTINGS]

    def _current_fit(self) -> "_FloatFit | None":
        """Return the fit, or None if there is none or a setting has changed since."""
        try:
            return self._fit if self._fit and self._fit_settings == self._settings() else None
        except TypeError:  # pandas.NA cannot be compared.
            return None


class LinearRegression(_ModelWithSettings):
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
    _scatter: "_Scatter | None" = None  # Part 6 makes it for one interval, and reuses it.

    def __init__(self, lambda_reg: float = 0.0, fit_intercept: bool = True) -> None:
        self.lambda_reg = lambda_reg
        self.fit_intercept = fit_intercept

    def fit(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Fit these rows alone. A weight multiplies its row's squared residual."""
        lambda_reg, fit_intercept, degree = self._valid_settings()
        table, y, weights = _read_rows(X, y, sample_weight)
        fit = _solve(_sum_rows(table, y, weights, degree).reduce(), lambda_reg, fit_intercept)
        _check_rows(fit, table, weights)
        self._sums = fit.sums
        self._set_fit(fit)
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
        return _Summary(_Scatter(self._solved()), level, names)

    def predict_interval(
        self, X: "Any", level: float = 0.95, kind: str = "prediction", sample_weight: "Any" = None
    ) -> "list[tuple[float, float]]":
        """Return (low, high) for a new y at each row; with kind="confidence", for the mean y."""
        fit = self._solved()
        if self._scatter is None or self._scatter.fit is not fit:
            self._scatter = _Scatter(fit)
        return _intervals(self._scatter, X, level, kind, sample_weight)

    def diagnostics(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "_Diagnostics":
        """Given the fitted rows again, say how unusual each is. It prints the five most so."""
        return _Diagnostics(_Scatter(self._solved()), X, y, sample_weight)

    def to_dict(self) -> "State":
        """Return the whole model as a dict that is safe for JSON."""
        if self._sums is None:
            raise NotFittedError(_NOT_FITTED)
        lambda_reg, fit_intercept, _ = self._valid_settings()
        return _save(self._sums, lambda_reg, fit_intercept)

    @classmethod
    def from_dict(cls, d: "State") -> "Self":
        """Return the model that to_dict saved, ready for more rows."""
        model = cls()
        try:
            sums = _load_sums(d, is_polynomial=model._degree() > 0)
            if sums.degree:
                model.set_params(degree=sums.degree)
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

    def _fitted(self) -> _FloatFit:
        """The sums are at hand, so after new rows or settings this model can solve again."""
        return self._current_fit() or self._solved()

    def _solved(self) -> "_SolvedFit":
        """Return the fit with all that inference needs, which an unpickled fit lacks."""
        fit = self._current_fit()
        if not isinstance(fit, _SolvedFit):
            sums = self._valid_sums()
            lambda_reg, fit_intercept, _ = self._valid_settings()
            fit = _solve(sums, lambda_reg, fit_intercept)
            if not lambda_reg and sums.cleared < len(fit.w) and _fails_at_worst(sums, fit.inverse):
                raise _dependence_error(sums, fit.inverse, is_certain=True, may_be_dwarfed=True)
            self._set_fit(fit)
        return fit

    def __sklearn_is_fitted__(self) -> bool:
        return self._sums is not None and self._sums.n > 0

    def __getstate__(self) -> "State":
        sums = self._sums and self._sums.__dict__
        return dict(super().__getstate__(), _sums=sums, _scatter=None)

    def __setstate__(self, state: "State") -> None:
        sums = state.get("_sums")
        super().__setstate__(dict(state, _sums=sums and _restored_sums(sums)))

    def _restored_fit(self, old: "State") -> _FloatFit:
        if "settings" in old:  # 0.1.0 kept them in the fit.
            self._fit_settings = [getattr(old["settings"], name) for name in self._SETTINGS]
        degree = self._sums.degree if self._sums else 0
        return _ExactFit(old["names"], degree, old["w"], old["unit"])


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


def _read_setting(value: "Any") -> float:
    """Like _number, but a bool is NaN: it was surely meant for another argument."""
    return _NAN if type(value).__name__ in ("bool", "bool_") else _number(value)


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

# Rows become integers so many at a time. Nothing here can ask how much memory there is, but the
# Pythons that run on boards are those without this method.
_CHUNK = 500 if hasattr(int, "as_integer_ratio") else 16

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
    # cleared        is 0, or for how many unknowns _check_rows has found that noise harmless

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
        cleared: int = 0,
    ) -> None:
        self.names = names
        self.degree = degree
        self.products = products
        self.unit = unit
        self.decay_places = decay_places
        self.n = n
        self.n_weighted = n_weighted
        self.inexact = inexact
        self.cleared = cleared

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
        return _ExactSums(names, self.degree, products, unit, places, n, n_weighted, inexact)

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
        slack = [row[-1] * rows[j][j] - v * v for row in rows for j, v in enumerate(row)]
        return min(slack) >= 0 and (self.n > 1 or not any(slack))


def _sum_rows(table: _Table, y: "Column", weights: "Column", degree: int) -> _ExactSums:
    """Return the sums of one or more rows."""
    features = [table.only_column()] if degree else table.columns
    _check_width(len(features))

    total: _ExactSums | None = None
    for *xs, chunk_y, chunk_weights in _chunks(features + [y, weights]):
        products, unit = _products(_exact_columns(xs, degree) + [_integers(chunk_y)], chunk_weights)
        n = len(chunk_weights) - chunk_weights.count(0)
        n_weighted = n - chunk_weights.count(1)
        if n < len(chunk_weights):  # Rows of weight 0 bring no noise.
            xs = [[value for value, weight in zip(x, chunk_weights) if weight] for x in xs]
        inexact = list(map(_inexact_count, xs, table.digits))
        sums = _ExactSums(table.names, degree, products, unit, 0, n, n_weighted, inexact)
        total = total.plus(sums) if total else sums
    return total  # type: ignore[return-value]


def _check_width(n_features: int) -> None:
    if n_features > _MOST_FEATURES:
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


def _over_one_unit(columns: "list[Exact]") -> "tuple[Iterable[Ints], Ints, int]":
    """Return the columns' integers, a factor for each that brings it to one unit, and that unit."""
    integers, units = zip(*columns)
    unit = max(units)
    return integers, [unit // column_unit for column_unit in units], unit


def _products(columns: "list[Exact]", row_weights: "Column") -> "tuple[IntRows, int]":
    """Return the products of _ExactSums, and their unit."""
    # One multiplication can do the work of many: 3 * 2_005_007 = 6_015_021 holds 3 * 2, 3 * 5
    # and 3 * 7. So each row's values are packed side by side into one integer, in slots that
    # are wide enough for any of the sums, and one _dot gives a whole row of products.
    weights, weight_unit = _integers(row_weights)
    is_weighted = weights.count(1) < len(weights)
    integers, factors, unit = _over_one_unit(columns)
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
    return products, unit * unit * weight_unit


def _combine(a: "N", u: "list[N]", b: "N", v: "list[N]") -> "list[N]":
    """Return a * u + b * v, for the vectors u and v."""
    return [a * ui + b * vi for ui, vi in zip(u, v)]


def _square(triangle: "IntRows") -> "IntRows":
    """Return the symmetric matrix that has these entries up to its diagonal."""
    rows: IntRows = []
    for row in triangle:
        for earlier, value in zip(rows, row):  # Entry [j][i] is entry [i][j].
            earlier.append(value)
        rows.append(list(row))
    return rows


def _quadratic(A: "IntRows", x: "Ints") -> int:
    """Return x' A x."""
    return _dot(x, [_dot(row, x) for row in A])


def _longest(rows: "Iterable[Ints]") -> int:
    """Return the most binary digits that any of these integers has."""
    return _bit_length(max(max(map(max, rows)), -min(map(min, rows))))


# ---- Solving and predicting ----------------------------------------------------------


def _solve(sums: _ExactSums, lambda_reg: float, fit_intercept: bool) -> "_SolvedFit":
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
        raise _dependence_error(sums, inverse, inverse.is_singular, may_be_dwarfed=False)
    w = inverse.solve(b)
    if sums.decay_places:
        _check_not_faded(sums, lambda_reg, inverse, w)
    return _SolvedFit(sums, lambda_reg, inverse, w)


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


class _ExactFit(_FloatFit):
    """A fit that also keeps w unrounded, as integers over `unit`, and predicts from that."""

    def __init__(self, names: "Names", degree: int, w: "Ints", unit: int) -> None:
        self.degree = degree
        self.w = w
        self.unit = unit
        self.fit_intercept = len(w) > (degree or len(names))
        rounded = [_divide(wj, unit) for wj in w]  # the one rounding
        if not self.fit_intercept:
            rounded.insert(0, 0.0)
        self.names = names
        self.intercept, *self.coef = map(_finite, rounded)

    def predict(self, table: _Table) -> "Column":
        # X w, from the unrounded w: far from x = 0 the terms are huge and nearly cancel.
        predictions = _FloatList(table.n)
        for rows, factors, unit in self.exact_chunks(table):
            w = _times(self.w, factors)
            unit *= self.unit
            for row in rows:
                predictions.append(_finite(_divide(_dot(row, w), unit)))
        return predictions.floats()

    def exact_chunks(self, table: _Table) -> "Iterator[tuple[Iterable[Iterable[int]], Ints, int]]":
        """Yield X for these features, a few rows at a time: (rows, factors, unit).

        Entry j of a row stands for row[j] * factors[j] / unit.
        """
        _check_features(self.names, table.labels)
        for chunk in _chunks(table.columns):
            columns = _exact_columns(chunk, self.degree)
            integers, factors, unit = _over_one_unit(columns if self.fit_intercept else columns[1:])
            yield zip(*integers), factors, unit

    def exact_rows(self, table: _Table) -> "Iterator[Exact]":
        """Yield each row of X for these features, as integers and their unit."""
        for rows, factors, unit in self.exact_chunks(table):
            for row in rows:
                yield _times(row, factors), unit

    def state(self) -> "State":
        return {"names": self.names, "w": self.w, "unit": self.unit}


class _SolvedFit(_ExactFit):
    """An exact fit, with the sums and the inverse of X'X that it came from."""

    def __init__(
        self, sums: "_ExactSums", lambda_reg: float, inverse: "_Inverse", w: "Exact"
    ) -> None:
        super().__init__(sums.names, sums.degree, *w)
        self.sums = sums
        self.lambda_reg = lambda_reg
        self.inverse = inverse

    def variance_inflation(self, is_centred: bool) -> "Vector":
        """Return each feature's variation, over the part of it that the others do not explain."""
        # It is 1 for a feature that is independent of the others, and huge for a dependent one.
        products, k = self.sums.products, len(self.coef)
        inflation = []
        for j in range(-k, 0):  # The features come last in the inverse, and before y in the sums.
            row = products[j - 1]
            n, total = (products[0][0], row[0]) if is_centred else (1, 0)
            variation = n * row[-1] - total * total  # n * sum((x - mean(x))^2)
            value = _divide(variation * self.inverse.rows[j][j], n * self.inverse.unit)
            inflation.append(max(value, 1.0))  # Only a user's own intercept can give less.
        return inflation


class _FloatList:
    """A long list of floats that does not fragment a board's heap."""

    # Kept as they come, they would lie scattered among the garbage of making them, and leave
    # no gap for a list. So until the end each is two small ints, which take no heap.

    def __init__(self, room: int) -> None:
        # A board's list keeps its room when it is emptied, so take that while there is a gap.
        self.mantissas: Vector = [0] * room
        self.exponents = [0] * room
        del self.mantissas[:], self.exponents[:]

    def append(self, number: float) -> None:
        fraction, exponent = math.frexp(number)
        self.mantissas.append(int(fraction * _WHOLE) if math.isfinite(number) else number)
        self.exponents.append(exponent - _DIGITS)

    def floats(self) -> "Vector":
        for i in range(len(self.exponents)):  # The pairs of enumerate would be garbage too.
            self.mantissas[i] = math.ldexp(self.mantissas[i], self.exponents[i])
        return self.mantissas


# ---- The inverse ---------------------------------------------------------------------
#
# Gauss-Jordan in Fractions is exact, but they grow longer with every round. So it runs on
# integers over 2^places instead. That gives an inverse which is very nearly right, and long
# division with its help takes the solution far beyond the last digit of any float.

_GOOD_PLACES = 64  # An inverse has to be right to so many places: a float's 53, and some to spare.


def _invert(triangle: "IntRows") -> "_Inverse":
    """Invert a matrix like X'X, given up to its diagonal, with as many places as that takes."""
    # Dividing row j and column j by 2^bits[j] brings the diagonal just below 1. If the inverse
    # then has entries up to 2^lost, errors grow by up to 2^(2 * lost). Each of n^2 entries is
    # rounded n times, so with 8 places to spare,
    #
    #     good = places - 2 * lost - margin,   margin = log2(n^3) + 8
    n = len(triangle)
    bits = [(_bit_length(row[-1]) + 1) // 2 for row in triangle]
    margin = _bit_length(n**3) + 8

    # The inverse takes n^3 steps and a round of long division n^2. So a small matrix can afford
    # the further places that save it most of those rounds.
    places = margin + 2 * _GOOD_PLACES + (2 * max(bits) - _LOWEST_PLACE) // n

    # A singular matrix loses all its places, however many it has. By Hadamard's bound no other
    # loses more than `most_lost`. A large one would take minutes to get there, so it stops at
    # `most_places`: twice what two columns can lose together, and what n can afford in seconds.
    most_lost = 2 * sum(bits) + 4 * n
    most_places = 8 * max(bits) + _AFFORDABLE // n + 4 * _GOOD_PLACES
    while True:
        rows = [
            [(value << places) >> (row_bits + b) for value, b in zip(row, bits)]
            for row, row_bits in zip(triangle, bits)
        ]
        pivots = _sweep(rows, places)
        lost = max(_longest(rows) - places, 0)
        good = places - 2 * lost - margin
        is_all_lost = lost > places - _GOOD_PLACES // 2
        if (
            good >= max(_GOOD_PLACES, lost)
            or lost > most_lost
            or (is_all_lost and places >= most_places)
        ):
            return _Inverse(triangle, bits, rows, pivots, places, good, lost > most_lost)
        places = margin + 2 * _GOOD_PLACES + 3 * lost
        if is_all_lost:
            places = min(places, most_places)


_AFFORDABLE = 2**16  # unknowns times binary places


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

    # pivots        over 2^places: what the columns before each one leave of its sum of squares
    # is_reliable   is false if A is singular, or too nearly so. is_singular says that it surely is.

    def __init__(
        self,
        triangle: "IntRows",
        bits: "Ints",
        swept: "IntRows",
        pivots: "Ints",
        places: int,
        good: int,
        is_singular: bool,
    ) -> None:
        self.A = _square(triangle)
        self.bits = bits
        self.places = places
        self.is_reliable = good >= _GOOD_PLACES
        self.is_singular = is_singular

        # Keep only the good places, and undo the scaling.
        self.good = good = max(good, _GOOD_PLACES)
        longest = 2 * max(bits)
        for row, row_bits in zip(swept, bits):
            for j, value in enumerate(row):
                row[j] = _round(-value, places - good) << (longest - row_bits - bits[j])
        self.rows = _square(swept)
        self.unit = 1 << (good + longest)
        self.pivots = [pivot << (2 * b) for pivot, b in zip(pivots, bits)]

    def uncentred_inflation(self) -> "Ints":
        """Return A[j][j] * inverse[j][j], over the unit. For a column of zeros it is huge."""
        return [row[j] * (self.A[j][j] or 1) for j, row in enumerate(self.rows)]

    def solve(self, b: "Ints") -> "Exact":
        """Return the x with A x = b, to places far beyond the smallest float."""
        # This is long division. Each round brings down zeros, guesses the next digits of x by
        # the inverse, and works out the remainder exactly. A guess that is off by one is made
        # good in the next round. So a true 0 ends as 0, and a tie of two floats as that tie.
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


def _round(value: int, places: int) -> int:
    """Return the integer nearest to value / 2^places."""
    return ((value >> (places - 1)) + 1) >> 1


# ---- Columns that depend on each other -----------------------------------------------
#
# In floats, x1 = 3 * x0 holds only up to rounding. An exact solve would fit y by that rounding,
# with coefficients near 1e16. So columns count as dependent when their noise could make them so.
#
# Dependence gives X'X a determinant of 0, so we ask how much of the determinant the noise could
# be. Let Z be the inverse of X'X. A row x has a leverage, from 0 to 1, which is how far it pulls
# the fit to itself. On average, noise of size e in its entry j adds this share to the determinant:
#
#     sway = weight * e^2 * ((1 - leverage) * Z[j][j] + weight * (Z x)[j]^2)
#     leverage = weight * x' Z x
#
# We refuse if the sways add up to more than 1. A row that dwarfs the others has large noise, but
# a leverage near 1: the fit follows it wherever it is, and it sways almost nothing. Where a
# spreadsheet has cut the values short, their last decimal digit is noise too.
#
# A stream has no rows, and has to assume the worst, sway = weight * e^2 * Z[j][j]. With e a
# share t[j] of the value, that adds up to
#
#     sum over j of (t[j]^2 * inflation[j]),   inflation[j] = X'X[j][j] * Z[j][j]
#
# That is _SolvedFit's variance inflation, uncentred. The sums know each column's t from a count
# of its inexact values, since counts can be added: a desktop's float counts 1, a float32 4^29.

_NOISE_UNIT = 4**53  # Rounding is counted in squares of a desktop float's last digit.
_COARSEST = 4 ** (53 - 11)  # what one value counts in the coarsest floats, of 11 digits


def _check_rows(fit: _SolvedFit, table: _Table, weights: "Column") -> None:
    """Apply the rule to the rows of a fit, and note in its sums if it took the rows to pass."""
    if fit.lambda_reg:
        return
    sums = fit.sums
    is_suspect = _fails_at_worst(sums, fit.inverse)
    is_cut = False
    if len(table.columns) > 1:
        is_cut = _may_be_cut(table, fit.variance_inflation(fit.fit_intercept))
    if (is_suspect or is_cut) and _is_swayed(fit, table, weights):
        is_weighted = sums.n_weighted > 0
        raise _dependence_error(sums, fit.inverse, is_certain=True, may_be_dwarfed=is_weighted)
    if is_suspect:  # Note it, or a saved copy, which has no rows, would be refused.
        sums.cleared = len(fit.w)


def _is_swayed(fit: _SolvedFit, table: _Table, weights: "Column") -> bool:
    """Do the sways of these rows add up to more than 1?"""
    # Equal rows were rounded alike, so they count as one, with the sum of their weights. Z is the
    # inverse of the sums' integers, so the weights are multiplied by the sums' unit.
    integers, weight_unit = _integers(weights)
    merged: dict[object, int] = {}
    for row, weight in zip(zip(*table.columns), integers):
        key = row, tuple(map(type, row))  # An int was not rounded as an equal float was.
        merged[key] = merged.get(key, 0) + weight * fit.sums.unit

    Z = fit.inverse.rows
    decimals = list(map(_decimal_digits, table.columns))
    sway = 0.0
    for row, (x, unit) in zip(zip(*table.columns), fit.exact_rows(table)):
        weight = merged.pop((row, tuple(map(type, row))), 0)
        Zx = [_dot(z_row, x) for z_row in Z]
        one = weight_unit * fit.inverse.unit * unit**2
        free = one - weight * _dot(x, Zx)  # 1 - leverage, over the unit `one`

        # Noise of a share t in a feature moves x by t * m. These are m' Z m and m' Z x.
        if fit.degree:  # It moves all the powers together, and x^k by k times as much.
            m = _times(range(0 if fit.fit_intercept else 1, fit.degree + 1), x)
            moves = [(_quadratic(Z, m), _dot(m, Zx))]
        else:
            moves = [(x[j] ** 2 * Z[j][j], x[j] * Zx[j]) for j in range(-len(row), 0)]
        for (mZm, mZx), value, digits, (most, finest) in zip(moves, row, table.digits, decimals):
            if _inexact_values([value], digits):
                t = _noise_share(digits)
                if len(row) > 1:  # Columns may differ by their last decimal digit, up to 1e-5.
                    size = math.log(abs(value)) / math.log(10)
                    last_place = max(finest, math.floor(size) + 1 - most)
                    t = max(t, math.pow(10, min(last_place - size, -5)))
                sway += t * t * _divide(weight * (free * mZm + weight * mZx**2), one * one)
        if sway > 1:
            return True
    return False


def _fails_at_worst(sums: _ExactSums, inverse: _Inverse) -> bool:
    """Might the sways add up to more than 1, for all that the sums can tell?"""
    inflation = inverse.uncentred_inflation()
    if min(inflation) < 0:
        raise ValueError(_NEVER_ADDED)
    noises = [_noise(count, sums.n) for count in sums.inexact]
    start = len(sums.products) - 1 - len(inflation)  # 1 if the column of ones is left out
    if sums.degree:
        # For the powers of one x, the sum is over j and k, of t^2 * j * k * X'X[j][k] * Z[j][k].
        powers = list(range(start, sums.degree + 1))
        total = 0
        for j, row, inverse_row in zip(powers, inverse.A, inverse.rows):
            total += noises[0] * j * _dot(powers, _times(row, inverse_row))
    else:
        total = _dot(([0] + noises)[start:], inflation)
    return total > sums.n * _NOISE_UNIT * inverse.unit


def _inexact_count(values: "Column", digits: int) -> int:
    """Count the inexact values. Coarser ones count for more, so that any machine can tell."""
    return len(_inexact_values(values, digits)) << (2 * (53 - digits))


def _noise(count: int, n: int) -> int:
    """Return n * t^2 over _NOISE_UNIT, for a column of n values with this _inexact_count."""
    digits = 53 - _bit_length(count // n) // 2  # as the count tells them
    return count << (2 * (digits - 1) // 5)  # Each digit of t is two of t^2.


def _may_be_cut(table: _Table, variance_inflation: "Vector") -> bool:
    """Might columns depend on each other but for the digits that a spreadsheet has dropped?"""
    # A spreadsheet saves about 10 digits, and its rounding is far above a float's noise. We suspect
    # it where the R language would refuse: at a variance inflation of 1e14, as from noise of 1e-7.
    # And only in values of up to 12 digits. Powers made in floats have 16, and real inflation.
    most = 0
    if max(variance_inflation) > 1e14:
        for column, inflation in zip(table.columns, variance_inflation):
            if inflation > 1e11:  # It takes part in the dependence.
                digits, _ = _decimal_digits(column)
                most = max(most, digits)
    return 0 < most <= 12


def _decimal_digits(column: "Column") -> "tuple[int, int]":
    """Return the most digits of any inexact value, and the finest place: 3 and -2 for 1.25."""
    most, finest = 0, 400
    for value in _inexact_values(column, _DIGITS):
        text = "{:.14e}".format(abs(value))
        fraction, exponent = text.split("e")
        digits = len(fraction.rstrip("0")) - 1 if float(text) == abs(value) else 15  # or more
        most, finest = max(most, digits), min(finest, int(exponent) + 1 - digits)
    return most, finest


def _dependence_error(
    sums: _ExactSums, inverse: _Inverse, is_certain: bool, may_be_dwarfed: bool
) -> SingularMatrixError:
    """Say why the normal equation has no single solution.

    is_certain is false if the solve gave up. may_be_dwarfed says that a few rows may be to blame.
    """
    names = _coef_names(sums.names)
    cause = "x has too few different values; lower degree, or set lambda_reg"
    if not sums.degree:
        inflation = [_divide(abs(value), inverse.unit) for value in inverse.uncentred_inflation()]
        cause = _dependent((["(Intercept)"] + names)[-len(inflation) :], inflation, is_certain)
    if sums.decay_places:
        return SingularMatrixError("decay has left too few rows that count; add rows. Or " + cause)

    n = sums.products[0][0]
    for name, row, count in zip(names, sums.products[1:], sums.inexact):
        variation = n * row[-1] - row[0] ** 2  # n * sum((x - mean(x))^2)
        if 0 < variation * sums.n * _NOISE_UNIT <= _noise(count, sums.n) * n * row[-1]:
            cause = name + _LAST_DIGITS
    if may_be_dwarfed:
        cause += ". Or a few rows dwarf the rest, by size or weights; even them, or pass all to fit"
    return SingularMatrixError(cause)


def _dependent(names: "list[str]", inflation: "Vector", is_certain: bool = True) -> str:
    """Name the columns that lost over half as many digits as the worst, and the ways out."""
    worst = max(inflation)
    threshold = math.sqrt(worst) if worst > 1 else worst
    involved = [name for name, value in zip(names, inflation) if value >= threshold]
    cause = "constant or depend on each other"
    if not is_certain:
        cause = "dependent, or too ill-conditioned to solve at this size"
    ways_out = "drop one, centre x before taking its powers, or set lambda_reg"
    return "these columns are %s: %s; %s" % (cause, ", ".join(involved), ways_out)


# ---- Decay ---------------------------------------------------------------------------
#
# Exact sums would grow longer with every decay. So they are rounded, at a fixed place too fine
# to reach a result.

_DECAY_MARGIN = 128  # binary places, below the square of the smallest float


def _decayed(sums: "_ExactSums | None", factor: float) -> "_ExactSums | None":
    """Return the sums with every weight multiplied by the factor, or None if nothing is left."""
    share = _read_setting(factor)
    _require(0 <= share <= 1, "factor", factor, "from 0 to 1")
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
    sums: _ExactSums, lambda_reg: float, inverse: _Inverse, solution: "Exact"
) -> None:
    """Refuse a solution that the rounding of decayed sums could change."""
    # An error e in each sum moves w[j] by up to e * sum(abs(inverse[j])) * (1 + sum(abs(w))).
    # That has to stay 80 digits below w[j]: 60 for the float, 20 for errors that add up.
    w, unit = solution
    _, penalty_unit = _integers([lambda_reg])
    scale = sums.unit * penalty_unit  # as in _solve
    reach = (scale * (unit + sum(map(abs, w)))) << 80
    smallest = unit >> ((sums.decay_places - _DECAY_MARGIN) // 2)  # the least float there was
    places = sums.decay_places + _bit_length(inverse.unit) - 1  # of e, and of the inverse
    for wj, row in zip(w, inverse.rows):
        if (reach * sum(map(abs, row))) >> places > abs(wj) + smallest:
            raise SingularMatrixError("x has been constant for too long; add rows where it differs")


# ---- Saving --------------------------------------------------------------------------
#
# docs/reference.md describes the format. Integers go as hex text, which no JSON reader rounds
# and no Python finds too long.


def _save(sums: _ExactSums, lambda_reg: float, fit_intercept: bool) -> "State":
    """Return what to_dict returns."""
    (numerator,), denominator = _integers([lambda_reg])
    save = {
        "format": 1,
        "degree": sums.degree,
        "lambda_reg": [hex(numerator), hex(denominator)],
        "fit_intercept": fit_intercept,
        "names": list(sums.names),
        "counts": list(map(hex, [sums.n, sums.n_weighted] + sums.inexact)),
        "sums": [list(map(hex, row)) for row in sums.products],
        "unit": hex(sums.unit),
    }
    if sums.decay_places:
        save.update(format=2, places=sums.decay_places)
    if sums.cleared:
        save["cleared"] = sums.cleared
    return save


def _load_sums(save: "State", is_polynomial: bool) -> _ExactSums:
    """Return the sums that a save holds, if real rows could have them."""
    _require(save["format"] in (1, 2), "format", save["format"], "1 or 2 (else get a newer linreg)")
    degree = _read_whole("degree", save["degree"], 0)
    if bool(degree) != is_polynomial:
        raise ValueError("PolynomialRegression and LinearRegression each load their own")
    names = list(_as_list(save["names"], "names"))
    _require(set(map(type, names)) in ({str}, {type(None)}), "names", names, "text or None")
    if degree:
        _check_features([None], names)
    _check_width(len(names))
    counts = _from_hex(save["counts"], 2 + len(names))
    products = [_from_hex(row, i + 1) for i, row in enumerate(save["sums"])]
    _check_lengths("sums", len(products), "the model", (degree or len(names)) + 2)
    unit = int(save["unit"], 16)
    places = _read_whole("places", save["places"], _DECAY_MARGIN) if save["format"] == 2 else 0

    cleared = _read_whole("cleared", save.get("cleared", 0), 0)
    n, n_weighted, *inexact = counts
    sums = _ExactSums(names, degree, products, unit, places, n, n_weighted, inexact, cleared)
    is_power_of_two = unit > 0 and unit & (unit - 1) == 0
    are_counts = min(counts) >= 0 and n < 2**64 and max(counts) <= n * _COARSEST
    if sums.decay_places:  # Rounded sums need not be quite possible, but no square is negative.
        are_sums = sums.n > 0 and min([row[-1] for row in products]) >= 0
    else:
        are_sums = sums.are_possible()
    if not (is_power_of_two and are_counts and are_sums):
        raise ValueError("no rows could have its sums")
    return sums


def _from_hex(texts: "Any", length: int) -> "Ints":
    _check_lengths("a list", len(_as_list(texts, "a list")), "its place", length)
    return [int(text, 16) for text in texts]


def _restored_sums(pickled: "Any") -> _ExactSums:
    """Return the sums that a pickle holds: as a dict, or up to 0.2.0 as an object."""
    if isinstance(pickled, dict):
        return _ExactSums(**pickled)
    old = pickled.__dict__
    products = old.get("products") or old["table"]  # as 0.1.0 called them
    n, n_weighted, *inexact = old["counts"]
    rest = old["unit"], old.get("decay_places", 0), n, n_weighted, inexact
    return _ExactSums(old["names"], old["degree"], products, *rest)


# Pickles of 0.1.0 look for these names. Only their attributes are read, so any class will do.
_Sums = _Solution = _Settings = _ExactSums


# ======================================================================================
# Part 4. Matrix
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

    @property
    def shape(self) -> "tuple[int, int]":
        """The number of rows, and of columns."""
        return len(self.rows), len(self.rows[0])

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

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.rows == other.rows

    def __add__(self, other: SmallMatrix) -> "Self":
        return _within_floats(super().__add__, self._same_shape(other))

    def __sub__(self, other: "Matrix") -> "Self":
        return self + self._same_shape(other) * -1

    def __mul__(self, number: "Any") -> "Self":
        factor = _entry(number)  # Unlike a SmallMatrix's, it may be an int beyond the floats.
        is_number = factor == factor  # NaN alone differs from itself.
        _require(is_number, "a factor", number, "a number (for matrices, use @)")
        return _within_floats(type(self), ([v * factor for v in row] for row in self.rows))

    # With anything but a Matrix on the left, + and - only have to say what is wrong.
    __rmul__, __radd__, __rsub__ = __mul__, __add__, __sub__
    __array_ufunc__ = None  # so that a NumPy array on the left leaves the work to these methods

    def __matmul__(self, other: "Any") -> "Any":
        right, is_flat = self._right_side(other)
        product = _within_floats(super().__matmul__, right)
        return product.T.rows[0] if is_flat else product

    def __rmatmul__(self, other: "Any") -> "Any":
        rows = _as_list(other, "the left side")
        return Matrix(rows) @ self if rows and _is_sequence(rows[0]) else (Matrix([rows]) @ self)[0]

    def inverse(self) -> "Self":
        """Return the matrix x with self @ x == identity."""
        return type(self)(self.solve(Matrix.identity(len(self.rows))))

    def solve(self, b: "Any") -> "Any":
        """Return x with self @ x == b: a Matrix for a Matrix, a list for a flat list."""
        height, width = self.shape
        _require(height == width, "the shape", self.shape, "square")
        right, is_flat = self._right_side(b)
        kinds = {type(v) for row in self.rows + right.rows for v in row} - {int, bool, float}
        if kinds:  # With one Fraction all become Fractions, in which Part 1's inverse is exact.
            Fraction = kinds.pop()
            A, B = [Matrix([map(Fraction, row) for row in m]) for m in (self, right)]
            try:
                x = SmallMatrix.inverse(A) @ B
            except ValueError:
                raise SingularMatrixError(_NO_INVERSE)
        else:
            x = Matrix(_solve_in_integers(self.rows, right.rows))
        return x.T.rows[0] if is_flat else x

    def _same_shape(self, other: "Any") -> "Matrix":
        fits = isinstance(other, Matrix) and self.shape == other.shape
        _require(fits, "the right side", other, "a %d by %d Matrix" % self.shape)
        return other  # type: ignore[no-any-return]

    def _right_side(self, data: "Any") -> "tuple[Matrix, bool]":
        """Return the right side of @ or solve as a Matrix, and whether it was a flat list."""
        rows = _as_list(data, "the right side")
        _check_lengths("the right side", len(rows), "a row of the left", self.shape[1])
        return Matrix(rows), not _is_sequence(rows[0])


def _entry(value: "Any") -> float:
    """Like _number, but a Matrix keeps any int or Fraction as it is."""
    is_fraction = hasattr(value, "denominator") and not hasattr(value, "dtype")
    return value if is_fraction or isinstance(value, int) else _number(value)


def _within_floats(operation: "Callable[[Any], M]", operand: object) -> "M":
    """Return operation(operand), for checked matrices. Only its size can be wrong."""
    try:
        return operation(operand)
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
    columns = list(zip(*equations))
    inverse = _invert([[_dot(columns[i], other) for other in columns[: i + 1]] for i in range(n)])
    if not (inverse.is_reliable or inverse.is_singular):
        raise SingularMatrixError(
            "the matrix is singular, or too ill-conditioned for its size; try it in Fractions"
        )

    # Moving A[i][j] by a share e of itself moves the determinant by e * A[i][j] * Z[j][i] of
    # itself, where Z = inverse(A'A) A'. If the floats' last digits can together move it by all of
    # itself, it may be 0. This is Part 1's growth.
    growth = 0
    for given, row in zip(A, equations):
        for entry, value, inverse_row in zip(given, row, inverse.rows):
            if isinstance(entry, float):
                growth += abs(value * _dot(inverse_row, row[:n]))
    if inverse.is_singular or growth >= inverse.unit << (_DIGITS - 1):
        raise SingularMatrixError(_NO_INVERSE)

    solutions = [inverse.solve([_dot(a, b) for a in columns[:n]]) for b in columns[n:]]
    return [[_finite(_divide(x[j], unit)) for x, unit in solutions] for j in range(n)]


# ======================================================================================
# Part 5. Descent
# ======================================================================================
#
# Descent has to know when to stop. In floats, a flat valley and its lowest point look alike. In
# integers they do not. So the default descent runs on a _Valley of exact integers, and it also
# judges whether the classroom loop of Part 1 has arrived.

__all__ += ["LinearRegressionGD", "ConvergenceError"]

if TYPE_CHECKING:
    Callback = Callable[[int, float], object] | None

_MOST_STEPS = 100000  # unless num_iterations says otherwise


class LinearRegressionGD(_ModelWithSettings):
    """Gradient descent. It picks its own steps; with a learning_rate it is the classroom loop.

    lambda_reg and fit_intercept are as in LinearRegression. After fit, loss_history_ has the
    loss after each step, n_iter_ the number of steps, and converged_ whether the run arrived
    at the least loss. Not arriving is an error, unless you cap the steps with num_iterations.
    With exactly dependent columns it gives one of the equally good fits.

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
        """Descend. callback(iteration, loss) follows each step; any true result stops the run."""
        table, y, _ = _read_rows(X, y)
        run = _Run(callback, self.num_iterations, room=0 if self.learning_rate is None else 1000)
        fit_intercept = _read_flag("fit_intercept", self.fit_intercept)
        valley = _Valley(table, y, _read_penalty(self.lambda_reg), fit_intercept)
        if self.learning_rate is None:
            walk = _default_descent(valley, [0] * len(table.columns), run)
            _check_directions(valley, walk.inflation)
            (w, unit), has_arrived = walk.w(), walk.has_arrived()
        else:
            learning_rate = _read_setting(self.learning_rate)
            _require(learning_rate > 0, "learning_rate", self.learning_rate, "above 0")
            (w, unit), has_arrived = _classroom_descent(valley, run, learning_rate)
        if not (has_arrived or run.is_stopped or run.is_capped):
            raise ConvergenceError(
                "no convergence in %d steps; use learning_rate=None, or LinearRegression" % run.n
            )

        self._set_fit(_ExactFit(table.names, 0, w, unit))
        self.loss_history_ = run.losses.floats()
        self.n_iter_ = run.n
        self.converged_ = has_arrived
        return self

    def _fitted(self) -> _FloatFit:
        if self._fit and not self._current_fit():
            raise NotFittedError("a setting has changed since the last fit; call fit again")
        return super()._fitted()

    def _restored_fit(self, old: "State") -> _FloatFit:
        self._fit_settings = self._fit_settings or self._settings()  # 0.1.0 did not keep them.
        if "w" in old:
            return _ExactFit(old["names"], 0, old["w"], old["unit"])
        return super()._restored_fit(old)  # Up to 0.2.0, descent was in floats.


class ConvergenceError(ValueError):
    """Gradient descent diverged, or did not arrive."""


class _Run:
    """The losses of the `n` steps so far, and whether the user wants any more."""

    def __init__(
        self, callback: "Callback" = None, cap: "int | None" = None, room: int = 0
    ) -> None:
        _require(callback is None or callable(callback), "callback", callback, "a function")
        self.callback = callback
        self.is_capped = cap is not None
        self.limit = _read_whole("num_iterations", cap, 1) if self.is_capped else _MOST_STEPS
        self.losses = _FloatList(min(self.limit, room))
        self.n = 0
        self.is_stopped = False

    def record(self, loss: float) -> None:
        self.n += 1
        self.losses.append(loss)
        self.is_stopped = bool(self.callback and self.callback(self.n, loss))

    def is_over(self) -> bool:
        return self.is_stopped or self.n == self.limit


# ---- The default descent -------------------------------------------------------------


def _default_descent(valley: "_Valley", coef: "Vector", run: _Run) -> "_Walk":
    """Walk down from these coefficients, to the lowest point unless the run ends first."""
    walk = _Walk(valley, coef)
    while not (walk.has_arrived() or run.is_over()):
        walk.step()
        run.record(walk.loss())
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
        self.noise = list(map(_noise_size, table.columns, table.digits))

        Y, self.y_mean, self.y_unit = _centred_integers(y, fit_intercept)
        C, self.means, self.units = [], [], []
        for x, noise in zip(table.columns, self.noise):
            if fit_intercept and not lambda_reg and _is_one_value(x, noise):
                x = [x[0]] * table.n
            deviations, mean, unit = _centred_integers(x, fit_intercept)
            C.append(deviations)
            self.means.append(mean)
            self.units.append(unit)

        (penalty,), self.penalty_unit = _integers([lambda_reg])
        self.penalties = [table.n * penalty * unit**2 for unit in self.units]
        self.b = [self.penalty_unit * _dot(x, Y) for x in C]
        self.c = self.penalty_unit * _dot(Y, Y)

        # With more features than rows, C'C is far larger than C, so it is kept as C' and C.
        has_few_rows = len(C) > table.n
        if has_few_rows:
            self.matrices = [_transposed(C), C]
        else:
            products, _ = _products([(x, 1) for x in C], [1] * table.n)
            self.matrices = [_square(products)]

        # The descent divides its gradient by `scales`. A's diagonal makes the valley as round as
        # scaling can. But with few rows, most directions curve by the penalty alone, and are best
        # kept alike.
        diagonal = _combine(self.penalty_unit, [_dot(x, x) for x in C], 1, self.penalties)
        self.scales = [a or 1 for a in diagonal]
        if has_few_rows and lambda_reg:
            most = max([a // p for a, p in zip(diagonal, self.penalties)])
            self.scales = [(most + 1) * p for p in self.penalties]

    def times(self, z: "Ints") -> "Ints":
        """Return A z."""
        product = z
        for rows in self.matrices:
            product = [_dot(row, product) for row in rows]
        return _combine(self.penalty_unit, product, 1, _times(self.penalties, z))

    def spreads(self) -> "Vector":
        """Return the scales in the features' terms. With no penalty, their standard deviations."""
        n = self.penalty_unit * self.table.n
        return [_root(a, n * unit**2) for a, unit in zip(self.scales, self.units)]

    def depth(self) -> int:
        """Return the binary places by which the gradient has to fall, to be sure of every digit."""
        # Scale A. If no direction then curves less than 2^-flat, z is off by at most 2^flat times
        # the gradient. A determinant of integers is at least 1, so flat is at most the binary
        # digits of all the scales together. A penalty bounds it more tightly.
        bits = list(map(_bit_length, self.scales))
        flat = sum(bits)
        if self.lambda_reg:
            flat = max(_minus(bits, map(_bit_length, self.penalties)))

        # We go on past the smallest float, so that a true 0 ends as 0. Many features cannot
        # afford all that, and allow only for a valley twice as flat as two columns can make.
        affordable = 2**16 // len(bits)
        allowed_for = min(flat, 2 * max(bits))
        depth = min(flat - _LOWEST_PLACE, max(allowed_for, affordable))

        # The intercept takes each coefficient's error times its mean, up to 2^far spreads.
        ratios = [self.penalty_unit * m * m // a for m, a in zip(self.means, self.scales)]
        far = _bit_length(max(ratios)) // 2
        return depth + far + 2 * _DIGITS


def _is_one_value(x: "Column", noise: float) -> bool:
    """Is this plainly one value, rounded in a few ways, so that its coefficient can be 0?"""
    # Ints, or values that mostly differ as timestamps do, may be real. _check_directions decides.
    return max(x) - min(x) <= noise and int not in map(type, x) and len(set(x)) <= (len(x) + 1) / 2


def _centred_integers(values: "Column", should_centre: bool) -> "tuple[Ints, int, int]":
    """Return values - mean and the mean, as integers over one unit, and that unit."""
    integers, unit = _integers(values)
    n, total = (len(values), sum(integers)) if should_centre else (1, 0)
    return [n * value - total for value in integers], total, n * unit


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
        affordable = max(2**15 // len(coef), 256)  # Many features start with few, for speed.
        self.places = min(depth + self.bits, affordable)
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

        # Following the gradient alone would zigzag across a narrow valley. With just this much
        # of the last direction kept, no step undoes an earlier one.
        momentum = _dot(self.gradient, scaled) // self.slope if self.slope else 0
        direction = _combine(1, scaled, momentum, self.direction)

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

        # rate = slope / curvature. The unit becomes finer, so that this is a long integer.
        finer = 1 << max(self.places + _bit_length(curvature) - _bit_length(slope), 0)
        self.slope = slope * finer
        rate = self.slope // curvature
        self.z = _combine(finer, self.z, -rate, direction)
        self.gradient = _combine(finer, self.gradient, -rate, change)
        self.unit *= finer

        # Over all such directions, d[j]^2 / curvature adds up to the inverse of A at [j][j].
        for j, (d, size) in enumerate(zip(direction, self.valley.scales)):
            self.inflation[j] += _divide(d * d * size, curvature)

        # Unrounded, it would arrive in a step for each feature, or each row if those are fewer.
        # After twice as many, start afresh with more places.
        self.steps += 1
        if self.steps % (2 * min(len(direction), self.valley.table.n)) == 0:
            self.places *= 2
            self.slope = 0

    def loss(self) -> float:
        valley, z, unit = self.valley, self.z, self.unit
        loss = _dot(z, self.gradient) - _dot(z, valley.b) * unit + valley.c * unit**2
        return _divide(loss, valley.penalty_unit * valley.table.n * (valley.y_unit * unit) ** 2)

    def w(self) -> "Exact":
        """Return Part 1's w: any intercept, then the coefficients."""
        valley = self.valley
        w = _times(self.z, valley.units)
        if valley.fit_intercept:
            w.insert(0, valley.y_mean * self.unit - _dot(self.z, valley.means))
        return w, valley.y_unit * self.unit


def _check_directions(valley: _Valley, inflation: "Vector") -> None:
    """Refuse a descent that has followed columns which cancel, but for their noise."""
    if valley.lambda_reg:
        return

    # The inflation that it has met gives Part 3's worst case, though maybe not all of it. So from
    # half the limit up, the rule itself is asked.
    table = valley.table
    sway = 0.0
    for noise, spread, value in zip(valley.noise, valley.spreads(), inflation):
        if noise and spread:
            sway += noise / spread * value * noise / spread
    if sway > 0.5 or _may_be_cut(table, inflation):
        if len(inflation) + valley.fit_intercept > table.n:
            raise SingularMatrixError("some rows or columns agree but for rounding; set lambda_reg")
        if len(inflation) > _MOST_FEATURES:
            raise SingularMatrixError(_dependent(_coef_names(table.names), inflation))
        weights: Column = [1] * table.n
        sums = _sum_rows(table, valley.y, weights, degree=0)
        _check_rows(_solve(sums, 0, valley.fit_intercept), table, weights)


# ---- The classroom loop --------------------------------------------------------------


def _classroom_descent(valley: _Valley, run: _Run, learning_rate: float) -> "tuple[Exact, bool]":
    """Run Part 1's descend on the features as they are. Return w, and whether it has arrived."""
    loop = _Classroom(valley)
    steps = loop.steps(learning_rate)
    w, loss = next(steps)
    leeway = math.sqrt(_EPSILON) * loss  # Rounding alone may raise the loss a little.
    ask_below = 2 * loop.tolerance
    is_still = is_growing = False
    for next_w, next_loss in steps:
        # A step is the gradient times the rate. A small one proves nothing, but a large one saves
        # asking the exact descent.
        steepness = loop.steepness(_minus(next_w, w)) / learning_rate
        if steepness <= ask_below:
            if loop.is_near(w):
                return _integers(w), True
            ask_below = steepness / 2
        if is_still or run.is_over() or (is_growing and not run.is_capped):
            break
        is_still = next_w == w
        is_growing = next_loss > loss + leeway
        w, loss = next_w, next_loss
        run.record(loss)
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
        if (
            not valley.fit_intercept
        ):  # With its mirror image beside each row, the intercept stays 0.
            columns = [[sign * value for value in x for sign in (1, -1)] for x in columns]
        X, y = _transposed(columns[:-1]), columns[-1]
        try:
            for fit, loss in descend(X, y, learning_rate, valley.lambda_reg):
                yield [fit.intercept_] * valley.fit_intercept + fit.coef_, loss
        except ValueError:
            return

    def steepness(self, gradient: "Vector") -> float:
        """Return the largest entry of a gradient, in the units of y."""
        return max([abs(g) / size for g, size in zip(gradient, self.sizes)])

    def predict(self, w: "Vector") -> "Vector":
        return [_dot(row, w) for row in zip(*self.columns)]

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
        # flatness / (2 * rate) steps to shrink its error e-fold, and stalls as many roundings away.
        # Along the axis of a coefficient the flatness is reach^2, and of the intercept 1 + lever^2.
        valley = self.valley
        inflation = _default_descent(valley, [0] * len(valley.b), _Run()).inflation
        reach = [math.sqrt(max(v, 1)) / (s or _TINY) for v, s in zip(inflation, valley.spreads())]
        lever = _dot(reach, [_divide(abs(m), u) for m, u in zip(valley.means, valley.units)])
        flatness = int(valley.fit_intercept) + lever * lever + _dot(reach, reach)
        patience = min(_MOST_STEPS / _DIGITS, self.tolerance / self.y_size / _EPSILON)
        if (
            flatness <= 2 * float(rate) * patience
        ):  # which is the most steps that an e-fold may take
            return "try learning_rate=%s, or None" % rate
        return (
            "a rate of %s is stable, but no fixed rate is sure to arrive; standardise X and y, or"
            " use learning_rate=None" % rate
        )


# ======================================================================================
# Part 6. Inference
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
        reach = _t_quantile(level, df)
        self._level = _number(level)
        self._is_centred = fit.fit_intercept or _makes_ones(fit)
        self.n = fit.sums.n
        self.df_residual = df
        self.residual_std_error = scatter.sigma

        start = 0 if fit.fit_intercept else 1
        self.names = (["(Intercept)"] + _given_names(fit, names))[start:]
        self.estimates = ([fit.intercept] + fit.coef)[start:]
        self.std_errors = [scatter.std_error(row[j], 1) for j, row in enumerate(fit.inverse.rows)]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [_ratio(b, error) for b, error in pairs]
        self.p_values = [_tail(abs(t), 1, df) for t in self.t_values]
        self.conf_int = [(b - reach * error, b + reach * error) for b, error in pairs]
        self.covariance = scatter.covariance()
        self.vif = fit.variance_inflation(self._is_centred)

        overall = scatter.overall_fit(self._is_centred)
        self.r_squared, self.adj_r_squared, self.f_statistic, self.f_p_value = overall

    def __setstate__(self, state: "State") -> None:
        self.__dict__.update(state)
        old = self.__dict__.pop("_fit", None)
        if old:  # A pickle of 0.1.0 has its fit, and lacks three fields.
            sums, self._is_centred = _restored_sums(old.sums), old.settings.fit_intercept
            fit = _solve(sums, 0, self._is_centred)
            self.covariance = _Scatter(fit).covariance()
            self.vif = fit.variance_inflation(self._is_centred)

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


def _makes_ones(fit: _SolvedFit) -> bool:
    """Do the user's own columns hold an intercept: a column of ones, or some that add up to it?"""
    # Fit the ones by them, and see what is left over.
    sums = fit.sums
    XtX = _square(sums.products[:-1])  # with the ones first
    mix, unit = fit.inverse.solve(XtX[0][1:])
    leftover = _quadratic(XtX, [-unit] + mix)
    if _root(leftover, unit**2) == 0:  # Below the floats, it is only the mix's rounding.
        return True

    # It may be their noise. But that of powers cancels, and that of a dwarfing row is harmless.
    noise = 0
    for count, row, share in zip(sums.inexact, sums.products[1:], mix):
        noise += _noise(count, sums.n) * row[-1] * share**2
    return leftover * sums.n * _NOISE_UNIT <= noise and not (sums.degree or sums.cleared)


def _show(value: float, error: float, decimals: int) -> str:
    """Return the value to so many digits, or to more if it takes more to show its error."""
    if not error > _EPSILON * abs(value):  # It is NaN, or too small to show.
        return _rounded(value, _DECIMALS)
    needed = 1  # to reach the error's first digit
    while abs(value) > error:
        needed += 1
        error *= 10
    wanted = min(max(decimals, needed + 2), _DECIMALS)
    return _rounded(value, max(wanted, needed))


def _aligned(cells: "list[list[str]]") -> "list[str]":
    """Return the lines of a table: the first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*cells)]
    layout = "%%-%ds" % widths[0] + "".join(["  %%%ds" % width for width in widths[1:]])
    return [layout % tuple(row) for row in cells]


class _Scatter:
    """What the residuals of a fit say about the noise: rss, df and sigma."""

    def __init__(self, fit: _SolvedFit) -> None:
        if fit.lambda_reg:
            raise ValueError("a penalty biases the fit, so errors would mislead; set lambda_reg=0")
        fit.sums.check_not_decayed()
        self.fit = fit
        self.df = fit.sums.n - len(fit.w)

        # A residual is [1, x, y] . [-w, 1], so the sums hold rss already. It comes out as an
        # integer over sums.unit * fit.unit^2.
        w = fit.w if fit.fit_intercept else [0] + fit.w
        rss = _quadratic(_square(fit.sums.products), w + [-fit.unit])
        if rss < 0:
            raise ValueError(_NEVER_ADDED)
        is_perfect = _root(rss, fit.unit**2) == 0  # Below the floats, it is only w's rounding.
        self.rss = 0 if is_perfect else rss
        self.sigma = _root(self.rss, self.df * fit.sums.unit * fit.unit**2)
        self.divisor = self.df * fit.inverse.unit * fit.unit**2  # makes rss * inverse a variance

    def std_error(self, spread: int, unit: int) -> float:
        """Return that of x . w, given spread = x' inverse(X'X) x for integers x over `unit`."""
        return _root(self.rss * spread, self.divisor * unit**2)

    def covariance(self) -> "Rows":
        """Return sigma^2 * inverse(X'X)."""
        rows = self.fit.inverse.rows
        return [[_divide(self.rss * value, self.divisor) for value in row] for row in rows]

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
        n = fit.sums.products[0][0]
        with_y = fit.sums.products[-1]
        sum_y = with_y[0] if is_centred else 0
        total = (n * with_y[-1] - sum_y**2) * fit.unit**2
        rss = n * self.rss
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
    _check_order(X, sample_weight)
    fit = scatter.fit
    reach = _t_quantile(level, scatter.df)
    _require(str(kind) in ("prediction", "confidence"), "kind", kind, "prediction or confidence")
    if kind == "prediction" and fit.sums.n_weighted and sample_weight is None:
        raise ValueError("the fit is weighted, so pass the new rows' sample_weight too")
    if table.n == 0:
        return []
    if not (sample_weight is None or _is_sequence(sample_weight)):
        sample_weight = [sample_weight] * table.n

    intervals = []
    for (x, unit), weight in zip(fit.exact_rows(table), table.weights(sample_weight)):
        middle = _finite(_divide(_dot(x, fit.w), unit * fit.unit))
        error = scatter.std_error(_quadratic(fit.inverse.rows, x), unit)
        if kind == "prediction":  # A new y brings its own variance, sigma^2 / weight.
            error = _hypot(error, scatter.sigma / math.sqrt(weight)) if weight else _INF
        intervals.append((middle - reach * error, middle + reach * error))
    return intervals


def _hypot(a: float, b: float) -> float:
    """Return sqrt(a^2 + b^2), which boards lack."""
    return _rms([a, b]) * math.sqrt(2)


def _given_names(fit: _ExactFit, names: "Any") -> "list[str]":
    """Name the coefficients, from a name for each of them or for each feature."""
    names = fit.names if names is None else _as_list(names, "names")
    if len(names) != len(fit.coef):
        _check_lengths("names", len(names), "a row of X", len(fit.names))
    return _coef_names(names, len(fit.coef))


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
    _require(0 < _read_setting(level) < 1, "level", level, "between 0 and 1")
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
# Part 7. Diagnostics
# ======================================================================================
#
# A row pulls its own prediction towards its y, by a share that is called its leverage:
#
#     leverage = weight * x' inverse(X'X) x
#
# So a bad row can hide its residual. A fit without that row would show it, and needs no solving:
#
#     its error at the row = residual / (1 - leverage)
#     its rss = rss * (1 - blame),   blame = weight * residual^2 / ((1 - leverage) * rss)
#
#     studentized residual^2 = (df - 1) * blame / (1 - blame)
#     Cook's distance = df * blame * leverage / ((1 - leverage) * unknowns)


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

    def __init__(self, scatter: "_Scatter", X: "Any", y: "Any", sample_weight: "Any") -> None:
        fit = scatter.fit
        _check_order(X, y, sample_weight)
        table, y_table = _Table(X), _Table(y, "y")  # The digits of y's floats matter here too.
        y, weights = table.beside(y_table.only_column(), "y"), table.weights(sample_weight)
        _check_features(fit.names, table.labels)
        held, given = fit.sums, _sum_rows(table, y, weights, fit.sums.degree).reduce()
        if (given.n, given.products, given.unit) != (held.n, held.products, held.unit):
            raise ValueError("these are not the fitted rows; pass them all, with the same weights")

        (
            self.residuals,
            self.leverage,
            self.studentized_residuals,
            self.cooks_distance,
            self.leave_one_out_errors,
        ) = _transposed(_influence(scatter, table, y, weights))

        # sum((a weighted residual - the one before)^2) / rss
        weighted = [e * math.sqrt(weight) for e, weight in zip(self.residuals, weights) if weight]
        changes = _minus(weighted, weighted[:1] + weighted[:-1])
        self.durbin_watson = _ratio(_rms(changes), _rms(weighted)) ** 2

        # If the residuals are only rounding, the fit is as good as perfect: no row stands out.
        rounding = _rounding_residuals(fit, table, y, y_table.digits[0])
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
            cells.append([str(row)] + [_rounded(column[row], 4) for column in columns])
        return (
            "\n".join(_aligned(cells)) + "\n---\nDurbin-Watson: " + _rounded(self.durbin_watson, 4)
        )


def _influence(
    scatter: "_Scatter", table: _Table, y: "Column", weights: "Column"
) -> "Iterator[Vector]":
    """Yield each row's measures, in the order of the lists of _Diagnostics."""
    # Leverage and blame can lie very near 1. To tell that from 1 itself they stay in integers,
    # and each column of the inverse is solved for as finely as w was.
    fit, df = scatter.fit, scatter.df
    solutions = [fit.inverse.solve(column) for column in _identity(len(fit.w))]
    inverse = [column for column, _ in solutions]
    _, inverse_unit = solutions[0]

    for (x, x_unit), row_y, row_weight in zip(fit.exact_rows(table), y, weights):
        (observed, weight), unit = _integers([row_y, row_weight])
        residual = observed * x_unit * fit.unit - _dot(x, fit.w) * unit
        residual_unit = unit * x_unit * fit.unit

        # Over the unit `one`, these are the leverage and 1 - leverage. If that is too small for
        # a float, it is only the rounding of the inverse.
        one = unit * inverse_unit * x_unit**2
        leverage = weight * fit.sums.unit * _quadratic(inverse, x)
        free = one - leverage if _divide(one - leverage, one) else 0

        # The top and the bottom of blame, with their units cleared. `rest` is 1 - blame.
        own_rss = weight * fit.sums.unit * residual**2 * one
        all_rss = scatter.rss * unit * (unit * x_unit) ** 2 * free
        blame, rest = _divide(own_rss, all_rss), _divide(all_rss - own_rss, all_rss)
        t = math.sqrt(_ratio((df - 1) * blame, max(rest, 0))) if df > 1 else _NAN
        yield [
            _divide(residual, residual_unit),
            _divide(leverage, one),
            -t if residual < 0 else t,
            df * blame * _divide(leverage, free * len(x)),
            _divide(residual * one, residual_unit * free),
        ]


def _rounding_residuals(
    fit: _SolvedFit, table: _Table, y: "Column", y_digits: int
) -> "Iterator[float]":
    """Yield the residual that a few roundings of its floats could give each row."""
    for row, observed, (x, unit) in zip(zip(*table.columns), y, fit.exact_rows(table)):
        # One rounding is a share 2^-digits of a term, and we allow for 4.
        terms = [4 * term for term in _times(x, fit.w)]
        unit *= fit.unit

        # y may have been rounded as a sum of such terms, though by no more than its noise.
        size = _divide(sum(map(abs, terms)), unit << y_digits)
        rounding = min(size, _noise_size([observed], y_digits))
        effects = terms[-len(fit.coef) :]
        if fit.degree:  # An error in x moves x^k by k times as large a share.
            effects = [_dot(effects, range(1, fit.degree + 1))]
        for effect, value, digits in zip(effects, row, table.digits):
            if _inexact_values([value], digits):
                rounding += _divide(abs(effect), unit << digits)
        yield rounding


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
    model: "_Model | None" = None,
    title: "str | None" = "",
    xlabel: "str | None" = None,
    ylabel: "str | None" = None,
) -> str:
    """Return SVG of the points, the fit and R^2; for several features, predicted against observed.

    The labels default to the names of Series and columns.
    """
    _require(model is None or isinstance(model, _Model), "model", model, "a linreg model")
    y_name = str(y.columns[0]) if _is_frame(y) and len(y.columns) else _series_name(y)
    table, y, _ = _read_rows(X, y)
    fit = model._fitted() if model else None
    _check_features(fit.names if fit else table.names, table.labels)
    if _coef_names([y_name]) != [y_name]:  # It has no name, or only a number.
        y_name = None

    if fit and len(fit.names) > 1:
        x, heights = y, fit.predict(table)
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
    r_squared = ""
    if fit and min(y) < max(y):
        score = r2_score(y, fit.predict(table))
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


def _faithful_equation(fit: _FloatFit, table: _Table, y: "Column", x_axis: "_Axis") -> str:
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

    # A term that moves y by far less than that is only rounding, and is left out.
    kept = [j for j in range(len(w)) if abs(w[j]) * largest[j] > allowed * _EPSILON**0.25]
    for decimals in range(3, _DECIMALS + 1):  # With fewer than 3, even 250 would be 2.5e+02.
        errors = [abs(float(_rounded(wj, decimals)) - wj) + _EPSILON * abs(wj) for wj in w]
        if _dot(errors, largest) <= allowed:
            text = _equation([w[j] for j in kept], [labels[j] for j in kept], decimals)
            return text if len(text) <= 78 else ""  # as many letters as fit beside R^2
    return ""


def _counted_from(origin: float, fit: _FloatFit) -> "Vector":
    """Return the intercept and the coefficients of a fit to one x, in terms of x - origin."""
    # By Taylor's formula, that of power k is the k-th derivative at the origin, over k!.
    at = _Table([origin])
    w = fit.predict(at) + fit.coef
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
        step = min([s for s in (1, 2, 5, 10, 20, 50, 100) if 7 * s * size >= (high - low) * scale])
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
    point = len(text) + power  # so many digits come before the point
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
    _check_order(X, y)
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
        rounding = math.ldexp(4, -_float_digits(test_size))  # which must not cost a further row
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
