"""Tests of linreg.py, from Part 1 worked by hand. Keep the two files together, and run pytest."""

# mypy: ignore-errors

import array
import doctest
import json
import math
import pickle
import random
import sqlite3
from collections import deque, namedtuple
from contextlib import closing
from decimal import Decimal
from fractions import Fraction
from itertools import islice

import pytest
from pytest import approx

import linreg
from linreg import Fit, SmallMatrix, descend, fit_line, fit_normal_equation

x = [1, 2, 3, 4, 5]
y = [2, 4, 5, 4, 5]


def test_the_line_through_five_points():
    # mean(x) = 3, so dx = -2 -1  0  1  2
    # mean(y) = 4, so dy = -2  0  1  0  1
    #
    # slope = sum(dx * dy) / sum(dx * dx) = (4 + 0 + 0 + 0 + 2) / (4 + 1 + 0 + 1 + 4) = 0.6
    # intercept = mean(y) - slope * mean(x) = 4 - 0.6 * 3 = 2.2
    line = fit_line(x, y)
    assert line.slope == 0.6
    assert line.intercept == 2.2
    assert line.predict(6) == 5.8

    # It misses by 0.8 -0.6 -1 0.6 0.2, whose squares add up to 2.4. Those of dy add up to 6.
    assert line.score(x, y) == approx(1 - 2.4 / 6)


def test_the_normal_equation():
    # A second feature z has the mean 2, so dz = -1 -1 0 1 1. The normal equation is
    #
    #     sum(dx * dx) * a + sum(dx * dz) * b = sum(dx * dy)        10 a + 6 b = 6
    #     sum(dz * dx) * a + sum(dz * dz) * b = sum(dz * dy)         6 a + 4 b = 3
    #
    # So a = 1.5 and b = -1.5, and the intercept is 4 - 1.5 * 3 + 1.5 * 2 = 2.5.
    z = [1, 1, 2, 3, 3]
    fit = fit_normal_equation(zip(x, z), y)
    assert fit.coef_ == approx([1.5, -1.5])
    assert fit.intercept_ == approx(2.5)
    assert fit.predict([[6, 4]]) == approx([2.5 + 9 - 6])


def test_gauss_jordan():
    # 10 6 | 1 0    ->    1 0.6 |  0.1 0    ->    1 0 |  1   -1.5
    #  6 4 | 0 1          0 0.4 | -0.6 1          0 1 | -1.5  2.5
    inverse = SmallMatrix([[10, 6], [6, 4]]).inverse()
    assert inverse.rows == [approx([1, -1.5]), approx([-1.5, 2.5])]
    assert inverse @ [6, 3] == approx([1.5, -1.5])


def test_two_steps_of_descent_with_l2():
    steps = descend(x, y, learning_rate=0.01, lambda_reg=2)

    # From 0s the errors are -y. The loss is their mean square, (4 + 16 + 25 + 16 + 25) / 5.
    fit, loss = next(steps)
    assert (fit.intercept, fit.slope, loss) == (0, 0, 17.2)

    # The gradient is 2 * mean(errors) = -8 and 2 * mean(x * errors) = -26.4. Subtract 0.01 times
    # that. The errors are then -1.656 -3.392 -4.128 -2.864 -3.6, with squares of 52.45088 in all.
    fit, loss = next(steps)
    assert (fit.intercept, fit.slope) == approx((0.08, 0.264))
    assert loss == approx(52.45088 / 5 + 2 * 0.264**2)

    # The next gradient is -6.256 and -20.112. The penalty adds 2 * 2 * 0.264 = 1.056 to the second.
    fit, loss = next(steps)
    assert fit.intercept == approx(0.08 + 0.06256)
    assert fit.slope == approx(0.264 + 0.20112 - 0.01056)


def test_l2_shrinks_the_slope_and_descent_arrives_there():
    # slope = 6 / (10 + n * lambda_reg) = 6 / 20 = 0.3, and the intercept is 4 - 0.3 * 3 = 3.1.
    solved = fit_normal_equation(x, y, lambda_reg=2)
    arrived, _ = after(1000, descend(x, y, 0.05, lambda_reg=2))
    for fit in solved, arrived:
        assert (fit.intercept, fit.slope) == approx((3.1, 0.3))


# ---- More of the maths ---------------------------------------------------------------

PLANE = [[2, 2], [4, 5], [7, 8]], [9, 17, 26]  # y = 3 + x0 + 2 x1
WIDE = [[1, 4, 2, 7], [3, 1, 5, 2], [6, 2, 1, 3]], [10, 7, 12]


def near(expected, rel=1e-11):
    return approx(expected, rel=rel, abs=0)


def after(count, steps):
    """Return the fit and the loss after so many steps."""
    return next(islice(steps, count, None))


def estimates(fit):
    return [fit.intercept_, *fit.coef_]


def exactly(values):
    return [Fraction(value) for value in values]


