"""Regenerate site.png, the home page of a fresh demo's site: `python screenshots/make_site.py`. It needs Chromium."""

import os
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.usecases.demo import build_demo
from likeness.core.usecases.site_publishing import SiteOptions, publish_site

PICTURE = Path(__file__).absolute().with_name("site.png")
WIDTH, MARGIN = 1080, 28


def main():
    program = shutil.which(os.environ.get("LIKENESS_BROWSER") or "chromium")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        for name in [name for name in os.environ if name.startswith("LIKENESS_")]:
            del os.environ[name]
        os.environ.update(OPENPERSONA_KNOWLEDGE=f"{folder}/knowledge", LIKENESS_CONFIG=f"{folder}/config.toml")
        site = finish(publish_site(finish(build_demo(load_settings())), Path(folder, "site"), SiteOptions()))
        with sync_playwright() as playwright:
            tab = playwright.chromium.launch(executable_path=program).new_page(device_scale_factor=1.5)
            tab.set_viewport_size({"width": WIDTH, "height": 800})
            tab.goto(site.home.as_uri())
            last = tab.locator(".chips").last.bounding_box()
            tab.set_viewport_size({"width": WIDTH, "height": round(last["y"] + last["height"]) + MARGIN})
            tab.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
