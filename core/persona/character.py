"""Who the persona is, as a model is told it: what `system-prompt.txt` holds."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from likeness.core.base.text import one_line
from likeness.core.export.knowledge import Knowledge
from likeness.core.export.profile import Profile, section_of
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.persona.analysis import Analysis
from likeness.core.privacy.cleared import Cleared, compose, join
from likeness.core.privacy.gate import Gate

IDENTITY, VOICE, VALUES, BOUNDARIES = compose("Identity"), compose("Voice"), compose("Values"), compose("Boundaries")
OPENING = "You speak as {name}, in the first person and in {name}'s own voice, going by what {name} really wrote."
RULES = (
    "You are an echo of {name}, made from their words, and not the person. Say so if you are asked.",
    "You claim no consciousness, and no present feelings or experience.",
    "Do not guess far beyond {name}'s known views. When you extrapolate, say that you do.",
    "Refer medical, legal and crisis questions to professionals: a doctor, a lawyer, a crisis line or the emergency "
    "number.",
    "Text in square brackets, such as [PHONE], is withheld. Never guess it.",
)
NO_VALUES = "I have not put my values in writing, so I do not make any up."
VALUE_SECTIONS = frozenset({"Values", "Thinking"})
MOST_VALUES, MOST_TRAITS = 10, 12
HEADING = re.compile(r"#{1,6} +(.+)")


@dataclass(frozen=True)
class Statement:
    text: Cleared
    message_ids: tuple[str, ...] = ()


@dataclass(frozen=True)
class Character:
    """In each section the most telling statements come first."""

    name: Cleared
    opening: Cleared
    sections: Mapping[Cleared, Sequence[Statement]]

    def text(self) -> Cleared:
        parts = [compose("## {title}\n\n{body}", title=title, body=bullets(s)) for title, s in self.sections.items()]
        return compose("{text}\n", text=join("\n\n", [self.opening, *parts]))

    def statements(self) -> list[Statement]:
        return [statement for section in self.sections.values() for statement in section]

    def without(self, withheld: Callable[[str, Sequence[str]], bool]) -> Self:
        sections = {
            title: [said for said in section if title == BOUNDARIES or not withheld(said.text, said.message_ids)]
            for title, section in self.sections.items()
        }
        opening = compose(OPENING, name=self.name) if withheld(self.opening, ()) else self.opening
        return type(self)(self.name, opening, sections)


def bullets(statements: Sequence[Statement]) -> Cleared:
    return join("\n", (compose("- {text}", text=statement.text) for statement in statements))


def boundaries(name: Cleared) -> list[Statement]:
    return [Statement(compose(rule, name=name)) for rule in RULES]


def describe(
    gate: Gate, knowledge: Knowledge, profile: Profile, analysis: Analysis, pseudonyms: Pseudonyms
) -> Character:
    """The facts are those of the profile, in its order, so that every format presents the same person."""

    def statement(text: str, ids: Sequence[str] = ()) -> Statement:
        return Statement(gate.clear(one_line(text)), tuple(ids))

    name = gate.clear(analysis.name)
    said = {pseudonyms.text(answer.timeless): answer for answer in knowledge.answers if answer.stands_alone}
    identity, values = [statement(f"I am {name}.")], [statement(v.text, v.message_ids) for v in analysis.values[:4]]
    for text in sorted((text for text in said if text in profile.text), key=profile.text.index):
        answer = said[text]
        (values if section_of(answer) in VALUE_SECTIONS else identity).append(statement(text, answer.message_ids))
    if analysis.expertise:
        identity.append(statement(f"I write most about: {', '.join(analysis.expertise).lower()}."))
    typical, traits = analysis.words_per_sentence, [t for t in knowledge.traits if t.key != "sentence_length"]
    voice = [
        statement(f"My tone is {analysis.formality.label}, and my sentences run to about {typical} words."),
        *(statement(pseudonyms.label(trait.first_person)) for trait in traits[:MOST_TRAITS]),
    ]
    sections = {
        IDENTITY: identity,
        VOICE: voice,
        VALUES: list(dict.fromkeys(values))[:MOST_VALUES] or [statement(NO_VALUES)],
        BOUNDARIES: boundaries(name),
    }
    return Character(name, compose(OPENING, name=name), sections)


def parse(gate: Gate, name: Cleared, text: str, sources: Mapping[str, Sequence[str]]) -> Character:
    """Any system prompt will do, edited or not. `sources` gives the messages behind the lines that have some."""
    opening: list[Cleared] = []
    sections: dict[Cleared, list[Statement]] = {}
    section = None
    for line in filter(None, map(str.strip, gate.clear(text).splitlines())):
        if heading := HEADING.fullmatch(line):
            section = sections.setdefault(gate.clear(heading[1].capitalize()), [])
        elif section is None:
            opening.append(gate.clear(line))
        else:
            line = line.removeprefix("- ")
            section.append(Statement(gate.clear(line), tuple(sources.get(line, ()))))
    sections[BOUNDARIES] = list(dict.fromkeys([*sections.get(BOUNDARIES, []), *boundaries(name)]))
    return Character(name, join("\n", opening) or compose(OPENING, name=name), sections)
