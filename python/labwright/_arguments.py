"""Python's arguments, as the extension takes them, and its replies."""

import json
import operator
import os
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple, SupportsIndex

from labwright._load import native

StrPath = str | os.PathLike[str]
Tasks = StrPath | Sequence[StrPath] | None
Size = int | tuple[int, int]


class Model(NamedTuple):
    """A model behind an OpenAI-compatible or Anthropic endpoint. Its key is in the environment."""

    name: str
    url: str | None = None
    timeout_s: float = native.DEFAULT_TIMEOUT_S


Source = tuple[StrPath | None, str | None, StrPath | None, float, Model | None]


def source(
    task: StrPath | None,
    text: str | None,
    labware: StrPath | None,
    scale: float,
    model: str | Model | None,
) -> Source:
    """Several words are text, unless they name a file or end like a file's name."""
    if text is None and isinstance(task, str) and len(task.split()) > 1:
        is_file = os.path.exists(task) or re.fullmatch(r".*\.[A-Za-z]+", task)
        task, text = (task, None) if is_file else (None, task)
    return task, text, labware, scale, chosen(model)


def sources(
    task: Tasks, text: str | None, labware: StrPath | None, scale: float, model: str | Model | None
) -> list[Source]:
    tasks = [task] if task is None or isinstance(task, str | os.PathLike) else task
    return [source(own, text, labware, scale, model) for own in tasks]


def chosen(model: str | Model | None) -> Model | None:
    return Model(model) if isinstance(model, str) else model


def names(given: str | Sequence[str]) -> list[str]:
    return given.split(",") if isinstance(given, str) else list(given)


def sight(cameras: Sequence[str] | None, size: Size | None, space: str | None) -> dict[str, object]:
    return {
        "cameras": None if cameras is None else names(cameras),
        "size": [size, size] if isinstance(size, SupportsIndex) else size,
        "action_space": space,
    }


def interpreter(named: StrPath | None) -> StrPath:
    return named or os.environ.get("LABWRIGHT_PYTHON") or sys.executable


def bridging(
    bridge: StrPath | None,
    allow_motion: bool,
    python: StrPath | None,
    timeout_s: float | None,
    video: bool,
) -> dict[str, object]:
    return {
        "bridge": bridge,
        "allow_motion": allow_motion,
        "bridge_python": interpreter(python),
        "bridge_timeout_s": timeout_s,
        "video": video,
    }


def options(**values: object) -> str:
    return json.dumps(
        values,
        default=lambda own: os.fspath(own) if isinstance(own, os.PathLike) else operator.index(own),
    )


def reply(document: str) -> dict[str, Any]:
    parsed: dict[str, Any] = json.loads(document)
    return parsed
