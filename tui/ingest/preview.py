"""What an export holds. The user ticks the persona and unticks chats before anything is stored."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from likeness.core.base.text import counted, shorten
from likeness.core.readers.preview import CONVERSATION, UNCLEAR_TABLE, Preview
from likeness.core.usecases.importing import ImportPlan
from likeness.tui.dialogs.ticks import Ticks
from likeness.tui.literal import literal
from likeness.tui.widgets.empty import hint, key_for

MOST_ROWS = 2000
MOST_UPDATES = 2
CARDS_SHOWN = 5


class PreviewPanel(Vertical):
    HELP = """Tick the person whom this dataset is about, under each name that they use: only their words are ever
    quoted. Untick the chats to leave out. Nothing has been stored yet."""

    _chats: list[str]
    _plan: ImportPlan | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="summary")
        with Horizontal(id="choices"):
            yield Ticks(id="speakers")
            yield Ticks(id="chats")
        with VerticalScroll(id="samples", classes="box"):
            yield Static()
        with VerticalScroll(id="skipped", classes="box"):
            yield Static()
        yield Static(id="prompt")

    def on_mount(self) -> None:
        self.query_one("#speakers").border_title = "Whose dataset is this?"
        self.query_one("#chats").border_title = "Chats to import"

    def show(self, plan: ImportPlan) -> None:
        preview, persona = plan.preview, plan.persona
        span = f" · {preview.first[:10]} to {preview.last[:10]}" if preview.first and preview.last else ""
        summary = Text.assemble(
            literal(preview.adapter, "bold"), literal(f" · {counted(preview.messages, 'message')}{span}")
        )
        if preview.contacts:
            summary += literal(f"\n{preview.describe_contacts()}")
        for update in plan.updates[:MOST_UPDATES]:
            summary += literal(f"\n{update.describe()}", "bold")
        if (more := len(plan.updates) - MOST_UPDATES) > 0:
            summary += literal(f" And {counted(more, 'other source')}.")
        self.query_one("#summary", Static).update(summary)
        speakers = [s for n, s in enumerate(preview.speakers) if n < MOST_ROWS or s.name in persona]
        self.query_one("#speakers", Ticks).fill([(s.name, s.name, s.messages, s.name in persona) for s in speakers])
        self.query_one("#chats", Ticks).fill(
            [(c.title or c.id, c.id, c.messages, True) for c in preview.conversations[:MOST_ROWS]]
        )
        self._chats = [chat.id for chat in preview.conversations[:MOST_ROWS]]
        for box in ("#speakers", "#chats"):
            self.query_one(box).border_subtitle = "" if speakers else "none in it"
        self._plan = plan
        self._show_skipped(preview)
        self.on_selection_list_selected_changed()

    def _show_skipped(self, preview: Preview) -> None:
        lines = [literal(f"! {warning}", "bold") for warning in preview.warnings]
        if not {CONVERSATION, UNCLEAR_TABLE}.isdisjoint(preview.skipped):
            lines.append(hint("In the app, press", key_for(self, "import.options", "o"), "for that option."))
        lines += [literal(preview.describe_skipped(reason)) for reason in preview.skipped]
        self.query_one("#skipped Static", Static).update(Text("\n").join(lines))
        box = self.query_one("#skipped")
        box.display, box.border_title = bool(lines), "Skipped, and why" if preview.skipped else "Warnings"

    def _show_samples(self, plan: ImportPlan) -> None:
        """They follow the ticks, so that a wrong tick shows before anything is stored."""
        persona = self.persona
        names = shorten(", ".join(s.name for s in plan.preview.speakers if s.name in persona), 40)
        samples = plan.samples_of(persona) if persona else plan.preview.samples
        lines = [Text.assemble(literal(f"{m.speaker}: ", "bold"), literal(shorten(m.content, 160))) for m in samples]
        lines += [literal(card.name) for card in plan.reading.cards[:CARDS_SHOWN] if not samples]
        self.query_one("#samples Static", Static).update(Text("\n").join(lines))
        self.query_one("#samples").border_title = literal(f"Taken as the persona: {names}" if persona else "Samples")

    def on_selection_list_selected_changed(self) -> None:
        if self._plan:
            self._show_samples(self._plan)
        ready = hint("Press", "Enter", "to import, or Space to change a tick." if self.persona else "to import.")
        self.query_one("#prompt", Static).update(
            ready if self.is_ready else hint("Press", "Space", "on the person whom this dataset is about.")
        )

    @property
    def is_ready(self) -> bool:
        """An address book has no speakers to tick."""
        return bool(self.persona or (self._plan and not self._plan.preview.speakers))

    @property
    def persona(self) -> frozenset[str]:
        return frozenset(self.query_one("#speakers", Ticks).selected)

    @property
    def leave_out(self) -> frozenset[str]:
        return frozenset(self._chats) - frozenset(self.query_one("#chats", Ticks).selected)
