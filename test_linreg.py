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


# ======================================================================================
# The whole file
# ======================================================================================
#
# small/test_linreg.py ends here. The rest needs the whole linreg.py: first examples worked by hand,
# then its parts in order. Expected values come from hand arithmetic, fractions, R or mpmath.

# ruff: noqa: E402 (These imports stand here so that the small tests do without them.)
import base64
import builtins
import datetime
import inspect
import io
import itertools
import re
import struct
import sys
import tracemalloc
import types
import zlib
from copy import deepcopy
from functools import partial
from unittest import mock
from xml.etree import ElementTree

from linreg import (
    ConvergenceError,
    LinearRegression,
    LinearRegressionGD,
    Matrix,
    NotFittedError,
    PolynomialRegression,
    SimpleLinearRegression,
    SingularMatrixError,
    mean_absolute_error,
    mean_squared_error,
    plot,
    r2_score,
    root_mean_squared_error,
    train_test_split,
)

LINE = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]

every_model = pytest.mark.parametrize(
    "Model", [SimpleLinearRegression, LinearRegression, LinearRegressionGD]
)
both_solvers = pytest.mark.parametrize("Model", [LinearRegression, LinearRegressionGD])


# ======================================================================================
# The models, by hand
# ======================================================================================


@every_model
def test_line_by_hand(Model):
    # mean(x) = 3 and mean(y) = 4, so dx = -2 -1 0 1 2 and dy = -2 0 1 0 1.
    # slope = (4 + 0 + 0 + 0 + 2) / (4 + 1 + 0 + 1 + 4) = 0.6; intercept = 4 - 0.6 * 3 = 2.2.
    # The residuals are -0.8 0.6 1 -0.6 -0.2, so R^2 = 1 - 2.4 / 6 = 0.6.
    model = Model().fit(*LINE)
    assert estimates(model) == near([2.2, 0.6], 1e-15)
    assert model.score(*LINE) == near(0.6)
    assert model.predict([6, 7, 8]) == near([5.8, 6.4, 7.0], 1e-15)


def test_plane_by_hand():
    # 3 + 2 + 2*2 = 9, 3 + 4 + 2*5 = 17 and 3 + 7 + 2*8 = 26.
    model = LinearRegression().fit(*PLANE)
    assert estimates(model) == [3.0, 1.0, 2.0]
    assert model.predict([[10, 11], [13, 14]]) == [35.0, 44.0]


@both_solvers
def test_penalty_by_hand(Model):
    # slope = 10 / (5 + 4 * 5) = 0.4. The intercept is free: 105 - 0.4 * 2.5 = 104.
    model = Model(lambda_reg=5).fit([1, 2, 3, 4], [102, 104, 106, 108])
    assert estimates(model) == near([104, 0.4])


def test_two_steps_of_descent_by_hand():
    # From zeros the errors are -y, so the gradient is -2 * (mean(y), mean(x*y)) = (-8, -26.4)
    # and w = (0.08, 0.264). The next gradient is 2 * (0.08 + 3 * 0.264 - 4) = -6.256 and
    # 2 * (3 * 0.08 + 11 * 0.264 - 13.2) = -20.112.
    model = LinearRegressionGD(0.01, 2).fit(*LINE)
    assert estimates(model) == near([0.14256, 0.46512])
    # The first errors are -1.656 -3.392 -4.128 -2.864 -3.6; their squares add to 52.45088.
    assert model.loss_history_[0] == near(52.45088 / 5)
    assert model.n_iter_ == len(model.loss_history_) == 2


def test_metrics_by_hand():
    # The errors are 1, 0, -3 and 2. Around its mean of 5, y has squares 9 + 1 + 1 + 9.
    y, predicted = [2, 4, 6, 8], [1, 4, 9, 6]
    assert mean_squared_error(y, predicted) == 3.5
    assert root_mean_squared_error(y, predicted) == math.sqrt(3.5)
    assert mean_absolute_error(y, predicted) == 1.5
    assert r2_score(y, predicted) == 0.3


def test_covariance_and_vif_by_hand():
    # sigma^2 = 2.4 / 3, and the inverse of X'X = [[5, 15], [15, 55]] is [[55, -15], [-15, 5]] / 50.
    s = LinearRegression().fit(*LINE).summary()
    assert (s.covariance, s.vif) == ([[0.88, -0.24], [-0.24, 0.08]], [1])
    assert "mean little" not in str(s)
    s = LinearRegression().fit([[a, b] for a in (-3, 3) for b in (-7, 7)], [1, 2, 4, 8]).summary()
    assert s.covariance[0][1:] == [0, 0] and s.vif == [1, 1]


# ======================================================================================
# Shared data
# ======================================================================================

A = [1, 2, 3, 4, 5, 6, 7, 8]
AB = list(zip(A, [2, 1, 5, 3, 8, 4, 9, 6]))
Y = [3.1, 3.9, 8.2, 7.1, 13.5, 9.8, 16.4, 13.7]
W = [1, 2, 0.5, 1, 3, 0, 1, 2]

ONE_HOT = [[1, 0, 0]] * 2 + [[0, 1, 0]] * 2 + [[0, 0, 1]] * 3, [4, 6, 9, 11, 1, 2, 6]
CELSIUS_KELVIN = (
    [[18.3, 291.45], [21.7, 294.85], [19.9, 293.05], [25.1, 298.25], [23.4, 296.55]],
    [40, 47, 44, 55, 50],
)

SOURCE = inspect.getsource(linreg)


# ======================================================================================
# Part 2. The line
# ======================================================================================

# ---- The line ----


@pytest.mark.parametrize(
    "model",
    [SimpleLinearRegression(), LinearRegression(), PolynomialRegression(1), LinearRegressionGD()],
)
def test_every_straight_line_has_a_slope_and_an_intercept(model):
    model = deepcopy(model)  # pytest keeps the original for any further run.
    assert not (hasattr(model, "slope") or hasattr(model, "intercept"))
    model.fit(*LINE)
    assert (model.slope, model.intercept) == (0.6, 2.2)


def test_several_coefficients_have_no_slope():
    parabola = PolynomialRegression(2).fit([0, 1, 2], [3, 4, 7])
    for model in LinearRegression().fit(*PLANE), LinearRegressionGD().fit(*PLANE), parabola:
        assert model.intercept == 3 and not hasattr(model, "slope")


@every_model
@pytest.mark.parametrize(
    "x, y, intercept, slope",
    [
        ([410, 3650], [0, 50], -1025 / 162, 5 / 324),
        (range(4000), range(2, 20002, 5), 2, 5),
        ([1, 2, 3], [[2], [4], [7]], -2 / 3, 2.5),
        ([0.3, 0.7, 1.9, 2.3], [0.49, 0.61, 0.97, 1.09], 0.4, 0.3),
        ([55, 80, 120, 150, 210], [140, 190, 300, 350, 500], 7430 / 739, 1718 / 739),
    ],
)
def test_lines(Model, x, y, intercept, slope):
    model = Model().fit(x, y)
    assert estimates(model) == near([intercept, slope])
    assert model.score(x, y) <= 1


# ---- What every model does ----


@every_model
@pytest.mark.parametrize("start", [1765000000000, 1765000000000.0, 1765 * 10**15 + 1, -(10**30)])
def test_timestamps(Model, start):
    x = [start + t for t in (0, 1000, 2000, 3000, 5000, 8000)]
    y = [20, 20.5, 20.75, 21.5, 22.25, 24]
    model = Model().fit(x, y)
    intercept = Fraction(25587, 1028) - Fraction(51, 102800) * (Fraction(start) + 10000)
    assert estimates(model) == near([float(intercept), 51 / 102800], 1e-14)
    assert model.score(x, y) == near(255 / 257, 1e-14)
    assert model.predict(start + 10000) == near(25587 / 1028, 1e-14)


@every_model
def test_constant_y(Model):
    model = Model().fit([1, 2, 4], [0.1] * 3)
    assert estimates(model) == [0.1, 0.0]
    assert (model.score([1, 2, 4], [0.1] * 3), model.score([1, 2, 4], [0.2] * 3)) == (1, 0)


@every_model
def test_zeros_are_a_fitted_model(Model):
    assert Model().fit([1, 2, 3], [0, 0, 0]).predict(9) == 0.0


@pytest.mark.parametrize("Model", [SimpleLinearRegression, LinearRegression])
@pytest.mark.parametrize(
    "x", [[0.1] * 3, [0] * 3, [1e-200] * 3, [0.3, 0.1 + 0.2, 0.3], [0.3, 0.3, 0.1 + 0.2]]
)
@pytest.mark.parametrize("sign", [1, -1])
def test_constant_x(Model, x, sign):
    with pytest.raises(SingularMatrixError, match="constant") as error:
        Model().fit([sign * v for v in x], [1, 2, 4])
    assert ("last digits" in str(error.value)) == (len(set(x)) > 1)


@every_model
def test_a_model_before_and_after_fit(Model):
    model = Model()
    for action in lambda: model.predict([1]), lambda: model.coef_, lambda: plot(*LINE, model):
        with pytest.raises(NotFittedError, match="not fitted; call fit"):
            action()
    assert not model.__sklearn_is_fitted__()
    assert re.fullmatch(Model.__name__ + r"\(.*\)", repr(model))

    assert model.fit(*LINE) is model and model.__sklearn_is_fitted__()
    assert repr(model).endswith("y = 2.2 + 0.6 x>")
    assert pickle.loads(pickle.dumps(model)).predict(6) == near(5.8)


@every_model
def test_no_rows_give_no_predictions(Model):
    assert Model().fit(*LINE).predict([]) == Model().fit(*LINE).predict(iter(())) == []
    with pytest.raises(NotFittedError):
        Model().predict([])
    with pytest.raises(ValueError, match="no columns"):
        Model().fit(*LINE).predict([[], []])


@pytest.mark.parametrize(
    "model, settings",
    [
        (SimpleLinearRegression(), {}),
        (LinearRegression(2), {"lambda_reg": 2, "fit_intercept": True}),
        (PolynomialRegression(3, 0, False), {"degree": 3, "lambda_reg": 0, "fit_intercept": False}),
        (
            LinearRegressionGD(0.01, 9),
            {"learning_rate": 0.01, "num_iterations": 9, "lambda_reg": 0, "fit_intercept": True},
        ),
    ],
)
def test_what_scikit_learn_asks(model, settings):
    model = deepcopy(model)  # pytest keeps the original for any further run.
    assert model.get_params() == model.get_params(deep=False) == settings
    assert repr(type(model)().set_params(**model.get_params())) == repr(model)
    with pytest.raises(ValueError, match="the settings are.*alpha"):
        model.set_params(**dict.fromkeys(settings, 1), alpha=1)
    assert model.get_params() == settings

    assert not hasattr(model, "coef_") and hasattr(model.fit(*LINE), "coef_")
    tags = deepcopy(model.__sklearn_tags__())
    assert model.n_features_in_ == 1 and not hasattr(type(model)(), "n_features_in_")
    assert (
        model._estimator_type == "regressor"
        and tags.estimator_type == "regressor"
        and tags.requires_fit
    )
    assert tags.input_tags.two_d_array
    assert tags.target_tags.required and tags.target_tags.single_output
    assert not tags.regressor_tags.poor_score
    assert not (tags.input_tags.pairwise or tags.target_tags.multi_output)
    assert not hasattr(tags, "__setstate__")


def test_the_arguments_of_a_subclass_are_its_params():
    class Shifted(LinearRegression):
        def __init__(self, lambda_reg=0, *, shift=0):
            super().__init__(lambda_reg)
            self.shift = shift

    class Open(LinearRegression):
        def __init__(self, shift=0, **settings):
            super().__init__(**settings)
            self.shift = shift

    assert Shifted(2).set_params(shift=5).get_params() == {"lambda_reg": 2, "shift": 5}
    assert Open(5, lambda_reg=2).get_params() == {
        "shift": 5,
        "lambda_reg": 2,
        "fit_intercept": True,
    }
    assert Shifted().set_params(fit_intercept=False).fit([1, 2], [3, 6]).coef_ == [3]


def test_a_stream_knows_its_features_before_it_can_solve():
    model = LinearRegression().partial_fit([2, 2], 9)
    model.n_features_in_ = 2  # as scikit-learn's validate_data does
    assert model.n_features_in_ == 2


def test_set_params_checks_as_the_constructor_does():
    model = LinearRegression().fit(*LINE)
    assert model.set_params(lambda_reg=2).coef_ == [0.3]
    model.set_params(lambda_reg=-1)
    with pytest.raises(ValueError, match="lambda_reg must be"):
        model.fit(*LINE)


def test_repr_shows_signs_and_four_coefficients():
    X = [[0] * 5] + Matrix.identity(5).rows
    assert repr(LinearRegression().fit(X, [-1, -3, 2, 0, 0, 7])).endswith(
        ": y = -1 - 2 x0 + 3 x1 + 1 x2 + 1 x3 + ...>"
    )
    model = LinearRegression().fit([r[:4] for r in X[:5]], [0, 1, 2, 3, 2 / 3])
    assert repr(model).endswith("+ 0.666666666666667 x3>")


@every_model
def test_a_model_shares_no_list_with_its_user(Model):
    x, y = deepcopy(LINE)
    model = Model().fit(x, y)
    assert (x, y) == LINE
    x[0] = y[0] = model.coef_[0] = 99
    assert estimates(model) == near([2.2, 0.6])


# ---- Metrics ----


def test_metrics_beyond_the_reach_of_floats():
    assert root_mean_squared_error([1e200, 0], [0, 1e200]) == near(1e200, 1e-15)
    assert root_mean_squared_error([1e-200], [0]) == near(1e-200, 1e-15)
    assert mean_absolute_error([10**20 + 1], [1e20]) == 1
    assert r2_score([1e300, 2e300, 4e300], [1e300, 2e300, 4e300]) == 1
    assert r2_score([0.1] * 3, [1, 2, 3]) == 0


@pytest.mark.parametrize(
    "metric, y, predicted",
    [
        (mean_squared_error, [1e200], [0]),
        (root_mean_squared_error, [1.7e308], [-1.7e308]),
        (mean_absolute_error, [1.7e308], [-1.7e308]),
        (r2_score, [0, 1], [0, 1e200]),
    ],
)
def test_a_metric_beyond_the_floats_is_refused(metric, y, predicted):
    with pytest.raises(ValueError, match="too large for a float"):
        metric(y, predicted)


def test_a_number_is_read_alike_wherever_it_stands():
    big = 2**60 + 1
    assert mean_absolute_error([0.5, Fraction(big)], [0.5, big]) == 0
    assert mean_absolute_error([Fraction(big), 0.5], [big, 0.5]) == 0
    assert mean_absolute_error([1, 0.5], [True, Fraction(1, 2)]) == 0
    with pytest.raises(ValueError, match="row 0"):
        mean_absolute_error([10**400, -(10**400)], [0, 0])


def test_weighted_metrics_by_hand():
    # The errors are 0.5, 0, -3 and 2, and the weights add to 2.5. The weighted mean of y is 1,
    # and the weighted squares about that are 1.5 * 2.5^2 + 0.75 * 3^2 + 0.25 * 6^2 = 25.125.
    y, predicted, weights = [-1.5, 3, 4, 7], [-2, 3, 7, 5], [1.5, 0, 0.75, 0.25]
    assert mean_squared_error(y, predicted, weights) == (0.375 + 6.75 + 1) / 2.5
    assert root_mean_squared_error(y, predicted, weights) == math.sqrt(8.125 / 2.5)
    assert mean_absolute_error(y, predicted, weights) == (0.75 + 2.25 + 0.5) / 2.5
    assert r2_score(y, predicted, weights) == (25.125 - 8.125) / 25.125
    assert r2_score([1, 1, 5], [1, 1, 0], [0.5, 0.25, 0]) == 1
    for bad, message in ([0] * 4, "all 0"), ([1, -1, 1, 1], "row 1 is -1"), ([1], "length"):
        with pytest.raises(ValueError, match=message):
            r2_score(y, predicted, bad)


def test_r_squared_needs_two_rows():
    for action in [
        lambda: r2_score([5], [5.001]),
        lambda: r2_score([5, 6], [5, 7], [1, 0]),
        lambda: LinearRegression().fit(*LINE).score([1], [2]),
    ]:
        with pytest.raises(ValueError, match="two rows"):
            action()


def test_weighted_score():
    x, y, weights = [1, 2, 3, 4], [3, 4, 8, 9], [4, 1, 1, 2]
    model = LinearRegression().fit(x, y, weights)
    assert model.score(x, y, weights) == near(11449 / 11845, 1e-15)
    assert mean_squared_error(y, model.predict(x), sample_weight=weights) == near(99 / 412, 1e-14)


# ---- Input checks ----


class Array(list):
    """What linreg uses of a NumPy array or a pandas Series. .ci/ tries the real ones."""

    def tolist(self):
        return list(self)


class Series(Array):
    """An array with a name, and a label for each value."""

    dtype = "float64"
    items = None  # A dict has this too.

    def __init__(self, values, name=None, index=None):
        super().__init__(values)
        self.name, self.index = name, index or list(range(len(self)))

    def keys(self):
        return self.index


class Frame:
    """What linreg uses of a DataFrame."""

    def __init__(self, **columns):
        self.columns = list(columns)
        self.items = lambda: [(name, Array(values)) for name, values in columns.items()]

    def __iter__(self):
        return iter(self.columns)


@every_model
@pytest.mark.parametrize(
    "convert",
    [
        tuple,
        iter,
        Array,
        Matrix,
        lambda values: array.array("f", values),
        lambda values: (Decimal(str(v)) for v in values),
        lambda values: [Fraction(v) for v in values],
        lambda values: values[:1] + [Fraction(v) for v in values[1:]],
        lambda values: [iter([v]) for v in values],
        lambda values: Frame(only=values),
    ],
)
def test_kinds_of_input(Model, convert):
    model = Model().fit(convert([-0.5, -1.5, -2.5, -4]), convert([1.25, 2, 3.5, 5.25]))
    assert estimates(model) == near([213 / 428, -126 / 107])
    assert all(type(v) is float for v in estimates(model) + model.predict([1, 2]))


@every_model
def test_bools_count_as_0_and_1(Model):
    assert estimates(Model().fit([False, True, True], [1, 2, 4])) == near([1, 2])


@every_model
@pytest.mark.parametrize(
    "bad, advice",
    [
        (None, "drop that row"),
        (math.nan, "drop that row"),
        (-math.inf, "drop that row"),
        (Decimal("sNaN"), "drop that row"),
        pytest.param(10**400, "finite", id="huge"),
        (2j, "real number"),
        ([3], "one finite"),
        ("3.5", "float()"),
        (b"3", "float()"),
        ("m", "text is not read"),
        (type("NAType", (), {})(), "drop that row"),
        (type("float32", (), {"tolist": lambda _: math.nan})(), "drop that row"),
        (Ellipsis, "ellipsis, so convert the whole list"),
        (datetime.date(2026, 1, 1), "convert dates to a number"),
    ],
)
def test_bad_values_are_named(Model, bad, advice):
    model = Model().fit(*LINE)
    values = [3, 5.5, bad, 9, 12]
    for action, place in [
        (lambda: model.fit(LINE[0], values), "y row 2, column 0"),
        (lambda: model.fit([[1, v] for v in values], LINE[1]), "X row 2, column 1"),
        (lambda: model.predict(values), "X row 2, column 0"),
        (lambda: r2_score(LINE[1], values), "y_pred row 2"),
    ]:
        with pytest.raises(ValueError) as error:
            action()
        assert all(part in str(error.value) for part in (place, repr(bad)[:60], advice))
    assert estimates(model) == near([2.2, 0.6])


@pytest.mark.parametrize("text", ["0,5", "1,250", "45%", "$12.5", "2026-03-01", "", "north"])
def test_a_category_is_only_one_thing_that_text_may_be(text):
    for X, y in ([text, 2], [1, 2]), ([1, 2], [text, 2]):
        with pytest.raises(ValueError, match="text is not read.*header.*separator.*dates") as error:
            LinearRegression().fit(X, y)
        assert ("0 and 1" in str(error.value)) == (X[0] == "north")


@every_model
@pytest.mark.parametrize("kind", [Decimal, Fraction])
def test_whole_numbers_from_a_database_stay_exact(Model, kind):
    x = [kind(1790000000000000000 + 1000001 * i) for i in range(4)]
    model = Model().fit(x, range(4))
    assert [*model.coef_, model.predict(x[2])] == near([1 / 1000001, 2], 1e-15)


@both_solvers
def test_named_tuples_have_names(Model):
    a, b = zip(*PLANE[0])
    model = Model().fit(Frame(**{"floor area": a, "b": b}), PLANE[1])
    assert model.predict([namedtuple("Row", ["floor area", "b"], rename=True)(10, 11)]) == [35]
    with pytest.raises(ValueError, match="in that order"):
        model.predict([namedtuple("Row", ["b", "floor area"], rename=True)(11, 10)])


@every_model
def test_a_column_labelled_by_a_number_prints_as_x(Model):
    X = Frame(**{"0": LINE[0]})
    model = Model().fit(X, LINE[1])
    assert repr(model).endswith("y = 2.2 + 0.6 x0>")
    picture = Picture(X, Series(LINE[1], 1), model)
    assert (picture.labels, picture.equation) == (["x0", "y"], "y = 2.2 + 0.6 x0")
    assert LinearRegression().fit(X, LINE[1]).summary().names == ["(Intercept)", "x0"]
    with pytest.raises(ValueError, match="in that order"):
        model.predict(Frame(**{"1": [6]}))


@pytest.mark.parametrize(
    "x_index, y_index, first_pair",
    [
        ([0, 2, 3, 4, 5], [0, 1, 2, 3, 5], "1: 2, but 1"),  # as gaps dropped apart leave them
        ([1, 2, 3, 4, 5], [0, 1, 2, 3, 4], "0: 1, but 0"),  # as diff and shift do
        ([0, 1, 2, 3, 4], [7, 3, 9, 0, 2], "0: 0, but 7"),  # as a scaler does after a split
        ([5, 6, 7, 8, 9], list("56789"), "0: 5, but '5'"),
        ([-1, -2, 0, 1, 2], [-2, -1, 0, 1, 2], "0: -1, but -2"),
        ([1, 2, 3, 5, 4], [1.0, 2.0, 3.0, 4.0, 5.0], "3: 5, but 4.0"),
        ([1, 2, 3, 4, 5], [1.0, 2.0, 3.0, 4.0, 5.0], None),
        ([5, 6, float("nan"), 8, 9], [5, 6, float("nan"), 8, 9], None),
    ],
)
def test_indexes_must_be_equal(x_index, y_index, first_pair):
    x, y = Series(LINE[0], index=x_index), Series(LINE[1], index=y_index)
    if first_pair:
        with pytest.raises(
            ValueError, match=first_pair + " in y.*one frame.*order is right.*labels of both"
        ):
            LinearRegression().fit(x, y)
        y = list(y)
    assert LinearRegression().fit(x, y).coef_ == [0.6]


class Missing:
    """Like pandas.NA, it has no truth, and comparing it gives itself."""

    def __eq__(self, other):
        return self

    def __bool__(self):
        raise TypeError("ambiguous")

    def __repr__(self):
        return "<NA>"

    __ne__, __hash__ = __eq__, object.__hash__


def test_a_missing_value_as_a_label_or_a_setting():
    index = [1, Missing(), 3, 4, 5]
    x, y = Series(LINE[0], index[1], index), Series(LINE[1], index=index)
    model = LinearRegression().fit(x, y)
    for action in [
        lambda: model.fit(x, Series(LINE[1], index=index[::-1])),
        lambda: model.predict_interval(1, kind=Missing()),
        lambda: model.set_params(fit_intercept=Missing()).predict(1),
        lambda: train_test_split(*LINE, shuffle=Missing()),
    ]:
        with pytest.raises(ValueError):
            action()


@pytest.mark.parametrize("dtype", ["Float16", "Float32", types.SimpleNamespace(itemsize=4)])
def test_floats_that_are_coarse_only_by_their_dtype(dtype):
    code = "e" if dtype == "Float16" else "f"
    X = [Series(struct.unpack("2" + code, struct.pack("2" + code, *r))) for r in CELSIUS_KELVIN[0]]
    X[0].dtype = dtype
    with pytest.raises(SingularMatrixError):
        LinearRegression().fit(X, CELSIUS_KELVIN[1])


@every_model
@pytest.mark.parametrize(
    "X, y, message",
    [
        ([], [], r"X has no rows: its shape is \(0, 1\)"),
        ([[], []], [1, 2], r"X has no columns: its shape is \(2, 0\)"),
        (type("LazyFrame", (), {"collect": None})(), [1], r"LazyFrame with \.collect\(\)"),
        (type("csr", (), {"toarray": None})(), [1], r"sparse, not dense.*csr with \.toarray"),
        ([1, 2, 3], [1, 2], "X has length 3 but y has length 2; make them equal"),
        ([A, Y], Y, r"length 2 but y has length 8; if X is a list of columns.*zip\(\*X\)"),
        ([[1], [2, 3]], [1, 2], "row 1 has length 2"),
        ([[1], 2], [1, 2], "row 1 must be a list"),
        ([1, 2], [[1, 2], [3, 4]], "y has 2 columns; pick one, or fit a model for each"),
        ([[1] * 442] * 2, [1] * 442, "X has length 2 but y has length 442"),
        (types.MappingProxyType({1: 2, 3: 4}), [1, 2], "mappingproxy; convert"),
        (["2", "10", "30"], [1, 2, 3], r"float\(\)"),
        ("123", [1, 2, 3], "must be a list"),
        (None, [1], "must be a list"),
        ({"a": [1, 2]}, [1, 2], "for k in keys"),
        ([{"a": 1}, {"a": 2}], [1, 2], "row 0 is a dict"),
        ([1, 2], {1, 2}, "y is a dict or a set"),
    ],
)
def test_bad_shapes(Model, X, y, message):
    with pytest.raises(ValueError, match=message):
        Model().fit(X, y)


@every_model
def test_two_generators_over_one_reader(Model):
    rows = zip(A, Y)
    with pytest.raises(ValueError, match="length 8 but y has length 0"):
        Model().fit((row[0] for row in rows), (row[1] for row in rows))


@both_solvers
def test_features_must_match(Model):
    a, b = zip(*PLANE[0])
    model = Model().fit(Frame(a=a, b=b), PLANE[1])
    assert model.predict(Frame(a=[10], b=[11])) == model.predict([[10, 11]]) == near([35])
    for frame in Frame(b=b, a=a), Frame(a=a, c=b):
        with pytest.raises(ValueError, match=r"pass \['a', 'b'\]"):
            model.predict(frame)
    for too_short in 10, [[10]], [10, 11]:
        with pytest.raises(ValueError, match="2 features, not 1.*wrap a single row.*every feature"):
            model.predict(too_short)

    right, swapped = Series([10, 11], index=["a", "b"]), Series([11, 10], index=["b", "a"])
    assert model.predict([right]) == model.predict([Series([10, 11])]) == near([35])
    assert model.predict([]) == []
    for rows in [swapped], [right, swapped], [[10, 11], swapped]:
        with pytest.raises(ValueError, match=r"pass \['a', 'b'\]"):
            model.predict(rows)
    with pytest.raises(ValueError, match=r"pass \['b', 'a'\]"):  # The rows differ from the first.
        model.predict([swapped, right])


