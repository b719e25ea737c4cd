"""Swirls and shakes what is held, and stirs or dips with it."""

import math
from collections.abc import Callable
from itertools import product

from library import ARMS, TIME_SCALE, UP, Pose, Route, Thing, Vec, first_of, towards

from routines.looking import glance
from routines.parts import radius_at
from routines.placing import Carry, held
from routines.travel import HEADINGS, around, over_to, start

ARM = ARMS[0]
STEPS_A_TURN = 12


def aloft(route: Route) -> Route:
    return route.to(route.pose.moved(UP * 0.04), around(route.pose.at, 0.06))


def swirl(seconds: float, radius: float = 0.012, rate: float = 1.7) -> None:
    """In level circles, so many a second. Times are the task's."""
    aloft(start()).run()
    _orbit(lambda angle: towards(angle) * radius, seconds / TIME_SCALE, rate)


def shake(seconds: float, radius: float = 0.012, rate: float = 1.8) -> None:
    aloft(start()).run()
    along = towards(ARM.pose.heading)
    _orbit(
        lambda angle: along * (radius * math.sin(math.radians(angle))), seconds / TIME_SCALE, rate
    )


def invert(times: int, degrees: float = 160.0) -> None:
    """Upside down and back, by whichever turn of the wrist the arm can make."""

    def attempt(option: tuple[float, float, float]) -> Route:
        height, turn, sign = option
        upright = ARM.pose.at_height(max(height, ARM.pose.at.z))
        raised = start().to(upright, around(upright.at, 0.06))
        raised.to(upright.turned(sign * degrees, towards(upright.heading + turn)))
        ways.append(upright.turned(sign * degrees, towards(upright.heading + turn)))
        return raised

    ways: list[Pose] = []
    raised = first_of(product((0.3, 0.4), (0, 90, 45, -45), (1, -1)), attempt)
    raised.run()
    for _ in range(times):
        start().to(ways[-1], checked=False).to(raised.pose, checked=False).run()


def vortex(mixer: Thing, seconds: float) -> None:
    """Presses the end of the tube on its cup."""
    over_mouth(mixer)(start()).run()
    above = ARM.pose
    ARM.feel(UP * -0.05, 1.2, speed=0.02)
    ARM.shift(UP * -0.003)
    ARM.wait(seconds / TIME_SCALE + 0.6)
    start().to(above, checked=False).run()


def end_over(mouth: Vec, touch: list[Thing] | None = None) -> Carry:
    """With the lower end of an upright tool above a point."""

    def carry(route: Route) -> Route:
        hold, arm = held(route), route.arm
        end, swing = (
            hold.thing.axis.at_height(hold.thing.foot),
            arm.bearing(mouth) - arm.bearing(hold.grasp.at),
        )
        poses = (
            hold.grasp.turned(swing + own, about=end).moved(mouth + UP * 0.005 - end)
            for own in HEADINGS
        )
        return first_of(poses, lambda own: over_to(route, own, touch or []))

    return carry


def over_mouth(vessel: Thing) -> Carry:
    return lambda route: end_over(vessel.axis, [vessel])(route)


def lower_into(vessel: Thing, clear: float = 0.003) -> float:
    """Until the tool's end is just off the floor. It gives how far down that was."""
    over_mouth(vessel)(start()).run()
    top = ARM.pose.at.z
    ARM.shift(UP * -max(min(vessel.top - vessel.foot, vessel.top - vessel.base) - 0.012, 0.001))
    ARM.feel(UP * -0.05, 1.0, speed=0.02)
    ARM.shift(UP * clear)
    return top - ARM.pose.at.z


def stir(vessel: Thing, seconds: float, reach: float = 0.5, rate: float = 1.2) -> None:
    """`reach` is the share of the room in its mouth that the circles take."""
    depth = lower_into(vessel)
    narrowest = min(radius_at(vessel.profile(), vessel.top - own) for own in (0.002, 0.01))
    radius = max(reach * (narrowest - 0.007), 0.002)
    _orbit(lambda angle: towards(angle) * radius, seconds / TIME_SCALE, max(rate, 0.006 / radius))
    ARM.shift(UP * depth)


def dip(vessel: Thing, seconds: float = 9.0) -> None:
    """Until a probe has settled."""
    depth = lower_into(vessel)
    ARM.wait(seconds / TIME_SCALE + 1.5)
    ARM.shift(UP * depth)


def still_stands(vessel: Thing) -> tuple[bool, str]:
    """Its rim is seen where it was, and the hand still holds the tool."""

    def sight() -> Thing | None:
        seen = glance()
        return seen and seen.where(
            height=(vessel.top - 0.004, vessel.top + 0.002),
            ring=(vessel.axis, vessel.rim_radius - 0.004, vessel.rim_radius + 0.004),
        )

    rim = sight()
    if rim is None:
        over_mouth(vessel)(start()).run()
        rim = sight()
    if rim is None:
        return False, "its rim is not seen where it was"
    return ARM.opening > 0.0012, f"{rim.count} points of its rim are seen where it was"


def _orbit(offset: Callable[[float], Vec], seconds: float, rate: float) -> None:
    """It grows over the first turn, and dies away over the last."""
    middle, turns = ARM.pose, math.ceil(max(seconds, 2) * rate) + 2
    shares = [own / STEPS_A_TURN for own in range(1, turns * STEPS_A_TURN + 1)]
    ARM.trace(
        [middle.moved(offset(360 * own) * min(own, turns - own, 1)) for own in shares], turns / rate
    )
    ARM.wait(0.2)
