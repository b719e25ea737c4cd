"""How unlike each kind of thing some points are: 0 is just so, and 1 is not it."""

import math
from collections.abc import Callable

from library import Thing

from routines.parts import HUES, cover_of, is_hollow, is_round, keys, knobs, plates, radius_at

UNLIKE = 9.0
# Its radius at 30%, 60% and 95% of its height as shares of the widest, and the height in radii.
VESSELS = {
    "beaker": ((1.0, 1.0, 1.0), (2.5, 3.8)),
    "jar": ((1.0, 1.0, 1.0), (2.4, 4.8)),
    "bottle": ((1.0, 0.98, 0.56), (3.7, 6.2)),
    "vial": ((1.0, 1.0, 0.8), (4.2, 7.2)),
    "conical flask": ((0.8, 0.53, 0.38), (3.2, 3.6)),
    "volumetric flask": ((0.72, 0.42, 0.42), (4.0, 6.8)),
    "graduated cylinder": ((0.45, 0.45, 0.45), (5.0, 12.0)),
    "petri dish": ((1.0, 1.0, 1.0), (0.35, 0.55)),
    "weigh boat": ((1.0, 1.0, 1.0), (0.8, 0.95)),
    "bowl": ((0.8, 0.9, 1.0), (0.4, 1.2)),
    "stacking dish": ((0.8, 0.9, 1.0), (0.5, 1.0)),
    "dish": ((0.8, 0.9, 1.0), (0.2, 0.8)),
}
# The diameters and heights of ISO 3819's beakers, in millimetres, which tell them from jars.
BEAKERS = [(34, 50), (42, 60), (50, 70), (60, 80), (70, 95), (70, 130), (87, 118), (90, 125)]
# Hue, saturation and value, as a field guide has them.
MINERALS = {
    "amethyst": (275, 0.55, 0.7), "aragonite": (22, 0.65, 0.7), "azurite": (228, 0.85, 0.6),
    "barite": (33, 0.4, 0.8), "calcite": (40, 0.5, 0.9), "corundum": (338, 0.75, 0.65),
    "feldspar": (15, 0.42, 0.85), "fluorite": (157, 0.55, 0.7), "galena": (220, 0.12, 0.5),
    "garnet": (353, 0.8, 0.4), "gypsum": (48, 0.04, 0.9), "halite": (6, 0.16, 0.9),
    "hematite": (0, 0.25, 0.4), "magnetite": (240, 0.1, 0.25), "malachite": (154, 0.83, 0.5),
    "olivine": (74, 0.67, 0.6), "pyrite": (45, 0.55, 0.8), "quartz": (220, 0.03, 0.9),
    "sphalerite": (25, 0.75, 0.45), "sulfur": (55, 0.8, 0.9),
}  # fmt: skip
SLENDER = ("glass rod", "thermometer", "pH meter", "spatula", "pipette", "dropper", "pH paper")
BUTTONS = {"2": "orange", "20": "red", "200": "yellow", "1000": "blue", "5000": "purple"}
TUBES = ("microtube", "test tube", "centrifuge tube", "cuvette")


def unlikeness(thing: Thing, kind: str, name: str) -> float:
    """`name` may have a colour, a mineral or a mass in it."""
    words = name.lower().split()
    tints = [_tint(thing, own) for own in words if own in HUES and kind not in ("bottle", "jar")]
    if kind in VESSELS:
        return _vessel(thing, kind) + (sum(tints) if kind in ("bowl", "dish") else 0)
    return OTHERS.get(kind, lambda *_: 0.3 if tints else UNLIKE)(thing, words) + sum(tints)


def _tint(thing: Thing, colour: str) -> float:
    (low, high), (hue, saturation, _) = HUES[colour], thing.colour
    return 0.0 if (hue - low) % 360 <= high - low and saturation > 0.3 else UNLIKE


def _outside(value: float, low: float, high: float) -> float:
    return max(math.log(low / value), math.log(value / high), 0.0)


def _vessel(thing: Thing, kind: str) -> float:
    cover = cover_of(thing)
    if cover and cover[0] == "lid" and (bare := thing.where(height=(0, cover[1] + 0.001))):
        thing, bare.foot = bare, thing.foot
    if (
        thing.roundness < 0.7
        or not (cover or is_hollow(thing))
        or thing.radius > 0.62 * thing.length + 0.004
    ):
        return UNLIKE
    (shares, slenderness), profile, height = VESSELS[kind], thing.profile(), thing.top - thing.foot
    radii = [
        radius_at(profile, thing.foot + own * height) / thing.radius for own in (0.3, 0.6, 0.95)
    ]
    unlike = sum(abs(seen - meant) for seen, meant in zip(radii, shares, strict=True))
    unlike += _outside(height / thing.radius, *slenderness)
    if kind == "beaker":
        size = (2000 * thing.radius, 1000 * height)
        unlike += 0.02 * min(min(math.dist(size, own) for own in BEAKERS), 8)
    return 1.5 * unlike


def _is_small_and_solid(thing: Thing) -> bool:
    return (
        thing.length < 0.045
        and 0.008 < thing.top - thing.foot < 0.075
        and (thing.floor or 0) > thing.foot + 0.006
    )


def _has_knob(thing: Thing) -> bool:
    return (
        is_round(thing)
        and abs(thing.rim_radius / thing.radius - 0.6) < 0.13
        and thing.area > 0.88 * math.pi * thing.radius**2
    )


