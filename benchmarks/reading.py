"""Measures how reading time grows with a protocol's length, and how soon each limit is refused.

usage: python benchmarks/reading.py [PATH_TO_LABWRIGHT]
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from first_run import PROGRAM

LONGEST_REAL_LINES = 150
FACTORS = (1, 2, 5, 10)
RUNS = 3
REMARK = "Note: the mixture is stable for a week in the dark, and is best made on the day of use."


def accepted(lines: int) -> str:
    """Doses, mixing and remarks in turn, which the robot can do however long they go on."""
    round_ = [
        "Pipette 20 µL of 1 M Tris-HCl (pH 8.0) into the 250 mL beaker, taking care not to splash.",
        "Add 0.01 g of MgSO4·7H2O to the beaker.",
        "Swirl the beaker gently for about 5 seconds.",
        REMARK,
        "Record the appearance of the solution in the notebook.",
    ]
    body = [round_[at % len(round_)] for at in range(lines - 2)]
    return "\n".join(["# A long protocol", "Add 100 mL of water to a 250 mL beaker.", *body])


def for_a_person(lines: int) -> str:
    """Mostly work that is beyond the bench."""
    round_ = [
        "Harvest the cells by centrifugation at 12,000 × g for 10 min at 4 °C and decant.",
        "Sonicate the suspension on ice (three bursts of 15 s), keeping the probe off the wall.",
        "Load the lysate onto the column and wash it twice with 500 µL of wash buffer.",
        "If the pellet is loose, spin it again; otherwise air-dry it for 5-10 min.",
        REMARK,
    ]
    return "\n".join(f"{at + 1}. {round_[at % len(round_)]}" for at in range(lines))


def refused(lines: int) -> str:
    """With a missing amount in every tenth line, so that reading goes on to the end."""
    text = accepted(lines).split("\n")
    text[9::10] = ["Add 5 of salt to the beaker."] * len(text[9::10])
    return "\n".join(text)


def one_paragraph(lines: int) -> str:
    title, body = accepted(lines).replace("Note: ", "").split("\n", 1)
    return title + "\n\n" + body.replace("\n", " ")


PAST_A_LIMIT = {
    "size": "Swirl the beaker gently for about 5 seconds, and then let it stand. " * 8000,
    "lines": "Swirl it.\n" * 10_001,
    "steps": "Add 50 mL of water to a beaker.\n" + "Swirl it.\n" * 2001,
    "repeats": "Add 5 mL of water to a beaker. Repeat this 1000000 times.",
    "repeats of repeats": "1. Add 1 mL of water to a beaker.\n"
    + "".join(f"{at}. Repeat steps 1-{at - 1} 99 times.\n" for at in range(2, 12)),
    "things": "Lift another beaker.\n" * 201,
    "things at once": "Add 1 mL of water to each of 1000 tubes.",
    "sentence": "Add 5 g of " + "salt and " * 50_000 + "sugar to a beaker.",
    "brackets": "Add 5 g of salt " + "(" * 200 + "fine" + ")" * 200 + " to a beaker.",
}


def read(text: str) -> tuple[float, dict]:
    """The least CPU seconds of a few runs, start-up included, and the reply."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "protocol.txt")
        path.write_text(text, encoding="utf-8")
        costs = []
        for _ in range(RUNS):
            before = resource.getrusage(resource.RUSAGE_CHILDREN)
            done = subprocess.run(
                [PROGRAM, "check", path, "--json"], capture_output=True, check=False
            )
            after = resource.getrusage(resource.RUSAGE_CHILDREN)
            costs.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(costs), json.loads(done.stdout)


def main() -> None:
    problems = []
    start_s, _ = read("Add 5 mL of water to a beaker.")
    print(f"one line: {1000 * start_s:.0f} ms")
    for kind in (accepted, for_a_person, refused, one_paragraph):
        costs = []
        for factor in FACTORS:
            text = kind(factor * LONGEST_REAL_LINES)
            cost_s, reply = read(text)
            costs.append(cost_s - start_s)
            verdict = "accepted" if reply["ok"] else f"{len(reply['diagnostics'])} diagnostics"
            size = f"{len(text.encode()) / 1000:.0f} kB, {len(reply['steps'])} steps, {verdict}"
            print(f"{kind.__name__} ×{factor}: {1000 * cost_s:.0f} ms ({size})")
        if costs[-1] > 1.5 * costs[-2] * FACTORS[-1] / FACTORS[-2]:
            problems.append(f"{kind.__name__} takes more than linear time")
    for name, text in PAST_A_LIMIT.items():
        cost_s, reply = read(text)
        print(f"past the limit on {name}: {1000 * cost_s:.0f} ms")
        if cost_s >= 1 or not any(own["code"] == "too-long" for own in reply["diagnostics"]):
            problems.append(f"the limit on {name} is not refused within a second")
    if problems:
        sys.exit("; ".join(problems))


if __name__ == "__main__":
    main()
