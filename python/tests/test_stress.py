"""Each command that writes is killed, starved of disk and run twice at once, and loses nothing.

STRESS_ROUNDS=20 tries more moments and sizes.
"""

import json
import os
import random
import signal
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import pytest
from common import COMMAND, MOVE, contents, wait_until

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("STRESS_ROUNDS", "1"))
TASK = ["-e", MOVE]
DEMOS = ["demos", *TASK, "-n", "3", "--cameras", "wrist", "--size", "16"]
EVAL = ["eval", *TASK, "--policy", "expert", "-n", "6"]
SUITE = ["--suite", "lab", "--only", "clearing-the-bench-one,clearing-the-bench-full"]
WRITERS = {
    "run": ["run", *TASK, "--seeds", "1", "-o", "out"],
    "certify": ["certify", *SUITE, "--seeds", "1", "-o", "out"],
    "show": ["show", *TASK, "-o", "out"],
    "export": ["export", *TASK, "-o", "out"],
    "demos": [*DEMOS, "-o", "out"],
    "hdf5": [*DEMOS, "--format", "hdf5", "-o", "out"],
    "eval": [*EVAL, "-o", "out"],
    "resumed": [*EVAL, "--resume", "-o", "out"],
    "merge": ["merge", "../../scores0", "../../scores1", "-o", "out"],
    "merge-demos": ["merge", "../../data0", "../../data1", "-o", "out"],
    "learn": ["knowledge", "learn", "../../scores0", "-o", "out"],
    "search": ["search", *TASK, "--scenes", "1", "-n", "1", "-o", "out"],
    "trial": ["trial", *TASK, "--agent", "cmd:true", "-n", "2", "--resume", "-o", "out"],
}


class Writer(NamedTuple):
    name: str
    home: Path
    seconds: float
    whole: dict[str, bytes]

    def desk(self, name):
        (self.home / name).mkdir()
        return self.home / name

    def start(self, desk, wrapper=()):
        arguments = [*wrapper, COMMAND, *WRITERS[self.name], "--json"]
        pipe = subprocess.PIPE
        return subprocess.Popen(
            arguments, cwd=desk, stdout=pipe, stderr=pipe, start_new_session=True
        )

    def finishes(self, desk):
        """The same command then gives what it would have given undisturbed."""
        process = self.start(desk)
        printed = process.communicate()
        assert process.returncode == 0, printed
        now = contents(desk / "out")
        assert not drafts(desk)
        if self.name == "trial":
            # Its files hold wall times.
            assert json.loads(now["results.json"])["summary"]["episodes"] == 2
        else:
            assert [
                name for name in now | self.whole if now.get(name) != self.whole.get(name)
            ] == []


def drafts(desk):
    return [*desk.rglob(".labwright-*"), *desk.rglob(".draft")]