def test_the_examples_in_the_docstrings():
    failed, tried = doctest.testmod(linreg)
    assert failed == 0 and tried > 7


def test_a_plane_through_three_points():
    fit = fit_normal_equation(*PLANE)
    assert estimates(fit) + fit.predict([[10, 11]]) == near([3, 1, 2, 35])
    assert fit.intercept == fit.intercept_ and not hasattr(fit, "slope")


def test_gauss_jordan_swaps_rows_to_pass_a_zero():
    # 0 2 | 1 0    ->    4 1 | 0 1    ->    1 0.25 | 0 0.25    ->    1 0 | -0.125 0.25
    # 4 1 | 0 1          0 2 | 1 0          0 2    | 1 0             0 1 |  0.5   0
    assert SmallMatrix([[0, 2], [4, 1]]).inverse().rows == [[-0.125, 0.25], [0.5, 0]]


def test_a_step_of_descent_with_two_features():
    # From 0s the errors are -y. So it moves by 0.01 * 2 * (sum(y), sum(x0 * y), sum(x1 * y)) / 3.
    for times in 1, 400:  # To repeat the rows changes no mean.
        fit, _ = after(1, descend(PLANE[0] * times, PLANE[1] * times, learning_rate=0.01))
        assert estimates(fit) == near([0.02 * total / 3 for total in (52, 268, 311)])


def test_l2_settles_too_few_rows_and_a_constant_feature():
    fit = fit_normal_equation(*WIDE, lambda_reg=1 / 3)
    assert estimates(fit) == near([v / 299 for v in (2570, 144, 59, -209, 65)])
    assert estimates(fit_normal_equation([0.1] * 3, [1, 2, 6], lambda_reg=1)) == [3, 0]


def test_fractions_are_exact():
    line = fit_line(exactly(x), exactly(y))
    assert estimates(line) == exactly(["11/5", "3/5"])
    assert [line.predict(Fraction(1, 3)), line.score(x, exactly(y))] == exactly(["12/5", "3/5"])
    fit = fit_normal_equation(exactly(x), exactly(y), lambda_reg=2)
    assert estimates(fit) == exactly(["3.1", "0.3"])

    X = [[v, v + Fraction(v * v, 10**40)] for v in exactly(x)]  # Floats would be refused.
    assert estimates(fit_normal_equation(X, [3 + a + 2 * b for a, b in X])) == [3, 1, 2]

    fit, loss = after(2, descend(x, y, Fraction("0.01")))
    assert estimates(fit) == exactly(["0.14256", "0.46512"]) and isinstance(loss, Fraction)


def test_a_penalty_has_to_be_named():
    with pytest.raises(TypeError):
        descend(x, y, 0.01, 1000)  # Elsewhere that is the number of steps,
    with pytest.raises(TypeError):
        fit_normal_equation(x, y, 1)  # and that the degree.


def test_what_predict_takes():
    line = fit_line(x, y)
    assert line.predict([6, 8]) == line.predict([[6], [8]]) == [5.8, 7]
    assert line.predict([]) == line.predict(iter([])) == []


def test_the_score_of_a_constant_y():
    line = fit_line([1, 2, 4], [0.1] * 3)
    assert estimates(line) == [0.1, 0]
    assert (line.score([1, 2, 4], [0.1] * 3), line.score([1, 2, 4], [0.2] * 3)) == (1, 0)
    assert Fit(0, 1).score([1, 2, 4], [2] * 3) == 0  # One right prediction is not enough.


def test_matrix_arithmetic():
    A, B = SmallMatrix([[1, 2], [3, 4]]), SmallMatrix([(0, 1), (5, 2)])
    assert (A + B).rows == [[1, 3], [8, 6]]
    assert (A * 2).rows == (2 * A).rows == [[2, 4], [6, 8]]
    assert (A @ B).rows == [[10, 5], [20, 11]]
    assert A.T == SmallMatrix([[1, 3], [2, 4]]) != A != A.rows and A != B != A
    assert SmallMatrix([[1, 2, 3]]).shape == SmallMatrix([1, 2, 3]).T.shape == (1, 3)
    assert (B * Fraction(1)).inverse().rows == [exactly(["-2/5", "1/5"]), [1, 0]]


# ---- A Fit that is changed, saved or restored ----------------------------------------

NOON = 1765 * 10**15  # a time in nanoseconds, where floats lie 256 apart


def copies(fit):
    """Return the fit, and what each way to store it gives back."""
    saved = json.dumps([fit.intercept_, fit.coef_, fit.point, fit.height])
    return fit, Fit(*json.loads(saved)), pickle.loads(pickle.dumps(fit))


def test_a_fit_to_timestamps_is_restored():
    fit = fit_line([NOON + t for t in (0, 1, 3)], [1, 3, 7])
    for copy in copies(fit):
        assert copy.predict(NOON + 10) == near(21, 1e-15)
        assert repr(copy) == repr(fit)


