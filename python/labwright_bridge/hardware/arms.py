"""Drivers for arms. Each imports its library only when it connects."""

import dataclasses
import importlib
import math
import pkgutil
from typing import Any, Protocol

from labwright_bridge.hardware.rig import YAM_GRIPPER, YAM_JOINTS, I2rtSpec, LeRobotSpec, RigError

# By key, in the device's own units.
Values = dict[str, float]


class Device(Protocol):
    def read(self) -> Values:
        """Positions, and perhaps `NAME.vel` and `NAME.torque` beside `NAME.pos`."""

    def send(self, targets: Values) -> None: ...

    def hold(self, targets: Values) -> None:
        """Stays at these targets, which are where the arm is."""

    def close(self) -> None: ...


def connect(spec: I2rtSpec | LeRobotSpec, keys: list[str], motion: bool) -> Device:
    return Yam(spec, motion) if isinstance(spec, I2rtSpec) else LeRobot(spec, keys)


class Yam:
    """A YAM, through I2RT's `i2rt`."""

    def __init__(self, spec: I2rtSpec, motion: bool) -> None:
        import numpy as np
        from i2rt.robots.get_robot import get_yam_robot
        from i2rt.robots.utils import GripperType

        # Without limits, the library finds them by driving the jaws to both ends. It also moves
        # the jaws into any limits that it is given, so these lie beyond the motor's reach.
        self._jaws_known = motion or spec.sim
        limits = None if self._jaws_known else np.array([-8 * math.pi, 8 * math.pi])
        self._array = np.array
        self._sim = spec.sim
        self._robot = get_yam_robot(
            channel=spec.channel,
            gripper_type=GripperType.from_string_name(spec.gripper_type),
            # By default the arm would float, and might drift.
            zero_gravity_mode=False,
            gripper_limits_override=limits,
            sim=spec.sim,
        )

    def read(self) -> Values:
        # After a fault the library goes on giving the last state that it read.
        if not self._sim and not self._robot.motor_chain.running:
            raise ConnectionError("the YAM's motors have stopped answering, or report a fault")
        seen = self._robot.get_observations()
        values = {YAM_GRIPPER: float(seen["gripper_pos"][0]) if self._jaws_known else 1.0}
        for suffix, field in (
            (".pos", "joint_pos"),
            (".vel", "joint_vel"),
            (".torque", "joint_eff"),
        ):
            for key, value in zip(YAM_JOINTS, seen[field], strict=True):
                values[key.replace(".pos", suffix)] = float(value)
        return values

    def send(self, targets: Values) -> None:
        keys = (*YAM_JOINTS, YAM_GRIPPER)
        self._robot.command_joint_pos(self._array([targets[key] for key in keys], dtype=float))

    hold = send

    def close(self) -> None:
        self._robot.close()


class LeRobot:
    """Any of LeRobot's robots that takes joint positions."""

    def __init__(self, spec: LeRobotSpec, keys: list[str]) -> None:
        from lerobot.robots import make_robot_from_config

        robot = self._robot = make_robot_from_config(_lerobot_config(spec))
        offered = [key for key in robot.action_features if key in robot.observation_features]
        for key in keys:
            if key not in offered:
                raise RigError(f"{spec.type} has no `{key}`; its keys are {', '.join(offered)}")
        # A robot may want every key in each action. Other joints stay, and wheels stand still.
        others = [key for key in robot.action_features if key not in keys]
        for key in others:
            if not key.endswith((".vel", ".torque")) and not (
                key.endswith(".pos") and key in offered
            ):
                raise RigError(f"{spec.type} wants `{key}`, and no value is known to keep it still")
        self._keys = keys
        # Calibrating would wait for a keyboard, and have a person swing the arm about.
        robot.connect(calibrate=False)
        try:
            if not robot.is_calibrated:
                raise RigError(
                    f"{spec.type} is not calibrated: run lerobot-calibrate with its `id`"
                )
            seen = robot.get_observation()
            self._rest = {key: float(seen[key]) if key.endswith(".pos") else 0.0 for key in others}
        except BaseException:
            robot.disconnect()
            raise

    def read(self) -> Values:
        seen = self._robot.get_observation()
        return {key: float(seen[key]) for key in self._keys}

    def send(self, targets: Values) -> None:
        self._robot.send_action({**self._rest, **targets})

    def hold(self, targets: Values) -> None:
        if getattr(self._robot, "supports_command_hold", False):
            self._robot.hold()
        else:
            self.send(targets)

    def close(self) -> None:
        self._robot.disconnect()


def _lerobot_config(spec: LeRobotSpec) -> Any:  # noqa: ANN401
    import draccus

    kind = _lerobot_config_class(spec.type)
    fields = dict(spec.config)
    if "disable_torque_on_disconnect" in {field.name for field in dataclasses.fields(kind)}:
        # By default the arm would fall when the bridge exits.
        fields.setdefault("disable_torque_on_disconnect", False)
    try:
        config = draccus.decode(kind, fields)
    except Exception as error:
        raise RigError(f"`config` does not fit {spec.type}: {error}") from error
    degrees = getattr(config, "use_degrees", None)
    if degrees is not None and degrees != (spec.units == "degrees"):
        raise RigError(f"`units` is {spec.units}, but `config.use_degrees` is {degrees}".lower())
    return config


def _lerobot_config_class(name: str) -> Any:  # noqa: ANN401
    from lerobot import robots
    from lerobot.utils.import_utils import register_third_party_plugins

    register_third_party_plugins()
    known = robots.RobotConfig.get_known_choices
    # A built-in type is registered only once its package is imported.
    broken = ""
    for module in pkgutil.iter_modules(robots.__path__, "lerobot.robots."):
        if module.ispkg and name not in known():
            try:
                importlib.import_module(module.name)
            except ImportError as error:
                broken += f"; {module.name} could not be imported ({error})"
    if name not in known():
        raise RigError(f"`type` must be one of {', '.join(sorted(known()))}, not {name!r}{broken}")
    return known()[name]
