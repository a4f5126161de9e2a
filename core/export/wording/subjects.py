"""What a text is about, in the words that a listener would use to ask: "your dance studio", "Keimer", "painting"."""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Literal

from likeness.core.export.wording import lexicon
from likeness.core.export.wording.lexicon import CLOSED, KIN, PASTIMES, PETS, PRAISE, VAGUE_NOUNS, singular
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import stem
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.wiki.build.topics import WEIGHTS

SubjectKind = Literal["name", "place", "title", "own", "thing", "pastime"]

CAPITAL = r"[A-ZÀ-Þ][^\W\d_]+(?:-[^\W\d_]+)*"
NAME = re.compile(
    rf"(?<![\w'’-])(?:(?:Mr|Mrs|Ms|Dr|Prof|St|Mt|Capt|Col|Gen)\.? )?{CAPITAL}(?: (?:of (?:the )?)?{CAPITAL})*"
)
TITLE = re.compile(r"[\"“]([A-Z][^\"“”]{2,40}?)[.,!]?[\"”]")
DETERMINER = re.compile(r"(?i)\b(my|our|an?|the|this|some) (?=\w)")
TOKEN = re.compile(r"[^\W_]+(?:[-'’+][^\W_]+)*\+?|\S")
GOING_THERE = re.compile(r"(?i)\b(?:in|at|(?:went|go|going|been|moved?|trip|came|returned|back|flew) to|visit\w*) $")
ACTS = re.compile(r",? who|['’]s | and I\b| (?:says|thinks|likes|loves|works|lives)\b")
LONGEST_PHRASE = 3
LOOK_BACK = 40
BARE_VERBS = lexicon.VERBS | {"are", "were", "have"}


@dataclass(frozen=True, slots=True)
class Subject:
    """`head` is the word that matters in `text`, and `position` the number of words before it."""

    text: str
    head: str
    kind: SubjectKind
    position: int
    weight: float


def names_in(text: str, known: Container[str] = ()) -> Iterator[re.Match[str]]:
    """Any sentence starts with a capital, so its first word is a name only if it is `known` as one."""
    for start, end in sentence_spans(text):
        position = start
        while found := NAME.search(text, position, end):
            first = found[0].split()[0]
            opens = not re.search(r"\w[^:\"“]*$", text[max(start, found.start() - LOOK_BACK) : found.start()])
            is_word = first.lower() in CLOSED or first.lower() in lexicon.NOT_A_NAME
            if is_word or (opens and first not in known and not first.endswith(".")):
                position = found.start() + len(first)
            else:
                position = found.end()
                yield found


def signs_of_a_person(found: re.Match[str]) -> int:
    """For one mention of a name: a person has a title or does things, and a place or a body is entered or joined."""
    before, after = found.string[max(0, found.start() - LOOK_BACK) : found.start()], found.string[found.end() :][:20]
    if GOING_THERE.search(before) or re.search(r"(?i)\b(?:the|their|its|into|near) $", before):
        return -2
    return int("." in found[0] or bool(ACTS.match(after)) or lexicon.is_past("".join(after.split()[:1])))


def subjects_of(text: str, known: Container[str] = ()) -> list[Subject]:
    """The likeliest first: what is particular, comes early and comes again."""
    mentions = Counter(map(stem, words(text)))
    found: dict[str, Subject] = {}
    for phrase, head, kind, start, weight in (*_named(text, known), *_phrases(text), *_pastimes(text)):
        position = len(text[:start].split())
        weight += min(mentions[stem(head)] - 1, 4) * 0.6 - min(position, 40) * 0.08
        if head not in found or weight > found[head].weight:
            found[head] = Subject(phrase, head, kind, position, weight)
    return sorted(found.values(), key=lambda subject: (-subject.weight, subject.position))


Candidate = tuple[str, str, SubjectKind, int, float]


def _named(text: str, known: Container[str]) -> Iterator[Candidate]:
    titles = list(TITLE.finditer(text))
    for title in titles:
        is_speech = len(title[1].split()) > 6 or title[1].endswith((",", "!", "?")) or title[1].lower() in CLOSED
        is_speech = is_speech or title[1].split()[-1].islower()
        if not is_speech and all(word[0].isupper() or word in STOP_WORDS for word in title[1].split()):
            yield f"“{title[1]}”", words(title[1])[-1], "title", title.start(), 3.2
    for found in names_in(text, known):
        before, after = text[: found.start()], text[found.end() :]
        following = re.match(r"\+? ([a-z]+)", after)
        describes = following and _may_be_noun(following[1]) and not following[1].endswith("ing")
        is_quoted = any(title.start() <= found.start() < title.end() for title in titles)
        is_a_people = found[0].endswith(("ish", "ese", "ians", "ers")) and " " not in found[0]
        if (
            describes
            or is_quoted
            or is_a_people
            or found[0].isupper()
            or re.search(r"(?i)\b(?:an?|my|our|this|his|her) $", before)
        ):
            continue
        head = words(found[0])[-1]
        if re.search(r"(?i)\bthe $", before):
            yield f"the {found[0]}", head, "thing", found.start(), 2.6
        elif GOING_THERE.search(before) and not after.startswith(("'s", "’s")):
            yield found[0], head, "place", found.start(), 2.2
        else:
            yield found[0], head, "name", found.start(), 3.0


