"""Take a question apart: who it is about, when, which words must be there, and what is left to match."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from likeness.core.base.errors import BadInput
from likeness.core.base.text import Span, one_line
from likeness.core.language.en.questions import ASKS_WHEN, OPENS_A_QUESTION
from likeness.core.language.lists import word_list
from likeness.core.language.question_words import GERMAN, ONLY_GERMAN
from likeness.core.language.tokens import is_unspaced, token_spans, tokens
from likeness.core.language.words import STOP_WORDS, is_english
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.search.dates import Period, periods_in
from likeness.core.search.spelling import slips

LONGEST_QUERY = 10_000
MOST_TERMS = 40
SHORTEST_NICKNAME = 3
QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')
POSSESSIVE = re.compile(r"['’`]s\b|(?<=s)['’`](?!\w)")
IGNORED = frozenset(part for word in STOP_WORDS for part in tokens(word)) - {"won", "don", "haven", "let"}
FRAMING = word_list("framing")
"""Words that frame a question and are no part of what it is about."""
GERMAN_FRAMING = frozenset(part for word in (*GERMAN, "macht") for part in tokens(word))
OWN = frozenset(["i", "my", "me"])
Term = tuple[str, ...]
"""One word, or two characters of a script that has no spaces."""


@dataclass(frozen=True)
class Query:
    """`topic` is the text without speakers' names, which would draw its vector to messages that greet them.

    `asked` is the topic as it would be put to them in a chat: "Where do you live?".
    """

    text: Cleared
    topic: Cleared
    asked: Cleared
    terms: list[Term]
    phrases: list[Term] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    first_named: list[str] = field(default_factory=list)
    names: list[Term] = field(default_factory=list)
    periods: list[Period] = field(default_factory=list)
    about_persona: bool = False
    asks_when: bool = False
    is_question: bool = False


class Names:
    """The speakers that a word may stand for: by a part of their name, an alias, a short form or a slip."""

    def __init__(self, aliases: Mapping[str, set[str]]) -> None:
        self._speakers: dict[Term, set[str]] = {}
        for speaker, others in aliases.items():
            for name in (speaker, *others):
                parts = tokens(name)
                singles = [(part,) for part in parts if len(part) > 2 and part.isalpha() and part not in IGNORED]
                for key in {tuple(parts), *singles} - {(), ("me",)}:
                    self._speakers.setdefault(key, set()).add(speaker)
        self._longest = min(6, max(map(len, self._speakers), default=0))

    def at(self, words: Sequence[str], *, capital: bool) -> tuple[int, set[str]]:
        """How many of the first words are a name, and whose."""
        for size in range(min(self._longest, len(words)), 0, -1):
            if (speakers := self._speakers.get(tuple(words[:size]))) and (
                size > 1 or capital or words[0] not in IGNORED
            ):
                return size, speakers
        if not capital or len(words[0]) < SHORTEST_NICKNAME or words[0] in IGNORED:
            return 0, set()
        near = slips(words[0], every=False)
        similar = [key for key in self._speakers if len(key) == 1 and (key[0].startswith(words[0]) or key[0] in near)]
        return (1, self._speakers[similar[0]]) if len(similar) == 1 else (0, set())


def aliases_of(catalog: Catalog) -> dict[str, set[str]]:
    """Every speaker, with their other names."""
    from likeness.core.graph.aliases import speaker_aliases

    known, own = speaker_aliases(catalog), {str(catalog.persona_name)}
    return {
        speaker.name: known.get(speaker.name, set()) | (own if speaker.is_persona else set())
        for speaker in catalog.speakers()
    }


def without_names(text: Cleared, names: Names) -> Cleared:
    return _without(text, _speakers_in(text, list(token_spans(text)), names, [])[1])


def check_length(text: str) -> None:
    if len(text) > LONGEST_QUERY:
        raise BadInput(f"A query may have {LONGEST_QUERY:,} characters at most.", hint="Search for a part of it.")


def parse(text: Cleared, names: Names, years: range = range(0), today: date | None = None) -> Query:
    """Quotation marks make an exact phrase, unless they are part of a question. Nothing else is syntax."""
    quotes = list(QUOTED.finditer(text))
    located = list(token_spans(text))
    speakers, named = _speakers_in(text, located, names, [quote.span() for quote in quotes])
    periods, dated = periods_in(text, years, today or date.today())
    words = [word for word, _ in located]
    rest = [word for word, (start, _) in located if not any(first <= start < last for first, last in named)]
    name_terms = [term for start, end in named for term in _terms(tokens(text[start:end]))]
    undated = [word for word, (start, _) in located if not any(first <= start < last for first, last in named + dated)]
    numbers = [word for word in rest if len(word) == 4 and word.isdigit()]
    framing = GERMAN_FRAMING if _is_german(text) else FRAMING
    telling = _terms([word for word in undated if word not in framing])
    terms = list(dict.fromkeys(telling + _terms(numbers))) if telling else _terms(rest)
    is_question = text.rstrip().endswith(("?", "？"))
    is_english_question = OPENS_A_QUESTION.match(text) is not None and is_english([text])
    dropped = sorted(named + dated) if telling else named
    topic = _without(text, dropped) if terms else text
    return Query(
        text=text,
        topic=topic,
        asked=_without(text, dropped, addressed=named) if terms and is_english_question else topic,
        terms=(terms or name_terms or [(word,) for word in dict.fromkeys(words)])[:MOST_TERMS],
        phrases=[] if is_question else [phrase for quote in quotes if (phrase := tuple(tokens(quote[1])))],
        speakers=sorted(set().union(*speakers)) if terms else [],
        first_named=sorted(speakers[0]) if terms and speakers else [],
        names=name_terms[:MOST_TERMS] if terms else [],
        periods=periods,
        about_persona=not speakers and not OWN.isdisjoint(words),
        asks_when=ASKS_WHEN.search(text) is not None,
        is_question=is_question or is_english_question,
    )


def _is_german(text: str) -> bool:
    """Few words are too little for a classifier. A question opens with a small word, and has one that English lacks."""
    said = re.findall(r"\w+", text)
    return bool(said) and said[0].lower() in GERMAN and not ONLY_GERMAN.isdisjoint([said[0].lower(), *said[1:]])


def _speakers_in(
    text: str, located: list[tuple[str, Span]], names: Names, quoted: list[Span]
) -> tuple[list[set[str]], list[Span]]:
    speakers: list[set[str]] = []
    spans: list[Span] = []
    words, n = [word for word, _ in located], 0
    while n < len(words):
        start = located[n][1][0]
        size, found = names.at(words[n : n + 6], capital=text[start].isupper() and n > 0)
        if size and not any(first <= start < last for first, last in quoted):
            end = located[n + size - 1][1][1]
            spans.append((start, ending.end() if (ending := POSSESSIVE.match(text, end)) else end))
            speakers.append(found)
        n += max(1, size)
    return speakers, spans


def _terms(words: list[str]) -> list[Term]:
    terms: list[Term] = []
    for previous, word, following in zip(["", *words], words, [*words[1:], ""], strict=False):
        # A Han character means something alone. A letter of the other unspaced scripts counts only in pairs.
        is_paired = is_unspaced(word) and (is_unspaced(previous) or is_unspaced(following))
        if word not in IGNORED and (not is_paired or "CJK" in unicodedata.name(word[0], "")):
            terms.append((word,))
        if is_unspaced(word) and is_unspaced(following):
            terms.append((word, following))
    return list(dict.fromkeys(terms))


def _without(text: Cleared, spans: list[Span], addressed: Sequence[Span] = ()) -> Cleared:
    """Those of the spans that are `addressed` become "you" or "your"."""
    kept, position = [], 0
    for start, end in spans:
        kept.append(excerpt(text, position, start))
        if (start, end) in addressed:
            kept.append(compose("your" if POSSESSIVE.search(text[start:end]) else "you"))
        position = end
    kept.append(excerpt(text, position, len(text)))
    return join("", kept) if one_line("".join(kept)) else text
