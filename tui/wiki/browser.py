"""Reading a wiki: which page is shown, the way back, and keeping up with the disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.text import counted
from likeness.core.usecases.wiki_lint import Finding
from likeness.core.usecases.wiki_reading import (
    Contents,
    Stamp,
    Surroundings,
    read_contents,
    read_surroundings,
    stamp_of,
)
from likeness.core.usecases.wikis import Subject, hasher_of
from likeness.tui.shell import Pane
from likeness.tui.widgets.empty import Empty, hint, key_for
from likeness.tui.wiki.open_page import OpenPage
from likeness.tui.wiki.page_frame import PageFrame
from likeness.tui.wiki.page_view import PageView, view_of
from likeness.tui.wiki.reader import Place
from likeness.tui.wiki.sidebar import PageTree, Pointer, Signposts, Visit
from likeness.tui.wiki.survey import Survey, survey

Result = TypeVar("Result")
Stop = tuple[str, Place]
SECONDS_BETWEEN_LOOKS = 1.0
FRONT_NOTES = frozenset({"home", "index", "start here", "welcome", "readme"})


class Browser(Pane):
    def __init__(self) -> None:
        super().__init__()
        self.subject: Subject | None = None
        self.contents: Contents | None = None
        self.findings: list[Finding] = []
        self.around = Surroundings()
        self.behind: list[Stop] = []
        self.ahead: list[Stop] = []
        self.pages, self.page_frame, self.signposts, self.open_page = PageTree(), PageFrame(), Signposts(), OpenPage()
        self.reader = self.page_frame.reader
        self._is_arriving = self._is_overtaken = self._is_looking = self._was_glance = False
        self._is_surveying = self._is_survey_due = False
        self._last_stamp: Stamp | None = None

    def compose(self) -> ComposeResult:
        with Container(id="shelf"):
            yield self.pages
            yield self.page_frame
            yield self.signposts
        yield self.open_page
        yield Empty()

    def on_mount(self) -> None:
        self.pages.border_title, self.signposts.border_title = "Pages", "This page"
        self.set_interval(SECONDS_BETWEEN_LOOKS, self._look_at_disk)

    @property
    def page(self) -> str:
        return self.reader.view.page.name if self.reader.view else ""

    def wait(self) -> None:
        super().wait()
        if (self.shell.dataset or self.shell.research) != self.subject:
            self._start_on(None)

    def reload(self) -> None:
        if (subject := self.shell.dataset or self.shell.research) != self.subject:
            self._start_on(subject)
        if subject:
            self.read(read_contents, self._list, "contents")
        else:
            self.query_one(Empty).say_no_dataset()
            self.present()

    def _start_on(self, subject: Subject | None) -> None:
        """Nothing of the last wiki stays on screen, or in reach of a key."""
        self.subject, self.contents, self.findings, self.around = subject, None, [], Surroundings()
        self.behind, self.ahead, self._is_arriving = [], [], False
        self.pages.clear()
        self.reader.show(None)
        self.page_frame.say(Text())
        self._describe()

    def read(self, step: Callable[[Subject], Result], done: Callable[[Result], object], group: str) -> None:
        if subject := self.subject:
            self._load(partial(step, subject), done, group)

    def _load(self, read: Callable[[], Result], done: Callable[[Result], object], group: str) -> None:
        subject = self.subject
        self.shell.load(self, read, lambda result: done(result) if subject == self.subject else None, group)

    def go(
        self,
        name: str,
        place: Place | None = None,
        *,
        trail: bool = True,
        then: Callable[[PageView], object] = lambda _: None,
    ) -> None:
        """With no place, the page that is open already stays where it is."""

        def attempt(subject: Subject) -> PageView | Exception:
            try:
                return view_of(subject, name)
            except (LikenessError, OSError) as error:
                return error

        def arrived(view: PageView | Exception) -> None:
            self._is_arriving = False
            if isinstance(view, Exception):
                self.shell.show_error(view)
            else:
                if trail and self.page not in ("", view.page.name):
                    self.behind.append((self.page, self.reader.place))
                    self.ahead.clear()
                    self.page_frame.say(Text())
                self._show(view, place)
                then(view)
            if self._is_overtaken:
                self._is_overtaken = False
                self.reload()

        self._is_arriving = True
        self.read(attempt, arrived, "page")

    def retrace(self, source: list[Stop], other: list[Stop]) -> None:
        while source:
            name, place = source.pop()
            if self.contents and name in self.contents.pages and name != self.page:
                other.append((self.page, self.reader.place))
                self.go(name, place, trail=False)
                return

    def on_visit(self, event: Visit) -> None:
        """A run of glances down the tree is one step of the way back."""
        place = Place(event.line) if event.line else None
        self.go(event.page, place, trail=not (event.glance and self._was_glance))
        self._was_glance = event.glance
        if not event.glance:
            self.reader.focus()

    def present(self) -> None:
        """Show the editor, the page or the empty state, and keep the focus on something that shows."""
        is_editing = self.open_page.sitting is not None
        is_empty = not is_editing and (self.subject is None or not (self.contents is None or self.contents.pages))
        shelf = self.query_one("#shelf")
        self.open_page.display, shelf.display = is_editing, not (is_editing or is_empty)
        self.query_one(Empty).display = self.can_focus = is_empty
        focused = self.screen.focused
        showing = self.open_page if is_editing else shelf
        if self.display and (is_empty or focused is None or showing not in focused.ancestors):
            self.screen.set_focus(self if is_empty else self.open_page.editor if is_editing else self.reader)
        self.refresh_bindings()

    def outline(self) -> list[Pointer]:
        view, hidden = self.reader.view, self.contents.layout.content_heading if self.contents else ""
        headings = [h for h in view.page.outline if h.depth > 1 and h.title != hidden] if view else []
        pointers, parent = [], 9
        for heading in headings:
            parent = min(parent, heading.depth)
            pointers.append(Pointer(heading.title, self.page, heading.line, heading.depth - parent))
        return pointers

    def backlinks(self) -> list[Pointer]:
        return [Pointer(link.page, link.page, link.line) for link in self.around.backlinks]

    def _list(self, contents: Contents) -> None:
        former, self.contents = self.contents, contents
        self.pages.fill(contents)
        self.page_frame.is_vault = contents.layout.is_vault
        self.open_page.editor.page_names = contents.link_names
        if (sitting := self.open_page.sitting) and sitting.page not in contents.pages:
            self.open_page.note_removal()
        if not contents.pages:
            self.reader.show(None)
            self._say_empty()
        elif self._is_arriving:
            self._is_overtaken = True  # The page on its way may have been read before this change.
        else:
            self.go(self._page_to_show(contents, former), trail=False)
        self.present()
        self._is_survey_due = True
        self._survey()

    def _survey(self) -> None:
        """One at a time. A run of decisions would otherwise start one each, and leave no thread for the next key."""
        subject, contents = self.subject, self.contents
        if self._is_surveying or not (self._is_survey_due and subject and contents):
            return

        def attempt() -> Survey | Exception:
            try:
                return survey(subject, contents.stamp)
            except Exception as error:
                return error

        def ended(found: Survey | Exception) -> None:
            self._is_surveying = False
            if subject == self.subject and not isinstance(found, Exception):
                self._surveyed(found)
            elif isinstance(found, Exception) and not self._is_survey_due:
                self.shell.show_error(found)
            self._survey()

        self._is_surveying, self._is_survey_due = True, False
        self.shell.load(self, attempt, ended, "survey")

    def _page_to_show(self, contents: Contents, former: Contents | None) -> str:
        if self.page in contents.pages:
            return self.page
        remembered = self.shell.memory.recall(self._hasher(), "page", contents.pages)
        following = former.pages[former.pages.index(self.page) :] if former and self.page in former.pages else []
        index = [contents.layout.index_page] if contents.layout.index_page in contents.pages else []
        if contents.layout.is_vault:
            index = [name for name in contents.pages if name.casefold() in FRONT_NOTES]
        ordinary = (
            name
            for name in (*following, *contents.pages)
            if name in contents.pages and not (contents.layout.is_archived(name) or contents.layout.is_system(name))
        )
        return next(filter(None, (remembered, *(() if following else index), *ordinary)), contents.pages[0])

    def _show(self, view: PageView, place: Place | None) -> None:
        is_same = view.page.name == self.page
        self.reader.show(view, place or (None if is_same else Place()))
        if not is_same:
            self.around = Surroundings()
            self.pages.point_at(view.page.name)
            self.shell.memory.remember(self._hasher(), "page", view.page.name)
        if self.open_page.sitting and self.open_page.sitting.page == view.page.name:
            self.open_page.compare(view)
        self._describe()
        around = partial(read_surroundings, page=view.page.name, labels=view.citation_labels)
        self.read(around, self._surround, "surroundings")

    def _surround(self, around: Surroundings) -> None:
        self.around = around
        self._describe()

    def _surveyed(self, found: Survey) -> None:
        self.pages.page_statuses, self.findings = {status.page: status for status in found[0]}, found[1]
        self.pages.refresh()
        faults = sum(finding.severity != "suggestion" for finding in self.findings)
        key = (f" {key_for(self, 'wiki.lint', 'l')} ", "reverse")
        self.pages.border_subtitle = Text.assemble(key, f" {counted(faults, 'problem')}") if faults else ""
        self._describe()

    def _describe(self) -> None:
        findings = [finding for finding in self.findings if finding.page == self.page]
        self.page_frame.describe(self.pages.page_statuses.get(self.page), self.around, findings)
        pointers = [Pointer(finding.message, self.page, finding.line) for finding in findings]
        self.signposts.fill({"Outline": self.outline(), "Linked from": self.backlinks(), "Problems": pointers})
        self.refresh_bindings()

    def _say_empty(self) -> None:
        if self.contents and self.contents.layout.is_vault:
            self.query_one(Empty).say("The vault has no notes yet.")
            return
        fill = hint("Press", key_for(self, "app.build", "b"), "to build it from the messages,")
        if self.shell.research:
            fill = hint("Press", key_for(self, "wiki.add", "+"), "to add a source,")
        write = hint("or", key_for(self, "wiki.new", "n"), "to write a page yourself.")
        self.query_one(Empty).say("The wiki has no pages yet.", fill, write)

    def _hasher(self) -> Dataset:
        assert self.subject is not None
        return hasher_of(self.subject)

    def _look_at_disk(self) -> None:
        if not (contents := self.contents) or not self.display or self._is_looking or not self.screen.is_active:
            return

        def look() -> Stamp:
            with suppress(OSError):
                return stamp_of(contents.root, contents.layout)
            return contents.stamp

        def compare(stamp: Stamp) -> None:
            self._is_looking = False
            if contents is self.contents and stamp not in (contents.stamp, self._last_stamp):
                self._last_stamp = stamp
                self.reload()

        self._is_looking = True
        self.shell.load(self, look, compare, "watch")
