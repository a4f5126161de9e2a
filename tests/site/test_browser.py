"""The site in Chromium, opened from the disk with the network off."""

import math
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files
from itertools import combinations
from statistics import fmean

import pytest
from playwright.sync_api import expect

from support.command import likeness
from support.sites import EARLIER, HEARSAY, MOVE, NEW_JOB, PIXEL, persona_site, portrait, published, wiki_with
from support.wikis import PILOTS, research_wiki, wiki_of, write_files

expect.set_options(timeout=30_000)
DRAWINGS = """# Tides

The height is $h = A\\cos(\\omega t)$, and $\\nonsense{$ is no formula. $\\href{javascript:alert(1)}{x}$

$$
\\frac{2GMr}{d^3}
$$

```mermaid
flowchart LR
  Moon --> Tide["<b>Tide</b>"]
  click Moon "javascript:alert(1)"
```

```mermaid
not a diagram
```
"""
OWN_LINES = """\
- Asks at ada@example.org, ==twice==, with `code` and [[nowhere]] [L3][^why]
- [x] Sleeps on it: "so I do" [L1][^why] (May 2024)

> A saying, to ada@example.org.

#### Further down

| When | How |
|---|---|
| Often | Slowly |

[^why]: She says so.
"""
PAGES = {
    "concepts/tides.md": "---\ntags: [sea]\n---\n# Tides\n\nThe moon pulls the water past the [[cafe]]. 潮汐の表\n",
    "entities/cafe.md": "# Café Øst\n\nIt floods at spring tides, when the moon is full.\n",
    "entities/hill.md": "# Hill\n\nDry all year, and calm as a honeymoon.\n",
}
NUMBERED = {
    f"comparisons/{n}.md": f"# Buoy {n}\n\nA float, near [[{n // 2}]] and [[{(n + 1) % 52}]] on the [[hill]].\n"
    for n in range(52)
}
AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
CENTRES = """(part) => [...document.querySelectorAll(`.dot ${part}:not(.crowded)`)].map((shape) => {
  const { x, y, width, height } = shape.getBoundingClientRect();
  return [shape.parentNode.querySelector("title").textContent, x + width / 2, y + height / 2];
})"""


@pytest.fixture(scope="module")
def person(tmp_path_factory):
    folder = tmp_path_factory.mktemp("person")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("OPENPERSONA_KNOWLEDGE", str(folder / "knowledge"))
        dataset = portrait(*EARLIER, MOVE, NEW_JOB, kept=[HEARSAY])
        likeness("fact", "add", "Ada juggles.", "--kind", "interest")
        with wiki_of(dataset) as wiki:
            wiki.save("thinking", f"# Thinking\n\n{OWN_LINES}")
        return persona_site(folder)


@pytest.fixture(scope="module")
def research(tmp_path_factory):
    """Large enough for the lists, the search and the graph of a large site."""
    return published(write_files(research_wiki(tmp_path_factory.mktemp("coast"), PILOTS).base, PAGES | NUMBERED))


def visit(tab, site, address):
    tab.goto(f"{site.as_uri()}/{address}")


def test_the_home_page_leads_to_the_people_and_the_interests(phone, person):
    visit(phone, person, "index.html")
    expect(phone.locator("h1")).to_have_text("Ada Quill")
    expect(phone.locator(".glance li")).to_have_text(["Lives in Hexham", "Works at Ferrow"])
    expect(phone.locator(".faces a")).to_have_text(["Inés Sister", "Tom Brother", "Zoë Friend", "Gwen Former boss"])
    for name, address in [("Swim", "interests/swim"), ("Lived in Leeds", "places/leeds"), ("Work", "identity")]:
        link = phone.locator("main").get_by_role("link", name=name, exact=True).last
        expect(link).to_have_attribute("href", re.compile(f"^pages/{address}.html"))
    phone.locator(".faces a").first.tap()
    expect(phone.locator("h1")).to_have_text("Inés")