@pytest.mark.parametrize("start", [0, 10**9])
def test_an_edit_takes_effect(start):
    fit = fit_line([start + 100, start + 200, start + 300], [0, 50, 100])
    fit.intercept_ -= 10
    for copy in copies(fit):
        assert (copy.intercept, copy.predict(start + 200)) == (-60 - start / 2, 40)

    fit.coef_[0] /= 2
    for copy in copies(fit):
        assert copy.predict(200) == -60 - start / 2 + 0.25 * 200

    fit.intercept_, fit.coef_ = 0.1, [1, 2]
    for copy in copies(fit):
        assert copy.predict([[0, 0], [1, 1]]) == [0.1, 3.1]


def test_an_ordinary_fit_predicts_from_the_numbers_that_it_prints():
    fit = fit_line(x, y)
    fit.intercept_ = 0.1
    assert fit.predict(0) == 0.1


def test_a_new_intercept_costs_timestamps_no_digits():
    fit = fit_line([2**50, 2**50 + 3], [0, 1])  # Floats near the intercept lie 1/16 apart.
    fit.intercept_, fit.coef_ = fit.intercept_ + 1, tuple(fit.coef_)
    assert fit.predict(2**50 + 1) == near(4 / 3, 1e-15)


@pytest.mark.parametrize("start", [0, 10**9])
def test_a_line_is_tared_and_restored_by_its_slope_and_intercept(start):
    line = fit_line([start + 100, start + 200, start + 300], [0, 50, 100])
    line.intercept -= 1
    assert (line.intercept_, line.predict(start + 200)) == (-51 - start / 2, 49)
    line.slope *= 2
    for copy in line, Fit(line.intercept, line.slope):
        assert (copy.coef_, copy.predict(200)) == ([1], 149 - start / 2)
    assert Fit(0, 2, point=10, height=25).predict(11) == 27


@pytest.mark.parametrize(
    "name, value, error",
    [
        ("point", [1, 1], AttributeError),
        ("height", 1, AttributeError),
        ("slope", 1, AttributeError),
        ("intercept", None, ValueError),
    ],
)
def test_a_refused_edit_changes_nothing(name, value, error):
    plane = Fit(3, [1, 2])
    with pytest.raises(error):
        setattr(plane, name, value)
    assert estimates(plane) == [3, 1, 2]


@pytest.mark.parametrize("start", [0, 10**9])
@pytest.mark.parametrize("name", ["intercept_", "coef_", "slope"])
def test_an_edit_is_read_like_any_other_number(start, name):
    line = fit_line([start, start + 2], [1, 2])
    line.intercept_, line.coef_ = Foreign(3 - start / 2), [Foreign(0.5)]
    assert line.predict(start + 4) == 5
    with pytest.raises(ValueError, match=f"^{name} must be .*None"):
        setattr(line, name, None)
        line.predict(start)


def test_a_point_and_its_height_decide_the_intercept():
    fit = Fit(0, [2], point=[10], height=25)
    fit.point[0] = 0  # It is a copy.
    assert (fit.intercept, fit.predict(10)) == (5, 25)
    assert Fit(2.2, [0.6], [1], 2.8).intercept == 2.2  # In floats 2.8 - 0.6 is a digit less.
    assert Fit(-0.3, [2], [0], -0.1 - 0.2).intercept == -0.3


def test_a_new_height_reaches_the_last_digits_of_the_intercept():
    line = fit_line([2**50, 2**50 + 4], [0, 1])  # Floats near the intercept lie 1/16 apart.
    line = Fit(line.intercept_, line.coef_, line.point, line.height - 0.125)
    assert line.intercept == -(2**48) - 0.125
    assert line.intercept + line.slope * (2**50 + 4) == line.predict(2**50 + 4) == 0.875


# ---- Care with floats ----------------------------------------------------------------

both_formulas = pytest.mark.parametrize("fit", [fit_line, fit_normal_equation])


def hard_problem(rng):
    """Return timestamps, mixed scales and nearly dependent columns, in any mix."""
    p = rng.randint(1, 4)
    X = [[rng.gauss(0, 1) for _ in range(p)] for _ in range(rng.randint(p + 1, 20))]
    y = [sum(row) + rng.gauss(0, 1) for row in X]
    if p > 1 and rng.random() < 0.5:
        gap = 10 ** rng.uniform(-7, 0)
        X = [row[:-1] + [sum(row[:-1]) + gap * row[-1]] for row in X]
    offsets = [rng.choice([0, 0, 10 ** rng.uniform(0, 15)]) for _ in range(p)]
    scales = [10.0 ** rng.choice([0, rng.randint(-20, 20), rng.randint(-170, 170)]) for _ in X[0]]
    X = [[(v + offset) * s for v, offset, s in zip(row, offsets, scales)] for row in X]
    if rng.random() < 0.2:
        X = [[NOON + rng.randint(0, 999)] + row[1:] for row in X]
    offset = rng.choice([0, 1e9])
    return X, [v + offset for v in y]


