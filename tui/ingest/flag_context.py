"""One flag, highlighted in the conversation where it stands."""

from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import PERSONA, Message
from likeness.core.base.text import shorten
from likeness.core.usecases.flag_review import CONTENT, FlagFilter, FlagGroup, FlagPlaces, Occurrence, places_of
from likeness.tui.dialogs.conversation import byline
from likeness.tui.literal import literal, literal_line, marked
from likeness.tui.shell import shell_of

CHARACTERS_AROUND = 300


class FlagContext(VerticalScroll, can_focus=False):
    _places: list[Occurrence] = []  # noqa: RUF012
    _index = 0

    def compose(self) -> ComposeResult:
        yield Static(id="before")
        yield Static(id="flagged")
        yield Static(id="after")

    @property
    def flag(self) -> Occurrence | None:
        return self._places[self._index] if self._places else None

    def show(self, dataset: Dataset, group: FlagGroup, wanted: FlagFilter) -> None:
        if not (self.flag and self.flag.value == group.first.value):
            self._places, self._index = [], 0
        self._read = partial(places_of, dataset, group.first.value, wanted)
        self.step(0)

    def step(self, by: int) -> bool:
        """Go to another place of the same value. False if there is none that way."""
        if by and not 0 <= self._index + by < len(self._places):
            return False
        self._index += by
        shell_of(self).load(self, partial(self._read, self._index), self._draw)
        return True

    def _draw(self, found: FlagPlaces) -> None:
        self._places, messages = found.places, found.conversation
        self._index = max(0, min(self._index, len(self._places) - 1))
        if (flag := self.flag) is None or flag.seq not in messages:
            return
        self.border_title = literal_line(f"{flag.reason} · {flag.confidence:.0%} sure")
        several = len(self._places) > 1
        self.border_subtitle = (
            f"← place {self._index + 1:,} of {len(self._places):,}: {flag.state} →" if several else ""
        )
        order, at = list(messages.values()), list(messages).index(flag.seq)
        for name, others in (("#before", order[:at]), ("#after", order[at + 1 :])):
            lines = [literal(f"{message.speaker}: {shorten(message.content, 200)}") for message in others]
            self.query_one(name, Static).update(Text("\n").join(lines))
            self.query_one(name).display = bool(lines)
        flagged = self.query_one("#flagged", Static)
        flagged.update(_highlighted(flag, order[at]))
        self.call_after_refresh(self.scroll_to_center, flagged, animate=False)


def _highlighted(flag: Occurrence, message: Message) -> Text:
    text, start = flag.field_of(message), max(0, flag.start - CHARACTERS_AROUND)
    body = marked(text[start : flag.end + CHARACTERS_AROUND], [(flag.start - start, flag.end - start)])
    when = (message.timestamp or "")[:16].replace("T", " ")
    place = "" if flag.field == CONTENT else f"In the {flag.field.split('.')[0].replace('_', ' ')}: "
    head = byline(message.speaker, when, is_persona=message.role == PERSONA)
    return Text.assemble(
        head, "\n", (place, "dim"), "…" * bool(start), body, "…" * (flag.end + CHARACTERS_AROUND < len(text))
    )
