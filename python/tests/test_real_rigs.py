"""The command line on a real rig, with mocks for its arm and camera and a script for its person."""

import json
import os
import signal
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from common import COMMAND, wait_until

RIG = """
[[arm]]
driver = "i2rt"
workspace = [[0.1, -0.03, 0.05], [0.5, 0.3, 0.5]]

[[camera]]
name = "top"
driver = "realsense"
size = [256, 192]
pose = { position = [0.3, 0, 0.5], wxyz = [0, 1, 0, 0] }
"""
ON_THE_RIG = ["-e", "Wave.", "--bridge", "rig.toml", "--json"]


@pytest.fixture(autouse=True)
def rig(desk, monkeypatch):
    (desk / "rig.toml").write_text(RIG)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent / "mock_devices"))
    monkeypatch.setenv("MOCK_ARM_LOG", str(desk / "arm.log"))


def run(answers, *arguments):
    line = [COMMAND, *arguments, *ON_THE_RIG]
    done = subprocess.run(line, input=answers, capture_output=True, text=True, check=False)
    return json.loads(done.stdout), done.stderr


def moves(*shifts):
    return (
        "cmd:"
        + "; ".join(f"labwright robot move_delta '{json.dumps({'dpos': own})}'" for own in shifts)
        + "; true"
    )


def replies(reply):
    log = Path(reply["episodes"][0]["workspace"]) / "agent_events.jsonl"
    return [json.loads(own) for own in log.read_text().splitlines()]


def commanded():
    lines = Path("arm.log").read_text().splitlines() if Path("arm.log").exists() else []
    return [own["values"] for own in map(json.loads, lines) if own["event"] == "command"]


def test_motion_is_off_until_it_is_allowed():
    reply, _ = run("\nn\n", "trial", "--agent", moves([0, 0, 0.01]), "-o", "out")
    assert "--allow-motion" in replies(reply)[0]["error"]
    assert (reply["episodes"][0]["outcome"], commanded()) == ("failure", [])


def test_the_arm_stops_at_the_edge_of_its_workspace_and_can_come_back():
    agent = moves([0, -0.04, 0], [0, 0.01, 0])
    reply, _ = run("\nn\n\n", "trial", "--agent", agent, "--allow-motion", "-o", "out")
    out, back = replies(reply)
    assert "workspace" in out["error"]
    assert back["ee_pose"]["position"]["y"] == pytest.approx(-0.02, abs=0.001)


def test_a_person_resets_and_judges_each_episode():
    reply, asked = run(
        "\nmaybe\ny\n\nn\nq\n\n", "eval", "--policy", "idle", "-n", "3", "--allow-motion"
    )
    assert [own["outcome"] for own in reply["episodes"]] == ["success", "failure", "intervention"]
    assert (asked.count("Wave."), asked.count("y or n"), asked.count("Support the arm")) == (
        3,
        3,
        1,
    )
    assert reply["settings"]["tasks"][0]["bridge"]["real"]


def test_a_policy_is_held_to_the_speed_limit():
    reply, _ = run("\nn\n\n", "eval", "--policy", "random", "-n", "1", "--allow-motion")
    assert "workspace" in reply["episodes"][0]["failure"]["message"]
    joints = [own[:6] for own in commanded()]
    steps = [abs(b - a) for rows in pairwise(joints) for a, b in zip(*rows, strict=True)]
    assert 0.0099 < max(steps) < 0.0101


@pytest.mark.parametrize(("depth", "ok"), [("0.5", True), ("0.504", False)])
def test_conformance_holds_a_real_camera_to_the_bench_top(monkeypatch, depth, ok):
    monkeypatch.setenv("MOCK_DEPTH", depth)
    checks = run("\n", "conform")[0]["tasks"][0]["checks"]
    assert {own["name"]: own["ok"] for own in checks if not own["ok"]} == {
        "left joints": None,
        "left gripper": None,
        "kinematics": None,
    } | ({} if ok else {"top depth": False})


def test_the_bridge_stops_the_arm_when_labwright_freezes():
    line = [COMMAND, "trial", "--agent", moves([0, 0.2, 0]), "--allow-motion", "-o", "out"]
    with subprocess.Popen(
        [*line, *ON_THE_RIG], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as host:
        host.stdin.write(b"\nn\n\n")
        host.stdin.flush()
        wait_until(lambda: len(commanded()) > 50, host)
        os.kill(host.pid, signal.SIGSTOP)
        try:
            # To stop, it tells the arm to stay where it is.
            wait_until(
                lambda: commanded()[-1][:6] == pytest.approx(commanded()[-2][:6], abs=1e-9), host
            )
        finally:
            os.kill(host.pid, signal.SIGCONT)
        reply = json.loads(host.communicate()[0])
    assert "stopped" in replies(reply)[0]["error"]
