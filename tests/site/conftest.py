import os
import shutil

import pytest

from likeness.core.site.libraries import LIBRARIES, cached, libraries_folder

# Read now, before the tests move away from the user's home and variables.
FETCHED = libraries_folder()
REQUIRED = bool(os.environ.get("LIKENESS_REQUIRE_BROWSER"))
DESKTOP = {"width": 1280, "height": 720}
LIGHT_ON_THE_PROCESSOR = ["--disable-gpu", "--disable-software-rasterizer", "--disable-site-isolation-trials"]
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
        yield playwright.chromium.launch(executable_path=program, args=LIGHT_ON_THE_PROCESSOR)


@pytest.fixture(scope="module")
def desktop_window(browser):
    return browser.new_page(offline=True, viewport=DESKTOP)


@pytest.fixture(scope="module")
def phone_window(browser):
    return browser.new_page(offline=True, viewport={"width": 390, "height": 844}, has_touch=True, is_mobile=True)


@pytest.fixture
def tab(desktop_window):
    desktop_window.set_viewport_size(DESKTOP)
    desktop_window.emulate_media(color_scheme="light")
    yield from watched(desktop_window)


@pytest.fixture
def phone(phone_window):
    """Its taps are real touch events, which the browser may move to a link nearby."""
    yield from watched(phone_window)


def watched(page):
    """The test fails if a page asks for anything but a file, lacks one, breaks or opens a dialog."""
    trouble = []
    listeners = {
        "request": lambda request: request.url.startswith("file:") or trouble.append(request.url),
        "requestfailed": lambda request: "ABORTED" in request.failure or trouble.append(request.url),
        "pageerror": lambda error: trouble.append(str(error)),
        "console": lambda message: message.type != "error" or trouble.append(message.text),
        "dialog": lambda dialog: (trouble.append(dialog.message), dialog.dismiss()),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    yield page
    page.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert trouble == []