def test_a_mark_can_be_tapped_and_the_way_back_leads_to_it(phone, person):
    """The first two claims of each page cite one message, or one footnote."""
    for address in ("pages/relationships.html", "pages/thinking.html"):
        visit(phone, person, address)
        for mark in (phone.locator("article .cite a").nth(number) for number in (1, 0)):
            assert min(mark.bounding_box()[side] for side in ("width", "height")) >= 32
            mark.tap()
            phone.locator(".notes li:is(:target, :has(:target)) .back:visible").tap()
            expect(mark.and_(phone.locator(":target"))).to_be_in_viewport()


def test_a_citation_opens_its_paragraph_and_a_backlink_leads_home(tab, research):
    visit(tab, research, "contents.html")
    tab.locator(".cards strong").get_by_text("Pilots of the Sound", exact=True).click()
    tab.locator("article li", has_text="formed a guild").locator(".cite a").click()
    expect(tab.locator(".notes :target q")).to_contain_text("formed a guild")
    tab.locator(".notes :target .origin a").click()
    expect(tab.locator(".source :target")).to_contain_text("formed a guild in 1862")
    tab.locator(".backlinks").get_by_role("link", name="Pilots of the Sound").click()
    expect(tab.locator("article")).to_contain_text("formed a guild")


def test_search(tab, research):
    visit(tab, research, "pages/entities/hill.html")
    tab.keyboard.press("/")
    tab.keyboard.type("tide")
    tab.keyboard.press("Enter")
    results = tab.locator("#results a")
    expect(results).to_have_text(["Tides", "Café Øst"])
    expect(tab.locator("#results mark")).to_have_text(["Tides", "tides"])
    expect(tab.locator("#scope")).to_contain_text("does not cover the citations, nor the raw sources")
    for query, titles in [("CAFE floods", ["Café Øst"]), ("moon dry", []), ("の表", ["Tides"]), ("(.*", [])]:
        tab.fill("#query", query)
        expect(results).to_have_text(titles)
    tab.fill("#query", "float")
    expect(results).to_have_count(50)
    tab.click("#more")
    tab.reload()
    expect(results).to_have_count(52)
    tab.fill("#query", "pulls")
    results.click()
    expect(tab.locator("article mark")).to_have_text("pulls")
    tab.click(".tag")
    expect(tab.locator("#tally")).to_have_text("1 page tagged sea")


def test_a_search_survives_back_and_reload_and_the_slash_starts_another(tab, person):
    visit(tab, person, "search.html?q=boats")
    box, results = tab.locator("#query"), tab.locator("#results a")
    tab.keyboard.type("//bakery")
    expect(box).to_have_value("bakery")
    expect(results).to_have_text(["Leeds", "Identity"])
    results.first.click()
    for step in (tab.go_back, tab.reload):
        step()
        expect(results).to_have_text(["Leeds", "Identity"])
        expect(box).to_have_value("bakery")
    tab.keyboard.type("/24/7")
    expect(box).to_have_value("24/7")
    for query in ("jsonl", "chat", "cited"):
        box.fill(query)
        expect(tab.locator("#tally")).to_have_text("No pages found")


def test_the_graph_can_be_explored_with_a_mouse(tab, person):
    visit(tab, person, "graph.html")
    tom = tab.locator(".dot", has_text="Tom").locator("circle")
    tom.hover()
    assert sorted(tab.locator(".lit text").all_text_contents()) == ["Overview", "Relationships", "Tom"]
    before = tom.bounding_box()
    tab.mouse.down()
    tab.mouse.move(before["x"] + before["width"] / 2 + 50, before["y"])
    tab.mouse.up()
    assert tom.bounding_box()["x"] == pytest.approx(before["x"] + 50, abs=1)
    tab.click("#closer")
    tab.click("#fit")
    assert tom.bounding_box() == pytest.approx(before, abs=1)
    tom.click()
    expect(tab.locator("h1")).to_have_text("Tom")


