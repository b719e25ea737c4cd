"""Moves the hand along routes that it has first checked."""

from dataclasses import dataclass, replace

import numpy as np
from link import Array, Link, Reply
from scipy.spatial.transform import Rotation
from survey import Survey, Vessel

DOWN = Rotation.from_quat([1, 0, 0, 0])
# Balls that cover a hand and its wrist, as x, y, z in the tool's frame and a radius.
HAND = [(0, y, -0.075, 0.035) for y in (-0.07, 0, 0.07)]
HAND += [(0, y, -0.01, 0.014) for y in (-0.045, 0.045)]
HAND += [(0.05, 0, -0.085, 0.03), (0, 0, -0.15, 0.05), (0, 0, -0.21, 0.055)]


@dataclass(frozen=True)
class Pose:
    """The jaws stay level. The hand leans from straight down towards its heading, in degrees."""

    at: Array
    heading: float
    lean: float

    @property
    def rotation(self) -> Rotation:
        return Rotation.from_euler("ZY", [self.heading, -self.lean], degrees=True) * DOWN

    def moved(self, by: Array) -> "Pose":
        return replace(self, at=self.at + by)

    def at_height(self, z: float) -> "Pose":
        return replace(self, at=np.append(self.at[:2], z))

    def backed(self, metres: float) -> "Pose":
        return self.moved(self.rotation.apply([0, 0, -metres]))


def bearing(point: Array) -> float:
    return float(np.degrees(np.arctan2(point[1], point[0])))


def arc(start: Pose, end: Pose) -> list[Pose]:
    """Round the arm's base, in short steps."""
    ends = np.array(
        [
            [np.hypot(*own.at[:2]), bearing(own.at), own.at[2], own.heading, own.lean]
            for own in (start, end)
        ]
    )
    count = int(np.linalg.norm(end.at - start.at) / 0.15) + 1
    return [
        Pose(np.array([r * np.cos(np.radians(a)), r * np.sin(np.radians(a)), z]), heading, lean)
        for r, a, z, heading, lean in np.linspace(ends[0], ends[1], count + 1)[1:]
    ]


class Arm:
    """Its poses have their heights from the table."""

    def __init__(self, link: Link) -> None:
        self.link = link
        status = link.ask("status")
        self.table_z: float = status["table_z"]
        self.cameras: list[str] = status["cameras"]
        # The joints at each pose that it has gone to.
        self.trail: list[list[float]] = []
        is_long = status["clamps"]["r_max"] > 0.8
        lookouts = [
            Pose(np.array([0.48 if is_long else 0.35, 0.0, z]), 0.0, 34.0) for z in (0.4, 0.33)
        ]
        self.pose = lookouts[0 if self.rehearse(lookouts[:1], self.joints()) else 1]

    def survey(self) -> Survey:
        """Looks down on the bench from five sides."""
        self.go([self.pose])
        joints, pictures = self.joints(), []
        for turn in (-1.1, -0.55, 0.55, 1.1, 0.0):
            self.link.ask("move_joints", joints=[joints[0] + turn, *joints[1:]])
            pictures += self.link.look("wrist")
        return Survey(pictures, self.table_z)

    def joints(self) -> list[float]:
        return list(self.link.ask("state")["joints"])

    def rehearse(self, route: list[Pose], joints: list[float]) -> list[float] | None:
        """The joints at the end of a route, if it can be followed from these."""
        for pose in route:
            reply = self.link.ask("reachable", **self._target(pose), from_joints=joints)
            if not reply["reachable"]:
                return None
            joints = reply["joints"]
        return joints

    def go(self, route: list[Pose], seconds_each: float = 1.0) -> None:
        for pose in route:
            reply = self.link.ask("move_ee", **self._target(pose), duration_s=seconds_each)
            self.pose = pose
            self.trail.append(reply["joints"])

    def retrace(self, first: int, stride: int = 1) -> None:
        """Back to that place of the trail, by joints, since a line back may be out of reach."""
        for joints in reversed(self.trail[first:-1:stride]):
            self.link.ask("move_joints", joints=joints, duration_s=1.0)
        del self.trail[first + 1 :]

    def _target(self, pose: Pose) -> Reply:
        at = pose.at + [0, 0, self.table_z]
        return {
            "position": dict(zip("xyz", at.tolist(), strict=True)),
            "rotation": dict(zip("xyzw", pose.rotation.as_quat().tolist(), strict=True)),
        }


def is_clear(route: list[Pose], vessels: list[Vessel]) -> bool:
    """Whether the hand stays off the table and off these."""
    balls = np.array(HAND)
    for pose in route:
        centres = pose.at + pose.rotation.apply(balls[:, :3])
        bottoms = centres[:, 2] - balls[:, 3]
        for own in vessels:
            gaps = np.linalg.norm(centres[:, :2] - own.centre, axis=1) - balls[:, 3] - own.radius
            if ((gaps < 0.01) & (bottoms < own.height + 0.01)).any():
                return False
        if bottoms.min() < 0.005:
            return False
    return True
