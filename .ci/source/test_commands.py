"""However pytest is called, it finds the tests that were meant. A benchmark says what it lacks."""

import shutil
import subprocess
import sys

import pytest
from cut import ROOT


def holding(pattern, text):
    """Return the files that match the pattern and have this text."""
    paths = [path for path in ROOT.glob(pattern) if text in path.read_text("utf-8")]
    return {path.relative_to(ROOT).as_posix() for path in paths}


PAGES = holding("docs/*.md", ">>>") - {"docs/libraries.md"}
DOCS = PAGES | holding("docs/*/*.py", "\ndef test_")
LIBRARY = DOCS | {"README.md", "test_linreg.py"}
CHECKS = holding(".ci/*/*.py", "\ndef test_")


@pytest.mark.parametrize(
    "folder, paths, files",
    [
        (".", [], LIBRARY),
        (".", ["."], LIBRARY),
        ("..", [ROOT.name], LIBRARY),
        ("docs", [], DOCS),
        (".", ["small"], {"small/test_linreg.py"}),
        ("small", [], {"small/test_linreg.py"}),
        (".", [".ci"], CHECKS),
    ],
)
def test_pytest_collects(folder, paths, files):
    # Like the pytest command, -I leaves the current folder off the path.
    command = [sys.executable, "-I", "-m", "pytest", "--collect-only", "-q", *paths]
    done = subprocess.run(command, cwd=ROOT / folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert {line.split("::")[0] for line in done.stdout.splitlines() if "::" in line} == files


@pytest.mark.skipif(sys.version_info < (3, 11), reason="the benchmarks need Python 3.11")
@pytest.mark.parametrize("script", ["footprint.py", "instructions.py"])
def test_in_a_fresh_clone_a_benchmark_says_what_to_install(script, tmp_path):
    for folder in "benchmarks", ".ci":
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for name in "linreg.py", "test_linreg.py":
        shutil.copy(ROOT / name, tmp_path)
    command = [sys.executable, "benchmarks/" + script]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("This needs") and ".ci/runtimes/install" in done.stderr
