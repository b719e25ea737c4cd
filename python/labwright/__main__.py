"""The `labwright` command."""

import os
import signal
import sys

from labwright._load import native


def main() -> int:
    # Python's handler would hold Ctrl-C back until the command had finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.environ.setdefault("LABWRIGHT_PYTHON", sys.executable)
    return native.main(["labwright", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
