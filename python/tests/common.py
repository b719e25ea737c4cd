"""What several test modules use."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

MOVE = "Put the beaker on the green mat."
POUR = "Pour 30 mL of water into a beaker. Put the beaker on the red mat."
COMMAND = Path(os.environ.get("LABWRIGHT") or Path(sys.executable).with_name("labwright"))


def command(*arguments: str | Path) -> dict[str, Any]:
    done = subprocess.run([COMMAND, *arguments, "--json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def contents(folder: str | Path) -> dict[str, bytes]:
    files = [own for own in Path(folder).rglob("*") if own.is_file()]
    return {str(own.relative_to(folder)): own.read_bytes() for own in files}


def wait_until(has_happened: Callable[[], object], process: subprocess.Popen[bytes]) -> None:
    while not has_happened():
        assert process.poll() is None, "it ended too soon"
        time.sleep(0.01)
