"""Is docs/valley.svg the path that `descend` takes? With --write, draw it afresh."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from checks import check, finish
from common import ROOT

from linreg import descend

PICTURE = ROOT / "docs" / "valley.svg"
X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
STEPS = 100
FRAME = 'x="60" y="40" width="560" height="400"'


def pixel(intercept: float, slope: float) -> tuple[float, float]:
    """Both axes have one scale, so that a step leaves its contour at a right angle."""
    return round(108 + 160 * intercept, 1), round(408 - 160 * slope, 1)


def text(x: float, y: float, words: object, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{words}</text>'


def line(points: Iterable[tuple[float, float]], style: str) -> str:
    pairs = " ".join(f"{x:g},{y:g}" for x, y in points)
    return f'<polyline points="{pairs}" fill="none" {style}/>'


def on_contour(loss: float, degrees: int) -> tuple[float, float]:
    # For these points, loss = 0.48 + (intercept + 3 slope - 4)^2 + 2 (slope - 0.6)^2.
    radius, angle = math.sqrt(loss - 0.48), math.radians(degrees)
    slope = 0.6 + radius * math.sin(angle) / math.sqrt(2)
    return pixel(4 + radius * math.cos(angle) - 3 * slope, slope)


def contours() -> Iterator[str]:
    for loss in 0.7, 2, 5, 10, 17.2:
        ring = [on_contour(loss, degrees) for degrees in range(0, 361, 3)]
        yield line(ring, 'stroke="#bbb" clip-path="url(#frame)"')
        x, y = on_contour(loss, 25)  # straight above the best fit
        yield f'<rect x="{x - 15:g}" y="{y - 7:g}" width="30" height="14" fill="#fff"/>'
        yield text(x, y + 4, loss, 'fill="#555" font-size="12"')


def path(rate: float, colour: str, legend_x: int) -> Iterator[str]:
    fits = [fit for fit, _ in islice(descend(X, Y, rate), STEPS + 1)]
    points = [pixel(fit.intercept_, fit.coef_[0]) for fit in fits]
    yield line(points, f'stroke="{colour}"')
    for x, y in points:
        yield f'<circle cx="{x:g}" cy="{y:g}" r="2.2" fill="{colour}"/>'
    yield text(legend_x, 26, f"{STEPS} steps at learning_rate = {rate}", f'fill="{colour}"')


def drawing() -> Iterator[str]:
    yield '<svg xmlns="http://www.w3.org/2000/svg" width="640" height="490" viewBox="0 0 640 490"'
    yield ' font-family="sans-serif" font-size="14" text-anchor="middle">'
    yield '<rect width="640" height="490" fill="#fff"/>'
    yield f'<clipPath id="frame"><rect {FRAME}/></clipPath>'
    yield from contours()
    yield from path(0.08, "#c2500a", legend_x=480)
    yield from path(0.01, "#0b5cad", legend_x=200)
    yield f'<rect {FRAME} fill="none" stroke="#555"/>'
    for tick in 0, 1, 2, 3:
        yield text(pixel(tick, 0)[0], 458, tick)
    for tick in 0, 1, 2:
        yield text(48, pixel(0, tick)[1] + 5, tick)
    yield text(340, 480, "intercept")
    yield text(-240, 24, "slope", 'transform="rotate(-90)"')
    yield text(*pixel(-0.05, -0.12), "start")
    yield '<circle cx="{:g}" cy="{:g}" r="4"/>'.format(*pixel(2.2, 0.6))
    yield text(*pixel(2.36, 0.54), "best")
    yield "</svg>\n"


def up_to_date() -> Iterator[bool]:
    is_current = PICTURE.exists() and PICTURE.read_text() == "\n".join(drawing())
    yield check("docs/valley.svg is the path of descend", is_current)
    if not is_current:
        print("     Redraw it and commit it: PYTHONPATH=.ci python3 .ci/pictures/valley.py --write")


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        PICTURE.write_text("\n".join(drawing()))
    finish(up_to_date())
