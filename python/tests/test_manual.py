"""The manual's commands and Python run as they stand, on smaller counts, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from common import COMMAND, MOVE

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "ARCHITECTURE.md", *sorted(ROOT.glob("docs/**/*.md"))]
# These need a key, a model, a server, a device, a build or an editor. A Rust test parses ours.
NOT_RUN = re.compile(
    r"--agent claude|--model|--reviewer|lerobot[:-](?!v\d)|openpi:|--dask|rig\.toml|\$EDITOR"
    r"|^(cargo|pip|export|scripts/)|compare (cold|act)"
)
# Stands on PATH in the command's place, and asks for less of the same work.
SMALLER = f"""#!{sys.executable}
import os, sys
words = sys.argv[1:]
def put(flag, value):
    at = words.index(flag) if flag in words else len(words)
    words[at : at + 2] = [flag, value]
if words[0] in ("run", "certify"):
    put("--seeds", "1")
if words[0] in ("demos", "eval", "trial", "search"):
    put("-n", "1")
if words[0] == "search":
    put("--scenes", "1"), put("--budget", "2")
if words[0] == "demos":
    put("--size", "32")
if words[0] == "certify":
    put("--only", "assembly-ring" if "dexterity" in words else "clearing")
elif words[0] != "list" and "--suite" in words:
    words[words.index("--suite") : words.index("--suite") + 2] = ["tidy", "clearing-the-bench-one"]
words = [own + "-0" if own == "libero/goal" else own for own in words]
os.execv({str(COMMAND)!r}, ["labwright", *words])
"""
SMALLER_IN_PYTHON = """
import functools, labwright
def smaller(name, **less):
    usual = getattr(labwright, name)
    setattr(labwright, name, lambda *given, **more: usual(*given, **{**more, **less}))
smaller("run", seeds=1), smaller("demos", n=1, size=32), smaller("evaluate", n=1, cameras=[])
"""
# What a page takes its reader to have.
PREPARATION = {"knowledge.md": f"labwright demos -e '{MOVE}' --cameras none -o data"}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    """A command goes on over a backslash, and within quotes."""
    pending = ""
    for line in "".join(blocks(page, "sh")).replace("\\\n", "").splitlines():
        pending += line + "\n"
        try:
            shlex.split(pending, comments=True)
        except ValueError:
            continue
        if not NOT_RUN.search(pending):
            yield pending
        pending = ""


def scripts(page):
    return [own for own in blocks(page, "python") if own.startswith("import labwright")]


@pytest.fixture
def furnished(desk, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    Path("protocol.md").write_text(MOVE)
    with zipfile.ZipFile("notebook.docx", "w") as document:
        space = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
        body = (
            "<w:body><w:p><w:r><w:t>Pour 60 mL of water into a beaker.</w:t></w:r></w:p></w:body>"
        )
        document.writestr("word/document.xml", f'<w:document xmlns:w="{space}">{body}</w:document>')
    Path("mine.py").write_text(blocks(ROOT / "docs/evaluation.md", "python")[0])
    Path("bin").mkdir()
    Path("bin/labwright").write_text(SMALLER)
    Path("bin/labwright").chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(desk / "bin"), os.environ["PATH"]]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [own for own in PAGES if any(commands(own)) or scripts(own)], ids=lambda own: own.name
)
def test_a_page_can_be_followed(page, furnished):
    for block in blocks(page, "python"):
        if named := re.match(r"# (\S+\.py)\n", block):
            Path(named[1]).parent.mkdir(exist_ok=True)
            Path(named[1]).write_text(block)
    lines = [PREPARATION.get(page.name, "true"), *commands(page)]
    runs = [["bash", "-c", own] for own in lines]
    runs += [[sys.executable, "-c", SMALLER_IN_PYTHON + own] for own in scripts(page)]
    for run in runs:
        done = subprocess.run(run, capture_output=True, text=True, check=False)
        assert done.returncode == 0, (run[-1], done.stdout, done.stderr)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", own.lower()).replace(" ", "-") for own in headings}


def test_every_link_leads_somewhere_and_every_page_is_linked():
    reached = set()
    for page in PAGES:
        for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
            file = (page.parent / target).resolve() if target else page
            assert file.exists() and (not anchor or anchor in anchors(file)), (
                page.name,
                target,
                anchor,
            )
            reached.update([file] if page.name == "README.md" else [])
    assert set(PAGES[1:]) - reached == set()
