"""Take paths, preview each, import it, and report."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Button, ContentSwitcher, Input, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import explain
from likeness.core.base.text import counted
from likeness.core.usecases.importing import apply_import
from likeness.core.usecases.ingest import IngestReport
from likeness.tui.dialogs.dialog import Field, Form, Pick
from likeness.tui.dialogs.file_picker import FilePicker, PathInput, paths_in
from likeness.tui.dialogs.ticks import Ticks
from likeness.tui.ingest.preview import PreviewPanel
from likeness.tui.ingest.questions import Question, question_for
from likeness.tui.ingest.queue import SIGNS, Item, Step
from likeness.tui.jobs import Cancelled
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import DataChanged, Navigate, shell_of
from likeness.tui.widgets.empty import Empty, hint, key_for

FORMATS = (
    "WhatsApp, Telegram, Signal, iMessage, Messenger, Instagram, Discord, Slack, LINE, KakaoTalk, WeChat, QQ, "
    "Google Chat, SMS, X, Reddit, mail, contacts, AI chats, transcripts, notes, Word, PDF, CSV and JSON, "
    "each as a file, a folder or a zip."
)


class Importer(Vertical):
    PART = "Import"
    HELP = """Type, paste or drop the path of an export; several can wait in the queue. Each is previewed before
    anything is stored, and only messages that are new are added. A cancelled import resumes with Enter."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+o", "browse", "Browse", tooltip="Choose a file or folder", id="import.browse"),
        Binding("escape", "leave_input", "Leave the box", id="import.leave"),
        Binding("i", "type_path", "Type another path", show=False, id="import.path"),
        Binding(
            "o", "options", "Options", tooltip="Read it again from a date, or as another format", id="import.options"
        ),
        Binding("delete", "remove", "Take off the queue", show=False, id="import.remove"),
        Binding("left", "button(-1)", "Previous button", show=False),
        Binding("right", "button(1)", "Next button", show=False),
    ]

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self._dataset: Dataset | None = None
        self._items: list[Item] = []
        self._shown: Item | None = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="path-box", classes="box") as box:
            box.border_title = "Import"
            yield PathInput(placeholder="Type, paste or drop the path of an export", id="path")
        with Horizontal():
            yield OptionList(id="queue")
            with ContentSwitcher(initial="waiting", id="stage"):
                yield Empty(id="waiting", classes="box")
                yield PreviewPanel(id="preview")
                with Vertical(id="report", classes="box"):
                    with VerticalScroll(can_focus=False):
                        yield Static(id="figures")
                    with Horizontal(classes="buttons"):
                        yield Button("Review details", "primary", id="to-review", compact=True)
                        yield Button("Review sensitive", "primary", id="to-topics", compact=True)
                        yield Button("Update the wiki", "primary", id="to-build", compact=True)
                        yield Button("Import more", id="to-path", compact=True)

    def on_mount(self) -> None:
        self.query_one("#queue").border_title = "Queue"
        self._show(None)

    @property
    def is_busy(self) -> bool:
        return any(item.step in {"reading", "importing"} for item in self._items)

    def use(self, dataset: Dataset | None) -> None:
        if dataset != self._dataset:
            for item in self._items:
                item.release()
            self._dataset, self._items = dataset, []
            self._show(None)

    def enter(self) -> None:
        step = self._shown.step if self._shown else None
        report = self._shown.report if self._shown else None
        after = "#to-review" if report and report.flags else "#to-topics" if report and report.source else "#to-build"
        places = {None: "#path", "ready": "#speakers", "done": after}
        self.query_one(places.get(step, "#queue")).focus()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        if action == "leave_input":
            return self.query_one("#path").has_focus
        if action in {"options", "remove"}:
            return self._shown is not None and self._shown.step not in {"reading", "importing"}
        return True

    def on_input_submitted(self, event: Input.Submitted) -> None:
        paths = paths_in(event.value)
        if not paths:
            self.action_browse()
        elif missing := next((path for path in paths if not os.path.exists(path)), None):
            shell_of(self).tell(f"There is no {missing}. Correct the path; Tab completes it.", "warning")
        else:
            event.input.clear()
            self._add(paths)

    def on_paste(self, event: events.Paste) -> None:
        self._add(paths_in(event.text))

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        index = event.option_list.highlighted
        if event.option_list.id == "queue" and index is not None and self._items[index] is not self._shown:
            self._show(self._items[index])

    def on_option_list_option_selected(self) -> None:
        if (item := self._shown) and item.step == "paused" and item.plan:
            self._import(item)
        elif item and item.step in {"paused", "failed"}:
            self._read_again(item)
        else:
            self.enter()

    def on_ticks_confirmed(self, _: Ticks.Confirmed) -> None:
        panel, item = self.query_one(PreviewPanel), self._shown
        if not panel.is_ready:
            shell_of(self).tell("First tick, with Space, the person whom this dataset is about.", "warning")
        elif item and item.plan:
            item.plan.persona, item.plan.leave_out = panel.persona, panel.leave_out
            self._import(item)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id in ("to-review", "to-topics"):
            self.post_message(Navigate("ingest", event.button.id.removeprefix("to-")))
        elif event.button.id == "to-build":
            await self.app.run_action("open('build')")
        else:
            self.action_type_path()

    def action_button(self, step: int) -> None:
        buttons = [button for button in self.query(Button) if button.display]
        if isinstance(focused := self.screen.focused, Button):
            buttons[(buttons.index(focused) + step) % len(buttons)].focus()

    def action_type_path(self) -> None:
        self.query_one("#path").focus()

    def action_leave_input(self) -> None:
        self.query_one("#queue" if self._items else "#waiting").focus()

    def action_browse(self) -> None:
        folder = self._items[-1].path.parent if self._items else Path.cwd()
        self.app.push_screen(FilePicker("Choose an export", folder), lambda path: self._add([path] if path else []))

    def action_remove(self) -> None:
        if item := self._shown:
            item.release()
            self._items.remove(item)
            self._show(next(iter(self._items), None))
            self.enter()
            self._advance()

    def action_options(self) -> None:
        if not (item := self._shown):
            return

        def answered(answers: list[str] | None) -> None:
            if answers is not None:
                since, adapter, entity, column, whole = (answer or None for answer in answers)
                item.options = replace(item.options, since=since, adapter=adapter, entity=entity, speaker_column=column)
                item.options = replace(item.options, as_document=(whole or "").lower() in {"y", "yes"})
                self._read_again(item)

        fields = (
            Field("Only from this date", item.options.since or "", "2024-03-14", required=False),
            Field("Format", item.options.adapter or "", "Found by content", required=False),
            Field("Only this person or subject, in a GBrain export", item.options.entity or "", required=False),
            Field("Speaker column of a table, or none", item.options.speaker_column or "", "Found by name", False),
            Field(
                "Take texts that look like conversations as documents", "yes" * item.options.as_document, "no", False
            ),
        )
        self.app.push_screen(Form("Reading options", *fields), answered)

    def _add(self, paths: list[Path]) -> None:
        self._items += map(Item, paths)
        self._advance()

    def _read_again(self, item: Item) -> None:
        item.step = "waiting"
        self._advance()

    def _advance(self) -> None:
        """Read the next export, unless one is being worked on or waits for the user."""
        waiting = next((item for item in self._items if item.step == "waiting"), None)
        if waiting and self._dataset and not self.is_busy and not any(item.step == "ready" for item in self._items):
            self._move(waiting, "reading")
            work, ready = partial(waiting.read, self._dataset), lambda _: self._move(waiting, "ready")
            shell_of(self).start("Import", work, ready, partial(self._failed, waiting), writes=False)
        else:
            self._draw_queue()

    def _import(self, item: Item) -> None:
        if self._dataset and item.plan:
            self._move(item, "importing")
            work = partial(
                apply_import, self._dataset, item.plan, shell_of(self).settings, read=False
            )  # `Upkeep` reads.
            shell_of(self).start("Import", work, partial(self._imported, item), partial(self._failed, item))

    def _imported(self, item: Item, report: IngestReport) -> None:
        item.report = report
        item.release()
        self._move(item, "done")
        self.post_message(DataChanged())
        if report.exposed_exports:
            held = ", ".join(report.exposed_exports)
            shell_of(self).tell(f"A newly found private detail is in export {held}. Withdraw it in Exports.", "warning")
        self._advance()

    def _failed(self, item: Item, error: Exception) -> None:
        question = question_for(error, item.options)
        item.problem = "" if isinstance(error, Cancelled) else question.cause if question else explain(error)
        self._move(item, "failed" if item.problem else "paused")
        self.post_message(DataChanged())
        if question:
            picker = Pick(question.heading, list(question.answers), question.cause)
            self.app.push_screen(picker, partial(self._answered, item, question))
        elif item.problem:
            self._advance()

    def _answered(self, item: Item, question: Question, index: int | None) -> None:
        if index is not None and (options := list(question.answers.values())[index]):
            item.options = options
            self._read_again(item)
        else:
            self._advance()

    def _move(self, item: Item, step: Step) -> None:
        box = self.query_one("#path", Input)
        typing = box.has_focus and bool(box.value)
        item.step = step
        self._show(item)
        if self.region.area and not typing:  # Not while another pane is on screen.
            self.enter()

    def _show(self, item: Item | None) -> None:
        self._shown = item
        self._draw_queue()
        stage = {"ready": "preview", "done": "report"}.get(item.step if item else "", "waiting")
        if item and item.plan and stage == "preview":
            self.query_one(PreviewPanel).show(item.plan)
        elif item and item.report and stage == "report":
            self._draw_report(item.report)
        else:
            self.query_one("#waiting", Empty).say(*self._state_of(item))
        self.query_one("#stage", ContentSwitcher).current = stage
        self.refresh_bindings()

    def _state_of(self, item: Item | None) -> tuple[str, Text, Text]:
        if item is None:
            browse = hint("Type a path above, or press", key_for(self, "import.browse", "ctrl+o"), "to browse.")
            return "Nothing to import yet.", browse, Text(FORMATS, "dim")
        name, cancel = literal(item.path.name), hint("Press", key_for(self, "app.cancel", "f8"), "to cancel.")
        return {
            "waiting": ("It waits for its turn.", name, Text()),
            "reading": ("Reading…", name, cancel),
            "importing": ("Importing…", name, cancel),
            "paused": ("Cancelled. Nothing is lost.", name, hint("Press", "Enter", "to resume.")),
        }.get(
            item.step, ("That could not be imported.", literal(item.problem), hint("Press", "Enter", "to try again."))
        )

    def _draw_queue(self) -> None:
        queue = self.query_one("#queue", OptionList)
        queue.display, self.query_one("#waiting").can_focus = bool(self._items), not self._items
        queue.set_options(Option(literal_line(f"{SIGNS[item.step]} {item.path.name}")) for item in self._items)
        queue.highlighted = self._items.index(self._shown) if self._shown in self._items and self._shown else None

    def _draw_report(self, report: IngestReport) -> None:
        table = Table.grid(padding=(0, 2))
        title = literal(f"{report.headline()}\n", "bold")
        for name, figure in report.rows():
            table.add_row(Text(name, "dim"), literal(figure.replace("_", " ")))
        self.query_one("#figures", Static).update(Group(title, table))
        review = self.query_one("#to-review", Button)
        review.label, review.display = f"Review {counted(sum(report.flags.values()), 'detail')}", bool(report.flags)
        self.query_one("#to-topics").display = bool(report.source and not report.flags)  # Else they come next.
