"""What a model may propose, and the checks that stand between its word and the graph."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.graph.clauses import Sentence
from likeness.core.graph.event_rules import FIRST_PERSON, weigh, when_told
from likeness.core.graph.names import NOT_NAMES, Name, bare_words, evident_type, name_key
from likeness.core.graph.reading import own_sentences, sentence_at
from likeness.core.graph.statements import Fact, Happening, Party, Phase, Statement, role_fact, voice_of
from likeness.core.privacy.cleared import Cleared, ClearedMessage

SPEAKER = "speaker"
CONFIDENCE = 0.65
EVENT_WEIGHT = 0.3
SIGNS = {
    "lives_in": r"liv|mov|home|house|flat|apartment|settl|based|resid|rent|lodg|relocat",
    "born_in": r"born|birth|native",
    "comes_from": r"from|grew|rais|home|native|childhood",
    "visited": r"went|been|was|were|trip|visit|travel|flew|drove|sail|arriv|land|vacation|holiday|back|stay|took|tour",
    "works_at": r"work|job|hir|employ|join|start|intern|position|role|shift|office|quit|left|sign",
    "studied_at": r"stud|degree|graduat|school|college|uni|class|course|enrol|semester",
    "member_of": r"join|member|team|club|play|sing|volunteer|belong|sign|elect",
    "founded": r"found|start|establish|form|open|launch|set up|creat",
    "attended": r"went|attend|was|were|ran|compet|spoke|perform|took part|won",
    "met": r"met|meet|introduc|conversation|talk|chat|ran into|acquaint",
    "spouse_of": r"marri|wife|husband|wedd|divorc",
    "partner_of": r"dating|engag|together|broke up|seeing",
    "friend_of": r"friend",
    "colleague_of": r"work|colleague|team",
    "reports_to": r"work|employ|hir|boss|manag|apprentic|wages",
    "lives_with": r"liv|mov|lodg|shar",
}
"""A relation is believed only if its sentence has a word that starts like one of these."""

DENIAL = re.compile(
    r"\b(?:not|never|no longer|would|might|could|should|want\w*|wanna|hop\w+|plan\w*|consider\w*|thinking)\b"
    r"|n['’]t|['’]d\b",
    re.I,
)
SECOND_PERSON = re.compile(r"\b(?:you|your|u|ur)\b", re.I)
PHASES: dict[str, Phase] = {"started": "begins", "ended": "ends", "past": "held"}


class Rejected(Exception):
    """Its argument is the reason, in the code's words."""


class ProposedRelation(BaseModel):
    message: int
    subject: str
    relation: str
    object: str
    time: str = "now"
    quote: str


class ProposedEvent(BaseModel):
    message: int
    quote: str


class Proposals(BaseModel):
    relations: list[ProposedRelation] = []
    events: list[ProposedEvent] = []


@dataclass(frozen=True, slots=True)
class Passage:
    """A chosen stretch of a message. `name` is a name in it that no rule could place."""

    message: ClearedMessage
    start: int
    end: int
    name: Cleared | None
    score: float


def checked_relation(passage: Passage, proposed: ProposedRelation, author: str) -> Statement:
    sentence, start, end = _quoted(passage, proposed.quote)
    subject, other = _party(sentence, proposed.subject), _party(sentence, proposed.object)
    if subject == other:
        raise Rejected("it relates someone to themselves")
    word = proposed.relation.strip().lower()
    fact = _role(sentence, subject, word, other) if word in ROLES else _plain(sentence, subject, word, other)
    if not fact.role and DENIAL.search(sentence.text, max(0, start - 30), end):
        raise Rejected("the sentence denies or only considers it")
    is_dated = TYPES[fact.type].span == "moment" or (proposed.time in PHASES and TYPES[fact.type].span == "period")
    when = sentence.date_near(start, end) if is_dated else None
    return Statement(
        message_id=passage.message.id,
        speaker=voice_of(passage.message),
        quote=sentence.quote(start, end),
        timestamp=passage.message.timestamp,
        author=author,
        fact=fact,
        phase=PHASES.get(proposed.time, "holds"),
        date=when.iso if when else None,
        confidence=CONFIDENCE,
    )


