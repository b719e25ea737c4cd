"""Calls to the host, a line of JSON each. A `print` goes to standard error."""

import json
import os
from typing import Any

_replies, _calls = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
os.dup2(2, 1)


class StopError(Exception):
    """The stage cannot go on, unless this is caught."""

    kind = "crashed"


class NotFoundError(StopError):
    kind = "not-found"


class NoRouteError(StopError):
    """A move was rehearsed, and would not work. Nothing has moved."""

    kind = "no-route"


class BlockedError(StopError):
    """The arm met something that it did not expect."""

    kind = "blocked"


class EmptyGripError(StopError):
    kind = "empty-grip"


def call(what: str, /, **fields: object) -> Any:  # noqa: ANN401
    _calls.write(json.dumps({what: fields}, allow_nan=False) + "\n")
    _calls.flush()
    line = _replies.readline()
    if not line:
        # The host has ended the run.
        os._exit(0)
    reply = json.loads(line)
    if "error" in reply:
        kinds = {own.kind: own for own in (NoRouteError, BlockedError)}
        raise kinds.get(reply["error"], ValueError)(reply["message"])
    return reply["value"]


def see(what: str, /, **fields: object) -> Any:  # noqa: ANN401
    return call("see", **{what: fields})


def act(what: str, /, **fields: object) -> Any:  # noqa: ANN401
    return call("act", **{what: fields})


def verify(finding: tuple[bool, str]) -> None:
    """Ends a stage with whether it did what it meant to, and the evidence. A no ends the run."""
    call("verify", ok=bool(finding[0]), evidence=finding[1])


def record(name: str, view: str, quantities: dict[str, float]) -> None:
    """Puts what one view shows of a thing into the record of measurements."""
    call("record", measurement={"thing": name, "view": view, "quantities": quantities})


ABOUT = call("describe")
INSTRUCTION: str = ABOUT["instruction"]
# Seconds of the task in one of the robot's.
TIME_SCALE: float = ABOUT["time_scale"]
