"""The package beside the makers' own `mujoco`."""

import subprocess
import sys
from pathlib import Path

import mujoco
import pytest

GLOBAL = "import os, sys; sys.setdlopenflags(os.RTLD_NOW | os.RTLD_GLOBAL)"
BOTH_STEP = """
calls = []
mujoco.set_mjcb_control(lambda model, data: calls.append(data.time))
results = labwright.evaluate("Put the beaker on the green mat.", "expert", 1)
assert results["summary"]["successes"] == 1 and not calls
mujoco.set_mjcb_control(None)
ball = "<mujoco><worldbody><body><freejoint/><geom size='1'/></body></worldbody></mujoco>"
model = mujoco.MjModel.from_xml_string(ball)
data = mujoco.MjData(model)
mujoco.mj_step(model, data, 10)
assert data.qpos[2] < 0
"""


@pytest.mark.parametrize("flags", ["", GLOBAL], ids=["local", "global"])
@pytest.mark.parametrize("imports", ["labwright, mujoco", "mujoco, labwright"])
def test_each_has_its_own_library(flags: str, imports: str) -> None:
    subprocess.run([sys.executable, "-c", f"{flags}\nimport {imports}{BOTH_STEP}"], check=True)


def test_stock_mujoco_opens_an_export(tmp_path: Path) -> None:
    export = [sys.executable, "-m", "labwright", "export", "saline", "-o", tmp_path]
    subprocess.run(export, check=True)
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "scene.xml"))
    cameras = {model.camera(index).name for index in range(model.ncam)}
    assert cameras >= {"front", "left", "right", "wrist"}
    assert model.nkey >= 1
