"""Measures what an hour in the incubator costs, at the task's own time scale and in real time.

usage: python benchmarks/incubation.py [PATH_TO_LABWRIGHT]
"""

import re
import sys
import tempfile
from pathlib import Path

from first_run import expert, labwright, passed

TEXT = """The test tube of broth is in the incubator.
Incubate it in the incubator at 37 °C for 1 hour."""
EPISODES = 10


def measure(folder: Path, how: str) -> float:
    """Whole episodes: start-up, turning the knob and warming up are counted too."""
    run = expert([str(folder)], EPISODES, 1)
    robot_s = sum(episode["simulated_s"] for episode in run.reply["episodes"]) / EPISODES
    cost_s = run.cpu_s / EPISODES
    print(
        f"{how}: {passed(run)} passed, {robot_s:.0f} s of the robot's time, {cost_s:.3f} s of CPU"
    )
    return cost_s


def without_time_scale(folder: Path) -> None:
    edits = {
        "scene.toml": (r"(?m)^time_scale = .*$", "time_scale = 1.0"),
        "task.toml": (r"(?m)^max_actions = .*$", ""),
    }
    for name, (old, new) in edits.items():
        (folder / name).write_text(re.sub(old, new, (folder / name).read_text()))
    for derived in ("specification.toml", "program.toml"):
        (folder / derived).unlink()


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "incubation")
        labwright("run", "-e", TEXT, "--seeds", "1", "-o", str(folder))
        cost_s = measure(folder, "an hour at the task's time scale")
        without_time_scale(folder)
        measure(folder, "an hour at a time scale of 1")
    if cost_s >= 1:
        sys.exit("an hour of incubation should cost under a second")


if __name__ == "__main__":
    main()
