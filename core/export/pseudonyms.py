"""Replace other people's names, each with the same pseudonym in every version."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from pydantic import BaseModel

from likeness.core.base.files import read_json
from likeness.core.base.inventory import save_listed
from likeness.core.base.library import slugify
from likeness.core.export.pairs import Pair
from likeness.core.facts.relations import ROLES
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.language.terms import MASK, UNSPACED, word_set
from likeness.core.language.words import STOP_WORDS
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedJson, ClearedMessage
from likeness.core.privacy.gate import Gate

LETTERS = re.compile(r"[^\W\d_]+")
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
"""These are names only with a capital. So is any word but the first of a name, as in "Dave Plumber"."""
VERB_USE = re.compile(r" (?:i|you|we|they|he|she|it|the|this|that|my|your|be|do)\b", re.IGNORECASE)


class Assigned(BaseModel):
    """By the keyed hash of the real name."""

    pseudonyms: dict[str, str] = {}


@dataclass(frozen=True, slots=True)
class StandIn:
    """What stands in for one word of a name."""

    pseudonym: str
    needs_capital: bool


class Pseudonyms:
    """With no names it changes nothing."""

    def __init__(self, gate: Gate, stand_ins: Mapping[str, StandIn] | None = None) -> None:
        self._gate = gate
        self._stand_ins = dict(stand_ins or {})
        unspaced = sorted((word for word in self._stand_ins if UNSPACED.search(word)), key=len, reverse=True)
        self._unspaced = re.compile("|".join(map(re.escape, unspaced))) if unspaced else None

    def text(self, text: Cleared) -> Cleared:
        return self._replaced(text, any_case=False)

    def label(self, text: Cleared) -> Cleared:
        """For a speaker, title or file name, where case says nothing."""
        return self._replaced(text, any_case=True)

    def pair(self, pair: Pair) -> Pair:
        return (
            replace(pair, question=self.text(pair.question), answer=self.text(pair.answer)) if self._stand_ins else pair
        )

    def record(self, message: ClearedMessage) -> dict[str, Any]:
        record = message.as_record()
        if self._stand_ins:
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
        changed = unicodedata.normalize("NFC", text)
        if self._unspaced:
            changed = self._unspaced.sub(lambda found: self._stand_ins[found[0]].pseudonym, changed)
        if not self._stand_ins.keys().isdisjoint(LETTERS.findall(changed.lower())):
            changed = LETTERS.sub(lambda found: self._word(found, any_case=any_case), changed)
        return text if changed == text else self._gate.clear(changed)

    def _word(self, found: re.Match[str], *, any_case: bool) -> str:
        word, text = found[0], found.string
        stand_in = self._stand_ins.get(word.lower())
        if (
            stand_in is None
            or text.startswith(("'t", "’t"), found.end())
            or MASK.match(text, max(found.start() - 1, 0))
        ):
            return word
        if stand_in.needs_capital and not any_case:
            before = text[max(0, found.start() - 40) : found.start()]
            follows_name = (before.lower().split() or [""])[-1] in self._stand_ins
            opens = not before.strip() or before.rstrip()[-1] in ".!?"
            is_verb = opens and word.lower() in ALSO_WORDS and VERB_USE.match(text, found.end())
            if is_verb or (word.islower() and not (follows_name and word not in STOP_WORDS)):
                return word
        if word.islower():
            return stand_in.pseudonym.lower()
        return stand_in.pseudonym.upper() if word.isupper() and len(word) > 2 else stand_in.pseudonym


def load_pseudonyms(catalog: Catalog) -> Pseudonyms:
    """For the other speakers and the people in the graph. A word of the persona's own name is left alone."""
    dataset, people = catalog.dataset, list(_people(catalog))
    own_names = [catalog.persona_name, *(speaker.name for speaker in catalog.speakers() if speaker.is_persona)]
    own = {word for name in own_names for word in _name_words(name)}
    real = own | {word for names in people for name in names for word in _name_words(name)}
    path = dataset.review / "pseudonyms.json"
    with dataset.writing():
        assigned = read_json(path, Assigned).pseudonyms
        taken, known = real | {name.lower() for name in assigned.values()}, len(assigned)

        def pseudonym(word: str, like: str, *, is_first: bool) -> str:
            key = dataset.keyed_hash("name", word)
            if key not in assigned:
                assigned[key] = like or next(name for name in _offers(key, is_first) if name.lower() not in taken)
                taken.add(assigned[key].lower())
            return assigned[key]

        stand_ins: dict[str, StandIn] = {}
        for names in people:
            first = ""
            for name in names:
                for place, word in enumerate(_name_words(name)):
                    if word not in own:
                        chosen = pseudonym(word, "" if place else first, is_first=not place)
                        first = first or ("" if place else chosen)
                        stand_in = StandIn(chosen, needs_capital=bool(place) or word in ALSO_WORDS)
                        stand_ins |= {form: stand_ins.get(form, stand_in) for form in (word, slugify(word)) if form}
        if len(assigned) > known:
            save_listed(dataset, path, Assigned(pseudonyms=assigned))
    return Pseudonyms(catalog.gate, stand_ins)


def _people(catalog: Catalog) -> Iterator[list[Cleared]]:
    """Each person's name, then their other names."""
    for entity in load_graph(catalog).entities("person"):
        if entity.is_named and not entity.is_persona:
            yield [entity.name, *entity.aliases]
    yield from ([speaker.name] for speaker in catalog.speakers() if not speaker.is_persona)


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
