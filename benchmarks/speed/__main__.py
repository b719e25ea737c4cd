"""Measures speed beside MuJoCo's own renderer and robosuite, and how it grows with the scene.

usage: python benchmarks/speed [peers] [growth]

It needs Linux with OSMesa (Debian's libosmesa6), and installs 2 GB under target/benchmark.
"""

import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterable

from tools import command, inside, prepare, worker

POURING = "simple-dilution-fivefold"
CAMERAS = "front,left,right,wrist"
# Each has its own episode. A row is that of the round with the median ratio.
ROUNDS = 3
POSTURES = 20
CROWD, CROWD_STEPS = 8, 100

# A figure, and what it stands beside.
Round = dict[str, tuple[float, float | None]]


def drawing(task: str, index: int, joints: list[list[float]]) -> Round:
    rows: Round = {}
    with tempfile.TemporaryDirectory() as folder:
        command("export", task, "--split", "train", "--first", index, "-o", folder)
        sampled = joints[:: len(joints) // POSTURES]
        for side in (256, 480):
            scene = f"{folder}/scene.xml"
            peer = worker("ours", "peers.py", "osmesa", scene=scene, side=side, joints=sampled)
            [ours] = inside(task, index, f"draw:{side}:{CAMERAS}").values()
            rows[f"Four views of {side} × {side}, ms; OSMesa's"] = ours, peer["ms"]
    return rows


def stepping(task: str, index: int, actions: list[list[float]]) -> Round:
    rows: Round = {}
    for seeing, sight in [(True, "four cameras"), (False, "no camera")]:
        peer = worker("robosuite", "peers.py", "lift", seeing=seeing)
        ours = worker(
            "ours", "ours.py", "steps", task=task, index=index, actions=actions, seeing=seeing
        )
        rows[f"Steps a second, {sight}; robosuite's"] = 1e3 / ours["ms"], 1e3 / peer["ms"]
        rows[f"Reset, {sight}, ms"] = ours["reset_ms"], None
        rows[f"robosuite's memory, {sight}, MB"] = peer["megabytes"], None
    step = inside(task, index, "step")["step"]
    rows["A whole step, no camera, ms; mj_step's part"] = step["whole"], step["mj_step"]
    return rows


def crowding(task: str, index: int, actions: list[list[float]]) -> Round:
    episode = {"task": task, "index": index, "actions": actions[:CROWD_STEPS]}
    alone, one, two = (
        worker("ours", "ours.py", "together", **episode, count=count, jobs=jobs)
        for count, jobs in [(1, 1), (CROWD, 1), (CROWD, 2)]
    )
    return {
        f"{CROWD} environments on two cores, s; on one": (two["seconds"], one["seconds"]),
        "Memory, MB": (alone["megabytes"], None),
        "Each further environment, MB": (
            (one["megabytes"] - alone["megabytes"]) / (CROWD - 1),
            None,
        ),
    }


def writing(task: str, index: int) -> Round:
    unwritten = inside(task, index, "demonstrate")["demonstrate"]
    with tempfile.TemporaryDirectory() as folder:
        made, spent = command("demos", task, "-n", 1, "--first", index, "-j", 1, "-o", folder)
    return {
        "Encoding and writing a picture, ms": ((spent - unwritten) / (4 * made["frames"]), None)
    }


def one_round(task: str, index: int) -> Round:
    print(f"{task}: round {index + 1} of {ROUNDS}", file=sys.stderr)
    actions, joints = inside(task, index, "actions", "joints").values()
    return {
        **drawing(task, index, joints),
        **stepping(task, index, actions),
        **crowding(task, index, actions),
        **writing(task, index),
    }


def summary(figures: list[tuple[float, float | None]]) -> str:
    if figures[0][1] is None:
        each = sorted(ours for ours, _ in figures)
        return f"{statistics.median(each):.3g} ({each[0]:.3g} to {each[-1]:.3g})"
    ranked = sorted((max(pair) / min(pair), *pair) for pair in figures)
    ratio, ours, peer = ranked[len(ranked) // 2]
    return f"{ours:.4g}; {peer:.4g}: {ratio:.3g}× ({ranked[0][0]:.3g} to {ranked[-1][0]:.3g})"


def table(heads: list[str], rows: Iterable[Iterable[object]]) -> None:
    print()
    for row in [heads, ["---"] * len(heads), *rows]:
        print("|", " | ".join(map(str, row)), "|", flush=True)


def peers(objects: dict[str, int]) -> None:
    tasks = [POURING, max(objects, key=objects.__getitem__)]
    rounds = [[one_round(task, index) for index in range(ROUNDS)] for task in tasks]
    rows = (
        [name, *(summary([own[name] for own in each]) for each in rounds)] for name in rounds[0][0]
    )
    table(["Measure", *tasks], rows)
    print("\nVideo was encoded", "with" if shutil.which("nasm") else "without", "nasm at hand.")


def growth(objects: dict[str, int]) -> None:
    def cost(task: str, side: int, cameras: str) -> str:
        [milliseconds] = inside(task, 0, f"draw:{side}:{cameras}").values()
        return f"{milliseconds:.2f}"

    choices = ["front", "wrist", "front,wrist", CAMERAS]
    sides = (64, 128, 256, 480)
    table(
        ["Side", *choices],
        ([side, *(cost(POURING, side, own) for own in choices)] for side in sides),
    )
    first_with = {count: task for task, count in reversed(objects.items())}
    chosen = [(count, first_with[count]) for count in sorted(first_with)[::3]]
    table(
        ["Objects", "Task", "Step, ms", "Four views of 256 × 256, ms"],
        (
            [
                count,
                task,
                f"{inside(task, 0, 'step')['step']['whole']:.2f}",
                cost(task, 256, CAMERAS),
            ]
            for count, task in dict.fromkeys([*chosen, max(first_with.items())])
        ),
    )


if __name__ == "__main__":
    parts = {"peers": peers, "growth": growth}
    if unknown := set(sys.argv[1:]) - set(parts):
        raise SystemExit(f"there is no part called {unknown.pop()}; there is: {', '.join(parts)}")
    prepare()
    counted = inside("objects")
    for part in sys.argv[1:] or parts:
        parts[part](counted)
