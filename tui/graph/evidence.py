"""What the chosen edge or event rests on."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.text import counted, one_line
from likeness.core.facts.fact import RULE, USER
from likeness.core.graph.elements import Citation, Event
from likeness.core.usecases.topic_marks import Marks
from likeness.tui.actions.review_topics import mark_line
from likeness.tui.dialogs.conversation import byline
from likeness.tui.graph.web import Edge
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import shell_of
from likeness.tui.widgets.empty import hint, key_for

QUOTES_SHOWN = 5


class Evidence(VerticalScroll):
    def __init__(self) -> None:
        super().__init__(id="evidence", classes="box")
        self.marks = Marks()
        self.withheld: str | None = None
        """The id of the first withheld message that is cited here."""

    def compose(self) -> ComposeResult:
        yield Static()

    def show_edge(self, edge: Edge | None, *, narrowed: bool) -> None:
        if edge and (relation := edge.relation):
            origin = "added by you" if relation.added else f"{relation.confidence:.0%} sure · {_by(relation.author)}"
            about = [relation.dates, origin, counted(len(relation.citations), "message") * bool(relation.citations)]
            quoted = _quoted(relation.citations) or Text("It cites no message.", "dim")
            self._show(relation.sentence, quoted, about, relation.citations)
        elif edge:
            self._show(edge.other, hint("Press", key_for(self, "graph.evidence", "e"), "to read the page."))
        else:
            self._show(
                "", Text("Nothing fits the type and the date." if narrowed else "Nothing is connected to it.", "dim")
            )

    def show_event(self, event: Event | None) -> None:
        if event:
            about = ["planned" * event.planned, _by(event.author)]
            self._show(f"{event.who}, {event.when}", _quoted([event.citation]), about, [event.citation])
        else:
            self._show("", Text("No dated event is known here.", "dim"))

    def _show(self, title: str, text: Text, about: Sequence[str] = (), cited: Sequence[Citation] = ()) -> None:
        self.withheld = self.marks.first_of((own.message_id, own.quote) for own in cited)
        self.border_title = literal_line(title)
        self.border_subtitle = literal_line(" · ".join(filter(None, about)))
        self.query_one(Static).update(mark_line(shell_of(self), self.marks.on(self.withheld or "")) + text)
        self.scroll_home(animate=False)


def _by(author: str) -> str:
    return {RULE: "found by Likeness", USER: "by you"}.get(author, f"found by {author}")


def _quoted(citations: Sequence[Citation]) -> Text:
    return Text("\n").join(
        Text.assemble(
            byline(cited.speaker, (cited.timestamp or "")[:10], is_persona=cited.by_persona),
            literal(f"  “{one_line(cited.quote)}”"),
        )
        for cited in citations[:QUOTES_SHOWN]
    )
