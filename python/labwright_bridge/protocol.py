"""The bridge's side of the protocol, which docs/bridges.md describes."""

import json
import queue
import select
import signal
import socket
import sys
import threading
import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator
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
        """The heartbeat is lost: hold the arm where it is.

        With `real`, another thread may call this while a request is being answered.
        """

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
    requests = _listen(backend, robot, referee)
    try:
        for channel, request in _in_background(requests) if backend.real else requests:
            obey = _as_robot if channel is robot else _as_referee
            try:
                reply, payload = obey(backend, request)
            except RefusedError as error:
                reply, payload = {"error": str(error), "refused": True}, b""
            except Exception as error:  # noqa: BLE001
                traceback.print_exc()
                backend.stop()
                reply, payload = {"error": f"{type(error).__name__}: {error}"}, b""
            try:
                channel.send(reply, payload)
            except ConnectionError:
                break
    finally:
        try:
            backend.stop()
        finally:
            backend.close()


def _listen(backend: Backend, *channels: _Channel) -> Iterator[tuple[_Channel, Message]]:
    """The requests, until the host goes. It stops the arm when the heartbeat does."""
    by_socket = {channel.socket: channel for channel in channels}
    heard: float | None = None
    while True:
        patience = None if heard is None else max(heard + SILENCE_S - time.monotonic(), 0)
        ready = select.select(list(by_socket), [], [], patience)[0]
        if not ready:
            heard = None
            backend.stop()
        for channel in map(by_socket.__getitem__, ready):
            try:
                requests = channel.requests()
            except (EOFError, ConnectionError):
                backend.stop()
                return
            for request in requests:
                # A host that moves a real arm owes a heartbeat, even if it has never sent one.
                first_tick = backend.real and heard is None and request["op"] == "execute"
                if request["op"] == "beat" or first_tick:
                    heard = time.monotonic()
                if request["op"] != "beat":
                    yield channel, request


def _in_background(
    requests: Iterator[tuple[_Channel, Message]],
) -> Iterator[tuple[_Channel, Message]]:
    """Keeps listening while a request is answered, so that a hung one cannot delay a stop."""
    waiting: queue.SimpleQueue[tuple[_Channel, Message] | None] = queue.SimpleQueue()

    def listen() -> None:
        try:
            for request in requests:
                waiting.put(request)
        finally:
            waiting.put(None)

    threading.Thread(target=listen, daemon=True).start()
    return iter(waiting.get, None)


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
