"""Gymnasium environments. Importing this registers their ids."""

import dataclasses
from typing import TYPE_CHECKING

import gymnasium
from gymnasium.vector import AutoresetMode

from labwright._arguments import StrPath
from labwright._gym.batch import Options
from labwright._gym.single import LabEnv
from labwright._gym.vector import LabVectorEnv
from labwright._load import native

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["LabEnv", "LabVectorEnv", "make", "make_vec"]

ANY_TASK = "labwright/Task-v0"


def make(task: StrPath | None = None, **options: "Unpack[Options]") -> LabEnv:
    """One environment. `reset(seed=k)` begins episode k of its split."""
    env = LabEnv(task, **options)
    env.spec = dataclasses.replace(gymnasium.spec(ANY_TASK), kwargs={"task": task, **options})
    return env


def make_vec(
    task: StrPath | None = None,
    num_envs: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    **options: "Unpack[Options]",
) -> LabVectorEnv:
    """Several environments that step at once, on threads that do not hold the GIL."""
    return LabVectorEnv(task, num_envs, autoreset_mode, **options)


def _register(name: str, **arguments: str) -> None:
    # No wrapper is added, as LeRobot loses the instruction behind one.
    gymnasium.register(
        name,
        entry_point="labwright:LabEnv",
        vector_entry_point="labwright:LabVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
        kwargs=arguments,
    )


_register(ANY_TASK)
for _task in native.task_names():
    _register(f"labwright/{_task}-v0", task=_task)
