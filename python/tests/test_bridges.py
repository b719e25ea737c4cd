"""The bridge protocol, by way of the example bridge, our own lab and a mock of a real rig."""

import json
import subprocess
import sys
from pathlib import Path

import labwright
import numpy as np
import pytest
from common import COMMAND, MOVE, command

TOY = Path(__file__).parents[2] / "examples/bridge/toy.py"
TOUCH = """
import numpy as np

def act(seen):
    rows, columns = np.nonzero(seen["masks"]["top"] == 1 + seen["mask_names"]["top"].index("red ball"))
    rays = np.linalg.inv(seen["intrinsics"]["top"]) @ [columns, rows, np.ones_like(rows)]
    pose = seen["base_from_camera"]["top"]
    x, y, z = (pose[:3, :3] @ (rays * seen["depth"]["top"][rows, columns])).mean(1) + pose[:3, 3]
    out, down = np.hypot(x, y), 0.2 - z
    elbow = 2 * np.arccos(np.hypot(out, down) / 0.6)
    return [[np.arctan2(y, x), np.arctan2(down, out) - elbow / 2, elbow, 1]] * 10
"""


def toy(desk=None, changes=""):
    """The example, with these methods in place of its own."""
    if desk is None:
        return f"cmd:{sys.executable} {TOY}"
    (desk / "changed.py").write_text(
        f"import os, sys, time\nsys.path.append({str(TOY.parent)!r})\nfrom toy import *\n"
        "class Changed(Toy):\n"
        "    def reset(self, start):\n"
        "        self.index = start['index']\n"
        "        super().reset(start)\n"
        + "".join(f"    {line}\n" for line in changes.strip().splitlines())
        + "serve(Changed())\n"
    )
    return f"cmd:exec {sys.executable} {desk / 'changed.py'}"


def failed(reply):
    return [own["name"] for own in reply["tasks"][0]["checks"] if own["ok"] is False]


@pytest.mark.parametrize(
    "arguments",
    [
        ["reach", "--bridge", toy()],
        ["-e", MOVE],
        ["blocks-pyramid"],
        ["tidy", "--bridge", f"cmd:{COMMAND} bridge tidy"],
    ],
)
def test_a_back_end_conforms(arguments):
    reply = command("conform", *arguments)
    assert (reply["ok"], failed(reply)) == (True, [])
    passed = {own["name"].split()[-1] for own in reply["tasks"][0]["checks"] if own["ok"]}
    assert passed >= {"channels", "clock", "idle", "joints", "depth", "masks", "repeatable"}


@pytest.mark.parametrize(
    ("changes", "check"),
    [
        (
            (
                "def describe(self):\n"
                "    own = super().describe()\n"
                "    own['cameras'][0]['pose']['position'] = [0.35, 0, 0.804]\n"
                "    return own"
            ),
            "top depth",
        ),
        ("def hand(self): return [own + 0.002 for own in super().hand()]", "kinematics"),
        ("def execute(self, ticks): super().execute(ticks + ticks[-1:])", "clock"),
        ("def judge(self): return {'success': True}", "idle"),
        (
            "def judge(self): return {'success': False, 'state_hash': str(time.time())}",
            "repeatable",
        ),
    ],
)
def test_conformance_finds_a_small_fault(desk, changes, check):
    reply = command("conform", "reach", "--bridge", toy(desk, changes))
    assert (reply["ok"], failed(reply)) == (False, [check])


def test_a_policy_is_scored_by_the_bridges_own_check_and_replays(desk):
    (desk / "touch.py").write_text(TOUCH)
    scored = labwright.evaluate(
        "reach",
        "python:touch.py:act",
        3,
        bridge=toy(),
        perception="masks",
        action_space="joints",
        size=64,
        output="scores",
    )
    assert (scored["summary"]["successes"], scored["settings"]["perception"]) == (3, "masks")
    assert all(own["simulated_s"] < 2 for own in scored["episodes"])
    assert "--bridge" in command("replay", "scores")["error"]["message"]
    assert labwright.replay("scores", bridge=toy())["reproduced"] == 3


def test_nothing_is_drawn_unless_it_is_asked_for(desk):
    bridge = toy(desk, "def capture(self, *_): os._exit(9)")
    reply = command("eval", "reach", "--bridge", bridge, "--policy", "idle", "-n", "2", "-o", "a")
    assert [own["outcome"] for own in reply["episodes"]] == ["failure"] * 2
    assert "mm from the ball" in reply["episodes"][0]["failure"]["message"]
    command("eval", "reach", "--bridge", toy(), "--policy", "idle", "-n", "1", "--video", "-o", "b")
    assert "<video" in (desk / "b/report.html").read_text()


