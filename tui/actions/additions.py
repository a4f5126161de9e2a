"""Add to the portrait from a screen that shows messages, and take back what was added there."""

from typing import TYPE_CHECKING, Any

from textual.screen import Screen

from likeness.core.base.dataset import Dataset
from likeness.core.privacy.cleared import ClearedMessage
from likeness.tui.shell import shell_of

if TYPE_CHECKING:
    from likeness.core.usecases.graph_corrections import Correction
    from likeness.tui.graph.correcting import Corrector


class Additions:
    """`undo_key` is the id of the screen's key for `undo`. The dialogs load late, so that the screen opens quickly."""

    def __init__(self, screen: Screen[Any], dataset: Dataset, undo_key: str, usual_key: str) -> None:
        self._screen, self._dataset, self._key = screen, dataset, (undo_key, usual_key)
        self._made: list[int] = []

    @property
    def can_undo(self) -> bool:
        return bool(self._made)

    def fact(self, message: ClearedMessage, passage: str = "", sought: str = "") -> None:
        from likeness.tui.actions.add_fact import FactDialog

        self._screen.app.push_screen(FactDialog(self._dataset, message.id, passage, sought), self._note)

    def relation(self, message: ClearedMessage, passage: str = "") -> None:
        """It starts from whoever wrote the message, since "my sister" is theirs."""
        from likeness.tui.graph.adding import RelationDialog

        writer = "" if message.is_persona else message.speaker
        self._screen.app.push_screen(RelationDialog(self._dataset, writer, (message, passage)), self._note)

    def undo(self) -> None:
        if self._made:
            self._corrector().undo(self._made.pop())
            self._screen.refresh_bindings()

    def _note(self, made: "Correction | None") -> None:
        if made:
            self._made.append(made.number)
            self._corrector().report(made)
            self._screen.refresh_bindings()

    def _corrector(self) -> "Corrector":
        from likeness.tui.graph.correcting import Corrector

        return Corrector(shell_of(self._screen), self._dataset, *self._key)
