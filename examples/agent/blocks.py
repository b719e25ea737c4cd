"""Builds a pyramid from three cubes of one colour and three of another."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from arm import Arm, Pose, arc, bearing
from link import Array, StuckError
from PIL import Image
from scipy import ndimage
from survey import Survey

# In metres: between neighbours, and from the bench to the grasp point on the way.
SEAM = 0.005
TRAVEL = 0.13


@dataclass
class Cube:
    centre: Array
    # Of one of its sides, in degrees.
    heading: float
    side: float
    is_vivid: bool


def pyramid(arm: Arm) -> str:
    cubes = _cubes(arm.survey())
    if len(cubes) != 6 or sum(own.is_vivid for own in cubes) != 3:
        raise StuckError(f"{len(cubes)} cubes are in sight, and not three of each of two colours")
    vivid_below = _is_vivid_below()
    cubes.sort(key=lambda own: own.is_vivid != vivid_below)
    side = float(np.median([own.side for own in cubes]))
    middle = _site(cubes)
    slots = [(0, -1.0), (0, 0.0), (0, 1.0), (1, -0.5), (1, 0.5), (2, 0.0)]
    for cube, (row, along) in zip(cubes, slots, strict=True):
        place = np.append(middle + [0, along * (side + SEAM)], (row + 0.5) * side + 0.0005)
        _carry(arm, cube, place)
    arm.go([arm.pose.at_height(0.24)])
    return "the pyramid is built"


def _is_vivid(colours: Array) -> Array:
    """Much bluer than it is red. No bench is."""
    red, _, blue = np.moveaxis(colours.astype(float), -1, 0)
    return np.asarray(blue - red > 0.33 * blue + 10)


def _is_vivid_below() -> bool:
    """In the goal's picture, a row of three is far wider than it is high."""
    picture = np.asarray(Image.open("goal/goal.png").convert("RGB"))
    # The room behind has blues of its own, but darker or paler.
    vivid = _is_vivid(picture) & (picture[..., 2] > 170)
    # Seams and shaded faces lie between the blocks.
    patches, count = ndimage.label(ndimage.maximum_filter(vivid, 61))
    if count == 0:
        raise StuckError("the goal has no colour that this agent knows")
    rows, columns = np.nonzero(vivid & (patches == np.bincount(patches[vivid]).argmax()))
    return bool(np.ptp(columns) > 1.4 * np.ptp(rows))


def _cubes(survey: Survey) -> list[Cube]:
    cubes = []
    for points, colours in survey.tops():
        # The smallest box round a square is square to it.
        degrees = np.arange(0, 90, 0.5)
        axes = np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        across = np.stack([-axes[1], axes[0]])
        ends = [np.quantile(points[:, :2] @ own, [0.003, 0.997], axis=0) for own in (axes, across)]
        best = int((np.ptp(ends[0], axis=0) * np.ptp(ends[1], axis=0)).argmin())
        centre = axes[:, best] * ends[0][:, best].mean() + across[:, best] * ends[1][:, best].mean()
        side, is_vivid = float(np.median(points[:, 2])), bool(_is_vivid(colours).mean() > 0.5)
        cubes.append(Cube(centre, float(degrees[best]), side, is_vivid))
    return cubes


def _site(cubes: list[Cube]) -> Array:
    """The middle of a row along y that has most room round it."""

    def room(middle: Array) -> float:
        row = middle + np.array([[0, -0.055], [0, 0], [0, 0.055]])
        return float(min(np.linalg.norm(row - own.centre, axis=1).min() for own in cubes))

    angles = np.radians(np.arange(-90, 91, 5))
    return max(0.33 * np.stack([np.cos(angles), np.sin(angles)], axis=1), key=room)


def _carry(arm: Arm, cube: Cube, place: Array) -> None:
    """The jaws come down across the row, so that they miss the neighbours."""
    joints, height = arm.joints(), max(TRAVEL, place[2] + 0.06)

    def twist(headings: tuple[float, float]) -> float:
        return abs(headings[0] - bearing(cube.centre)) + abs(headings[1] - bearing(place))

    ways = product([cube.heading + 90 * turn for turn in range(-3, 3)], [90.0, -90.0])
    for taking, leaving in sorted(ways, key=twist)[:6]:
        grasp = Pose(np.append(cube.centre, cube.side / 2), taking, 0.0)
        down = Pose(place, leaving, 0.0)
        reach = [*arc(arm.pose, grasp.at_height(height)), grasp]
        carry = [
            grasp.at_height(height),
            *arc(grasp.at_height(height), down.at_height(height)),
            down,
        ]
        if arm.rehearse(reach + carry, joints):
            arm.go(reach)
            if arm.link.ask("gripper", action="close")["width_m"] < 0.8 * cube.side:
                raise StuckError("the fingers closed on nothing")
            arm.go(carry)
            arm.link.ask("gripper", action="open")
            arm.go([down.at_height(height)])
            return
    raise StuckError("no way was found to carry a cube")
