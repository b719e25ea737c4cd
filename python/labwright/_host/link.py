"""Messages to and from the program: a line of JSON, then as many bytes as it says."""

import json
import os
import threading
import time
from typing import Any

Header = dict[str, Any]


class Link:
    """Takes over standard input and output, so that a `print` goes to standard error.

    Once the program has gone it raises SystemExit, which no caller takes for a user's exception.
    """

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._write(b"\n")
        threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()

    def receive(self) -> tuple[Header, bytearray]:
        line = self._input.readline()
        if not line.endswith(b"\n"):
            raise SystemExit
        header = json.loads(line)
        payload = bytearray(self._input.read(header["bytes"]))
        if len(payload) < header["bytes"]:
            raise SystemExit
        return header, payload

    def send(self, header: Header, payload: bytes = b"") -> None:
        self._write(json.dumps({**header, "bytes": len(payload)}).encode() + b"\n" + payload)

    def fail(self, doing: str, error: BaseException) -> None:
        said = f"{doing}: {type(error).__name__}: {error}"[:1000]
        self.send({"error": said.encode(errors="replace").decode()})

    def _write(self, message: bytes) -> None:
        """Unbuffered, as Python complains at exit of a buffer that it cannot flush."""
        rest = memoryview(message)
        try:
            while rest:
                rest = rest[os.write(self._output, rest) :]
        except BrokenPipeError:
            raise SystemExit from None


def _end_with(parent: int) -> None:
    """A process that has stalled would not notice that the program was killed."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)
