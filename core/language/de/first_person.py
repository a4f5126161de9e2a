"""A German sentence about someone, as they would say it."""

import re

VERBS = {
    "ist": "bin", "hat": "habe", "wird": "werde", "isst": "esse", "liest": "lese", "fährt": "fahre", "läuft": "laufe",
    "spricht": "spreche", "sieht": "sehe", "trägt": "trage", "schläft": "schlafe", "nimmt": "nehme", "gibt": "gebe",
    "hilft": "helfe", "trifft": "treffe", "hält": "halte",
}  # fmt: skip
UNCHANGED = frozenset({"war", "mag", "kann", "will", "muss", "darf", "weiß", "wurde", "ging", "kam", "zog", "wuchs"})
THIRD_PERSON = re.compile(r"(?i)\b(?:er|sie|ihn|ihm|sich|(?:ihr|sein)(?:e[mnrs]?)?)\b")
SECOND_VERB = re.compile(r"(?:\b(?:und|aber|oder)|,) (?:[a-zäöüß]+t|mag|kann|will)\b")


def in_first_person(sentence: str, name: str) -> str | None:
    """ "Sam wohnt in Bonn" as "Ich wohne in Bonn". None where the grammar is not certain; as it is without the name."""
    called = "|".join(map(re.escape, dict.fromkeys([name, *name.split()[:1]])))
    named = re.compile(rf"(?<!\w)(?:{called})s?(?!\w)")
    if not named.search(sentence):
        return sentence
    found = re.match(rf"(?:{called}) ([a-zäöüß]+)\b(.*)", sentence)
    if not found or not (verb := _after_ich(found[1])):
        return None
    rest = found[2]
    return None if any(own.search(rest) for own in (named, THIRD_PERSON, SECOND_VERB)) else f"Ich {verb}{rest}"


def _after_ich(verb: str) -> str | None:
    if verb in VERBS or verb in UNCHANGED or verb.endswith("te"):
        return VERBS.get(verb, verb)
    is_regular = verb.endswith("t") and "ä" not in verb
    return re.sub(r"e?t$", "e", verb) if is_regular else None
