"""Measures the example from text to report, and how closely the expert doses.

usage: python benchmarks/first_run.py [PATH_TO_LABWRIGHT]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = str(ROOT / "examples" / "saline.md")
PROGRAM = sys.argv[1] if len(sys.argv) > 1 else str(ROOT / "target" / "release" / "labwright")

# A new salt each time, so that no episode was ever seen in development.
SALT = f"benchmark {time.time_ns()}"

DOSES = [
    "Add 10 mL of water to a beaker.",
    "Add 10 mL of water to a test tube.",
    "Add 20 mL of water to a conical flask.",
    "Add 100 mL of water to a graduated cylinder.",
    "Add 400 mL of water to a beaker.",
    "Add 5 g of salt to a beaker.",
    "Add 5 g of salt to a beaker with the spatula.",
    "Add 150 g of sugar to a beaker.",
]


@dataclass
class Run:
    reply: Any
    wall_s: float
    cpu_s: float
    peak_mb: float


def labwright(*arguments: str) -> Run:
    started = time.perf_counter()
    with subprocess.Popen([PROGRAM, *arguments, "--json"], stdout=subprocess.PIPE) as child:
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"labwright {' '.join(arguments)} failed:\n{printed.decode()}")
    wall_s, cpu_s = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return Run(json.loads(printed), wall_s, cpu_s, usage.ru_maxrss / 1024)


def expert(task: list[str], episodes: int, threads: int) -> Run:
    counts = ["-n", str(episodes), "-j", str(threads)]
    return labwright("eval", *task, "--policy", "expert", "--salt", SALT, *counts)


def passed(run: Run) -> str:
    summary = run.reply["summary"]
    return f"{summary['successes']} of {summary['episodes']}"


def worst_dose_error(run: Run) -> float:
    steps = [step for episode in run.reply["episodes"] for step in episode["verdict"]["steps"]]
    doses = [m for step in steps for m in step["measurements"] if m["name"] == "delivered"]
    return float(max(abs(dose["value"] / dose["target"] - 1) for dose in doses))


def main() -> None:
    checks = [labwright("check", EXAMPLE).wall_s for _ in range(50)]
    print(f"check: {1000 * statistics.median(checks):.1f} ms, the median of 50 whole processes")

    with tempfile.TemporaryDirectory() as scratch:
        run = labwright("run", EXAMPLE, "-j", "2", "-o", str(Path(scratch, "saline")))
    print(f"run on two threads: {run.wall_s:.1f} s, {run.cpu_s:.1f} s of CPU, {run.peak_mb:.0f} MB")

    one, two = (expert([EXAMPLE], 100, threads) for threads in (1, 2))
    simulated_s = sum(episode["simulated_s"] for episode in one.reply["episodes"])
    hashes = [[episode["state_hash"] for episode in run.reply["episodes"]] for run in (one, two)]
    print(f"expert: {passed(one)}, at {simulated_s / one.cpu_s:.0f} times real time on one core")
    print(f"state hashes at one and two threads: {'equal' if hashes[0] == hashes[1] else 'DIFFER'}")

    for text in DOSES:
        run = expert(["-e", text], 30, 2)
        print(f"{text:50}{passed(run)}, worst error {100 * worst_dose_error(run):.2f}%")


if __name__ == "__main__":
    main()
