"""A sentence about someone, as they would say it."""

import re
from collections.abc import Sequence

from likeness.core.language.en.pointing import THIRD_PERSON
from likeness.core.language.terms import forms_of
from likeness.core.language.words import words

ADVERB = r"\w+ly|always|often|never|also|still|now|once|sometimes"
VERBS = {"is": "am", "has": "have", "does": "do", "doesn't": "don't", "isn't": "am not", "hasn't": "haven't"}
UNCHANGED = frozenset({"was", "had", "did", "didn't", "can", "can't", "cannot", "could", "will", "would"})
SECOND_VERB = re.compile(r"(?:\b(?:and|but|or)|[,;]) (?:\w+ )?(?:[a-z]+s|doesn't|isn't)\b")
NOTED_VERBS = (
    "is|was|has|had|does|doesn't|can't|works|worked|lives|lived|likes|loves|hates|enjoys|prefers|plays|played|teaches"
    "|studies|studied|speaks|runs|owns|keeps|believes|thinks|wants|goes|went|eats|drinks|reads|writes|sings|cooks"
    "|grew|moved|comes|volunteers|collects|drives|dislikes"
)
"""A note about someone often starts with one of these, and none is mistaken for a noun there."""
SECOND_NOTED = re.compile(r"(?:\b(?:and|but|or)|[,;]) (?:is|has|does|works|lives|likes|loves|plays|teaches)\b")


def in_first_person(sentence: str, name: str, *, is_checked: bool = True) -> str | None:
    """ "Sam works in Leeds" as "I work in Leeds". None where the grammar is not certain; as it is without the name."""
    called = "|".join(map(re.escape, dict.fromkeys([name, *name.split()[:1]])))
    named = re.compile(rf"(?<!\w)(?:{called})(?!\w)")
    if not named.search(sentence):
        return sentence
    said = re.sub(rf"(?<!\w)(?:{called})['’]s\b", "my", sentence)
    if found := re.match(rf"(?:{called}) ((?:(?:{ADVERB}) )?)([a-z']+)\b(.*)", said):
        if not (verb := _after_i(found[2])) or (SECOND_VERB if is_checked else SECOND_NOTED).search(found[3]):
            return None
        said = f"I {found[1]}{verb}{found[3]}"
    said = re.sub(rf"\b(with|to|of|for) (?:{called})(?=\.?$)", r"\1 me", said)
    if told := re.match(rf"(.+? told) (?:{called})(: “.*”\.?)$", said):
        return f"{told[1]} me{told[2]}"
    return None if named.search(said) or THIRD_PERSON.intersection(words(said)) else said


def note_in_first_person(note: str, name: str, others: Sequence[str]) -> str | None:
    """The same for a line that is known to be about them, and may call them "she" or leave the subject out.

    A pronoun is theirs if it comes before any of `others`, the names and roles of anyone else.
    """
    note = re.sub(
        rf"(?i)^(?:(?:she|he) |(?=(?:(?:{ADVERB}) )?(?:{NOTED_VERBS}) ))(.)", lambda m: f"{name} {m[1].lower()}", note
    )
    if re.match(rf"(?:{re.escape(name)}|{re.escape(name.split()[0])})\b", note):
        other = re.search(rf"(?i)\b(?:{'|'.join(map(re.escape, others))})s?\b", note)
        own, rest = note[: other.start() if other else None], note[other.start() :] if other else ""
        own = re.sub(r"\b(?:her|him)self\b", "myself", re.sub(r"\b(?:her|his) (?=\w|$)", "my ", own))
        own = re.sub(r"\b(?:she|he) (\w+)", lambda m: f"I {_after_i(m[1]) or m[1]}", own)
        own = re.sub(rf"(\b(?:and|but)|,) ({NOTED_VERBS})\b", lambda m: f"{m[1]} {_after_i(m[2]) or m[2]}", own)
        note = own + rest
    elif not re.search(rf"(?i)\b(?:{'|'.join(map(re.escape, others))})s?\b.* (?:is|are) ", note):
        note = re.sub(r"\b(is|are) (?:her|his) (?=\w)", r"\1 my ", note, count=1)
    return in_first_person(note, name, is_checked=False)


def _after_i(verb: str) -> str | None:
    if verb in VERBS or verb in UNCHANGED:
        return VERBS.get(verb, verb)
    if verb.endswith("s"):
        return re.sub(r"(?<=ch|sh|ss|zz)es$|(?<=[xo])es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb))
    return verb if verb.endswith("ed") or verb in forms_of(verb)[1:] else None
