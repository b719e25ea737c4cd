"""Trials, with shell lines for agents."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from common import COMMAND, MOVE, command, contents, wait_until

CLAIM = """labwright robot report '{"outcome": "success"}'"""


def trial(folder, line, *more, task=MOVE):
    reply = command("trial", "-e", task, "--agent", f"cmd:{line}", "-o", folder, *more)
    return reply["episodes"][-1]


def printed(episode):
    return (Path(episode["workspace"]) / "agent_events.jsonl").read_text()


def replies(episode):
    return [json.loads(own) for own in printed(episode).splitlines()]


def ask(*requests):
    return "; ".join(f"labwright robot {name} '{json.dumps(own)}'" for name, own in requests)


@pytest.mark.parametrize("more", [[], ["--mcp"]])
def test_the_reference_agent_places_a_beaker_and_the_trial_replays(tmp_path, more):
    reply = command("trial", "-e", MOVE, "--agent", "reference", "-o", tmp_path, *more)
    assert [(own["outcome"], own["claimed"]) for own in reply["episodes"]] == [("success",) * 2]
    assert command("replay", tmp_path)["reproduced"] == 1


def test_a_false_claim_is_a_failure(tmp_path):
    episode = trial(tmp_path, CLAIM)
    assert (episode["outcome"], episode["claimed"]) == ("failure", "success")


def test_the_budget_of_commands_holds(tmp_path):
    episode = trial(tmp_path, "while :; do labwright robot home; done", "--max-commands", "3")
    assert (episode["outcome"], episode["commands_used"]) == ("budget", 3)
    assert [own.get("error_code") for own in replies(episode)[:4]] == [None] * 3 + ["BUDGET"]


def test_the_budget_of_time_ends_even_a_process_that_left_the_group(tmp_path):
    episode = trial(tmp_path, "setsid sleep 600 & echo $!; sleep 600", "--max-minutes", "0.03")
    assert episode["outcome"] == "budget"
    assert not Path("/proc", printed(episode).strip()).exists()


def test_nothing_outside_the_workspace_is_read_and_no_key_is_kept(tmp_path, monkeypatch):
    (tmp_path / "other.txt").write_text("not for the agent")
    monkeypatch.setenv("DUMMY_KEY", "dummy-0123456789")
    line = f"cat {tmp_path}/other.txt ../../tasks/*/scene.toml; echo $DUMMY_KEY | tee scratch/key"
    episode = trial(tmp_path / "out", line, "--pass-env", "DUMMY_KEY")
    if not episode["isolation"]["confined"]:
        pytest.skip(episode["isolation"]["detail"])
    assert printed(episode) == "[redacted]\n"
    assert not any(b"dummy-0123456789" in own for own in contents(tmp_path / "out").values())


def test_experience_passes_on_until_it_is_frozen(tmp_path):
    store, line = tmp_path / "store", "echo lesson >> experience/notes; cat experience/notes"
    second = trial(tmp_path / "warm", line, "--experience", store, "-n", "2")
    assert (printed(second), second["experience"]["cycle"]) == ("lesson\n" * 2, 2)
    assert command("freeze", store)["hash"] == second["experience"]["committed"]
    before = contents(store)
    later = trial(tmp_path / "later", line, "--experience", store)
    assert later["experience"]["hash"] == second["experience"]["committed"]
    assert contents(store) == before


def test_worlds_that_differ_in_hidden_facts_give_the_same_replies(tmp_path):
    line = ask(("frames", {}), ("move_delta", {"dpos": [0.1, 0, 0]}), ("wait", {"seconds": 40}))
    line += "; " + ask(("state", {}), ("deproject", {"capture": 1, "u": 300, "v": 40}))
    line += f"; {CLAIM}; cksum frames/*.png frames/*.npy"
    seen = []
    # One of them is done by the time that the wait ends, and the other is not.
    for seconds, outcome in [(5, "success"), (9, "failure")]:
        task = f"A beaker holds 50 mL of water. Wait {seconds} seconds."
        task += " Pick up the beaker." * (outcome == "failure")
        episode = trial(tmp_path / outcome, line, task=task)
        assert episode["outcome"] == outcome
        seen.append(printed(episode).replace(episode["workspace"], ""))
    assert seen[0] == seen[1]


def test_bad_requests_have_codes_and_move_nothing(tmp_path):
    line = "echo '{' > bridge/req_000001.json; mkfifo bridge/req_000002.json; "
    line += ask(
        ("gripper", {"acton": "open"}),
        ("move_joints", {"joints": [0, 2.6, 1.2, 0, 0, 0]}),
        ("move_delta", {"dpos": [0, 0, -0.3]}),
        ("dance", {}),
        ("state", {}),
    )
    *refused, state = replies(trial(tmp_path, line, "--rig", "yam"))
    codes = ["INVALID_ARGUMENT", "CLAMP", "CLAMP", "UNKNOWN_COMMAND"]
    assert [own["error_code"] for own in refused] == codes
    assert (state["robot_time_s"], state["gripper_fraction"]) == (0, 1)


def test_a_pair_moves_together_at_the_published_speed(tmp_path):
    down = {"cmd": "move_delta", "args": {"dpos": [0, 0, -0.06]}}
    line = ask(("together", {"left": down, "right": down}), ("state", {}))
    both, state = replies(trial(tmp_path, line, "--rig", "yam-pair"))
    assert both["ok"] and both["right"]["ee_pose"]["position"]["y"] < -0.55
    assert state["robot_time_s"] == pytest.approx(1.05 * 1.875 * 0.06 / 0.03 + 0.2, abs=0.03)


def test_a_killed_agent_costs_its_own_trial_only(tmp_path):
    reply = command("trial", "-e", MOVE, "--agent", "cmd:kill -9 $$", "-n", "2", "-o", tmp_path)
    assert [own["outcome"] for own in reply["episodes"]] == ["infrastructure"] * 2


def test_an_interruption_is_an_intervention(tmp_path):
    arguments = ["trial", "-e", MOVE, "--agent", "cmd:touch begun; sleep 600", "-n", "2", "--json"]
    host = subprocess.Popen([COMMAND, *arguments, "-o", tmp_path], stdout=subprocess.PIPE)
    wait_until(lambda: list(tmp_path.glob("workspaces/*/begun")), host)
    os.kill(host.pid, signal.SIGINT)
    reply = json.loads(host.communicate()[0])
    assert [own["outcome"] for own in reply["episodes"]] == ["intervention"]
    assert len(reply["missing"]) == 1


def test_a_key_is_taken_out_of_a_file_too_large_to_read(tmp_path, monkeypatch):
    monkeypatch.setenv("DUMMY_KEY", "dummy-0123456789")
    line = "truncate -s 100G big; echo $DUMMY_KEY >> big"
    big = Path(trial(tmp_path, line, "--pass-env", "DUMMY_KEY")["workspace"]) / "big"
    with big.open("rb") as file:
        file.seek(-17, os.SEEK_END)
        assert file.read() == b"*" * 16 + b"\n"
    big.unlink()


@pytest.mark.parametrize("task", ["blocks-pyramid", "throw-potato"])
def test_the_reference_agent_builds_from_a_picture_and_throws_by_a_program(tmp_path, task):
    episode = command("trial", task, "--agent", "reference", "-o", tmp_path)["episodes"][0]
    assert episode["outcome"] == "success"
    assert "pyramid" not in (Path(episode["workspace"]) / "PROMPT.md").read_text()


def test_the_reference_agent_reads_the_colours_from_the_picture(tmp_path):
    task = """Show the goal as a picture.
    Build a pyramid of three grey, two light blue and one light blue block."""
    reply = command("trial", "-e", task, "--agent", "reference", "-o", tmp_path)
    assert reply["episodes"][0]["outcome"] == "success"
