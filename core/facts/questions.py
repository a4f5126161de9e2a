"""The questions that a fact answers, put to the persona as a friend would put them, in the fact's language."""

from collections.abc import Iterable, Iterator
from string import Formatter

from likeness.core.facts.fact import PERSONA_MARK, Fact, Name, Statement, holder_of
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.relations import TYPES
from likeness.core.facts.tie_questions import OwnTie, tie_exchanges
from likeness.core.language.de import frames as german
from likeness.core.language.en import frames as english
from likeness.core.language.frames import Grammar, Stated, statements
from likeness.core.language.languages import Language, language_of

GRAMMARS: dict[Language, Grammar] = {"en": english.GRAMMAR, "de": german.GRAMMAR}
GERMAN_KINDS = {
    "self": ("Erzähl mal was über dich.", "Was sollte ich über dich wissen?"),
    "work": ("Erzähl mal von deiner Arbeit.", "Wie ist das bei dir beruflich?"),
    "home": ("Erzähl mal, wie du wohnst.",),
    "origin": ("Erzähl mal, wo du herkommst.",),
    "education": ("Erzähl mal von deiner Ausbildung.",),
    "habit": ("Was hast du für Gewohnheiten?", "Wie sieht dein Alltag aus?"),
    "people": ("Erzähl mal von {person}.", "Erzähl mal von deiner Familie oder deinen Freunden."),
    "pet": ("Erzähl mal von {pet}.", "Wie ist das bei dir mit Tieren?"),
    "interest": ("Was machst du in deiner Freizeit?", "Wofür interessierst du dich?"),
    "belief": ("Was ist dir wichtig?", "Wovon bist du überzeugt?"),
    "taste": ("Was magst du, und was nicht?",),
    "plan": ("Was hast du so vor?",),
    "thinking": ("Wie gehst du an Dinge heran?",),
    "event": ("Erzähl mal, was du erlebt hast.",),
    "health": ("Wie geht es dir gesundheitlich?",),
    "money": ("Wie sieht es bei dir mit Geld aus?",),
}


def questions_of(fact: Fact) -> tuple[str, ...]:
    """A model's own; else those that its wording and its relations answer; else a general one of its kind.

    A fact in a language that has no templates gets only a model's, and one about someone else gets none.
    """
    if fact.questions or fact.subject != PERSONA_MARK:
        return fact.questions
    language = language_of([fact.said])
    stated = stated_in(fact.answer or fact.said, fact.names, language)
    asked = [question for own in stated for question in (own.past_questions if fact.is_over else own.questions)]
    ties = filter(None, map(_own_tie, fact.statements))
    asked += [question for tie in ties for question, _ in tie_exchanges(tie, language)]
    return tuple(dict.fromkeys(asked)) or tuple(general_questions(fact, fact.names, language))[:1]


def stated_in(text: str, names: Iterable[Name], language: Language) -> list[Stated]:
    """The clauses that answer a pointed question."""
    grammar = GRAMMARS.get(language)
    return list(statements(text, grammar, {name.text.lower(): name.type for name in names})) if grammar else []


def general_questions(fact: Fact, names: Iterable[Name], language: Language) -> Iterator[str]:
    """Each fits any fact of its kind."""
    if not (kind := KINDS.get(fact.kind)) or language == "other":
        return
    if fact.is_over and kind.past_question:
        yield kind.past_question if language == "en" else "Wie war das früher bei dir?"
        return
    slots: dict[str, str] = {name.type: name.text for name in reversed(list(names))}
    for question in kind.questions if language == "en" else GERMAN_KINDS.get(fact.kind, GERMAN_KINDS["self"]):
        if all(slot in slots for _, slot, _, _ in Formatter().parse(question) if slot):
            yield question.format_map(slots)


def _own_tie(statement: Statement) -> OwnTie | None:
    tie = statement.tie
    other, ends = holder_of(tie), (tie.subject.name, tie.object.name)
    if tie.type not in TYPES or PERSONA_MARK not in ends or other.name == PERSONA_MARK:
        return None
    return OwnTie(tie.type, tie.role, "" if other.whose else other.name, statement.phase in ("ends", "held"))
