"""What a site holds, for each kind of wiki."""

import hashlib
import json
from urllib.parse import unquote, urlsplit
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from likeness.core.site import machine_files
from support.command import likeness
from support.sites import PIXEL, article, elements, holding, published, record_of, text_of, wiki_with, words_of
from support.wikis import LIGHTHOUSE, PILOTS, research_wiki, snapshot, write_files


def test_every_page_has_its_siblings_and_every_link_arrives(tmp_path):
    site = published(research_wiki(tmp_path, LIGHTHOUSE, PILOTS).base)
    pages = list(site.rglob("*.html"))
    assert len(pages) > 8
    for page in pages:
        assert page.with_suffix(".txt").read_bytes().strip()
        assert json.loads(page.with_suffix(".json").read_bytes())
        for _, attributes in elements(page.read_text(encoding="utf-8")):
            address = urlsplit(attributes.get("href") or attributes.get("src") or attributes.get("action") or "")
            target = page.parent / unquote(address.path) if address.path else page
            assert address.scheme == "data" or target.is_file(), (page, address)
            assert not address.fragment or f'id="{address.fragment}"' in target.read_text(encoding="utf-8")
    files = snapshot(site)
    listed = json.loads(files.pop("manifest.json"))["files"]
    assert listed == {n: {"sha256": hashlib.sha256(d).hexdigest(), "bytes": len(d)} for n, d in files.items()}


def test_what_programs_read(tmp_path):
    site = published(research_wiki(tmp_path, LIGHTHOUSE, PILOTS).base, "--base-url", "https://example.org/w")
    url, record = "https://example.org/w/pages/entities/vardby.html", record_of(site, "pages/entities/vardby")
    claim = next(claim for claim in record["claims"] if "formed a guild" in claim["text"])
    (citation,) = (note for note in record["citations"] if note["number"] in claim["citations"])
    assert (claim["level"], claim["author"], record["url"]) == ("L1", "rule", url)
    assert citation["url"].startswith("https://example.org/w/sources/articles/pilots-of-the-sound.html#p")
    assert citation["quotes"][0] in text_of(site, "sources/articles/pilots-of-the-sound.txt")
    assert url in record_of(site, "pages/entities/marta-lindqvist")["backlinks"]
    assert url in [link.text for link in ElementTree.parse(site / "feed.xml").iterfind("channel/item/link")]
    assert url in [place.text for place in ElementTree.parse(site / "sitemap.xml").iterfind("*/{*}loc")]
    nodes = {node["@id"]: node for node in json.loads(text_of(site, "graph.jsonld"))["@graph"]}
    assert nodes[url]["mentions"]
    assert all(link["@id"] in nodes for link in nodes[url]["mentions"] + nodes[url]["citation"])
    assert f"[Vardby]({url.removesuffix('html')}txt)" in text_of(site, "llms.txt")
    assert text_of(site, "pages/entities/vardby.txt") in text_of(site, "llms-full.txt")
    assert "Sitemap: https://example.org/w/sitemap.xml" in text_of(site, "robots.txt")
    assert holding(site, tmp_path.name) == []


