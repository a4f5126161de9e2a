"""What only a research wiki does: take in a source, compile and repair. Each shows its plan before it writes."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, TextArea

from likeness.core.base.progress import Work
from likeness.core.base.text import counted
from likeness.core.llm.model import Model
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.research_sources import (
    Added,
    Fetched,
    Preview,
    apply_addition,
    cited_file,
    estimate_addition,
    fetch_source,
    plan_addition,
)
from likeness.core.usecases.research_tidying import (
    CompilePlan,
    Mend,
    apply_compile,
    apply_repair,
    plan_compile,
    plan_repair,
)
from likeness.core.wiki.claims import Citation
from likeness.tui.dialogs.dialog import Confirm, Dialog
from likeness.tui.dialogs.file_picker import PathSuggester, paths_in
from likeness.tui.jobs import at_once
from likeness.tui.shell import Shell
from likeness.tui.wiki.changes import Changes
from likeness.tui.wiki.editor import Editor
from likeness.tui.wiki.limits import with_limited_model
from likeness.tui.wiki.passage import Passage


class AddSource(Dialog[tuple[str, str]]):
    """Dismisses with a place to read from and a pasted text, of which one is empty."""

    HELP = """A source is stored as it is and never changed. You see what would be written from it before anything
    is. The right arrow completes a path."""
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "read", "Read it", id="source.read")]

    def __init__(self) -> None:
        super().__init__("Add a source")

    def compose_body(self) -> ComposeResult:
        yield Label("A file, a web address or an arXiv id")
        yield Input(suggester=PathSuggester(), compact=True)
        yield Label("Or paste its text")
        yield Editor(line_numbers=False)
        with Horizontal(classes="buttons"):
            yield Button("Read it", "primary", compact=True)

    def on_input_submitted(self) -> None:
        self.action_read()

    def on_button_pressed(self) -> None:
        self.action_read()

    def action_read(self) -> None:
        place, text = self.query_one(Input).value.strip(), self.query_one(TextArea).text.strip()
        if bool(place) == bool(text):
            self.shell.tell("Give either the source's place or its text.", "warning")
        else:
            self.dismiss((place, text))


class Addition:
    """One source on its way in."""

    _source: Fetched

    def __init__(self, shell: Shell, base: Path, go: Callable[[str], object]) -> None:
        self._shell, self._base, self._go = shell, base, go

    def begin(self) -> None:
        def answered(source: tuple[str, str] | None) -> None:
            if source:
                self._shell.start("Fetching", partial(self._fetch, *source), self._read, writes=False)

        self._shell.push_screen(AddSource(), answered)

    def _fetch(self, place: str, text: str) -> Work[Fetched]:
        dropped = [str(path) for path in paths_in(place) if os.path.exists(path)]
        return fetch_source(self._base, dropped[0] if len(dropped) == 1 else place, text=text or None)

    def _read(self, source: Fetched) -> None:
        def read(model: Model | None) -> None:
            self._shell.start("Reading the source", partial(plan_addition, source, model), self._show, writes=False)

        self._source = source
        if source.has_text:
            with_limited_model(self._shell, source.home, read, partial(estimate_addition, source))
        else:
            read(None)

    def _show(self, preview: Preview) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self._shell.change("Adding the source", partial(apply_addition, self._source, preview), self._report)

        staged, read = preview.staged, preview.reading.lines() if preview.reading else []
        if preview.plan:
            counts = {"new page": len(preview.new_pages), "existing page": len(preview.updated_pages)}
            pages = " and ".join(counted(number, noun) for noun, number in counts.items() if number)
            notes = [f"Its main points come first. Writing stores the source and fills {pages or 'no page'}."]
            text = " ".join(filter(None, [*notes, *read, staged.unread, preview.stopped, preview.question]))
            self._shell.push_screen(Changes(staged.title, preview.plan.changes, self._open, text), answered)
        elif staged.files:
            text = f"{staged.unread or preview.stopped or 'No claim could be drawn from it.'} It goes to {staged.path}."
            self._shell.push_screen(Confirm("Store it as it is?", text, "Store", dangerous=False), answered)
        elif preview.stopped:
            self._shell.tell("\n".join([preview.stopped, *read]), "error" if preview.failure else "warning")
        else:
            self._shell.tell(f"The wiki has this source already, as {staged.path}.")

    def _open(self, cited: Citation) -> None:
        def show(paragraphs: list[ClearedMessage]) -> None:
            self._shell.push_screen(Passage(paragraphs, cited.id, cited.quote))

        self._shell.load(self._shell, partial(cited_file, self._source, cited.id), show, "wiki-question")

    def _report(self, added: Added) -> None:
        pages = [*added.created, *added.updated]
        written = f" Wrote {counted(added.claims, 'claim')} on {counted(len(pages), 'page')}." if pages else ""
        self._shell.tell(f"Stored {added.raw}.{written}")
        if pages and self._shell.research == self._base:
            self._go(pages[0])


def compile_wiki(shell: Shell, base: Path) -> None:
    def show(plan: CompilePlan) -> None:
        steps = [f"Merge {merge.page} into {merge.into}" for merge in plan.merges]
        steps += [f"Split {s.page} ({counted(s.words, 'word')}) into {', '.join(s.into)}" for s in plan.splits]
        steps += ["Renew the index"] if plan.index else []
        _agree(shell, "Tidy", steps, partial(apply_compile, base, plan))

    shell.start("Planning", partial(at_once, partial(plan_compile, base)), show, writes=False)


def repair_wiki(shell: Shell, base: Path) -> None:
    def show(mends: list[Mend]) -> None:
        steps = [f"{mend.path}: {mend.what}" for mend in mends]
        _agree(shell, "Repair", steps, partial(apply_repair, base))

    shell.start("Planning", partial(at_once, partial(plan_repair, base)), show, writes=False)


def _agree(shell: Shell, verb: str, steps: list[str], apply: Callable[[], object]) -> None:
    def answered(yes: bool | None) -> None:
        if yes:
            shell.change("Applying the plan", apply, lambda _: shell.tell("Done."))

    if steps:
        text = "\n".join([*(f"- {step}" for step in steps), "", "It can be undone."])
        shell.push_screen(Confirm(f"{verb} the wiki?", text, verb, dangerous=False), answered)
    else:
        shell.tell(f"There is nothing to {verb.lower()}.")
