"""The Graph pane: walk from entity to entity, through time, with the evidence for each edge."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import ContentSwitcher

from likeness.core.base.text import counted
from likeness.core.graph.elements import Event
from likeness.tui.actions.review_topics import REVIEW, go_to_review
from likeness.tui.dialogs.conversation import Conversation
from likeness.tui.dialogs.dialog import Notice, Pick
from likeness.tui.graph.correcting import Corrector
from likeness.tui.graph.drawing import draw_path
from likeness.tui.graph.evidence import Evidence
from likeness.tui.graph.picture import Picture
from likeness.tui.graph.times import draw_event, draw_slider
from likeness.tui.graph.web import Web, load_web
from likeness.tui.literal import literal_line
from likeness.tui.shell import Navigate, Pane
from likeness.tui.widgets.empty import Empty, hint, key_for
from likeness.tui.widgets.long_list import LongList

FOR_A_PERSONA = {"timeline", "correct", "step", "undo", "save", "review", "add", "people"}
FOR_THE_PICTURE = {"step", "filter"}
FOR_AN_ENTITY = {"back", "find", "evidence", "path", "timeline", "correct", "step", "filter", "home", "save"}


class GraphPane(Pane):
    HELP = """Each line is a relation, and reads from left to right: "Mia, sister of, Ada". A dashed one has
    ended. ● person, ♥ pet, ▲ place, ■ organisation, ★ event.

    Stepping through time stops at each date on which one of these relations begins or ends. In the timeline, ○ marks
    something that was only planned. What you add or correct outlasts every update, and changes no message."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "back", "Back", tooltip="Go back to the name before", show=False, id="graph.back"),
        Binding("f", "find", "Find", tooltip="Find a person, pet or place", id="graph.find"),
        Binding("a", "add", "Add", tooltip="Add a person, pet or place, or a relation", id="graph.add"),
        Binding("P", "people", "People", tooltip="List everyone, and merge two who are one", id="graph.people"),
        Binding("e,enter", "evidence", "Source", tooltip="Open the message behind a relation", id="graph.evidence"),
        Binding("p", "path", "Path", tooltip="Show how another name is connected", id="graph.path"),
        Binding("t", "timeline", "Timeline", tooltip="Switch between picture and timeline", id="graph.timeline"),
        Binding("c", "correct", "Correct", tooltip="Rename, merge, split, end or delete", id="graph.correct"),
        Binding("left_square_bracket", "step(-1)", "Step back in time", show=False, id="graph.earlier"),
        Binding("right_square_bracket", "step(1)", "Step on in time", show=False, id="graph.later"),
        Binding("0", "step(0)", "Show all times", show=False, id="graph.all-times"),
        Binding("y", "filter", "Show only people, pets or places", show=False, id="graph.filter"),
        Binding("h", "home", "Go to the person whom it is all about", show=False, id="graph.home"),
        Binding("u", "undo", "Undo the last addition or correction", show=False, id="graph.undo"),
        Binding("s", "save", "Save the graph for another program", show=False, id="graph.save"),
        replace(REVIEW, show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._web, self._events = Web(), list[Event]()
        self._trail: list[str] = []
        self._wanted: str | None = None
        self._when: str | None = None
        self._kind: str | None = None
        self._subject: object = None

    def compose(self) -> ComposeResult:
        with ContentSwitcher(initial="picture"):
            yield Picture()
            yield LongList(lambda index, _: draw_event(self._events, index, self.app.theme_variables), id="timeline")
            yield Empty(id="nothing")
        yield Evidence()

    def wait(self) -> None:
        """A correction that was chosen on another dataset's graph would be made in this one."""
        super().wait()
        if self._subject not in (None, self.shell.dataset or self.shell.research):
            self._subject, self._web, self._trail, self._when, self._kind = None, Web(), [], None, None
            self.query_one(ContentSwitcher).current, self.can_focus = "nothing", True
            self.query_one(Evidence).display = False

    def reload(self) -> None:
        self._subject = self.shell.dataset or self.shell.research
        self.shell.load(self, partial(load_web, self.shell.dataset, self.shell.research), self._show)

    def enter(self, target: str | None = None) -> None:
        if target in self._web.kinds and target:
            self._go(target)
        else:
            self._wanted = target
        view = self.query_one(ContentSwitcher).current
        self.screen.set_focus(self if view == "nothing" else self.query_one(f"#{view}"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        return not (
            (action in FOR_A_PERSONA and self.shell.dataset is None)
            or (action in FOR_AN_ENTITY and not self._trail)
            or (action in FOR_THE_PICTURE and self._on_timeline)
        )

    def on_picture_moved(self) -> None:
        if not self._on_timeline:
            self.query_one(Evidence).show_edge(self.query_one(Picture).edge, narrowed=bool(self._when or self._kind))

    def on_picture_followed(self) -> None:
        if self._trail and (edge := self.query_one(Picture).edge):
            self._go(edge.other)

    def on_long_list_moved(self) -> None:
        if self._on_timeline:
            self.query_one(Evidence).show_event(self._event())

    def action_back(self) -> None:
        if len(self._trail) > 1:
            self._draw(self._trail.pop())

    def action_home(self) -> None:
        self._go(next(iter(self._web.kinds)))

    def action_find(self) -> None:
        self._choose("Find", list(self._web.kinds), self._go)

    def action_path(self) -> None:
        def show(end: str) -> None:
            start = self._trail[-1]
            if edges := self._web.path(start, end, self._when):
                picture = draw_path(start, self._web.kinds[start], edges, self.app.theme_variables)
                self.app.push_screen(Notice(f"From {start} to {end}: {counted(len(edges), 'step')}", picture))
            else:
                self.shell.tell(f"No path leads from {start} to {end}.")

        self._choose(f"From {self._trail[-1]} to", [name for name in self._web.kinds if name != self._trail[-1]], show)

    def action_timeline(self) -> None:
        self.query_one(ContentSwitcher).current = "picture" if self._on_timeline else "timeline"
        self._draw()
        self.enter()
        self.refresh_bindings()

    def action_step(self, by: int) -> None:
        """Stepping on past the last date shows all times again."""
        dates, now = self._web.dates_of(self._trail[-1]), self._when
        if by < 0:
            self._when = max((date for date in dates if now is None or date < now), default=now)
        else:
            self._when = min((date for date in dates if by and now and date > now), default=None)
        self._draw()

    def action_filter(self) -> None:
        kinds = sorted(set(self._web.kinds.values()))

        def picked(index: int | None) -> None:
            if index is not None:
                self._kind = kinds[index - 1] if index else None
                self._draw()

        self.app.push_screen(Pick("Show", ["every type", *kinds]), picked)

    def action_evidence(self) -> None:
        edge, event, dataset = self.query_one(Picture).edge, self._event(), self.shell.dataset
        if dataset is None:
            self.post_message(Navigate("wiki", edge.other if edge else self._trail[-1]))
            return
        found = edge.relation.citations if edge and edge.relation else ()
        if self._on_timeline:
            found = (event.citation,) if event else ()

        def picked(index: int | None) -> None:
            if index is not None:
                self.app.push_screen(Conversation(dataset, found[index].message_id, found[index].quote))

        if len(found) > 1:
            self.app.push_screen(
                Pick("Which message?", [f"{(c.timestamp or '')[:10]} {c.quote}" for c in found]), picked
            )
        elif found:
            picked(0)
        elif edge and not self._on_timeline:
            self.shell.tell("You added this with no citation.")

    def action_add(self) -> None:
        from likeness.tui.graph.adding import RelationDialog

        dataset = self.shell.require_dataset()
        self.app.push_screen(RelationDialog(dataset, "".join(self._trail[-1:])), Corrector(self.shell, dataset).report)

    async def action_people(self) -> None:
        await self.app.run_action("open('people')")

    def action_review(self) -> None:
        go_to_review(self.shell, self.query_one(Evidence).withheld)

    def action_correct(self) -> None:
        corrector = Corrector(self.shell, self.shell.require_dataset())
        if not self._on_timeline:
            corrector.offer(self._trail[-1], self.query_one(Picture).edge, list(self._web.kinds))
        elif event := self._event():
            corrector.offer_to_delete(event)

    def action_undo(self) -> None:
        Corrector(self.shell, self.shell.require_dataset()).undo()

    def action_save(self) -> None:
        from likeness.tui.graph.saving import offer_to_save

        if self._web.graph:
            offer_to_save(self.shell, self._when)

    @property
    def _on_timeline(self) -> bool:
        return self.query_one(ContentSwitcher).current == "timeline"

    def _event(self) -> Event | None:
        return self._events[self.query_one(LongList).cursor] if self._events else None

    def _choose(self, heading: str, names: list[str], then: Callable[[str], None]) -> None:
        choices = [" · ".join([name, *self._web.aliases_of(name), self._web.kinds[name]]) for name in names]
        self.app.push_screen(Pick(heading, choices), lambda index: None if index is None else then(names[index]))

    def _go(self, name: str) -> None:
        came_from = self._trail[-1] if self._trail else None
        if name != came_from:
            self._trail.append(name)
        self._draw(came_from)

    def _show(self, web: Web) -> None:
        self._web, switcher, dataset = web, self.query_one(ContentSwitcher), self.shell.dataset
        self.query_one(Evidence).marks = web.marks
        is_empty = self.can_focus = not (web.edges or web.story)  # With the focus, it can still undo.
        self._trail = [] if is_empty else list(filter(None, map(web.now_called, self._trail)))
        self.query_one("#evidence").display = not is_empty
        if is_empty:
            switcher.current = "nothing"
            if self._subject:
                more = hint("Press", key_for(self, "pane.wiki", "3"), "to add a source. Links between pages show here.")
                if dataset:
                    more = hint("Press", key_for(self, "pane.ingest", "2"), "to import chats or writings, or")
                    more += hint("", key_for(self, "graph.add", "a"), "to add someone.")
                self.query_one(Empty).say("There is nothing in the graph yet.", more)
            else:
                self.query_one(Empty).say_no_dataset()
        else:
            switcher.current = "timeline" if self._on_timeline and dataset else "picture"
            remembered = self.shell.memory.recall(dataset, "entity", web.kinds) if dataset else None
            places = (self._wanted, *self._trail[-1:], remembered, next(iter(web.kinds)))
            self._wanted = None
            self._go(next(name for name in places if name and name in web.kinds))
        if self.display and not self.query_one("#evidence").has_focus:
            self.enter()
        self.refresh_bindings()

    def _draw(self, towards: str | None = None) -> None:
        name, picture, timeline = self._trail[-1], self.query_one(Picture), self.query_one(LongList)
        if self.shell.dataset:
            self.shell.memory.remember(self.shell.dataset, "entity", name)
        edges = self._web.around(name, self._when, self._kind)
        picture.show(name, self._web.kinds[name], edges, towards)
        picture.border_title = literal_line(" › ".join(self._trail[-4:]))
        noun = "relation" if self.shell.dataset else "link"
        about = [
            Text(counted(len(edges), noun) + (f" to {self._kind}s" if self._kind else "").replace("persons", "people"))
        ]
        if (dates := self._web.dates_of(name)) or self._when:
            keys = key_for(self, "graph.earlier", "["), key_for(self, "graph.later", "]")
            about.append(draw_slider(dates, self._when, *keys))
        picture.border_subtitle = Text(" · ").join(about)
        if self._on_timeline:
            self._events = self._web.events_of(name)
            timeline.border_title = literal_line(f"Timeline of {name}")
            timeline.border_subtitle = counted(len(self._events), "event")
            timeline.show(len(self._events), timeline.cursor)
