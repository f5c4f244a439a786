"""Linear regression in one file that imports only math. Copy it and import it.

>>> model = LinearRegression().fit([[2, 2], [4, 5], [7, 8]], [9, 17, 26])
>>> model.intercept_, model.coef_
(3.0, [1.0, 2.0])
>>> model.predict([[10, 11], [13, 14]])
[35.0, 44.0]
"""

# These are the textbook formulas, without their rounding errors. Every model looks for
#
#     prediction = intercept + coef[0] * x0 + coef[1] * x1 + ...
#
# with the least
#
#     loss = mean((y - prediction)^2) + lambda_reg * sum(coef^2)
#
# The subject                                    The machinery
#   1. A line from two means                       6. How sure is the fit
#        SimpleLinearRegression                    7. The plot
#   2. Matrices and Gauss-Jordan                        plot
#        Matrix                                    8. Exact sums, and saving them
#   3. The normal equation                         9. Exact and wide numbers
#        LinearRegression, PolynomialRegression   10. Care with floats
#   4. Gradient descent                           11. Input checks
#        LinearRegressionGD                            NotFittedError, SingularMatrixError,
#   5. Judging a model                                 ConvergenceError
#        four metrics, train_test_split           12. What differs between Pythons
#
# Two helpers turn up everywhere: _dot(a, b) is a[0]*b[0] + a[1]*b[1] + ..., and
# _Table(X) checks the input and holds its columns. X' is the transpose of X. Only public
# names have docstrings, since those cost memory on a microcontroller and comments do not.

import math

__version__ = "0.1.0"

TYPE_CHECKING = False
if TYPE_CHECKING:  # Only a type checker runs this.
    from typing import Any, Callable, Self

    Floats = list[float]
    Ints = list[int]
    Rows = list[list[Any]]
    Interval = tuple[float, float]
    Exact = tuple[Ints, int]  # integers, and the power of two that they are over
    Names = list[Any]  # a name for each feature, or None for each


class _Model:
    # What every model does once it is fitted.

    _SETTINGS: "tuple[str, ...]" = ()
    _fit: "_Line | _Solution | None" = None

    @property
    def coef_(self) -> "Floats":
        """The coefficients, in the order of the features."""
        return list(self._fitted().coef)

    @property
    def intercept_(self) -> float:
        """The prediction where every feature is 0."""
        return self._fitted().intercept

    def predict(self, X: "Any") -> "Any":
        """Return a list of predictions, or one float for one number."""
        if _is_sequence(X):
            return self._fitted().predict(_Table(X))
        return self.predict([X])[0]

    def score(self, X: "Any", y: "Any") -> float:
        """Return the r2_score of the predictions for X."""
        return r2_score(y, self.predict(X))

    def _fitted(self) -> "_Line | _Solution":
        if self._fit is None:
            raise NotFittedError(_NOT_FITTED)
        return self._fit

    def __sklearn_is_fitted__(self) -> bool:
        return self._fit is not None

    def __repr__(self) -> str:
        settings = ["%s=%r" % (name, getattr(self, name)) for name in self._SETTINGS]
        call = "%s(%s)" % (type(self).__name__, ", ".join(settings))
        return call if self._fit is None else "<%s: %s>" % (call, _equation(self._fit))


# ======================================================================================
# 1. A line from two means
# ======================================================================================


class SimpleLinearRegression(_Model):
    """The best straight line through points (x, y).

    >>> line = SimpleLinearRegression().fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> line.slope, line.intercept, line.predict(6)
    (0.6, 2.2, 5.8)
    """

    def fit(self, X: "Any", y: "Any") -> "Self":
        """Fit the line to one feature X, and return the model."""
        table = _Table(X)
        x, y = _Centred(table.only_column()), _Centred(table.beside(y))
        dx, dy = x.deviations, y.deviations

        # The best line passes through the point of means, with
        #
        #     slope = sum(dx * dy) / sum(dx * dx),   dx = x - mean(x),  dy = y - mean(y)
        #
        sxy, sxx = _dot(dx, dy), _dot(dx, dx)
        _check_slope(x, y, sxy, sxx)
        slope = sxy / sxx
        intercept = y.mean - slope * x.mean

        self._fit = _Line(table.names, [slope], intercept, [x], y.mean)
        return self

    @property
    def slope(self) -> float:
        """How much y rises when x rises by 1."""
        return self.coef_[0]

    @property
    def intercept(self) -> float:
        """The height of the line at x = 0."""
        return self.intercept_


# ======================================================================================
# 2. Matrices and Gauss-Jordan
# ======================================================================================


class Matrix:
    """A small matrix of ints, floats or Fractions, given as a list of rows.

    >>> Matrix([[4, 7], [2, 6]]).inverse()
    Matrix([[0.6, -0.7], [-0.2, 0.4]])
    >>> Matrix([[0, 2], [4, 1]]).solve([6, 11])
    [2.0, 3.0]
    """

    def __init__(self, rows: "Any") -> None:
        columns = _Table(rows, "Matrix", _entry).columns
        self.rows: Rows = list(map(list, zip(*columns)))

    @classmethod
    def identity(cls, n: int) -> "Matrix":
        """Return the n by n identity."""
        return cls([int(i == j) for j in range(n)] for i in range(n))

    @property
    def shape(self) -> "tuple[int, int]":
        """(rows, columns)"""
        return len(self.rows), len(self.rows[0])

    @property
    def T(self) -> "Matrix":
        """The transpose: rows become columns."""
        return Matrix(zip(*self.rows))

    def __getitem__(self, index: "tuple[int, int]") -> "Any":
        i, j = index
        return self.rows[i][j]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Matrix) and self.rows == other.rows

    def __repr__(self) -> str:
        return "Matrix(%r)" % self.rows

    def __add__(self, other: "Matrix") -> "Matrix":
        fits = isinstance(other, Matrix) and self.shape == other.shape
        _require(fits, "the right side", other, "a %d by %d Matrix" % self.shape)
        return Matrix([a + b for a, b in zip(*pair)] for pair in zip(self.rows, other.rows))

    def __sub__(self, other: "Matrix") -> "Matrix":
        return self + other * -1

    def __mul__(self, scalar: "Any") -> "Matrix":
        _require(not _is_sequence(scalar), "a factor", scalar, "a number (for matrices, use @)")
        return Matrix([value * scalar for value in row] for row in self.rows)

    __rmul__ = __mul__

    def __matmul__(self, other: "Any") -> "Any":
        # Entry (i, j) of a product is row i of the left, dot column j of the right.
        right, is_flat = _right_side(other, self.shape[1])
        columns = right.T.rows
        product = Matrix([_dot(row, column) for column in columns] for row in self.rows)
        return product.T.rows[0] if is_flat else product

    def inverse(self) -> "Matrix":
        """Return the matrix x with self @ x == identity."""
        x: Matrix = self.solve(Matrix.identity(len(self.rows)))
        return x

    def solve(self, b: "Any") -> "Any":
        """Return x with self @ x == b: a Matrix for a Matrix, a list for a flat list."""
        n = len(self.rows)
        _require(self.shape == (n, n), "the shape", self.shape, "square")
        right, is_flat = _right_side(b, n)
        rows = [left + extra for left, extra in zip(self.rows, right.rows)]
        x = Matrix(_solve_without_rounding(rows))  # picks the numbers for _gauss_jordan
        return x.T.rows[0] if is_flat else x


def _gauss_jordan(rows: "Rows") -> "Rows":
    # Turn the rows of [A | b] into those of [I | x], and return the rows of x.
    #
    # Each row is an equation. Swapping two, dividing one by a number, or taking a multiple
    # of one from another leaves the solution as it was. Round k uses these three steps to
    # leave unknown k in equation k alone.
    n = len(rows)
    for k in range(n):
        # Swap up the largest entry of column k. A small pivot would magnify any error.
        best = max(range(k, n), key=lambda i: abs(rows[i][k]))
        rows[k], rows[best] = rows[best], rows[k]
        pivot = rows[k][k]
        if pivot == 0:
            raise SingularMatrixError(_SINGULAR)

        # Divide its row by the pivot. Left of column k there are only zeros by now.
        pivot_row = [value / pivot for value in rows[k][k:]]
        rows[k][k:] = pivot_row

        # Clear column k from every other row.
        for row in rows[:k] + rows[k + 1 :]:
            factor = row[k]
            row[k:] = [value - factor * p for value, p in zip(row[k:], pivot_row)]
    return [row[n:] for row in rows]


# ======================================================================================
# 3. The normal equation
# ======================================================================================
#
# Put a column of ones before the features in X, and let w = [intercept] + coef. The
# predictions are then X w, and the loss is least where its gradient is zero:
#
#     (X'X + n * lambda_reg * P) w = X'y
#
# P is the identity, but with 0 in the intercept's place. Each entry of X'X and X'y is a
# sum over the rows, so rows can be added, taken out and merged by adding and subtracting.
# With weights, each row's term is multiplied by its weight, and n is the sum of weights.
#
# In floats this equation loses twice the digits that the data warrant. But a float is an
# integer over a power of two, and Python's integers are exact. So the sums are kept as
# integers, Gauss-Jordan runs on very wide numbers, and w is rounded once, at the end.


