"""What a bridge costs beside stepping a suite directly: `python benchmarks/bridge_overhead.py`.

It runs this file as the bridge, which times how much of an episode goes on the suite itself.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

LABWRIGHT = os.environ.get("LABWRIGHT", "labwright")
TASKS = {"robosuite": "stack", "libero": "goal-8"}
SWINGS = """python3 -c "
from robot_client import Robot
robot = Robot('.')
for turn in range(20): robot.move_delta(dpos=[0, 0.1 * (-1) ** turn, 0], duration_s=2)
" """
SOLVERS = {"policy": ["eval", "--policy", "random"], "agent": ["trial", "--agent", f"cmd:{SWINGS}"]}


def backend(suite: str) -> Any:  # noqa: ANN401
    if suite == "libero":
        from labwright_bridge.suites.libero_bridge import Libero

        return Libero
    from labwright_bridge.suites.robosuite_bridge import Robosuite

    return Robosuite


def as_the_bridge(suite: str, log: str) -> None:
    """Each episode is timed from its first tick to its last."""
    from labwright_bridge import serve

    episodes: list[dict[str, float]] = []

    class Timed(backend(suite)):
        def reset(self, start: dict[str, Any]) -> None:
            episodes.append({})
            if len(episodes) == 1:
                super().reset(start)
                self.stock = stock(self.env)
            super().reset(start)
            episodes[-1] = {"busy": 0.0, "simulated": 0.0}

        def execute(self, ticks: list[list[float]]) -> None:
            began = time.perf_counter()
            super().execute(ticks)
            # Its last second is the host's own, after the solver has gone.
            if (own := episodes[-1]) and len(ticks) < 50:
                own["wall"] = time.perf_counter() - own.setdefault("began", began)
                own["busy"] += time.perf_counter() - began
                own["simulated"] += len(ticks) / 50

        def judge(self) -> dict[str, Any]:
            began = time.perf_counter()
            verdict = super().judge()
            episodes[-1]["busy"] += time.perf_counter() - began
            return verdict

        def close(self) -> None:
            timed = [own for own in episodes if "wall" in own]
            totals = {k: sum(own[k] for own in timed) for k in ("wall", "busy", "simulated")}
            Path(log).write_text(json.dumps({**totals, "stock": self.stock}))

    serve(Timed())


def stock(env: Any) -> float:  # noqa: ANN401
    """Seconds for a simulated second of the suite's own `step`, with no cameras."""
    import numpy as np

    env.reset()
    actions = np.random.default_rng(0).uniform(-0.3, 0.3, (30, 7))
    # The first step compiles its controller.
    env.step(actions[0])
    began = time.perf_counter()
    for action in actions:
        env.step(action)
    return (time.perf_counter() - began) / len(actions) * env.control_freq


def main() -> None:
    doctor = subprocess.run([LABWRIGHT, "doctor", "--json"], capture_output=True, check=False)
    for suite, folder in json.loads(doctor.stdout)["suites"].items():
        for solver, words in SOLVERS.items():
            with tempfile.TemporaryDirectory() as out:
                bridge = f"cmd:{folder}/bin/python {Path(__file__).resolve()} {suite} {out}/log"
                line = [LABWRIGHT, *words, TASKS[suite], "--bridge", bridge, "-n", "5", "-j", "1"]
                subprocess.run([*line, "-o", f"{out}/scores"], capture_output=True, check=True)
                own = json.loads(Path(out, "log").read_text())
            through, direct = (1000 * own[k] / own["simulated"] for k in ("wall", "busy"))
            print(
                f"{suite}, {solver}: {through:.1f} ms a simulated second; {direct:.1f} ms in the"
                f" suite ({through / direct - 1:+.1%}); its own step takes {1000 * own['stock']:.0f}"
            )


if __name__ == "__main__":
    as_the_bridge(*sys.argv[1:]) if sys.argv[1:] else main()
