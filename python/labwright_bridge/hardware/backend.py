"""Answers the host for a rig, and guards its arms whatever the host does."""

import hashlib
import json
import math
import threading
import time
import traceback
from collections.abc import Callable, Iterable
from functools import cached_property, partial
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from labwright_bridge import Backend, Message, RefusedError, Shot
from labwright_bridge.hardware.arms import Device, Values, connect
from labwright_bridge.hardware.rig import (
    MAX_PIXELS,
    Arm,
    I2rtSpec,
    LeRobotSpec,
    OpenCvSpec,
    RealSenseSpec,
    Rig,
    RigError,
    is_size,
    read_rig,
)

if TYPE_CHECKING:
    from labwright_bridge.hardware.cameras import Feed

TICK_S = 0.02
# A tick may pass the speed limit by this factor, so that the host's rounding is not refused.
SPEED_MARGIN = 1.05
# The host starts from its own reading of the joints, which may differ from ours by so many radians.
START_SLACK = 0.03

_MODULES = {
    I2rtSpec: ["i2rt"],
    LeRobotSpec: ["lerobot"],
    RealSenseSpec: ["pyrealsense2", "cv2"],
    OpenCvSpec: ["cv2"],
}
_PACKAGES = {"i2rt": "I2RT's i2rt", "cv2": "opencv-python-headless"}


class Hardware(Backend):
    name = "hardware"
    real = True

    def __init__(self, setting: str) -> None:
        """Does nothing that can fail, so that each mistake is told in a reply."""
        self._setting = setting
        self._feeds: dict[str, Feed] = {}
        # Each with the arms that it drives.
        self._devices: list[tuple[Device, list[Arm]]] = []
        # Held around each use of a device, since `stop` comes from another thread.
        self._lock = threading.Lock()
        # None until the first reset.
        self._motion: bool | None = None
        self._stopped = False
        self._started = 0.0
        # For each arm, its joints and gripper: this episode's last tick, and the last one not held.
        self._last: list[list[float]] | None = None
        self._unheld: list[list[float]] | None = None

    @cached_property
    def _rig(self) -> Rig:
        setting = json.loads(self._setting)
        return read_rig(setting["rig"], Path(setting["folder"]))

    def versions(self) -> dict[str, str]:
        rig = self._rig
        devices = [arm.device for arm in rig.arms] + [camera.device for camera in rig.cameras]
        versions = {"rig": hashlib.sha256(repr(rig).encode()).hexdigest()[:16]}
        packages = metadata.packages_distributions()
        for module in sorted({module for device in devices for module in _MODULES[type(device)]}):
            if find_spec(module) is None:
                raise RigError(
                    f"this rig needs {_PACKAGES.get(module, module)}: install it, or name a Python "
                    "that has it with --bridge-python"
                )
            found = packages.get(module)
            versions[module] = metadata.version(found[0]) if found else "unknown"
        return versions

    def reset(self, start: Message) -> None:
        motion = start.get("motion") is True
        if self._motion not in (None, motion):
            raise RefusedError("a bridge keeps the `motion` with which it connected")
        self._stopped, self._last = False, None
        # The cameras come first, so that a mistake in one is found before a motor has power.
        self._open_cameras()
        self._motion = motion
        for arm in self._rig.arms:
            if not any(arm in arms for _, arms in self._devices):
                arms = [other for other in self._rig.arms if other.device == arm.device]
                keys = [key for other in arms for key in other.keys]
                self._devices.append((connect(arm.device, keys, motion), arms))
        self._started = time.monotonic()

    def describe(self) -> Message:
        return {
            "arms": [arm.description for arm in self._rig.arms],
            "cameras": [camera.description for camera in self._rig.cameras],
        }

    def state(self) -> Message:
        with self._lock:
            arms = self._measure()
        return {"seconds": time.monotonic() - self._started, "arms": arms}

    def execute(self, ticks: list[list[float]]) -> None:
        if not self._motion:
            raise RefusedError("motion is off: allow it with --allow-motion")
        if len(ticks) != 1:
            raise RefusedError(f"a real arm takes one tick at a time, not {len(ticks)}")
        targets = _split(ticks[0], self._rig.arms)
        with self._lock:
            if self._stopped:
                raise RefusedError("the arm was stopped, and stays so until the next reset")
            slack = 0.0 if self._last else START_SLACK
            origins = self._last or [arm["joints"] for arm in self._measure()]
            for arm, origin, target in zip(self._rig.arms, origins, targets, strict=True):
                _check_speed(arm, origin, target, slack)
            self._last = self._unheld = targets
            for device, arms in self._devices:
                values: Values = {}
                for arm in arms:
                    values |= _values(arm, targets[self._rig.arms.index(arm)])
                device.send(values)

    def capture(self, camera: str, size: list[int], channels: list[str]) -> Shot:
        cameras = {own.name: own for own in self._rig.cameras}
        if camera not in cameras:
            raise RefusedError(f"no camera is called `{camera}`; there are {list(cameras)}")
        offered = ("color", "depth") if cameras[camera].description["depth"] else ("color",)
        for channel in channels:
            if channel not in offered:
                raise RefusedError(f"camera `{camera}` gives no {channel}")
        if not is_size(size):
            raise RefusedError(f"a picture is 1 to {MAX_PIXELS} pixels each way, not {size}")
        if camera not in self._feeds:
            raise RefusedError("the cameras are opened by a reset")
        from labwright_bridge.hardware.cameras import shoot

        return shoot(self._feeds[camera].frame(), size, channels)

    def stop(self) -> None:
        self._stopped = True
        with self._lock:
            # Holding twice would let the arm sink, since it rests a little below its target.
            targets, self._unheld = self._unheld, None
            if targets:
                _try_each(partial(self._hold, *driven, targets) for driven in self._devices)

    def close(self) -> None:
        with self._lock:
            _try_each(device.close for device, _ in self._devices)
        _try_each(feed.close for feed in self._feeds.values())

    def _open_cameras(self) -> None:
        for camera in self._rig.cameras:
            # A rig without cameras needs no OpenCV.
            from labwright_bridge.hardware.cameras import OPENING_S, Feed

            if camera.name not in self._feeds or self._feeds[camera.name].ended:
                self._feeds[camera.name] = Feed(camera)
            try:
                self._feeds[camera.name].frame(OPENING_S)
            except RefusedError as error:
                raise RigError(str(error)) from None

    def _measure(self) -> list[Message]:
        states = []
        for device, arms in self._devices:
            values = device.read()
            states += [_state(arm, values) for arm in arms]
        if len(states) != len(self._rig.arms):
            raise RefusedError("the arms are connected by a reset")
        return states

    def _hold(self, device: Device, arms: list[Arm], targets: list[list[float]]) -> None:
        measured = device.read()
        values: Values = {}
        for arm in arms:
            # The fingers keep their target: at their measured opening they would not squeeze.
            grip = targets[self._rig.arms.index(arm)][-1]
            values |= _values(arm, [*_state(arm, measured)["joints"], grip])
        device.hold(values)


