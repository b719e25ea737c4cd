"""Messages to and from the program: a line of JSON, then as many bytes as it says."""

import json
import os
import threading
import time
from typing import Any

Header = dict[str, Any]


class Link:
    """Takes over standard input and output, so that a `print` goes to standard error."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._output.write(b"\n")
        threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()

    def receive(self) -> tuple[Header, bytearray]:
        line = self._input.readline()
        if not line:
            raise SystemExit
        header = json.loads(line)
        return header, bytearray(self._input.read(header["bytes"]))

    def send(self, header: Header, payload: bytes = b"") -> None:
        self._output.write(json.dumps({**header, "bytes": len(payload)}).encode() + b"\n" + payload)
        self._output.flush()

    def fail(self, doing: str, error: BaseException) -> None:
        said = f"{doing}: {type(error).__name__}: {error}"[:1000]
        self.send({"error": said.encode(errors="replace").decode()})


def _end_with(parent: int) -> None:
    """A process that has stalled would not notice that the program was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
