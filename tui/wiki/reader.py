"""The page, drawn line by line. Only the rows on screen are ever styled."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.strip import Strip

from likeness.core.usecases.wiki_reading import ClaimMark
from likeness.tui.wiki.page_view import PageView
from likeness.tui.wiki.selecting import SELECTED, Selecting
from likeness.tui.wiki.typeset import Block, Spot, row_starts
from likeness.tui.wiki.wording import LEVELS, UNREVIEWED

ROLES = ("title", "heading", "subheading", "scope", "aside", "code", "strong", "emphasis", "struck", "link", "missing")
GUTTER = 3
MEASURE = 100
"""Longer rows are tiring to read, so a wide window gets margins."""
CONTEXT_ROWS = 2
FINDING = "!"
HEADINGS = {"title": 1, "heading": 2, "subheading": 3}


@dataclass(frozen=True)
class Place:
    """Where the cursor and the window are: a line of the file, a spot in it, and the cursor's row on screen."""

    line: int = 0
    spot: int = 0
    row: int | None = None


class Reader(Selecting, can_focus=True):
    """`going` are the claims that were rejected, and `accepted` those accepted, since the page was read."""

    PART = "the page"
    HELP = """A claim is a line that cites messages: [1] opens one. It is ● their own words, ◐ retold, ○ inferred or
    ◌ an impression. In the margin, ┊ is not reviewed, ◆ selected and ! a problem. Only you see a withheld line. No
    update changes what you accept, move or write."""
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        f"reader--{role}"
        for role in (
            *ROLES,
            *LEVELS,
            "citation",
            "cursor",
            "bar",
            "spot",
            "unreviewed",
            "finding",
            "withheld",
            "selected",
        )
    }
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "follow", "Follow", show=False, tooltip="Follow the link or citation", id="wiki.follow"),
        Binding("right", "step(1)", "Next link or citation", show=False, id="wiki.next-link"),
        Binding("left", "step(-1)", "Previous link or citation", show=False, id="wiki.previous-link"),
        Binding("down,j", "move(1)", "Down", show=False, id="wiki.down"),
        Binding("up,k", "move(-1)", "Up", show=False, id="wiki.up"),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("home", "end(-1)", "Top", show=False),
        Binding("end", "end(1)", "Bottom", show=False),
    ]

    class Moved(Message):
        """The cursor is on another block or spot."""

    @dataclass
    class Followed(Message):
        block: Block
        spot: Spot

    def __init__(self) -> None:
        super().__init__()
        self.view: PageView | None = None
        self.flagged: set[int] = set()
        self.going: set[str] = set()
        self.accepted: set[str] = set()
        self._blocks: list[Block] = []
        self._stops: list[int] = []
        self._starts: list[list[int]] = []
        self._tops = [0]
        self._measure = self._height = self._cursor = self._spot = 0

    @property
    def block(self) -> Block | None:
        return self._blocks[self._cursor] if self._stops else None

    @property
    def spot(self) -> Spot | None:
        return self.block.spots[self._spot] if self.block and self.block.spots else None

    @property
    def has_spots(self) -> bool:
        return any(block.spots for block in self._blocks)

    @property
    def claim(self) -> ClaimMark | None:
        return self.view.claims.get(self.block.first) if self.view and self.block else None

    @property
    def place(self) -> Place:
        row = self._tops[self._cursor] - self.scroll_offset.y
        return Place(self.block.first, self._spot, row) if self.block else Place()

    @property
    def row(self) -> int:
        return self._cursor

    @property
    def unreviewed(self) -> set[str]:
        claims = self.view.claims.values() if self.view else ()
        return {claim.id for claim in claims if claim.unreviewed} - self.accepted - self.going

    def go_to_row(self, row: int) -> None:
        self._select(row)

    def section_rows(self) -> Sequence[int]:
        """With its subsections. A title's section is the page."""
        depths = [HEADINGS.get(block.role, 9) if block.text else 9 for block in self._blocks]
        start = next((n for n in range(self._cursor, -1, -1) if depths[n] < 9), 0)
        is_on_it = start == self._cursor
        later = (n for n in range(start + 1, len(depths)) if depths[n] <= (min(depths[start], 8) if is_on_it else 8))
        return range(start, next(later, len(depths)))

    def show(self, view: PageView | None, place: Place | None = None) -> None:
        """With no place, the cursor stays on its words, wherever they have moved to, or else on a claim near them."""
        blocks, claims = (view.blocks, view.claims) if view else ([], {})
        if place is None:
            was, old = self.place, self.block
            same = [b.first for b in blocks if old and (b.source or b.text) == (old.source or old.text)]
            near = same or ([line for line in claims if line >= was.line][:1] or [*claims] if self.claim else [])
            place = Place(min(near, key=lambda n: abs(n - was.line), default=was.line), was.spot, was.row)
        self.view, self._blocks, self._cursor = view, blocks, 0
        self._stops = [n for n, block in enumerate(blocks) if block.text]
        ids = [claims[block.first].id if block.text and block.first in claims else None for block in blocks]
        self.going &= {claim.id for claim in claims.values()}
        self.accepted &= {claim.id for claim in claims.values() if claim.unreviewed}
        self._wrap()
        self._place_cursor(place)
        self.set_rows(ids, list(accumulate(block.role in HEADINGS for block in blocks)))

    def go_to(self, place: Place) -> None:
        self._place_cursor(place)
        self.follow_cursor()

    def _place_cursor(self, place: Place) -> None:
        if self._stops:
            index = bisect_left(self._stops, place.line, key=lambda n: self._blocks[n].last)
            self._cursor = self._stops[min(index, len(self._stops) - 1)]
            self._spot = max(0, min(place.spot, len(self._blocks[self._cursor].spots) - 1))
            self._scroll_rows(self._tops[self._cursor] - (CONTEXT_ROWS if place.row is None else place.row))
        self.refresh()
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        if not self.size.width:
            return
        was_in_view, self._height = 0 <= (self.place.row or 0) < self._height, self.size.height
        if self._measure != self._wanted_measure():
            place = self.place
            self._wrap()
            self.go_to(place)
        if was_in_view and self._stops and (self.place.row or 0) >= self._height:
            self._select(self._cursor, self._spot)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or (row := offset.y + self.scroll_offset.y) >= self._tops[-1]:
            return
        index = bisect_right(self._tops, row) - 1
        block, (start, end) = self._blocks[index], self._extent(index, row)
        column = offset.x - self._margin() - GUTTER - cell_len(block.lead)
        for number, spot in enumerate(block.spots):
            left, right = (cell_len(block.text[start : max(start, min(n, end))]) for n in (spot.start, spot.end))
            if left <= column < right:
                self._select(index, number)
                self.action_follow()
                return
        if block.text:
            self._select(index)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return self.spot is not None if action == "follow" else super().check_action(action, parameters)

    def action_follow(self) -> None:
        if self.block and self.spot:
            self.post_message(self.Followed(self.block, self.spot))

    def action_move(self, direction: int) -> None:
        if not self._stops:
            return
        top, height = self.scroll_offset.y, self.size.height
        first, end = self._tops[self._cursor], self._tops[self._cursor + 1]
        if end <= top or first >= top + height:  # The wheel has left the cursor behind.
            self._select(self._stop_at(top + CONTEXT_ROWS))
        elif end > top + height if direction > 0 else first < top:  # There is more of this block to read.
            self._scroll_rows(top + direction)
        else:
            index = bisect_left(self._stops, self._cursor) + direction
            self._select(self._stops[max(0, min(index, len(self._stops) - 1))])

    def action_page(self, direction: int) -> None:
        if self._stops:
            top, rows = self.scroll_offset.y, direction * max(1, self.size.height - CONTEXT_ROWS)
            row = max(top, min(self._tops[self._cursor], top + self.size.height - 1)) + rows
            self._scroll_rows(top + rows)
            self._cursor, self._spot = self._stop_at(row), 0
            self.follow_cursor()
            self.refresh()
            self.post_message(self.Moved())

    def action_end(self, direction: int) -> None:
        if self._stops:
            self._select(self._stops[-1 if direction > 0 else 0])

    def action_step(self, direction: int) -> None:
        if self.block and 0 <= self._spot + direction < len(self.block.spots):
            self._select(self._cursor, self._spot + direction)
            return
        count = len(self._blocks)
        for distance in range(1, count + 1):
            if spots := self._blocks[index := (self._cursor + direction * distance) % count].spots:
                self._select(index, 0 if direction > 0 else len(spots) - 1)
                return

    def move_to_unreviewed(self) -> None:
        """The next one down the page, if there is one."""
        waiting = self.unreviewed
        later = (row for row in range(self._cursor, len(self.claim_ids)) if self.claim_ids[row] in waiting)
        self._select(next(later, self._cursor))

    def style_of(self, role: str) -> Style:
        """Without a background of its own, a role shows through the cursor."""
        style = self.get_component_rich_style(f"reader--{role}")
        if role in ("cursor", "spot", "selected"):
            return style
        return Style(
            color=style.color, bold=style.bold, italic=style.italic, underline=style.underline, strike=style.strike
        )

    def render_line(self, y: int) -> Strip:
        row, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        if row >= self._tops[-1]:
            return Strip.blank(width, self.rich_style)
        index = bisect_right(self._tops, row) - 1
        chosen = index == self._cursor and self.has_focus
        line = self._gutter(index, row, chosen) + self._words(index, row, chosen)
        line.truncate(self._measure + GUTTER + 1, pad=True)
        strip = Strip(line.render(self.app.console))
        if self.claim_ids[index] in self.going:
            strip = strip.apply_style(Style(strike=True, dim=True))
        if chosen or self.claim_ids[index] in self.selected:
            strip = strip.apply_style(self.style_of("cursor" if chosen else "selected"))
        return Strip.join([Strip.blank(self._margin()), strip]).adjust_cell_length(width).apply_style(self.rich_style)

    def _gutter(self, index: int, row: int, chosen: bool) -> Text:
        block, is_first = self._blocks[index], row == self._tops[index]
        claim = self.view.claims.get(block.first) if self.view and block.text else None
        mark: str | tuple[str, Style] = " "
        if claim and claim.id in self.selected:
            mark = (SELECTED if is_first else " ", self.style_of("subheading"))
        elif is_first and block.text and not self.flagged.isdisjoint(range(block.first, block.last + 1)):
            mark = (FINDING, self.style_of("finding"))
        elif claim and claim.unreviewed and claim.id not in self.accepted:
            mark = (UNREVIEWED, self.style_of("unreviewed"))
        lead = block.lead if is_first or block.role in ("code", "scope") else " " * cell_len(block.lead)
        bar = ("▌" if chosen else " ", self.style_of("bar"))
        return Text.assemble(bar, mark, " ", (lead, self.style_of(block.level or "aside")))

    def _words(self, index: int, row: int, chosen: bool) -> Text:
        block, (start, end) = self._blocks[index], self._extent(index, row)
        words = Text(block.text[start:end])
        spans = [(start, end, block.role), *block.spans] if block.role else block.spans
        if chosen and (spot := self.spot):
            spans = [*spans, (spot.start, spot.end, "spot")]
        for first, last, role in spans:
            if first < end and last > start:
                words.stylize(self.style_of(role), max(0, first - start), last - start)
        if block.role in ("title", "heading") and end == len(block.text) and block.text:
            rule = ("━" if block.role == "title" else "─") * (self._measure - words.cell_len - 1)
            words.append(f" {rule}", self.style_of("bar" if block.role == "title" else "unreviewed"))
        return words

    def _extent(self, index: int, row: int) -> tuple[int, int]:
        starts, within = self._starts[index], row - self._tops[index]
        return starts[within], starts[within + 1] if within + 1 < len(starts) else len(self._blocks[index].text)

    def _wanted_measure(self) -> int:
        return max(10, min(MEASURE, (self.size.width or MEASURE) - GUTTER - 2))

    def _margin(self) -> int:
        return max(0, (self.size.width - self._measure - GUTTER - 2) // 2)

    def _wrap(self) -> None:
        self._measure, self._tops = self._wanted_measure(), [0]
        self._starts = [row_starts(block.text, self._measure - cell_len(block.lead)) for block in self._blocks]
        for starts in self._starts:
            self._tops.append(self._tops[-1] + len(starts))
        self.virtual_size = Size(1, self._tops[-1])

    def _stop_at(self, row: int) -> int:
        index = bisect_left(self._stops, bisect_right(self._tops, row) - 1)
        return self._stops[min(index, len(self._stops) - 1)]

    def _select(self, index: int, spot: int = 0) -> None:
        self._cursor, self._spot = index, spot
        self.follow_cursor()
        top, first, end = self.scroll_offset.y, self._tops[index], self._tops[index + 1]
        self._scroll_rows(min(max(top, end + CONTEXT_ROWS - self.size.height), first - CONTEXT_ROWS))
        self.refresh()
        self.post_message(self.Moved())

    def _scroll_rows(self, top: int) -> None:
        self.scroll_to(y=max(0, top), animate=False, force=True, immediate=True)
