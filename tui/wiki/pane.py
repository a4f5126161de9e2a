"""The Wiki pane: its keys, and what each of them does to the page that is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from likeness.core.usecases.wiki_citations import Cited, open_citation, read_raw_file
from likeness.core.usecases.wiki_claims import CONTRADICTIONS_PAGE
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.markup import MESSAGE_LABEL
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Pick
from likeness.tui.shell import DataChanged
from likeness.tui.wiki.browser import Browser
from likeness.tui.wiki.curating import Curator
from likeness.tui.wiki.findings import Findings
from likeness.tui.wiki.open_page import OpenPage
from likeness.tui.wiki.outside import edit_outside
from likeness.tui.wiki.page_view import PageView
from likeness.tui.wiki.passage import Passage
from likeness.tui.wiki.reader import Place, Reader
from likeness.tui.wiki.sidebar import Pointer, Visit
from likeness.tui.wiki.typeset import Spot


def _key(keys: str, action: str, label: str, tooltip: str, *, show: bool = False) -> Binding:
    return Binding(keys, action, label, show=show, tooltip=tooltip, id=f"wiki.{action.replace('_', '-')}")


KEYS = (
    _key("a", "accept", "Accept", "Accept the claim", show=True),
    _key("r", "reject", "Reject", "Reject the claim: it leaves the page for good", show=True),
    _key("w", "reword", "Reword", "Reword the claim"),
    _key("e", "edit", "Edit", "Edit the page", show=True),
    _key("E", "outside", "$EDITOR", "Edit the page in your own editor"),
    _key("backspace,left_square_bracket,alt+left", "back", "Back", "Go back", show=True),
    _key("right_square_bracket,alt+right", "forward", "Forward", "Go forward again"),
    _key("g", "go", "Go to", "Go to a page by its name"),
    _key("o", "outline", "Outline", "Go to a heading"),
    _key("i", "backlinks", "Backlinks", "Go to a page that links to this one"),
    _key("l", "lint", "Lint", "Go to something that lint has found"),
    _key("h", "history", "History", "See the page's history, and restore a version"),
    _key("s", "state", "State", "Set the page's state"),
    _key("p", "promote", "Promote", "Promote the candidate to a page"),
    _key("m", "merge", "Merge", "Merge the page into another"),
    _key("d", "discard", "Discard", "Discard the candidate, to the archive"),
    _key("c", "resolve", "Resolve", "Resolve a contradiction"),
    _key("n", "new", "New", "Write a new page"),
    _key("R,f2", "rename", "Rename", "Rename the page; links to it follow"),
    _key("D", "delete", "Delete", "Delete the page"),
    _key("u", "undo", "Undo", "Undo the last change to the wiki"),
    _key("U", "undo_build", "Undo build", "Undo the last build"),
    _key("plus", "add", "Add source", "Add a source: a file, a web address, an arXiv id or text", show=True),
    _key("C", "compile", "Compile", "Compile: merge twins, split long pages, renew the index"),
    _key("F", "repair", "Repair", "Repair the wiki's drift from its schema"),
    _key("t", "sidebar", "Sidebar", "Hide or show the lists beside the page"),
    _key("full_stop", "menu", "More", "Choose from everything that can be done here", show=True),
)


class WikiPane(Browser):
    HELP = """The wiki holds what is worth knowing, as claims that each cite their source. Its pages are Markdown
    files that you may change here or in any editor."""
    BINDINGS: ClassVar[list[BindingType]] = [*KEYS]

    _situation: object = None

    def enter(self, target: str | None = None) -> None:
        if target and self.may_leave():
            self.go(target)
        self.present()

    def may_leave(self) -> bool:
        if self.open_page.sitting and self.open_page.sitting.is_unsaved:
            self.shell.tell(
                f"{self.open_page.sitting.page} has unsaved text. Save or discard it in the editor.", "warning"
            )
            return False
        self.open_page.end(quietly=True)
        return True

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if not any(action == key.action for key in KEYS):
            return True
        if self.open_page.sitting or not self.contents:
            return False
        view, page, layout = self.reader.view, self.page, self.contents.layout
        claim = self.reader.claim if self.reader.has_focus else None
        is_there = view is not None and not view.is_missing
        is_content = is_there and not layout.is_system(page)
        applies = {
            **dict.fromkeys(("new", "undo", "undo_build", "menu"), True),
            **dict.fromkeys(("reject", "reword"), claim is not None),
            **dict.fromkeys(("promote", "discard"), is_there and is_candidate(page)),
            **dict.fromkeys(("rename", "delete", "state"), is_content),
            **dict.fromkeys(("add", "compile", "repair"), not layout.is_persona),
            "accept": claim is not None and claim.unreviewed,
            "merge": is_content and page not in layout.core_pages and not is_archived(page),
            "resolve": CONTRADICTIONS_PAGE in self.contents.pages,
            "back": bool(self.behind),
            "forward": bool(self.ahead),
        }
        return applies.get(action, view is not None)

    @property
    def curator(self) -> Curator:
        assert self.subject is not None
        assert self.contents is not None
        return Curator(self.shell, self.subject, self.contents, self.go, partial(self.go, then=self._write_on))

    def on_reader_moved(self) -> None:
        claim = self.reader.claim
        situation = (claim and claim.unreviewed, self.reader.spot is None)
        if situation != self._situation:  # The footer is slow to redraw.
            self._situation = situation
            self.refresh_bindings()

    def on_reader_followed(self, event: Reader.Followed) -> None:
        spot, view = event.spot, self.reader.view
        if spot.kind == "citation" and view and MESSAGE_LABEL.fullmatch(spot.name):
            cited = partial(open_citation, page=view.page, line=event.block.first, label=spot.name)
            self.read(cited, self._open_source, "source")
        elif spot.kind == "citation" and view:
            notes = (n for n, line in view.page.numbered("footnote") if line.lstrip().startswith(f"[^{spot.name}]"))
            self.reader.go_to(Place(next(notes, event.block.first)))
        elif spot.kind == "web":
            self.app.copy_to_clipboard(spot.name)
            self.shell.tell(f"Copied the address: {spot.name}")
        else:
            self._follow_link(spot)

    def on_open_page_closed(self, event: OpenPage.Closed) -> None:
        def then(view: PageView) -> None:
            if event.outside:
                edit_outside(self.shell, view.path, event.line)

        self.go(event.page, Place(event.line, row=self.reader.place.row), then=then)
        self.present()
        self.shell.post_message(DataChanged())

    def action_accept(self) -> None:
        if claim := self.reader.claim:
            self.curator.accept([claim.id])
            self.reader.move_to_unreviewed()

    def action_reject(self) -> None:
        if claim := self.reader.claim:
            self.curator.reject(claim.id)
            self.reader.action_move(1)

    def action_reword(self) -> None:
        if (claim := self.reader.claim) and self.reader.block:
            self.curator.reword(claim.id, self.reader.block.source)

    def action_edit(self) -> None:
        if self.reader.view:
            self._write_on(self.reader.view, self.reader.place.line)

    def action_outside(self) -> None:
        if self.reader.view:
            edit_outside(self.shell, self.reader.view.path, self.reader.place.line)

    def action_back(self) -> None:
        self.retrace(self.behind, self.ahead)

    def action_forward(self) -> None:
        self.retrace(self.ahead, self.behind)

    def action_go(self) -> None:
        names = self.contents.pages if self.contents else []
        self._choose("Go to a page", [Pointer(name, name, 0) for name in names], "There are no pages.")

    def action_outline(self) -> None:
        self._choose("Outline", self.outline(), "This page has no headings.")

    def action_backlinks(self) -> None:
        self._choose(f"Pages that link to {self.page}", self.backlinks(), "No page links to this one.")

    def action_lint(self) -> None:
        self.app.push_screen(Findings(self.findings), self._visit)

    def action_history(self) -> None:
        self.curator.look_back(self.page)

    def action_state(self) -> None:
        if self.reader.view:
            self.curator.set_state(self.reader.view)

    def action_promote(self) -> None:
        self.curator.promote(self.page)

    def action_merge(self) -> None:
        self.curator.merge(self.page)

    def action_discard(self) -> None:
        self.curator.discard(self.page)

    def action_resolve(self) -> None:
        self.curator.resolve(self.reader.place.line if self.page == CONTRADICTIONS_PAGE else 0)

    def action_new(self) -> None:
        self.curator.new()

    def action_rename(self) -> None:
        self.curator.rename(self.page)

    def action_delete(self) -> None:
        self.curator.delete(self.page)

    def action_undo(self) -> None:
        self.curator.undo(build=False)

    def action_undo_build(self) -> None:
        self.curator.undo(build=True)

    def action_add(self) -> None:
        from likeness.tui.wiki.research import Addition

        if isinstance(self.subject, Path):
            Addition(self.shell, self.subject, self.enter).begin()

    def action_compile(self) -> None:
        from likeness.tui.wiki.research import compile_wiki

        if isinstance(self.subject, Path):
            compile_wiki(self.shell, self.subject)

    def action_repair(self) -> None:
        from likeness.tui.wiki.research import repair_wiki

        if isinstance(self.subject, Path):
            repair_wiki(self.shell, self.subject)

    def action_sidebar(self) -> None:
        self.toggle_class("-alone")
        self.reader.focus()

    def action_menu(self) -> None:
        active = {found.binding.action: found.binding for found in reversed(self.screen.active_bindings.values())}
        offered = [active[key.action] for key in KEYS if key.action in active and key.action != "menu"]
        labels = [f"{binding.tooltip}  ({self.app.get_key_display(binding)})" for binding in offered]

        def chosen(index: int | None) -> None:
            if index is not None:
                self.call_later(getattr(self, f"action_{offered[index].action}"))

        self.app.push_screen(Pick("What would you like to do?", labels), chosen)

    def _write_on(self, view: PageView, line: int = 3) -> None:
        if self.subject and self.may_leave():
            self.open_page.begin(self.subject, view, line)
            self.present()

    def _follow_link(self, spot: Spot) -> None:
        def to_anchor(view: PageView) -> None:
            if spot.anchor and (heading := view.page.heading(spot.anchor)):
                self.reader.go_to(Place(heading.line))

        if page := spot.target.page:
            self.go(page, then=to_anchor)
        elif spot.target.kind == "missing":
            self.curator.offer_to_create(spot.name)
        elif spot.target.kind == "file":
            paragraphs = partial(read_raw_file, path=spot.target.path)
            self.read(paragraphs, lambda found: self.app.push_screen(Passage(found)), "source")
        else:
            self.shell.tell(f"{spot.name} is in another wiki. Open that one in the Datasets pane.")

    def _open_source(self, cited: Cited) -> None:
        if isinstance(self.subject, Path):
            self.app.push_screen(Passage(cited.paragraphs, cited.message.id, cited.quote))
        elif self.subject:
            self.app.push_screen(Conversation(self.subject, cited.message.id, cited.quote))

    def _choose(self, heading: str, pointers: Sequence[Pointer], if_none: str) -> None:
        if pointers:
            pick = Pick(heading, [pointer.label for pointer in pointers])
            self.app.push_screen(pick, lambda index: None if index is None else self._visit(pointers[index]))
        else:
            self.shell.tell(if_none)

    def _visit(self, pointer: Pointer | None) -> None:
        if pointer:
            self.post_message(Visit(pointer.page, pointer.line))
