"""The source of linreg.py keeps to what a board can read and run well."""

import ast
import builtins

from cut import SOURCE, cut_after

import linreg
from test_linreg import load


def test_the_file_is_ascii_and_imports_only_math():
    tree = ast.parse(SOURCE.encode().decode("ascii"))
    assert linreg.TYPE_CHECKING is False
    tree.body = [
        n for n in tree.body if getattr(getattr(n, "test", n), "id", "") != "TYPE_CHECKING"
    ]
    imports = [node for node in ast.walk(tree) if isinstance(node, (ast.Import, ast.ImportFrom))]
    assert [ast.get_source_segment(SOURCE, node) for node in imports] == ["import math"]


def test_no_call_stars_what_grows_with_the_data():
    # On CircuitPython each such argument takes a word of a small, fixed stack.
    calls = [node for node in ast.walk(ast.parse(SOURCE)) if isinstance(node, ast.Call)]
    stars = [arg for call in calls for arg in call.args if isinstance(arg, ast.Starred)]
    assert {ast.get_source_segment(SOURCE, star.value) for star in stars} == {
        "self._as_it_stands()",
        "self._valid_settings()",
        '_from_hex(d["lambda_reg"], 2)',
        "map(_plain, _frame_columns(data))",  # No board has frames.
        "counts",  # three
        "key",  # two
        "operands",  # one or two
        "w",  # integers, and their unit
        "walk.loss()",
    }


def test_the_builtins_that_it_calls_are_its_own_names():
    calls = [node.func for node in ast.walk(ast.parse(SOURCE)) if isinstance(node, ast.Call)]
    called = {node.id for node in calls if isinstance(node, ast.Name)} & set(vars(builtins))
    seldom = {"callable", "delattr", "hex", "ord", "setattr"} | {
        name for name in called if "Error" in name
    }
    part_2 = load(cut_after(2))
    assert all(getattr(part_2, name) is getattr(builtins, name) for name in called - seldom)
