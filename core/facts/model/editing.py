"""Run the last two steps within the limits, check what they wrote, and store it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.fact import PERSONA_MARK, RULE, USER, Fact
from likeness.core.facts.kinds import KINDS, LEAD, OVERVIEW
from likeness.core.facts.model.allowance import Allowance, Need, most_that_fit
from likeness.core.facts.model.checking import Draft, Verdicts, batches, checked, gives_orders
from likeness.core.facts.model.consolidating import Editor, Edits
from likeness.core.facts.model.forecast import editing_calls
from likeness.core.facts.model.keeping import Keeper
from likeness.core.facts.model.session import failure_in
from likeness.core.facts.withholding import shown_facts, withheld_facts
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog

CALLS_TO_WRITE = 2


def editable(shown: Catalog, facts: Iterable[Fact]) -> list[Fact]:
    """A model's sentences about the persona, as far as they may go in a prompt."""
    own = (fact for fact in shown_facts(shown, list(facts)) if fact.subject == PERSONA_MARK and fact.kind in KINDS)
    return [fact for fact in own if fact.text and fact.author not in (RULE, USER) and not gives_orders(fact)]


@dataclass(frozen=True)
class Editing:
    editor: Editor
    keeper: Keeper
    allowance: Allowance

    def edit(self, facts: Sequence[Fact], *, is_all_read: bool) -> Work[None]:
        """A reading that has reached its limit has kept something back for this."""
        session = self.editor.session
        if not self._is_owed(facts):
            return
        groups = list(self.editor.groups(facts, self.keeper.store.model_progress().compared))
        allowed = self._affordable(len(facts), len(groups))
        if is_all_read and (allowed < 0 or not (allowed or session.model.usage.calls)):
            allowed = len(groups)  # Under so low a limit, the next run goes on from the replies in the cache.
        if failure_in(session.stopped) or session.model.usage.awaiting or allowed < 0:
            session.unread += len(groups) + CALLS_TO_WRITE
            return
        limit, session.stopped = session.stopped, None
        session.unread += yield from self._edit(facts, groups[:allowed], groups[allowed:])
        session.stopped = session.stopped or limit or (self.allowance.reached() if groups[allowed:] else None)

    def prompts(self, facts: Sequence[Fact], found: int, stretches: int) -> list[Prompt]:
        """For an estimate, after so many more `stretches` have been read, with `found` facts."""
        if not (found or self._is_owed(facts)):
            return []
        total, compared = len(facts) + found, self.keeper.store.model_progress().compared
        groups = len(list(self.editor.groups(facts, compared)))
        if found and (facts or stretches > 1):
            groups = min(self._groups_for(total), groups + found)
        return editing_calls(self.editor, total, allowed) if (allowed := self._affordable(total, groups)) >= 0 else []

    def reserve(self, facts: int) -> Need:
        """Enough to write the portrait, and to compare the facts unless that would take much of the limit."""
        allowance, calls = self.allowance, partial(editing_calls, self.editor, max(facts, 1))
        groups = most_that_fit(self._groups_for(facts), lambda n: allowance.is_modest(allowance.need(calls(n)[:n])))
        return allowance.need(calls(max(0, groups)))

    def _groups_for(self, facts: int) -> int:
        return -(-facts // self.editor.room)

    def _affordable(self, facts: int, groups: int) -> int:
        """How many of the groups can be compared before the portrait is written; -1 if it cannot be."""
        allowance = self.allowance
        if not allowance.is_limited:
            return groups
        return most_that_fit(
            groups, lambda n: allowance.times(allowance.need(editing_calls(self.editor, facts, n)), Need()) >= 1
        )

    def _is_owed(self, facts: Sequence[Fact]) -> bool:
        return bool(facts) and self._basis(facts) != self.keeper.store.model_progress().written_from

    def _basis(self, facts: Sequence[Fact]) -> str:
        withheld = self._withheld(facts)
        told = sorted(f"{fact.id} {fact.until}{' withheld' * (fact.id in withheld)}" for fact in facts)
        return self.editor.catalog.dataset.keyed_hash("basis", self.editor.request, *told)

    def _withheld(self, facts: Sequence[Fact]) -> set[str]:
        """A sentence that rests on one of these could not leave, so the portrait is written without them."""
        return withheld_facts(self.editor.catalog, self.editor.catalog.withholding, facts)

    def _edit(self, facts: Sequence[Fact], groups: list[list[Fact]], put_off: list[list[Fact]]) -> Work[int]:
        """Returns how many calls are still to make."""
        editor, session = self.editor, self.editor.session
        merges: list[Edits] = []
        progress = Progress("Comparing facts", 0, len(groups), "calls")
        yield from session.run(map(editor.consolidate, groups), progress, merges.append)
        for edits in merges:
            session.give_up(edits.fault)
        if session.is_waiting:
            return len(groups) + len(put_off) - sum(not edits.fault for edits in merges) + CALLS_TO_WRITE
        merged = [draft for edits in merges for draft in edits.drafts]
        replaced = {source for draft in merged for source in draft.fact.made_from}
        current = [*(fact for fact in facts if fact.sources[0] not in replaced), *(draft.fact for draft in merged)]
        withheld = self._withheld([*facts, *current])
        writing = editor.write([fact for fact in current if fact.id not in withheld])
        written = yield from session.finished(writing, Progress("Writing the overview"))
        if written is None or session.is_waiting:
            return len(put_off) + CALLS_TO_WRITE
        session.give_up(written.fault)

        # A sentence is checked against what was read, in case the merged fact that it was written from fails.
        sentences = [replace(draft, facts=_before_merging(draft, facts)) for draft in written.drafts]
        checks, verdicts = list(batches(session, [*sentences, *merged])), list[Verdicts]()
        tasks = (checked(session, editor.catalog.gate, batch, editor.request) for batch in checks)
        yield from session.run(tasks, Progress("Checking the overview", 0, len(checks), "calls"), verdicts.append)
        if session.is_waiting:
            return len(put_off) + len(checks) - sum(not one.fault for one in verdicts)
        unchecked = {draft.fact.id for batch, one in zip(checks, verdicts, strict=True) if one.fault for draft in batch}
        passed = [fact for one in verdicts for fact in one.passed if fact.id not in unchecked]
        for one in verdicts:
            session.give_up(one.fault)
            session.rejected.update(one.reasons)
        is_written = not written.fault and unchecked.isdisjoint(draft.fact.id for draft in sentences)
        if is_written and sentences and written.prompt and all(fact.made_from for fact in passed):
            session.give_up(session.all_rejected(written.prompt, *verdicts[0].prompts))
            is_written = False
        put_off += [list(e.facts) for e in merges if e.fault or any(d.fact.id in unchecked for d in e.drafts)]
        passed = [fact for fact in passed if is_written or fact.made_from]
        self._store(facts, passed, merges, put_off, is_written=is_written)
        session.usable += bool(is_written or passed)
        return len(put_off) + CALLS_TO_WRITE * (not is_written)

    def _store(
        self,
        facts: Sequence[Fact],
        passed: Sequence[Fact],
        merges: Sequence[Edits],
        put_off: Sequence[Sequence[Fact]],
        *,
        is_written: bool,
    ) -> None:
        store, gone = self.keeper.store, {source for fact in passed for source in fact.made_from}
        outdated = (OVERVIEW, LEAD) if is_written else ()
        standing = [*(f for f in facts if f.sources[0] not in gone), *editable(self.editor.catalog, passed)]
        uncompared = {source for group in put_off for fact in group for source in fact.sources}
        with self.keeper.storing() as progress:
            progress.conflicts = list(dict.fromkeys([*progress.conflicts, *(c for e in merges for c in e.conflicts)]))
            if is_written and not put_off:
                progress.written_from = self._basis(standing)
            if gone:  # Merging changes the next prompts, so after a kill the cache would not help.
                store.save_model_progress(progress)
            store.kept.remove(lambda fact: fact.kind in outdated or not gone.isdisjoint(fact.made_from))
            store.kept.add(passed)
            progress.compared |= {source for fact in facts for source in fact.sources} - uncompared


def _before_merging(draft: Draft, facts: Sequence[Fact]) -> list[Fact]:
    wanted = {source for fact in draft.facts for source in (*fact.sources, *fact.rests_on)}
    return [fact for fact in facts if not wanted.isdisjoint(fact.sources)]