def test_find_goes_to_its_match_and_opens_it(phone, research):
    visit(phone, research, "graph.html")
    phone.tap("#find")
    phone.keyboard.type("kraken")
    phone.keyboard.press("Enter")
    expect(phone.locator("#said")).to_contain_text("No page has that in its title")
    phone.fill("#find", "buoy 4")
    expect(phone.locator("#said")).to_contain_text("Enter opens Buoy 4. 11 pages match")
    phone.keyboard.press("ArrowDown")
    expect(phone.locator("#said a")).to_have_text(re.compile(r"Buoy 4\d"))
    phone.fill("#find", "CAFE")
    dot, stage = phone.locator(".chosen circle").bounding_box(), phone.locator("#graph").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert dot[start] + dot[size] / 2 == pytest.approx(stage[start] + stage[size] / 2, abs=2)
    phone.keyboard.press("Enter")
    expect(phone.locator("h1")).to_have_text("Café Øst")


def opened_by_taps(phone, every):
    """The titles of dots and labels, each with that of the page that a tap opens; None where it zooms in instead."""
    phone.evaluate("""navigation.onnavigate = (event) => {
      event.preventDefault();
      const leadsThere = (dot) => event.destination.url.endsWith(dot.href.baseVal);
      window.opened = [...document.querySelectorAll(".dot")].find(leadsThere).querySelector("title").textContent;
    }; addEventListener("click", (event) => event.isTrusted && (window.taps += 1)); window.taps = 0""")
    opened = []
    targets = [target for part in ("circle", "text") for target in phone.evaluate(CENTRES, part)[::every]]
    for count, (title, x, y) in enumerate(targets, 1):
        phone.evaluate("window.opened = null; document.getElementById('fit').click()")
        phone.touchscreen.tap(x + 1, y - 1)
        page = phone.evaluate(
            "async (count) => { while (taps < count) await new Promise(requestAnimationFrame); return opened; }", count
        )
        opened.append((title, page))
    return opened


def test_a_tap_on_the_graph_opens_the_page_under_the_finger_or_zooms_in_between_two(phone, person, research):
    visit(phone, person, "graph.html")
    titles, pages = zip(*opened_by_taps(phone, every=3), strict=True)
    assert pages == titles
    visit(phone, research, "graph.html")
    assert {page == title for title, page in opened_by_taps(phone, every=12) if page} == {True}
    visit(phone, research, "graph.html")
    scale = phone.get_attribute("#lines", "transform")
    before = [centre[1:] for centre in phone.evaluate(CENTRES, "circle")]
    closest = min(combinations(before, 2), key=lambda pair: math.dist(*pair))
    phone.touchscreen.tap(*map(fmean, zip(*closest, strict=True)))
    expect(phone.locator("#lines")).not_to_have_attribute("transform", scale)
    assert phone.url.endswith("graph.html")


def test_fingers_drag_and_pinch_the_graph_from_a_dot_without_opening_it(phone, person):
    visit(phone, person, "graph.html")
    session = phone.context.new_cdp_session(phone)

    def swipe(*stages):
        for kind, points in zip(("touchStart", "touchMove", "touchMove", "touchEnd"), (*stages, ()), strict=True):
            fingers = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(points)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        return [centre[1:] for centre in phone.evaluate(CENTRES, "circle")]

    x, y = phone.evaluate(CENTRES, "circle")[0][1:]
    dragged = swipe([(x, y)], [(x + 20, y + 20)], [(x + 30, y + 40)])
    assert dragged[0] == pytest.approx([x + 30, y + 40], abs=1)
    pinched = swipe(*([(195 - gap, 500), (195 + gap, 500)] for gap in (50, 75, 100)))
    assert math.dist(*pinched[:2]) == pytest.approx(2 * math.dist(*dragged[:2]), rel=0.05)
    assert phone.url.endswith("graph.html")


