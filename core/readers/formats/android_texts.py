"""Android's own columns for text messages, which both backup apps copy."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from likeness.core.base.message import OWNER
from likeness.core.readers.protocol import REACTION, UNKNOWN, Entry, Skip, conversation_id
from likeness.core.readers.times import timestamp

RECEIVED, SENT = "1", "2"
UNSENT = frozenset({"3", "4", "5", "6"})
FROM = "137"
"""The type of an MMS's address that is its sender's."""
NOBODY = frozenset({"", "(Unknown)", "insert-address-token"})
MATCHING_DIGITS = 8
NUMBER = re.compile(r"\+?[\d\s().-]+")
INVISIBLE = dict.fromkeys(map(ord, "\u200a\u200b\u200c"), "")
TAPBACK = re.compile(
    r"(?:Liked|Loved|Disliked|Laughed at|Emphasi[sz]ed|Questioned|Removed (?:an? [a-z ]{1,20}|\S{1,12}) from"
    r"|(?:Reacted )?[^\w\s]{1,12} to) “.*”",
    re.DOTALL,
)


@dataclass(slots=True)
class Text:
    """An SMS or MMS. `others` maps each address in the chat to its contact's name, if the row tells."""

    box: str
    date: str
    body: str
    others: dict[str, str]
    sender: str = ""
    sender_name: str = ""
    title: str = ""
    line: int | None = None


def entries(texts: Callable[[], Iterable[Text | Skip]]) -> Iterator[Entry | Skip]:
    """`texts` is called a second time if a row names nobody who speaks in it, as in a group."""
    people = _People(texts)
    for text in texts():
        if isinstance(text, Skip):
            yield text
        elif text.box not in {RECEIVED, SENT}:
            yield Skip("draft or unsent message" if text.box in UNSENT else UNKNOWN, text.line)
        elif "“" in text.body and TAPBACK.fullmatch(text.body.translate(INVISIBLE).strip()):
            yield Skip(REACTION, text.line)
        else:
            yield _entry(text, people)


def _entry(text: Text, people: "_People") -> Entry:
    people.learn(text)
    others = [address for address in text.others if address not in NOBODY]
    entry = Entry(OWNER, text.body, timestamp(text.date), owner=text.box == SENT, speaker_id=OWNER, line=text.line)
    entry.conversation = conversation_id("sms", *sorted({_key(address) for address in others}))
    entry.title = text.title if text.title not in NOBODY else ", ".join(map(people.known_name, others))
    if not entry.owner:
        sender = text.sender if text.sender not in NOBODY else others[0] if len(others) == 1 else ""
        entry.speaker = people.name(sender) if len(others) > 1 and sender else people.known_name(sender)
        entry.speaker_id, entry.aliases = people.address(sender), (sender,)
    return entry


class _People:
    """One name and one spelling for each number, however the rows write it."""

    def __init__(self, texts: Callable[[], Iterable[Text | Skip]]) -> None:
        self._texts, self._has_seen_all = texts, False
        self._names: dict[str, str] = {}
        self._addresses: dict[str, str] = {}

    def learn(self, text: Text) -> None:
        for address, name in (*text.others.items(), (text.sender, text.sender_name)):
            if name not in NOBODY and address not in NOBODY:
                self._names.setdefault(_key(address), name)

    def address(self, address: str) -> str:
        return self._addresses.setdefault(_key(address), address)

    def known_name(self, address: str) -> str:
        return self._names.get(_key(address)) or self.address(address)

    def name(self, address: str) -> str:
        """Also from the rows still to come."""
        if _key(address) not in self._names and not self._has_seen_all:
            self._has_seen_all = True
            for text in self._texts():
                if isinstance(text, Text):
                    self.learn(text)
        return self.known_name(address)


def _key(address: str) -> str:
    """The end of a number is the same with and without its country's code."""
    return re.sub(r"\D", "", address)[-MATCHING_DIGITS:] if NUMBER.fullmatch(address) else address.casefold()
