"""The picture of one entity and its neighbours, with a cursor that moves from edge to edge."""

from collections.abc import Sequence
from typing import ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.widget import Widget

from likeness.tui.graph.drawing import Side, draw
from likeness.tui.graph.web import Edge


class Picture(Widget, can_focus=True):
    PART = "the picture"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", "Previous relation", show=False, id="graph.up"),
        Binding("down", "move(1)", "Next relation", show=False, id="graph.down"),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home", "end(-1)", "First", show=False),
        Binding("end", "end(1)", "Last", show=False),
        Binding("left", "side(False)", "To the left side", show=False, id="graph.left"),
        Binding("right", "side(True)", "To the right side", show=False, id="graph.right"),
        Binding("enter", "follow", "Follow", tooltip="Put the chosen name in the middle", id="graph.follow"),
    ]

    class Moved(Message):
        pass

    class Followed(Message):
        pass

    def __init__(self) -> None:
        super().__init__(id="picture", classes="box")
        self._centre = ("", "person")
        self._sides: dict[bool, list[Edge]] = {False: [], True: []}
        self._cursors = {False: 0, True: 0}
        self._right = False

    @property
    def edge(self) -> Edge | None:
        edges = self._sides[self._right]
        return edges[self._cursors[self._right]] if edges else None

    def show(self, name: str, kind: str, edges: Sequence[Edge], towards: str | None = None) -> None:
        """The cursor goes to the edge that leads `towards` a name, or else stays on the edge it was on."""
        was = self.edge if name == self._centre[0] else None
        self._centre = name, kind
        self._sides = {right: [edge for edge in edges if edge.outgoing == right] for right in (False, True)}
        side = was is not None and was.outgoing
        self._cursors, self._right = {False: 0, True: 0}, side if self._sides[side] else not side
        same = (edge for edge in edges if was and edge.key == was.key)
        if wanted := next((edge for edge in edges if edge.other == towards), None) or next(same, None):
            self._right = wanted.outgoing
            self._cursors[self._right] = self._sides[self._right].index(wanted)
        self.action_move(0)

    def action_move(self, by: int) -> None:
        self._cursors[self._right] = max(0, min(self._cursors[self._right] + by, len(self._sides[self._right]) - 1))
        self.refresh()
        self.post_message(self.Moved())

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 2))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self._sides[self._right]))

    def action_side(self, right: bool) -> None:
        if self._sides[right]:
            self._right = right
            self.action_move(0)

    def action_follow(self) -> None:
        self.post_message(self.Followed())

    def on_click(self, event: events.Click) -> None:
        """One click chooses an edge, and a second follows it."""
        if place := event.style.meta.get("edge"):
            if tuple(place) == (self._right, self._cursors[self._right]):
                self.action_follow()
            else:
                self._right, self._cursors[place[0]] = place
                self.action_move(0)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-1)

    def render(self) -> Text:
        left, right = (Side(self._sides[r], self._cursors[r], r == self._right, r) for r in (False, True))
        return draw(*self._centre, left, right, self.size, self.app.theme_variables) if self._centre[0] else Text()