def _phrases(text: str) -> Iterator[Candidate]:
    for found in DETERMINER.finditer(text):
        if not (phrase := noun_phrase(text[found.end() : found.end() + 120])):
            continue
        head, article = phrase[-1].lower(), found[1].lower()
        is_own = article in ("my", "our")
        topical = max((weight for word in phrase for _, weight in WEIGHTS.get(stem(word.lower()), ())), default=0)
        weight = 0.9 + 1.1 * is_own + 0.4 * topical + 0.6 * (len(phrase) > 1) - 0.5 * (article == "the")
        if head in KIN or head in PETS:
            if not is_own and len(phrase) == 1 and head in KIN:
                continue
            weight -= 0.5 * (head in ("family", "fam", "friends"))
        yield (
            f"{'your' if is_own else 'the'} {' '.join(phrase)}",
            head,
            "own" if is_own else "thing",
            found.start(),
            weight,
        )


def _pastimes(text: str) -> Iterator[Candidate]:
    tokens = list(TOKEN.finditer(text))
    for number, token in enumerate(tokens):
        word = token[0].lower()
        before = tokens[number - 1][0].lower() if number else "."
        after = tokens[number + 1][0].lower() if number + 1 < len(tokens) else "."
        is_bare = not _may_be_noun(before) or before in ("try", "tried", "love", "loved", "started", "enjoy")
        has_object = word.endswith("ing") and after in (
            "a",
            "an",
            "the",
            "my",
            "some",
            "this",
            "that",
            "it",
            "up",
            "out",
        )
        is_bare = is_bare and before not in ("a", "an", "the", "my", "to", "this", "our", "i", "we")
        if word in PASTIMES and is_bare and not _may_be_noun(after) and not has_object:
            yield word, word, "pastime", token.start(), 2.8


def noun_phrase(text: str) -> list[str]:
    """The nouns that open the text, after any praise. Empty if it is unclear where they end, or they say little."""
    tokens = TOKEN.findall(text)
    while len(tokens) > 1 and tokens[0].lower() in PRAISE:
        tokens.pop(0)
    phrase: list[str] = []
    for token in tokens[: LONGEST_PHRASE + 1]:
        word = token.lower()
        is_name_after_kin = phrase and token[0].isupper() and phrase[-1] in KIN | PETS
        is_doing = phrase and word.endswith("ing") and word not in PASTIMES and word != "meeting"
        if is_name_after_kin or is_doing or not (_may_be_noun(word) or (not phrase and _may_open(word))):
            break
        phrase.append(token)
    else:
        if len(phrase) > LONGEST_PHRASE:
            return []
    following = tokens[len(phrase)].lower() if len(tokens) > len(phrase) else "."
    if (
        following.endswith("s")
        and lexicon.is_verb(following)
        and BARE_VERBS.intersection(tokens[len(phrase) + 1 :][:1])
    ):
        return []  # As in "my dance moves get", where the seeming verb is a noun.
    if not phrase or following == "of" or re.search(r"['’]s$", following) or not _is_telling(phrase[-1].lower()):
        return []
    runs_on = following in (",", "and", "or", "&") and stem(phrase[-1].lower()) not in WEIGHTS
    return [] if runs_on and len(phrase) == 1 else phrase


def _may_open(word: str) -> bool:
    return word in ("first", "second", "best", "local", "support", "live", "open")


def _may_be_noun(word: str) -> bool:
    if not word[0].isalpha() or "'" in word or "’" in word:
        return False
    return not (word in CLOSED or lexicon.is_verb(word) or lexicon.is_adverb(word))


def _is_telling(head: str) -> bool:
    is_adjective = head.endswith(("ful", "ous", "ive", "able", "est", "less", "ish", "ial", "ical")) or _may_open(head)
    is_doing = head.endswith("ing") and head not in PASTIMES and stem(head) not in WEIGHTS
    vague = head in VAGUE_NOUNS or singular(head) in VAGUE_NOUNS or head in PRAISE
    return len(head) > 2 and not (vague or is_doing or (is_adjective and stem(head) not in WEIGHTS))
