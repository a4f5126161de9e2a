"""What the dialogs of set-up share: saving a choice, which closes them all."""

from functools import partial

from likeness.core.base.settings import Settings, load_settings
from likeness.core.usecases.model_setup import keep_choice
from likeness.tui.dialogs.dialog import Dialog
from likeness.tui.jobs import at_once
from likeness.tui.widgets.empty import key_for


class SetupStep(Dialog[bool]):
    """Dismisses with True once a model is saved."""

    def save(self, chosen: Settings) -> None:
        shell = self.shell

        def saved(result: tuple[list[str], Settings]) -> None:
            overriding, shell.settings = result
            build = f" Press {key_for(shell, 'app.build', 'b')} to update the wiki with it."
            if overriding:
                shell.tell(f"Saved, but {' and '.join(overriding)} in the environment still wins.", "warning")
            else:
                shell.tell(f"The model is now {chosen.model}." + build * bool(chosen.has_model and shell.dataset))
            self.close_if(True)

        shell.start("Saving", partial(at_once, lambda: (keep_choice(chosen), load_settings())), saved, writes=False)

    def close_if(self, is_saved: bool | None) -> None:
        if is_saved and self.is_active:
            self.dismiss(True)
