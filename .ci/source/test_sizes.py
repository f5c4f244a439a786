"""The small file is Part 1, and its tests and its lesson run on it."""

import ast
import doctest
import re
import shutil
import subprocess
import sys
from collections import Counter
from unittest import mock

import pytest
from cut import OPENING, ROOT, SMALL, SMALL_TESTS, TESTS, cut_after

from test_linreg import load


def test_the_small_file_is_part_1():
    assert SMALL.read_text() == cut_after(1), "Remake it: python3 .ci/cut.py"
    assert sorted(path.name for path in SMALL.parent.glob("*.py")) == [
        "linreg.py",
        "test_linreg.py",
    ]


def test_the_small_tests_are_the_opening_of_the_whole():
    assert SMALL_TESTS.read_text("utf-8") == OPENING, "Remake it: python3 .ci/cut.py"


def test_no_test_or_helper_hides_another():
    names = Counter()
    for top in ast.parse(TESTS).body:
        if isinstance(top, (ast.FunctionDef, ast.ClassDef)):
            names[top.name] += 1
        elif isinstance(top, (ast.Import, ast.ImportFrom)):
            names.update(alias.asname or alias.name for alias in top.names)
        elif isinstance(top, ast.Assign):
            nodes = [node for target in top.targets for node in ast.walk(target)]
            names.update(node.id for node in nodes if isinstance(node, ast.Name))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("module", [SMALL, ROOT / "linreg.py"], ids=["small", "whole"])
def test_the_small_tests_pass_beside_a_copy_of(module, tmp_path):
    for path in module, SMALL_TESTS:
        shutil.copy(path, tmp_path)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_the_small_tests_pass_inside_a_package(tmp_path):
    folder = tmp_path / "mypkg" / "_vendor"
    folder.mkdir(parents=True)
    for package in folder, folder.parent:
        (package / "__init__.py").touch()
    shutil.copy(SMALL, folder)
    tests = SMALL.with_name("test_linreg.py").read_text()
    tests = tests.replace("\nimport linreg\n", "\nfrom mypkg._vendor import linreg\n")
    tests = tests.replace("\nfrom linreg import", "\nfrom mypkg._vendor.linreg import")
    (folder / "test_linreg.py").write_text(tests)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout.decode()


def test_the_first_course_runs_on_part_1_alone():
    text, _ = (ROOT / "docs" / "maths.md").read_text("utf-8").split("## With the whole file")
    with mock.patch.dict("sys.modules", linreg=load(cut_after(1))):
        failed, tried = doctest.DocTestRunner().run(
            doctest.DocTestParser().get_doctest(text, {}, "", None, 0)
        )
    assert failed == 0 and tried > 20 and not re.search(r"\b_[A-Za-z]", text)