@pytest.fixture(scope="module")
def ground(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stress")
    for part in "01":
        for arguments, name in ((EVAL, "scores"), (DEMOS, "data")):
            shard = ["--shard", f"{part}/2", "-o", folder / f"{name}{part}"]
            subprocess.run([COMMAND, *arguments, *shard], capture_output=True, check=True)
    return folder


@pytest.fixture(scope="module", params=WRITERS)
def writer(request, ground):
    (ground / request.param).mkdir()
    own = Writer(request.param, ground / request.param, 0, {})
    desk, began = own.desk("undisturbed"), time.monotonic()
    process = own.start(desk)
    printed = process.communicate()
    assert process.returncode == 0, printed
    return own._replace(seconds=time.monotonic() - began, whole=contents(desk / "out"))


def test_a_kill_at_any_moment_leaves_whole_files_and_the_work_goes_on(writer):
    draw = random.Random(writer.name)
    for turn in range(ROUNDS):
        desk = writer.desk(f"killed{turn}")
        for how in (signal.SIGINT, signal.SIGKILL):
            process = writer.start(desk)
            time.sleep(draw.uniform(0.1, 1) * writer.seconds)
            if process.poll() is None:
                os.killpg(process.pid, how)
            process.communicate()
            for file in desk.rglob("*.json"):
                json.loads(file.read_bytes())
        writer.finishes(desk)


def test_a_full_disk_is_named_and_what_was_there_stays(writer):
    probe = ["unshare", "-rm", "mount", "-t", "tmpfs", "none", writer.home]
    if subprocess.run(probe, check=False).returncode:
        pytest.skip("this system gives no mount namespace, in which to make a small disk")
    # The folder is copied onto a disk with so many bytes free, and back again.
    script = """
        free=$1; shift; here=$PWD
        mkdir ../small && mount -t tmpfs -o size=64m none ../small || exit 99
        cp -a . ../small && cd ../small || exit 99
        head -c $(($(df -B1 --output=avail . | tail -1) - free)) /dev/zero >ballast
        "$@"; status=$?
        rm ballast; rm -rf "$here"/out; cp -a . "$here"; cd ..; umount small; rmdir small
        exit $status"""
    draw = random.Random(writer.name)
    size = sum(map(len, writer.whole.values()))
    for turn in range(ROUNDS):
        desk = writer.desk(f"full{turn}")
        for is_rerun in (False, True):
            before = contents(desk / "out")
            free = str(int(draw.uniform(0, 0.9) * size))
            process = writer.start(desk, ["unshare", "-rm", "sh", "-c", script, "-", free])
            printed, errors = process.communicate()
            # A rerun may have nothing to write.
            if process.returncode != 0 or not is_rerun:
                assert process.returncode == 3, (printed, errors)
                assert "No space left" in json.loads(printed)["error"]["message"]
            kept = set(contents(desk / "out").values())
            lost = [name for name, was in before.items() if was not in kept]
            assert not drafts(desk) and (not lost or process.returncode == 0)
            writer.finishes(desk)


def test_of_two_at_once_each_finishes_or_is_refused(writer):
    for turn in range(ROUNDS):
        desk = writer.desk(f"twice{turn}")
        both = [writer.start(desk) for _ in range(2)]
        replies = [json.loads(own.communicate()[0]) for own in both]
        refusals = [own["error"]["message"] for own in replies if "error" in own]
        assert len(refusals) < 2 and all("another labwright is writing" in own for own in refusals)
        writer.finishes(desk)


def test_ctrl_c_says_how_to_go_on_and_spoils_no_episode(desk):
    Path("slow.py").write_text("def act(obs):\n    return obs['agent_pos']\n")
    asked = ["eval", *TASK, "--policy", "python:slow:act", "--cameras", "none", "-n", "100000"]
    pipe = subprocess.PIPE
    process = subprocess.Popen([COMMAND, *asked, "-o", "out"], stderr=pipe, start_new_session=True)
    try:
        wait_until(lambda: list(desk.glob("out/episodes/*/*.json")), process)
        os.killpg(process.pid, signal.SIGINT)
        said = process.communicate(timeout=120)[1].decode()
    finally:
        process.kill()
    assert process.returncode == -signal.SIGINT
    assert said.startswith("Stopped.") and "--resume" in said and said.count("\n") == 1
    kept = [json.loads(own.read_text()) for own in desk.glob("out/episodes/*/*.json")]
    assert {own["result"]["outcome"] for own in kept} == {"failure"} and not drafts(desk)


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_a_search_leaves_no_temporary_file(desk, is_interrupted):
    temporary = desk / "temporary"
    temporary.mkdir()
    variables = {**os.environ, "TMPDIR": str(temporary)}
    process = subprocess.Popen([COMMAND, *WRITERS["search"]], env=variables, start_new_session=True)
    try:
        wait_until(lambda: any(files for _, _, files in os.walk(temporary)), process)
        if is_interrupted:
            os.killpg(process.pid, signal.SIGINT)
        assert process.wait(timeout=600) == (-signal.SIGINT if is_interrupted else 0)
    finally:
        process.kill()
    assert list(temporary.iterdir()) == []
