"""What do everyday calls cost on a Cortex-M0? Fails if one has grown by over a tenth.

The emulator counts instructions, so the figures are the same in every run.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from common import ROOT, print_header, print_row

SETUP = """
import gc, probe
from linreg import LinearRegression, SimpleLinearRegression
x = [1.1 + 0.37 * i for i in range(100)]
y = [3 + 2.5 * x[i] + (7 * i % 5 - 2) / 10 for i in range(100)]
t = [820000000 + 10 * i for i in range(70)]
volts = [4.1 - i / 1000 + (i % 3 - 1) / 500 for i in range(70)]
model = LinearRegression().fit(x[:20], y[:20])
window = LinearRegression().fit(t[:60], volts[:60])

def measure(call, times):
    gc.collect()
    probe.stack()
    before = probe.instructions()
    for i in range(times):
        call(i)
    print((probe.instructions() - before) % 2**30 / times / 1e6, probe.stack())
"""
CALLS = [  # what it is, the code of call i, how many calls to average, and the published figure
    (
        "A window step: add, forget, read the slope",
        "window.partial_fit(t[i + 60], volts[i + 60]).forget(t[i], volts[i]).coef_",
        10,
        2.4,
    ),
    ("`LinearRegression` on 5 points", "LinearRegression().fit(x[:5], y[:5])", 1, 1.8),
    ("`LinearRegression` on 100 points", "LinearRegression().fit(x, y)", 1, 7.4),
    ("`SimpleLinearRegression` on 100 points", "SimpleLinearRegression().fit(x, y)", 1, 1.2),
    ("The same on 60 timestamps", "SimpleLinearRegression().fit(t[:60], volts[:60])", 10, 1.2),
    ("`predict` of one x", "model.predict(3.3 + i)", 10, 0.28),
    ("`summary`", "model.summary()", 1, 4.9),
    ("A further `predict_interval`", "model.predict_interval(3.3 + i)", 10, 0.8),
    (
        "A decay step: decay, add, read the slope",
        "window.decay(0.99).partial_fit(t[69] + 10 * i, volts[69]).coef_",
        60,
        3.4,
    ),
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("emulator", type=Path, help="the cortex-m0 of .ci/install-runtimes")
    command = [str(parser.parse_args().emulator.absolute()), "main.py"]
    program = SETUP + "".join(f"measure(lambda i: {code}, {n})\n" for _, code, n, _ in CALLS)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "linreg.py").write_bytes((ROOT / "linreg.py").read_bytes())
        Path(folder, "main.py").write_text(program)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)

    print_header("Call", "Millions of instructions", "Bytes of stack", "")
    results = []
    for (work, _, _, published), line in zip(CALLS, done.stdout.splitlines()):
        millions, stack = line.split()
        results.append(float(millions) <= 1.1 * published)
        print_row(work, f"{float(millions):.2f}", stack, "ok" if results[-1] else "FAIL")
    return 0 if all(results) and len(results) == len(CALLS) else 1


if __name__ == "__main__":
    sys.exit(main())
