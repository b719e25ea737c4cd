"""A LeRobot plug-in. It adds a robot, and takes the serial port out of LeRobot's own SO follower.

Both log `command` and `close`. The SO follower has the troubles `blocked` and `uncalibrated`.
"""

from dataclasses import dataclass
from unittest.mock import create_autospec

from lerobot.motors import SerialMotorsBus
from lerobot.robots import Robot, RobotConfig
from lerobot.robots.so_follower import so_follower
from mock_bench import log, trouble


def _bus(port, motors, calibration):
    bus = create_autospec(SerialMotorsBus, instance=True)
    bus.motors, bus.is_connected, bus.is_calibrated = motors, False, not trouble("uncalibrated")
    at = dict.fromkeys(motors, 30.0)

    def write(data_name, values):
        assert data_name == "Goal_Position"
        log("command", port=port, values=values)
        if not trouble("blocked"):
            at.update(values)

    def disconnect(disable_torque):
        log("close", port=port, limp=disable_torque)
        bus.is_connected = False

    bus.connect.side_effect = lambda: setattr(bus, "is_connected", True)
    bus.sync_read.side_effect = lambda *_, **__: dict(at)
    bus.sync_write.side_effect = write
    bus.disconnect.side_effect = disconnect
    return bus


so_follower.SerialMotorsBus = _bus


@RobotConfig.register_subclass("cart")
@dataclass
class CartConfig(RobotConfig):
    pass


class Cart(Robot):
    """Two arms of one joint each and a neck, on wheels."""

    config_class, name = CartConfig, "cart"
    observation_features = action_features = dict.fromkeys(
        ["left.pos", "right.pos", "claw.pos", "neck.pos", "x.vel"], float
    )
    is_connected, is_calibrated = False, True

    def connect(self, calibrate=True):
        log("connect")
        self._at, self.is_connected = dict.fromkeys(self.action_features, 50.0), True

    def calibrate(self):
        raise AssertionError

    def configure(self):
        pass

    def get_observation(self):
        return dict(self._at)

    def send_action(self, action):
        log("command", values=action)
        self._at = {key: action[key] for key in self.action_features}
        return action

    def disconnect(self):
        log("close")
        self.is_connected = False
