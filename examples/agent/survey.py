"""Finds the vessels and mats on the bench, from the wrist camera's depth and colour."""

import colorsys
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from link import Array, Picture, StuckError
from scipy import ndimage, optimize

CELL = 0.004
# Above the table, in metres. A mat is lower.
STANDING = 0.008
HUES = {"red": 0, "orange": 30, "yellow": 55, "green": 135, "blue": 215, "purple": 280, "pink": 330}


@dataclass
class Vessel:
    """Heights are from the table."""

    centre: Array
    height: float
    # Each row is a radius and its height, from the base to the lip.
    profile: Array

    @property
    def radius(self) -> float:
        return float(self.profile[:, 0].max())

    def radius_at(self, share: float) -> float:
        return float(np.interp(share * self.height, self.profile[:, 1], self.profile[:, 0]))

    def unlikeness(self, kind: str) -> float:
        """How far its proportions are from that kind's."""
        # The radius at 60% and at 92% of the height, and the height, over the radius low down.
        shapes = {
            "beaker": (1.0, 1.0, 2.8),
            "bottle": (1.0, 0.55, 4.8),
            "cylinder": (1.0, 1.0, 14.0),
            "flask": (0.6, 0.4, 3.6),
        }
        if kind not in shapes:
            raise StuckError(f"this agent does not know a {kind}")
        middle, top, tall = shapes[kind]
        low = self.radius_at(0.25)
        slenderness = abs(np.log(self.height / low / tall))
        taper = abs(self.radius_at(0.6) / low - middle) + abs(self.radius_at(0.92) / low - top)
        return float(taper + 0.2 * slenderness)

    def hides(self, eye: Array, point: Array, margin: float) -> bool:
        line = np.linspace(point, eye, 200)
        near = np.linalg.norm(line[:, :2] - self.centre, axis=1) < self.radius + margin
        return bool((near & (line[:, 2] < self.height + margin)).any())


class Survey:
    def __init__(self, pictures: list[Picture], table_z: float) -> None:
        clouds = [_cloud(own) for own in pictures]
        points, colours = (np.concatenate(own) for own in zip(*clouds, strict=True))
        points[:, 2] -= table_z
        radius = np.hypot(points[:, 0], points[:, 1])
        kept = (radius > 0.17) & (radius < 0.86) & (points[:, 2] > -0.01) & (points[:, 2] < 0.33)
        self._points, self._colours = points[kept], colours[kept]

    @cached_property
    def vessels(self) -> list[Vessel]:
        standing = self._points[self._points[:, 2] > STANDING]
        return [_vessel(own) for own in _clumps(standing) if np.quantile(own[:, 2], 0.9) > 0.02]

    def tops(self) -> list[tuple[Array, Array]]:
        """The points and the colours of the flat top of each thing that stands."""
        rows = np.hstack([self._points, self._colours])[self._points[:, 2] > STANDING]
        tops = [own[own[:, 2] > np.quantile(own[:, 2], 0.9) - 0.003] for own in _clumps(rows)]
        return [(own[:, :3], own[:, 3:]) for own in tops]

    def likeliest(self, kind: str) -> list[Vessel]:
        if not self.vessels:
            raise StuckError("no vessel is in sight")
        return sorted(self.vessels, key=lambda own: own.unlikeness(kind))

    def mat(self, colour: str) -> Array:
        """The middle of its top."""
        if colour not in HUES:
            raise StuckError(f"this agent does not know the colour {colour}")
        flat = self._points[:, 2] < STANDING
        points, colours = self._points[flat][::3], self._colours[flat][::3] / 255
        hue, saturation, _ = np.vectorize(colorsys.rgb_to_hsv)(*colours.T)
        off = np.abs((360 * hue - HUES[colour] + 180) % 360 - 180)
        patches = _clumps(points[(off < 28) & (saturation > 0.42)])
        if not patches:
            raise StuckError(f"no {colour} mat is in sight")
        patch = max(patches, key=len)
        low, high = np.quantile(patch[:, :2], [0.002, 0.998], axis=0)
        return np.append((low + high) / 2, np.median(patch[:, 2]))


def paper_on(vessel: Vessel, picture: Picture) -> int:
    """How many of its pixels are white, as a label is."""
    middle = np.append(vessel.centre, vessel.height / 3)
    return int((picture.rgb[picture.around(middle, vessel.radius)].min(axis=1) > 205).sum())


def _cloud(picture: Picture) -> tuple[Array, Array]:
    assert picture.depth is not None
    # What is nearer is the fingers.
    rows, columns = np.nonzero(picture.depth > 0.16)
    points = picture.eye + picture.rays(rows, columns) * picture.depth[rows, columns, None]
    return points, picture.rgb[rows, columns]


def _clumps(points: Array) -> list[Array]:
    """Those that touch, as seen from above."""
    cells = tuple(((points[:, :2] + 1) / CELL).astype(int).T)
    grid = np.zeros((int(2 / CELL),) * 2, int)
    np.add.at(grid, cells, 1)
    labels = ndimage.label(ndimage.binary_dilation(grid > 0, iterations=2))[0][cells]
    return [points[labels == own] for own in np.flatnonzero(np.bincount(labels) > 150)]


def _vessel(points: Array) -> Vessel:
    """Fits an upright surface of revolution. Some points are of what is inside it."""
    height = float(np.quantile(points[:, 2], 0.995))
    heights = np.linspace(0.1, 0.95, 18) * height
    band = np.abs(points[:, 2, None] - heights).argmin(axis=1)
    bands = [own for own in range(len(heights)) if (band == own).sum() > 5]

    def radii(centre: Array) -> tuple[Array, Array]:
        distance = np.linalg.norm(points[:, :2] - centre, axis=1)
        return distance, np.array([np.quantile(distance[band == own], 0.75) for own in bands])

    def misfit(centre: Array) -> Array:
        distance, each = radii(centre)
        return np.asarray(distance - np.interp(points[:, 2], heights[bands], each))

    rim = points[points[:, 2] > height - 0.004, :2]
    start = (rim.min(axis=0) + rim.max(axis=0)) / 2
    centre = optimize.least_squares(misfit, start, loss="cauchy", f_scale=0.0005, x_scale=0.001).x
    return Vessel(centre, height, np.stack([radii(centre)[1], heights[bands]], axis=1))
