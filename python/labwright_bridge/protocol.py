"""The bridge's side of the protocol, which docs/bridges.md describes."""

import json
import select
import signal
import socket
import sys
import time
import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

PROTOCOL = 1
ROBOT_FD, REFEREE_FD = 3, 4
# A real arm is stopped when the host has been silent for so long.
SILENCE_S = 0.5

Message = dict[str, Any]


class RefusedError(Exception):
    """The request was not carried out, and the bridge is still fit for use."""


@dataclass
class Shot:
    """Each buffer has its top row first, and is empty unless it was asked for."""

    # fx, fy, cx and cy. The centre of the first pixel is at (0, 0).
    intrinsics: list[float]
    # Three bytes a pixel.
    color: bytes = b""
    # Metres along the optical axis, as little-endian float32; 0 where there is none.
    depth: bytes = b""
    # Little-endian uint16: 0 for nothing, or else a place in `names`, counted from 1.
    masks: bytes = b""
    names: tuple[str, ...] = ()


class Backend(ABC):
    """A method is named after its request, and takes that request's fields."""

    name = "bridge"
    # Time runs by itself, a person resets and judges, and the host sends a heartbeat.
    real = False

    def versions(self) -> dict[str, str]:
        """Of whatever decides a score."""
        return {}

    def tasks(self) -> list[Message]:
        return []

    @abstractmethod
    def reset(self, start: Message) -> None: ...

    def judge(self) -> Message:
        raise RefusedError("this bridge cannot judge")

    def trace(self, rays: list[list[list[float]]]) -> Message:
        raise RefusedError("this bridge knows no truth")

    @abstractmethod
    def describe(self) -> Message: ...

    @abstractmethod
    def state(self) -> Message: ...

    @abstractmethod
    def execute(self, ticks: list[list[float]]) -> None: ...

    @abstractmethod
    def capture(self, camera: str, size: list[int], channels: list[str]) -> Shot: ...

    def stop(self) -> None:  # noqa: B027
        """The heartbeat is lost: hold the arm where it is."""

    def close(self) -> None:  # noqa: B027
        """The host has gone."""


class _Channel:
    def __init__(self, descriptor: int) -> None:
        self.socket = socket.socket(fileno=descriptor)
        self.socket.set_inheritable(False)
        self._unread = b""

    def requests(self) -> list[Message]:
        chunk = self.socket.recv(1 << 16)
        if not chunk:
            raise EOFError
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        return [json.loads(line) for line in lines]

    def send(self, reply: Message, payload: bytes) -> None:
        if payload:
            reply = {**reply, "bytes": len(payload)}
        self.socket.sendall(json.dumps(reply).encode() + b"\n" + payload)


def serve(backend: Backend) -> None:
    """Answers the host until it goes. A real arm is stopped however that comes about."""
    try:
        robot, referee = _Channel(ROBOT_FD), _Channel(REFEREE_FD)
    except OSError:
        raise SystemExit("A bridge is started by labwright, with --bridge.") from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    if backend.real:
        # A host that has stopped reading must not keep the arm from being stopped.
        robot.socket.settimeout(SILENCE_S)
    try:
        _answer(backend, robot, referee)
    except (EOFError, ConnectionError, TimeoutError):
        pass
    finally:
        try:
            backend.stop()
        finally:
            backend.close()


def _answer(backend: Backend, robot: _Channel, referee: _Channel) -> None:
    channels = {robot.socket: (robot, _as_robot), referee.socket: (referee, _as_referee)}
    heard: float | None = None
    while True:
        patience = None if heard is None else max(heard + SILENCE_S - time.monotonic(), 0)
        ready = select.select(list(channels), [], [], patience)[0]
        if not ready:
            heard = None
            backend.stop()
        for channel, obey in map(channels.__getitem__, ready):
            for request in channel.requests():
                if request["op"] == "beat":
                    heard = time.monotonic()
                    continue
                try:
                    reply, payload = obey(backend, request)
                except RefusedError as error:
                    reply, payload = {"error": str(error), "refused": True}, b""
                except Exception as error:
                    traceback.print_exc()
                    backend.stop()
                    reply, payload = {"error": f"{type(error).__name__}: {error}"}, b""
                channel.send(reply, payload)


def _as_robot(backend: Backend, request: Message) -> tuple[Message, bytes]:
    op = request["op"]
    if op == "execute":
        backend.execute(request["ticks"])
    if op in ("execute", "state"):
        return backend.state(), b""
    if op == "describe":
        return backend.describe(), b""
    if op == "capture":
        shot = backend.capture(request["camera"], request["size"], request["channels"])
        reply = {"intrinsics": shot.intrinsics, "names": shot.names}
        return reply, shot.color + shot.depth + shot.masks
    raise RefusedError(f"`{op}` is no request of the robot's channel")


def _as_referee(backend: Backend, request: Message) -> tuple[Message, bytes]:
    op = request["op"]
    if op == "hello":
        about = {"name": backend.name, "real": backend.real, "versions": backend.versions()}
        return {"protocol": PROTOCOL, **about}, b""
    if op == "tasks":
        return {"tasks": backend.tasks()}, b""
    if op == "reset":
        backend.reset(request)
        return {}, b""
    if op == "judge":
        return backend.judge(), b""
    if op == "trace":
        return backend.trace(request["rays"]), b""
    raise RefusedError(f"`{op}` is no request of the referee's channel")
