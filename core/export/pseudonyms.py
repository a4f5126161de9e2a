"""Replace other people's names, each with the same pseudonym in every version."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import count, pairwise
from typing import Any

from pydantic import BaseModel

from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.library import slugify
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Pair
from likeness.core.export.people import LETTERS, Person, merged_speakers, other_people, person_named
from likeness.core.facts.relations import ROLES
from likeness.core.language.terms import MASK, UNSPACED, word_set
from likeness.core.language.words import STOP_WORDS
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedJson, ClearedMessage
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.gate import Gate

GIVEN_NAMES = sorted(
    word_set(
        """
        Addison Adair Ainsley Akira Amari Arden Ariel Avery Bailey Blair Blake Bryn Cameron Carey Casey Corin Dakota
        Dallas Darcy Devin Eden Ellery Ellis Emerson Emery Finley Frankie Greer Hadley Harley Harper Hayden Hollis Jaden
        Jamie Jesse Jordan Jules Kendall Kerry Kiran Lennox Leslie Linden Logan Marlow Morgan Noor Oakley Parker Peyton
        Quinn Reese Remy Riley Rory Rowan Sasha Shay Shiloh Sidney Skyler Sutton Tatum Taylor Teagan Toby Wynne Yuki
        """
    )
)
NAME_STARTS = sorted(word_set("Al Ash Bel Bram Cal Dar El Fen Gar Hal Kel Lang Mar Nor Pem Red Sel Thorn Wes Win"))
NAME_ENDS = sorted(word_set("bury by combe cott dale don field ford ham hurst ley low mere more ridge ton wick worth"))
NOT_NAMES = frozenset(ROLES) | word_set(
    """
    me you someone user assistant system human ai bot unknown deleted account chatgpt claude codex gemini the of and
    mr mrs ms miss dr prof sir lady lord captain colonel governor general de van von der da di la le el jr sr old new
    """
)
ALSO_WORDS = STOP_WORDS | word_set(
    """
    april art august bill bob brown carol chase chuck cook dawn day dean don drew faith frank gene grace grant gray
    green guy hall hill holly hope house ivy jack joy june king lane lily little long love mark mat max may miles pat
    penny price ray read rich rob rose ruby sky smith sue summer victor violet white wood young work home
    """
)
"""These are names only with a capital, or where the words around them say so."""
NO_POSSESSIVES = word_set("jeans lens mars alas dans mais sans ines eins deans nicks")
DETERMINERS = word_set("a an the my your our his her their some any no ein eine einen un une una")
ADDRESSING = word_set("hi hey hello hiya thanks thx bye dear ask asked tell told texted met")
HUMP = re.compile(r"(?<=[a-zß-ÿ])(?=[A-ZÀ-Þ])")
DRAWN_OUT = re.compile(r"(.)\1{2,}")
SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss", "ø": "oe", "å": "aa"})
CYRILLIC_STEM = re.compile(r"([\u0430-\u0457]{3,}?)[\u0430\u044f\u0439\u044c]?")
CYRILLIC_ENDINGS = word_set("а я у ю е и ы і ой ей ою ом ем ым")
SHORTEST_WITH_ENDING = 3
USES_OF_A_WORD = 5
VERB_USE = re.compile(r" (?:i|you|we|they|he|she|it|the|this|that|my|your|be|do)\b", re.IGNORECASE)


class Assigned(BaseModel):
    """By the keyed hash of the real name."""

    pseudonyms: dict[str, str] = {}


@dataclass(frozen=True, slots=True)
class StandIn:
    """What stands in for one word of a name."""

    pseudonym: str
    is_first: bool
    is_a_word: bool


class Pseudonyms:
    """With no names it changes nothing. `speakers` gives the one name of each whom the user merged with another."""

    def __init__(
        self,
        gate: Gate,
        stand_ins: Mapping[str, StandIn] | None = None,
        speakers: Mapping[Cleared, Cleared] | None = None,
    ) -> None:
        self._speakers = speakers or {}
        self._gate = gate
        self._stand_ins = dict(stand_ins or {})
        self._name_in = lru_cache(50_000)(self._find_name)
        self._surnames = {word for word, own in self._stand_ins.items() if not (own.is_first or own.is_a_word)}
        unspaced = sorted((word for word in self._stand_ins if UNSPACED.search(word)), key=len, reverse=True)
        self._unspaced = re.compile("|".join(map(re.escape, unspaced))) if unspaced else None

    def text(self, text: Cleared) -> Cleared:
        return self._replaced(text, any_case=False)

    def label(self, text: Cleared) -> Cleared:
        """For a speaker, title or file name, where case says nothing."""
        return self._replaced(self._speakers.get(text, text), any_case=True)

    def pair(self, pair: Pair) -> Pair:
        return (
            replace(pair, question=self.text(pair.question), answer=self.text(pair.answer)) if self._stand_ins else pair
        )

    def record(self, message: ClearedMessage) -> dict[str, Any]:
        record = message.as_record()
        if self._stand_ins or self._speakers:
            labels = {field: self._walk(record[field]) for field in ("speaker", "conversation_id", "source_file")}
            record |= {**labels, "content": self.text(message.content), "metadata": self._walk(message.metadata)}
        return record

    def _walk(self, value: ClearedJson) -> ClearedJson:
        if isinstance(value, dict):
            return {self.text(key): self._walk(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._walk(item) for item in value]
        return self.label(value) if isinstance(value, str) else value

    def _replaced(self, text: Cleared, *, any_case: bool) -> Cleared:
        if not self._stand_ins:
            return text
        changed = self.swapped(text, any_case=any_case)
        return text if changed == text else self._gate.clear(changed)

    def swapped(self, text: str, *, any_case: bool = False) -> str:
        """Not yet through the gate. With no name in it, it is the text as it was."""
        composed = changed = unicodedata.normalize("NFC", text)
        if self._unspaced:
            changed = self._unspaced.sub(lambda found: self._stand_ins[found[0]].pseudonym, changed)
        if any(map(self._name_in, LETTERS.findall(changed.lower()))) or HUMP.search(changed):
            changed = LETTERS.sub(lambda found: self._run(found, any_case=any_case), changed)
        return text if changed == composed else changed

    def _run(self, found: re.Match[str], *, any_case: bool) -> str:
        """Letters may hold several words, as in "ChatWithBen"."""
        if self._name_in(found[0].lower()) or not HUMP.search(found[0]):
            return self._word(found[0], found.string, found.start(), any_case=any_case)
        return "".join(self._word(part, part, 0, any_case=False) for part in HUMP.split(found[0]))

    def _find_name(self, word: str) -> tuple[StandIn, str] | None:
        """The name that a word in lower case is, with its ending: "bens", "bennn"."""
        if word in self._stand_ins:
            return self._stand_ins[word], ""
        if word in ALSO_WORDS or word in NO_POSSESSIVES:
            return None
        forms = [(word[:-1], "s")] if word.endswith("s") and len(word) > SHORTEST_WITH_ENDING else []
        if DRAWN_OUT.search(word):
            forms += [(DRAWN_OUT.sub(r"\1" * times, word), "") for times in (1, 2)]
        return next(((self._stand_ins[form], ending) for form, ending in forms if form in self._stand_ins), None)

    def _word(self, word: str, text: str, start: int, *, any_case: bool) -> str:
        end, found = start + len(word), self._name_in(word.lower())
        if found is None or text.startswith(("'t", "’t"), end) or MASK.match(text, max(start - 1, 0)):
            return word
        stand_in, ending = found
        if not (any_case and not ending) and not self._reads_as_a_name(stand_in, word, text, start):
            return word
        pseudonym = stand_in.pseudonym + ending
        return (
            pseudonym.lower()
            if word.islower()
            else pseudonym.upper()
            if word.isupper() and len(word) > 2
            else pseudonym
        )

    def _reads_as_a_name(self, stand_in: StandIn, word: str, text: str, start: int) -> bool:
        before, end = text[max(0, start - 40) : start], start + len(word)
        last = (before.lower().split() or [""])[-1]
        if not stand_in.is_a_word:
            return stand_in.is_first or not word.islower() or last not in DETERMINERS
        if not word.islower():
            opens = not before.strip() or before.rstrip()[-1] in ".!?"
            return not (opens and word.lower() in ALSO_WORDS and VERB_USE.match(text, end))
        if last in self._stand_ins and word not in STOP_WORDS:
            return True
        if not stand_in.is_first or last in DETERMINERS or VERB_USE.match(text, end):
            return False
        after = text[end : end + 40].lower()
        is_followed = after.startswith(("'s", "’s")) or (after.split() or [""])[0].strip(".,!?") in self._surnames
        return is_followed or last in ADDRESSING or before.endswith("@")


def pseudonyms_for(catalog: Catalog, options: ExportOptions) -> Pseudonyms:
    """Someone who is left out gets one in any case: a chat's title or a line of the user's may still name them."""
    if not (options.pseudonyms or options.without):
        return Pseudonyms(catalog.gate, speakers=merged_speakers(catalog))
    return load_pseudonyms(catalog, () if options.pseudonyms else options.without)


def load_pseudonyms(catalog: Catalog, only: Sequence[str] = ()) -> Pseudonyms:
    """For everyone else who is known by name. A word of the persona's own name is left alone."""
    dataset = catalog.dataset
    with Catalog(dataset) as whole:  # A name that only a withheld message explains is a name all the same.
        everyone, own = other_people(whole), _own_words(whole)
        people = [person_named(everyone, name) for name in only] or everyone
        ordinary = _ordinary_words(whole, people)
    real = own | {word for person in everyone for name in person.names for word in _name_words(name)}
    path = dataset.review / "pseudonyms.json"
    with dataset.writing():
        assigned = read_json(path, Assigned).pseudonyms
        taken = real | {name.lower() for name in assigned.values()}

        holders: dict[str, str] = {}

        def pseudonym(word: str, like: str, is_first: bool) -> str:
            key = dataset.keyed_hash("name", word)
            # Someone of that name may have come since, or a merge that gave it may have been undone.
            is_anothers = not like and holders.setdefault(assigned.get(key, key), word) != word
            if key not in assigned or assigned[key].lower() in real or is_anothers:
                assigned[key] = like or next(name for name in _offers(key, is_first) if name.lower() not in taken)
                taken.add(assigned[key].lower())
                holders.setdefault(assigned[key], word)
            return like or assigned[key]  # A name that was merged since it got its own follows the other.

        before = dict(assigned)
        stand_ins = _stand_ins(people, own, ordinary, pseudonym)
        if assigned != before:
            save_listed(dataset, path, Assigned(pseudonyms=assigned))
    return Pseudonyms(catalog.gate, stand_ins, merged_speakers(catalog))


