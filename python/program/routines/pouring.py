"""Pours from the vessel in the hand, by what the arm feels it lose."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

from library import ARMS, UP, Hold, NoRouteError, Pose, Route, Thing, first_of, towards

from routines.placing import back, held
from routines.travel import HEADINGS, over_to, start

ARM = ARMS[0]
GRAMS_A_NEWTON = 1000 / 9.81
# The tilt at which no vessel is yet pouring, and at which one of liquid or of powder is empty.
DRY, DRAINED, SHAKEN_OUT = 24.0, 104.0, 134.0
# The time for one change of tilt, and for the arm to be still enough to weigh after it.
TILTING_S, SETTLING_S = 0.12, 0.26
# What was in the hand before the last pour.
_before = [0.0]


@dataclass
class Tipping:
    """The vessel tips away from the hand, with its lip as low over the mouth as is clear."""

    hold: Hold
    receiver: Thing
    heading: float
    gap: float
    # The greatest tilt.
    last: float

    def __post_init__(self) -> None:
        vessel = self.hold.thing
        # From the lip: forwards, and up.
        self._side = [(r - vessel.rim_radius, z - vessel.top) for z, r in vessel.profile()]
        self._side.append((self._side[0][0], vessel.foot - vessel.top))
        self._wall = self.receiver.profile()
        # The stream carries forward, so the lip stays short of the middle.
        self._short = 0.35 * self.receiver.rim_radius

    def pose(self, tilt: float) -> Pose:
        vessel, ahead = self.hold.thing, towards(self.heading)
        sine, cosine = math.sin(math.radians(tilt)), math.cos(math.radians(tilt))
        lip_z = self.receiver.top + self.gap
        for out, up in self._side:
            behind = self._short - out * cosine - up * sine
            floor = max(
                (z for z, r in self._wall if r + self.gap > behind), default=self.receiver.foot
            )
            lip_z = max(lip_z, floor + self.gap + out * sine - up * cosine)
        upright = self.hold.grasp.turned(self.heading - self.hold.grasp.heading, about=vessel.axis)
        lip = vessel.axis + ahead * vessel.rim_radius
        over = (self.receiver.axis - ahead * self._short).at_height(lip_z)
        return upright.turned(tilt, UP.cross(ahead), about=lip).moved(over - lip)

    def rehearse(self, route: Route) -> Route:
        """Gives the route as far as where it is about to pour."""
        ready = over_to(route, self.pose(DRY), [self.receiver])
        onward = ready
        for step in range(1, 7):
            onward = onward.to(self.pose(DRY + (self.last - DRY) * step / 6), [self.receiver])
        back(ready)
        return ready

    def tilt(self, first: float, last: float, seconds: float) -> None:
        count = int(abs(last - first) / 2) + 1
        ARM.trace(
            [self.pose(first + (last - first) * own / count) for own in range(1, count + 1)],
            seconds,
        )


def tipping_into(
    receiver: Thing, is_powder: bool = False, gap: float = 0.008
) -> Callable[[Route], tuple[Tipping, Route]]:
    def way(route: Route) -> tuple[Tipping, Route]:
        def attempt(option: tuple[float, float]) -> tuple[Tipping, Route]:
            heading = ARM.bearing(receiver.axis) + option[1]
            tipping = Tipping(held(route), receiver, heading, gap, option[0])
            return tipping, tipping.rehearse(route)

        # Shoulders hold some back until they slope down.
        vessel = held(route).thing
        has_shoulders = vessel.rim_radius < 0.75 * vessel.radius
        lasts = [SHAKEN_OUT] if is_powder else [118.0, DRAINED] if has_shoulders else [DRAINED]
        return first_of(product(lasts, (*HEADINGS, 120, -120)), attempt)

    return way


def weigh() -> float:
    """The grams in the hand."""
    return -ARM.wait(0.5).z * GRAMS_A_NEWTON


def pour(
    receiver: Thing,
    grams: float | None = None,
    is_powder: bool = False,
    pace: float = 1.0,
    gap: float = 0.008,
) -> None:
    """So many grams, or all. The flow that it aims for falls with what is still owed."""
    tipping, route = tipping_into(receiver, is_powder, gap)(start())
    _before[0] = left = weigh()
    route.run()
    ready = ARM.joints
    last, period = tipping.last, TILTING_S + SETTLING_S
    goal = -math.inf if grams is None else left - grams
    # A narrow mouth takes only a thin stream.
    most = pace * min(14.0, 450 * receiver.rim_radius)
    least = pace * 0.02 * (grams or 0)
    tilt, flow = DRY, 0.0
    while left - goal > max(0.3 * flow, 0.004 * (grams or 0)) and not (
        tilt >= last and flow < 0.02
    ):
        wanted = min(max(pace * (left - goal) / 2.5, least), most)
        # Over a round lip, the flow goes with the square of the head, and so of the tilt.
        step = 0.7 * (math.sqrt(wanted) - math.sqrt(max(flow, 0)))
        before, tilt = tilt, min(tilt + step, last)
        tipping.tilt(before, tilt, TILTING_S)
        now = -ARM.wait(SETTLING_S).z * GRAMS_A_NEWTON
        flow, left = (left - now) / period, now
    tipping.tilt(tilt, max(tilt - 8, DRY), 0.2)
    tipping.tilt(max(tilt - 8, DRY), DRY, (tilt - DRY) / 60)
    try:
        back(start())
    except NoRouteError:
        # The elbow has drifted from where the way back was rehearsed.
        ARM.turn_joints(ready)


def has_poured(grams: float | None = None, tolerance: float = 0.05) -> tuple[bool, str]:
    lost = _before[0] - weigh()
    is_right = lost > 0.05 if grams is None else abs(lost - grams) <= tolerance * grams
    return is_right, f"what is in the hand weighs {lost:.2f} g less"
