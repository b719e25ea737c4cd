"""A whole bridge: an ideal arm of three joints, a table, a ball, and a camera above them.

labwright conform reach --bridge 'cmd:python3 examples/bridge/toy.py'
"""

import math
import random
from array import array

from labwright_bridge import Backend, Message, RefusedError, Shot, serve

# In metres.
POST, BONE, BALL, LENS = 0.2, 0.3, 0.04, (0.35, 0.0, 0.8)
JOINT = """<link name="{1}"/><joint name="{1}" type="revolute">
  <parent link="{0}"/><child link="{1}"/><origin xyz="{2}"/><axis xyz="{3}"/>
  <limit lower="-2.5" upper="2.5" effort="10" velocity="2"/></joint>"""
URDF = f"""<robot name="toy"><link name="base"/>
  {JOINT.format("base", "waist", f"0 0 {POST}", "0 0 1")}
  {JOINT.format("waist", "upper", "0 0 0", "0 1 0")}
  {JOINT.format("upper", "fore", f"{BONE} 0 0", "0 1 0")}
  <link name="hand"/><joint name="hand" type="fixed"><parent link="fore"/><child link="hand"/>
  <origin xyz="{BONE} 0 0" rpy="0 {math.pi / 2} 0"/></joint></robot>"""


class Toy(Backend):
    name = "toy"

    def tasks(self) -> list[Message]:
        return [{"name": "reach", "instruction": "Touch the red ball.", "seconds": 5}]

    def reset(self, start: Message) -> None:
        draw = random.Random(start["seed"]).uniform
        self.ball = (draw(0.3, 0.45), draw(-0.15, 0.15), BALL)
        self.joints, self.gripper, self.ticks = [0.0, -1.0, 1.6], 1.0, 0

    def judge(self) -> Message:
        gap = math.dist(self.hand(), self.ball) - BALL
        detail = f"the hand is {1000 * gap:.0f} mm from the ball"
        state = hash((*self.joints, self.gripper, *self.ball))
        return {"success": gap < 0.005, "detail": detail, "state_hash": f"{state:x}"}

    def trace(self, rays: list[list[list[float]]]) -> Message:
        distances = [self.cast(origin, direction)[0] for origin, direction in rays]
        return {"distances": distances, "grasp_points": [self.hand()]}

    def describe(self) -> Message:
        # Straight down, with the picture's x along the base's.
        pose = {"position": LENS, "wxyz": [0, 1, 0, 0]}
        camera = {"name": "top", "pose": pose, "size": [160, 120], "depth": True}
        arm = {"urdf": URDF, "tip": "hand", "home": self.joints}
        return {"arms": [arm], "cameras": [camera], "masks": True}

    def state(self) -> Message:
        arm = {"joints": self.joints, "gripper": self.gripper}
        return {"seconds": self.ticks / 50, "arms": [arm]}

    def execute(self, ticks: list[list[float]]) -> None:
        *self.joints, self.gripper = ticks[-1]
        self.ticks += len(ticks)

    def capture(self, camera: str, size: list[int], channels: list[str]) -> Shot:
        if camera != "top":
            raise RefusedError(f"there is no camera called `{camera}`")
        width, height = size
        focal, cx, cy = 1.5 * height, (width - 1) / 2, (height - 1) / 2
        # With these directions, a ray's length is its depth.
        hits = [
            self.cast(list(LENS), [(u - cx) / focal, (cy - v) / focal, -1])
            for v in range(height)
            for u in range(width)
        ]
        layers = {
            "color": b"".join(b"\xd0\x20\x20" if own[1] else b"\xe0\xe0\xd8" for own in hits),
            "depth": array("f", [own[0] for own in hits]).tobytes(),
            "masks": array("H", [own[1] for own in hits]).tobytes(),
        }
        asked = {own: layers[own] for own in channels}
        return Shot([focal, focal, cx, cy], names=("red ball",), **asked)

    def hand(self) -> list[float]:
        waist, shoulder, elbow = self.joints
        out = BONE * (math.cos(shoulder) + math.cos(shoulder + elbow))
        up = POST - BONE * (math.sin(shoulder) + math.sin(shoulder + elbow))
        return [out * math.cos(waist), out * math.sin(waist), up]

    def cast(self, origin: list[float], direction: list[float]) -> tuple[float, bool]:
        """How many times `direction` a ray goes, and whether it meets the ball or the table."""
        ahead = [ball - own for ball, own in zip(self.ball, origin, strict=True)]
        squared = math.hypot(*direction) ** 2
        nearest = sum(a * d for a, d in zip(ahead, direction, strict=True)) / squared
        inside = nearest**2 - (math.hypot(*ahead) ** 2 - BALL**2) / squared
        if inside > 0:
            return nearest - math.sqrt(inside), True
        return -origin[2] / direction[2], False


if __name__ == "__main__":
    serve(Toy())