def determinant(rows):
    """Expand along the first row. This shares no step with Gauss-Jordan."""
    if not rows:
        return 1
    minors = [[row[:j] + row[j + 1 :] for row in rows[1:]] for j in range(len(rows))]
    return sum((-1) ** j * rows[0][j] * determinant(minor) for j, minor in enumerate(minors))


def exact_coef(X, y, lambda_reg=0):
    """Solve the normal equation in Fractions, by Cramer's rule."""
    columns = [exactly(column) for column in [*zip(*X), y]]
    *dxs, dy = [[v - sum(column) / len(y) for v in column] for column in columns]
    *A, b = [[sum(p * q for p, q in zip(u, v)) for v in dxs] for u in [*dxs, dy]]
    for j, row in enumerate(A):
        row[j] += len(y) * Fraction(lambda_reg)
    return [determinant(A[:j] + [b] + A[j + 1 :]) / determinant(A) for j in range(len(A))]


def test_a_fit_is_right_or_says_why_not():
    causes = []
    for seed in range(600):
        X, y = hard_problem(random.Random(seed))
        lambda_reg = [0, 0, 1e-6][seed % 3]
        try:
            if len(X[0]) == 1 and not lambda_reg:
                fit = fit_line([v for (v,) in X], y)
            else:
                fit = fit_normal_equation(X, y, lambda_reg=lambda_reg)
        except ValueError as error:
            (cause,) = [word for word in ("depend", "constant", "squares") if word in str(error)]
            causes.append(cause)
            continue
        coef = exact_coef(X, y, lambda_reg)
        spans = [Fraction(max(column)) - Fraction(min(column)) for column in zip(*X)]
        largest = max(abs(c) * span for c, span in zip(coef, spans))
        for found, c, span in zip(fit.coef_, coef, spans):
            assert abs(Fraction(found) - c) * span <= largest / 10**7, seed
    assert len(set(causes)) == 3 and len(causes) < 250


@both_formulas
def test_timestamps_as_x_and_as_y(fit):
    line = fit([NOON + v for v in x], y)
    assert [line.slope, line.predict(NOON + 6)] == near([0.6, 5.8], 1e-15)
    assert fit(x, [NOON + v for v in y]).slope == near(0.6, 1e-15)
    assert Fit(NOON, [1]).score(x, [NOON + v for v in y]) == near(1 - 9 / 6)  # 1 2 2 0 0 too low


@pytest.mark.parametrize("kind", [int, Fraction])
def test_the_score_of_a_y_that_floats_cannot_hold(kind):
    # As floats, all four would be NOON. Their mean is 25 above it, so sum(dy * dy) is 1700.
    far = [kind(NOON + v) for v in (0, 50, 10, 40)]
    assert Fit(float(NOON), 0.0).score(range(4), far) == near(1 - 4200 / 1700)
    assert Fit(float(NOON), 256.0).score([0, 0, 0, 1], far) == near(1 - (2600 + 216**2) / 1700)

    # Here it is the predictions that no float can hold. They are 1 too high.
    assert Fit(NOON + 1, 256).score([0, 1], [float(NOON), NOON + 256.0]) == 1 - 2 / (2 * 128**2)


def test_the_score_of_a_far_y_keeps_its_fractions():
    # Two errors of 1/2, where dy is -1/2 and 1/2
    assert Fit(2.0**51, 1).score([0.5, 0.5], [2.0**51, 2.0**51 + 1]) == 0

    # One error of 1, where sum(dy * dy) is 9/2
    assert Fit(NOON, 2).score([0, 1], exactly([NOON, NOON + 3])) == Fraction(7, 9)


@pytest.mark.parametrize("first, point", [(65, 65), (64, 0), (-65, -65)])
def test_x_counts_from_its_first_value_only_if_that_saves_digits(first, point):
    for last in first + 1, first - 1:
        assert fit_line([first, last], [0, 1]).point == [point]


def test_x_also_counts_from_its_first_value_if_it_ends_there():
    line = fit_line([2, 0, 4, 2], [5, 1, 9, 5])
    assert (line.point, line.height, line.intercept) == ([2], 5, 1)


@both_formulas
def test_y_counts_from_its_mean_too(fit):
    # dx = -4/3 -1/3 5/3 and dy = -1 1 0, so the slope is 1 / (14/3). On paper sum(dx) is 0, so y
    # could replace dy. But rounding spoils that 0, which would cost three digits.
    assert fit([60, 61, 63], [60, 62, 61]).slope == near(3 / 14, 1e-15)


def test_a_long_sum_does_not_swamp_its_small_terms():
    # Both means are 0. The first two squares of x make 2^55, where floats lie 8 apart. Added one
    # by one, the 20,000 squares of 1 would all be lost, and the slope be off by 6e-13 of itself.
    x, y = [2.0**27, -(2.0**27)] + [1.0, -1.0] * 10000, [0.0, 0.0] + [1.0, -1.0] * 10000
    assert fit_line(x, y).slope == near(20000 / (2**55 + 20000), 2e-14)


