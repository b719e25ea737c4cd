"""Every kind of report, in a real browser, wide and narrow."""

import html
import shutil

import pytest
from common import MOVE, command

pytestmark = pytest.mark.slow

TITLE = "<img src=x onerror=alert(1)> " + "Unbroken" * 12
COMMANDS = {
    "run": ["run", "own.md", "--seeds", "1"],
    "eval": ["eval", "own.md", "--policy", "random", "-n", "2"],
    "trial": ["trial", "own.md", "--agent", "reference"],
    "search": ["search", "own.md", "--scenes", "1", "-n", "1"],
    "certify": ["certify", "--suite", "core", "--only", "clearing", "--seeds", "1"],
}
# Loads all that is lazy or folded away, and gives what could not be decoded.
UNSHOWN = """async () => {
  document.querySelectorAll('details').forEach(own => own.open = true);
  const media = [...document.querySelectorAll('img[src], video')];
  const shown = await Promise.all(media.map(own => {
    if (own.decode) { own.loading = 'eager'; return own.decode().then(() => true, () => false); }
    return new Promise(answer => {
      own.onloadeddata = () => answer(own.videoWidth > 0);
      own.onerror = () => answer(false);
      own.preload = 'auto';
      own.load();
    });
  }));
  return [media.length, media.filter((_, at) => !shown[at]).map(own => own.outerHTML.slice(0, 80))];
}"""


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "this needs Chromium or Chrome on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_report_fits_shows_its_media_and_needs_nothing_else(name, browser, desk):
    (desk / "own.md").write_text(f"# {html.escape(TITLE)}\n\n{MOVE}\n")
    assert "error" not in command(*COMMANDS[name], "-o", "out")
    page, faults = browser.new_context(offline=True).new_page(), []
    for event in ("pageerror", "dialog"):
        page.on(event, lambda own: faults.append(own))
    # The browser itself cuts off a video's request when it has enough, or loads it anew.
    page.on("requestfailed", lambda own: own.failure == "net::ERR_ABORTED" or faults.append(own))
    page.goto(next(desk.glob("out/*.html")).as_uri())
    count, unshown = page.evaluate(UNSHOWN)
    assert count > 0 and unshown == []
    for width in (1400, 700, 340):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert faults == []
    if name == "run":
        assert page.inner_text("h1") == TITLE
        page.click("figure img")
        assert page.is_visible("dialog img")
