"""The extension's environments, with NumPy's arrays and Gymnasium's spaces."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from labwright._arguments import Size, StrPath, options, sight, source
from labwright._load import native

Observation = dict[str, Any]
Order = tuple[int | None, ArrayLike | None]

RENDER_SIZE = (640, 480)
# Beyond any depth in metres, and any number of a calibration.
FAR = 1e5


class Options(TypedDict, total=False):
    """What `make` and `make_vec` take."""

    cameras: Sequence[str] | None
    size: Size | None
    split: str
    salt: str
    action_space: str | None
    max_steps: int | None
    depth: bool
    calibration: bool
    render_mode: str | None
    jobs: int | None
    text: str | None
    labware: StrPath | None
    scale: float


class Moment(NamedTuple):
    observation: Observation
    reward: float
    terminated: bool
    truncated: bool
    info: dict[str, Any]


class Batch:
    def __init__(self, task: StrPath | None, count: int, given: Options) -> None:
        if unknown := sorted(set(given) - Options.__optional_keys__):
            known = ", ".join(Options.__annotations__)
            raise TypeError(f"there is no option called `{unknown[0]}`; there is: {known}")
        self.render_mode = given.get("render_mode")
        if self.render_mode not in (None, "rgb_array"):
            raise ValueError(f"the render mode is 'rgb_array' or None, not {self.render_mode!r}")
        asked = options(
            count=count,
            split=given.get("split", "test"),
            salt=given.get("salt", ""),
            max_steps=given.get("max_steps"),
            depth=bool(given.get("depth", False)),
            jobs=given.get("jobs"),
            **sight(given.get("cameras"), given.get("size"), given.get("action_space")),
        )
        origin = source(task, given.get("text"), given.get("labware"), given.get("scale", 1), None)
        self._native = native.Environments(origin, asked)
        self.description: dict[str, Any] = json.loads(self._native.describe())

        width, height = self.description["size"]
        layouts: dict[str, spaces.Box[Any]] = {}
        layouts["pixels"] = spaces.Box(0, 255, (height, width, 3), np.uint8)
        if given.get("depth"):
            layouts["depth"] = spaces.Box(0, FAR, (height, width), np.float32)
        if given.get("calibration"):
            layouts["intrinsics"] = spaces.Box(-FAR, FAR, (3, 3), np.float64)
            layouts["extrinsics"] = spaces.Box(-FAR, FAR, (4, 4), np.float64)
        self._cameras: list[str] = self.description["cameras"]
        parts: dict[str, spaces.Space[Any]] = {
            kind: spaces.Dict([(camera, layout) for camera in self._cameras])
            for kind, layout in layouts.items()
            if self._cameras
        }
        self._layouts = layouts
        # What is measured may overshoot what can be asked for.
        parts["agent_pos"] = _box(self.description["state"], margin=1)
        self.observation_space = spaces.Dict(parts)
        self.action_space = _box(self.description["action"], margin=0)

    def advance(self, orders: Sequence[Order]) -> list[Moment | None]:
        """Each begins the episode that it is given, or else takes its action, or else waits."""
        plain = [(index, None if action is None else _row(action)) for index, action in orders]
        moments: list[Moment | None] = []
        for given in self._native.advance(plain):
            if given is None:
                moments.append(None)
                continue
            state, pictures, reward, terminated, truncated, standing = given
            observation: Observation = {"agent_pos": np.array(state, np.float32)}
            for camera, (colours, depths, (fx, fy, cx, cy), pose) in zip(
                self._cameras, pictures, strict=True
            ):
                seen = {
                    "pixels": colours,
                    "depth": depths,
                    "intrinsics": [[fx, 0, cx], [0, fy, cy], [0, 0, 1]],
                    "extrinsics": [*zip(*pose, strict=True), (0, 0, 0, 1)],
                }
                for kind, layout in self._layouts.items():
                    observation.setdefault(kind, {})[camera] = _array(seen[kind], layout)
            moments.append(Moment(observation, reward, terminated, truncated, json.loads(standing)))
        return moments

    def render(self) -> list[NDArray[np.uint8]]:
        shape = (*reversed(RENDER_SIZE), 3)
        pictures = self._native.look(RENDER_SIZE)
        return [np.frombuffer(own, np.uint8).reshape(shape) for own in pictures]

    def close(self) -> None:
        self._native.close()


def drawn_episode(random: np.random.Generator) -> int:
    """For a reset that names none."""
    return int(random.integers(2**48))


def _box(dimensions: list[dict[str, Any]], margin: float) -> spaces.Box:
    low, high = (np.array([own[end] for own in dimensions], np.float32) for end in ("low", "high"))
    return spaces.Box(low - margin, high + margin, dtype=np.float32)


def _array(given: object, layout: spaces.Box) -> NDArray[Any]:
    if isinstance(given, bytearray):
        return np.frombuffer(given, layout.dtype).reshape(layout.shape)
    return np.array(given, layout.dtype)


def _row(action: ArrayLike) -> list[float]:
    numbers = np.asarray(action, np.float32)
    if numbers.ndim != 1:
        raise ValueError(f"an action is a row of numbers, not of the shape {numbers.shape}")
    return [float(own) for own in numbers]
