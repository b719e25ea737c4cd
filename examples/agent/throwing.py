"""Throws a ball into a bowl with a timed program of the YAM's fourth joint."""

import numpy as np
from arm import Arm, Pose, arc, bearing
from link import StuckError

GRAVITY = 9.81
# From the fourth joint to the grasp point, and the height of the release, in metres.
LEVER, HEIGHT = 0.244, 0.3
RISE_DEGREES = 50.0
# In radians and seconds. The joint speeds up, keeps its speed, and slows down.
ACCELERATION, SPEEDING, CRUISING = 6.0, 0.5, 0.1
# The jaws take a tenth of a second to ease a light grip.
GRIP_N, OPENING_AT = 5.0, 0.46


def throw(arm: Arm) -> str:
    things = sorted(arm.survey().tops(), key=lambda own: np.ptp(own[0][:, 0]))
    if len(things) != 2:
        raise StuckError(f"{len(things)} things are in sight, and not a ball and a bowl")
    ball, bowl = ((own[0].min(axis=0) + own[0].max(axis=0)) / 2 for own in things)
    grasp = Pose(np.append(ball[:2], ball[2] / 2), bearing(ball), 0.0)
    arm.go([*arc(arm.pose, grasp.at_height(0.13)), grasp])
    arm.link.ask("gripper", action="close", force_n=GRIP_N)

    rise = np.radians(RISE_DEGREES)
    along, up = ACCELERATION * SPEEDING * LEVER * np.array([np.cos(rise), np.sin(rise)])
    flight = (up + np.sqrt(up**2 + 2 * GRAVITY * (HEIGHT - bowl[2] / 2))) / GRAVITY
    short = 1 - along * flight / np.hypot(*bowl[:2])
    release = Pose(np.append(short * bowl[:2], HEIGHT), bearing(bowl), RISE_DEGREES)
    arm.go([grasp.at_height(0.13), *arc(grasp.at_height(0.13), release)])
    joints = arm.joints()
    joints[3] -= ACCELERATION * SPEEDING**2 / 2
    arm.link.ask("move_joints", joints=joints)

    times = np.arange(round(50 * (2 * SPEEDING + CRUISING)) + 1) / 50
    ramps = [np.maximum(times - own, 0) ** 2 / 2 for own in (0, SPEEDING, SPEEDING + CRUISING)]
    program = {
        "times_s": times.tolist(),
        "joint_deltas_rad": np.outer(
            ACCELERATION * (ramps[0] - ramps[1] - ramps[2]), np.eye(6)[3]
        ).tolist(),
        "gripper_events": [{"time_s": OPENING_AT, "fraction": 1.0}],
    }
    arm.link.ask("run_program", program=program)
    arm.link.ask("home")
    return "it was thrown"
