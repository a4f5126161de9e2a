"""Ask before any text leaves the machine for a model."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.usecases.topic_consent import Reach

SAMPLE_CHARACTERS = 600
HEADING = "Send this to another machine?"


class SensitiveConsent(Confirm):
    """A third answer is to send all but the sensitive messages."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("h", "hold_back", "Hold them back", id="consent.hold-back")]

    def __init__(self, text: str, model: "Model") -> None:
        super().__init__(HEADING, text, "Send all")
        self._model = model

    def more_buttons(self) -> ComposeResult:
        yield Button("Hold them back and send", "primary", id="hold-back", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "hold-back":
            event.prevent_default()
            self.action_hold_back()

    def action_hold_back(self) -> None:
        self._model.holds_back = True
        self.dismiss(True)


def with_model(
    shell: Shell,
    dataset: Dataset | None,
    then: Callable[["Model | None"], object],
    estimate: "Callable[[Model], Work[Estimate]] | None" = None,
    reach: "Reach | None" = None,
) -> None:
    """Call `then` with the model that is set, or with None if there is none. If the user says no, it is not called.

    Give `estimate` where the prompts are known beforehand, and `reach` where they may hold withheld messages.
    """
    if not shell.settings.has_model:
        then(None)
        return

    def ask(found: "tuple[Model | None, str, bool]") -> None:
        model, question, is_sensitive = found
        if not (model and question):
            then(model)
            return

        def answered(yes: bool | None) -> None:
            if yes:
                model.allow()
                then(model)

        dialog = SensitiveConsent(question, model) if is_sensitive else Confirm(HEADING, question, "Send")
        shell.push_screen(dialog, answered)

    shell.start("Model", partial(_look, shell.settings, dataset, estimate, reach), ask, writes=False)


def _look(
    settings: Settings,
    dataset: Dataset | None,
    estimate: "Callable[[Model], Work[Estimate]] | None",
    reach: "Reach | None",
) -> "Work[tuple[Model | None, str, bool]]":
    """The model, what to ask if anything, and whether there are sensitive messages to hold back."""
    from likeness.core.usecases.leaving import judge_if_possible
    from likeness.core.usecases.model_setup import use_model
    from likeness.core.usecases.topic_consent import topic_warning

    yield Progress("Loading the model library")
    model = use_model(settings, dataset)
    if model is None or not model.needs_consent:
        return model, "", False
    if estimate is None:
        if reach and isinstance(reach.subject, Dataset):
            yield from judge_if_possible(reach.subject, settings)
        passages = f"Passages of your messages go to {model.host}, with private details masked."
        return model, "\n\n".join([passages, *topic_warning(reach, model).lines]), False
    expected = yield from estimate(model)
    sample = f"Private details are masked. The first call would send:\n\n{expected.sample[:SAMPLE_CHARACTERS]}"
    warning = topic_warning(reach, model)
    question = "\n\n".join([f"To {expected.host}: {expected}.", *warning.lines, sample])
    return model, question if expected.calls else "", bool(warning.pending)
