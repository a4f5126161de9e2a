"""`probes.json`: questions that show whether a tuned model has learnt the facts, each with the words to look for."""

from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.export.fact_pairs import VOICE_TOPIC
from likeness.core.export.knowledge import Answer, Knowledge
from likeness.core.export.pairs import RULE, USER, Pair
from likeness.core.export.phrasebook import PHRASEBOOKS
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.export.values import Identifier, Record
from likeness.core.language.terms import EMPTY_WORDS
from likeness.core.language.words import words
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.outgoing import OutgoingCatalog

MOST_PROBES = 20
MOST_KEYWORDS = 3
SHORTEST_KEYWORD = 4
"""The trainer matches substrings, and a shorter word hides inside too many others."""
MANNERS = ("short", "casual", "slang", "emoji", "exclamation", "long", "straight face")


@dataclass(frozen=True)
class Probe:
    id: str
    question: Cleared
    keywords: tuple[Cleared, ...]
    weight: float
    message_ids: tuple[str, ...] = ()

    def as_record(self) -> Record:
        return {"id": Identifier(self.id), "question": self.question, "keywords": self.keywords, "weight": self.weight}


def make_probes(
    catalog: OutgoingCatalog, knowledge: Knowledge, taught: list[Pair], pseudonyms: Pseudonyms
) -> list[Probe]:
    """`taught` are pairs that are trained on. The ids `name`, `identity` and `voice` are persona-knowledge's."""
    clear, name = catalog.gate.clear, catalog.persona_name
    given = [clear(part) for part in name.split()[:1] if len(part) > 2]
    asked = ("What is your name?",) if knowledge.language == "en" else PHRASEBOOKS[knowledge.language].ask_name
    probes = [Probe("name", clear(question), tuple(dict.fromkeys([name, *given])), 1.0) for question in asked]
    used = set(words(name))
    ranked = sorted(knowledge.answers, key=_rank)
    for answer, pair in ((a, pseudonyms.pair(p)) for a in ranked for p in taught if p.claim_ids == (a.claim.id,)):
        if len(probes) == MOST_PROBES - 1 or any(probe.question == pair.question for probe in probes):
            continue
        offered = dict.fromkeys(pseudonyms.text(clear(word)) for word in _keywords(answer, pair))
        keywords = [word for word in offered if word.lower() not in used and _tests(word, pair)][:MOST_KEYWORDS]
        if keywords:
            label, weight = ("identity", 0.8) if len(probes) == len(asked) else (f"fact-{pair.id[:8]}", 0.6)
            probes.append(Probe(label, pair.question, tuple(keywords), weight, pair.message_ids))
            used.update(word.lower() for word in keywords)
    for pair in [pair for pair in taught if pair.topic == VOICE_TOPIC][:1]:
        if manners := [clear(word) for word in MANNERS if word in pair.answer][:MOST_KEYWORDS]:
            probes.append(Probe("voice", pair.question, tuple(manners), 0.5, pair.message_ids))
    return probes


def _rank(answer: Answer) -> tuple[bool, bool, bool]:
    """Questions with one right answer first."""
    return answer.fact.is_over, bool(answer.quote), answer.fact.kind not in ("work", "home")


def _keywords(answer: Answer, pair: Pair) -> Iterator[str]:
    """A general question has many right answers, so only a pointed one is tested by a word that is no name."""
    if answer.is_of_its_time or not (answer.relation or answer.is_sure):
        return
    yield from (name.text for name in answer.names)
    if answer.relation:
        yield answer.relation.role
    elif pair.question_by not in (RULE, USER) and not answer.names:
        yield from sorted((word for word in words(pair.answer) if word not in EMPTY_WORDS), key=len, reverse=True)


def _tests(word: str, pair: Pair) -> bool:
    is_long = len(word) >= SHORTEST_KEYWORD or (len(word) > 1 and not word.isascii())
    return is_long and word.lower() in pair.answer.lower() and word.lower() not in pair.question.lower()
