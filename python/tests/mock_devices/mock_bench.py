"""What the mock devices share with a test.

MOCK_ARM_LOG names a file that gets a line of JSON for each thing that an arm is told.
MOCK_TROUBLE names a folder, in which a file's being there brings about what it is named after.
"""

import json
import os
from pathlib import Path


def log(event, **fields):
    if path := os.environ.get("MOCK_ARM_LOG"):
        with open(path, "a") as file:
            file.write(json.dumps({"event": event, **fields}) + "\n")


def trouble(name):
    folder = os.environ.get("MOCK_TROUBLE")
    return bool(folder) and Path(folder, name).exists()
