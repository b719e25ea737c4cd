"""Drawers, which slide out of the side that their handles stand off."""

from dataclasses import dataclass
from itertools import product

from library import ARMS, UP, NotFoundError, Pose, Route, Thing, Vec, first_of, towards

from routines.looking import glance, hover, separate
from routines.parts import whole
from routines.placing import Carry, held, to_spot
from routines.travel import BENCH, back_off, gap, nearest_first, over_to, start

ARM = ARMS[0]
LEVELS = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


@dataclass
class Drawer:
    # The heading along which it opens, and how far along that the front of its case is.
    out: float
    face: float
    handle: Thing
    middle: Vec


_drawers: dict[Thing, Drawer] = {}


def drawer_of(case: Thing, level: str | None = None) -> Drawer:
    """That at a level, or else the one that is furthest out."""
    if case in _drawers:
        return _drawers[case]
    roofs = [own for own in case.levels(0.008) if own.top > case.top - 0.012]
    if not roofs:
        raise NotFoundError("the top of its case is not in sight")
    roof = roofs[0]
    out = max(
        (roof.yaw + 90 * own for own in range(4)),
        key=lambda own: case.span(own)[1] - roof.span(own)[1],
    )
    face, furthest = roof.span(out)[1], case.span(out)[1]
    if furthest < face + 0.015:
        raise NotFoundError("no handle is in sight")
    found = whole([case.where(slabs=[(out, furthest - 0.016, 9)])]).split(0.02, in_height=True)
    found = sorted(
        (own for own in found if own.count > 0.1 * found[0].count), key=lambda own: -own.top
    )
    _drawers[case] = Drawer(
        out, face, found[round(LEVELS[level or "top"] * (len(found) - 1))], roof.centre
    )
    return _drawers[case]


def slide(
    case: Thing,
    level: str | None = None,
    opens: bool = True,
    lean: float = 0.0,
    travel: float = 0.17,
) -> None:
    """Pinches the handle, by a hand that leans so far towards the case, and pulls or pushes."""
    drawer = drawer_of(case, level)
    handle, out = drawer.handle, towards(drawer.out)
    stands_out = max(handle.span(drawer.out)[1] - drawer.face - 0.04, 0)
    way = out * (travel - stands_out if opens else -stands_out - 0.025)
    is_upright = handle.top - handle.base > handle.length

    def grasps() -> list[Pose]:
        if is_upright:
            at = handle.axis - UP * 0.016
            headings = nearest_first(ARM, at, [drawer.out + 90 * own for own in range(4)])
            return [Pose.facing(at, heading, own) for own, heading in product((lean, 20), headings)]
        at = handle.centre.at_height((handle.top + handle.base) / 2)
        return [
            Pose.facing(at, drawer.out + 180, own, roll)
            for own, roll in product((lean, lean - 15, lean + 15), (90, -90))
        ]

    def reach(grasp: Pose) -> Route:
        route = over_to(start()._replace(opening=0.034), grasp.backed(0.05)).to(grasp, [case])
        route.to(grasp.moved(way), checked=False).to(grasp.moved(way).backed(0.02), checked=False)
        return route

    route = first_of(grasps(), reach)
    ARM.grip(route.opening)
    route.run()
    ARM.grip(0, 30)
    ARM.feel(way, 25 if opens else 15, speed=0.08)
    ARM.grip(route.opening)
    drawer.handle = handle.carried(route.pose, ARM.pose)
    back_off(ARM, 0.05)
    # What stood out before is no longer there.
    body = case.where(slabs=[(drawer.out, -9, drawer.face + 0.002)])
    case.become(whole([body, drawer.handle]))


def is_slid(case: Thing, opens: bool = True) -> tuple[bool, str]:
    """By how far out its furthest part is seen. What is then seen of it is kept."""
    drawer = _drawers[case]
    hover((drawer.handle.centre - towards(drawer.out) * (0.09 * opens)).at_height(case.top))
    across = case.span(drawer.out + 90)
    seen = glance()
    ahead = [
        (drawer.out, drawer.face + 0.002, drawer.handle.span(drawer.out)[1] + 0.03),
        (drawer.out + 90, across[0] - 0.005, across[1] + 0.005),
    ]
    tray = seen and seen.where(
        slabs=ahead, height=(0, case.top + 0.002), instance=case.instance or None
    )
    if tray is None:
        return False, "its handle is not in sight"
    stands_out = tray.span(drawer.out)[1] - drawer.face
    if opens and not case.instance:
        tray = _without_contents(tray, drawer)
    case.become(whole([case, tray]))
    if seen and case.instance:
        known = {own.instance for own in BENCH}
        BENCH.extend(own for own in separate(seen) if own.instance not in known)
    return (
        stands_out > 0.15 if opens else stands_out < 0.06,
        f"its handle stands {1000 * stands_out:.0f} mm out",
    )


def into_drawer(case: Thing) -> Carry:
    def carry(route: Route) -> Route:
        drawer, thing = drawer_of(case), held(route).thing
        floor = _floor_of(whole([case.where(slabs=[(drawer.out, drawer.face + 0.004, 9)])]))
        side = towards(drawer.out + 90)
        spots = [floor.centre + side * own for own in (0, 0.06, -0.06)]
        spots.sort(
            key=lambda spot: any(
                gap(own, spot) < thing.width for own in BENCH if own not in (case, thing)
            )
        )
        return to_spot(
            spots, None if thing.length < 1.3 * thing.width else [drawer.out + 90, drawer.out - 90]
        )(route)

    return carry


def _floor_of(tray: Thing) -> Thing:
    floors = [own for own in tray.levels(0.01) if own.width > 0.04]
    if not floors:
        raise NotFoundError("the floor of the drawer is not in sight")
    return max(floors, key=lambda own: own.count)


def _without_contents(tray: Thing, drawer: Drawer) -> Thing:
    """What stands in it becomes known by itself."""
    floor = _floor_of(tray)
    sides = [(own, *floor.span(own)) for own in (drawer.out, drawer.out + 90)]
    slabs, height = (
        [(own, low + 0.006, high - 0.006) for own, low, high in sides],
        (floor.top + 0.002, 9.0),
    )
    contents = tray.where(slabs=slabs, height=height)
    for own in contents.split(0.01) if contents else []:
        own.foot = floor.top
        if all(gap(other, own.centre) > 0 or other.width > 0.15 for other in BENCH):
            BENCH.append(own)
    return whole([tray.where(slabs=slabs, height=height, invert=True)])
