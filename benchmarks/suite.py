"""Scores the expert on episodes of every benchmark task that nobody has seen before.

usage: python benchmarks/suite.py [EPISODES_A_TASK [PATH_TO_LABWRIGHT]]
"""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
EPISODES = sys.argv[1] if len(sys.argv) > 1 else "3"
PROGRAM = sys.argv[2] if len(sys.argv) > 2 else str(ROOT / "target" / "release" / "labwright")

# New each time, so that no episode was ever seen in development. Each task adds its name to it.
SALT = f"suite {time.time_ns()}"


Record = dict[str, Any]


def labwright(*arguments: str) -> Record:
    return json.loads(subprocess.check_output([PROGRAM, *arguments, "--json", "-j", "1"]))


def score(episodes: list[Record]) -> str:
    passed = sum(episode["outcome"] == "success" for episode in episodes)
    return f"{passed} of {len(episodes)} ({100 * passed / len(episodes):.1f}%)"


def play_split(tasks: list[Record], split: str) -> None:
    def play(task: Record) -> list[Record]:
        chosen = ["--split", split, "--salt", f"{SALT} {task['name']}", "-n", EPISODES]
        return labwright("eval", task["name"], "--policy", "expert", *chosen)["episodes"]

    everything = []
    for family, members in groupby(tasks, lambda task: task["family"]):
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            episodes = [episode for own in pool.map(play, members) for episode in own]
        print(f"{split}, {family}: {score(episodes)}")
        for episode in episodes:
            if episode["failure"]:
                print(f"  {episode['task']} {episode['index']}: {episode['failure']['message']}")
        sys.stdout.flush()
        everything += episodes
    print(f"{split}: {score(everything)}")


def main() -> None:
    print(f"salt: {SALT}")
    tasks = labwright("list")["tasks"]
    for split in ("test", "new-objects"):
        play_split(tasks, split)


if __name__ == "__main__":
    main()
