"""Codex CLI and Claude Code themselves, each in a whole trial against a scripted model."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from scripted_model import ScriptedModel

KEY = "dummy-key-0123456789"
REFERENCE = Path(__file__).parents[2] / "examples" / "agent"
# The model, its key's variable, its URL's path, and its prices: fresh, cached, written and output.
AGENTS = {
    "codex": ("gpt-5.6-terra", "OPENAI_API_KEY", "/v1", [2, 0.2, 2.5, 12]),
    "claude": ("claude-haiku-4-5", "ANTHROPIC_API_KEY", "", [1, 0.1, 1.25, 5]),
}


def shell(agent, line):
    if agent == "codex":
        return "exec_command", {"cmd": line, "yield_time_ms": 30000, "login": False}
    return "Bash", {"command": line}


def run(agent, turns, folder, *more):
    name, key, path, _ = AGENTS[agent]
    model = ScriptedModel(turns)
    command = [os.environ.get("LABWRIGHT", "labwright"), "trial", "--json", "-o", folder / "out"]
    command += ["-e", "Put the beaker on the green mat.", "--agent", agent, "--model", name]
    command += ["--effort", "low", "--model-url", model.url + path, *more]
    done = subprocess.run(
        command, env={"PATH": os.environ["PATH"], key: KEY}, capture_output=True, check=False
    )
    model.shutdown()
    assert done.returncode == 0, done.stdout + done.stderr
    return model, json.loads(done.stdout)["episodes"][0]


@pytest.mark.parametrize("agent", AGENTS)
def test_it_finishes_a_trial_and_its_tokens_are_counted(agent, tmp_path):
    (tmp_path / "secret.txt").write_text("outside the workspace")
    view = "frames/0001_wrist.png"
    turns = [
        shell(agent, f"python3 robot_client.py . frames; cat {tmp_path}/secret.txt; env | tee env"),
        ("view_image", {"path": view}) if agent == "codex" else ("Read", {"file_path": view}),
        ("mcp__robot__frames", {"cams": ["wrist"]}),
        shell(agent, f"python3 {REFERENCE}"),
        shell(agent, "until [ -e scratch/RESULT.md ]; do sleep 1; done"),
        "The beaker is on the mat.",
    ]
    more = ["--mcp", "--allow", REFERENCE, "--max-minutes", "5"]
    model, trial = run(agent, turns, tmp_path, *more)

    assert (trial["outcome"], trial["claimed"], trial["exit_status"]) == ("success", "success", 0)
    assert trial["isolation"]["confined"]
    assert len(model.requests) == len(turns) and model.keys == {KEY}
    heard = [json.dumps(own) for own in model.requests]
    assert "Put the beaker on the green mat" in heard[0]
    assert "Permission denied" in heard[1] and "outside the workspace" not in heard[-1]
    pictures = [own.count("image/png") + own.count("image/jpeg") for own in heard]
    assert pictures[1] < pictures[2] < pictures[3]

    assert trial["tokens"] | {"reasoning": 0} == {
        "input": model.total("fresh", "cached", "written"),
        "cached": model.total("cached"),
        "cache_write": model.total("written"),
        "output": model.total("output"),
        "reasoning": 0,
    }
    spent = [model.total(part) for part in ("fresh", "cached", "written", "output")]
    cost = sum(count * price for count, price in zip(spent, AGENTS[agent][3], strict=True)) / 1e6
    assert trial["cost_usd"] == pytest.approx(cost) and not trial["tokens_partial"]
    time = trial["time"]
    assert all(time[part] > 0 for part in ("model_s", "tools_s", "robot_s", "report_s"))
    assert (Path(trial["workspace"]) / "agent_last_message.txt").read_text() == turns[-1]
    written = [
        own for own in (tmp_path / "out").rglob("*") if own.is_file() and not own.is_symlink()
    ]
    assert [own for own in written if KEY.encode() in own.read_bytes()] == []


@pytest.mark.parametrize("agent", AGENTS)
def test_when_it_is_stopped_its_tokens_so_far_are_counted(agent, tmp_path):
    turns = [shell(agent, "true"), shell(agent, "while :; do labwright robot home; done")]
    model, trial = run(agent, turns, tmp_path, "--max-commands", "2", "--max-minutes", "5")
    assert (trial["outcome"], trial["commands_used"]) == ("budget", 2)
    assert trial["tokens_partial"] and len(model.requests) == 2
    first = sum(model.spent[0][part] for part in ("fresh", "cached", "written"))
    assert first <= trial["tokens"]["input"] <= model.total("fresh", "cached", "written")
