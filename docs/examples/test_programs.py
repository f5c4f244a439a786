"""Each of these programs runs as it is, beside a copy of the size that its head names.

.ci/ runs them on the boards' builds too, and runs the Dask example.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import fmean

import first_fit
import load_cell
import pytest
import thermistor
from pytest import approx

from linreg import train_test_split

HERE = Path(__file__).resolve().parent
SIZES = {"small": HERE.parent.parent / "small", "whole": HERE.parent.parent}


@pytest.fixture
def run(tmp_path):
    def printed_by(name):
        size = re.search(r"It needs (?:only )?the (\w+) linreg.py", (HERE / name).read_text())[1]
        for path in HERE / name, SIZES[size] / "linreg.py":
            shutil.copy(path, tmp_path)
        return subprocess.check_output([sys.executable, name], cwd=tmp_path, text=True)

    return printed_by


def test_the_first_fit(run, tmp_path):
    x, x_test, y, y_test = train_test_split(*first_fit.noisy_points(), 0.2)
    slope = (fmean(a * b for a, b in zip(x, y)) - fmean(x) * fmean(y)) / (
        fmean(a * a for a in x) - fmean(x) ** 2
    )
    intercept = fmean(y) - slope * fmean(x)
    rmse = fmean((intercept + slope * a - b) ** 2 for a, b in zip(x_test, y_test)) ** 0.5

    printed = run("first_fit.py")
    rows = [line.split()[-3:] for line in printed.splitlines()[1:4]]
    assert rows == [[f"{intercept:.4f}", f"{slope:.4f}", f"{rmse:.2f}"]] * 3
    assert printed in (HERE.parent / "first-fit.md").read_text("utf-8")
    assert (tmp_path / "first_fit.svg").read_text() == (HERE.parent / "line.svg").read_text()


def test_the_battery(run):
    # It starts 600 mV above the cutoff, and loses 20 an hour. It reports at each half hour.
    first, *others = run("battery.py").splitlines()
    hours = [float(re.fullmatch(r"\d+ mV: empty in (\S+) hours", line)[1]) for line in others]
    assert first.endswith("too soon to tell")
    assert hours == approx([29, 28.5, 28, 27.5, 27, 26.5], rel=0.02)


def test_the_thermistor(run):
    # R 4.2: lm(1 / kelvin ~ log(ohms) + I(log(ohms)^3))
    assert run("thermistor.py") == "20000 ohms: 9.90 C\n5000 ohms: 41.58 C\n1000 ohms: 87.19 C\n"


def test_the_load_cell(run):
    # R 4.2: predict(lm(grams ~ counts), interval="prediction")
    assert run("load_cell.py") == "348.58 g, between 348.39 and 348.77\n"


def test_a_second_calibration_replaces_the_first(monkeypatch, tmp_path):
    def as_on_windows(source, target):
        if os.path.exists(target):
            raise FileExistsError(target)
        os.replace(source, target)

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "rename", as_on_windows)
    for level in 20, 30:
        thermistor.calibrate([20000, 10000, 2000], [level - 15, level, level + 40])
        load_cell.calibrate([0, 10], [0, level])
    assert thermistor.temperature(thermistor.load(), 10000) == approx(30)
    assert load_cell.load().predict(10) == 30


def test_the_thermistors_save_keeps_a_fit_to_timestamps(monkeypatch, tmp_path):
    noon = 1765 * 10**15
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(thermistor, "features", lambda time: [time])
    thermistor.calibrate([noon, noon + 3], [0, 100])
    assert thermistor.temperature(thermistor.load(), noon + 3) == approx(100)