def _weight(thing: Thing, words: list[str]) -> float:
    if not _is_small_and_solid(thing):
        return UNLIKE
    grams = next((float(own) for own in words if own.replace(".", "", 1).isdigit()), 0)
    # Brass, or for the smallest, aluminium. A knob adds little.
    density = 8.4e6 if thing.colour[1] > 0.3 else 2.7e6
    mass = density * math.pi * thing.radius**2 * 0.84 * (thing.top - thing.foot)
    return 0.5 * (not _has_knob(thing)) + (0.5 * abs(math.log(mass / grams)) if grams else 0)


def _mineral(thing: Thing, words: list[str]) -> float:
    if not _is_small_and_solid(thing) or _has_knob(thing):
        return UNLIKE

    def place(hue: float, saturation: float, value: float) -> list[float]:
        angle = math.radians(hue)
        return [saturation * math.cos(angle), saturation * math.sin(angle), 0.5 * value]

    known = [place(*MINERALS[own]) for own in words if own in MINERALS]
    return 0.6 * min((math.dist(own, place(*thing.colour)) for own in known), default=0)


def _console(key_count: int, red: int, blue: int) -> Callable[[Thing, list[str]], float]:
    def unlike(thing: Thing, _: list[str]) -> float:
        if thing.width < 0.12 or not plates(thing):
            return UNLIKE
        seen = [len(keys(thing)), len(knobs(thing, "red")), len(knobs(thing, "blue"))]
        return 0.45 * sum(abs(a - b) for a, b in zip(seen, (key_count, red, blue), strict=True))

    return unlike


def _stand_with(head: tuple[float, float], hue: str | None) -> Callable[[Thing, list[str]], float]:
    """A tool that waits upright, by how wide it is near its top."""

    def unlike(thing: Thing, _: list[str]) -> float:
        upper = thing.where(height=(thing.top - 0.065, 9))
        if upper is None or thing.top < 0.16 or thing.length > 0.1 or thing.rim_radius > 0.036:
            return UNLIKE
        tip = thing.where(height=(thing.top - 0.02, 9)) or upper
        return _outside(max(upper.length, 0.001), *head) + (min(_tint(tip, hue), 0.5) if hue else 0)

    return unlike


def _is_banded(thing: Thing) -> bool:
    bands = thing.where(height=(0.11, 9), saturation=(0.6, 1))
    return bands is not None and bands.count > 10


def _pipette_stand(thing: Thing, words: list[str]) -> float:
    """A micropipette's button has the colour of its size."""
    if not (thing.top > 0.16 and 0.18 < thing.length < 0.3 and thing.width < 0.18):
        return UNLIKE
    button = thing.where(height=(thing.top - 0.003, 9)) or thing
    return min(_tint(button, BUTTONS[words[0]]), 0.6) if words and words[0] in BUTTONS else 0.0


def _tub(thing: Thing, width: float) -> bool:
    return abs(thing.width - width) < 0.012 and thing.top > 0.03 and not plates(thing)


def _unless(is_so: bool) -> float:
    return 0.0 if is_so else UNLIKE


_stick = _stand_with((0.004, 0.011), None)
OTHERS: dict[str, Callable[[Thing, list[str]], float]] = {
    "mat": lambda own, _: _unless(own.top < 0.007 and own.width > 0.08),
    "weight": _weight,
    "mineral": _mineral,
    "balance": _console(1, 0, 0),
    "hot plate": _console(1, 1, 1),
    "magnetic stirrer": _console(1, 0, 1),
    "pan balance": lambda own, _: _unless(own.length > 0.2 and len(plates(own)) == 2),
    "drawer": lambda own, _: _unless(own.width > 0.19 and 0.09 < own.top < 0.25 and not keys(own)),
    "pipette stand": _pipette_stand,
    "basket": lambda own, _: _unless(_tub(own, 0.234) and own.length < 0.25),
    "ice bath": lambda own, _: _unless(_tub(own, 0.182) and own.length < 0.2),
    "water bath": lambda own, _: _unless(_tub(own, 0.182) and own.length > 0.2),
    "vortex mixer": lambda own, _: _unless(
        abs(own.radius - 0.06) < 0.005 and abs(own.top - 0.08) < 0.005 and not is_hollow(own)
    ),
    "well": lambda own, _: _unless(0.09 < own.length < 0.125 and abs(own.top - 0.02) < 0.004),
    "rack": lambda own, _: _unless(own.length > 0.14 and own.width < 0.08 and own.top > 0.02),
    "glass rod": lambda own, words: _stick(own, words) + 0.5 * _is_banded(own),
    "pH paper": lambda own, words: _stick(own, words) + 0.5 * (not _is_banded(own)),
    "thermometer": _stand_with((0.045, 0.07), "red"),
    "pH meter": _stand_with((0.045, 0.07), "yellow"),
    "spatula": _stand_with((0.007, 0.019), "blue"),
    "dropper": _stand_with((0.019, 0.027), None),
    "pipette": _stand_with((0.03, 0.044), None),
    "board": lambda own, _: _unless(own.top < 0.012 and own.length > 0.2),
    "eraser": lambda own, _: _unless(
        1.3 * own.width < own.length < 0.1 and 0.02 < own.top < 0.05 and not is_hollow(own)
    ),
    "ball": lambda own, _: _unless(
        own.length < 0.06 and own.top > 0.7 * own.width and not is_hollow(own)
    ),
}
