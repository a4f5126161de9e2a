"""Add a person, pet or place with its relation, or a relation between two that are known."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.suggester import SuggestFromList
from textual.widgets import Input, Label, OptionList, Static
from textual.widgets.option_list import Option

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import printable, shorten
from likeness.core.language.names import name_key
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.graph_additions import add_relation
from likeness.core.usecases.graph_corrections import Correction
from likeness.core.usecases.graph_queries import KnowledgeGraph, read_graph
from likeness.tui.dialogs.dialog import Dialog, ListFromInput, Pick
from likeness.tui.graph.correcting import record
from likeness.tui.graph.relation_choices import Choice, End, choices
from likeness.tui.literal import literal, literal_line

MOST_SHOWN = 60
MESSAGE_SHOWN = 120


class RelationDialog(Dialog[Correction]):
    """The relation is to `centre`, by default the persona. It stays open until the relation is stored."""

    HELP = """Type a name, new or known. Then type a word or two of the relation, such as sister, cat, former boss or
    lives in, and choose the sentence that is true. A new name becomes a person, pet or place to match.

    It shows on the pages and in the next export, and no update changes it. A citation is optional."""
    BINDINGS: ClassVar[list[BindingType]] = [
        # With priority, so that what is typed straight after it goes to the next field.
        Binding("enter", "next", "Next", tooltip="Go on to the relation", priority=True, id="relation.next"),
        Binding("ctrl+o", "cite", "Cite", tooltip="Find a message that shows it", id="relation.cite"),
        Binding("ctrl+t", "centre", "To whom", tooltip="Choose whom or what it relates to", id="relation.centre"),
    ]

    def __init__(self, dataset: Dataset, centre: str = "", cited: tuple[ClearedMessage, str] | None = None) -> None:
        super().__init__("Add a person, pet or place")
        self._dataset, self._centre, self._cited = dataset, centre, cited
        self._graph: KnowledgeGraph | None = None
        self._choices: list[Choice] = []
        self._is_adding = False

    def compose_body(self) -> ComposeResult:
        yield Label("Who or what")
        yield Input(placeholder="A new or a known name", compact=True, id="name")
        yield Label("How they are related", id="how")
        yield ListFromInput(placeholder="sister, cat, former boss, lives in…", compact=True, id="relation")
        yield OptionList(compact=True)
        yield Static(classes="hint")

    def on_mount(self) -> None:
        self.query_one(OptionList).can_focus = False
        self._cite(self._cited)
        self.shell.load(self, partial(read_graph, self._dataset), self._show)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return action != "next" or (self.focused is not None and self.focused.id == "name")

    def action_next(self) -> None:
        self.set_focus(self.query_one("#relation"))

    def on_input_changed(self) -> None:
        self._narrow()

    def on_input_submitted(self) -> None:
        """Enter may come before the graph has loaded."""
        if not self._typed_name:
            self.query_one("#name").focus()
        elif self._graph:
            self.query_one(OptionList).action_select()
        else:
            self._is_adding = True

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self._typed_name and not self._is_adding:
            self._is_adding, new = True, self._choices[event.option_index].new
            if self._cited:
                new = replace(new, message=self._cited[0].id, passage=self._cited[1])
            self.query_one(".hint", Static).update("Adding…")
            record(self, partial(add_relation, self._dataset, new), self._refused)

    def action_cite(self) -> None:
        from likeness.tui.actions.search import SearchDialog

        search = SearchDialog(picking=True, anyones=True, query=self._typed_name)
        self.app.push_screen(search, lambda hit: self._cite((hit.message, hit.text)) if hit else None)

    def action_centre(self) -> None:
        names = [entity.name for entity in self._graph.entities()] if self._graph else []

        def picked(index: int | None) -> None:
            if index is not None:
                self._centre = names[index]
                self._narrow()

        self.app.push_screen(Pick("Related to whom or what?", names), picked)

    @property
    def _typed_name(self) -> str:
        return self.query_one("#name", Input).value.strip()

    def _show(self, graph: KnowledgeGraph) -> None:
        self._graph, self._centre = graph, self._centre or graph.persona.name
        names = [printable(entity.name) for entity in graph.entities()]
        self.query_one("#name", Input).suggester = SuggestFromList(names, case_sensitive=False)
        self._narrow()
        if self._is_adding:
            self._is_adding = False
            self.query_one(OptionList).action_select()

    def _narrow(self) -> None:
        if not self._graph:
            return
        named, centre = _end(self._graph, self._typed_name or "…"), _end(self._graph, self._centre)
        self.query_one("#how", Label).update(literal_line(f"How they are related to {centre.name}"))
        typed = self.query_one("#relation", Input).value
        self._choices = choices(named, End(centre.name, centre.kind or "person"), typed)[:MOST_SHOWN]
        options = self.query_one(OptionList)
        options.set_options(
            Option(_drawn(choice, is_new=bool(self._typed_name) and not named.kind)) for choice in self._choices
        )
        options.highlighted = 0 if self._choices and typed.strip() else None
        if not self._choices:
            self.query_one(".hint", Static).update("No relation has those words. Try relative, friend or knows.")
        elif not self._is_adding:
            self._cite(self._cited)

    def _cite(self, cited: tuple[ClearedMessage, str] | None) -> None:
        self._cited, said = cited, "It cites no message."
        if cited:
            said = f"Cites {cited[0].speaker}: “{shorten(cited[1] or cited[0].content, MESSAGE_SHOWN)}”"
        self.query_one(".hint", Static).update(literal(f"Enter adds the marked sentence. {said}"))

    def _refused(self, reason: str) -> None:
        self._is_adding = False
        self.query_one(".hint", Static).update(literal(reason, "bold"))


def _end(graph: KnowledgeGraph, name: str) -> End:
    entity = graph.named(name) or (graph.persona if name_key(name) == "me" else None)
    return End(entity.name, entity.type) if entity else End(name)


def _drawn(choice: Choice, *, is_new: bool) -> Text:
    return literal_line(choice.sentence) + Text(f"  a new {choice.kind}" * is_new, "dim")
