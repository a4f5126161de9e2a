"""`profile.md`: who the persona is now, in the first person, with the best at the very start.

The trainer's system prompt is the first 500 characters without the headings, so the opening must do alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from likeness.core.export.knowledge import Answer, Knowledge
from likeness.core.export.phrasebook import PHRASEBOOKS, Phrasebook
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.export.questions import is_doubted
from likeness.core.facts.kinds import OVERVIEW
from likeness.core.language.terms import length_in_words, overlap, terms
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.wiki.persona_pages import profile_section

FEWEST_WORDS = 300
AIM = 440
THIN = 250
"""Doubtful quotes only fill a profile that is shorter than this."""
OPENING_CHARACTERS = 500
MOST_TRAITS = 9
TOO_ALIKE = 0.65
SECTIONS = {"Identity": 130, "Voice": 0, "Values": 90, "Thinking": 70, "Life": 90}
"""With the words that each may take before the others have had theirs."""
OPENING_KINDS = ("work", "home", "origin", "people", "pet", "self", "education", "interest")


@dataclass(frozen=True)
class Profile:
    """`sections` gives each heading's text. `system_prompt` is the opening, with an instruction before it.

    `introduction` is the first sentence of that alone. All are in the persona's language.
    """

    text: Cleared
    system_prompt: Cleared
    sections: dict[str, Cleared]
    message_ids: frozenset[str]
    introduction: Cleared

    @property
    def flattened(self) -> str:
        """As the trainer reads it."""
        return " ".join(line for line in self.text.splitlines() if line and not line.startswith("#"))


def make_profile(catalog: ScreenedCatalog, knowledge: Knowledge, pseudonyms: Pseudonyms) -> Profile:
    usable = [a for a in knowledge.answers if a.stands_alone and not (a.fact.is_over and a.is_of_its_time)]
    usable = [answer for answer in usable if not is_doubted(answer, knowledge.last_endings)]
    name, picker = catalog.persona_name, _Picker()
    book = PHRASEBOOKS[knowledge.language]
    habits = (trait for trait in knowledge.traits if trait.aspect != "vocabulary" and knowledge.language == "en")
    traits = sorted(habits, key=lambda trait: trait.aspect == "phrases")[:MOST_TRAITS]
    manner = [trait.first_person for trait in traits]
    first, last = book.i_am.format(name=name), " ".join(manner[:1])
    opened = picker.opening(_who_now(usable), OPENING_CHARACTERS - len(first) - len(last) - 1)
    opening = " ".join(filter(None, [first, *opened, last]))
    picker.words += length_in_words(f"# {name} {opening} {' '.join(manner[1:])}") + 2 * len(SECTIONS)
    lines: dict[str, list[str]] = {title: [] for title in SECTIONS}
    sure = [answer for answer in usable if answer.is_sure or answer.relation]
    for limits in (SECTIONS, dict.fromkeys(SECTIONS, AIM)):
        for title, allowed in limits.items():
            lines[title] += picker.take((answer for answer in sure if section_of(answer) == title), allowed)
    for answer in usable:
        lines[section_of(answer)] += picker.take([answer], THIN - picker.words)
    lines["Voice"][:0] = manner[1:]

    def ready(text: str) -> Cleared:
        return pseudonyms.text(catalog.gate.clear(text))

    sections = {title: ready(" ".join(said)) for title, said in lines.items() if said}
    body = [f"# {name}", opening, *(_section(book, title, lines[title]) for title in sections)]
    introduction = book.you_are.format(name=name)
    ids = {message_id for answer in picker.taken for message_id in answer.message_ids}
    return Profile(
        ready("\n\n".join(body) + "\n"),
        ready(f"{introduction} {book.instruction} {opening}" if book.instruction else opening),
        sections,
        frozenset(ids | {trait.example.message.id for trait in traits}),
        ready(introduction),
    )


def _section(book: Phrasebook, title: str, lines: list[str]) -> str:
    return f"## {book.headings[title]}\n\n" * (title in book.headings) + " ".join(lines)


def section_of(answer: Answer) -> str:
    if answer.claim.page == "voice":
        return "Voice"
    return profile_section(answer.fact)


def _who_now(answers: list[Answer]) -> list[Answer]:
    """The overview that a model wrote. If little of one may leave, the relations and the best fact of each kind."""
    written = sorted((answer for answer in answers if answer.fact.kind == OVERVIEW), key=lambda own: own.claim.line)
    if len(written) > 1:
        return written
    current = [a for a in answers if not a.fact.is_over and a.fact.kind in OPENING_KINDS]
    current.sort(key=lambda answer: OPENING_KINDS.index(answer.fact.kind))
    related = [answer for answer in current if answer.relation and (answer.in_overview or answer.said.startswith("I "))]
    rest = [answer for answer in current if not answer.relation and answer.is_sure]
    best = {answer.fact.kind: answer for answer in reversed(rest)}
    told = {answer.fact.kind for answer in related} - {"work"}
    own = [best[kind] for kind in OPENING_KINDS if kind in best and kind not in told]
    work, others = [a for a in own if a.fact.kind == "work"], [a for a in own if a.fact.kind != "work"]
    return [*written, *work, *related, *others]


class _Picker:
    def __init__(self) -> None:
        self.taken: list[Answer] = []
        self.words = 0

    def opening(self, answers: Iterable[Answer], room: int) -> list[str]:
        chosen: list[str] = []
        for answer in answers:
            if len(answer.timeless) < room and self._admit(answer):
                chosen.append(answer.timeless)
                room -= len(answer.timeless) + 1
        return chosen

    def take(self, answers: Iterable[Answer], allowed: int) -> list[str]:
        chosen: list[str] = []
        for answer in answers:
            length = length_in_words(answer.timeless)
            if length <= allowed and self.words + length <= AIM and self._admit(answer):
                chosen.append(answer.timeless)
                allowed -= length
                self.words += length
        return chosen

    def _admit(self, answer: Answer) -> bool:
        own = terms(answer.timeless)
        if any(answer is other or overlap(own, terms(other.timeless)) >= TOO_ALIKE for other in self.taken):
            return False
        self.taken.append(answer)
        return True
