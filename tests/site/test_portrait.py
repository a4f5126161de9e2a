"""A persona's site: who the home page says that they are, and what each citation shows."""

import json

import pytest

from likeness.core.base.text import CONTROL_CHARACTERS
from likeness.core.facts.fact import cited
from likeness.core.site.citing import nearest_sentence, shared_words
from support.command import likeness
from support.datasets import add_source, chat, make_dataset, note
from support.graphs import add_told, says, tie
from support.sites import (
    EARLIER,
    HEARSAY,
    MARKUP,
    MOVE,
    NEW_JOB,
    TWINS,
    article,
    elements,
    go_on,
    holding,
    persona_site,
    portrait,
    record_of,
    text_of,
    words_of,
)
from support.topics import judge
from support.wikis import build, message_with, quoting, snapshot, wiki_of


def support_on(site, stem):
    """Each claim, with the words and the origin of each of its citations."""
    record = record_of(site, stem)
    notes = {note["number"]: (*note["quotes"], note["source"]) for note in record["citations"]}
    return {claim["text"]: [notes[number] for number in claim["citations"]] for claim in record["claims"]}


def test_quotes_are_shown_as_they_were_typed_and_every_citation_has_its_words(tmp_path):
    portrait(*EARLIER, kept=[HEARSAY])
    site = persona_site(tmp_path)
    assert f'"{MARKUP}"' in words_of(site, "pages/values.html").partition("Citations")[0]
    assert {tag for tag, _ in elements(article(site, "pages/values").partition("</ul>")[0])}.isdisjoint(
        {"em", "strong", "code", "s", "mark", "i"}
    )
    assert MARKUP in record_of(site, "pages/values")["claims"][0]["text"]
    assert support_on(site, "pages/relationships")["Zoë is Ada Quill's friend."] == [
        ("say hello to your friend Zoë from me", "ben, 2024-03-14 08:00, Ben")
    ]
    notes = [note for path in site.glob("pages/**/*.json") for note in json.loads(path.read_bytes())["citations"]]
    assert len(notes) > 10
    assert {len(note["quotes"]) for note in notes} == {1}
    assert [name for name, data in snapshot(site).items() if CONTROL_CHARACTERS.search(data.decode())] == []
    assert holding(site, "\\u001b") == holding(site, ": cited") == []


def test_claims_that_cite_one_message_each_show_their_own_words_and_the_persona_by_name(tmp_path):
    dataset = make_dataset([note("I draw maps. I keep bees. The gossip can wait. Tea is a comfort.")])
    add_source(dataset, chat("Me: you do love your sheds"), "phone")
    with wiki_of(judge(dataset)) as wiki:
        wiki.scaffold()
        build(wiki, [quoting(wiki, "I draw maps"), quoting(wiki, "I keep bees", text="A beekeeper.", level="L2")])
        own, other = (message_with(wiki, words).id[:8] for words in ("maps", "sheds"))
        wiki.save("values", f"# Values\n\n- Drinks tea [L2][^{own}]\n- Hums [L4][^{own}]\n- Builds [L3][^{other}]\n")
    site, origin = persona_site(tmp_path), "chat, 2024-05-19, Ada Quill"
    assert support_on(site, "pages/identity") == {
        '"I draw maps"': [("I draw maps", origin)],
        "A beekeeper.": [("I keep bees", origin)],
    }
    assert support_on(site, "pages/values") == {
        "Drinks tea": [("Tea is a comfort.", origin)],
        "Hums": [(origin,)],
        "Builds": [("you do love your sheds", "phone, 2024-03-14 08:00, someone else")],
    }
    assert holding(site, "gossip") == []


def test_a_message_that_tells_something_private_lends_only_the_words_of_the_claim(tmp_path):
    portrait(*EARLIER[:1], says("Ada: my sister Ines drove me to the oncologist", tie("Ines", "sister"), kind="health"))
    site = persona_site(tmp_path)
    assert support_on(site, "pages/relationships")["Ines is Ada Quill's sister."][0][0] == "… sister Ines …"
    assert holding(site, "oncologist") == []
    assert "private" not in words_of(site, "pages/overview.html")


@pytest.mark.parametrize("is_withheld", [False, True])
def test_a_former_home_or_job_is_not_shown_as_current_though_its_line_was_accepted(tmp_path, is_withheld):
    dataset = portrait(*EARLIER[:3])
    assert "Lives in Leeds Works at Marlow Press" in words_of(persona_site(tmp_path), "index.html")
    likeness("wiki", "accept", "--page", "overview")
    go_on(dataset, MOVE, NEW_JOB, **({"secret": "Hexham|Ferrow"} if is_withheld else {}))
    assert "Lives in [[places/leeds|Leeds]]" in (dataset.wiki / "overview.md").read_text(encoding="utf-8")
    assert "off the overview" in likeness("site", "--output", tmp_path / "site").err
    for address in ("index.html", "pages/overview.html"):
        shown = words_of(tmp_path / "site", address).partition("Linked from")[0]
        assert [words for words in ("Lives in Leeds", "Works at Marlow", "Gwen Boss") if words in shown] == []
        assert ("Lives in Hexham" in shown) != is_withheld


def test_the_home_page_has_what_the_user_added_and_nothing_that_they_keep_back(tmp_path):
    dataset = portrait(says(f"Ada: {TWINS}", tie("Inés", "sister")), *EARLIER[:1], name="Me")
    likeness("kg", "add", "Mia", "cousin")
    likeness("fact", "add", "Ada juggles.", "--kind", "interest")
    for name in ("overview", "identity", "places/leeds"):
        page = dataset.wiki / f"{name}.md"
        page.write_text("---\npublish: false\n---\n" + page.read_text(encoding="utf-8"), encoding="utf-8")
    site = persona_site(tmp_path)
    assert words_of(site, "index.html").startswith("Ada People Inés Sister Mia Cousin")
    assert "Leeds" not in text_of(site, "index.html")
    assert "Ada juggles. added by the owner, with no source" in words_of(site, "pages/interests.html")


def test_finding_the_words_of_a_claim_in_a_message():
    assert nearest_sentence("Paints boats", "It rained. I painted the boat! So.") == "I painted the boat!"
    assert shared_words("Has a dog", "the scan was clear") == ""


def test_a_relation_cites_a_message_that_tells_all_of_it_if_there_is_one(tmp_path):
    dataset = portrait(says("Ada: one for my old boss"), says("Ada: lunch"))
    with wiki_of(dataset) as wiki:
        earlier = message_with(wiki, "old boss")
    pieced = says(
        "Ada: Gwen lets me do a show", tie("Gwen", "boss", beside=cited(earlier, earlier.content)), kind="work"
    )
    judge(add_told(dataset, pieced, says("Ada: my boss Gwen is a saint", tie("Gwen", "boss")), label="later"))
    likeness("wiki", "build")
    (citations,) = support_on(persona_site(tmp_path), "pages/relationships").values()
    assert [quote for quote, _ in citations] == ["my boss Gwen is a saint"]
