"""Take programs from the manual, so that checks run them as their pages have them."""

from __future__ import annotations

import doctest
import re

from cut import ROOT


def examples(page: str, word: str = "") -> list[doctest.Example]:
    """Return the >>> statements of each block in this page of docs/ that has the word."""
    blocks = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)
    return doctest.DocTestParser().get_examples("".join(text for text in blocks if word in text))


def program(statements: list[doctest.Example]) -> str:
    return "".join(statement.source for statement in statements)
