"""The commands for tasks, demonstrations and policies."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from labwright._arguments import (
    Model,
    Size,
    StrPath,
    Tasks,
    bridging,
    chosen,
    names,
    options,
    reply,
    sight,
    source,
    sources,
)
from labwright._load import native


def check(
    task: StrPath | None = None,
    *,
    text: str | None = None,
    labware: StrPath | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
) -> dict[str, Any]:
    """Reads, grounds and checks a protocol without physics."""
    return reply(native.check(source(task, text, labware, scale, model)))


def run(
    task: StrPath | None = None,
    output: StrPath | None = None,
    *,
    text: str | None = None,
    labware: StrPath | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
    seeds: int = native.DEFAULT_SEEDS,
    salt: str = "",
    reviewer: str | Model | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Compiles and certifies a task, and writes it with its certificate, report and video.

    Without `output`, the reply's "output" names the folder that was chosen. A `reviewer` is a
    vision model that looks at each step too.
    """
    given = source(task, text, labware, scale, model)
    return reply(native.run(given, output, seeds, salt, chosen(reviewer), jobs))


def demos(
    task: Tasks = None,
    n: int = native.DEFAULT_DEMONSTRATIONS,
    *,
    output: StrPath,
    format: str = "lerobot-v3",
    text: str | None = None,
    labware: StrPath | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
    cameras: Sequence[str] | None = None,
    size: Size | None = None,
    action_space: str | None = None,
    split: str = "train",
    first: int = 0,
    salt: str | None = None,
    shard: str | None = None,
    dask: str | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Writes `n` successful expert episodes of each task as a dataset."""
    asked = options(
        episodes=n,
        output=output,
        format=format,
        split=split,
        first=first,
        salt=salt,
        **sight(cameras, size, action_space),
        **_placement(shard, dask, None),
    )
    return reply(native.demos(sources(task, text, labware, scale, model), asked, jobs))


def evaluate(
    task: Tasks = None,
    policy: str = "expert",
    n: int | None = None,
    *,
    text: str | None = None,
    labware: StrPath | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
    split: str | Sequence[str] = (),
    first: int = 0,
    salt: str | None = None,
    output: StrPath | None = None,
    resume: bool = False,
    cameras: Sequence[str] | None = None,
    size: Size | None = None,
    action_space: str | None = None,
    chunk: int | None = None,
    keys: Mapping[str, str] | None = None,
    timeout_s: float | None = None,
    perception: str = "pixels",
    depth: bool = False,
    segmenter: str | None = None,
    bridge: StrPath | None = None,
    allow_motion: bool = False,
    bridge_python: StrPath | None = None,
    bridge_timeout_s: float | None = None,
    video: bool = False,
    python: StrPath | None = None,
    shard: str | None = None,
    dask: str | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Scores a policy, named as for `--policy`, on `n` episodes (30) of each task and split."""
    if not isinstance(policy, str):
        raise TypeError('a policy runs in a process of its own: name it, as "python:MODULE:NAME"')
    asked = options(
        policy=policy,
        episodes=n,
        splits=names(split),
        first=first,
        salt=salt,
        output=output,
        resume=resume,
        chunk=chunk,
        keys=list((keys or {}).items()),
        timeout_s=timeout_s,
        perception=perception,
        depth=depth,
        segmenter=segmenter,
        **bridging(bridge, allow_motion, bridge_python, bridge_timeout_s, video),
        **sight(cameras, size, action_space),
        **_placement(shard, dask, python),
    )
    return reply(native.evaluate(sources(task, text, labware, scale, model), asked, jobs))


def tasks(suite: str = "lab") -> list[dict[str, Any]]:
    """A suite's tasks, as `list` prints them."""
    listed: list[dict[str, Any]] = reply(native.tasks(suite))["tasks"]
    return listed


def compare(a: StrPath, b: StrPath) -> dict[str, Any]:
    """A paired test of two evaluations' folders, with the settings in which they differ."""
    return reply(native.compare(a, b))


def merge(parts: Sequence[StrPath], output: StrPath | None = None) -> dict[str, Any]:
    """Joins the shards of an evaluation, a dataset or a suite's certification."""
    return reply(native.merge(list(parts), output))


def replay(
    folder: StrPath, *, bridge: str | None = None, jobs: int | None = None
) -> dict[str, Any]:
    """Takes the actions of an evaluation or a dataset again, and judges them afresh."""
    return reply(native.replay(folder, options(**bridging(bridge, False, None, None, False)), jobs))


def _placement(shard: str | None, dask: str | None, python: StrPath | None) -> dict[str, object]:
    """Unless another Python is named, the child finds the modules that this one does."""
    other = python or os.environ.get("LABWRIGHT_PYTHON")
    path = [] if other else sys.path
    return {"shard": shard, "dask": dask, "python": other or sys.executable, "python_path": path}
