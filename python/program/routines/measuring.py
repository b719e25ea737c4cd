"""Measures a thing from more than one view, for the record."""

from library import ARMS, NoRouteError, Thing, record

from routines.looking import glance, hover, look_closer, part_of
from routines.parts import handles, is_hollow, is_round

# Two views agree within this.
AGREED = 0.01


def quantities(thing: Thing, foot: float, wanted: list[str]) -> dict[str, float]:
    upper = thing.where(height=(thing.top - 0.03, 9)) or thing
    ways = {
        "height": lambda: thing.top - foot,
        "width": lambda: upper.width,
        "spare": lambda: ARMS[0].widest - upper.width,
        "length": lambda: thing.length,
        "rim": lambda: 2 * thing.rim_radius if is_round(thing) else 0.0,
        "hollow": lambda: _hollow(thing, foot),
        "handle": lambda: (
            0.0 if is_round(thing) else max((own.length for own in handles(thing)[:1]), default=0.0)
        ),
    }
    return {"x": thing.centre.x, "y": thing.centre.y} | {own: ways[own]() for own in wanted}


def measure(name: str, thing: Thing, wanted: list[str]) -> None:
    """From the survey and from above. Where those disagree, it looks again from higher up."""
    first = quantities(thing, thing.foot, wanted)
    record(name, "survey", first)
    try:
        if closer := look_closer(
            thing, min(ARMS, key=lambda own: own.mount.at.distance(thing.centre))
        ):
            second = quantities(closer, thing.foot, wanted)
            record(name, "wrist", second)
            if any(abs(first[own] - second[own]) > AGREED for own in first):
                hover(thing.centre, heights=(0.22,))
                if third := part_of(glance(), thing):
                    record(name, "wrist, higher", quantities(third, thing.foot, wanted))
    except NoRouteError:
        pass


def _hollow(thing: Thing, foot: float) -> float:
    """How far down it is open, in the middle of its body."""
    if is_round(thing):
        return (
            thing.top - (foot if thing.floor is None else thing.floor) if is_hollow(thing) else 0.0
        )
    centre, radius = thing.core()
    inside = thing.where(ring=(centre, 0, 0.4 * radius))
    return thing.top - (inside.top if inside else foot)