def test_an_error_names_the_column():
    columns = {"age": A, "bp": Y, "sex": [v % 2 for v in A]}
    model = LinearRegression().fit(Frame(**columns), W)
    for X, message in [
        (Frame(**{**columns, "bp": Y[:7] + [math.nan]}), "^X row 7, column bp is nan"),
        (Series([1, None], "dose"), "^X row 1, column dose is None"),
        (Frame(age=A, sex=A), r"^missing columns: \['bp'\]; pass .* order$"),
        (Frame(**columns, town=A), r"^extra columns: \['town'\]; pass"),
        (Frame(age=A, BP=A, sex=A), r"^missing columns: \['bp'\]; extra columns: \['BP'\]"),
        (
            Frame(bp=A, age=A, sex=A),
            r"^the columns differ from position 0; pass \['age', 'bp', 'sex'\], in that",
        ),
        (Series([50, 120, 1], name=7), "wrap a single row in a list$"),  # as iloc gives a row
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(X)


@pytest.mark.parametrize("odd", ["my a", "yield"])
@pytest.mark.parametrize(
    "given, cause",
    [
        ("? c b", "the columns differ from position 1; pass"),
        ("b ? c", "the columns differ from position 0; pass"),
        ("? b c ?", "the columns differ from position 3; pass"),
        ("? b", r"missing columns: \['c'\]; pass"),
        ("? b c d", r"extra columns: \['d'\]; pass"),
    ],
)
def test_a_name_that_a_named_tuple_cannot_use_is_not_missed(odd, given, cause):
    model = LinearRegression().fit(Frame(**{odd: A, "b": Y, "c": W}), A)
    Row = namedtuple("Row", given.split(), rename=True)
    with pytest.raises(ValueError, match="^" + cause):
        model.predict([Row(*A[: len(Row._fields)])])


def test_rows_whose_holder_has_a_method_named_columns():
    class Result(deque):  # like SQLAlchemy's
        def columns(self):
            raise AssertionError

    assert LinearRegression().fit(Result(PLANE[0]), PLANE[1]).coef_ == [1, 2]


@every_model
def test_only_a_list_of_columns_is_told_to_pass_its_rows(Model):
    for X, y in (A, Y[:1]), (AB, Y[:3]), ([Y] * 3, Y[:2]):
        with pytest.raises(ValueError, match="make them equal$"):
            Model().fit(X, y)
    with pytest.raises(ValueError, match=r"zip\(\*X\)$"):
        Model().fit([A], Y)
    with pytest.raises(ValueError, match="make them equal$"):
        Model().fit(A, Y).score([A], Y[:1], W)


@pytest.mark.parametrize(
    "name", "items keys columns itemsize dtype tolist collect issubset".split()
)
def test_a_named_tuple_may_have_any_field(name):
    Row = namedtuple("Row", [name, "b"])
    rows = [Row(2, 2), Row(4, 5), Row(7, 8)]
    for X in rows, iter(rows):
        model = LinearRegression().fit(X, PLANE[1])
        assert repr(model).endswith(f"y = 3 + 1 {name} + 2 b>")
    assert LinearRegression().fit(Row(2, 4), Row(3, 7)).coef_ == [2]
    rows = [Row(2, 9.5), Row(4, 9.5 + 2**-20), Row(7, 9.5)]  # As float16, b would be constant.
    assert LinearRegression().fit(rows, [2, 4, 7]).coef_ == [1, 0]


def test_a_column_may_be_named_like_an_attribute_of_arrays():
    frame = Frame(itemsize=LINE[0])
    frame.itemsize = Series(LINE[0])  # as pandas offers each column
    assert LinearRegression().fit(frame, LINE[1]).coef_ == [0.6]
    series = Series(LINE[0])
    series.columns = Series([1, 2])  # and the values under each label
    assert LinearRegression().fit(series, LINE[1]).coef_ == [0.6]


@every_model
def test_the_name_of_a_series(Model):
    x, y = LINE
    model = Model().fit(Frame(load=x), y)
    assert model.predict(Series([6], "load")) == model.predict(Series([6])) == near([5.8])
    with pytest.raises(ValueError, match=r"pass \['load'\]"):
        model.predict(Series([6], "span"))
    assert Model().fit(Series(x, "load"), y).predict(Series([6], "span")) == near([5.8])


def test_everything_checks_the_names_that_a_stream_has_met():
    x, y = LINE
    model = LinearRegression().fit(x[:2], y[:2]).partial_fit(Frame(load=x[2:]), y[2:])
    for action in model.partial_fit, model.forget, model.diagnostics, partial(plot, model=model):
        with pytest.raises(ValueError, match=r"pass \['load'\]"):
            action(Series(x, "span"), y)


def test_the_fields_of_a_structured_array_are_names():
    rows = [Array(row) for row in PLANE[0]]
    rows[0].dtype = types.SimpleNamespace(names=("a", "b"))
    assert LinearRegression().fit(rows, PLANE[1]).summary().names[1:] == ["a", "b"]


def test_everything_checks_its_indexes():
    x, y = Series(LINE[0]), Series(LINE[1], index=[5, 6, 7, 8, 9])
    model = LinearRegression().fit(*LINE)
    for action in [
        *[Model().fit for Model in (SimpleLinearRegression, LinearRegression, LinearRegressionGD)],
        lambda x, y: model.fit(LINE[0], x, sample_weight=y),
        lambda x, y: model.fit(x, LINE[1], sample_weight=y),
        lambda x, y: model.predict_interval(x, sample_weight=y),
        lambda x, y: plot(x, LINE[1], sample_weight=y),
        *[model.partial_fit, model.forget, model.score, model.diagnostics],
        *[r2_score, mean_absolute_error, train_test_split, plot],
    ]:
        with pytest.raises(ValueError, match="indexes differ"):
            action(x, y)


def test_a_row_is_named_by_its_label():
    index = [10, 11, (13, "b"), 14, 15]
    for action, message in [
        (lambda: LinearRegression().fit(Series([1, 2, None], index=index[:3]), A[:3]), "X row .13"),
        (lambda: r2_score(Series(LINE[0], index=index), LINE[1], [1, -1, 1, 1, 1]), "row 11 is -1"),
    ]:
        with pytest.raises(ValueError, match=message):
            action()
    for x, y in (Series(LINE[0], index=index), LINE[1]), (LINE[0], Series(LINE[1], index=index)):
        report = pickle.loads(pickle.dumps(LinearRegression().fit(x, y).diagnostics(x, y)))
        labels = [line.split()[0] for line in str(report).splitlines()[1:3]]
        assert labels == ["10", "(13,"]  # Their studentized residuals are -2 and 1.47.


def refilled(rows, buffer):
    for row in rows:
        for j, value in enumerate(row):
            buffer[j] = value
        yield buffer


@pytest.mark.parametrize("kind", [list, bytearray, lambda row: array.array("f", row), deque])
def test_a_generator_may_refill_any_kind_of_row(kind):
    X, y = PLANE
    for Model in LinearRegression, LinearRegressionGD:
        model = Model().fit(refilled(X, kind([0, 0])), refilled(zip(y), kind([0])))
        assert estimates(model) == [3, 1, 2] and model.predict(refilled(X, kind([0, 0]))) == y
    assert Matrix(refilled(X, kind([0, 0]))).rows == X
    parts = train_test_split(refilled(X, kind([0, 0])), y, 1, shuffle=False)
    assert list(map(list, parts[0])) == X[:2]


def test_rows_from_a_generator_keep_their_names_and_digits():
    Row = namedtuple("Row", "a b")
    model = LinearRegression().fit((Row(*row) for row in PLANE[0]), PLANE[1])
    with pytest.raises(ValueError, match="in that order"):
        model.predict(iter([Series([11, 10], index=["b", "a"])]))
    with pytest.raises(ValueError, match="dict or a set"):
        model.predict(iter([{10, 11}]))
    with pytest.raises(SingularMatrixError):
        model.fit(refilled(CELSIUS_KELVIN[0], array.array("f", [0, 0])), CELSIUS_KELVIN[1])


def test_rows_of_a_database():
    with closing(sqlite3.connect(":memory:")) as database:
        database.row_factory = sqlite3.Row
        query = "select 2 as a, 2 as b union select 4, 5 union select 7, 8 order by a"
        model = LinearRegression().fit(database.execute(query), PLANE[1])
        assert repr(model).endswith("y = 3 + 1 a + 2 b>")
        with pytest.raises(ValueError, match="in that order"):
            model.predict(database.execute("select 11 as b, 10 as a"))


def test_an_error_in_a_generator_is_left_as_it_is():
    with pytest.raises(KeyError):
        LinearRegression().fit((record["x"] for record in [{}]), [1])


@pytest.mark.parametrize(
    "model, name",
    [
        (LinearRegression(-1), "lambda_reg"),
        (LinearRegression(math.inf), "lambda_reg"),
        (LinearRegression("1"), "lambda_reg"),
        (LinearRegression(True), "lambda_reg"),
        (LinearRegression(False), "lambda_reg"),
        (PolynomialRegression(True), "degree"),
        (LinearRegressionGD(True), "learning_rate"),
        (LinearRegressionGD(None, True), "num_iterations"),
        (LinearRegressionGD(lambda_reg=10**400), "lambda_reg"),
        (LinearRegression(fit_intercept="no"), "fit_intercept"),
        (PolynomialRegression(0), "degree"),
        (PolynomialRegression(1.5), "degree"),
        (PolynomialRegression(31), "degree"),
        (LinearRegressionGD(0), "learning_rate"),
        (LinearRegressionGD(math.nan), "learning_rate"),
        (LinearRegressionGD(num_iterations=0), "num_iterations"),
    ],
)
def test_settings_are_checked_by_fit(model, name):
    with pytest.raises(ValueError, match=name + " must be"):
        model.fit(*LINE)


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda m: LinearRegressionGD("1e-3").fit(x, y), "a number above 0, not '1e-3'"),
        (lambda m: m.summary("0.95"), "a number between 0 and 1, not '0.95'"),
        (lambda m: m.predict_interval(6, "0.95"), "a number between 0 and 1, not '0.95'"),
        (lambda m: m.decay("0.9"), "a number from 0 to 1, not '0.9'"),
    ],
)
def test_a_setting_given_as_text_is_told_to_be_a_number(action, message):
    with pytest.raises(ValueError, match="must be " + message):
        action(LinearRegression().fit(x, y))


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: LinearRegression().partial_fit([[1] * 201], [1]), "LinearRegressionGD"),
        (lambda: PolynomialRegression().fit(*PLANE), "2 columns.*squares and products"),
        (lambda: PolynomialRegression().partial_fit(*PLANE), "2 columns.*squares and products"),
        (lambda: LinearRegression().fit(AB, Y).predict([A, Y]), r"zip\(\*X\)"),
        (lambda: SimpleLinearRegression().fit(*PLANE), "with LinearRegression"),
        (lambda: SimpleLinearRegression().fit([1.5], [2]), "give two different x"),
        (lambda: LinearRegressionGD().fit(*LINE, [1] * 5), "callback"),
        (lambda: plot(*LINE, "a title"), "model"),
        (lambda: train_test_split(*LINE, 0), "test_size"),
        (lambda: train_test_split(*LINE, 0.99), "test_size"),
        (lambda: train_test_split(*LINE, 1.0), "test_size"),
        (lambda: train_test_split(*LINE, 0.2, None), "random_state"),
        (lambda: train_test_split(*LINE, 0.2, False), "random_state"),
        (lambda: train_test_split(*LINE, shuffle="no"), "shuffle"),
        (lambda: train_test_split([1, 2], [1]), "length"),
        (lambda: train_test_split([1, 2], [1, 2, 3]), "length"),
        (lambda: SimpleLinearRegression().fit([10**300, 10**300 + 1], [0, 1e10]), "too large"),
    ],
)
def test_other_refusals_of_the_whole_file(action, message):
    with pytest.raises(ValueError, match=message):
        action()


# ---- Care with floats ----


@every_model
@pytest.mark.parametrize("x_scale", [1e-300, 1e-160, 1e-140, 1, 1e140, 1e160, 1e300, 10**307])
@pytest.mark.parametrize("y_scale", [1e-300, 1e-160, 1e-140, 1, 1e140, 1e160, 3e307])
def test_any_scale(Model, x_scale, y_scale):
    x, y = [v * x_scale for v in LINE[0]], [v * y_scale for v in LINE[1]]
    slope = Fraction(3, 5) * Fraction(y_scale) / Fraction(x_scale)
    floats_hold_the_squares = all(1e-150 < scale < 1e150 for scale in (x_scale, y_scale))
    if Model is SimpleLinearRegression and not floats_hold_the_squares:
        with pytest.raises(ValueError, match="LinearRegression"):
            Model().fit(x, y)
    elif slope > 1e308:
        with pytest.raises(ValueError, match="too large for a float; rescale"):
            Model().fit(x, y)
    else:
        model = Model().fit(x, y)
        assert model.intercept_ == near(2.2 * y_scale)
        assert model.coef_ == approx([float(slope)], rel=1e-11, abs=1e-323)
        assert model.predict(x[0]) == near(2.8 * y_scale)


def test_an_overflow_between_ordinary_ends_is_refused():
    with pytest.raises(ValueError, match="LinearRegression"):
        SimpleLinearRegression().fit([1, 1e200, 2], [1, 5, 2])


@pytest.mark.parametrize("Model", [SimpleLinearRegression, LinearRegressionGD])
@pytest.mark.parametrize("far", [2**60, -(2**60)])
def test_ints_beside_floats(Model, far):
    start = far + 50  # Floats lie up to 256 apart here.
    model = Model().fit([start + i for i in range(60)], [20 + i / 10 for i in range(60)])
    assert model.predict(float(far + 256)) == near(40.6)
    with pytest.raises(SingularMatrixError):
        Model().fit([start + i for i in range(59)] + [float(far)], range(60))
    x = [start + 2**20 * i for i in range(9)] + [float(far)]
    assert Model().fit(x, [int(v) - far for v in x]).coef_ == near([1], 1e-14)


def test_ints_too_far_apart_for_floats_are_refused():
    far = 17 * 10**307
    with pytest.raises(ValueError, match="LinearRegression"):
        SimpleLinearRegression().fit([far, -far, far], [1, 2, 3])
    with pytest.raises(ValueError, match="too large"):
        SimpleLinearRegression().fit([far, far + 1], [1, 2]).predict(-far)


@every_model
def test_a_prediction_beyond_the_floats_is_refused(Model):
    model = Model().fit([0, 1], [0, 10])
    for x in 1e308, 10**308:
        with pytest.raises(ValueError, match="too large"):
            model.predict(x)


def test_whole_numbers_have_no_rounding():
    x = [2.0**52, 2.0**52 + 1, 2.0**52 + 2]
    for Model in SimpleLinearRegression, LinearRegression:
        assert Model().fit(x, [1, 3, 5]).coef_ == [2]


def test_a_long_sum_keeps_its_small_terms_where_the_builtin_loses_them():
    def plain_sum(values, total=0):  # as on a board, and before Python 3.12
        for value in values:
            total = total + value
        return total

    old_math = types.SimpleNamespace(**{k: v for k, v in vars(math).items() if k != "sumprod"})
    lr = load_with(old_math, sum=plain_sum)

    # Both means are 0. The first two squares of x make 2^55, where floats lie 8 apart. Added one
    # by one, the 20,000 squares of 1 would all be lost, and the slope be off by 6e-13 of itself.
    x, y = [2.0**27, -(2.0**27)] + [1.0, -1.0] * 10000, [0.0, 0.0] + [1.0, -1.0] * 10000
    assert lr.SimpleLinearRegression().fit(x, y).slope == near(20000 / (2**55 + 20000), 2e-14)


# ---- Stand-ins ----


def load(source, **names):
    """Run source text as a module, which has these names to begin with."""
    module = type(linreg)("copy_of_linreg")
    vars(module).update(names)
    exec(source, vars(module))
    return module


def load_with(math_module, **builtin_names):
    """Run linreg.py with another math module, and with builtins replaced or (by None) removed."""

    def import_math_only(name, *_):
        assert name == "math"
        return math_module

    names = {**vars(builtins), **builtin_names, "__import__": import_math_only}
    return load(SOURCE, __builtins__={k: v for k, v in names.items() if v is not None})


def test_floats_without_subnormals():
    def ldexp(x, exponent):  # as a Pico's, which flushes them to 0
        result = math.ldexp(x, exponent)
        return result if abs(result) >= 2.0**-1022 else 0.0

    lr = load_with(types.SimpleNamespace(**{**vars(math), "ldexp": ldexp}))
    lr._CAN_DIVIDE = False
    assert lr.LinearRegression().fit([0, 1], [0, 1.2345e-307]).coef_ == [1.2345e-307]


def test_circuitpython_is_taken_for_a_board():
    def has(thing, name):  # Its int has bit_length, like a desktop's, but not this.
        return hasattr(thing, name) and (thing, name) != (int, "as_integer_ratio")

    assert load_with(math, hasattr=has)._CHUNK <= 16 < linreg._CHUNK


def test_stand_ins_equal_the_real_things():
    rng = random.Random(0)
    bit_length = load_with(math, getattr=lambda thing, name, default: default)._bit_length
    for k in range(1300):
        for n in 2**k - 1, 2**k, -(2**k) - 1:
            assert bit_length(n) == n.bit_length()
        tie = (2 * rng.getrandbits(53) + 1, 2**k)
        for a, b in tie, (-rng.getrandbits(900), rng.getrandbits(2 * k + 1) + 1):
            assert linreg._long_divide(a, b) == float(Fraction(a, b))


# ======================================================================================
# Part 3. The exact models
# ======================================================================================

# ---- Weights and settings ----


@both_solvers
def test_more_columns_than_rows(Model):
    model = Model(lambda_reg=1 / 3).fit(*WIDE)
    assert estimates(model) == near([v / 299 for v in (2570, 144, 59, -209, 65)])


def test_weights():
    x, y = range(1, 7), [2, 5, 99, 8, -40, 13]
    summary = LinearRegression().fit(x, y, [1, 2, 0, 1, 0, 3]).summary()
    assert summary.estimates == [71 / 202, 423 / 202]
    assert (summary.n, summary.df_residual) == (4, 2)
    assert summary.std_errors[1] == near(0.142579414098)

    model = LinearRegression().fit([0, 1, 2, 3], [1, 3, 4, 9], [1, 1, 1 / 4, 1 / 16])
    assert estimates(model) == [190 / 197, 389 / 197]


def test_a_changed_setting_applies_to_the_rows_held():
    model = LinearRegression().fit([1, 2, 3, 4], [102, 104, 106, 108])
    model.lambda_reg = 5
    assert "y =" not in repr(model)
    assert estimates(model) == [104, 0.4]
    assert "y = 104 + 0.4 x" in repr(model)


@pytest.mark.parametrize(
    "model, name, value",
    [
        (PolynomialRegression(2), "degree", 1),
        (LinearRegressionGD(), "lambda_reg", 2),
        (LinearRegressionGD(), "fit_intercept", False),
    ],
)
def test_a_setting_that_needs_a_new_fit(model, name, value):
    model = deepcopy(model)  # pytest keeps the original for any further run.
    setattr(model.fit(*LINE), name, value)
    assert "y =" not in repr(model)
    for action in lambda: model.predict(1), lambda: model.coef_, lambda: plot(*LINE, model):
        with pytest.raises(ValueError, match="call fit again"):
            action()
    expected = exact_fit(zip(LINE[0]), LINE[1], **{name: value})
    assert estimates(model.fit(*LINE)) == near([float(v) for v in expected])


# ---- Bit for bit ----


def exact_solve(A, b):
    """Forward elimination and back substitution. None if A is singular."""
    rows = [[Fraction(v) for v in [*row, value]] for row, value in zip(A, b)]
    done = []
    for k in range(len(b)):
        top = next((row for row in rows if row[k]), None)
        if top is None:
            return None
        done.append(top)
        rows = [
            [v - row[k] / top[k] * t for v, t in zip(row, top)] for row in rows if row is not top
        ]
    x = []
    for k, row in reversed(list(enumerate(done))):
        x.insert(0, (row[-1] - sum(a * v for a, v in zip(row[k + 1 :], x))) / row[k])
    return x


def exact_fit(X, y, weights=None, lambda_reg=0, fit_intercept=True, degree=1):
    """Return [intercept] + coef as Fractions, or None if there is no single solution."""
    weights = [Fraction(w) for w in weights or [1] * len(y)]
    columns = [[Fraction(v) ** k for v in x] for x in zip(*X) for k in range(1, degree + 1)]
    columns = [[1] * len(y)] * fit_intercept + columns

    def product(u, v):
        return sum(w * a * b for w, a, b in zip(weights, u, v))

    A = [[product(u, v) for v in columns] for u in columns]
    for j in range(fit_intercept, len(A)):
        A[j][j] += Fraction(lambda_reg) * sum(weights)
    w = exact_solve(A, [product(u, map(Fraction, y)) for u in columns])
    return w and [0] * (not fit_intercept) + w


def random_rows(rng, n, p):
    X = [[rng.gauss(0, 1) for _ in range(p)] for _ in range(n)]
    return X, [sum(row) + rng.gauss(0, 1) for row in X]


def far_from_zero(rng):
    X, y = random_rows(rng, 12, 3)
    offsets = [10.0 ** rng.randint(3, 12) for _ in range(3)]
    return [[v + offset for v, offset in zip(row, offsets)] for row in X], y, {}


def scaled_columns(rng):
    X, y = random_rows(rng, 7, 3)
    powers = [rng.randint(-300, 300) for _ in range(3)]
    y_scale = 10.0 ** rng.randint(-300, min(300, min(powers) + 300))
    return [[v * 10.0**k for v, k in zip(row, powers)] for row in X], [v * y_scale for v in y], {}


def scaled_values(rng):
    def value():
        return rng.uniform(-1, 1) * 10.0 ** rng.randint(-300, 300)

    return [[value()] for _ in range(8)], [value() for _ in range(8)], {}


def ties_and_zeros(rng):
    # On a balanced design each coefficient is a mean, often 0 or midway between two floats.
    X = [[a, b] for a in (-1, 1) for b in (-1, 1)]
    return X, [1 + rng.randint(0, 3) * 2.0**-52 for _ in X], {}


def nearly_ties(rng):
    y = [1 + k * 2.0**-52 for k in (rng.randint(0, 3), rng.randint(0, 3))] + [rng.choice([0, 2])]
    return [[1]] * 3, y, {"weights": [1e300, 1e300, 1e-300], "fit_intercept": False}


def weighted(rng):
    weights = [rng.random() * 10.0 ** rng.randint(-9, 9) for _ in range(10)] + [0, 0]
    return *random_rows(rng, 12, 3), {"weights": weights, "fit_intercept": rng.random() < 0.5}


def penalised(rng):
    X, y = random_rows(rng, rng.randint(1, 6), 3)
    settings = {"lambda_reg": 10.0 ** rng.randint(-60, 9), "fit_intercept": rng.random() < 0.5}
    return [row + row[:1] for row in X], y, {"weights": [rng.random() for _ in y], **settings}


def polynomials(rng):
    X, y = random_rows(rng, 12, 1)
    offset = rng.choice([0, 1e3, 1.7e9])
    return [[x + offset] for (x,) in X], y, {"degree": rng.randint(2, 7)}


def nearly_dependent(rng):
    X, y = random_rows(rng, 10, 4)  # The last is made of columns so alike that it is no copy.
    X = [[a, a + b * 1e-5, a + c * 1e-5, a + (b + c) * 1e-5 + d * 1e-9] for a, b, c, d in X]
    return X, y, {}


def small_integers(rng):  # often singular
    X = [[rng.randint(0, 1) for _ in range(3)] for _ in range(5)]
    return X, [rng.randint(0, 2) for _ in X], {}


def huge_integers(rng):
    X = [[2**70 + rng.randint(0, 99), rng.choice([0.5, 2**60 + 1, -3])] for _ in range(12)]
    return X, [10**25 + rng.randint(0, 99) for _ in X], {"lambda_reg": 1e-9}


@pytest.mark.parametrize(
    "make",
    [
        far_from_zero,
        scaled_columns,
        scaled_values,
        ties_and_zeros,
        nearly_ties,
        weighted,
        penalised,
        polynomials,
        nearly_dependent,
        small_integers,
        huge_integers,
    ],
)
def test_coefficients_equal_the_rounded_oracle(make):
    solved = 0
    for seed in range(40):
        X, y, settings = make(random.Random(seed))
        expected = exact_fit(X, y, **settings)
        weights = settings.pop("weights", None)
        model = (PolynomialRegression if "degree" in settings else LinearRegression)(**settings)
        if expected is None:
            with pytest.raises(SingularMatrixError):
                model.fit(X, y, weights)
        else:
            found = estimates(model.fit(X, y, weights))
            assert [v.hex() for v in found] == [(float(v) + 0.0).hex() for v in expected], seed
            solved += 1
    assert solved >= 20


@both_solvers
def test_many_rows_equal_the_oracle(Model):
    X, y = random_rows(random.Random(0), 1100, 2)
    X[:500] = [[round(v) for v in row] for row in X[:500]]  # Later rows have finer digits.
    assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_predictions_are_rounded_once():
    x, y = [1765000000 + t for t in (0, 7, 15, 31, 40, 58)], [3.1, 2.2, 4.9, 1.3, 5.5, 0.2]
    w = exact_fit([[v] for v in x], y, degree=4)
    new = [1765000020, 1765000020.25]
    expected = [float(sum(b * Fraction(v) ** k for k, b in enumerate(w))) for v in new]
    assert PolynomialRegression(4).fit(x, y).predict(new) == expected
    assert LinearRegression().fit([0, 3], [1, 0]).predict(3) == 0.0
    assert str(LinearRegression().fit([0, 1e300], [0, -1e-300]).coef_) == "[0.0]"  # not -0.0


# ---- Streaming ----


def through_json(model):
    return type(model).from_dict(json.loads(json.dumps(model.to_dict(), allow_nan=False)))


@pytest.mark.parametrize("seed", range(24))
def test_any_order_chunking_and_sharding(seed):
    rng = random.Random(seed)
    Model, p = (PolynomialRegression, 1) if seed % 2 else (LinearRegression, 3)
    settings = {"lambda_reg": rng.choice([0, 0.1]), "fit_intercept": seed % 3 > 0}
    X, y = random_rows(rng, 40, p)
    y = [v * 10.0 ** rng.randint(-30, 30) for v in y]
    rows = [(row, v, rng.choice([0, 1, rng.random()])) for row, v in zip(X, y)]
    whole = Model(**settings).fit(*zip(*rows))

    rng.shuffle(rows)
    shards = [Model(**settings).partial_fit(*zip(rows.pop())) for _ in range(3)]
    while rows:
        size = rng.randint(1, 9)
        rng.choice(shards).partial_fit(*zip(*rows[:size]))
        del rows[:size]
    merged = Model(**settings).merge(Model(**settings))
    for shard in shards:
        merged.merge(through_json(shard))
    assert estimates(merged) == estimates(whole)
    assert merged.to_dict() == whole.to_dict()


@pytest.mark.parametrize("spike", [1e100, 1e-100])
def test_a_window_is_exact_after_a_spike_has_left(spike):
    X, y = random_rows(random.Random(0), 200, 2)
    X[50][0] = y[70] = spike
    window = LinearRegression().fit(X[:20], y[:20])
    for i in range(180):
        window.partial_fit([X[i + 20]], [y[i + 20]]).forget([X[i]], [y[i]])
    assert estimates(window) == [float(v) for v in exact_fit(X[180:], y[180:])]
    assert window.to_dict() == LinearRegression().fit(X[180:], y[180:]).to_dict()


def test_a_stream_starts_with_one_row_and_can_end_with_none():
    model = LinearRegression().partial_fit([1], [3])
    with pytest.raises(SingularMatrixError, match="too few rows"):
        model.predict(2)
    assert model.partial_fit([2], [5]).coef_ == [2]
    with pytest.raises(NotFittedError):
        model.forget([1, 2], [3, 5]).predict(2)
    assert not model.__sklearn_is_fitted__()
    assert model.decay(0.5).partial_fit(*LINE).summary().n == 5  # There was nothing to decay.


