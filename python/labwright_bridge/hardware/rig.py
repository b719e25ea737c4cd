"""Reads and checks a rig file, without touching a device."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

from labwright_bridge import Message

# Slow enough for a person to reach the power switch: rad/s and rad/s².
JOINT_SPEED, JOINT_ACCELERATION = 0.5, 2.0
MAX_PIXELS = 8192
MODEL_JOINTS = {"panda": 7, "yam": 6, "widowx": 6}
# Every driver speaks in named values, as LeRobot does. These are the names that we give a YAM's.
YAM_JOINTS, YAM_GRIPPER = [f"joint{number}.pos" for number in range(1, 7)], "gripper.pos"
_YAM_GRIPPERS = ("linear_4310", "linear_3507", "crank_4310", "flexible_4310")


class RigError(Exception):
    """The rig file is wrong, or does not fit what is installed or plugged in."""


@dataclass(frozen=True)
class I2rtSpec:
    channel: str
    gripper_type: str
    sim: bool


@dataclass(frozen=True)
class LeRobotSpec:
    type: str
    config: Message
    units: str


@dataclass(frozen=True)
class Axis:
    """One of a device's values. Ours, in radians or from 0 to 1, is `scale * its + offset`."""

    key: str
    scale: float
    offset: float

    def ours(self, value: float) -> float:
        return self.scale * value + self.offset

    def its(self, value: float) -> float:
        return (value - self.offset) / self.scale


@dataclass(frozen=True)
class Arm:
    # Two arms with the same one are halves of one robot.
    device: I2rtSpec | LeRobotSpec
    joints: list[Axis]
    gripper: Axis | None
    # As `describe` gives it.
    description: Message

    @property
    def keys(self) -> list[str]:
        return [axis.key for axis in (*self.joints, self.gripper) if axis]


@dataclass(frozen=True)
class RealSenseSpec:
    serial: str | None
    depth_size: list[int]


@dataclass(frozen=True)
class OpenCvSpec:
    source: int | Path
    fourcc: str | None
    intrinsics: list[float]
    distortion: list[float]


@dataclass(frozen=True)
class Camera:
    name: str
    device: RealSenseSpec | OpenCvSpec
    size: list[int]
    fps: int
    description: Message


@dataclass(frozen=True)
class Rig:
    arms: list[Arm]
    cameras: list[Camera]


_REQUIRED: Any = object()


class _Table:
    """A table of the file. It remembers what was asked of it, to refuse the rest."""

    def __init__(self, fields: Message, path: str, folder: Path) -> None:
        self._fields, self._path, self.folder = fields, path, folder
        self._known: set[str] = set()
        self._children: list[_Table] = []

    def fail(self, key: str, problem: str) -> NoReturn:
        raise RigError(f"`{self._path}{key}` {problem}")

    def get(
        self,
        key: str,
        what: str,
        fits: Callable[[Any], bool],
        default: Any = _REQUIRED,  # noqa: ANN401
    ) -> Any:  # noqa: ANN401
        self._known.add(key)
        if key not in self._fields:
            if default is _REQUIRED:
                self.fail(key, f"is missing: give {what}")
            return default
        if not fits(self._fields[key]):
            self.fail(key, f"must be {what}, not {self._fields[key]!r}")
        return self._fields[key]

    def choice(self, key: str, options: Sequence[str], default: str | None = _REQUIRED) -> Any:  # noqa: ANN401
        return self.get(key, f"one of {', '.join(options)}", options.__contains__, default)

    def numbers(self, key: str, count: int, default: list[float] | None = _REQUIRED) -> Any:  # noqa: ANN401
        return self.get(key, f"{count} numbers", _list_of(_number, count), default)

    def table(self, key: str, default: None = _REQUIRED) -> "_Table | None":
        fields = self.get(key, "a table", _table, default)
        return None if fields is None else self._child(fields, key)

    def tables(self, key: str) -> "list[_Table]":
        tables = self.get(key, f"tables headed [[{key}]]", _list_of(_table), [])
        return [self._child(fields, f"{key}[{index}]") for index, fields in enumerate(tables)]

    def finish(self) -> None:
        for key in sorted(self._fields.keys() - self._known):
            self.fail(key, f"is unknown; the fields here are {', '.join(sorted(self._known))}")
        for child in self._children:
            child.finish()

    def _child(self, fields: Message, key: str) -> "_Table":
        self._children.append(_Table(fields, f"{self._path}{key}.", self.folder))
        return self._children[-1]


