"""Tests of calibration.py. Figures marked R are from R 4.2's lm, and .ci/ checks many more."""

import math
from decimal import Decimal
from fractions import Fraction

import calibration
import pytest
from calibration import x_from
from pytest import approx

from linreg import (
    Fit,
    LinearRegression,
    LinearRegressionGD,
    PolynomialRegression,
    SimpleLinearRegression,
)

KNOWN = [0, 1, 2]
LINE = LinearRegression().fit(KNOWN, [1, 3, 5.1])
PERFECT = LinearRegression().fit(KNOWN, [1, 3, 5])
FLAT = LinearRegression().fit(KNOWN, [1, 1, 1])
DECADES = [1, 10, 100, 500, 1000], [0.011, 0.093, 1.08, 4.7, 10.3]


def inverse_square(x):
    return 1 / x**2


def test_it_runs(capsys):
    calibration.main()
    assert [line for line in capsys.readouterr().out.splitlines() if ":" in line] == [  # R
        "x = 4.933, from 4.492 to 5.373; outside: False",
        "x = 12.013, from 11.472 to 12.588; outside: True",
        "x = 4.758, from 4.600 to 4.922; outside: False",
        "x = 850.140, from 669.018 to 1165.799; outside: False",
    ]


def test_graybill_and_iyers_thermometer():
    # Graybill and Iyer (1996, p. 431), as quoted in inst/tinytest/test_calibrate.R of
    # github.com/bgreenwell/investr at fe94c82.
    degrees = range(96, 111, 2)
    shown = [95.71, 98.16, 99.52, 102.09, 103.79, 106.18, 108.14, 110.21]
    line = LinearRegression().fit(degrees, shown)
    x, low, high, _ = x_from(104, line, degrees)
    assert (round(x, 3), round(low, 1), round(high, 1)) == (103.995, 103.4, 104.6)
    x, low, high, _ = x_from(100, line, degrees, level=0.9)
    assert (round(x, 1), round(low, 2), round(high, 2)) == (100.1, 99.63, 100.59)


def test_the_age_of_a_whisky():
    # Schoeneman, Dyer and Earl (1971), which is investr's `whisky`. The figures are noted beside
    # a call of investr's invest in a public R script, headed "Whiskey data from JSM 2000".
    years = [0, 0.5, 1, 2, 3, 4, 5, 6, 7, 8]
    proof = [104.6, 104.1, 104.4, 105.0, 106.0, 106.8, 107.7, 108.7, 110.6, 112.1]
    found = x_from(108, PolynomialRegression(2).fit(years, proof), years)
    assert [round(v, 4) for v in found[:3]] == [5.2329, 4.6776, 5.7352]


@pytest.mark.parametrize(
    "reading, x, outside",
    [(2.4, 0.7, False), (1, 0, False), (5, 2, False), (-1, -1, True), (2001, 1000, True)],
)
def test_a_perfect_line(reading, x, outside):
    assert x_from(reading, PERFECT, KNOWN) == (*[approx(x, rel=1e-9, abs=1e-12)] * 3, outside)


@pytest.mark.parametrize("sample", [3, 3.0, Decimal(3), (3,), iter([3])])
def test_kinds_of_reading(sample):
    assert x_from(sample, LINE, iter(KNOWN)) == x_from([3], LINE, KNOWN)


def test_one_standard_and_the_origin():
    line = LinearRegression(fit_intercept=False).fit([8, 8, 8], [3.75, 4, 4.25])
    x, low, high, _ = x_from(3, line, [8])
    assert x == approx(6) and low < x < high


def test_two_standards_give_x_but_bound_nothing():
    line = LinearRegression().fit([0, 1], [0, 2])
    assert x_from(1, line, [0, 1]) == (0.5, -math.inf, math.inf, False)


@pytest.mark.parametrize(
    "sample, model, message",
    [
        (math.nan, LINE, "reading is nan"),
        ([3, math.inf], LINE, "`sample` row 1, column 0 is inf"),
        ([], LINE, "`sample` has no rows"),
        (3, LinearRegression(lambda_reg=1).fit(KNOWN, KNOWN), "a penalty biases the fit"),
        (2, FLAT, "never reaches"),
        (1, FLAT, "more than one x"),
    ],
)
def test_refusals(sample, model, message):
    with pytest.raises(ValueError, match=message):
        x_from(sample, model, KNOWN)


def test_a_weighted_fit_needs_its_weight_function():
    line = LinearRegression().fit(*DECADES, [1 / x for x in DECADES[0]])
    with pytest.raises(ValueError, match="the fit is weighted.*`weight`"):
        x_from(2.5, line, DECADES[0])


WITH_A_BLANK = (
    [0, 1, 2, 5, 10, 20, 50, 100],
    [0.003, 0.0125, 0.0218, 0.052, 0.101, 0.204, 0.497, 1.012],
)


@pytest.mark.parametrize("Model", [LinearRegression, PolynomialRegression])
@pytest.mark.parametrize("blank_counts", [True, False])
@pytest.mark.parametrize("weight", [lambda x: 1 / x**2 if x else 0, lambda x: 1 / (1 + x)])
def test_an_unweighted_fit_refuses_weights_that_differ(weight, blank_counts, Model):
    known, readings = WITH_A_BLANK
    model = Model().fit(known, readings, [blank_counts or x > 0 for x in known])
    with pytest.raises(ValueError, match="the fit is unweighted, so leave out `weight`, or fit"):
        x_from(0.25, model, known, weight)


