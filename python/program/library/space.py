"""Points and poses."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

Quaternion = tuple[float, float, float, float]


class Vec(NamedTuple):
    x: float
    y: float
    z: float = 0.0

    def __add__(self, other: Vec) -> Vec:  # type: ignore[override]
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vec) -> Vec:
        return self + other * -1

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vec) -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vec) -> Vec:
        x, y, z = other
        return Vec(self.y * z - self.z * y, self.z * x - self.x * z, self.x * y - self.y * x)

    def at_height(self, z: float) -> Vec:
        return Vec(self.x, self.y, z)

    def distance(self, other: Vec) -> float:
        """As seen from above."""
        return math.hypot(self.x - other.x, self.y - other.y)

    @property
    def heading(self) -> float:
        return math.degrees(math.atan2(self.y, self.x))


UP = Vec(0, 0, 1)


def towards(heading: float) -> Vec:
    """A level direction: 0 is along x, and 90 along y."""
    return Vec(math.cos(math.radians(heading)), math.sin(math.radians(heading)))


class Pose(NamedTuple):
    """Of the grasp point. Its z leaves the fingers, and the jaws travel along its y."""

    at: Vec
    # w, x, y and z.
    rotation: Quaternion

    @staticmethod
    def facing(at: Vec, heading: float, lean: float = 0.0, roll: float = 0.0) -> Pose:
        """The fingers lean from straight down towards the heading. Unrolled, the jaws are level."""
        down = Pose(at, (0.0, 1.0, 0.0, 0.0)).turned(roll)
        return down.turned(-lean, Vec(0, 1)).turned(heading)

    @staticmethod
    def of(numbers: Sequence[float]) -> Pose:
        x, y, z, w, i, j, k = numbers
        return Pose(Vec(x, y, z), (w, i, j, k))

    @property
    def numbers(self) -> list[float]:
        return [*self.at, *self.rotation]

    @property
    def heading(self) -> float:
        """Square to the jaws."""
        return self.direction(Vec(0, 1)).heading + 90

    def direction(self, local: Vec) -> Vec:
        w, *axis = self.rotation
        twice = Vec(*axis).cross(local) * 2
        return local + twice * w + Vec(*axis).cross(twice)

    def moved(self, by: Vec) -> Pose:
        return Pose(self.at + by, self.rotation)

    def at_height(self, z: float) -> Pose:
        return Pose(self.at.at_height(z), self.rotation)

    def backed(self, metres: float) -> Pose:
        return self.moved(self.direction(UP) * -metres)

    def turned(self, degrees: float, axis: Vec = UP, about: Vec | None = None) -> Pose:
        """Anticlockwise as seen from the tip of the axis, which goes through `about` or itself."""
        half, pivot = math.radians(degrees) / 2, about or self.at
        w, v = math.cos(half), axis * math.sin(half)
        own_w, own_v = self.rotation[0], Vec(*self.rotation[1:])
        x, y, z = own_v * w + v * own_w + v.cross(own_v)
        at = pivot + Pose(pivot, (w, v.x, v.y, v.z)).direction(self.at - pivot)
        return Pose(at, (w * own_w - v.dot(own_v), x, y, z))
