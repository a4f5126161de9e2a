"""`profile.md`: who the persona is, in their own words, with the best at the very start.

The trainer's system prompt is the first 500 characters without the headings, so the opening must do alone.
"""

import math
import re
from collections import Counter
from dataclasses import dataclass

from likeness.core.export.knowledge import Fact, Knowledge
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.export.wording.answers import as_sentence
from likeness.core.export.wording.questions import Asker, frame_of
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import overlap, terms
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki.build.quoting import SECOND_PERSON, SMALL_TALK, self_mentions
from likeness.core.wiki.build.topics import OTHER_TOPIC

FEWEST_WORDS, MOST_WORDS = 300, 500
AIM = 440
OPENING_CHARACTERS = 500
LONGEST_OPENING_FACT = 220
MOST_TRAITS = 9
OPENING_CANDIDATES = 30
TOO_ALIKE = 0.4
IN_PASSING = re.compile(r"\bI(?:['’]ll| just)\b|\bI (?:watched|saw|ate)\b|\bI (?:\w+ly )?(?:like|love) the\b")
"""An errand, an evening or a remark on something in view says little of who someone is."""
SECTIONS = {"Identity": 130, "Voice": 0, "Values": 90, "Thinking": 70, "Life": 70}
"""With the words that each may take before the others have had theirs."""
PAGE_SECTIONS = {"identity": "Identity", "voice": "Voice", "values": "Values", "thinking": "Thinking"}


@dataclass(frozen=True)
class Profile:
    """`sections` gives each heading's text. `system_prompt` is the opening, with a line of instruction before it."""

    text: Cleared
    system_prompt: Cleared
    sections: dict[str, Cleared]
    message_ids: frozenset[str]

    @property
    def flattened(self) -> str:
        """As the trainer reads it."""
        return " ".join(line for line in self.text.splitlines() if line and not line.startswith("#"))


def make_profile(catalog: Catalog, knowledge: Knowledge, pseudonyms: Pseudonyms) -> Profile:
    name, picker = catalog.persona_name, _Picker(_ranked(knowledge.facts))
    habits = (trait for trait in knowledge.traits if trait.aspect != "vocabulary")
    traits = sorted(habits, key=lambda trait: trait.aspect == "phrases")[:MOST_TRAITS]
    manner = [trait.first_person for trait in traits]
    first, last = f"I am {name}.", " ".join(manner[:1])
    opening = " ".join(filter(None, [first, *picker.opening(OPENING_CHARACTERS - len(first) - len(last) - 1), last]))
    picker.words += len(f"# {name} {opening} {' '.join(manner[1:])}".split()) + 2 * len(SECTIONS)
    chosen = {title: picker.take(title, allowed) for title, allowed in SECTIONS.items()}
    for title in SECTIONS:
        chosen[title] += picker.take(title, MOST_WORDS)

    def ready(text: str) -> Cleared:
        return pseudonyms.text(catalog.gate.clear(text))

    lines = {title: [_tidy(fact.said) for fact in sorted(facts, key=_reading_order)] for title, facts in chosen.items()}
    lines["Voice"][:0] = manner[1:]
    sections = {title: ready(" ".join(said)) for title, said in lines.items() if said}
    body = [f"# {name}", opening, *(f"## {title}\n\n{' '.join(lines[title])}" for title in sections)]
    ids = {message_id for fact in picker.taken for message_id in fact.message_ids}
    return Profile(
        ready("\n\n".join(body) + "\n"),
        ready(f"You are {name}. Answer as yourself, in your own voice. This is how you describe yourself: {opening}"),
        sections,
        frozenset(ids | {trait.example.message.id for trait in traits}),
    )


class _Picker:
    def __init__(self, ranked: list[Fact]) -> None:
        self.taken: list[Fact] = []
        self.words = 0
        self._ranked = ranked
        self._terms: list[frozenset[str]] = []

    def opening(self, room: int) -> list[str]:
        """A sentence on each topic, so that few characters show a whole person."""
        chosen = []
        for fact in self._ranked[:OPENING_CANDIDATES]:
            first = _tidy(sentences(fact.said)[0])
            fits = len(first) < min(room, LONGEST_OPENING_FACT) and len(terms(first)) > 1
            is_fresh = fact.topic == OTHER_TOPIC or all(fact.topic != other.topic for other in self.taken)
            if fits and is_fresh and self._admit(fact):
                chosen.append(first)
                room -= len(first) + 1
        return chosen

    def take(self, section: str, allowed: int) -> list[Fact]:
        chosen = []
        for fact in self._ranked:
            length = len(fact.said.split())
            fits = length <= allowed and self.words + length <= AIM
            if fits and PAGE_SECTIONS.get(fact.claim.page, "Life") == section and self._admit(fact):
                chosen.append(fact)
                allowed -= length
                self.words += length
        return chosen

    def _admit(self, fact: Fact) -> bool:
        own = terms(fact.said)
        if any(overlap(own, other) >= TOO_ALIKE for other in self._terms):
            return False
        self._terms.append(own)
        self.taken.append(fact)
        return True


def _ranked(facts: list[Fact]) -> list[Fact]:
    """Without what has since changed. `facts` come newest first."""
    usable, superseded = [], set()
    for fact in facts:
        frame = found[0] if (found := frame_of(fact.said)) else None
        if fact.stands_alone and not SMALL_TALK.search(fact.said) and frame not in superseded:
            usable.append(fact)
            if frame and frame.changes:
                superseded.add(frame)
    spread = Counter(term for fact in usable for term in terms(fact.said))
    asker = Asker(fact.said for fact in usable)
    return sorted(usable, key=lambda fact: -_worth(fact, spread, asker))


def _worth(fact: Fact, spread: Counter[str], asker: Asker) -> float:
    """What is lasting, about the persona, and about something that they keep coming back to."""
    said, own = words(fact.said), terms(fact.said)
    recurring = sum(sorted((math.log(spread[term]) for term in own), reverse=True)[:3]) / 3
    found = frame_of(fact.said)
    return (
        0.6 * recurring
        + 3.0 * bool(found and found[0].core)
        + 2.0 * bool(found and found[0].core and found[0].changes)
        + 1.0 * bool(found)
        + 1.5 * any(asker.questions(fact.said, fact.setting))
        - 1.0 * bool(fact.question)
        + 1.5 * (fact.claim.page == "identity")
        + 1.0 * (fact.claim.author != "rule" or fact.claim.status == "accepted")
        + 1.0 * bool(self_mentions(" ".join(said[:3]), said[:3]))
        + 0.7 * (fact.topic != OTHER_TOPIC)
        - 2.5 * fact.setting.is_dated
        - 2.0 * bool(IN_PASSING.search(fact.said))
        - 1.5 * bool(SECOND_PERSON.intersection(said))
        - 1.0 * (len(own) < 3 and not found)
        - 0.03 * max(0, len(said) - 25)
    )


def _tidy(text: str) -> str:
    return " ".join(map(as_sentence, sentences(text)))


def _reading_order(fact: Fact) -> tuple[str, str]:
    return (fact.topic if fact.claim.page in PAGE_SECTIONS else "", fact.time)
