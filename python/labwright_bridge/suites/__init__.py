"""Bridges to robosuite and LIBERO. Each runs in the environment that `labwright install` makes."""

import logging
import os

# These are read once, when the libraries are first imported.
os.environ.setdefault("MUJOCO_GL", "osmesa")
os.environ.setdefault("PYOPENGL_PLATFORM", os.environ["MUJOCO_GL"])
# There is a bridge for each core.
os.environ.setdefault("LP_NUM_THREADS", "0")
for _name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ.setdefault(_name, "1")
# robosuite warns of optional parts as it is imported.
logging.disable(logging.WARNING)
