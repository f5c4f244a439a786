"""Tests of disk_forecast.py, on values worked by hand."""

import json
import math

import disk_forecast
import pytest
from disk_forecast import Trend
from pytest import approx

NOW = 1765000000


def fed(values, period=60, half_life=3600):
    """Return a trend of these readings, from a program that restarts after each."""
    trend = Trend(period, half_life, jump=5)
    for i, value in enumerate(values):
        trend.add(NOW + period * i, value)
        trend = Trend(period, half_life, 5, trend.save())
    return trend


def test_it_runs(capsys):
    disk_forecast.main()
    assert capsys.readouterr().out.splitlines()[3:6] == [
        "11:00  88% not filling",
        "12:00  60% too soon to tell",
        "13:00  70% 95% full in 150 minutes",
    ]


@pytest.mark.parametrize(
    "values, seconds",
    [
        ([70, 71, 72], 1080),
        ([70, 71, 72, None], 1020),
        ([72, 72, 72], math.inf),
        ([74, 73, 72], math.inf),
        ([88, 89, 90], 0),
        ([92, 91, 90], 0),
        ([86, 90, 90, 89.9], 0),  # The line has passed the limit.
        ([95], 0),
        ([], None),
        ([70], None),
    ],
)
def test_the_time_until_90(values, seconds):
    assert fed(values).time_until(90) == approx(seconds)


def test_a_jump_starts_afresh():
    idle, rising = [88] * 3 * 144, [60 + 40 * i / 24 for i in range(25)]  # 10% an hour
    assert fed(idle + rising[:13], 600, 86400).time_until(100) == approx(2 * 3600)
    assert fed(idle + rising, 600, 86400).time_until(100) == 0
    assert fed([70, 71, 76.1]).slope() is None
    assert fed([70, 75]).slope() == approx(5 / 60)


def test_a_disk_that_has_gone_idle_never_fills():
    trend = fed([70, 71] + [72] * 100, half_life=60)
    assert trend.slope() > 0 and trend.time_until(90) == math.inf


def test_old_readings_count_less():
    # With the weights 1/4, 1/2 and 1, the sums about the means are 13/14 and 8/14.
    assert fed([0, 0, 1], period=10, half_life=10).slope() == approx(8 / 13 / 10)


def test_bad_samples_a_clock_that_steps_back_and_an_outage():
    steady = [(5000, 0), (5010, 10), (5020, 20)]
    bad = [(5030, math.nan), (None, 40), (math.inf, 45), (5050, 50)]
    stepped_back = [(3, None), (13, 70)]
    after_outage = [(90000, 5), (90010, 35)]
    saved, slopes = None, []
    for clock, value in steady + bad + stepped_back + after_outage:
        trend = Trend(period=10, half_life=30, jump=100, saved=saved)
        trend.add(clock, value)
        slopes.append(trend.slope())
        saved = trend.save()
    assert slopes == [None] + [1] * 8 + [None, 3]


def test_a_save_with_no_last_value_opens():
    saved = json.dumps(json.loads(fed([70, 71, 72]).save())[:3])
    assert Trend(60, 3600, 5, saved).time_until(90) == approx(1080)
