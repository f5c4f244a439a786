"""On a desktop, the manual's recipes hold on harder data than their pages give them."""

import math

import pytest
from pages import run
from pytest import approx

from test_linreg import NOON


def test_the_loop_that_stops_by_itself_has_a_cap(capsys):
    areas, prices = [852, 1416, 1534, 2104], [178, 232, 315, 460]
    run("maths.md", "last_loss", edit=("0.05", "1e-7"), x=areas, y=prices, rounded=max)
    assert capsys.readouterr().out.startswith("Not there yet")


def test_the_seasons_of_timestamps():
    terms = run("recipes.md", "period")["terms"]
    assert terms(NOON + 250, 1000) == [NOON + 250, approx(1), approx(0)]


def test_the_scaler_tells_timestamps_apart():
    scale = run("recipes.md", "pstdev", x=[1, 2], y=[1, 2])["scaler"]([NOON + 1, NOON + 5])
    assert scale([NOON + 3, NOON + 7]) == [0, 2]


def test_standardising_drops_no_column_unseen():
    scaler = run("recipes.md", "pstdev", x=[1, 2], y=[1, 2])["scaler"]
    standardised = run("recipes.md", "scalers", scaler=scaler)["standardised"]
    with pytest.raises(IndexError):
        standardised([[99, 7, 15]])


@pytest.mark.parametrize(
    "x, a", [(range(2020, 2025), 6.0), ([1790000000 - 60 * i for i in range(5)], 96.0)]
)
def test_an_exponential_far_from_zero(x, a, capsys):
    run("recipes.md", "growth", edit=("map(math.log, x)", "range(5)"), x=x)
    assert capsys.readouterr().out.startswith(f"({a}, {math.log(2) / (x[1] - x[0]):.9f})")


def test_the_fit_leans_on_a_row_that_sets_the_slope_alone(capsys):
    dose, response = [8, 8, 19, 8, 8, 8], [6.5, 5.75, 12.5, 7.75, 8.5, 7]
    run("recipes.md", "studentized", skip=2, labels="ABCDEF", dose=dose, response=response)
    assert capsys.readouterr().out == "[]\n['C']\n"


def test_the_top_one_of_good_standards_does_not_disagree(capsys):
    dose, response = [0.1, 1, 10, 100, 1000], [0.25, 1.9, 20.1, 199.9, 2000.3]
    run("recipes.md", "studentized", skip=2, labels="ABCDE", dose=dose, response=response)
    assert capsys.readouterr().out == "[]\n['E']\n"


@pytest.mark.parametrize("level", [1013, 0.1, 0])
def test_r_squared_of_a_constant_y(level, capsys):
    run("boards.md", "unexplained", skip=1, x=[1, 2, 4], y=[level] * 3)
    assert capsys.readouterr().out == "1.000\n"
