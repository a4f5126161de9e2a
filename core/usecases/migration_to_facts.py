"""Format 2 to 3: the graph's statements and the wiki's paid-for claims become facts, and verdicts get their traces.

Every step can be repeated, and the old files go last, so a kill loses nothing.
"""

import json
import shutil
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import make_private_folder, read_json
from likeness.core.base.progress import Work
from likeness.core.facts.fact import ANY_KIND, LEGACY, RULE, USER, Cited, Fact, Statement, cited, fact_of, holder_of
from likeness.core.facts.passages import passages, spots_of, unit_of
from likeness.core.facts.store import Store
from likeness.core.graph.edits import load_corrections
from likeness.core.language.dates import When, iso_or_none, resolve
from likeness.core.language.names import name_key
from likeness.core.language.sentences import is_question
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import excerpt
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.past_erasures import load_erasures, remember
from likeness.core.privacy.sync import sync_catalog
from likeness.core.sources.corrections import load_corrections as load_source_corrections
from likeness.core.wiki.authorship import Authorship, Entry
from likeness.core.wiki.claims import quote_span
from likeness.core.wiki.history import recover, save_authorship, stored_revisions
from likeness.core.wiki.layout import STATE_FOLDER
from likeness.core.wiki.persona_pages import PAGE_KINDS
from likeness.core.wiki.verdicts import note_verdicts
from likeness.core.wiki.wiki import Wiki, persona_wiki

OLD_FOLDERS = ("relations", "events", "added-relations", "added-events")
OLD_FILES = ("model.json", "outline.json", "state.json")
TOPIC_KINDS = {"Roots": "origin", "Home": "home", "Work": "work", "Learning": "education", "Family": "people"}
TOPIC_KINDS |= {
    "Love": "people",
    "Friends": "people",
    "Pets": "pet",
    "Animals": "pet",
    "Health": "health",
    "Money": "money",
}


def migrate(dataset: Dataset) -> Work[None]:
    """A dataset that was never read or built has nothing to carry over."""
    has_claims = (dataset.wiki / STATE_FOLDER / "ledger.json").exists() and not Store(dataset).folder.exists()
    if has_claims or any((dataset.graph / name).exists() for name in OLD_FILES):
        with dataset.editing_manifest():
            pass  # The new version comes first, so that an older release keeps away from a half-migrated dataset.
        with Catalog(dataset) as catalog:
            yield from sync_catalog(dataset, catalog.database)
            _carry_over(catalog)
    if (forgotten := load_source_corrections(dataset).forgotten.messages) and not load_erasures(dataset).count:
        with Catalog(dataset) as catalog:
            remember(catalog, Erasure(frozenset(forgotten)))


def _carry_over(catalog: Catalog) -> None:
    dataset, store, wiki = catalog.dataset, Store(catalog.dataset), persona_wiki(catalog)
    recover(wiki)
    relations = list(_relations(catalog))
    claims, authorship = _claims_as_facts(catalog, wiki)
    claims = [_with_relations(fact, relations) for fact in claims]
    known = {fact.id for fact in store.kept}
    store.kept.add(fact for fact in (*relations, *_events(catalog), *claims) if fact.id not in known)
    _carry_reading(catalog, wiki)
    authorship.revision = max((int(stored.folder.name) for stored in stored_revisions(wiki)), default=0)
    if authorship.lines or authorship.pages:
        save_authorship(wiki.authorship_path, authorship)
    note_verdicts(wiki)
    make_private_folder(store.folder)
    for name in OLD_FOLDERS:
        shutil.rmtree(dataset.graph / name, ignore_errors=True)
    for name in OLD_FILES:
        (dataset.graph / name).unlink(missing_ok=True)


def _rows(folder: Path) -> Iterator[dict[str, Any]]:
    for part in sorted(folder.glob("[0-9]*.jsonl")):
        try:
            yield from (json.loads(row) for row in part.read_text(encoding="utf-8-sig").split("\n") if row.strip())
        except ValueError:
            raise Damaged(f"{part} cannot be read.", hint="Mend it or delete it, then run this again.") from None


def _relations(catalog: Catalog) -> Iterator[Fact]:
    """The rules' relations stay until a model reads their message, since the user's corrections may name them."""
    for row in (*_rows(catalog.dataset.graph / "relations"), *_rows(catalog.dataset.graph / "added-relations")):
        statement = Statement.model_validate(row | {"tie": row["fact"]})
        message = catalog.get(statement.message_id)
        is_asked = statement.author == RULE and statement.tie.type != "talks_with" and is_question(statement.quote)
        if message and statement.author != LEGACY and (not is_asked or _is_corrected(catalog, statement)):
            holding = (passage for passage in passages(message) if statement.quote in passage.text)
            is_provisional = statement.author == RULE and not _is_corrected(catalog, statement)
            unit = next((unit_of(catalog.dataset, passage) for passage in holding), "") if is_provisional else ""
            yield fact_of(catalog.dataset, statement, unit)


def _with_relations(claim: Fact, relations: Sequence[Fact]) -> Fact:
    """Those that it names, from its own messages, so that ending or deleting one reaches the claim."""
    cited, said = {own.message_id for own in claim.citations}, name_key(claim.text)
    near = (s for fact in relations if fact.citations[0].message_id in cited for s in fact.statements)
    told = (s for s in near if s.tie.type != "talks_with" and name_key(holder_of(s.tie).name) in said)
    return claim.model_copy(update={"statements": tuple(s.model_copy(update={"author": claim.author}) for s in told)})


