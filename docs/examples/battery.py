"""Estimate when a battery is empty, from a line through its last few hours.

It needs only the small linreg.py beside it, and runs on a board. It keeps battery.json.
"""

import json
import os

from linreg import fit_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

EMPTY, STEP, JUMP = 3500, 2, 50  # in mV: the cutoff, the ADC's step, a change that starts afresh
PERIOD = 300  # seconds of readings in an average
FEWEST, MOST, SAVE_EVERY = 12, 48, 12  # averages: 1 hour, 4 hours, 1 hour


def readings() -> "Iterator[tuple[int, int]]":
    """Yield seconds and mV, as ints. Replace this: its cell just loses 20 mV an hour."""
    for t in range(0, 4 * 3600, 10):
        yield 820000000 + t, 4100 - t // 180 + t % 7 - 3


def averages() -> "Iterator[tuple[int, bool]]":
    """Yield each period's mV, and whether it directly follows the last."""
    start = None
    for now, mv in readings():
        if start is None or not 0 <= now - start < 2 * PERIOD:  # a restart, or the clock was set
            start, total, count, follows = now, 0, 0, False
        elif now - start >= PERIOD:
            yield round(total / count), follows
            start, total, count, follows = start + PERIOD, 0, 0, True
        total, count = total + mv, count + 1


def outlook(ring: "list[int]") -> str:
    if ring[-1] <= EMPTY:
        return "empty"
    if len(ring) < FEWEST:
        return "too soon to tell"
    hours = [(i + 0.5 - len(ring)) * PERIOD / 3600 for i in range(len(ring))]  # Now is 0.
    line = fit_line(hours, ring)
    noise = (sum((p - mv) ** 2 for p, mv in zip(line.predict(hours), ring)) / len(ring)) ** 0.5
    if abs(line.slope * hours[0]) <= 5 * noise + STEP:
        return "flat, or changing within the noise"
    if line.slope > 0:
        return "charging"
    return "empty in %.1f hours" % max(0, (EMPTY - line.intercept) / line.slope)


def load() -> "list[int]":
    try:
        with open("battery.json") as file:
            return [int(mv) for mv in json.load(file)]
    except (OSError, TypeError, ValueError):  # missing or damaged
        return []


def save(ring: "list[int]") -> None:
    replace = getattr(os, "replace", os.rename)  # A board has only rename, which there replaces.
    try:
        with open("battery.new", "w") as file:
            json.dump(ring, file)
        replace("battery.new", "battery.json")  # Only a whole file gets this name.
    except OSError as error:  # a full or read-only drive
        print("not saved:", error)


def main() -> None:
    ring = load()
    for n, (mv, follows) in enumerate(averages(), 1):
        if ring and abs(mv - ring[-1]) > JUMP:  # another cell or load
            ring = []
        elif ring and not follows:  # The gap's length is unknown, so keep only the fall before it.
            ring = [old + mv - ring[-1] for old in ring[:-1]]
        ring = (ring + [mv])[-MOST:]
        if n % 6 == 0:
            print(mv, "mV:", outlook(ring))
        if n % SAVE_EVERY == 0:
            save(ring)


if __name__ == "__main__":
    main()
