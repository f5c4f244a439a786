"""Do the recipes, as their page has them, hold on NumPy's arrays and pandas' Series and frames?"""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO
from typing import Any

import numpy as np
import pandas as pd
from checks import check, finish, report
from pages import run
from sklearn import datasets, preprocessing


def recipe(word: str, **options: Any) -> tuple[dict[str, Any], str]:
    """Return the names that the recipe with this word leaves, and what it prints."""
    with redirect_stdout(StringIO()) as printed:
        return run("recipes.md", word, **options), printed.getvalue()


def exponentials() -> Iterator[bool]:
    """The page's points in other orders: y is 6 at x = 1, and doubles at each step."""

    def holds(name: str, x: Any, y: Any) -> bool:
        _, printed = recipe("growth", edit=("[6, 12, 24, 48, 96]", "y"), stop=2, x=x, y=y)
        return check(f"an exponential with {name}", printed.startswith("(6.0, 0.693147181)"))

    table = pd.DataFrame({"x": [4, 1, 5, 2, 3], "y": [48, 6, 96, 12, 24]})
    for name, rows in [
        ("a shuffled index", table.iloc[[4, 2, 0, 1, 3]]),
        ("sorted rows", table.sort_values("x")),
        ("no label 0", table.set_axis(range(1, 6))),
    ]:
        yield holds(name, rows["x"], rows["y"])
    yield holds("a frame whose column is labelled 0", table["x"].to_frame(0), table["y"])


def standardising() -> Iterator[bool]:
    frame, _ = datasets.load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    frame = frame.assign(constant=7).sample(frac=1, random_state=0)
    training, new = frame[:300], frame[300:]
    theirs = preprocessing.StandardScaler().fit(training).transform(new).ravel()
    scaler = recipe("pstdev", x=[1, 2], y=[1, 2])[0]["scaler"]
    for name, X, rows in [
        ("rows", training.to_numpy().tolist(), new.to_numpy().tolist()),
        ("an array", training.to_numpy(), new.to_numpy()),
        ("a frame", training, new),
    ]:
        names, _ = recipe("scalers", skip=1, stop=-1, scaler=scaler, X=X)
        ours = np.ravel(names["standardised"](rows)).tolist()
        yield report(f"several features from {name}, beside StandardScaler", ours, theirs, 1e-9)


if __name__ == "__main__":
    warnings.simplefilter("error")
    finish(exponentials(), standardising())
