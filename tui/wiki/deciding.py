"""The user's word on claims, from a page, a list or the queue. Keys never wait for it, and it is written in order."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual.signal import Signal

from likeness.core.base.progress import finish
from likeness.core.base.text import counted, shorten
from likeness.core.usecases import wiki_claims, wiki_history
from likeness.core.usecases.wiki_claims import MOST_WITH_AN_OFFER, Destination, Outcome
from likeness.core.usecases.wiki_history import Described
from likeness.core.usecases.wikis import Subject
from likeness.core.wiki.claims import Claim
from likeness.core.wiki.markup import wording_of
from likeness.tui.dialogs.dialog import Confirm, Field, Form
from likeness.tui.jobs import at_once
from likeness.tui.literal import literal_line
from likeness.tui.shell import DataChanged, Shell
from likeness.tui.widgets.empty import hint, key_for
from likeness.tui.wiki.changes import rewording
from likeness.tui.wiki.history import when
from likeness.tui.wiki.move_to import MoveTo

Result = TypeVar("Result")
MOST_NAMED, LONGEST_NAMED = 8, 190
MOST_TO_MERGE_NAMED, LONGEST_TO_MERGE = 4, 120


@dataclass
class Decision:
    """`outcome` is there once it has been written."""

    outcome: Outcome | None = None


Then = Callable[[Decision], object]


class Decider:
    """`said` is what was last done, and `alike` the claims that are like the last ones rejected.

    A step that asks first calls `then` as soon as it has its answer. While `is_quiet`, the panes are not told to look
    again after each step. `reverted` is published when what a key seemed to do does not hold: it failed or was undone.
    """

    def __init__(self, shell: Shell, subject: Subject) -> None:
        self.shell, self.subject = shell, subject
        self.said, self.is_quiet = "", False
        self.alike: list[Claim] = []
        self.changed: Signal[None] = Signal(shell, "decided")
        self.reverted: Signal[None] = Signal(shell, "reverted")
        self._errands: deque[Callable[[], object]] = deque()
        self._last_destination: Destination | None = None
        self._last: Decision | None = None
        self._has_written = False

    def status(self, place: str = "wiki") -> Text:
        """One line, with the keys as they are mapped in that place."""
        line = literal_line(f"{self.said}." if self.said else "")
        if self.alike:
            similar = counted(len(self.alike), "similar claim")
            line += hint("", key_for(self.shell, f"{place}.alike", "L"), f"shows {similar} ")
        return line + hint("", key_for(self.shell, f"{place}.undo", "u"), "undoes") if self._last else line

    def say(self, said: str, decision: Decision | None = None) -> None:
        self.said, self.alike, self._last = said, [], decision
        self.changed.publish(None)

    def accept(self, claim_ids: Sequence[str]) -> Decision:
        step = partial(wiki_claims.accept_claims, self.subject, claim_ids, missing_ok=True)
        return self._decide_on(len(claim_ids), "Accepting", step, lambda claims: f"Accepted {claims}")

    def reject(self, claim_ids: Sequence[str]) -> Decision:
        step = partial(wiki_claims.reject_claims, self.subject, claim_ids, missing_ok=True)
        return self._decide_on(len(claim_ids), "Rejecting", step, lambda claims: f"Rejected {claims}")

    def reword(self, claim_id: str, line: str, then: Then = lambda _: None) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers and answers[0] != wording_of(line):
                step = partial(wiki_claims.reword_claim, self.subject, claim_id, answers[0])
                then(self._decide("Rewording", step, "Reworded"))

        self.shell.push_screen(rewording(line), answered)

    def move(self, claim_ids: Sequence[str], page: str, then: Then) -> None:
        def answered(to: Destination | None) -> None:
            if to:
                self._last_destination = to
                step = partial(wiki_claims.move_claims, self.subject, claim_ids, to)
                then(self._decide_on(len(claim_ids), "Moving", step, lambda claims: f"Moved {claims} to {to}"))

        self.shell.push_screen(MoveTo(self.subject, len(claim_ids), page, self._last_destination), answered)

    def merge(self, claim_ids: Sequence[str], then: Then) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers:
                step = partial(wiki_claims.merge_claims, self.subject, claim_ids, answers[0])
                then(self._decide_on(len(claim_ids), "Merging", step, lambda claims: f"Merged {claims} into one"))

        def ask(found: tuple[list[str], str]) -> None:
            listed = _listed(found[0], MOST_TO_MERGE_NAMED, LONGEST_TO_MERGE)
            text = "\n".join(["One line of yours takes their place, with all their citations.", "", *listed])
            form = Form(f"Merge {len(claim_ids)} claims", Field("That line", found[1]), text=text)
            self.shell.push_screen(form, answered)

        self.read(partial(wiki_claims.merged_wording, self.subject, claim_ids), ask)

    def take_back(self, decision: Decision, said: str) -> None:
        """With no question. It is written by the time that its turn comes."""

        def step() -> None:
            if decision.outcome and decision.outcome.revision:
                wiki_history.undo_revision(self.subject, decision.outcome.revision)

        self._has_written = True
        self.say(said)
        self.in_turn("Undoing", step)

    def undo(self, *, build: bool = False, then: Callable[[Described], object] = lambda _: None) -> None:
        """The last change to the wiki, or its last update, once the user has seen what that was."""

        def last() -> Described:
            return wiki_history.describe_revision(self.subject, wiki_history.plan_undo(self.subject, by_hand=not build))

        def ask(found: Described) -> None:
            def undone(_: object) -> None:
                self._has_written = True
                self.say(f"Undone: {found.what[:1].lower()}{found.what[1:]}")
                self.reverted.publish(None)
                then(found)

            def answered(yes: bool | None) -> None:
                if yes:
                    step = partial(wiki_history.undo_revision, self.subject, found.revision.number)
                    self.in_turn("Undoing", step, undone)

            self.shell.push_screen(Confirm("Undo this?", _named(found), "Undo", dangerous=False), answered)

        self.read(last, ask)

    def read(self, step: Callable[[], Result], done: Callable[[Result], object]) -> None:
        """It sees all that has been decided."""
        self.in_turn("Reading", step, done, writes=False)

    def in_turn(
        self,
        title: str,
        step: Callable[[], Result],
        done: Callable[[Result], object] = lambda _: None,
        *,
        writes: bool = True,
    ) -> None:
        """After all that was asked before it. The shell keeps only the jobs that write in order."""

        def ended(handler: Callable[[Any], object], outcome: object) -> None:
            handler(outcome)
            self._errands.popleft()
            if self._errands:
                self._errands[0]()
            else:
                self.tell_the_panes()

        def failed(error: Exception) -> None:
            self.shell.show_error(error)
            if writes:
                self.say("")
                self.reverted.publish(None)

        def start() -> None:
            endings = partial(ended, done), partial(ended, failed)
            job = self.shell.start(title, partial(at_once, step, title), *endings, writes=writes)
            job.is_shown = False  # The status line would come and go, and shift the page, with every key.

        self._errands.append(start)
        if len(self._errands) == 1:
            self._errands[0]()

    def tell_the_panes(self) -> None:
        if self._has_written and not self.is_quiet and not self._errands:
            self._has_written = False
            self.shell.post_message(DataChanged())

    def _decide_on(self, lines: int, title: str, step: Callable[[], Outcome], said: Callable[[str], str]) -> Decision:
        """Several lines may be copies of one claim, so their number comes from the history, as that of undo does."""
        if lines == 1:
            return self._decide(title, step, said("1 claim"))
        decision = self._decide(title, step, f"{title} the claims")

        def count() -> int:
            revision = decision.outcome and decision.outcome.revision
            return wiki_history.count_claims(self.subject, revision) if revision else 0

        def tell(claims: int) -> None:
            if self._last is decision:
                self.said = said(counted(claims, "claim"))
                self.changed.publish(None)

        self.read(count, tell)
        return decision

    def _decide(self, title: str, step: Callable[[], Outcome], said: str) -> Decision:
        decision = Decision()

        def offer(alike: list[Claim]) -> None:
            if self._last is decision and alike:
                self.alike = alike
                self.changed.publish(None)

        def written(outcome: Outcome) -> None:
            decision.outcome, self._has_written = outcome, True
            if self._last is decision and 0 < len(outcome.rejected) <= MOST_WITH_AN_OFFER:
                work = wiki_claims.claims_like(self.subject, outcome.rejected, self.shell.settings)
                self.shell.load(self.shell, partial(finish, work), offer, "wiki-alike")

        self.say(said, decision)
        self.in_turn(title, step, written)
        return decision


def _listed(texts: Sequence[str], most: int, longest: int) -> list[str]:
    more = [f"  and {len(texts) - most:,} more"] if len(texts) > most else []
    return [*(f"  - {shorten(text, longest)}" for text in texts[:most]), *more]


def _named(found: Described) -> str:
    listed = ["", *_listed([text for _, text in found.claims], MOST_NAMED, LONGEST_NAMED)] if found.claims else []
    return "\n".join([f"{found.what}, at {when(found.revision)}.", *listed, "", "What you have written since stays."])
