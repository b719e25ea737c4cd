"""Ways to take hold of a thing. Each tries its grasps until one also suits what comes `then`."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import product

from library import (
    ARMS,
    UP,
    Arm,
    EmptyGripError,
    Hold,
    NoRouteError,
    Pose,
    Route,
    Thing,
    first_of,
    towards,
)

from routines.looking import glance, look_closer
from routines.parts import body_of, handles, is_racked, is_round, radius_at, whole
from routines.travel import HEADINGS, Way, around, nearest_first, over_to, start, unwind

# A pose for the hand, and how far apart the fingers come.
Grasp = tuple[Pose, float]
# The lowest that the grasp point goes over what a thing stands on.
LOWEST = 0.0115
PLAY = 0.024


def pinch(
    thing: Thing,
    depth: float = 0.02,
    force: float = 20,
    then: Way | None = None,
    arm: Arm = ARMS[0],
) -> None:
    """From above, across its narrowest way, so far below its top."""
    z = max(thing.top - depth, thing.foot + LOWEST, thing.base + LOWEST if is_racked(thing) else 0)
    part = whole([thing.where(height=(min(z - 0.009, thing.top - 0.004), 9))])
    if is_round(part):
        turns = (*HEADINGS, 15, -15, 45, -45, 75, -75, 120, -120, 150, -150)
        at, headings = part.axis.at_height(z), [arm.bearing(part.axis) + own for own in turns]
        ways = [(own, 2 * part.radius) for own in headings]
    else:
        at = part.centre.at_height(z)
        sides = [(0, part.width), (90, part.length)]
        fitting = [own for own in sides if own[1] < arm.widest - 0.012] or sides[:1]
        if part.length < 1.25 * part.width:
            widths = {part.yaw + side + half: width for side, width in fitting for half in (0, 180)}
            ways = [(own, widths[own]) for own in nearest_first(arm, at, list(widths))]
        else:
            ways = [
                (own, width)
                for side, width in fitting
                for own in nearest_first(arm, at, [part.yaw + side, part.yaw + side + 180])
            ]
    options = product((0, 20, 40), (PLAY, PLAY / 3), ways)
    take(
        thing,
        (
            (Pose.facing(at, heading, lean), width + play)
            for lean, play, (heading, width) in options
        ),
        force,
        then,
        arm,
    )


def clasp(
    thing: Thing,
    height: float = 0.5,
    force: float = 40,
    then: Way | None = None,
    arm: Arm = ARMS[0],
) -> None:
    """From the side, at a share of its height, so that it can be tipped."""
    profile, foot = thing.profile(), thing.base if is_racked(thing) else thing.foot
    tall = thing.top - foot

    def grasps() -> Iterator[Grasp]:
        heights = [foot + (height + own) * tall for own in (0, 0.1, -0.12, 0.2, 0.35)]
        fitting = [
            z
            for z in heights
            if 2 * radius_at(profile, z - 0.008) < arm.widest - 0.006 and z < thing.top - 0.004
        ]
        # Held far above its middle, it would swing in the fingers.
        fitting = [z for z in fitting if z < fitting[0] + 0.15 * tall]
        leans = (75, 62, 50, 88) if thing.radius > 0.027 else (62, 50, 75, 40)
        for play, z, lean, turn in product((PLAY, PLAY / 3), fitting, leans, HEADINGS):
            pose = Pose.facing(thing.axis.at_height(z), arm.bearing(thing.axis) + turn, lean)
            yield pose, 2 * radius_at(profile, z - 0.008) + play

    take(thing, grasps(), force, then, arm)


def straddle(
    thing: Thing,
    depth: float = 0.02,
    force: float = 20,
    then: Way | None = None,
    arm: Arm = ARMS[0],
) -> None:
    """By its rim, with one finger inside, away from any handle."""
    centre, radius = body_of(thing)
    z = max(thing.top - depth, thing.foot + LOWEST - 0.002)
    wall = thing.where(height=(z - 0.003, z + 0.003), ring=(centre, 0, radius + 0.003))
    # Half way between where a flared wall is at the pads, and at the top.
    inner = (radius + min(wall.length / 2 if wall else radius, radius)) / 2 - 0.002
    bearings = [
        (own.centre - centre).heading for own in ([] if is_round(thing) else handles(thing))
    ]

    def grasps() -> Iterator[Grasp]:
        for lean, opening, turn, side in product((0, 25), (0.045, 0.025), HEADINGS, (90, -90)):
            heading = arm.bearing(centre) + turn
            out = towards(heading + side)
            if all(out.dot(towards(own)) < 0.6 for own in bearings):
                yield Pose.facing((centre + out * inner).at_height(z), heading, lean), opening

    take(thing, grasps(), force, then, arm)


def by_handle(
    thing: Thing,
    depth: float = 0.012,
    force: float = 20,
    then: Way | None = None,
    arm: Arm = ARMS[0],
) -> None:
    """From above, across the handle that sticks out furthest."""
    look_closer(thing, arm)
    found = handles(thing)
    if not found:
        raise EmptyGripError("it has no handle in sight")
    handle, (centre, _) = found[0], thing.core()
    out = (handle.centre - centre).heading
    # A loop or a tab is square to the body, whatever its own proportions.
    out = min(
        (handle.yaw + 90 * own for own in range(4)), key=lambda own: -towards(own).dot(towards(out))
    )
    low, high = handle.span(out + 90)
    at = handle.centre.at_height(max(handle.top - depth, thing.foot + LOWEST - 0.002))
    options = product((0, 20), nearest_first(arm, at, [out, out + 180]))
    take(
        thing,
        ((Pose.facing(at, heading, lean), high - low + PLAY) for lean, heading in options),
        force,
        then,
        arm,
    )


def take(thing: Thing, grasps: Iterable[Grasp], force: float, then: Way | None, arm: Arm) -> None:
    """Takes the first of these grasps that it can, and lifts the thing just clear."""

    def reach(option: tuple[list[Thing], Grasp]) -> Route:
        near, (pose, opening) = option[0], (option[1][0], min(option[1][1], arm.widest))
        is_slanted = pose.direction(UP).z > -0.9
        before = (
            pose.backed(thing.radius + 0.03) if is_slanted else pose.at_height(thing.top + 0.02)
        )
        route = over_to(start(arm)._replace(opening=opening), before, near)
        route = route.to(pose, [thing, *near])
        lifted = route._replace(hold=Hold(thing, pose, force)).to(
            pose.moved(UP * 0.015), around(pose.at, thing.length)
        )
        if then:
            then(lifted)
        return route

    # If need be, the fingers may brush what it stands on or in.
    holders = [own for own in around(thing.centre, 1e-6) if own is not thing]
    options = list(product([[], holders] if holders else [[]], grasps))
    try:
        route = first_of(options, reach)
    except NoRouteError:
        with suppress(NoRouteError):
            unwind(arm)
        route = first_of(options, reach)
    arm.grip(route.opening)
    route.run()
    if arm.grip(0, force) < 0.0012:
        raise EmptyGripError("the fingers closed on nothing")
    arm.hold = Hold(thing, route.pose, force)
    arm.shift(UP * 0.015)


def is_held(thing: Thing, arm: Arm = ARMS[0]) -> tuple[bool, str]:
    """The fingers are apart, and it is seen to have risen with them, or felt if they hide it."""
    opening, seen, at = arm.opening, glance(arm), arm.pose.at
    near = seen and seen.where(
        ring=(at, 0, thing.length + 0.01),
        height=(at.z - 0.06, at.z + 0.2),
        instance=thing.instance or None,
    )
    grams = -arm.wait(0.1).z * 1000 / 9.81
    evidence = f"{near.count} points are seen at them" if near else f"the arm feels {grams:.1f} g"
    is_there = near is not None or grams > 0.5
    return (
        opening > 0.0012 and is_there,
        f"the fingers are {1000 * opening:.1f} mm apart, and {evidence}",
    )


def lift(height: float = 0.1, arm: Arm = ARMS[0]) -> None:
    arm.shift(UP * height)
    arm.wait(0.6)
