"""Keys, knobs and displays."""

import re
from itertools import product

from library import (
    ARMS,
    CAMERAS,
    TIME_SCALE,
    UP,
    BlockedError,
    NotFoundError,
    Photo,
    Pose,
    Route,
    Thing,
    Vec,
    first_of,
    flat,
    towards,
)

from routines.looking import glance, hover, part_of
from routines.parts import front_of, keys, knobs, whole
from routines.travel import HEADINGS, over_to, start

ARM = ARMS[0]
KNOBS = {"°C": "red", "rpm": "blue"}
CHARACTERS = "0123456789.-/ONF°CrpmgµL"
# The most that the wrist turns a knob at a time, and the first turn, which tells its scale.
STROKE, TRIAL = 80.0, 24.0


_panels: dict[Thing, Thing] = {}


def panel(instrument: Thing) -> Thing:
    """With a view from above, as its controls face away from the arm."""
    if instrument not in _panels:
        hover(instrument.centre, heights=(0.2, 0.15, 0.26))
        _panels[instrument] = whole([instrument, part_of(glance(), instrument, 0.02)])
    return _panels[instrument]


def display(instrument: Thing) -> str:
    """What it shows, without spaces, as the surest fixed camera reads it."""
    instrument = panel(instrument)
    front = front_of(instrument)
    face = instrument.span(front)[1] - instrument.centre.dot(towards(front))
    middle = (instrument.centre + towards(front) * face).at_height(0.021)
    screen = flat(middle, towards(front + 90) * (instrument.width / 2), UP * 0.02)
    best = ("", 0.0)
    for camera in (own for own in CAMERAS if own.arm is None):
        best = max(best, Photo(camera.name).read(screen, CHARACTERS), key=lambda own: own[1])
        if best[1] > 0.7:
            break
    return best[0]


def press_at(key: Vec, instrument: Thing, force: float = 8.0) -> None:
    """With shut fingers."""

    def reach(option: tuple[float, float]) -> Route:
        pose = Pose.facing(key + UP * 0.018, ARM.bearing(key) + option[1], option[0])
        return over_to(start()._replace(opening=0.0), pose, [instrument])

    route = first_of(product((0, 20, -15), HEADINGS), reach)
    ARM.grip(0, 5)
    route.run()
    if not ARM.feel(UP * -0.02, force):
        raise BlockedError("the fingers met no key")
    ARM.shift(UP * 0.02)


def press(instrument: Thing, force: float = 8.0) -> None:
    """Its one key."""
    found = keys(panel(instrument))
    if not found:
        raise NotFoundError("it has no key in sight")
    press_at(found[0].axis, instrument, force)
    ARM.shift(UP * 0.04)
    ARM.wait(0.5)


def switch(instrument: Thing, on: bool) -> None:
    if not shows(instrument, "ON" if on else "OFF")[0]:
        press(instrument)


def setting(instrument: Thing, unit: str) -> float:
    text = display(instrument)
    if found := re.search(
        rf"(\d+){unit}", text.replace("ON", "").replace("OFF", "").replace("O", "0")
    ):
        return float(found[1])
    raise NotFoundError(f"its display reads {text!r}, with no {unit}")


def dial(instrument: Thing, unit: str, value: float) -> None:
    """Turns the knob a little to learn its scale, and then the rest of the way."""
    found = knobs(panel(instrument), KNOBS[unit])
    if not found:
        raise NotFoundError(f"no knob for {unit} is in sight")
    first = now = setting(instrument, unit)
    turned, tolerance = 0.0, max(0.5, 0.015 * value)
    for _ in range(12):
        if abs(now - value) <= tolerance:
            return
        degrees = (
            (value - now) * turned / (now - first)
            if now != first
            else TRIAL * (1 if value > now else -1)
        )
        degrees = min(max(degrees, -STROKE), STROKE)
        twist(found[0], instrument, -degrees)
        turned, now = turned + degrees, setting(instrument, unit)


def twist(knob: Thing, instrument: Thing, degrees: float, depth: float = 0.011) -> None:
    """Pinches it from above, and turns it anticlockwise."""
    at, opening = knob.axis - UP * depth, 2 * knob.rim_radius + 0.014

    def reach(turn: float) -> tuple[Route, Pose]:
        grasp = Pose.facing(at, ARM.bearing(at) + turn - degrees / 2)
        route = over_to(start()._replace(opening=opening), grasp, [instrument])
        route.to(grasp.turned(degrees), [instrument])
        return route, grasp.turned(degrees)

    route, end = first_of(HEADINGS, reach)
    ARM.grip(opening)
    route.run()
    ARM.grip(0, 15)
    start().to(end, checked=False).run()
    ARM.grip(opening)
    ARM.shift(UP * 0.035)


def temper(instrument: Thing, celsius: float, seconds: float = 0.0, lag: float = 0.0) -> None:
    """Waits until the display says that it is so warm, and then for so many of the task's seconds."""
    for _ in range(400):
        found = re.search(r"(\d+)/", display(instrument).removeprefix("ON").replace("O", "0"))
        if found and abs(float(found[1]) - celsius) <= 1:
            break
        owed = abs(float(found[1]) - celsius) if found else 0
        ARM.wait(max(0.5, 1.5 * owed / TIME_SCALE))
    ARM.wait((lag + seconds) / TIME_SCALE + 1.5)


def shows(instrument: Thing, pattern: str) -> tuple[bool, str]:
    text = display(instrument)
    return bool(re.search(pattern, text)), f"its display reads {text!r}"


def is_set(instrument: Thing, unit: str, value: float) -> tuple[bool, str]:
    now = setting(instrument, unit)
    return abs(now - value) <= max(1, 0.03 * value), f"its display reads {now:g} {unit}"
