"""Screw caps and loose lids."""

from library import ARMS, UP, EmptyGripError, Hold, NotFoundError, Pose, Route, Thing, first_of

from routines.looking import glance, hover, look_closer, part_of
from routines.parts import cover_of, is_hollow, whole
from routines.placing import aside, let_go, set_down, standing_at
from routines.taking import take
from routines.travel import BENCH, HEADINGS, over_to, start

ARM = ARMS[0]
# A cap comes off in one turn, in which it rises so far.
PITCH = 0.003
STROKES = 3
# How far below its top a cover is pinched, and how far a loose cap reaches down the neck.
DEPTH, SKIRT = 0.004, 0.009


def uncover(vessel: Thing, stroke: float = 135.0) -> None:
    """Takes off its cap or its lid, and stands that on the bench."""
    look_closer(vessel)
    found = cover_of(vessel)
    if found is None:
        raise NotFoundError("no cap or lid is in sight on it")
    kind, base = found
    cover = whole([vessel.where(height=(base, 9))])
    cover.foot = base
    _redraw(vessel, [vessel.where(height=(0, base))])
    BENCH.append(cover)
    if kind == "cap":
        for count in range(STROKES):
            _twist(cover, [vessel], stroke, lets_go=count < STROKES - 1)
        ARM.hold = Hold(cover, ARM.pose.at_height(cover.top - DEPTH), 20)
    else:
        take(cover, _pinches(cover), 15, None, ARM)
    ARM.shift(UP * 0.025)
    set_down(aside())
    hover(vessel.centre)
    _redraw(vessel, [vessel, part_of(glance(), vessel, 0.016)])


def cover(vessel: Thing, stroke: float = 124.0) -> None:
    """With the cap or the lid on the bench that fits it best."""
    loose = [own for own in BENCH if own is not vessel and own.top < 0.024 and cover_of(own)]
    if not loose:
        raise NotFoundError("no cap or lid is in sight")
    top = min(loose, key=lambda own: abs(own.radius - vessel.rim_radius - 0.001))
    look_closer(top)
    look_closer(vessel)
    is_cap = top.top < 0.0175

    def over_mouth(route: Route) -> Route:
        hold = route.hold
        assert hold is not None
        swing = ARM.bearing(vessel.axis) - hold.grasp.heading
        poses = (standing_at(hold, vessel.axis + UP * 0.004, swing + own) for own in HEADINGS)
        return first_of(poses, lambda own: over_to(route, own, [vessel]))

    take(top, _pinches(top), 15, over_mouth, ARM)
    over_mouth(start()).run()
    ARM.feel(UP * -(0.005 + SKIRT * is_cap), 1.5, speed=0.01)
    let_go()
    for _ in range(STROKES * is_cap):
        _twist(top, [vessel], -stroke)
    BENCH.remove(top)
    _redraw(vessel, [vessel, top])


def is_covered(vessel: Thing, wanted: bool = True) -> tuple[bool, str]:
    hover(vessel.centre)
    seen = part_of(glance(), vessel)
    if seen is None:
        return False, "it is not in sight"
    is_open = is_hollow(seen) and not cover_of(seen)
    return is_open != wanted, f"its mouth is seen to be {'open' if is_open else 'covered'}"


def _redraw(vessel: Thing, parts: list[Thing | None]) -> None:
    """It stands where it did."""
    redrawn = whole(parts)
    redrawn.foot = vessel.foot
    vessel.become(redrawn)


def _pinches(top: Thing) -> list[tuple[Pose, float]]:
    at = top.axis - UP * DEPTH
    return [
        (Pose.facing(at, ARM.bearing(at) + own), 2 * top.rim_radius + 0.014) for own in HEADINGS
    ]


def _twist(cap: Thing, below: list[Thing], degrees: float, lets_go: bool = True) -> None:
    """Anticlockwise, rising or sinking with the thread."""
    rise = UP * (PITCH * degrees / 360)

    def reach(pinch: tuple[Pose, float]) -> Route:
        grasp = pinch[0].turned(-degrees / 2)
        route = over_to(start()._replace(opening=pinch[1]), grasp, [cap, *below])
        route.to(grasp.turned(degrees).moved(rise), [cap, *below])
        return route

    route = first_of(_pinches(cap), reach)
    ARM.grip(route.opening)
    route.run()
    if ARM.grip(0, 25) < 0.003:
        raise EmptyGripError("the fingers closed on nothing")
    start().to(route.pose.turned(degrees).moved(rise), checked=False).run()
    cap.become(cap.carried(route.pose, route.pose.moved(rise)))
    if lets_go:
        ARM.grip(route.opening)
        ARM.shift(UP * 0.025)
