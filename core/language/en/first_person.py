"""A sentence about someone, as they would say it."""

import re

from likeness.core.language.en.pointing import THIRD_PERSON
from likeness.core.language.terms import forms_of
from likeness.core.language.words import words

ADVERB = r"\w+ly|always|often|never|also|still|now|once|sometimes"
VERBS = {"is": "am", "has": "have", "does": "do", "doesn't": "don't", "isn't": "am not", "hasn't": "haven't"}
UNCHANGED = frozenset({"was", "had", "did", "didn't", "can", "can't", "cannot", "could", "will", "would"})
SECOND_VERB = re.compile(r"(?:\b(?:and|but|or)|[,;]) (?:\w+ )?(?:[a-z]+s|doesn't|isn't)\b")


def in_first_person(sentence: str, name: str) -> str | None:
    """ "Sam works in Leeds" as "I work in Leeds". None where the grammar is not certain; as it is without the name."""
    called = "|".join(map(re.escape, dict.fromkeys([name, *name.split()[:1]])))
    named = re.compile(rf"(?<!\w)(?:{called})(?!\w)")
    if not named.search(sentence):
        return sentence
    said = re.sub(rf"(?<!\w)(?:{called})['’]s\b", "my", sentence)
    if found := re.match(rf"(?:{called}) ((?:(?:{ADVERB}) )?)([a-z']+)\b(.*)", said):
        if not (verb := _after_i(found[2])) or SECOND_VERB.search(found[3]):
            return None
        said = f"I {found[1]}{verb}{found[3]}"
    said = re.sub(rf"\b(with|to|of|for) (?:{called})(?=\.?$)", r"\1 me", said)
    return None if named.search(said) or THIRD_PERSON.intersection(words(said)) else said


def _after_i(verb: str) -> str | None:
    if verb in VERBS or verb in UNCHANGED:
        return VERBS.get(verb, verb)
    if verb.endswith("s"):
        return re.sub(r"(?<=ch|sh|ss|zz)es$|(?<=[xo])es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return verb if verb.endswith("ed") or verb in forms_of(verb)[1:] else None