def mentions_of(catalog: Catalog, people: Sequence[Person], everyone: Sequence[Person]) -> Callable[[str], bool]:
    """A test for whether a text names one of these people, by a word that is in nobody else's name."""
    others = (name for person in everyone if person not in people for name in person.names)
    shared = _own_words(catalog) | {word for name in others for word in _name_words(name)}
    names = Pseudonyms(catalog.gate, _stand_ins(people, shared, _ordinary_words(catalog, people), lambda *_: "?"))
    whole = (name for person in people for name in person.names if len(_name_words(name)) > 1)
    in_full = Erasure(texts=tuple(whole))
    return lambda text: names.swapped(text) != text or in_full.found_in(text)


def _stand_ins(
    people: Sequence[Person], spared: set[str], ordinary: set[str], pseudonym: Callable[[str, str, bool], str]
) -> dict[str, StandIn]:
    """A person's nicknames share the pseudonym of their first name."""
    stand_ins: dict[str, StandIn] = {}
    for person in people:
        first = ""
        for name in person.names:
            words, last = _name_words(name), ""
            for place, word in enumerate(words):
                if word not in spared:
                    last = chosen = pseudonym(word, "" if place else first, not place)
                    first = first or ("" if place else chosen)
                    stand_in = StandIn(chosen, not place, word in ALSO_WORDS or (bool(place) and word in ordinary))
                    stand_ins |= {form: stand_ins.get(form, stand_in) for form in _spellings(word)}
            if len(words) > 1 and first:
                # Run together, as in a handle: the whole name, or a surname of several parts.
                parts = LETTERS.findall(unicodedata.normalize("NFC", name).lower())
                joined = [("".join(words), first), ("".join(parts), first)]
                joined += [("".join(parts[1:]), last or first)] * (len(parts) > 2)
                for word, chosen in joined:
                    stand_in = StandIn(chosen, is_first=True, is_a_word=False)
                    stand_ins |= {form: stand_ins.get(form, stand_in) for form in _spellings(word) - spared}
    return stand_ins


