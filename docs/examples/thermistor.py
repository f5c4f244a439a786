"""Calibrate a thermistor by the Steinhart-Hart equation, 1/T = a + b ln R + c (ln R)^3.

It needs only the small linreg.py beside it, and runs on a board. It writes thermistor.json.
"""

import json
import os
from math import log

from linreg import Fit, fit_normal_equation

KELVIN = 273.15


def features(ohms: float) -> "list[float]":
    return [log(ohms), log(ohms) ** 3]


def calibrate(ohms: "list[float]", celsius: "list[float]") -> None:
    fit = fit_normal_equation(map(features, ohms), [1 / (c + KELVIN) for c in celsius])
    with open("thermistor.new", "w") as file:
        json.dump([fit.intercept_, fit.coef_, fit.point, fit.height], file)
    replace = getattr(os, "replace", os.rename)  # A board has only rename, which there replaces.
    replace("thermistor.new", "thermistor.json")  # Only a whole file gets this name.


def load() -> Fit:
    with open("thermistor.json") as file:
        return Fit(*json.load(file))


def temperature(fit: Fit, ohms: float) -> float:
    return 1 / fit.predict([features(ohms)])[0] - KELVIN


def main() -> None:
    calibrate([32650, 10000, 3603, 1481, 679], [0, 25, 50, 75, 100])
    fit = load()  # as after a restart
    for ohms in 20000, 5000, 1000:
        print("%d ohms: %.2f C" % (ohms, temperature(fit, ohms)))


if __name__ == "__main__":
    main()
