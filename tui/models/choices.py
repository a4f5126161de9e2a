"""The first step of set-up: the models that were found, and how to get one."""

from functools import partial
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import OptionList, Static

from likeness.core.base.errors import explain
from likeness.core.usecases.model_offers import Offer, Offers, find_offers
from likeness.core.usecases.model_setup import settings_with
from likeness.tui.literal import literal
from likeness.tui.models.naming import ModelByName
from likeness.tui.models.saving import SetupStep
from likeness.tui.models.trial import ModelTrial
from likeness.tui.widgets.empty import key_for

LOOKING = "Looking for model servers and keys…"
BY_NAME = Offer("another model…", "any provider/model, or a server elsewhere")
WIDEST_NAME = 36


class ModelChoices(SetupStep):
    HELP = """A language model writes the wiki in prose and makes better training examples. Everything works without
    one. These are the models of the Ollama, LM Studio and llama.cpp servers that run here, and one for each provider
    whose key is in the environment.

    Enter tries a model on an invented chat, and gives the time and cost for the open dataset. None of your text is
    sent, and keys are never saved."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Choose", priority=True, id="models.choose"),
        Binding("r", "look", "Look again", id="models.look"),
        Binding("n", "name", "Type a name", id="models.name"),
        Binding("c", "copy", "Copy the commands", id="models.copy"),
    ]

    def __init__(self) -> None:
        super().__init__("Language model")
        self._found: Offers | None = None
        self._offers: list[Offer] = []

    def compose_body(self) -> ComposeResult:
        yield Static(id="summary", classes="lead")
        yield OptionList(compact=True)
        yield Static(id="advice")

    def on_mount(self) -> None:
        self.action_look()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "copy" or bool(self._found and self._found.commands)

    def action_look(self) -> None:
        self.query_one("#summary", Static).update(LOOKING)
        self.shell.start("Set-up", partial(find_offers, self.shell.settings), self._show, self._failed, writes=False)

    def action_choose(self) -> None:
        self.query_one(OptionList).action_select()

    def action_name(self) -> None:
        self.app.push_screen(ModelByName(), self.close_if)

    def action_copy(self) -> None:
        if self._found:
            self.app.copy_to_clipboard("\n".join(self._found.commands))
            self.shell.tell("Copied, if your terminal allows it.")

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if (offer := self._offers[event.option_index]) is BY_NAME:
            self.action_name()
            return
        chosen = settings_with(self.shell.settings, offer.model, offer.api_base)
        if offer.can_be_tried:
            self.app.push_screen(ModelTrial(chosen), self.close_if)
        else:
            self.save(chosen)

    def _show(self, found: Offers) -> None:
        if not self.is_attached:
            return
        self._found, self._offers = found, [*found.offers, BY_NAME]
        self.query_one("#summary", Static).update(literal(found.summary))
        width = min(WIDEST_NAME, max(len(offer.model) for offer in self._offers))
        options = self.query_one(OptionList)
        options.set_options(_row(offer, width) for offer in self._offers)
        in_use = [n for n, offer in enumerate(found.offers) if offer.is_current and self.shell.settings.has_model]
        options.highlighted = next(iter(in_use), 0)
        advice = [literal(found.advice), *(literal(f"  {command}", "bold") for command in found.commands)]
        advice += [Text(f"Then press {key_for(self, 'models.look', 'r')} to look again.")] * bool(found.commands)
        self.query_one("#advice", Static).update(Text("\n").join(advice))
        self.refresh_bindings()

    def _failed(self, error: Exception) -> None:
        if self.is_attached:
            self.query_one("#summary", Static).update(literal(explain(error)))


def _row(offer: Offer, width: int) -> Table:
    row = Table.grid(padding=(0, 2, 0, 0), expand=True)
    row.add_column(width=width, overflow="fold")
    row.add_column(ratio=1)
    mark = Text(f"{offer.mark}: " * bool(offer.mark), "bold")
    row.add_row(literal(offer.model), Text.assemble(mark, literal(offer.about)))
    return row
