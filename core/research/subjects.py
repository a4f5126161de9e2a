"""The people, places and ideas that a source is about, found by rule."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from likeness.core.facts.relations import ROLES
from likeness.core.graph.names import GIVEN_NAMES, HEADS, PLACES, TITLES, TOKEN, evident_type, name_at, name_key
from likeness.core.language.terms import EMPTY_WORDS, MASK, stem, terms, word_set
from likeness.core.language.words import WORD
from likeness.core.research.sentences import Sentence
from likeness.core.wiki.build.checks import NUMBER_WORDS

CONCEPT = "concept"
POINTERS = word_set("the my our your his her their its this that these those")
DETERMINERS = POINTERS - {"that"} | word_set("a an of")
SAY_NEITHER = word_set("a an no one another first last own other to must will would shall should may can could")
KEPT_TITLES = word_set("mrs miss ms lady st mt")
"""Without these, the name would be someone or something else's."""
REFERENCES = word_set("figure fig table section chapter appendix equation eq page part vol no esq")
VAGUE = word_set(
    """
    first second last next former latter same several various whole great good small large long short young old new
    present common general particular certain different following late early day week month year hour morning evening
    night man men people person number part place manner occasion purpose account sort case fact use end side rest
    order reason matter affair example result problem point shilling pound dollar mile pint
    """
)
LEAST_FOR_A_PHRASE = 3
LEAST_FOR_A_WORD = 6
STANDS_OUT = 10
"""A word is a subject if it is so many times as frequent in one source as in the others."""
FEWEST_TO_COMPARE = 3
LEAST_GENERAL = 0.5
"""Uses of a word for a kind of thing, for each that points at one thing in a story, as "the ship" does."""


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
        if self.tag == CONCEPT:
            return re.compile(rf"(?i)(?<![\w-])(?:{words})s?(?![\w-])")
        return re.compile(rf"(?<![\w-])(?:{words})(?![\w-])")

    def is_named_in(self, text: str) -> bool:
        """England is not named in "New England", nor Read in "Miss Read"."""
        if self.tag == CONCEPT or not self.pattern.search(text):
            return bool(self.pattern.search(text))
        keys = set(map(name_key, self.spellings))
        found = [name for name, _, _ in names_in(text) if self.pattern.search(name)]
        return not found or any(name_key(name) in keys for name in found)


def names_in(text: str) -> Iterator[tuple[str, str, bool]]:
    """Each name without its title, the title, and whether it opens the sentence or a quotation."""
    text, position = MASK.sub(lambda mask: " " * len(mask[0]), re.sub(r"\s", " ", text)), 0
    for token in TOKEN.finditer(text):
        if token.start() < position or text[token.start() - 1 : token.start()].isalnum():
            continue
        if name := name_at(text, token.start()):
            position, parts = name.end, text[name.start : name.end].split()
            titles = 0
            while titles < len(parts) - 1 and parts[titles].lower().rstrip(".") in TITLES - KEPT_TITLES:
                titles += 1
            opens = not re.search(r"[\w,;][\s(—–]*$", text[max(0, name.start - 4) : name.start])
            yield " ".join(parts[titles:]), " ".join(parts[:titles]), opens and not titles


class Background:
    """The words of a wiki's other sources, against which one source stands out."""

    def __init__(self, texts: list[str]) -> None:
        spelled = [Counter(WORD.findall(text)) for text in texts]
        self.sources = len(texts)
        self.spellings = sum(spelled, Counter[str]())
        self.vocabularies = [frozenset(stem(word.lower()) for word in counts) for counts in spelled]
        self._stems = Counter[str]()
        for word, count in self.spellings.items():
            self._stems[stem(word.lower())] += count
        self._length = max(self._stems.total(), 1)

    def excess(self, word: str, uses: int, length: int) -> float:
        """How many times as frequent the word is, in a source of this length, as it is here."""
        return uses / ((self._stems[stem(word.lower())] + 1) * length / self._length)


def named_subjects(sentences: list[Sentence], background: Background) -> list[Subject]:
    """A word that is mostly written in lower case is no name, although it has a capital here and there."""
    written = background.spellings + Counter(word for sentence in sentences for word in WORD.findall(sentence.text))
    inside, titles = Counter[str](), defaultdict[str, Counter[str]](Counter)
    whole = "\n".join(sentence.text for sentence in sentences)
    for sentence in sentences:
        for name, title, opens in names_in(sentence.text):
            is_full_name = " " in name and not written[name.split()[0].lower()]
            inside[name] += not opens or is_full_name or name_key(name) in PLACES
            titles[name].update([title] if title else [])
    proper = (name for name, n in inside.items() if n and (titles[name] or written[name] >= written[name.lower()]))
    names = list(filter(_is_a_name, proper))
    found = []
    for name in names:
        is_covered = f"{name}s" in names or (" " in name and _only_bearer(name.split()[-1], names) == name)
        if not is_covered:
            full = _only_bearer(name, names) or name
            singular = {name.removesuffix("s")}.intersection(names)
            found.append(_named(full, {name, full, *singular}, titles[name] + titles[full], whole))
    return [subject for subject in found if subject.title.lower() not in GIVEN_NAMES - PLACES]


