"""Surveys the bench, and looks again at what matters."""

import math
from itertools import product

from library import (
    ARMS,
    CAMERAS,
    Arm,
    Camera,
    NoRouteError,
    NotFoundError,
    Pose,
    Thing,
    Vec,
    first_of,
    join,
    look,
)

from routines.travel import BENCH, HEADINGS, over_to, start

# Mats are lower than this, and things closer than that are one.
FLAT = 0.006
GAP = 0.012
FIXED = [own.name for own in CAMERAS if own.arm is None and own.has_depth]


def wrist(arm: Arm = ARMS[0]) -> Camera:
    for own in CAMERAS:
        if own.arm == arm.number and own.has_depth:
            return own
    raise NotFoundError("the arm has no camera with depth")


def glance(arm: Arm = ARMS[0]) -> Thing | None:
    """A fresh look from where the arm is."""
    return look(wrist(arm).name, *FIXED)


def survey() -> tuple[bool, str]:
    """Finds all that stands on the bench."""
    views = _from_above() if FIXED else _round_the_base(ARMS[0])
    BENCH[:] = separate(join(views))
    return bool(BENCH), f"{len(BENCH)} things are in sight"


def separate(seen: Thing | None) -> list[Thing]:
    """By their masks, or else by the gaps between them."""
    if seen is None:
        return []
    if named := seen.instances():
        return named
    standing, lying = seen.where(height=(FLAT, 9)), seen.where(height=(0, FLAT), level=True)
    things = [own for own in (standing.split(GAP) if standing else []) if own.count > 15]
    for own in things:
        own.foot = 0.0 if own.base < 0.03 else own.foot
    return things + [
        own
        for own in (lying.split(GAP) if lying else [])
        if own.width > 0.08 and own.top < FLAT - 0.0005
    ]


def hover(over: Vec, arm: Arm = ARMS[0], heights: tuple[float, ...] = (0.11, 0.17, 0.24)) -> None:
    """Takes the wrist's camera to look down on a point."""
    camera = wrist(arm).pose

    def pose(height: float, turn: float, lean: float) -> Pose:
        hand = Pose.facing(over.at_height(over.z + height), arm.bearing(over) + turn, lean)
        eye, sight = hand.direction(camera.at), hand.direction(camera.direction(Vec(0, 0, 1)))
        aim = eye + sight * (0.5 * (height + eye.z) / -sight.z)
        return hand.moved(aim.at_height(0) * -1)

    options = product(heights, HEADINGS, (15, 35, 0))
    first_of(options, lambda own: over_to(start(arm), pose(*own))).run()


def face(thing: Thing, side: float = 0.0, arm: Arm = ARMS[0]) -> None:
    """Takes the wrist's camera to look at its side from that heading, as flatly as it can."""
    camera, middle = wrist(arm).pose, thing.centre.at_height((thing.top + thing.foot) / 2)

    def pose(lean: float, turn: float, distance: float, roll: float) -> Pose:
        hand = Pose.facing(middle, side + turn + 180, lean, roll)
        eye, sight = hand.direction(camera.at), hand.direction(camera.direction(Vec(0, 0, 1)))
        return hand.moved((eye + sight * (distance + thing.radius)) * -1)

    options = product((25, 10, -5), (0, 30, -30), (0.2, 0.26), (180, 120, -120))
    first_of(options, lambda own: over_to(start(arm), pose(*own))).run()


def look_closer(thing: Thing, arm: Arm = ARMS[0]) -> Thing | None:
    """Adds a view from above to what is known of it, and gives that view of it alone."""
    hover(thing.centre, arm)
    seen = part_of(glance(arm), thing)
    if both := join([thing, seen]):
        both.foot = min(thing.foot, both.foot)
        thing.become(both)
    return seen


def part_of(seen: Thing | None, thing: Thing, margin: float = 0.008) -> Thing | None:
    """Of a fresh look, what shows this thing."""
    if seen is None or thing.instance:
        return seen and seen.where(instance=thing.instance)
    sides = [(own, *thing.span(own)) for own in (thing.yaw, thing.yaw + 90)]
    slabs = [(heading, low - margin, high + margin) for heading, low, high in sides]
    return seen.where(slabs=slabs, height=(thing.base - 0.0005, thing.top + margin))


def _round_the_base(arm: Arm) -> list[Thing | None]:
    """Out past what is far, and back, higher and steeper, over what is tall and near."""
    is_long, views = arm.reach > 0.8, list[Thing | None]()
    sweeps = [
        (Vec(0.47, 0, 0.45), 32) if is_long else (Vec(0.3, 0, 0.33), 40),
        (Vec(0.36, 0, 0.56), 22) if is_long else (Vec(0.22, 0, 0.33), 20),
    ]
    turns = [(-1.5, -0.9, -0.3, 0.3, 0.9, 1.5), (1.2, 0.6, 0, -0.6, -1.2)]
    bearing = 0.0
    for (at, lean), bearings in zip(sweeps, turns, strict=True):
        foot = arm.mount.at.at_height(0)
        pose = Pose.facing(foot + at, 0, lean).turned(math.degrees(bearing), about=foot)
        poses = (pose.moved(Vec(0, 0, -own)) for own in (0, 0.06))
        try:
            first_of(poses, lambda own: start(arm).to(own, curved=True)).run()
        except NoRouteError:
            # A short arm cannot rise for the way back.
            if views:
                break
            raise
        for turn in bearings:
            first, *others = arm.joints
            arm.turn_joints([first + turn - bearing, *others])
            bearing = turn
            views.append(glance(arm))
    return views


def _from_above() -> list[Thing | None]:
    """The fixed cameras see most, and each wrist fills in."""
    views = [look(*FIXED, *(wrist(own).name for own in ARMS))]
    BENCH[:] = separate(views[0])
    if len(ARMS) == 1 and BENCH:
        middle = sum((own.centre for own in BENCH), Vec(0, 0)) * (1 / len(BENCH))
        tallest = max(own.top for own in BENCH)
        hover(middle.at_height(0), heights=(max(tallest + 0.1, 0.32), 0.26))
        views.append(glance())
    return views
