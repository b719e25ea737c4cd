"""Keys, knobs, plates and handles, found by their colour and their shape."""

from library import NotFoundError, Thing, Vec, join, towards

HUES = {
    "red": (-20, 12),
    "orange": (12, 40),
    "yellow": (40, 70),
    "green": (70, 175),
    "blue": (185, 250),
    "purple": (250, 305),
    "pink": (305, 340),
}


def is_round(thing: Thing) -> bool:
    return thing.roundness > 0.8 and thing.length < 1.15 * thing.width + 0.004


def is_hollow(thing: Thing) -> bool:
    return thing.floor is None or thing.floor < thing.top - 0.006


def is_racked(thing: Thing) -> bool:
    """It shows only above what it stands in."""
    return thing.base > thing.foot + 0.02


def radius_at(profile: list[tuple[float, float]], z: float) -> float:
    """The greatest within a few millimetres of that height, or else the nearest."""
    near = [radius for height, radius in profile if abs(height - z) < 0.004]
    return max(near) if near else min(profile, key=lambda own: abs(own[0] - z))[1]


def patches(thing: Thing, colour: str, radii: tuple[float, float]) -> list[Thing]:
    """Its round, level patches of a colour."""
    coloured = thing.where(hue=HUES[colour], saturation=(0.55, 1), value=(0.25, 1), level=True)
    found = [own for own in (coloured.levels(0.003) if coloured else []) if own.roundness > 0.7]
    return [own for own in found if radii[0] < own.rim_radius < radii[1]]


def keys(thing: Thing) -> list[Thing]:
    return patches(thing, "orange", (0.005, 0.016))


def knobs(thing: Thing, colour: str) -> list[Thing]:
    return patches(thing, colour, (0.008, 0.016))


def plates(thing: Thing) -> list[Thing]:
    """Its large, round, level tops: pans and hot plates."""
    found = [own for own in thing.levels(0.008) if own.roundness > 0.88 and own.rim_radius > 0.045]
    return [
        own
        for own in found
        if own.floor is not None
        and all(own.top >= other.top for other in found if other.axis.distance(own.axis) < 0.02)
    ]


def cover_of(thing: Thing) -> tuple[str, float] | None:
    """Whether a blue cap or a lid with a knob is its top, and the height of that one's base."""
    top = thing.where(height=(thing.top - 0.002, 9), level=True)
    if top is None or is_hollow(thing) or thing.roundness < 0.8:
        return None
    hue, saturation, _ = top.colour
    if HUES["blue"][0] < hue < HUES["blue"][1] and saturation > 0.4:
        return "cap", thing.top - 0.015
    plate = thing.where(height=(thing.top - 0.0185, thing.top - 0.0155), level=True)
    is_lid = 0.005 < thing.rim_radius < 0.009 and (
        thing.top < 0.022 or (plate and plate.length > 0.022)
    )
    return ("lid", thing.top - 0.02) if is_lid else None


def front_of(instrument: Thing) -> float:
    """The heading of the end that has its keys."""
    found = keys(instrument)
    if not found:
        raise NotFoundError("it has no key in sight")
    is_ahead = (found[0].centre - instrument.centre).dot(towards(instrument.yaw)) > 0
    return instrument.yaw + (0 if is_ahead else 180)


def handles(thing: Thing) -> list[Thing]:
    """What sticks out from its body, the furthest first."""
    centre, radius = thing.core()
    beyond = thing.where(ring=(centre, 1.45 * radius + 0.002, 9))
    found = [own for own in (beyond.split(0.008) if beyond else []) if own.count > 10]
    return sorted(found, key=lambda own: -own.centre.distance(centre))


def body_of(thing: Thing) -> tuple[Vec, float]:
    """The middle of its top and its radius, whatever handles it has."""
    return (thing.axis, thing.rim_radius) if is_round(thing) else thing.core()


def deck_of(holder: Thing, below: float) -> float | None:
    """The height of its topmost level of some size, which what it holds stands through."""
    levels = [own.top for own in holder.levels(0.006) if own.length > 0.018 and own.width > 0.012]
    return max((own for own in levels if own < below), default=None)


def whole(things: list[Thing | None]) -> Thing:
    joined = join(things)
    if joined is None:
        raise NotFoundError("nothing of it is in sight")
    return joined
