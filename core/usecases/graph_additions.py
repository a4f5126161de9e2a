"""Add what the reading missed: a fact, or a relation with whoever is new in it. `undo_correction` takes one back."""

from dataclasses import dataclass, replace

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.facts.fact import Fact
from likeness.core.facts.kinds import KINDS, PRIVATE_PAGE, TOPIC_HEADINGS
from likeness.core.facts.withholding import private_topic
from likeness.core.graph import adding
from likeness.core.graph.adding import NewFact, NewRelation
from likeness.core.graph.corrected import own_facts
from likeness.core.graph.edits import Correction, load_corrections
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.graph_corrections import correcting_graph
from likeness.core.usecases.wikis import page_meant
from likeness.core.wiki.persona_pages import KIND_PAGES, PAGES, VOICE
from likeness.core.wiki.wiki import persona_wiki

__all__ = [
    "Added",
    "NewFact",
    "NewRelation",
    "Offer",
    "add_fact",
    "add_relation",
    "filed",
    "find_added",
    "list_added",
    "propose_fact",
    "search_added",
]


@dataclass(frozen=True)
class KindOfFact:
    title: str
    meaning: str
    page: str


@dataclass(frozen=True)
class Offer:
    """A fact to start from, with the `quote` that it would cite. `pages` are those open to one that is not private.

    It `is_withheld` with its message, which may bind it to the private page, `bound_to`, whatever its kind.
    """

    fact: NewFact
    message: ClearedMessage | None
    quote: str
    kinds: dict[str, KindOfFact]
    pages: list[str]
    is_withheld: bool = False
    bound_to: str = ""


@dataclass(frozen=True)
class Added:
    """`number` is that of its correction."""

    number: int
    made_at: str
    fact: Fact

    @property
    def kind(self) -> str:
        return self.fact.kind if self.fact.kind in KINDS else "relation"

    @property
    def source(self) -> str:
        return f"message {self.fact.citations[0].message_id[:8]}" if self.fact.citations else "no citation"

    def as_record(self) -> dict[str, object]:
        fact = self.fact
        cited = [{"id": c.message_id, "timestamp": c.timestamp, "quote": c.quote} for c in fact.citations]
        told = {"text": fact.said, "kind": self.kind, "citations": cited}
        return {"number": self.number, "made_at": self.made_at} | told


def propose_fact(
    dataset: Dataset, settings: Settings, message_id: str = "", passage: str = "", sought: str = ""
) -> Work[Offer]:
    """It stores nothing. Of a long message or `passage`, it takes the sentence nearest to what was `sought`."""
    from likeness.core.graph.proposing import proposed_fact

    with Catalog(dataset) as catalog:
        fact, message, quote = NewFact("", "self"), None, ""
        if message_id:
            message = adding.message_meant(catalog, message_id)
            quote = cited = adding.supporting(message, passage, sought)
            fact = replace((yield from proposed_fact(catalog, settings, message, cited)), passage=passage)
        pages = dict.fromkeys([*KIND_PAGES.values(), *persona_wiki(catalog).pages()])
        is_withheld = bool(message and catalog.withholding.hides(message.id, quote))
        is_private = bool(message and private_topic(catalog.withholding, message.id, quote))
    kinds = {name: KindOfFact(own.heading or "Events", own.meaning, KIND_PAGES[name]) for name, own in KINDS.items()}
    open_pages = [page for page in pages if page not in (VOICE, PRIVATE_PAGE)]
    return Offer(fact, message, quote, kinds, open_pages, is_withheld, PRIVATE_PAGE * is_private)


def filed(dataset: Dataset, settings: Settings, new: NewFact, proposed: str = "self") -> Work[NewFact]:
    """With no kind or page chosen, a fact on health or money gets that private kind, and any other the `proposed`."""
    if new.kind or new.page or KINDS[proposed].is_private:
        return replace(new, kind=new.kind or proposed)
    return replace(new, kind=(yield from _private_kind_of(dataset, settings, new.text)) or proposed)


def _private_kind_of(dataset: Dataset, settings: Settings, text: str) -> Work[str]:
    """`health` or `money`, if the text tells of that. With no message to flag, only its kind keeps a fact private."""
    from likeness.core.embedding.models import ModelUnavailable
    from likeness.core.topics.sentence import topic_of

    with Catalog(dataset) as catalog:
        sentence = catalog.gate.clear(one_line(text.encode(errors="replace").decode()))
    try:
        topic = (yield from topic_of(sentence, settings)) if terms(sentence) else None
    except ModelUnavailable:
        return ""
    kind = TOPIC_HEADINGS[topic].lower() if topic else ""
    return kind if kind in KINDS else ""


def add_fact(dataset: Dataset, new: NewFact) -> Correction:
    """With no `page`, it goes on the one that holds its kind."""
    with correcting_graph(dataset) as catalog:
        page = new.page if new.page in ("", *PAGES) else page_meant(persona_wiki(catalog), new.page)
        if page == VOICE or persona_wiki(catalog).layout.is_system(page):
            raise BadInput(f"The page {page} holds no facts.", hint="Choose another page.")
        if page and new.kind in KINDS and KINDS[new.kind].is_private != (page == PRIVATE_PAGE):
            hint = "Choose another kind, or leave the page out."
            raise BadInput(f"Facts about health and money, and no others, go on the page {PRIVATE_PAGE}.", hint=hint)
        return adding.add_fact(catalog, replace(new, page=page))


def add_relation(dataset: Dataset, new: NewRelation) -> Correction:
    with correcting_graph(dataset) as catalog:
        return adding.add_relation(catalog, new)


def list_added(dataset: Dataset) -> list[Added]:
    """The facts and relations that stand, the oldest first."""
    with Catalog(dataset) as catalog:
        made = {correction.added.id: correction for correction in load_corrections(dataset) if correction.added}
        return [Added(made[fact.id].number, made[fact.id].made_at, fact) for fact in own_facts(catalog)]


def search_added(dataset: Dataset, query: str) -> list[Fact]:
    """`find_added`, as the owner sees it."""
    with Catalog(dataset) as catalog:
        return find_added(catalog, query)


def find_added(catalog: Catalog, query: str) -> list[Fact]:
    """What the user added and this catalog shows, if it has half of the query's words."""
    wanted = terms(query) - terms(catalog.persona_name)
    shared = [(len(wanted & terms(fact.said)), fact) for fact in own_facts(catalog)]
    return [fact for count, fact in sorted(shared, key=lambda pair: -pair[0]) if count and 2 * count >= len(wanted)]
