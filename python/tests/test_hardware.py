"""The hardware bridge, in a child process, with mock devices."""

import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

sys.path.append(str(Path(__file__).parent / "mock_devices"))
from mock_host import EXAMPLES, Host, eventually

BOX = [[0.1, -0.3, 0.0], [0.5, 0.3, 0.5]]
POSE = {"position": [0.3, 0, 0.5], "wxyz": [0, 1, 0, 0]}
YAM = {"driver": "i2rt", "workspace": BOX}
SECOND = {**YAM, "channel": "can1", "mount": {"position": [0, -0.6, 0]}}
REALSENSE = {"name": "top", "driver": "realsense", "size": [256, 192], "pose": POSE}
WEBCAM = {**REALSENSE, "driver": "opencv", "source": "film.avi", "intrinsics": [200, 200, 120, 99]}
LEROBOT = {**YAM, "driver": "lerobot", "type": "any", "units": "degrees", "joints": ["a", "b"]}
RIG = {"arm": [YAM], "camera": [REALSENSE]}
# The most that the default speed allows in a tick, for the first joint.
STEP = np.array([0.01, 0, 0, 0, 0, 0, 0])


def without(table, key):
    return {own: value for own, value in table.items() if own != key}


def test_hello_touches_no_device(tmp_path):
    with Host(tmp_path, RIG) as host:
        hello = host.ok("hello")
        assert hello["real"] and hello["versions"].keys() == {"rig", "i2rt", "pyrealsense2", "cv2"}
        assert host.ok("tasks") == {"tasks": []}
        assert "reset" in host.refusal("state")
    assert host.events() == [] and host.process.returncode == 0


@pytest.mark.parametrize(
    ("arms", "cameras", "complaint"),
    [
        ([], [], "`arm` must be one or two"),
        (YAM, [], "`arm` must be tables headed [[arm]]"),
        ([without(YAM, "workspace")], [], "`arm[0].workspace` is missing"),
        ([{**YAM, "workspace": BOX[::-1]}], [], "`arm[0].workspace` must be"),
        ([{**YAM, "joint_sped": 1}], [], "`arm[0].joint_sped` is unknown; the fields here are"),
        ([{**YAM, "joint_speed": 0}], [], "`arm[0].joint_speed` must be a positive"),
        ([{**YAM, "driver": "ur"}], [], "one of i2rt, lerobot"),
        ([{**YAM, "offsets": [0]}], [], "`arm[0].offsets` must be 6 numbers"),
        ([{**YAM, "mount": {**POSE, "rpy": 0}}], [], "`arm[0].mount.rpy` is unknown"),
        ([{**YAM, "mount": {**POSE, "wxyz": [1, 1, 0, 0]}}], [], "must have length 1"),
        ([{**YAM, "urdf": "lost.urdf", "tip": "tip"}], [], "`arm[0].urdf` cannot be read"),
        ([YAM, without(SECOND, "mount")], [], "`arm[1].mount` is missing"),
        ([YAM, without(SECOND, "channel")], [], "the same motors"),
        ([LEROBOT], [], "`arm[0].model` is missing"),
        ([{**LEROBOT, "model": "yam"}], [], "has 6 joints, but the arm has 2"),
        ([{**LEROBOT, "units": "normalized"}], [], "`arm[0].ranges` is missing"),
        ([{**LEROBOT, "config": {"cameras": {}}}], [], "`arm[0].config.cameras`"),
        ([YAM], [without(WEBCAM, "intrinsics")], "`camera[0].intrinsics` is missing"),
        ([YAM], [without(REALSENSE, "pose")], "`camera[0].pose` is missing"),
        ([YAM], [{**REALSENSE, "arm": 1}], "`camera[0].arm` must be"),
        ([YAM], [REALSENSE, WEBCAM], "`camera[1].name` repeats"),
        ([YAM], [REALSENSE, {**REALSENSE, "name": "b"}], "`camera[0].serial` is missing"),
    ],
)
def test_a_mistake_in_the_rig_is_named(tmp_path, arms, cameras, complaint):
    with Host(tmp_path, {"arm": arms, "camera": cameras}) as host:
        assert complaint in host.ask("hello")["error"]


def test_a_missing_package_is_named(tmp_path):
    with Host(tmp_path, {"arm": [YAM]}, path=()) as host:
        assert "needs I2RT's i2rt" in host.ask("hello")["error"]


def test_the_example_describes_itself(tmp_path):
    rig = pytest.importorskip("tomllib").loads((EXAMPLES / "yam.toml").read_text())
    with Host(tmp_path, rig) as host:
        described = host.ok("describe")
    (arm,), (wrist, top) = described["arms"], described["cameras"]
    assert (arm["model"], arm["joint_speed"]) == ("yam", 0.5)
    assert arm["workspace"] == rig["arm"][0]["workspace"]
    assert (wrist["arm"], wrist["depth"], top["depth"], "arm" in top) == (0, True, False, False)