@pytest.mark.parametrize(
    ("pages", "raw", "marker"),
    [("", "raw/articles", "SCHEMA.md"), ("wiki/", "sources", "wiki/log.md"), ("wiki/", "raw/sessions", "wiki/log.md")],
)
def test_each_layout_is_published_without_its_drafts_and_left_unchanged(tmp_path, pages, raw, marker):
    left_out = ("candidates/idea", "_archive/old", "MEMORY", "CLAUDE")
    files = {f"{pages}{name}.md": "# Unready\n\nUnready words about [[tide]].\n" for name in left_out} | {
        marker: "# Unready\n",
        f"{pages}index.md": "# Index\n",
        f"{pages}overview.md": "# Overview\n\nStart at [[tide]].\n",
        f"{pages}concepts/own.md": "---\npublish: false\ntags: [broken\n---\n# Unready\n",
        f"{pages}concepts/tide.md": f"---\nsources: [{raw}/talk.md]\n---\n# Tide\n\nSee [[idea]] and [[own]].\n",
        f"{raw}/talk.md": "---\nexternal_path: /unready\n---\nThe water rises.\n",
        f"{raw}/scan.pdf": b"%PDF unready",
    }
    wiki = write_files(tmp_path / "notes", files)
    before, site = snapshot(wiki), published(wiki)
    assert snapshot(wiki) == before
    assert holding(site, "unready") == []
    record = record_of(site, "pages/concepts/tide")
    assert (record["text"], record["backlinks"]) == ("See idea and own.", ["pages/overview.html"])
    assert "The water rises." in text_of(site, *record["links"])
    assert holding(published(wiki, "--no-sources"), "water rises") == []


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[b]]", '<a href="b.html">Bay</a>'),
        ("[[b#Low water|ebb]]", '<a href="b.html#h-low-water">ebb</a>'),
        ("[ebb](b.md#Low%20water)", '<a href="b.html#h-low-water">ebb</a>'),
        ("| a |\n|-|\n| [[b\\|ebb]] |", '<td><a href="b.html">ebb</a></td>'),
        ("[[index]]", 'href="../../contents.html"'),
        ("[[nowhere]]", '<span class="unlinked">nowhere</span>'),
        ("[up](../../../outside.txt)", '<span class="unlinked">up</span>'),
        ("`[[b]] %%kept%%` and [^a-z]", "<code>[[b]] %%kept%%</code> and [^a-z]"),
        ("```dataview\nLIST %% a %% <!-- b -->\n```", "LIST %% a %% &lt;!-- b --&gt;"),
        ("one %%hidden%%two <!-- hidden\n\nhidden --> three", "<p>one two</p>\n<p>three</p>"),
        ("From $5 to $10", "From $5 to $10"),
        ("$a_1 < b_1$", '<span class="formula"><code>a_1 &lt; b_1</code></span>'),
        ("<script>alert(1)</script>", "&lt;script&gt;alert(1)&lt;/script&gt;"),
        ("[a](JavaScript:alert(1)) [b](data:text/html,x)", "[a](JavaScript:alert(1)) [b](data:text/html,x)"),
        ("[a](java&#9;script:alert(1))", '<span class="unlinked">a</span>'),
        ("![map](https://example.org/m.png)", 'rel="noreferrer">[image: map]</a>'),
        ("![[dot.png|40]]", "[image: dot.png]"),
        ("See https://example.org/a.", '<a href="https://example.org/a"'),
        ("- [x] done ^block-1", "<li>☑ done</li>"),
        ("> [!tip]\n> Wait.", '<blockquote class="callout">\n<p><strong>Tip</strong>'),
        ("So.[^why]\n\n[^why]: Because.[^why]", '<a href="#note-1" id="cited-1" aria-label="Citation 1">1</a>'),
    ],
)
def test_markdown(tmp_path, markdown, html):
    files = {"concepts/a.md": f"# A\n\n{markdown}\n", "concepts/b.md": "# Bay\n", "raw/assets/dot.png": PIXEL}
    site = published(wiki_with(tmp_path, files))
    assert html in article(site, "pages/concepts/a")
    assert not list(site.rglob("*.png"))


PIECES = [
    *("[[", "]]", "[", "]", "(", ")", "!", "|", "#", "\\", "`", "```", "$", "$$", "%%", "<!--", "-->", "<i>", '"'),
    *(
        "\n",
        "\n\n",
        " ",
        "- ",
        "> ",
        "a",
        "[^1]",
        "[^1]:",
        "[^²]",
        "[L1]",
        "==",
        "*",
        "javascript:x",
        "\0",
        "\x1b",
        "---",
    ),
]


