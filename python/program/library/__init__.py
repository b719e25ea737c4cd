"""What a program is given: arms, cameras, and geometry that the host works out.

Lengths are metres, angles degrees and forces newtons. The origin is on the bench top under the
first arm, with x forward, y left and z up.
"""

from library.arms import ARMS, Arm, Hold, Route, first_of, together
from library.link import (
    INSTRUCTION,
    TIME_SCALE,
    BlockedError,
    EmptyGripError,
    NoRouteError,
    NotFoundError,
    record,
    verify,
)
from library.photos import CAMERAS, Camera, Photo, flat
from library.space import UP, Pose, Vec, towards
from library.things import Thing, join, look, segment

__all__ = [
    "ARMS",
    "CAMERAS",
    "INSTRUCTION",
    "TIME_SCALE",
    "UP",
    "Arm",
    "BlockedError",
    "Camera",
    "EmptyGripError",
    "Hold",
    "NoRouteError",
    "NotFoundError",
    "Photo",
    "Pose",
    "Route",
    "Thing",
    "Vec",
    "first_of",
    "flat",
    "join",
    "look",
    "record",
    "segment",
    "together",
    "towards",
    "verify",
]
