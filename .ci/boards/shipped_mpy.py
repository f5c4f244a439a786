"""Is each size's committed linreg.mpy up to date, and can a board install it and import it?"""

from __future__ import annotations

import json
import runpy
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

from checks import check, finish
from board import Board, compiled, installed
from cut import ROOT, SMALL, SOURCE, cut_after

from linreg import __version__

SIZES = {ROOT: SOURCE, SMALL.parent: cut_after(1)}  # each folder, and its source
PROGRAM = """
import linreg
line = linreg.fit_line([1, 2], [3, 5])
print(linreg.__file__.split("/")[-1], line.slope, len(linreg.__all__))
"""


def up_to_date(folder: Path) -> Iterator[bool]:
    mpy, package = folder / "linreg.mpy", folder / "package.json"
    is_current = mpy.read_bytes() == compiled(SIZES[folder])
    yield check(f"{mpy.relative_to(ROOT)} is the compile of its source", is_current)
    if not is_current:
        print("     Remake it and commit it: python3 .ci/cut.py")
    version = json.loads(package.read_text())["version"]
    title = f"{package.relative_to(ROOT)} has {version}, and linreg.py {__version__}"
    yield check(title, version == __version__)


def installs(folder: Path) -> Iterator[bool]:
    """Serve the checkout on the loopback interface, and let MicroPython's own mip fetch from it."""
    package = (folder / "package.json").relative_to(ROOT)
    handler = partial(SimpleHTTPRequestHandler, directory=str(ROOT))
    with HTTPServer(("127.0.0.1", 0), handler) as server, tempfile.TemporaryDirectory() as lib:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/{package}"
        program = f"import mip; mip.install({address!r}, target={lib!r})"
        subprocess.run([installed("micropython"), "-c", program], check=True, timeout=60)
        server.shutdown()
        files = {path.name: path.read_bytes() for path in Path(lib).iterdir()}
    expected = {"linreg.mpy": (folder / "linreg.mpy").read_bytes()}
    yield check(f"mip installs the linreg.mpy beside {package}, and no more", files == expected)


def imports(folder: Path) -> Iterator[bool]:
    mpy = folder / "linreg.mpy"
    names = runpy.run_path(str(folder / "linreg.py"))["__all__"]
    for runtime in "micropython", "micropython-f32", "micropython-f30", "cortex-m0":
        printed = Board(mpy.read_bytes(), runtime).run(PROGRAM, 200) or ""
        title = f"{mpy.relative_to(ROOT)} fits a line on {runtime}"
        yield check(title, printed.split() == ["linreg.mpy", "2.0", str(len(names))])


if __name__ == "__main__":
    finish(*[group(folder) for folder in SIZES for group in (up_to_date, installs, imports)])
