"""The user's word on pages. Each step asks what it must, then calls one use case."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from likeness.core.base.text import counted
from likeness.core.usecases import wiki_claims, wiki_history, wiki_pages
from likeness.core.usecases.wiki_claims import Contradiction
from likeness.core.usecases.wiki_history import Side
from likeness.core.usecases.wiki_reading import Contents
from likeness.core.usecases.wikis import Subject
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.tui.dialogs.dialog import Confirm, Field, Form, Pick
from likeness.tui.shell import Shell
from likeness.tui.widgets.empty import key_for
from likeness.tui.wiki.deciding import Decider
from likeness.tui.wiki.history import History
from likeness.tui.wiki.page_view import PageView

Result = TypeVar("Result")


@dataclass(frozen=True)
class Curator:
    """`go` shows a page, and `write_on` opens one in the editor."""

    shell: Shell
    subject: Subject
    contents: Contents
    decider: Decider
    go: Callable[[str], object]
    write_on: Callable[[str], object]

    def new(self) -> None:
        folder = self.contents.layout.type_folders.get("concept")
        field = Field("The page's name", placeholder=f"As in {folder}/sea-swims" if folder else "A name or a subject")
        self.shell.push_screen(Form("New page", field), lambda answers: self._create(answers[0]) if answers else None)

    def offer_to_create(self, name: str) -> None:
        folder = self.contents.layout.type_folders.get("concept")
        name = f"{folder}/{name}" if folder and "/" not in name else name
        question = Confirm("Create the page?", f"There is no page {name} yet.", "Create", dangerous=False)
        self.shell.push_screen(question, lambda yes: self._create(name) if yes else None)

    def rename(self, name: str) -> None:
        def renamed(result: wiki_pages.Renamed) -> None:
            changed = result.relinked
            self.go(result.page)
            self.shell.tell(f"Renamed. The links on {counted(len(changed), 'page')} follow." if changed else "Renamed.")

        def answered(answers: list[str] | None) -> None:
            if answers and (new_name := answers[0].removesuffix(".md")) != name:
                self._change("Renaming", partial(wiki_pages.rename_page, page=name, new_name=new_name), renamed)

        self.shell.push_screen(
            Form("Rename", Field("The page's name", name), text="Its title and the links to it follow."), answered
        )

    def delete(self, name: str) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self._change("Deleting", partial(wiki_pages.delete_page, page=name), lambda _: self._done("Deleted"))

        text = f"{name} leaves the wiki, and links to it will lead nowhere. The history keeps its text."
        self.shell.push_screen(Confirm("Delete the page?", text, "Delete"), answered)

    def promote(self, name: str) -> None:
        self._move("Kept as a page", lambda subject: wiki_pages.promote_candidates(subject, [name])[0])

    def discard(self, name: str) -> None:
        self._change("Archiving", partial(wiki_pages.archive_page, page=name), lambda _: self._done("Archived"))

    def merge(self, name: str) -> None:
        layout = self.contents.layout
        others = [p for p in self.contents.pages if p != name and not is_archived(p) and not layout.is_system(p)]

        def merged(into: str, subject: Subject) -> str:
            return wiki_pages.merge_page(subject, name, into)[1]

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
                self._move, "Brought back", partial(wiki_pages.recover_page, page=name)
            )
        else:
            if waiting and not is_candidate(name):
                steps[f"✓ Reviewed: accept its {counted(len(waiting), 'claim')}"] = partial(
                    self.decider.accept, waiting
                )
            steps["★ Checked: I vouch for it as it now reads"] = partial(
                self._change, "Verifying", partial(wiki_pages.verify_page, page=name)
            )
            if name not in self.contents.layout.core_pages:
                steps["× Archived: keep it out of updates and exports"] = partial(self.discard, name)

        def chosen(index: int | None) -> None:
            if index is not None:
                list(steps.values())[index]()

        self.shell.push_screen(Pick(f"Mark {name} as", list(steps)), chosen)

    def resolve(self, line: int) -> None:
        """The contradiction at this line of its page, or else one that the user picks."""

        def ask(found: Contradiction) -> None:
            def answered(answers: list[str] | None) -> None:
                if answers:
                    step = partial(wiki_claims.resolve_contradiction, which=found.number, why=answers[0])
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

        self.shell.load(self.shell, partial(wiki_claims.list_contradictions, self.subject), choose, "wiki-question")

    def look_back(self, name: str) -> None:
        def chosen(version: tuple[int, Side] | None) -> None:
            if version:
                step = partial(wiki_history.restore_page, page=name, number=version[0], side=version[1])
                self._change("Restoring", step, lambda _: self._done("Restored"))

        self.shell.push_screen(History(self.subject, name), chosen)

    def _create(self, name: str) -> None:
        def create(subject: Subject) -> str:
            """Someone who has a page already gets no second one."""
            page = wiki_pages.page_for_name(subject, name)
            return page if page != name and page in self.contents.pages else wiki_pages.create_page(subject, name)[0]

        self._change("Creating", create, self.write_on)

    def _move(self, outcome: str, step: Callable[[Subject], str]) -> None:
        def moved(name: str) -> None:
            self.go(name)
            self._done(outcome)

        self._change("Moving the page", step, moved)

    def _change(
        self, title: str, step: Callable[[Subject], Result], done: Callable[[Result], object] = lambda _: None
    ) -> None:
        self.shell.change(title, partial(step, self.subject), done)

    def _done(self, outcome: str) -> None:
        self.shell.tell(f"{outcome}. Press {key_for(self.shell, 'wiki.undo', 'u')} to undo.")
