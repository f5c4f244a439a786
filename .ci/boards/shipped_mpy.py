"""Is the committed linreg.mpy up to date, and can a board install it and import it?"""

from __future__ import annotations

import json
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

from checks import check, finish
from board import RUNTIMES, Board, compiled
from common import ROOT
from cut import SOURCE

from linreg import __version__

MPY = ROOT / "linreg.mpy"
REMAKE = ".runtimes/mpy-cross linreg.py"


def up_to_date() -> Iterator[bool]:
    is_current = MPY.exists() and MPY.read_bytes() == compiled(SOURCE)
    yield check("linreg.mpy is the compile of linreg.py", is_current)
    if not is_current:
        print(f"     Remake it and commit it, after `.ci/runtimes/install .runtimes`: {REMAKE}")
    version = json.loads((ROOT / "package.json").read_text())["version"]
    yield check(f"package.json has {version}, and linreg.py {__version__}", version == __version__)


def installs() -> Iterator[bool]:
    """Serve the checkout on the loopback interface, and let MicroPython's own mip fetch from it."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(ROOT))
    with HTTPServer(("127.0.0.1", 0), handler) as server, tempfile.TemporaryDirectory() as lib:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/package.json"
        program = f"import mip; mip.install({address!r}, target={lib!r})"
        subprocess.run([RUNTIMES / "micropython", "-c", program], check=True, timeout=60)
        server.shutdown()
        files = {path.name: path.read_bytes() for path in Path(lib).iterdir()}
    yield check("mip installs linreg.mpy, and no more", files == {MPY.name: MPY.read_bytes()})


def imports() -> Iterator[bool]:
    program = "import linreg; print(linreg.__file__, linreg.LinearRegression().fit([1, 2], [3, 5]))"
    for runtime in "micropython", "micropython-f32", "micropython-f30", "cortex-m0":
        printed = Board(MPY.read_bytes(), runtime).run(program, 200) or ""
        yield check(f"it fits on {runtime}", "linreg.mpy" in printed and "y = 1 + 2 x>" in printed)


if __name__ == "__main__":
    finish(up_to_date(), installs(), imports())
