from dataclasses import replace

import pytest

from likeness.core.wiki import candidates, claim_review, history, versions
from likeness.core.wiki.changes import PageSpec, Proposal, apply, new_batch, plan
from likeness.core.wiki.contradictions import Conflict, add_contradictions, contradictions
from likeness.core.wiki.page_status import page_statuses, verify
from support.command import likeness
from support.datasets import chat, make_dataset
from support.wikis import build, change_on_disk, quoting, snapshot, wiki_of

SAID = ("I keep bees", "I draw maps", "I swim at dawn", "I love coffee", "I hate coffee")


@pytest.fixture
def wiki():
    with wiki_of(make_dataset(chat(*(f"Ada: {text}" for text in SAID)))) as wiki:
        yield wiki


@pytest.fixture
def lines(wiki):
    return [quoting(wiki, text, section="Days") for text in SAID[:3]]


def texts(wiki, page="identity"):
    return [claim.text.strip('"') for claim in wiki.claims([page])]


def test_a_build_with_nothing_new_changes_no_byte(wiki, lines):
    build(wiki, lines)
    before = snapshot(wiki.root)
    assert build(wiki, lines).revision is None
    assert snapshot(wiki.root) == before


def test_lines_and_sections_take_the_given_order(wiki, lines):
    build(wiki, lines[1:2])
    build(wiki, [quoting(wiki, "I love coffee", section="Tastes"), *lines])
    assert texts(wiki) == ["I love coffee", *SAID[:3]]
    assert [heading.title for heading in wiki.outline("identity")][1:4] == ["Content", "Tastes", "Days"]
    assert "| identity | 4 | 0 | 0 | 0 |" in wiki.read("_evidence").lines


def test_retiring_everything_leaves_the_page_as_it_started(wiki, lines):
    wiki.scaffold()
    empty = wiki.read("identity").text
    build(wiki, lines)
    assert "awaiting" not in wiki.read("identity").text
    assert build(wiki, []).retired == 3
    assert wiki.read("identity").text == empty


def test_what_the_user_wrote_edited_or_accepted_stays(wiki, lines):
    build(wiki, lines)
    change_on_disk(wiki, "identity", '- "I keep bees"', '- My own note\n- Since 2019: "I keep bees"')
    claim_review.accept_claims(wiki, [wiki.claims()[2].id])
    build(wiki, [])
    assert texts(wiki) == ["My own note", 'Since 2019: "I keep bees', "I draw maps"]
    build(wiki, lines)
    assert texts(wiki) == ["My own note", 'Since 2019: "I keep bees', "I draw maps", "I swim at dawn"]
    assert wiki.claims()[1].citations[0].quote == "I keep bees"


def test_what_the_user_rejected_or_deleted_never_returns(wiki, lines):
    measured = Proposal(page="voice", text="Writes 3 words at a time.", level="L3", key="length")
    build(wiki, [*lines, measured])
    bees, maps, _, length = wiki.claims()
    claim_review.reject_claims(wiki, [bees.id, length.id])
    change_on_disk(wiki, "identity", wiki.read("identity").lines[maps.line - 2] + "\n", "")
    reworded = [replace(lines[0], text="Apiarist", page="values"), replace(measured, text="Writes 4 words at a time.")]
    report = build(wiki, [*lines, *reworded])
    assert (report.added, report.withheld) == (0, 4)
    assert [claim.text for claim in wiki.claims()] == ['"I swim at dawn"']


def test_a_keyed_line_is_replaced_and_a_line_may_move_to_another_page(wiki, lines):
    measured = Proposal(page="voice", text="Writes 3 words.", level="L3", key="length")
    build(wiki, [measured, lines[0]])
    apply(wiki, plan(wiki, [replace(measured, text="Writes 4 words.")]))
    assert texts(wiki, "voice") == ["Writes 4 words."]
    build(wiki, [replace(lines[0], page="values")])
    assert (texts(wiki), texts(wiki, "values")) == ([], ["I keep bees"])


