"""The hardware bridge drives stock LeRobot's robots, and reads a film through OpenCV."""

import math
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest
import tomllib

sys.path.append(str(Path(__file__).parents[1] / "tests/mock_devices"))
from mock_host import EXAMPLES, MOCKS, Host, eventually


@pytest.fixture
def bridge(tmp_path):
    # LeRobot finds a plug-in by its installed name.
    (tmp_path / "lerobot_robot_mock-1.dist-info").mkdir()
    (tmp_path / "lerobot_robot_mock-1.dist-info/METADATA").write_text("Name: lerobot_robot_mock\n")
    # Only the host reads what is in it.
    (tmp_path / "so101_new_calib.urdf").write_text("<robot/>")
    return lambda rig: Host(
        tmp_path, rig, (MOCKS, tmp_path), HF_LEROBOT_HOME=str(tmp_path), HF_HUB_OFFLINE="1"
    )


@pytest.fixture
def so101():
    return tomllib.loads((EXAMPLES / "so101.toml").read_text())


def test_the_so101_example_moves_sees_and_stops(tmp_path, bridge, so101):
    lens = np.array([[600, 0, 319.5], [0, 600, 239.5], [0, 0, 1]])
    distortion, spot, still = [-0.3, 0.1, 0, 0, 0], np.array([0.3, -0.25, 1]), np.zeros(3)
    seen = cv2.projectPoints(spot[None], still, still, lens, np.array(distortion))[0].ravel()
    rows, columns = np.mgrid[:480, :640]
    frame = np.zeros((480, 640, 3), np.uint8)
    frame[..., 2] = 255 * np.exp(-((columns - seen[0]) ** 2 + (rows - seen[1]) ** 2) / 100)
    film = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (640, 480))
    film.write(frame)
    film.write(frame)
    film.release()
    so101["camera"][0] |= {"source": "a.avi", "distortion": distortion}

    with bridge(so101) as host:
        assert host.ok("hello")["versions"]["lerobot"] != "unknown"
        here = host.start()
        assert here == pytest.approx([math.radians(30)] * 5 + [0.3])
        assert host.ok("describe")["arms"][0]["urdf"] == "<robot/>"

        picture, (fx, fy, cx, cy) = host.color("top", [224, 224])
        found = np.argwhere(picture[..., 0] > 128).mean(axis=0)
        assert found == pytest.approx([cy + fy * spot[1], cx + fx * spot[0]], abs=0.3)

        (tmp_path / "blocked").touch()
        host.tick([*here[:5] + math.radians(0.5), 0.1])
        host.beating = False
        eventually(lambda: len(host.commands()) == 2)
        host.refusal("execute", ticks=[list(here)])
    moved, held = (list(command.values()) for command in host.commands())
    assert moved == pytest.approx([30.5] * 5 + [10]) and held == pytest.approx([30] * 5 + [10])
    assert [event["limp"] for event in host.events("close")] == [False]


def test_nothing_is_sent_until_motion_is_allowed(bridge, so101):
    with bridge({"arm": so101["arm"]}) as host:
        host.refusal("execute", ticks=[list(host.start(motion=False))])
    assert host.commands() == []


def test_two_arms_share_a_plug_ins_robot(bridge, so101):
    arm = {key: so101["arm"][0][key] for key in ("driver", "urdf", "tip", "workspace")}
    arm |= {"type": "cart", "units": "normalized", "ranges": [[-1, 3]]}
    left = {**arm, "joints": ["left.pos"], "gripper_key": "claw.pos", "gripper_range": [80, 40]}
    right = {**arm, "joints": ["right.pos"], "signs": [-1], "mount": {"position": [0, -0.4, 0]}}
    with bridge({"arm": [left, right]}) as host:
        assert host.start() == pytest.approx([2, 0.75, -2, 0])
        assert host.ok("describe")["arms"][1]["gripper"] == {"opening": 0}
        host.tick([2.01, 0, -1.99, 0])
    sent = {"left.pos": 50.5, "right.pos": 49.5, "claw.pos": 80, "neck.pos": 50, "x.vel": 0}
    assert host.commands()[0] == pytest.approx(sent)
    assert len(host.events("connect")) == len(host.events("close")) == 1


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"type": "so102"}, "koch_follower"),
        ({"config": {"port": "mock", "prot": 1}}, "prot"),
        ({"units": "radians"}, "`config.use_degrees` is true"),
        ({"gripper_key": "jaw.pos"}, "no `jaw.pos`; its keys are shoulder_pan.pos"),
        ({}, "lerobot-calibrate"),
    ],
)
def test_what_does_not_fit_the_robot_is_named(tmp_path, bridge, so101, change, complaint):
    (tmp_path / "uncalibrated").touch()
    with bridge({"arm": [so101["arm"][0] | change]}) as host:
        assert complaint in host.ask("reset", motion=True)["error"]
    assert host.commands() == []
