import fcntl
import socket
import struct

import pytest


@pytest.fixture(scope="session", autouse=True)
def nothing_but_loopback():
    """The real agents run only where they can reach nothing else."""
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit(
            "run these through scripts/test-agents, which gives them a network of their own"
        )
    set_flags, up_and_looping = 0x8914, 0x49
    with socket.socket() as own:
        fcntl.ioctl(own, set_flags, struct.pack("16sH22x", b"lo", up_and_looping))
