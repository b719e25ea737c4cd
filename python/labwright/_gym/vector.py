"""Several environments of one task."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space, concatenate, create_empty_array
from numpy.typing import ArrayLike, NDArray

from labwright._arguments import StrPath
from labwright._gym.batch import Batch, Moment, Observation, Options, Order, drawn_episode
from labwright._gym.single import LabEnv

if TYPE_CHECKING:
    from typing_extensions import Unpack

Info = dict[str, Any]


class LabVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """It gives what Gymnasium's `SyncVectorEnv` of `LabEnv`s would."""

    def __init__(
        self,
        task: StrPath | None = None,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: "Unpack[Options]",
    ) -> None:
        self._mode = AutoresetMode(autoreset_mode)
        self._batch = batch = Batch(task, num_envs, options)
        self.metadata = {**LabEnv.metadata, "autoreset_mode": self._mode}
        self.num_envs, self.render_mode = num_envs, batch.render_mode
        self.single_observation_space = batch.observation_space
        self.single_action_space = batch.action_space
        self.observation_space = batch_space(batch.observation_space, num_envs)
        self.action_space = batch_space(batch.action_space, num_envs)
        self.description = batch.description
        self.instruction: str = batch.description["task"]["instruction"]
        self._randoms = [np_random()[0] for _ in range(num_envs)]
        self._latest: dict[int, Moment] = {}

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Info | None = None
    ) -> tuple[Observation, Info]:
        """A seed s begins episodes s, s + 1 and so on. `options["reset_mask"]` picks among them."""
        members = range(self.num_envs)
        if seed is None or isinstance(seed, int):
            seed = [None if seed is None else seed + at for at in members]
        mask = (options or {}).get("reset_mask", [True] * self.num_envs)
        if len(seed) != self.num_envs or len(mask) != self.num_envs:
            raise ValueError(f"the seeds and the mask must each be {self.num_envs} long")
        if not (self._latest or all(mask)):
            raise ValueError("the first reset must be of every environment")
        moments = self._advance(
            [self._begin(at, seed[at] if mask[at] else None, mask[at]) for at in members]
        )
        return self._observations(), self._infos({at: own.info for at, own in moments.items()})

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[Any], NDArray[Any], NDArray[Any], Info]:
        rows = np.asarray(actions, np.float32)
        if rows.shape != self.action_space.shape:
            raise ValueError(f"the actions' shape is {rows.shape}, not {self.action_space.shape}")
        if self._mode == AutoresetMode.DISABLED and any(self._have_ended()):
            raise ValueError("an episode has ended; reset it, with options={'reset_mask': ...}")
        ended = self._have_ended()
        stepped = self._advance(
            [
                self._begin(at, None, True) if ended[at] else (None, row)
                for at, row in enumerate(rows)
            ]
        )
        infos = {at: own.info for at, own in stepped.items()}
        if self._mode == AutoresetMode.SAME_STEP:
            again = [self._begin(at, None, own) for at, own in enumerate(self._have_ended())]
            for at, begun in self._advance(again).items():
                last = {"final_obs": stepped[at].observation, "final_info": stepped[at].info}
                infos[at] = {**last, **begun.info}
        _, rewards, terminated, truncated, _ = zip(*stepped.values(), strict=True)
        ends = np.array(terminated), np.array(truncated)
        return self._observations(), np.array(rewards), *ends, self._infos(infos)

    def render(self) -> tuple[NDArray[np.uint8], ...] | None:
        return tuple(self._batch.render()) if self.render_mode else None

    def close_extras(self, **_: object) -> None:
        self._batch.close()

    def _begin(self, at: int, seed: int | None, is_wanted: bool) -> Order:
        if not is_wanted:
            return None, None
        if seed is None:
            return drawn_episode(self._randoms[at]), None
        self._randoms[at] = np_random(seed)[0]
        return seed, None

    def _advance(self, orders: list[Order]) -> dict[int, Moment]:
        moments = {at: own for at, own in enumerate(self._batch.advance(orders)) if own}
        self._latest.update(moments)
        return moments

    def _have_ended(self) -> list[bool]:
        latest = (self._latest.get(at) for at in range(self.num_envs))
        return [own is not None and (own.terminated or own.truncated) for own in latest]

    def _observations(self) -> Observation:
        space, seen = self.single_observation_space, self._latest.values()
        into: Any = create_empty_array(space, self.num_envs, np.empty)
        stacked: Any = concatenate(space, [own.observation for own in seen], into)
        return dict(stacked)

    def _infos(self, each: dict[int, Info]) -> Info:
        infos: Info = {}
        for at, info in each.items():
            infos = self._add_info(infos, info, at)
        return infos
