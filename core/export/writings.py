"""Posts and notes answer nobody, so each passage is given a question that fits it, or makes no pair."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from likeness.core.base.text import one_line
from likeness.core.export.knowledge import Answer
from likeness.core.export.pairs import Pair, pair_id
from likeness.core.export.phrasebook import PHRASEBOOKS
from likeness.core.export.repeats import is_pasted, own_part
from likeness.core.export.rewriting import Item, Worded
from likeness.core.facts.passages import passages, unit_of
from likeness.core.facts.store import Store
from likeness.core.language.en.pointing import DANGLING
from likeness.core.language.languages import language_of
from likeness.core.language.sentences import is_question, paragraph_spans, sentence_spans, sentences
from likeness.core.language.terms import length_in_words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.screen import WITHHELD
from likeness.core.wiki import markup

LONGEST_PASSAGE = 1_600
"""Characters. With its question, a passage stays under the 2,048 at which the trainer cuts."""
LONGEST_SENTENCE = 1_850
FEWEST_WORDS = 6
TITLED_SHARE = 0.25
"""The first paragraph of a long chapter is no answer to its title."""
TOPIC = "Writings"
HEADING = re.compile(r"#{1,6} +(.+)\n?")
FENCED = re.compile(r"(?ms)^(```|~~~).*?(?:^\1|\Z)")
NO_TITLE = re.compile(r"(?i)[\W\d_]*(?:(?:chapter|part|untitled|notes?)\b[\W\divxlc]*)?")
"""A date or a number says nothing of what follows."""
HOW_I = re.compile(r"(?i)(how|why|what|where) I (?!\w+ed\b)(\w+)")


@dataclass
class Questions:
    """What passages can be asked by: the pairs of the facts found in each message, and what a model wrote."""

    found: Mapping[str, Sequence[tuple[str, Pair]]] = field(default_factory=dict)
    worded: Mapping[str, Sequence[Worded]] = field(default_factory=dict)


def found_in_messages(answers: Iterable[Answer], pairs: Iterable[Pair]) -> dict[str, list[tuple[str, Pair]]]:
    """By message: the quote and the pair of each fact that was read in it with confidence."""
    quoted = {a.claim.id: a.fact.citations[0] for a in answers if a.fact.citations and a.is_sure and not a.relation}
    found: dict[str, list[tuple[str, Pair]]] = defaultdict(list)
    for pair in pairs:
        if len(pair.claim_ids) == 1 and (cited := quoted.get(pair.claim_ids[0])) and cited.quote:
            found[cited.message_id].append((markup.plain(one_line(cited.quote)), pair))
    return dict(found)


class Writings:
    def __init__(self, catalog: Catalog, dropped: Counter[str], questions: Questions | None = None) -> None:
        self._catalog = catalog
        self._dropped = dropped
        self._questions = questions or Questions()

    def pairs(self, message: ClearedMessage) -> Iterator[Pair]:
        for title, passage in self._passages(message):
            pair = Pair(
                id=self._id(message, passage),
                kind="writing",
                question=self._catalog.gate.clear(_asked_by_title(title, passage)),
                answer=self._catalog.gate.clear(passage),
                topic=TOPIC,
                time=message.timestamp or "",
                message_ids=(message.id,),
            )
            if (worded := self._questions.worded.get(pair.id)) is not None:
                self._dropped["declined by the model"] += not worded
                yield from (replace(pair, question=own.question, question_by=own.author) for own in worded[:1])
            elif asked := pair if pair.question else self._by_fact(pair):
                yield asked
            else:
                self._dropped["writing with no fitting question"] += 1

    def items(self, messages: Iterable[ClearedMessage]) -> Iterator[Item]:
        """The passages to show a model. What a strong one has read is asked by the facts that it found there."""
        dataset = self._catalog.dataset
        read = Store(dataset).model_progress().read
        for message in messages:
            if all(unit_of(dataset, passage) in read for passage in passages(message)):
                continue
            for _, passage in self._passages(message):
                if _stands_alone(passage):
                    text = self._catalog.gate.clear(passage)
                    yield Item(self._id(message, passage), TOPIC, text, text, (message.id,), is_final=True)

    def _id(self, message: ClearedMessage, passage: str) -> str:
        return pair_id(self._catalog.dataset, "writing", message.conversation_id, passage)

    def _by_fact(self, pair: Pair) -> Pair | None:
        """The passage from the sentence on that tells the fact, under that fact's question."""
        for quote, told in self._questions.found.get(pair.message_ids[0], ()):
            if (place := pair.answer.find(quote)) >= 0:
                start = max((start for start, _ in sentence_spans(pair.answer) if start <= place), default=0)
                if _stands_alone(said := pair.answer[start:]):
                    asked = replace(pair, question=told.question, question_by=told.question_by, topic=told.topic)
                    return replace(asked, answer=self._catalog.gate.clear(said), claim_ids=told.claim_ids)
        return None

    def _passages(self, message: ClearedMessage) -> Iterator[tuple[str, str]]:
        """Each with the heading that it opens, if it is much of that section."""
        if message.metadata.get("is_reply") or message.metadata.get("reply_to"):
            self._dropped["reply to something that is not here"] += 1
            return
        if not message.is_document:
            text = own_part(message.content)
            if length_in_words(text) >= FEWEST_WORDS and not is_pasted(text):
                yield "", text
            return
        for title, paragraphs in _sections(FENCED.sub("", message.content), message.title):
            length = sum(map(len, paragraphs))
            for number, passage in enumerate(_grouped(paragraphs)):
                if len(passage) > LONGEST_SENTENCE:
                    self._dropped["sentence too long to train on"] += 1
                elif length_in_words(passage) >= FEWEST_WORDS:
                    yield title if not number and len(passage) >= TITLED_SHARE * length else "", passage


