"""Choose the language model, list those of a local Ollama, and test the connection."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Label, Static

from likeness.core.base.errors import explain
from likeness.core.base.settings import NO_MODEL, Settings, load_settings
from likeness.core.base.text import printable
from likeness.core.usecases import model_setup
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.jobs import at_once
from likeness.tui.literal import literal
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    shell.push_screen(ModelSettings())


class ModelSettings(Dialog[None]):
    HELP = """A language model writes the wiki in prose and distils better training pairs. Everything works without
    one. Give any litellm name, such as ollama_chat/llama3.2 or openai/gpt-4o-mini, or none.

    Keys come from the environment and are never saved. Before text goes to another machine, you are asked. The
    connection test sends one fixed sentence and nothing of yours."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", "Save", id="settings.save"),
        Binding("ctrl+t", "test", "Test", id="settings.test"),
        Binding("ctrl+l", "list", "List Ollama's models", id="settings.list"),
    ]

    def __init__(self) -> None:
        super().__init__("Language model")

    def compose_body(self) -> ComposeResult:
        settings = self.shell.settings
        yield Static("Everything works without a model. Keys come from the environment.", classes="lead")
        yield Label("Model")
        yield Input(printable(settings.model), "none, or a litellm name", id="model", compact=True)
        yield Label("Server")
        yield Input(printable(settings.api_base or ""), "Leave empty for the provider's own", id="server", compact=True)
        yield Static(id="outcome")
        with Horizontal(classes="buttons"):
            yield Button("Save", "primary", id="save", compact=True)
            yield Button("Test", id="test", compact=True)
            yield Button("List Ollama's models", id="list", compact=True)

    async def on_button_pressed(self, event: Button.Pressed) -> None:
        await self.run_action(event.button.id or "")

    def on_input_submitted(self) -> None:
        self.action_save()

    def action_save(self) -> None:
        typed = self._typed()

        def save() -> tuple[list[str], Settings]:
            same = typed.model == self.shell.settings.model
            size = typed.model_size if same and typed.model_size != "auto" else None
            tokens = typed.context_tokens if same else None
            return model_setup.choose_model(
                typed.model, typed.api_base, size=size, context_tokens=tokens
            ), load_settings()

        def saved(result: tuple[list[str], Settings]) -> None:
            overriding, self.shell.settings = result
            if overriding:
                self.shell.tell(f"Saved, but {' and '.join(overriding)} in the environment still wins.", "warning")
            else:
                self.shell.tell(f"The model is now {typed.model}.")
            if self.is_active:
                self.dismiss(None)

        self.shell.start("Saving", partial(at_once, save), saved, self._failed, writes=False)

    def action_test(self) -> None:
        typed = self._typed()

        def test() -> model_setup.Trial:
            model = model_setup.open_for_trial(typed)
            model.allow()  # The user pressed the key for exactly this, and it sends none of their text.
            return model_setup.try_model(model)

        def tested(trial: model_setup.Trial) -> None:
            self._say(f"{trial.host} answered in {trial.seconds:.1f} s. {trial.problem or 'It works.'}")

        self._say("Testing…")
        self.shell.start("Testing the model", partial(at_once, test), tested, self._failed, writes=False)

    def action_list(self) -> None:
        typed = self._typed()

        def listed(names: list[str]) -> None:
            def picked(index: int | None) -> None:
                if index is not None:
                    self.query_one("#model", Input).value = printable(names[index])

            if not names:
                self._say("Ollama has no models yet. Get one with `ollama pull NAME`.")
            elif self.is_active:
                self.app.push_screen(Pick("Ollama's models", names), picked)

        def read() -> list[str]:
            return [f"ollama_chat/{model.name}" for model in model_setup.list_ollama_models(typed)]

        self.shell.start("Asking Ollama", partial(at_once, read), listed, self._failed, writes=False)

    def _typed(self) -> Settings:
        model, server = (self.query_one(name, Input).value.strip() for name in ("#model", "#server"))
        return self.shell.settings.model_copy(update={"model": model or NO_MODEL, "api_base": server or None})

    def _failed(self, error: Exception) -> None:
        self._say(explain(error))

    def _say(self, text: str) -> None:
        if self.is_attached:
            self.query_one("#outcome", Static).update(literal(text))
