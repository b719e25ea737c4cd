"""Our own perturbations of LIBERO's cameras and layouts, in the manner of LIBERO-Plus."""

import re
import zlib

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from labwright_bridge.suites.frames import Array, Untyped, wxyz

# The camera swings round what it looks at, rises or sinks, backs away, and is aimed amiss.
SWING_DEGREES = (15, 45)
RISE_DEGREES = 10
BACKING = (1.0, 1.4)
AMISS_DEGREES = 3

EXTRAS = ("milk", "ketchup", "orange_juice", "tomato_sauce", "butter", "salad_dressing", "popcorn")
EXTRA_COUNT = 3
# In metres: how far a thing is moved, how far from the middle an extra stands, and its clearance.
SHIFT = 0.04
SPREAD = 0.3
GAP = 0.03
MOST_DRAWS = 1000


def move_camera(
    env: Untyped, usual: tuple[Array, Array], table_z: float, random: np.random.Generator
) -> None:
    eye, turn = usual[0], Rotation.from_quat(np.roll(usual[1], -1))
    right, forward = turn.apply([1, 0, 0]), turn.apply([0, 0, -1])
    target = eye + forward * (table_z - eye[2]) / forward[2]
    swing = np.radians(random.choice([-1, 1]) * random.uniform(*SWING_DEGREES))
    rise = np.radians(random.uniform(-RISE_DEGREES, RISE_DEGREES))
    orbit = Rotation.from_rotvec([0, 0, swing]) * Rotation.from_rotvec(rise * right)
    amiss = Rotation.from_rotvec(np.radians(random.uniform(-AMISS_DEGREES, AMISS_DEGREES, 3)))
    camera = env.sim.model._model.camera("agentview")
    camera.pos[:] = target + orbit.apply(eye - target) * random.uniform(*BACKING)
    camera.quat[:] = wxyz((orbit * turn * amiss).as_matrix())


def with_extras(problem: str) -> tuple[str, list[str]]:
    """A problem's text with further objects, of kinds that it lacks, and their names."""
    random = np.random.default_rng(zlib.crc32(problem.encode()))
    kinds = [own for own in random.permutation(EXTRAS) if own not in problem][:EXTRA_COUNT]
    table = re.findall(r"\(:target (\w+)\)", problem)[0]
    for number, kind in enumerate(kinds):
        # Out of the way, until `rearrange` finds it a place.
        x = 1 + number / 2
        region = f"(extra{number}_region (:target {table}) (:ranges (({x} 1 {x + 0.3} 1.3))))"
        problem = problem.replace("(:regions", f"(:regions\n{region}", 1)
        problem = problem.replace("(:objects", f"(:objects\n{kind}_1 - {kind}", 1)
        problem = problem.replace(
            "(:init", f"(:init\n(On {kind}_1 {table}_extra{number}_region)", 1
        )
    return problem, [f"{kind}_1" for kind in kinds]


def rearrange(env: Untyped, extras: list[str], random: np.random.Generator) -> None:
    """Shifts each thing that stands by itself, and stands the extras in free places."""
    model, data = env.sim.model._model, env.sim.data._data
    mujoco.mj_kinematics(model, data)
    things = {**env.fixtures_dict, **env.objects_dict}
    boxes = {name: _footprint(model, data, own.root_body) for name, own in things.items()}
    for name in sorted(env.objects_dict, key=lambda own: own in extras):
        box = boxes.pop(name)
        is_extra, middle = name in extras, np.array(env.workspace_offset[:2]) - box.mean(axis=0)
        is_free = not any(_overlap(box, other, 0) for other in boxes.values())
        for _ in range(MOST_DRAWS * (is_extra or is_free)):
            shift = random.uniform(-1, 1, 2)
            shift = middle + shift * [SPREAD / 2, SPREAD] if is_extra else shift * SHIFT
            gap = GAP if is_extra else 0
            if not any(_overlap(box + shift, other, gap) for other in boxes.values()):
                box = box + shift
                data.joint(things[name].joints[-1]).qpos[:2] += shift
                break
        boxes[name] = box


def _footprint(model: mujoco.MjModel, data: mujoco.MjData, body: str) -> Array:
    """The least and the greatest x and y of what collides."""
    own = (model.body_rootid[model.geom_bodyid] == model.body(body).id) & (model.geom_group == 0)
    turns, bounds = data.geom_xmat[own].reshape(-1, 3, 3), model.geom_aabb[own]
    centres = data.geom_xpos[own] + np.einsum("gij,gj->gi", turns, bounds[:, :3])
    halves = np.einsum("gij,gj->gi", np.abs(turns), bounds[:, 3:])
    return np.array([(centres - halves).min(axis=0), (centres + halves).max(axis=0)])[:, :2]


def _overlap(one: Array, other: Array, gap: float) -> bool:
    return bool((one[0] < other[1] + gap).all() and (other[0] < one[1] + gap).all())