def test_it_gives_up_at_half_the_digits():
    # Rounding grows 4 / gap^2 times: 2.5e7, then 4e8. Half of a float's digits are 9.5e7.
    def fit(gap):
        X = [[a, a + b * gap] for a in (-1, 1) for b in (-1, 1)]
        return fit_normal_equation(X, [a for a, _ in X])

    assert fit(4e-4).coef_[0] == near(1, 1e-7)
    with pytest.raises(ValueError, match="depend on each other, or nearly"):
        fit(1e-4)


def test_the_advice_on_dependent_columns_works():
    X = [[1e4 * v, 1e4 * v] for v in x]
    with pytest.raises(ValueError, match="raise lambda_reg"):
        fit_normal_equation(X, y, lambda_reg=0.001)
    assert fit_normal_equation(X, y, lambda_reg=100).coef_ == near([6e4 / (2e9 + 500)] * 2, 1e-7)

    years = range(2020, 2026)
    cubes = [(v - 2022) ** 3 for v in years]
    with pytest.raises(ValueError, match="subtract a middle value from x first. If not"):
        fit_normal_equation([[v, v**2, v**3] for v in years], cubes)
    fit = fit_normal_equation([[v, v**2, v**3] for v in range(-2, 4)], cubes)
    assert estimates(fit) == approx([0, 0, 0, 1])


def test_the_advice_on_powers_that_are_centred_already_works():
    x = [-1, -1, 0, 0, 1, 1]  # Here x^3 is x.
    y = [3 + 2 * v + v**2 for v in x]
    with pytest.raises(ValueError, match="if that fails, drop one column.*the highest"):
        fit_normal_equation([[v, v**2, v**3] for v in x], y)
    assert estimates(fit_normal_equation([[v, v**2] for v in x], y)) == near([3, 2, 1])


def test_the_advice_on_a_diverging_descent_works():
    prices = [200_000 + 50_000 * v for v in x]
    with pytest.raises(ValueError, match="lower learning_rate, or standardise X"):
        list(descend(prices, y, 0.1))
    fit, _ = after(200, descend([(v - 3) / 2**0.5 for v in x], y, 0.1))
    assert estimates(fit) == near([4, 0.6 * 2**0.5])


@both_formulas
def test_an_x_that_is_constant_or_lost_in_its_last_digits(fit):
    for constant in [4095] * 3, [0.1] * 3, [0] * 3:
        with pytest.raises(ValueError, match="^x is constant; vary it"):
            fit(constant, [1, 2, 4])
    for nearly in [0.3, 0.1 + 0.2, 0.3], [1, 1, 1 + 200 * 2**-52], [NOON, NOON + 1e3, NOON + 3]:
        for sign in 1, -1:
            with pytest.raises(ValueError, match="^x is constant but for its last digits"):
                fit([sign * v for v in nearly], [1, 2, 4])
    varying = [1.0] * 99 + [1 - 1200 * 2**-53]  # It is the span that counts, whichever way it lies.
    assert fit(varying, [0] * 99 + [1200]).slope == near(-(2**53))


@both_formulas
@pytest.mark.parametrize(
    "x_scale, y_scale, name",
    [(1e-153, 1, "x"), (2e153, 1, "x"), (10**307, 1, "x"), (1e-100, 1e-300, "y"), (1, 1e200, "y")]
    + [(1e-160, 1e150, "x"), (1e160, 1e-150, "x"), (1, 1e-300, "y")],
)
def test_squares_beyond_the_floats(fit, x_scale, y_scale, name):
    with pytest.raises(ValueError, match=f"squares of {name} are beyond the floats; rescale"):
        fit([v * x_scale for v in x], [v * y_scale for v in y])


def test_a_square_keeps_six_digits_from_the_smallest_floats():
    # The edge is where 10^6 / span^2 overflows, at 7.5e-152.
    assert fit_line([0, 1], [0, 8e-152]).slope == 8e-152
    with pytest.raises(ValueError, match="squares of y"):
        fit_line([0, 1], [0, 7e-152])


def test_the_pivot_is_the_largest_entry_left():
    # Both unknowns are within 1e-20 of 1. With 1e-20 as the pivot, floats make the first 0.
    assert SmallMatrix([[1e-20, 1], [1, 1]]).inverse() @ [1, 2] == [1, 1]

    # D'D is about [[4, 4e8], [4e8, 4e40]]. The largest entry of its first column is a bad pivot.
    X, y = [[a, (b + a * 1e-12) * 1e20] for a in (-1, 1) for b in (-1, 1)], [1, 2, 4, 8]
    assert fit_normal_equation(X, y).coef_ == near(list(map(float, exact_coef(X, y))))


