"""`probes.json`: questions that show whether a tuned model has learnt the facts, each with the words to look for."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from likeness.core.export.distilling import VOICE_TOPIC
from likeness.core.export.pairs import Pair
from likeness.core.export.wording.lexicon import CLOSED
from likeness.core.export.wording.questions import frame_of
from likeness.core.export.wording.subjects import names_in, subjects_of
from likeness.core.language.sentences import sentences
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose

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

    def as_record(self) -> dict[str, Any]:
        return {"id": self.id, "question": self.question, "keywords": self.keywords, "weight": self.weight}


def make_probes(catalog: Catalog, facts: list[Pair]) -> list[Probe]:
    """`facts` are pairs that are trained on. The ids `name`, `identity` and `voice` are persona-knowledge's."""
    clear, name = catalog.gate.clear, catalog.persona_name
    given = [clear(part) for part in name.split()[:1] if len(part) > 2]
    probes = [Probe("name", compose("What is your name?"), tuple(dict.fromkeys([name, *given])), 1.0)]
    used = set(words(name))
    for pair in sorted((pair for pair in facts if pair.topic != VOICE_TOPIC), key=_rank):
        keywords = [word for word in dict.fromkeys(_keywords(pair)) if word.lower() not in used][:MOST_KEYWORDS]
        if keywords and len(probes) < MOST_PROBES - 1:
            label, weight = ("identity", 0.8) if len(probes) == 1 else (f"fact-{pair.id[:8]}", 0.6)
            probes.append(Probe(label, pair.question, tuple(map(clear, keywords)), weight, pair.message_ids))
            used.update(word.lower() for word in keywords)
    for pair in [pair for pair in facts if pair.topic == VOICE_TOPIC][:1]:
        if manners := [clear(word) for word in MANNERS if word in pair.answer][:MOST_KEYWORDS]:
            probes.append(Probe("voice", pair.question, tuple(manners), 0.5, pair.message_ids))
    return probes


def _rank(pair: Pair) -> tuple[bool, bool, bool, int]:
    """Questions with one right answer first."""
    found = frame_of(pair.answer)
    return not (found and found[0].core), not found, not any(names_in(pair.answer)), len(pair.answer)


def _keywords(pair: Pair) -> Iterator[str]:
    found = frame_of(pair.answer)
    asked = [key] if found and (key := found[1].groupdict().get("key")) else []
    first = next(iter(sentences(pair.answer)), "")
    names = [name[0].rpartition(". ")[2] for name in names_in(first) if not name[0].isupper()]
    subjects = [subject for subject in subjects_of(first) if subject.weight >= 2]
    titles = [subject.text.strip("“”") for subject in subjects if subject.kind == "title"]
    things = [subject.text.removeprefix("the ").removeprefix("your ") for subject in subjects]
    for word in (
        asked
        or [title for title in titles if len(title.split()) <= 3]
        or [name for name in names if len(name.split()) <= 2]
        or things
    ):
        if len(word) >= SHORTEST_KEYWORD and word.lower() not in CLOSED and word.lower() not in pair.question.lower():
            yield word
