"""Builds what the benchmark runs, and calls it."""

import json
import os
import resource
import subprocess
import venv
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
# robosuite needs an older MuJoCo than our export does.
PACKAGES = {
    "ours": ["mujoco==3.17.0", "maturin", "gymnasium"],
    "robosuite": ["robosuite==1.5.2", "mujoco==3.9.0", "h5py"],
}
ONE_THREAD = {
    "MUJOCO_GL": "osmesa",
    "PYOPENGL_PLATFORM": "osmesa",
    "LP_NUM_THREADS": "0",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
}


def python(environment: str) -> Path:
    return ROOT / "target" / "benchmark" / environment / "bin" / "python"


def prepare() -> None:
    for name, packages in PACKAGES.items():
        if not python(name).exists():
            venv.create(python(name).parent.parent, with_pip=True)
        _run([python(name), "-m", "pip", "install", "--quiet", *packages])
    wheels = python("ours").parent.parent / "wheels"
    _run([python("ours").with_name("maturin"), "build", "--release", "--out", wheels])
    newest = max(wheels.glob("*.whl"), key=os.path.getmtime)
    _run([python("ours"), "-m", "pip", "install", "--force-reinstall", "--no-deps", newest])
    packages = ["-p", "labwright", "-p", "labwright-harness"]
    _run(["cargo", "build", "--release", *packages, "--bins", "--example", "speed"])


def worker(environment: str, file: str, function: str, **given: object) -> dict[str, float]:
    printed = _run([python(environment), HERE / file, function], json.dumps(given))
    return json.loads(printed.splitlines()[-1])


def inside(*asked: object) -> dict[str, Any]:
    """The measures of `crates/harness/examples/speed.rs`."""
    built = ROOT / "target" / "release"
    library = max(built.glob("build/labwright-mujoco-lib-*/out/*.so.*"), key=os.path.getmtime)
    return json.loads(
        _run([built / "examples" / "speed", *asked], LD_LIBRARY_PATH=str(library.parent))
    )


def command(*asked: object) -> tuple[dict[str, Any], float]:
    """What labwright replies, and its milliseconds of CPU."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    reply = _run([ROOT / "target" / "release" / "labwright", *asked, "--json"])
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return json.loads(reply), 1e3 * (sum(after[:2]) - sum(before[:2]))


def _run(words: list[object], given: str = "", **variables: str) -> str:
    done = subprocess.run(
        [str(word) for word in words],
        check=False,
        input=given,
        capture_output=True,
        text=True,
        cwd=ROOT,
        env={**os.environ, **ONE_THREAD, **variables},
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout
