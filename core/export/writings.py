"""Posts and notes answer nobody, so each passage is given a question that fits it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain, islice

from likeness.core.base.text import one_line
from likeness.core.export.pairs import RULE, Pair, pair_id
from likeness.core.export.repeats import is_pasted, own_part
from likeness.core.export.rewriting import question_prompt
from likeness.core.export.wording.answers import OF_THE_MOMENT, leans_on_context, month_of, starts_mid_scene
from likeness.core.export.wording.questions import LONG_ANSWER, Asker, Setting, question_in_title
from likeness.core.language.sentences import paragraph_spans, sentence_spans, sentences
from likeness.core.language.terms import length_in_words
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki import markup
from likeness.core.wiki.build.quoting import DANGLING
from likeness.core.wiki.build.topics import topic_of

LONGEST_PASSAGE = 1_600
"""Characters. With its question, a passage stays under the 2,048 at which the trainer cuts."""
LONGEST_SENTENCE = 1_850
FEWEST_WORDS = 6
SKIPPED_SENTENCES = 6
TITLED_SHARE = 0.25
"""The first paragraph of a long chapter is no answer to its title."""
HEADING = re.compile(r"#{1,6} +(.+)\n?")
JOINED = re.compile(r"(?:But|And|Yet|So|For|Nor|Or|The)\b")
"""In the middle of a paragraph, such a sentence builds on the one before."""
CROSS_REFERENCE = re.compile(
    r"(?i)\b(?:(?:above|before)[ -]mentioned|(?:mentioned|shown|described|see) (?:above|below|earlier)|more presently"
    r"|(?:preceding|following|next|last) (?:pages?|chapter|section)"
    r"|the following,|refer you to|I (?:shall|will) (?:now )?(?:tell|give) you|this (?:narrative|chapter))\b"
)
FENCED = re.compile(r"(?ms)^(```|~~~).*?(?:^\1|\Z)")

AskModel = Callable[[Prompt], tuple[str, str] | None]
"""Gives the question, and the name of the model that wrote it."""


class Writings:
    """`ask_model` is tried for the passages that rules have no question for."""

    def __init__(self, catalog: Catalog, dropped: Counter[str], ask_model: AskModel | None = None) -> None:
        self._ask_model = ask_model
        self._catalog = catalog
        self._dropped = dropped
        self._asker = Asker()

    def pairs(self, message: ClearedMessage) -> Iterator[Pair]:
        if message.metadata.get("is_reply") or message.metadata.get("reply_to"):
            self._dropped["reply to something that is not here"] += 1
            return
        self._asker.learn_names(message.content)
        for heading, title, passage in self._passages(message):
            question, said = self._by_rule(message, passage, heading, title)
            answer, author = self._catalog.gate.clear(said), RULE
            if not question and self._ask_model and _stands_alone(said):
                question, author = self._ask_model(question_prompt(answer, (message.id,))) or (None, RULE)
            if not question:
                self._dropped["writing with no fitting question"] += 1
                continue
            yield Pair(
                id=pair_id(self._catalog.dataset, "writing", message.conversation_id, passage),
                kind="writing",
                question=self._catalog.gate.clear(question),
                answer=answer,
                question_by=author,
                topic=topic_of(passage),
                time=message.timestamp or "",
                message_ids=(message.id,),
            )

    def _by_rule(self, message: ClearedMessage, passage: str, heading: str, title: str) -> tuple[str | None, str]:
        """The question, and the passage from the sentence on that answers it and needs nothing before it."""
        is_dated = not message.is_document and bool(OF_THE_MOMENT.search(passage))
        setting = Setting("" if message.is_document else month_of(message.timestamp), is_dated)
        if question := self._asker.first_free(question_in_title(heading), passage):
            return question, passage
        whole, passage = passage, _without_loose_end(_before_cross_reference(passage))
        later = [passage[start:] for start, _ in islice(sentence_spans(passage), 1, 1 + SKIPPED_SENTENCES)]
        starts = [passage, *(said for said in later if length_in_words(said) >= LONG_ANSWER and not JOINED.match(said))]
        clear = [said for said in starts if _stands_alone(said)]
        for said in clear:
            offered = self._asker.questions(said, setting)
            if said is passage:
                offered = chain(offered, self._asker.passage_questions(said, title))
            if question := self._asker.first_free(offered, said):
                return question, said
        return None, next(iter(clear), whole)

    def _passages(self, message: ClearedMessage) -> Iterator[tuple[str, str, str]]:
        """Each with the heading that it opens, if any, and with that as its title if it is much of the section."""
        if not message.is_document:
            text = own_part(message.content)
            if length_in_words(text) >= FEWEST_WORDS and not is_pasted(text):
                yield "", "", text
            return
        for title, paragraphs in _sections(FENCED.sub("", message.content), message.title):
            length = sum(map(len, paragraphs))
            for number, passage in enumerate(_grouped(paragraphs)):
                heading = "" if number else title
                if len(passage) > LONGEST_SENTENCE:
                    self._dropped["sentence too long to train on"] += 1
                elif length_in_words(passage) >= FEWEST_WORDS:
                    yield heading, heading if len(passage) >= TITLED_SHARE * length else "", passage


def _stands_alone(text: str) -> bool:
    """Text that starts inside a quotation would make someone else's "I" the persona's."""
    starts_in_speech = re.match("[^“]*”", text) or text.count('"') % 2
    if starts_in_speech or length_in_words(text) < FEWEST_WORDS:
        return False
    if length_in_words(text) < LONG_ANSWER:
        return not leans_on_context(text[: next(sentence_spans(text), (0, 0))[1]])
    return not (leans_on_context(text) or starts_mid_scene(text))


def _before_cross_reference(passage: str) -> str:
    """Up to the first sentence that sends the reader to another part of the document, if a passage is left."""
    for start, end in sentence_spans(passage):
        if CROSS_REFERENCE.search(passage, start, end):
            return passage[:start].rstrip() if length_in_words(passage[:start]) >= LONG_ANSWER else ""
    return passage


def _without_loose_end(passage: str) -> str:
    """A long passage may have taken in a caption, or the first half of a sentence that a quotation interrupts."""
    body, _, last = passage.rpartition("\n\n")
    is_loose = length_in_words(last) < FEWEST_WORDS or last.rstrip('"”').endswith((",", ";", ":"))
    if not is_loose or length_in_words(body) < LONG_ANSWER or "\n" in last:
        return passage
    return body[: list(sentence_spans(body))[-1][0]].rstrip() if body.endswith(":") else body


def _sections(text: str, title: str) -> Iterator[tuple[str, list[str]]]:
    paragraphs: list[str] = []
    for start, end in paragraph_spans(text):
        paragraph = text[start:end]
        if heading := HEADING.match(paragraph):
            yield title, paragraphs
            title, paragraphs, paragraph = markup.plain(heading[1]), [], paragraph[heading.end() :]
        paragraph = own_part(paragraph)
        if paragraph and not paragraph.startswith("|") and not is_pasted(paragraph, may_be_long=True):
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