def is_same_bearer(subject: Subject, ours: Iterable[str], theirs: Iterable[str]) -> bool:
    """Whether two sources mean one person by a surname. Dr. Watson is not Joseph Watson unless one of them says so."""
    first, second = (
        {(name, title) for text in texts for name, title, _ in names_in(text) if subject.pattern.search(name)}
        for texts in (ours, theirs)
    )
    full, other_full = ({name for name, _ in forms if " " in name} for forms in (first, second))
    titles, other_titles = ({title for _, title in forms} for forms in (first, second))
    if full & other_full or not first or not second or (subject.tag != "person" and not any(titles | other_titles)):
        return True
    if full and other_full:
        return False
    if full or other_full:
        return "" in (other_titles if full else titles) or bool(titles & other_titles)
    return bool(titles & other_titles) or titles | other_titles <= {"", "Mr."}


def concepts(sentences: list[Sentence], title: str, background: Background) -> list[Subject]:
    """Phrases that recur as the name of a thing, and words that stand out."""
    phrases, nouns, general, particular, every = (Counter[str]() for _ in range(5))
    spelled: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        tokens = ["", *re.findall(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*|\S", sentence.text), ""]
        tokens[1] = tokens[1].lower() if tokens[1].lower() in DETERMINERS else tokens[1]
        every.update(stem(token.lower()) for token in tokens[1:-1] if token.isalpha())
        for words, leader in _noun_phrases(tokens):
            key = " ".join(stem(part) for word in words for part in word.split("-"))
            spelled[key][" ".join(words)] += 1
            (phrases if " " in key else nouns)[key] += leader in DETERMINERS or " " in key
            particular[key] += leader in POINTERS
            general[key] += leader not in POINTERS | SAY_NEITHER
    titled, length = terms(title), every.total()

    def stands_out(key: str) -> bool:
        if background.sources < FEWEST_TO_COMPARE:
            return key in titled
        return background.excess(next(iter(spelled[key])), every[key], length) > STANDS_OUT / (
            2 if key in titled else 1
        )

    keys = [key for key, n in phrases.most_common() if n >= LEAST_FOR_A_PHRASE]
    in_a_phrase = {word for key in keys for word in key.split() if 2 * phrases[key] >= every[word]}
    frequent = (key for key, n in nouns.most_common() if n >= LEAST_FOR_A_WORD and key not in in_a_phrase)
    frequent = (key for key in frequent if key in titled or 2 * nouns[key] >= every[key])
    keys += [key for key in frequent if general[key] >= LEAST_GENERAL * particular[key] and stands_out(key)]
    return [_concept(spelled[key]) for key in keys]


def _noun_phrases(tokens: list[str]) -> Iterator[tuple[list[str], str]]:
    """The one or two content words that end a run of them, and the word before the run, such as "the"."""
    run: list[str] = []
    leader = ""
    for before, token in pairwise(tokens):
        if token.islower() and len(token) > 2 and token not in EMPTY_WORDS and not re.search(r"['’]|ly$|ed$", token):
            leader = leader if run else before
            run.append(token)
            continue
        if run and not _is_vague(run[-1]):
            yield run[-1:], leader
            if len(run) > 1 and not _is_vague(run[-2]) and not run[-2].endswith("s"):
                yield run[-2:], leader
        run = []


def _is_vague(word: str) -> bool:
    plain = word.removesuffix("s")
    return (
        word in VAGUE
        or plain in VAGUE
        or plain in ROLES
        or plain in TITLES
        or any(part in NUMBER_WORDS for part in word.split("-"))
    )


def _concept(spellings: Counter[str]) -> Subject:
    usual = spellings.most_common(1)[0][0]
    return Subject(usual[0].upper() + usual[1:], CONCEPT, frozenset(spellings))


def _is_a_name(name: str) -> bool:
    key = name_key(name)
    return (
        len(key) > 2 and key.split()[0] not in REFERENCES and key not in TITLES and not re.fullmatch(r"[ivxlc]+", key)
    )


def _only_bearer(surname: str, names: list[str]) -> str:
    """The one person whose full name ends so, if the surname also stands alone."""
    if surname not in names or name_key(surname) in PLACES:
        return ""
    full = [name for name in names if name.endswith(f" {surname}") and name_key(name).split()[0] not in KEPT_TITLES]
    return full[0] if len(full) == 1 and name_key(full[0]).split()[0] in GIVEN_NAMES else ""


def _named(name: str, spellings: set[str], titles: Counter[str], text: str) -> Subject:
    key = name_key(name)
    kinds: Iterator[str] = (kind for kind, heads in HEADS.items() if key in heads)
    is_someone = not key.endswith("s") and re.search(rf"(?<!the ){re.escape(name)}[,;] who(?:m|se)?\b", text)
    guess = next(kinds, "person" if is_someone else "name")
    tag = "person" if titles else evident_type(key) or guess
    title = f"{titles.most_common(1)[0][0]} {name}" if titles and " " not in name else name
    return Subject(title, tag, frozenset(spellings))
