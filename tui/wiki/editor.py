"""The page's Markdown, with completion of page names."""

import re
from collections.abc import Callable, Sequence
from itertools import count
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Offset
from textual.widget import Widget
from textual.widgets import OptionList, TextArea
from textual.widgets.option_list import Option
from textual.widgets.text_area import Edit, EditResult

from likeness.core.base.text import CONTROL_CHARACTERS, printable
from likeness.core.wiki import markup
from likeness.core.wiki.page import HEADING
from likeness.tui.literal import literal_line

OPEN_LINK = re.compile(r"\[\[([^\[\]|#]*)$")
UNSHOWABLE = re.compile(f"{CONTROL_CHARACTERS.pattern}|[\u2028\u2029]")
CONTROL_PICTURES, PRIVATE_USE = 0x2400, 0xE100
COMPLETIONS_WIDTH = 34
MOST_COMPLETIONS = 8
HIGHLIGHTS = ((HEADING, "heading"), (markup.WIKILINK, "link"), (markup.TAG, "mark"), (markup.FOOTNOTE, "mark"))


class Completions(OptionList, can_focus=False):
    def __init__(self, chosen: Callable[[], None]) -> None:
        super().__init__(compact=True)
        self._chosen = chosen

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        event.stop()
        self._chosen()


class Editor(TextArea):
    HELP = """The page as Markdown. Type [[ to complete a page's name. A line that you write or change is yours, and
    no update touches it.

    At the end of a claim, [L1] marks a quote, [L2] a retelling, [L3] an inference and [L4] an impression. A code
    such as [^3fa9c2d1] cites a message.

    Unsaved text is kept as a draft while you type, so it is still there after a crash or after quitting."""
    COMPONENT_CLASSES: ClassVar[set[str]] = {"editor--heading", "editor--link", "editor--mark"}
    PART = "the editor"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(keys, action, label, show=False, priority=True, tooltip=tooltip, id=f"editor.{name}")
        for keys, action, name, label, tooltip in (
            ("enter,tab", "complete", "complete", "Complete", "After [[, take the page that is offered"),
            ("down", "choose(1)", "next-name", "Next name", "After [[, go to the next page offered"),
            ("up", "choose(-1)", "previous-name", "Name before", "After [[, go to the page offered before"),
            ("escape", "offer_none", "no-name", "No name", "After [[, close the list of pages"),
        )
    ]

    def __init__(self, *, line_numbers: bool = True) -> None:
        super().__init__(show_line_numbers=line_numbers, compact=True)
        self.page_names: Sequence[str] = ()
        self._offered: list[str] = []
        self._originals: dict[int, str] = {}
        self._completions = Completions(self.action_complete)

    def on_mount(self) -> None:
        self.query_ancestor(Widget).mount(self._completions)  # A text area draws no children.

    def on_unmount(self) -> None:
        self._completions.remove()

    def on_blur(self) -> None:
        self._offer([])

    @property
    def markdown(self) -> str:
        return self.text.translate(self._originals) if self._originals else self.text

    def load_markdown(self, text: str, line: int) -> None:
        """What a terminal would obey gets a stand-in that the page does not use, and is put back on saving."""
        spare = (code for code in count(PRIVATE_USE) if chr(code) not in text)
        self._originals = {}
        for character in sorted(set(UNSHOWABLE.findall(text))):
            picture = CONTROL_PICTURES + ord(character)
            self._originals[picture if character < " " and chr(picture) not in text else next(spare)] = character
        self.load_text(text.translate({ord(character): code for code, character in self._originals.items()}))
        self.move_cursor((max(0, min(line, self.document.line_count) - 1), 0))
        self.call_after_refresh(self.scroll_cursor_visible, center=True)

    def insert_line(self, line: str) -> None:
        """On the cursor's line if that is empty, or else below it."""
        row = self.cursor_location[0]
        current = self.document[row]
        is_empty = not current.strip(" -*")
        done = self.replace(
            line if is_empty else f"\n{line}", (row, 0 if is_empty else len(current)), (row, len(current))
        )
        self.move_cursor(done.end_location)

    def edit(self, edit: Edit) -> EditResult:
        edit.text = printable(re.sub("\r\n|[\r\u2028\u2029]", "\n", edit.text))  # It may have been pasted.
        return super().edit(edit)

    def get_line(self, line_index: int) -> Text:
        line = super().get_line(line_index)
        for pattern, role in HIGHLIGHTS:
            for found in [pattern.match(line.plain)] if pattern is HEADING else pattern.finditer(line.plain):
                if found:
                    line.stylize(self.get_component_rich_style(f"editor--{role}", partial=True), *found.span())
        return line

    def on_text_area_selection_changed(self) -> None:
        row, column = self.cursor_location
        typed = OPEN_LINK.search(self.document[row][:column])
        wanted = typed[1].casefold() if typed else ""
        names = [name for name in self.page_names if wanted in name.casefold()] if typed else []
        self._offer(sorted(names, key=lambda name: not name.casefold().startswith(wanted))[:MOST_COMPLETIONS])

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return bool(self._offered) if action in ("choose", "complete", "offer_none") else True

    def action_choose(self, direction: int) -> None:
        (self._completions.action_cursor_down if direction > 0 else self._completions.action_cursor_up)()

    def action_offer_none(self) -> None:
        self._offer([])

    def _offer(self, names: list[str]) -> None:
        self._offered, box = names, self._completions
        box.display = bool(names)
        if names:
            box.set_options(Option(literal_line(name)) for name in names)
            box.highlighted = 0
            cursor, height = self.cursor_screen_offset, len(names) + 2
            fits_below = cursor.y + height < self.region.bottom
            left = min(cursor.x - 2, self.region.right - COMPLETIONS_WIDTH)
            box.styles.width = COMPLETIONS_WIDTH
            box.absolute_offset = Offset(left, cursor.y + 1 if fits_below else cursor.y - height)
            box.refresh(layout=True)

    def action_complete(self) -> None:
        row, column = self.cursor_location
        if self._offered and (typed := OPEN_LINK.search(self.document[row][:column])):
            name = self._offered[self._completions.highlighted or 0]
            rest = re.match(r"[^\[\]|#]*(\]\]|(?=[|#][^\[\]]*\]\]))", self.document[row][column:])
            closer = "" if rest and not rest[1] else "]]"
            done = self.replace(name + closer, (row, typed.start(1)), (row, column + (rest.end() if rest else 0)))
            self.move_cursor(done.end_location)
            self._offer([])
