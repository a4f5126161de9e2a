"""What to tell the user of the sensitive messages that a model on another machine would be sent."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted
from likeness.core.privacy.topics import TOPICS
from likeness.core.usecases.leaving import topics_to_send, unjudged_to_send

if TYPE_CHECKING:
    from likeness.core.llm.model import Model


@dataclass(frozen=True)
class Reach:
    """The messages that a run draws on: those of a dataset, or only these `ids`. A research wiki has no topics.

    A run that never sees a flagged message, such as a chat, has no `ids` at all: it may still send unchecked ones.
    """

    subject: object
    ids: Collection[str] | None = None


@dataclass(frozen=True)
class TopicWarning:
    """Each is a sentence, or empty. The messages of `pending` can be held back."""

    pending: str = ""
    unjudged: str = ""

    @property
    def lines(self) -> list[str]:
        return [line for line in (self.pending, self.unjudged) if line]


def topic_warning(reach: Reach | None, model: "Model") -> TopicWarning:
    """Ask once the waiting messages have been judged, as an estimate does."""
    if reach is None or not isinstance(dataset := reach.subject, Dataset):
        return TopicWarning()
    topics, unjudged = topics_to_send(dataset, model, reach.ids), unjudged_to_send(dataset, model)
    named = ", ".join(f"{TOPICS[topic].lower()} {number:,}" for topic, number in topics.most_common())
    return TopicWarning(
        f"It may be sent {counted(topics.total(), 'sensitive message')} that you have not reviewed: {named}."
        * bool(topics),
        f"{counted(unjudged, 'message')} could not be checked for sensitive topics, and may be sent unchecked."
        * bool(unjudged),
    )
