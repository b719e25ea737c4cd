"""Loads the extension so that its MuJoCo and a user's own `import mujoco` stay apart."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def _private_symbols() -> Iterator[None]:
    before = sys.getdlopenflags()
    flags = os.RTLD_NOW | os.RTLD_LOCAL
    # Deep binding would also bypass a preloaded allocator, so it is kept for when another
    # MuJoCo's symbols are already global.
    if hasattr(ctypes.CDLL(None), "mj_version"):
        flags |= os.RTLD_DEEPBIND
    sys.setdlopenflags(flags)
    try:
        yield
    finally:
        sys.setdlopenflags(before)


# A process gets one C++ runtime. Any will do for us, but conda's PyTorch needs conda's own.
if os.path.exists(_runtime := os.path.join(sys.base_prefix, "lib", "libstdc++.so.6")):
    with suppress(OSError):
        ctypes.CDLL(_runtime)

with _private_symbols():
    from labwright import _native as native

__all__ = ["native"]
