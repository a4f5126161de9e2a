"""Where to move claims: a page and a heading, chosen by a few letters, or new."""

import re
from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.widgets import Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import counted
from likeness.core.language.tokens import fold
from likeness.core.usecases.wiki_claims import Destination, list_destinations
from likeness.core.usecases.wikis import Subject
from likeness.tui.dialogs.dialog import MOST_CHOICES_SHOWN, Dialog, ListFromInput
from likeness.tui.dialogs.narrowing import matches
from likeness.tui.literal import literal, literal_line


class MoveTo(Dialog[Destination]):
    HELP = """Type a few letters of a page or a heading. The place that you chose last comes first.

    A claim that you move counts as accepted, and stays where you put it when the wiki is updated."""

    def __init__(self, subject: Subject, claims: int, page: str, last: Destination | None) -> None:
        super().__init__(f"Move {counted(claims, 'claim')} to")
        self._subject, self._page, self._last = subject, page, last
        self._known: list[Destination] | None = None
        self._offered: list[Destination] = []
        self._is_submitted = False

    def compose_body(self) -> ComposeResult:
        yield ListFromInput(placeholder="A page, a heading, or a new name", compact=True)
        yield OptionList(compact=True)
        yield Static("For a new heading on another page, type: page > heading", classes="hint")

    def on_mount(self) -> None:
        self.shell.load(self, partial(list_destinations, self._subject), self._list)

    def on_input_changed(self) -> None:
        self._narrow()

    def on_input_submitted(self) -> None:
        self._is_submitted = self._known is None  # A quick typist is ahead of the list.
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss(self._offered[event.option_index])

    def _list(self, known: list[Destination]) -> None:
        self._known = sorted(known, key=lambda to: (to != self._last, to.page != self._page))
        self._narrow()
        if self._is_submitted:
            self.on_input_submitted()

    def _narrow(self) -> None:
        if self._known is not None:
            found, new = offered(self._known, self.query_one(Input).value, self._page)
            self._offered = [*found[:MOST_CHOICES_SHOWN], *new]
            options = self.query_one(OptionList)
            options.set_options(Option(literal_line(str(to)) + literal(new.get(to, ""), "dim")) for to in self._offered)
            options.highlighted = 0 if self._offered else None


def offered(known: Sequence[Destination], typed: str, here: str) -> tuple[list[Destination], dict[Destination, str]]:
    """The places that hold every typed word, and the new ones that the words could name."""
    page, has_page, heading = (part.strip() for part in typed.replace("›", ">").partition(">"))
    words = fold(f"{page} {heading}").split()

    def rank(to: Destination) -> tuple[bool, bool]:
        own = fold(to.heading or to.page.rpartition("/")[2])
        return own != fold(heading or page), not all(re.search(rf"\b{re.escape(w)}", fold(str(to))) for w in words)

    found = sorted((to for to in known if matches(f"{page} {heading}", str(to))), key=rank)
    pages = sorted((to for to in known if not to.heading and matches(page, to.page)), key=lambda to: len(to.page))
    if has_page and heading:
        home = here if not page else pages[0].page if pages else page
        new = {Destination(home, heading): "  new heading" if pages else "  new page"}
    else:
        title = Destination(here, page[:1].upper() + page[1:])
        new = {title: "  new heading", Destination(page): "  new page"} if page else {}
    there = {fold(str(to)) for to in known}
    return found, {to: note for to, note in new.items() if fold(str(to)) not in there}
