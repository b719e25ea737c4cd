"""Points that the cameras have seen, and what can be measured of them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from library.link import see
from library.space import Pose, Vec, towards

Range = tuple[float, float]


class Thing:
    """Some points.

    `centre`, `yaw`, `length` and `width` are of the smallest box round it as seen from above, and
    `area` of its outline. `axis` and `rim_radius` are of the smallest circle round its top,
    `roundness` is how much of that the top fills, and `radius` how far from the axis it reaches.
    `floor` is the height of what is seen inside the rim, if anything is. `colour` is hue,
    saturation and value. `name` is its mask's, if there are masks.
    """

    def __init__(self, number: int) -> None:
        self.number = number
        shape, name = see("shape", thing=number)
        self.name: str | None = name
        self.instance: int = shape["instance"]
        self.count: int = shape["count"]
        self.base: float = shape["base"]
        self.top: float = shape["top"]
        self.centre = Vec(*shape["centre"]).at_height(self.top)
        self.yaw: float = shape["yaw"]
        self.length: float = shape["length"]
        self.width: float = shape["width"]
        self.area: float = shape["area"]
        self.axis = Vec(*shape["axis"]).at_height(self.top)
        self.rim_radius: float = shape["rim_radius"]
        self.roundness: float = shape["roundness"]
        self.radius: float = shape["radius"]
        self.floor: float | None = shape["floor"]
        self.colour: tuple[float, float, float] = tuple(shape["colour"])
        # How low it may reach. Cameras above it do not see its underside.
        self.foot = self.base - 0.003 if self.base > 0.015 else 0.0

    def __repr__(self) -> str:
        x, y, z = self.centre
        return f"<{self.name or 'thing'} at {x:.3f}, {y:.3f}, {self.length:.3f} × {self.width:.3f} × {z:.3f}>"

    def become(self, other: Thing) -> None:
        """So that all who hold it see its new points."""
        vars(self).update(vars(other))

    def where(
        self,
        *,
        height: Range | None = None,
        ring: tuple[Vec, float, float] | None = None,
        slabs: Iterable[tuple[float, float, float]] = (),
        hue: Range | None = None,
        saturation: Range | None = None,
        value: Range | None = None,
        level: bool | None = None,
        instance: int | None = None,
        invert: bool = False,
    ) -> Thing | None:
        """The points that meet all of these, or with `invert` the rest.

        A ring is an axis and two distances from it. A slab is a heading and two distances along it.
        """
        selection = {
            "height": height,
            "ring": ring and [ring[0].x, ring[0].y, *ring[1:]],
            "slabs": [[*towards(heading)[:2], low, high] for heading, low, high in slabs],
            "hue": hue,
            "saturation": saturation,
            "value": value,
            "level": level,
            "instance": instance,
            "invert": invert,
        }
        return _thing(see("select", thing=self.number, selection=selection))

    def split(self, gap: float, in_height: bool = False) -> list[Thing]:
        """Its clusters as seen from above, or in height too. The largest comes first."""
        return _things(see("split", thing=self.number, gap=gap, in_height=in_height))

    def levels(self, gap: float = 0.005) -> list[Thing]:
        """Its flat patches that face up. The largest comes first."""
        return _things(see("levels", thing=self.number, gap=gap))

    def instances(self) -> list[Thing]:
        """One for each mask; none without masks."""
        return _things(see("instances", thing=self.number))

    def span(self, heading: float) -> Range:
        low, high = see("span", thing=self.number, direction=towards(heading)[:2])
        return low, high

    def profile(self) -> list[Range]:
        """Its heights and its radii about the axis, from the bottom up."""
        return [(z, r) for z, r in see("profile", thing=self.number, axis=self.axis[:2])]

    def core(self, grain: float = 0.004) -> tuple[Vec, float]:
        """The largest circle within its outer edge. Any handle lies outside that."""
        centre, radius = see("core", thing=self.number, grain=grain)
        return Vec(*centre).at_height(self.top), radius

    def holes(self, grain: float = 0.003) -> list[tuple[Vec, float]]:
        """The middle and the area of each gap that it closes in, as seen from above."""
        found = see("holes", thing=self.number, grain=grain)
        return [(Vec(*at).at_height(self.top), area) for at, area in found]

    def points(self, most: int = 2000) -> list[Vec]:
        return [Vec(*own) for own in see("points", thing=self.number, most=most)]

    def carried(self, start: Pose, end: Pose) -> Thing:
        """Where it is after a hand that held it has gone from one pose to the other."""
        moved = Thing(see("carry", thing=self.number, start=start.numbers, end=end.numbers))
        moved.foot = self.foot + end.at.z - start.at.z
        return moved


def look(*cameras: str, bench: bool = False) -> Thing | None:
    """What these cameras with depth see now, without the robot and, unless asked for, the bench."""
    return _thing(see("look", cameras=cameras, bench=bench))


def segment(phrase: str) -> list[Thing]:
    """What the user's segmenter finds of this in the latest views, once for each view."""
    return _things(see("segment", phrase=phrase))


def join(things: Sequence[Thing | None]) -> Thing | None:
    return _thing(see("join", things=[own.number for own in things if own]))


def _thing(number: int | None) -> Thing | None:
    return None if number is None else Thing(number)


def _things(numbers: list[int]) -> list[Thing]:
    return [Thing(own) for own in numbers]
