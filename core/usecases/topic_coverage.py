"""What was looked for and what was not, in the same words wherever it is said. No flag is not the same as no secret."""

from typing import TYPE_CHECKING

from likeness.core.base.text import counted
from likeness.core.privacy.topics import TOPICS

if TYPE_CHECKING:
    from likeness.core.usecases.topic_review import Flagged, TopicCounts

DETAILS_SOUGHT = (
    "Looked for: mail and street addresses, phone, card, account and ID numbers, birth dates, IP addresses, passwords "
    "and keys."
)
DETAILS_NOT_SOUGHT = "Not looked for: names, places and employers. A detail in an unusual form can be missed."
TOPICS_SOUGHT = f"Looked for: {', '.join(name.lower() for name in TOPICS.values()).replace('told', 'things told')}."
TOPICS_NOT_SOUGHT = (
    "Not looked for: quarrels, gossip, opinions of other people, and what is in photos or voice notes. "
    "The check misses some of what it looks for, above all hints and slang, so read an export before you share it."
)


def unchecked(messages: int) -> str:
    """Empty if there are none."""
    verb = "has" if messages == 1 else "have"
    return f"{counted(messages, 'message')} {verb} not been checked for sensitive topics yet." if messages else ""


def waiting(counts: "TopicCounts") -> str:
    """Empty if none does."""
    if not (pending := counts.pending.total()):
        return ""
    subject = f"{counted(pending, 'message')} on {'a sensitive topic is' if pending == 1 else 'sensitive topics are'}"
    return f"{subject} withheld until you decide."


def kept_unseen(messages: int) -> str:
    """Empty if there are none."""
    subject = counted(messages, "newly flagged sensitive message")
    return f"{subject} may leave without review, since you kept that topic or person earlier." if messages else ""


def staying(messages: int) -> str:
    """What a keep did not reach. Empty if it reached all."""
    subject = f"{counted(messages, 'message')} {'stays' if messages == 1 else 'stay'}"
    return f"{subject} withheld or dropped, by another decision or for another topic." if messages else ""


def about(message: "Flagged") -> str:
    """A flag tells only the persona from everyone else, and that includes another writer."""
    if message.flags[0].about == "persona":
        return "about this dataset's person"
    return "about someone else" if message.is_persona else f"about {message.speaker} or someone else"
