"""Read NIST's Statistical Reference Datasets for linear least squares.

The files are the work of the US National Institute of Standards and Technology, at
https://www.itl.nist.gov/div898/strd/lls/lls.shtml
"""

from __future__ import annotations

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

NAMES = "Norris Pontius NoInt1 NoInt2 Filip Longley".split() + [f"Wampler{k}" for k in range(1, 6)]


@dataclass
class Dataset:
    name: str
    X: list[list[float]]
    y: list[float]
    intercept: bool
    estimates: list[str]  # The certified values stay text, so that no digit is lost.
    std_errors: list[str]
    residual_sd: str
    r_squared: str

    @property
    def degree(self) -> int:
        """1, unless the model is a polynomial in the one feature."""
        return (len(self.estimates) - self.intercept) // len(self.X[0])

    def expanded(self) -> list[list[float]]:
        """Return X with the powers written out in floats, for code that needs them so."""
        return [[v**k for v in row for k in range(1, self.degree + 1)] for row in self.X]


def read(folder: Path, name: str) -> Dataset:
    lines = (folder / f"{name}.dat").read_text().splitlines()
    certified = "\n".join(lines[30:60])
    terms = re.findall(r"^ *B(\d+) +(\S+) +(\S+)", certified, re.MULTILINE)
    rows = [[float(word) for word in line.split()] for line in lines[60:] if line.strip()]
    return Dataset(
        name=name,
        X=[row[1:] for row in rows],
        y=[row[0] for row in rows],
        intercept=terms[0][0] == "0",
        estimates=[estimate for _, estimate, _ in terms],
        std_errors=[error for _, _, error in terms],
        residual_sd=re.findall(r"Standard Deviation +(\d\S*)", certified)[0],
        r_squared=re.findall(r"R-Squared +(\S+)", certified)[0],
    )


def from_command_line(description: str | None) -> dict[str, Dataset]:
    """Read all eleven sets from the folder that the script was given."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, help="holds Norris.dat and the other ten files")
    folder = parser.parse_args().folder
    return {name: read(folder, name) for name in NAMES}