def test_one_bare_point():
    model = LinearRegression().partial_fit([9, 1], 9, 0.5)
    for row, y in zip(*PLANE):
        model.partial_fit(row, y)
    assert estimates(model.forget((9, 1), 9, 0.5)) == [3, 1, 2]
    assert estimates(LinearRegression().partial_fit(1, 3).partial_fit([2], 5)) == [1, 2]


def test_an_empty_batch_changes_nothing():
    model = LinearRegression().partial_fit([], []).forget([], [])
    assert not model.__sklearn_is_fitted__()
    before = model.fit(*PLANE).to_dict()
    assert model.partial_fit([], [], []).forget(iter([]), ()).to_dict() == before


def test_fit_starts_afresh():
    assert estimates(LinearRegression().partial_fit(*LINE).fit(*PLANE)) == [3, 1, 2]


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda m: m.partial_fit([6, None], [1, 2]), "row 1"),
        (lambda m: m.partial_fit([[6, 7]], [1]), "1 features, not 2"),
        (lambda m: m.partial_fit(A, Y, [2, -1] * 4), "sample_weight row 1 is -1"),
        (lambda m: m.fit([1, 1], [1, 2]), "constant"),
        (lambda m: m.fit([1, 2], [1, 2], [0, 0]), "weight above 0"),
        (lambda m: m.forget([1] * 6, [2] * 6), "forget only"),
        (lambda m: m.forget([100], [2]), "forget only"),
        (lambda m: m.forget([1], [2], [0.5]), "forget only"),
        (lambda m: m.forget([1, 2, 3, 4], [2, 4, 5, 4.5]), "forget only"),
        (lambda m: m.forget([1, 2, 3, 4], [2, 4, 5, 4], [1, 1, 1, 0.5]), "forget only"),
        (lambda m: m.forget([1, 2, 3, 4], [2, 4, 4.5, 4.5]), "forget only"),
        (lambda m: m.forget(LINE[0], [2, 4, 5, 4, 4]), "forget only"),
        (lambda m: m.partial_fit([], [1]), "length"),
        (lambda m: m.partial_fit([6, 7], 1), "1 features, not 2"),
        (lambda m: m.partial_fit(6, 1, -2), "sample_weight"),
        *[(lambda m, f=f: m.decay(f), "factor") for f in (-0.5, 1.1, math.nan, "0.5", True)],
        (lambda m: m.merge(LinearRegression().fit(*PLANE)), "features"),
        (lambda m: m.merge(LinearRegression(0.5).fit(*LINE)), "lambda_reg=0.5"),
        (lambda m: m.merge(LinearRegression(fit_intercept=False)), "fit_intercept=False"),
        (lambda m: m.merge(PolynomialRegression().fit(*LINE)), "PolynomialRegression"),
        (lambda m: m.merge(SimpleLinearRegression()), "SimpleLinearRegression"),
    ],
)
def test_a_refused_update_changes_nothing(action, message):
    model = LinearRegression().fit(*LINE)
    before = model.to_dict()
    with pytest.raises(ValueError, match=message):
        action(model)
    assert model.to_dict() == before and estimates(model) == [2.2, 0.6]


def test_a_wrong_forget_that_shows_only_later():
    model = LinearRegression().fit(AB, [a + b for a, b in AB]).forget([[4, 4]], [9])
    with pytest.raises(ValueError, match="forget only"):
        model.summary()
    model = LinearRegression().fit([[a, b, a + b + a % 3 / 8] for a, b in AB], Y)
    model.forget([[4, 4, 9]], [9])
    with pytest.raises(ValueError, match="forget only"):
        model.predict([[1, 1, 2]])


def test_the_degree_cannot_change_in_a_stream():
    model = PolynomialRegression(2).fit(*LINE)
    model.degree = 3
    for action in lambda: model.partial_fit([6], [6]), model.to_dict:
        with pytest.raises(ValueError, match="degree must be as in the last fit"):
            action()


# ---- Decay ----


def test_decay_by_hand():
    model = LinearRegression()
    for x, y in enumerate([0, 1, 2, 5, 8, 11]):
        assert model.decay(0.5).partial_fit(x, y) is model
    assert estimates(model) == [-800 / 313, 2515 / 939]


def test_after_a_long_outage_a_model_starts_afresh():
    model = LinearRegression().fit(*PLANE).decay(0.5**2000)
    assert not hasattr(model, "coef_")
    assert model.partial_fit(*LINE).to_dict() == LinearRegression().fit(*LINE).to_dict()


def test_a_refusal_names_decay():
    def after_three_days(start):
        model = LinearRegression().fit([start, start + 60], [20, 21]).decay(0.5**72)
        return model.partial_fit(start + 3 * 86400, 30)

    with pytest.raises(SingularMatrixError, match="^decay has left too few rows that count; add"):
        after_three_days(1798700000.5).predict(0)
    w = exact_fit(zip([0, 60, 259200]), [20, 21, 30], [0.5**72] * 2 + [1])
    assert after_three_days(1798700000).coef_ == [float(w[1])]
    assert after_three_days(1798700000.5).partial_fit(1798959260.5, 33).coef_ == near([0.05])


@pytest.mark.parametrize("seed", range(12))
def test_decay_equals_exact_weights(seed):
    rng = random.Random(seed)
    settings = {"degree": 1 + seed % 2, "lambda_reg": [0, 0, 0.1][seed % 3]}
    factor, start = rng.uniform(0.3, 0.99), rng.choice([0, 1.7e9, 1765 * 10**15])
    y_scale = 10.0 ** rng.randint(-200, 200)
    x, y = [start + 3 * i for i in range(70)], [rng.gauss(i, 3) * y_scale for i in range(70)]
    model = PolynomialRegression(**settings)
    for point in zip(x, y):
        model = through_json(model.decay(factor).partial_fit(*point))
    weights = [Fraction(factor) ** age for age in range(69, -1, -1)]
    assert estimates(model) == [float(v) for v in exact_fit(zip(x), y, weights, **settings)]


def test_decay_keeps_the_save_bounded():
    model, sizes = LinearRegression(), []
    for i in range(3000):
        sizes.append(len(str(model.decay(0.9).partial_fit(i, i % 7 / 3).to_dict())))
    assert max(sizes) < 1.02 * sizes[100] < 5000


@pytest.mark.parametrize("still, digits", [(0, 2276 - 80), (3, 2276 - 80 - 1074), (3.1, 86)])
def test_a_slope_fades_away_and_comes_back(still, digits):
    # Every row lies on one line, to the last bit. So any slope but 2 is wrong. The first rows may
    # fade to 80 binary digits above the sums' last. Unless x stays at 0, the intercept of 0 needs
    # the 1,074 of the smallest float too. And the noise of 3.1, squared, is only 86 down.
    model = LinearRegression().fit([1, 2], [2, 4])
    for step in range(1, 300):
        model.decay(0.001).partial_fit(still, 2 * still)
        if step * math.log2(1000) < digits:
            assert estimates(model) == [0, 2]
        else:
            with pytest.raises(SingularMatrixError, match="constant"):
                model.predict(0)
    assert through_json(model).partial_fit(8, 16).coef_ == [2]


def test_a_flag_that_decay_has_faded_is_named():
    model = LinearRegression().fit(Frame(t=[0, 1, 2], holiday=[0, 1, 0]), [0, 6, 2])
    for _ in range(11):
        model.decay(2**-200).partial_fit([[3, 0], [4, 0]], [3, 4])
    with pytest.raises(SingularMatrixError, match="constant for so long.*: holiday;.*lambda_reg"):
        model.predict([[5, 0]])
    assert model.set_params(lambda_reg=1e-20).predict([[5, 0]]) == [5]


@pytest.mark.parametrize("places, is_refused", [(2193, False), (2197, True)])
def test_decay_keeps_80_digits_between_its_rounding_and_a_result(places, is_refused):
    # For x = y = 1 through the origin, the error is 2^-2276 * (1 + 1) * 2^places, and w is 1.
    model = LinearRegression(fit_intercept=False).fit([1], [1])
    for _ in range(places):
        model.decay(0.5)
    if is_refused:
        with pytest.raises(SingularMatrixError, match="decay has left nothing"):
            model.predict(1)
    else:
        assert model.coef_ == [1]


@pytest.mark.parametrize("lambda_reg", [0, 0.1])
def test_decay_with_no_new_rows_is_right_until_the_sums_have_faded(lambda_reg):
    model = LinearRegression(lambda_reg).fit(*LINE)
    expected = [float(v) for v in exact_fit(zip(LINE[0]), LINE[1], lambda_reg=lambda_reg)]
    for _ in range(260):  # 8.4 binary digits each, of 2,276 - 80
        assert estimates(model.decay(0.003)) == expected
    with pytest.raises(SingularMatrixError, match="decay"):
        model.decay(1e-9).predict(0)


@pytest.mark.parametrize(
    "action",
    [
        lambda m: m.forget(1, 2),
        lambda m: m.summary(),
        lambda m: m.predict_interval(1),
        lambda m: m.diagnostics(*LINE, [0.5] * 5),
        lambda m: through_json(m).summary(),
        lambda m: LinearRegression().fit(*LINE).merge(m).summary(),
    ],
)
def test_what_decay_rules_out(action):
    model = LinearRegression().fit(*LINE).decay(0.5)
    before = model.to_dict()
    with pytest.raises(ValueError, match="decay.*1/variance"):
        action(model)
    assert model.to_dict() == before
    assert model.fit(*LINE).decay(1).summary().n == 5 and model.to_dict()["places"] == 0


# ---- Saving ----

# Every release must open this. It holds x = 0.5, 1, 2 and y = 1, 3, 4, with weights 1, 1, 2.
# In quarters: sum(w) = 16, sum(w x) = 22, sum(w x x) = 37, then 48, 78 and 168 with y.
FORMAT_1 = {
    "format": 1,
    "degree": 0,
    "lambda_reg": ["0x0", "0x1"],
    "fit_intercept": True,
    "names": ["load"],
    "counts": ["0x3", "0x1", "0x1"],
    "sums": [["0x10"], ["0x16", "0x25"], ["0x30", "0x4e", "0xa8"]],
    "unit": "0x4",
}


FORMAT_3 = {**FORMAT_1, "format": 3, "places": 0}
FORMAT_5 = {**FORMAT_3, "format": 5}
NO_ROWS = {
    "format": 5,
    "degree": 4,
    "lambda_reg": ["0x2", "0x1"],
    "fit_intercept": False,
    "sums": None,
}


def test_format_5_is_written_and_opens():
    model = LinearRegression().fit(Frame(load=[0.5, 1, 2]), [1, 3, 4], [1, 1, 2])
    save = model.to_dict()
    twin = LinearRegression.from_dict(save)
    save["names"][0] = "span"  # Neither model shares this list.
    assert model.to_dict() == twin.to_dict() == FORMAT_5


@pytest.mark.parametrize("number", [3, 4])
def test_formats_3_and_4_open(number):
    save = {**FORMAT_3, "format": number}
    assert LinearRegression.from_dict(save).to_dict() == {**FORMAT_5, "exempt": 0}
    assert LinearRegression.from_dict({**save, "exempt": 2}).to_dict()["exempt"] == 2
    assert LinearRegression.from_dict({**save, "places": 426}).to_dict()["places"] == 426
    assert PolynomialRegression.from_dict({**NO_ROWS, "format": number}).degree == 4


def test_a_model_with_no_rows_saves_and_loads():
    for model in PolynomialRegression(4, 2, False), PolynomialRegression(4, 2, False).fit(*LINE):
        assert model.decay(0).to_dict() == NO_ROWS
    model = PolynomialRegression.from_dict(NO_ROWS)
    assert model.get_params() == {"degree": 4, "lambda_reg": 2, "fit_intercept": False}
    assert not hasattr(model, "coef_")
    assert through_json(LinearRegression()).partial_fit(*LINE).coef_ == [0.6]
    for Model, save in (LinearRegression, NO_ROWS), (PolynomialRegression, FORMAT_5):
        with pytest.raises(ValueError, match="save: Poly.* each load their own"):
            Model.from_dict(save)


def test_format_1_opens():
    # slope = (16 * 78 - 22 * 48) / (16 * 37 - 22 * 22) = 16/9; intercept = 3 - 16/9 * 22/16.
    model = LinearRegression.from_dict(FORMAT_1)
    assert estimates(model) == [5 / 9, 16 / 9]
    assert model.summary().names == ["(Intercept)", "load"]
    assert model.to_dict() == {**FORMAT_5, "exempt": 0}
    assert estimates(model.forget([2], [4], [2])) == [-1, 4]


# And this: the same rows after decay(0.5), so in eighths, on a desktop.
FORMAT_2 = {**FORMAT_1, "format": 2, "unit": "0x8", "places": 2276}


def test_format_2_opens():
    model = LinearRegression.from_dict(FORMAT_2)
    decayed = LinearRegression.from_dict(FORMAT_1).decay(0.5).to_dict()
    assert model.to_dict() == {**decayed, "exempt": 0} == {**FORMAT_2, "format": 5, "exempt": 0}
    expected = exact_fit(zip([0.5, 1, 2, 3]), [1, 3, 4, 7], [0.5, 0.5, 1, 1])
    assert estimates(model.partial_fit(3, 7)) == [float(v) for v in expected]


@pytest.mark.parametrize("other", [FORMAT_1, FORMAT_2])
def test_a_merge_remembers_the_coarser_decay(other):
    board = {**FORMAT_2, "places": 426}  # 128 below the square of 2^-149, its smallest float
    for saves in (board, other), (other, board):
        first, second = map(LinearRegression.from_dict, saves)
        assert first.merge(second).to_dict()["places"] == 426
        assert first.decay(0.5).to_dict()["places"] == 426


@pytest.mark.parametrize(
    "change, message",
    [
        ({"format": 6}, "newer"),
        ({"format": 3}, "places"),
        ({"format": 3, "places": 5}, "places"),
        ({"format": 3, "places": 0, "exempt": -1}, "exempt"),
        ({"format": 3, "places": 0, "sums": None}, "cannot load"),
        ({"format": 2, "places": 0}, "places"),
        ({"format": 2, "places": 2276, "sums": [["0x1"], ["0x1", "-0x1"], ["0x1"] * 3]}, "no rows"),
        ({"format": 2}, "places"),
        ({"format": 2, "places": -1}, "places"),
        ({"format": 3, "places": -1}, "places"),
        ({"degree": 2}, "PolynomialRegression"),
        ({"lambda_reg": ["-0x1", "0x1"]}, "lambda_reg"),
        ({"lambda_reg": ["0x1", "0x0"]}, "lambda_reg"),
        ({"fit_intercept": "no"}, "fit_intercept"),
        ({"names": []}, "names"),
        ({"names": ["a", "b"]}, "length"),
        ({"sums": [["0x10", "0x1"], *FORMAT_1["sums"][1:]]}, "length"),
        ({"counts": ["-0x3", "0x1", "0x1"]}, "no rows could"),
        ({"sums": FORMAT_1["sums"][:2]}, "length"),
        ({"sums": [["0x10"], ["0x16", "0x1"], ["0x30", "0x4e", "0xa8"]]}, "no rows could"),
        ({"counts": ["0x3", "0x1", "-0x1"]}, "no rows could"),
        ({"counts": ["0x3", "0x1", hex(3 * 4**42 + 1)]}, "no rows could"),
        ({"counts": [hex(10**400), hex(10**400), "0x1"]}, "no rows could"),
        ({"counts": ["0x9", "0x1", "0x1"]}, "no rows could"),
        ({"counts": ["0x1", "0x1", "0x1"]}, "no rows could"),
        ({"counts": ["0x3", "0x0", "0x1"]}, "no rows could"),
        ({"counts": ["0x5", "0x0", "0x1"]}, "no rows could"),
        ({"counts": ["0x3", "0x4", "0x1"]}, "no rows could"),
        ({"names": [None] * 600}, "200 features"),
        ({"unit": "0x3"}, "no rows could"),
        ({"unit": "0x0"}, "no rows could"),
        ({"unit": "many"}, "many"),
    ],
)
def test_a_damaged_save(change, message):
    with pytest.raises(ValueError, match=message):
        LinearRegression.from_dict({**FORMAT_1, **change})


def test_a_save_of_the_coarsest_floats_opens():
    save = {**FORMAT_5, "counts": ["0x3", "0x1", hex(3 * 4 ** (53 - 11))]}  # all float16
    assert LinearRegression.from_dict(save).to_dict() == save


@pytest.mark.parametrize("key", FORMAT_1)
def test_a_save_with_a_field_missing_or_mistyped(key):
    with pytest.raises(ValueError, match=key):
        LinearRegression.from_dict({k: v for k, v in FORMAT_1.items() if k != key})
    for junk in None, 2.5, "text", [[7]], {}:
        for save in junk, {**FORMAT_1, key: junk}:
            with pytest.raises(ValueError, match="cannot load"):
                LinearRegression.from_dict(save)


# ---- Pickles ----

# .ci/pickles/old_pickles.py opens all that each release pickles. Here is what takes a migration.


def almost_alike(gap):
    return [[i / 2, i / 2 + gap * (i % 2)] for i in range(1, 6)]


# Rows that an older release solved, and today's rule refuses. With each, its model's degree.
ONCE_SOLVED = {
    "noise": (almost_alike(2**-44), 1),  # by 0.1.0
    "powers": ([[0.5], [0.5 + 2**-50], [1.5], [1.5], [1.5]], 2),  # by 0.1.0
    "decayed": (almost_alike(2**-30), 1),  # by 0.2.0, and then halved
    "copy": (almost_alike(2**-30), 1),  # by 0.3.0, as a stream
    "cleared": (almost_alike(0.25)[:4] + [[2.0**70, 2.0**70]], 1),  # by 0.3.0
    "hidden": ([[a, b, a + (a == 1) / 128] for a, b in almost_alike(2**-24)], 1),  # by 0.4.0
    "beside": ([[a, b, a + (a == 1) / 2**11] for a, b in almost_alike(2**-24)], 1),  # by 0.5.0
}
THEIR_Y = [1, 3, 4, 9, 5]

# What those releases stored for them: the saves, and from each release a compressed pickle of its
# models, both solved and not yet solved.
THEIR_SAVES = {
    "noise": """
        {"format": 1, "degree": 0, "lambda_reg": ["0x0", "0x1"], "fit_intercept": true, "names":
        [null, null], "counts": ["0x5", "0x0", "0x3", "0x3"], "sums":
        [["0x50000000000000000000000"], ["0x78000000000000000000000",
        "0xdc000000000000000000000"], ["0x78000000000300000000000", "0xdc000000000480000000000",
        "0xdc000000000900000000003"], ["0x160000000000000000000000", "0x280000000000000000000000",
        "0x280000000000a00000000000", "0x840000000000000000000000"]], "unit":
        "0x10000000000000000000000"}
    """,
    "powers": """
        {"format": 1, "degree": 2, "lambda_reg": ["0x0", "0x1"], "fit_intercept": true, "names":
        [null], "counts": ["0x5", "0x0", "0x5"], "sums":
        [["0x500000000000000000000000000000000000000000000000000"],
        ["0x580000000000040000000000000000000000000000000000000",
        "0x740000000000040000000000010000000000000000000000000"],
        ["0x740000000000040000000000010000000000000000000000000",
        "0xa60000000000030000000000018000000000004000000000000",
        "0xf50000000000020000000000018000000000008000000000001"],
        ["0x1600000000000000000000000000000000000000000000000000",
        "0x1d000000000000c0000000000000000000000000000000000000",
        "0x29800000000000c0000000000030000000000000000000000000",
        "0x8400000000000000000000000000000000000000000000000000"]], "unit":
        "0x100000000000000000000000000000000000000000000000000"}
    """,
    "decayed": """
        {"format": 2, "degree": 0, "lambda_reg": ["0x0", "0x1"], "fit_intercept": true, "names":
        [null, null], "counts": ["0x5", "0x0", "0x3", "0x3"], "sums": [["0x5000000000000000"],
        ["0x7800000000000000", "0xdc00000000000000"], ["0x78000000c0000000", "0xdc00000120000000",
        "0xdc00000240000003"], ["0x16000000000000000", "0x28000000000000000",
        "0x28000000280000000", "0x84000000000000000"]], "unit": "0x2000000000000000", "places":
        2276}
    """,
    "copy": """
        {"format": 1, "degree": 0, "lambda_reg": ["0x0", "0x1"], "fit_intercept": true, "names":
        [null, null], "counts": ["0x5", "0x0", "0x3", "0x3"], "sums": [["0x5000000000000000"],
        ["0x7800000000000000", "0xdc00000000000000"], ["0x78000000c0000000", "0xdc00000120000000",
        "0xdc00000240000003"], ["0x16000000000000000", "0x28000000000000000",
        "0x28000000280000000", "0x84000000000000000"]], "unit": "0x1000000000000000"}
    """,
    "cleared": """
        {"format": 1, "degree": 0, "lambda_reg": ["0x0", "0x1"], "fit_intercept": true, "names":
        [null, null], "counts": ["0x5", "0x0", "0x3", "0x3"], "sums": [["0x28"],
        ["0x2000000000000000028", "0x80000000000000000000000000000000003c"],
        ["0x200000000000000002c", "0x800000000000000000000000000000000040",
        "0x800000000000000000000000000000000045"], ["0xb0", "0xa0000000000000000dc",
        "0xa0000000000000000e6", "0x420"]], "unit": "0x8", "cleared": 3}
    """,
    "hidden": """
        {"format": 3, "degree": 0, "fit_intercept": true, "sums": [["0x5000000000000"],
        ["0x7800000000000", "0xdc00000000000"], ["0x7800003000000", "0xdc00004800000",
        "0xdc00009000003"], ["0x7820000000000", "0xdc20000000000", "0xdc20004800000",
        "0xdc40400000000"], ["0x16000000000000", "0x28000000000000", "0x2800000a000000",
        "0x28060000000000", "0x84000000000000"]], "lambda_reg": ["0x0", "0x1"], "names": [null,
        null, null], "counts": ["0x5", "0x0", "0x3", "0x3", "0x4"], "unit": "0x1000000000000",
        "places": 0}
    """,
    "beside": """
        {"format": 4, "degree": 0, "fit_intercept": true, "sums": [["0x5000000000000"],
        ["0x7800000000000", "0xdc00000000000"], ["0x7800003000000", "0xdc00004800000",
        "0xdc00009000003"], ["0x7802000000000", "0xdc02000000000", "0xdc02004800000",
        "0xdc04004000000"], ["0x16000000000000", "0x28000000000000", "0x2800000a000000",
        "0x28006000000000", "0x84000000000000"]], "lambda_reg": ["0x0", "0x1"], "names":
        [null, null, null], "counts": ["0x5", "0x0", "0x3", "0x3", "0x4"], "unit":
        "0x1000000000000", "places": 0}
    """,
}
THEIR_PICKLES = [
    """
        eNrtV31MW1UUf6V9hTJwQMYGwwl+bNI5O7aCJkQHg0Ax5WNsMOcS1hW4cN9WXklfCyPbItPJyMv7Y2rJNqeZ0RgT
        HE6EqMNFmGR+RTNjQjRb3JzDLC4Gv0A39uW955b2VVrmEhaFeP64ve/8zr333N+5957TVl1HWyIHstObrvCiU5CQ
        t4p09Q5BdKF6rxJXLIjI7lqL6l1IkgSn6H3ea9zlpebRDntDda3dRu0snE+U2DrBbRNEN3LVoEa3t13R2YjGi7WK
        wbbO6fC4g+bQSZ4GiYK8bR3t+QFetDcgifpSWooUfS1dH3mtnKKvcXpENyBW3spZtVYtUjSi18or0aKtGQn12I1q
        qWWUi1jWCmI92IId77ZXO2CHVV45hgsIbyc6taY1Uv01EIsCeEYQXsRwOUZLO3snWTOZH/Q1gb3s+4pVYbs5hBSd
        RyScBY3ReKqVKAm53WRDko/Oia8J1nCUPw7Y0I7nExK0W1FLIDrtVm6P11ON5+FEha8TXJKbEhUpiE3IRSJPZo2y
        Peb78IdC32B3u4RtFNWXsK4PU3QuZ7PE6AzeLx+SSx9z6CZcBzN7i8wjqRo/5PPIWAiGBw8QecIcXno42XTm24Cs
        pMqHQ5veoKKVTaZKIkNraVsJq1y9EV6uwCZMY3HxRL6jS3SZb76GOTOgG2z3S5HaVZBOv2yRzbjSLw8GgIsVlWGl
        g3mn0jzDvJ5qR7K5M6RMuZBsVp2R/QEg8Y3OsLKF3Ic5gkSeGYcAt7dd0Tc67DXkdSjZp8H3ypncLUsrR26Tppme
        XLnvhQMzVLRy/88jM1Q2Qtzl/ikCPxMEkfPXx81UiVAMSHIL5H1nqdaSc/VzKl9Y8k7Q8Kw/ZvnwBLuhSDEEkrrf
        TtHVOFEdDJ08glwx3sbyewLJOXzIHFWE4336eSzX06yFF6izO0628ngh0aZM5HG86L+ewcmx+Fvy9lSTMqbR2Uxy
        K+WLJNN5a5yOFtHZINgdIcqrSbk8AkfjGB82V81aqR1QP2d8EGNW3j5B18KwB4GRFwLPZVTywVicCstl6XwKfALT
        QZsUiAC3OVpeqIFelApLg3bNXBTGJ39AQmAD7GdRMJahwlqNckrYOX2hC78oCSS+Dy8JGyKjqtSK8JVaNvwACcUy
        bPKNWoHN0POXKVPEZfpi8s/HThWv2xZrddlWnlix9dmeT/Kvjezh3zmbdvmrPvSIyGd0jxk/PkLe3NPw8q6HzDF+
        GEqEt0E1CO0f0I7DWgN6mN8gl2/I0tzzQxm6dOin/BbXyVO7ulyGU+jFkXc1vRbyVt0PY1Zep5VNahlUdh2gOgbF
        zh6oacagwnvyN1BdkMtTs7/uf255dpuuZfenhQVWwwdZlit3R246WrG9m4zMY4ysh8m6YLJoUG1TVTxLGSPMyxgg
        tzyl+OAyU9niwc9iV+cNJ5+eDk+f6kt8Nb2tpPtaUn12fMTmuIIV4z+u6n06UdaepG4Bh0tZRn4fJvue+cucB7hT
        r4parlyuOFIPv5V8PWXsUeOXXOadub2vfNR1bvGqseH0fDKmBFY+C9XxUDFMfB5Uf4J/WdAOsYp5jNmyzdckZx6/
        jC+dS/tV2HEmYRo4lcv3H2+yv1l0KCllx10XjI9Pg6fkfO4U01zce9+MJ7yU+npD05LXtqO8o/vmZJwf6CEObGRe
        MjeOgJd3qC5CLit5NKp7EkdenZx2nFtyIYK8PptuZ8qnlS9eTbm+yLWy1RMCWZBLA7dmDcBIHiV75UYheCehzWH/
        YVhUf58lwDVoU+le1Xd1M6diYnYBv9BcPczNfonA+bTEHlzAAm3JXw6d65bBVOiMIlzgR3EhtZ1sQu59Ea4i7Yaw
        1UvR/2Xlv1ZWkv8HHtNfIsrYAA==
    """,
    """
        eNrVVb1v00AUtxPbdUKjBARMBWWEBamiQ7amA0TINKr4GCvj2K85S8k58gcJQpXCFlm3cfwTQWJh61DBDjMLHwtd
        gYUBCSnc2c4lCxLxgvLzcu/eO78P3e9+Y+XFF11KcEzJhgO29QQcekivEa3nYh+6lNTuuhgs/x50fQgC18P0Ob3+
        jB6zmHLP6nccy+RxLSkDqRy5oeniEHwbBiGdENUMon5AUZGUzVsjyw7vc1P8RcVWHwKetN0Gojk8EVBDIprtRThM
        PIZqSEbRKAKRMTVUUsbmENwuClm1LFIf+J4T2WnsIY2znqQDi9nCGsWlbPVRgrnjjXDUZe6IS0VJahZEzPzII1ks
        x4VkOS6IJUdTByBKhN1wkb9ONpOZmoOeZbMe97/qUYcoJpsQH0cpHcdtZolpKOmsKqiKakg3JFSaEHnI+4pP3q0r
        tuLT0XBN8WE6nZbj0wcP1xg/AW3FJ9K6okY2XPwY/AA4a3TzTmYI0sh7KfEXXD9YYr2gOfztNVji/z89DEB03xua
        HTd7ner8A3LO9npRH6f7aJsoLCiYV7Z9czW8luKdVY/MZrNqvJNjwj+StvPla3z+tBqmKbS4kfM6/0qrzdNn/pxx
        4+U0FzSuC13Pc+j+U5koyeUwmoyQjZx04BpSWghsa/d38si+J4rtwRG/b629M1byq2/fW2/P0vKBnalw3TEDCEMX
        d5N7KUR7wvxITdmEdLHNxAeV0Wa2X00lGp1nqnRhWZTRRUNFl9ju5f8rv2ymQnnRlURs0dV21IHgxh8Pi+bB
    """,
    """
        eNrdVFtIFFEYnr3pOmmZ4qWyWqKLhrT2JJHgQjdiSiIqCpNpnD15NtbZZXc2FQyNwmwYyGiieinp8pBpNyLQoqKI
        Cs0kyDKFHoqopNKolLSmc5mZ7g89hf0v5zvn/P9/vu8/5/y1zv27WIbYNi1bdYqhcJVWglBcMCBFQJmmJq8ISECI
        rAZlERCNBkKStk/L2a5hbzYolJf6BR77LWMMU5M2B2Q+IMkgIoKwrNWrLj4aK4+SCJcklIMoPqCoCKhxfpwUaByj
        usORkD8mymSvRFPcRrZVAppbs0olwUB9DDA3rlkbHhveUBIcDOOzWz5myCabBWvtBNbaLYjN5wZAdcakgPzt/GQ1
        0Q9EoYoPBwURMUdUbZLGuVRW4itAoAzKwI8X41GRKgVRxvQ5B+cAarwYRGUjuzHVyaOi4ArARJik2iqwm9LWMVYt
        S7lSWTFG7WFTUxOrXFmzdgzbBwDTlDZmrFpyTE3CH4KPAlkOSGXk01sNpB6obj4qCjLqIFpRrBS6aLuBbssFJtRD
        lvwm2kngeI6BE/5t50A3YjUNmI74ZHAumInGSWZLgFNQK4BZRXAGUoVmaP3vtHHZRBObbfraldSCn4tbS7mzud85
        +X51UlKX/D6SO6uwfeYSq7DPLbzS48QyOfcf5TmQPNrk5sNpmEWnlXzg8b6F+S8+6/qxuuqbdZd0Xb/H35xbMILA
        7TevvXnYJ0fqHJqKy9nvvZHnwoy6Dj7dTS5TqpfwApPXfOvOFxSjL2q/1YRHvbDE854AT8s4MuqX2230VoDkpMLy
        eymJrreZFITXUhfmWQ+N0c+8M8DwZwN0GWOhMeo1NqXT17p1+qmZKG1DdWJLWyuicqT08JaJLWh7x9vu4R5MpXfZ
        gYQ5OCBr6YVcwqDxUCSKga/4Vep9Qu3TurgM8lQW7J5MqGw6ubibnCI+GqRU+o+kEaX68cYHlED7eYPRhhPGuyue
        QUHDVKqU8ZhXvXjEYD1i6mk2dQyZehxK5zXZXbNoAD17pq3myfFz6FnnpezsmV6Fb2z2xfRLiQhUx3tdu3DO26ED
        Z57hyI97peXDGPSJjS8xyaspkwtekqSnZ6WT888e3QMokAZTCdh4nbMTkLnVQzkWnh+lTNZ3UKVXG8yiHzPoe/uN
        hdB4Q1iBw/wo5tOKN9/vKP6Ed5n/yHwx6PmxN5Lm8R+2DaMrxuZ9BWo+aqg=
    """,
    """
        eNrVlEtv00AQxzeJEyduQ3mU8qZAC2x5FD4CnHwI8gFRyT2sLNeeZi0lTsYPtRwsBcSh8rEfI+VUUM8F8Zk4cWD8ohyQ
        QOLksWTN/mdGtn67+581E2RmhzEmPdcFHxsCm9wZeX4AQ+2V54MdvIZhAGHoTXwNWxvvUEmwzU2NZkb2eMe1LWrFjs7K
        MPv02vUiy/MjCByYRqgemAqJFqnYTbDHzTYtfXsMIWoCF7hhGJD/hZt9C3BxwMwGLfewL/AcTz+x2oWWnrzZqltsb2/1
        0pOP8xrG9/Rz/Q4J+wH5zYh9uhlLdTzmTVlebmcCu3he4AWuvzycHx/P50f6l8N8a47001nRDWaP3mfGcFF/sVxU4tw2
        MoewQogizx+GeEngMv/lKweQu4YVxuMQLye4wqUmF2RmFV3Sp8HEjZ0oxCsCr3KB11K1mGvbAq/zcjVTy+S0DwJvFHKr
        lGcKyanaYqxX1G9WY++rsa/9srFIGFO+ZY23qka2UiWFolUJYx2edovSBwYgl6rGhrmYG59jv7WmI9shT7xd2p+Pq4N2
        7rS+tQfeUEbg4h0qqjlF2LedCO8KvMcHLXqUwkNhH8bEds2IczBW6NgRAcd1I96RmYHfT/ABl2eOTVsoCehDAiqQ52ac
        YZVEcoNIPvqd5OM/k3zyF5JP/5Xk5v+QlAROEjJJjCRxeVZxkQRDdg1JJ+q5zDhAuPkTWaZ+/w==
    """,
    """
        eNrVVD1v2zAQZWpJtoW4aIC0RTe3QZK2Q35DOmlQoaFohg6GQktnU4BFGyKFJEMAF8gQCJxS5g90tDu1RWb3T3XO
        UR9J/oKOA0/vHgnxkfeW1u1Ph5RxqZUzBpHEoEf6vXJmCc9gqtWLzwkHmn2BaQZCJHOuf+gP3/UlctwZTccxDQ3P
        I3WowSSRYcIlZBEspL5WVohIucDmNAVh9g+CAJQTm01B+0RtnRm0+ENaF25x9/WkbfHt9qRf3P1atTD+F3/b90jI
        BpSVc2yDNj7xZ6yPXRzNYWKa1Pt0s/74e7Vae/9uyhtZe5tNRQTVf2x873i3QnM1MA4QCpAy4dOy/x/s4hqUHYo8
        FcYg2DYbsOdoB71FNo/zSJbckS66FdmmxiSqj2W3TjYDaNBOjS4tRItuh5D+0zIZNouGpmx4dUKs46c8Ql41SYW4
        TUJOMelVpSsCwHYa4pbajiGiF+FiRiM0OWNqXPu2cnl4BsmUSYgN2EU7PaeRNCfzOzgsNEI4hxQlC5QzmWcpldq3
        ctULRUQlyqmDfMzsynRZ70E6vBX2ulStNlQjHXvTHsXYEP/3rW+zdzjvPerB9gN2gAowN2AvR5od4vlBHN0DjJiP
        Rg==
    """,
]


