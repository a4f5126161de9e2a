"""Read new messages into facts, outside a build."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Busy, LikenessError
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import counted
from likeness.core.facts import upkeep as facts
from likeness.core.graph import upkeep as graph
from likeness.core.privacy.catalog import Catalog
from likeness.core.usecases.leaving import prepare_for
from likeness.core.usecases.topic_judging import embed_and_judge
from likeness.core.usecases.update_stores import update_stats

if TYPE_CHECKING:
    from likeness.core.facts.model.coverage import Coverage
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.search.embedding import EmbedReport

SMALL_BACKLOG = 3_000
"""Messages that an import reads on the spot: a few seconds' work. More wait for a build or a look at the graph."""


@dataclass(frozen=True)
class ReadReport:
    new_entities: int = 0
    new_relations: int = 0
    warning: str = ""


@dataclass(frozen=True)
class ModelReport:
    """`rejected` counts by reason. `stopped` says why it ended early, and is a `failure` unless that was a limit."""

    messages: int
    new_relations: int
    new_events: int
    unusable: int
    awaiting: int
    rejected: dict[str, int]
    stopped: str
    reading: "Coverage"
    failure: LikenessError | None

    @property
    def next_step(self) -> str:
        from likeness.core.facts.model.coverage import AFTER_REFUSAL

        if self.reading.is_rest_refused:
            return "" if self.failure else AFTER_REFUSAL
        other = ", perhaps with another model" * bool(self.failure or self.reading.skipped)
        return f"Run it again to go on{other}." if self.reading.left and not self.awaiting else ""

    def as_record(self) -> dict[str, Any]:
        told = {name: value for name, value in vars(self).items() if name != "failure"}
        return told | {"reading": asdict(self.reading), "next_step": self.next_step}

    def __str__(self) -> str:
        added = f"{counted(self.new_relations, 'relation')} and {counted(self.new_events, 'event')}"
        rejected = counted(sum(self.rejected.values()), "proposal")
        return "\n".join([*self.reading.lines(), f"Added {added}; {rejected} failed the checks."])


def read_pending(dataset: Dataset, settings: Settings, *, most: int | None = None) -> Work[ReadReport]:
    """With no model. It does nothing if more than `most` messages wait, and only warns if the encoder is missing."""
    with Catalog(dataset) as catalog:
        waiting, before = facts.unread(catalog), graph.counts(dataset)
        if not waiting or (most is not None and waiting > most):
            return ReadReport()
        from likeness.core.facts.selector.reading import EncoderUnavailable, select

        try:
            yield from select(catalog, settings)
            _recount(catalog)
        except EncoderUnavailable as error:
            return ReadReport(warning=str(error))
        except Busy:
            return ReadReport()  # What is left is read next time.
    entities, relations = (max(0, now - then) for now, then in zip(graph.counts(dataset), before, strict=True))
    return ReadReport(entities, relations)


def embed_and_read(dataset: Dataset, settings: Settings) -> Work["EmbedReport"]:
    """What the app does in the background. A small backlog is read first, so that the graph is there at once."""
    from likeness.core.search.embedding import EmbedReport

    yield from read_pending(dataset, settings, most=SMALL_BACKLOG)
    embedded = yield from embed_and_judge(dataset, settings)
    read = yield from read_pending(dataset, settings)
    return EmbedReport(embedded.embedded, embedded.warning or read.warning)


def read_again(dataset: Dataset, settings: Settings) -> Work[tuple[int, int]]:
    """What a model found and the corrections are kept. Returns how many entities and relations there are now."""
    from likeness.core.facts.selector.reading import select

    with Catalog(dataset) as catalog:
        yield from select(catalog, settings, afresh=True)
        with dataset.writing():
            facts.drop_unfounded(catalog)
            graph.recount(catalog)
        _recount(catalog)
    return graph.counts(dataset)


def estimate_reading(dataset: Dataset, settings: Settings, model: "Model") -> Work["Estimate"]:
    from likeness.core.wiki.build.builder import estimate

    yield from read_pending(dataset, settings)
    yield from prepare_for(dataset, model)
    return (yield from estimate(dataset, settings, model, edits=False))


def read_with_model(dataset: Dataset, settings: Settings, model: "Model") -> Work[ModelReport]:
    """The same reading as a build's, which then pays only for the overview. Show the report, then raise any failure."""
    from likeness.core.facts.model.session import failure_in
    from likeness.core.graph.knowledge_graph import load_graph
    from likeness.core.wiki.build.builder import read_with

    yield from read_pending(dataset, settings)
    yield from prepare_for(dataset, model)
    with Catalog(dataset) as catalog:
        before = load_graph(catalog)
        session = yield from read_with(catalog, model, edits=False)
        _recount(catalog)
        after = load_graph(catalog)
    return ModelReport(
        session.coverage.read_now,
        len({relation.id for relation in after.relations()} - {relation.id for relation in before.relations()}),
        len({event.id for event in after.events()} - {event.id for event in before.events()}),
        model.usage.unusable,
        model.usage.awaiting,
        dict(session.rejected),
        session.stopped.message if session.stopped else "",
        session.coverage,
        failure_in(session.stopped),
    )


def _recount(catalog: Catalog) -> None:
    with catalog.dataset.writing():
        graph.update(catalog)
        update_stats(catalog)
