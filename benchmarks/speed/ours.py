"""Measures the Python package in a process of its own, and prints JSON. `__main__.py` calls it."""

import json
import re
import sys
import time
from pathlib import Path

import labwright
import numpy as np

Actions = list[list[float]]


def steps(task: str, index: int, actions: Actions, seeing: bool) -> dict[str, float]:
    env = labwright.make(task, split="train", cameras=None if seeing else [], jobs=1)
    rows = np.array(actions, np.float32)
    env.reset(seed=index)
    start = time.process_time()
    for row in rows:
        info = env.step(row)[-1]
    stepped = time.process_time()
    assert info["is_success"], "the expert's actions did not pass"
    resets = []
    for seed in range(100, 140):
        begun = time.process_time()
        env.reset(seed=seed)
        resets.append(time.process_time() - begun)
    # The median leaves out the few that paint a kind of bench for the first time.
    return {"ms": 1e3 * (stepped - start) / len(rows), "reset_ms": 1e3 * float(np.median(resets))}


def together(task: str, index: int, actions: Actions, count: int, jobs: int) -> dict[str, float]:
    """Wall time and memory for so many environments, with four cameras."""
    envs = labwright.make_vec(task, count, split="train", jobs=jobs)
    envs.reset(seed=[index] * count)
    start = time.perf_counter()
    for row in actions:
        envs.step([row] * count)
    seconds = time.perf_counter() - start
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return {"seconds": seconds, "megabytes": int(kilobytes) * 1024 / 1e6}


if __name__ == "__main__":
    print(json.dumps({"steps": steps, "together": together}[sys.argv[1]](**json.load(sys.stdin))))
