"""The few sentences of a long passage that bear most on a question."""

from likeness.core.base.progress import Work
from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, excerpt
from likeness.core.wiki.answers.covering import Cover, Words
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.claims import NOTHING

ROOM = 300
"""Characters."""


def gist_of(item: Evidence, cover: Cover, german: bool) -> Work[Cleared]:
    """The best sentence, with those after it and then before it that there is room for. Nothing for a short passage."""
    spans, question = list(sentence_spans(item.text)), cover.question
    if item.kind != "message" or len(item.text) <= ROOM or not spans:
        return NOTHING
    said = [Words(excerpt(item.text, *span), item.speaker, german) for span in spans]
    texts = [text for words in said for text in (words.text, *words.telling)]
    yield from cover.meanings.embed([question.topic, *(need.word for need in question.needs), *texts])
    total = max(1, sum(need.weight for need in question.needs))

    def score(words: Words) -> float:
        covered = sum(need.weight * cover.of(need, words) for need in question.needs) / total
        return covered + cover.meanings.nearest(question.topic, [words.text]) - words.is_asking

    start, end = spans[said.index(max(said, key=score))]
    end = max([end, *(stop for _, stop in spans if stop - start <= ROOM * 2 // 3)])
    start = min([start, *(first for first, _ in spans if end - first <= ROOM)])
    return excerpt(item.text, start, end)
