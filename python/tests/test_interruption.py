"""A policy's process leaves Ctrl-C to the program, and ends quietly when that has gone."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest
from common import COMMAND, MOVE, command

pytestmark = pytest.mark.usefixtures("desk")

EVAL = ["eval", "-e", MOVE, "--policy", "python:own:act", "--cameras", "none", "-n", "1"]

OUTLIVES = """
import os, signal, time

def act(obs):
    program = os.getppid()
    os.kill(program, signal.SIGINT)
    while os.getppid() == program:
        time.sleep(0.001)
    return obs["agent_pos"]
"""


def test_a_reply_that_comes_after_ctrl_c_prints_nothing():
    Path("own.py").write_text(OUTLIVES)
    done = subprocess.run(
        [COMMAND, *EVAL, "-o", "out"], capture_output=True, text=True, check=False
    )
    assert done.returncode == -signal.SIGINT
    assert done.stderr.startswith("Stopped.") and done.stderr.count("\n") == 1, done.stderr


def test_ctrl_c_does_not_kill_a_python_that_is_starting():
    Path("own.py").write_text("def act(obs):\n    return obs['agent_pos']\n")
    python = Path("python").resolve()
    python.write_text(f'#!/bin/sh\nkill -INT $$\nexec "{sys.executable}" "$@"\n')
    python.chmod(0o755)
    summary = command(*EVAL, "--python", python)["summary"]
    assert (summary["episodes"], summary["errors"]) == (1, 0)


def test_a_broken_pipe_of_the_policy_itself_is_reported():
    Path("own.py").write_text("def act(obs):\n    raise BrokenPipeError('its own socket')\n")
    assert "BrokenPipeError: its own socket" in str(command(*EVAL))


@pytest.mark.parametrize(
    ("sent", "received"),
    [("", ""), ('{"byt', ""), ('{"bytes": 3}\nab', ""), ('{"bytes": 3}\nabc', "abc\n")],
)
def test_a_message_that_is_cut_short_ends_the_process_quietly(sent, received):
    receive = "from labwright._host.link import Link; print(Link().receive()[1].decode())"
    done = subprocess.run(
        [sys.executable, "-c", receive], input=sent, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, received)
