"""Poses, as 4 × 4 matrices."""

from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from labwright_bridge import Message

Array = NDArray[Any]
# An object of the suites' own, which have no type annotations.
Untyped = Any


def pose(position: Array, rotation: Array) -> Array:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.reshape(rotation, (3, 3)), position
    return matrix


def wxyz(rotation: Array) -> Array:
    quaternion = np.zeros(4)
    mujoco.mju_mat2Quat(quaternion, np.ascontiguousarray(rotation).ravel())
    return quaternion


def seen_from(frame: Array, other: Array) -> Message:
    """In the protocol's form."""
    matrix = np.linalg.inv(frame) @ other
    return {"position": matrix[:3, 3].tolist(), "wxyz": wxyz(matrix[:3, :3]).tolist()}
