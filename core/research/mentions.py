"""What the selector's marks add up to: the subjects of a source, and the sentences that name each."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from likeness.core.facts.selector.judging import Marked
from likeness.core.language.names import GIVEN_NAMES, TITLES, name_key
from likeness.core.language.terms import MASK, stem
from likeness.core.language.tokens import UNSPACED
from likeness.core.language.words import WORD
from likeness.core.research.selected import Sentence

CONCEPT, PERSON, PLACE, NAME = "concept", "person", "place", "name"
TAGS = {"person": PERSON, "place": PLACE, "org": "organisation", "title": NAME, "concept": CONCEPT}
"""The wiki's tag for each of the selector's classes."""
NAME_TAGS = set(TAGS.values()) - {CONCEPT}
SURE = 0.65
"""The share of a name's marks that must agree on what it names."""
LETTER = rf"[^\W{UNSPACED}]"
TITLE_BEFORE = re.compile(rf"(?:\b(?=[A-Z])(?i:{'|'.join(sorted(TITLES))})\.? )+$")


@dataclass(frozen=True)
class Subject:
    """`tag` is "concept", or what kind of thing a name names. `spellings` are those that count as a mention."""

    title: str
    tag: str
    spellings: frozenset[str]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        spellings = sorted(self.spellings, key=len, reverse=True)
        words = "|".join(r"[\s-]+".join(map(re.escape, re.split(r"[\s-]+", found))) for found in spellings)
        words = f"(?i:(?:{words})s?)" if self.tag == CONCEPT else f"(?:{words})"
        if re.search(f"[{UNSPACED}]", self.title):
            return re.compile(words)
        return re.compile(rf"(?<!{LETTER})(?<!-){words}(?!{LETTER}|-)")

    def mentions(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        return [sentence for sentence in sentences if self._is_named_in(sentence)]

    def is_namesake_of(self, other: "Subject") -> bool:
        """Each has a longer form of the name, and they share none."""
        ours, theirs = ({_bearer(name) for name in s.spellings if " " in name} for s in (self, other))
        return CONCEPT not in (self.tag, other.tag) and bool(ours and theirs) and ours.isdisjoint(theirs)

    def _is_named_in(self, sentence: Sentence) -> bool:
        """England is not named in "New England", nor one Read in "Miss Read"."""
        if not (found := self.pattern.search(sentence.text)) or self.tag == CONCEPT:
            return bool(found)
        around = [name for name, _ in _names(sentence) if self.pattern.search(name)]
        return not around or any(self.pattern.fullmatch(n) or untitled(n) == self.title for n in around)


def untitled(name: str) -> str:
    words = name.split()
    while len(words) > 1 and name_key(words[0]) in TITLES:
        del words[0]
    return " ".join(words)


def subjects_of(sentences: Sequence[Sentence]) -> list[Subject]:
    """A surname alone stands for the one longer name that ends in it."""
    written = Counter(word for sentence in sentences for word in WORD.findall(sentence.text))
    votes: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(TAGS, 0.0))
    marks = [pair for sentence in sentences for pair in _names(sentence)]
    as_concept = Counter(_stems(name) for name, marked in marks if marked.kind == CONCEPT)
    for name, marked in marks:
        # Any common word may be marked once by mistake, and would then be found everywhere.
        if as_concept[_stems(name)] > 1 if marked.kind == CONCEPT else _is_proper(name, written):
            for kind in TAGS:
                votes[name][kind] += marked.classes[kind]
    tags = {name: _tag(own) for name, own in votes.items()}
    people = [name for name, tag in tags.items() if tag in (PERSON, NAME) or untitled(name) != name]
    groups: dict[str, list[str]] = defaultdict(list)
    for name, tag in tags.items():
        bearers = {_bearer(other) for other in people if other.endswith(f" {name}")}
        key = bearers.pop() if len(bearers) == 1 else _bearer(name)
        groups[_stems(name) if tag == CONCEPT else key].append(name)
    found = []
    for names in groups.values():
        title = max(names, key=lambda name: (len(untitled(name).split()), sum(votes[name].values())))
        tag = _tag({kind: sum(votes[name][kind] for name in names) for kind in TAGS})
        tag = PERSON if any(untitled(name) != name for name in names) and tag != PLACE else tag
        if tag in (PLACE, CONCEPT) or name_key(title) not in GIVEN_NAMES:  # The next "John" will be another.
            found.append(Subject(title[0].upper() + title[1:], tag, frozenset(names)))
    return found


def _names(sentence: Sentence) -> Iterator[tuple[str, Marked]]:
    """Each with the title before it, which tells apart two people of one surname."""
    text = MASK.sub(lambda mask: " " * len(mask[0]), sentence.text)
    for marked in sentence.marked:
        name = text[marked.start : marked.end].strip()
        if marked.kind in TAGS and len(name) > 1 and name_key(name) not in TITLES:
            title = TITLE_BEFORE.search(text, 0, marked.start)
            yield (title[0] if title else "") + name, marked


def _is_proper(name: str, written: Counter[str]) -> bool:
    """Where a script has capitals, a name has one, and a word that mostly lacks it is no name."""
    return not name[0].islower() and written[name] >= written[name.lower()]


def _stems(name: str) -> str:
    return " ".join(map(stem, name_key(name).split()))


def _bearer(name: str) -> str:
    return untitled(name) if " " in untitled(name) else name


def _tag(votes: dict[str, float]) -> str:
    kind = max(votes, key=votes.__getitem__)
    return TAGS[kind] if kind == CONCEPT or votes[kind] >= SURE * sum(votes.values()) else NAME
