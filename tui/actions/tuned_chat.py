"""Talk to a model that was tuned on an export."""

from functools import partial

from likeness.core.usecases.tuned_models import Tuned, open_tuned_chat
from likeness.tui.actions.chat import ChatScreen
from likeness.tui.actions.tuned import labels, with_tuned
from likeness.tui.dialogs.dialog import Pick
from likeness.tui.shell import Shell


def begin(shell: Shell) -> None:
    dataset = shell.require_dataset()

    def load(found: list[Tuned], chosen: int | None) -> None:
        if chosen is not None:
            work = partial(open_tuned_chat, dataset, shell.settings, found[chosen])
            shell.start("Chat", work, lambda chat: shell.push_screen(ChatScreen(dataset, chat)), writes=False)

    def choose(found: list[Tuned]) -> None:
        latest_first = found[::-1]
        if len(found) == 1:
            load(found, 0)
        else:
            shell.push_screen(Pick("Talk to which version?", labels(latest_first)), partial(load, latest_first))

    with_tuned(shell, choose)
