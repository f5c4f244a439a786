"""Run programs on MicroPython, with linreg whole or cut, as source or compiled."""

from __future__ import annotations

import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT

RUNTIMES = ROOT / ".runtimes"
MARGIN = 32  # KiB


def installed(name: str) -> Path:
    """Return the command of this name, or exit and say how to get it."""
    if not (RUNTIMES / name).exists():
        sys.exit(
            f"This needs {name}. In {ROOT}, as root on x86-64 Debian with micromamba and npm, run"
            "\n    .ci/runtimes/install .runtimes"
        )
    return RUNTIMES / name


def compiled(source: str, *options: str) -> bytes:
    """Return what `mpy-cross linreg.py` makes of this source."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linreg.py").write_text(source)
        subprocess.run([installed("mpy-cross"), *options, "linreg.py"], cwd=folder, check=True)
        return Path(folder, "linreg.mpy").read_bytes()


class Board:
    """An interpreter, and a folder with linreg.py if given text, or linreg.mpy if given bytes."""

    def __init__(self, module: str | bytes, runtime: str = "micropython-f32") -> None:
        self.command = installed(runtime)
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        if isinstance(module, str):
            (self.folder / "linreg.py").write_text(module)
        else:
            (self.folder / "linreg.mpy").write_bytes(module)

    def run(self, program: str, kib: int) -> str | None:
        """Return what the program prints, or None if the heap is too small."""
        (self.folder / "main.py").write_text(program)
        command = [str(self.command), "-X", f"heapsize={kib}K", "main.py"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode and "MemoryError" not in done.stdout + done.stderr:
            sys.exit(done.stdout + done.stderr)
        return None if done.returncode else done.stdout

    def least_heap(self, program: str, guess: int | None = None) -> int:
        """Count down from well above a guess to the first failure: one success can be luck."""
        kib = (guess or self.bisect_heap(program)) + MARGIN
        while self.run(program, kib) is None:
            kib += MARGIN
            if kib > 1024:
                sys.exit("this does not run in 1 MiB:\n" + program)
        while self.run(program, kib - 1) is not None:
            kib -= 1
        return kib

    def bisect_heap(self, program: str) -> int:
        """Return a heap in which the program runs, though it does not in 1 KiB less."""
        low, high = 0, 512
        while high - low > 1:
            middle = (low + high) // 2
            if self.run(program, middle) is None:
                low = middle
            else:
                high = middle
        return high
