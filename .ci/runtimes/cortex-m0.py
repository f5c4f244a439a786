#!/usr/bin/env python3
"""Run a script on emulated Cortex-M0 firmware, with the linreg.py or linreg.mpy beside it.

.ci/runtimes/install copies this to where .ci/runtimes/build-boards left the firmware.
"""

import argparse
import runpy
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

PICO_STACK = 8192
parts = Path(__file__).resolve().parent / "packages"
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("-X", dest="heap", default="heapsize=200K", help="as for the unix port, in K")
parser.add_argument("script", type=Path)
arguments = parser.parse_args()
heap = 1024 * int(arguments.heap[len("heapsize=") : -1])

with tempfile.TemporaryDirectory() as folder:
    compiled, image = arguments.script.with_name("linreg.mpy"), Path(folder, "image")
    if arguments.script.with_name("linreg.py").exists():  # The source is too much for its heap.
        compiled = Path(folder, "linreg.mpy")
        command = [str(parts.parent / "mpy-cross"), "-o", str(compiled), "linreg.py"]
        subprocess.run(command, cwd=arguments.script.parent, check=True)
    drive = runpy.run_path(str(parts / "romfs.py"))["VfsRomWriter"]()
    drive.mkfile("main.py", arguments.script.read_bytes())
    drive.mkfile("linreg.mpy", compiled.read_bytes())
    files = drive.finalise()
    image.write_bytes(struct.pack("<3I", heap, PICO_STACK, len(files)) + files)

    # A micro:bit with more memory. -icount makes its clock count instructions.
    qemu = """qemu-system-arm -machine microbit -icount shift=6,sleep=off -semihosting
        -global nrf51-soc.flash-size=1048576 -global nrf51-soc.sram-size=327680
        -serial stdio -display none -monitor none -nic none""".split()
    qemu += ["-device", f"loader,file={image},addr=0x80000,force-raw=on"]
    qemu += ["-kernel", str(parts / "cortex-m0.elf")]
    sys.exit(subprocess.run(qemu, stdin=subprocess.DEVNULL, timeout=900).returncode)
