"""Lets time pass, and keeps out of a person's way."""

from library import ARMS, CAMERAS, TIME_SCALE, Photo, Pose, Thing, Vec

from routines.looking import glance, hover, part_of, separate
from routines.travel import gap, over_to, start

ARM = ARMS[0]
# The share of a picture that a hand and sleeve take at least, and the longest that they are awaited.
SLEEVE = 0.003
PATIENCE_S = 90.0
LOOKS_EVERY_S = 0.5
_visits: list[float] = []


def wait(seconds: float) -> None:
    """Of the task's time."""
    ARM.wait(seconds / TIME_SCALE + 0.3)


def stand_back() -> None:
    """Until a hand has come into the picture, and gone again."""
    if ARM.pose.at.z < 0.42:
        over_to(start(), Pose.facing(Vec(0.32, 0, 0.47), 0)).run()
    camera = next(own.name for own in CAMERAS if own.arm is None)
    began, empty = ARM.seconds, Photo(camera, shrink=8)
    last, quiet, has_come = empty, 0, False
    while ARM.seconds < began + PATIENCE_S:
        ARM.wait(LOOKS_EVERY_S)
        now = Photo(camera, shrink=8)
        is_there = now.change(empty) > SLEEVE
        has_come, quiet = has_come or is_there, 0 if now.change(last) else quiet + 1
        # They may have been in the first picture too, or have left something large.
        if has_come and quiet >= (6 if is_there else 1):
            _visits.append(ARM.seconds)
            return
        last = now


def has_gone() -> tuple[bool, str]:
    if _visits and _visits[-1] == ARM.seconds:
        return True, "a hand was seen to come and go"
    return False, "no hand was seen"


def see_anew(old: Thing) -> Thing:
    """What now stands where this stood."""
    hover(old.centre, heights=(0.2, 0.15))
    found = [own for own in separate(glance()) if gap(own, old.centre) < 0.01 and own.top > 0.01]
    old.become(found[0] if found else part_of(glance(), old) or old)
    return old
