"""Stock LeRobot reads our datasets, trains on them, and evaluates in our environments."""

import json
import os
import shlex
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import labwright
import numpy as np
import pytest

# LeRobot would otherwise try to download whatever it found missing.
os.environ["HF_HUB_OFFLINE"] = "1"

TASKS = ["Put the beaker on the green mat.", "Pour 30 mL of water into a beaker."]
SIGHT = {"cameras": ["front", "wrist"], "size": 64}
RELEASE = tuple(int(own) for own in version("lerobot").split(".")[:2])
FORMAT = "lerobot-v3" if RELEASE >= (0, 4) else "lerobot-v2.1"
DECODER = "pyav" if RELEASE >= (0, 5) else "torchcodec"
TINY = (
    "--policy.device=cpu --policy.pretrained_backbone_weights=null --policy.chunk_size=50 "
    "--policy.n_action_steps=50 --policy.dim_model=32 --policy.dim_feedforward=32 --steps=2 "
    "--policy.n_encoder_layers=1 --policy.n_vae_encoder_layers=1 --batch_size=2 --num_workers=0"
)


def stock(script: str, *arguments: str) -> None:
    module = "lerobot.scripts." + script.replace("-", "_")
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


@pytest.fixture(scope="module")
def made(tmp_path_factory: pytest.TempPathFactory) -> dict:
    folder = tmp_path_factory.mktemp("data")
    return labwright.demos(TASKS, 2, output=folder, format=FORMAT, **SIGHT)


def test_the_last_frame_of_the_last_episode_is_what_the_robot_saw(made: dict) -> None:
    from lerobot.datasets.lerobot_dataset import LeRobotDataset

    dataset = LeRobotDataset("local/test", root=made["output"], video_backend=DECODER)
    assert (len(dataset), dataset.num_episodes) == (made["frames"], 4)
    assert [dataset[at]["task"] for at in (0, len(dataset) - 1)] == TASKS

    episode, env = made["episodes"][-1], labwright.make(TASKS[1], split="train", **SIGHT)
    seen, info = env.reset(seed=episode["index"])
    for at in range(len(dataset) - episode["frames"], len(dataset)):
        frame = dataset[at]
        assert frame["step_text"] == info["step_text"]
        for camera, shown in seen["pixels"].items():
            read = 255 * frame[f"observation.images.{camera}"].permute(1, 2, 0).numpy()
            errors = [np.abs(read - own).mean() for own in (shown, shown[::-1], shown[..., ::-1])]
            assert errors[0] < 5 and errors[0] == min(errors)
        seen, _, _, _, info = env.step(frame["action"].numpy())
    assert info["is_success"] and info["state_hash"] == episode["state_hash"]


@pytest.mark.skipif(RELEASE < (0, 4), reason="it has no plug-ins, and no processors")
def test_the_printed_command_trains_a_policy_that_both_evaluators_run(
    made: dict, tmp_path: Path
) -> None:
    from lerobot.envs.factory import make_env
    from lerobot_env_labwright import LabwrightEnv

    printed = [
        own
        for own in shlex.split(made["train_command"])
        if RELEASE >= (0, 7) or "trackio" not in own
    ]
    model, scores = tmp_path / "model", tmp_path / "scores"
    stock(*printed, *TINY.split(), f"--dataset.video_backend={DECODER}", f"--output_dir={model}")

    results = labwright.evaluate([TASKS[0], "tidy"], f"lerobot:{model}", 1, jobs=1)
    assert (results["summary"]["episodes"], results["summary"]["errors"]) == (2, 0)
    assert [own["seen_in_training"] for own in results["settings"]["tasks"]] == [True, False]
    interface = results["settings"]["interface"]
    assert (interface["cameras"], interface["size"]) == (SIGHT["cameras"], [64, 64])

    [[envs]] = (own.values() for own in make_env(LabwrightEnv(task=TASKS[0], size=16), 1).values())
    envs.reset(seed=[0])
    assert list(envs.call("task_description")) == TASKS[:1]
    envs.close()
    stock(
        "lerobot-eval",
        f"--policy.path={model}/checkpoints/last/pretrained_model",
        *["--env.discover_packages_path=lerobot_env_labwright", "--env.type=labwright"],
        *["--env.task=tidy", "--env.cameras=[front,wrist]", "--env.size=64", "--env.max_steps=5"],
        *["--eval.n_episodes=2", "--eval.batch_size=2", f"--output_dir={scores}"],
    )
    assert json.loads((scores / "eval_info.json").read_text())["overall"]["n_episodes"] == 2
