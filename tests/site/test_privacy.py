"""Nothing reaches a site but through the gate, and forgetting names the sites that it cannot reach."""

import pytest

from support.command import likeness
from support.datasets import add_source, chat, make_dataset
from support.sites import article, holding, published, record_of, wiki_with
from support.wikis import build, quoting, snapshot, wiki_of

PASSWORD = "Tr0ut" + "fisher77"


@pytest.fixture
def ada():
    dataset = make_dataset(
        chat(
            "Ben: How is the dentist treating you?",
            "Ada: I draw maps for a living. The gossip about Zebedee can wait.",
            f"Ada: The wifi password is {PASSWORD}",
        )
    )
    with wiki_of(dataset) as wiki:
        wiki.scaffold()
        build(wiki, [quoting(wiki, "I draw maps for a living")])
    return dataset


def test_a_persona_site_has_quotes_but_no_chats(ada, tmp_path):
    with wiki_of(ada) as wiki:
        wiki.save("values", f"# Values\n\n- She likes {PASSWORD} and ada@example.org.\n- Unfounded.[^0123abcd]\n")
        wiki.save("candidates/hunch", "# Hunch\n\n- Unproven.\n")
    site = tmp_path / "site"
    report = likeness("site", "--output", site, "--json").json
    assert (report["pages"], report["notes"][0].partition(":")[0]) == (7, "Withheld 1 line")
    assert record_of(site, "pages/identity")["citations"] == [
        {
            "number": 1,
            "source": "chat, 2024-03-14 08:01, Ada Quill",
            "quotes": ["I draw maps for a living"],
            "url": None,
        }
    ]
    values = record_of(site, "pages/values")
    assert values["claims"][0]["text"] == "She likes [PASSWORD] and [EMAIL]."
    for words in ("dentist", "Zebedee", PASSWORD, "ada@", "Unproven", "Unfounded", "hunch"):
        assert holding(site, words) == []


def test_the_private_page_stays_off_the_site_until_it_is_asked_for(tmp_path):
    ill = "Ada: I was diagnosed with diabetes last year and I take insulin every day."
    dataset, site = make_dataset(chat("Ada: I work as a bookbinder at Marlow Press.", ill)), tmp_path / "site"
    likeness("wiki", "build")
    likeness("site", "--output", site)
    page = dataset.wiki / "private.md"
    assert "diabetes" in page.read_text(encoding="utf-8")
    assert holding(site, "diabetes") == []
    page.write_text("---\npublish: true\n---\n" + page.read_text(encoding="utf-8"), encoding="utf-8")
    add_source(dataset, chat("Ada: My doctor says that I have asthma too.", start="2024-05-01T08:00:00"), "later")
    likeness("wiki", "build")
    likeness("site", "--output", site)
    assert holding(site, "asthma") == holding(site, "diabetes") == []
    likeness("pii", "decide", "keep", "--topic", "health")
    likeness("site", "--output", site)
    assert "asthma" in record_of(site, "pages/private")["text"]


def test_the_users_own_pattern_is_masked_in_file_names_and_links(ada, tmp_path):
    likeness("pii", "rule", "--word", "Orla Finch", "--yes")
    with wiki_of(ada) as wiki:
        wiki.save("people/orla-finch", "A neighbour.\n")
        wiki.save("values", "---\ntags: [orla-finch]\n---\n# Values\n\nAsk [[orla-finch]] or [[orla_finch_notes]].\n")
    site = tmp_path / "site"
    likeness("site", "--output", site, "--title", "For Orla Finch")
    assert holding(site, "orla") == []
    assert record_of(site, "pages/values")["links"] == ["pages/people/private.html"]


@pytest.mark.parametrize(
    "files",
    [
        {"concepts/a.md": "Write to quill@example.org."},
        {"concepts/a.md": "Write to quill\\@example.org, quill&#64;example.org or **quill**@example.org."},
        {"concepts/a.md": "[Write](mailto:quill%40example.org) or [so](https://example.org/?to=quill%40example.org)"},
        {"concepts/a.md": "```mermaid\ngraph LR\nA[quill@example.org]\n```\n\n![quill@example.org](a.png)"},
        {"concepts/a.md": "## quill@example.org\n\n[[a#quill@example.org]] So.[^1]\n\n[^1]: quill@example.org"},
        {"concepts/a.md": "---\ntags: [quill@example.org]\nsummary: quill@example.org\nowner: quill\n---\nSo."},
        {"concepts/quill-example-org.md": "---\ntitle: quill@example.org\n---\nSo."},
        {"quill@example.org/quill@example.org.md": "So.", "concepts/a.md": "See [[quill@example.org]]."},
        {"concepts/a.md": "So.", "raw/articles/quill@example.org.md": "From quill@example.org."},
        {"concepts/a.md": "Try Quill77!x there.", "raw/articles/b.md": "The password is Quill77!x"},
        {"concepts/a.md": "Shown. %%A note on\nquill%% <!-- [[quill]] -->"},
    ],
)
def test_no_file_holds_what_is_private(tmp_path, files):
    assert holding(published(wiki_with(tmp_path, files)), "quill") == []


def test_a_mask_leaves_the_links_and_the_claims_around_it_in_place(tmp_path):
    key = "\n".join(f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))
    key = key.replace("\n", "\n" + "MIIEow4Qz8" * 6 + "\n")
    page = f"{key}\n\n- Ask ann\\@example.org about [[b]] [L2]\n- Last of all [L3]\n"
    site = published(wiki_with(tmp_path, {"concepts/a.md": page, "concepts/b.md": "# Bay\n"}))
    assert holding(site, "MIIEow4Qz8") == []
    assert '<a href="b.html">Bay</a>' in article(site, "pages/concepts/a")
    claims = [(claim["level"], claim["text"]) for claim in record_of(site, "pages/concepts/a")["claims"]]
    assert claims[-2:] == [("L2", "Ask [EMAIL] about b"), ("L3", "Last of all")]


def test_forgetting_lists_the_sites_and_publishing_again_clears_them(ada, tmp_path):
    site, named = tmp_path / "site", tmp_path / "maps"
    for output in (site, site, named):
        likeness("site", "--output", output)
    report = likeness("forget", "--text", "maps", "--yes", "--json").json
    assert report["out_of_reach"].count(f"a published site, {site}") == 1
    assert report["left_in"] == []
    assert b"maps" not in snapshot(ada.exports)[".copies.json"]
    assert holding(site, "draw maps")
    likeness("site", "--output", site)
    assert holding(site, "draw maps") == []
