"""A model that set-up did not find, by its name and its server."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, Static

from likeness.core.base.settings import NO_MODEL, Settings
from likeness.core.base.text import printable
from likeness.core.usecases.model_setup import list_ollama_models, settings_with
from likeness.tui.dialogs.dialog import Pick
from likeness.tui.jobs import at_once
from likeness.tui.models.saving import SetupStep
from likeness.tui.models.trial import ModelTrial


class ModelByName(SetupStep):
    HELP = """Give the provider and the model, as the litellm library names them:
    ollama_chat/llama3.2 or openai/gpt-4o-mini, or none.

    API keys come from environment variables and are never saved. Before text goes to another machine, you are asked.
    The trial sends an invented chat and nothing of yours."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", id="settings.save"),
        Binding("ctrl+t", "test", "Try", id="settings.test"),
        Binding("ctrl+l", "list", "List Ollama's models", id="settings.list"),
    ]

    def __init__(self) -> None:
        super().__init__("Another model")

    def compose_body(self) -> ComposeResult:
        settings = self.shell.settings
        yield Static("API keys come from environment variables.", classes="lead")
        yield Label("Model")
        name = printable(settings.model) * settings.has_model
        yield Input(name, "provider/model, such as ollama_chat/qwen3:8b", id="model", compact=True)
        yield Label("Server")
        yield Input(printable(settings.api_base or ""), "Leave empty for the provider's own", id="server", compact=True)
        with Horizontal(classes="buttons"):
            yield Button("Save", "primary", id="save", compact=True)
            yield Button("Try", id="test", compact=True)
            yield Button("List Ollama's models", id="list", compact=True)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.id or "")

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        self.save(self._typed())

    def action_test(self) -> None:
        self.app.push_screen(ModelTrial(self._typed()), self.close_if)

    def action_list(self) -> None:
        typed = self._typed()

        def listed(names: list[str]) -> None:
            def picked(index: int | None) -> None:
                if index is not None:
                    self.query_one("#model", Input).value = printable(names[index])

            if not names:
                self.shell.tell("Ollama has no models yet. Get one with `ollama pull NAME`.")
            elif self.is_active:
                self.app.push_screen(Pick("Ollama's models", names), picked)

        def read() -> list[str]:
            return [model.name for model in list_ollama_models(typed)]

        self.shell.start("Asking Ollama", partial(at_once, read), listed, writes=False)

    def _typed(self) -> Settings:
        model, server = (self.query_one(name, Input).value.strip() for name in ("#model", "#server"))
        return settings_with(self.shell.settings, model or NO_MODEL, server or None)
