"""The real robosuite and LIBERO, which `scripts/test-suites` installs."""

import json
import subprocess

import numpy as np
import pytest


def command(*arguments):
    done = subprocess.run(["labwright", *arguments, "--json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def outcomes(reply):
    return [own["outcome"] for own in reply["episodes"]]


@pytest.mark.parametrize(
    "tasks",
    [
        ["--suite", "robosuite"],
        [f"libero/{own}" for own in ("object-0", "long-2-task", "goal-8-camera", "goal-8-layout")],
    ],
)
def test_the_suites_conform(tasks):
    reply = command("conform", *tasks)
    checks = [(task["task"], own) for task in reply["tasks"] for own in task["checks"]]
    assert [own for own in checks if own[1]["ok"] is False] == []
    assert sum(own["name"].endswith("depth") for _, own in checks) >= 2 * len(reply["tasks"])


@pytest.mark.parametrize(
    ("task", "tier"),
    [("robosuite/lift", "pixels"), ("robosuite/stack", "pixels"), ("libero/goal-8", "masks")],
)
def test_the_reference_agent_passes_and_replays_where_an_idle_robot_fails(tmp_path, task, tier):
    more = ["-n", "2", "--perception", tier, "-o", tmp_path]
    assert outcomes(command("trial", task, "--agent", "reference", *more)) == ["success"] * 2
    assert command("replay", tmp_path)["reproduced"] == 2
    idle = command("eval", task, "--policy", "idle", "-n", "2")
    assert outcomes(idle) == ["failure"] * 2
    assert len({own["state_hash"] for own in idle["episodes"]}) == 2


def test_an_episode_is_the_same_whatever_ran_before_it():
    def hashes(*tasks):
        reply = command("eval", *tasks, "--policy", "random", "-n", "1")
        return {own["task"]: own["state_hash"] for own in reply["episodes"]}

    after = hashes(
        "robosuite/stack", "robosuite/restack", "libero/goal-1", "libero/goal-1-task", "-j", "1"
    )
    assert hashes("robosuite/restack", "libero/goal-1-task").items() <= after.items()


def test_libero_has_its_tasks_with_the_instructions_of_their_goals():
    tasks = {own["name"]: own for own in command("list", "--suite", "libero")["tasks"]}
    families = [own["family"] for own in tasks.values()]
    assert sum(map(families.count, ["spatial", "object", "goal", "long", "90"])) == 130
    for family in ("pro-position", "pro-task", "our-camera", "our-layout"):
        assert families.count(family) == 40
    said = [tasks[f"libero/object-0{own}"]["instruction"] for own in ("", "-position", "-task")]
    assert said[0] == said[1] != said[2]
    beyond = command("eval", "libero/goal-0", "--policy", "idle", "-n", "51")
    assert "50 stored starts" in beyond["error"]["message"]


def test_the_top_of_a_cube_is_as_high_as_robosuite_makes_it(tmp_path):
    """Stack's red cube has a side of 40 mm, and its green one 50 mm."""
    agent = """cmd:labwright robot frames; labwright robot status"""
    command("trial", "robosuite/stack", "--agent", agent, "--perception", "masks", "-o", tmp_path)
    log = next(tmp_path.glob("workspaces/*/agent_events.jsonl"))
    frames, status = map(json.loads, log.read_text().splitlines())
    files = frames["files"]["front"]
    with open(frames["calibration_file"]) as file:
        camera = json.load(file)["front"]
    w, x, y, z = (camera["pose"]["rotation"][own] for own in "wxyz")
    up = np.array([2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)])
    for name, side in [("red cube", 0.04), ("green cube", 0.05)]:
        rows, columns = np.nonzero(
            np.load(files["masks_npy"]) == 1 + files["mask_names"].index(name)
        )
        rays = np.linalg.inv(camera["intrinsics"]) @ [columns, rows, np.ones_like(rows)]
        heights = (
            camera["pose"]["position"]["z"] + up @ rays * np.load(files["depth_npy"])[rows, columns]
        )
        assert heights.max() - status["table_z"] == pytest.approx(side, abs=0.001)


@pytest.mark.parametrize("task", ["robosuite/lift", "libero/spatial-7"])
def test_a_search_passes_drawn_and_stored_scenes(tmp_path, task):
    """In the second, the bowl is drawn on a stove that was itself drawn."""
    small = ["--scenes", "2", "--budget", "6", "-n", "1", "-j", "1"]
    reply = command("search", task, "--perception", "masks", "-o", tmp_path, *small)
    assert reply["search"]["training"] == [2, 2] and outcomes(reply) == ["success"]
