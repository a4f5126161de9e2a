"""From a message, wherever it is shown: withhold it, or go to it in the review of sensitive topics."""

from collections.abc import Callable

from rich.text import Text
from textual.binding import Binding

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import Span
from likeness.tui.literal import literal
from likeness.tui.shell import DataChanged, Navigate, Shell
from likeness.tui.widgets.empty import key_for

SIGN = "■"
REVIEW = Binding("f4", "review", "Review", tooltip="Review sensitive topics", id="app.topics")


def mark_line(shell: Shell, words: str) -> Text:
    """A line of its own, or nothing if there are no words."""
    if not words:
        return Text()
    colour, key = shell.theme_variables["text-warning"], key_for(shell, "app.topics", "f4")
    return Text.assemble(literal(f"{SIGN} {words}", f"italic {colour}"), literal(f" · {key} reviews it\n", "dim"))


def go_to_review(shell: Shell, message_id: str | None) -> None:
    while len(shell.screen_stack) > 1:
        shell.pop_screen()
    shell.post_message(Navigate("ingest", f"topics:{message_id or ''}"))


def withhold(
    shell: Shell, dataset: Dataset, message_id: str, paragraph: Span | None, then: Callable[[], object] = lambda: None
) -> None:
    from likeness.core.usecases.topic_review import by_hand
    from likeness.tui.actions.decide import decide

    def ended(applied: bool) -> None:
        if applied:
            shell.tell("Withheld from exports, sites and agents.")
            shell.post_message(DataChanged())
            then()

    decide(shell, dataset, by_hand(dataset, message_id, span=paragraph), ended)
