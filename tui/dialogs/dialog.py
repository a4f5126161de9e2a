"""The frame that every dialog shares, and the three plain ones: confirm, ask for text, pick from a list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Label, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.text import printable
from likeness.tui.dialogs.narrowing import matches, starts
from likeness.tui.literal import literal, literal_block, literal_line
from likeness.tui.shell import Shell, shell_of
from likeness.tui.widgets.key_bar import KeyBar

Answer = TypeVar("Answer")
MOST_CHOICES_SHOWN = 200
EMPTY = "This field cannot stay empty."


class Dialog(ModalScreen[Answer | None]):
    """Escape closes it with None. Add the class `wide` for one that fills the screen."""

    HELP: ClassVar[str] = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "Close", id="dialog.close"),
        Binding("question_mark,f1", "app.help", "Help", id="app.help-in-dialog"),
    ]

    def __init__(self, heading: str, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.heading = heading
        self._holds_keys = False

    @property
    def shell(self) -> Shell:
        return shell_of(self)

    def compose(self) -> ComposeResult:
        with Vertical(id="dialog") as frame:
            frame.border_title = literal_line(self.heading)
            yield from self.compose_body()
        yield KeyBar()

    def compose_body(self) -> ComposeResult:
        raise NotImplementedError

    def action_close(self) -> None:
        self.dismiss(None)

    def hold_keys(self) -> None:
        """Until it has closed. Then they go to the screen behind it."""
        self._holds_keys = True
        self.shell.hold_keys()

    def on_unmount(self) -> None:
        if self._holds_keys:
            self.shell.call_later(self.shell.release_keys)


class Notice(Dialog[None]):
    """Something to read."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "close", "Close", show=False)]

    def __init__(self, heading: str, text: str | Text) -> None:
        super().__init__(heading)
        self._text = literal_block(text) if isinstance(text, str) else text

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(classes="text"):
            yield Static(self._text)


class Confirm(Dialog[bool]):
    """Dismisses with True only on a yes. For a `dangerous` step, and for a mere `offer`, Enter alone is a no."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "agree", "Yes", id="confirm.yes"),
        Binding("n", "close", "No", id="confirm.no"),
        Binding("left", "app.focus_previous", "Previous button", show=False),
        Binding("right", "app.focus_next", "Next button", show=False),
        Binding("up", "read(-1)", "Scroll up", show=False),
        Binding("down", "read(1)", "Scroll down", show=False),
        Binding("pageup", "read(-10)", "Page up", show=False),
        Binding("pagedown", "read(10)", "Page down", show=False),
    ]

    def __init__(self, heading: str, text: str, verb: str, *, dangerous: bool = True, offer: bool = False) -> None:
        super().__init__(heading, classes="dangerous" if dangerous else "")
        self._text, self._verb, self._dangerous, self._offer = text, verb, dangerous, offer

    def compose_body(self) -> ComposeResult:
        with VerticalScroll(classes="text", can_focus=False):
            yield Static(literal_block(self._text))
        with Horizontal(classes="buttons"):
            yield from self.more_buttons()
            yield Button(literal(self._verb), "error" if self._dangerous else "primary", id="yes", compact=True)
            yield Button("Close" if self._offer else "Cancel", id="no", compact=True)

    def more_buttons(self) -> ComposeResult:
        return ()

    def on_mount(self) -> None:
        self.query_one("#no" if self._dangerous or self._offer else "#yes").focus()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")

    def action_read(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)

    def action_agree(self) -> None:
        self.dismiss(True)


@dataclass(frozen=True)
class Field:
    label: str
    value: str = ""
    placeholder: str = ""
    required: bool = True


class Form(Dialog[list[str]]):
    """Enter goes to the next field, and on the last one dismisses with every field's text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "app.focus_previous", "Previous field", show=False),
        Binding("down", "app.focus_next", "Next field", show=False),
    ]

    def __init__(self, heading: str, *fields: Field, text: str = "") -> None:
        super().__init__(heading)
        self._fields, self._text = fields, text
        self._left_empty: Input | None = None

    def compose_body(self) -> ComposeResult:
        if self._text:
            yield Static(literal(self._text), classes="lead")
        for field in self._fields:
            yield Label(literal(field.label))
            yield Input(printable(field.value), field.placeholder, compact=True)
        yield Static(classes="hint")

    def on_descendant_focus(self) -> None:
        usual = "Enter to finish" if self.focused is self.query(Input).last() else "Enter for the next field"
        self.query_one(".hint", Static).update(EMPTY if self.focused is self._left_empty else usual)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        inputs = list(self.query(Input))
        missing = [
            box for box, field in zip(inputs, self._fields, strict=True) if field.required and not box.value.strip()
        ]
        # Two quick presses both reach the first field, so it is the focus that says how far the user is.
        current = self.focused if isinstance(self.focused, Input) else event.input
        if current is not inputs[-1]:
            self.set_focus(inputs[inputs.index(current) + 1])
        elif missing:
            missing[0].focus()
            self._left_empty = missing[0]
            self.query_one(".hint", Static).update(EMPTY)
        elif self.is_active:
            self.dismiss([box.value.strip() for box in inputs])


class ListFromInput(Input):
    """An input whose arrow keys move through the list beside it, so typing and choosing need no change of focus."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Choose", show=False),
        Binding("up", "in_list('cursor_up')", "Up the list", show=False),
        Binding("down", "in_list('cursor_down')", "Down the list", show=False),
        Binding("pageup", "in_list('page_up')", "Page up", show=False),
        Binding("pagedown", "in_list('page_down')", "Page down", show=False),
    ]

    def action_in_list(self, action: str) -> None:
        # In this box's own queue, so that the list is first narrowed by what was typed before.
        self.call_later(self.screen.query(OptionList).first().run_action, action)


class Pick(Dialog[int]):
    """Dismisses with the index of the choice. Typing narrows the list."""

    def __init__(self, heading: str, choices: Sequence[str], text: str = "") -> None:
        super().__init__(heading)
        self._choices, self._text = choices, text

    def compose_body(self) -> ComposeResult:
        if self._text:
            yield Static(literal(self._text), classes="lead")
        yield ListFromInput(placeholder="Type to narrow the list", compact=True)
        yield OptionList(compact=True)

    def on_mount(self) -> None:
        self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def on_input_submitted(self) -> None:
        self.query_one(OptionList).action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(int(event.option_id or 0))

    def _narrow(self, typed: str) -> None:
        found = [(n, choice) for n, choice in enumerate(self._choices) if matches(typed, choice)]
        found.sort(key=lambda pair: not starts(typed, pair[1]))
        options = self.query_one(OptionList)
        options.set_options(Option(literal_line(choice), str(n)) for n, choice in found[:MOST_CHOICES_SHOWN])
        options.highlighted = 0 if found else None
