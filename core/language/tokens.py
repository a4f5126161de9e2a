"""How text becomes index terms: no case or accents, English stems, and single characters in unspaced scripts."""

import re
import sqlite3
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

from likeness.core.base.text import Span

TOKENIZER = "porter ascii"
"""`fold` has dealt with all but ASCII, so terms do not depend on SQLite's idea of Unicode."""

UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
"""Thai, Lao, Burmese, Khmer, kana, Han, and Hangul, whose particles are joined to the word."""
UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")
OPTIONAL_MARKS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]")
PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"})
NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
TOKEN = re.compile(r"[a-z0-9\x80-\U0010ffff]+")
CACHED_WORDS = 50_000


def fold(text: str) -> str:
    """What is given to FTS5."""
    if text.isascii():
        return text.lower()
    return NOT_ASCII.sub(lambda run: "".join(map(_fold_character, run[0])), unicodedata.normalize("NFKC", text)).lower()


def tokens(text: str) -> list[str]:
    """The words as FTS5 splits them, before stemming."""
    return TOKEN.findall(fold(text))


def token_spans(text: str) -> Iterator[tuple[str, Span]]:
    """Each token, with its place in the text as it was written."""
    if text.isascii():
        yield from ((found[0], found.span()) for found in TOKEN.finditer(text.lower()))
        return
    folded: list[str] = []
    places: list[Span] = []
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or not _leans_back(text[end]):
            folded.append(fold(text[start:end]))
            places += [(start, end)] * len(folded[-1])
            start = end
    for found in TOKEN.finditer("".join(folded)):
        yield found[0], (places[found.start()][0], places[found.end() - 1][1])


def is_unspaced(token: str) -> bool:
    return UNSPACED_CHARACTER.match(token) is not None


class Stemmer:
    """FTS5's own stemmer, for one thread at a time."""

    def __init__(self) -> None:
        self._database = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._database.executescript(
            f"CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='{TOKENIZER}');"
            "CREATE VIRTUAL TABLE stems USING fts5vocab(words, instance);"
        )
        self._known: dict[str, str] = {}

    def stems(self, words: Iterable[str]) -> list[str]:
        """`words` are what `tokens` gives."""
        words = list(words)
        if len(self._known) > CACHED_WORDS:
            self._known.clear()
        if new := list({word for word in words if word not in self._known}):
            self._database.execute("BEGIN")
            self._database.execute("INSERT INTO words VALUES (?)", (" ".join(word[:200] for word in new),))
            rows = self._database.execute("SELECT offset, CAST(term AS BLOB) FROM stems").fetchall()
            self._database.execute("ROLLBACK")
            self._known |= {new[offset]: term.decode(errors="replace") for offset, term in rows}
        return [self._known.get(word, word) for word in words]

    def close(self) -> None:
        self._database.close()


def _leans_back(character: str) -> bool:
    """A combining mark, a half-width voicing mark, or the later part of a decomposed Hangul syllable."""
    return character > "\u02ff" and (
        unicodedata.combining(character) > 0 or character in "\uff9e\uff9f" or "\u1160" <= character <= "\u11ff"
    )


@lru_cache(maxsize=CACHED_WORDS)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    if OPTIONAL_MARKS.match(character):
        return ""
    if category == "So" or (category[0] in "LM" and is_unspaced(character)):
        return f" {character} "
    if category[0] not in "LNM":
        return " "
    bare = OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", character.casefold()))
    return unicodedata.normalize("NFC", bare).translate(PLAIN_LETTERS)