def _spellings(word: str) -> set[str]:
    """As it is, as it is typed without its accents, and in the cases that a Cyrillic name takes."""
    stem = CYRILLIC_STEM.fullmatch(word)
    declined = {stem[1] + ending for ending in CYRILLIC_ENDINGS} if stem else set()
    return {word, slugify(word), word.translate(SPELT_OUT), *declined} - {""}


def _own_words(catalog: Catalog) -> set[str]:
    names = [catalog.persona_name, *(speaker.name for speaker in catalog.speakers() if speaker.is_persona)]
    return {word for name in names for word in _name_words(name)}


def _ordinary_words(catalog: Catalog, people: Sequence[Person]) -> set[str]:
    """Later words of a name that the messages use as plain words, as they may the "Plumber" of "Dave Plumber"."""
    names = [_name_words(name) for person in people for name in person.names]
    later, given = {word for words in names for word in words[1:]}, {words[0] for words in names if words}
    ordinary, lead = set[str](), Counter[str]()
    for message in catalog.messages() if later else ():
        words = LETTERS.findall(message.content)
        if not later.isdisjoint(map(str.lower, words)):
            for last, word in pairwise(["", *words]):
                if word.lower() in later and last.lower() not in given:
                    lead[word.lower()] += 1 if word.islower() else -1
                    ordinary.update([word] if word.islower() and last.lower() in DETERMINERS else [])
    return ordinary | {word for word, more in lead.items() if more >= USES_OF_A_WORD}


def _name_words(name: str) -> list[str]:
    found = LETTERS.findall(unicodedata.normalize("NFC", MASK.sub("", name)).lower())
    return [word for word in found if len(word) > 1 and word not in NOT_NAMES]


def _offers(key: str, is_first: bool) -> Iterator[str]:
    """Without end, from a start that the key decides."""
    start, plain = int(key, 16), len(NAME_STARTS) * len(NAME_ENDS)
    if is_first:
        yield from (GIVEN_NAMES[(start + step) % len(GIVEN_NAMES)] for step in range(len(GIVEN_NAMES)))
    for step in count():
        number, ends = divmod(start + step, len(NAME_ENDS))
        middle = NAME_STARTS[number // len(NAME_STARTS) % len(NAME_STARTS)].lower() * (step // plain)
        yield NAME_STARTS[number % len(NAME_STARTS)] + middle + NAME_ENDS[ends]