def test_a_page_from_another_editor_keeps_its_formatting(wiki, lines):
    own = "---\r\ntags:   [me]  # mine\r\n---\r\n# Me\r\n\r\n"
    own += "## Content\r\n\r\n* Mine,  spaced \r\n\r\n```dataview\r\nLIST\r\n```\r\n"
    wiki.path("identity").write_bytes(b"\xef\xbb\xbf" + own.encode())
    build(wiki, lines)
    data = wiki.path("identity").read_bytes()
    assert data.startswith(b"\xef\xbb\xbf" + own.encode())
    assert data.count(b"\n") == data.count(b"\r\n")
    assert len(texts(wiki)) == 4


def test_a_plan_is_decided_claim_by_claim(wiki, lines):
    proposed = plan(wiki, lines)
    assert snapshot(wiki.root) == {}
    bees, maps, swim = proposed.changes
    bees.decision, maps.decision, swim.edited = "accept", "reject", "Swims early"
    apply(wiki, proposed)
    assert [(c.text, c.level, c.author, c.status, len(c.citations)) for c in wiki.claims()] == [
        ('"I keep bees"', "L1", "rule", "accepted", 1),
        ("Swims early", "L2", "user", "accepted", 1),
    ]
    assert not plan(wiki, lines)


def test_a_line_edited_after_the_plan_was_made_is_not_retired(wiki, lines):
    build(wiki, lines)
    proposed = plan(wiki, [], retire=lambda claim: True)
    change_on_disk(wiki, "identity", '- "I draw', '- True: "I draw')
    assert apply(wiki, proposed).retired == 2
    assert texts(wiki) == ['True: "I draw maps']


def test_undo_takes_back_a_whole_build(wiki, lines):
    build(wiki, lines[:1])
    before, batch = snapshot(wiki.root, hidden=False), new_batch()
    build(wiki, lines[1:2], batch=batch)
    build(wiki, [*lines[1:], quoting(wiki, "I love coffee", page="coffee")], batch=batch)
    assert likeness("wiki", "undo", "--json").json["revisions"] == [3, 2]
    assert snapshot(wiki.root, hidden=False) == before
    assert wiki.claims()[0].author == "rule"
    assert build(wiki, lines).added == 2


def test_undo_keeps_what_the_user_did_since(wiki, lines):
    build(wiki, lines[:1])
    build(wiki, lines[1:])
    change_on_disk(wiki, "identity", '- "I swim', '- My own note\n- "I swim')
    claim_review.accept_claims(wiki, [wiki.claims()[2].id])
    versions.undo(wiki)
    assert texts(wiki) == ["I keep bees", "My own note", "I swim at dawn"]
    assert wiki.read("identity").text.count("]: chat") == 2
    assert [claim.author for claim in wiki.claims()] == ["rule", "user", "rule"]


def test_a_change_that_was_cut_short_is_finished_by_the_next(wiki, lines, monkeypatch):
    put_bytes = history.put_bytes

    def failing(path, data):
        if path.name == "identity.md":
            raise OSError("the power went")
        put_bytes(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="power"):  # noqa: PT012
        patch.setattr(history, "put_bytes", failing)
        build(wiki, lines)
    build(wiki, lines)
    assert [(claim.text.strip('"'), claim.author) for claim in wiki.claims()] == [(said, "rule") for said in SAID[:3]]


def test_history_diff_and_restore(wiki, lines):
    build(wiki, lines)
    built = wiki.read("identity").text
    wiki.save("identity", built.replace("### Days", "### Habits"))
    wiki.rename("identity", "me")
    listed = likeness("wiki", "history", "me", "--json").json["revisions"]
    assert [revision["action"] for revision in listed] == ["rename", "edit", "build"]
    assert "-### Days\n+### Habits" in likeness("wiki", "diff", "me", "--revision", 2).out
    likeness("wiki", "restore", "me", "--revision", 1)
    assert wiki.read("me").text == built
    likeness("wiki", "delete", "me")
    likeness("wiki", "restore", "me")
    assert wiki.read("me").text == built
    assert "history" in likeness("wiki", "diff", "--revision", 99, code=1).err


