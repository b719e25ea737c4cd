"""The environments keep Gymnasium's rules, and our conventions."""

import os
from pathlib import Path

import gymnasium
import labwright
import numpy as np
import pytest
from common import MOVE, POUR
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
@pytest.mark.parametrize("space", ["absolute", "delta", "joints"])
def test_the_checker_passes(space: str) -> None:
    options = {"size": (32, 24), "depth": True, "calibration": True, "render_mode": "rgb_array"}
    check_env(labwright.make(MOVE, action_space=space, **options))


def test_a_registered_id_keeps_its_instruction_in_sight() -> None:
    env = gymnasium.make("labwright/clearing-the-bench-two-v0", cameras=[])
    assert env is env.unwrapped
    assert env.task_description == "Put the flask on the blue mat. Put the beaker on the green mat."
    assert isinstance(gymnasium.make_vec("labwright/saline-v0", 2), labwright.LabVectorEnv)


@pytest.mark.parametrize("space", ["absolute", "joints"])
def test_echoing_the_state_holds_still(space: str) -> None:
    env = labwright.make(POUR, cameras=[], action_space=space)
    seen = first = env.reset(seed=4)[0]
    for _ in range(100):
        seen = env.step(seen["agent_pos"])[0]
    assert np.linalg.norm(seen["agent_pos"] - first["agent_pos"]) < 1e-3


def test_a_change_is_in_metres_and_radians_of_the_base_frame() -> None:
    env = labwright.make(MOVE, cameras=[], action_space="delta")
    start = env.reset(seed=0)[0]["agent_pos"]
    for action in [[0.01, -0.005, 0.004, 0, 0, 0.03, 1]] * 10 + [[0, 0, 0, 0, 0, 0, 1]] * 10:
        end = env.step(action)[0]["agent_pos"]
    assert end[:6] - start[:6] == pytest.approx([0.1, -0.05, 0.04, 0, 0, 0.3], abs=2e-3)
    described = [(own["name"], own["unit"], own["is_delta"]) for own in env.description["action"]]
    assert described[::3] == [("x", "m", True), ("rx", "rad", True), ("gripper", "fraction", False)]


def test_a_start_depends_on_its_number_alone() -> None:
    env = labwright.make(MOVE, cameras=[])
    assert not env.reset(seed=7)[1]["is_success"]
    first = env.step([0.4, 0.1, 0.3, 0, 0, 0, 1])[4]
    others = {env.reset(seed=seed)[1]["state_hash"] for seed in (8, None, None)}
    others.add(labwright.make(MOVE, cameras=[], split="train").reset(seed=7)[1]["state_hash"])
    assert env.reset(seed=7)[1]["state_hash"] not in others and len(others) == 4
    assert env.step([0.4, 0.1, 0.3, 0, 0, 0, 1])[4] == first


def test_a_bad_action_moves_nothing_and_running_out_truncates() -> None:
    env = labwright.make(MOVE, cameras=[], max_steps=2)
    with pytest.raises(ValueError, match="reset"):
        env.step(np.zeros(7))
    still = env.reset(seed=0)[0]["agent_pos"]
    for action, cause in [(still[:6], "6 numbers"), (still * np.nan, "finite"), ([still], "shape")]:
        with pytest.raises(ValueError, match=cause):
            env.step(action)
    assert [env.step(still)[1:4] for _ in range(2)] == [(0, False, False), (0, False, True)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cameras": ["top"]}, "front, left"),
        ({"size": 0}, "side"),
        ({"split": "dev"}, "new-objects"),
        ({"action_space": "torque"}, "joints"),
        ({"max_steps": 0}, "steps"),
        ({"camera": "front"}, "cameras"),
        ({"task": "Frobnicate the beaker."}, "line 1"),
    ],
)
def test_a_bad_option_is_named(options: dict[str, object], cause: str) -> None:
    with pytest.raises((ValueError, TypeError), match=cause):
        labwright.make(**{"task": MOVE, **options})


def test_pictures_are_upright_rgb_and_agree_with_depth_and_calibration() -> None:
    """Seen from any side, the red mat lies flat in one place on the bench."""
    text, cameras = "Put the beaker on the red mat.", ["front", "left", "right"]
    env = labwright.make(text, cameras=cameras, size=(320, 240), depth=True, calibration=True)
    seen, centres = env.reset(seed=1)[0], []
    for camera in cameras:
        red, green, blue = seen["pixels"][camera].astype(int).transpose(2, 0, 1)
        rows, columns = np.nonzero((red > 2 * green) & (red > 2 * blue) & (red > 100))
        rays = np.linalg.inv(seen["intrinsics"][camera]) @ [columns, rows, np.ones_like(rows)]
        pose = seen["extrinsics"][camera]
        points = (pose[:3, :3] @ (rays * seen["depth"][camera][rows, columns])).T + pose[:3, 3]
        assert len(rows) > 20 and pose[2, 1] < 0, "rows must run downwards"
        centres.append(np.median(points, axis=0))
    assert np.ptp(centres, axis=0).max() < 0.02 and abs(centres[0][2]) < 0.005


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_is_gymnasiums_own_but_threaded(mode: AutoresetMode) -> None:
    options = {"cameras": ["wrist"], "size": 16, "max_steps": 2}
    ours = labwright.make_vec(MOVE, 3, mode, **options)
    theirs = SyncVectorEnv([lambda: labwright.make(MOVE, **options)] * 3, autoreset_mode=mode)
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    for action in np.random.default_rng(0).uniform(0.2, 0.5, (6, 3, 7)).astype(np.float32):
        moment = ours.step(action)
        assert data_equivalence(moment, theirs.step(action), exact=True)
        if mode == AutoresetMode.DISABLED and moment[3].any():
            again = [own.reset(options={"reset_mask": moment[3]}) for own in (ours, theirs)]
            assert data_equivalence(*again, exact=True)


def test_it_works_on_in_a_forked_process() -> None:
    env = labwright.make(MOVE, size=16)
    before = env.reset(seed=2)[1]
    if not (child := os.fork()):
        os._exit(env.reset(seed=2)[1] != before)
    assert os.waitpid(child, 0)[1] == 0


def test_memory_files_and_threads_stay_flat() -> None:
    def held() -> np.ndarray:
        megabytes = int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6
        return np.array(
            [megabytes, *(len(os.listdir(f"/proc/self/{own}")) for own in ("fd", "task"))]
        )

    def churn(seeds: range) -> None:
        for seed in seeds:
            env.reset(seed=seed)
            if seed % 5 == 0:
                labwright.make(MOVE, cameras=[]).reset(seed=seed)

    env = labwright.make(MOVE, cameras=["wrist"], size=16)
    churn(range(30))
    before = held()
    churn(range(30, 130))
    assert (held() - before <= [40, 0, 2]).all(), held() - before
