"""Store what a model has found. A kill between any two writes loses nothing that was paid for."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from likeness.core.base.errors import Busy
from likeness.core.facts.fact import Fact, Trace, fact_of
from likeness.core.facts.model.disclosures import flags_in, screened_in, surely_flagged
from likeness.core.facts.model.findings import Findings
from likeness.core.facts.passages import Passage, unit_of
from likeness.core.facts.selector.lines import lines_of
from likeness.core.facts.selector.ties import chat_ties
from likeness.core.facts.store import ModelProgress, Store
from likeness.core.facts.verdicts import Traces
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import record_reading


class Keeper:
    """The facts that the user has `reviewed`, by accepting or rewording them, stay when they are read again."""

    def __init__(self, catalog: Catalog, author: str, reviewed: Sequence[Trace]) -> None:
        self.store = Store(catalog.dataset)
        self._catalog, self._author, self._reviewed = catalog, author, reviewed
        self._revision = catalog.bookmark().model_copy(update={"seq": 0})
        self._quoted: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def load(self) -> list[Fact]:
        """All that is kept. Call it before `keep`, which replaces some of these."""
        facts = list(self.store.kept)
        self._quoted.clear()
        for fact in facts:
            if fact.text:
                self._quoted[fact.citations[0].message_id].append((fact.id, fact.citations[0].quote))
        return facts

    @contextmanager
    def storing(self) -> Iterator[ModelProgress]:
        """A reply that was on its way while text was masked or forgotten may hold that text."""
        with self._catalog.dataset.writing():
            if self._catalog.bookmark().model_copy(update={"seq": 0}) != self._revision:
                raise Busy("Messages changed while the model read.", hint="Run it again; finished work is kept.")
            progress = self.store.model_progress()
            yield progress
            self.store.save_model_progress(progress)

    def keep(self, findings: Sequence[Findings], progress: ModelProgress, *, has_found_before: bool) -> None:
        """Within `storing`. A reply with no facts takes no relation of the selector's away, and a model that has not
        found a fact before takes no quote away either.
        """
        catalog, facts = self._catalog, []
        flags = [flag for found in findings for flag in flags_in(found, catalog.persona_name)]
        sure = surely_flagged(catalog, [passage.message for found in findings for passage in found.read])
        record_reading(catalog, [message for found in findings for message in screened_in(found, sure)], flags)
        empty = progress.for_claims if has_found_before else progress.barren
        for found in findings:
            facts += [*(fact for fact, _ in found.facts), *self._ties(found.read if found.facts else ())]
        self._replace([passage for found in findings for passage in found.read], facts, progress)
        for found in findings:
            units = {unit_of(catalog.dataset, passage) for passage in found.read}
            for noted in (progress.read, progress.for_claims, progress.barren):
                noted.difference_update(units)
            (progress.read if found.facts else empty).update(units)

    def _ties(self, read: Sequence[Passage]) -> Iterator[Fact]:
        said = list(lines_of((), {p.message.id: p.message for p in read if not p.message.is_document}.values()))
        for _, statement in chat_ties(said):
            yield fact_of(self._catalog.dataset, statement.model_copy(update={"author": self._author}))

    def _replace(self, read: Sequence[Passage], facts: Sequence[Fact], progress: ModelProgress) -> None:
        """New facts take the place of those from the same passages."""
        old = {id_ for p in read for id_, quote in self._quoted.get(p.message.id, ()) if quote in p.text}
        staying = [trace for trace in self._reviewed if trace.id in old]
        if going := old - {trace.id for trace in staying}:
            progress.compared, progress.written_from = progress.compared - going, ""
            self.store.save_model_progress(progress)
            self.store.kept.remove(lambda fact: fact.id in going)
        reviewed = Traces(staying)
        twins = [fact for fact in facts if staying and fact.text and fact.trace in reviewed]
        ties = (fact_of(self._catalog.dataset, s) for twin in twins if twin.id not in old for s in twin.statements)
        self.store.kept.add([*(fact for fact in facts if fact not in twins), *ties])
