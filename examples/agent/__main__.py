"""An agent that needs no model. It has only the pictures, their calibration and the commands.

It knows three sentences: "Put the VESSEL on the COLOUR mat", "Pour N mL of ... into a beaker" and
"Throw ... into the bowl".
On robosuite and LIBERO it lifts a cube, or puts one thing on or in another.
Told to build what a picture shows, it takes that to be a pyramid, and reads its colours.
Copy this folder, and run the copy with `labwright trial TASK --agent 'cmd:python3 FOLDER'`.
"""

import re
import sys
from pathlib import Path

from arm import Arm
from blocks import pyramid
from link import Link, StuckError, connect
from tabletop import lift, put
from throwing import throw

from tasks import place, pour


def attempt(link: Link, instruction: str) -> str:
    if asked := re.search(r"(\w+) on (?:the|a) (\w+) mat", instruction):
        return place(Arm(link), kind=asked[1], colour=asked[2])
    if asked := re.search(r"(\d+(?:\.\d+)?) mL of .* into (?:the|a) beaker", instruction):
        return pour(Arm(link), float(asked[1]))
    if instruction.startswith("Build what the picture shows"):
        return pyramid(Arm(link))
    if re.match(r"Throw .* into the bowl", instruction):
        return throw(Arm(link))
    if asked := re.match(r"Lift the (\w+ cube)", instruction):
        return lift(Arm(link), asked[1])
    moving = r"(?:put|pick up|pick) the ([\w ]+?) (?:and place it )?(?:on|in) the ([\w ]+)"
    if asked := re.match(moving, instruction.lower()):
        return put(Arm(link), asked[1], asked[2])
    raise StuckError("this agent does not understand the task")


def main() -> None:
    with connect(by_mcp="--mcp" in sys.argv) as link:
        try:
            outcome, note = "success", attempt(link, Path("goal/INSTRUCTION.md").read_text())
        except StuckError as error:
            outcome, note = "failure", str(error)
        link.ask("report", outcome=outcome, note=note)
    Path("scratch/RESULT.md").write_text(f"{outcome}: {note}\n")


if __name__ == "__main__":
    main()