@pytest.mark.parametrize(
    ("site", "address"),
    [
        *(("person", f"{name}.html") for name in ("index", "pages/thinking", "graph")),
        *(("research", f"{name}.html") for name in ("index", "contents", "sources/articles/pilots-of-the-sound")),
        ("research", "search.html?q=moon"),
    ],
)
def test_axe_finds_nothing_in_either_scheme(tab, request, site, address):
    """With the size of targets, which axe leaves out unless asked."""
    visit(tab, request.getfixturevalue(site), address)
    tab.evaluate(AXE)
    for scheme, width in (("light", 1280), ("dark", 390)):
        tab.set_viewport_size({"width": width, "height": 800})
        tab.evaluate(f"document.documentElement.dataset.theme = '{scheme}'")
        tab.evaluate("document.querySelector('.cite a, .number')?.click()")  # What it leads to changes colour.
        options = {"preload": False, "resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
        faults = tab.evaluate("async (options) => (await axe.run(options)).violations", options)
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == [], scheme


def test_text_files_are_shown_as_utf_8_from_a_disk_and_from_a_plain_server(browser, person):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=person)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        with browser.new_page() as tab:
            for top in (person.as_uri(), f"http://127.0.0.1:{server.server_port}"):
                for address in ("llms.txt", "pages/relationships.json"):
                    tab.goto(f"{top}/{address}")
                    assert tab.evaluate("document.characterSet") == "UTF-8", tab.url
                    assert "Inés" in tab.text_content("pre")
        server.shutdown()


@pytest.mark.usefixtures("real_libraries")
def test_diagrams_and_formulas_are_drawn(tab, tmp_path):
    site = published(wiki_with(tmp_path, {"concepts/tides.md": DRAWINGS}))
    tab.goto((site / "pages/concepts/tides.html").as_uri())
    expect(tab.locator(".diagram svg .node")).to_have_count(2)
    expect(tab.locator(".diagram figcaption")).to_be_visible()
    expect(tab.locator(".diagram pre:visible")).to_have_text("not a diagram")
    expect(tab.locator(".katex-display .mfrac")).to_be_visible()
    expect(tab.locator(".formula code")).to_have_text("\\nonsense{")
    assert tab.evaluate("document.fonts.load('1em KaTeX_Main').then(fonts => fonts.length)")
    assert not re.search(r"<b>|href=", tab.inner_html("article"))


def test_without_the_libraries_they_can_be_read_as_typed(tab, tmp_path):
    site = published(wiki_with(tmp_path, {"concepts/tides.md": DRAWINGS}))
    tab.goto((site / "pages/concepts/tides.html").as_uri())
    expect(tab.locator(".diagram pre:visible").first).to_contain_text("Moon --> Tide")
    expect(tab.locator(".formula.display")).to_have_text("\\frac{2GMr}{d^3}")


def test_html_stays_text_everywhere_and_only_local_images_load(tab, tmp_path):
    html = "</title></script><img src=x onerror=alert(1)>"
    page = f"---\ntitle: '{html}'\ntags: ['{html}']\n---\n{html} ![far](https://example.org/a.png) ![[dot.png]]\n"
    site = published(wiki_with(tmp_path, {"concepts/a.md": page, "raw/assets/dot.png": PIXEL}), "--images")
    for address in ("index.html", "search.html?q=onerror", "graph.html", "pages/concepts/a.html"):
        tab.goto(f"{site.as_uri()}/{address}")
        expect(tab.locator("main")).to_contain_text(html)
    expect(tab.locator("img")).to_have_js_property("naturalWidth", 1)


def test_themes_and_a_phone(tab, tmp_path):
    wide = f"# {'Long' * 30}\n\n|{' column |' * 30}\n|{'-|' * 30}\n\n    {'code ' * 60}\n\n{'word' * 60}\n"
    site = published(wiki_with(tmp_path, {"concepts/wide.md": wide}), "--title", "A long name " * 8)
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.emulate_media(color_scheme="dark")
    for address in ("index.html", "contents.html", "search.html?q=word", "graph.html", "pages/concepts/wide.html"):
        tab.goto(f"{site.as_uri()}/{address}")
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360, address
    expect(tab.locator("body")).to_have_css("background-color", "rgb(22, 24, 28)")
    tab.click("#theme")
    tab.reload()
    expect(tab.locator("body")).to_have_css("background-color", "rgb(252, 251, 248)")
