"""Wiping, pushing, turning a lever, and work for two arms."""

from itertools import product

from library import (
    ARMS,
    UP,
    Arm,
    EmptyGripError,
    Hold,
    Pose,
    Route,
    Thing,
    Vec,
    first_of,
    together,
    towards,
)

from routines.looking import glance, hover, look_closer, part_of
from routines.parts import whole
from routines.placing import SIDES
from routines.taking import take
from routines.travel import back_off, nearest_first, over_to, start

ARM = ARMS[0]


def wipe(spill: Thing, stride: float = 0.02, press: float = 0.001) -> None:
    """With the tool that the arm has, over each part of it that is still seen, for a few rounds."""
    left: Thing | None = spill
    for again in range(4):
        if left is None:
            return
        spots = _tour(left.points(1500), stride)
        # What is left over is also rubbed round about.
        spots += [spots[-1] + towards(90 * own) * 0.015 for own in range(4) if again]
        over_to(start(), Pose.facing(spots[0].at_height(0.05), 0), [spill]).run()
        ARM.feel(UP * -0.06, 3.0, speed=0.04)
        z = ARM.pose.at.z - press * (1 + again)
        for spot in spots:
            count = int(ARM.pose.at.distance(spot) / 0.01) + 1
            here = ARM.pose.at.at_height(z)
            way = [here + (spot.at_height(z) - here) * (own / count) for own in range(1, count + 1)]
            ARM.trace([Pose.facing(own, 0) for own in way], 0.08 * count)
        ARM.shift(UP * 0.04)
        hover(spill.centre, heights=(0.3, 0.24))
        left = part_of(glance(), spill)


def is_gone(spill: Thing) -> tuple[bool, str]:
    left = part_of(glance(), spill)
    return left is None, f"{left.count if left else 0} points of it are seen"


def drag(thing: Thing, place: Thing, side: str, distance: float = 0.12) -> None:
    """Presses on it with shut fingers, and slides it along the bench to beside something."""
    goal = place.centre + towards(SIDES[side]) * (place.length / 2 + distance)
    at = thing.centre.at_height((thing.floor or thing.top) + 0.025)
    ARM.grip(0)
    over_to(start(), Pose.facing(at, ARM.bearing(at)), [thing]).run()
    ARM.feel(UP * -0.04, 6.0)
    grasp = ARM.pose
    ARM.trace(
        [grasp.moved((goal - at).at_height(0) * (own / 40) - UP * 0.001) for own in range(1, 41)],
        3.0,
    )
    thing.become(thing.carried(grasp, ARM.pose))
    back_off(ARM)


def turn_lever(thing: Thing, degrees: float, depth: float = 0.015) -> None:
    """Pinches the blade that stands highest on it, and turns that anticlockwise."""
    look_closer(thing)
    blade = whole([thing.where(height=(thing.top - 0.012, 9))])
    at = blade.centre - UP * depth

    def reach(heading: float) -> Route:
        route = over_to(
            start()._replace(opening=blade.width + 0.03), Pose.facing(at, heading), [thing]
        )
        route.to(route.pose.turned(degrees), checked=False)
        return route

    route = first_of(nearest_first(ARM, at, [blade.yaw, blade.yaw + 180]), reach)
    ARM.grip(route.opening)
    route.run()
    ARM.grip(0)
    start().to(route.pose.turned(degrees), checked=False).run()
    ARM.grip(route.opening)
    back_off(ARM, 0.1)
    _blades[thing] = blade.yaw


_blades: dict[Thing, float] = {}


def has_turned(thing: Thing) -> tuple[bool, str]:
    seen = part_of(glance(), thing)
    blade = seen and seen.where(height=(thing.top - 0.012, 9))
    if blade is None:
        return False, "its lever is not in sight"
    turn = abs((blade.yaw - _blades[thing] + 90) % 180 - 90)
    return turn > 20, f"its lever is seen to have turned by {turn:.0f}°"