def test_nothing_moves_until_motion_is_allowed(tmp_path):
    with Host(tmp_path, RIG) as host:
        here = host.start(motion=False)
        assert "--allow-motion" in host.refusal("execute", ticks=[list(here)])
        host.refusal("reset", motion=True)
        host.refusal("execute", ticks=[list(here)])
    assert [event["event"] for event in host.events()] == ["connect", "close"]
    assert not host.events()[0]["floating"]


def test_two_arms_follow_their_ticks_through_the_calibration(tmp_path):
    second = {**SECOND, "signs": [-1, 1, 1, 1, 1, 1], "offsets": [0.2, 0.1, 0, 0, 0, 0]}
    with Host(tmp_path, {"arm": [YAM, second]}) as host:
        tick = host.start()
        assert tick[7:9] == pytest.approx([0.2, 1.6])
        tick[13] = 0.25
        for _ in range(10):
            tick += [*STEP, *STEP]
            state = host.tick(tick)
        assert state["arms"][1]["joints"] == pytest.approx(tick[7:13])
        assert state["arms"][1]["torques"][:2] == [-0.5, 0.5]
        left, right = host.commands()[-2:]
        assert left == pytest.approx([0.1, 1.5, 1.2, -1.2708, 0, 0, 1])
        assert right == pytest.approx([-0.1, 1.5, 1.2, -1.2708, 0, 0, 0.25])
        host.start()
    assert len(host.events("connect")) == len(host.events("calibrate")) == 2


def test_a_bad_tick_moves_neither_arm(tmp_path):
    with Host(tmp_path, {"arm": [YAM, SECOND]}) as host:
        here = host.start()
        jump = np.array([*STEP * 0, *STEP])
        assert "joint_speed" in host.refusal("execute", ticks=[list(here + 5 * jump)])
        host.tick(here)
        assert "joint 1 would turn at 0.6" in host.refusal(
            "execute", ticks=[list(here + 1.2 * jump)]
        )
        for ticks in ([], [list(here)] * 2, [list(here[1:])], [[np.nan] * 14], [[None] * 14]):
            host.refusal("execute", ticks=ticks)
        assert len(host.commands()) == 2
        host.tick(here + jump)


