"""Measures whether memory and open files grow with resets, and with demonstrations.

usage: python benchmarks/soak.py [PATH_TO_LABWRIGHT [FORMAT…]]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import labwright
from first_run import PROGRAM

TASK = "clearing-the-bench-one"


def held(process: int | str) -> tuple[float, int]:
    """Resident megabytes, and open files."""
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") / 1e6, len(os.listdir(f"/proc/{process}/fd"))


def resets() -> None:
    env = labwright.make(TASK, size=32)
    for done in range(1, 1001):
        env.reset(seed=done)
        if done % 5 == 0:
            labwright.make(TASK, size=32).reset(seed=done)
        if done in (100, 1000):
            megabytes, files = held("self")
            print(
                f"{done} resets, and {done // 5} more environments: {megabytes:.0f} MB, {files} files"
            )


def demonstrations(kind: str, count: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        asked = ["demos", TASK, "-n", str(count), "--format", kind, "-o", folder, "-j", "1"]
        command = [PROGRAM, *asked, "--cameras", "wrist", "--size", "16"]
        process, files = subprocess.Popen(command, stdout=subprocess.DEVNULL), 0
        while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
            files = max(files, held(process.pid)[1])
            time.sleep(0.02)
        assert ended[1] == 0, "it failed"
        print(
            f"{count} demonstrations as {kind}: at most {ended[2].ru_maxrss / 1e3:.0f} MB, {files} files"
        )


if __name__ == "__main__":
    for kind in sys.argv[2:] or ["lerobot-v3", "hdf5"]:
        for count in (100, 1000):
            demonstrations(kind, count)
    resets()
