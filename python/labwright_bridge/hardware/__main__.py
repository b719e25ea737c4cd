"""labwright starts this for `--bridge RIG.toml`, with the parsed file in LABWRIGHT_RIG."""

import os
import sys
import traceback

from labwright_bridge import serve
from labwright_bridge.hardware.backend import Hardware


def main() -> None:
    if "LABWRIGHT_RIG" not in os.environ:
        sys.exit("This bridge is started by labwright, with --bridge RIG.toml.")
    status = 1
    try:
        serve(Hardware(os.environ["LABWRIGHT_RIG"]))
        status = 0
    except Exception:  # noqa: BLE001
        traceback.print_exc()
    finally:
        try:
            sys.stdout.flush()
        finally:
            # A driver that failed half way leaves threads, which would keep the motors driven.
            os._exit(status)


if __name__ == "__main__":
    main()