def lift_together(thing: Thing, height: float = 0.16, depth: float = 0.008) -> None:
    """Each arm takes the outer bar of the handle on its side."""
    centre = thing.core()[0]
    for arm in ARMS:
        out = max(
            (thing.yaw, thing.yaw + 180), key=lambda own: towards(own).dot(arm.mount.at - centre)
        )
        bar = whole([thing.where(slabs=[(out, thing.span(out)[1] - 0.014, 9)])])
        reach = thing.span(out)[1] - centre.dot(towards(out)) - 0.009
        _pinch_at(arm, (centre + towards(out) * reach).at_height(bar.top - depth), out + 90, thing)
    together([start(arm).to(arm.pose.moved(UP * height), checked=False) for arm in ARMS], 1.5)


def is_aloft(thing: Thing, height: float = 0.05) -> tuple[bool, str]:
    seen = part_of(glance(), thing) if thing.instance else glance()
    if seen is None:
        return False, "it is not in sight"
    return (
        seen.top > thing.top + height,
        f"its top is seen {1000 * (seen.top - thing.top):.0f} mm higher",
    )


def hand_over(thing: Thing, spacing: float = 0.1, lean: float = 35.0, height: float = 0.22) -> None:
    """The first arm takes it by its head end, and offers the other end to the second."""
    giver, taker = ARMS
    look_closer(thing)
    ends = [
        whole([thing.where(slabs=[(own, thing.span(own)[1] - 0.04, 9)])])
        for own in (thing.yaw, thing.yaw + 180)
    ]
    tail, head = sorted(ends, key=lambda own: own.area)
    shaft = whole([thing.where(ring=(head.centre, 0.085, 9))])
    along = max(
        (shaft.yaw, shaft.yaw + 180), key=lambda own: towards(own).dot(tail.centre - head.centre)
    )
    at = (shaft.centre - towards(along) * (shaft.length / 2 + 0.02)).at_height(
        max(shaft.top / 2, 0.011)
    )
    across = (taker.mount.at - giver.mount.at).heading
    middle = ((giver.mount.at + taker.mount.at) * 0.5).at_height(height)

    def offer(route: Route) -> Route:
        assert route.hold is not None
        pose = route.hold.grasp.turned(across - along)
        return over_to(route, pose._replace(at=middle - towards(across) * (spacing / 2)))

    grasps = [
        (Pose.facing(at, along + half, sign * own), shaft.width + 0.03)
        for own, (half, sign) in product((lean, 20), ((0, 1), (180, -1)))
    ]
    take(thing, grasps, 20, offer, giver)
    offer(start(giver)).run()
    taker.grip(taker.widest)
    there = Pose.facing(middle + towards(across) * (spacing / 2), across + 180, lean)
    start(taker).to(there.backed(0.12), curved=True, checked=False).run()
    # It may have sagged in the first hand.
    seen = part_of(glance(taker), thing)
    end = seen and seen.where(
        ring=(there.at, 0, 0.03),
        slabs=[
            (across, there.at.dot(towards(across)) - 0.012, there.at.dot(towards(across)) + 0.012)
        ],
    )
    there = there._replace(at=end.centre - UP * (shaft.width / 2)) if end else there
    start(taker).to(there, checked=False).run()
    if taker.grip(0) < 0.004:
        raise EmptyGripError("the second hand closed on nothing")
    giver.hold, taker.hold = None, Hold(thing, there, 20)
    giver.grip(giver.widest)
    back_off(giver, 0.1)


def _pinch_at(arm: Arm, at: Vec, heading: float, thing: Thing) -> None:
    options = product((0, 20), nearest_first(arm, at, [heading, heading + 180]))
    route = first_of(
        options,
        lambda own: over_to(
            start(arm)._replace(opening=0.05), Pose.facing(at, own[1], own[0]), [thing]
        ),
    )
    arm.grip(route.opening)
    route.run()
    if arm.grip(0) < 0.002:
        raise EmptyGripError("the fingers closed on nothing")


def _tour(points: list[Vec], stride: float) -> list[Vec]:
    """The middle of the points in each cell, from one end to the nearest each time."""
    cells: dict[tuple[int, int], list[Vec]] = {}
    for own in points:
        cells.setdefault((round(own.x / stride), round(own.y / stride)), []).append(own)
    left = sorted(sum(own, Vec(0, 0)) * (1 / len(own)) for own in cells.values())
    tour = [left.pop()]
    while left:
        tour.append(min(left, key=tour[-1].distance))
        left.remove(tour[-1])
    return tour
