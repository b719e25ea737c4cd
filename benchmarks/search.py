"""Searches with the built-in coder, and prints each one's test score, rollouts and wall time.

    python benchmarks/search.py core unseen robosuite pro long plus widowx ablation knowledge spread transfer

Each search has a folder under the output, so the same command goes on where it was stopped.
Its time is shown only if it ran whole in one go.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from statistics import mean
from typing import Any

COMMAND = os.environ.get("LABWRIGHT", "labwright")
SEED = 1231
MASKS = ["--perception", "masks"]
LIBERO = [*MASKS, "-n", "20"]
# None is in the suite, and no routine was tried on one before it was measured.
UNSEEN = [
    "Pour 45 mL of ethanol into a conical flask, and stand the flask on the yellow mat.",
    "Tare the balance with an empty beaker on it. Add 6 g of sucrose to the beaker.",
    "Pipette 350 µL of buffer into a microtube, and vortex it for 5 s.",
    "Put 60 mL of water in a beaker and heat it to 45 °C on the hot plate.",
    "Open the drawer, put the galena in it, and close it.",
    "Add 25 mL of vinegar and 35 mL of water to a beaker. Stir with a glass rod for 10 s.",
]
FIVE = [
    "clearing-the-bench-two",
    "drawer-storage-store",
    "comparing-masses-against-weight",
    "heating-to-temperature-hold",
    "thermometry-hot",
]
CHORES = ["chores-sort-balls", "chores-stack-dishes", "chores-erase-board"]
# A label, a task, and further flags.
Search = tuple[str, str, list[str]]


def labwright(*arguments: str | Path) -> dict[str, Any]:
    done = subprocess.run([COMMAND, *arguments, "--json"], stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout)


def drawn(part: str, families: list[str], endings: list[str], each: int) -> Iterator[Search]:
    draw = random.Random(f"{SEED} {part}")
    for family, ending in product(families, endings):
        for number in sorted(draw.sample(range(10), each)):
            yield "", f"libero/{family}-{number}-{ending}", LIBERO


def ablation(_: Path) -> Iterator[Search]:
    for parts in ("knowledge", "grounding", "stages", "knowledge,grounding,stages"):
        yield from ((f"without {parts}", own, ["--without", parts]) for own in FIVE)


def knowledge(output: Path) -> Iterator[Search]:
    """None of it is `--without knowledge`, and all of it is as in `core`."""
    base = output / "half"
    if not base.exists():
        labwright("knowledge", "new", base)
        entries = sorted((base / "entries").iterdir())
        for own in random.Random(SEED).sample(entries, len(entries) // 2):
            own.unlink()
        labwright("knowledge", "freeze", base)
    yield from (("half", own, ["--knowledge", str(base)]) for own in FIVE)


def transfer(output: Path) -> Iterator[Search]:
    """From an empty base, by the expert's demonstrations and by searches in our lab on the Panda."""
    base, shown = output / "learned", output / "shown"
    if not base.exists():
        draft = output / "learning"
        shutil.rmtree(draft, ignore_errors=True)
        labwright("eval", *FIVE, "--policy", "expert", "--split", "train", "-n", "3", "-o", shown)
        labwright("knowledge", "learn", shown, "-o", draft / "base")
        for own in FIVE:
            labwright("search", own, "--knowledge", draft / "base", "-n", "1", "-o", draft / own)
        labwright("knowledge", "freeze", draft / "base")
        (draft / "base").rename(base)
    elsewhere = [(own, []) for own in CHORES[:2]]
    elsewhere += [(f"libero/{own}", LIBERO) for own in ("object-0", "spatial-0", "goal-8")]
    for label, flags in (("none", ["--without", "knowledge"]), ("lab", ["--knowledge", str(base)])):
        yield from ((label, task, [*more, *flags]) for task, more in elsewhere)


def listed(suite: str, flags: list[str]) -> Iterator[Search]:
    yield from (("", own["name"], flags) for own in labwright("list", "--suite", suite)["tasks"])


PARTS: dict[str, Callable[[Path], Iterator[Search]]] = {
    "core": lambda _: listed("core", []),
    "unseen": lambda _: (("", own, []) for own in UNSEEN),
    "robosuite": lambda _: listed("robosuite", MASKS),
    "pro": lambda _: drawn("pro", ["object", "goal", "spatial"], ["position", "task"], 2),
    "long": lambda _: drawn("long", ["long"], ["position", "task"], 2),
    "plus": lambda _: drawn("plus", ["spatial"], ["camera", "layout"], 1),
    "widowx": lambda _: (("", own, []) for own in CHORES),
    "ablation": ablation,
    "knowledge": knowledge,
    "spread": lambda _: ((f"seed {n}", own, ["--seed", n]) for n, own in product("12", FIVE)),
    "transfer": transfer,
}


def measure(folder: Path, task: str, flags: list[str]) -> tuple[float, str]:
    """A task that is refused scores nothing."""
    kept, took = folder / "results.json", ""
    if kept.exists():
        reply = json.loads(kept.read_text())
    else:
        is_fresh, began = not folder.exists(), time.monotonic()
        reply = labwright(
            "search", *(["-e", task] if " " in task else [task]), *flags, "-o", folder
        )
        took = f", {time.monotonic() - began:.0f} s" if is_fresh else ""
    if "error" in reply:
        return 0.0, f"refused: {reply['error']['message'].splitlines()[0]}"
    summary = reply["summary"]
    passed = f"{summary['successes']} of {summary['episodes']}"
    return summary["success_rate"], f"{passed}, {reply['rollouts_used']} rollouts{took}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("-o", "--output", type=Path, default=Path("outputs/search"))
    arguments = parser.parse_args()
    for part in arguments.parts:
        rates: dict[str, list[float]] = {}
        for at, (label, task, flags) in enumerate(PARTS[part](arguments.output)):
            rate, said = measure(arguments.output / f"{part}-{at}", task, flags)
            rates.setdefault(label, []).append(rate)
            print(f"{part} {label}".rstrip(), task, said, sep=" | ", flush=True)
        for label, own in rates.items():
            print(f"{part} {label}".rstrip(), f"mean {mean(own):.1%}", sep=" | ", flush=True)


if __name__ == "__main__":
    main()
