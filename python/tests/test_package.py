"""The Python package answers as the command does."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import labwright
import pytest
from common import COMMAND, MOVE, command, wait_until


def test_a_task_is_a_file_a_name_or_text(tmp_path: Path) -> None:
    path = tmp_path / "two words.md"
    path.write_text(MOVE)
    expected = command("check", path)
    assert expected["ok"]
    assert labwright.check(path) == labwright.check(str(path)) == expected
    assert labwright.check(MOVE) == labwright.check(text=MOVE) == expected
    assert labwright.check("saline") == command("check", "saline")


def test_a_missing_file_is_not_taken_for_text() -> None:
    with pytest.raises(ValueError, match="saline"):
        labwright.check("no such protocol.md")


def test_diagnostics_are_an_answer(tmp_path: Path) -> None:
    text = "1. Frobnicate the beaker."
    assert labwright.check(text)["diagnostics"][0]["line"] == 1
    assert labwright.run(text, tmp_path) == command("run", "-e", text, "-o", tmp_path)


def test_run_returns_the_certificate_and_keeps_what_is_there(tmp_path: Path) -> None:
    certificate = labwright.run(MOVE, tmp_path, seeds=1)
    assert certificate["certified"]
    assert certificate == json.loads((tmp_path / "certificate.json").read_text())
    with pytest.raises(FileExistsError):
        labwright.run("saline", tmp_path)


def test_evaluate_passes_every_option_on() -> None:
    results = labwright.evaluate(MOVE, "expert", 2, split="train", first=5, salt="s", jobs=1)
    options = ["--policy", "expert", "-n", "2", "--split", "train", "--first", "5", "--salt", "s"]
    assert results == command("eval", "-e", MOVE, *options)
    assert [episode["index"] for episode in results["episodes"]] == [5, 6]


def test_errors_are_raised_with_their_cause(tmp_path: Path) -> None:
    with pytest.raises(ValueError, match="random"):
        labwright.evaluate(MOVE, "best")
    with pytest.raises(ValueError, match="either"):
        labwright.check()
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot write"):
        labwright.run(MOVE, tmp_path / "file" / "out")


def test_other_threads_run_meanwhile(tmp_path: Path) -> None:
    """Reading the pipe waits for this thread to write, which it cannot do without the GIL."""
    pipe = tmp_path / "protocol.md"
    os.mkfifo(pipe)
    replies = []
    reader = threading.Thread(target=lambda: replies.append(labwright.check(pipe)))
    reader.start()
    pipe.write_text(MOVE)
    reader.join()
    assert replies[0]["ok"]


def test_ctrl_c_ends_the_command_and_leaves_no_file(tmp_path: Path) -> None:
    folder = tmp_path / "out"
    arguments = [COMMAND, "run", "-e", MOVE, "--seeds", "100000", "-j", "1", "-o", folder]
    process = subprocess.Popen(arguments)
    try:
        while not folder.exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.5)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    finally:
        process.kill()
    assert not list(folder.iterdir())


def test_a_labware_file_adds_a_reagent(tmp_path: Path) -> None:
    labware = tmp_path / "own.toml"
    labware.write_text(
        '[[reagent]]\nname = "tracer"\nphase = "liquid"\n'
        "grams_per_ml = 1.25\njoules_per_gram_kelvin = 3.1\n"
    )
    objects = labwright.check("Pour 24 mL of tracer into a beaker.", labware=labware)["objects"]
    beaker = next(own for own in objects if own["kind"] == "beaker")
    assert beaker["contents"][0]["grams"] == pytest.approx(30)


def test_the_scale_is_passed_on() -> None:
    text = "Pour 30 mL of water into a beaker."
    reply = labwright.check(text, scale=2)
    assert reply["steps"][0]["ml"] == 60
    assert reply == command("check", "-e", text, "--scale", "2")
    with pytest.raises(ValueError, match="scale"):
        labwright.check(text, scale=0)


def test_a_model_rewords_and_a_reviewer_looks(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    answer = {"rewrites": [{"id": 1, "steps": [MOVE]}], "seen": "A mat.", "verdict": "unsure"}
    body = json.dumps({"choices": [{"message": {"content": json.dumps(answer)}}]}).encode()

    class Chat(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["content-length"]))
            self.send_response(200)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with HTTPServer(("127.0.0.1", 0), Chat) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        text, eye = "Zorp the beaker onto the green mat.", labwright.Model("eye", url)
        certificate = labwright.run(text, tmp_path, seeds=1, model="mock", reviewer=eye)
        server.shutdown()
    assert certificate["certified"]
    assert [review["model"] for review in certificate["reviews"]] == [None, "eye"]
    assert labwright.check(tmp_path)["rewrites"][0]["now"] == MOVE


@pytest.mark.parametrize("start", [[COMMAND], [sys.executable, "-m", "labwright"]])
def test_the_command_does_not_wait_for_gymnasium(start: list[str]) -> None:
    profiled = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    done = subprocess.run(
        [*start, "check", "saline"], capture_output=True, check=True, env=profiled
    )
    assert b"labwright._load" in done.stderr and b"gymnasium" not in done.stderr


def test_ctrl_c_stops_a_call(desk: Path) -> None:
    # A background job inherits an ignored SIGINT, and Python then sets no handler.
    code = "import labwright, signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
    code += f"labwright.evaluate({MOVE!r}, n=100000, output='out')"
    process = subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE)
    try:
        wait_until(lambda: list(desk.glob("out/episodes/*/*.json")), process)
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=120)[1].decode()
    finally:
        process.kill()
    assert said.endswith("KeyboardInterrupt\n") and "panic" not in said
    assert not list(desk.glob("out/.labwright-*"))


def test_a_search_a_trial_and_the_list_answer_as_their_commands_do(desk: Path) -> None:
    assert labwright.tasks("core") == command("list", "--suite", "core")["tasks"]
    found = labwright.search(MOVE, output="found", n=1, scenes=1, without="grounding", salt="s")
    assert (found["rollouts_used"], found["summary"]["successes"]) == (1, 1)
    # It is the same search only if every default is the command's.
    flags = ["-n", "1", "--scenes", "1", "--without", "grounding", "--salt", "s", "-o", "found"]
    assert command("search", "-e", MOVE, *flags) == found
    tried = labwright.trial(MOVE, agent="cmd:true", output="tried", rig="yam", first=3)
    flags = ["--agent", "cmd:true", "--rig", "yam", "--first", "3", "--resume", "-o", "tried"]
    assert command("trial", "-e", MOVE, *flags) == tried
    assert tried["episodes"][0]["index"] == 3


def test_a_stored_program_still_runs() -> None:
    program = Path(__file__).parents[2] / "crates/labwright/tests/samples/1/search/program"
    assert labwright.evaluate(MOVE, f"program:{program}", 1)["summary"]["successes"] == 1
