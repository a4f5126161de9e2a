"""Have a model read what it has not read. Replies are cached and finished work is stored, however a run ends."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from weakref import WeakKeyDictionary

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.fact import Fact, Trace
from likeness.core.facts.model.allowance import Allowance, Need, most_that_fit
from likeness.core.facts.model.consolidating import Editor
from likeness.core.facts.model.coverage import Skipped
from likeness.core.facts.model.disclosures import flagged_by
from likeness.core.facts.model.drafting import Reading
from likeness.core.facts.model.editing import Editing, editable
from likeness.core.facts.model.findings import Findings, findings_of
from likeness.core.facts.model.forecast import likely_facts, reading_calls, summed
from likeness.core.facts.model.keeping import Keeper
from likeness.core.facts.model.known import Known
from likeness.core.facts.model.planning import Plan, Planned, plan_reading
from likeness.core.facts.model.session import FOUND_NOTHING, Session, Task, is_final
from likeness.core.facts.model.stretches import room_in
from likeness.core.facts.passages import unit_of
from likeness.core.facts.store import Backlog
from likeness.core.llm.audience import catalog_for
from likeness.core.llm.failures import refused
from likeness.core.llm.model import Estimate, Model, Refused
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt

STAGE = "Asking the model"
LONGEST_RULES = 6_000
SECONDS_BETWEEN_SAVES = 10
"""A save rewrites the list of what is read. Until then the cache has the replies."""
ESTIMATED = 16
"""An estimate sizes the first so many stretches, and as many of the rest."""
MOST_USELESS = 12
"""Stretches, after which a model that has given nothing usable is given up on."""
_PLANS: WeakKeyDictionary[Model, tuple[object, Plan]] = WeakKeyDictionary()
"""The last plan with what it rests on. A run follows its estimate, and planning takes a pass over the archive."""


@dataclass
class ModelReader:
    """A strong model's reading. `rules` are what the user added to the wiki's schema.

    With `reread`, nothing counts as read or known, so that a rereading which was stopped finds its replies in the
    cache. The facts that the user has `reviewed` are not replaced.
    """

    catalog: Catalog
    session: Session
    rules: Cleared
    reread: bool = False
    reviewed: Sequence[Trace] = ()

    def __post_init__(self) -> None:
        session = self.session
        rules = excerpt(self.rules, 0, min(LONGEST_RULES, session.context_tokens // 8))
        template = "The persona is {name}." + " The owner's rules for this wiki:\n\n{rules}" * bool(rules)
        self._request = compose(template, name=self.catalog.persona_name, rules=rules)
        self._keeper = Keeper(self.catalog, session.model.name, self.reviewed)
        self._allowance = Allowance(session.model)
        self._editing = Editing(Editor(self.catalog, session, self._request), self._keeper, self._allowance)
        self._backlog = Backlog()
        self._is_mute = False  # It has missed what there was to find, and so is not believed on small talk either.
        self._left: dict[str, set[int]] = {}
        self._found: list[Fact] = []
        self._unsaved: list[Findings] = []
        self._saved_at, self._paid, self._useless = time.monotonic(), 0, 0

    def read(self, *, edits: bool = True) -> Work[None]:
        """Draft the facts of each stretch, and check them. With `edits`, a limit keeps enough back for `edit`."""
        session, plan = self.session, (yield from self._plan())
        self._left = {planned.key: {seq for seq, _ in planned.fresh} for planned in plan.stretches}
        wanted, done = self._messages_left(plan), 0
        flagged, raised = flagged_by(self.catalog)
        for planned in plan.stretches:
            if self._backlog.awaits_agent and (reason := self._backlog.failed.get(planned.key)):
                session.coverage.skipped.append(
                    Skipped.of(planned.load(self.catalog, self.catalog.screen).fresh, reason)
                )
        for wave, is_begun in list(plan.waves(self._backlog)):
            if session.is_waiting:
                break
            with catalog_for(self.catalog.dataset, session.model) as shown:
                kept = self._kept(shown)
                self._is_mute = not kept and FOUND_NOTHING in self._backlog.failed.values()
                if not is_begun:
                    self._begin(wave, kept)
                progress = Progress(STAGE, done, len(plan.stretches), "stretches")
                yield from self._read_wave(wave, kept, shown, progress, edits=edits)
            done += len(wave)
        self._account(plan, wanted)
        flagged_now, raised_now = flagged_by(self.catalog)
        session.coverage.flags_raised = len(raised_now - raised)
        session.coverage.flags_lifted = len(flagged - flagged_now)

    def edit(self, facts: Sequence[Fact]) -> Work[None]:
        """Over the facts that stand: consolidate them, and write the portrait."""
        with catalog_for(self.catalog.dataset, self.session.model) as shown:
            facts = editable(shown, facts)
        yield from self._editing.edit(facts, is_all_read=self._left.keys() <= self._backlog.failed.keys())

    def close(self) -> None:
        self.session.close()
        self._backlog.awaits_agent = bool(self.session.model.usage.awaiting)
        backlog = self._backlog if self._left else Backlog()
        if not self.reread and backlog != self._keeper.store.model_progress().backlog:
            with self._keeper.storing() as progress:
                progress.backlog = backlog

    def estimate(self, facts: Sequence[Fact], *, edits: bool = True) -> Work[Estimate]:
        """What a run would take, within its limits. In a long plan, one stretch stands for several of like promise."""
        model, plan = self.session.model, (yield from self._plan())
        with catalog_for(self.catalog.dataset, model) as shown:
            standing, foreseen = editable(shown, facts), list(self._foreseen(plan, shown))
            step, parts, headroom = -(-len(foreseen) // ESTIMATED), list[Estimate](), 0.0
            for number, (planned, known, likely, earlier) in enumerate(foreseen):
                if number > ESTIMATED and number % step:
                    parts.append(parts[-1])
                    continue
                yield Progress("Estimating", number, len(foreseen), "stretches")
                reading = self._reading(planned, known, shown)
                prompts = reading_calls(reading, likely, known=earlier) if reading else []
                parts.append(model.estimate(prompts))
                headroom = headroom or self._allowance.need(prompts).headroom
        found = [0.0, *accumulate(likely for _, _, likely, _ in foreseen)]

        def after(stretches: int) -> Allowance:
            taken = summed(model, parts[:stretches])
            return replace(self._allowance, foreseen=Need(taken.calls, taken.cost or 0.0, headroom))

        def fits(stretches: int) -> bool:
            return after(stretches).has_room(self._reserve(len(standing) + found[stretches], edits))

        read = max(min(1, len(parts)), most_that_fit(len(parts), fits)) if self._allowance.is_limited else len(parts)
        editing = replace(self._editing, allowance=after(read))
        last = editing.prompts(standing, math.ceil(found[read]), read) if edits else []
        return summed(model, [*parts[:read], model.estimate(last)])

    def _foreseen(self, plan: Plan, shown: Catalog) -> Iterator[tuple[Planned, Known, float, float]]:
        """Each stretch, with the facts that it is likely to give, and those that earlier waves will have added."""
        kept, found = self._kept(shown), 0.0
        everything = Known(kept, self.session.context_tokens)
        for wave, is_begun in plan.waves(self._backlog):
            known = self._known(kept) if is_begun else everything
            likely = [likely_facts(planned, is_first=not (kept or found)) for planned in wave]
            yield from ((planned, known, facts, found) for planned, facts in zip(wave, likely, strict=True))
            found += sum(likely)

    def _plan(self) -> Work[Plan]:
        model, progress = self.session.model, self._keeper.store.model_progress()
        read = set() if self.reread else progress.read | progress.for_claims | progress.barren
        room = room_in(model, self.session.context_tokens)
        fresh = Backlog(reader=f"{model.name} {room}", waves=int(bool(read)))
        self._backlog = progress.backlog if progress.backlog.reader == fresh.reader and not self.reread else fresh
        with catalog_for(self.catalog.dataset, model) as shown:
            hidden = {id_: own.spans for id_, own in shown.screen.hidden.items()}
            basis = (self.catalog.bookmark(), self._keeper.store.stamp(), hidden, room, self.reread)
            if model not in _PLANS or _PLANS[model][0] != basis:
                plan = yield from plan_reading(self.catalog, shown.screen, room, read, self._backlog.cuts)
                _PLANS[model] = basis, plan
        _, plan = _PLANS[model]
        self._backlog.cuts |= {planned.key for planned in plan.stretches}
        return plan

    def _kept(self, shown: Catalog) -> list[Fact]:
        """The facts that were read straight from the messages."""
        stored = self._keeper.load()
        return [fact for fact in editable(shown, self._found if self.reread else stored) if fact.spots]

    def _known(self, kept: Sequence[Fact]) -> Known:
        return Known((fact for fact in kept if fact.reading in self._backlog.known), self.session.context_tokens)

    def _begin(self, wave: Sequence[Planned], kept: Sequence[Fact]) -> None:
        """Noted before its first call, so that the next run asks the same."""
        backlog = self._backlog
        backlog.wave, backlog.known = {planned.key for planned in wave}, {fact.reading for fact in kept}
        backlog.failed = {key: reason for key, reason in backlog.failed.items() if key not in backlog.wave}
        backlog.waves += 1
        if not self.reread:
            with self._keeper.storing() as progress:
                progress.backlog = backlog

    def _reading(self, planned: Planned, known: Known, shown: Catalog) -> Reading | None:
        """None if its messages have been withheld since it was planned."""
        if not (stretch := planned.load(self.catalog, shown.screen)).fresh:
            return None
        dataset, gate = self.catalog.dataset, self.catalog.gate
        return Reading(self.session, dataset, gate, stretch, known.chosen_for(stretch), self._request)

    def _read_wave(
        self, wave: Sequence[Planned], kept: Sequence[Fact], shown: Catalog, progress: Progress, *, edits: bool
    ) -> Work[None]:
        session, known, earlier = self.session, self._known(kept), len(self._found)

        def task(planned: Planned) -> Task[tuple[Planned, Findings | None]]:
            reading = self._reading(planned, known, shown)
            expects_facts = planned.has_facts or (planned.has_talk and not kept) or self._is_mute
            return planned, (yield from findings_of(reading, expects_facts=expects_facts)) if reading else None

        def take(result: tuple[Planned, Findings | None]) -> None:
            if result[1]:
                self._note(result[0], result[1])
            if time.monotonic() - self._saved_at > SECONDS_BETWEEN_SAVES:
                self._save(known)

        done = 0
        while done < len(wave) and not session.stopped:
            size = len(wave)
            if self._allowance.is_limited:
                reserve = self._reserve(len(kept) + len(self._found) - earlier + likely_facts(wave[done]), edits)
                size = self._affordable(wave[done], self._reading(wave[done], known, shown), reserve)
            if not (batch := wave[done : done + size]):
                session.stopped = self._allowance.reached()
            now = Progress(STAGE, progress.done + done, progress.total, progress.unit)
            yield from session.run(map(task, batch), now, take)
            done, self._paid = done + len(batch), self._paid + len(batch) * bool(session.model.usage.calls)
        self._save(known)

    def _reserve(self, facts: float, edits: bool) -> Need:
        return self._editing.reserve(round(facts)) if edits else Need()

    def _affordable(self, planned: Planned, reading: Reading | None, reserve: Need) -> int:
        """How many stretches to read before counting again: half of those that seem to fit, and one in any run."""
        if not (self._paid and reading):
            return 1
        likely = self._allowance.need(reading_calls(reading, likely_facts(planned)))
        spent = self._allowance.spent
        calls, cost = max(likely.calls, spent.calls / self._paid), max(likely.cost, spent.cost / self._paid)
        fitting = self._allowance.times(Need(calls, cost, likely.headroom), reserve)
        return 0 if fitting < 1 else max(1, int(min(fitting / 2, len(self._left))))

    def _note(self, planned: Planned, found: Findings) -> None:
        session = self.session
        del self._left[planned.key]
        rest = found.unread[sum(map(len, found.refused)) :]
        gaps = [*((run, refused()) for run in found.refused), *[(rest, found.fault)] * bool(rest)]
        for unread, fault in gaps:
            key = unit_of(self.catalog.dataset, unread[0]) if found.read or gaps[1:] else planned.key
            self._left.setdefault(key, set()).update(passage.message.seq for passage in unread)
            self._backlog.cuts.add(key)
            if fault and is_final(fault):
                self._backlog.failed[key] = fault.message
                session.coverage.skipped.append(Skipped.of(unread, fault.message))
                self._useless += not isinstance(fault, Refused)
        if found.read or is_final(found.fault):
            self._unsaved.append(found)
            self._found += [fact for fact, _ in found.facts]
        if self._useless >= MOST_USELESS and not (session.has_been_of_use or session.stopped):
            session.stopped = session.nothing_usable()

    def _save(self, known: Known) -> None:
        if self._unsaved:
            with self._keeper.storing() as progress:
                self._keeper.keep(self._unsaved, progress, has_found_before=bool(known.facts))
                progress.backlog = progress.backlog if self.reread else self._backlog
        self._unsaved, self._saved_at = [], time.monotonic()

    def _messages_left(self, plan: Plan) -> int:
        """A document counts as held back while a paragraph of it is."""
        return len(set[int]().union(*self._left.values()) - plan.held_back)

    def _account(self, plan: Plan, wanted: int) -> None:
        """`wanted` is how many messages the plan had to read."""
        coverage = self.session.coverage
        coverage.total, coverage.held_back, coverage.unneeded = plan.total, len(plan.held_back), plan.unneeded
        coverage.left = self._messages_left(plan)
        coverage.read = coverage.total - coverage.held_back - coverage.unneeded - coverage.left
        if self.session.model.usage.awaiting:
            asked = (self._left.get(key, ()) for key in self._backlog.wave - self._backlog.failed.keys())
            coverage.awaiting = len(set[int]().union(*asked) - plan.held_back)
        coverage.read_now = wanted - coverage.left
        coverage.is_rest_refused = {self._backlog.failed.get(key) for key in self._left} == {refused().message}
        self.session.unread += 2 * len(self._left)
