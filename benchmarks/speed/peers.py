"""Measures a peer in a process of its own, and prints JSON. `__main__.py` calls it."""

import json
import re
import sys
import time
from pathlib import Path

CAMERAS = ["front", "left", "right", "wrist"]
SECONDS = 6


def osmesa(scene: str, side: int, joints: list[list[float]]) -> dict[str, float]:
    """MuJoCo's own renderer on an export, with the arm at each of these postures."""
    import mujoco

    model = mujoco.MjModel.from_xml_path(scene)
    model.vis.quality.shadowsize, model.vis.quality.offsamples = 1024, 0
    model.vis.global_.offwidth = model.vis.global_.offheight = side
    data, times = mujoco.MjData(model), []
    mujoco.mj_resetDataKeyframe(model, data, 0)
    with mujoco.Renderer(model, side, side) as renderer:
        # The first compiles its shaders, and is not counted.
        for angles in [joints[0], *joints]:
            data.qpos[: len(angles)] = angles
            mujoco.mj_forward(model, data)
            start = time.process_time()
            for camera in CAMERAS:
                renderer.update_scene(data, camera)
                assert renderer.render().std() > 5, "the picture is blank"
            times.append(time.process_time() - start)
    return {"ms": 1e3 * sum(times[1:]) / len(joints)}


def lift(seeing: bool) -> dict[str, float]:
    """robosuite's Lift under small random actions."""
    import numpy as np
    import robosuite

    env = robosuite.make(
        "Lift",
        robots="Panda",
        control_freq=10,
        has_renderer=False,
        has_offscreen_renderer=seeing,
        use_camera_obs=seeing,
        camera_names=["agentview", "robot0_eye_in_hand", "frontview", "birdview"],
        camera_heights=256,
        camera_widths=256,
        hard_reset=False,
        ignore_done=True,
    )
    env.reset()
    random = np.random.default_rng(0)
    env.step(np.zeros(7))
    start, steps = time.process_time(), 0
    while (spent := time.process_time() - start) < SECONDS:
        env.step(random.uniform(-0.3, 0.3, 7))
        steps += 1
    [kilobytes] = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return {"ms": 1e3 * spent / steps, "megabytes": int(kilobytes) * 1024 / 1e6}


if __name__ == "__main__":
    print(json.dumps({"osmesa": osmesa, "lift": lift}[sys.argv[1]](**json.load(sys.stdin))))
