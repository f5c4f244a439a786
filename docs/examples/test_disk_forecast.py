"""Tests of disk_forecast.py, on values worked by hand."""

import json
import math
from decimal import Decimal

import disk_forecast
import pytest
from disk_forecast import Trend
from pytest import approx

NOW = 1765000000
DAY = 86400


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


@pytest.mark.parametrize(
    "third, per_minute", [(66.9, None), (67, -1.5), (77, 3.5), (77.1, None), (Decimal(72), 1)]
)
def test_a_jump_is_measured_from_the_line(third, per_minute):
    # The line expects 72. Three readings that count alike have the slope of the outer two.
    slope = fed([70, 71, third], half_life=1e12).slope()
    assert slope == (per_minute and approx(per_minute / 60))


@pytest.mark.parametrize(
    "values, limit, seconds",
    [
        ([88] * 120 + [*range(84, 60, -4), *range(60, 90)], 90, 60),  # a slow clean-up
        ([70, 76, 82, 88, 94], 100, 60),  # Each step is over `jump`.
        ([94, 88, 82, 76], 100, math.inf),
        ([70, 70, 70, 76, 82, 88, 94], 100, 60),
        ([88, 60, 61, 62], 90, 28 * 60),  # a clean-up before there is a line
        ([88, 88, 60, 61], 90, 29 * 60),
        ([70, 71] + [None] * 8 + [80], 90, 600),  # The line runs on through a gap.
        ([70, 71] + [None] * 8 + [71, 73], 91, 540),
        ([70, 70, 70, 50, 70], 90, 60),  # a stray reading, as the docs warn
        ([70, 70, 70, 50, 70, 70, 70], 90, math.inf),
    ],
)
def test_the_line_follows_a_change_of_pace(values, limit, seconds):
    assert fed(values).time_until(limit) == approx(seconds)


def test_a_sudden_rise_after_two_slow_days():
    slow, fast = [60 + i / 288 for i in range(577)], [62 + 2.5 * i for i in range(1, 14)]
    assert fed(slow + fast, 300, 10800).time_until(100) == approx(5.5 / 2.5 * 300)


def forecasts(values, half_life, jump):
    """Return the days until 90, after each of these hourly readings."""
    trend, days = Trend(3600, half_life, jump), []
    for hour, value in enumerate(values):
        trend.add(NOW + 3600 * hour, value)
        seconds = trend.time_until(90)
        days.append(seconds and seconds / DAY)
    return days


def test_the_advice_for_daily_log_rotation():
    used = [70 + 8 * (hour % 24) / 24 for hour in range(10 * 24)]
    assert min(forecasts(used, 3 * DAY, jump=16)[2 * 24 :]) > 7


def test_the_advice_for_whole_percents():
    used = [60.3 + hour / 24 for hour in range(10 * 24)]
    days = forecasts(map(math.ceil, used), DAY, jump=2)
    assert days[3 * 24 :] == approx([90 - v for v in used[3 * 24 :]], rel=0.15)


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