@pytest.mark.parametrize(
    "rows",
    [
        [[1, 2], [2, 4]],
        [[1, 0, 0], [3, 0, 0], [5, 3, 1]],
        [[6, 1, 7], [0, 0, 5], [0, 0, 6]],
        [[1e-320]],
    ],
)
def test_a_matrix_with_no_inverse(rows):
    with pytest.raises(ValueError, match="depend on each other"):
        SmallMatrix(rows).inverse()


def test_a_sparse_matrix_is_refused_if_and_only_if_it_is_singular():
    rng = random.Random(0)
    for _ in range(3000):
        n = rng.randint(3, 4)
        rows = [[rng.randint(1, 9) * (rng.random() < 0.5) for _ in range(n)] for _ in range(n)]
        if determinant(rows) == 0:
            with pytest.raises(ValueError):
                SmallMatrix(rows).inverse()
        else:
            assert SmallMatrix(rows).inverse() @ map(sum, rows) == near([1] * n)


# ---- Reading input -------------------------------------------------------------------

CALLS = {
    "fit_line": fit_line,
    "fit_normal_equation": fit_normal_equation,
    "descend": lambda X, y: descend(X, y, 0.01),
    "score": Fit(0, [1]).score,
}


@pytest.mark.parametrize(
    "hold",
    [
        tuple,
        deque,
        bytearray,
        iter,
        lambda values: array.array("h", values),
        lambda values: memoryview(bytes(values)),
        lambda values: dict(enumerate(values)).values(),
        lambda values: map(float, values),
        lambda values: namedtuple("Row", ["keys", "columns", *"cde"][: len(values)])(*values),
    ],
)
def test_whatever_holds_numbers_in_order(hold):
    for fit in fit_line, fit_normal_equation:
        assert estimates(fit(hold(x), hold(y))) == near([2.2, 0.6], 1e-15)
    assert next(descend(hold(x), hold(y), 0.01))[1] == 17.2
    assert Fit(2.2, hold([1])).score(hold(x), hold(y)) == near(1 - 11.2 / 6)

    rows, heights = PLANE
    assert estimates(fit_normal_equation(map(hold, rows), heights)) == near([3, 1, 2])
    assert Fit(3, [1, 2]).predict(deque(map(hold, rows))) == heights
    assert SmallMatrix(map(hold, rows)) @ hold([1, 2]) == [6, 14, 23]


def test_one_column_is_the_same_as_a_flat_list():
    def refilled(values, row):
        for row[0] in values:
            yield row

    for column in lambda values: [[v] for v in values], zip, lambda values: refilled(values, [0]):
        for fit in fit_line, fit_normal_equation:
            assert estimates(fit(column(x), column(y))) == near([2.2, 0.6], 1e-15)
        assert next(descend(column(x), column(y), 0.01))[1] == 17.2
        assert Fit(2.2, 0.6).score(column(x), column(y)) == near(0.6)


def test_rows_from_a_database():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        rows = database.execute("VALUES (2, 2), (4, 5), (7, 8)").fetchall()
        fit = fit_normal_equation(rows, database.execute("VALUES (9), (17), (26)"))
    assert estimates(fit) + fit.predict(rows) == near([3, 1, 2, 9, 17, 26])


def test_the_advice_on_a_list_of_columns_works():
    columns = [[2, 4, 7], [2, 5, 8]]
    with pytest.raises(ValueError, match=r"pass its rows: zip\(\*X\)"):
        fit_normal_equation(columns, PLANE[1])
    assert estimates(fit_normal_equation(zip(*columns), PLANE[1])) == near([3, 1, 2])


def test_the_advice_on_a_row_that_is_too_short_works():
    fit = fit_normal_equation([[v, v**2] for v in x], [1 + v**2 for v in x])
    for too_short in 6, [[6]], [6, 36]:
        with pytest.raises(ValueError, match="wrap a single row in a list.*every feature"):
            fit.predict(too_short)
    assert fit.predict([[6, 36]]) == near([37])


def test_a_memoryview_of_rows():
    rows = memoryview(bytes([2, 2, 4, 5, 7, 8])).cast("B", (3, 2))
    assert fit_normal_equation(rows, PLANE[1]).predict(rows) == near(PLANE[1])


def test_a_generator_may_refill_one_row():
    def rows(row):
        for row[:] in PLANE[0]:
            yield row

    assert estimates(fit_normal_equation(rows([]), PLANE[1])) == near([3, 1, 2])


def test_nothing_of_the_callers_is_held():
    xs, ys, rng = [0, 1, 2], [1, 3, 5], random.Random(0)
    steps = descend(xs, ys, 0.1)
    for _ in range(1000):
        fit, _ = next(steps)
        rng.shuffle(xs)
        ys[:] = [1 + 2 * v for v in xs]
    assert estimates(fit) == near([1, 2])

    values, rows = [1], [[1]]
    fit, matrix, steps = Fit(0, values), SmallMatrix(rows), descend(rows, values, 0.1)
    values[0] = rows[0][0] = 9
    assert (fit.coef_, matrix.rows, next(steps)[1]) == ([1], [[1]], 1)


