"""Speaks the protocol to a hardware bridge in a child process, as labwright does."""

import fcntl
import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np

MOCKS = Path(__file__).parent
EXAMPLES = MOCKS.parents[2] / "examples/rigs"
# Moves the channels to 3 and 4, and then becomes the bridge.
_LAUNCH = """
import os, sys
os.dup2(int(sys.argv[1]), 3), os.dup2(int(sys.argv[2]), 4)
os.execv(sys.executable, [sys.executable, "-m", "labwright_bridge.hardware"])
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


class Host:
    def __init__(self, folder, rig, path=(MOCKS,), beating=True, **environment):
        self.folder = folder
        self.beating = beating
        self._sending = threading.Lock()
        (self._robot, robot), (self._referee, referee) = socket.socketpair(), socket.socketpair()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 5) for end in (robot, referee)]
        self.process = subprocess.Popen(
            [sys.executable, "-c", _LAUNCH, *map(str, ends)],
            pass_fds=ends,
            env={
                **os.environ,
                "PYTHONPATH": os.pathsep.join(map(str, [MOCKS.parents[1], *path])),
                "LABWRIGHT_RIG": json.dumps({"folder": str(folder), "rig": rig}),
                "MOCK_ARM_LOG": str(folder / "log"),
                "MOCK_TROUBLE": str(folder),
                **environment,
            },
        )
        for end in (*ends, robot.detach(), referee.detach()):
            os.close(end)
        self._replies = {}
        for channel in (self._robot, self._referee):
            channel.settimeout(120)
            self._replies[channel] = channel.makefile("rb")
        threading.Thread(target=self._beat, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()

    def leave(self):
        for channel, replies in self._replies.items():
            replies.close()
            channel.close()

    def send(self, op, **fields):
        channel = self._referee if op in ("hello", "tasks", "reset", "judge") else self._robot
        with self._sending:
            channel.sendall(json.dumps({"op": op, **fields}).encode() + b"\n")
        return self._replies[channel]

    def ask(self, op, **fields):
        replies = self.send(op, **fields)
        reply = json.loads(replies.readline())
        if "bytes" in reply:
            reply["bytes"] = replies.read(reply["bytes"])
        return reply

    def ok(self, op, **fields):
        reply = self.ask(op, **fields)
        assert "error" not in reply, reply
        return reply

    def refusal(self, op, **fields):
        reply = self.ask(op, **fields)
        assert reply.get("refused"), reply
        return reply["error"]

    def start(self, motion=True):
        """Resets, and gives the tick that would keep the arms where they are."""
        self.ok("reset", motion=motion)
        arms = self.ok("state")["arms"]
        return np.array([value for arm in arms for value in (*arm["joints"], arm["gripper"])])

    def tick(self, tick):
        return self.ok("execute", ticks=[list(tick)])

    def color(self, camera, size):
        reply = self.ok("capture", camera=camera, size=size, channels=["color"])
        return np.frombuffer(reply["bytes"], np.uint8).reshape(*size[::-1], 3), reply["intrinsics"]

    def events(self, *kinds):
        log = self.folder / "log"
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [event for event in map(json.loads, lines) if not kinds or event["event"] in kinds]

    def commands(self):
        return [event["values"] for event in self.events("command")]

    def _beat(self):
        try:
            while self._robot.fileno() >= 0:
                if self.beating:
                    self.send("beat")
                time.sleep(0.05)
        except OSError:
            pass
