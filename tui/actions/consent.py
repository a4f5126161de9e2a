"""Ask before any text leaves the machine for a model."""

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Button

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model
    from likeness.core.usecases.topic_consent import Reach

SAMPLE_CHARACTERS = 600
HEADING = "Send this to another machine?"


class SensitiveConsent(Confirm):
    """A third answer is to send all but the sensitive messages. `hold_back` is called before that yes."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("h", "hold_back", "Hold them back", id="consent.hold-back")]

    def __init__(self, text: str, hold_back: Callable[[], object]) -> None:
        super().__init__(HEADING, text, "Send all")
        self._hold_back = hold_back

    def more_buttons(self) -> ComposeResult:
        yield Button("Hold them back and send", "primary", id="hold-back", compact=True, action="screen.hold_back")

    def action_hold_back(self) -> None:
        self._hold_back()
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

    def look() -> "Work[tuple[Model | None, str, bool]]":
        from likeness.core.usecases.model_setup import use_model
        from likeness.core.usecases.topic_consent import topic_warning

        yield Progress("Loading the model library")
        model = use_model(shell.settings, dataset)
        if model is None or not model.needs_consent:
            return model, "", False
        if estimate is None:
            return model, f"Passages of your messages go to {model.host}, with flagged text masked.", False
        expected = yield from estimate(model)
        sample = f"Flagged text is masked. The first call would send:\n\n{expected.sample[:SAMPLE_CHARACTERS]}"
        warning = topic_warning(reach, model)
        question = "\n\n".join([f"To {expected.host}: {expected}.", *warning.lines, sample])
        return model, question if expected.calls else "", bool(warning.pending)

    def ask(found: "tuple[Model | None, str, bool]") -> None:
        model, question, is_sensitive = found

        def answered(yes: bool | None) -> None:
            if yes and model:
                model.allow()
                then(model)

        def hold_back() -> None:
            if model:
                model.holds_back = True

        if question and is_sensitive:
            shell.push_screen(SensitiveConsent(question, hold_back), answered)
        elif question:
            shell.push_screen(Confirm(HEADING, question, "Send"), answered)
        else:
            then(model)

    shell.start("Model", look, ask, writes=False)
