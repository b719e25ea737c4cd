"""What a command and a capture cost an agent: `python benchmarks/agent_overhead.py`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def median_ms(work: Callable[[], object], before: Callable[[], object]) -> float:
    times = []
    for _ in range(30):
        before()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return round(1000 * statistics.median(times), 1)


def as_the_agent() -> None:
    from robot_client import Robot

    robot, line = Robot("."), ["labwright", "robot", "state"]
    signs = iter([1, -1] * 30)

    def shell() -> None:
        subprocess.run(line, capture_output=True, check=True)

    def move() -> None:
        robot.move_delta(dpos=[0, 0.02 * next(signs), 0])

    figures = {
        "python_command_ms": median_ms(robot.state, int),
        "shell_command_ms": median_ms(shell, int),
        "both_cameras_ms": median_ms(robot.frames, move),
    }
    print(json.dumps(figures))


def main() -> None:
    for rig in ("panda", "yam"):
        with tempfile.TemporaryDirectory() as folder:
            line = [os.environ.get("LABWRIGHT", "labwright"), "trial", "saline", "--rig", rig]
            line += ["--agent", f"cmd:python3 {Path(__file__).resolve()} --inside", "-o", folder]
            subprocess.run(line, capture_output=True, check=True)
            log = next(Path(folder).glob("workspaces/*/agent_events.jsonl"))
            print(rig, log.read_text().strip())


if __name__ == "__main__":
    as_the_agent() if "--inside" in sys.argv else main()
