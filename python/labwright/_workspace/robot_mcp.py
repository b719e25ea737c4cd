"""An MCP server for the robot: it joins standard input and output to the host's own."""

import os
import socket
import sys
import threading
from contextlib import suppress


def forward(link: socket.socket) -> None:
    with suppress(OSError):
        while chunk := os.read(sys.stdin.fileno(), 1 << 16):
            link.sendall(chunk)
        link.shutdown(socket.SHUT_WR)


def main() -> None:
    # A socket's address is short, so it is given from its own folder.
    os.chdir(os.path.join(os.path.dirname(os.path.abspath(__file__)), "bridge"))
    with socket.socket(socket.AF_UNIX) as link:
        try:
            link.connect("mcp.sock")
        except OSError as error:
            sys.exit(f"nothing is serving this workspace: {error}")
        threading.Thread(target=forward, args=[link], daemon=True).start()
        while chunk := link.recv(1 << 20):
            sys.stdout.buffer.write(chunk)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
