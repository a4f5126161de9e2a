"""The user's word on claims and pages. Each step asks what it must, then makes one change in the core."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from likeness.core.base.errors import NotFound
from likeness.core.base.text import counted
from likeness.core.wiki import candidates, page_status, review, versions
from likeness.core.wiki.contradictions import Contradiction, contradictions, resolve_contradiction
from likeness.core.wiki.history import Revision, Side
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.wiki import Wiki
from likeness.tui.dialogs.dialog import Confirm, Field, Form, Pick
from likeness.tui.shell import Shell
from likeness.tui.widgets.empty import key_for
from likeness.tui.wiki.changes import rewording, wording_of
from likeness.tui.wiki.history import History, when
from likeness.tui.wiki.reading import Contents, PageView, Subject, in_wiki

Result = TypeVar("Result")
BY_HAND = (
    *("accept", "reject", "edit", "create", "rename", "delete", "promote"),
    *("merge", "archive", "recover", "verify", "resolve", "restore"),
)
"""The changes that can be taken back one at a time. Those made by forgetting are not among them."""


@dataclass(frozen=True)
class Curator:
    """`go` shows a page, and `write_on` opens one in the editor."""

    shell: Shell
    subject: Subject
    contents: Contents
    go: Callable[[str], object]
    write_on: Callable[[str], object]

    def accept(self, claim_ids: Sequence[str]) -> None:
        self._change("Accepting", lambda wiki: review.accept_claims(wiki, claim_ids))

    def reject(self, claim_id: str) -> None:
        self._change("Rejecting", lambda wiki: review.reject_claims(wiki, [claim_id]), lambda _: self._done("Rejected"))

    def reword(self, claim_id: str, line: str) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers and answers[0] != wording_of(line):
                self._change("Rewording", lambda wiki: review.edit_claim(wiki, claim_id, answers[0]))

        self.shell.push_screen(rewording(line), answered)

    def new(self) -> None:
        folder = self.contents.layout.type_folders.get("concept")
        field = Field("The page's name", placeholder=f"As in {f'{folder}/' if folder else ''}sea-swims")
        self.shell.push_screen(Form("New page", field), lambda answers: self._create(answers[0]) if answers else None)

    def offer_to_create(self, name: str) -> None:
        folder = self.contents.layout.type_folders.get("concept")
        name = f"{folder}/{name}" if folder and "/" not in name else name
        question = Confirm("Create the page?", f"There is no page {name} yet.", "Create", dangerous=False)
        self.shell.push_screen(question, lambda yes: self._create(name) if yes else None)

    def rename(self, name: str) -> None:
        def renamed(new_name: str, changed: list[str]) -> None:
            self.go(new_name)
            self.shell.tell(f"Renamed. The links on {counted(len(changed), 'page')} follow." if changed else "Renamed.")

        def answered(answers: list[str] | None) -> None:
            if answers and (new_name := answers[0].removesuffix(".md")) != name:
                self._change("Renaming", lambda wiki: wiki.rename(name, new_name), partial(renamed, new_name))

        self.shell.push_screen(Form("Rename", Field("The page's name", name), text="Links to it follow."), answered)

    def delete(self, name: str) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self._change("Deleting", lambda wiki: wiki.delete(name), lambda _: self._done("Deleted"))

        text = f"{name} leaves the wiki, and links to it will lead nowhere. The history keeps its text."
        self.shell.push_screen(Confirm("Delete the page?", text, "Delete"), answered)

    def promote(self, name: str) -> None:
        self._move("Promoted", lambda wiki: candidates.promote(wiki, name))

    def discard(self, name: str) -> None:
        self._change("Archiving", lambda wiki: candidates.archive(wiki, name), lambda _: self._done("Archived"))

    def merge(self, name: str) -> None:
        layout = self.contents.layout
        others = [p for p in self.contents.pages if p != name and not is_archived(p) and not layout.is_system(p)]

        def merged(into: str, wiki: Wiki) -> str:
            candidates.merge(wiki, name, into)
            return into

        self.shell.push_screen(
            Pick(f"Merge {name} into", others, "Its lines and the links to it move there."),
            lambda index: None if index is None else self._move("Merged", partial(merged, others[index])),
        )

    def set_state(self, view: PageView) -> None:
        name = view.page.name
        waiting = [claim.id for claim in view.claims.values() if claim.unreviewed]
        steps: dict[str, Callable[[], object]] = {}
        if is_archived(name):
            steps["Bring it back from the archive"] = partial(
                self._move, "Brought back", lambda wiki: candidates.recover_page(wiki, name)
            )
        else:
            if waiting and not is_candidate(name):
                steps[f"✓ Reviewed: accept its {counted(len(waiting), 'claim')}"] = partial(self.accept, waiting)
            steps["★ Verified: I vouch for it as it now reads"] = partial(
                self._change, "Verifying", lambda wiki: page_status.verify(wiki, name)
            )
            if name not in self.contents.layout.core_pages:
                steps["× Archived: keep it out of updates and exports"] = partial(self.discard, name)
        text = "A page is a draft while claims are unreviewed, and stale once it is old or its evidence is gone."

        def chosen(index: int | None) -> None:
            if index is not None:
                list(steps.values())[index]()

        self.shell.push_screen(Pick(f"State of {name}", list(steps), text), chosen)

    def resolve(self, line: int) -> None:
        """The contradiction at this line of its page, or else one that the user picks."""

        def ask(found: Contradiction) -> None:
            def answered(answers: list[str] | None) -> None:
                if answers:
                    step = partial(resolve_contradiction, which=found.number, why=answers[0])
                    self._change("Resolving", step, lambda _: self._done("Resolved"))

            sides = "\n\n".join(side.text for side in found.sides)
            form = Form(found.topic, Field("What is true, and why", found.resolution, required=False), text=sides)
            self.shell.push_screen(form, answered)

        def choose(listed: list[Contradiction]) -> None:
            waiting = [found for found in listed if not found.resolved]
            if here := [found for found in listed if found.line <= line]:
                ask(here[-1])
            elif waiting:
                pick = Pick("Resolve which?", [found.topic for found in waiting])
                self.shell.push_screen(pick, lambda index: None if index is None else ask(waiting[index]))
            else:
                self.shell.tell("No contradiction is waiting.")

        self.shell.load(self.shell, partial(in_wiki, self.subject, contradictions), choose, "wiki-question")

    def look_back(self, name: str) -> None:
        def chosen(version: tuple[int, Side] | None) -> None:
            if version:
                step = partial(versions.restore, page=name, number=version[0], side=version[1])
                self._change("Restoring", step, lambda _: self._done("Restored"))

        self.shell.push_screen(History(self.subject, name), chosen)

    def undo(self, *, build: bool) -> None:
        actions = versions.UNDOABLE if build else (*versions.UNDOABLE, *BY_HAND)

        def last(wiki: Wiki) -> Revision:
            for revision in versions.history(wiki):
                if revision.action in actions and not revision.undone:
                    return revision
            raise NotFound(f"There is no {'build' if build else 'change'} to undo.")

        def ask(revision: Revision) -> None:
            def answered(yes: bool | None) -> None:
                if yes:
                    step = partial(versions.undo, number=revision.number)
                    self._change("Undoing", step, lambda _: self.shell.tell("Undone."))

            pages = [name for name in revision.pages if not self.contents.layout.is_system(name)]
            where = f", on {', '.join(pages) if len(pages) < 5 else counted(len(pages), 'page')}" if pages else ""
            text = f"“{revision.action.capitalize()}” of {when(revision)}{where}. What you have written since stays."
            self.shell.push_screen(Confirm("Undo this?", text, "Undo", dangerous=False), answered)

        self.shell.load(self.shell, partial(in_wiki, self.subject, last), ask, "wiki-question")

    def _create(self, name: str) -> None:
        self._change("Creating", lambda wiki: wiki.create(name.removesuffix(".md")).name, self.write_on)

    def _move(self, outcome: str, step: Callable[[Wiki], str]) -> None:
        def moved(name: str) -> None:
            self.go(name)
            self._done(outcome)

        self._change("Moving the page", step, moved)

    def _change(
        self, title: str, step: Callable[[Wiki], Result], done: Callable[[Result], object] = lambda _: None
    ) -> None:
        self.shell.change(title, partial(in_wiki, self.subject, step), done)

    def _done(self, outcome: str) -> None:
        self.shell.tell(f"{outcome}. Press {key_for(self.shell, 'wiki.undo', 'u')} to undo.")
