"""On a desktop, the manual's recipes hold on harder data than their pages give them."""

import math
from itertools import islice

import pytest
from pages import examples
from pytest import approx

import linreg
from test_linreg import NOON


def run(page, word, skip=0, edit=("", ""), **data):
    """Run the block that has this word, but for its first statements. Return its names."""
    names = {**vars(linreg), "math": math, "islice": islice, **data}
    for statement in examples(page, word)[skip:]:
        exec(compile(statement.source.replace(*edit), page, "single"), names)
    return names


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


@pytest.mark.parametrize("x", [range(2020, 2025), [1790000000 - 60 * i for i in range(5)]])
def test_an_exponential_far_from_zero(x, capsys):
    run("recipes.md", "growth", edit=("map(math.log, x)", "range(5)"), x=x)
    assert capsys.readouterr().out.startswith(f"(6.0, {math.log(2) / (x[1] - x[0]):.9f})")


def test_a_row_that_sets_the_slope_alone_is_an_outlier(capsys):
    dose, response = [8, 8, 19, 8, 8, 8], [6.5, 5.75, 12.5, 7.75, 8.5, 7]
    run("recipes.md", "studentized", skip=2, labels="ABCDEF", dose=dose, response=response)
    assert capsys.readouterr().out == "[('C', nan)]\n"
