"""Runs the rules over messages. Most messages are turned away by a look at their words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from likeness.core.base.text import Span
from likeness.core.facts.relations import KINSHIP, ROLES, TYPES
from likeness.core.graph.clauses import Sentence
from likeness.core.graph.event_rules import event_cues, find_event
from likeness.core.graph.names import bare_words, name_key, nicknames, with_capitals
from likeness.core.graph.role_rules import ROLE_WORDS, Finding, find_roles, role_cues, said_to
from likeness.core.graph.statements import ALIAS, PERSONA_MARK, Fact, Happening, Party, Statement, role_fact, voice_of
from likeness.core.graph.verb_rules import find_verbs, verb_cues
from likeness.core.language.dates import day_of
from likeness.core.language.sentences import paragraph_spans, sentence_spans
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt

GREETING = r"(?i:hey|hi|hello|thanks|thank you|morning|night|congrats|dear|bye|cheers)"
ADDRESS = re.compile(rf"(?:\b{GREETING},? |, (?=[A-Z]))([^\W\d_]{{2,12}})(?=[,.!?]|$)")
ASSISTANT_FORMATS = ("chatgpt", "claude", "codex", "gemini", "copilot", "cursor")
NOT_PROSE = re.compile(r"^(?:```|~~~).*?(?:^(?:```|~~~)|\Z)|^ {0,3}>[^\n]*", re.M | re.S)
LONGEST_SENTENCE = 2_000
LONGEST_CHAT_MESSAGE = 20_000
CITATIONS_A_YEAR = 2
"""For what every other message shows: that two people talk, and what they call each other."""


def is_first_hand(message: ClearedMessage) -> bool:
    """Whether "I" in it is a person, and the one who sent it."""
    if message.metadata.get("forwarded"):
        return False
    return message.is_persona or (bool(message.speaker) and not message.source_type.startswith(ASSISTANT_FORMATS))


def own_sentences(message: ClearedMessage) -> Iterator[Span]:
    """Spans of the sentences, without code, quoted replies and what lies inside quotation marks."""
    text: str = message.content if message.is_document else message.content[:LONGEST_CHAT_MESSAGE]
    if ">" in text or "```" in text or "~~~" in text:
        text = NOT_PROSE.sub(lambda found: "\n" * len(found[0]), text)
    for first, last in paragraph_spans(text) if "\n" in text else [(0, len(text))]:
        paragraph, curly, straight = text[first:last], False, False
        last_quote = max(paragraph.rfind('"'), paragraph.rfind("“"))
        for start, end in sentence_spans(paragraph):
            if not (curly or straight) and end - start <= LONGEST_SENTENCE:
                yield first + start, first + end
            if last_quote >= 0:
                piece = paragraph[start:end]
                curly = piece.rfind("“") > piece.rfind("”") or (curly and "”" not in piece)
                straight ^= piece.count('"') % 2 == 1 and (straight or last_quote >= end)


def sentence_at(message: ClearedMessage, start: int, end: int) -> Sentence:
    original = excerpt(message.content, start, end)
    words = bare_words(original)
    return Sentence(message, original, with_capitals(original, words), words, day_of(message.timestamp))


@dataclass
class Reader:
    """Give it messages in order; it gathers `statements` and `happenings`.

    Who is spoken to is the last other speaker of the conversation. With `resuming`, the messages before the first
    one of each conversation are looked up to find them.
    """

    catalog: Catalog
    resuming: bool = False
    statements: list[Statement] = field(default_factory=list)
    happenings: list[Happening] = field(default_factory=list)
    _last: dict[str, tuple[ClearedMessage, ClearedMessage | None]] = field(default_factory=dict)
    _seq: int = 0
    _cited: Counter[tuple[str, str, str]] = field(default_factory=Counter)

    def read(self, message: ClearedMessage) -> None:
        if not is_first_hand(message):
            return
        text = message.content
        words = bare_words(text)
        listener = None if message.is_document else self._listener(message)
        if listener:
            self._read_exchange(message, listener, words)
        if not (message.is_persona or message.is_document):
            self._read_contact_name(message)
        shown = with_capitals(text, words)
        of_events = event_cues(words, is_persona=message.is_persona)
        of_relations = role_cues(shown, words) | verb_cues(shown, words)
        spans = list(own_sentences(message)) if of_events or of_relations else []
        for number, (start, end) in enumerate(spans):
            holds = text[start:end].lower().__contains__
            relates, tells = any(map(holds, of_relations)), any(map(holds, of_events))
            if not (relates or tells):
                continue
            sentence = sentence_at(message, start, end)
            if relates:
                self._read_relations(sentence, spans[number : number + 2], listener)
            if tells and (happening := find_event(sentence)):
                self.happenings.append(happening)

    def _listener(self, message: ClearedMessage) -> ClearedMessage | None:
        chat = message.conversation_id
        if self.resuming and message.seq != self._seq + 1:
            self._last.clear()
        self._seq = message.seq
        if self.resuming and chat not in self._last:
            for earlier in self.catalog.around(message, before=10, after=0)[:-1]:
                if is_first_hand(earlier) and earlier.speaker != message.speaker:
                    self._last[chat] = (earlier, None)
        last, before = self._last.get(chat, (message, None))
        listener = last if last.speaker != message.speaker else before
        self._last[chat] = (message, listener)
        return listener

    def _read_exchange(self, message: ClearedMessage, listener: ClearedMessage, words: set[str]) -> None:
        """Who talks with the persona, and by which other names people are addressed."""
        year, other = (message.timestamp or "")[:4], voice_of(listener)
        if message.is_persona and other != PERSONA_MARK and self._cited[other, "", year] < CITATIONS_A_YEAR:
            self._cited[other, "", year] += 1
            quote = sentence_at(message, *next(sentence_spans(message.content), (0, 0))).quote(0, 0)
            me, them = Party(name=PERSONA_MARK), Party(name=other)
            self._state(message, Fact(subject=me, type="talks_with", object=them), quote, 0.95)
        short_names = {n for n in words & nicknames(listener.speaker) if self._cited[other, n, year] < CITATIONS_A_YEAR}
        for found in ADDRESS.finditer(message.content, 0, 300) if short_names else ():
            if (short := found[1].lower()) in short_names:
                self._cited[other, short, year] += 1
                name = Party(name=excerpt(message.content, *found.span(1)))
                fact = Fact(subject=Party(name=other), type=ALIAS, object=name)
                self._state(message, fact, excerpt(message.content, *found.span()), 0.8)

    def _read_contact_name(self, message: ClearedMessage) -> None:
        """A contact saved as "Mum". The name is the evidence, so the message that is cited is one that bears it."""
        word, year = name_key(message.speaker), (message.timestamp or "")[:4]
        is_kin = word in ROLES and ROLES[word].type in KINSHIP - {"sibling_of"} and word not in ("baby", "kid")
        if is_kin and not self._cited[message.speaker, word, year]:
            self._cited[message.speaker, word, year] += 1
            quote = sentence_at(message, *next(sentence_spans(message.content), (0, 0))).quote(0, 0)
            self._state(message, role_fact(Party(name=message.speaker), word, Party(name=PERSONA_MARK)), quote, 0.7)

    def _read_relations(self, sentence: Sentence, spans: list[Span], listener: ClearedMessage | None) -> None:
        """`spans` are of the sentence and of the next one, if there is one."""
        message = sentence.message
        findings = list(find_verbs(sentence)) if not sentence.is_question else []
        if not ROLE_WORDS.isdisjoint(sentence.words):
            sentence = replace(sentence, following=sentence_at(message, *spans[1]) if spans[1:] else None)
            findings += (found for found in find_roles(sentence) if found.is_presupposed or not sentence.is_question)
            if listener and not sentence.is_question:
                findings += said_to(sentence, Party(name=voice_of(listener)))
        for finding in findings:
            if sentence.asserts(finding.start, supposing=finding.is_presupposed) and not self._is_namesake(
                finding, message
            ):
                whole = excerpt(message.content, spans[0][0], spans[-1][1])
                quote = whole if finding.runs_on else sentence.quote(finding.start, finding.end)
                self._state(message, finding.fact, quote, finding.confidence, finding, _date(sentence, finding))

    def _is_namesake(self, finding: Finding, message: ClearedMessage) -> bool:
        """People seldom speak of themselves by name, so "Benjamin's son" is some other Benjamin's."""
        own = name_key(self.catalog.persona_name if message.is_persona else message.speaker).partition(" ")[0]
        others = {finding.fact.subject.name, finding.fact.object.name} - {voice_of(message)}
        return own in map(name_key, others) and not (finding.fact.role and len(others) == 1)

    def _state(
        self,
        message: ClearedMessage,
        fact: Fact,
        quote: Cleared,
        confidence: float,
        finding: Finding | None = None,
        date: str | None = None,
    ) -> None:
        statement = Statement(
            message_id=message.id,
            speaker=voice_of(message),
            quote=quote,
            timestamp=message.timestamp,
            fact=fact,
            phase=finding.phase if finding else "holds",
            date=date,
            confidence=round(confidence, 2),
        )
        self.statements.append(statement)


def _date(sentence: Sentence, finding: Finding) -> str | None:
    """In "I work at the museum tomorrow", the date is no start."""
    span = TYPES[finding.fact.type].span
    is_ongoing = span == "period" and finding.phase == "holds"
    if span == "always" or finding.is_presupposed or (is_ongoing and "since" not in sentence.words):
        return None
    when = sentence.date_near(finding.start, finding.end, future=finding.is_planned)
    return when.iso if when else None