def _number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def _positive(value: float) -> bool:
    return _number(value) and value > 0


def _text(value: object) -> bool:
    return isinstance(value, str) and value != ""


def _table(value: object) -> bool:
    return isinstance(value, dict)


def _whole(least: int, most: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and least <= value <= most


def _list_of(fits: Callable[[Any], bool], *counts: int) -> Callable[[Any], bool]:
    return lambda value: (
        isinstance(value, list) and (not counts or len(value) in counts) and all(map(fits, value))
    )


def _span(value: list[float]) -> bool:
    return _list_of(_number, 2)(value) and value[0] != value[1]


def _box(value: list[list[float]]) -> bool:
    corners = _list_of(_list_of(_number, 3), 2)(value)
    return corners and all(low < high for low, high in zip(*value, strict=True))


is_size = _list_of(_whole(1, MAX_PIXELS), 2)


def read_rig(fields: Message, folder: Path) -> Rig:
    top = _Table(fields, "", folder)
    top.get("version", "1, the only one that this labwright reads", lambda own: own == 1, 1)
    arm_tables, camera_tables = top.tables("arm"), top.tables("camera")
    arms = [_arm(table) for table in arm_tables]
    cameras = [_camera(table, len(arms)) for table in camera_tables]
    top.finish()
    if len(arms) not in (1, 2):
        top.fail("arm", f"must be one or two tables headed [[arm]], not {len(arms)}")
    if len(arms) == 2:
        if "mount" not in arms[1].description:
            arm_tables[1].fail("mount", "is missing: a second arm needs its pose")
        if arms[0].device == arms[1].device and set(arms[0].keys) & set(arms[1].keys):
            top.fail("arm[1]", "drives the same motors as `arm[0]`")
    realsenses = sum(isinstance(camera.device, RealSenseSpec) for camera in cameras)
    for index, (camera, table) in enumerate(zip(cameras, camera_tables, strict=True)):
        if camera.name in [other.name for other in cameras[:index]]:
            table.fail("name", f"repeats {camera.name!r}")
        if isinstance(camera.device, RealSenseSpec) and not camera.device.serial and realsenses > 1:
            table.fail("serial", "is missing: it tells one RealSense from another")
    return Rig(arms, cameras)


def _arm(table: _Table) -> Arm:
    driver = table.choice("driver", ("i2rt", "lerobot"))
    device, axes, gripper = _i2rt(table) if driver == "i2rt" else _lerobot(table)
    count = len(axes)
    unit_sign = _list_of(lambda sign: _number(sign) and abs(sign) == 1, count)
    signs = table.get("signs", f"{count} of 1 or -1", unit_sign, [1] * count)
    offsets = table.numbers("offsets", count, [0.0] * count)
    joints = [
        Axis(axis.key, sign * axis.scale, sign * axis.offset + offset)
        for axis, sign, offset in zip(axes, signs, offsets, strict=True)
    ]
    description = {
        **_kinematics(table, count, "yam" if driver == "i2rt" else None),
        "mount": _pose(table.table("mount", None)),
        "grasp": _pose(table.table("grasp", None)),
        "home": table.numbers("home", count, None),
        "gripper": _fingers(table.table("gripper", None)) if gripper else {"opening": 0.0},
        "joint_speed": table.get("joint_speed", "a positive number", _positive, JOINT_SPEED),
        "joint_acceleration": table.get(
            "joint_acceleration", "a positive number", _positive, JOINT_ACCELERATION
        ),
        "workspace": table.get("workspace", "the least and the greatest corner of a box", _box),
    }
    return Arm(device, joints, gripper, _given(description))


def _i2rt(table: _Table) -> tuple[I2rtSpec, list[Axis], Axis]:
    device = I2rtSpec(
        table.get("channel", "the name of a CAN interface", _text, "can0"),
        table.choice("gripper_type", _YAM_GRIPPERS, _YAM_GRIPPERS[0]),
        table.get("sim", "true or false", lambda value: isinstance(value, bool), False),
    )
    return device, [Axis(key, 1.0, 0.0) for key in YAM_JOINTS], Axis(YAM_GRIPPER, 1.0, 0.0)


def _lerobot(table: _Table) -> tuple[LeRobotSpec, list[Axis], Axis | None]:
    device = LeRobotSpec(
        table.get("type", "a robot's type, as for LeRobot's --robot.type", _text),
        table.get("config", "a table", _table, {}),
        table.choice("units", ("degrees", "radians", "normalized")),
    )
    if "cameras" in device.config:
        # LeRobot reads them with the joints, so one that hung would keep the arm from stopping.
        table.fail("config.cameras", "is not taken: give each camera a table headed [[camera]]")
    keys = table.get(
        "joints",
        "the robot's distinct keys for its joints, from the base outwards",
        lambda keys: _list_of(_text)(keys) and 0 < len(keys) == len(set(keys)),
    )
    if device.units == "normalized":
        what = f"{len(keys)} pairs: each joint's radians at -100 and at 100"
        ranges = table.get("ranges", what, _list_of(_span, len(keys)))
        axes = [
            Axis(key, (high - low) / 200, (high + low) / 2)
            for key, (low, high) in zip(keys, ranges, strict=True)
        ]
    else:
        axes = [Axis(key, math.pi / 180 if device.units == "degrees" else 1.0, 0.0) for key in keys]
    key = table.get("gripper_key", "no joint's key", lambda it: _text(it) and it not in keys, None)
    if key is None:
        return device, axes, None
    shut, wide = table.get("gripper_range", "the gripper's values when shut and open", _span)
    return device, axes, Axis(key, 1 / (wide - shut), -shut / (wide - shut))


def _kinematics(table: _Table, joints: int, default: str | None) -> Message:
    model = table.choice("model", tuple(MODEL_JOINTS), None)
    urdf = table.get("urdf", "a file's path", _text, None)
    if urdf is None:
        model = model or default or table.fail("model", "is missing: give it, or `urdf` and `tip`")
        if MODEL_JOINTS[model] != joints:
            table.fail("model", f"has {MODEL_JOINTS[model]} joints, but the arm has {joints}")
        return {"model": model}
    if model is not None:
        table.fail("urdf", "cannot be given with `model`")
    tip = table.get("tip", "the name of the link at which the chain ends", _text)
    try:
        return {"urdf": (table.folder / urdf).read_text(encoding="utf-8"), "tip": tip}
    except (OSError, UnicodeError) as error:
        table.fail("urdf", f"cannot be read: {error}")


def _fingers(table: _Table | None) -> Message | None:
    if table is None:
        return None
    keys = ("opening", "force", "stiffness")
    return _given({key: table.get(key, "a positive number", _positive, None) for key in keys})


def _pose(table: _Table | None) -> Message | None:
    if table is None:
        return None
    position, wxyz = table.numbers("position", 3), table.numbers("wxyz", 4, [1.0, 0.0, 0.0, 0.0])
    length = math.hypot(*wxyz)
    if abs(length - 1) > 0.01:
        table.fail("wxyz", f"must have length 1, not {length:.3g}")
    return {"position": position, "wxyz": [part / length for part in wxyz]}


def _camera(table: _Table, arms: int) -> Camera:
    name = table.get("name", "a name", _text)
    realsense = table.choice("driver", ("realsense", "opencv")) == "realsense"
    size = table.get("size", "the width and the height in pixels", is_size)
    device = _realsense(table, size) if realsense else _opencv(table)
    description = {
        "name": name,
        "size": size,
        "depth": realsense,
        "pose": _pose(table.table("pose")),
        "arm": table.get("arm", "an arm's number, counted from 0", _whole(0, arms - 1), None),
    }
    fps = table.get("fps", "a whole number of frames a second", _whole(1, 1000), 30)
    return Camera(name, device, size, fps, _given(description))


def _realsense(table: _Table, size: list[int]) -> RealSenseSpec:
    return RealSenseSpec(
        table.get("serial", "a serial number in quotes", _text, None),
        table.get("depth_size", "the width and the height in pixels", is_size, size),
    )


def _opencv(table: _Table) -> OpenCvSpec:
    source = table.get(
        "source", "a camera's number or path", lambda it: _text(it) or _whole(0, 999)(it)
    )
    return OpenCvSpec(
        table.folder / source if isinstance(source, str) else source,
        table.get("fourcc", "four letters", lambda it: _text(it) and len(it) == 4, None),
        table.get("intrinsics", "fx, fy, cx and cy", _list_of(_positive, 4)),
        table.get(
            "distortion", "4, 5, 8, 12 or 14 numbers", _list_of(_number, 4, 5, 8, 12, 14), []
        ),
    )


def _given(fields: Message) -> Message:
    return {key: value for key, value in fields.items() if value is not None}
