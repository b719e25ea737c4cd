"""Policies of a user's own: what they are shown, and what their faults cost."""

import json
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import labwright
import numpy as np
import pyarrow.parquet as pq
import pytest
from common import MOVE, command
from openpi_client import msgpack_numpy
from websockets.sync.server import ServerConnection, serve

pytestmark = pytest.mark.usefixtures("desk")

FAULTY = """
import os, time
from pathlib import Path

def act(seen):
    print("chatter")
    fault, *rest = Path("faults").read_text().split()
    Path("faults").write_text(" ".join(rest or ["none"]))
    still = seen["agent_pos"]
    if fault == "stall": time.sleep(600)
    if fault == "die": os._exit(7)
    if fault == "raise": raise KeyError("cam_high")
    return {"nan": still * float("nan"), "short": still[:5], "text": "left"}.get(fault, [still] * 1000)
"""

SHAKY = """
import numpy as np

class Policy:
    def reset(self): self.calls = 0
    def act(self, seen):
        self.calls += 1
        if self.calls == 1: np.savez("seen", text=seen["prompt"], picture=seen["pixels"]["eye"])
        if self.calls == 4: return np.full(7, np.nan)
        return seen["agent_pos"] + np.random.normal(0, 0.01, (9, 7))
"""


def demonstration() -> np.ndarray:
    labwright.demos(MOVE, 1, output="data", cameras=[], split="test")
    return np.array(pq.read_table("data/data")["action"].to_pylist())


@contextmanager
def served(answer: Callable[[dict[str, Any], int], object]) -> Iterator[str]:
    """An openpi server, whose `answer` also gets the request's number on its connection."""

    def handle(socket: ServerConnection) -> None:
        socket.send(msgpack_numpy.packb({"model": "test", "pose": np.ones(2)}))
        for number, message in enumerate(socket):
            reply = answer(msgpack_numpy.unpackb(message), number)
            if reply is None:
                return
            socket.send(reply if isinstance(reply, str) else msgpack_numpy.packb(reply))

    with serve(handle, "127.0.0.1", 0, compression=None, max_size=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"openpi:ws://127.0.0.1:{server.socket.getsockname()[1]}"


def test_each_fault_costs_its_episode_and_no_more() -> None:
    Path("faulty.py").write_text(FAULTY)
    Path("faults").write_text("nan short text raise die stall none")
    asked = ["--policy", "python:faulty:act", "--timeout", "3", "--cameras", "none", "-j", "1"]
    results = command("eval", "-e", MOVE, *asked, "-n", "7", "-o", "out")
    expected = [
        ("failure", "not finite"),
        ("failure", "5 numbers"),
        ("failure", "'left'"),
        ("infrastructure", "KeyError: 'cam_high'"),
        ("infrastructure", "exit status: 7"),
        ("infrastructure", "no answer in 3 s"),
        ("failure", "reached the limit"),
    ]
    for episode, (outcome, cause) in zip(results["episodes"], expected, strict=True):
        assert episode["outcome"] == outcome and cause in episode["failure"]["message"]
    assert results["summary"]["errors"] == 3
    again = labwright.replay("out")
    assert again["ok"] and again["episodes"] == results["episodes"]


def test_a_policy_that_cannot_load_is_an_error_before_any_episode() -> None:
    for policy, cause in [
        ("python:absent:act", "No module named 'absent'"),
        ("lerobot:.", "config.json"),
    ]:
        with pytest.raises(OSError, match=cause):
            labwright.evaluate(MOVE, policy, output="out")
    assert not Path("out").exists()


def test_a_policy_sees_what_the_environment_shows_and_is_seeded_by_the_episode() -> None:
    Path("shaky.py").write_text(SHAKY)
    sight = {"cameras": ["left"], "size": (40, 30)}
    options = {**sight, "keys": {"left": "eye", "instruction": "prompt"}, "chunk": 2}
    results = labwright.evaluate(MOVE, "python:shaky.py:Policy", 3, jobs=2, **options)
    assert results == labwright.evaluate(MOVE, "python:shaky.py:Policy", 3, jobs=1, **options)
    assert [own["simulated_s"] for own in results["episodes"]] == [0.6] * 3
    with np.load("seen.npz") as seen:
        shown = labwright.make(MOVE, **sight).reset(seed=2)[0]["pixels"]["left"]
        assert (seen["picture"] == shown).all() and seen["text"] == MOVE


def test_a_server_that_plays_a_demonstration_succeeds_though_one_reply_takes_a_minute() -> None:
    actions, requests = demonstration(), []

    def answer(seen: dict[str, Any], number: int) -> object:
        requests.append(seen)
        time.sleep(60 if number == 1 else 0)
        return {"actions": actions[5 * number :][:10], "server_timing": {"infer_ms": 1.0}}

    with served(answer) as policy:
        results = labwright.evaluate(MOVE, policy, 1, chunk=5)
    assert results["summary"]["successes"] == 1
    assert results["settings"]["interface"]["about"] == {"model": "test", "pose": [1, 1]}
    shown = labwright.make(MOVE, size=224).reset(seed=0)[0]
    assert len(requests[0]) == 4 and requests[0]["prompt"] == MOVE
    assert (requests[0]["observation/state"] == shown["agent_pos"]).all()
    assert (requests[0]["observation/image"] == shown["pixels"]["front"]).all()
    assert (requests[0]["observation/wrist_image"] == shown["pixels"]["wrist"]).all()


def test_a_servers_faults_cost_an_episode_each() -> None:
    actions = demonstration().astype(np.float32)
    replies = [
        {"out": actions},
        "Traceback\nKeyError: 'x'",
        None,
        {"out": actions[:, :6]},
        {},
        "stall",
    ]

    def answer(seen: dict[str, Any], _: int) -> object:
        assert set(seen) == {"observation/image", "eye", "observation/state", "prompt"}
        time.sleep(5 if replies[0] == "stall" else 0)
        return replies.pop(0)

    keys = {"left": "observation/image", "wrist": "eye", "actions": "out"}
    with served(answer) as policy:
        results = labwright.evaluate(MOVE, policy, 6, keys=keys, timeout_s=3)
    said = [json.dumps([own["outcome"], own["failure"]]) for own in results["episodes"]]
    causes = ["success", "KeyError", "was lost", "6 numbers", "no `out`", "no answer in 3 s"]
    assert all(cause in own for cause, own in zip(causes, said, strict=True)), said
    with pytest.raises(OSError, match="cannot reach"):
        labwright.evaluate(MOVE, policy)
