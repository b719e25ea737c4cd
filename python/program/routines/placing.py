"""Ways to put down what is held. Each has a twin that only rehearses it."""

from collections.abc import Callable, Sequence

from library import (
    ARMS,
    UP,
    Arm,
    Hold,
    NoRouteError,
    NotFoundError,
    Pose,
    Route,
    Thing,
    Vec,
    first_of,
    towards,
)

from routines.looking import glance, hover, part_of
from routines.parts import body_of, is_hollow, is_round, plates
from routines.travel import (
    BENCH,
    HEADINGS,
    around,
    back_off,
    gap,
    nearest_first,
    over_to,
    start,
    wrapped,
)

Carry = Callable[[Route], Route]
# It is lowered by feel from this height.
HOVER = 0.012
SIDES = {"left": -90, "right": 90, "front": 0, "back": 180}
# What has been put on or in each thing.
LOADS: dict[Thing, list[Thing]] = {}


def held(route: Route) -> Hold:
    if route.hold is None:
        raise NotFoundError("the hand holds nothing")
    return route.hold


def middle_of(thing: Thing) -> Vec:
    return body_of(thing)[0] if is_round(thing) or is_hollow(thing) else thing.centre


def standing_at(hold: Hold, spot: Vec, turn: float) -> Pose:
    """The hand's pose when the foot of what it holds is there, turned so far from how it stood."""
    foot = middle_of(hold.thing).at_height(hold.thing.foot)
    return hold.grasp.turned(turn, about=foot).moved(spot - foot)


def to_spot(spots: Sequence[Vec], yaws: Sequence[float] | None = None) -> Carry:
    """To the first of these that can be reached, with its length along one of `yaws` if given."""

    def carry(route: Route) -> Route:
        hold, arm = held(route), route.arm

        def attempt(spot: Vec) -> Route:
            swing = arm.bearing(spot) - arm.bearing(hold.grasp.at)
            turns = [swing + own for own in (*HEADINGS, 135, -135)]
            if yaws is not None:
                facing = nearest_first(
                    arm, spot, [hold.grasp.heading + own - hold.thing.yaw for own in yaws]
                )
                turns = [own - hold.grasp.heading for own in facing]
            below = around(spot, hold.thing.length / 2)
            return first_of(
                turns, lambda own: over_to(route, standing_at(hold, spot + UP * HOVER, own), below)
            )

        return first_of(spots, attempt)

    return carry


def surface_of(place: Thing, side: str | None = None) -> tuple[Vec, float]:
    """The middle of what things are stood on, and its radius. A side is as seen from the front."""
    if is_round(place) and place.floor is not None:
        return place.axis.at_height(
            place.floor if is_hollow(place) else place.top
        ), place.rim_radius
    levels = [own for own in place.levels(0.008) if own.width > 0.02] or [place]
    if max(own.area for own in levels) < 0.1 * place.area:
        # It slopes.
        upper = place.where(height=(0.6 * place.top, 9)) or place
        return (upper.where(ring=(upper.centre, 0, 0.025)) or upper).centre, 0.03
    large = [own for own in levels if own.area > 0.25 * max(own.area for own in levels)]
    pans = plates(place) or [max(large, key=lambda own: own.top)]
    best = max(pans, key=lambda own: own.centre.dot(towards(SIDES[side])) if side else own.area)
    return best.centre, best.width / 2


def onto(place: Thing, side: str | None = None, share: int = 1) -> Carry:
    """`share` is how many things are to stand there in all."""

    def carry(route: Route) -> Route:
        (middle, radius), thing = surface_of(place, side), held(route).thing
        LOADS.setdefault(place, [])
        return to_spot(_free(middle, radius, thing, LOADS[place], share))(route)

    return carry


def into(place: Thing, share: int = 1) -> Carry:
    """Over its mouth, with its foot just inside."""

    def carry(route: Route) -> Route:
        thing = held(route).thing
        spots = _free(
            place.centre, place.width / 2 - 0.012, thing, LOADS.setdefault(place, []), share
        )
        return to_spot(
            spots,
            [place.yaw + 90 * own for own in range(4)]
            if thing.length > 0.7 * place.width
            else None,
        )(route)

    return carry


def beside(place: Thing, side: str, distance: float = 0.05) -> Carry:
    def carry(route: Route) -> Route:
        away = place.width / 2 + held(route).thing.width / 2 + distance
        return to_spot([(place.centre + towards(SIDES[side]) * away).at_height(0)])(route)

    return carry