def _asked_by_title(title: str, passage: str) -> str:
    if asked := HOW_I.fullmatch(title):
        return f"{asked[1].capitalize()} do you {asked[2].lower()}?"
    if NO_TITLE.fullmatch(title):
        return ""
    return title if is_question(title) else PHRASEBOOKS[language_of([passage])].ask_by_title.format(title=title)


def _stands_alone(text: str) -> bool:
    """Text that starts inside a quotation would make someone else's "I" the persona's."""
    starts_in_speech = re.match("[^“]*”", text) or text.count('"') % 2
    return not (starts_in_speech or DANGLING.match(text) or length_in_words(text) < FEWEST_WORDS)


def _sections(text: str, title: str) -> Iterator[tuple[str, list[str]]]:
    paragraphs: list[str] = []
    for start, end in paragraph_spans(text):
        paragraph = text[start:end]
        if heading := HEADING.match(paragraph):
            yield title, paragraphs
            title, paragraphs, paragraph = markup.plain(heading[1]), [], paragraph[heading.end() :]
        paragraph = own_part(paragraph)
        if (
            paragraph not in ("", WITHHELD)
            and not paragraph.startswith("|")
            and not is_pasted(paragraph, may_be_long=True)
        ):
            is_list = bool(re.match(r"\s*(?:[-*+]|\d+[.)]) ", paragraph))
            lines = paragraph.splitlines() if is_list else [one_line(paragraph)]
            paragraphs.append("\n".join(filter(None, map(markup.plain, lines))))
    yield title, paragraphs


def _grouped(paragraphs: list[str]) -> Iterator[str]:
    """A paragraph that is short, or leans on the one before, stays with it. A long one is cut between sentences."""
    held = ""
    for piece in chain.from_iterable(map(_pieces, paragraphs)):
        belongs = DANGLING.match(piece) or held.endswith(":") or min(len(held), len(piece)) < 120
        if held and belongs and len(held) + len(piece) <= LONGEST_PASSAGE:
            held += "\n\n" + piece
        else:
            yield from [held] * bool(held)
            held = piece
    yield from [held] * bool(held)


def _pieces(paragraph: str) -> Iterator[str]:
    held = ""
    for sentence in sentences(paragraph) if len(paragraph) > LONGEST_PASSAGE else [paragraph]:
        is_full = len(held) + len(sentence) > LONGEST_PASSAGE
        if held and (is_full or (len(held) > LONGEST_PASSAGE / 2 and not DANGLING.match(sentence))):
            yield held
            held = ""
        held = f"{held} {sentence}".lstrip()
    yield held