def push(host):
    """Pushes a blocked arm and squeezes. Gives the command that would hold it and its grip."""
    here = host.start()
    (host.folder / "blocked").touch()
    tick = here + np.tile(STEP, len(here) // 7)
    tick[6::7] = 0.1
    host.tick(tick)
    return [*here[:6], 0.1]


def test_a_lost_heartbeat_stops_the_arm_until_a_reset(tmp_path):
    with Host(tmp_path, RIG) as host:
        held = push(host)
        host.beating = False
        eventually(lambda: host.commands()[-1] == held)
        host.beating = True
        assert "stopped" in host.refusal("execute", ticks=[held])
        assert len(host.commands()) == 2
        host.tick(host.start())


def test_ticks_are_no_heartbeat(tmp_path):
    with Host(tmp_path, RIG, beating=False) as host:
        tick = host.start()
        eventually(lambda: "stopped" in host.ask("execute", ticks=[list(tick)]).get("error", ""))


@pytest.mark.parametrize("end", [Host.leave, lambda host: host.process.terminate()])
def test_the_arm_is_held_before_the_bridge_exits(tmp_path, end):
    with Host(tmp_path, RIG) as host:
        held = push(host)
        end(host)
        host.process.wait(30)
    assert host.commands()[1:] == [held] and host.events()[-1]["event"] == "close"


def test_one_arms_fault_stops_the_other(tmp_path):
    with Host(tmp_path, {"arm": [YAM, SECOND]}) as host:
        held = push(host)
        (tmp_path / "fault-can0").touch()
        assert "fault" in host.ask("state")["error"]
        assert host.events()[-1] == {"event": "command", "channel": "can1", "values": held}


def test_a_slow_capture_is_no_lost_heartbeat(tmp_path):
    with Host(tmp_path, RIG) as host:
        here = host.start()
        host.tick(here)
        (tmp_path / "slow").touch()
        host.color("top", [32, 24])
        host.tick(here + STEP)


def test_a_hung_camera_does_not_delay_a_stop(tmp_path):
    with Host(tmp_path, RIG) as host:
        held = push(host)
        (tmp_path / "hung").touch()
        replies = host.send("capture", camera="top", size=[32, 24], channels=["color"])
        host.beating = False
        eventually(lambda: host.commands()[-1] == held)
        # The capture is still waiting, so it gets this frame.
        (tmp_path / "hung").unlink()
        assert b"intrinsics" in replies.readline()
        replies.read(32 * 24 * 3)
        (tmp_path / "hung").touch()
        assert "no frame" in host.refusal("capture", camera="top", size=[8, 8], channels=["color"])
    assert host.process.returncode == 0


def test_a_lost_camera_is_refused_and_opened_again_by_a_reset(tmp_path):
    with Host(tmp_path, RIG) as host:
        host.start()
        (tmp_path / "unplugged").touch()
        assert "`top`" in host.refusal("capture", camera="top", size=[8, 8], channels=["color"])
        (tmp_path / "unplugged").unlink()
        host.start()
        host.color("top", [8, 8])


@pytest.mark.parametrize("camera", [{**REALSENSE, "serial": "0"}, WEBCAM])
def test_a_missing_camera_is_found_before_the_arm_has_power(tmp_path, camera):
    with Host(tmp_path, {"arm": [YAM], "camera": [camera]}) as host:
        assert "camera `top`" in host.ask("reset", motion=True)["error"]
    assert host.events() == []


def test_a_capture_is_fresh_metric_and_only_what_there_is(tmp_path):
    with Host(tmp_path, RIG, MOCK_DEPTH="0.37") as host:
        host.start(motion=False)
        (tmp_path / "blue").touch()
        shot = host.ok("capture", camera="top", size=[10, 6], channels=["color", "depth"])["bytes"]
        assert set(shot[2:180:3]) == {255}
        assert np.frombuffer(shot[180:], "<f4") == pytest.approx([0.37] * 60)
        assert "top" in host.refusal("capture", camera="side", size=[8, 8], channels=["color"])
        host.refusal("capture", camera="top", size=[8, 8], channels=["masks"])
        host.refusal("capture", camera="top", size=[0, 8], channels=["color"])


@pytest.mark.parametrize("distortion", [[0, 0, 0, 0, 0], [-0.1, 0.02, 0.003, -0.002, 0]])
def test_each_pixel_lies_on_the_ray_that_the_intrinsics_give(tmp_path, distortion):
    native = np.array([[128, 0, 127.5], [0, 128, 95.5], [0, 0, 1]])
    with Host(tmp_path, RIG, MOCK_DISTORTION=str(distortion)) as host:
        host.start(motion=False)
        for size in ([256, 192], [64, 64], [75, 20], [400, 500]):
            picture, (fx, fy, cx, cy) = host.color("top", size)
            rows, columns = np.mgrid[1 : size[1] - 1, 1 : size[0] - 1].reshape(2, -1)
            rays = np.stack([(columns - cx) / fx, (rows - cy) / fy, np.ones(len(rows))], axis=1)
            still = np.zeros(3)
            source = cv2.projectPoints(rays, still, still, native, np.array(distortion, float))[0]
            # The mock's red and green say which of its pixels this was.
            error = picture[rows, columns, :2] * [1, 191 / 255] - source[:, 0]
            # Each of three steps rounds to a whole level, but none may shift the picture.
            assert abs(error).max() < 1.5 and abs(error.mean(axis=0)).max() < 0.2
            assert fx == pytest.approx(fy, rel=0.02)


def test_depth_is_taken_from_the_nearest_pixel():
    from labwright_bridge.hardware.cameras import Frame, shoot

    depth = np.arange(6 * 12, dtype=np.float32).reshape(6, 12)
    frame = Frame(np.zeros((6, 12, 3), np.uint8), depth, [9, 9, 4, 1])
    shot = shoot(frame, [2, 2], ["depth"])
    assert np.frombuffer(shot.depth, "<f4").tolist() == depth[1::3, 4:9:3].ravel().tolist()
    assert shot.intrinsics == pytest.approx([3, 3, 0, 0])


def test_opencv_gives_rgb_and_checks_the_size(tmp_path):
    film = cv2.VideoWriter(
        str(tmp_path / "film.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 30, (256, 192)
    )
    for _ in range(2):
        film.write(np.full((192, 256, 3), [20, 100, 220], np.uint8))
    film.release()
    with Host(tmp_path, {"arm": [YAM], "camera": [WEBCAM]}) as host:
        host.start(motion=False)
        for _ in range(3):
            picture, intrinsics = host.color("top", [128, 96])
            assert picture[48, 64] == pytest.approx([220, 100, 20], abs=5)
        assert intrinsics == [100, 100, 59.75, 49.25]
        assert "no depth" in host.refusal("capture", camera="top", size=[8, 8], channels=["depth"])
    with Host(tmp_path, {"arm": [YAM], "camera": [{**WEBCAM, "size": [640, 480]}]}) as host:
        assert "its frames are [256, 192]" in host.ask("reset", motion=False)["error"]
