"""Talks to the robot, through the shell client or through MCP."""

import base64
import io
import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy.spatial.transform import Rotation

Array = NDArray[Any]
Reply = dict[str, Any]
# From a command and its arguments to the reply, and a PNG for each camera in it.
Send = Callable[[str, Reply], tuple[Reply, list[bytes]]]


class StuckError(Exception):
    """The agent cannot go on."""


@dataclass
class Picture:
    rgb: Array
    depth: Array | None
    intrinsics: Array
    rotation: Array
    eye: Array
    # With `--perception masks`: the number of what each pixel shows, and the names from 1 on.
    masks: Array | None
    names: list[str]

    def rays(self, rows: Array, columns: Array) -> Array:
        """In the base frame, each with a depth of 1."""
        pixels = np.stack([columns, rows, np.ones_like(rows)], axis=-1)
        return np.asarray(pixels @ (self.rotation @ np.linalg.inv(self.intrinsics)).T)

    def around(self, centre: Array, radius: float) -> tuple[Array, Array]:
        """The rows and columns of the pixels that could show a ball."""
        seen = self.intrinsics @ self.rotation.T @ (centre - self.eye)
        reach = radius * self.intrinsics[0, 0] / seen[2]
        spans = [
            np.arange(max(int(middle - reach), 0), min(int(middle + reach) + 1, side))
            for middle, side in zip(seen[1::-1] / seen[2], self.rgb.shape, strict=False)
        ]
        rows, columns = np.meshgrid(*spans, indexing="ij")
        return rows.ravel(), columns.ravel()


class Link:
    def __init__(self, send: Send) -> None:
        self._send = send

    def ask(self, command: str, **arguments: object) -> Reply:
        return self._exchange(command, arguments)[0]

    def look(self, *cameras: str) -> list[Picture]:
        reply, pngs = self._exchange("frames", {"cams": cameras})
        calibration = json.loads(Path(reply["calibration_file"]).read_text())
        pictures = {}
        for (name, files), png in zip(reply["files"].items(), pngs, strict=True):
            pose = calibration[name]["pose"]
            pictures[name] = Picture(
                rgb=np.asarray(Image.open(io.BytesIO(png))),
                depth=np.load(files["depth_npy"]) if "depth_npy" in files else None,
                intrinsics=np.array(calibration[name]["intrinsics"]),
                rotation=Rotation.from_quat([pose["rotation"][k] for k in "xyzw"]).as_matrix(),
                eye=np.array([pose["position"][k] for k in "xyz"]),
                masks=np.load(files["masks_npy"]) if "masks_npy" in files else None,
                names=files.get("mask_names", []),
            )
        return [pictures[name] for name in cameras]

    def _exchange(self, command: str, arguments: Reply) -> tuple[Reply, list[bytes]]:
        reply, pngs = self._send(command, arguments)
        if not reply["ok"]:
            raise StuckError(f"{command} was refused: {reply['error']}")
        return reply, pngs


def _by_shell(command: str, arguments: Reply) -> tuple[Reply, list[bytes]]:
    done = subprocess.run(
        ["labwright", "robot", command, json.dumps(arguments)], capture_output=True, check=False
    )
    reply = json.loads(done.stdout)
    return reply, [Path(own["rgb"]).read_bytes() for own in reply.get("files", {}).values()]


@contextmanager
def connect(by_mcp: bool) -> Iterator[Link]:
    if not by_mcp:
        yield Link(_by_shell)
        return

    from anyio.from_thread import start_blocking_portal
    from mcp import ClientSession, StdioServerParameters, stdio_client

    server = StdioServerParameters(command=sys.executable, args=["robot_mcp.py"])
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(stdio_client(server)) as streams,
        portal.wrap_async_context_manager(ClientSession(*streams)) as session,
    ):
        portal.call(session.initialize)

        def send(command: str, arguments: Reply) -> tuple[Reply, list[bytes]]:
            result: Any = portal.call(session.call_tool, command, arguments)
            text, *images = result.content
            return json.loads(text.text), [base64.b64decode(own.data) for own in images]

        yield Link(send)