def _is_corrected(catalog: Catalog, statement: Statement) -> bool:
    named = {name_key(name) for correction in load_corrections(catalog.dataset) for name in correction.text.split("\n")}
    return not (named - {""}).isdisjoint(map(name_key, statement.tie.names.split("\n")))


def _events(catalog: Catalog) -> Iterator[Fact]:
    """A model's, and those that the user deleted, which must stay deleted. The selector finds the rest anew."""
    dataset = catalog.dataset
    deleted = {correction.event for correction in load_corrections(dataset)}
    for row in (*_rows(dataset.graph / "events"), *_rows(dataset.graph / "added-events")):
        told, author = Cited.model_validate(row), row.get("author", RULE)
        event_id = dataset.keyed_hash("event", told.message_id, told.quote)[:12]
        if (author != RULE or event_id in deleted) and (message := catalog.get(told.message_id)):
            is_dated = row["precision"] != "told"
            yield Fact(
                id=event_id,
                subject=told.speaker,
                kind="plan" if row.get("planned") else "event",
                citations=(told,),
                spots=tuple(spots_of(dataset, message, told.quote)),
                since=When(date.fromisoformat(row["day"]), row["precision"]).iso if is_dated else None,
                precision=row["precision"] if is_dated else None,
                importance=max(0.5, row["weight"]),
                author=author,
            )


def _claims_as_facts(catalog: Catalog, wiki: Wiki) -> tuple[list[Fact], Authorship]:
    """A rejected line left only hashes in the ledger. What it cited is in the history."""
    authorship, facts = wiki.authorship(), {}
    rejected = {entry.fingerprint for entry in authorship.lines.values() if entry.status == "rejected"}
    sides = (stored.authorship(side) for stored in stored_revisions(wiki) if rejected for side in ("before", "after"))
    earlier = {e.fingerprint: e for side in sides for e in side.lines.values() if e.citations}
    reworded = _reworded(wiki)
    for entry in list(authorship.lines.values()):
        whole = earlier.get(entry.fingerprint, entry) if entry.status == "rejected" else entry
        if "home" not in whole.extras or whole.key or not (fact := _fact(catalog, whole)):
            continue
        if fact.author not in (RULE, USER):
            facts[fact.id] = fact
        key = wiki.hashed("key", f"fact {fact.id}")
        trace = fact.trace.model_copy(update={"kind": fact.trace.kind and ANY_KIND})  # Its kind is only a guess.
        if entry.status == "rejected":
            traced = whole.model_copy(update={"page": entry.page, "traces": (trace,), "key": key})
            authorship.put(traced.tombstone(reworded=entry.fingerprint in reworded))
        else:
            authorship.put(entry.model_copy(update={"traces": (trace,), "rests_on": (fact.id,), "key": key}))
    return list(facts.values()), authorship


def _reworded(wiki: Wiki) -> set[str]:
    """The lines that the user gave new words, and did not reject."""
    revisions = (stored for stored in stored_revisions(wiki) if stored.revision().action != "reject")
    lines = (entry for stored in revisions for entry in stored.authorship("after").lines.values())
    return {entry.fingerprint for entry in lines if entry.status == "rejected"}


def _fact(catalog: Catalog, entry: Entry) -> Fact | None:
    messages, citations, spots = catalog.by_id(own.id for own in entry.citations), [], []
    for own in (own for own in entry.citations if own.id in messages):
        message = messages[own.id]
        span = quote_span(own.quote, message.content) or (0, 0 if message.is_document else len(message.content))
        citations.append(cited(message, excerpt(message.content, *span)))
        spots += spots_of(catalog.dataset, message, citations[-1].quote)
    if not citations:
        return None
    home, is_written = entry.extras["home"], entry.author != RULE
    is_week = (when := resolve(citations[0].quote, citations[0].timestamp)) and when.precision == "week"
    kind = TOPIC_KINDS.get(entry.extras.get("topic", "")) if home == "identity" else None
    return Fact(
        id=catalog.dataset.keyed_hash(
            "claim", entry.statement * is_written, *(c.message_id + c.quote for c in citations)
        )[:12],
        subject=citations[0].speaker,
        kind=kind or PAGE_KINDS.get(home, "self"),
        text=catalog.gate.clear(entry.statement * is_written),
        level=entry.level,
        citations=tuple(citations),
        spots=tuple(spots),
        since=iso_or_none(entry.extras.get("date", "")) if home == "timeline" else None,
        precision="week" if home == "timeline" and is_week else None,
        importance=0.75,
        author=entry.author,
    )


class _Read(BaseModel):
    units: set[str] = set()


def _carry_reading(catalog: Catalog, wiki: Wiki) -> None:
    """What a model has read is not paid for again, and the selector's quotes from it stay off the pages."""
    store, path = Store(catalog.dataset), wiki.state / "model-reading.json"
    progress = store.model_progress()
    progress.for_claims |= read_json(path, _Read).units
    if progress.for_claims:
        store.save_model_progress(progress)
