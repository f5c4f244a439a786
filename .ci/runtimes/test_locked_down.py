"""linreg.py runs with only math, and the builtins that docs/boards.md lists."""

import ast
import builtins
import math
import re

from cut import ROOT, SOURCE, cut_after
from test_interpreters import every_feature

from test_linreg import load_with


def listed_builtins():
    """Return those that docs/boards.md lists for the small library, and for the whole file."""
    page = (ROOT / "docs" / "boards.md").read_text("utf-8")
    small, more = [set(text.split()) for text in re.findall(r"```text\n(.*?)```", page, re.S)]
    return small, small | more


def test_the_docs_list_the_builtins_that_each_size_names():
    for source, listed in zip([cut_after(1), SOURCE], listed_builtins()):
        named = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
        named = named & set(vars(builtins)) - {"_"}  # doctest leaves that one among them.
        assert named | {"__build_class__", "__import__"} == listed


@every_feature
def test_every_feature_runs_locked_down(check, capsys):
    _, listed = listed_builtins()
    check(load_with(math, **dict.fromkeys(set(vars(builtins)) - listed)))
    assert capsys.readouterr() == ("", "")
