"""A YAM that is at once where it is told to be.

It starts at MOCK_ARM_START, seven numbers in JSON, or else open and pointing down. It logs
`connect`, `calibrate`, `command` and `close`. Its troubles are `blocked`, when it does not move,
and `fault-CHANNEL`.
"""

import json
import os

import numpy as np
from mock_bench import log, trouble

from i2rt.robots.utils import GripperType


class _MotorChain:
    def __init__(self, channel):
        self._channel = channel

    @property
    def running(self):
        return not trouble(f"fault-{self._channel}")


class _Robot:
    def __init__(self, channel, sim):
        self._channel = channel
        start = os.environ.get("MOCK_ARM_START", "[0, 1.5, 1.2, -1.2708, 0, 0, 1]")
        self._at = np.array(json.loads(start), dtype=float)
        if not sim:
            self.motor_chain = _MotorChain(channel)

    def get_observations(self):
        return {
            "joint_pos": self._at[:6],
            "joint_vel": np.zeros(6),
            "joint_eff": np.full(6, 0.5),
            "gripper_pos": self._at[6:],
            "gripper_vel": np.zeros(1),
            "gripper_eff": np.zeros(1),
        }

    def command_joint_pos(self, joint_pos):
        assert joint_pos.shape == (7,) and joint_pos.dtype == float
        log("command", channel=self._channel, values=joint_pos.tolist())
        if not trouble("blocked"):
            self._at = joint_pos.copy()

    def close(self):
        log("close", channel=self._channel)


def get_yam_robot(
    channel="can0",
    *,
    gripper_type=GripperType.LINEAR_4310,
    zero_gravity_mode=True,
    gripper_limits_override=None,
    sim=False,
):
    assert isinstance(gripper_type, GripperType)
    log("connect", channel=channel, floating=zero_gravity_mode)
    if gripper_limits_override is None and not sim:
        log("calibrate", channel=channel)
    return _Robot(channel, sim)
