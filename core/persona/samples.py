"""Questions with the persona's real answers: the few that show a voice, and those that are held out for a test."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import TypeVar

from pydantic import BaseModel, Field

from likeness.core.export.pairs import PERSON, Pair, Thread
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.language.terms import LINK, MASK, length_in_words
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog

Item = TypeVar("Item")
MOST_SAMPLES = 30
TELLING = range(8, 150)
"""Words in an answer: enough to show a voice, and few enough for a prompt."""
LONGEST_TEXT = 20_000


class Sample(BaseModel, str_strip_whitespace=True):
    """`message_ids` leaves out documents, of which an answer is only one passage."""

    question: str = Field(min_length=1, max_length=LONGEST_TEXT)
    answer: str = Field(min_length=1, max_length=LONGEST_TEXT)
    source: str | None = ""
    message_ids: list[str] = []


def as_samples(catalog: Catalog, pairs: Sequence[Pair], pseudonyms: Pseudonyms) -> list[Sample]:
    messages = catalog.by_id({message_id for pair in pairs for message_id in pair.message_ids})
    samples = []
    for pair in pairs:
        cited = [messages[message_id] for message_id in pair.message_ids if message_id in messages]
        source = pseudonyms.label(cited[-1].source_file or cited[-1].source) if cited else "wiki"
        ids = [message.id for message in cited if not message.is_document]
        question, answer = pair.question[:LONGEST_TEXT], pair.answer[:LONGEST_TEXT]
        samples.append(Sample(question=question, answer=answer, source=source, message_ids=ids))
    return samples


def showing_voice(threads: Iterable[Thread], most: int = MOST_SAMPLES) -> list[Pair]:
    """Unchanged words only, over as many topics as there are. A real reply has none, and its month stands in."""
    by_topic: dict[str, list[tuple[float, str, Pair]]] = defaultdict(list)
    for pair in chain.from_iterable(threads):
        if pair.answer_by == PERSON and not MASK.search(pair.answer) and not LINK.search(pair.answer):
            best = by_topic[pair.topic or pair.time[:7]]
            if all(pair.answer != answer for _, answer, _ in best):
                best[:] = sorted([*best, (-_worth(pair), pair.answer, pair)], key=lambda kept: kept[:2])[:most]
    rounds = zip_longest(*(by_topic[topic] for topic in sorted(by_topic)))
    ranked = [kept for round_ in rounds for kept in sorted(filter(None, round_), key=lambda kept: kept[:2])]
    return [pair for _, _, pair in ranked[:most]]


def spread(items: Sequence[Item], most: int) -> list[Item]:
    """Evenly from the first to the last."""
    return list(items) if len(items) <= most else [items[n * len(items) // most] for n in range(most)]


def _worth(pair: Pair) -> float:
    return (
        3 * (length_in_words(pair.answer) in TELLING)
        + 2 * (pair.question_by == PERSON)
        + pair.question.rstrip().endswith("?")
        + (not {"i", "my", "i'm", "i've"}.isdisjoint(words(pair.answer)))
        - len(pair.question) / 400
        - abs(length_in_words(pair.answer) - 40) / 200
    )
