"""Does all that earlier releases pickled open with a plain load, and behave as it did there?"""

from __future__ import annotations

import math
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import joblib
from checks import check, finish
from common import ROOT
from pickle_samples import EXACT, behaviour

# Each release, and its commit
RELEASES = {
    "0.1.0": "05dd5f5",
    "0.2.0": "078b325",
    "0.3.0": "194116c",
    "0.4.0": "eb2a3cf",
    "0.5.0": "bcef883",
    "0.6.0": "638fff9",
    "0.7.0": "0347679",
    "0.7.1": "4ae6174",
    "0.7.2": "c48a2eb",
}

# The t and F tails promise 9 digits, and those of 0.1.0 differ from today's in the twelfth.
TOLERANCE = {**dict.fromkeys(EXACT, 0.0), "summary": 1e-9, "predict_interval": 1e-9}


def load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file) if path.suffix == ".pickle" else joblib.load(file)


def same(a: Any, b: Any, tolerance: float) -> bool:
    if isinstance(a, (list, tuple)) and isinstance(b, (list, tuple)):
        return len(a) == len(b) and all(same(u, v, tolerance) for u, v in zip(a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=tolerance) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def faults(thing: Any, rows: Any, expected: dict[str, Any]) -> set[str]:
    """Return how the thing differs from what it was, once opened and once pickled again."""
    found = set()
    for copy in thing, pickle.loads(pickle.dumps(thing)):
        seen = behaviour(copy, rows)
        for name, value in expected.items():
            if name not in seen or not same(seen[name], value, TOLERANCE.get(name, 1e-12)):
                found.add(f"{name} is {seen.get(name, 'missing')}, and was {value}")
    return found


def pickles_of(version: str) -> Iterator[bool]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = subprocess.check_output(
            ["git", "show", RELEASES[version] + ":linreg.py"], cwd=ROOT
        )
        (folder / "linreg.py").write_bytes(source)
        command = [sys.executable, str(Path(__file__).resolve().with_name("pickle_samples.py"))]
        subprocess.run(command, cwd=folder, env={**os.environ, "PYTHONPATH": scratch}, check=True)
        writer, expected = pickle.loads((folder / "expected").read_bytes())
        yield check(f"release {version} wrote the files", writer == version)

        nests = [load(path) for path in folder.glob("nested.*")]
        for name, (rows, before) in expected.items():
            alone = [load(path) for path in folder.glob(name + ".*")]
            copies = alone + [nest[name][0] for nest in nests]
            found = sorted({fault for thing in copies for fault in faults(thing, rows, before)})
            title = f"{version}, {name}, from {len(copies)} files"
            yield check("\n       ".join([title, *found]), bool(alone and nests) and not found)


if __name__ == "__main__":
    finish(*map(pickles_of, RELEASES))