def checked_event(passage: Passage, proposed: ProposedEvent, author: str) -> Happening:
    """The model only points at the sentence. Its date is worked out here."""
    sentence, start, end = _quoted(passage, proposed.quote)
    message = passage.message
    _require_own(sentence)
    stated = sentence.date_near(start, end)
    if not (when := stated or when_told(sentence)):
        raise Rejected("it has no date")
    return Happening(
        message_id=message.id,
        speaker=voice_of(message),
        quote=sentence.quote(start, end),
        timestamp=message.timestamp,
        author=author,
        day=when.day,
        precision=when.precision,
        weight=weigh(sentence, EVENT_WEIGHT, is_dated=bool(stated)),
        planned=bool(sentence.said and when.day > sentence.said),
    )


def _quoted(passage: Passage, quote: str) -> tuple[Sentence, int, int]:
    """The sentence in which the quote starts, and the quote's place in it."""
    message, words = passage.message, quote.split()[:80]
    found = re.compile(r"\s+".join(map(re.escape, words))).search(message.content, passage.start, passage.end)
    if not words or not found:
        raise Rejected("the quote is not in the message")
    for start, end in own_sentences(message):
        if start <= found.start() < end:
            sentence = sentence_at(message, start, end)
            last = min(found.end(), end) - start
            if not sentence.is_question and sentence.asserts(last - 1):
                return sentence, found.start() - start, last
    raise Rejected("the sentence does not assert it")


def _require_own(sentence: Sentence) -> None:
    if FIRST_PERSON.isdisjoint(sentence.words) and (
        sentence.message.is_document or SECOND_PERSON.search(sentence.text)
    ):
        raise Rejected("the speaker is not talking about themselves")


def _party(sentence: Sentence, name: str) -> Party:
    key = name_key(name)
    if key in (SPEAKER, name_key(sentence.message.speaker)):
        _require_own(sentence)
        return sentence.me
    found = re.search(rf"(?<![\w\[]){re.escape(name.strip()[:80])}(?![\w\]])", sentence.original, re.I) if key else None
    if not found:
        raise Rejected("a name is not in the sentence")
    is_capitalised = not sentence.text[found.start()].islower()
    if bare_words(key) <= NOT_NAMES or key in ROLES or not is_capitalised or "[" in key or len(key.split()) > 6:
        raise Rejected("it is not a name")
    named = Name(*found.span(), key)
    return sentence.party(named, named.evident_type or "person")


def _role(sentence: Sentence, holder: Party, word: str, owner: Party) -> Fact:
    spellings = "|".join(re.escape(other) for other, role in ROLES.items() if role == ROLES[word])
    found = re.search(rf"\b(?:{spellings})s?\b", sentence.text, re.I)
    if not found:
        raise Rejected("no word of the sentence supports it")
    whose = re.findall(r"\b(?:my|our|your|ur|his|her|their)\b|\w['’]s\b", sentence.text[: found.start()][-25:].lower())
    is_speakers = not whose or whose[-1] in ("my", "our")
    if (owner == sentence.me and not is_speakers) or (whose and is_speakers and owner != sentence.me):
        raise Rejected("it is about someone else")
    if owner.type != "person" or (holder.type != "person" and ROLES[word].type != "pet_of"):
        raise Rejected("the name is of the wrong kind")
    return role_fact(holder, word, owner)


def _plain(sentence: Sentence, subject: Party, relation: str, other: Party) -> Fact:
    if relation not in SIGNS:
        raise Rejected("it is not a known type of relation")
    if not re.search(rf"\b(?:{SIGNS[relation]})", sentence.text, re.I):
        raise Rejected("no word of the sentence supports it")
    wanted = TYPES[relation].object_type
    evident = "person" if other == sentence.me else evident_type(name_key(other.name))
    if subject.type != "person" or evident not in (None, wanted):
        raise Rejected("the name is of the wrong kind")
    return Fact(subject=subject, type=relation, object=other.model_copy(update={"type": wanted}))
