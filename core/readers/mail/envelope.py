"""What a mail's own headers say. A quoted header repeats them, in whatever language its labels are."""

import re
from dataclasses import dataclass

from likeness.core.readers.mail.words import FORWARD_PREFIXES, REPLY_PREFIXES

PREFIX = re.compile(r"\s*([^\W\d]{1,10})(?:\[\d+\])?\s?[:：]\s*")


@dataclass(frozen=True)
class Envelope:
    """`sender` and `recipients` hold names and addresses. `answers` says that it refers to an earlier mail."""

    subject: str = ""
    sender: tuple[str, ...] = ()
    recipients: tuple[str, ...] = ()
    answers: bool = False

    @property
    def is_forward(self) -> bool:
        return self._prefix in FORWARD_PREFIXES

    @property
    def is_reply(self) -> bool:
        return self._prefix in REPLY_PREFIXES or (self.answers and not self._prefix)

    @property
    def follows_a_mail(self) -> bool:
        return self.answers or bool(self._prefix)

    def has_subject(self, text: str) -> bool:
        return bool(topic := _topic(self.subject)) and _topic(text) == topic

    def names_sender(self, text: str) -> bool:
        return _names(text, self.sender)

    def names_anyone(self, text: str) -> bool:
        return _names(text, self.sender + self.recipients)

    @property
    def _prefix(self) -> str:
        found = PREFIX.match(self.subject)
        return found[1].casefold() if found else ""


def title_of(subject: str) -> str:
    """Without "Re:" and "Fwd:"."""
    start = 0
    while (found := PREFIX.match(subject, start)) and found[1].casefold() in REPLY_PREFIXES | FORWARD_PREFIXES:
        start = found.end()
    return subject[start:]


def _topic(subject: str) -> str:
    """Without prefixes of any language."""
    return " ".join(re.sub(rf"^(?:{PREFIX.pattern})+", "", subject[:300]).casefold().split())


def _names(text: str, people: tuple[str, ...]) -> bool:
    """By words, so that "Roy, Ben" names Ben Roy."""
    words = set(re.findall(r"\w+", text.casefold()))
    return any(own and own <= words for own in (set(re.findall(r"\w+", name.casefold())) for name in people))
