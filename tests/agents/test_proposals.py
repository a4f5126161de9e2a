import pytest

from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault
from likeness.core.facts.entailment import MODEL
from likeness.core.usecases.wiki_proposals import UNCHECKED
from support.agents import in_process, over_stdio
from support.app import press, screen_text
from support.command import likeness
from support.entailment import without_entailment
from support.journeys import dataset_with
from support.wiki_pane import answer, in_pane, point_at
from support.wikis import LIGHTHOUSE, PILOTS, research_wiki, snapshot

WALKS = "Ada loves long walks along the canal."
CANDIDATE = "candidates/proposed-for-values"


@pytest.fixture
def ada(tmp_path):
    dataset = dataset_with(tmp_path)
    likeness("wiki", "build")
    return dataset


def id_of(agent, words):
    sources = agent.call("list_sources")["sources"]
    passages = (p for source in sources for p in agent.call("read_source", source=source["source"])["passages"])
    return next(passage["id"] for passage in passages if words in passage["text"])


def propose(agent, page, text=WALKS, words="long walks", **others):
    return agent.call(
        "propose_claims", page=page, claims=[{"text": text, "citations": [id_of(agent, words)], **others}]
    )


def by_mcp(*options):
    claims = likeness("wiki", "claims", "--json", *options).json["claims"]
    return [(claim["page"], claim["text"], claim["status"]) for claim in claims if claim["author"] == "mcp"]


def test_a_proposal_waits_apart_until_the_user_merges_it(ada):
    values = (ada.wiki / "values.md").read_bytes()
    with over_stdio("--allow-proposals") as agent:
        assert not agent.tools()["propose_claims"].annotations.read_only_hint
        result = propose(agent, "values")
        assert (result["candidate"], result["proposed"]) == (CANDIDATE, 1)
        assert propose(agent, "values")["already_proposed"] == 1
        assert (ada.wiki / "values.md").read_bytes() == values
        likeness("wiki", "build")
        assert by_mcp("--unreviewed") == [(CANDIDATE, WALKS, "unreviewed")]

        likeness(*result["review"].split("`")[-2].split()[1:])
        likeness("wiki", "build")
        assert by_mcp() == [("values", WALKS, "unreviewed")]
        likeness("lint")
        later = propose(agent, "values", "Ada puts a promise first", "promise", quote="KEEPING a promise")
        assert later["candidate"] == f"{CANDIDATE}-2"
    assert by_mcp("--page", later["candidate"])[0][1] == 'Ada puts a promise first: "keeping a promise"'


def test_what_the_user_turned_down_stays_away(ada):
    with in_process(ada, writable=True) as agent:
        propose(agent, "values")
        likeness("wiki", "discard", CANDIDATE)
        again = propose(agent, "values")
    assert (again["candidate"], again["already_decided"], by_mcp()) == (None, 1, [])


def test_proposals_get_a_models_checks(ada):
    with in_process(ada, writable=True) as agent:
        walks, bens = id_of(agent, "long walks"), id_of(agent, "What matters most")
        faulty = [
            ({"text": "Ada loves walks", "quote": "I love short walks"}, Fault.QUOTE),
            ({"text": "Ada loves long walks in Paris."}, Fault.NAME),
            ({"text": "Ada loves long walks <script>"}, Fault.MARKUP),
            ({"text": "Ada hates long walks."}, Fault.UNSUPPORTED),
            ({"text": "Ada's sister loves long walks", "quote": "long walks"}, Fault.UNSUPPORTED),
            ({"text": WALKS, "inferred": True}, Fault.ONE_MESSAGE),
            ({"text": "Ada asks what matters most.", "citations": [bens]}, Fault.OTHER_SPEAKER),
            ({"text": WALKS, "citations": [walks, "0" * 32]}, "no passage has"),
            ({"text": WALKS, "section": "See  Also"}, "section"),
        ]
        before = snapshot(ada.wiki)
        result = agent.call("propose_claims", page="walks", claims=[{"citations": [walks]} | c for c, _ in faulty])
        for refused, (_, reason) in zip(result["refused"], faulty, strict=True):
            assert reason in refused["reason"]
        claims = [{"text": WALKS, "citations": [walks]}]
        for page in ("../walks", "/walks", "_schema", "CLAUDE", ".likeness/walks", "_archive/walks", "ada@quill.org"):
            agent.refusal("propose_claims", page=page, claims=claims)
        assert snapshot(ada.wiki) == before


def test_an_inference_may_go_beyond_its_passages_but_not_against_them(ada):
    with in_process(ada, writable=True) as agent:
        cited = {"citations": [id_of(agent, "long walks"), id_of(agent, "greyhound")], "inferred": True}
        claims = [{"text": text} | cited for text in ("Ada walks her greyhound by the canal.", "Ada hates walking.")]
        result = agent.call("propose_claims", page="values", claims=claims)
    assert (result["proposed"], result["refused"]) == (1, [{"index": 1, "reason": Fault.UNSUPPORTED}])


def test_what_cannot_be_judged_is_refused_but_a_quote_needs_no_judge(ada, monkeypatch):
    without_entailment(monkeypatch)
    with in_process(ada, writable=True) as agent:
        assert propose(agent, "values")["refused"][0]["reason"] == f"{UNCHECKED} {ModelUnavailable(MODEL).message}"
        assert (
            propose(agent, "values", "Ada geht sehr gern und oft spazieren.")["refused"][0]["reason"]
            == Fault.NOT_ENGLISH
        )
        assert propose(agent, "values", "", quote="I love long walks")["proposed"] == 1


def test_a_new_page_of_a_research_wiki_is_a_candidate(tmp_path):
    base = research_wiki(tmp_path, LIGHTHOUSE, PILOTS).base
    text = "The lamp burned whale oil until 1871."
    with in_process(base, writable=True) as agent:
        assert propose(agent, "Lamp fuel", text, "whale oil")["candidate"] == "candidates/lamp-fuel"
        assert propose(agent, "lamp-fuel", "A new lens came from Paris.", "whale oil")["proposed"] == 1
        assert propose(agent, "vardby", "The pilots formed a guild in 1862.", "guild in")["proposed"] == 1
    likeness("wiki", "promote", "lamp-fuel", "--wiki", base)
    likeness("wiki", "merge", "proposed-for-vardby", "--into", "vardby", "--wiki", base)
    assert ("concepts/lamp-fuel", text, "unreviewed") in by_mcp("--wiki", base)
    assert by_mcp("--wiki", base, "--page", "vardby")
    likeness("lint", "--wiki", base)


def test_a_linked_candidates_folder_takes_nothing(ada, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (ada.wiki / "candidates").symlink_to(outside, target_is_directory=True)
    with in_process(ada, writable=True) as agent:
        claims = [{"text": WALKS, "citations": [id_of(agent, "long walks")]}]
        for page in ("values", "walks"):
            assert "outside the wiki" in agent.refusal("propose_claims", page=page, claims=claims)
    assert not list(outside.iterdir())


def test_the_wiki_pane_reviews_a_proposal(ada):
    with in_process(ada, writable=True) as agent:
        propose(agent, "values")
        propose(agent, "values", "Ada adopted a greyhound.", "greyhound")

    async def review(pilot):
        await point_at(pilot, "greyhound")
        assert "mcp" in screen_text(pilot.app)
        await press(pilot, "r")
        await point_at(pilot, "long walks")
        await press(pilot, "a", "m")
        await answer(pilot, "values")

    in_pane(review, ada, CANDIDATE)
    assert by_mcp() == [("values", WALKS, "accepted")]
