import os
import shutil

import pytest

from likeness.core.site.libraries import LIBRARIES, cached, libraries_folder

# Read now, before the tests move away from the user's home and variables.
FETCHED = libraries_folder()
REQUIRED = bool(os.environ.get("LIKENESS_REQUIRE_BROWSER"))
BROWSERS = (os.environ.get("LIKENESS_BROWSER", ""), "chromium", "chromium-browser", "google-chrome", "chrome")


def lacking(reason):
    (pytest.fail if REQUIRED else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def _own_cache(home, monkeypatch):
    monkeypatch.setenv("LIKENESS_SITE_LIBRARIES", str(home / "libraries"))


@pytest.fixture
def real_libraries(_own_cache):
    if FETCHED.is_dir():
        shutil.copytree(FETCHED, libraries_folder())
    if not all(map(cached, LIBRARIES.values())):
        lacking("Mermaid and KaTeX are not in the cache: run `likeness site --fetch-libraries`.")


@pytest.fixture(scope="module")
def browser():
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        lacking("There is no Chromium: install it, or name it in LIKENESS_BROWSER.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def tab(browser):
    yield from watched(browser.new_context(offline=True))


@pytest.fixture
def phone(browser):
    """Its taps are real touch events, which the browser may move to a link nearby."""
    screen = {"width": 390, "height": 844}
    yield from watched(browser.new_context(offline=True, viewport=screen, has_touch=True, is_mobile=True))


def watched(context):
    """The test fails if a page asks for anything but a file, lacks one, breaks or opens a dialog."""
    trouble = []
    page = context.new_page()
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request.url))
    page.on("requestfailed", lambda request: "ABORTED" in request.failure or trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("console", lambda message: message.type != "error" or trouble.append(message.text))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    yield page
    context.close()
    assert trouble == []
