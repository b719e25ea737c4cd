"""One environment."""

from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from labwright._arguments import StrPath
from labwright._gym.batch import Batch, Moment, Observation, Options, Order, drawn_episode

if TYPE_CHECKING:
    from typing_extensions import Unpack


class LabEnv(gymnasium.Env[Observation, ArrayLike]):
    """`description` says what each number of an action and of `agent_pos` means."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(self, task: StrPath | None = None, **options: "Unpack[Options]") -> None:
        self._batch = batch = Batch(task, 1, options)
        self.observation_space, self.action_space = batch.observation_space, batch.action_space
        self.render_mode = batch.render_mode
        self.description = batch.description
        self.task: str = batch.description["task"]["name"]
        self.instruction: str = batch.description["task"]["instruction"]
        self.max_steps: int = batch.description["task"]["max_actions"]
        # LeRobot's names for those two.
        self.task_description, self._max_episode_steps = self.instruction, self.max_steps

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Begins episode `seed` of the split. With no seed, one is drawn from `np_random`."""
        super().reset(seed=seed)
        moment = self._advance((drawn_episode(self.np_random) if seed is None else seed, None))
        return moment.observation, moment.info

    def step(self, action: ArrayLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An action of the wrong shape, or one that is not finite, raises and moves nothing."""
        return (*self._advance((None, np.asarray(action, np.float32))),)

    def render(self) -> NDArray[np.uint8] | None:
        return self._batch.render()[0] if self.render_mode else None

    def close(self) -> None:
        self._batch.close()

    def _advance(self, order: Order) -> Moment:
        [moment] = self._batch.advance([order])
        assert moment is not None
        return moment
