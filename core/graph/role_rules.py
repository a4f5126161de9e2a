"""Who is whose brother, boss or cat: "my brother Tom", "Josiah, my father", "a dog called Max"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from likeness.core.facts.relations import ROLES
from likeness.core.graph.clauses import FORMER, MOST_MATCHES, MY_ROLE, QUALITY, ROLE, Sentence, subject_of
from likeness.core.graph.names import CAPITAL, GIVEN_NAMES, NOT_NAMES, Name, is_shouted, name_at, name_before, name_key
from likeness.core.graph.statements import Fact, Party, Phase, role_fact

PLURALS = {f"{word}s": word for word in ROLES} | {"children": "child"}
ROLE_WORDS = frozenset(word for phrase in [*ROLES, *PLURALS] for word in re.split("[ -]", phrase)[-1:]) | {"law"}
OWNING = frozenset({"my", "our", "s", "named", "called", "name", "got", "adopted", "rescued", "have", "had", "of"})
HOLDING = frozenset({"named", "called", "name", "re", "are", "r", "been"})
NEAR_A_ROLE = re.compile(rf"[{CAPITAL}](?:(?<=[^.!?][ (].)[^\W_]|\w+(?:,| \(| is| was| has|['’]s))")

OWNED = re.compile(MY_ROLE, re.I)
OWNED_MANY = re.compile(
    rf"\b(?:my|our) (?:two |three |four )?(?:{QUALITY}){{0,2}}(?P<role>{'|'.join(PLURALS)})"
    r"(?:,|:|(?: [a-z]+){0,3} (?:are|were))? ",
    re.I,
)
NAMING = re.compile(
    r"(?:['’]s name(?: is| was|['’]s)|(?: is| was|['’]s) (?:called|named)|,? named|, (?:whose|his|her) name is) ", re.I
)
APPOSITION = re.compile(r" \(|, | [-–—] |: | ")
EQUATION = re.compile(r"(?:, [^,;]{3,30},)? (?:is|was) ")
CLOSING = re.compile(r"\s*(?:[,.;:!)(—–-]|$|and\b|who\b)")
IS_MY = re.compile(r"(?:,| \(|(?P<verb> is| was|['’]s| has been)(?: now| still| also| actually)?|, who (?:is|was)) ?$")
SOMEONES = re.compile(rf"['’]s (?:{QUALITY}){{0,2}}(?P<role>{ROLE}),? ", re.I)
KIN_OF = re.compile(r", (?:the |a )?(?P<role>son|daughter|wife|husband|brother|sister|mother|father|nephew|niece) of ")
ACQUIRED = re.compile(
    r"\b(?P<verb>have|got|adopted|rescued|bought|had|welcomed) (?:a|an|another|our|my) (?:[\w-]+ ){0,2}?"
    rf"(?P<role>{ROLE})(?![\w-])",
    re.I,
)
CALLED = re.compile(r"(?: \w+){0,3}?,? (?:named|called) |, ", re.I)
ITS_NAME = re.compile(
    r"\b(?:(?:his|her|its) name(?: is|['’]s)|(?:s?he|it)(?: is|['’]s) called|(?:named|called) (?:him|her)) ", re.I
)
YOU_ARE = re.compile(r"\b(?:you|u)(?:['’]re| are| r|['’]ve been| have been) $", re.I)
LIST_LINK = re.compile(r",? (?:and|&) |, ")
LOOSE_WORDS = frozenset({"baby", "bro", "kid", "mate", "pal", "buddy", "sis", "daddy", "mama"})
"""Also said to anyone at all."""


@dataclass(frozen=True, slots=True)
class Finding:
    """A fact, and the stretch of the sentence that says it."""

    fact: Fact
    start: int
    end: int
    confidence: float
    phase: Phase = "holds"
    is_planned: bool = False
    runs_on: bool = False
    is_presupposed: bool = False
    """Even "Did my brother Tom call?" says that he is the brother."""


def role_cues(text: str, words: set[str]) -> set[str]:
    """The words for roles in a text that may also name who holds one. `text` has its known names capitalised."""
    if ROLE_WORDS.isdisjoint(words) or OWNING.isdisjoint(words):
        return set()
    has_holder = not HOLDING.isdisjoint(words) or NEAR_A_ROLE.search(text)
    return words & ROLE_WORDS if has_holder else set()


def find_roles(sentence: Sentence) -> Iterator[Finding]:
    text = sentence.text
    for owned in islice(OWNED.finditer(text), MOST_MATCHES):
        phase: Phase = "held" if FORMER.search(owned[0]) else "holds"
        for name, confidence in _holder(sentence, owned):
            fact = role_fact(sentence.party(name), owned["role"].lower(), sentence.me)
            start, end = min(name.start, owned.start()), max(name.end, owned.end())
            yield Finding(fact, start, end, confidence, phase, is_presupposed=name.start == owned.end() + 1)
    yield from _named_afterwards(sentence)
    for owned in OWNED_MANY.finditer(text):
        for name in _listed(text, owned.end()):
            fact = role_fact(sentence.party(name), PLURALS[owned["role"].lower()], sentence.me)
            yield Finding(fact, owned.start(), name.end, 0.8)
    yield from _of_others(sentence)
    yield from _newcomers(sentence)


def _holder(sentence: Sentence, owned: re.Match[str]) -> Iterator[tuple[Name, float]]:
    text, end, word = sentence.text, owned.end(), owned["role"].lower()
    if word in LOOSE_WORDS and ROLES[word].type == "parent_of" and not NAMING.match(text, end) and word != "kid":
        return  # "My baby Anna" may be a partner.
    if (naming := NAMING.match(text, end)) and (name := _given_name(text, naming.end())):
        yield name, 0.95
    elif text.startswith(("'", "’"), end):
        return
    elif (gap := APPOSITION.match(text, end)) and (name := name_at(text, gap.end(), certain=gap[0] == " ")):
        is_apposed = gap[0] == " " or (CLOSING.match(text, name.end) and not _is_in_list(text, owned, name))
        if is_apposed and not is_shouted(text, name) and _can_hold(name, word) and not _is_given_to(text, owned, name):
            yield name, 0.9 if gap[0] == " " else 0.8
    elif (verb := EQUATION.match(text, end)) and (name := name_at(text, verb.end())):
        if (
            name.evident_type == "person"
            or (" " in name.key and CLOSING.match(text, name.end) and not name.evident_type)
        ) and not text.startswith(("'", "’"), name.end):
            yield name, 0.75
    elif link := IS_MY.search(text, max(0, owned.start() - 20), owned.start()):
        name = name_before(text, link.start())
        if name and _can_hold(name, word) and _is_described(text, name, owned, bool(link["verb"])):
            yield name, 0.8


def _can_hold(name: Name, word: str) -> bool:
    return name.evident_type in (None, "person") or ROLES[word].type == "pet_of"


def _is_given_to(text: str, owned: re.Match[str], name: Name) -> bool:
    """The words "I bought my son Lego" name no son."""
    giving = re.search(
        r"\b(?:bought|gave|got|give|buy|get|teach|taught|show|showed|made|sent|read) $", text[: owned.start()]
    )
    return bool(giving) and name.evident_type != "person" and not re.match(r" (?:a|an|the|some|to) ", text[name.end :])


def _is_in_list(text: str, owned: re.Match[str], name: Name) -> bool:
    """There are three people in "my mum, Tom and I", and "I miss my mum, Tom!" is said to Tom."""
    if re.match(r",? (?:and|&) (?:I|me|my|[A-Z])|, [A-Z]", text[name.end :]):
        return True
    is_last = not text[name.end :].strip(" .!)")
    introduces = re.search(r"\b(?:is|was|meet|here['’]s|with|to|of|from|by) $", text[: owned.start()], re.I)
    return is_last and text[owned.end()] == "," and not introduces


def _is_described(text: str, name: Name, owned: re.Match[str], by_verb: bool) -> bool:
    """As in "Josiah, my father, married", but not in "Tom, my car broke down" or "Thanks Tom, my mum agrees"."""
    word = owned["role"].lower()
    if by_verb:
        is_bare = re.match(r" ?(?:$|[^\w\s'’]|(?:and|now|from|at|since|for|but|so|who)\b)", text[owned.end() :])
        is_plain_word = name.start == 0 and name.evident_type is None and ROLES[word].type in ("friend_of", "mentor_of")
        return bool(is_bare) and not is_plain_word and word not in LOOSE_WORDS
    greeted = re.search(r"\b(?:hey|hi|hello|thanks|you|oh|wow|yes|yeah|no|sorry|in|at)\W+$", text[: name.start], re.I)
    closed = re.match(r"[,)]|[.;!]?$", text[owned.end() :]) and not re.match(r", (?:and )?my ", text[owned.end() :])
    return bool(closed) and not greeted and word not in LOOSE_WORDS and (name.start > 0 or text[owned.end() :] > ",")


def _given_name(text: str, start: int) -> Name | None:
    """After "is called", even a word in lower case is a name."""
    start += text.startswith(('"', "“", "'"), start)
    if name := name_at(text, start, certain=True):
        return name
    word = re.compile(r"[a-z]{3,20}(?=\s*(?:$|[^\w\s'’]|and\b|btw\b|lol\b))").match(text, start)
    is_plain = not word or word[0] in NOT_NAMES or word[0] in ROLES or word[0] in ("back", "away", "earlier", "late")
    return None if is_plain or not word else Name(start, word.end(), name_key(word[0]))


def _listed(text: str, start: int) -> list[Name]:
    names: list[Name] = []
    while name := name_at(text, start):
        names.append(name)
        if not (link := LIST_LINK.match(text, name.end)):
            break
        start = link.end()
    return names if len(names) > 1 and all(name.evident_type in (None, "person") for name in names) else []


def _of_others(sentence: Sentence) -> Iterator[Finding]:
    """As in "Tom's wife Anna" and "Anna, daughter of Peter"."""
    text = sentence.text
    for found in KIN_OF.finditer(text):
        name, owner = name_before(text, found.start()), name_at(text, found.end())
        if name and owner and _can_hold(name, "son") and _can_hold(owner, "son") and CLOSING.match(text, owner.end):
            fact = role_fact(sentence.party(name), found["role"], sentence.party(owner))
            yield Finding(fact, name.start, owner.end, 0.75)
    for found in SOMEONES.finditer(text):
        owner, name = name_before(text, found.start()), name_at(text, found.end())
        if owner and name and owner.evident_type in (None, "person") and _can_hold(name, found["role"].lower()):
            if found[0].endswith(", ") and name.key.split()[0] not in GIVEN_NAMES:
                continue
            fact = role_fact(sentence.party(name), found["role"].lower(), sentence.party(owner))
            yield Finding(fact, owner.start, name.end, 0.75)


def _newcomers(sentence: Sentence) -> Iterator[Finding]:
    """As in "we got a cat called Bailey", or with the name in the next sentence."""
    text = sentence.text
    for found in ACQUIRED.finditer(text):
        subject, word = subject_of(sentence, found.start()), found["role"].lower()
        if not subject or subject.party.whose:
            continue
        is_new = found["verb"].lower() not in ("have", "had") and "ve" not in subject.helpers
        phase: Phase = "begins" if is_new else "holds"
        called = CALLED.match(text, found.end())
        name = called and (name_at if called[0] == ", " else _given_name)(text, called.end())
        if name and called and (called[0] != ", " or CLOSING.match(text, name.end)):
            yield Finding(role_fact(sentence.party(name), word, subject.party), subject.start, name.end, 0.85, phase)
        elif holder := _named_later(sentence, found.end()):
            fact = role_fact(holder[0], word, subject.party)
            yield Finding(fact, subject.start, found.end(), 0.8, phase, runs_on=holder[1])


def _named_afterwards(sentence: Sentence) -> Iterator[Finding]:
    """As in "my niece is here, her name is Pip", where the sentence opens with the only one who can be meant."""
    owned = OWNED.match(sentence.text)
    if owned and (named := ITS_NAME.search(sentence.text, owned.end())):
        between = sentence.text[owned.end() : named.start()]
        is_only = re.fullmatch(r" is (?:(?!an? |the |with |my |our |\w+ing )\w+,? ){1,4}", between)
        if is_only and (name := _given_name(sentence.text, named.end())):
            yield Finding(role_fact(sentence.party(name), owned["role"].lower(), sentence.me), 0, name.end, 0.75)


def _named_later(sentence: Sentence, start: int) -> tuple[Party, bool] | None:
    for where, position in ((sentence, start), (sentence.following, 0)):
        if (
            where
            and (found := ITS_NAME.search(where.text, position))
            and (name := _given_name(where.text, found.end()))
        ):
            return where.party(name), where is not sentence
    return None


def said_to(sentence: Sentence, listener: Party) -> Iterator[Finding]:
    """As in "you've been my best friend since school"."""
    for owned in OWNED.finditer(sentence.text):
        word = owned["role"].lower()
        is_bare = not sentence.text.startswith(("'", "’"), owned.end())
        if is_bare and word not in LOOSE_WORDS and YOU_ARE.search(sentence.text, 0, owned.start()):
            yield Finding(role_fact(listener, word, sentence.me), owned.start(), owned.end(), 0.7)
