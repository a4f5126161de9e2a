"""Have a model read what it has not read. Replies are cached and finished work is stored, however a run ends."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from likeness.core.base.batches import batched
from likeness.core.base.errors import Busy
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import shorten
from likeness.core.facts.check import Fault
from likeness.core.facts.fact import PERSONA_MARK, RULE, Fact, Trace, fact_of
from likeness.core.facts.kinds import KINDS, LEAD, OVERVIEW
from likeness.core.facts.model.checking import CHECK, Draft, checked, gives_orders
from likeness.core.facts.model.consolidating import CONSOLIDATE, WRITE, Editor
from likeness.core.facts.model.drafting import Reading
from likeness.core.facts.model.restating import Restating
from likeness.core.facts.model.session import Session
from likeness.core.facts.model.stretches import Planned, Stretch, plan_stretches, room_in
from likeness.core.facts.passages import unit_of
from likeness.core.facts.selector.lines import lines_of
from likeness.core.facts.selector.ties import chat_ties
from likeness.core.facts.store import ModelProgress, Store
from likeness.core.facts.verdicts import Traces
from likeness.core.language.terms import terms
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt

STAGE = "Asking the model"
STRETCHES_FOR_AN_AGENT = 8
"""An agent answers in rounds, so after the first stretch it gets several at once."""
FACTS_A_STRETCH = 40
"""A guess, for estimates."""
MOST_KNOWN = 60
KNOWN_TOKENS = 1_200
LONGEST_RULES, LONGEST_RULES_FOR_A_SMALL_MODEL = 6_000, 300


@dataclass
class ModelReader:
    """`rules` are what the user added to the wiki's schema. With `reread`, nothing counts as read.

    The facts that the user has `reviewed`, by accepting or rewording them, are not replaced when they are read again.
    """

    catalog: Catalog
    settings: Settings
    session: Session
    rules: Cleared
    reread: bool = False
    reviewed: Sequence[Trace] = ()

    def __post_init__(self) -> None:
        self._store = Store(self.catalog.dataset)
        self._revision = self.catalog.bookmark().model_copy(update={"seq": 0})

    def read(self) -> Work[None]:
        """A strong model's first two steps: draft the facts of each stretch, and check them."""
        session, planned = self.session, (yield from self._plan())
        size = STRETCHES_FOR_AN_AGENT if session.model.is_delegated else 1
        first = self.reread or not self._store.model_progress().read
        kept, done = self._known(), 0
        for wave in [planned[:first], *batched(planned[first:], size)]:
            if session.is_waiting:
                session.unread += 2 * len(wave)
            elif wave:
                yield Progress(STAGE, done, len(planned), "stretches")
                kept += self._read_wave([self._reading(plan.load(self.catalog), kept) for plan in wave])
                done += len(wave)

    def restate(self, quotes: Sequence[Fact]) -> Work[None]:
        """For a small model. Where a restatement fails its check, the quote stays."""
        tasks = self._restatings(quotes)
        for done, task in enumerate(tasks):
            yield Progress(STAGE, done, len(tasks), "calls")
            if (outcome := (yield from task.restated(self.session, self.catalog.gate, self.settings))) is not None:
                self.session.rejected.update([outcome.value] if isinstance(outcome, Fault) else [])
                self.session.messages += 1
                with self._storing() as progress:
                    self._store.kept.add([outcome] if isinstance(outcome, Fact) else [])
                    progress.read.add(task.fact.id)

    def edit(self, facts: Sequence[Fact]) -> Work[None]:
        """A strong model's last two steps, over the facts that stand: consolidate them, and write the portrait."""
        editor, facts, before = self._editor, _editable(facts), self._store.model_progress()
        if self.session.is_waiting or (basis := self._basis(facts)) == before.written_from or not facts:
            return
        merged: list[Draft] = []
        conflicts: list[tuple[str, str]] = []
        groups, unread = list(editor.groups(facts, before.compared)), self.session.unread
        for done, group in enumerate(groups):
            yield Progress("Comparing facts", done, len(groups), "calls")
            drafts, pairs = editor.consolidate(group) or ([], [])
            merged, conflicts = merged + drafts, conflicts + pairs
        is_compared, replaced = self.session.unread == unread, {s for d in merged for s in d.fact.made_from}
        yield Progress("Writing the overview")
        current = [*(fact for fact in facts if fact.sources[0] not in replaced), *(draft.fact for draft in merged)]
        written = None if self.session.is_waiting else editor.write(current)
        # A sentence is checked against what was read, in case the merged fact that it was written from fails.
        drafts = [*merged, *(replace(draft, facts=_before_merging(draft, facts)) for draft in written or ())]
        passed = None if self.session.is_waiting else checked(self.session, self.catalog.gate, drafts, self._request)
        if passed is None:
            return
        gone = {source for fact in passed for source in fact.made_from}
        outdated = (OVERVIEW, LEAD) if written is not None else ()
        new_basis = self._basis([*(fact for fact in facts if fact.sources[0] not in gone), *_editable(passed)])
        with self._storing() as progress:
            progress.conflicts = list(dict.fromkeys([*progress.conflicts, *conflicts]))
            if is_compared and written is not None:
                progress.written_from = new_basis
            if new_basis != basis:  # Merging changes the next prompts, so after a kill the cache would not help.
                self._store.save_model_progress(progress)
            self._store.kept.remove(lambda fact: fact.kind in outdated or not gone.isdisjoint(fact.made_from))
            self._store.kept.add(passed)
            progress.compared |= {source for fact in facts for source in fact.sources if is_compared}

    def prompts(self, facts: Sequence[Fact], quotes: Sequence[Fact], *, edits: bool = True) -> Work[Iterator[Prompt]]:
        """What a run would send, for an estimate. A call that depends on a reply has a stand-in of about its size."""
        if self.session.model.is_small:
            return (task.prompt for task in self._restatings(quotes))
        planned, kept, facts = (yield from self._plan()), self._known(), _editable(facts)
        is_owed = edits and (planned or (facts and self._basis(facts) != self._store.model_progress().written_from))

        def each() -> Iterator[Prompt]:
            last = self._editor.prompt(WRITE, facts[:150])
            for plan in planned:
                yield (last := self._reading(plan.load(self.catalog), kept).prompt)
                yield replace(last, instructions=CHECK, max_tokens=last.max_tokens // 3)
            groups = self._editor.groups_for(len(facts) + FACTS_A_STRETCH * len(planned))
            steps = [WRITE, CHECK] + [CONSOLIDATE] * groups * (len(planned) + len({f.reading for f in facts}) > 1)
            for number, step in enumerate(steps if is_owed else ()):  # Like prompts would count as one.
                yield replace(last, instructions=f"{step}{number}", max_tokens=last.max_tokens // 2)

        return each()

    @property
    def _request(self) -> Cleared:
        rules = excerpt(self.rules, 0, min(LONGEST_RULES, self.session.model.context_tokens // 8))
        template = "The persona is {name}." + " The owner's rules for this wiki:\n\n{rules}" * bool(rules)
        return compose(template, name=self.catalog.persona_name, rules=rules)

    @property
    def _editor(self) -> Editor:
        return Editor(self.catalog, self.session, self._request)

    def _basis(self, facts: Sequence[Fact]) -> str:
        return self.catalog.dataset.keyed_hash("basis", self._request, *sorted(f"{f.id} {f.until}" for f in facts))

    def _plan(self) -> Work[list[Planned]]:
        progress = self._store.model_progress()
        read = set() if self.reread else progress.read | progress.for_claims
        return plan_stretches(self.catalog, read, room_in(self.session.model))

    def _known(self) -> list[Fact]:
        """A rereading starts from nothing, so that one which was stopped finds its replies in the cache."""
        return [] if self.reread else list(self._store.kept)

    def _reading(self, stretch: Stretch, kept: Sequence[Fact]) -> Reading:
        """Only what was told before the stretch is known to it, so that its prompt stays the same from run to run."""
        start = stretch.fresh[0].message.timestamp or "9"
        said = terms(" ".join(passage.text for passage in stretch.passages))
        own = {passage.message.id for passage in stretch.fresh}
        earlier = {
            fact.id: fact
            for fact in _editable(kept)
            if fact.spots and all((c.timestamp or "") <= start and c.message_id not in own for c in fact.citations)
        }

        def use(fact: Fact) -> tuple[float, str]:
            return -fact.importance - any(terms(name.text) & said for name in fact.names), fact.id

        known, room = [], KNOWN_TOKENS if stretch.passages[1:] else 0
        for fact in islice(sorted(earlier.values(), key=use), MOST_KNOWN):
            if (room := room - count_tokens(fact.text) - 3) > 0:
                known.append(fact)
        return Reading(self.catalog.dataset, self.catalog.gate, stretch, known, self._request)

    def _read_wave(self, readings: Sequence[Reading]) -> list[Fact]:
        session, dataset = self.session, self.catalog.dataset
        drafted = [(reading, reading.drafts(session)) for reading in readings]
        drafts = [draft for _, own in drafted for draft in own or ()]
        facts = None if session.is_waiting else checked(session, self.catalog.gate, drafts, self._request)
        stretches = [reading.stretch for reading, own in drafted if own is not None]
        if facts is None or not stretches:
            return []
        texts: dict[str, list[str]] = {}
        for passage in (passage for stretch in stretches for passage in stretch.fresh):
            texts.setdefault(passage.message.id, []).append(passage.text)
        for stretch in stretches:
            said = list(
                lines_of((), {p.message.id: p.message for p in stretch.fresh if not p.message.is_document}.values())
            )
            ties = (statement.model_copy(update={"author": session.model.name}) for _, statement in chat_ties(said))
            facts += [fact_of(dataset, statement) for statement in ties]

        with self._storing() as progress:
            self._replace(texts, facts, progress)
            progress.read |= {unit_of(dataset, passage) for stretch in stretches for passage in stretch.fresh}
        session.messages += len(texts)
        return facts

    def _replace(self, texts: dict[str, list[str]], facts: Sequence[Fact], progress: ModelProgress) -> None:
        """New facts take the place of those from the same passages, whose `texts` are listed by message."""

        def is_read_again(fact: Fact) -> bool:
            first = fact.citations[0]
            return bool(fact.text) and any(first.quote in text for text in texts.get(first.message_id, ()))

        old = {fact.id for fact in self._store.kept if is_read_again(fact)}
        staying = [trace for trace in self.reviewed if trace.id in old]
        if going := old - {trace.id for trace in staying}:
            progress.compared, progress.written_from = progress.compared - going, ""
            self._store.save_model_progress(progress)
            self._store.kept.remove(lambda fact: fact.id in going)
        reviewed = Traces(staying)
        twins = [fact for fact in facts if fact.text and fact.trace in reviewed]
        ties = (fact_of(self.catalog.dataset, s) for twin in twins if twin.id not in old for s in twin.statements)
        self._store.kept.add([*(fact for fact in facts if fact not in twins), *ties])

    def _restatings(self, quotes: Sequence[Fact]) -> list[Restating]:
        name, read = self.catalog.persona_name, self._store.model_progress().read
        first, rules = (
            excerpt(name, 0, len(name.partition(" ")[0])),
            shorten(self.rules, LONGEST_RULES_FOR_A_SMALL_MODEL),
        )
        # A reply that leans on the line before it cannot be restated alone.
        fresh = (fact for fact in quotes if self.reread or not (fact.text or fact.id in read))
        chosen = sorted((fact for fact in fresh if not (fact.context or fact.spots == ())), key=lambda f: -f.importance)
        return [Restating(fact, first, self.catalog.gate.clear(rules)) for fact in chosen]

    @contextmanager
    def _storing(self) -> Iterator[ModelProgress]:
        """A reply that was on its way while text was masked or forgotten may hold that text."""
        with self.catalog.dataset.writing():
            if self.catalog.bookmark().model_copy(update={"seq": 0}) != self._revision:
                raise Busy("Messages changed while the model read.", hint="Run it again; finished work is kept.")
            progress = self._store.model_progress()
            yield progress
            self._store.save_model_progress(progress)


def _editable(facts: Sequence[Fact]) -> list[Fact]:
    """A model's sentences about the persona."""
    own = (fact for fact in facts if fact.subject == PERSONA_MARK and fact.kind in KINDS and fact.author != RULE)
    return [fact for fact in own if fact.text and not gives_orders(fact)]


def _before_merging(draft: Draft, facts: Sequence[Fact]) -> list[Fact]:
    wanted = {source for fact in draft.facts for source in (*fact.sources, *fact.rests_on)}
    return [fact for fact in facts if not wanted.isdisjoint(fact.sources)]
