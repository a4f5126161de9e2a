"""Turn messages into exchanges: what someone said, and what the persona answered."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise, takewhile

from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import PERSON, Pair, Thread, pair_id
from likeness.core.export.people import merged_speakers
from likeness.core.export.pictures import without_pictures
from likeness.core.export.repeats import Repeats, is_pasted, own_part
from likeness.core.export.writings import Questions, Writings
from likeness.core.facts.passages import is_own
from likeness.core.language.en.pointing import YES_OR_NO
from likeness.core.language.sentences import is_question, sentences
from likeness.core.language.terms import terms
from likeness.core.language.words import words
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.outgoing import ScreenedCatalog

SILENCE = timedelta(hours=3)
LATE_REPLY, LATEST_REPLY = timedelta(days=1), timedelta(days=3)
SHARED_TERMS, MANY_TERMS = 2, 4
MAIL_SILENCE = timedelta(days=14)
BURST_PAUSE = timedelta(minutes=30)
MAIL_TYPES = frozenset({"mbox", "email", "mail", "eml"})
LONGEST_THREAD = 200
"""Exchanges. A chat without dates has no silences, and must not be held whole."""
LONGEST_BURST = 40
PROMPT_MESSAGES = 5
GROUP_PROMPT_MESSAGES = 3
PROMPT_CHARACTERS = 1_000
REPLY_CHARACTERS = 3_000

Burst = list[ClearedMessage]


class Dialogue:
    """One pass over the catalog. `read` counts the messages so far, and `dropped` what was left out, by reason."""

    def __init__(
        self, catalog: ScreenedCatalog, options: ExportOptions | None = None, questions: Questions | None = None
    ) -> None:
        self.read = 0
        self.dropped: Counter[str] = Counter()
        self._catalog = catalog
        self._options = options or ExportOptions()
        self._repeats = Repeats()
        self._writings = Writings(catalog, self.dropped, questions)
        speakers = catalog.speakers()
        self._own_speakers = {speaker.name for speaker in speakers if speaker.is_persona}
        self._merged = merged_speakers(catalog)
        self._own_names = set(words(catalog.persona_name)[:1])

    def threads(self) -> Iterator[Thread]:
        """A thread never crosses a conversation's border, nor a silence unless it starts with a late reply."""
        for is_written, run in self._runs():
            for thread in self._written(run) if is_written else self._spoken(run):
                if fresh := [pair for pair in thread if not self._is_repeat(pair)]:
                    yield fresh

    def writings(self) -> Iterator[ClearedMessage]:
        """The persona's posts and notes."""
        return (message for is_written, run in self._runs() if is_written for message in filter(_is_written, run))

    def _runs(self) -> Iterator[tuple[bool, Iterator[ClearedMessage]]]:
        for conversation, messages in groupby(self._messages(), key=lambda message: message.conversation_id):
            others = self._catalog.with_gaps(conversation=conversation, role="user", order="conversation")
            is_monologue = not any(message.speaker not in self._own_speakers for message in others)
            for is_document, run in groupby(messages, key=lambda message: message.is_document):
                yield is_document or is_monologue, run

    def _messages(self) -> Iterator[ClearedMessage]:
        for message in self._catalog.with_gaps(order="conversation"):
            self.read += 1
            if self._options.admits(message):
                yield message

    def _written(self, messages: Iterable[ClearedMessage]) -> Iterator[Thread]:
        for message in filter(_is_written, messages):
            yield from ([pair] for pair in self._writings.pairs(message))

    def _spoken(self, messages: Iterable[ClearedMessage]) -> Iterator[Thread]:
        thread: Thread = []
        heard: Burst = []
        speakers: set[str] = set()
        for burst, follows_silence in _bursts(messages):
            if follows_silence or len(thread) >= LONGEST_THREAD:
                yield thread
                thread = []
            if follows_silence and not (self._is_from_persona(burst[0]) and _is_late_reply(heard, burst)):
                heard, speakers = [], set()
            if not self._is_from_persona(burst[0]):
                heard = [*heard, *burst][-LONGEST_BURST:]
                speakers.add(burst[0].speaker)
                for message in burst:
                    self._repeats.heard(message.content)
                continue
            if not heard:
                self.dropped["unprompted"] += len(burst)
            elif burst[0].is_gap or any(message.is_gap for message in heard):
                self.dropped["withheld, or answers what is"] += len(burst)
                yield thread
                thread = []
            elif pair := self._exchange(heard, burst, in_group=len(speakers) > 1):
                thread.append(pair)
            heard = []
        yield thread

    def _is_from_persona(self, message: ClearedMessage) -> bool:
        """What the persona forwards has the role of others, but it is no prompt."""
        return message.is_persona or (bool(message.metadata.get("forwarded")) and message.speaker in self._own_speakers)

    def _exchange(self, heard: Burst, burst: Burst, *, in_group: bool) -> Pair | None:
        reply = self._reply(burst)
        if not reply:
            return None
        first, texts = reply[0][0], [text for _, text in reply]
        asked = _within_limit(
            _addressed(heard, "\n".join(texts), self._own_names) if in_group else heard[-PROMPT_MESSAGES:]
        )
        if not asked:
            self.dropped["prompt too long"] += len(reply)
            return None
        prompt = "\n".join(message.content for message in asked)
        reply = [(reply[place][0], text) for place, text in without_pictures(prompt, texts)]
        self.dropped["about a picture that is not here"] += len(texts) - len(reply)
        if not reply:
            return None
        answer = self._cleared([text for _, text in reply], [message for message, _ in reply])
        speakers = [self._merged.get(message.speaker, message.speaker) for message in asked]
        if len(set(speakers)) > 1:
            lines = [f"{speaker}: {message.content}" for speaker, message in zip(speakers, asked, strict=True)]
        else:
            lines = [message.content for message in asked]
        return Pair(
            id=pair_id(self._catalog.dataset, "reply", first.id),
            kind="reply",
            question=self._cleared(lines, asked),
            answer=answer,
            time=first.timestamp or "",
            question_by=PERSON,
            message_ids=(
                *(message.id for message in asked),
                *dict.fromkeys([first.id, *(message.id for message, _ in reply)]),
            ),
        )

    def _reply(self, burst: Burst) -> list[tuple[ClearedMessage, str]]:
        """The persona's own words, up to the first thing that is passed on or withheld: what follows is about that."""
        reply: list[tuple[ClearedMessage, str]] = []
        room = REPLY_CHARACTERS
        for message in takewhile(lambda message: not message.is_gap, burst):
            text = own_part(message.content)
            pasted = is_pasted(text, may_be_long=message.source_type in MAIL_TYPES) or self._repeats.is_copied(text)
            if pasted or not is_own(message):
                self.dropped["pasted or forwarded"] += 1
                break
            if reply and len(text) > room:
                break
            if text:
                reply.append((message, text))
                room -= len(text)
        return reply

    def _cleared(self, lines: Iterable[str], messages: Burst) -> Cleared:
        """Messages that were harmless apart may give a secret its cue once they are joined."""
        text = "\n".join(lines)
        return messages[0].content if text == messages[0].content else self._catalog.gate.clear(text)

    def _is_repeat(self, pair: Pair) -> bool:
        if repeated := self._repeats.is_repeat(pair.question, pair.answer):
            self.dropped["near-duplicate"] += 1
        return repeated


