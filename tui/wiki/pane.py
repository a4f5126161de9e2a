"""The Wiki pane: its keys, and what each of them does to the page that is open."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType

from likeness.core.usecases.wiki_citations import Cited, open_citation, read_raw_file
from likeness.core.usecases.wiki_claims import CONTRADICTIONS_PAGE, on_page
from likeness.core.usecases.wiki_editing import with_room
from likeness.core.usecases.wiki_history import Described
from likeness.core.wiki.layout import is_archived, is_candidate
from likeness.core.wiki.markup import MESSAGE_LABEL, plain
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Confirm, Pick
from likeness.tui.shell import DataChanged
from likeness.tui.wiki.browser import Browser
from likeness.tui.wiki.claim_list import ClaimList
from likeness.tui.wiki.curating import Curator
from likeness.tui.wiki.deciding import Decider, Decision
from likeness.tui.wiki.findings import Findings
from likeness.tui.wiki.open_page import OpenPage
from likeness.tui.wiki.outside import edit_outside
from likeness.tui.wiki.page_view import PageView
from likeness.tui.wiki.passage import Passage
from likeness.tui.wiki.queue import Queue
from likeness.tui.wiki.reader import HEADINGS, Place, Reader
from likeness.tui.wiki.sidebar import Pointer, Visit
from likeness.tui.wiki.typeset import Block, Spot


def _key(keys: str, action: str, label: str, tooltip: str, *, show: bool = False) -> Binding:
    return Binding(keys, action, label, show=show, tooltip=tooltip, id=f"wiki.{action.replace('_', '-')}")


QUEUE = ":review"
"""A target that no page can be named."""
KEYS = (
    _key("a", "accept", "Accept", "Accept this claim, or the selected ones", show=True),
    _key("r", "reject", "Reject", "Reject this claim, or the selected ones, for good", show=True),
    _key("m", "move", "Move", "Move this claim, or the selected ones, elsewhere", show=True),
    _key("M", "merge_claims", "Merge", "Merge the selected claims into one", show=True),
    _key("escape", "unselect", "Unselect", "Select no claim"),
    _key("Q", "queue", "Review", "Review the claims one by one, the most doubtful first", show=True),
    _key("f", "find", "Find claims", "Find claims on every page by their words, and select them"),
    _key("asterisk", "find_here", "Find here", "Find claims on this page by their words, and select them"),
    _key("L", "alike", "Similar", "List the claims that are like the ones you last rejected"),
    _key("w", "reword", "Reword", "Put the claim in your own words"),
    _key("u", "undo", "Undo", "Undo the last change to the wiki"),
    _key("U", "undo_build", "Undo update", "Undo the last update from the messages"),
    _key("e", "edit", "Edit", "Edit the page", show=True),
    _key("E", "outside", "Own editor", "Edit the page in your own editor"),
    _key("backspace,left_square_bracket,alt+left", "back", "Back", "Go back"),
    _key("right_square_bracket,alt+right", "forward", "Forward", "Go forward again"),
    _key("greater_than_sign", "next_page", "Next page", "Go to the next page in the list"),
    _key("less_than_sign", "previous_page", "Page before", "Go to the page before in the list"),
    _key("g", "go", "Go to", "Go to a page by its name"),
    _key("o", "outline", "Outline", "Go to a heading"),
    _key("i", "backlinks", "Linked from", "Go to a page that links to this one"),
    _key("l", "lint", "Problems", "List broken links, lost citations and other problems"),
    _key("h", "history", "History", "See the page's history, and restore a version"),
    _key("s", "state", "Mark page", "Mark the page as reviewed, vouched for or archived"),
    _key("p", "promote", "Keep page", "Keep the suggested page"),
    _key("M", "merge", "Merge page", "Merge the page into another, if no claim is selected"),
    _key("d", "discard", "Discard", "Discard the suggested page, to the archive"),
    _key("c", "resolve", "Resolve", "Say which side of a contradiction is true"),
    _key("n", "new", "New", "Write a new page"),
    _key("R,f2", "rename", "Rename", "Rename the page; its title and the links to it follow"),
    _key("D", "delete", "Delete", "Delete the page"),
    _key("plus", "add", "Add source", "Add a source: a file, a web address, an arXiv id or text", show=True),
    _key("C", "compile", "Tidy", "Tidy up: merge twin pages, split long ones, renew the index"),
    _key("F", "repair", "Repair", "Put back folders and page details that are missing"),
    _key("t", "sidebar", "Sidebar", "Hide or show the lists beside the page"),
    _key("full_stop", "menu", "More", "Choose from everything that can be done here", show=True),
)
IN_A_VAULT = frozenset(
    {"edit", "outside", "back", "forward", "next_page", "previous_page", "go", "outline", "backlinks", "lint"}
    | {"sidebar", "menu"}
)
"""Nothing else applies to a plain vault, which is only read."""


class WikiPane(Browser):
    HELP = """The wiki holds what is worth knowing, as claims that each cite their source. Its pages are Markdown
    files that you may change here or in any editor. A plain Obsidian vault is only read here."""
    BINDINGS: ClassVar[list[BindingType]] = [*KEYS]

    _situation: object = None
    _decider: Decider | None = None

    def enter(self, target: str | None = None) -> None:
        """A `target` is a page's name, which a line break and the number of a line may follow."""
        if target == QUEUE and self.subject and self.may_leave():
            self.call_later(self.action_queue)
        elif target and self.may_leave():
            page, _, line = target.partition("\n")
            self.go(page, Place(int(line)) if line else None)
        self.present()
        if self.pages.has_focus and not self.open_page.sitting:  # It gets the focus for being the first widget.
            self.screen.set_focus(self.reader)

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
        if self.open_page.sitting or not self.contents or (self.contents.layout.is_vault and action not in IN_A_VAULT):
            return False
        view, page, layout = self.reader.view, self.page, self.contents.layout
        claim = self.reader.claim if self.reader.has_focus else None
        selected, is_there = len(self.reader.selected), view is not None and not view.is_missing
        is_content = is_there and not layout.is_system(page)
        applies = {
            **dict.fromkeys(("new", "undo", "undo_build", "menu"), True),
            **dict.fromkeys(("reject", "move"), bool(claim or selected)),
            **dict.fromkeys(("promote", "discard"), is_there and is_candidate(page)),
            **dict.fromkeys(("rename", "delete", "state"), is_content),
            **dict.fromkeys(("add", "compile", "repair"), not layout.is_persona),
            "accept": bool(selected or (claim and claim.unreviewed)),
            "reword": claim is not None,
            "merge_claims": selected > 1,
            "unselect": bool(selected) or self.reader.is_ranging,
            "alike": bool(self._decider and self._decider.subject == self.subject and self._decider.alike),
            "merge": is_content and not selected and page not in layout.core_pages and not is_archived(page),
            "resolve": CONTRADICTIONS_PAGE in self.contents.pages,
            "back": bool(self.behind),
            "forward": bool(self.ahead),
        }
        return applies.get(action, view is not None)

    @property
    def curator(self) -> Curator:
        assert self.subject is not None
        assert self.contents is not None
        write_on = partial(self.go, then=self._write_on)
        return Curator(self.shell, self.subject, self.contents, self.decider, self.go, write_on)

    @property
    def decider(self) -> Decider:
        assert self.subject is not None
        if self._decider is None or self._decider.subject != self.subject:
            self._decider = Decider(self.shell, self.subject)
            self._decider.changed.subscribe(self, lambda _: self._say_decided(), immediate=True)
            self._decider.reverted.subscribe(self, lambda _: self._revert(), immediate=True)
        return self._decider

    def reload(self) -> None:
        super().reload()
        if self._decider and self._decider.subject != self.subject:
            self._decider.say("")

    def on_reader_moved(self) -> None:
        claim, reader = self.reader.claim, self.reader
        situation = (claim and claim.unreviewed, reader.spot is None, min(2, len(reader.selected)), reader.is_ranging)
        if situation != self._situation:  # The footer is slow to redraw.
            self._situation = situation
            self.refresh_bindings()

    def on_selecting_selected(self) -> None:
        self.on_reader_moved()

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
        if targets := self.reader.targets:
            self.decider.accept(targets)
            self.reader.accepted.update(targets)
            self.reader.select(())
            self.reader.move_to_unreviewed()

    def action_reject(self) -> None:
        if targets := [own for own in self.reader.targets if own not in self.reader.going]:
            self.decider.reject(targets)
            self.reader.going.update(targets)
            self._pass_over(targets)

    def action_move(self) -> None:
        if targets := self.reader.targets:
            self.decider.move(targets, self.page, lambda _: self._pass_over(targets))

    def action_merge_claims(self) -> None:
        def merged(_: Decision) -> None:
            self.reader.select(())
            if targets[0] in self.reader.claim_ids:
                self.reader.go_to_row(self.reader.claim_ids.index(targets[0]))

        self.decider.merge(targets := self.reader.targets, merged)

    def action_unselect(self) -> None:
        self.reader.select(())
        self.reader.post_message(Reader.Selected())

    def action_reword(self) -> None:
        if (claim := self.reader.claim) and self.reader.block:
            self.decider.reword(claim.id, self.reader.block.source)

    def action_queue(self) -> None:
        self.app.push_screen(Queue(self.decider), self._visit)

    def action_find(self) -> None:
        self.app.push_screen(ClaimList(self.decider), self._visit)

    def action_find_here(self) -> None:
        self.app.push_screen(ClaimList(self.decider, f"{on_page(self.page)} "), self._visit)

    def action_alike(self) -> None:
        self.app.push_screen(ClaimList(self.decider, offered=self.decider.alike), self._visit)

    def action_next_page(self) -> None:
        self.post_message(Visit(self.pages.neighbour(self.page, 1)))

    def action_previous_page(self) -> None:
        self.post_message(Visit(self.pages.neighbour(self.page, -1)))

    def action_edit(self) -> None:
        def answered(yes: bool | None) -> None:
            if yes:
                self.action_outside()

        if self.page_frame.is_vault:
            text = "Likeness never changes a vault. What you save in your editor, or in Obsidian, shows here at once."
            self.app.push_screen(Confirm("Open it in your own editor?", text, "Open", dangerous=False), answered)
        elif self.reader.view:
            self._write_on(self.reader.view, self.reader.block)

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
        self.decider.undo(then=self._show_undone)

    def action_undo_build(self) -> None:
        self.decider.undo(build=True)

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

    def _pass_over(self, claim_ids: Sequence[str]) -> None:
        self.reader.select(())
        self.reader.pass_over([*claim_ids, *self.reader.going])
        self.reader.refresh()

    def _say_decided(self) -> None:
        self.page_frame.say(self._decider.status() if self._decider else Text())

    def _revert(self) -> None:
        self.reader.going.clear()
        self.reader.accepted.clear()
        self.reader.refresh()

    def _show_undone(self, undone: Described) -> None:
        """The cursor goes to what came back, if that is on this page."""

        def point(view: PageView) -> None:
            back = (block for block in view.blocks if block.source and plain(block.source) in texts)
            if block := next(back, None):
                self.reader.go_to_row(view.blocks.index(block))

        if (texts := {text for page, text in undone.claims if page == self.page}) and undone.revision.action != "build":
            self.go(self.page, trail=False, then=point)

    def _write_on(self, view: PageView, block: Block | None = None) -> None:
        """On a heading, or on a new page, what is typed goes on a line of its own where the content belongs."""
        if not (self.subject and self.contents and self.may_leave()):
            return
        room, line = None, block.first if block else 0
        is_frame = block is None or block.role in HEADINGS or view.page.kinds[line - 1] == "frontmatter"
        if is_frame and view.page.outline and not view.draft:
            room, line = with_room(view.page, line, self.contents.layout.content_heading)
        self.open_page.begin(self.subject, view, line, room)
        self.present()

    def _follow_link(self, spot: Spot) -> None:
        def to_anchor(view: PageView) -> None:
            if spot.anchor and (line := view.page.line_of(spot.anchor)):
                self.reader.go_to(Place(line))

        if page := spot.target.page:
            self.go(page, then=to_anchor)
        elif self.page_frame.is_vault and self.contents:
            path = self.contents.root / spot.target.path
            self.shell.tell(
                f"Open {path} in another program." if spot.target.path else f"There is no note {spot.name}."
            )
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