def open_old(pickled):
    """Open a pickle that names the module "linreg", which has a longer name inside a package."""
    with mock.patch.dict("sys.modules", linreg=linreg):
        return pickle.loads(pickled)


@pytest.mark.parametrize("name", ONCE_SOLVED)
def test_what_gave_answers_keeps_giving_them(name):
    X, degree = ONCE_SOLVED[name]
    Model = PolynomialRegression if degree > 1 else LinearRegression
    with pytest.raises(SingularMatrixError):
        Model().fit(X, THEIR_Y)

    pickled = {}
    for text in THEIR_PICKLES:
        pickled.update(open_old(zlib.decompress(base64.b64decode(text))))
    expected = [float(v) for v in exact_fit(X, THEIR_Y, degree=degree)]
    for old in [Model.from_dict(json.loads(THEIR_SAVES[name])), *pickled[name]]:
        stored = [through_json(old), pickle.loads(pickle.dumps(old)), Model().merge(old)]
        for model in [*stored, through_json(old).partial_fit(X[0], 7, 0), old]:
            assert estimates(model) == expected
            assert model.to_dict()["exempt"] == (3 if name == "cleared" else 0)
            if name != "decayed":  # Decay rules out a summary.
                assert model.summary().n == 5
        with pytest.raises(SingularMatrixError):  # With new rows it is a model like any other.
            old.partial_fit(X, THEIR_Y).predict(X)
        assert set(old.to_dict()) == set(FORMAT_5)


@pytest.mark.parametrize("gap, is_refused", [(3 * 2**-51, False), (2 * 2**-51, True)])
def test_what_no_release_solved_is_still_refused(gap, is_refused):
    # The verdicts are those of 0.1.0, on the two floats that lie to either side of its edge.
    save = {**LinearRegression().partial_fit(almost_alike(gap), THEIR_Y).to_dict(), "format": 1}
    if is_refused:
        for cleared in 0, 2:  # The intercept makes 3 unknowns.
            with pytest.raises(SingularMatrixError):
                LinearRegression.from_dict({**save, "cleared": cleared}).predict([[1, 1]])
    else:
        expected = float(exact_fit(almost_alike(gap), THEIR_Y)[0])
        assert LinearRegression.from_dict(save).intercept_ == expected


def test_a_fit_that_0_4_0_pickled_keeps_its_answers():
    # fit_line([noon, noon + 1, noon + 3], [1, 3, 7]), in protocol 0
    noon = 1765 * 10**15
    fit = open_old(
        b"ccopy_reg\n_reconstructor\np0\n(clinreg\nFit\np1\nc__builtin__\nobject\np2\nNtp3\nRp4\n(dp5\n"
        b"Vintercept_\np6\nF-3.53e+18\nsVcoef_\np7\n(lp8\nF2.0\nasVpoint\np9\n(lp10\nL1765000000000000000L\nas"
        b"Vheight\np11\nF1.0\nsb."
    )
    for twin in fit, pickle.loads(pickle.dumps(fit)):
        assert (twin.intercept_, twin.coef_, twin.point) == (-3.53e18, [2], [noon])
        assert twin.predict(noon + 10) == near(21, 1e-15)
    fit.coef_[0] = 0
    for twin in fit, pickle.loads(pickle.dumps(fit)):
        assert twin.predict(noon) == -3.53e18


# By 0.1.0, of LINE: a line, a model whose lambda_reg was then set to 2, and two summaries
FIRST_PICKLE = """
    eNrtVk1sG0UU3k29xo4VJSRR1ZKCWkHAofyURqRFRKxVDqt2mkqpUaS0hNXYns1su14n+5OkB6SCUOq6c0DKcHARvwc4IC5w
    aVGrIAQtgoIESIUgfg4gVCSaSqRIEWkFb3btrZMWpN5y6HewZ957M/PmzXvf28Oxl5ZSUoARnmZxy7QdMsrZ2qxZHLPIbtMm
    2NlLRh3iumbJ5jO85zn+LGcx3TA9TmWm6MKmLk8zxcZF4vIRvgezWL5EDBhq6i+9ATBLmrZHnDwZ87iWkasCx5likQligaAt
    9IQpRYJtsQmStEwiFE5z7OfcHBzZ9l9epVmzhYu5AtbFHVATawEn9Wsnlmkclif1bMnyvWXrYq5fdMPrZMWorqCp4CLxgjiL
    gDssni/5tid8SyMFSUgiTLY5UlizrU8Sc5R6pCDsEg7YFUx7NLgFZoqHcxYRy2CuYLG8FW0j4r8T7UBDhLCYb0NMkeznWMIl
    ngeLA5/A4fos8mudJtVA15fpPXDgmoPkEI+kZSQd4X6OpujdTDFMx/WEU7eZ9gRxXCJ2Teg7a5MoCvEi9hxzSmjjA+Ewem+n
    NOmG3ot7t5L6BQg8yZOhvNIx+HJ1BW6vdHywtXcFlkhgfeJ6RaXj1ModqjKEJmW68KaWGcSwzOJjFs5DliFOt1Q6pOvQBiGU
    J4W7leNfnFudYFKlaqxS3EsgrlVplSLDksT1TEjWgGjSEZFEPENoaySkLY0EBImh6GGxb/JzQRlAwRexc6ihDPQaH6nzYTgE
    C6RZKr2zziQ9nMlTnACdbKD3Qe2nCgakp2sWfGxxtIY16YLekv5bdOa9h4ErHdflx7bKklQ0buHmMpG11wOru15BJ45TcuBl
    /nit+5PZi3N0z43fnzVHxmGKqPOxM39lT3+nqV/fsW7wn3wzYQlPn8CWX8+hpo+uDD819LaWkRYnzv1szYHBWKOBevKzvScf
    2LBLU2c/7P9q/v07wSBfsg3RXwKD2d83XX3j2K+XtUzn6bmBz9dun+ba7DeP7j/7+t+Wpi5Kle6u8S+nOWFJR3fHfexAo4g8
    Zi24cEBvVPwY4CeWMuDi2DMh4/OQVO21Fpk09Jp7PPIIEjpb6w9Dy5KXDmPI1a6a7i66sbG7ie5Bu6/1M5HRNA2ynqBz0c3/
    07PoFtGu6CO0t96XYN36o8GWfUg6GnUhj25HMn2MPl6ze4JmgpHoHbD5NozDPjLCK+3P93d/ml32gzHdVaYIzdyY7hNwxG5Y
    uXr5FK9mPt0oqkhTF2oUCdwZfVu0NCogyiI19qEY3a9l4n3puUtvXqBPB8TW33sLN4UuOqKpl384cr5z8PsV8dfF7MzhS6/K
    VyuYQtlpma6BZ/6cfnAB07zQ5U9NvXL/+CKmRMx+O/vOvivSx5q61PTiiQtGDD6UqampF6d2vPvtC5vpASDL89nhAdJHD2oZ
    DQWgVn2XBT9HHvoXxtoh9A==
"""


def test_what_0_1_0_pickled_opens_whole():
    line, model, summary, through_origin = open_old(zlib.decompress(base64.b64decode(FIRST_PICKLE)))
    assert (line.predict(6), estimates(model)) == (5.8, [3.1, 0.3])
    for s in summary, pickle.loads(pickle.dumps(summary)):
        assert (s.covariance, s.vif, s.f_statistic) == ([[0.88, -0.24], [-0.24, 0.08]], [1], 4.5)
        assert "R-squared: 0.6," in str(s)
    assert "(uncentred): 0.92093," in str(through_origin)  # 66^2 / (55 * 86)


def test_foreign_settings_pickle_as_builtins():
    model = LinearRegression(Foreign(2.0), Foreign(True)).fit(*LINE)
    twin = PublicOnly(io.BytesIO(pickle.dumps(model))).load()
    assert repr(twin).endswith("(lambda_reg=2.0, fit_intercept=True): y = 3.1 + 0.3 x>")
    model = LinearRegressionGD(Decimal("0.01"), Foreign(2)).fit(*LINE)
    assert PublicOnly(io.BytesIO(pickle.dumps(model))).load().coef_ == near([0.46512])


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        assert module == linreg.__name__ and name in linreg.__all__
        return super().find_class(module, name)


@pytest.mark.parametrize(
    "model",
    [
        SimpleLinearRegression(),
        LinearRegression(),
        PolynomialRegression(2, fit_intercept=False),
        LinearRegressionGD(),
        LinearRegressionGD(0.01, 9),
    ],
)
def test_a_model_pickles_as_plain_state(model):
    for _ in "unfitted", "fitted":
        twin = PublicOnly(io.BytesIO(pickle.dumps(model))).load()
        assert repr(twin) == repr(model)
        model.fit(*LINE)
        if isinstance(model, LinearRegression):
            model.predict_interval(1)
    assert twin.predict([0.1, 7]) == model.predict([0.1, 7])


def test_an_unpickled_model_predicts_without_solving_again():
    model = pickle.loads(pickle.dumps(LinearRegression().fit(*LINE)))
    with mock.patch.object(linreg, "_invert", side_effect=InterruptedError):
        assert model.predict(6) == 5.8
    assert model.summary().f_statistic == 4.5


def test_a_pickle_does_not_revive_a_fit_that_is_out_of_date():
    model = LinearRegressionGD().fit(*LINE).set_params(lambda_reg=2)
    with pytest.raises(NotFittedError, match="call fit again"):
        pickle.loads(pickle.dumps(model)).predict(6)


# ---- The inverse ----


def bidiagonal(n, beside):
    return [[{i: 1, i + 1: beside}.get(j, 0) for j in range(n)] for i in range(n)]


@pytest.mark.parametrize("n", [20, 30])
def test_extreme_conditioning(n):
    # From the last row up, each coefficient is 1 + 1000 times the next: 1, 1001, 1001001, ...
    model = LinearRegression(fit_intercept=False).fit(bidiagonal(n, -1000), [1] * n)
    assert model.coef_ == [float("001" * (n - j)) for j in range(n)]


def test_conditioning_beyond_reach_is_refused_as_just_that():
    with pytest.raises(SingularMatrixError, match="or too ill-conditioned"):
        LinearRegression(fit_intercept=False).fit(bidiagonal(60, -(10**6)), [1] * 60)


def test_a_tiny_coefficient_is_not_taken_for_zero():
    model = LinearRegression(fit_intercept=False).fit(bidiagonal(30, -(2**-30)), [0] * 29 + [1])
    assert model.coef_ == [2.0 ** (-30 * k) for k in range(29, -1, -1)]


def thirds_and_ties(n):
    """Return n Fractions: in turn, one half way between two floats, and one that never ends."""
    return [Fraction(1, 3) if j % 2 else Fraction(2**53 + j + 1) for j in range(n)]


def solve_for(rows, x):
    """Return what the wide solve makes of x, from these rows and their exact products with x."""
    b = [sum(u * v for u, v in zip(row, x)) for row in rows]
    assert all(v.denominator == 1 for v in b)
    return Matrix(rows).solve([int(v) for v in b])


def test_pivots_that_double_the_errors_in_every_round():
    # Like Wilkinson's matrix: its inverse is small, but each round nearly doubles the last column.
    n = 40
    rows = [[300 if j in (i, n - 1) else -297 * (j < i) for j in range(n)] for i in range(n)]
    for x in [Fraction(j % 2, 3) for j in range(n)], thirds_and_ties(n):
        assert solve_for(rows, x) == [float(v) for v in x]


@pytest.mark.parametrize("seed", range(3))
def test_ties_round_to_even_among_many_unknowns(seed):
    # In a full matrix, the errors of all the inverse's entries meet in each guess of the long
    # division. If the guesses drift, by however little, a tie falls to the wrong side.
    rng = random.Random(seed)
    rows = [[rng.choice([-63, 63]) for _ in range(32)] for _ in range(32)]
    x = thirds_and_ties(32)
    assert solve_for(rows, x) == [float(v) for v in x]


# ---- Columns that depend on each other ----


def test_one_hot_columns():
    X, y = ONE_HOT
    with pytest.raises(SingularMatrixError, match=r"\(Intercept\), x1, x2, x3; drop.*lambda_reg"):
        LinearRegression().fit([[0.1 * i * i, *row] for i, row in enumerate(X)], y)
    assert LinearRegression(fit_intercept=False).fit(X, y).coef_ == [5, 10, 3]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("scale", [1, 1e-100, 1e100])
def test_dependent_but_for_rounding(order, scale):
    X = [[v * scale for v in row[::order]] for row in CELSIUS_KELVIN[0]]
    for rows in X, [row + [i % 2] for i, row in enumerate(X)]:
        with pytest.raises(SingularMatrixError, match="x0, x1;"):
            LinearRegression().fit(rows, [row[0] for row in X])  # No effect is large.


def test_one_column_to_drop_from_each_full_set():
    X = [[i % 2, 1 - i % 2, i * i / 7] + [i % 3 == k for k in range(3)] for i in range(12)]
    message = r"x0, x1, x3, x4, x5; drop one from each set \(x1, x5\), or set lambda_reg$"
    with pytest.raises(SingularMatrixError, match=message):
        LinearRegression().fit(X, range(12))
    kept = [[row[j] for j in (0, 2, 3, 4)] for row in X]
    assert LinearRegression().fit(kept, [7] * 12).intercept_ == 7


def test_a_column_of_zeros_is_named():
    with pytest.raises(SingularMatrixError, match=": x1;"):
        LinearRegression().fit([[1, 0], [2, 0], [4, 0], [5, 0]], [1, 2, 3, 4])


@pytest.mark.parametrize("scale", [1, -(10**90), 2.0**-300])
def test_an_exact_sum_is_named_without_the_intercept_or_a_column_far_from_zero(scale):
    X = [[a * scale, b * scale, (a + b) * scale, 10**60 + a * a % 5] for a, b in AB]
    with pytest.raises(SingularMatrixError, match=r": x0, x1, x2; drop one from each set \(x2\)"):
        LinearRegression().fit(X, Y)
    with pytest.raises(SingularMatrixError, match=r": x0, x1, x2, x4, x5; .* \(x2, x5\)"):
        LinearRegression().fit([row + [v, -v] for row, v in zip(X, W)], Y)


def test_too_few_rows():
    with pytest.raises(SingularMatrixError, match="too few rows: 3 for 5"):
        LinearRegression().fit(*WIDE)
    with pytest.raises(SingularMatrixError, match="too few different values"):
        PolynomialRegression(2).fit([1, 2, 1, 2], [1, 2, 3, 4])


def as_saved(rows, digits):
    return [[float("%.*g" % (digits, v)) for v in row] for row in rows]


def standardised(values):
    mean = sum(values) / len(values)
    deviation = math.sqrt(sum((v - mean) ** 2 for v in values) / len(values))
    return [(v - mean) / deviation for v in values]


def shares(rng):
    amounts = [[rng.random() for _ in range(8)] for _ in range(100)]
    return [[v / sum(row) * 100 for v in row] for row in amounts]


def thermometers(rng):
    return [[f, (f - 32) * 5 / 9] for f in [rng.uniform(50, 90) for _ in range(30)]]


def rounded_a_dozen_times(rng):
    X, _ = random_rows(rng, rng.randint(8, 30), rng.randint(1, 4))
    mix = [rng.uniform(-3, 3) for _ in X[0]]
    last = [rng.choice([0, 273.15])] * len(X)
    last = [v + sum(m * x for m, x in zip(mix, row)) for v, row in zip(last, X)]
    for _ in range(rng.randint(0, 8)):
        factor = rng.uniform(0.1, 10)
        last = [v * factor for v in last]
    return [row + [v] for row, v in zip(X, last)]


def both_standardised(rng):
    return list(zip(*map(standardised, zip(*thermometers(rng)))))


def in_15_digits(rng):
    return as_saved(thermometers(rng), 15)


def shares_from_a_spreadsheet(rng):
    return as_saved(shares(rng), 10)


def thermometers_from_a_spreadsheet(rng):
    return as_saved(thermometers(rng), 10)


def in_single_precision(rng):
    return [array.array("f", row) for row in thermometers(rng)]


def pressures_after_a_scaler(rng):
    hectopascals = [rng.gauss(1013, 0.2) for _ in range(40)]
    return list(zip(standardised(hectopascals), standardised([v * 0.750062 for v in hectopascals])))


def times_less_their_means(rng):
    seconds = [1.79e9 + rng.uniform(0, 86400) for _ in range(40)]
    columns = seconds, [v / 3600 for v in seconds]
    return list(zip(*[[v - sum(x) / len(x) for v in x] for x in columns]))


def in_8_to_12_digits(rng):
    return as_saved(thermometers(rng), rng.randint(8, 12))


def shares_with_a_small_one(rng):
    amounts = [[rng.uniform(10, 30), rng.uniform(10, 30), rng.uniform(0.5, 1.5)] for _ in range(50)]
    return [[round(100 * v / sum(row), 6) for v in row] for row in amounts]


def beside_a_second_thermometer(rng):
    celsius = [rng.uniform(0, 40) for _ in range(50)]
    return [[c, round(1.8 * c + 32, 6), c + rng.gauss(0, 0.5)] for c in celsius]


def net_fee_and_total(rng):
    nets = [rng.uniform(0, 200000) for _ in range(50)]
    fees = [0.029 * net + rng.uniform(0, 300) for net in nets]
    return [[round(v, 2) for v in (net, fee, net + fee)] for net, fee in zip(nets, fees)]


def single_precision_after_a_scaler(rng):
    hectopascals = array.array("f", [rng.gauss(1013, 0.2) for _ in range(50)])
    millimetres = array.array("f", [v * 0.750062 for v in hectopascals])
    return [array.array("f", r) for r in zip(standardised(hectopascals), standardised(millimetres))]


FAHRENHEIT_CELSIUS = thermometers(random.Random(0))
ROUNDED = [shares, rounded_a_dozen_times, both_standardised, in_15_digits, in_single_precision]
HIDDEN = [shares_from_a_spreadsheet, thermometers_from_a_spreadsheet, in_8_to_12_digits]
HIDDEN += [pressures_after_a_scaler, times_less_their_means]


@pytest.mark.parametrize("make", ROUNDED + HIDDEN)
@both_solvers
def test_copies_are_refused(make, Model):
    for seed in range(300 if make is rounded_a_dozen_times else 20):
        rng = random.Random(seed)
        X = make(rng)
        y = [rng.gauss(10, 1) for _ in X]
        with pytest.raises(SingularMatrixError, match="x1.*centre x.*If not, drop one.*lambda_reg"):
            Model().fit(X, y)


def in_every_order(X):
    """Yield each order of the columns, and X in that order. Its rows keep their type."""
    for order in itertools.permutations(range(len(X[0]))):
        rows = deepcopy(X)
        for row, given in zip(rows, X):
            for j, k in enumerate(order):
                row[j] = given[k]
        yield order, rows


@pytest.mark.parametrize(
    "make",
    [
        shares_with_a_small_one,
        beside_a_second_thermometer,
        net_fee_and_total,
        single_precision_after_a_scaler,
    ],
)
@both_solvers
def test_a_copy_is_refused_in_every_order(make, Model):
    rng = random.Random(1)
    X = make(rng)
    y = [rng.gauss(10, 1) for _ in X]
    for _, rows in in_every_order(X):
        with pytest.raises(SingularMatrixError, match="drop one.*lambda_reg"):
            Model().fit(rows, y)
    kept = [row[1:] for row in X]
    assert estimates(Model().fit(kept, y)) == [float(v) for v in exact_fit(kept, y)]


def near_the_edges(rng):
    """Return rows whose vif, effect and parts' inflation each lie to either side of the rule's."""
    is_single = rng.random() < 0.3
    vif, inflation = 10 ** rng.uniform(13.3, 15), 10 ** rng.uniform(1.5, 3.3)
    if is_single:
        vif, inflation = vif**0.5, inflation**0.5
    noise, y = random_rows(rng, 12, 4)
    gaps = vif**-0.5, inflation**-0.5
    X = [[a, d, a + c * gaps[1], a + d + c * gaps[1] / 2 + b * gaps[0]] for a, b, c, d in noise]
    effect = 10 ** rng.uniform(1.5, 3.5)
    y = [row[0] + v * effect * gaps[0] for row, v in zip(X, y)]
    return [array.array("f", row) for row in X] if is_single else X, y


def with_equal_vifs(rng):
    """In a balanced design, columns tie for the most helpful."""
    gaps = [2.0 ** -rng.randint(*powers) for powers in [(23, 26), (4, 8)]]
    signs = list(itertools.product([-0.5, 0.5], repeat=3))
    X = [[a + c * gaps[1], a - c * gaps[1], a + b * gaps[0]] for a, b, c in signs]
    return X, [rng.gauss(0, 1) for _ in X]


