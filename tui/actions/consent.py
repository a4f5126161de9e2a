"""Ask before any text leaves the machine for a model."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.tui.dialogs.dialog import Confirm
from likeness.tui.shell import Shell

if TYPE_CHECKING:
    from likeness.core.llm.model import Estimate, Model

SAMPLE_CHARACTERS = 600


def with_model(
    shell: Shell,
    dataset: Dataset | None,
    then: Callable[["Model | None"], object],
    estimate: "Callable[[Model], Work[Estimate]] | None" = None,
) -> None:
    """Call `then` with the model that is set, or with None if there is none. If the user says no, it is not called.

    Give `estimate` where the prompts are known beforehand.
    """
    if not shell.settings.has_model:
        then(None)
        return

    def look() -> "Work[tuple[Model | None, str]]":
        from likeness.core.usecases.model_setup import use_model

        yield Progress("Loading the model library")
        model = use_model(shell.settings, dataset)
        if model is None or not model.needs_consent:
            return model, ""
        if estimate is None:
            return model, f"Passages of your messages go to {model.host}, with flagged text masked."
        expected = yield from estimate(model)
        sample = f"Flagged text is masked. The first call would send:\n\n{expected.sample[:SAMPLE_CHARACTERS]}"
        return model, f"To {expected.host}: {expected}.\n\n{sample}" if expected.calls else ""

    def ask(found: "tuple[Model | None, str]") -> None:
        model, question = found

        def answered(yes: bool | None) -> None:
            if yes and model:
                model.allow()
                then(model)

        if question:
            shell.push_screen(Confirm("Send this to another machine?", question, "Send"), answered)
        else:
            then(model)

    shell.start("Model", look, ask, writes=False)
