"""Keep the graph's counts and corrections in step with the facts. Whatever writes here expects the write lock."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import read_json, write_json
from likeness.core.facts import upkeep as facts
from likeness.core.facts.current import stored_facts
from likeness.core.facts.fact import ALIAS, Tie
from likeness.core.facts.store import Store
from likeness.core.graph.assembly import events_of
from likeness.core.graph.corrected import corrected
from likeness.core.graph.edits import apply, is_grounded, load_corrections, save_corrections
from likeness.core.graph.name_merging import draft_from
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure


class Summary(BaseModel):
    """So that `stats` and a search need not load every fact. `stamp` is that of the facts that were counted."""

    stamp: str = ""
    entities: int = 0
    relations: int = 0
    ties: list[Tie] = []


def is_current(dataset: Dataset) -> bool:
    return not dataset.graph.is_dir() or _summary(dataset).stamp == Store(dataset).stamp()


def counts(dataset: Dataset) -> tuple[int, int]:
    """Entities and relations, as of the last change."""
    summary = _summary(dataset)
    return summary.entities, summary.relations


def outline(catalog: Catalog) -> list[Tie]:
    """The ties that give the speakers their other names."""
    return _summary(catalog.dataset).ties


def update(catalog: Catalog) -> None:
    """Damage is left for whatever needs the facts to report, so that `kg rebuild` can start and mend it."""
    if not is_current(catalog.dataset):
        with suppress(Damaged):
            recount(catalog)


def recount(catalog: Catalog) -> None:
    """The persona alone is an empty graph."""
    stamp, known = Store(catalog.dataset).stamp(), corrected(catalog)
    entities = len(known.draft.live_nodes())
    told = (statement.tie for fact in known.current.facts for statement in fact.statements)
    of_speakers = (link.tie for link in known.draft.links if link.subject.is_speaker and link.object.is_speaker)
    ties = dict.fromkeys([*(tie for tie in told if tie.type == ALIAS), *of_speakers])
    summary = Summary(stamp=stamp, entities=entities * (entities > 1), relations=len(known.relations), ties=list(ties))
    write_json(_path(catalog.dataset), summary.model_dump(mode="json", exclude_defaults=True))


def affected(catalog: Catalog, erasure: Erasure) -> list[str]:
    """The relations and events that the erasure would take away, as sentences."""
    stored, erased = stored_facts(catalog.dataset), facts.whole_messages(catalog, erasure)
    going = {fact.id for fact in stored if facts.is_erased(fact, erased)}
    before, after = corrected(catalog, stored), corrected(catalog, [fact for fact in stored if fact.id not in going])
    staying = {relation.id for relation in after.relations}
    events = events_of(before.draft, (fact for fact in before.current.facts if fact.id in going))
    return [
        *(relation.sentence for relation in before.relations if relation.id not in staying),
        *(f"{event.who}, {event.when}: {event.quote}" for event in events),
    ]


def scrub(catalog: Catalog, erasure: Erasure) -> None:
    """Call it after the facts are scrubbed. Once messages are gone for good, so are the corrections that name what
    only they spoke of.
    """
    dataset = catalog.dataset
    if not dataset.graph.is_dir():
        return
    corrections = load_corrections(dataset)
    kept = [correction for correction in corrections if not erasure.found_in(correction.text)]
    if kept and catalog.stored(erasure.message_ids) != erasure.message_ids:
        draft = draft_from(catalog, (statement.tie for fact in stored_facts(dataset) for statement in fact.statements))
        kept = [correction for correction in kept if is_grounded(draft, correction) and apply(draft, correction)]
    if len(kept) < len(corrections):
        save_corrections(dataset, kept)
    recount(catalog)


def _path(dataset: Dataset) -> Path:
    return dataset.graph / "summary.json"


def _summary(dataset: Dataset) -> Summary:
    """A damaged one counts as missing, and is written again."""
    try:
        return read_json(_path(dataset), Summary)
    except Damaged:
        return Summary()
