"""Take programs from the manual, so that checks run them as their pages have them."""

from __future__ import annotations

import doctest
import math
import re
from itertools import islice
from typing import Any

from cut import ROOT

import linreg


def examples(page: str, word: str = "") -> list[doctest.Example]:
    """Return the >>> statements of each block in this page of docs/ that has the word."""
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    return doctest.DocTestParser().get_examples("".join(text for text in blocks if word in text))


def program(statements: list[doctest.Example]) -> str:
    return "".join(statement.source for statement in statements)


def run(
    page: str,
    word: str,
    skip: int = 0,
    stop: int | None = None,
    edit: tuple[str, str] = ("", ""),
    **data: Any,
) -> dict[str, Any]:
    """Run the statements [skip:stop] of the block that has this word. Return its names."""
    names = {**vars(linreg), "math": math, "islice": islice, **data}
    for statement in examples(page, word)[skip:stop]:
        exec(compile(statement.source.replace(*edit), page, "single"), names)
    return names
