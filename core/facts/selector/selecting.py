"""Turn messages into facts with no language model: each fact is a quote, with what it answers."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.facts.fact import Cited, Fact, Name, NameType, Statement, cited, fact_of, voice_of
from likeness.core.facts.kinds import KINDS, MENTION
from likeness.core.facts.passages import is_first_hand, spots_of, unit_of
from likeness.core.facts.selector.judging import LEAST_KEPT, Judgement, open_judge
from likeness.core.facts.selector.lines import Said
from likeness.core.facts.selector.ties import REACH, Mention, chat_ties, mentions_in, statements_of
from likeness.core.language.dates import day_of, days_between, find_dates
from likeness.core.language.sentences import is_question, sentence_spans
from likeness.core.language.terms import MASK, length_in_words, terms
from likeness.core.language.words import is_english
from likeness.core.privacy.cleared import excerpt

CHARACTERS_A_STEP = 25_000
SHORT_REPLY = 6
SHORT_ANSWER = 14
"""Words. A reply is shown with the line before it; an answer, only if that line is a question."""
LONGEST_CONTEXT = 140
STALE_NEWS_DAYS = 270
"""A change is news. Told in March, "last day 26th april" is next month, and not eleven months ago."""
NAME_TYPES: dict[str, NameType] = {
    "person": "person",
    "animal": "pet",
    "place": "place",
    "org": "organisation",
    "title": "title",
    "job": "job",
    "interest": "interest",
    "concept": "concept",
}


def reader_for(texts: Iterable[str]) -> str:
    return "english" if is_english(texts) else "multilingual"


def judged(said: Sequence[Said], settings: Settings, progress: Progress, reader: str = "") -> Work[list[Judgement]]:
    """Without a `reader`, each step is read in its own language. Raises `ModelUnavailable`."""
    found: list[Judgement] = []
    ends = list(accumulate(len(line.line.text) + 20 for line in said))
    while (start := len(found)) < len(said):
        stop = max(start + 1, bisect(ends, ends[start] + CHARACTERS_A_STEP))
        first, lines = max(0, start - REACH), [line.line for line in said[max(0, start - REACH) : stop + 1]]
        judge = yield from open_judge(reader or reader_for(line.text for line in lines), settings)
        yield progress
        found += judge.judge(lines)[start - first : stop - first]
    return found


def facts_of(dataset: Dataset, said: Sequence[Said], judgements: Sequence[Judgement]) -> Iterator[Fact]:
    """Of the fresh lines of one conversation. Other speakers' lines count for their relations and events."""
    mentions = [list(mentions_in(row, *pair)) for row, pair in enumerate(zip(said, judgements, strict=True))]
    statements: dict[int, list[Statement]] = defaultdict(list)
    for row, statement in statements_of(said, [mention for own in mentions for mention in own]):
        statements[row].append(statement)
    for row, statement in chat_ties(said):
        yield fact_of(dataset, statement, unit_of(dataset, said[row].passage))
    for row, (line, judgement) in enumerate(zip(said, judgements, strict=True)):
        quote, message = excerpt(line.line.text, *judgement.span), line.message
        is_wanted = message.is_persona or judgement.kind == "event"
        is_kept = is_wanted and judgement.keep >= LEAST_KEPT and is_first_hand(message) and bool(terms(quote))
        if line.fresh and (is_kept or statements[row]):
            fact = Fact(
                id=dataset.keyed_hash("fact", message.id, MASK.sub("", quote))[:12],
                subject=voice_of(message),
                kind=MENTION,
                citations=(cited(message, quote),),
                spots=tuple(spots_of(dataset, message, quote)),
                statements=tuple(statements[row]),
                reading=unit_of(dataset, line.passage),
            )
            yield _filled(fact, line, judgement, mentions[row], _context(said, row, quote)) if is_kept else fact


def _filled(
    fact: Fact, said: Said, judgement: Judgement, mentions: Sequence[Mention], context: tuple[Cited, ...]
) -> Fact:
    kind = judgement.kind
    changes, quote = kind in KINDS and KINDS[kind].changes, fact.citations[0].quote
    # Long prose has a doubtful sentence in every paragraph, so it is held to more.
    is_prose = said.message.is_document
    is_change = changes and judgement.is_change
    is_dated = is_change or kind in ("event", "plan")
    dates = find_dates(quote, day_of(fact.told), future=kind == "plan") if is_dated else []
    if is_change and dates and (days_between(dates[0].when.iso, fact.told) or 0) > STALE_NEWS_DAYS:
        dates = find_dates(quote, day_of(fact.told), future=True) or dates
    names = (m for m in mentions if m.marked.kind in NAME_TYPES and m.text in quote)
    names = (m for m in names if m.marked.kind not in ("job", "interest") or not m.is_denied)
    details = {
        "kind": kind,
        "context": context,
        "names": tuple(dict.fromkeys(Name(text=m.text, type=NAME_TYPES[m.marked.kind]) for m in names)),
        "since": dates[0].when.iso if dates else None,
        "precision": dates[0].when.precision if dates else None,
        "is_over": changes and judgement.is_over,
        "is_change": is_change,
        "importance": round(importance_of(judgement) * (judgement.kind_share**0.5 if is_prose else 1), 3),
        "confidence": round(min(0.9, judgement.keep * judgement.kind_share), 2),
    }
    return fact.model_copy(update=details)


def importance_of(judgement: Judgement) -> float:
    return (0.7 * judgement.keep + 0.3 * judgement.key) * (1 - judgement.unreal)


def _context(said: Sequence[Said], row: int, quote: str) -> tuple[Cited, ...]:
    line, length = said[row], length_in_words(quote)
    if not row or line.line.opens or length > SHORT_ANSWER or said[row - 1].message.id == line.message.id:
        return ()
    before = said[row - 1]
    text = before.line.text
    spans = list(sentence_spans(text))
    asked = [span for span in spans if is_question(text[slice(*span)]) and before.line.speaker != line.line.speaker]
    shown = excerpt(text, *(asked[-1] if asked else (0, len(text))))
    is_needed = bool(asked) or (length <= SHORT_REPLY and length_in_words(shown) > 2)
    return (cited(before.message, shown),) if is_needed and len(shown) <= LONGEST_CONTEXT else ()