def _normal_equation(sums: "_Sums", lambda_reg: float, first: int) -> "tuple[Matrix, Ints]":
    # Return both sides in integers, from column `first` on: 1 leaves out the ones.
    *products, with_y = sums.square()  # the columns 1, x0, x1, ..., y, each times each
    XtX = Matrix(row[first:-1] for row in products[first:])
    Xty = with_y[first:-1]
    n = products[0][0]
    P = Matrix.identity(len(Xty))
    if first == 0:
        P.rows[0][0] = 0

    # To stay in integers, multiply both sides by the denominator of lambda_reg.
    (numerator,), denominator = _integers([lambda_reg])
    return XtX * denominator + P * (n * numerator), _times(Xty, denominator)


class _Solution:
    # The solved normal equation. Unrounded, the solution is the integers `w` over `unit`.

    def __init__(self, sums: "_Sums", settings: "_Settings") -> None:
        self.sums, self.settings = sums, settings
        self.names = sums.names
        self.first = 0 if settings.fit_intercept else 1

        left, right = _normal_equation(sums, settings.lambda_reg, self.first)
        _check_enough_rows(sums.n, len(right), settings.lambda_reg)
        self.inverse = _Inverse(left)  # Matrix.solve, on wide numbers
        _check_independent(self)
        self.w, self.unit = self.inverse.solve(right)

        self.estimates = _floats(self.w, self.unit)  # the one rounding
        self.intercept, *self.coef = [0.0] * self.first + self.estimates

    def predict(self, table: "_Table") -> "Floats":
        # X w, from the unrounded w: far from x = 0 the terms are huge and nearly cancel.
        predictions = _Record()
        for x, unit in _exact_rows(self, table):
            predictions.append(_divide(_dot(x, self.w), unit * self.unit))
        return _finite(predictions.floats())


