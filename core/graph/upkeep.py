"""Keep the graph's counts and corrections in step with the facts. Whatever writes here expects the write lock.

Every command imports this, so what assembles the graph loads late.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, Problem
from likeness.core.base.files import read_json, write_json
from likeness.core.base.progress import Progress, Work
from likeness.core.facts import upkeep as facts
from likeness.core.facts.fact import PERSONA_MARK
from likeness.core.facts.store import Store, files_stamp
from likeness.core.graph.edits import apply, corrections_path, is_grounded, load_corrections, save_corrections
from likeness.core.privacy.address_books import contacts_path, contacts_stamp
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import DerivedStore, Loss
from likeness.core.privacy.erasure import Erasure


class Summary(BaseModel):
    """So that `stats` and a search need not load every fact. `stamp` is that of the files that were counted."""

    stamp: str = ""
    entities: int = 0
    relations: int = 0
    persona_names: list[str] = []
    speaker_names: list[list[str]] = []


class GraphStore(DerivedStore):
    """The graph is a view of the facts. Only its summary and the user's corrections are stored."""

    name = "graph"

    def files(self, dataset: Dataset) -> Iterable[Path]:
        return [_path(dataset), corrections_path(dataset)]

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        if not is_current(catalog.dataset):
            yield Progress("Counting the graph")
            update(catalog)

    def reset(self, dataset: Dataset) -> None:
        _path(dataset).unlink(missing_ok=True)

    def affected(self, catalog: Catalog, erasure: Erasure) -> Iterator[Loss]:
        """The relations and events that would go, as sentences, and what it would take of the user's additions."""
        from likeness.core.facts.current import stored_facts
        from likeness.core.graph.assembly import events_of
        from likeness.core.graph.corrected import corrected

        stored, erased = stored_facts(catalog.dataset), facts.whole_messages(catalog, erasure)
        going = {fact.id for fact in stored if facts.is_erased(fact, erased)}
        before = corrected(catalog, stored)
        staying = {own.id for own in corrected(catalog, [fact for fact in stored if fact.id not in going]).relations}
        yield from (Loss("facts", relation.sentence) for relation in before.relations if relation.id not in staying)
        for event in events_of(before.draft, (fact for fact in before.current.facts if fact.id in going)):
            yield Loss("facts", f"{event.who}, {event.when}: {event.quote}")
        for added in (correction.added for correction in load_corrections(catalog.dataset) if correction.added):
            said = str(added).replace(PERSONA_MARK, catalog.persona_name)
            if added.message_id in erased.message_ids or erasure.found_in(said if added.tie else added.quote):
                yield Loss("own_facts", said)
            elif erasure.found_in(added.text):
                yield Loss("user_lines", f"A fact that you added: {said}")

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        """Once messages are gone for good, so are the corrections that name what only they spoke of."""
        from likeness.core.facts.current import stored_facts
        from likeness.core.graph.additions import scrubbed
        from likeness.core.graph.name_merging import draft_from
        from likeness.core.privacy.speaker_labels import unmasked_speakers

        dataset = catalog.dataset
        if not dataset.graph.is_dir():
            return
        yield Progress("Scrubbing the graph")
        corrections = load_corrections(dataset)
        kept = []
        for correction in corrections:
            if not correction.added:
                kept += [correction] * (not erasure.found_in(correction.text))
            elif added := scrubbed(catalog, correction.added, erasure, keeps_wording=keep_user_lines):
                kept.append(correction.model_copy(update={"added": added}))
        if kept and catalog.stored(erasure.message_ids) != erasure.message_ids:
            now = unmasked_speakers(catalog)
            ties = (told.tie for fact in stored_facts(dataset) for told in fact.statements)
            draft = draft_from(catalog, ties, [own.with_names(now) for own in kept])
            kept = [own for own in kept if is_grounded(draft, named := own.with_names(now)) and apply(draft, named)]
        if kept != corrections:
            save_corrections(dataset, kept)
        recount(catalog)

    def check(self, catalog: Catalog) -> list[Problem]:
        load_corrections(catalog.dataset)
        return []


def is_current(dataset: Dataset) -> bool:
    is_empty = not (dataset.graph.is_dir() or contacts_path(dataset).exists())
    return is_empty or _summary(dataset).stamp == _stamp(dataset)


def counts(dataset: Dataset) -> tuple[int, int]:
    """Entities and relations, as of the last change."""
    summary = _summary(dataset)
    return summary.entities, summary.relations


def speaker_names(catalog: Catalog) -> tuple[list[str], list[list[str]]]:
    """The persona's other names, and all the names of each other speaker who has several."""
    summary = _summary(catalog.dataset)
    return summary.persona_names, summary.speaker_names


def update(catalog: Catalog) -> None:
    """Damage is left for whatever needs the facts to report, so that `kg rebuild` can start and mend it."""
    if not is_current(catalog.dataset):
        with suppress(Damaged):
            recount(catalog)


def recount(catalog: Catalog) -> None:
    """The persona alone is an empty graph."""
    from likeness.core.graph.corrected import corrected

    stamp, known = _stamp(catalog.dataset), corrected(catalog)
    entities = len(known.draft.live_nodes())
    persona, *others = (node for node in known.draft.live_nodes() if node.is_speaker)
    summary = Summary(
        stamp=stamp,
        entities=entities * (entities > 1),
        relations=len(known.relations),
        persona_names=[*(name for name in [persona.name] if name != catalog.persona_name), *persona.aliases],
        speaker_names=[[node.name, *node.aliases] for node in others if node.aliases],
    )
    write_json(_path(catalog.dataset), summary.model_dump(mode="json", exclude_defaults=True))


def _stamp(dataset: Dataset) -> str:
    return f"{Store(dataset).stamp()} {files_stamp([corrections_path(dataset)])}{contacts_stamp(dataset)}"


def _path(dataset: Dataset) -> Path:
    return dataset.graph / "summary.json"


def _summary(dataset: Dataset) -> Summary:
    """A damaged one counts as missing, and is written again."""
    try:
        return read_json(_path(dataset), Summary)
    except Damaged:
        return Summary()