def test_both_ways_out_of_that_refusal():
    known, readings = WITH_A_BLANK
    line = LinearRegression().fit(known, readings)
    assert x_from(0.25, line, known) == approx((24.7003, 23.7497, 25.6511, False), abs=5e-5)  # R

    def weight(x):
        return 1 / x**2 if x else 0

    line.fit(known, readings, map(weight, known))
    assert x_from(0.25, line, known, weight) == approx(
        (24.8976, 23.7866, 26.1185, False), abs=5e-5
    )  # R


def test_weights_that_an_unweighted_fit_agrees_with():
    known, readings = WITH_A_BLANK
    line = LinearRegression().fit(known, readings)
    assert x_from(0.25, line, known, lambda x: 1) == x_from(0.25, line, known)

    # One weight for every x is the sample's own. This one is as good as four readings.
    assert x_from(0.25, line, known, lambda x: 4) == x_from([0.25] * 4, line, known)

    line.fit(known, readings, map(bool, known))  # The blank is left out.
    assert x_from(0.25, line, known, bool) == x_from(0.25, line, known[1:])


class Frame:
    """Like a pandas frame, it yields the names of its columns."""

    def __init__(self, rows):
        self.rows = rows
        self.shape = len(rows), len(rows[0])
        self.columns = list(range(len(rows[0])))

    def __iter__(self):
        return iter(self.columns)

    def __getitem__(self, column):
        return [row[column] for row in self.rows]


@pytest.mark.parametrize("table", [list, Frame])
def test_a_table_of_one_column(table):
    known = table([[x] for x in DECADES[0]])
    line = LinearRegression().fit(*DECADES, map(inverse_square, DECADES[0]))
    found = x_from(table([[8.45]]), line, known, inverse_square)
    assert found == approx((850.140, 669.018, 1165.799, False), abs=5e-4)  # R


def test_the_standards_may_be_a_set():
    assert x_from(5, PERFECT, set(KNOWN)) == approx((2, 2, 2, False))


@pytest.mark.parametrize(
    "model, known, message",
    [
        (SimpleLinearRegression().fit(KNOWN, KNOWN), KNOWN, "a SimpleLinearRegression has no int"),
        (LinearRegressionGD().fit(KNOWN, KNOWN), KNOWN, "a LinearRegressionGD has no intervals"),
        (Fit(0, [1]), KNOWN, "a Fit has no intervals: fit x alone, with LinearRegression"),
        (LinearRegression().fit([[x, x * x] for x in KNOWN], KNOWN), KNOWN, "has 2 features"),
        (LINE, Frame([[0, 1], [1, 3], [2, 5.1]]), "`known` has 2 columns"),
        (LINE, [0, math.nan, 2], "`known` row 1, column 0 is nan"),
    ],
)
def test_a_wrong_model_or_wrong_standards(model, known, message):
    with pytest.raises(ValueError, match=message):
        x_from(1, model, known)


@pytest.mark.parametrize(
    "extra, is_left_out",
    [
        (0, lambda x: x == 0),  # a blank
        (0.5, lambda x: x < 1),
        (500.5, lambda x: x == 500.5),  # The search steps on this very x.
        (300, lambda x: 250 < x < 350),
        (1100, lambda x: x == 1100),
        (2000, lambda x: x > 1500),
    ],
)
def test_a_standard_of_weight_0_changes_nothing(extra, is_left_out):
    def weight(x):
        return 0 if is_left_out(x) else 1 / x**2

    known = [extra, *DECADES[0]]
    line = LinearRegression().fit(known, [7, *DECADES[1]], map(weight, known))
    found = x_from(8.45, line, known, weight)
    assert found == approx((850.140, 669.018, 1165.799, False), abs=5e-4)  # R

    without = LinearRegression().fit(*DECADES, map(inverse_square, DECADES[0]))
    for reading, outside in (0.008, True), (0.012, False), (5.5, False), (10.5, True):
        *numbers, _ = x_from(reading, without, DECADES[0], inverse_square)
        assert x_from(reading, line, known, weight) == approx((*numbers, outside), rel=1e-9)


def test_a_stretch_of_weight_0_takes_the_weight_at_its_nearer_edge():
    def weight(x):
        return 0 if 200 < x < 400 else 1 / x**2

    line = LinearRegression().fit(*DECADES, map(weight, DECADES[0]))
    _, _, high, _ = x_from(2.7, line, DECADES[0], lambda x: 1 / 400**2)
    assert 300 < high < 400
    assert x_from(2.7, line, DECADES[0], weight)[2] == approx(high, rel=1e-9)


def test_no_standard_counts():
    with pytest.raises(ValueError, match="`weight` is 0 for every standard"):
        x_from(3, LINE, KNOWN, lambda x: 0)


def test_known_may_list_a_replicated_standard_once():
    line = LinearRegression().fit(KNOWN * 3, [1, 3, 5] * 3)
    assert x_from(2, line, KNOWN) == approx((0.5, 0.5, 0.5, False))


def test_fractions_as_standards_give_floats():
    x, *_ = x_from(5, PERFECT, map(Fraction, KNOWN))
    assert repr(x) == "2.0"
