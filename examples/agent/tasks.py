"""Placing and pouring."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from arm import Arm, Pose, arc, bearing, is_clear
from level import Gauge
from link import Array, Picture, StuckError
from survey import Vessel, paper_on

# Degrees from the way that leads straight out from the arm.
HEADINGS = (0, 30, -30, 60, -60, 90, -90)
POURING_LEAN = 64.0
# The tilts, in degrees, at which a bottle is not yet pouring, and at which it is empty.
DRY, DRAINED = 40.0, 115.0
# No bottle gives more than this many millilitres for a degree.
STEEPEST = 13.0


def place(arm: Arm, kind: str, colour: str) -> str:
    survey = arm.survey()
    vessel, *others = survey.likeliest(kind)
    mat, joints = survey.mat(colour), arm.joints()
    for lean, heading in product((0.0, 25.0, 45.0, 60.0), HEADINGS):
        grasp = Pose(
            np.append(vessel.centre, vessel.height - 0.02), bearing(vessel.centre) + heading, lean
        )
        down = Pose(mat + [0, 0, grasp.at[2] + 0.001], bearing(mat) + heading, lean)
        reach = _reach(arm.pose, grasp, survey.vessels)
        carry = [*_carry(grasp, down, vessel, others), down]
        leave = [down.backed(0.07)]
        route = reach + carry + leave
        if is_clear(route, others) and arm.rehearse(route, joints):
            _take(arm, reach)
            arm.go(carry)
            arm.link.ask("gripper", action="open")
            arm.go(leave)
            return f"the {kind} is on the {colour} mat"
    raise StuckError(f"no way was found to carry the {kind}")


@dataclass
class Tipping:
    """A bottle tips away from the hand, with its lip as low over the beaker as is safe."""

    bottle: Vessel
    beaker: Vessel
    grip_height: float
    heading: float

    def pose(self, degrees: float) -> Pose:
        sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        lip = np.array([self.bottle.radius_at(1.0), self.bottle.height])

        def from_lip(points: Array) -> Array:
            return np.asarray((points - lip) @ [[cosine, -sine], [sine, cosine]])

        # The stream carries forward, so the lip stays short of the middle.
        short = 0.35 * self.beaker.radius
        side = from_lip(np.vstack([[self.bottle.radius, 0], self.bottle.profile, lip]))
        beyond = np.maximum(short - side[:, 0] - self.beaker.radius - 0.01, 0)
        floors = np.maximum(self.beaker.height - beyond, 0)
        lip_z = (floors + 0.008 - side[:, 1]).max()
        ahead, above = from_lip(np.array([0, self.grip_height]))
        forward = np.array([np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))])
        at = np.append(self.beaker.centre + forward * (ahead - short), lip_z + above)
        return Pose(at, self.heading, POURING_LEAN - degrees)

    def route(self, first: float, last: float) -> list[Pose]:
        count = int(abs(last - first) / 12) + 1
        return [self.pose(own) for own in np.linspace(first, last, count + 1)[1:]]

    def shows_to(self, camera: Picture, others: list[Vessel]) -> bool:
        """Whether the camera looks across the pour, with nothing before or behind the beaker."""
        sight = self.beaker.centre - camera.eye[:2]
        across = abs(np.sin(np.radians(bearing(sight) - self.heading)))
        foot = np.append(self.beaker.centre, 0)
        return across > 0.75 and not any(
            own.hides(camera.eye, foot, self.beaker.radius) for own in others
        )


def pour(arm: Arm, millilitres: float) -> str:
    sides = [own for own in ("front", "left", "right") if own in arm.cameras]
    if not sides:
        raise StuckError("this rig has no camera that sees a level from the side")
    views = dict(zip(sides, arm.link.look(*sides), strict=True))
    survey = arm.survey()
    beaker = survey.likeliest("beaker")[0]
    bottles = [own for own in survey.likeliest("bottle") if own.unlikeness("bottle") < 0.4]
    if not bottles:
        raise StuckError("no bottle is in sight")
    # A stock has a label.
    bottle = max(bottles, key=lambda own: paper_on(own, views[sides[0]]))
    others = [own for own in survey.vessels if own is not bottle]
    bystanders = [own for own in others if own is not beaker]
    grip_height, joints = 0.58 * bottle.height, arm.joints()
    for taking, tipping in sorted(product(HEADINGS, HEADINGS), key=lambda own: np.abs(own).sum()):
        grasp = Pose(
            np.append(bottle.centre, grip_height), bearing(bottle.centre) + taking, POURING_LEAN
        )
        tip = Tipping(bottle, beaker, grip_height, bearing(beaker.centre) + tipping)
        camera = next((name for name, own in views.items() if tip.shows_to(own, bystanders)), None)
        reach = _reach(arm.pose, grasp, survey.vessels)
        carry = [*_carry(grasp, tip.pose(0), bottle, others), tip.pose(0)]
        route = reach + carry + tip.route(0, DRAINED - 10)
        if camera and is_clear(route, others) and arm.rehearse(route, joints):
            _take(arm, reach)
            taken = len(arm.trail) - 1
            arm.go(carry + tip.route(0, DRY))
            read = _dose(arm, tip, camera, millilitres)
            arm.retrace(taken)
            arm.link.ask("gripper", action="open")
            arm.retrace(taken - 1)
            return f"the {camera} camera shows {read:.1f} mL in the beaker"
    raise StuckError("no way was found to pour in sight of a camera")


def _dose(arm: Arm, tip: Tipping, camera: str, millilitres: float) -> float:
    """Tips a little and looks, until nearly all has gone in. What is poured cannot be taken back."""
    gauge = Gauge(tip.beaker, arm.link.look(camera)[0])
    tilt, read, slope, dry = DRY, 0.0, STEEPEST, len(arm.trail) - 1
    while read < 0.99 * millilitres and tilt < DRAINED:
        step = float(np.clip(0.5 * (millilitres - read) / slope, 0.02, 2.0))
        tilt += step
        arm.go([tip.pose(tilt)])
        # A thin stream runs on for long.
        arm.link.ask("wait", seconds=15 if read > 0 else 3)
        before, read = read, gauge.millilitres(arm.link.look(camera)[0])
        if before > 0:
            slope = float(np.clip((read - before) / step, 0.6 * slope, STEEPEST))
    arm.retrace(dry, stride=5)
    if read < 0.97 * millilitres:
        raise StuckError(f"the bottle ran out at {read:.1f} mL")
    return read


def _reach(start: Pose, grasp: Pose, vessels: list[Vessel]) -> list[Pose]:
    """Over all that stands, and then in along the fingers."""
    before = grasp.backed(0.08)
    over = before.at_height(max(before.at[2], *(own.height + 0.05 for own in vessels)))
    return [*arc(start, over), before, grasp]


def _take(arm: Arm, reach: list[Pose]) -> None:
    arm.go(reach)
    if arm.link.ask("gripper", action="close", force_n=30)["width_m"] < 0.005:
        raise StuckError("the fingers closed on nothing")


def _carry(start: Pose, end: Pose, load: Vessel, others: list[Vessel]) -> list[Pose]:
    """Up, and round until it is over the end, clearing whatever is on the way."""
    corners = [own.at[:2] for own in [start, *arc(start, end)]]
    way = np.concatenate([np.linspace(a, b, 10) for a, b in pairwise(corners)])
    passed = [
        own.height
        for own in others
        if np.linalg.norm(way - own.centre, axis=1).min() < own.radius + load.radius + 0.1
    ]
    z = max(start.at[2] + max(passed, default=0.0) + 0.03, end.at[2])
    return [start.at_height(z), *arc(start.at_height(z), end.at_height(z))]
