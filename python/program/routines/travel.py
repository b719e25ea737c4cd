"""What stands on the bench, and the ways over it."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from library import ARMS, UP, Arm, NoRouteError, Pose, Route, Thing, Vec, first_of, towards

# All that has been seen, each where it is believed to be.
BENCH: list[Thing] = []
# Degrees from the way that leads straight out from the arm, the easiest first.
HEADINGS = (0, 30, -30, 60, -60, 90, -90)
HEADROOM = 0.025

# Lengthens a route by what a later stage will do, to show that it can be done.
Way = Callable[[Route], object]


def start(arm: Arm = ARMS[0]) -> Route:
    return arm.route(BENCH)


def around(point: Vec, margin: float = 0.02) -> list[Thing]:
    """The things whose boxes are that near it, as seen from above."""
    return [own for own in BENCH if gap(own, point) < margin]


def gap(thing: Thing, point: Vec) -> float:
    off = point - thing.centre
    along = abs(off.dot(towards(thing.yaw))) - thing.length / 2
    across = abs(off.dot(towards(thing.yaw + 90))) - thing.width / 2
    return Vec(max(along, 0), max(across, 0)).distance(Vec(0, 0))


def over_to(route: Route, end: Pose, touch: Sequence[Thing] = ()) -> Route:
    """Up, round the base over all that is on the way, and down."""
    here, hold = route.pose, route.hold
    hang = hold.grasp.at.z - hold.thing.foot if hold else 0.01
    girth = hold.thing.length / 2 + hold.grasp.at.distance(hold.thing.centre) if hold else 0.0
    way = _arc(route.arm, here.at, end.at)
    others = [own for own in BENCH if not hold or own is not hold.thing]
    gaps = [(min(gap(own, at) for at in way) - girth, own.top) for own in others]
    skylines = [max((top for gap, top in gaps if gap < lane), default=0) for lane in (0.1, 0.015)]
    heights = [own + hang + HEADROOM for own in skylines]
    # A load is held to what it would hit, as its lower end may not have been seen.
    heights += [max(heights) + 0.06] + ([] if hold else [0.0])

    def fly(z: float) -> Route:
        up, over = here.at_height(max(z, here.at.z)), end.at_height(max(z, end.at.z))
        flown = route.to(up, around(here.at, 0.02 + girth)) if z > here.at.z + 0.001 else route
        flown = flown.to(over, curved=True)
        return flown.to(end, touch) if z > end.at.z + 0.001 else flown

    return first_of(dict.fromkeys(heights), fly)


def back_off(arm: Arm, metres: float = 0.06) -> None:
    """Along the fingers. Where it is too far out to rise so much, it then leans back."""
    pose = arm.pose
    shares = (1, 0.6, 0.3, 0.15)
    first_of(shares, lambda own: start(arm).to(pose.backed(own * metres), checked=False)).run()
    if arm.pose.at.z < pose.backed(0.9 * metres).at.z - 0.001:
        out = towards(arm.bearing(pose.at))
        leant = pose.backed(metres).moved(out * -0.04).turned(-25, UP.cross(out))
        with suppress(NoRouteError):
            start(arm).to(leant, around(pose.at)).run()


def unwind(arm: Arm) -> None:
    """Up, and to its home posture at this bearing: many moves can leave a joint at its limit."""
    here = arm.pose
    low, high = arm.ranges[0]
    bearing = math.radians(wrapped(arm.bearing(here.at) - arm.mount.direction(Vec(1, 0)).heading))
    posture = [min(max(bearing, low), high), *arm.home[1:]]

    def attempt(rise: float) -> None:
        start(arm).to(here.moved(UP * rise), around(here.at)).run_to_joints(posture)

    first_of((0.15, 0.25, 0.08, 0.0), attempt)


def wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def nearest_first(arm: Arm, at: Vec, headings: Sequence[float]) -> list[float]:
    """The least twist of the wrist first."""
    return sorted(headings, key=lambda own: abs(wrapped(own - arm.bearing(at))))


def _arc(arm: Arm, here: Vec, there: Vec) -> list[Vec]:
    foot = arm.mount.at
    near, far, first = here.distance(foot), there.distance(foot), arm.bearing(here)
    turn = wrapped(arm.bearing(there) - first)
    shares = [own / 16 for own in range(17)]
    return [foot + towards(first + turn * own) * (near + (far - near) * own) for own in shares]