def with_a_spare_column(rng):
    """Three columns depend exactly, and a column of whole numbers is nearly one of them."""
    X, y = random_rows(rng, 12, 3)
    sizes = 10 ** rng.uniform(6, 7.5), 10 ** rng.uniform(5, 8)
    X = [[round(4 * a * sizes[0]) / 4, round(4 * b * sizes[1]) / 4] for a, b, _ in X]
    return [[a, b, a + b, round(a)] for a, b in X], y


@pytest.mark.parametrize("make", [near_the_edges, with_equal_vifs, with_a_spare_column])
def test_one_verdict_in_every_order_of_the_columns(make):
    refusals = 0
    for seed in range(30):
        X, y = make(random.Random(seed))
        fit_intercept = seed % 4 > 0
        exact = exact_fit(X, y, fit_intercept=fit_intercept)
        verdicts = set()
        for order, rows in in_every_order(X):
            for Model in [LinearRegressionGD] + [LinearRegression] * bool(exact):
                found = verdict(partial(Model(fit_intercept=fit_intercept).fit, rows, y))
                verdicts.add(isinstance(found, str))
                if exact and not isinstance(found, str):
                    expected = [float(exact[0])] + [float(exact[1 + j]) for j in order]
                    assert found == near(expected, 0 if Model is LinearRegression else 1e-15)
        assert len(verdicts) == 1, seed
        refusals += verdicts.pop()
    assert 5 <= refusals <= 25


@pytest.mark.parametrize(
    "code, vif, inflation, is_refused",
    [
        ("d", 1e16, 990, True),
        ("d", 1e16, 1010, False),
        ("d", 1e22, 1010, False),
        ("f", 1e8, 29.5, True),
        ("f", 1e8, 30.5, False),
        ("f", 1.1e7, 10, True),
        ("f", 0.9e7, 10, False),
    ],
)
@both_solvers
def test_the_edges_of_parts_that_are_well_apart(code, vif, inflation, is_refused, Model):
    # The last column has this vif. It lies midway between the first two, which have this inflation
    # by each other, and has a little of the third. The others have lower vifs, and closer parts.
    signs = list(itertools.product([-0.5, 0.5], repeat=4))
    gap, noise = (4 * inflation - 2) ** -0.5, vif**-0.5
    X = [[a + c * gap, a - c * gap, d, a + (b + 50 * d) * noise] for a, b, c, d in signs]
    X, y = [array.array(code, row) for row in X], [b for _, b, _, _ in signs]
    if is_refused:
        with pytest.raises(SingularMatrixError, match=r": x0, x1, x2, x3;.* drop one .* \(x3\)"):
            Model().fit(X, y)
    else:
        assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_the_selection_ends_once_the_vif_is_huge():
    # By x0 alone the last has a vif of 1e16. By x1 too it has 1e18, but x0 inflates x1 by 1e6.
    signs = list(itertools.product([-0.5, 0.5], repeat=3))
    X = [[a, a + c * 1e-3, a + c * 1e-8 + b * 1e-9] for a, b, c in signs]
    with pytest.raises(SingularMatrixError, match=": x0, x2;"):
        LinearRegression().fit(X, [b for _, b, _ in signs])


@both_solvers
def test_a_rounded_total_beside_parts_that_are_alike_is_solved(Model):
    rng = random.Random(0)
    nets = [rng.uniform(0, 200000) for _ in range(50)]
    fees = [0.029 * net + rng.uniform(0, 100) for net in nets]  # They correlate by 0.9998.
    X = [[round(v, 4) for v in (net, fee, net + fee)] for net, fee in zip(nets, fees)]
    y = [rng.gauss(10, 1) for _ in X]
    assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]
    assert LinearRegression().fit(X, y).summary().vif[2] > 1e17


def celsius_and_fahrenheit(rng):
    celsius = rng.uniform(0, 40)
    return [celsius, round(1.8 * celsius + 32, 6)]


def celsius_and_kelvin(rng):  # These differ only by the floats' own noise.
    celsius = rng.uniform(0, 40)
    return [celsius, celsius + 273.15]


def three_shares(rng):
    amounts = [rng.uniform(1, 3) for _ in range(3)]
    return [round(100 * v / sum(amounts), 6) for v in amounts]


BYSTANDERS = {  # columns that a copy does not need, from its row and a year
    "a square": lambda row, year: [year, year**2],
    "a cubic": lambda row, year: [year, year**2, year**3],
    "a quartic": lambda row, year: [(year + row[0] * 1000 % 1) ** k for k in (1, 2, 3, 4)],
    "a coarser copy": lambda row, year: [round(row[0] + 273.15, 2)],
    "one of each part": lambda row, year: [round(v, 2) for v in row] + [year, year**2],
}


@pytest.mark.parametrize("make", [celsius_and_fahrenheit, celsius_and_kelvin, three_shares])
@pytest.mark.parametrize("beside", BYSTANDERS)
@both_solvers
def test_other_columns_neither_hide_a_copy_nor_are_blamed(make, beside, Model):
    for seed in range(5):
        rng = random.Random(seed)
        copies = [make(rng) for _ in range(40)]
        X = [row + BYSTANDERS[beside](row, rng.randint(2000, 2020)) for row in copies]
        if make is celsius_and_kelvin and beside == "one of each part":  # Those two are copies too.
            X = [row[:3] + row[4:] for row in X]
        order = rng.sample(range(len(X[0])), len(X[0]))
        X, y = [[row[j] for j in order] for row in X], [row[0] + rng.gauss(0, 1) for row in X]
        blamed = [i for i, j in enumerate(order) if j < len(copies[0])]
        names = ", ".join(f"x{i}" for i in blamed)
        with pytest.raises(SingularMatrixError, match=f"each other: {names};.* drop one") as error:
            Model().fit(X, y)

        spare = int(re.search(r"each set \(x(\d)\)", str(error.value))[1])
        X = [row[:spare] + row[spare + 1 :] for row in X]
        assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_a_copy_within_the_noise_is_named_alone_whatever_its_effect():
    rng = random.Random(0)
    X = [celsius_and_kelvin(rng) + powers([rng.uniform(2000, 2020)], 4)[0] for _ in range(40)]
    with pytest.raises(SingularMatrixError, match="each other: x0, x1;.* drop one"):
        LinearRegression().fit(X, [row[0] for row in X])


def test_the_most_helpful_column_is_taken_next():
    # Each part has a twin, so neither is needed. Whole numbers, they are not copies themselves.
    # Once the first is taken, little is left of the second, but that explains more than x4 can.
    rng, X = random.Random(0), []
    for _ in range(40):
        a, gap = rng.randrange(10**12), rng.randrange(10**11)
        parts = [v + rng.randint(0, 1) for v in (a, a, a + gap, a + gap)]
        X.append(parts + [gap + rng.randrange(10**10), (2 * a + gap) / 3 + rng.gauss(0, 300)])
    with pytest.raises(SingularMatrixError, match=": x[01], x[23], x5;.* drop one"):
        LinearRegression().fit(X, [rng.gauss(0, 1) for _ in X])


def test_every_copy_is_named_once():
    rng = random.Random(0)
    X = [celsius_and_fahrenheit(rng) + [rng.random()] + three_shares(rng) for _ in range(40)]
    with pytest.raises(SingularMatrixError, match=r": x0, x1, x3, x4, x5; .* set \(x1, x5\)"):
        LinearRegression().fit(X, [rng.gauss(0, 1) for _ in X])


def test_of_three_copies_the_error_leaves_one():
    rng = random.Random(0)
    X = [[round(v * c, 7) for c in (1, 1.1, 1.2)] for v in [40 * rng.random() for _ in range(40)]]
    with pytest.raises(SingularMatrixError, match=r": x0, x1, x2; .* set \(x\d, x2\)"):
        LinearRegression().fit(X, [rng.gauss(0, 1) for _ in X])


def test_a_copy_beside_a_full_set_that_stands_for_the_intercept():
    rng = random.Random(0)
    X = [[i % 3 == k for k in range(3)] + three_shares(rng) for i in range(40)]
    with pytest.raises(SingularMatrixError, match=": x3, x4, x5;.* drop one"):
        LinearRegression(fit_intercept=False).fit(X, [rng.gauss(0, 1) for _ in X])


