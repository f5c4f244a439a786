"""The small files are the openings of the whole ones, and each pair can be copied."""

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


def assert_that_all_pass_in(folder):
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=folder, capture_output=True)
    assert done.returncode == 0 and b"skipped" not in done.stdout, done.stdout.decode()


@pytest.mark.parametrize("size", [SMALL.parent, ROOT], ids=["small", "whole"])
def test_the_small_tests_pass_beside_a_copy_of(size, tmp_path):
    for path in size / "linreg.py", SMALL_TESTS:
        shutil.copy(path, tmp_path)
    assert_that_all_pass_in(tmp_path)


@pytest.mark.parametrize("size", [SMALL.parent, ROOT], ids=["small", "whole"])
def test_each_pair_passes_inside_a_package(size, tmp_path):
    folder = tmp_path / "mypkg" / "_vendor"
    folder.mkdir(parents=True)
    for package in folder, folder.parent:
        (package / "__init__.py").touch()
    shutil.copy(size / "linreg.py", folder)
    tests = (size / "test_linreg.py").read_text("utf-8")
    tests = tests.replace("\nimport linreg\n", "\nfrom mypkg._vendor import linreg\n")
    tests = tests.replace("\nfrom linreg import", "\nfrom mypkg._vendor.linreg import")
    (folder / "test_linreg.py").write_text(tests, "utf-8")
    assert_that_all_pass_in(tmp_path)


def test_the_first_course_runs_on_part_1_alone():
    text, _ = (ROOT / "docs" / "maths.md").read_text("utf-8").split("## With the whole file")
    with mock.patch.dict("sys.modules", linreg=load(cut_after(1))):
        failed, tried = doctest.DocTestRunner().run(
            doctest.DocTestParser().get_doctest(text, {}, "", None, 0)
        )
    assert failed == 0 and tried > 20 and not re.search(r"\b_[A-Za-z]", text)
