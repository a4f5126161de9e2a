"""Correct the graph in place. Every correction can be undone, and survives a rebuild."""

from collections.abc import Callable
from functools import partial
from typing import get_args

from likeness.core.base.dataset import Dataset
from likeness.core.facts.relations import TYPES, EntityType
from likeness.core.graph.elements import Event
from likeness.core.usecases.graph_corrections import (
    Correction,
    delete_from_graph,
    end_relation,
    merge_entities,
    rename_entity,
    retype_entity,
    split_entity,
    undo_correction,
)
from likeness.tui.dialogs.dialog import Confirm, Field, Form, Pick
from likeness.tui.graph.web import Edge
from likeness.tui.shell import Shell
from likeness.tui.widgets.empty import key_for


class Corrector:
    def __init__(self, shell: Shell, dataset: Dataset) -> None:
        self._shell, self._dataset = shell, dataset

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
                offers[f"Split: this edge is about another {other}"] = partial(self._ask, said, field, split, other)
        for name in [edge.other, centre] if edge else [centre]:
            rename = f"Rename {name}"
            offers[rename] = partial(self._ask, rename, Field("The new name", name), rename_entity, name)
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
        self._apply(lambda dataset: delete_from_graph(dataset, target))

    def undo(self) -> None:
        self._apply(undo_correction, "Undone: {}.")

    def _ask(self, heading: str, field: Field, correct: Callable[[Dataset, str, str], Correction], target: str) -> None:
        def answered(answers: list[str] | None) -> None:
            if answers:
                self._apply(lambda dataset: correct(dataset, target, answers[0]))

        self._shell.push_screen(Form(heading, field), answered)

    def _pick(
        self, heading: str, choices: list[str], correct: Callable[[Dataset, str, str], Correction], target: str
    ) -> None:
        def picked(index: int | None) -> None:
            if index is not None:
                self._apply(lambda dataset: correct(dataset, target, choices[index]))

        self._shell.push_screen(Pick(heading, choices), picked)

    def _apply(self, correct: Callable[[Dataset], Correction], report: str = "") -> None:
        def done(made: Correction) -> None:
            said, key = str(made).rstrip("."), key_for(self._shell, "graph.undo", "u")
            self._shell.tell(report.format(said) if report else f"{said}. Press {key} to undo.")

        self._shell.change("Correcting", partial(correct, self._dataset), done)
