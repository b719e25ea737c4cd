"""Serves one policy, an episode at a time."""

import hashlib
import importlib
import inspect
import random
import sys
import traceback
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

from .checkpoint import Checkpoint
from .link import Header, Link

METHODS = ["act", "select_action", "infer", "predict", "__call__"]


def load(target: str) -> tuple[object, Any]:
    """The module of `MODULE:NAME` and what it names, made first if that takes no arguments."""
    source, _, name = target.rpartition(":")
    if source.endswith(".py"):
        sys.path.insert(0, str(Path(source).resolve(strict=True).parent))
        source = Path(source).stem
    module = importlib.import_module(source)
    named: Any = reduce(getattr, name.split("."), module)
    if inspect.isclass(named) or (inspect.isfunction(named) and not _parameters(named)):
        named = named()
    return module, named


class Code:
    """A function of the observation, an object with one of METHODS, or a maker of either."""

    def __init__(self, request: Header) -> None:
        module, policy = load(request["target"])
        name = request["target"].rpartition(":")[2]
        methods = [getattr(policy, own) for own in METHODS if hasattr(policy, own)]
        if not methods:
            raise TypeError(f"{name} cannot be called, and has none of {', '.join(METHODS[:-1])}")
        self._policy, self._act, self._keys = policy, methods[0], request["keys"]
        self.greeting: Header = {"about": {}}
        if (file := Path(getattr(module, "__file__", None) or "")).is_file():
            self.greeting["about"]["module_sha256"] = hashlib.sha256(file.read_bytes()).hexdigest()

    def reset(self, seed: int) -> None:
        if reset := getattr(self._policy, "reset", None):
            reset(**({"seed": seed} if "seed" in _parameters(reset) else {}))

    def act(self, state: object, pictures: Header, instruction: str, **more: Header) -> object:
        key = self._keys.get
        reply = self._act(
            {
                "pixels": {key(camera, camera): own for camera, own in pictures.items()},
                key("state", "agent_pos"): state,
                key("instruction", "instruction"): instruction,
                **more,
            }
        )
        return reply.get(key("actions", "actions"), reply) if isinstance(reply, dict) else reply


def main() -> None:
    link = Link()
    request, _ = link.receive()
    try:
        importlib.import_module("numpy")
        policy = Checkpoint(request) if request["kind"] == "lerobot" else Code(request)
    except Exception as error:  # noqa: BLE001
        return link.fail(f"cannot load {request['target']} with {sys.executable}", error)
    link.send(policy.greeting)
    try:
        _serve(link, policy)
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        link.fail("the policy raised an exception", error)


def _serve(link: Link, policy: Code | Checkpoint) -> None:
    import numpy as np

    instruction = ""
    while True:
        header, pixels = link.receive()
        if "seed" in header:
            instruction = header["instruction"]
            _seed_libraries(header["seed"])
            policy.reset(header["seed"])
            link.send({})
            continue
        pictures, more = _unpack(header, pixels)
        reply = policy.act(np.array(header["state"], np.float32), pictures, instruction, **more)
        try:
            if detach := getattr(reply, "detach", None):
                reply = detach().float().cpu().numpy()
            actions = np.asarray(reply, "<f4")
        except (TypeError, ValueError):
            actions = None
        if actions is None or actions.ndim == 0:
            link.send({"unfit": f"the reply is not an array of numbers: {reply!a:.80}"})
        else:
            link.send({"shape": actions.shape}, actions.tobytes())


def _unpack(header: Header, payload: bytearray) -> tuple[Header, dict[str, Header]]:
    """Each camera's colours, and then any calibration, depth and masks, by camera too."""
    import numpy as np

    start = 0

    def take(kind: str, *shape: int) -> object:
        nonlocal start
        array = np.frombuffer(payload, kind, int(np.prod(shape)), start).reshape(shape)
        start += array.nbytes
        return array

    pictures = {camera: take("u1", *shape, 3) for camera, *shape in header["pictures"]}
    more: dict[str, Header] = {}
    for (camera, *shape), view in zip(header["pictures"], header["views"], strict=False):
        fx, fy, cx, cy = view["intrinsics"]
        own: Header = {
            "intrinsics": np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]),
            "base_from_camera": np.array(view["pose"]),
        }
        if view["has_depth"]:
            own["depth"] = take("<f4", *shape)
        if view["names"] is not None:
            own |= {"masks": take("<u2", *shape), "mask_names": view["names"]}
        for kind, value in own.items():
            more.setdefault(kind, {})[camera] = value
    return pictures, more


def _seed_libraries(seed: int) -> None:
    """So that an episode does not depend on those that this process played before."""
    random.seed(seed)
    sys.modules["numpy"].random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _parameters(function: Callable[..., object]) -> list[str]:
    return list(inspect.signature(function).parameters)
