"""Seven of robosuite's tasks, judged by its own checks."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np

from labwright_bridge import Message, RefusedError, serve
from labwright_bridge.suites.frames import Array, Untyped
from labwright_bridge.suites.scene import Scene

# isort: split
import robosuite

ENVIRONMENTS = {
    "lift": "Lift",
    "stack": "Stack",
    "restack": "Stack",
    "wipe": "Wipe",
    "nut-assembly": "NutAssemblySquare",
    "two-arm-lift": "TwoArmLift",
    "two-arm-handover": "TwoArmHandover",
}
INSTANCES = {
    "cube_main": "red cube",
    "cubeA_main": "red cube",
    "cubeB_main": "green cube",
    "SquareNut_main": "square nut",
    "peg1": "square peg",
    "peg2": "round peg",
    "pot_root": "pot",
    "hammer_root": "hammer",
}


class Robosuite(Scene):
    name = "robosuite"

    def __init__(self) -> None:
        super().__init__()
        self._task = ""
        self.env: Any = None

    def versions(self) -> dict[str, str]:
        return {own: version(own) for own in ("robosuite", "mujoco")}

    def tasks(self) -> list[Message]:
        return list(json.loads(Path(__file__).with_name("robosuite_tasks.json").read_text()))

    def reset(self, start: Message) -> None:
        task, seed = start["task"], start["seed"]
        if task not in ENVIRONMENTS:
            raise RefusedError(f"robosuite has no task called `{task}`")
        if task != self._task:
            self._task, self.env = task, make(ENVIRONMENTS[task])
        env = self.env
        # Its samplers share this generator, and a few draw from NumPy's own.
        env.rng.bit_generator.state = np.random.default_rng(seed).bit_generator.state
        np.random.seed(seed)
        env.reset()
        if task == "restack":
            below = env.sim.data.get_joint_qpos(env.cubeA.joints[0]).copy()
            below[2] += env.cubeA.size[2] + env.cubeB.size[2]
            env.sim.data.set_joint_qpos(env.cubeB.joints[0], below)
        cameras = {"front": "agentview", "wrist": "robot0_eye_in_hand"}
        if len(env.robots) == 2:
            cameras |= {"front": "frontview", "right_wrist": "robot1_eye_in_hand"}
        self.begin(env.sim, env.model.mujoco_arena.table_offset[2], cameras, seed)

    def instance(self, body: str) -> str | None:
        return "spill" if body in self._dirt() else INSTANCES.get(body)

    def owners(self) -> Array:
        owners, dirt = super().owners(), [self.model.body(own).id for own in self._dirt()]
        owners[dirt] = dirt[:1]
        return owners

    def keep_books(self) -> None:
        # Wipe removes dirt as it works out its reward, and ends when the arm itself hits anything.
        if self._task == "wipe" and not self.env.collisions:
            self.env.reward(None)

    def has_succeeded(self) -> bool:
        if self._task == "restack" and not self.env.check_contact(
            self.env.cubeB, "table_collision"
        ):
            return False
        return bool(self.env._check_success())

    def _dirt(self) -> list[str]:
        return [own.root_body for own in getattr(self.env.model.mujoco_arena, "markers", [])]


def make(name: str, **options: object) -> Untyped:
    return robosuite.make(
        name,
        robots=["Panda"] * (2 if name.startswith("TwoArm") else 1),
        has_renderer=False,
        has_offscreen_renderer=False,
        use_camera_obs=False,
        use_object_obs=False,
        reward_shaping=False,
        **options,
    )


if __name__ == "__main__":
    serve(Robosuite())
