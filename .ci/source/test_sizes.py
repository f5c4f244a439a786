"""The small file is Part 1, and its tests and its lesson run on it."""

import doctest
import re
import shutil
import subprocess
import sys
from unittest import mock

import pytest
from cut import ROOT, SMALL, cut_after

from test_linreg import load


def test_the_small_file_is_part_1():
    assert SMALL.read_text() == cut_after(1), "Remake it: python3 .ci/cut.py"
    assert sorted(path.name for path in SMALL.parent.glob("*.py")) == [
        "linreg.py",
        "test_linreg.py",
    ]


@pytest.mark.parametrize("module", [SMALL, ROOT / "linreg.py"], ids=["small", "whole"])
def test_the_small_tests_pass_beside_a_copy_of(module, tmp_path):
    for path in module, SMALL.with_name("test_linreg.py"):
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
