"""Facts as search keys. The messages have none of the words that are searched for."""

import pytest

from likeness.core.base.progress import finish
from likeness.core.base.settings import Settings
from likeness.core.facts.fact import Fact, cited
from likeness.core.facts.store import Store
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.choices import with_mark
from likeness.core.privacy.decisions import load_decisions
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.privacy.review import find_message
from likeness.core.search.fact_search import find_facts
from likeness.core.search.index import Index
from likeness.core.search.query import Names, parse
from likeness.core.search.searcher import Searcher
from likeness.core.search.traits import digest
from likeness.core.usecases.deciding import apply_decisions
from likeness.core.usecases.search import open_search
from likeness.core.usecases.wiki_claims import reword_claim
from likeness.core.wiki.search_keys import key_facts, keyed_searcher
from likeness.core.wiki.wiki import persona_wiki
from support.command import likeness
from support.journeys import dataset_with, files_holding, message_id
from support.topics import judge

OBOE, JABS = "been at it with the reeds since I was nine", "four jabs a day now, worse luck"
LINES = ["Ben: morning", f"Ada: {OBOE}", "Ben: the bus is late", f"Ada: {JABS}", "Ben: oh no", "Ada: I like concerts"]
TOLD = {
    OBOE: ("interest", "Ada plays the oboe.", "Which instrument do you play?"),
    JABS: ("habit", "Ada injects insulin.", "Do you have diabetes?"),
}


@pytest.fixture
def dataset(tmp_path):
    dataset = dataset_with(tmp_path, LINES, read=False)
    with Catalog(dataset) as catalog:
        for words, (kind, text, question) in TOLD.items():
            message = catalog.get(message_id(dataset, words))
            told = {"text": text, "questions": (question,), "importance": 0.9, "author": "scripted"}
            Store(dataset).kept.add([Fact(id=kind, kind=kind, citations=(cited(message, message.content),), **told)])
    return dataset


def found(dataset, query):
    """By keyword, so that nothing but a key can lead to a message."""
    with finish(open_search(dataset, Settings(), embed=False)) as search:
        return [hit.text for hit in search.messages(query)]


def test_a_message_is_found_by_its_fact_and_by_a_question_that_it_answers(dataset):
    assert [found(dataset, query) for query in ("oboe", "instrument", "diabetes")] == [[OBOE], [OBOE], [JABS]]
    query = "Is Ada a musician?"
    assert likeness("search", query, "--json").json["results"][0]["content"] == OBOE
    with Catalog(dataset) as catalog, Searcher(catalog, Settings()) as without_keys:
        assert without_keys.search(query)[0].text != OBOE
        best, other = finish(find_facts(catalog, Settings(), query, key_facts(catalog)))
        assert (best.fact.text, best.closeness > other.closeness + 0.2) == ("Ada plays the oboe.", True)


def test_keys_follow_what_the_user_rejects_rewords_and_adds(dataset):
    likeness("wiki", "build")
    with Catalog(dataset) as catalog, keyed_searcher(catalog, Settings()) as open_all_along:
        claims = {claim.statement.rstrip("."): claim.id for claim in persona_wiki(catalog).claims()}
        assert open_all_along.search("insulin")
        likeness("wiki", "reject", claims["Ada injects insulin"])
        assert open_all_along.search("insulin") == []
    reword_claim(dataset, claims["Ada plays the oboe"], "Ada plays the bassoon.")
    likeness("fact", "add", "Ada commutes.", "--kind", "habit", "--message", message_id(dataset, "bus"))
    likeness("fact", "add", "Ada juggles.", "--kind", "interest")
    likeness("reindex", "--no-embed")
    wanted = {"oboe": [], "bassoon": [OBOE], "insulin": [], "commute": ["the bus is late"]}
    assert {query: found(dataset, query) for query in wanted} == wanted
    assert likeness("search", "juggling", "--json").json["facts"] == [{"text": "Ada juggles."}]


def test_what_is_withheld_leads_nowhere_in_what_leaves(dataset):
    """Not even to another message that its fact cites, or to its neighbours."""
    with Catalog(dataset) as catalog:
        both = [catalog.get(message_id(dataset, words)) for words in ("concerts", JABS)]
        citations = tuple(cited(message, message.content) for message in both)
        Store(dataset).kept.add([Fact(id="both", kind="self", text="Ada is stoical.", citations=citations, author="m")])
    judge(dataset, health="jabs")
    assert set(found(dataset, "stoical")) == {"I like concerts", JABS}
    with OutgoingCatalog(dataset) as catalog, keyed_searcher(catalog, Settings()) as searcher:
        assert [len(searcher.search(query)) for query in ("stoical", "insulin", "oboe")] == [0, 0, 1]
        assert searcher.candidates("jabs oh").signals["akin_nearby"].max() < 0.5
    assert set(found(dataset, "stoical")) == {"I like concerts", JABS}


@pytest.mark.parametrize("way", ["forget", "mask"])
def test_an_erased_messages_keys_leave_no_byte_and_the_others_stay(dataset, way):
    likeness("search", "diabetes")
    with Index(dataset) as index:
        before = dict(index.database.execute("SELECT digest, value FROM key_vectors"))
    if way == "forget":
        likeness("forget", "--text", "jabs", "--yes")
    else:
        with Catalog(dataset) as catalog:
            message = find_message(catalog, message_id(dataset, "jabs"))
        finish(apply_decisions(dataset, with_mark(load_decisions(dataset), dataset, message, "jabs")))
    stored = b"".join(path.read_bytes() for path in dataset.palace.glob("search-*"))
    assert [before[digest(text)] in stored for own in TOLD.values() for text in own[1:]] == [True, True, False, False]
    assert digest("insulin").to_bytes(8, "little", signed=True) not in stored
    assert files_holding(dataset.palace, "insulin") == []


def test_damaged_facts_cost_a_search_only_its_keys(dataset):
    Store(dataset).kept.parts()[0].write_text("{")
    with Catalog(dataset) as catalog, keyed_searcher(catalog, Settings()) as searcher:
        assert [hit.text for hit in searcher.search("reeds")] == [OBOE]
        assert "Searching without the facts" in searcher.notice


@pytest.mark.parametrize(
    ("query", "asked"),
    [
        ("Where does Ada live?", "Where does you live?"),
        ("Is Ada's job hard?", "Is your job hard?"),
        ("Ada wedding", "wedding"),
        ("Was macht Ada beruflich?", "Was macht beruflich?"),
        ("Was isst Ada gern?", "Was isst gern?"),
    ],
)
def test_an_english_question_is_put_to_the_speaker(query, asked):
    assert parse(query, Names({"Ada": set()})).asked.split() == asked.split()
