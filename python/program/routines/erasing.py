"""Rubs ink off a white board, with the eraser in the hand."""

from library import ARMS, UP, Thing, towards

from routines.looking import glance, hover, part_of
from routines.placing import Carry, to_spot

ARM = ARMS[0]
STRIDE, SPEED = 0.01, 0.09


def over_board(board: Thing) -> Carry:
    return to_spot([board.centre])


def erase(board: Thing, force: float = 5.0, lane: float = 0.02) -> None:
    ink = _ink_on(board, board)
    if ink is None:
        return
    along, across = towards(board.yaw), towards(board.yaw + 90)
    # From end to end, as thin strokes far from the camera may have been missed.
    (first, last), (near, far) = board.span(board.yaw), ink.span(board.yaw + 90)
    first, last = first + 0.02, last - 0.02
    over_board(board)(ARM.route([])).run()
    ARM.feel(UP * -0.03, force, speed=0.02)
    pressed, lanes = ARM.pose.moved(UP * (-0.0001 * force)), int((far - near) / lane) + 2
    for row in range(lanes):
        for end in (first, last) if row % 2 else (last, first):
            here = ARM.pose.at.at_height(pressed.at.z)
            there = (along * end + across * (near + (far - near) * row / (lanes - 1))).at_height(
                here.z
            )
            count = int(here.distance(there) / STRIDE) + 1
            way = [here + (there - here) * (own / count) for own in range(1, count + 1)]
            ARM.trace([pressed._replace(at=own) for own in way], count * STRIDE / SPEED)
    ARM.shift(UP * 0.04)


def is_blank(board: Thing) -> tuple[bool, str]:
    hover(board.centre, heights=(0.24, 0.2, 0.15))
    seen = part_of(glance(), board)
    if seen is None:
        return False, "it is not in sight"
    ink = _ink_on(seen, board)
    return ink is None or ink.count < 10, f"{ink.count if ink else 0} points of ink are seen"


def _ink_on(seen: Thing, board: Thing) -> Thing | None:
    sides = [(own, *board.span(own)) for own in (board.yaw, board.yaw + 90)]
    inside = [(heading, low + 0.012, high - 0.012) for heading, low, high in sides]
    return seen.where(slabs=inside, height=(board.top - 0.002, board.top + 0.002), value=(0, 0.4))