def _split(tick: list[float], arms: list[Arm]) -> list[list[float]]:
    count = sum(len(arm.joints) + 1 for arm in arms)
    if len(tick) != count or not all(type(it) in (int, float) and math.isfinite(it) for it in tick):
        raise RefusedError(f"a tick is {count} finite numbers")
    values = iter(tick)
    return [[next(values) for _ in range(len(arm.joints) + 1)] for arm in arms]


def _check_speed(arm: Arm, origin: list[float], target: list[float], slack: float) -> None:
    limit = arm.description["joint_speed"]
    for index in range(len(arm.joints)):
        step = abs(target[index] - origin[index])
        if step > limit * TICK_S * SPEED_MARGIN + slack:
            raise RefusedError(
                f"joint {index + 1} would turn at {step / TICK_S:.3g} rad/s, "
                f"and `joint_speed` is {limit:g}"
            )


def _values(arm: Arm, target: list[float]) -> Values:
    *joints, grip = target
    values = {axis.key: axis.its(joint) for axis, joint in zip(arm.joints, joints, strict=True)}
    if arm.gripper:
        values[arm.gripper.key] = arm.gripper.its(_clamp(grip))
    return values


def _state(arm: Arm, values: Values) -> Message:
    if not all(math.isfinite(values[key]) for key in arm.keys):
        raise ValueError(f"the arm's reading is not finite: {values}")
    state: Message = {
        "joints": [axis.ours(values[axis.key]) for axis in arm.joints],
        "gripper": _clamp(arm.gripper.ours(values[arm.gripper.key])) if arm.gripper else 0.0,
    }
    for field, suffix in (("joint_speeds", ".vel"), ("torques", ".torque")):
        scales = {axis.key.removesuffix(".pos") + suffix: axis.scale for axis in arm.joints}
        if scales.keys() <= values.keys():
            state[field] = [values[key] * scale for key, scale in scales.items()]
    return state


def _clamp(grip: float) -> float:
    return min(max(grip, 0.0), 1.0)


def _try_each(actions: Iterable[Callable[[], None]]) -> None:
    """One device's fault must not keep another from being stopped."""
    for action in actions:
        try:
            action()
        except Exception:  # noqa: BLE001
            traceback.print_exc()