def _is_written(message: ClearedMessage) -> bool:
    return is_own(message) and not message.is_gap


def _bursts(messages: Iterable[ClearedMessage]) -> Iterator[tuple[Burst, bool]]:
    """Each run of one speaker's messages, and whether a silence came before it."""
    burst: Burst = []
    follows_silence, last = True, None
    for message in messages:
        moment = _moment(message)
        pause = abs(moment - last) if moment and last else timedelta()
        is_silence = pause > (MAIL_SILENCE if message.source_type in MAIL_TYPES else SILENCE)
        if burst and (pause > BURST_PAUSE or len(burst) >= LONGEST_BURST or not _same_voice(burst[0], message)):
            yield burst, follows_silence
            burst, follows_silence = [], is_silence
        burst.append(message)
        last = moment
    if burst:
        yield burst, follows_silence


def _is_late_reply(heard: Burst, burst: Burst) -> bool:
    """After a silence, whether it takes up what was left: it opens with a yes or no to a question, or in its words."""
    if not heard or not (asked := _moment(heard[-1])) or not (answered := _moment(burst[0])):
        return False
    prompt = " ".join(message.content for message in _within_limit(heard[-PROMPT_MESSAGES:]))
    is_asked = any(map(is_question, sentences(prompt)))
    opening, whole = (terms(prompt) & terms(" ".join(own.content for own in part)) for part in (burst[:2], burst))
    takes_it_up = len(opening) >= (1 if is_asked else SHARED_TERMS) or (is_asked and YES_OR_NO.match(burst[0].content))
    wait = abs(answered - asked)
    return bool(takes_it_up and wait <= LATE_REPLY) or (len(whole) >= MANY_TERMS and wait <= LATEST_REPLY)


def _same_voice(first: ClearedMessage, message: ClearedMessage) -> bool:
    forwarded = first.metadata.get("forwarded") or message.metadata.get("forwarded")
    return first.speaker == message.speaker and (first.role == message.role or bool(forwarded))


def _moment(message: ClearedMessage) -> datetime | None:
    try:
        moment = datetime.fromisoformat(message.timestamp or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _addressed(heard: Burst, answer: str, own_names: set[str]) -> Burst:
    """In a group, a reply goes to whom it names, else to who named the persona, else to the latest messages."""
    opening = set(words(answer)[:3]) | {name.lower() for name in re.findall(r"@(\w+)", answer)}
    named = [message for message in heard if opening.intersection(words(message.speaker)[:1])]
    asking = [message for message in heard[-2 * PROMPT_MESSAGES :] if own_names.intersection(words(message.content))]
    if not (named or asking):
        return heard[-GROUP_PROMPT_MESSAGES:]
    speaker = (named or asking)[-1].speaker
    return [message for message in heard if message.speaker == speaker][-GROUP_PROMPT_MESSAGES:]


def _within_limit(asked: Burst) -> Burst:
    """The latest messages that fit, back to the last long pause. One alone may be longer, but not without end."""
    if len(asked[-1].content) > 4 * PROMPT_CHARACTERS:
        return []
    kept, room = [asked[-1]], PROMPT_CHARACTERS - len(asked[-1].content)
    for later, message in pairwise(reversed(asked)):
        room -= len(message.content)
        first, second = _moment(message), _moment(later)
        if room < 0 or (first and second and abs(second - first) > 2 * BURST_PAUSE):
            break
        kept.insert(0, message)
    return kept
