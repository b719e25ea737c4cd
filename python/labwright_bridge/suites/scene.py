"""What the two suites have in common: Pandas and cameras in a MuJoCo scene."""

import hashlib
from abc import abstractmethod

import mujoco
import numpy as np

from labwright_bridge import Backend, Message, RefusedError, Shot
from labwright_bridge.suites.drawing import VISIBLE, Painter
from labwright_bridge.suites.frames import Array, Untyped, pose, seen_from
from labwright_bridge.suites.panda import pandas

TICK_S = 0.02
# The suites' own bookkeeping follows each of their control steps.
CONTROL_S = 0.05
# Things are dropped into place, and the fingers open, before an episode begins.
SETTLING_TICKS = 25
SIZE = [512, 384]
OPENCV_AXES = np.diag([1.0, -1.0, -1.0])


class Scene(Backend):
    def __init__(self) -> None:
        self._painter = Painter()

    @abstractmethod
    def instance(self, body: str) -> str | None:
        """What a mask calls the thing with this topmost body; None for the surroundings."""

    @abstractmethod
    def keep_books(self) -> None: ...

    @abstractmethod
    def has_succeeded(self) -> bool: ...

    def owners(self) -> Array:
        """For each body, the topmost one of the thing that it is part of."""
        return np.array(self.model.body_rootid)

    def begin(self, sim: Untyped, table_z: float, cameras: dict[str, str], seed: int) -> None:
        """Takes over a scene that the suite has reset. `cameras` has their names for ours."""
        self.model, self.data = sim.model._model, sim.data._data
        mujoco.mj_step1(self.model, self.data)
        self.arms = pandas(self.model, self.data)
        self._base = self.arms[0].mount()
        self._base[2, 3] = table_z
        self._cameras = {ours: self.model.camera(theirs).id for ours, theirs in cameras.items()}
        self._number_instances(np.random.default_rng(seed))
        self._steps = 0
        self.execute([[n for arm in self.arms for n in (*arm.joints, 1.0)]] * SETTLING_TICKS)
        self._began = self.data.time

    def describe(self) -> Message:
        hands = [arm.hand for arm in self.arms]
        cameras = []
        for name, camera in self._cameras.items():
            axes = self.data.cam_xmat[camera].reshape(3, 3) @ OPENCV_AXES
            body = self.model.cam_bodyid[camera]
            arm = hands.index(body) if body in hands else None
            mount = self._base if arm is None else self.arms[arm].grasp()
            where = seen_from(mount, pose(self.data.cam_xpos[camera], axes))
            cameras.append({"name": name, "arm": arm, "pose": where, "size": SIZE, "depth": True})
        arms = [arm.describe(self._base) for arm in self.arms]
        return {"arms": arms, "cameras": cameras, "masks": True}

    def state(self) -> Message:
        arms = [arm.state(self._base) for arm in self.arms]
        return {"seconds": self.data.time - self._began, "arms": arms}

    def execute(self, ticks: list[list[float]]) -> None:
        model, data, step_s = self.model, self.data, self.model.opt.timestep
        in_tick, in_control = round(TICK_S / step_s), round(CONTROL_S / step_s)
        for tick in ticks:
            for number, arm in enumerate(self.arms):
                arm.aim(tick[8 * number : 8 * number + 8], TICK_S)
            for _ in range(in_tick):
                for arm in self.arms:
                    arm.servo(step_s)
                # In this order the poses are always those of now, so looking changes nothing.
                mujoco.mj_step2(model, data)
                mujoco.mj_step1(model, data)
                self._steps += 1
                if self._steps % in_control == 0:
                    self.keep_books()
        if data.warning.number.any():
            which = mujoco.mjtWarning(int(data.warning.number.argmax())).name
            raise RuntimeError(f"the physics failed: {which}")

    def capture(self, camera: str, size: list[int], channels: list[str]) -> Shot:
        if camera not in self._cameras:
            raise RefusedError(f"there is no camera called `{camera}`")
        scene = (self.model, self.data)
        return self._painter.shoot(scene, self._cameras[camera], size, channels, self._instances)

    def judge(self) -> Message:
        state = hashlib.sha256(self.data.qpos.tobytes() + self.data.qvel.tobytes())
        return {"success": bool(self.has_succeeded()), "state_hash": state.hexdigest()[:32]}

    def trace(self, rays: list[list[list[float]]]) -> Message:
        turn, origin = self._base[:3, :3], self._base[:3, 3]
        distances = [cast(self.model, self.data, origin + turn @ at, turn @ to) for at, to in rays]
        grasps = [seen_from(self._base, arm.grasp())["position"] for arm in self.arms]
        return {"distances": distances, "grasp_points": grasps}

    def close(self) -> None:
        self._painter.close()

    def _number_instances(self, random: np.random.Generator) -> None:
        """In a random order, since a suite tends to list first the one that its task means."""
        tops = self.owners()[self.model.geom_bodyid]
        robots = {self.model.body_rootid[arm.hand] for arm in self.arms}
        numbers, names = np.zeros(len(tops), int), list[str]()
        for top in random.permutation(np.unique(tops)):
            name = "robot" if top in robots else self.instance(self.model.body(top).name)
            if name is not None:
                names.append(name)
                numbers[tops == top] = len(names)
        self._instances = (numbers, tuple(names))


def cast(
    model: mujoco.MjModel, data: mujoco.MjData, origin: Array, direction: Array
) -> float | None:
    """How far a ray goes before it meets something that is drawn."""
    geom = np.zeros(1, np.int32)
    distance = mujoco.mj_ray(model, data, origin, direction, VISIBLE, 1, -1, geom)
    return float(distance) if distance >= 0 else None
