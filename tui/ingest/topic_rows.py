"""The rows of the topic review: headings, and under them one row for each burst. Text is read when it is drawn."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rich.text import Text

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.text import counted
from likeness.core.usecases.flag_review import State
from likeness.core.usecases.topic_listing import flagged_words
from likeness.core.usecases.topic_review import TOPICS, Burst, Flagged, Topic, TopicGroup, count_topics, list_topics
from likeness.tui.literal import literal_line

PAGE = 60
STATE_WIDTH, ROOM_FOR_CERTAINTY = 11, 90
LOOKS = {
    "pending": ("? pending", "text-warning"),
    "redact": ("■ withheld", "text-primary"),
    "keep": ("✓ kept", "text-success"),
    "drop": ("✗ dropped", "text-error"),
    "mixed": ("± mixed", "text-secondary"),
}


@dataclass(eq=False, slots=True)
class Heading:
    """A topic, a person, or both. Its rows are those from `start`, where it stands itself, up to `end`."""

    title: str
    topic: Topic | None
    person: str | None
    start: int
    end: int = 0
    above: "Heading | None" = None
    states: Counter[State] = field(default_factory=Counter)

    @property
    def key(self) -> str:
        return f"{self.topic} of {self.person}"

    @property
    def top(self) -> "Heading":
        return self.above or self

    @property
    def group(self) -> "Heading":
        return self


@dataclass(frozen=True, slots=True)
class BurstRow:
    burst: Burst
    above: Heading

    @property
    def key(self) -> str:
        return self.burst.messages[0].id

    @property
    def top(self) -> Heading:
        return self.above.top

    @property
    def group(self) -> Heading:
        return self.above


Row = Heading | BurstRow


@dataclass(frozen=True)
class Arrangement:
    """With `only_pending`, the bursts that were decided on before it was chosen are left out."""

    by_person: bool = False
    only_pending: bool = False


@dataclass
class TopicRows:
    """`places` has the index of each heading's key and of each message's id, and `states` the state of each message."""

    dataset: Dataset
    unjudged: int
    rows: list[Row] = field(default_factory=list)
    places: dict[str, int] = field(default_factory=dict)
    states: dict[str, State] = field(default_factory=dict)
    pending: int = 0
    texts: dict[str, str] = field(default_factory=dict)

    @cached_property
    def _first_name(self) -> str:
        return literal_line(self.dataset.manifest().name).plain.partition(" ")[0]

    def ids_under(self, row: Row, state: State | None = None) -> list[str]:
        rows = self.rows[row.start : row.end] if isinstance(row, Heading) else [row]
        ids = (own.id for each in rows if isinstance(each, BurstRow) for own in each.burst.messages)
        return [id_ for id_ in ids if state in (None, self.states[id_])]

    def ids_decided_by(self, heading: Heading, state: State) -> list[str]:
        """What was withheld or dropped one by one stays so, unless nothing is pending."""
        if state == "pending" or not heading.states["pending"]:
            return self.ids_under(heading)
        return self.ids_under(heading, "pending") + ([] if state == "keep" else self.ids_under(heading, "keep"))

    def assume(self, states: Mapping[str, State]) -> dict[str, State]:
        """Show a decision before it has been applied. Returns the states that it replaces."""
        before = {id_: self.states[id_] for id_ in states if id_ in self.states}
        moves = Counter((self.rows[self.places[id_]].above, old, states[id_]) for id_, old in before.items())
        for (heading, old, new), number in moves.items():
            self._count(heading, old, -number)
            self._count(heading, new, number)
        self.states.update((id_, states[id_]) for id_ in before)
        return before

    def next_pending(self, after: int, like: Heading | None = None) -> int | None:
        """The next burst that waits, going round; or its heading, at the level of `like`."""
        for row in (self.rows[index] for index in self._round_from(after)):
            if isinstance(row, BurstRow) and self._state_of(row) == "pending":
                return self.places[row.key] if like is None else (row.above if like.above else row.top).start
        return None

    def drawn(self, index: int, width: int, colours: Mapping[str, str]) -> Text:
        row = self.rows[index]
        label, colour = LOOKS[self._state_of(row)]
        state = (label.ljust(STATE_WIDTH), colours[colour])
        if isinstance(row, Heading):
            total, pending = row.states.total(), row.states["pending"]
            size = counted(total, "message") + (f", {pending:,} pending" if 0 < pending < total else "")
            title = literal_line(row.title, "bold" if row.above else f"bold {colours['text-accent']}")
            return Text.assemble(state, " " * bool(row.above), title, (f"  {size}", "dim"))
        lead, more = row.burst.lead, len(row.burst.messages) - 1
        if lead.id not in self.texts:
            self._read_page(index - index % PAGE)
        other = "about other   " if lead.is_persona else "self or other "
        own = "about self    " if lead.is_persona else f"about {self._first_name:7.7} "
        about = own if lead.flags[0].about == "persona" else other
        words = Text.assemble(
            state, "  ", (about, f"italic {colours['text-secondary']}"), literal_line(self.texts[lead.id])
        )
        end = f" +{more:,}" * bool(more) + f" {lead.confidence:4.0%}" * (width >= ROOM_FOR_CERTAINTY) + " "
        words.truncate(max(1, width - len(end)), overflow="ellipsis", pad=True)
        return words + Text(end, "dim")

    def add_heading(self, title: str, topic: Topic | None, person: str | None, above: Heading | None = None) -> Heading:
        heading = Heading(title, topic, person, len(self.rows), above=above)
        self.places[heading.key] = heading.start
        self.rows.append(heading)
        return heading

    def add_bursts(self, bursts: Iterable[Burst], above: Heading) -> None:
        for burst in bursts:
            for own in burst.messages:
                self.places[own.id], self.states[own.id] = len(self.rows), own.state
                self._count(above, own.state, 1)
            self.rows.append(BurstRow(burst, above))
        above.end = above.top.end = len(self.rows)

    def _count(self, heading: Heading | None, state: State, number: int) -> None:
        self.pending += number * (state == "pending")
        while heading:
            heading.states[state] += number
            heading = heading.above

    def _round_from(self, after: int) -> Iterator[int]:
        """Without the rows under headings where nothing waits."""
        for index, end in ((after + 1, len(self.rows)), (0, after + 1)) if self.pending else ():
            while index < end:
                heading = self.rows[index].group
                yield index
                index = index + 1 if heading.states["pending"] else heading.end

    def _state_of(self, row: Row) -> str:
        states = set(+row.states) if isinstance(row, Heading) else {self.states[id_] for id_ in self.ids_under(row)}
        return "pending" if "pending" in states else states.pop() if len(states) == 1 else "mixed"

    def _read_page(self, start: int) -> None:
        leads: list[Flagged] = [row.burst.lead for row in self.rows[start : start + PAGE] if isinstance(row, BurstRow)]
        try:
            found = flagged_words(self.dataset, leads)
        except (LikenessError, OSError):
            found = {}  # The sources are being rewritten, and a reload follows.
        self.texts |= {own.id: found.get(own.id, "…")[:400] for own in leads}


def load_rows(dataset: Dataset, wanted: Arrangement, shown: TopicRows | None) -> TopicRows:
    """A burst that is `shown` stays when it has been decided on, so the list does not jump."""

    def stays(burst: Burst) -> bool:
        return any(own.state == "pending" or (shown and own.id in shown.states) for own in burst.messages)

    rows = TopicRows(dataset, count_topics(dataset).unjudged)
    outer = defaultdict[str, list[tuple[TopicGroup, list[Burst]]]](list)
    for group in list_topics(dataset):
        if bursts := list(filter(stays, group.bursts)) if wanted.only_pending else group.bursts:
            outer[group.person if wanted.by_person else group.topic].append((group, bursts))
    for groups in outer.values():
        groups.sort(key=lambda own: -own[1][0].lead.confidence)
        first = groups[0][0]
        if wanted.by_person:
            top = rows.add_heading(f"From {_writer(first)}", None, first.person)
        else:
            alone = "" if groups[1:] else f", from {_writer(first)}"
            top = rows.add_heading(TOPICS[first.topic] + alone, first.topic, None)
        for group, bursts in groups:
            title = TOPICS[group.topic] if wanted.by_person else f"From {_writer(group)}"
            needs_own = wanted.by_person or len(groups) > 1
            rows.add_bursts(bursts, rows.add_heading(title, group.topic, group.person, top) if needs_own else top)
    return rows


def _writer(group: TopicGroup) -> str:
    return group.speaker + " (own words)" * group.bursts[0].lead.is_persona
