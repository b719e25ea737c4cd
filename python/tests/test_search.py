"""Programs, the search for them, and its knowledge."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from common import COMMAND, MOVE, POUR, command, contents, wait_until

SMALL = ["--scenes", "2", "-n", "1"]
SURVEY = "from routines import *\nverify(survey())"
TAKE = "beaker, mat = find('beaker'), find('green mat')\npinch(beaker, then=onto(mat))"
PUT = "set_down(onto(mat), mat)\nverify(is_there(beaker))"


def run(folder, *stages, more=()):
    folder.mkdir(exist_ok=True)
    for at, code in enumerate(stages):
        (folder / f"{at + 1}_stage.py").write_text(code)
    reply = command("eval", "-e", MOVE, "--policy", f"program:{folder}", "-n", "1", *more)
    episode = reply["episodes"][0]
    return episode["outcome"], (episode["failure"] or {}).get("message", "")


def test_a_search_finds_a_pour_that_eval_runs_and_replays(tmp_path):
    reply = command("search", "-e", POUR, "-o", tmp_path, *SMALL)
    assert (reply["rollouts_used"], reply["summary"]["successes"]) == (3, 1)
    assert reply["search"]["knowledge"] == command("knowledge", "show")["hash"]
    assert command("replay", tmp_path / "test")["reproduced"] == 1
    policy = f"program:{tmp_path}/program"
    again = command("eval", "-e", POUR, "--policy", policy, "-n", "1")
    assert again["episodes"][0]["state_hash"] == reply["episodes"][0]["state_hash"]
    page = (tmp_path / "report.html").read_text()
    assert "<video" in page and "\nverify(survey())\n" in page


def test_a_killed_search_goes_on_and_teaches_its_base_once(tmp_path):
    base, out = tmp_path / "base", tmp_path / "out"
    command("knowledge", "new", base, "--empty")
    arguments = ["search", "-e", MOVE, "-o", out, "--knowledge", base, *SMALL]
    with subprocess.Popen([COMMAND, *arguments], stderr=subprocess.DEVNULL) as process:
        wait_until((out / "rollouts/1.json").exists, process)
        process.kill()
    written = (out / "rollouts/1.json").stat().st_mtime_ns
    reply = command(*arguments)
    assert reply["summary"]["successes"] == 1
    assert (out / "rollouts/1.json").stat().st_mtime_ns == written
    known, files = command("knowledge", "show", base), contents(base)
    assert known["programs"] == [MOVE] and known["hash"] == reply["search"]["knowledge_after"]
    assert command(*arguments)["search"] == reply["search"] and contents(base) == files


def test_a_step_that_no_routine_does_is_refused_before_anything_is_written(tmp_path):
    reply = command("search", "titration-to-ph", "-o", tmp_path / "out")
    assert "no routine can do this step" in reply["error"]["message"]
    assert not (tmp_path / "out").exists()


def test_the_judge_decides_whatever_a_program_verifies(tmp_path):
    assert run(tmp_path / "right", SURVEY, TAKE, PUT)[0] == "success"
    wrong = "set_down(aside())\nverify((True, 'trust me'))"
    assert run(tmp_path / "wrong", SURVEY, TAKE, wrong)[0] == "failure"


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("verify((False, 'it is not so'))", "2_stage was not verified: it is not so"),
        ("find('balance')", "no balance is in sight"),
        ("1 / 0", "ZeroDivisionError"),
        ("open({secret!r}).read()", "PermissionError|FileNotFoundError"),
        ("from library import *\nstart().to(Pose.facing(Vec(3, 0, 1), 0))", "cannot reach"),
    ],
)
def test_a_run_stops_at_its_first_failure_and_says_why(tmp_path, code, said):
    secret = tmp_path / "secret.txt"
    secret.write_text("not for the program")
    outcome, message = run(tmp_path / "p", SURVEY, code.format(secret=str(secret)), TAKE, PUT)
    assert outcome == "failure" and any(own in message for own in said.split("|"))


def test_a_segmenter_finds_what_shapes_do_not_name(desk):
    Path("mine.py").write_text(
        "def segment(rgb, phrase):\n"
        "    red, green, blue = rgb.astype(int).transpose(2, 0, 1)\n"
        "    return [(green > red + 40) & (green > blue + 30)] if phrase == 'lawn' else []\n"
    )
    stages = (SURVEY, TAKE.replace("green mat", "lawn"), PUT)
    assert "no lawn is in sight" in run(desk / "p", *stages)[1]
    assert run(desk / "p", *stages, more=["--segmenter", "python:mine:segment"])[0] == "success"


def test_demonstrations_teach_how_things_are_taken(tmp_path):
    command("eval", "-e", POUR, "--policy", "expert", "-n", "2", "-o", tmp_path / "shown")
    entries = command("knowledge", "learn", tmp_path / "shown", "-o", tmp_path / "base")["entries"]
    assert {own["origin"] for own in entries.values()} == {"learned"}
    tipped = [own for own in entries.values() if "to-be-tipped" in own["when"]]
    assert [own["strategy"][0]["name"] for own in tipped] == ["clasp"]


@pytest.fixture
def model():
    """It gives its `replies` in turn, and keeps what it was `asked`."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            message = {"role": "assistant", "content": json.dumps(server.replies.pop(0))}
            usage = {"prompt_tokens": 3000, "completion_tokens": 100}
            body = {"choices": [{"message": message, "finish_reason": "stop"}], "usage": usage}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.replies = [], []
        server.flags = [
            "--model",
            "scripted",
            "--model-url",
            f"http://127.0.0.1:{server.server_port}",
        ]
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def written(*stages):
    return {"why": "<b>so</b>", "stages": [{"name": "step", "code": own} for own in stages]}


def test_a_model_writes_audits_and_revises_after_the_verified_prefix(tmp_path, model):
    audit = {"reason": "it looked for a flask", "stage": 2}
    model.replies = [written(SURVEY, "find('conical flask')", PUT), audit, written(TAKE, PUT)]
    reply = command("search", "-e", MOVE, "-o", tmp_path, *SMALL, *model.flags)
    assert reply["summary"]["successes"] == 1
    assert [own["code"] for own in reply["search"]["stages"]] == [SURVEY, TAKE, PUT]
    assert [reply["search"]["tokens"][own] for own in ("input", "output")] == [9000, 300]
    assert ["image_url" in json.dumps(own) for own in model.asked] == [False, True, False]
    assert "<b>so</b>" not in (tmp_path / "report.html").read_text()


def test_a_model_is_not_asked_past_the_cap(tmp_path, model):
    model.replies = [written("1 / 0")]
    flags = ["--max-tokens", "4000", "--without", "grounding,knowledge", *model.flags]
    tokens = command("search", "-e", MOVE, "-o", tmp_path, *SMALL, *flags)["search"]["tokens"]
    assert (tokens["requests"], tokens["is_capped"]) == (1, True)
