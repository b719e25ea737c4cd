"""The expert's score and speed on fresh starts of each dexterity task.

usage: python benchmarks/dexterity.py [EPISODES_A_TASK [BEGINNING_OF_A_NAME]]

Speed is simulated time over processor time, which includes the planning and the judge.
"""

import json
import os
import resource
import subprocess
import sys
import time
from typing import Any

PROGRAM = os.environ.get("LABWRIGHT", "labwright")
# New each time, so that no episode was ever seen in development.
SALT = f"dexterity {time.time_ns()}"


def labwright(*arguments: str) -> dict[str, Any]:
    return dict(json.loads(subprocess.check_output([PROGRAM, *arguments, "--json"])))


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def main() -> None:
    count, beginning = [*sys.argv[1:], *["20", ""][len(sys.argv) - 1 :]]
    names = [own["name"] for own in labwright("list", "--suite", "dexterity")["tasks"]]
    for name in (own for own in names if own.startswith(beginning)):
        began = processor_seconds()
        played = labwright("eval", name, "--policy", "expert", "-n", count, "--salt", SALT)
        speed = sum(own["simulated_s"] for own in played["episodes"]) / (
            processor_seconds() - began
        )
        print(f"{name}: {played['summary']['successes']} of {count}, {speed:.2f} times real time")
        for episode in (own for own in played["episodes"] if own["failure"]):
            print(f"  {episode['index']}: {episode['failure']['message']}")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
