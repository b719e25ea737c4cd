"""A simulated laboratory for robots: from a written protocol to a certified robot task.

`make` and `make_vec` give Gymnasium environments.

Each other function returns what its command prints with `--json`.
Its `task` is a protocol file, a task's folder, a built-in task's name or a protocol's text;
`text=` says outright that it is text.
`labware=` names a TOML file of your own vessels and reagents, and `scale=` multiplies the amounts.
`model=`, a name or a `Model`, rewords the lines that cannot be read; without it nothing is sent.

A protocol with diagnostics is an answer, with `ok` and `certified` false. Other refusals raise
ValueError, or FileExistsError for a file in the way, and failures outside raise OSError.
"""

import os
import sys
from typing import TYPE_CHECKING

from labwright._arguments import Model
from labwright._coders import search, trial
from labwright._commands import check, compare, demos, evaluate, merge, replay, run, tasks
from labwright._load import native

# Importing Gymnasium takes ten times as long as `labwright check` does.
_is_command = os.path.basename(sys.argv[0]) == "labwright" or (
    sys.argv[0] == "-m" and sys.orig_argv[-len(sys.argv)] == "labwright"
)
if TYPE_CHECKING or not _is_command:
    from labwright._gym import LabEnv, LabVectorEnv, make, make_vec

__all__ = [
    "LabEnv",
    "LabVectorEnv",
    "Model",
    "check",
    "compare",
    "demos",
    "evaluate",
    "make",
    "make_vec",
    "merge",
    "replay",
    "run",
    "search",
    "tasks",
    "trial",
]
__version__: str = native.VERSION
