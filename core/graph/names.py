"""Where a name begins and ends. Capitals tell; in lower-case chat, short lists of names and places do."""

import re
import string
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

from likeness.core.facts.relations import ROLES, EntityType
from likeness.core.language.dates import MONTHS, WEEKDAYS
from likeness.core.language.words import STOP_WORDS


def word_set(text: str) -> frozenset[str]:
    """An underscore joins the words of one entry."""
    return frozenset(word.replace("_", " ") for word in text.split())


def _data(name: str) -> str:
    return (files("likeness.core.language.en") / f"{name}.txt").read_text(encoding="utf-8")


GIVEN_NAMES = word_set(_data("given-names"))
REGIONS = word_set(_data("regions"))
PLACES = REGIONS | word_set(_data("cities"))
ORGANISATIONS = word_set(_data("organisations"))
KNOWN_WORDS = (
    GIVEN_NAMES
    | ORGANISATIONS
    | {place.split()[-1] for place in PLACES} - {"town", "city", "island", "states", "kingdom"}
)

TITLES = word_set("mr mrs ms miss mx dr prof professor sir lady lord captain colonel governor general judge rev st mt")
NOT_NAMES = STOP_WORDS | word_set(
    f"""
    {" ".join(MONTHS + WEEKDAYS)} jan feb aug sept oct nov dec mon tue tues wed thu thurs fri sat sun im ive
    jas thos wm geo benj
    python java javascript rust linux ubuntu windows mac android iphone excel react aws azure docker slack gmail
    whatsapp telegram signal discord instagram notion obsidian chrome firefox vim plan step level chapter season
    christmas xmas easter thanksgiving halloween ramadan eid diwali hanukkah god heaven hell providence today tomorrow
    yesterday tonight last next ok okay oh ah wow yes yeah yep yup nope hey hi hello thanks thank please sorry well lol
    lmao omg btw tbh idk haha anyway actually now still even maybe someone somebody everyone everybody nobody anyone
    something nothing everything people one many much another however perhaps thus yet though although since whether
    finally recently never always sometimes already almost glad good great nice sure really definitely totally hope
    english french german spanish italian latin greek chinese japanese russian dutch irish welsh scottish american
    british european asian african indian indians christian jewish muslim catholic tv pc hr ai zoom home work school
    """
)
ALSO_NAMES = word_set("april may june august will jan hope christian")
"""Names too, but only where nothing else can stand: "my sister April"."""

HEADS: dict[EntityType, frozenset[str]] = {
    "organisation": word_set(
        """
        university uni college school academy institute hospital museum library company co inc ltd llc corp group bank
        club society association council assembly committee union church choir orchestra band party labs studio
        foundation trust agency department ministry army navy team house airlines airways railways buses motors
        """
    ),
    "event": word_set(
        """
        festival fest marathon conference con summit expo fair cup championship championships olympics games
        tournament parade pride awards convention carnival gala triathlon hackathon
        """
    ),
    "place": word_set(
        """
        city town county island islands lake river mountain mountains mount valley canyon park beach bay coast falls
        street road lane square district forest hills sea ocean
        """
    ),
}
CAPITAL = "A-ZÀ-ÖØ-ÞĀĆČĐĞİŁŃŐŘŚŞŠŽŻΑ-ΩА-Я"
TOKEN = re.compile(rf"[{CAPITAL}][^\W_]{{0,30}}(?:(?:[-&]|['’](?=[{CAPITAL}]))[^\W_]{{1,30}}){{0,3}}(?![^\W_])")
LINK = re.compile(r" (?:(?:de|da|del|van|von|der|upon|&) )?")
INSTITUTION_LINK = re.compile(r" (?:of (?:the )?)?")
INNER_NAME = re.compile(rf" (?<=\w )[{CAPITAL}][^\W_]")
LOWER_WORD = re.compile(r"\b[a-z]+\b")
PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
OTHER_PUNCTUATION = re.compile(r"[^\w\s]")
MOST_WORDS = 5


