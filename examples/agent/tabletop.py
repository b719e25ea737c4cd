"""Lifts one thing, or puts it on or in another, on the tables of robosuite and LIBERO."""

from dataclasses import dataclass

import numpy as np
from arm import Arm, Pose
from link import Array, Picture, StuckError

# The channel that stands out in each colour.
CHANNELS = {"red": 0, "green": 1, "blue": 2}
# In metres: the widest that the fingers go round, and how far below its top a thing is held.
WIDEST = 0.072
BITE = 0.022


@dataclass
class Thing:
    """Heights are from the table."""

    centre: Array
    top: float
    # The heading at which the jaws span it most narrowly, and that span.
    heading: float
    width: float


def lift(arm: Arm, name: str) -> str:
    _take(arm, _find(name, _look(arm), arm.table_z), 0.2)
    return f"the {name} is in the air"


def put(arm: Arm, name: str, place: str) -> str:
    pictures = _look(arm)
    thing, goal = (_find(own, pictures, arm.table_z) for own in (name, place))
    grasp = _take(arm, thing, max(goal.top, 0.1) + thing.top + 0.04)
    down = grasp.moved(np.append(goal.centre - thing.centre, goal.top + 0.004))
    arm.go([down.at_height(arm.pose.at[2]), down])
    arm.link.ask("gripper", action="open")
    arm.go([down.backed(0.1)])
    return f"the {name} is on the {place}"


def _look(arm: Arm) -> list[Picture]:
    """From in front, and from above where the hand was."""
    at = arm.link.ask("state")["ee_pose"]["position"]
    arm.go([Pose(np.array([at["x"], at["y"], 0.36]), 0.0, 0.0)])
    return arm.link.look("front", "wrist")


def _take(arm: Arm, thing: Thing, height: float) -> Pose:
    """Across all of it, or else by its rim."""
    grasp = Pose(np.append(thing.centre, max(thing.top - BITE, 0.012)), thing.heading, 0.0)
    if thing.width > WIDEST:
        grasp = Pose(grasp.at + [0, thing.width / 2 - 0.008, 0], 0.0, 0.0)
    arm.go([grasp.at_height(max(height, thing.top + 0.1)), grasp])
    if arm.link.ask("gripper", action="close")["width_m"] < 0.002:
        raise StuckError("the fingers closed on nothing")
    arm.go([grasp.at_height(height)])
    return grasp


def _find(name: str, pictures: list[Picture], table_z: float) -> Thing:
    clouds = []
    for own in pictures:
        assert own.depth is not None
        rows, columns = np.nonzero(_pixels(name, own) & (own.depth > 0))
        clouds.append(own.eye + own.rays(rows, columns) * own.depth[rows, columns, None])
    points = np.concatenate(clouds) - [0, 0, table_z]
    if len(points) < 30:
        raise StuckError(f"no {name} is in sight")
    headings = np.radians(np.arange(-90, 90))
    jaws = np.stack([-np.sin(headings), np.cos(headings)])
    ends = np.quantile(points[:, :2] @ jaws, [0.002, 0.998], axis=0)
    # Of spans that are much alike, the one that needs least turning.
    best = int((np.ptp(ends, axis=0) + 0.003 * np.abs(headings)).argmin())
    centre = sum(jaws[:, own] * ends[:, own].mean() for own in (best, (best + 90) % 180))
    top = float(np.quantile(points[:, 2], 0.99))
    return Thing(centre, top, float(np.degrees(headings[best])), float(np.ptp(ends[:, best])))


def _pixels(name: str, picture: Picture) -> Array:
    """By its mask if there are masks, and otherwise by its colour."""
    if picture.masks is not None:
        alike = [at for at, own in enumerate(picture.names, 1) if name in own]
        return np.isin(picture.masks, alike[:1])
    colour = name.split()[0]
    if colour not in CHANNELS:
        raise StuckError(f"this agent knows the {name} only with --perception masks")
    levels = picture.rgb.astype(float)
    others = np.delete(levels, CHANNELS[colour], axis=2).max(axis=2)
    return np.asarray(levels[..., CHANNELS[colour]] > 1.4 * others + 10)