def aside() -> Carry:
    """To the nearest free part of the bench."""

    def carry(route: Route) -> Route:
        thing, arm = held(route).thing, route.arm
        radii = [arm.reach * own for own in (0.45, 0.55, 0.65)]
        spots = [
            (arm.mount.at + towards(a) * r).at_height(0) for a in range(-60, 61, 10) for r in radii
        ]
        others = [own for own in BENCH if own is not thing]

        def room(spot: Vec) -> float:
            return min((gap(own, spot) for own in others), default=1) - thing.length / 2

        free = sorted(spots, key=lambda own: own.distance(thing.centre) - 5 * min(room(own), 0.08))
        return to_spot(free[:6])(route)

    return carry


def over_peg(peg: Thing) -> Carry:
    """With the hole in what is held square to the peg, and above it."""

    def carry(route: Route) -> Route:
        hold = held(route)
        top = hold.thing.where(height=(hold.thing.top - 0.002, 9)) or hold.thing
        holes = top.holes()
        if not holes:
            raise NotFoundError("what is held has no hole in sight")
        hole = max(holes, key=lambda own: own[1])[0].at_height(hold.thing.foot)
        turns = [peg.yaw + 90 * own - hold.thing.yaw for own in range(4)]
        turns.sort(
            key=lambda own: abs(wrapped(hold.grasp.heading + own - route.arm.bearing(peg.centre)))
        )
        above = peg.centre + UP * HOVER - hole
        return first_of(
            turns,
            lambda own: over_to(route, hold.grasp.turned(own, about=hole).moved(above), [peg]),
        )

    return carry


def back(route: Route) -> Route:
    """To where it was taken from."""
    hold = held(route)
    return over_to(route, hold.grasp.moved(UP * 0.004), around(hold.grasp.at, hold.thing.length))


def set_down(
    way: Carry, on: Thing | None = None, sink: float = 0.04, touch: float = 2.0, arm: Arm = ARMS[0]
) -> None:
    """Carries it there, lowers it by up to `sink` until it touches, and lets go."""
    route = way(start(arm))
    route.run()
    for share in (1, 0.5, 0.25):
        try:
            arm.feel(
                UP * -min(sink * share, arm.pose.at.z - 0.009),
                touch,
                speed=0.03 if sink < 0.05 else 0.06,
            )
            break
        except NoRouteError:
            continue
    if on is not None:
        LOADS.setdefault(on, []).append(held(route).thing)
    let_go(arm)


def let_go(arm: Arm = ARMS[0]) -> None:
    hold, arm.hold = held(start(arm)), None
    hold.thing.become(hold.thing.carried(hold.grasp, arm.pose))
    arm.grip(arm.opening + 0.016)
    arm.wait(0.1)
    back_off(arm, 0.1)


def is_there(thing: Thing, fall: float = 0.015, arm: Arm = ARMS[0]) -> tuple[bool, str]:
    """It is seen where it was let go of, and no higher. It may have settled by `fall`."""

    def sight() -> Thing | None:
        seen = part_of(glance(arm), thing) if thing.instance else glance(arm)
        lowest = max(thing.foot - 0.15, 0) if thing.instance else thing.top - fall
        return seen and seen.where(
            ring=(thing.centre, 0, thing.length / 2 + 0.02), height=(lowest, thing.top + 0.012)
        )

    near = sight()
    if near is None:
        hover(thing.centre, arm)
        near = sight()
    if near is None:
        return False, "it is not seen where it was put"
    return (
        True,
        f"its top is seen at {1000 * near.top:.0f} mm, and was let go at {1000 * thing.top:.0f}",
    )


def _free(middle: Vec, radius: float, thing: Thing, loads: list[Thing], share: int) -> list[Vec]:
    """The middle or, for one of several, places round it, the clearest first."""
    there = [
        own for own in loads if own is not thing and own.centre.distance(middle) < radius + 0.02
    ]
    if share < 2 and not there:
        return [middle]
    out = min(max(radius - thing.width / 2 - 0.008, 0), thing.length / 2 + 0.012)
    spots = [middle + towards(own) * out for own in (90, -90, 0, 180)]
    return sorted(
        spots, key=lambda spot: -min((own.centre.distance(spot) for own in there), default=0)
    )
