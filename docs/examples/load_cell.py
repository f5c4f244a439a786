"""Calibrate a load cell, and weigh something with an interval.

It needs the whole linreg.py beside it, or on a board linreg.mpy. It writes scale.json.
"""

import json
import os

from linreg import LinearRegression


def calibrate(counts: "list[int]", grams: "list[float]") -> None:
    with open("scale.new", "w") as file:
        json.dump(LinearRegression().fit(counts, grams).to_dict(), file)
    replace = getattr(os, "replace", os.rename)  # A board has only rename, which there replaces.
    replace("scale.new", "scale.json")  # Only a whole file gets this name.


def load() -> LinearRegression:
    with open("scale.json") as file:
        return LinearRegression.from_dict(json.load(file))


def main() -> None:
    counts = [8391204, 8433870, 8476601, 8604655, 8818049]  # from the 24-bit converter
    calibrate(counts, [0, 100, 200, 500, 1000])
    scale = load()  # as after a restart
    low, high = scale.predict_interval([8540000])[0]
    print("%.2f g, between %.2f and %.2f" % (scale.predict(8540000), low, high))


if __name__ == "__main__":
    main()