class LinearRegression(_Model):
    """The floats nearest to the exact least-squares solution. lambda_reg is the L2 penalty.

    >>> model = LinearRegression().fit([1, 2, 3], [2, 4, 5])
    >>> model.partial_fit([4, 5], [4, 5]).coef_
    [0.6]
    """

    _SETTINGS: "tuple[str, ...]" = ("lambda_reg", "fit_intercept")
    _sums: "_Sums | None" = None

    def __init__(self, lambda_reg: float = 0.0, fit_intercept: bool = True) -> None:
        self.lambda_reg = lambda_reg
        self.fit_intercept = fit_intercept

    def fit(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Fit these rows alone. A weight multiplies its row's squared residual."""
        sums = _sum_rows(self, X, y, sample_weight)
        self._fit = _Solution(sums, _Settings(self))
        self._sums = sums
        return self

    def partial_fit(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Add rows, without keeping them. Solving waits until a result is asked for."""
        return self._add(_sum_rows(self, X, y, sample_weight))

    def forget(self, X: "Any", y: "Any", sample_weight: "Any" = None) -> "Self":
        """Take out rows that were added with the very same values and weights."""
        remaining = self._held().plus(_sum_rows(self, X, y, sample_weight), -1)
        if not remaining.is_possible():
            raise ValueError(_NEVER_ADDED)
        self._sums, self._fit = remaining, None
        return self

    def merge(self, other: "LinearRegression") -> "Self":
        """Add the rows of another model that has the same settings and features."""
        if not isinstance(other, LinearRegression) or _Settings(self).key != _Settings(other).key:
            raise ValueError("cannot merge %r into %r; use the same settings" % (other, self))
        return self._add(other._sums) if other._sums else self

    def summary(self, level: float = 0.95, names: "Any" = None) -> "_Summary":
        """Return standard errors, p-values and intervals, which print as a table."""
        return _Summary(self._fitted(), level, names)

    def predict_interval(
        self, X: "Any", level: float = 0.95, kind: str = "prediction", sample_weight: "Any" = None
    ) -> "list[Interval]":
        """Return (low, high) for a new y at each row; with kind="confidence", for the mean y."""
        table = _Table(X if _is_sequence(X) else [X])
        return self.summary(level)._intervals(table, kind, sample_weight)

    def to_dict(self) -> "dict[str, Any]":
        """Return the whole model as a dict that is safe for JSON."""
        return _save(self._held(), _Settings(self))

    @classmethod
    def from_dict(cls, d: "dict[str, Any]") -> "Self":
        """Return the model that to_dict saved, ready for more rows."""
        model = cls()
        model._sums = _load(d, model)
        return model

    def _add(self, sums: "_Sums") -> "Self":
        self._sums = self._sums.plus(sums) if self._sums else sums
        self._fit = None
        return self

    def _held(self) -> "_Sums":
        if self._sums is None:
            raise NotFittedError(_NOT_FITTED)
        return self._sums

    def _fitted(self) -> "_Solution":
        settings = _Settings(self)
        if not isinstance(self._fit, _Solution) or self._fit.settings.key != settings.key:
            self._fit = _Solution(self._held(), settings)
        return self._fit

    def __sklearn_is_fitted__(self) -> bool:
        return self._sums is not None and self._sums.n > 0


class PolynomialRegression(LinearRegression):
    """LinearRegression on the powers of one feature. coef_[k] belongs to x^(k + 1).

    >>> PolynomialRegression(2).fit([0, 1, 2, 3], [1, 6, 17, 34]).coef_
    [2.0, 3.0]
    """

    _SETTINGS = ("degree", "lambda_reg", "fit_intercept")

    def __init__(
        self, degree: int = 2, lambda_reg: float = 0.0, fit_intercept: bool = True
    ) -> None:
        super().__init__(lambda_reg, fit_intercept)
        self.degree = degree


# ======================================================================================
# 4. Gradient descent
# ======================================================================================
#
# With w and the column of ones as above, the slope of the loss along w[j] is
#
#     gradient[j] = 2 * mean(x[j] * errors) + 2 * penalty[j] * w[j]
#
# where x[j] is column j, errors = predictions - y, and penalty[j] is lambda_reg, or 0 for
# the intercept. The gradient points uphill, so we step against it until it vanishes.


class LinearRegressionGD(_Model):
    """Gradient descent. It picks its own steps; with a learning_rate it is the classroom loop.

    >>> model = LinearRegressionGD().fit([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])
    >>> round(model.coef_[0], 9), model.converged_
    (0.6, True)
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

    def fit(self, X: "Any", y: "Any", callback: "Callable[..., Any] | None" = None) -> "Self":
        """Descend from zeros. callback(iteration, loss) follows each step; True stops the run."""
        table = _Table(X)
        run = _Run(table, table.beside(y), _Settings(self), callback)
        self._fit = run.line(_descend(run))
        self.loss_history_ = run.losses.floats()
        self.n_iter_ = len(self.loss_history_)
        self.converged_ = run.converged
        return self


def _descend(run: "_Run") -> "Floats":
    # Walk downhill until the run says to stop, and return w.
    columns, y, penalties = run.columns, run.y, run.penalties  # scaled, by default
    n, learning_rate = len(y), run.settings.learning_rate
    w = direction = [0.0] * len(columns)
    errors = [0.0 - observed for observed in y]  # as every prediction starts at 0
    last_gradient = [_INF]  # so that the first step has no momentum
    while True:
        shrinkage = [penalty * wj for penalty, wj in zip(penalties, w)]
        gradient = [2 * _dot(x, errors) / n + 2 * s for x, s in zip(columns, shrinkage)]
        loss = _dot(errors, errors) / n + _dot(shrinkage, w)
        if run.should_stop(loss, gradient):
            return w

        if learning_rate:  # The classroom step.
            w = _step(w, learning_rate, gradient)
            predictions = _predictions(columns, w)
            errors = [predicted - observed for predicted, observed in zip(predictions, y)]
            continue

        # The default step, known as conjugate gradients. Plain descent zigzags across a
        # narrow valley. With just this much momentum, no step undoes an earlier one:
        #
        #     momentum = |gradient|^2 / |last gradient|^2
        #
        momentum = _dot(gradient, gradient) / _dot(last_gradient, last_gradient)
        direction = [g + momentum * d for g, d in zip(gradient, direction)]
        last_gradient = gradient

        # Along that direction the loss is a parabola, so we can step to its lowest point:
        #
        #     rate = gradient . direction / curvature
        #     curvature = 2 * (mean(change^2) + sum(penalty * direction^2)),  change = X direction
        #
        change = _predictions(columns, direction)
        curvature = 2 * (_dot(change, change) / n + _dot(penalties, [d * d for d in direction]))
        rate = _dot(gradient, direction) / curvature

        # The errors take the same step. Working them out afresh would bury the small, late
        # steps under the rounding of the large predictions.
        w, errors = _step(w, rate, direction), _step(errors, rate, change)


def _predictions(columns: "Rows", w: "Floats") -> "Floats":
    # Return X w = w[0] * x[0] + w[1] * x[1] + ..., a column at a time.
    totals = [0.0] * len(columns[0])
    for wj, x in zip(w, columns):
        totals = _step(totals, -wj, x)
    return totals


def _step(start: "Floats", rate: float, direction: "Floats") -> "Floats":
    # Return start - rate * direction.
    return [s - rate * d for s, d in zip(start, direction)]


# ======================================================================================
# 5. Judging a model
# ======================================================================================
#
# _residuals gives y and the errors as integers over one unit, so these sums are exact too.
# _divide(a, b) is a / b and _root(a, b) is sqrt(a / b), for integers of any size.


def mean_squared_error(y_true: "Any", y_pred: "Any") -> float:
    """Return mean((y_true - y_pred)^2)."""
    _, errors, unit = _residuals(y_true, y_pred)
    return _divide(_dot(errors, errors), len(errors) * unit**2)


def root_mean_squared_error(y_true: "Any", y_pred: "Any") -> float:
    """Return sqrt(mean((y_true - y_pred)^2))."""
    _, errors, unit = _residuals(y_true, y_pred)
    return _root(_dot(errors, errors), len(errors) * unit**2)


def mean_absolute_error(y_true: "Any", y_pred: "Any") -> float:
    """Return mean(abs(y_true - y_pred))."""
    _, errors, unit = _residuals(y_true, y_pred)
    return _divide(sum(map(abs, errors)), len(errors) * unit)


def r2_score(y_true: "Any", y_pred: "Any") -> float:
    """Return 1 for perfect predictions, and 0 for those no better than the mean."""
    # R^2 = (total - unexplained) / total, with both sums of squares multiplied by n:
    #
    #     total = sum((y - mean(y))^2) = sum(y^2) - sum(y)^2 / n
    #
    y, errors, _ = _residuals(y_true, y_pred)
    total = len(y) * _dot(y, y) - sum(y) ** 2
    unexplained = len(y) * _dot(errors, errors)
    return _divide(total - unexplained, total)


def train_test_split(
    X: "Any", y: "Any", test_size: float = 0.25, random_state: int = 0
) -> "tuple[list[Any], list[Any], list[Any], list[Any]]":
    """Shuffle the rows, alike on any Python, and return X_train, X_test, y_train, y_test."""
    X, y = _as_list(X, "X"), _as_list(y, "y")
    _check_lengths("X", len(X), "y", len(y))
    n_test = _test_rows(test_size, len(X))
    state = _whole("random_state", random_state, 0)

    # Fisher and Yates's shuffle: give each place, from the last, one of the rows still left.
    # The random numbers come from Knuth's 64-bit linear congruential generator.
    order = list(range(len(X)))
    for i in range(len(X) - 1, 0, -1):
        state = (state * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        j = state * (i + 1) >> 64
        order[i], order[j] = order[j], order[i]

    X, y = [X[i] for i in order], [y[i] for i in order]
    return X[n_test:], X[:n_test], y[n_test:], y[:n_test]


# That is the whole subject. The rest of the file is machinery.

# ======================================================================================
# 6. How sure is the fit
# ======================================================================================
#
# Take y to be the true line plus independent normal noise. The residuals estimate the
# noise, and the inverse of X'X tells how much of it reaches the estimates:
#
#     sigma^2 = rss / df,   rss = sum(residuals^2),   df = rows - terms
#     variance of x . w = sigma^2 * x' inverse(X'X) x,   for any row x


class _Summary:
    # The statistics of a fit. Lists have the intercept first; what is undefined is NaN.

    def __init__(self, fit: _Solution, level: float, names: "Any") -> None:
        if fit.settings.lambda_reg:
            raise ValueError("a penalty biases the fit, so errors would mislead; set lambda_reg=0")
        self._level = _number(level)
        _require(0 < self._level < 1, "level", level, "between 0 and 1")
        names, k = fit.names if names is None else _as_list(names, "names"), len(fit.coef)
        if len(names) != k:
            _check_lengths("names", len(names), "a row of X", len(fit.names))
        self.names = _term_names(names, k)[fit.first :]
        self._fit, self.n = fit, fit.sums.n
        self.df_residual = df = self.n - len(fit.w)
        self._t = _t_quantile(1 - self._level, df) if df else _NAN

        # A residual is [x, y] . [w, -1], so the sums hold rss already. Like `total` below, it
        # is an integer over sums.unit * fit.unit^2.
        products = fit.sums.square()
        self._rss = rss = _quadratic(products, [0] * fit.first + fit.w + [-fit.unit])
        if rss < 0:
            raise ValueError(_NEVER_ADDED)
        self.residual_std_error = _root(rss, df * fit.sums.unit * fit.unit**2)

        # t = estimate / standard error. p is the chance of so large a t if the truth were 0.
        self.estimates = list(fit.estimates)
        self.std_errors = [self._error(row[j], 1) for j, row in enumerate(fit.inverse.rows)]
        pairs = list(zip(self.estimates, self.std_errors))
        self.t_values = [b / error if error else b * _INF for b, error in pairs]
        self.p_values = [_tail(abs(t), 1, df) for t in self.t_values]
        self.conf_int = [self._around(b, error) for b, error in pairs]

        # With k features, and total = sum((y - mean(y))^2), or sum(y^2) without an intercept:
        #
        #     R^2 = explained / total,   explained = total - rss
        #     adjusted R^2 = 1 - (rss / df) / (total / (df + k))
        #     F = (explained / k) / (rss / df)
        #
        total = products[-1][-1] * fit.unit**2
        if fit.settings.fit_intercept:
            total -= (products[-1][0] * fit.unit) ** 2 // products[0][0]
        explained = max(total - rss, 0)
        self.r_squared = _divide(explained, total)
        self.adj_r_squared = _divide(total * df - rss * (df + k), total * df)
        divisor = k * max(rss, 1) if df and total else 0  # A perfect fit overflows to inf.
        self.f_statistic = _divide(explained * df, divisor)
        self.f_p_value = _tail(_root(explained * df, divisor), k, df)

    def _error(self, spread: int, unit: int) -> float:
        # The standard error of x . w, given spread = x' inverse(X'X) x for x over `unit`.
        units = self._fit.inverse.unit * (self._fit.unit * unit) ** 2
        return _root(self._rss * spread, self.df_residual * units)

    def _around(self, middle: float, error: float) -> "Interval":
        return middle - self._t * error, middle + self._t * error

    def _intervals(self, table: "_Table", kind: str, weights: "Any") -> "list[Interval]":
        fit = self._fit
        _require(kind in ("prediction", "confidence"), "kind", kind, "prediction or confidence")
        if kind == "prediction" and fit.sums.n_weighted and weights is None:
            raise ValueError("the fit is weighted, so pass the new rows' sample_weight too")
        intervals = []
        rows = zip(_exact_rows(fit, table), fit.predict(table), table.weights(weights))
        for (x, unit), middle, weight in rows:
            error = self._error(_quadratic(fit.inverse.rows, x), unit)
            if kind == "prediction":  # A new y brings its own variance, sigma^2 / weight.
                error = _norm([error, self.residual_std_error / weight**0.5]) if weight else _INF
            intervals.append(self._around(middle, error))
        return intervals

    def __repr__(self) -> str:
        name = "%%-%ds" % max(map(len, self.names))
        text = name % "" + "     Estimate  Std. Error    t value   Pr(>|t|)"
        text += "%26s\n" % ("%.5g%% interval" % (100 * self._level))
        rows = zip(self.names, self.estimates, self.std_errors, self.t_values, self.p_values)
        for row, interval in zip(rows, self.conf_int):
            text += (name + " %12.6g %11.5g %10.4g %10.4g %12.5g %12.5g\n") % (row + interval)
        return text + (
            "---\nResidual standard error: %.5g on %d degrees of freedom\n"
            "R-squared%s: %.6g, adjusted: %.6g\n"
            "F-statistic: %.5g on %d and %d degrees of freedom, p-value: %.4g"
        ) % (
            self.residual_std_error,
            self.df_residual,
            " (uncentred)" if self._fit.first else "",
            self.r_squared,
            self.adj_r_squared,
            self.f_statistic,
            len(self._fit.coef),
            self.df_residual,
            self.f_p_value,
        )


def _tail(t: float, k: int, df: int) -> float:
    # Return the chance that F(k, df) exceeds t^2. With k = 1 that is Student's two tails.
    if not 0 < t < _INF:
        return math.exp(-t)  # 1 at 0, 0 at inf, and NaN for NaN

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
    # Return I(x; a, b) / front, by Gauss's continued fraction in odds = x / (1 - x).
    #
    # The better-known fraction in x itself loses a digit for each digit of df.
    fraction = 1.0
    for m in range(3 * _DIGITS, -1, -1):  # from the innermost level outwards
        c = a + 2 * m
        fraction = 1 + odds * (m + 1) * (a + b + m) / ((c + 1) * (c + 2) * fraction)
        fraction = 1 + odds * (m + 1 - b) * (a + m) / (c * (c + 1) * fraction)
    return (1 + odds) / (a * fraction)


def _stirling_error(z: float) -> float:
    # Return log(Gamma(z)) - log(sqrt(2 pi / z) * (z / e)^z).
    error = 0.0
    while z < 16:  # Gamma(z + 1) = z * Gamma(z) takes z up to where the series holds.
        error += (z + 0.5) * _log1p(1 / z) - 1
        z += 1
    return error + 1 / (12 * z) - 1 / (360 * z**3) + z**-5 / 1260


def _t_quantile(p: float, df: int) -> float:
    # Return the t whose two tails hold p, by bisection of its logarithm.
    low, high = _EPSILON / 4, 4 / _EPSILON
    for _ in range(_DIGITS + 7):
        t = math.sqrt(low * high)
        low, high = (t, high) if _tail(t, 1, df) > p else (low, t)
    return t


def _term_names(features: "Names", n_coef: int) -> "list[str]":
    # Name the intercept and each coefficient. Those beyond the features are powers.
    if features[0] is None:
        features = ["x%d" % j for j in range(len(features))] if features[1:] else ["x"]
    powers = ["%s^%d" % (features[0], k + 1) for k in range(len(features), n_coef)]
    return ["(Intercept)"] + list(map(str, features)) + powers


def _equation(fit: "_Line | _Solution") -> str:
    # Return the fit as text, up to its fourth coefficient.
    text = "y = %.5g" % fit.intercept
    for b, name in zip(fit.coef[:4], _term_names(fit.names, len(fit.coef))[1:]):
        text += " %s %.5g %s" % ("-" if b < 0 else "+", abs(b), name)
    return text + (" + ..." if len(fit.coef) > 4 else "")


# ======================================================================================
# 7. The plot
# ======================================================================================
#
# The picture is 640 by 420, with its own white ground so that it reads on any page. The
# data fill the part from x = 90 to 610, and from y = 360 up to 60.


def plot(X: "Any", y: "Any", model: "_Model | None" = None, title: str = "") -> str:
    """Return SVG of the points and the fit; for several features, predicted against observed."""
    table = _Table(X)
    y = table.beside(y)
    _require(model is None or isinstance(model, _Model), "model", model, "a linreg model")
    fit = model._fitted() if model else None
    _check_features(fit.names if fit else table.names, table.names)
    if fit and len(fit.names) > 1:
        x, y, x_name, y_name = y, fit.predict(table), "observed", "predicted"
        line_x = line_y = [min(x), max(x)]
    else:
        x, x_name, y_name = table.only_column(), table.names[0] or "x", "y"
        line_x = _spaced(min(x), max(x)) if fit else []
        line_y = fit.predict(_Table(line_x)) if fit else []
    across, up = _Axis(x + line_x, x_name, 90, 610), _Axis(y + line_y, y_name, 360, 60)
    points = list(zip(across.pixels, up.pixels))

    # Points that share a cell are drawn once, which bounds the size of the file.
    cell = 1 if table.n < 5000 else 4
    dots = {(round(a / cell) * cell, round(b / cell) * cell) for a, b in points[: table.n]}
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="420" viewBox="0 0 640 420"'
        ' font-family="sans-serif" font-size="12" text-anchor="middle">\n'
        '<rect width="640" height="420" fill="#fff"/>\n'
    )
    for at, label in across.ticks:
        svg += '<path stroke="#ddd" d="M%.1f 60V360"/>' % at + _text(at, 380, label)
    for at, label in up.ticks:
        svg += '<path stroke="#ddd" d="M90 %.1fH610"/>' % at
        svg += _text(82, at + 4, label, 'text-anchor="end"')
    svg += '<path stroke="#4682b4" stroke-width="5" stroke-linecap="round" d="'
    svg += "".join("M%d %dh.1" % dot for dot in sorted(dots))
    svg += '"/>\n<polyline fill="none" stroke="#c2410c" stroke-width="2" points="'
    svg += " ".join("%.1f,%.1f" % point for point in points[table.n :]) + '"/>\n'
    svg += _text(320, 26, title, 'font-size="16"')
    svg += _text(320, 47, _equation(fit) if fit else "", 'fill="#c2410c"')
    svg += _text(350, 404, across.name) + _text(-210, 18, up.name, 'transform="rotate(-90)"')
    return _Picture(svg + "</svg>\n")


class _Axis:
    # Round ticks for some values, and the pixel of each value. Integers keep it all exact.

    def __init__(self, numbers: "Floats", name: str, start: int, end: int) -> None:
        values, unit = _integers(numbers)
        low, high = min(values), max(values)
        if low == high:
            low, high = low - (abs(low) or unit), high + (abs(high) or unit)

        # Ticks are multiples of 10^power, and a value is value * scale / size of those. The
        # step is the least round number of them that crosses the range in 7 steps.
        power = (_bit_length(high - low) - _bit_length(unit)) * 301 // 1000 - 1
        scale, size = 10 ** max(-power, 0), 10 ** max(power, 0) * unit
        step = min(s for s in (1, 2, 5, 10, 20, 50, 100) if 7 * s * size >= (high - low) * scale)
        first = low * scale // (step * size) * step
        last = -(-high * scale // (step * size)) * step

        def pixel(value: int) -> float:
            tenths: int = 10 * (end - start) * (value - first * size) // ((last - first) * size)
            return start + tenths / 10

        # Ticks that differ only in late digits, like timestamps, are counted from the first.
        base = first if abs(first) > 5000 * step else 0
        origin = base * 10**power if 0 <= power < 12 else _divide(base * size, scale * unit)
        self.name = "%s, counted from %s" % (name, origin) if base else name
        self.pixels = [pixel(value * scale) for value in values]
        self.ticks = [
            (pixel(tick * size), "%g" % _divide((tick - base) * size, scale * unit))
            for tick in range(first, last + 1, step)
        ]


def _spaced(low: float, high: float) -> "Floats":
    # 65 numbers from low to high. They are ints where floats would skip whole numbers.
    (start, end), unit = _integers([low, high])
    steps, unit = [64 * start + k * (end - start) for k in range(65)], 64 * unit
    return [v // unit if abs(v) > unit << _DIGITS else _divide(v, unit) for v in steps]


def _text(x: float, y: float, words: str, style: str = "") -> str:
    words = str(words).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    words = "".join(max(letter, " ") for letter in words)  # XML forbids control characters.
    return '<text x="%.1f" y="%.1f" %s>%s</text>' % (x, y, style, words)


# ======================================================================================
# 8. Exact sums, and saving them
# ======================================================================================


class _Sums:
    # Everything that the normal equation needs to know about some rows. Number the columns
    # 1, x0, x1, ..., y. For j <= i, table[i][j] / unit is the sum over the rows of
    #
    #     weight * column i * column j
    #
    # `counts` has the rows of weight above 0, those of them whose weight is not 1, and for
    # each feature the values that may have been rounded. Each such value counts as
    # (_EPSILON * 2^52)^2, so that a count keeps its meaning on a machine with other floats.

    def __init__(
        self, names: "Names", degree: int, counts: "Ints", table: "Rows", unit: int
    ) -> None:
        self.names, self.degree, self.counts = names, degree, counts
        self.n, self.n_weighted, *self.rounding = counts

        # Cancel the twos that all entries share with the unit. The same rows then give the
        # same integers whatever their history, and a tiny value that has left costs nothing.
        bits = unit
        for row in table:
            for value in row:
                bits |= value
        twos = _bit_length(bits & -bits) - 1
        self.table, self.unit = [[v >> twos for v in row] for row in table], unit >> twos

    def square(self) -> "Rows":
        table = self.table
        return [row + [later[i] for later in table[i + 1 :]] for i, row in enumerate(table)]

    def plus(self, other: "_Sums", sign: int = 1) -> "_Sums":
        # Add the rows of `other`, or with a sign of -1 take them out.
        _check_features(self.names, other.names)
        _require(self.degree == other.degree, "degree", other.degree, "as in the last fit")
        names = other.names if self.names[0] is None else self.names
        counts = _mix(self.counts, 1, other.counts, sign)
        unit = max(self.unit, other.unit)
        mine, theirs = unit // self.unit, sign * unit // other.unit
        table = [_mix(a, mine, b, theirs) for a, b in zip(self.table, other.table)]
        return _Sums(names, self.degree, counts, table, unit)

    def is_possible(self) -> bool:
        # Could real rows have these sums? This catches the plain cases. By Cauchy and Schwarz,
        # sum(a * b)^2 <= sum(a^2) * sum(b^2), and for a single row the two are equal.
        table = self.table
        if not self.n:
            return not (self.n_weighted or any(map(any, table)))
        if not 0 <= self.n_weighted <= self.n or table[0][0] <= 0:
            return False
        slack = [row[-1] * table[j][j] - v * v for row in table for j, v in enumerate(row)]
        return min(slack) >= 0 and (self.n > 1 or not any(slack))


def _sum_rows(model: LinearRegression, X: "Any", y: "Any", sample_weight: "Any") -> _Sums:
    degree = _Settings(model).degree
    table = _Table(X)
    features = [table.only_column()] if degree else table.columns
    if len(features) > 200:
        raise ValueError("X has over 200 features; use LinearRegressionGD")

    total = None
    for chunk in _chunks(features + [table.beside(y), table.weights(sample_weight)]):
        *xs, y, weights = chunk
        n = len(weights) - weights.count(0)
        used = xs if all(weights) else [[v for v, w in zip(x, weights) if w] for x in xs]
        counts = [n, n - weights.count(1)] + [_rounded(x) << 2 * (53 - _DIGITS) for x in used]
        products, unit = _products(_terms(xs, degree) + [_integers(y)], weights)
        sums = _Sums(table.names, degree, counts, products, unit)
        total = total.plus(sums) if total else sums
    return total or sums


def _chunks(columns: "Rows") -> "Any":
    # Take the rows a few at a time, since as integers they need far more memory.
    for start in range(0, len(columns[0]), _CHUNK):
        yield [column[start : start + _CHUNK] for column in columns]


def _terms(columns: "Rows", degree: int) -> "list[Exact]":
    # Return the columns of X as integers and a unit: ones, then features or powers of one.
    features = [_integers(column) for column in columns]
    if degree:
        x, unit = features[0]
        features = [([v**k for v in x], unit**k) for k in range(1, degree + 1)]
    return [([1] * len(columns[0]), 1)] + features


def _products(columns: "list[Exact]", row_weights: "Floats") -> "tuple[Rows, int]":
    # Return the table of _Sums, and its unit.
    #
    # One multiplication can do the work of many: 3 * 2_005_007 = 6_015_021 holds 3 * 2, 3 * 5
    # and 3 * 7. So each row's values are packed side by side into one integer, in slots
    # that are wide enough for any of the sums, and one _dot gives a whole row of the table.
    weights, weight_unit = _integers(row_weights)
    slot = 2 * _longest([values for values, _ in columns]) + _bit_length(sum(weights)) + 1
    half, mask = 1 << slot - 1, (1 << slot) - 1
    common = max(unit for _, unit in columns)
    factors = [common // unit for _, unit in columns]

    table, packed = [], [0] * len(weights)
    for i, (values, _) in enumerate(columns):
        packed = [(earlier << slot) + v for earlier, v in zip(packed, values)]
        if weights.count(1) < len(weights):
            values = [v * weight for v, weight in zip(values, weights)]
        sums = _dot(values, packed)
        table.append([0] * (i + 1))
        for j in range(i, -1, -1):
            sums += half  # so that a negative sum borrows nothing from the next slot
            table[i][j] = ((sums & mask) - half) * factors[i] * factors[j]
            sums >>= slot
    return table, common**2 * weight_unit


def _exact_rows(fit: _Solution, table: "_Table") -> "Any":
    # Yield each row of X for some new features, as integers and their unit.
    _check_features(fit.names, table.names)
    for chunk in _chunks(table.columns):
        terms = _terms(chunk, fit.sums.degree)[fit.first :]
        common = max(unit for _, unit in terms)
        for row in zip(*[_times(values, common // unit) for values, unit in terms]):
            yield row, common


def _save(sums: _Sums, settings: "_Settings") -> "dict[str, Any]":
    # Integers go as hex text, which no JSON reader rounds and no Python finds too long.
    (numerator,), denominator = _integers([settings.lambda_reg])
    return {
        "format": 1,
        "degree": sums.degree,
        "lambda_reg": [hex(numerator), hex(denominator)],
        "fit_intercept": settings.fit_intercept,
        "names": list(sums.names),
        "counts": list(map(hex, sums.counts)),
        "sums": [list(map(hex, row)) for row in sums.table],
        "unit": hex(sums.unit),
    }


def _load(d: "Any", model: "Any") -> _Sums:
    # Give the model its saved settings, and return the saved sums.
    def integers(texts: "Any", length: int) -> "Ints":
        _check_lengths("a list", len(_as_list(texts, "a list")), "its place", length)
        return [int(text, 16) for text in texts]

    try:
        _require(d["format"] == 1, "format", d["format"], "1 (else get a newer linreg)")
        degree, names = _whole("degree", d["degree"], 0), _as_list(d["names"], "names")[:]
        if bool(degree) != isinstance(model, PolynomialRegression):
            raise ValueError("PolynomialRegression and LinearRegression each load their own")
        if degree:
            model.degree = degree
            _check_features([None], names)
        model.lambda_reg = _divide(*integers(d["lambda_reg"], 2))
        model.fit_intercept = d["fit_intercept"]
        _Settings(model)
        _require(set(map(type, names)) in ({str}, {type(None)}), "names", names, "text or None")
        counts, unit = integers(d["counts"], 2 + len(names)), int(d["unit"], 16)
        table = [integers(row, i + 1) for i, row in enumerate(d["sums"])]
        _check_lengths("sums", len(table), "the model", (degree or len(names)) + 2)
        sums = _Sums(names, degree, counts, table, unit)
        if unit <= 0 or unit & (unit - 1) or not sums.is_possible():
            raise ValueError("no rows could have its sums")
    except (LookupError, TypeError, ValueError) as error:
        reason = error if isinstance(error, ValueError) else repr(error)
        raise ValueError("cannot load this save: %s; pass what to_dict returned" % reason)
    return sums


# ======================================================================================
# 9. Exact and wide numbers
# ======================================================================================


def _integers(numbers: "Any") -> "Exact":
    # Return ints and floats as integers over one power of two: 0.75 and 2.5 are [3, 10] over 4.
    #
    # A float is fraction * 2^exponent, where fraction * 2^_DIGITS is whole. The smallest
    # number has the finest last digit, so that one sets the unit.
    if all(isinstance(v, int) for v in numbers):
        return numbers, 1
    sizes = list(filter(None, map(abs, numbers))) or [_WHOLE]
    places = _DIGITS - math.frexp(min(min(sizes), _WHOLE / 2))[1]
    if _DIGITS == 53 and places < 900 and max(sizes) < _WHOLE:
        unit = math.ldexp(1, places)  # The same as below, but twice as fast where it is exact.
        return [math.floor(v * unit) for v in numbers], 1 << places

    def scaled(number: float) -> int:
        fraction, exponent = math.frexp(number)
        return int(fraction * _WHOLE) << exponent + places - _DIGITS if number else 0

    return [v << places if isinstance(v, int) else scaled(v) for v in numbers], 1 << places


def _times(values: "Ints", factor: int) -> "Ints":
    return [v * factor for v in values]


def _mix(first: "Ints", a: int, second: "Ints", b: int) -> "Ints":
    # a * first + b * second
    return [a * u + b * v for u, v in zip(first, second)]


def _floats(values: "Ints", unit: int) -> "Floats":
    return _finite([_divide(value, unit) for value in values])


def _rounded(numbers: "Floats") -> int:
    # Count the floats that may have been rounded: all but the whole ones below _WHOLE.
    return len([v for v in numbers if type(v) is float and (v % 1.0 or abs(v) >= _WHOLE)])


def _residuals(y_true: "Any", y_pred: "Any") -> "tuple[Ints, Ints, int]":
    # Return y_true and y_true - y_pred as integers, and the unit of both.
    table = _Table(y_true, "y_true")
    both, unit = _integers(table.only_column() + table.beside(y_pred, "y_pred"))
    y = both[: table.n]
    return y, _mix(y, 1, both[table.n :], -1), unit


def _quadratic(rows: "Rows", x: "Ints") -> "Any":
    # x' A x, for the matrix A with these rows.
    return _dot(x, [_dot(row, x) for row in rows])


def _divide(numerator: int, denominator: int) -> float:
    # Return the float nearest to numerator / denominator, or NaN unless denominator > 0.
    if denominator <= 0:
        return _NAN

    # Shift so that the quotient has as many binary digits as a float has at that size.
    place = max(_bit_length(numerator) - _bit_length(denominator) - _DIGITS, _LOWEST_PLACE)
    dividend, divisor = abs(numerator) << max(-place, 0), denominator << max(place, 0)
    if dividend >= divisor << _DIGITS:
        place, divisor = place + 1, divisor << 1
    digits, remainder = divmod(dividend, divisor)
    if 2 * remainder + digits % 2 > divisor:  # A tie goes to the even neighbour.
        digits += 1
    return _ldexp(-digits if numerator < 0 else digits, place)


def _root(numerator: int, denominator: int) -> float:
    # Return sqrt(numerator / denominator), even if the quotient is beyond the floats.
    half = (_bit_length(numerator) - _bit_length(denominator)) // 2
    near_one = _divide(numerator << max(-2 * half, 0), denominator << max(2 * half, 0))
    return _ldexp(math.sqrt(near_one), half)


class _Wide:
    # The number digits / 2^places, with just the arithmetic that Gauss-Jordan needs.
    #
    # It never equals 0, since it may only be too small to see. Dividing by such a number
    # gives a huge result, and _Inverse reads from that size how many places were lost.

    __slots__ = ("digits", "places")

    def __init__(self, digits: int, places: int) -> None:
        self.digits, self.places = digits, places

    def __sub__(self, other: "_Wide") -> "_Wide":
        return _Wide(self.digits - other.digits, self.places)

    def __mul__(self, other: "_Wide") -> "_Wide":
        return _Wide(self.digits * other.digits >> self.places, self.places)

    def __truediv__(self, other: "_Wide") -> "_Wide":
        return _Wide((self.digits << self.places) // (other.digits or 1), self.places)

    def __abs__(self) -> int:
        return abs(self.digits)


class _Inverse:
    # The inverse of a Matrix of integers, as rows of integers over a unit.
    #
    # Scale the matrix to entries below 1. If its inverse then has entries up to 2^lost,
    # rounding errors grow by up to 2^(2 * lost), and the pivots add at most 2^n to that. The
    # inverse is reliable if 64 good places remain. If not, widen and repeat.
    #
    # A singular matrix loses every place at any width, so there are two reasons to give up.
    # By Hadamard's bound no regular matrix loses over n * (size + 4) places. And a large
    # matrix that loses them all is not worth minutes of further widening.

    def __init__(self, matrix: Matrix) -> None:
        self.matrix, n = matrix, len(matrix.rows)
        size = _longest(matrix.rows)
        places = 2 * size + n + 128
        while True:
            scaled = _widen(matrix, places - size, places)
            inverse = scaled.solve(_widen(Matrix.identity(n), places, places))
            self.rows = [[value.digits for value in row] for row in inverse.rows]
            lost = _longest(self.rows) - places
            self.is_reliable = 2 * lost + n + 64 < places
            is_hopeless = lost > n * (size + 4) or (lost > places - 32 and n * places > 32768)
            if self.is_reliable or is_hopeless:
                break
            places *= 3
        self.places = places + size
        self.unit = 1 << self.places

    def solve(self, b: "Ints") -> "Exact":
        # Return x with matrix @ x == b, rounded at a place far below the smallest float.
        #
        # Iterative refinement: work out exactly what x leaves unsolved, and correct x by the
        # inverse times that. Each round gains 64 places or more. At the end a true 0 is 0,
        # and a value midway between two floats is exactly midway.
        unit = self.unit << -_LOWEST_PLACE
        x = [0] * len(b)
        while True:
            unsolved = [v * unit - _dot(row, x) for v, row in zip(b, self.matrix.rows)]
            steps = [_dot(row, unsolved) + self.unit // 2 >> self.places for row in self.rows]
            x = _mix(x, 1, steps, 1)
            if max(map(abs, steps)) <= 1:
                return x, unit


def _widen(matrix: Matrix, shift: int, places: int) -> Matrix:
    return Matrix([_Wide(value << shift, places) for value in row] for row in matrix.rows)


def _longest(rows: "Rows") -> int:
    return max(max(map(_bit_length, row)) for row in rows)


def _solve_without_rounding(rows: "Rows") -> "Any":
    # Return the rows of x from those of [A | b], by way of numbers that suit Gauss-Jordan.
    kinds = {type(value) for row in rows for value in row} - {int, bool, float}
    if kinds:  # Fractions, or wide numbers, go in as they are.
        kind = kinds.pop()
        return _gauss_jordan([[v if type(v) is kind else kind(v) for v in row] for row in rows])

    # An equation stays true when it is scaled, so each row can become integers.
    n, integers = len(rows), [_integers(row)[0] for row in rows]
    inverse = _Inverse(Matrix(row[:n] for row in integers))

    # Moving A[i][j] by a share e of itself moves the determinant by e * A[i][j] * inverse[j][i]
    # of itself. If the floats' last digits can together move it by all of itself, it may be 0.
    sway = 0
    for i, row in enumerate(integers):
        for j in range(n):
            if isinstance(rows[i][j], float):
                sway += abs(row[j] * inverse.rows[j][i])
    if not inverse.is_reliable or sway >> _DIGITS - 1 >= inverse.unit:
        raise SingularMatrixError(_SINGULAR)
    right_sides = Matrix(integers).T.rows[n:]
    return zip(*[_floats(*inverse.solve(b)) for b in right_sides])


def _check_enough_rows(n: int, unknowns: int, lambda_reg: float) -> None:
    if not n:
        raise NotFittedError(_NOT_FITTED)
    if n < unknowns and not lambda_reg:
        raise SingularMatrixError(
            "too few rows: %d for %d unknowns; add rows, or set lambda_reg" % (n, unknowns)
        )


def _check_independent(fit: _Solution) -> None:
    # Refuse columns that depend on each other, exactly or but for their own rounding.
    #
    # The other columns leave a share 1 / inflation[j] of column j's sum of squares
    # unexplained. If that is below (2 * epsilon)^2, it is only the rounding of the column.
    # Exact powers have no rounding of their own, and a penalty settles any doubt.
    sums, inverse, degree = fit.sums, fit.inverse, fit.sums.degree
    inflation = [row[j] * (inverse.matrix[j, j] or 1) for j, row in enumerate(inverse.rows)]
    rounding = ([0] + sums.rounding)[fit.first :]
    is_rounding = not (degree > 1 or fit.settings.lambda_reg) and any(
        4 * r * factor > sums.n * inverse.unit << 104 for r, factor in zip(rounding, inflation)
    )
    if inverse.is_reliable and not is_rounding:
        if min(inflation) < 0:
            raise ValueError(_NEVER_ADDED)
        return
    if degree:
        raise SingularMatrixError("x has too few different values; lower degree, or set lambda_reg")

    # The columns that take part are those that lost over half as many digits as the worst.
    worst = max(map(abs, inflation)) * inverse.unit
    names = _term_names(fit.names, 0)[fit.first :]
    names = [name for name, factor in zip(names, inflation) if factor * factor >= worst]
    raise SingularMatrixError(
        "these columns are constant or depend on each other: %s; drop one, or set lambda_reg"
        % ", ".join(names)
    )


# ======================================================================================
# 10. Care with floats
# ======================================================================================


class _Centred:
    # A column's mean, and the deviations from it. Through the origin, the "mean" is 0.
    #
    # A float cannot hold the mean of timestamps, nor on a board the timestamps themselves.
    # So values that are close together and far from 0 are first counted from one of them.
    # That is exact, and ints stay ints. The mean is then origin + offset.

    def __init__(self, values: "Floats", centre: bool = True) -> None:
        self.values = values
        try:
            is_far = centre and 64 * abs(values[-1] - values[0]) < abs(values[0])
            self.origin = origin = values[0] if is_far else 0
            shifted = [v - origin for v in values] if is_far else values
            self.offset = offset = _sum(shifted) / len(values) if centre else 0.0
            self.mean = origin + offset
            self.deviations = [v - offset for v in shifted]
        except OverflowError:  # A difference of ints is beyond the floats.
            self.mean = _INF
        if not math.isfinite(self.mean):
            raise ValueError(_OUT_OF_RANGE)

    def is_constant(self) -> bool:
        # Are the values all the same, or the same but for their rounding?
        noise = 2 * _EPSILON * abs(self.mean)
        if any(abs(d) > noise for d in self.deviations):
            return False
        return not any(self.deviations) or _rounded(self.values) > 0

    def size(self, penalty: float) -> float:
        # sqrt(mean(deviations^2) + penalty), but never 0.
        spread = 0.0 if self.is_constant() else _norm(self.deviations) / len(self.values) ** 0.5
        return _norm([spread, penalty**0.5]) or abs(self.mean) or 1.0

    def shrink(self, size: float) -> "Floats":
        # Scale the deviations. They replace the old ones, so that a board holds one copy.
        self.deviations = [d / size for d in self.deviations]
        return self.deviations


def _check_slope(x: _Centred, y: _Centred, sxy: float, sxx: float) -> None:
    if x.is_constant():
        raise SingularMatrixError("x is constant, or has too few rows; give two different x")
    _check_range([sxx])
    if any(y.deviations):  # An sxy of 0 may then be true, or an underflow.
        size = sxy or _norm(y.deviations) * sxx**0.5
        _check_range([size, size / sxx])


class _Line:
    # A fit in floats. It predicts outwards from the means of the features, where it is `level`.

    def __init__(
        self, names: "Names", coef: "Floats", intercept: float, xs: "list[_Centred]", level: float
    ) -> None:
        _finite(coef + [intercept])
        self.names, self.coef, self.intercept, self.level = names, coef, intercept, level
        self.means = [(x.origin, x.offset) for x in xs]

    def predict(self, table: "_Table") -> "Floats":
        _check_features(self.names, table.names)
        predictions = [self.level] * table.n
        try:
            for b, (origin, offset), x in zip(self.coef, self.means, table.columns):
                predictions = [p + b * (v - origin - offset) for p, v in zip(predictions, x)]
        except OverflowError:
            predictions = [_INF]
        return _finite(predictions)


class _Run:
    # One descent: the columns that it works on, its record, and the judge of when it is over.
    #
    # The default moves each column to mean 0 and scales it to size 1, penalty included, which
    # makes the valley of the loss as round as scaling can. The classroom loop does neither,
    # so there a small gradient may be a stall. It is judged as if the columns were scaled.

    def __init__(
        self, table: "_Table", y: "Floats", settings: "_Settings", callback: "Any"
    ) -> None:
        _require(callback is None or callable(callback), "callback", callback, "a function")
        self.names, self.settings, self.callback = table.names, settings, callback
        self.ones, penalty = int(settings.fit_intercept), settings.lambda_reg
        self.xs = [_Centred(column, settings.fit_intercept) for column in table.columns]
        self.target = _Centred(y, settings.fit_intercept)
        self.sizes = sizes = [x.size(penalty) for x in self.xs]
        y_size = self.target.size(0.0)
        _check_range([y_size / size for size in sizes])

        if settings.learning_rate:
            _check_range([y_size * size for size in sizes])
            columns, self.y, self.y_scale = table.columns, y, 1.0
            penalties = [penalty] * len(columns)
            # A fixed rate stops moving w some way before the gradient is down to rounding.
            self.tolerance: float = _EPSILON ** (2 / 3) * (y_size + abs(self.target.mean))
            self.max_steps = settings.num_iterations or 100000
        else:
            columns = [x.shrink(size) for x, size in zip(self.xs, sizes)]
            self.y, self.y_scale = self.target.shrink(y_size), y_size
            penalties = [penalty / size / size for size in sizes]
            # A column far from 0 has fewer good digits once it is centred. Following the
            # gradient below those would chase the rounding between, say, Celsius and Kelvin.
            self.noise = [4 * _EPSILON] * self.ones
            for x, size in zip(self.xs, sizes):
                distance = abs(x.mean) / size if _rounded(x.values) else 0
                self.noise.append(min(_EPSILON * (4 + distance), math.sqrt(_EPSILON)))
            self.max_steps = settings.num_iterations or 1000 + 100 * len(columns)
        self.columns = [[1.0] * table.n] * self.ones + columns
        self.penalties = [0.0] * self.ones + penalties
        self.losses = _Record()
        self.start = self.last_loss = _INF

    def should_stop(self, loss: float, gradient: "Floats") -> bool:
        # Take note of the step that led here, if any, and say whether it was the last.
        if self.start == _INF:
            self.start = _finite([loss])[0]
        elif loss <= self.last_loss + math.sqrt(_EPSILON) * self.start:
            self.losses.append(loss * self.y_scale * self.y_scale)
        else:
            # A rate is stable below 2 / curvature, and no curvature is above the sum of all.
            size = _norm([self.ones] + self.sizes + [x.mean for x in self.xs])
            rate = 0.5 / size / size
            raise ConvergenceError("the loss is growing; try learning_rate=%.1g, or None" % rate)
        self.last_loss, self.converged = loss, self.is_flat(loss, gradient)

        steps = len(self.losses.places)
        if steps and self.callback and self.callback(steps, loss * self.y_scale * self.y_scale):
            return True
        if steps == self.max_steps and not (self.converged or self.settings.num_iterations):
            raise ConvergenceError(
                "no convergence in %d steps; use learning_rate=None, or LinearRegression" % steps
            )
        return self.converged or steps == self.max_steps

    def is_flat(self, loss: float, gradient: "Floats") -> bool:
        if self.settings.learning_rate:
            # Centring a column takes mean * gradient[0] from its slope, give or take rounding.
            slopes = gradient[: self.ones]
            for g, x, size in zip(gradient[self.ones :], self.xs, self.sizes):
                rounding = _EPSILON * abs(x.mean) * math.sqrt(loss)
                slopes.append((abs(g - x.mean * gradient[0]) + rounding) / size)
            return _norm(slopes) <= self.tolerance
        # Could the columns' rounding alone make the loss this steep along the gradient?
        doubt: float = _dot(self.noise, list(map(abs, gradient))) * math.sqrt(loss)
        return _norm(gradient) ** 2 <= doubt or loss <= _EPSILON**2 * self.start

    def line(self, w: "Floats") -> _Line:
        # Take w back to the units of the data.
        coef, means = w[self.ones :], [x.mean for x in self.xs]
        intercept = w[0] if self.ones else 0.0
        if self.settings.learning_rate:
            level = intercept + _dot(coef, means)
        else:
            coef = [b * (self.y_scale / size) for b, size in zip(coef, self.sizes)]
            level = self.target.mean + intercept * self.y_scale
            intercept = level - _dot(coef, means)
        return _Line(self.names, coef, intercept, self.xs, level)


class _Record:
    # A long list of floats, each the fruit of much work. Kept as they come, they would lie
    # scattered among that work's garbage, and leave no gap in a board's heap for a list. So
    # until the end each is two small ints, which take no heap.

    def __init__(self) -> None:
        self.digits: Floats = []
        self.places: Ints = []

    def append(self, number: float) -> None:
        fraction, exponent = math.frexp(number)
        self.digits.append(int(fraction * _WHOLE) if math.isfinite(number) else number)
        self.places.append(exponent - _DIGITS)

    def floats(self) -> "Floats":
        for i, place in enumerate(self.places):
            self.digits[i] = math.ldexp(self.digits[i], place)
        return self.digits


def _norm(values: "Floats") -> float:
    # sqrt(sum(values^2)), even if the squares are beyond the floats.
    largest = max(map(abs, values))
    scaled = [v / (largest or 1) for v in values]
    return largest * math.sqrt(_dot(scaled, scaled))


def _finite(values: "Floats") -> "Floats":
    if not all(map(math.isfinite, values)):
        raise ValueError("a result is too large for a float; rescale the data")
    return values


def _check_range(sizes: "Floats") -> None:
    # Refuse sizes that have overflowed, or are so small that underflow may have cost digits.
    if not all(_TINY < abs(size) < _INF for size in sizes):
        raise ValueError(_OUT_OF_RANGE)


# ======================================================================================
# 11. Input checks
# ======================================================================================


class NotFittedError(ValueError):
    """A result was asked of a model that has no rows."""


class SingularMatrixError(ValueError):
    """Too few rows, or dependent columns, leave no single solution."""


class ConvergenceError(ValueError):
    """Gradient descent diverged, or did not arrive."""


_NOT_FITTED = "the model is not fitted; call fit, with rows of weight above 0"
_SINGULAR = "the matrix is singular, or only rounding away from it; drop a dependent row and column"
_NEVER_ADDED = "these sums are impossible; forget only rows that were added, with the same weights"
_OUT_OF_RANGE = "the data are too large or small for floats; rescale them, or use LinearRegression"


class _Table:
    # Checked input: `n` rows of ints and finite floats, held as `columns` with `names`.

    def __init__(self, data: "Any", name: str = "X", read: "Any" = None) -> None:
        rows = _as_list(data, name)
        columns = [rows]
        if rows and _is_sequence(rows[0]):
            if not set(map(type, rows)) <= {list, tuple}:
                rows = [_as_list(row, "%s row %d" % (name, i)) for i, row in enumerate(rows)]
            if len(set(map(len, rows))) > 1:
                for i, row in enumerate(rows):
                    _check_lengths("%s row %d" % (name, i), len(row), "row 0", len(rows[0]))
            columns = [[row[j] for row in rows] for j in range(len(rows[0]))]
        if not (rows and columns):
            raise ValueError("%s has no rows or no columns; pass at least one" % name)

        self.name, self.n = name, len(rows)
        self.columns = [_numbers(x, read or _number, name, j) for j, x in enumerate(columns)]
        self.names: Names = list(map(str, getattr(data, "columns", ()))) or [None] * len(columns)

    def only_column(self) -> "Floats":
        if len(self.columns) > 1:
            raise ValueError(
                "%s has %d columns; pick one. Only X may have more, with LinearRegression"
                % (self.name, len(self.columns))
            )
        return self.columns[0]

    def beside(self, data: "Any", name: str = "y") -> "Floats":
        # Return a column that has a number for each row of this table.
        items = _as_list(data, name)
        _check_lengths(self.name, self.n, name, len(items))
        return _Table(items, name).only_column()

    def weights(self, data: "Any") -> "Floats":
        weights: Floats = [1] * self.n if data is None else self.beside(data, "sample_weight")
        if min(weights) < 0:
            row = [weight < 0 for weight in weights].index(True)
            raise ValueError("sample_weight row %d is %r; use 0 or more" % (row, weights[row]))
        return weights


def _is_sequence(value: "Any") -> bool:
    try:
        iter(value)
    except TypeError:
        return False
    return not isinstance(value, (str, bytes))


def _plain(value: "Any") -> "Any":
    # Turn NumPy's and pandas' objects into Python's, but not dates, which would become ints.
    is_date = getattr(getattr(value, "dtype", None), "kind", None) in ("m", "M")
    return value.tolist() if hasattr(value, "tolist") and not is_date else value


def _as_list(data: "Any", name: str) -> "list[Any]":
    # Return the items of a sequence, or the rows of a Matrix or DataFrame, by position.
    if isinstance(data, Matrix):
        data = data.rows
    elif hasattr(data, "columns"):
        data = map(list, zip(*[_plain(column) for _, column in data.items()]))
    data = _plain(data)
    if (hasattr(data, "keys") and not hasattr(data, "dtype")) or hasattr(data, "issubset"):
        raise ValueError(
            "%s is a dict or a set, which has no order; make rows with "
            "[[r[k] for k in keys] for r in records] or zip(*[d[k] for k in keys])" % name
        )
    _require(_is_sequence(data), name, data, "a list or another sequence")
    return data if type(data) is list else list(data)


def _numbers(values: "list[Any]", read: "Any", name: str, column: int) -> "Floats":
    # One sum vouches for a whole column of plain numbers: anything else makes it fail, or
    # gives it another type, or leaves it not finite.
    try:
        total = sum(values) if type(values[0]) in (int, float) else _NAN
        if type(total) in (int, float) and math.isfinite(total):
            return values
    except (TypeError, ValueError, ArithmeticError):
        pass

    numbers = list(map(read, values))
    for row, number in enumerate(numbers):
        if number != number:  # Only NaN does that.
            value, advice = values[row], "drop that row, or put one finite real number there"
            if isinstance(value, (str, bytes)):
                advice = "convert text with float()"
            elif "time" in str(type(value)).lower():
                advice = "convert dates to a number, such as days since the first"
            raise ValueError("%s row %d, column %d is %r; %s" % (name, row, column, value, advice))
    return numbers


def _number(value: "Any") -> float:
    # Return the value as an int or a float, if it is within the floats' range. Anything else
    # is NaN, which fails every comparison. Decimal and Fraction have as_integer_ratio.
    value = _plain(value)
    is_real = isinstance(value, (int, bool, float)) or hasattr(value, "as_integer_ratio")
    try:
        if is_real and math.isfinite(value):
            return int(value) if isinstance(value, (int, bool)) else float(value)
    except (ValueError, OverflowError):
        pass
    return _NAN


def _entry(value: "Any") -> "Any":
    # Like _number, but a Matrix keeps any int, wide number or Fraction as it is.
    is_fraction = hasattr(value, "denominator") and not hasattr(value, "dtype")
    return value if is_fraction or isinstance(value, (int, _Wide)) else _number(value)


def _right_side(data: "Any", height: int) -> "tuple[Matrix, bool]":
    # Return the right side of @ or solve as a Matrix, and whether it came as a flat list.
    rows = _as_list(data, "the right side")
    _check_lengths("the right side", len(rows), "a row of the left", height)
    return Matrix(rows), not _is_sequence(rows[0])


def _check_lengths(name: str, length: int, other: str, other_length: int) -> None:
    if length != other_length:
        raise ValueError(
            "%s has length %d but %s has length %d; make them equal"
            % (name, length, other, other_length)
        )


def _check_features(fitted: "Names", given: "Names") -> None:
    if len(given) != len(fitted):
        raise ValueError(
            "the model has %d features, not %d; pass rows, like [[x0, x1, ...], ...]"
            % (len(fitted), len(given))
        )
    if fitted != given and None not in (fitted[0], given[0]):
        raise ValueError("the columns are %s; pass %s, in that order" % (given, fitted))


class _Settings:
    # A model's settings, checked when they are used. The degree of a linear model is 0.

    def __init__(self, model: "Any") -> None:
        self.lambda_reg = _number(model.lambda_reg)
        _require(self.lambda_reg >= 0, "lambda_reg", model.lambda_reg, "0 or more")
        _require(model.fit_intercept in (0, 1), "fit_intercept", model.fit_intercept, "a bool")
        self.fit_intercept, self.degree = bool(model.fit_intercept), 0
        if isinstance(model, PolynomialRegression):
            self.degree = _whole("degree", model.degree, 1)
            _require(self.degree <= 30, "degree", self.degree, "30 or less")
        self.key = self.lambda_reg, self.fit_intercept, self.degree  # what a solution depends on

        if isinstance(model, LinearRegressionGD):  # Here 0 stands for None.
            rate, steps = model.learning_rate, model.num_iterations
            self.learning_rate = 0 if rate is None else _number(rate)
            _require(rate is None or self.learning_rate > 0, "learning_rate", rate, "above 0")
            self.num_iterations = 0 if steps is None else _whole("num_iterations", steps, 1)


def _require(is_valid: bool, name: str, value: "Any", wanted: str) -> None:
    if not is_valid:
        raise ValueError("%s must be %s, not %r" % (name, wanted, value))


def _whole(name: str, value: "Any", least: int) -> int:
    number = _number(value)
    _require(number >= least and number % 1 == 0, name, value, "a whole number from %d" % least)
    return int(number)


def _test_rows(test_size: float, n: int) -> int:
    # Return the size of the test part. A share is rounded up, as scikit-learn does. Counting
    # it in 90000ths hides the float's last digits, which differ between machines.
    size = _number(test_size)
    if 0 < size < 1:
        size = max(-(-n * round(size * 90000) // 90000), 1)
    wanted = "a share below 1, or an int, that splits the %d rows in two" % n
    _require(0 < size < n and isinstance(size, int), "test_size", test_size, wanted)
    return int(size)


# ======================================================================================
# 12. What differs between Pythons
# ======================================================================================

_INF, _NAN = float("inf"), float("nan")

# A float has 53 binary digits on a desktop, and 24 or 22 on a board. Its last digit is worth
# _EPSILON at 1, and never less than 2^_LOWEST_PLACE. From _WHOLE up, floats skip whole numbers.
_DIGITS = 1
while 1 + math.ldexp(1, -_DIGITS) > 1:
    _DIGITS += 1
_LOWEST_PLACE = -_DIGITS
while math.ldexp(1, _LOWEST_PLACE - 1):
    _LOWEST_PLACE -= 1
_EPSILON = math.ldexp(1, 1 - _DIGITS)
_WHOLE = math.ldexp(1, _DIGITS)
_TINY = math.ldexp(1, _LOWEST_PLACE + 2 * _DIGITS)


def _ldexp(fraction: float, exponent: int) -> float:
    # Return fraction * 2^exponent: inf if that overflows, and never -0.0.
    try:
        return math.ldexp(fraction, exponent) + 0.0
    except OverflowError:
        return fraction * _INF


def _log1p(x: float) -> float:
    # Return log(1 + x). The second factor makes up for the digits of x that 1 + x drops.
    rounded = 1 + x
    return x if rounded == 1 else math.log(rounded) * (x / (rounded - 1))


if hasattr(math, "sumprod"):  # From Python 3.12, sum and sumprod keep their digits.
    _sum: "Any" = sum
    _dot: "Any" = math.sumprod
else:

    def _sum(values: "Any") -> "Any":
        # Adding in small groups keeps a long sum from swamping the terms still to come.
        while len(values) > _GROUP:
            values = [sum(values[i : i + _GROUP]) for i in range(0, len(values), _GROUP)]
        return sum(values)

    def _dot(a: "Any", b: "Any") -> "Any":
        return _sum([x * y for x, y in zip(a, b)])


if hasattr(int, "bit_length"):
    _bit_length: "Callable[[int], int]" = int.bit_length
    _CHUNK, _GROUP = 500, 100

    class _Svg(str):
        def _repr_svg_(self) -> str:  # With this a notebook shows the text as a picture.
            return str(self)

    _Picture: "type[str]" = _Svg
else:  # MicroPython, which has little memory and cannot write out a subclass of str
    _Picture, _CHUNK, _GROUP = str, 16, 8

    def _bit_length(n: int) -> int:
        n, length = abs(n), 0
        for step in (256, 16, 1):
            while n >> step - 1:
                n, length = n >> step, length + step
        return length