class Foreign:
    """A number of another library, such as NumPy, whose arithmetic is not to be trusted."""

    def __init__(self, value, kind="f"):
        self.tolist = lambda: value
        self.dtype = namedtuple("dtype", "kind")(kind)

    def __radd__(self, other):
        return self


def test_foreign_numbers_become_pythons_own_wherever_they_stand():
    line = fit_line([0, *map(Foreign, [10000, 20000, 30000, 15000])], [0, 1, 2, 3, 1.5])
    assert [line.slope, line.predict(Foreign(50000))] == near([0.0001, 5])
    assert fit_normal_equation(x, y, lambda_reg=Foreign(2)).slope == near(0.3)
    assert after(1, descend(x, y, Foreign(0.01)))[0].slope == near(0.264)
    assert (SmallMatrix([[2]]) * Foreign(3)).rows == (Foreign(3) * SmallMatrix([[2]])).rows == [[6]]
    line.intercept_, line.coef_ = Foreign(1), [Foreign(2)]
    assert line.predict(3) == 7


class Short(int):
    """An int whose products wrap around, as NumPy's do. A Fraction made from one keeps it."""

    numerator = property(lambda self: self)

    def __floordiv__(self, other):
        return Short(int(self) // other)

    def __mul__(self, other):
        return Short(int(self) * other % 256)

    __rmul__ = __mul__


def test_a_fraction_of_foreign_ints():
    hundred = Fraction(Short(100))
    assert fit_line([0, hundred, Fraction(Short(200))], exactly(x[:3])).slope == Fraction(1, 100)
    assert Fit(0, hundred).predict([0.5, hundred]) == [50, 10000]
    assert Fit(0, 1 / Fraction(100)).predict(Fraction(1, Short(100))) == Fraction(1, 10000)
    assert (SmallMatrix([[hundred]]) * hundred).rows == [[10000]]


@pytest.mark.parametrize("error", [AttributeError, NotImplementedError])
def test_a_number_with_a_unit(error):
    class Quantity:
        def tolist(self):
            raise error

    with pytest.raises(ValueError, match="cannot read this Quantity; convert it"):
        fit_line([Quantity(), Quantity()], [1, 2])


def labelled(sign):
    """Return the numbers 1 and 2, in something that has this attribute."""
    return type("Labelled", (list,), {sign: None, "to_numpy": None})([1, 2])


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize(
    "X, y, message",
    [
        ([1, 2, 3], [1, 2], "length of y must be 3, not 2$"),
        ([1, 2, 3], [1], "length of y must be 3, not 1$"),
        ([1, 2], [1, 2, 3], "length of y must be 2, not 3$"),
        ([], [], "^[xX] must be non-empty"),
        ([1, math.nan, 3], [1, 2, 3], "entry 1 of [xX] must be a finite.*not nan"),
        ([1, 2, 3], [1, 2, math.inf], "entry 2 of y must be a finite.*not inf"),
        ([1, 10**400], [1, 2], "entry 1 .* that a float can hold"),
        ([1, 10**5000], [1, 2], "entry 1 .* that a float can hold"),
        ([1, None, 3], [1, 2, 3], "entry 1.*not None$"),
        (["1", "2"], [1, 2], "entry 0.*not '1'"),
        ([1, 2], [1, 2j], "entry 1 of y"),
        ([1, 2], [1, Foreign(1765 * 10**15, kind="M")], "entry 1 of y"),  # one of NumPy's dates
        ([1, 2], [1, Decimal("1.5")], "an int, a float or a Fraction, not Decimal"),
        ([1, 2], [1, list(range(9999))], r"entry 1 of y.*not \[0, 1, 2"),
        ([1, 2], [1, "9" * 9999], r"not '9+\.\.\.$"),
        ("12" * 9999, [1, 2], "must be a list or another sequence, not of type str"),
        (b"12", [1, 2], "not of type bytes"),
        (None, [1, 2], "not of type NoneType"),
        ([1, 2], set(range(9999)), "^y must be a list.*set"),
        ([1, 2], {1: 2, 3: 4}, "^y must be a list.*dict$"),
        (labelled("to_frame"), [1, 2], "a Series or a frame to lists"),
        (labelled("columns"), [1, 2], "a Series or a frame to lists"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_bad_input(name, X, y, message):
    with pytest.raises(ValueError, match=message) as error:
        CALLS[name](X, y)
    assert len(str(error.value)) < 300


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: fit_line([1], [2]), "a line needs two points"),
        (lambda: fit_line([[1, 2], [3, 4]], [1, 2]), "^x must be 1 column wide, not 2"),
        (lambda: fit_normal_equation([1, 2], [[1, 2], [3, 4]]), "^y must be 1 column wide"),
        (lambda: fit_line([1, 2, 3], [[1], 2, 3]), "a row must be a list"),
        (lambda: fit_line([-(10**308), 10**308, 0], [1, 2, 3]), "squares of x"),
        (lambda: fit_line([10**300, 10**300 + 1], [0, 1e10]), "intercept.*not -inf"),
        (lambda: fit_normal_equation([[1, v] for v in x], y), "^x0 is constant.*column of ones"),
        (lambda: fit_normal_equation([[1, 2]] * 4, [1, 2, 3]), "must be 4, not 3$"),
        (lambda: fit_normal_equation([[1, 2, 3]] * 4, [1, 2]), "must be 4, not 2$"),
        (lambda: fit_normal_equation([[1], [2, 3]], [1, 2]), "length of row 1 must be 1, not 2"),
        (lambda: fit_normal_equation([[1, 2], [2, None]], [1, 2]), "entry 1 of column 1 of X"),
        (lambda: fit_normal_equation([[1, 2], 3], [1, 2]), "a row must be a list"),
        (lambda: fit_normal_equation([{1, 2}], [1]), "a row must be a list"),
        (lambda: fit_normal_equation([[1, 2], [2, 1]], [1, 2]), "too few rows"),
        (lambda: fit_normal_equation([range(1000)] * 10, range(10)), "too few rows"),
        (lambda: fit_normal_equation([range(1000)] * 2, [0, 1e200], lambda_reg=1), "squares of y"),
        (
            lambda: fit_normal_equation([range(1001)] * 3, [1, 2, 3], lambda_reg=1),
            "1,000 features.*descend",
        ),
        (lambda: fit_normal_equation([[v % 2, 1 - v % 2] for v in x], y), "depend on each other"),
        (lambda: fit_normal_equation(x, y, lambda_reg=-1), "lambda_reg must be 0 or more"),
        (lambda: fit_normal_equation(x, y, lambda_reg=None), "lambda_reg"),
        (lambda: next(descend(x, y, 0)), "learning_rate must be above 0"),
        (lambda: next(descend(x, y, "0.1")), "learning_rate"),
        (lambda: list(descend(x, y, 1e308)), "too large for a float"),
        (lambda: next(descend([1], [10**200], 1)), "too large for a float"),
        (lambda: Fit(0, [1]).predict([[1, 2]]), "length of a row must be 1, not 2$"),
        (lambda: Fit(0, [1, 2]).predict([1650, 3]), "wrap a single row in a list"),
        (lambda: Fit(0, [1]).predict([[], []]), "length of row 0 must be 1 or more"),
        (lambda: Fit(0, [1]).predict(None), "a Fraction, not None"),
        (lambda: Fit(0, [1]).predict(math.nan), "finite.*not nan"),
        (lambda: Fit(0, [10]).predict(1e308), "predictions.*not inf"),
        (lambda: Fit(0.5, [10]).predict(10**308), "predictions.*not inf"),
        (lambda: Fit(0, [1]).score([1], [2]), "2 or more"),
        (lambda: Fit(0, [1]).score([1, 2], [0, 1e-170]), "squares of y"),
        (lambda: Fit(1e200, [1]).score(x, y), "squared errors"),
        (lambda: Fit(0, [None]), "entry 0 of coef"),
        (lambda: Fit(0, []), "coef must be non-empty"),
        (lambda: Fit(0, [1, 2], [0], 0), "length of point"),
        (lambda: Fit(0, [1], point=[0]), "height.*not None"),
        (lambda: Fit(1, [2], height=5), "point must be given with height"),
        (lambda: SmallMatrix([]), "non-empty"),
        (lambda: SmallMatrix([[1, 2], [3]]), "length of row 1"),
        (lambda: SmallMatrix([[1, 2]]) + SmallMatrix([[1]]), r"must be \(1, 2\)"),
        (lambda: SmallMatrix([[1]]) + SmallMatrix([[1, 2]]), r"must be \(1, 1\)"),
        (lambda: SmallMatrix([[1, 2]]) + 1, "must be a matrix"),
        (lambda: SmallMatrix([[1]]) * SmallMatrix([[1]]), "use @"),
        (lambda: [1, 2] * SmallMatrix([[1, 2]]), "use @"),
        (lambda: SmallMatrix([[1, 2]]) @ [1], "must be 2, not 1"),
        (lambda: SmallMatrix([[1, 2]]) @ [1, 2, 3], "must be 2, not 3"),
        (lambda: SmallMatrix([[1e200]]) @ [1e200], "product.*not inf"),
        (lambda: SmallMatrix([[1, 2]]) @ SmallMatrix([[1, 2]]), "height must be 2"),
        (lambda: SmallMatrix([[1]]) @ SmallMatrix([[1], [2]]), "height must be 1"),
        (lambda: SmallMatrix([[1, 2]]).inverse(), "square"),
        (lambda: SmallMatrix([[1], [2]]).inverse(), "square"),
    ],
)
def test_other_refusals(action, message):
    with pytest.raises(ValueError, match=message):
        action()
