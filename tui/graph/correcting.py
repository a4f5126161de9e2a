"""Correct the graph in place. Every correction can be undone, and survives a rebuild."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import explain
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.elements import Event
from likeness.core.usecases.graph_corrections import (
    Correction,
    delete_from_graph,
    end_relation,
    merge_entities,
    pages_wait,
    rename_entity,
    retype_entity,
    split_entity,
    undo_correction,
)
from likeness.tui.dialogs.dialog import Confirm, Dialog, Field, Form, Pick
from likeness.tui.graph.web import Edge
from likeness.tui.jobs import at_once
from likeness.tui.shell import DataChanged, Shell
from likeness.tui.widgets.empty import key_for


def record(dialog: Dialog[Correction], step: Callable[[], Correction], refused: Callable[[str], None]) -> None:
    """Make a change and close the dialog with it. If the input is at fault, the dialog stays and is told why."""
    shell = dialog.shell
    dialog.hold_keys()

    def done(made: Correction) -> None:
        shell.post_message(DataChanged())
        if dialog.is_active:
            dialog.dismiss(made)
        else:
            shell.tell(f"{made}.")

    def failed(error: Exception) -> None:
        if dialog.is_attached:
            shell.drop_keys()  # They would be typed into the dialog.
            refused(explain(error))
        else:
            shell.show_error(error)

    shell.start(Corrector.JOB, lambda: at_once(step, Corrector.JOB), done, failed)


class Corrector:
    """`undo_key` is the id of the key that its notices name, and `usual_key` that key unless it is remapped."""

    JOB = "Saving"

    def __init__(
        self, shell: Shell, dataset: Dataset, undo_key: str = "graph.undo", usual_key: str = "u", where: str = ""
    ) -> None:
        self._shell, self._dataset = shell, dataset
        self._undo_key = key_for(shell, undo_key, usual_key) + where

    def offer(self, centre: str, edge: Edge | None, names: list[str]) -> None:
        """The first of the `names` is the persona's, who cannot be deleted, retyped or merged away."""
        offers: dict[str, Callable[[], None]] = {}
        if edge and (relation := edge.relation):
            said, other = relation.sentence, edge.other
            if TYPES[relation.type].span != "moment":
                when = Field("It held until", placeholder="2024, 2024-03 or 2024-03-14")
                offers[f"End: {said}"] = partial(self._ask, said, when, end_relation, relation.id)
            offers[f"Delete: {said}"] = partial(self.delete, relation.id)
            if other != names[0]:
                split = partial(split_entity, relation_ids=[relation.id])
                field = Field(f"A name for this other {other}")
                offers[f"Split: this relation is about another {other}"] = partial(self._ask, said, field, split, other)
        for name in [edge.other, centre] if edge else [centre]:
            offers[f"Rename {name}"] = partial(self.rename, name)
            if name != names[0]:
                others, kinds = [other for other in names if other != name], list(get_args(EntityType))
                offers |= {
                    f"Merge {name} into another": partial(
                        self._pick, f"Merge {name} into", others, merge_entities, name
                    ),
                    f"Change the type of {name}": partial(
                        self._pick, f"The type of {name}", kinds, retype_entity, name
                    ),
                    f"Delete {name} from the graph": partial(self.delete, name),
                }
        actions = list(offers.values())
        self._shell.push_screen(
            Pick("Correct", list(offers)), lambda index: None if index is None else actions[index]()
        )

    def offer_to_delete(self, event: Event) -> None:
        question = Confirm("Delete this event?", f"“{event.quote}”\n\nIts message stays.", "Delete")
        self._shell.push_screen(question, lambda yes: self.delete(event.id) if yes else None)

    def delete(self, target: str) -> None:
        self.apply(lambda dataset: delete_from_graph(dataset, target))

    def rename(self, name: str) -> None:
        self._ask(f"Rename {name}", Field("The new name", name), rename_entity, name)

    def undo(self, number: int | None = None) -> None:
        undo = partial(undo_correction, self._dataset, number)
        self._shell.change(self.JOB, undo, lambda made: self._shell.tell(f"Undone: {self._worded(made)}."))

    def apply(self, correct: Callable[[Dataset], Correction]) -> None:
        def step() -> tuple[Correction, bool]:
            return correct(self._dataset), pages_wait(self._dataset)

        self._shell.change(self.JOB, step, lambda outcome: self.report(*outcome))

    def report(self, made: Correction | None, is_waiting: bool = False) -> None:
        if made:
            later = " The pages follow when you next update the wiki." * is_waiting
            self._shell.tell(f"{self._worded(made)}. Press {self._undo_key} to undo.{later}")

    def _ask(self, heading: str, field: Field, correct: Callable[[Dataset, str, str], Correction], target: str) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers:
                self.apply(lambda dataset: correct(dataset, target, answers[0]))

        self._shell.push_screen(Form(heading, field), answered)

    def _pick(
        self, heading: str, choices: list[str], correct: Callable[[Dataset, str, str], Correction], target: str
    ) -> None:
        def picked(index: int | None) -> None:
            if index is not None:
                self.apply(lambda dataset: correct(dataset, target, choices[index]))

        self._shell.push_screen(Pick(heading, choices), picked)

    def _worded(self, made: Correction) -> str:
        return made.worded(self._dataset.manifest().name).rstrip(".")
