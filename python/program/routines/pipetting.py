"""An electronic micropipette, and the keypad, tips and bin on its stand."""

from itertools import product

from library import (
    ARMS,
    CAMERAS,
    UP,
    BlockedError,
    NotFoundError,
    Photo,
    Thing,
    Vec,
    first_of,
    flat,
    towards,
)

from routines.consoles import CHARACTERS, press_at
from routines.looking import glance, hover, part_of, wrist
from routines.mixing import end_over, lower_into, over_mouth
from routines.parts import keys, whole
from routines.travel import around, start

ARM = ARMS[0]
# It is carried with the first force, makes a stroke at the second, and is pressed down with the third.
CARRYING, STROKING, PRESSING = 14.0, 42.0, 7.0
TIP_PITCH, TIPS_STAND_OUT = 0.013, 0.016
PRINTS = [*"0123456789.", "SET"]


class Stand:
    """Looks at it closely, once."""

    def __init__(self, pipette: Thing) -> None:
        self.whole = max(around(pipette.axis), key=lambda own: own.area)
        # Of its two long sides, it faces the one that is further from the arm's back.
        self.front = self.whole.yaw + (90 if self.whole.yaw < 0 else -90)
        self._see_keys()
        self._see_tips(pipette)

    def _see_keys(self) -> None:
        pad = whole(
            [self.whole.where(hue=(12, 40), saturation=(0.6, 1), height=(0.05, 0.1), level=True)]
        ).split(0.02)[0]
        hover(pad.centre)
        found, photo = keys(whole([part_of(glance(), self.whole)])), Photo(wrist().name)
        right, up = towards(self.front + 90) * 0.0075, towards(self.front) * -0.0075
        scores = [photo.likeness(flat(own.axis, right, up), PRINTS, "white") for own in found]
        if len(found) < len(PRINTS):
            raise NotFoundError(f"only {len(found)} keys are in sight")
        self.pad, self.keys = pad, dict[str, Vec]()
        ranked = sorted(
            (
                (score, at, text)
                for at, row in enumerate(scores)
                for score, text in zip(row, PRINTS, strict=True)
            ),
            reverse=True,
        )
        for _, at, text in ranked:
            if text not in self.keys and found[at].axis not in self.keys.values():
                self.keys[text] = found[at].axis

    def _see_tips(self, pipette: Thing) -> None:
        # The tips stand in front of the pipette, and the bin's lid is level with its hook.
        hover(
            pipette.axis.at_height(self.whole.top) + towards(self.front) * 0.06,
            heights=(0.13, 0.18),
        )
        seen = whole([self.whole, part_of(glance(), self.whole)])
        lid = seen.where(height=(self.whole.top - 0.003, self.whole.top + 0.002))
        holes = [
            own for own in (lid.holes() if lid else []) if own[0].distance(pipette.axis) > 0.02
        ]
        boxes = [
            own
            for own in seen.levels(0.008)
            if 0.06 < own.width < own.length < 0.11 and 0.02 < own.top < self.whole.top - 0.02
            if own.centre.distance(self.pad.centre) > 0.04
        ]
        if not holes or not boxes:
            raise NotFoundError("its bin or its tips are not in sight")
        self.bin, self.tips = max(holes, key=lambda own: own[1])[0], _tips_in(boxes[0])


_stands: dict[Thing, Stand] = {}


def stand_of(pipette: Thing) -> Stand:
    if pipette not in _stands:
        _stands[pipette] = Stand(pipette)
    return _stands[pipette]


def set_volume(pipette: Thing, microlitres: float) -> None:
    """While it hangs in its stand."""
    stand = stand_of(pipette)
    for text in (*f"{microlitres:g}", "SET"):
        press_at(stand.keys[text], stand.whole)
    ARM.shift(UP * 0.05)


def is_set_to(pipette: Thing, microlitres: float) -> tuple[bool, str]:
    stand = stand_of(pipette)
    ahead = stand.whole.span(stand.front)[1] - stand.pad.centre.dot(towards(stand.front))
    middle = (stand.pad.centre + towards(stand.front) * ahead).at_height(0.038)
    screen = flat(middle, towards(stand.front + 90) * 0.052, UP * 0.028)
    text = ""
    for camera in (own for own in CAMERAS if own.arm is None):
        text = Photo(camera.name).read(screen, CHARACTERS.replace("O", ""))[0]
        if text.startswith(f"{microlitres:g}µ"):
            return True, f"its display reads {text!r}"
    return False, f"its display reads {text!r}"


def take_tip(pipette: Thing) -> None:
    stand = stand_of(pipette)
    tip, route = first_of(stand.tips, lambda own: (own, end_over(own, [stand.whole])(start())))
    stand.tips = [own for own in stand.tips if own.distance(tip) > 0.004]
    route.run()
    _press_down(tip.z + 0.01)


def shed_tip(pipette: Thing) -> None:
    stand = stand_of(pipette)
    end_over(stand.bin, [stand.whole])(start()).run()
    _press_down(stand.bin.z + 0.01)


def carry_over(source: Thing, receiver: Thing, times: int = 1) -> None:
    for _ in range(times):
        depth = lower_into(source, clear=0.001)
        _stroke()
        ARM.shift(UP * depth)
        over_mouth(receiver)(start()).run()
        ARM.feel(UP * -0.022, 1.0)
        _stroke()
        ARM.shift(UP * 0.022)


def up_and_down(vessel: Thing, times: int) -> None:
    depth = lower_into(vessel, clear=0.001)
    for _ in range(2 * times):
        _stroke()
    ARM.shift(UP * depth)


def has_tip(pipette: Thing, wanted: bool = True) -> tuple[bool, str]:
    """By how far below the hand something is seen, on its axis."""
    hold, at, seen = ARM.hold, ARM.pose.at, glance()
    if hold is None or seen is None:
        return False, "it is not in the hand"
    length = hold.grasp.at.z - pipette.foot
    shaft = seen.where(ring=(at, 0, 0.02), height=(at.z - length + 0.002, at.z))
    if shaft is None:
        return False, "it is not seen"
    short = shaft.base - (at.z - length)
    return (
        (short < 0.05) == wanted or not wanted and short > 0.04,
        f"its end is seen {1000 * (length - short):.0f} mm below the hand",
    )


def _tips_in(box: Thing) -> list[Vec]:
    """Only slivers of their thin rims show, so they are taken to be in rows about its middle."""
    counts = [round(own / TIP_PITCH) - 1 for own in (box.length, box.width)]
    along, across = (
        [towards(heading) * (TIP_PITCH * (at - (count - 1) / 2)) for at in range(count)]
        for heading, count in zip((box.yaw, box.yaw + 90), counts, strict=True)
    )
    middle = box.centre.at_height(box.top + TIPS_STAND_OUT)
    return sorted((middle + a + b for a, b in product(along, across)), key=middle.distance)


def _press_down(most: float) -> None:
    above = ARM.pose
    if not ARM.feel(UP * -most, PRESSING, speed=0.04):
        raise BlockedError("it met nothing to press on")
    start().to(above, checked=False).run()


def _stroke() -> None:
    ARM.grip(0, STROKING)
    ARM.wait(0.4)
    ARM.grip(0, CARRYING)
