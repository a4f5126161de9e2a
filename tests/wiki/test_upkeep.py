import json

import pytest

from likeness.core.base.library import open_dataset
from likeness.core.privacy.decisions import Decisions, Pattern, save_decisions
from likeness.core.privacy.erasure import Erasure
from likeness.core.sources.store import delete_source, list_sources
from likeness.core.wiki import candidates, claim_review, drafts, erasing, upkeep, versions
from likeness.core.wiki.changes import PageSpec, Proposal
from likeness.core.wiki.claims import cite
from likeness.core.wiki.contradictions import Conflict, add_contradictions, contradictions
from likeness.core.wiki.lint.linting import lint
from support.datasets import add_source, chat, make_dataset, sync
from support.wikis import build, change_on_disk, message_with, quoting, snapshot, wiki_of

NAME = "Zorvath Quill"
TRUST = f"My brother {NAME} is the person I trust most"


@pytest.fixture
def erasure():
    """A wiki in which one message, alone in its source, has spread to every place that can hold text."""
    dataset = make_dataset(chat("Ada: I keep bees", "Ada: I am an only child"))
    add_source(dataset, chat(f"Ada: {TRUST}", conversation="family"), "family")
    with wiki_of(dataset) as wiki:
        trust, bees = message_with(wiki, "trust"), message_with(wiki, "bees")
        both = [cite(bees, "I keep bees"), cite(trust, "I trust most")]
        proposals = [
            quoting(wiki, "I keep bees", section="Days"),
            quoting(wiki, TRUST, section=f"About {NAME}"),
            quoting(wiki, "the person I trust most", page="values", extras={"who": NAME}),
            quoting(wiki, TRUST, page="zorvath-quill", text="Family"),
            quoting(wiki, f"{NAME} is", page="zorvath-quill-stories"),
            Proposal(page="thinking", text="Cares for things.", level="L2", citations=both),
        ]
        specs = [PageSpec(name="zorvath-quill", title=NAME), PageSpec(name="voice", see_also=["zorvath-quill"])]
        build(wiki, proposals, pages=specs)
        (wiki.state / "notes.json").write_text(json.dumps({NAME: 1, "seen": [TRUST]}))
        candidates.archive(wiki, "candidates/zorvath-quill-stories")
        add_contradictions(wiki, [Conflict("Siblings", quoting(wiki, TRUST), quoting(wiki, "I am an only child"))])
        wiki.save(
            "timeline", wiki.read("timeline").text.replace("(awaiting KG data)", f"- Met **{NAME}** at noon\n- Slept")
        )
        change_on_disk(wiki, "values", '- "the person', '- Still true: "the person')
        drafts.keep_draft(wiki, "candidates/zorvath-quill", f"{NAME}\nand more", wiki.read("values").text)
        wiki.path("other").write_bytes(f"Call {NAME}\n".encode("utf-16"))
        return Erasure(frozenset([trust.id]), (TRUST, NAME))


def remove_family():
    dataset = open_dataset()
    delete_source(dataset, next(entry for entry in list_sources(dataset) if entry.label == "family"))
    sync(dataset)
    return dataset


def test_affected_tells_generated_claims_from_the_users_lines(erasure):
    with wiki_of(open_dataset()) as wiki:
        before = snapshot(wiki.root)
        found = erasing.affected(wiki.evidence, erasure)
        assert snapshot(wiki.root) == before
    assert len(found.generated) == 5
    assert [claim.page for claim in found.user_lines] == ["values", "timeline", "other"]


@pytest.mark.parametrize("keep", [True, False])
def test_scrub_leaves_no_byte_anywhere(erasure, keep):
    with wiki_of(remove_family()) as wiki:
        erasing.scrub(wiki.evidence, erasure, keep_user_lines=keep)
        names = [str(path) for path in wiki.root.rglob("*")]
        everything = (" ".join(names).encode() + b"".join(snapshot(wiki.root).values())).lower().replace(b"\0", b"")
        for trace in ("zorvath", "trust most", *erasure.message_ids):
            assert trace.encode() not in everything
        kept = ['Still true: "[REMOVED]"', "Met [REMOVED] at noon", "Call [REMOVED]"] if keep else []
        assert sorted(claim.text for claim in wiki.claims()) == sorted(
            ['"I keep bees"', "Cares for things.", "Slept", *kept]
        )
        assert [len(claim.citations) for claim in wiki.claims(["thinking"])] == [1]
        assert contradictions(wiki) == []
        assert lint(wiki).of("error") == []
        assert "and more" in drafts.drafts(wiki)[0].text
        assert json.loads((wiki.state / "notes.json").read_text()) == {"seen": ["[REMOVED]"]}
        versions.undo(wiki, 1)
        assert b"orvath" not in b"".join(snapshot(wiki.root).values())


def test_a_claim_whose_message_gained_a_mask_is_quoted_anew(erasure):
    dataset = open_dataset()
    save_decisions(dataset, Decisions(patterns=[Pattern(text=NAME)]))
    sync(dataset)
    with wiki_of(dataset) as wiki:
        claim_review.accept_claims(wiki, [wiki.claims()[1].id])
        erasing.scrub(wiki.evidence, Erasure(erasure.message_ids, (NAME,)), keep_user_lines=True)
        masked = wiki.claims()[1]
        assert masked.quote == masked.citations[0].quote == "My brother [PRIVATE] is the person I trust most"
        assert (masked.author, masked.status) == ("rule", "accepted")
        assert wiki.claims(["values"])[0].text == 'Still true: "the person I trust most"'
        assert b"orvath" not in b"".join(snapshot(wiki.root).values())
        assert lint(wiki).of("error") == []


def test_refresh_retires_generated_claims_and_leaves_the_users(erasure):
    with wiki_of(remove_family()) as wiki:
        assert erasing.refresh(wiki.evidence).retired == 4
        assert [claim.page for claim in wiki.claims() if claim.author == "rule"] == ["identity", "thinking"]
        assert not wiki.claims(["values"])[0].citations[0].found
        assert [problem.harmless for problem in upkeep.WikiStore().check(wiki.evidence)] == [True]
        before = snapshot(wiki.root)
        erasing.refresh(wiki.evidence)
        assert snapshot(wiki.root) == before
        assert upkeep.page_count(wiki.evidence.dataset) == 12


def test_a_damaged_ledger_is_a_problem():
    with wiki_of(make_dataset(chat("Ada: I keep bees"))) as wiki:
        build(wiki, [quoting(wiki, "I keep bees")])
        assert upkeep.WikiStore().check(wiki.evidence) == []
        wiki.authorship_path.write_text("{")
        assert [problem.harmless for problem in upkeep.WikiStore().check(wiki.evidence)] == [False]