def test_a_new_page_is_a_candidate_until_it_is_promoted(wiki):
    about = [quoting(wiki, "I keep bees", page="bees")]
    build(wiki, about, pages=[PageSpec(name="bees", title="Bees", see_also=["identity"])])
    assert (candidates.candidates(wiki), wiki.claims()) == (["candidates/bees"], [])
    assert likeness("wiki", "promote", "bees", "--json").json == {"pages": ["bees"]}
    assert build(wiki, about).revision is None
    assert (texts(wiki, "bees"), wiki.claims()[0].status) == (["I keep bees"], "unreviewed")


def test_a_discarded_candidate_stays_away_until_it_is_recovered(wiki):
    about = [quoting(wiki, "I keep bees", page="bees"), quoting(wiki, "I draw maps", page="bees")]
    build(wiki, about[:1])
    likeness("wiki", "discard", "bees")
    assert build(wiki, about).withheld == 2
    likeness("wiki", "recover", "bees")
    build(wiki, about)
    assert texts(wiki, "candidates/bees") == ["I keep bees", "I draw maps"]


def test_a_merged_candidate_hands_over_its_lines_links_and_future(wiki):
    about = [quoting(wiki, "I keep bees", page="bees"), quoting(wiki, "I draw maps", page="bees")]
    build(wiki, about[:1])
    change_on_disk(wiki, "voice", "- [[thinking]]", "- [[bees|the hives]]")
    likeness("wiki", "merge", "bees", "--into", "values")
    assert "[[values|the hives]]" in wiki.read("voice").text
    build(wiki, about)
    assert sorted(texts(wiki, "values")) == ["I draw maps", "I keep bees"]
    assert {claim.author for claim in wiki.claims()} == {"rule"}
    assert candidates.candidates(wiki) == []


def test_a_link_in_a_claim_follows_a_rename_and_the_claim_stays_the_builds(wiki):
    linked = [quoting(wiki, "I keep bees", text="Unlike her voice", links={"voice": "voice"})]
    build(wiki, linked)
    wiki.rename("voice", "speech")
    assert "- Unlike her [[speech]]:" in wiki.read("identity").text
    assert build(wiki, linked).revision is None
    assert wiki.claims()[0].author == "rule"


def test_a_page_goes_from_draft_to_verified_and_back_when_it_changes(wiki, lines):
    def standing():
        return next(found for found in page_statuses(wiki) if found.page == "identity")

    build(wiki, lines[:1])
    weak = standing().confidence
    build(wiki, lines)
    assert (standing().state, standing().author) == ("draft", "rule")
    assert standing().confidence > weak
    likeness("wiki", "accept", "--page", "identity")
    assert standing().state == "reviewed"
    verify(wiki, "identity")
    pages = likeness("wiki", "pages", "--json").json["pages"]
    assert [page["page"] for page in pages if page["state"] == "verified"] == ["identity"]
    likeness("wiki", "edit", wiki.claims()[0].id, "--text", "Keeps bees")
    assert (standing().state, texts(wiki)[0]) == ("reviewed", "Keeps bees")


def test_a_contradiction_keeps_both_sides_until_it_is_resolved(wiki):
    conflict = Conflict("Coffee", quoting(wiki, "I love coffee"), quoting(wiki, "I hate coffee"))
    assert add_contradictions(wiki, [conflict, conflict]) == 1
    [found] = contradictions(wiki)
    assert [side.citations[0].quote for side in found.sides] == ["I love coffee", "I hate coffee"]
    assert not found.resolved
    resolved = likeness("wiki", "resolve", "coffee", "--why", "a joke", "--json").json
    assert (resolved["resolved"], resolved["resolution"], len(resolved["sides"])) == (True, "a joke", 2)
    assert "- Status: resolved (a joke)" in wiki.read("_contradictions").lines
    assert add_contradictions(wiki, [conflict]) == 0