@dataclass(frozen=True, slots=True)
class Name:
    start: int
    end: int
    key: str

    @property
    def evident_type(self) -> EntityType | None:
        return evident_type(self.key)


def name_key(name: str) -> str:
    """Equal for spellings of one name."""
    return " ".join(name.casefold().replace("’", "'").replace(".", " ").split())


def evident_type(key: str) -> EntityType | None:
    """What the name itself gives away, if anything."""
    if key in PLACES:
        return "place"
    if key in ORGANISATIONS:
        return "organisation"
    words = key.split()
    ends = (words[-1], words[0]) if len(words) > 1 else ()
    for word in ends:
        if kind := next((kind for kind, heads in HEADS.items() if word in heads), None):
            return kind
    return "person" if words and (words[0] in GIVEN_NAMES or words[0] in TITLES - {"st", "mt"}) else None


def bare_words(text: str) -> set[str]:
    """Rough and quick, to decide whether a text is worth a closer look."""
    plain = text if text.isascii() else OTHER_PUNCTUATION.sub(" ", text)
    return set(plain.lower().encode().translate(PUNCTUATION).decode().split())


def known_in_lower_case(text: str, words: set[str]) -> set[str]:
    return {word for word in words & KNOWN_WORDS if word in text}


def with_capitals(text: str, words: set[str]) -> str:
    """The same text, character for character, with the names and places that are on the lists capitalised."""
    if KNOWN_WORDS.isdisjoint(words) or not (known := known_in_lower_case(text, words)):
        return text
    text = _long_places().sub(lambda found: found[0].title(), text)
    return LOWER_WORD.sub(lambda found: found[0].title() if found[0] in known else found[0], text)


def name_at(text: str, start: int, *, certain: bool = False) -> Name | None:
    """The name that starts here, without a possessive. `certain` says that only a name can stand here."""
    end, position = start, start
    for count in range(MOST_WORDS):
        if not (token := TOKEN.match(text, position)):
            break
        word = token[0].lower()
        if word in NOT_NAMES and not (certain and not count and word in ALSO_NAMES):
            break
        position = token.end()
        if word in TITLES or len(word) == 1:
            position += text.startswith(".", position)
        else:
            end = position
        link = (INSTITUTION_LINK if word in HEADS["organisation"] else LINK).match(text, position)
        if not link:
            break
        position = link.end()
    key = name_key(text[start:end])
    if not key or key in ROLES or text.startswith(("'t", "’t", "]", "_", "@"), end):
        return None
    return Name(start, end, key)


def is_shouted(text: str, name: Name) -> bool:
    """All in capitals, as emphasis or an acronym is. "JJ" and "TOM" may still be people."""
    return name.end - name.start > 2 and text[name.start : name.end].isupper() and name.evident_type != "person"


def name_before(text: str, end: int) -> Name | None:
    """The longest name that ends here."""
    for token in TOKEN.finditer(text, max(0, end - 60), end):
        is_whole_word = not text[token.start() - 1 : token.start()].isalnum()
        if is_whole_word and (name := name_at(text, token.start())) and name.end == end:
            return name
    return None


@lru_cache(4096)
def nicknames(name: str) -> frozenset[str]:
    """What someone of this name may be called: "mel" and "melly" for Melanie Klein, "bob" for Robert."""
    given = name_key(name).partition(" ")[0][:20]
    clipped = {given[:length] for length in range(2, len(given) + 1)}
    fond = {stem + end for stem in clipped if len(stem) > 2 for end in ("y", "ie", stem[-1] + "y", stem[-1] + "ie")}
    return frozenset({*clipped, *fond, *_nicknames().get(given, ())} - NOT_NAMES - {*ROLES, name_key(name)})


@cache
def _nicknames() -> dict[str, list[str]]:
    return {given: others for given, *others in map(str.split, _data("nicknames").splitlines())}


@cache
def _long_places() -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(sorted((p for p in PLACES if ' ' in p), key=len, reverse=True))})\b")