@pytest.mark.parametrize(
    ("mischief", "said"),
    [
        ("os.kill(os.getpid(), 9)", "died (signal: 9"),
        ("print('out of memory', flush=True); os._exit(2)", "out of memory"),
        ("time.sleep(600)", "no answer in 3 s"),
        ("os.write(3, b'\\xff{not json\\n')", "nonsense"),
        ('os.write(3, b\'{"seconds": 1, "arms": [], "bytes": 99999999999}\\n\')', "nonsense"),
        ("[os.write(3, b' ') and time.sleep(0.2) for _ in range(3000)]", "no answer"),
        ("self.joints = [float('nan')] * 3", "nonsense"),
        ("self.joints = [0.0]", "does not fit"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
@pytest.mark.parametrize(
    "solver", [["eval", "--policy", "random"], ["trial", "--agent", "cmd:labwright robot home"]]
)
def test_a_broken_bridge_costs_one_episode(desk, mischief, said, solver):
    changes = (
        f"def execute(self, ticks):\n    super().execute(ticks)\n    if self.index == 1: {mischief}"
    )
    bridge = ["--bridge", toy(desk, changes), "--bridge-timeout", "3"]
    episodes = command(*solver, "reach", *bridge, "-n", "3", "-j", "1", "-o", "out")["episodes"]
    assert [own["outcome"] == "infrastructure" for own in episodes] == [False, True, False]
    assert said in episodes[1]["failure"]["message"]


@pytest.mark.parametrize("tier", ["pixels", "masks"])
@pytest.mark.parametrize("task", [["reach", "--bridge", toy()], ["-e", MOVE]])
def test_an_agent_has_masks_only_in_that_tier_and_the_score_says_so(desk, task, tier):
    agent = """cmd:labwright robot frames '{"cams": ["top"]}'"""
    line = [COMMAND, "trial", *task, "--agent", agent, "--perception", tier, "-o", "out"]
    printed = subprocess.run(line, capture_output=True, text=True, check=True).stdout
    assert ["perception", tier] in [own.split()[:2] for own in printed.splitlines()]
    files = json.loads(next(desk.glob("out/workspaces/*/agent_events.jsonl")).read_text())["files"]
    assert ("masks_npy" in files["top"]) == (tier == "masks")
    if tier == "masks":
        numbers = np.unique(np.load(files["top"]["masks_npy"]))[1:]
        seen = {files["top"]["mask_names"][own - 1] for own in numbers}
        assert seen == {"red ball"} or seen >= {"beaker", "green mat", "robot"}


def test_an_agent_holds_neither_channel(desk):
    agent = "cmd:for n in 3 4 5 6 7 8 9; do (: >&$n) 2>/dev/null && echo $n; done; echo tried"
    command("trial", "reach", "--bridge", toy(), "--agent", agent, "-o", "out")
    assert next(desk.glob("out/workspaces/*/agent_events.jsonl")).read_text() == "tried\n"


def test_our_own_lab_gives_the_same_verdicts_through_the_protocol(desk):
    (desk / "move.md").write_text(MOVE)
    bridge = ["--bridge", f"cmd:{COMMAND} bridge move.md"]
    done = command("trial", "move", *bridge, "--agent", "reference", "-o", "out")
    idle = command("eval", "move", *bridge, "--policy", "idle", "-n", "1")
    assert [own["episodes"][0]["outcome"] for own in (done, idle)] == ["success", "failure"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["grasp", "--bridge", toy()], "toy has: reach"),
        (["reach", "--bridge", toy(), "--split", "new-objects"], "train and test"),
        (["reach", "--bridge", "cmd:no-such-program"], "not found"),
        (["reach", "--bridge", "rig.toml"], "neither a rig's file"),
        (["-e", MOVE, "--bridge", toy()], "only a real arm"),
        (["robosuite/lift"], "labwright install robosuite"),
    ],
)
def test_what_cannot_run_is_refused_with_its_cause(desk, monkeypatch, arguments, said):
    monkeypatch.setenv("LABWRIGHT_CACHE", str(desk / "cache"))
    assert said in command("eval", *arguments, "--policy", "idle", "-o", "out")["error"]["message"]
    assert not (desk / "out").exists()
