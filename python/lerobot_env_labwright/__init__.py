"""Lets `lerobot-eval` run labwright's tasks.

Give it `--env.discover_packages_path=lerobot_env_labwright --env.type=labwright --env.task=TASK`.
"""

from dataclasses import dataclass, field
from typing import Any

import labwright
from lerobot.configs.types import FeatureType, PolicyFeature
from lerobot.envs.configs import EnvConfig

CONTROL_MODES = {"absolute": "eef_pose", "delta": "delta", "joints": "position"}


@EnvConfig.register_subclass("labwright")
@dataclass
class LabwrightEnv(EnvConfig):  # type: ignore[misc]
    task: str | None = "saline"
    fps: int = 10
    split: str = "test"
    salt: str = ""
    cameras: list[str] = field(default_factory=lambda: ["front", "left", "right", "wrist"])
    size: int = 256
    action_space: str = "absolute"
    max_steps: int | None = None

    def __post_init__(self) -> None:
        self._description = described = labwright.make(**self.gym_kwargs).description
        picture = PolicyFeature(FeatureType.VISUAL, (self.size, self.size, 3))
        self.features = {
            "action": PolicyFeature(FeatureType.ACTION, (len(described["action"]),)),
            "agent_pos": PolicyFeature(FeatureType.STATE, (len(described["state"]),)),
            **{f"pixels/{camera}": picture for camera in self.cameras},
        }
        self.features_map = {
            "action": "action",
            "agent_pos": "observation.state",
            **{f"pixels/{camera}": f"observation.images.{camera}" for camera in self.cameras},
        }

    @property
    def package_name(self) -> str:
        return "labwright"

    @property
    def gym_id(self) -> str:
        return "labwright/Task-v0"

    @property
    def gym_kwargs(self) -> dict[str, Any]:
        names = ["task", "split", "salt", "cameras", "size", "action_space", "max_steps"]
        return {"render_mode": "rgb_array", **{name: getattr(self, name) for name in names}}

    def sim_settings(self) -> dict[str, Any]:
        state, action = (
            tuple(own["name"] for own in self._description[kind]) for kind in ("state", "action")
        )
        return {
            **super().sim_settings(),
            "control_mode": CONTROL_MODES[self.action_space],
            "semantics": f"labwright-{self.action_space}-v1",
            "state_names": state,
            "action_names": action,
        }
