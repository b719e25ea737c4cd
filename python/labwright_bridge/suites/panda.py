"""A Panda in a robosuite scene, under a joint servo that drives the suite's own motors."""

import mujoco
import numpy as np

from labwright_bridge import Message
from labwright_bridge.suites.frames import Array, Untyped, pose, seen_from

# Per second squared, times each joint's inertia, and critically damped. CaP-X uses the same.
GAIN = 1500.0
# The suites' joints have so much armature that their motors can give little more.
MOST_ACCELERATION = 5.0
# From their `right_hand` to the grasp point of labwright's Panda, in metres.
USUAL_REACH = 0.1034


class Panda:
    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, number: int) -> None:
        self._model, self._data = model, data
        self.hand = model.body(f"robot{number}_right_hand").id
        self._foot = model.body(f"robot{number}_link0").id
        first = model.joint(f"robot{number}_joint1")
        motor = model.actuator(f"robot{number}_torq_j1").id
        at, dof = int(first.qposadr[0]), int(first.dofadr[0])
        # Views, which follow the simulation.
        self.joints, self._speeds = data.qpos[at : at + 7], data.qvel[dof : dof + 7]
        self._bias, self._motors = data.qfrc_bias[dof : dof + 7], data.ctrl[motor : motor + 7]
        self._torques = data.actuator_force[motor : motor + 7]
        inertia = model.dof_M0[dof : dof + 7]
        self._stiffness, self._damping = GAIN * inertia, 2 * np.sqrt(GAIN) * inertia
        self._target, self._speed = self.joints.copy(), np.zeros(7)

        def own(kind: Untyped, count: int, ending: str) -> list[int]:
            names = [kind(index).name for index in range(count)]
            mine = f"gripper{number}_"
            return [i for i, n in enumerate(names) if n.startswith(mine) and n.endswith(ending)]

        self._site = own(model.site, model.nsite, "grip_site")[0]
        self._fingers = own(model.actuator, model.nu, "")
        self._slides = model.jnt_qposadr[model.actuator_trnid[self._fingers, 0]]
        # With its sign, as the fingers slide opposite ways.
        self._travel = model.actuator_ctrlrange[self._fingers].sum(axis=1)
        self._opening = float(np.abs(self._travel).sum())
        self.bodies = np.flatnonzero(model.body_rootid == model.body_rootid[self._foot])

    def mount(self) -> Array:
        return pose(self._data.xpos[self._foot], self._data.xmat[self._foot])

    def grasp(self) -> Array:
        return pose(self._data.site_xpos[self._site], self._data.xmat[self.hand])

    def describe(self, base: Array) -> Message:
        hand = pose(self._data.xpos[self.hand], self._data.xmat[self.hand])
        hand[:3, 3] += USUAL_REACH * hand[:3, 2]
        gripper = {"opening": self._opening}
        for finger in self._fingers[:1]:
            gripper["stiffness"] = float(self._model.actuator_gainprm[finger, 0])
            gripper["force"] = float(self._model.actuator_forcerange[finger, 1])
        return {
            "model": "panda",
            "mount": seen_from(base, self.mount()),
            "grasp": seen_from(hand, self.grasp()),
            "home": self.joints.tolist(),
            "gripper": gripper,
            "joint_acceleration": MOST_ACCELERATION,
        }

    def aim(self, target: list[float], seconds: float) -> None:
        """The joints' targets run there evenly in this time. The last number is the gripper's."""
        self._speed = (target[:7] - self._target) / seconds
        self._data.ctrl[self._fingers] = target[7] * self._travel

    def servo(self, seconds: float) -> None:
        """Before each step of the physics, which holds each torque to the motor's limit."""
        self._target += self._speed * seconds
        self._motors[:] = (
            self._stiffness * (self._target - self.joints)
            + self._damping * (self._speed - self._speeds)
            + self._bias
        )

    def state(self, base: Array) -> Message:
        data, fingers = self._data, self._fingers
        pushed = data.cfrc_ext[self.bodies, 3:].sum(axis=0) @ base[:3, :3]
        state = {
            "joints": self.joints.tolist(),
            "joint_speeds": self._speeds.tolist(),
            "torques": self._torques.tolist(),
            "contact_force": pushed.tolist(),
            "gripper": 1.0,
        }
        if fingers:
            (one, other), (inward, outward) = data.qpos[self._slides], data.actuator_force[fingers]
            state["gripper"] = float(one - other) / self._opening
            state["grip_force"] = max(float(outward - inward) / 2, 0.0)
        return state


def pandas(model: mujoco.MjModel, data: mujoco.MjData) -> list[Panda]:
    count = sum(
        mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_BODY, f"robot{own}_link0") >= 0
        for own in range(2)
    )
    return [Panda(model, data, number) for number in range(count)]