@settings(max_examples=15)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), min_size=8, max_size=8))
def test_any_text_makes_a_harmless_page(tmp_path_factory, texts):
    files = {
        f"concepts/{name}.md": f"Some words to start with.\n\n{text}"
        for name, text in zip("abcdefgh", texts, strict=True)
    }
    site = published(wiki_with(tmp_path_factory.mktemp("any"), files))
    assert len(ElementTree.parse(site / "feed.xml").findall("channel/item")) == len(texts)
    for name in "abcdefgh":
        for tag, attributes in elements(article(site, f"pages/concepts/{name}")):
            assert tag != "i"
            assert ":" not in attributes.get("href", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_page_saved_on_windows_gives_the_same_site(tmp_path, encoding):
    page = "---\ntitle: Café\nupdated: 2024-01-02\n---\nOne.[^a]\n\n- two\n\n[^a]: Three.\n"
    clean = published(wiki_with(tmp_path / "1", {"concepts/a.md": page}))
    other = published(wiki_with(tmp_path / "2", {"concepts/a.md": page.replace("\n", "\r\n").encode(encoding)}))
    assert snapshot(other) == snapshot(clean)


def test_names_that_would_clash_get_addresses_of_their_own(tmp_path):
    names = ("C++", "C", "+++", "潮")
    site = published(wiki_with(tmp_path, {f"concepts/{n}.md": f"About {n}.\n" for n in names}))
    assert sorted(page.stem for page in site.glob("pages/concepts/*.html")) == ["c", "c-2", "page", "潮"]


def test_the_full_text_stops_at_its_limit_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(machine_files, "FULL_TEXT_BYTES", 1000)
    site = published(wiki_with(tmp_path, {f"concepts/{name}.md": "word " * 120 for name in "abc"}))
    assert text_of(site, "llms-full.txt").count("word") == 120
    assert "2 pages did not fit" in text_of(site, "llms-full.txt")


@pytest.mark.parametrize(
    ("files", "title"),
    [
        ({}, "Notes"),
        ({"SCHEMA.md": "# Schema\n\n## Domain\n\nTides of the *North* Sea. And more.\n"}, "Tides of the North Sea"),
        ({"SCHEMA.md": "# Schema\n\n## Domain\n\n[What this wiki covers]\n", "index.md": "# Wiki Index\n"}, "Notes"),
        ({"SCHEMA.md": "---\npublish: false\n---\n## Domain\n\nTides\n"}, "Notes"),
        ({"index.md": "# Index: Tide tables\n"}, "Tide tables"),
        ({"overview.md": "# Tides for ann@example.org\n\nHigh and low.\n"}, "Tides for [EMAIL]"),
    ],
)
def test_a_research_site_is_named_for_its_subject(tmp_path, files, title):
    site = published(wiki_with(tmp_path, {"concepts/a.md": "So."} | files))
    assert words_of(site, "index.html").startswith(f"{title} ")
    assert ("High and low." in words_of(site, "index.html")) == ("overview.md" in files)


def test_summaries_are_whole_sentences(tmp_path):
    long = "The water rises " + "and falls " * 30 + "all day."
    pages = {"a": f"---\nsummary: {long} So.\n---\nOther.", "b": f"{long} More.", "c": f"One. Two. {long}"}
    site = published(wiki_with(tmp_path, {f"concepts/{name}.md": text for name, text in pages.items()}))
    assert [page["summary"] for page in record_of(site, "index")["pages"]] == [f"{long} So.", long, "One. Two."]
    assert long in words_of(site, "index.html")


def test_the_language_is_that_of_the_text_unless_it_is_given(tmp_path):
    wiki = wiki_with(tmp_path, {"concepts/a.md": "Das Wasser steigt zweimal am Tag, und der Mond ist schuld daran."})
    assert '<html lang="de">' in text_of(published(wiki), "search.html")
    assert '<html lang="de-CH">' in text_of(published(wiki, "--lang", "de-CH"), "index.html")
    assert "language" in likeness("site", "--wiki", wiki, "--output", tmp_path / "x", "--lang", "German", code=1).err


def test_a_control_character_hides_nothing_from_the_gate(tmp_path):
    site = published(wiki_with(tmp_path, {"concepts/a.md": "# A\x07\n\nWrite to quill@\x1bexample.org.\n"}))
    assert words_of(site, "pages/concepts/a.html").endswith("Write to [EMAIL].")
