"""Colour pictures, and the text in them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from library.link import ABOUT, see
from library.space import Pose, Vec
from library.things import Thing

Surface = dict[str, object]


class Camera(NamedTuple):
    name: str
    # The arm that carries it, if one does. Its pose is then in that arm's grasp frame.
    arm: int | None
    has_depth: bool
    pose: Pose


CAMERAS = [
    Camera(own["name"], own["arm"], own["depth"], Pose.of(own["pose"])) for own in ABOUT["cameras"]
]


def flat(centre: Vec, right: Vec, up: Vec) -> Surface:
    """A rectangle, by the ways from its middle to its right edge and to its top edge."""
    return {"centre": centre, "right": right, "up": up}


class Photo:
    """`ink` is "dark" on paper, "white" on a key, or "lit" on a screen."""

    def __init__(self, camera: str, shrink: int = 1) -> None:
        self._number, pose = see("photo", camera=camera, shrink=shrink)
        self.eye = Pose.of(pose).at

    def change(self, other: Photo) -> float:
        """The share of the pixels that differ."""
        return float(see("change", photos=[self._number, other._number]))

    def likeness(self, on: Surface | Thing, texts: Sequence[str], ink: str = "dark") -> list[float]:
        """How like each text, from 0 to 1, is what is written there, or round a round thing."""
        surface = {"axis": on.axis[:2], "profile": on.profile()} if isinstance(on, Thing) else on
        return list(see("likeness", photo=self._number, surface=surface, ink=ink, texts=texts))

    def read(self, on: Surface, characters: str, ink: str = "lit") -> tuple[str, float]:
        """One line without its spaces, and how sure that is, from 0 to 1."""
        text, sure = see("read", photo=self._number, surface=on, ink=ink, characters=characters)
        return text, sure
