"""A dataset at a glance, with the one step that makes sense next."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.halls import Hall
from likeness.core.base.message import PERSONA
from likeness.core.base.text import counted
from likeness.core.export.history import ExportRow, list_exports
from likeness.core.graph import upkeep as graph
from likeness.core.privacy.address_books import load_contacts
from likeness.core.privacy.catalog import Catalog, Source
from likeness.core.privacy.topic_records import count_unjudged
from likeness.core.search.upkeep import embedded_messages
from likeness.core.wiki.build.freshness import is_behind
from likeness.core.wiki.upkeep import page_count
from likeness.core.wiki.wiki import persona_wiki

HALLS: tuple[Hall, ...] = ("facts", "events", "preferences", "discoveries", "voice")
EXPORT_STATES = {"current": "up to date", "stale": "out of date", "exposed": "holds hidden text"}

if TYPE_CHECKING:
    from likeness.core.usecases.contacts import BookSummary


@dataclass(frozen=True)
class Step:
    name: str
    advice: str
    command: str


@dataclass(frozen=True)
class Overview:
    """`total_messages` are all that are stored; `visible_messages` leaves out the dropped and the superseded."""

    slug: str
    name: str
    path: str
    sources: int
    total_messages: int
    visible_messages: int
    assistant_turns: int
    embedded_messages: int
    pending_flags: int
    pending_topics: int
    unjudged_messages: int
    kg_entities: int
    kg_relationships: int
    wiki_pages: int
    wiki_claims: int
    unreviewed_claims: int
    halls: dict[str, int]
    months: dict[str, int]
    imports: list[Source]
    last_export: ExportRow | None
    next_step: Step
    address_books: "list[BookSummary]" = field(default_factory=list)

    def rows(self) -> list[tuple[str, str]]:
        unreviewed = f", {self.unreviewed_claims:,} to review" if self.unreviewed_claims else ""
        last = self.last_export
        unjudged = f", {self.unjudged_messages:,} not checked" if self.unjudged_messages else ""
        return [
            ("Messages", f"{self.total_messages:,} in {counted(self.sources, 'source')}"),
            ("Their own", counted(self.assistant_turns, "message")),
            ("Search", f"{self.embedded_messages:,} can be found by meaning"),
            ("Private", f"{counted(self.pending_flags, 'detail')} to review"),
            ("Sensitive", f"{self.pending_topics:,} to review{unjudged}"),
            (
                "Graph",
                f"{counted(self.kg_entities, 'name')}, {counted(self.kg_relationships, 'relation')}",
            ),
            ("Wiki", f"{counted(self.wiki_claims, 'claim')}{unreviewed}"),
            ("Export", f"{last.version}, {EXPORT_STATES.get(last.state, last.state)}" if last else "none yet"),
        ]


def _address_books(dataset: Dataset) -> "list[BookSummary]":
    """What matches them to speakers loads late."""
    if not load_contacts(dataset).books:
        return []
    from likeness.core.usecases.contacts import list_address_books

    return list_address_books(dataset)


def overview(dataset: Dataset) -> Overview:
    with Catalog(dataset) as catalog:
        sources, halls, pending = catalog.whole_sources(), catalog.count_by("hall"), catalog.pending_flags()
        claims, exports = persona_wiki(catalog).claims(), list_exports(catalog)
        entities, relations = graph.counts(dataset)
        topics = catalog.topics.count("pending").total()
        return Overview(
            slug=dataset.slug,
            name=dataset.manifest().name,
            path=str(dataset.path),
            sources=len(sources),
            total_messages=sum(source.messages for source in sources),
            visible_messages=halls.total(),
            assistant_turns=catalog.count(PERSONA),
            embedded_messages=embedded_messages(catalog),
            pending_flags=pending,
            pending_topics=topics,
            unjudged_messages=count_unjudged(catalog),
            kg_entities=entities,
            kg_relationships=relations,
            wiki_pages=page_count(dataset),
            wiki_claims=len(claims),
            unreviewed_claims=sum(claim.waits and claim.author != "rule" for claim in claims),
            halls={hall: halls[hall] for hall in HALLS},
            months=dict(catalog.count_by("month")),
            imports=sources,
            address_books=_address_books(dataset),
            last_export=exports[-1] if exports else None,
            next_step=_next_step(bool(sources), pending, topics, not is_behind(catalog), exports),
        )


def _next_step(has_sources: bool, pending: int, topics: int, wiki_is_current: bool, exports: list[ExportRow]) -> Step:
    if not has_sources:
        return Step("ingest", "Import a chat export or some writings.", "likeness ingest --source PATH")
    if exposed := next((row.version for row in exports if row.state == "exposed"), None):
        return Step("withdraw", f"Withdraw {exposed}: it holds masked text.", f"likeness export withdraw {exposed}")
    if pending:
        return Step("review", f"Decide on {counted(pending, 'private detail')}.", "likeness pii list")
    if topics:
        return Step("topics", f"Review {counted(topics, 'sensitive message')}.", "likeness pii topics")
    if not wiki_is_current:
        return Step("build", "Update the wiki.", "likeness wiki build")
    if not exports or exports[-1].state != "current":
        return Step("export", "Export files to train a model on.", "likeness export")
    return Step("explore", "All is up to date. Search for a memory.", "likeness search QUERY")


def wiki_health(dataset: Dataset) -> str:
    """How many problems lint finds, if any. It reads every page, so it is no part of `overview`."""
    from likeness.core.wiki.lint.linting import lint

    with Catalog(dataset) as catalog:
        report = lint(persona_wiki(catalog))
    found = len(report.of("error")) + len(report.of("warning"))
    return counted(found, "problem") if found else ""
