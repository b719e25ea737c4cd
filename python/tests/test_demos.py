"""Datasets, read with libraries that did not write them."""

import json
import signal
import subprocess
from pathlib import Path

import av
import h5py
import labwright
import numpy as np
import pyarrow.parquet as pq
import pytest
from common import COMMAND, MOVE, POUR, command, contents, wait_until

SMALL = {"cameras": ["front", "wrist"], "size": (48, 32)}
pytestmark = pytest.mark.usefixtures("desk")


def read(folder: Path, kind: str, episode: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Its actions, its states and its front camera's frames."""
    if kind == "hdf5":
        with h5py.File(folder / "demos.hdf5") as file:
            demo = file[f"data/demo_{episode}"]
            return demo["actions"][:], demo["obs/agent_pos"][:], demo["obs/front_image"][:]
    info = json.loads((folder / "meta/info.json").read_text())
    place = {"chunk_index": 0, "episode_chunk": 0, "file_index": episode, "episode_index": episode}
    table = pq.read_table(folder / info["data_path"].format(**place)).to_pydict()
    assert set(table) == {name for name, own in info["features"].items() if own["dtype"] != "video"}
    path = folder / info["video_path"].format(video_key="observation.images.front", **place)
    with av.open(str(path)) as video:
        frames = list(video.decode(video=0))
    assert [own.time for own in frames] == pytest.approx(table["timestamp"], abs=1e-4)
    pictures = np.array([own.to_ndarray(format="rgb24") for own in frames])
    return np.array(table["action"]), np.array(table["observation.state"]), pictures


@pytest.mark.parametrize(
    ("kind", "space"), [("lerobot-v3", "absolute"), ("lerobot-v2.1", "delta"), ("hdf5", "joints")]
)
def test_each_row_is_what_the_public_step_gives(kind: str, space: str) -> None:
    options = {**SMALL, "action_space": space}
    made = labwright.demos([MOVE, POUR], 1, output="data", format=kind, **options)
    assert made["kept"] == 2 and str(Path.cwd() / "data") in made["train_command"]
    for text, episode in zip([MOVE, POUR], made["episodes"], strict=True):
        env = labwright.make(text, split="train", **options)
        seen, info = env.reset(seed=episode["index"])
        actions, *observations = read(Path("data"), kind, episode["episode_index"])
        rewards = []
        for action, state, picture in zip(actions, *observations, strict=True):
            assert (state == seen["agent_pos"]).all()
            error = picture.astype(float) - seen["pixels"]["front"]
            assert np.abs(error).mean() <= (0 if kind == "hdf5" else 5)
            assert np.abs(error.mean(axis=(0, 1))).max() < 2.5, "a colour cast"
            seen, reward, terminated, _, info = env.step(action)
            rewards.append(reward)
        assert (terminated, info["state_hash"]) == (True, episode["state_hash"])
        assert rewards[-21:] == [1] + 20 * [0], "two seconds of rest follow the pass"
        still = [0] * 6 + [actions[-21, -1]] if space == "delta" else actions[-21]
        assert (actions[-20:] == still).all()
        assert made["action"] == env.description["action"]
    assert labwright.replay("data")["reproduced"] == 2
    assert labwright.evaluate([MOVE, POUR], "replay:data")["summary"]["successes"] == 2


def test_the_tables_and_statistics_describe_the_data() -> None:
    labwright.demos([MOVE, POUR], 2, output="data", **SMALL)
    data = pq.read_table("data/data").to_pydict()
    tasks = pq.read_table("data/meta/tasks.parquet")
    assert tasks["task"].to_pylist() == [MOVE, POUR]
    assert tasks.schema.pandas_metadata["index_columns"] == ["task"]
    assert data["index"] == list(range(len(data["index"])))
    assert (data["task_index"][-1], data["step_text"][-1]) == (1, "Put the beaker on the red mat")
    last = pq.read_table("data/meta/episodes").to_pylist()[-1]
    assert (last["dataset_to_index"], last["tasks"]) == (len(data["index"]), [POUR])

    actions = np.array(data["action"])
    whole = json.loads(Path("data/meta/stats.json").read_text())
    of_last = {name.split("/")[-1]: own for name, own in last.items() if "stats/action/" in name}
    for stated, rows in [(whole["action"], actions), (of_last, actions[-last["length"] :])]:
        assert stated["count"] == [len(rows)]
        for name in ["min", "max", "mean", "std"]:
            assert stated[name] == pytest.approx(getattr(rows, name)(axis=0), abs=1e-9)
        for name, share in [("q01", 0.01), ("q50", 0.5), ("q99", 0.99)]:
            exact = np.quantile(rows, share, axis=0, method="inverted_cdf")
            assert stated[name] == pytest.approx(exact, abs=1e-3)
    pictures = np.concatenate([read(Path("data"), "lerobot-v3", at)[2] for at in range(4)]) / 255
    means = np.array(whole["observation.images.front"]["mean"])
    assert means[:, 0, 0] == pytest.approx(pictures.mean(axis=(0, 1, 2)), abs=0.01)


def test_a_still_number_of_the_state_is_not_blown_up_by_normalising() -> None:
    labwright.demos("drawer-storage-close", 3, output="data", cameras=[])
    states = np.array(pq.read_table("data/data")["observation.state"].to_pylist())
    stated = json.loads(Path("data/meta/stats.json").read_text())["observation.state"]
    is_still = states.std(axis=0) < 0.002
    assert list(np.flatnonzero(is_still)) == [3, 4], "the hand never tilts"
    assert stated["mean"] == pytest.approx(states.mean(axis=0), abs=1e-9)
    for name, low, high in [("std", None, "std"), ("range", "min", "max"), ("bulk", "q01", "q99")]:
        spread = np.array(stated[high]) - stated.get(low, 0)
        assert (spread[is_still] >= 0.02).all(), name
    for name in ["min", "max", "std"]:
        true = getattr(states, name)(axis=0)
        assert np.array(stated[name])[~is_still] == pytest.approx(true[~is_still], abs=1e-9)


def test_hdf5_has_what_robomimic_looks_for() -> None:
    made = labwright.demos(MOVE, 10, output="data", format="hdf5", cameras=[])
    with h5py.File("data/demos.hdf5") as file:
        data, last = file["data"], file["data/demo_9"]
        assert data.attrs["total"] == sum(own.attrs["num_samples"] for own in data.values())
        assert data.attrs["total"] == made["frames"]
        assert json.loads(data.attrs["env_args"])["env_name"] == "labwright/Task-v0"
        assert (last.attrs["instruction"], list(last["dones"][-22:])) == (MOVE, [0] + 21 * [1])
        assert list(np.flatnonzero(last["rewards"])) == [last.attrs["num_samples"] - 21]
        assert (len(file["mask/train"]), list(file["mask/valid"])) == (9, [b"demo_9"])


def test_threads_shards_and_a_kill_change_no_byte() -> None:
    asked = ["demos", "-e", MOVE, "-n", "5", "--cameras", "wrist", "--size", "16"]
    command(*asked, "-o", "whole")
    process = subprocess.Popen([COMMAND, *asked, "-j", "1", "-o", "killed"])
    wait_until(Path("killed/takes/0/take.json").exists, process)
    process.send_signal(signal.SIGSTOP)
    assert "another labwright" in command(*asked, "-o", "killed")["error"]["message"]
    process.kill()
    process.wait()
    assert not Path("killed/meta").exists() and command(*asked, "-o", "killed")["resumed"] >= 1
    for part in "012":
        command(*asked, "--shard", f"{part}/3", "-o", part)
    assert (
        "2 of 5 episodes are missing" in command("merge", "0", "2", "-o", "x")["error"]["message"]
    )
    assert "duplicate" in command("merge", "0", "1", "2", "1", "-o", "x")["error"]["message"]
    command("merge", "2", "0", "1", "-o", "merged")
    assert contents("whole") == contents("killed") == contents("merged")


def test_another_dataset_or_a_users_folder_is_left_alone() -> None:
    labwright.demos(MOVE, 1, output="data", cameras=[])
    before = contents("data")
    with pytest.raises(FileExistsError):
        labwright.demos(MOVE, 2, output="data", cameras=[])
    assert labwright.demos(MOVE, 1, output="data", cameras=[])["resumed"] == 1
    assert contents("data") == before
    Path("mine/videos").mkdir(parents=True)
    with pytest.raises(FileExistsError):
        labwright.demos(MOVE, 1, output="mine")
    with pytest.raises(ValueError, match="even"):
        labwright.demos(MOVE, 1, output="odd", size=33)


def test_a_task_that_the_expert_cannot_do_gives_no_dataset() -> None:
    labwright.demos(MOVE, 1, output="data", cameras=[])
    manifest = Path("data/tasks/protocol/task.toml")
    lines = [own for own in manifest.read_text().splitlines() if "max_actions" not in own]
    manifest.write_text("\n".join(["max_actions = 3", *lines]))
    with pytest.raises(ValueError, match="20 starts in a row: it reached the limit"):
        labwright.demos(manifest.parent, 1, output="none")
    assert not Path("none/meta").exists()
    with pytest.raises(ValueError, match="edited"):
        labwright.replay("data")
