"""Does the progress bar of docs/recipes.md let descent run to its end?"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from typing import Any

from checks import check, finish
from cut import ROOT

from linreg import LinearRegressionGD


def recipe() -> Iterator[bool]:
    os.environ["TQDM_MININTERVAL"] = "0"  # So the bar redraws at once, and its update returns True.
    page = (ROOT / "docs" / "recipes.md").read_text("utf-8")
    (program,) = re.findall(r"```python\n(.*?)```", page, re.S)
    names: dict[str, Any] = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]}
    names["LinearRegressionGD"] = LinearRegressionGD
    with redirect_stderr(StringIO()):  # where it draws
        exec(program, names)
    steps = names["model"].n_iter_, names["bar"].n
    yield check(f"the descent and the bar take {steps} steps", steps == (1000, 1000))


if __name__ == "__main__":
    finish(recipe())
