"""A burst in the conversation where it stands, or what a decision on a heading would do."""

from collections.abc import Iterable
from functools import partial

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.base.text import shorten
from likeness.core.usecases.topic_coverage import about
from likeness.core.usecases.topic_listing import flagged_words
from likeness.core.usecases.topic_review import JUDGE, OWNER, TOPICS, Burst, context_of
from likeness.tui.literal import literal, literal_line
from likeness.tui.shell import shell_of

MOST_CHARACTERS = 2_000


class TopicContext(VerticalScroll):
    def compose(self) -> ComposeResult:
        yield Static(id="before")
        yield Static(id="flagged")
        yield Static(id="after")

    def show(self, dataset: Dataset, burst: Burst) -> None:
        def read() -> tuple[dict[int, Message], dict[str, str]]:
            return context_of(dataset, burst), flagged_words(dataset, burst.messages)

        shell_of(self).load(self, read, partial(self._draw, burst))

    def explain(self, title: str, text: Text) -> None:
        self.workers.cancel_group(self, "load")
        self.border_title, self.border_subtitle = literal_line(title), ""
        self._fill(text, Text(), Text())
        self.scroll_home(animate=False)

    def _draw(self, burst: Burst, found: tuple[dict[int, Message], dict[str, str]]) -> None:
        (messages, words), lead, order = found, burst.lead, list(found[0])
        places = [order.index(own.seq) for own in burst.messages if own.seq in messages]
        if not places:
            return  # It has been forgotten, and a reload follows.
        topics = dict.fromkeys(TOPICS[topic] for own in (lead, *burst.messages) for topic in own.topics)
        flag = lead.flags[0]
        self.border_title = literal_line(f"{', '.join(topics)} · {about(lead)}")
        sure = {JUDGE: f"{flag.confidence:.0%} sure", OWNER: "flagged by you"}.get(flag.raised_by)
        when = (lead.timestamp or "")[:16].replace("T", " ")
        self.border_subtitle = literal_line(" · ".join(filter(None, [when, sure or f"found by {flag.raised_by}"])))
        said = (
            Text.assemble(literal(f"{own.speaker}: ", "bold"), literal(_cut(words.get(own.id, ""))))
            for own in burst.messages
        )
        before, after = (
            _neighbours(messages[seq] for seq in seqs) for seqs in (order[: min(places)], order[max(places) + 1 :])
        )
        self._fill(before, Text("\n").join(said), after)
        self.call_after_refresh(self._scroll_to_burst)

    def _fill(self, *parts: Text) -> None:
        for box, text in zip(self.query(Static), parts, strict=True):
            box.update(text)
            box.display = bool(text)

    def _scroll_to_burst(self) -> None:
        """To the middle, or to its first line if it is too long for that."""
        region = self.query_one("#flagged").virtual_region
        spare = max(0, self.scrollable_content_region.height - region.height)
        self.scroll_to(y=region.y - (spare + 1) // 2, animate=False, immediate=True)


def _neighbours(messages: Iterable[Message]) -> Text:
    return Text("\n").join(literal(f"{message.speaker}: {shorten(message.content, 200)}") for message in messages)


def _cut(text: str) -> str:
    return text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS]}… (Enter shows all of it)"
