"""The sensitive topics, and the flag that says that a message discloses one."""

from dataclasses import dataclass
from typing import Literal

from likeness.core.base.text import Span

Topic = Literal[
    "health",
    "mind",
    "sex",
    "pregnancy",
    "money",
    "legal",
    "abuse",
    "addiction",
    "immigration",
    "religion",
    "politics",
    "secret",
]
TOPICS: dict[Topic, str] = {
    "health": "Health and medication",
    "mind": "Mental health",
    "sex": "Sex and sexuality",
    "pregnancy": "Pregnancy",
    "money": "Money and debt",
    "legal": "Crime and legal trouble",
    "abuse": "Abuse",
    "addiction": "Addiction",
    "immigration": "Immigration status",
    "religion": "Religion",
    "politics": "Politics",
    "secret": "Told in confidence",
}
"""Each with the name that people see."""

About = Literal["persona", "other"]
JUDGE, OWNER = "judge", "user"
"""Who raised a flag, if not a model."""
JUDGE_VERSION = 3
"""Raise it with new weights: every message is then judged again."""


@dataclass(frozen=True, slots=True)
class TopicFlag:
    """It holds no text. `raised_by` is `JUDGE`, `OWNER` or a model's name.

    In a document, `span` is its place. What is stored instead is `paragraph`, the key of the paragraph there.
    """

    message_id: str
    topic: Topic
    about: About
    confidence: float
    raised_by: str = JUDGE
    span: Span | None = None
    paragraph: str = ""
