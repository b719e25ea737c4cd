"""Work on a real Dask cluster, on loopback, is the work of one machine."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from common import COMMAND, MOVE, command, contents, wait_until

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
Cluster = tuple[str, list[subprocess.Popen[bytes]]]


@pytest.fixture
def cluster(desk: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Cluster]:
    """Its workers have no folder in common with the client."""
    home, processes = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments: str) -> None:
        dask = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
        processes.append(subprocess.Popen(dask, cwd=home, stderr=subprocess.DEVNULL))

    try:
        start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        file = home / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), processes[0])
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_worker_killed_midway_changes_nothing(cluster: Cluster) -> None:
    address, workers = cluster
    asked = ["eval", "-e", MOVE, "--policy", "expert", "-n", "16"]
    process = subprocess.Popen([COMMAND, *asked, "--dask", address, "-o", "spread"])
    try:
        wait_until(lambda: len(list(Path().glob("spread/episodes/*/*"))) >= 4, process)
        workers[0].kill()
        assert process.wait(300) == 0
    finally:
        process.kill()
    command(*asked, "-o", "alone")
    assert contents("spread") == contents("alone")

    others = [
        ["demos", "-e", MOVE, "-n", "2", "--cameras", "wrist", "--size", "16"],
        ["certify", "--suite", "lab", "--only", "clearing-the-bench-one", "--seeds", "1"],
    ]
    for asked in others:
        assert "error" not in command(*asked, "--dask", address, "-o", f"{asked[0]}-spread")
        command(*asked, "-o", asked[0])
        assert contents(f"{asked[0]}-spread") == contents(asked[0])
