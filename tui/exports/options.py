"""The format of the next export, and what goes into it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Grid
from textual.widget import Widget
from textual.widgets import Input, Label, Static

from likeness.core.base.errors import BadInput
from likeness.core.base.text import printable
from likeness.core.export.formats import FORMATS
from likeness.core.export.options import LEVELS, ExportOptions
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.literal import literal

CHOICES: dict[str, tuple[str, dict[str, Any]]] = {
    "format": ("Format", {name: name for name in FORMATS}),
    "raw": ("raw/ holds", {"every message": "messages", "paired dialogue": "dialogue"}),
    "wiki_only": ("Made from", {"the wiki and the messages": False, "the wiki alone": True}),
    "reviewed_only": ("Claims", {"all": False, "reviewed ones only": True}),
    "eval_share": ("Kept for testing", {f"{share:.0%}": share for share in (0.0, 0.05, 0.1, 0.2, 0.3)}),
}
EVIDENCE = dict(zip(LEVELS, ("quote", "paraphrase", "inferred", "impression"), strict=True))
TEXTS = {
    "levels": ("Kinds of evidence", "all"),
    "sources": ("Sources", "all"),
    "since": ("From", "the beginning"),
    "until": ("Until", "the end"),
    "version": ("Version tag", "the next number"),
}
ABOUT = {
    "raw": "For the training format. Paired dialogue keeps each reply beside what it answers.",
    "wiki_only": "With the wiki alone, no conversation is exported.",
    "reviewed_only": "Reviewed claims are those that you have accepted or written.",
    "eval_share": "The latest conversations are kept out of training, to test the result with.",
    "levels": f"With commas between: {', '.join(EVIDENCE.values())}.",
    "since": "A day, as in 2024-03-14. Undated messages are then left out.",
    "until": "A day, as in 2024-12-31. Undated messages are then left out.",
    "version": "A name for the next version alone, as in v2-short.",
}


def summary_of(options: ExportOptions) -> str:
    chosen = {
        "paired dialogue": options.raw == "dialogue",
        "wiki only": options.wiki_only,
        "reviewed claims": options.reviewed_only,
        "made-up names" if options.pseudonyms else "real names": True,
        "their words only as questions": options.prompts_only,
        f"without {', '.join(options.without)}": options.without,
        f"{options.eval_share:.0%} for testing": options.eval_share != ExportOptions().eval_share,
        ", ".join(EVIDENCE[level] for level in options.levels): options.levels != LEVELS,
        ", ".join(options.sources): True,
        f"from {options.since}": options.since,
        f"until {options.until}": options.until,
        options.version or "": True,
    }
    return " · ".join([f"{options.format} format", *(text for text, applies in chosen.items() if text and applies)])


class Choice(Widget, can_focus=True):
    """One of a few values, on one line."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", "Previous choice", show=False),
        Binding("right,space", "turn(1)", "Change", key_display="←→"),
    ]

    def __init__(self, values: Mapping[str, Any], value: object, id: str) -> None:
        super().__init__(id=id)
        self._values, self._at = list(values.items()), list(values.values()).index(value)

    @property
    def value(self) -> Any:
        return self._values[self._at][1]

    def action_turn(self, by: int) -> None:
        self._at = (self._at + by) % len(self._values)
        self.refresh()
        self.post_message(events.DescendantFocus(self))  # What is said about the field may depend on its value.

    def on_click(self) -> None:
        self.action_turn(1)

    def render(self) -> Text:
        name = self._values[self._at][0]
        return Text(f"‹ {name} ›" if self.has_focus else name)


class OptionsDialog(Dialog[ExportOptions]):
    HELP = """Up and down go from line to line, and left and right change a choice. These options hold for every export
    until you leave the dataset. What becomes of other people is chosen when you export."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,ctrl+s", "save", "Use these", priority=True, id="export-options.save"),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(self, options: ExportOptions, labels: Sequence[str]) -> None:
        super().__init__("Export options")
        self._options, self._labels = options, labels

    def compose_body(self) -> ComposeResult:
        with Grid():
            for name, (label, values) in CHOICES.items():
                yield Label(label)
                yield Choice(values, getattr(self._options, name), name)
            for name, (label, otherwise) in TEXTS.items():
                value = getattr(self._options, name)
                parts = [EVIDENCE[own] for own in value] if name == "levels" else value
                typed = "" if value in (None, LEVELS) else ", ".join(parts) if isinstance(value, tuple) else str(value)
                yield Label(label)
                yield Input(printable(typed), otherwise, compact=True, id=name)
        yield Static(id="about", classes="hint")

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        about = ABOUT | {
            "format": FORMATS[self.query_one("#format", Choice).value].about,
            "sources": f"With commas between: {', '.join(self._labels)}.",
        }
        self.query_one("#about", Static).update(literal(about.get(event.widget.id or "", "")))

    def action_save(self) -> None:
        chosen = {name: self.query_one(f"#{name}", Choice).value for name in CHOICES}
        typed = {name: self.query_one(f"#{name}", Input).value.strip() for name in TEXTS}
        try:
            since, until = _day(typed["since"]), _day(typed["until"])
            if since and until and since > until:
                raise BadInput("From is later than Until.", hint="Swap the two days.")
            chosen["levels"] = _levels(typed["levels"])
            chosen["sources"] = _among(typed["sources"], self._labels, "source")
        except BadInput as error:
            self.query_one("#about", Static).update(literal(f"! {error.message} {error.hint}", "bold"))
        else:
            self.dismiss(ExportOptions(**chosen, since=since, until=until, version=typed["version"] or None))


def _day(typed: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(typed) if typed else None
    raise BadInput(f"{typed} is not a day.", hint="Write it as in 2024-03-14.")


def _levels(typed: str) -> tuple[str, ...]:
    """By their words, or as the wiki's tags have them."""
    for level, word in EVIDENCE.items():
        typed = typed.lower().replace(level.lower(), word)
    chosen = _among(typed, list(EVIDENCE.values()), "kind of evidence called")
    return tuple(level for level, word in EVIDENCE.items() if word in chosen) or LEVELS


def _among(typed: str, known: Sequence[str], noun: str) -> tuple[str, ...]:
    """In the order of `known`."""
    parts = typed.replace(",", " ").split()
    if unknown := [part for part in parts if part not in known]:
        raise BadInput(f"There is no {noun} {unknown[0]}.", hint=f"Choose from {', '.join(known)}.")
    return tuple(name for name in known if name in parts)
