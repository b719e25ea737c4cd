"""A LeRobot checkpoint, run with its own processors as `lerobot-eval` runs it."""

import hashlib
import json
from pathlib import Path

from .link import Header

IMAGES = "observation.images."
WITHIN = [".", "pretrained_model", "checkpoints/last/pretrained_model"]


class Checkpoint:
    def __init__(self, request: Header) -> None:
        folder = _folder(Path(request["target"]))
        import lerobot
        import torch
        from lerobot.configs.policies import PreTrainedConfig
        from lerobot.policies.factory import get_policy_class, make_pre_post_processors

        # Sums come out otherwise on another number of threads.
        torch.set_num_threads(1)
        config = PreTrainedConfig.from_pretrained(folder)
        config.device = "cuda" if torch.cuda.is_available() else "cpu"
        if request["chunk"] and hasattr(config, "n_action_steps"):
            config.n_action_steps = min(config.n_action_steps, request["chunk"])
        if hasattr(config, "pretrained_backbone_weights"):
            # The checkpoint has them, so they need not be downloaded.
            config.pretrained_backbone_weights = None
        self._policy = get_policy_class(config.type).from_pretrained(folder, config=config).eval()
        self._before, self._after = make_pre_post_processors(
            config,
            pretrained_path=str(folder),
            preprocessor_overrides={"device_processor": {"device": config.device}},
        )

        self._keys = request["keys"]
        ours = {theirs: own for own, theirs in self._keys.items()}
        shapes = {
            ours.get(name, name.removeprefix(IMAGES)): feature.shape
            for name, feature in config.image_features.items()
            if "empty_camera" not in name
        }
        self.greeting: Header = {
            "cameras": list(shapes),
            "size": next(([shape[2], shape[1]] for shape in shapes.values()), None),
            "action_width": config.action_feature.shape[0],
            "dataset": _dataset(folder),
            "about": {
                "type": config.type,
                "weights_sha256": _hash(sorted(folder.glob("*.safetensors"))),
                "n_action_steps": getattr(config, "n_action_steps", None),
                "device": config.device,
                "lerobot": lerobot.__version__,
                "torch": str(torch.__version__),
            },
        }

    def reset(self, seed: int) -> None:
        for part in [self._policy, self._before, self._after]:
            part.reset()

    def act(self, state: object, pictures: Header, instruction: str) -> object:
        import torch

        key = self._keys.get
        batch = {
            key("state", "observation.state"): torch.from_numpy(state)[None],
            key("instruction", "task"): [instruction],
        }
        for camera, picture in pictures.items():
            channels_first = torch.from_numpy(picture).permute(2, 0, 1)[None].contiguous()
            batch[key(camera, IMAGES + camera)] = channels_first.float() / 255
        with torch.inference_mode():
            return self._after(self._policy.select_action(self._before(batch)))


def _folder(given: Path) -> Path:
    for within in WITHIN:
        if (given / within / "config.json").is_file():
            return given / within
    raise FileNotFoundError(f"there is no config.json in it, nor in its {' or '.join(WITHIN[1:])}")


def _dataset(folder: Path) -> str | None:
    file = folder / "train_config.json"
    root = json.loads(file.read_text()).get("dataset", {}).get("root") if file.is_file() else None
    return root if isinstance(root, str) else None


def _hash(files: list[Path]) -> str:
    digest = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
    return digest.hexdigest()
