"""A large site: how long it takes to build, what its pages weigh, and how fast it answers on a slow phone.

    python benchmarks/site_speed.py [--pages 500] [--keep FOLDER]

It needs Chromium. The phone is a window of 390x844 with its processor slowed four times. An action's time runs to
the frame after it.
"""

import argparse
import os
import random
import shutil
import statistics
import tempfile
import time
from itertools import accumulate
from pathlib import Path
from urllib.parse import unquote, urlsplit

from playwright.sync_api import sync_playwright

from likeness.core.base.progress import finish
from likeness.core.research.scaffold import new_wiki
from likeness.core.usecases.site_publishing import SiteOptions, publish_site
from likeness.core.wiki.research_wiki import open_wiki

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SLOWER = 4
CLAIMS, LINKS, PAGES_TO_A_SOURCE, PARAGRAPHS = 16, 5, 10, 40
SYLLABLES = [first + second for first in "bdfghklmnprstvw" for second in ("a", "el", "in", "or", "u")]
TIMED = """async (actions) => {
  const type = (box, value) => Object.assign(box, { value }).dispatchEvent(new Event("input"));
  const times = [];
  for (const [id, text] of actions) {
    const start = performance.now();
    text ? type(document.getElementById(id), text) : document.getElementById(id).click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  }
  return times;
}"""


def make_wiki(folder: Path, pages: int) -> list[str]:
    """Of made-up words. A few pages are linked to far more than the rest, as in a real wiki. Returns the titles."""
    chance = random.Random(1)
    words = sorted({"".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))) for _ in range(8 * pages + 500)})
    chance.shuffle(words)
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def sentence() -> str:
        return "The {} of {} was in the {} with a {}, and it had {} for {} {} {}.".format(
            *chance.choices(words, cum_weights=weights, k=8)
        )

    new_wiki(folder, "The towns and trades of a made-up coast")
    for number in range(pages // PAGES_TO_A_SOURCE + 1):
        text = "\n\n".join(" ".join(sentence() for _ in range(4)) for _ in range(PARAGRAPHS))
        (folder / f"raw/articles/report-{number}.md").write_text(f"---\ntitle: Report {number}\n---\n{text}\n", "utf-8")
    paragraphs = list(open_wiki(folder).raw.messages())
    titles = [f"{words[n].title()} {words[-n - 1]}" for n in range(pages)]
    stems = [title.lower().replace(" ", "-") for title in titles]
    for number, title in enumerate(titles):
        cited = chance.sample(paragraphs, CLAIMS)
        claims = [f'- "{own.content.partition(".")[0]}." [L1:report][^{own.id[:8]}]' for own in cited]
        near = chance.choices(stems[max(0, number - 12) : number + 12], k=LINKS - 1)
        links = [f"- [[{stem}]]" for stem in [*near, *chance.choices(stems, cum_weights=weights[:pages])]]
        lines = ["---", f"tags: [{words[number % 30]}]", "---", f"# {title}", "", *claims, "", "## See also", *links]
        group = ("entities", "concepts", "entities", "comparisons")[number % 4]
        (folder / group / f"{stems[number]}.md").write_text("\n".join(lines) + "\n", "utf-8")
    return titles


def measure(site: Path, titles: list[str]) -> None:
    heaviest = max(site.glob("pages/**/*.html"), key=lambda path: path.stat().st_size).relative_to(site).as_posix()
    typed = [title[:length] for title in titles[:5] for length in range(1, len(title) + 1)]
    actions = {
        "search.html": {"A key in search": [("query", text) for text in ("t", "th", "the", *typed)]},
        "graph.html": {
            "A key in Find": [("find", text) for text in typed],
            "A step of zoom": [(button, "") for button in ["fit", *["closer"] * 5, *["farther"] * 5] * 3],
        },
    }
    with sync_playwright() as playwright:
        program = shutil.which(os.environ.get("LIKENESS_BROWSER") or "chromium")
        tab = playwright.chromium.launch(executable_path=program).new_context(**PHONE).new_page()
        tab.context.new_cdp_session(tab).send("Emulation.setCPUThrottlingRate", {"rate": SLOWER})
        loaded: list[str] = []
        tab.on("request", lambda request: loaded.append(unquote(urlsplit(request.url).path)))
        tab.goto((site / "index.html").as_uri())
        for address in ("index.html", "contents.html", heaviest, *actions):
            loaded.clear()
            tab.goto((site / address).as_uri())
            ready = tab.evaluate("performance.getEntriesByType('navigation')[0].loadEventStart")
            weight = sum(map(os.path.getsize, loaded)) / 1000
            print(f"{address}: {weight:,.0f} kB with its scripts, ready in {ready:.0f} ms")
            for name, steps in actions.get(address, {}).items():
                times = tab.evaluate(TIMED, steps)
                high = statistics.quantiles(times, n=20)[-1]
                print(f"  {name}: median {statistics.median(times):.0f} ms, 95th percentile {high:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=500)
    parser.add_argument("--keep", type=Path, help="A new folder in which to leave the wiki and its site.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        os.environ.update(OPENPERSONA_KNOWLEDGE=f"{temporary}/knowledge", LIKENESS_CONFIG=f"{temporary}/config.toml")
        folder = (arguments.keep or Path(temporary)).absolute()
        titles = make_wiki(folder / "vault/coast", arguments.pages)
        start = time.perf_counter()
        site = finish(publish_site(folder / "vault/coast", folder / "site", SiteOptions(offline=True)))
        size = sum(path.stat().st_size for path in site.output.rglob("*") if path.is_file())
        built = f"{time.perf_counter() - start:.1f} s, {size / 1e6:.0f} MB"
        print(f"Built {site.pages} pages with {site.pages * CLAIMS:,} citations and {site.sources} sources: {built}")
        measure(site.output, titles)


if __name__ == "__main__":
    main()
