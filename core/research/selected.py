"""A source's sentences as the selector judges them: what each is worth, and the names and concepts in it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.passages import Passage, flat, passages
from likeness.core.facts.selector.judging import Judgement, Marked
from likeness.core.facts.selector.lines import Said, lines_of
from likeness.core.facts.selector.reading import EncoderUnavailable
from likeness.core.facts.selector.selecting import importance_of, judged, reader_for
from likeness.core.language.sentences import is_question
from likeness.core.language.terms import length_in_words, overlap, terms
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt, join

SHORTEST, WHOLE, COMFORTABLE = 6, 12, 40
"""Words. A shorter sentence seldom stands alone, and a longer one is hard to read as a quote."""
LONGEST_QUOTE = 600
TOO_ALIKE = 0.5
LINE_END = re.compile(r"(?m)^.{0,39}\n|\n(?=[ \t]*(?:[-*+•]|\d+[.)])\s)")
"""In a document, a full line runs on into the next, unless that is a list item."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """`worth` only ranks the sentences of one source. It is 0 for one that cannot be quoted."""

    paragraph: ClearedMessage
    text: Cleared
    worth: float
    marked: Sequence[Marked]

    @property
    def is_whole(self) -> bool:
        """Not a question, a caption or a piece of a sentence."""
        text = self.text
        is_cut = text.count("“") != text.count("”") or text.count('"') % 2 or text.count("(") != text.count(")")
        is_open = text[:1].islower() or text[-1:].isalnum() or text.endswith((":", ",", ";"))
        return bool(self.worth) and length_in_words(text) >= SHORTEST and not (is_cut or is_open or is_question(text))


def prose(paragraphs: Iterable[ClearedMessage]) -> Iterator[Passage]:
    """Without code that runs over several paragraphs."""
    in_code = False
    for paragraph in paragraphs:
        was_in_code = in_code
        in_code ^= len(re.findall(r"(?m)^\s*(?:```|~~~)", paragraph.content)) % 2 == 1
        if not was_in_code:
            yield from passages(paragraph)


def lines_in(paragraphs: Iterable[ClearedMessage]) -> Iterator[Said]:
    return lines_of((), (replace(passage.message, content=_unwrapped(passage.text)) for passage in prose(paragraphs)))


def sentences_of(lines: Sequence[Said], source: Sequence[Said], settings: Settings) -> Work[list[Sentence]]:
    """A few lines can look foreign by chance, so the whole `source` chooses the encoder."""
    reader = reader_for(said.line.text for said in source)
    try:
        judgements = yield from judged(lines, settings, Progress("Reading"), reader)
    except ModelUnavailable as error:
        raise EncoderUnavailable(
            f"{error.message[:-1]}, and a source cannot be read without it.", hint="Check the connection."
        ) from error
    return [
        Sentence(said.message, said.line.text, _worth(said.line.text, judgement), judgement.marked)
        for said, judgement in zip(lines, judgements, strict=True)
    ]


def best(sentences: Sequence[Sentence], wanted: int, taken: Sequence[Sentence] = ()) -> list[Sentence]:
    """In their own order, and none that repeats another or one that is `taken`."""
    chosen: list[Sentence] = []
    for sentence in sorted(sentences, key=lambda sentence: -sentence.worth):
        if len(chosen) == wanted or not sentence.worth:
            break
        if all(overlap(terms(sentence.text), terms(other.text)) < TOO_ALIKE for other in (*taken, *chosen)):
            chosen.append(sentence)
    return sorted(chosen, key=sentences.index)


def _worth(text: str, judgement: Judgement) -> float:
    if len(text) > LONGEST_QUOTE or not terms(text):
        return 0
    length = length_in_words(text)
    return (importance_of(judgement) + 0.01) * min(1, length / WHOLE, COMFORTABLE / length)


def _unwrapped(text: Cleared) -> Cleared:
    cuts = [0, *(end.end() for end in LINE_END.finditer(text)), len(text)]
    return join("\n", (flat(excerpt(text, *span)) for span in pairwise(cuts)))
