"""One page being edited: saving, its draft, and what happens when the file changes meanwhile."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message

from likeness.core.base.errors import LikenessError
from likeness.core.base.text import one_line
from likeness.core.usecases.wiki_editing import Clash, quoting_line, save_beside, save_page, store_draft
from likeness.core.usecases.wikis import Subject
from likeness.core.wiki.claims import quote_span
from likeness.core.wiki.page import Page
from likeness.tui.dialogs.dialog import Field, Form, Pick
from likeness.tui.jobs import at_once
from likeness.tui.literal import literal_line
from likeness.tui.shell import DataChanged, shell_of
from likeness.tui.wiki.editor import Editor
from likeness.tui.wiki.page_view import PageView

if TYPE_CHECKING:
    from likeness.core.privacy.cleared import ClearedMessage
    from likeness.core.search.results import Hit

SECONDS_BETWEEN_DRAFTS = 0.5


class Sitting:
    """`base` is the file's text when it was last read or saved, and `text` is what the editor holds.

    `with_room` is the base with an empty line to write on. While the editor holds just that, nothing has changed.
    """

    def __init__(self, subject: Subject, page: str, base: str, text: str) -> None:
        self.subject, self.page, self.base, self.text = subject, page, base, text
        self.has_clash = False
        self.with_room: str | None = None
        self._turn = threading.Lock()
        self._stored: tuple[str, str] | None = None
        self.own_drafts = {hash((text, base))}

    @property
    def is_unsaved(self) -> bool:
        return self.text != self.base

    def store_draft(self) -> None:
        """It stores the newest text, so workers may get here in any order."""
        with self._turn:
            text, base = state = self.text, self.base
            if state == self._stored:
                return
            self.own_drafts.add(hash(state))
            store_draft(self.subject, self.page, text, base)
            self._stored = state


class OpenPage(Vertical):
    PART = "the editor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", id="editor.save"),
        Binding("escape", "close", "Close", tooltip="Go back to reading", id="editor.close"),
        Binding("ctrl+r", "quote", "Quote", tooltip="Insert a message as a cited quote", id="editor.quote"),
        Binding("ctrl+g", "outside", "Own editor", tooltip="Save, and go on in your own editor", id="editor.outside"),
    ]

    @dataclass
    class Closed(Message):
        page: str
        line: int
        outside: bool

    def __init__(self) -> None:
        super().__init__(classes="box")
        self.sitting: Sitting | None = None
        self.editor = Editor()
        self._draft_is_due = False

    def compose(self) -> ComposeResult:
        yield self.editor

    def begin(self, subject: Subject, view: PageView, line: int, room: Page | None = None) -> None:
        """`room` is the page with an empty line at `line`."""
        base, text = (view.draft.base, view.draft.text) if view.draft else (view.page.text, view.page.text)
        self.sitting = Sitting(subject, view.page.name, base, text)
        if room and not view.draft:
            self.sitting.with_room = text = room.text
        self.editor.load_markdown(text, line)
        self.editor.focus()
        self.compare(view)

    def end(self, *, outside: bool = False, show: str = "", quietly: bool = False) -> None:
        """Whatever is unsaved is let go, with its draft."""
        if sitting := self.sitting:
            self.sitting, sitting.text = None, sitting.base
            closed = self.Closed(show or sitting.page, self.editor.cursor_location[0] + 1, outside)
            shell_of(self).load(self, sitting.store_draft, lambda _: quietly or self.post_message(closed), "end")

    def compare(self, view: PageView) -> None:
        """Follow the file if nothing is unsaved, and otherwise note the clash."""
        self.on_text_area_changed()
        if sitting := self.sitting:
            draft = view.draft
            if draft and sitting.is_unsaved and hash((draft.text, draft.base)) not in sitting.own_drafts:
                self._replace(sitting, draft.text, draft.base)  # Forgetting has taken words out of it.
            elif view.page.text != sitting.base and not sitting.is_unsaved:
                self._replace(sitting, view.page.text, view.page.text)
            sitting.has_clash = view.page.text not in (sitting.base, sitting.text)
            self._label()

    def note_removal(self) -> None:
        """The file has gone. Unsaved text stays, and saving it makes the page again."""
        if self.sitting and not self.sitting.is_unsaved:
            self.end(quietly=True)

    def on_text_area_changed(self) -> None:
        text = self.editor.markdown
        if self.sitting and text == self.sitting.with_room:
            text = self.sitting.base
        if self.sitting and self.sitting.text != text:
            self.sitting.text = text
            self._label()
            if not self._draft_is_due:
                self._draft_is_due = True
                self.set_timer(SECONDS_BETWEEN_DRAFTS, self._keep_draft)

    def on_unmount(self) -> None:
        if self.sitting:
            with suppress(LikenessError, OSError):  # There is no screen left to say it on.
                self.sitting.store_draft()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "quote" or shell_of(self).dataset is not None

    def action_save(self) -> None:
        self._save(lambda: None)

    def action_outside(self) -> None:
        self._save(partial(self.end, outside=True))

    def action_close(self) -> None:
        def chosen(index: int | None) -> None:
            if index == 0:
                self._save(self.end)
            elif index == 2:
                self.end()

        self.on_text_area_changed()
        if self.sitting and self.sitting.is_unsaved:
            self.app.push_screen(Pick("This page has unsaved text", ["Save it", "Keep editing", "Discard it"]), chosen)
        else:
            self.end()

    def action_quote(self) -> None:
        from likeness.tui.actions.search import SearchDialog

        self.app.push_screen(SearchDialog(picking=True), lambda hit: self._trim(hit, hit.text) if hit else None)

    def _trim(self, hit: "Hit", words: str) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers and quote_span(answers[0], hit.message.content):
                self._insert(hit.message, *answers)
            elif answers:
                shell_of(self).tell("Those words are not in the message. Cut words, but change none.", "warning")
                self._trim(hit, answers[0])

        quote = Field("The quote: cut it to the words that matter", one_line(words))
        statement = Field("What it shows", placeholder="Optional, as in: Works as a cartographer", required=False)
        self.app.push_screen(Form("Insert a cited quote", quote, statement), answered)

    def _insert(self, message: "ClearedMessage", quote: str, statement: str) -> None:
        if self.sitting:
            line = partial(quoting_line, self.sitting.subject, message, quote, statement)
            shell_of(self).load(self, line, self.editor.insert_line, "quote")

    def _save(self, then: Callable[[], object], *, overwrite: bool = False) -> None:
        self.on_text_area_changed()
        if not (sitting := self.sitting):
            return
        shell, typed = shell_of(self), sitting.text

        def write() -> str:
            return save_page(sitting.subject, sitting.page, typed, sitting.base, overwrite=overwrite)

        def saved(text: str) -> None:
            sitting.base, sitting.has_clash, sitting.with_room = text, False, None
            if sitting is self.sitting and sitting.text == typed and text != typed:
                self._replace(sitting, text, text)
            self._keep_draft()
            self._label()
            shell.post_message(DataChanged())
            if not sitting.is_unsaved:
                then()

        def failed(error: Exception) -> None:
            if isinstance(error, Clash):
                self._resolve_clash(sitting, then)
            else:
                shell.show_error(error)

        if sitting.is_unsaved:
            shell.start("Saving", partial(at_once, write), saved, failed)
        else:
            then()

    def _resolve_clash(self, sitting: Sitting, then: Callable[[], object]) -> None:
        def kept(name: str) -> None:
            shell_of(self).tell(f"Both are kept. Yours is the page {name}.")
            self.end(show=name)

        def chosen(index: int | None) -> None:
            if index == 0:
                beside = partial(save_beside, sitting.subject, sitting.page, sitting.text)
                shell_of(self).change("Saving", beside, kept)
            elif index == 1:
                self._save(then, overwrite=True)

        choices = ["Keep both: save mine as a page beside it", "Save mine here; the other stays in the history"]
        text = f"{sitting.page} changed on disk while you were editing it."
        self.app.push_screen(Pick("Two versions", choices, text), chosen)

    def _replace(self, sitting: Sitting, text: str, base: str) -> None:
        sitting.text, sitting.base, cursor = text, base, self.editor.cursor_location
        sitting.with_room = None
        self.editor.load_markdown(text, cursor[0] + 1)
        self.editor.move_cursor(self.editor.clamp_visitable(cursor))

    def _keep_draft(self) -> None:
        self._draft_is_due = False
        if self.sitting:
            shell_of(self).load(self, self.sitting.store_draft, lambda _: None, "draft")

    def _label(self) -> None:
        if sitting := self.sitting:
            self.border_title = literal_line(f"Editing {sitting.page}{' ✎' * sitting.is_unsaved}")
            clash = "changed on disk too: saving keeps both"
            self.border_subtitle = clash if sitting.has_clash else "unsaved" if sitting.is_unsaved else "saved"
