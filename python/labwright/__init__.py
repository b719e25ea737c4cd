"""A simulated laboratory for robots: from a written protocol to a certified robot task.

Each function returns what its command prints with `--json`. Its `task` is a protocol file, a task's
folder, a built-in task's name or a protocol's text; `text=` says outright that it is text.
`labware=` names a TOML file of your own vessels and reagents, and `scale=` multiplies the amounts.
`model=`, a name or a `Model`, rewords the lines that cannot be read; without it nothing is sent.

A protocol with diagnostics is an answer, with `ok` and `certified` false. Other refusals raise
ValueError, or FileExistsError for a file in the way, and failures outside raise OSError.
"""

import json
import os
import re
from typing import Any, NamedTuple

from labwright._load import native

__all__ = ["Model", "check", "evaluate", "run"]
__version__: str = native.VERSION

_Path = str | os.PathLike[str]


class Model(NamedTuple):
    """A model behind an OpenAI-compatible or Anthropic endpoint. Its key is in the environment."""

    name: str
    url: str | None = None
    timeout_s: float = native.DEFAULT_TIMEOUT_S


def check(
    task: _Path | None = None,
    *,
    text: str | None = None,
    labware: _Path | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
) -> dict[str, Any]:
    """Reads, grounds and checks a protocol without physics."""
    return _reply(native.check((*_source(task, text), labware, scale, _chosen(model))))


def run(
    task: _Path | None = None,
    output: _Path | None = None,
    *,
    text: str | None = None,
    labware: _Path | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
    seeds: int = native.DEFAULT_SEEDS,
    salt: str = "",
    reviewer: str | Model | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Compiles and certifies a task, and writes it with its certificate, report and video.

    Without `output`, the reply's "output" names the folder that was chosen. A `reviewer` is a
    vision model that looks at each step too.
    """
    given = (*_source(task, text), labware, scale, _chosen(model))
    return _reply(native.run(given, output, seeds, salt, _chosen(reviewer), jobs))


def evaluate(
    task: _Path | None = None,
    policy: str = "expert",
    n: int = native.DEFAULT_EPISODES,
    *,
    text: str | None = None,
    labware: _Path | None = None,
    scale: float = 1.0,
    model: str | Model | None = None,
    split: str = "test",
    first: int = 0,
    salt: str = "",
    output: _Path | None = None,
    jobs: int | None = None,
) -> dict[str, Any]:
    """Scores the policy "expert", "idle" or "random" on `n` episodes of a split."""
    episodes = (split, first, n, salt)
    given = (*_source(task, text), labware, scale, _chosen(model))
    return _reply(native.evaluate(given, policy, episodes, output, jobs))


def _source(task: _Path | None, text: str | None) -> tuple[_Path | None, str | None]:
    """Several words are text, unless they name a file or end like a file's name."""
    if text is None and isinstance(task, str) and len(task.split()) > 1:
        is_file = os.path.exists(task) or re.fullmatch(r".*\.[A-Za-z]+", task)
        return (task, None) if is_file else (None, task)
    return task, text


def _chosen(model: str | Model | None) -> Model | None:
    return Model(model) if isinstance(model, str) else model


def _reply(document: str) -> dict[str, Any]:
    reply: dict[str, Any] = json.loads(document)
    return reply
