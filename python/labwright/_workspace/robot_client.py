"""The robot's client. README_interface.md describes the commands.

python3 robot_client.py WORKSPACE [--arm left|right] COMMAND ['JSON']

from robot_client import Robot
Robot(".").move_delta(dpos=[0, 0, 0.05])
"""

from __future__ import annotations

import fcntl
import os
import sys
import time

# Importing typing would take as long as a command does.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Reply = dict[str, Any]

BRIDGES = {"left": "bridge", "right": "bridge_right"}


class _Strict:
    """The settings of json's own scanner."""

    strict, object_hook, object_pairs_hook = True, None, None
    parse_float, parse_int, parse_constant = float, int, float


def _parse(text: str) -> Any:  # noqa: ANN401
    """As json.loads. Importing json takes ten times as long as a command does."""
    try:
        from _json import make_scanner

        value, end = make_scanner(_Strict())(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    # Whatever is amiss, json does without the shortcut, or says it better.
    except Exception:  # noqa: BLE001, S110
        pass
    import json

    return json.loads(text)


def _quote(text: str) -> str:
    if text.isascii() and text.isidentifier():
        return f'"{text}"'
    import json

    return json.dumps(text)


class RobotError(Exception):
    """The robot said no."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(f"{reply['error_code']}: {reply['error']}")
        self.reply = reply
        self.code: str = reply["error_code"]


class Robot:
    """One arm."""

    def __init__(self, workspace: str | os.PathLike[str] = ".", arm: str = "left") -> None:
        if arm not in BRIDGES:
            raise ValueError(f"there is no arm {arm!r}; there is: left, right")
        self._bridge = os.path.abspath(os.path.join(workspace, BRIDGES[arm]))
        self._lock = os.path.abspath(os.path.join(workspace, "bridge", "host.lock"))
        if not os.path.isdir(self._bridge):
            raise ValueError(f"there is no {arm} arm here: {self._bridge} is missing")

    # A method for each command is put here.

    def call(self, command: str, **arguments: object) -> Reply:
        """The reply, or a RobotError."""
        reply = self.ask(command, {name: own for name, own in arguments.items() if own is not None})
        if not reply["ok"]:
            raise RobotError(reply)
        return reply

    def ask(self, command: str, arguments: object) -> Reply:
        """The reply, whatever it says. It waits for as long as the host is there."""
        import json

        # NumPy's arrays and numbers become plain ones.
        text = json.dumps(arguments, default=lambda own: own.tolist())
        reply: Reply = json.loads(self._exchange(command, text))
        return reply

    def _exchange(self, command: str, arguments: str) -> str:
        self._expect_host()
        path = os.path.join(self._bridge, f"resp_{self._send(command, arguments):06d}.json")
        began = time.monotonic()
        while not os.path.exists(path):
            time.sleep(min(max((time.monotonic() - began) / 20, 0.0002), 0.01))
            try:
                self._expect_host()
            except ConnectionError:
                if not os.path.exists(path):
                    raise
        with open(path, "rb") as file:
            return file.read().decode()

    def _send(self, command: str, arguments: str) -> int:
        stems = (name.partition("_")[2].removesuffix(".json") for name in os.listdir(self._bridge))
        number = max((int(stem) for stem in stems if stem.isdecimal()), default=0)
        draft = os.path.join(self._bridge, f".{os.urandom(8).hex()}.tmp")
        while True:
            number += 1
            text = f'{{"id":{number},"cmd":{_quote(command)},"args":{arguments},"t":{time.time()}}}'
            with open(draft, "wb") as file:
                file.write(text.encode(errors="replace"))
            # Unlike a rename, a link fails if another client has taken the number.
            try:
                os.link(draft, os.path.join(self._bridge, f"req_{number:06d}.json"))
                return number
            except FileExistsError:
                continue
            finally:
                os.unlink(draft)

    def _expect_host(self) -> None:
        try:
            with open(self._lock, "rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return
        raise ConnectionError("no reply came: nothing is serving this workspace")


def run(workspace: str, words: list[str], usage: str) -> str:
    """The reply's text. Raises ValueError for wrong usage, and OSError if no reply came."""
    arm, rest = "left", []
    while words:
        word, *words = words
        if word == "--arm" and words:
            arm, *words = words
        elif word.startswith("--arm="):
            arm = word.removeprefix("--arm=")
        elif word != "--json":
            rest.append(word)
    if not 1 <= len(rest) <= 2 or rest[0].startswith("-"):
        raise ValueError(f"usage: {usage}; the command `help` lists the others")
    command, text = [*rest, "{}"][:2]
    try:
        arguments = _parse(text)
    except ValueError as error:
        raise ValueError(f"the arguments are not JSON: {error}") from None
    if not isinstance(arguments, dict):
        raise ValueError("the arguments must be a JSON object")  # noqa: TRY004
    return Robot(workspace, arm)._exchange(command, text)


def main(words: list[str]) -> int:
    if words[:1] == ["--labwright"]:
        usage = "labwright robot COMMAND ['JSON'] [--arm A], which is all that it offers here"
        workspace, words = words[1], [word for word in words[2:] if word != "--json"]
        words = words[1:] if words[:1] == ["robot"] else []
        refused, unanswered = 1, 3
    else:
        usage = "python3 robot_client.py WORKSPACE [--arm left|right] COMMAND ['JSON']"
        workspace, words = "".join(words[:1]), words[1:]
        refused, unanswered = 0, 1
    try:
        reply = run(workspace, words, usage)
    except ValueError as error:
        return _fail(error, "USAGE", 2)
    except OSError as error:
        return _fail(error, "DISCONNECTED", unanswered)
    print(reply)
    return 0 if _parse(reply)["ok"] else refused


def _fail(error: Exception, code: str, status: int) -> int:
    import json

    print(json.dumps({"ok": False, "error": str(error), "error_code": code}))
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