def test_whole_numbers_that_agree_closely_make_no_copy_of_powers():
    rows = powers([i / 29 for i in range(30)], 12)
    X = [row + [10**30 * (i % 7), 10**30 * (i % 7) + i % 2] for i, row in enumerate(rows)]
    y = [i * i % 5 for i in range(30)]
    assert estimates(LinearRegression().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_an_error_about_many_columns_is_short():
    names = [f"the reading of sensor {j}" for j in range(150)]
    rows = [[int(i == j) for j in range(150)] for i in range(150)] * 2
    frame = Frame(**dict(zip(names, zip(*rows))))
    model = LinearRegression(fit_intercept=False).fit(frame, range(300))
    for action, words in [
        (lambda: model.predict(Frame(**dict.fromkeys(names[1:], A))), "sensor 0'.*and 138 more"),
        (lambda: model.summary(names=names[::-1]), "keep the order"),
        (lambda: LinearRegression().fit(frame, range(300)), r"139 more; drop.*sensor 149\)"),
    ]:
        with pytest.raises(ValueError, match=words) as error:
            action()
        assert len(str(error.value)) < 500


def routes(new, X, y):
    """Yield a way to bring these rows to a new() model, for each way that there is."""
    half, stray = len(X) // 2, ([1e30 + 0.5] * len(X[0]), 0.1)
    yield lambda: new().fit(X, y)
    yield lambda: new().partial_fit(X[half:], y[half:]).partial_fit(X[:half], y[:half])
    yield lambda: new().partial_fit(X[:1], y[:1]).merge(new().partial_fit(X[1:], y[1:]))
    yield lambda: through_json(new().partial_fit(X, y))
    yield lambda: pickle.loads(pickle.dumps(new().partial_fit(X, y)))
    yield lambda: new().set_params(lambda_reg=1).fit(X, y).set_params(lambda_reg=0)
    yield lambda: new().fit(X, y).partial_fit(*stray, 0)
    yield lambda: new().partial_fit(X, y).partial_fit(*stray).forget(*stray)


def verdict(route):
    try:
        return estimates(route())
    except SingularMatrixError as error:
        return str(error)


def test_one_verdict_by_every_route():
    refusals = 0
    for seed in range(200):
        rng = random.Random(seed)
        X, y = random_rows(rng, 12, 3)
        gap, offset = 10 ** rng.uniform(-15, -4), rng.choice([0, 0, 1e3, 1e9])
        X = [[a + offset, b, a - b + c * gap] for a, b, c in X]
        y = rng.choice([y, [row[1] for row in X]])
        X[0] = rng.choice([X[0], X[0], [10 ** rng.uniform(3, 20)] * 3])
        X = as_saved(X, rng.choice([8, 10, 17, 17]))
        new = partial(LinearRegression, fit_intercept=seed % 3 > 0)
        if seed % 5 == 0:
            X, new = [[1 + row[1] * gap] for row in X], partial(PolynomialRegression, 3)
        first, *others = map(verdict, routes(new, X, y))
        assert others == [first] * 7, seed
        refusals += isinstance(first, str)
        if seed % 5 and exact_fit(X, y, fit_intercept=seed % 3 > 0):  # Descent allows exact copies.
            found = verdict(partial(LinearRegressionGD(**new().get_params()).fit, X, y))
            assert isinstance(found, str) if isinstance(first, str) else found == near(first), seed
    assert 50 < refusals < 150


@pytest.mark.parametrize(
    "gap, effect, is_refused",
    [(0.9e-7, 110, True), (1.1e-7, 110, False), (0.9e-7, 90, False), (1.1e-7, 1e6, False)],
)
@both_solvers
def test_the_edges_of_a_copy(gap, effect, is_refused, Model):
    # x0 leaves the share gap^2 of x1 unexplained. y has a spread of 1, and each coefficient has
    # about that effect.
    X = [[a, a + b * gap] for a in (-1, 1) for b in (-1, 1)]
    y = [a * b + b * gap * effect for a in (-1, 1) for b in (-1, 1)]
    if is_refused:
        with pytest.raises(SingularMatrixError, match=r"x0, x1;.* drop one from each set \(x1\)"):
            Model().fit(X, y)
    else:
        assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_a_copy_beside_the_users_own_ones(order):
    rng = random.Random(0)
    X = [[[*row, 1][j] for j in order] for row in thermometers_from_a_spreadsheet(rng)]
    y = [rng.gauss(0, 1) for _ in X]
    with pytest.raises(SingularMatrixError):
        LinearRegression(fit_intercept=False).fit(X, y)
    X = [[[1.79e9 + i / 3, i % 3 / 7, 1][j] for j in order] for i in range(len(y))]  # no copy
    expected = [float(v) for v in exact_fit(X, y, fit_intercept=False)]
    assert estimates(LinearRegression(fit_intercept=False).fit(X, y)) == expected


@both_solvers
def test_columns_far_from_zero_are_judged_by_how_they_vary(Model):
    # x0 leaves a millionth of x1's variation unexplained, which is only 1e-22 of its squares.
    X = [[1e8 + 0.1 + a, 1e8 + 0.1 + a + b / 1000] for a in (-1, 1) for b in (-1, 1)]
    y = [1, 2, 1, 3]
    assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_whole_numbers_that_agree_more_closely_do_not_hide_a_copy():
    X = [row + [10**40 * i, 10**40 * i + i % 2] for i, row in enumerate(FAHRENHEIT_CELSIUS)]
    with pytest.raises(SingularMatrixError, match="each other: .*x0, x1"):
        LinearRegression().fit(X, [i * i % 7 for i in range(len(X))])


def test_weights_are_not_blamed_for_an_exact_copy():
    with pytest.raises(SingularMatrixError, match="set lambda_reg$"):
        LinearRegression().fit(list(zip(A, A)), Y, W)


def test_a_huge_effect_beside_whole_copies_is_no_copy():
    # x0 and x1 have a huge vif, but are exact. x2 and x3 have effects that cancel, but a low vif.
    X = [
        [10**15 * i, 10**15 * i + i % 2, i * i % 7 / 3, i * i % 7 / 3 + i % 3 / 1e4]
        for i in range(12)
    ]
    y = [i % 3 for i in range(12)]
    assert estimates(LinearRegression().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


@pytest.mark.parametrize("make", [thermometers, in_15_digits, thermometers_from_a_spreadsheet])
def test_a_column_outside_the_dependence_is_not_named_and_does_not_hide_it(make):
    rng = random.Random(0)
    X = [[f, rng.random(), c] for f, c in make(rng)]  # x1 has all its digits, unlike a saved one.
    with pytest.raises(SingularMatrixError, match="each other: x0, x2;.* drop one"):
        LinearRegression().fit(X, [rng.gauss(0, 1) for _ in X])


def test_a_short_column_outside_does_not_make_whole_numbers_dependent():
    # x0 and x2 agree to 9 digits, but are exact. Only x1 looks as if a spreadsheet had saved it.
    X = [[10**9 * i, i * i % 7 / 10, 10**9 * i + i % 2] for i in range(12)]
    y = [i % 5 for i in range(12)]
    assert estimates(LinearRegression().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


@pytest.mark.parametrize("make", ROUNDED + HIDDEN[:2])
@both_solvers
def test_the_ways_out_of_dependence_work(make, Model):
    X = make(random.Random(0))
    y = [10 + row[0] / 10 for row in X]
    assert Model().fit([row[:-1] for row in X], y).predict([X[0][:-1]]) == near(y[:1], 1e-9)
    assert Model(lambda_reg=1e-6).fit(X, y).predict(X) == near(y, 1e-5)


def test_ill_conditioned_but_real_designs_equal_the_oracle():
    for seed in range(300):
        rng = random.Random(seed)
        X, y = random_rows(rng, 10, 3)
        gap = 10 ** rng.uniform(-11 if seed % 2 else -6, -5)
        X = [[[a, b, a - b + c * gap], [1 + a * gap, b, c]][seed % 2] for a, b, c in X]
        assert estimates(LinearRegression().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def powers(x, degree):
    return [[v**k for k in range(1, degree + 1)] for v in x]


@pytest.mark.parametrize(
    "X",
    [
        [[1.79e9 + i / 1000] for i in range(20)],
        [[1.79e9 + i / 10, i % 3 / 10] for i in range(20)],
        powers([1958 + i / 12 for i in range(0, 528, 7)], 4),
        powers([1958 + i / 4 for i in range(176)], 4),
        powers([round(20 + i / 10, 1) for i in range(10)], 4),
        powers([round(-8.8 + i * 0.0691358027, 9) for i in range(82)], 10),  # like NIST's Filip
        powers([float(v) for v in range(1000, 1012)], 4),
        powers([round(20 + i / 10, 1) for i in range(10)], 5),  # 12 digits, and then rounding
        [[round(1790000000.1 + i % 2 / 10, 1), i] for i in range(12)],  # a small spread
        [[10**15 * i, 10**15 * i + i % 2] for i in range(12)],
        powers([i / 59 for i in range(60)], 15),
        [[i * 7 % 13 / 3, i * i % 11 / 3] for i in range(59)] + [[99999999, 99999999]],
    ],
)
def test_what_must_still_be_solved(X):
    y = [i * i % 7 / 3 for i in range(len(X))]
    assert estimates(LinearRegression().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_centring_rescues_hand_made_powers():
    x, y = [1.7e9 + i / 3 for i in range(9)], [i * i for i in range(9)]
    with pytest.raises(SingularMatrixError, match="centre x before you make them"):
        LinearRegression().fit(powers(x, 2), y)
    assert LinearRegression().fit(powers([v - x[0] for v in x], 2), y).coef_[1] == near(9, 1e-6)


@pytest.mark.parametrize(
    "start, span, per_year, knots",
    [
        (2000, 20, 12, [2002, 2010, 2018]),
        (1958, 44, 4, range(1962, 2002, 4)),
        (1990, 30, 4, [1993, 2000, 2007, 2014]),
        (1960, 60, 2, range(1965, 2020, 10)),
    ],
)
@both_solvers
def test_a_spline_in_raw_years_is_solved(start, span, per_year, knots, Model):
    years = [start + i / per_year for i in range(span * per_year + 1)]
    X = [[t, t**2, t**3] + [max(t - knot, 0) ** 3 for knot in knots] for t in years]
    y = [math.sin((t - 2000) / 3) for t in years]
    assert estimates(Model().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


CENTRING_FIRST = (
    r"^these columns [^;]*; they differ only in late digits. If they are powers or products"
    r" of x, centre x before you make them. If not, drop one from each set \(x(\d)"
)


@pytest.mark.parametrize(
    "x, terms",
    [
        ([2019 + i / 52 for i in range(261)], lambda t, z: [t, t**2, t**3, t**4]),
        ([1790000000.1 + i for i in range(30)], lambda t, z: [t, z, t * z]),
    ],
    ids=["powers", "products"],
)
@both_solvers
def test_the_first_advice_mends_powers_and_products(x, terms, Model):
    z = [i * i % 7 / 3 for i in range(len(x))]
    centred = [terms(t - x[len(x) // 2], v) for t, v in zip(x, z)]
    y = [5 + row[-1] + (-1) ** i / 1e4 for i, row in enumerate(centred)]  # It needs every term.
    with pytest.raises(SingularMatrixError, match=CENTRING_FIRST):
        Model().fit(map(terms, x, z), y)
    assert Model().fit(centred, y).predict(centred) == approx(y, abs=2e-4)


@pytest.mark.parametrize("make", [celsius_and_fahrenheit, celsius_and_kelvin, three_shares])
@both_solvers
def test_the_second_advice_mends_a_copy(make, Model):
    rng = random.Random(0)
    X = [make(rng) for _ in range(40)]
    y = [3 + 2 * row[-1] + rng.uniform(-0.1, 0.1) for row in X]
    with pytest.raises(SingularMatrixError, match=CENTRING_FIRST) as error:
        Model().fit(X, y)
    spare = int(re.search(CENTRING_FIRST, str(error.value))[1])
    kept = [row[:spare] + row[spare + 1 :] for row in X]
    assert Model().fit(kept, y).predict(kept) == approx(y, abs=0.15)


@both_solvers
def test_the_second_advice_mends_powers_that_are_centred_already(Model):
    x = [-0.3, -0.1 - 0.2, 0, 0, 0.3, 0.1 + 0.2]  # But for rounding, x^3 is 0.09 x.
    y = [2, 4, 0, 2, 8, 10]  # Their means lie on 1 + 10 x + 5 (x / 0.3)^2.
    with pytest.raises(SingularMatrixError, match=r"drop one .* \(x2\).* too if centring fails"):
        Model().fit(powers(x, 3), y)
    assert estimates(Model().fit(powers(x, 2), y)) == near([1, 10, 5 / 0.09])


def test_steps_that_differ_only_by_rounding():
    x, y = [0.1 * (i + 1) - 0.1 * i for i in range(60)], list(range(60))
    for model in SimpleLinearRegression(), LinearRegression(), LinearRegressionGD():
        with pytest.raises(SingularMatrixError, match="constant"):
            model.fit(x, y)


@pytest.mark.parametrize("seed", range(40))
def test_the_line_and_the_normal_equation_draw_one_line(seed):
    # The noise allowed is 2^-43 of x. These x vary by two thirds of that, or by half as much more.
    rng = random.Random(seed)
    centre, is_real = rng.uniform(-9, 9) * 10.0 ** rng.randint(-9, 9), seed % 2
    wobble = standardised([rng.random() for _ in range(20 + 4 * seed)])
    x = [centre * (1 + v * 2**-43 * (1.5 if is_real else 2 / 3)) for v in wobble]
    models = [SimpleLinearRegression(), LinearRegression(), LinearRegressionGD()]
    if is_real:
        assert all(model.fit(x, wobble).score(x, wobble) > 0.99 for model in models)
    else:
        for model in models + [LinearRegressionGD(1e-30, 1)]:
            with pytest.raises(SingularMatrixError):
                model.fit(x, wobble)


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_repeated_set_points(fit_intercept):
    x, y = [0.3, 0.1 * 3, 0.9, 0.9], [10, 10.2, 20, 20.1]
    model = PolynomialRegression(3 - fit_intercept, fit_intercept=fit_intercept)
    with pytest.raises(SingularMatrixError, match="too few different values; lower degree"):
        model.fit(x, y)
    model.degree -= 1
    assert model.fit(x, y).predict(0.3) == near(10.1)


SENTINEL = [[1.5, 2.5], [2.5, 1.25], [3.5, 4.75], [4.5, 3.5]]
HUNDREDTHS = [[i / 100] for i in range(101)]


def start_and_end(duration, gap=1000003.17):
    starts = [1760000000.25 + gap * i for i in range(30)]
    return [[round(s, 2), round(s + duration(i), 2)] for i, s in enumerate(starts)]


@pytest.mark.parametrize(
    "X, weights, degree",
    [
        (start_and_end(lambda i: 3 + 7 * i % 19), None, 1),
        (start_and_end(lambda i: i % 2 / 100, 1003.17), None, 1),  # The vif is only 3e12.
        (SENTINEL + [[999999, 999999]], None, 1),
        (SENTINEL, [1e12, 1e12, 1, 1], 1),
        (HUNDREDTHS, [math.exp(-50 * (i - 50.1) ** 2) for i in range(101)], 2),
        (HUNDREDTHS + [[99999]], None, 4),
        (HUNDREDTHS + [[99999.9]] * 2, None, 4),
        ([[10.0**k] for k in range(-3, 4)], None, 6),
    ],
)
def test_rows_of_very_different_sizes_are_solved(X, weights, degree):
    y = [i * i % 7 / 3 for i in range(len(X))]
    expected = [float(v) for v in exact_fit(X, y, weights, degree=degree)]
    model = (PolynomialRegression(degree) if degree > 1 else LinearRegression()).fit(X, y, weights)
    assert estimates(model) == estimates(through_json(model)) == expected
    if degree == 1 and not weights:
        assert estimates(LinearRegressionGD().fit(X, y)) == near(expected, 1e-15)


def test_diagnostics_point_to_a_sentinel():
    X, y = SENTINEL + [[999999, 999999]], [1, 3, 4, 9, 5]
    report = LinearRegression().fit(X, y).diagnostics(X, y)
    assert report.leverage[4] > 0.999 and report.cooks_distance[4] > 1e9


SUB_SECOND = start_and_end(lambda i: 0.03 + 7 * i % 19 / 200)


@pytest.mark.parametrize(
    "X, weights, advice, way_out",
    [
        (SUB_SECOND, None, "use it as a column", [[a, b - a] for a, b in SUB_SECOND]),
        (SUB_SECOND, None, "pass ints", [[round(100 * v) for v in row] for row in SUB_SECOND]),
        (SENTINEL + [[9.99e37, 9.99e37]], None, "drop a row that dwarfs the rest", SENTINEL),
        (SENTINEL, [1e30, 1e30, 1, 1], "weights dwarf the rest; even them out", SENTINEL),
        ([[1790000000.1], [1790000000.2]], [1e16, 1], "weights dwarf the rest", [[0], [0.1]]),
    ],
)
def test_real_differences_in_late_digits_are_refused_with_ways_out(X, weights, advice, way_out):
    y = [i * i % 7 / 3 for i in range(len(X))]
    with pytest.raises(SingularMatrixError, match=advice):
        LinearRegression().fit(X, y, weights)
    expected = [float(v) for v in exact_fit(X, y, weights, 1e-60)]
    assert estimates(LinearRegression(1e-60).fit(X, y, weights)) == expected
    y = y[: len(way_out)]
    assert estimates(LinearRegression().fit(way_out, y)) == [
        float(v) for v in exact_fit(way_out, y)
    ]


def test_fractions_among_floats_are_rounded_like_them():
    X = [[1.0, 3.0]] + [[Fraction(v, 10), Fraction(3 * v, 10)] for v in A[1:]]
    with pytest.raises(SingularMatrixError):
        LinearRegression().fit(X, Y)


@pytest.mark.parametrize(
    "X, weights",
    [
        (start_and_end(lambda i: 0.035), None),  # They differ only by how they were rounded.
        (start_and_end(lambda i: i % 2 / 100, 20003.17), None),  # The vif is 1e15.
        ([[round((f - 32) / 1.8, 8), f] for f in range(51, 60)], None),
        ([[round(v, 9), round(v / 3, 9)] for v in (1 / 7, 1 / 11, 1 / 13, 1 / 17, 900 / 7)], None),
        (SENTINEL + [[2**100, 2**100], [2.0**100, 2.0**100]], None),  # The floats may differ.
        (CELSIUS_KELVIN[0] + [[1e9 + 0.1, 1e9 + 273.25]], None),
        (CELSIUS_KELVIN[0], [1e30, 1, 1e-30, 1, 1]),
        ([[round(c, 9), round(c * 1.8 + 32, 9)] for c in (1e7 / 7, 80 / 3, 90 / 7, 350 / 9)], None),
        (
            [
                [round(a, 6), round(b, 6), round(a + b, 6)]
                for a, b in [
                    (6800 / 9, 1 / 7),
                    (1 / 3, 22 / 7),
                    (8 / 9, 97 / 3),
                    (4 / 9, 1 / 9),
                    (1 / 7, 2 / 7),
                ]
            ],
            None,
        ),
        (
            [[round(c, 10), round(c * 1.8 + 32, 10)] for c in (-9999, 80 / 3, 270 / 7, 350 / 9)],
            None,
        ),
        (as_saved([[1 / v, 100 - 1 / v] for v in (127, 693, 263, 89)], 10), [3, 16, 2, 540000]),
        (CELSIUS_KELVIN[0] + [[1, 2]], [1] * 5 + [1e-40]),
        (CELSIUS_KELVIN[0] + [[1, 2]], [1] * 5 + [0]),
    ],
)
def test_a_row_that_dwarfs_the_rest_hides_no_dependence(X, weights):
    with pytest.raises(SingularMatrixError, match="depend on each other|last digits") as error:
        LinearRegression().fit(X, [i * i % 7 for i in range(len(X))], weights)
    assert ("weights" in str(error.value)) == bool(weights and min(weights))


@pytest.mark.parametrize("Model", [LinearRegression, PolynomialRegression])
def test_a_weight_that_dwarfs_the_rest_is_named(Model):
    model = Model().partial_fit([0.5, 1.5, 2.5, 3.5], [1, 3, 4, 9], [1e40, 1, 1, 1])
    with pytest.raises(SingularMatrixError, match="a few weights dwarf the rest"):
        model.predict(0.5)


@pytest.mark.parametrize(
    "model",
    [SimpleLinearRegression(), LinearRegression(), PolynomialRegression(), LinearRegressionGD()],
)
def test_an_x_that_varies_only_in_its_last_digits(model):
    # The noise is 1.8e-4. The spread is 1.7 steps, and a parabola has 1.5 steps left to vary.
    x = [1765000000 + i / 7000 for i in range(6)]
    assert model.fit(x, range(6)).predict(x[5]) == near(5, 0.01)
    for x in [1765000000 + i / 10000 for i in range(6)], [1.79e9 + i // 2 * 1e-6 for i in range(6)]:
        with pytest.raises(
            SingularMatrixError, match="^x is .*last digits.*subtract the first.*ints"
        ):
            model.fit(x, range(6))
        assert (
            model.fit([v - x[0] for v in x], range(6)).score([v - x[0] for v in x], range(6)) > 0.9
        )


def test_rows_may_leave_in_other_floats_than_they_came_in():
    x, y = [0.5, 1.5, 2.5, 4], [1, 2, 3, 9]
    model = LinearRegression().fit(x, y).forget(array.array("f", [0.5]), [1])
    assert estimates(through_json(model)) == [float(v) for v in exact_fit(zip(x[1:]), y[1:])]

    coarse = Series(x)
    coarse.dtype = "Float16"
    model = LinearRegression().fit(coarse, y).forget(4, 9)  # Three values of 11 digits are left.
    assert model.to_dict()["counts"][2] == hex(3 * 4 ** (53 - 11))


# ======================================================================================
# Part 4. Inference
# ======================================================================================


def test_summary_of_the_line():
    # R 4.2: m <- lm(c(2,4,5,4,5) ~ x); summary(m); confint(m);
    #        predict(m, data.frame(x=6), interval="prediction"), with x <- 1:5
    model = LinearRegression().fit(*LINE)
    summary = model.summary()
    assert summary.names == ["(Intercept)", "x"]
    assert summary.std_errors == near([0.9380831520, 0.2828427125], 1e-9)
    assert summary.p_values == near([0.1007434561, 0.1240270627], 1e-9)
    assert summary.conf_int[1] == near((-0.3001317453, 1.5001317453), 1e-9)
    assert (summary.r_squared, summary.adj_r_squared, summary.f_statistic) == (0.6, 7 / 15, 4.5)
    assert model.predict_interval([6]) == [near((1.675078142, 9.924921858), 1e-9)]
    assert re.search(r"\nx +0.6 +0.28284 +2.121 +0.124 +-0.30013 +1.5001\n", str(summary))
    assert len(set(map(len, str(summary).splitlines()[:3]))) == 1  # The columns line up.


def test_intervals_by_hand():
    # With weights of 2, sigma^2 is 1.6. At x = -1.5 the line is at 1.3, and its variance is
    # 1.6 * (1/10 + 4.5^2 / 20) = 1.78. A new y of weight 1/4 adds 6.4. R 4.2 has t = qt(0.975, 3).
    def around(variance):
        return [near(tuple(1.3 + t * variance**0.5 for t in (-3.182446305, 3.182446305)), 1e-9)]

    model = LinearRegression().fit(*LINE, [2] * 5)
    assert model.predict_interval(-1.5, kind="confidence") == around(1.78)
    assert model.predict_interval([-1.5] * 2, sample_weight=0.25) == around(1.78 + 6.4) * 2
    assert model.predict_interval(-1.5, sample_weight=0) == [(-math.inf, math.inf)]
    assert LinearRegression().fit(*PLANE).predict_interval([]) == []


@pytest.mark.parametrize(
    "model, change",
    [
        (LinearRegression().partial_fit(A, Y), lambda m: m.fit(*LINE)),
        (LinearRegression().partial_fit(x[:3], y[:3]), lambda m: m.partial_fit(x[3:], y[3:])),
        (LinearRegression().partial_fit(x + [9], y + [-7]), lambda m: m.forget(9, -7)),
        (LinearRegression(0, False).partial_fit(x, y), lambda m: m.set_params(fit_intercept=True)),
    ],
)
def test_a_model_that_is_used_again_gives_nothing_stale(model, change):
    model = deepcopy(model)  # pytest keeps the original for any further run.
    before = model.predict(6), model.predict_interval(6), model.summary().f_statistic
    change(model)
    now = model.predict(6), model.predict_interval(6), model.summary().f_statistic
    assert before != now == (5.8, [near((1.675078142, 9.924921858), 1e-9)], 4.5)  # by R, as above


# From R 4.2, for each m below: the error, t and p of the last row of coef(summary(m)); sigma,
# adj.r.squared and the p of F; the last upper end of confint(m, level=.9); and the upper ends
# of predict(m, data.frame(a=9, b=7), interval=..., level=.9, weights=2).
@pytest.mark.parametrize(
    "model, X, weights, last_term, overall, upper_ends",
    [
        (  # m <- lm(y ~ a + b)
            LinearRegression(),
            AB,
            None,
            [0.0726500836587, 14.74032818709, 2.59769038131e-05],
            [0.372811273879, 0.993960736992, 1.22219293619e-06],
            [1.21727950885, 16.5997732632, 16.4045741812],
        ),
        (  # m <- lm(y ~ a + b, weights=w)
            LinearRegression(),
            AB,
            W,
            [0.0744591274028, 14.23924019933, 0.000141272472193],
            [0.477844056851, 0.994218474071, 1.48560186993e-05],
            [1.21897685159, 16.7909405029, 16.5021901313],
        ),
        (  # m <- lm(y ~ 0 + a + b)
            LinearRegression(fit_intercept=False),
            AB,
            None,
            [0.0785189109241, 13.9897292411, 8.31782915555e-06],
            [0.415337520315, 0.998427141193, 1.64154580622e-09],
            [1.25103470349, 16.8254880392, 16.5974607668],
        ),
        (  # m <- lm(y ~ a + I(a^2))
            PolynomialRegression(2),
            A,
            None,
            [0.184914524901, -0.6148271816478, 0.565568231720],
            [2.3967661745022, 0.7503927456503, 0.0134221756706],
            [0.258921236416, 23.23436467, 22.4183473994],
        ),
    ],
)
def test_inference_agrees_with_r(model, X, weights, last_term, overall, upper_ends):
    s = model.fit(X, Y, weights).summary(0.9)
    assert [s.std_errors[-1], s.t_values[-1], s.p_values[-1]] == near(last_term, 1e-9)
    assert [s.residual_std_error, s.adj_r_squared, s.f_p_value] == near(overall, 1e-9)
    new = [9] if X is A else [[9, 7]]
    ends = [model.predict_interval(new, 0.9, k, [2])[0][1] for k in ("prediction", "confidence")]
    assert [s.conf_int[-1][1], *ends] == near(upper_ends, 1e-9)


@pytest.mark.parametrize(
    "t, k, df, p",
    [
        # Closed forms: 2/pi * atan(1/t) for 1 degree of freedom, 1 - t/sqrt(2 + t^2) for 2.
        (1, 1, 1, 0.5),
        (6e299, 1, 1, 2 / math.pi / 6e299),
        (4, 1, 2, 1 - 4 / math.sqrt(18)),
        (0, 1, 5, 1),
        (math.inf, 1, 5, 0),
        # mpmath 1.4: the regularised incomplete beta I(df / (df + k t^2); df / 2, k / 2).
        (2, 1, 7, 0.085619328563),
        (0.01, 1, 100, 0.992041210234),
        (0.7, 100, 300, 0.999975793548),
        (1.74, 1, 10**7, 0.0818590487215),
        (37, 1, 10**7, 1.20012123226e-299),
        (1e29, 1, 10, 2.4609375e-286),
        (30, 1, 1000, 1.5374687444e-141),
        (1.1, 200, 10**6, 0.0226802226408),
        (0.9, 51, 31, 0.752216310504),
        (3, 10, 5, 0.0128011795602),
        (2.5, 200, 10**5, 4.50941186143e-150),
    ],
)
def test_tails(t, k, df, p):
    assert linreg._tail(t, k, df) == near(p, 1e-10)


@pytest.mark.parametrize(
    "level, df, t",
    [  # R 4.2: qt((1 + level) / 2, df)
        (0.95, 1, 12.7062047362),
        (0.95, 2, 4.30265272975),
        (0.95, 18, 2.10092204024),
        (0.95, 10**7, 1.95996422177),
        (0.01, 5, 0.0131719846726),
        (1 - 2**-40, 1, 2 / math.pi * 2**40),  # the closed form, 1 / tan(pi p / 2)
    ],
)
def test_quantiles(level, df, t):
    assert linreg._t_quantile(level, df) == linreg._t_quantile(level, df) == near(t, 1e-10)


def test_errors_survive_a_sigma_below_the_floats():
    # By hand, as for LINE: the slope's variance is 0.08, whatever the common weight.
    s = LinearRegression().fit(LINE[0], [v * 2.0**-700 for v in LINE[1]], [2.0**-900] * 5).summary()
    assert (s.std_errors[1], s.f_statistic) == near((math.sqrt(0.08) * 2.0**-700, 4.5))


def test_two_points_leave_the_errors_undefined():
    model = LinearRegression().fit([410, 3650], [0, 50])
    s = model.summary()
    undefined = [*s.std_errors, *s.t_values, *s.p_values, *s.conf_int[0], s.adj_r_squared]
    undefined += [s.f_statistic, s.f_p_value, s.residual_std_error, *model.predict_interval(9)[0]]
    assert all(map(math.isnan, undefined))
    assert s.r_squared == 1 and "nan" in str(s)


def test_perfect_fits():
    s = LinearRegression().fit([0, 3, 6, 9], [1, 2, 3, 4]).summary()
    assert (s.std_errors, s.p_values, s.residual_std_error) == ([0, 0], [0, 0], 0)
    assert (s.r_squared, s.f_statistic, s.f_p_value) == (1, math.inf, 0)

    s = LinearRegression().fit([0.3, 0.7, 1.9, 2.3], [0.49, 0.61, 0.97, 1.09]).summary()
    assert s.r_squared <= 1 and all(0 < error < 1e-15 for error in s.std_errors)

    s = LinearRegression().fit([1, 2, 4], [0.1] * 3).summary()
    assert all(map(math.isnan, [s.r_squared, s.f_statistic, s.t_values[1], s.p_values[1]]))


def test_nothing_explained():
    s = LinearRegression().fit([1, 2, 3], [1, 0, 1]).summary()
    assert (s.r_squared, s.f_statistic, s.f_p_value, s.p_values[1]) == (0, 0, 1, 1)


@pytest.mark.parametrize("scale", [2.0**-900, 2.0**900])
def test_summary_at_any_scale(scale):
    s = LinearRegression().fit(LINE[0], [v * scale for v in LINE[1]]).summary()
    assert s.std_errors[1] == near(math.sqrt(0.08) * scale)
    assert s.covariance[0] == ([math.inf, -math.inf] if scale > 1 else [0, 0])
    assert s.f_statistic == 4.5


def test_r_squared_through_the_origin():
    x, y = [1, 2, 3, 4], [11, 10, 12, 11]
    model = LinearRegression(fit_intercept=False).fit(x, y)
    assert estimates(model) == [0, 3.7]
    assert model.summary().r_squared == 1369 / 1620
    assert "uncentred" in str(model.summary())
    assert "F-statistic: 16.363 on 1 and 3 degrees" in str(model.summary())  # 1369 / (251 / 3)
    assert model.score(x, y) == near(-36.65)


@pytest.mark.parametrize(
    "row",
    [
        lambda i: [1, i],
        lambda i: [0.1, i],
        lambda i: [i / 7, 1 - i / 7],  # shares, which add up to 1 but for rounding
        lambda i: [1 - i / 7, i],
        lambda i: [i / 70, i / 70 - 1],
        lambda i: [10**30 + i, 10**30 - i],
    ],
)
def test_the_users_own_intercept(row):
    # The slope is -0.3 and explains 0.9 of 10. The p of F is from R 4.2's lm(y ~ i).
    X, y = [row(i) for i in range(1, 6)], [101, 99, 102, 98, 100]
    s = LinearRegression(fit_intercept=False).fit(X, y).summary()
    assert [s.r_squared, s.adj_r_squared, s.f_statistic] == near([0.09, -16 / 75, 27 / 91])
    assert s.f_p_value == near(0.6238377, 1e-6)
    assert "on 1 and 3 degrees" in str(s) and "uncentred" not in str(s)
    assert s.vif == [1, 1]


def test_a_full_set_of_indicators_is_an_intercept():
    # The groups' means leave 18 of the 544 / 7 that y varies.
    s = LinearRegression(fit_intercept=False).fit(*ONE_HOT).summary()
    assert s.r_squared == near(1 - 18 * 7 / 544) and "on 2 and 4 degrees" in str(s)
    s = LinearRegression(fit_intercept=False).fit([1] * 5, LINE[1]).summary()
    assert s.r_squared == 0 and math.isnan(s.f_p_value)


@pytest.mark.parametrize(
    "model, x",
    [
        (LinearRegression(), [10**30 + i for i in range(9)]),
        (LinearRegression(), [1.79e9 + i / 10 for i in range(9)]),
        (PolynomialRegression(6), [1000.5 + i for i in range(9)]),
        (LinearRegression(), SENTINEL * 2 + [[1e6, 1e6]]),
        (LinearRegression(), SENTINEL[:2] * 4 + [[1e6, 1e6]]),
        (LinearRegression(), [1.5 + i * 2**-43 for i in range(9)]),  # 1.7 times its noise
    ],
)
def test_columns_that_are_nearly_constant_are_no_intercept(model, x):
    assert "uncentred" in str(model.set_params(fit_intercept=False).fit(x, A + [3]).summary())


def test_a_small_slope_keeps_its_digits_in_print():
    x, y = [1000, 4000, 9000, 15000], [2.1, 3, 4.4, 6.3]
    model = LinearRegression().fit(x, y)
    for text in str(model.summary()), plot(x, y, model), repr(model):
        assert "0.0002984" in text


def test_a_summary_shows_the_digits_that_its_errors_need():
    # slope = -1 - (1.5 * 5.5 + 0.5 * 1.5) * 2 / 5e6. The interval and R^2 are from R 4.2.
    x, y = [0, -1e6, -2e6, -3e6], [0, 1000004, 2000007, 3000011]
    text = str(LinearRegression().fit(x, y).summary())
    assert re.search(r"\nx +-1.0000036 .* -1.000004208 +-1.000002992\n", text)
    assert "R-squared: 0.99999999999996," in text
    assert " 99.9999% interval" in str(LinearRegression().fit(*LINE).summary(0.999999))
    assert " 68.27% interval" in str(LinearRegression().fit(*LINE).summary(0.6827))
    text = str(LinearRegression().fit([0, 3, 6], [0, -1, -2]).summary())  # It has no error.
    assert re.search(r"\nx +-0.333333333333333 +0 +-inf ", text)


def test_summary_names():
    names = PolynomialRegression(3).fit(A, Y).summary(names=["t"]).names
    assert names == ["(Intercept)", "t", "t^2", "t^3"]
    assert LinearRegression(fit_intercept=False).fit(AB, Y).summary().names == ["x0", "x1"]


def test_names_may_rename_columns_but_not_swap_them():
    a, b = zip(*AB)
    model = LinearRegression().fit(Frame(a=a, b=b), Y)
    for names in ["b", "a"], ["b", "c"]:
        with pytest.raises(ValueError, match="names has 'b' for the column 'a'"):
            model.summary(names=names)
    for names in ["a", "b"], ["area", "b"], ["u", "v"]:
        assert model.summary(names=names).names[1:] == names


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda: LinearRegression(0.1).fit(A, Y).summary(), "penalty biases"),
        (lambda: LinearRegression(0.1).fit(A, Y).predict_interval([1]), "penalty biases"),
        (lambda: LinearRegression(0.1).fit(A, Y).diagnostics(A, Y), "penalty biases"),
        (lambda: LinearRegression().fit(A, Y, W).predict_interval([1]), "sample_weight"),
        (lambda: LinearRegression().fit(A, Y).predict_interval([1], kind="mean"), "kind"),
        (lambda: LinearRegression().fit(A, Y).summary(95), "level"),
        (lambda: LinearRegression().fit(A, Y).summary(0), "level"),
        (lambda: LinearRegression().fit(A, Y).diagnostics(AB, Y), "1 features, not 2"),
        (lambda: LinearRegression().fit(A, Y).predict_interval(1.7e308), "too large"),
        (lambda: LinearRegression().fit(AB, Y).summary(names=["a"]), "names has length 1"),
        (lambda: LinearRegression().fit(A, Y).summary(names=["a", "b"]), "names has length 2"),
    ],
)
def test_refused_inference(action, message):
    with pytest.raises(ValueError, match=message):
        action()


def test_the_covariance_is_symmetric_to_the_last_digit():
    rows = LinearRegression().fit(*random_rows(random.Random(0), 12, 8)).summary().covariance
    assert rows == [list(column) for column in zip(*rows)]


@pytest.mark.parametrize(
    "fit_intercept, weights, vif",
    [(True, None, 2.10759493671), (True, W, 2.17602475309), (False, None, 8.43447792572)],
)
def test_vif_agrees_with_r(fit_intercept, weights, vif):
    # R 4.2: 1 / (1 - summary(lm(a ~ b))$r.squared); with weights=w; and a ~ 0 + b
    model = LinearRegression(fit_intercept=fit_intercept).fit(AB, Y, weights)
    assert model.summary().vif == near([vif, vif], 1e-10)


def test_a_summary_says_which_estimates_mean_little():
    X = [[b, a, a + b % 3 / 100] for a, b in AB]
    assert str(LinearRegression().fit(X, Y).summary()).endswith("alone (vif over 1e4): x1, x2")
    for gap, is_named in (0.01, True), (0.0101, False):  # The vif is 1 + 1 / gap^2.
        X = [[a, a + b * gap] for a in (-1, 1) for b in (-1, 1)]
        assert ("mean little" in str(LinearRegression().fit(X, Y[:4]).summary())) == is_named


# ======================================================================================
# Part 5. Diagnostics
# ======================================================================================


def test_the_odd_row_is_not_the_one_with_the_largest_residual():
    # R 4.2: hatvalues, rstudent, cooks.distance and vcov of lm(y ~ x)
    x, y = [1, 2, 3, 4, 5, 6, 12], [2.1, 3.9, 6.2, 7.8, 10.1, 12, 20]
    model = LinearRegression().fit(x, y)
    d = model.diagnostics(iter(x), iter(y))
    assert max(d.residuals, key=abs) == d.residuals[5]
    found = [d.leverage, d.studentized_residuals, d.cooks_distance, d.leave_one_out_errors]
    expected = [0.8111510791, -10.4764627887, 10.3605127102, -3.9438095238]
    assert [values[6] for values in found] == near(expected, 1e-9)
    assert d.durbin_watson == near(1.367498295, 1e-9)
    assert model.summary().covariance[0][1] == near(-0.03613778402, 1e-9)
    lines = str(d).splitlines()
    assert len(lines) == 8 and lines[1].split()[::3] == ["6", "-10.48"]


# From R 4.2, for the four m above: the last of resid, hatvalues, rstudent and cooks.distance;
# sum(diff(r)^2) / sum(r^2) for r <- weighted.residuals(m); and vcov(m)[1, 2].
@pytest.mark.parametrize(
    "model, X, weights, last_row, overall",
    [
        (
            LinearRegression(),
            AB,
            None,
            [-0.140189873418, 0.522151898734, -0.501620224596, 0.107783204311],
            [3.08260528959, -0.0104932355653],
        ),
        (
            LinearRegression(),
            AB,
            W,
            [-0.144152082076, 0.843814121907, -1.11055487353, 2.0986570014],
            [2.65827776763, -0.0135136069468],
        ),
        (
            LinearRegression(fit_intercept=False),
            AB,
            None,
            [-0.275753328662, 0.468114926419, -0.895154005949, 0.364691871755],
            [2.13518749256, -0.00622566269989],
        ),
        (
            PolynomialRegression(2),
            A,
            None,
            [-1.12916666667, 0.708333333333, -0.847396507935, 0.616038128633],
            [3.75301824869, -5.23158737245],
        ),
    ],
)
def test_diagnostics_agree_with_r(model, X, weights, last_row, overall):
    d = model.fit(X, Y, weights).diagnostics(X, Y, weights)
    found = d.residuals, d.leverage, d.studentized_residuals, d.cooks_distance
    assert [values[-1] for values in found] == near(last_row, 1e-10)
    assert [d.durbin_watson, model.summary().covariance[0][1]] == near(overall, 1e-10)


@pytest.mark.parametrize("degree", [1, 3])
@pytest.mark.parametrize(
    "x", [A, [1765 * 10**15 + v**2 for v in A], [1.7e9 + v / 3 for v in A], A[1:] + [10**40]]
)
def test_leave_one_out_errors_equal_refits(x, degree):
    expected = []
    for i in range(8):
        w = exact_fit(zip(x), Y, W[:i] + [0] + W[i + 1 :], degree=degree)
        expected.append(
            float(Fraction(Y[i]) - sum(b * Fraction(x[i]) ** k for k, b in enumerate(w)))
        )
    model = PolynomialRegression(degree).fit(x, Y, W)
    assert model.diagnostics(x, Y, W).leave_one_out_errors == expected


def test_undefined_diagnostics_are_nan():
    def diagnose(x, y):
        d = LinearRegression().fit(x, y).diagnostics(x, y)
        assert "Durbin-Watson" in str(d)
        return d

    def all_nan(*values):
        return all(map(math.isnan, values))

    d = diagnose([0, 3, 6, 9], [1, 2, 3, 4])  # a perfect fit, whose slope no float holds
    assert d.residuals == d.leave_one_out_errors == [0] * 4 and d.leverage == [0.7, 0.3, 0.3, 0.7]
    assert all_nan(*d.studentized_residuals, *d.cooks_distance, d.durbin_watson)

    d = diagnose([0.1, 0.7], [1, 5])
    assert (d.residuals, d.leverage) == ([0, 0], [1, 1])
    assert all_nan(*d.studentized_residuals, *d.leave_one_out_errors, d.durbin_watson)

    d = diagnose([4, 1, 1, 1, 1], [9, 1, 2, 4, 5])  # The first row alone sets the slope.
    assert d.leverage == [1] + [0.25] * 4 and d.durbin_watson == near((4 + 1 + 4 + 1) / 10)
    assert all_nan(d.studentized_residuals[0], d.cooks_distance[0], d.leave_one_out_errors[0])
    assert [line.split()[0] for line in str(d).splitlines()[1:6]] == list("14230")  # NaN is last.

    for i in range(6):  # Without any one of three rows, no noise is left to judge by.
        assert all_nan(*diagnose(Y[i : i + 3], [1, -5, 2.5]).studentized_residuals)
    assert diagnose([0, 3, 6, 9], [1, 2, 0, 4]).studentized_residuals[2] == -math.inf


@pytest.mark.parametrize(
    "x, y, degree",
    [
        (A, [v / 10 for v in A], 1),
        (range(2000, 2011), [0.1 * v - 200 for v in range(2000, 2011)], 1),
        ([1.7e9 - v / 3 for v in A], A, 1),
        ([[1.7e9 + a / 11, 1.7e9 + b / 11] for a, b in AB], [a - b for a, b in AB], 0),
        ([1000 + v / 3 for v in A], [v**3 for v in A], 3),
        ([1000 + v / 3 for v in A], [v * (3000 + v) for v in A], 2),
        (array.array("f", [v / 10 for v in A]), A, 1),
        (A, [(v + 1000) / 1001 * (1 + v % 2 * 2**-51) for v in A], 1),  # a few roundings
        (A, array.array("f", [v / 10 for v in A]), 1),
        (A, [array.array("f", [v / 10]) for v in A], 1),
    ],
)
@pytest.mark.parametrize("weight", [1, 1e6])
def test_residuals_that_are_only_rounding_make_no_outlier(x, y, degree, weight):
    weights = [weight] * len(y)
    model = PolynomialRegression(degree) if degree else LinearRegression()
    d = model.fit(x, y, weights).diagnostics(x, y, weights)
    assert any(d.residuals)
    assert all(map(math.isnan, [*d.studentized_residuals, *d.cooks_distance, d.durbin_watson]))


@pytest.mark.parametrize(
    "x, y, degree",
    [
        (A, [v / 10 + (v == 3) * 1e-14 for v in A], 1),
        ([1.79e9 + v / 3 for v in A], [1.79e9 + v / 3 + (v == 3) * 1e-4 for v in A], 1),
        ([1790000000 + v for v in A], [v / 10 + (v == 3) * 1e-9 for v in A], 3),
        (A + [1e30], [v / 8 + (v == 3) * 1e-3 for v in A] + [1e30 / 8], 1),
    ],
)
def test_a_tiny_outlier_is_still_found(x, y, degree):
    d = PolynomialRegression(degree).fit(x, y).diagnostics(x, y)
    assert d.studentized_residuals[2] > 10


@pytest.mark.parametrize(
    "x, y, weights",
    [
        (A[1:], Y[1:], None),
        (A, Y[::-1], None),
        (A, Y, W),
        (A, Y, [0.5] * 8),
        (A * 2, Y * 2, [0.5] * 16),
    ],
)
def test_diagnostics_need_the_fitted_rows(x, y, weights):
    with pytest.raises(ValueError, match="not the fitted rows"):
        LinearRegression().fit(A, Y).diagnostics(x, y, weights)


def test_diagnostics_of_a_stream_in_another_order():
    model = through_json(LinearRegression().fit(*LINE).partial_fit(9, 9).forget(9, 9))
    d = model.diagnostics(LINE[0][::-1], LINE[1][::-1])
    assert d.residuals == [-0.2, -0.6, 1, 0.6, -0.8]


def test_diagnostics_read_y_once():
    d = LinearRegression().fit(*LINE).diagnostics(LINE[0], [iter([v]) for v in LINE[1]])
    assert d.residuals == [-0.8, 0.6, 1, -0.6, -0.2]


# ======================================================================================
# Part 6. Descent
# ======================================================================================


def test_classroom_descent():
    model = LinearRegressionGD(0.01, 1000).fit(*PLANE)
    assert estimates(model) == near([2.87891711, 1.35951047, 1.71002527], 1e-8)
    assert model.converged_ is False and model.n_iter_ == 1000


def test_classroom_descent_with_a_penalised_intercept():
    X, y = PLANE
    model = LinearRegressionGD(0.01, 1000, 0.1, False).fit([[1, *row] for row in X], y)
    assert model.coef_ == near([2.0109441, 1.50918066, 1.71595145], 1e-7)
    assert model.predict([[1, 10, 11], [1, 13, 14]]) == near([35.97821669, 45.65361304], 1e-9)


def test_classroom_descent_runs_until_it_converges():
    model = LinearRegressionGD(0.05).fit(*LINE)
    assert model.converged_ is True
    assert estimates(model) == near([2.2, 0.6], 1e-8)
    assert model.fit([[v, 0] for v in LINE[0]], LINE[1]).coef_ == near([0.6, 0], 1e-8)
    assert model.fit(LINE[0], [0] * 5).converged_ and estimates(model) == [0, 0]


@pytest.mark.parametrize("digits, steps", [(60, 11), (200, 15)])
def test_a_wide_and_flat_valley_takes_few_steps(digits, steps):
    # With few rows it is easier to solve for a weight on each: coef = X' inverse(X X' + 2) y.
    X, y = [[10**digits + k * (j % 3) for j in range(150)] for k in (0, 1)], [0, 1]
    gram = [[sum(a * b for a, b in zip(u, v)) + 2 * (u is v) for v in X] for u in X]
    first, second = exact_solve(gram, y)
    model = LinearRegressionGD(None, steps, lambda_reg=1, fit_intercept=False).fit(X, y)
    assert model.converged_
    assert model.coef_ == near([float(first * a + second * b) for a, b in zip(*X)], 1e-15)


def unscaled_and_correlated(rng):
    noise, y = random_rows(rng, 25, 6)
    scales = [10.0 ** rng.randint(-3, 5) for _ in range(5)]
    X = [
        [1.7e9 + 99 * rng.random()] + [s * (9 + row[5] + v / 30) for s, v in zip(scales, row)]
        for row in noise
    ]
    return X, y, {}


def huge_ints_a_few_apart(rng):
    starts = [rng.randrange(10 ** rng.choice([20, 20, 60])) for _ in range(9)]
    X = [[start + rng.randint(0, 9) for _ in range(3)] for start in starts]
    return X, rng.choice([[rng.randint(0, 9) for _ in X], [sum(row) for row in X]]), {}


def ints_far_from_zero(rng):
    start = 10 ** rng.randint(5, 80)
    X = [[start + rng.randint(0, 9) for _ in range(2)] for _ in range(7)]
    return X, rng.choice([[rng.randint(0, 9) for _ in X], [a - b for a, b in X]]), {}


def powers_of_years(rng):
    years = range(rng.randint(1900, 2020), 2030)[:12]
    return powers(years, rng.randint(3, 8)), [rng.randint(0, 9) for _ in years], {}


def a_chain_of_valleys(rng):  # Each column is nearly a multiple of the one before.
    X = bidiagonal(rng.randint(3, 12), -(10 ** rng.randint(1, 9)))
    return X + [[0] * len(X)], [sum(row) for row in X] + [0], {}


def more_features_than_rows(rng):
    X, y = random_rows(rng, rng.randint(1, 5), 7)
    scales = [10.0 ** rng.randint(-9, 9) for _ in X[0]]
    X = [[v * scale for v, scale in zip(row, scales)] for row in X]
    return X, y, {"lambda_reg": 10.0 ** rng.randint(-30, 3)}


@pytest.mark.parametrize(
    "make",
    [
        unscaled_and_correlated,
        huge_ints_a_few_apart,
        ints_far_from_zero,
        powers_of_years,
        a_chain_of_valleys,
        more_features_than_rows,
        far_from_zero,
        scaled_columns,
        scaled_values,
        nearly_dependent,
        huge_integers,
    ],
)
def test_default_descent_equals_the_oracle(make):
    for seed in range(18):
        X, y, given = make(random.Random(seed))
        settings = {"lambda_reg": [0, 0, 1e-3][seed % 3], "fit_intercept": seed % 2 == 0, **given}
        w = exact_fit(X, y, **settings)
        model = LinearRegressionGD(**settings).fit(X, y)
        assert model.converged_ and estimates(model) == near([float(v) for v in w], 1e-15), seed
        prediction = w[0] + sum(b * Fraction(v) for b, v in zip(w[1:], X[0]))
        assert model.predict(X[:1]) == near([float(prediction)], 1e-15), seed


def test_descent_on_ints_that_floats_cannot_tell_apart():
    X = [[17 * 10**14 + v for v in row] for row in zip(range(6), [3, 1, 5, 2, 4, 0])]
    model = LinearRegressionGD(fit_intercept=False).fit(X, [1, 4, 2, 8, 5, 7])
    assert model.coef_ == [0.772727272727274, -0.7727272727272714]
    model = LinearRegressionGD().fit(powers(range(2010, 2018), 5), [3, 1, 4, 1, 5, 9, 2, 6])
    assert model.coef_[-1] == 11 / 240


@pytest.mark.parametrize("lambda_reg", [0, 1e-300])
def test_a_flat_valley_among_many_features(lambda_reg):
    # y is exactly the first column, and the second differs from that in its 200th digit.
    rng = random.Random(0)
    starts = [rng.randrange(10**200) for _ in range(70)]
    X = [[a, a + rng.randint(0, 9)] + [rng.randint(0, 9) for _ in range(58)] for a in starts]
    model = LinearRegressionGD(lambda_reg=lambda_reg).fit(X, starts)
    assert estimates(model) == approx([0, 1] + [0] * 59, abs=1e-20)


@pytest.mark.parametrize("n, beside, n_zeros", [(28, -(10**9), 0), (3, -(10**100), 57)])
def test_a_valley_flatter_than_any_two_columns_make(n, beside, n_zeros):
    X = [row + [0] * n_zeros for row in bidiagonal(n, beside)]
    model = LinearRegressionGD(fit_intercept=False).fit(X, [sum(row) for row in X])
    assert model.coef_ == [1] * n + [0] * n_zeros


def test_a_wide_intercept_far_from_the_data():
    # For two rows that differ by d in x and by 1 in y, coef = d / (d . d + 4 * lambda_reg).
    d = [j % 7 - 3 for j in range(700)]
    X = [[10**90 * (j > 0) + j * j + sign * v for j, v in enumerate(d)] for sign in (0, 1)]
    coef = [Fraction(v, sum(v * v for v in d) + 4) for v in d]
    intercept = (1 - sum(b * (u + v) for b, u, v in zip(coef, *X))) / 2
    model = LinearRegressionGD(lambda_reg=1).fit(X, [0, 1])
    assert estimates(model) == near([float(v) for v in [intercept, *coef]], 1e-15)


def test_wide_descent_takes_a_step_a_row_and_memory_as_the_data():
    peaks = []
    for p in 150, 600:
        X, y = random_rows(random.Random(0), 6, p)
        tracemalloc.start()
        model = LinearRegressionGD(lambda_reg=0.1).fit(X, y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 6 * peaks[0] and model.n_iter_ <= 12


def test_default_descent_on_dependent_columns():
    X, y = ONE_HOT
    assert LinearRegressionGD().fit(X, y).predict(X) == near([5, 5, 10, 10, 3, 3, 3])
    assert LinearRegressionGD().fit(*WIDE).predict(WIDE[0]) == near(WIDE[1])
    assert estimates(LinearRegressionGD().fit([0.3] * 3, [1, 2, 6])) == [3, 0]
    assert estimates(LinearRegressionGD(lambda_reg=1).fit([0] * 3, [1, 2, 6])) == [3, 0]
    assert LinearRegressionGD().fit([[v, 0.1, v] for v in LINE[0]], LINE[1]).coef_ == [0.3, 0, 0.3]
    assert LinearRegressionGD(fit_intercept=False).fit([[0, 1], [0, 2]], [3, 6]).coef_ == [0, 3]
    with pytest.raises(SingularMatrixError, match="x0, x1"):
        LinearRegressionGD().fit(*CELSIUS_KELVIN)


@pytest.mark.parametrize(
    "X, settings",
    [
        ([[0.3], [0.3 + 1e-14], [0.3]], {"fit_intercept": False}),
        ([[0.3], [0.1 + 0.2], [0.3]], {"lambda_reg": 1e-40}),
        (CELSIUS_KELVIN[0], {"lambda_reg": 1e-40}),
        ([[1, *row] for row in SENTINEL + [[1e6, 1e6]]], {"fit_intercept": False}),
    ],
)
def test_descent_follows_last_digits_where_the_settings_make_that_right(X, settings):
    y = [1, 2, 6, 4, 3][: len(X)]
    expected = [float(v) for v in exact_fit(X, y, **settings)]
    assert estimates(LinearRegressionGD(**settings).fit(X, y)) == near(expected, 1e-15)


@pytest.mark.parametrize(
    "X, message",
    [
        ([[2**60 + 1], [2**60 + 1], [2.0**60]], "last digits"),
        ([row + [i * i / 7] for i, row in enumerate(FAHRENHEIT_CELSIUS)], "x0, x1;"),
        (  # The ints are exact, and make a still flatter valley, which is the last to be met.
            [r + [10**30 * i, 10**30 * i + i % 2] for i, r in enumerate(FAHRENHEIT_CELSIUS)],
            "depend on each other",
        ),
        ([[0.3, 1.1, 2.2], [0.1 * 3, 1.1, 2.2], [1.5, 0.2, 0.9]], "rows or columns agree"),
    ],
)
def test_descent_refuses_to_follow_noise(X, message):
    with pytest.raises(SingularMatrixError, match=message):
        LinearRegressionGD().fit(X, [i * i % 7 for i in range(len(X))])


def test_wide_descent_refuses_rows_that_agree_but_for_rounding():
    X = [[0.3, 1.1, 2.2, 0.7], [0.1 * 3, 1.1, 2.2, 0.7], [1.5, 0.2, 0.9, 3.3]]
    with pytest.raises(SingularMatrixError, match="rows or columns agree.*lambda_reg"):
        LinearRegressionGD().fit(X, [1, 2, 3])


def test_descent_asks_the_rule_beyond_the_width_of_the_normal_equation():
    X = [[int(i == j) for j in range(199)] + CELSIUS_KELVIN[0][i % 5] for i in range(205)]
    with pytest.raises(SingularMatrixError, match="depend on each other: .*x199, x200"):
        LinearRegressionGD().fit(X, [i * i % 7 for i in range(205)])


@pytest.mark.parametrize("model", [LinearRegressionGD(None, 1), LinearRegressionGD(1e-19, 99)])
def test_no_descent_guesses_that_a_column_is_constant(model):
    with pytest.raises(SingularMatrixError, match="^x1 is constant but for its last digits"):
        model.fit([[i % 3, 1.79e9 + i // 4 * 1e-6] for i in range(20)], range(20))


@pytest.mark.parametrize("harmless", [lambda i: [1], lambda i: [i % 2, 1 - i % 2], lambda i: [0]])
def test_descent_blames_no_harmless_column(harmless):
    y, k = [i * i % 7 for i in range(30)], len(harmless(0))
    with pytest.raises(SingularMatrixError, match=f"each other: x{k}, x{k + 1};"):
        LinearRegressionGD().fit([harmless(i) + row for i, row in enumerate(SUB_SECOND)], y)
    X = [harmless(i) + row for i, row in enumerate(start_and_end(lambda i: 3 + 7 * i % 19))]
    *_, start, end = exact_fit([row[: k - 1] + row[k:] for row in X], y)
    assert LinearRegressionGD().fit(X, y).coef_[k:] == [float(start), float(end)]


@pytest.mark.parametrize("offset", [0, 5, 1e4])
def test_wide_data_less_their_means_give_back_y(offset):
    # The last row is all but the sum of the others, negated. So without it the fit is the same.
    X, y = random_rows(random.Random(0), 10, 40)
    columns = [[v + offset for v in x] for x in [*zip(*X), y]]
    *columns, y = [[v - sum(x) / 10 for v in x] for x in columns]
    X = list(zip(*columns))
    model = LinearRegressionGD(fit_intercept=False).fit(X, y)
    assert model.converged_ and model.predict(X) == near(y, 1e-8)
    rows = [[Fraction(v) / sum(Fraction(u) ** 2 for u in x) for v in x] for x in columns]
    gram = [[sum(r[i] * Fraction(v) for r, v in zip(rows, row)) for i in range(9)] for row in X[:9]]
    weights = exact_solve(gram, y[:9])  # for the smallest coefficients, once they are scaled
    assert model.coef_ == near([float(sum(w * v for w, v in zip(weights, r))) for r in rows], 1e-6)


def test_a_wide_row_that_is_the_mean_of_two_others():
    X, y = random_rows(random.Random(0), 9, 40)
    X.append([(a + b) / 2 for a, b in zip(*X[:2])])
    y.append((y[0] + y[1]) / 2)
    assert LinearRegressionGD().fit(X, y).predict(X) == near(y)
    with pytest.raises(SingularMatrixError, match="rows or columns agree"):
        LinearRegressionGD().fit(X, y[:9] + [y[9] + 1e-5])


def test_penalised_descent_keeps_its_integers_short_and_its_digits():
    x = [i / 39 for i in range(40)]
    X, y = [[math.exp(-((29 * v - j) ** 2)) for j in range(30)] for v in x], [2 + v for v in x]
    with mock.patch.object(linreg, "_default_descent", wraps=linreg._default_descent) as descent:
        model = LinearRegressionGD(lambda_reg=0.01).fit(X, y)
    assert estimates(model) == near(estimates(LinearRegression(0.01).fit(X, y)), 1e-15)
    assert max(descent.call_args[0][0].scales).bit_length() < 400  # With tiny values, 2,300.


def test_one_tiny_value_takes_descent_little_more_memory():
    X, y = random_rows(random.Random(0), 20000, 4)
    peaks = []
    for X[0][0] in 1.0, 1e-300:
        tracemalloc.start()
        LinearRegressionGD().fit(X, y)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_the_classroom_loop_converges_on_columns_dependent_but_for_rounding():
    # It heads for the smallest w, which shares the slope on x0 as 1 to 3.
    X, y = [[0.1, 0.3], [0.2, 0.6], [0.7, 2.1], [1.3, 3.9]], [1, 2, 2, 4]
    intercept, slope = map(float, exact_fit([row[:1] for row in X], y))
    model = LinearRegressionGD(0.05).fit(X, y)
    assert estimates(model) == near([intercept, slope / 10, 3 * slope / 10])


def test_descent_serves_wide_data():
    X, y = random_rows(random.Random(0), 10, 300)
    assert LinearRegressionGD().fit(X, y).predict(X) == near(y)


def test_the_recorded_loss_is_the_objective():
    # At slope 0.4 the residuals are 1.6 * dx, so the loss is 2.56 * 1.25 + 5 * 0.16 = 4.
    model = LinearRegressionGD(lambda_reg=5).fit([1, 2, 3, 4], [102, 104, 106, 108])
    assert model.loss_history_[-1] == near(4)


def test_a_loss_beyond_the_floats_is_inf():
    model = LinearRegressionGD().fit(LINE[0], [v * 1e200 for v in LINE[1]])
    assert model.loss_history_[-1] == math.inf and model.coef_ == near([6e199])


@pytest.mark.parametrize(
    "X, y, arrives",
    [
        (range(1, 11), range(3, 23, 2), True),
        (*LINE, True),
        ([[a / 3, b / 3] for a, b in AB], Y, True),
        (range(1959, 2015), range(56), False),
        ([55, 80, 120, 150, 210], [140, 190, 300, 350, 500], False),
        ([[a, a + b / 100] for a in (-3, 3) for b in (-1, 1)], [1, 2, 4, 8], False),
        (LINE[0], [1e9 + v / 7 for v in LINE[1]], False),
        (range(20, 25), [5] * 5, False),
        ([-1000, 1000], [1, 2], False),
        (range(20, 25), LINE[1], False),
        (range(-12, -7), LINE[1], False),
        (LINE[0], [-1e12 * v for v in LINE[1]], True),
        ([[10 + a, b - 10] for a in (-1, 1) for b in (-1, 1)], [1, 2, 4, 8], False),
        ([[5e-324, 2000 + v] for v in LINE[0]], LINE[1], False),
    ],
)
def test_the_advice_after_divergence_works(X, y, arrives):
    with pytest.raises(ConvergenceError, match="the loss is growing.*None") as error:
        LinearRegressionGD(1).fit(X, y)
    message = str(error.value)
    if arrives:
        rate = float(re.search(r"try learning_rate=([^,]+)", message)[1])
        assert LinearRegressionGD(rate).fit(X, y).converged_
    else:
        rate = float(re.search(r"a rate of (\S+) is stable, but no fixed rate", message)[1])
        model = LinearRegressionGD(rate, 3000).fit(X, y)
        assert model.loss_history_[-1] < model.loss_history_[0] and not model.converged_


def test_the_advice_allows_for_the_penalty():
    # The slope's axis curves by 2 * 1001, so a rate of 0.001 is already too large.
    with pytest.raises(ConvergenceError, match=r"0\.0005\b"):
        LinearRegressionGD(1, lambda_reg=1000).fit([-1, 1], [1, 2])
    with pytest.raises(ConvergenceError, match="try learning_rate") as error:
        LinearRegressionGD(9, lambda_reg=1.2).fit([-1, 1], [1, 2])
    rate = float(re.search(r"try learning_rate=([^,]+)", str(error.value))[1])
    assert LinearRegressionGD(rate, lambda_reg=1.2).fit([-1, 1], [1, 2]).converged_
    with pytest.raises(ConvergenceError, match="no fixed rate"):  # A tiny one is of no help.
        LinearRegressionGD(1, lambda_reg=1e-9).fit([*range(-12, -7)] * 9, LINE[1] * 9)


@pytest.mark.parametrize("steps, seen", [(20, 20), (1000, 177), (None, 1)])
def test_the_callback_sees_the_loss_grow(steps, seen):
    # The loss is (w - 1)^2, and each step multiplies w - 1 by 1 - 2 * rate: -e^2, or -1.01.
    losses = []
    model = LinearRegressionGD((1 + math.exp(2)) / 2 if steps else 1.005, steps, 0, False)
    with pytest.raises(ConvergenceError, match="growing"):
        model.fit([1], [1], lambda _, loss: losses.append(loss))
    assert losses == near([math.exp(4 * k) for k in range(1, seen + 1)] if steps else [1.01**2])


def test_a_stall_is_not_convergence():
    # At the only stable rates the slope settles at once and the intercept never moves.
    x = [1765000000000 + t for t in range(5)]
    assert LinearRegressionGD(1e-25, 300).fit(x, LINE[1]).converged_ is False
    with pytest.raises(ConvergenceError, match="no convergence.*learning_rate=None"):
        LinearRegressionGD(1e-25).fit(x, LINE[1])


def test_the_classroom_loop_takes_100000_steps():
    with pytest.raises(ConvergenceError, match="in 100000 steps"):
        LinearRegressionGD(1e-9).fit([1, 2], [3, 5])


@pytest.mark.parametrize("offset", [0, 1e3, -1e6, 1e9, 1.7e12, 10**17])
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_converged_means_right_wherever_y_lies(offset, fit_intercept):
    X = [[1] * (not fit_intercept) + [i / 20] for i in range(21)]
    y = [offset + (10 * i if offset == 10**17 else i / 40) for i in range(21)]
    model = LinearRegressionGD(0.1, 6000, fit_intercept=fit_intercept).fit(X, y)
    assert model.converged_ == (abs(offset) <= 1e6)
    if abs(offset) <= 1e6:
        assert model.coef_[-1] == near(0.5, 1e-7)


def test_a_loop_that_stalls_near_enough_has_converged():
    # Floats near y lie 9e-10 apart, and the loop stops moving just inside its tolerance.
    model = LinearRegressionGD(0.05, 3000).fit([0, 1], [4900000, 4900001])
    assert model.converged_ and model.coef_ == near([1], 2e-8)


def test_a_constant_y_does_not_excuse_a_slope():
    model = LinearRegressionGD(0.05).fit(LINE[0], [1e5] * 5)
    assert abs(model.coef_[0]) < 2**-26


@pytest.mark.parametrize("gap, lambda_reg", [(0.1, 0), (0.01, 0.01)])
def test_the_classroom_loop_stops_soon_after_the_loss_is_near_its_least(gap, lambda_reg):
    # y = 1 or -1, so the tolerance is two thirds of the digits of 1.
    X, y = [[a, a + b * gap] for a in (-1, 1) for b in (-1, 1)], [-1, 1, -1, 1]
    is_near = linreg._Classroom.is_near
    with mock.patch.object(linreg._Classroom, "is_near", autospec=True, side_effect=is_near) as ask:
        model = LinearRegressionGD(0.2, lambda_reg=lambda_reg).fit(X, y)
    best = exact_fit(X, y, lambda_reg=lambda_reg)
    c, u, v = [Fraction(found) - wj for found, wj in zip(estimates(model), best)]
    excess = sum((c + u * a + v * b) ** 2 for a, b in X) / 4 + lambda_reg * (u * u + v * v)
    assert 0.45 < math.sqrt(excess) / 2 ** (-52 * 2 / 3) <= 1
    assert ask.call_count < 10  # Each is a whole exact descent.


def test_a_flat_valley_is_not_convergence():
    # The true coefficients are 1 and 0. The loop soon finds 0.5 and 0.5, and then barely moves.
    X = [[a, a + b * 1e-6] for a in (-1, 1) for b in (-1, 1)]
    assert not LinearRegressionGD(0.1, 500).fit(X, [a for a, _ in X]).converged_

    # Here the wrong coefficients even predict well, to 12 digits.
    X = [[a, a + b * 1e-12] for a in (-1, 1) for b in (-1, 1)]
    assert not LinearRegressionGD(0.1, 500).fit(X, [a for a, _ in X]).converged_


@pytest.mark.parametrize("times, is_near", [(400, True), (410, False)])
def test_an_effect_may_be_off_by_400_times_the_tolerance(times, is_near):
    # The best w is [0, 1, 0], and the predictions are off by only a ten-thousandth of the effects.
    X = [[a, b * 1e-4 - a] for a in (-1, 1) for b in (-1, 1)]
    loop = linreg._Classroom(linreg._Valley(linreg._Table(X), [a for a, _ in X], 0, True))
    miss = times * 2 ** (-52 * 2 / 3)
    assert loop.is_near([0, 1 - miss, -miss]) == is_near


def test_a_coefficient_that_the_penalty_keeps_small_has_to_arrive_too():
    # The slope is 1e-3 / (1 + 1e-6), and moves the predictions by only 1e-6.
    model = LinearRegressionGD(0.01, lambda_reg=1).fit([-1e-3, 1e-3], [-1, 1])
    assert model.coef_ == near([1e-3 / (1 + 1e-6)], 4e-8)


@pytest.mark.parametrize("lambda_reg", [0, 0.1])
def test_classroom_descent_converges_on_dependent_columns(lambda_reg):
    X, y = ONE_HOT
    model = LinearRegressionGD(0.2, lambda_reg=lambda_reg).fit(X, y)
    w = exact_fit(X, y, lambda_reg=lambda_reg or 1e-30)
    assert model.predict(X) == near([float(w[0] + w[1 + row.index(1)]) for row in X], 1e-9)


def test_a_gradient_that_only_rounds_to_zero_is_not_convergence():
    # These x are all one float, and y adds up to 0. The true slope is 1.
    x = [2**62 + 1, 2**62 + 2, 2**62 + 3]
    model = LinearRegressionGD(1e-40, 5).fit(x, [-1, 0, 1])
    assert (model.converged_, model.n_iter_) == (False, 1)  # Further steps could not move it.
    with pytest.raises(ValueError, match="too large or small"):
        LinearRegressionGD(0.1, 5).fit([1e-200, 2e-200], [0, 2e-200])
    with pytest.raises(ValueError, match="too large or small"):
        LinearRegressionGD(0.1, 5).fit([1e200, 2e200], [1, 2])


def test_overlapping_kernels():
    x = [i / 99 for i in range(100)]
    X = [[math.exp(-(((v - k / 19) / 0.23) ** 2)) for k in range(20)] for v in x]
    y = [math.sin(6 * v) + i % 3 / 50 for i, v in enumerate(x)]
    assert estimates(LinearRegressionGD().fit(X, y)) == [float(v) for v in exact_fit(X, y)]


def test_num_iterations_caps_the_default():
    model = LinearRegressionGD(num_iterations=1).fit(*PLANE)
    assert (model.n_iter_, model.converged_) == (1, False)


@pytest.mark.parametrize("learning_rate", [None, 0.01])
def test_the_callback_sees_the_model_at_its_step(learning_rate):
    def state(model):
        return estimates(model), list(model.loss_history_), model.n_iter_, model.converged_

    model, seen = LinearRegressionGD(learning_rate, 2).fit(*LINE), []
    model.fit(AB, Y, lambda *_: seen.append(state(model)))
    assert seen[0] == state(LinearRegressionGD(learning_rate, 1).fit(AB, Y))
    assert seen[1][:3] == state(model)[:3]

    for tried in model, LinearRegressionGD(learning_rate):
        before = dict(vars(tried))
        for error in KeyboardInterrupt, OSError:
            with pytest.raises(error):
                tried.fit(*PLANE, mock.Mock(side_effect=error))
            assert vars(tried) == before


def stop_at(last, calls):
    def callback(iteration, loss):
        calls.append((iteration, loss))
        if iteration == last:
            raise StopIteration

    return callback


def test_stop_iteration_ends_the_classroom_loop_at_that_step():
    calls = []  # These are the two steps that were worked by hand.
    model = LinearRegressionGD(0.01).fit(*LINE, callback=stop_at(2, calls))
    assert calls == list(zip([1, 2], model.loss_history_))
    assert estimates(model) == near([0.14256, 0.46512])
    assert (model.n_iter_, model.converged_) == (2, False)


def test_stop_iteration_ends_the_default_descent_at_that_step():
    # The columns have sums of squares of 4 and 8, and of products with each other of 4, and with y
    # of 4 and 0. So the first step moves x0's coefficient alone, to 4 / 4. The best are 2 and -1.
    X, y = [[a, a + b] for a in (-1, 1) for b in (-1, 1)], [0, -2, 2, 0]
    model = LinearRegressionGD().fit(X, y, stop_at(1, []))
    assert (model.coef_, model.loss_history_, model.converged_) == ([1, 0], [1], False)


def test_a_run_that_is_stopped_while_its_loss_grows_is_still_refused():
    calls = []
    with pytest.raises(ConvergenceError, match="growing"):
        LinearRegressionGD(1, 100).fit(*LINE, stop_at(3, calls))
    assert len(calls) == 3


@pytest.mark.parametrize("learning_rate", [None, 0.05])
@pytest.mark.parametrize(
    "name, value",
    [("lambda_reg", 10), ("learning_rate", 0.01), ("num_iterations", 1), ("fit_intercept", False)],
)
def test_results_are_refused_until_a_callbacks_change_is_undone(learning_rate, name, value):
    model = LinearRegressionGD(learning_rate)
    settings, seen = model.get_params(), []

    def change(step, loss):
        setattr(model, name, value)
        seen.append(hasattr(model, "coef_"))

    model.fit(*LINE, change)
    assert set(seen) == {False}
    for twin in model, pickle.loads(pickle.dumps(model)):
        with pytest.raises(NotFittedError, match="a setting has changed.*call fit again"):
            twin.predict(6)
        assert estimates(twin.set_params(**settings)) == near([2.2, 0.6], 1e-8)


def test_to_fit_again_uses_the_setting_that_a_callback_left():
    model = LinearRegressionGD(0.01)
    model.fit(*LINE, lambda step, loss: model.set_params(lambda_reg=10))
    assert model.fit(*LINE).slope == near(6 / (10 + 5 * 10), 1e-8)


def test_the_history_that_a_callback_sees_is_the_losses_so_far():
    # The loss is (w - 1)^2, and each step halves w - 1.
    model, seen = LinearRegressionGD(0.25, 3, fit_intercept=False), []
    model.fit([1], [1], lambda step, loss: seen.append(list(model.loss_history_)))
    assert seen == [[1 / 4], [1 / 4, 1 / 16], [1 / 4, 1 / 16, 1 / 64]]
    assert model.loss_history_ == seen[-1]

    model.fit([1], [1], lambda step, loss: model.loss_history_.append(-1))
    assert (model.loss_history_, model.n_iter_) == (seen[-1], 3)


def test_the_history_holds_only_losses_between_the_steps_too():
    # Another thread may read it at any time. This reads it at each call that the run makes.
    model, seen = LinearRegressionGD(0.25, 3, fit_intercept=False), set()
    sys.setprofile(lambda *_: seen.update(getattr(model, "loss_history_", [])))
    try:
        model.fit([1], [1], lambda step, loss: None)
    finally:
        sys.setprofile(None)
    assert seen == {1 / 4, 1 / 16, 1 / 64}


@pytest.mark.parametrize("learning_rate", [None, 0.01])
@pytest.mark.parametrize("result", [True, 7, StopIteration])
def test_what_a_callback_returns_is_ignored(learning_rate, result):
    # A progress bar's update returns True when it redraws, and a file's write returns a count.
    model = LinearRegressionGD(learning_rate).fit(*PLANE, lambda step, loss: result)
    assert model.converged_ and estimates(model) == near([3, 1, 2], 1e-7)


# ======================================================================================
# Part 7. Matrix
# ======================================================================================


def test_arithmetic_of_the_exact_matrix():
    a, b = Matrix([[1, 2], [3, 4]]), Matrix([[0, 1], [5, 2]])
    assert (a + b).rows == [[1, 3], [8, 6]]
    assert (a - b).rows == [[1, 1], [-2, 2]]
    assert (a * 2).rows == (2 * a).rows == [[2, 4], [6, 8]]
    assert a * Decimal(2) == a * 2
    assert (a @ b).rows == [[10, 5], [20, 11]]
    assert a @ [1, 1] == [3, 7]
    assert a @ Matrix.identity(2) == a != b
    assert a != a.rows and a[1, 0] == 3
    assert a == SmallMatrix(a.rows) == a
    assert Matrix([[1, 2, 3]]).T.shape == (3, 1)
    assert repr(a) == "Matrix([[1, 2], [3, 4]])"


def test_rows_and_columns_of_a_matrix():
    m = Matrix([[1, 2], [3, 4]])
    assert (m[:, 0], m[1, :], m[1], m[1][0], m[1:, :1]) == ([1, 3], [3, 4], [3, 4], 3, [[3]])
    assert list(m) == m.rows and [1, 2] @ m == [7, 10] and [[1, 2]] @ m == Matrix([[7, 10]])
    assert Matrix([[10**400, 0.0], [0.0, 10**400]]).solve([10**400, 10**401]) == [1, 10]


def test_inverse_is_rounded_once():
    # The determinant is 4*6 - 7*2 = 10.
    assert Matrix([[4, 7], [2, 6]]).inverse().rows == [[0.6, -0.7], [-0.2, 0.4]]


def test_floats_can_be_only_rounding_away_from_singular_but_ints_cannot():
    # The determinants are -1, 2^-51 and 2^-44. The floats' last digits can move one by 2^-50.
    assert Matrix([[2**70, 2**70 + 1], [1, 1]]).solve([1, 0]) == [-1, 1]
    with pytest.raises(SingularMatrixError, match="only rounding away"):
        Matrix([[1.0, 1.0], [1.0, 1 + 2**-51]]).inverse()
    assert Matrix([[1.0, 1.0], [1.0, 1 + 2**-44]]).solve([0, 1]) == [-(2**44), 2**44]


def test_foreign_numbers_become_plain_entries():
    int64 = type("int64", (), {"denominator": 1, "dtype": "int64", "tolist": lambda _: 3})
    (row,) = Matrix([[int64(), type("Metres", (float,), {})(0.5)]])
    assert row == [3, 0.5] and list(map(type, row)) == [int, float]


def with_entry(value):
    matrix = Matrix([[2.5, 0], [0, 1.5]])
    matrix[0][1] = value
    return matrix


def test_an_entry_that_was_set_is_solved_like_any_other():
    m = with_entry(Foreign(1))  # The determinant is 15/4.
    assert m.inverse().rows == [[0.4, -4 / 15], [0, 2 / 3]]
    assert m.solve([-1, 6]) == [-2, 4]
    assert m.solve([Fraction(1, 3), 1]) == exactly(["-2/15", "2/3"])


def test_an_entry_that_was_set_is_added_and_multiplied_like_any_other():
    m, other = with_entry(Foreign(200)), Matrix([[1, 100], [-4, 4]])
    assert (m + other).rows == (other + m).rows == [[3.5, 300], [-4, 5.5]]
    assert (other - m).rows == [[-1.5, -100], [-4, 2.5]]
    assert (m * 4).rows == [[10, 800], [0, 6]]
    assert m @ [1, 4] == [802.5, 6]


@pytest.mark.parametrize("action", [Matrix.inverse, lambda m: m * 2, lambda m: m @ [1, 2]])
def test_a_bad_entry_that_was_set_is_named(action):
    with pytest.raises(ValueError, match="row 0, column 1 is nan"):
        action(with_entry(math.nan))


def test_fractions_stay_exact():
    inverse = Matrix([[Fraction(1), 2], [0.5, 4]]).inverse()
    assert inverse.rows == [[Fraction(4, 3), Fraction(-2, 3)], [Fraction(-1, 6), Fraction(1, 3)]]
    assert Matrix([[3]]).solve([Fraction(1, 7)]) == [Fraction(1, 21)]
    with pytest.raises(SingularMatrixError):
        Matrix([[Fraction(1), 2], [2, 4]]).inverse()


def test_the_normal_equation_as_written():
    X = Matrix([[1, *row] for row in PLANE[0]])
    assert (X.T @ X).inverse() @ X.T @ PLANE[1] == near([3, 1, 2])
    assert (X.T @ X).solve(X.T @ Matrix([[9], [17], [26]])) == Matrix([[3], [1], [2]])


@pytest.mark.parametrize("scale", [1, 1e-20, 1e-300, 1e300])
def test_a_zero_pivot(scale):
    assert (Matrix([[0, 2], [4, 1]]) * scale).solve([6 * scale, 11 * scale]) == near([2, 3], 1e-15)


@pytest.mark.parametrize("scale", [1, 0.1, 1e-200, 7.3e14, 1e200, 0])
def test_a_singular_matrix(scale):
    with pytest.raises(SingularMatrixError, match="singular, or only rounding away"):
        (Matrix([[1, 2, 3], [4, 5, 6], [7, 8, 9]]) * scale).inverse()


@pytest.mark.parametrize("seed", range(20))
def test_solve_equals_the_oracle(seed):
    rng = random.Random(seed)
    A, b = random_rows(rng, 5, 5)
    scales = [10.0 ** rng.randint(-70, 70) for _ in range(5)]
    A = [[v * s * t for v, s in zip(row, scales)] for row, t in zip(A, reversed(scales))]
    assert Matrix(A).solve(b) == [float(v) for v in exact_solve(A, b)]


@pytest.mark.parametrize(
    "action, message",
    [
        (lambda m: Matrix([[1, 2], [3]]), "row 1 has length 1"),
        (lambda m: Matrix([]), "no rows"),
        (lambda m: Matrix([[1, "2"]]), "row 0, column 1"),
        (lambda m: m + m.T, "1 by 2"),
        (lambda m: m.T + m, "2 by 1"),
        (lambda m: m - [1, 2], r"not \[1, 2\]"),
        (lambda m: m - None, "not None"),
        (lambda m: m * "2", "not '2'"),
        (lambda m: m * m, "use @"),
        (lambda m: m @ m, "length 1 but a row of the left has length 2"),
        (lambda m: m.inverse(), "square"),
        (lambda m: m.solve([1, 2]), "square"),
        (lambda m: m.T.solve([1]), "square"),
        (lambda m: m @ [1, 2, 3], "length 3 but a row of the left has length 2"),
        (lambda m: m[0.5], "index a Matrix"),
        (lambda m: m[0, 0, 0], "index a Matrix"),
        (lambda m: [1, 2] @ m, "length"),
        (lambda m: [] @ m, "no columns"),
        (lambda m: 2 @ m, "left side"),
        (lambda m: 1 + m, "1 by 2"),
        (lambda m: [[1, 2]] - m, "1 by 2"),
        (lambda m: Matrix.identity(2.5), "whole number"),
        (lambda m: m * 0.5 * 10**400, "too large"),
        (lambda m: m * 1e300 * 1e300, "too large"),
        (lambda m: m * 0.5 + m * 10**400, "too large"),
        (lambda m: m * 0.5 @ [10**400, 1], "too large"),
        (lambda m: Matrix([[1e-300]]).solve([1e300]), "too large"),
    ],
)
def test_bad_matrices(action, message):
    with pytest.raises(ValueError, match=message):
        action(Matrix([[1, 2]]))


def test_a_tall_matrix_is_refused_before_any_identity_is_built():
    with mock.patch.object(Matrix, "identity", side_effect=MemoryError):
        with pytest.raises(ValueError, match=r"must be square, not \(3, 2\)"):
            Matrix(PLANE[0]).inverse()


def test_a_matrix_beyond_reach_can_be_solved_in_fractions():
    # The product of two triangles of determinant 1, so it is regular.
    triangle = Matrix(bidiagonal(45, -(10**6)))
    square = triangle.T @ triangle
    b = square @ ([1] * 45)
    with pytest.raises(SingularMatrixError, match="too ill-conditioned for its size.*Fractions"):
        square.solve(b)
    assert (square * Fraction(1)).solve(b) == [1] * 45


# ======================================================================================
# Part 8. The plot
# ======================================================================================


class Picture:
    """What a plot shows, read back from its SVG."""

    def __init__(self, *arguments):
        root = ElementTree.fromstring(plot(*arguments).encode())
        self.texts = [node.text for node in root.findall("{*}text")]
        self.labels, self.equation = self.texts[-4:-2], self.texts[-1]
        self.places = [(float(n.get("x")), float(n.get("y"))) for n in root.findall("{*}text")]
        *self.grid, dots = [node.get("d") for node in root.findall("{*}path")]
        self.dots = [(int(a), int(b)) for a, b in re.findall(r"M(\d+) (\d+)", dots)]
        points = root.find("{*}polyline").get("points").split()
        self.line = [tuple(map(float, point.split(","))) for point in points]


def test_plot_of_a_line():
    # x runs from 1 to 5 over 520 pixels from 90, and y from 2 to 5.5 over 300 up from 360.
    picture = Picture(*LINE, SimpleLinearRegression().fit(*LINE))
    assert picture.dots == [(90, 360), (220, 188), (350, 103), (480, 188), (610, 103)]
    assert picture.line[0] == approx((90, 360 - 0.8 * 300 / 3.5), abs=0.1)
    assert picture.line[-1] == approx((610, 360 - 3.2 * 300 / 3.5), abs=0.1)
    assert {"y = 2.2 + 0.6 x", "1", "2.5", "5.5"} <= set(picture.texts)


def test_the_ticks_stand_where_their_numbers_do():
    # x runs from -1.5 to 1.5 over 520 pixels from 90, and y from -30 to 20 over 300 up from 360.
    picture = Picture([-1.25, 0.5, 1.5], [-27.5, 12, -5])
    assert picture.dots == [(133, 345), (437, 108), (610, 210)]
    assert picture.texts[:-5] == "-1.5 -1 -0.5 0 0.5 1 1.5 -30 -20 -10 0 10 20".split()
    ticks = zip(map(float, picture.texts[:-5]), picture.places, picture.grid)
    for i, (number, (across, down), line) in enumerate(ticks):
        start = tuple(map(float, re.findall(r"[\d.]+", line)[:2]))
        if i < 7:
            assert start[0] == across == approx(350 + number * 520 / 3, abs=0.1) and down > 370
        else:  # Letters stand on their baseline, so that lies a little lower.
            assert start[1] == 180 - 6 * number < down < start[1] + 6 and across < 90
    assert len(picture.grid) == 13


def test_the_equation_and_r_squared_stand_apart_and_in_the_picture():
    X, y = random_rows(random.Random(0), 9, 5)
    picture = Picture(X, y, LinearRegression().fit(X, y))
    (r_start, _), _, (turned, _), _, (equation_end, _) = picture.places[-5:]
    assert 0 < equation_end - 7 * len(picture.equation) and equation_end < r_start - 8
    assert r_start + 7 * len(picture.texts[-5]) < 640 and -360 < turned < -60


@pytest.mark.parametrize("start", [0, 1765 * 10**15, -1765 * 10**15])
@pytest.mark.parametrize("kind", [int, Fraction])
def test_a_fit_is_drawn_as_a_model_is(start, kind):
    x, y = [kind(start + v) for v in LINE[0]], list(map(kind, LINE[1]))
    found, expected = Picture(x, y, fit_line(x, y)), Picture(x, y, LinearRegression().fit(x, y))
    assert (found.texts, found.dots) == (expected.texts, expected.dots)
    assert found.line == [approx(point, abs=0.11) for point in expected.line]
    assert (found.line[0][0], found.line[-1][0]) == (90, 610)


def test_a_fit_is_drawn_with_its_edits_and_its_features():
    line = fit_line(*LINE)
    line.intercept_ -= 1
    assert Picture(*LINE, line).equation == "y = 1.2 + 0.6 x"
    assert Picture(*PLANE, Fit(3, [1, 2])).equation == "y = 3 + 1 x0 + 2 x1"
    with pytest.raises(ValueError, match="2 features, not 1"):
        plot(*LINE, Fit(3, [1, 2]))


def test_plot_of_a_curve():
    x, y = [-2, -1, 1, 2], [4, 1, 1, 4]
    picture = Picture(x, y, PolynomialRegression().fit(x, y))
    assert {(90, 60), (350, 360), (610, 60)} <= set(picture.line)


def test_plot_of_several_features():
    picture = Picture(*PLANE, LinearRegression().fit(*PLANE))
    assert {"observed", "predicted", "y = 3 + 1 x0 + 2 x1"} <= set(picture.texts)
    assert picture.line == [approx(picture.dots[i], abs=0.5) for i in (0, -1)]  # They are equal.
    with pytest.raises(ValueError, match="2 columns"):
        plot(*PLANE)


@pytest.mark.parametrize(
    "x",
    [
        [1765 * 10**15 + t for t in (1, 2, 3)],
        [1e-300, 2e-300, 3e-300],
        [-1.7e308, 0, 1.7e308],
        [-1000.001, -1000.002, -1000.003],
    ],
)
@pytest.mark.parametrize("y", [[7] * 3, [0] * 3, [-7e-9] * 3])
def test_plot_tells_any_values_apart(x, y):
    picture = Picture(x, y, LinearRegression().fit(x, y))
    assert len(picture.dots) == 3
    assert all(90 <= a <= 610 and 60 < b < 360 for a, b in picture.dots + picture.line)
    assert len(set(picture.texts[:3])) == 3


def retyped(equation, x):
    """Return the value of a printed equation of one feature."""
    formula = re.sub(r"(\d) ([x(])", r"\1 * \2", equation[len("y = ") :]).replace("^", "**")
    return eval(formula, {"x": x})


def test_an_equation_can_be_retyped():
    x, y = range(2016, 2024), [12.1, 13, 14.6, 15.1, 17.9, 19.2, 22.4, 24]
    model = PolynomialRegression(2).fit(x, y)
    assert retyped(repr(model).split(": ")[1][:-1], 2023) == near(24.3125, 1e-8)
    assert retyped(Picture(x, y, model).equation, 2023) == approx(24.3125, abs=0.0119)


def test_a_plot_shows_a_faithful_equation_or_none():
    shown = 0
    for seed in range(60):
        rng = random.Random(seed)
        start, degree = rng.choice([0, -11, 50, -2000, 1.7e9]), rng.randint(1, 6)
        x, y = [start + i for i in range(12)], [rng.uniform(0, 9) for _ in range(12)]
        equation = Picture(x, y, PolynomialRegression(degree).fit(x, y)).equation
        if equation:
            w = exact_fit(zip(x), y, degree=degree)
            for v in x:
                exact = sum(b * Fraction(v) ** k for k, b in enumerate(w))
                assert abs(retyped(equation, v) - exact) <= (max(y) - min(y)) / 1000
            assert len(equation) <= 85
            shown += 1
    assert 20 < shown < 60


@pytest.mark.parametrize(
    "model, x, y, equation",
    [
        (LinearRegression(), A, [v / 10 for v in A], "y = 0.1 x"),
        (PolynomialRegression(), A, [-v * v / 10 for v in A], "y = -0.1 x^2"),
        (LinearRegression(), A, [1e-5 + v for v in A], "y = 1e-05 + 1 x"),
        (LinearRegression(), A, [0] * 8, "y = 0"),
        (LinearRegression(), A, [10**20 + v for v in A], None),
        (LinearRegression(), A, [-2 / 3] * 8, "y = -0.667"),
        (LinearRegression(), [1e9 * v for v in A], A, "y = 1e-09 x"),
        (LinearRegression(), AB, [10**6 + a + 2 * b for a, b in AB], "y = 1e+06 + 1 x0 + 2 x1"),
        (LinearRegression(), A, [10**20 + 5000 + 10**5 * v for v in A], None),  # No float has 5000.
        (LinearRegression(), A, [-(10**20) - 5000 + 10**5 * v for v in A], None),
        (LinearRegression(), A, [10**14 + 1 + 40 * v for v in A], "y = 100000000000001 + 40 x"),
        (
            LinearRegression(),
            [1790000000 + 60 * v for v in (0, 5)],
            [2, 5],
            "y = 2 + 0.01 (x - 1790000000)",
        ),
        (
            SimpleLinearRegression(),
            [-(10**18), 5 - 10**18],
            [2, 7],
            "y = 2 + 1 (x + 1000000000000000000)",
        ),
        (
            PolynomialRegression(3),
            [5000.5 + v / 8 for v in range(5)],
            [1 + 2 * v / 8 + 3 * (v / 8) ** 2 + 4 * (v / 8) ** 3 for v in range(5)],
            "y = 1 + 2 (x - 5000.5) + 3 (x - 5000.5)^2 + 4 (x - 5000.5)^3",
        ),
        (  # x^2 - 1e6 x, which goes through the origin
            PolynomialRegression(2, fit_intercept=False),
            [10**6 + v for v in range(4)],
            [10**6 * v + v * v for v in range(4)],
            "y = 1e+06 (x - 1000000) + 1 (x - 1000000)^2",
        ),
        (  # So does x^2 - 2e4 x, which is lowest at 1e4.
            PolynomialRegression(2, fit_intercept=False),
            [10**4 + v for v in range(4)],
            [v * v - 10**8 for v in range(4)],
            "y = -1e+08 + 1 (x - 10000)^2",
        ),
    ],
)
def test_the_equation_has_no_rounding_and_counts_x_as_the_axis_does(model, x, y, equation):
    assert Picture(x, y, model.fit(x, y)).equation == equation


def test_a_plot_shows_r_squared():
    assert "R\xb2 = 0.6" in Picture(*LINE, LinearRegression().fit(*LINE)).texts
    x, y = [0, 1, 2], [0, 1003, 2000]  # The residuals are -1, 2 and -1, of 2000006 in all.
    assert "R\xb2 = 0.999997" in Picture(x, y, LinearRegression().fit(x, y)).texts
    assert "R&" not in plot(*LINE) + plot([1], [2], LinearRegression().fit(*LINE))


def test_the_r_squared_of_a_weighted_fit_needs_its_weights():
    x = [1, 2, 5, 10, 50, 100, 500, 1000]
    y, weights = [0.013, 0.018, 0.055, 0.095, 0.5, 1, 5, 10], [1 / v**2 for v in x]
    model = LinearRegression().fit(x, y, weights)  # R 4.2's lm has 0.9893485.
    assert "R\xb2 = 0.98935" in Picture(x, y, model, "", None, None, weights).texts
    assert "R&" not in plot(x, y, model) + plot(x, y, LinearRegression().fit(x, y).decay(0.5))
    assert "R&" not in plot(x, y, model, sample_weight=[1] + [0] * 7)


def test_any_encoding_can_save_a_plot():
    title = "Gr\xf6\xdfe in \xb5m"
    assert plot(*LINE, title=title).isascii() and title in Picture(*LINE, None, title).texts
    assert plot(*LINE, title=None) == plot(*LINE)


@pytest.mark.parametrize(
    "x, tick, label",
    [
        ([0.001, 0.004], "0.0015", "x"),
        ([-2e-9, 4e-9], "-1e-9", "x"),
        ([0, 3e6], "1.5e6", "x"),
        ([0, 15], "5", "x"),
        ([-7e-9, -7e-9], "-1e-8", "x"),
        ([5000, 5006], "5001", "x"),
        ([5001, 5007], "1", "x, counted from 5001"),
        ([-1.7e308, 1.7e308], "2e308", "x"),
        ([1000.00125, 1000.00425], "0.0015", "x, counted from 1000.001"),
        ([10**30 + 10**13, 10**30 + 4 * 10**13], "5e12", "x, counted from 1" + "0" * 16 + "1"),
    ],
)
def test_an_axis_keeps_every_digit(x, tick, label):
    picture = Picture(x, [1, 2])
    assert tick in picture.texts and picture.labels[0].startswith(label)


@pytest.mark.parametrize("forbidden", ["\0", "\ufffe", "\uffff", "\ud800"])
def test_a_title_and_the_labels_stay_text(forbidden):
    words = '</text><script>alert("&amp;")</script> ]]> 50% \xb0C \U0001f600'
    picture = Picture([1], [1], None, *[words + forbidden] * 3)
    assert picture.texts.count(words + " ") == 3


def test_axis_labels():
    x, y = Series(LINE[0], "load"), Series(LINE[1], "sag")
    assert Picture(*LINE).labels == ["x", "y"]
    assert Picture(x, y).labels == Picture(Frame(load=x), Frame(sag=y)).labels == ["load", "sag"]
    assert Picture(x, y, None, "", "Load, N", "").labels == ["Load, N", None]
    model = LinearRegression().fit(*PLANE)
    assert Picture(PLANE[0], Series(PLANE[1], "z"), model).labels == ["observed z", "predicted z"]


def test_many_points_make_a_small_file():
    x = range(80000)
    assert len(plot([v % 400 for v in x], [v // 400 for v in x])) < 150_000


@pytest.mark.parametrize("n, cell", [(4999, 1), (5000, 4)])
def test_many_points_share_cells_of_pixels(n, cell):
    across = sorted({a for a, _ in Picture(range(n), range(n)).dots})
    assert {b - a for a, b in zip(across, across[1:])} == {cell}


def test_a_notebook_can_show_the_plot():
    svg = plot(*LINE)
    assert isinstance(svg, str) and svg._repr_svg_() == svg


# ======================================================================================
# Part 9. The split
# ======================================================================================


def test_split_keeps_pairs_and_loses_nothing():
    X, y = [[i, -i] for i in range(10)], list(range(10))
    X_train, X_test, y_train, y_test = parts = train_test_split(X, y)
    assert X_train + X_test == [[i, -i] for i in y_train + y_test]
    assert sorted(y_train + y_test) == y == list(range(10))
    assert parts == train_test_split(X, y) != train_test_split(X, y, random_state=1)


@pytest.mark.parametrize(
    "n, test_size, expected",
    [(10, 0.25, 3), (30, 0.1, 3), (100, 0.07, 7), (300, 2 / 3, 200), (9, 1e-9, 1), (9, 4, 4)],
)
def test_split_sizes(n, test_size, expected):
    assert len(train_test_split(range(n), range(n), test_size)[1]) == expected


def test_a_share_is_rounded_up_to_whole_rows():
    for q in range(2, 40):
        for p in range(1, q):
            for n in q, 3 * q, 100:
                expected = math.ceil(Fraction(p, q) * n)
                assert len(train_test_split(range(n), range(n), p / q)[1]) == expected
    assert len(train_test_split(range(1000), range(1000), 1 - 0.999)[1]) == 1


def test_a_seed_keeps_its_split():
    # The shuffle of 0.1.0, worked here in Fractions. Users rely on the splits that it gave.
    state, order = 7, list(range(50))
    for i in range(49, 0, -1):
        state = (6364136223846793005 * state + 1442695040888963407) % 2**64
        j = math.floor(Fraction(state, 2**64) * (i + 1))
        order[i], order[j] = order[j], order[i]
    assert train_test_split(range(50), range(50), 10, 7)[:2] == (order[10:], order[:10])


def test_split_without_shuffling():
    parts = train_test_split(*LINE, 2, shuffle=False)
    assert parts == ([1, 2, 3], [4, 5], [2, 4, 5], [4, 5])


@pytest.mark.parametrize("sign", ["dtypes", "to_frame"])
def test_a_frame_or_a_series_is_split_by_its_own_means(sign):
    data = type("Labelled", (deque,), {sign: None, "iloc": mock.MagicMock()})(LINE[0])
    data.iloc.__getitem__.side_effect = lambda positions: ("rows", positions)
    parts = train_test_split(data, array.array("f", LINE[1]), 2, shuffle=False)
    assert parts == (("rows", [0, 1, 2]), ("rows", [3, 4]), [2, 4, 5], [4, 5])


def test_split_is_even_over_seeds():
    # Each of 5 rows should be the test row 200 times, with a standard deviation of 13.
    picks = [train_test_split(range(5), range(5), 1, seed)[1][0] for seed in range(1000)]
    assert all(150 < picks.count(row) < 250 for row in range(5))


def test_the_noisy_line_from_split_to_plot():
    rng = random.Random(1)
    x = list(range(1, 301))
    x_train, x_test, y_train, y_test = train_test_split(x, [v + rng.gauss(0, 20) for v in x], 0.2)
    model = SimpleLinearRegression().fit(x_train, y_train)
    assert estimates(model) == near([float(v) for v in exact_fit(zip(x_train), y_train)])
    assert model.slope == near(1, 0.05)
    assert root_mean_squared_error(y_test, model.predict(x_test)) == near(20, 0.25)
    assert len(Picture(x_test, y_test, model).dots) == 60


# ======================================================================================
# Across the parts
# ======================================================================================


def test_the_line_keeps_no_list_of_its_own():
    far = [1e9 + i for i in range(50000)]
    tracemalloc.start()
    slope = fit_line(far, far).slope
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert slope == 1 and peak < 4 * len(far)  # A mere copy would take 8 bytes for each.


@pytest.mark.parametrize("lambda_reg", [0, Fraction(1, 4)])
def test_the_exact_models_run_the_formulas_of_part_1(lambda_reg):
    X, y = random_rows(random.Random(0), 9, 3)
    fit = fit_normal_equation(map(exactly, X), exactly(y), lambda_reg=lambda_reg)
    expected = [float(v) for v in estimates(fit)]
    for Model in LinearRegression, LinearRegressionGD:
        assert estimates(Model(lambda_reg=lambda_reg).fit(X, y)) == expected


@pytest.mark.parametrize(
    "owner, name, action",
    [
        (linreg, "fit_line", lambda: SimpleLinearRegression().fit(*LINE)),
        (linreg, "descend", lambda: LinearRegressionGD(0.01, 5).fit(*LINE)),
        (linreg.SmallMatrix, "inverse", lambda: Matrix([[Fraction(2)]]).inverse()),
    ],
)
def test_the_later_parts_run_part_1(owner, name, action):
    with mock.patch.object(owner, name, side_effect=InterruptedError):
        with pytest.raises(InterruptedError):
            action()


def defined_in(text):
    return set(re.findall(r"(?m)^(?:def| *class) (\w+)", text))


def test_public_names_are_listed_and_documented():
    assert set(linreg.__all__) == {name for name in defined_in(SOURCE) if name[0] != "_"}
    for name in linreg.__all__:
        thing = getattr(linreg, name)
        assert thing.__doc__, name
        if isinstance(thing, type) and not issubclass(thing, Exception):
            for member in dir(thing):
                assert member[0] == "_" or getattr(thing, member).__doc__, (name, member)
    model = LinearRegression().fit(*LINE)
    for report in model.summary(), model.diagnostics(*LINE):
        for field in vars(report):
            assert field[0] == "_" or re.search(rf"(?m)^ +{field}  ", report.__doc__), field
