"""Everyone in the dataset, under the merges that are suggested."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.usecases.graph_corrections import keep_apart, merge_entities
from likeness.core.usecases.people import People, Person, Suggestion, in_merging_order, list_people
from likeness.tui.dialogs.dialog import Dialog, Pick
from likeness.tui.graph.adding import RelationDialog
from likeness.tui.graph.correcting import Corrector
from likeness.tui.literal import literal_line
from likeness.tui.people import rows
from likeness.tui.shell import Navigate
from likeness.tui.widgets.long_list import LongList

FOR_A_SUGGESTION = {"apart"}
FOR_A_PERSON = {"graph", "rename", "messages"}


class PeopleList(LongList):
    PART = "the list of people"


class PeopleDialog(Dialog[None]):
    HELP = """Everyone who writes in any source, and everyone who is spoken of. Numbers and addresses are masked
    unless you chose to keep them.

    A line with ≈ asks whether two are the same person. Once merged, they are one on the pages, in the graph, in search
    and in exports, and forgetting one forgets both. The fuller name is kept, and no message is changed."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "merge", "Merge", tooltip="Merge the suggested two, or this one with another", id="people.merge"),
        Binding("n", "apart", "Not the same", tooltip="Dismiss the suggested merge", id="people.apart"),
        Binding("a", "add", "Add", tooltip="Add someone who is related to this person", id="people.add"),
        Binding("f", "find", "Find", tooltip="Find a person by any of their names", id="people.find"),
        Binding("u", "undo", "Undo", tooltip="Undo the last change to people or the graph", id="people.undo"),
        Binding("enter", "graph", "Graph", tooltip="Show this person in the graph", id="people.graph"),
        Binding("r", "rename", "Rename", tooltip="Give this person another name", id="people.rename"),
        Binding("s", "messages", "Search", tooltip="Search what they wrote, or their name", id="people.search"),
    ]

    def __init__(self, dataset: Dataset) -> None:
        super().__init__("People", classes="wide")
        self._dataset, self._people = dataset, People([], [])
        self._rows: list[Suggestion | Person] = []

    def compose_body(self) -> ComposeResult:
        yield Static(id="headings", classes="hint")
        yield PeopleList(self._drawn)
        with VerticalScroll(id="about", classes="box"):
            yield Static("Loading…")

    def on_mount(self) -> None:
        self._corrector = Corrector(self.shell, self._dataset, undo_key="people.undo")
        self.shell.data_changed.subscribe(self, lambda _: self._load())
        self._load()

    def on_resize(self) -> None:
        self.call_after_refresh(self._draw_headings)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        row = self._row
        if action == "merge":
            return row is not None and not (isinstance(row, Person) and row.is_persona)
        if action in FOR_A_SUGGESTION | FOR_A_PERSON:
            return isinstance(row, Suggestion if action in FOR_A_SUGGESTION else Person)
        return True

    def on_long_list_moved(self) -> None:
        box, row = self.query_one("#about"), self._row
        if isinstance(row, Suggestion):
            title, text = "The same person?", rows.about_both(self._named(row.name), self._named(row.into), row.reason)
        else:
            title, text = (row.name, rows.about_person(row)) if row else ("", Text())
        box.border_title = literal_line(title)
        box.query_one(Static).update(text)
        self.refresh_bindings()

    def action_merge(self) -> None:
        row = self._row
        if isinstance(row, Suggestion):
            self._settle(row)
            self._corrector.apply(lambda dataset: merge_entities(dataset, row.name, row.into))
        elif row:
            others = [person for person in self._people.everyone if person is not row]
            others = others[1:] + others[:1] * (not row.speakers)  # Only a nickname can be the persona's.
            self._choose(f"Who is the same person as {row.name}?", others, partial(self._merge, row))

    def action_apart(self) -> None:
        if isinstance(row := self._row, Suggestion):
            self._settle(row)
            self._corrector.apply(lambda dataset: keep_apart(dataset, row.name, row.into))

    def action_add(self) -> None:
        centre = row.name if isinstance(row := self._row, Person) else ""
        self.app.push_screen(RelationDialog(self._dataset, centre), self._corrector.report)

    def action_find(self) -> None:
        listed = self.query_one(PeopleList)
        self._choose("Find", self._people.everyone, lambda person: listed.move_to(self._place_of(person.name) or 0))

    def action_undo(self) -> None:
        self._corrector.undo()

    def action_rename(self) -> None:
        if isinstance(row := self._row, Person):
            self._corrector.rename(row.name)

    def action_graph(self) -> None:
        if isinstance(row := self._row, Person):
            self.dismiss(None)
            self.app.post_message(Navigate("graph", row.name))

    def action_messages(self) -> None:
        from likeness.tui.actions.search import SearchDialog

        if isinstance(row := self._row, Person):
            query = f'from:"{min(row.speakers)}" ' if row.speakers else row.name
            self.app.push_screen(SearchDialog(query=query))

    @property
    def _row(self) -> Suggestion | Person | None:
        return self._rows[self.query_one(PeopleList).cursor] if self._rows else None

    def _named(self, name: str) -> Person:
        return next(person for person in self._people.everyone if person.name == name)

    def _place_of(self, name: str) -> int | None:
        people = ((place, row) for place, row in enumerate(self._rows) if isinstance(row, Person))
        return next((place for place, row in people if name in (row.name, *row.aliases)), None)

    def _choose(self, heading: str, people: list[Person], then: Callable[[Person], None]) -> None:
        choices = [" · ".join(filter(None, [own.name, *own.aliases, own.standing])) for own in people]
        self.app.push_screen(Pick(heading, choices), lambda index: None if index is None else then(people[index]))

    def _merge(self, one: Person, other: Person) -> None:
        name, into = (person.name for person in in_merging_order(one, other))
        self._corrector.apply(lambda dataset: merge_entities(dataset, name, into))

    def _settle(self, suggestion: Suggestion) -> None:
        """Its line goes at once, so that the next key meets the next one."""
        self._rows.remove(suggestion)
        listed = self.query_one(PeopleList)
        listed.show(len(self._rows), listed.cursor)

    def _load(self) -> None:
        self.shell.load(self, partial(list_people, self._dataset), self._show)

    def _show(self, people: People) -> None:
        if self._rows and any(job.title == Corrector.JOB for job in self.shell.jobs):
            return  # A later change is on its way, and what it settles must not come back meanwhile.
        listed, row = self.query_one(PeopleList), self._row
        self._people, self._rows = people, [*people.suggestions, *people.everyone]
        place = self._place_of(row.name) if isinstance(row, Person) else None
        if people.suggestions and isinstance(row, Person) and row.is_persona:
            place = 0
        listed.show(len(self._rows), listed.cursor if place is None else place)
        counts = [counted(len(people.everyone), "person", "people")]
        counts += [counted(len(people.suggestions), "suggested merge")] * bool(people.suggestions)
        self.query_one("#dialog").border_subtitle = " · ".join(counts)

    def _draw_headings(self) -> None:
        width = self.query_one(PeopleList).size.width
        self.query_one("#headings", Static).update(rows.heading_row(width))

    def _drawn(self, index: int, _: int) -> Text:
        row = self._rows[index]
        if isinstance(row, Suggestion):
            return rows.suggestion_row(row, self.app.theme_variables["text-accent"])
        return rows.person_row(row, self.query_one(PeopleList).size.width)  # As the headings, scrollbar or none.
