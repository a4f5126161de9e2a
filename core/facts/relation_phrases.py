"""Relations that are found by the `phrases` of their entries.

They are found as the facts are loaded, so a new entry needs no message to be read again.
"""

import re
from collections.abc import Iterator

from likeness.core.facts.fact import ALIAS, PERSONA_MARK, Cited, Fact, Party, Statement, Tie, holder_of
from likeness.core.facts.kinds import KINDS
from likeness.core.facts.relations import TYPES, RelationType
from likeness.core.language.names import name_key
from likeness.core.language.sentences import is_question
from likeness.core.privacy.cleared import Cleared, excerpt

CONFIDENCE = 0.7
WORD = re.compile(r"[^\W\d_][\w&'’-]*")
LONGEST_NAME = 60
CONTRACTIONS = {"m": "am", "re": "are", "ve": "have"}


def _pattern(relation: RelationType) -> re.Pattern[str]:
    """The group `past` is set where a phrase tells that it is over."""
    past, present = ("|".join(map(_any_spelling, own)) or "(?!)" for own in (relation.past_phrases, relation.phrases))
    return re.compile(rf"(?i)(?<!\w)(?:(?P<past>{past})|{present}) (?:the )?")


def _any_spelling(phrase: str) -> str:
    """ "I am" is also "I'm" and "im", whichever the entry has."""
    written = re.escape(phrase.strip().replace("’", "'")).replace("\\ ", " ")
    for short, full in CONTRACTIONS.items():
        written = re.sub(rf"(?i)\b(i|we)(?:'{short}| {full})\b", rf"\1(?:'?{short}| {full})", written)
    return written.replace("'", "['’]")


PATTERNS = {name: _pattern(relation) for name, relation in TYPES.items() if relation.phrases or relation.past_phrases}


def with_phrased_relations(fact: Fact) -> Fact:
    """They take the place of whatever the reading took those names for."""
    if not PATTERNS or not (found := list(_statements(fact))):
        return fact
    names = {name_key(statement.tie.object.name) for statement in found}
    rest = (s for s in fact.statements if s.tie.type == ALIAS or name_key(holder_of(s.tie).name) not in names)
    return fact.model_copy(update={"statements": (*rest, *found)})


def _statements(fact: Fact) -> Iterator[Statement]:
    told = {statement.tie.type for statement in fact.statements}
    for cited in (c for c in fact.citations if c.speaker == PERSONA_MARK and not is_question(c.quote)):
        for kind, pattern in PATTERNS.items():
            relation = TYPES[kind]
            discloses = fact.is_private and not KINDS[relation.kind or "people"].is_private
            for phrase in () if kind in told or discloses else pattern.finditer(cited.quote):
                if name := _name_at(fact, cited, phrase.end()):
                    there = Party(name=name, type=relation.object_type)
                    tie = Tie(subject=Party(name=PERSONA_MARK), type=kind, object=there)
                    phase = "held" if phrase["past"] or fact.is_over else "holds"
                    yield Statement.model_validate(
                        dict(cited) | {"tie": tie, "phase": phase, "confidence": CONFIDENCE, "author": fact.author}
                    )


def _name_at(fact: Fact, cited: Cited, start: int) -> Cleared:
    """The longer of a name that the reading marked there, and the words with capitals."""
    rest, capitals = cited.quote[start : start + LONGEST_NAME], 0
    while (word := WORD.match(rest, capitals + bool(capitals))) and word[0][0].isupper() and word[0] != "I":
        capitals = word.end()
        if rest[capitals : capitals + 1] != " ":
            break
    marked = [*(name.text for name in fact.names), *(holder_of(s.tie).name for s in fact.statements)]
    lengths = [len(name) for name in marked if rest.lower().startswith(name.lower())]
    return excerpt(cited.quote, start, start + max([capitals, *lengths]))
