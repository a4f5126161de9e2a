"""File an answer in the wiki: under its question on a persona's `answers` page, or as a page of a research wiki."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

from likeness.core.base.errors import BadInput
from likeness.core.base.text import shorten
from likeness.core.facts.fact import RULE
from likeness.core.language.terms import terms
from likeness.core.privacy.catalog import Catalog
from likeness.core.wiki import answer_pages
from likeness.core.wiki.answer_pages import Point
from likeness.core.wiki.answers.asking import Answer
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.changes import PageSpec, Proposal, apply, plan
from likeness.core.wiki.claims import Citation, cite
from likeness.core.wiki.wiki import Wiki

ANSWERS = "answers"
LONGEST_TITLE = 100
LONGEST_FILED_QUOTE = 400


class Form(StrEnum):
    page = "page"
    table = "table"
    slides = "slides"


def check_form(wiki: Wiki, form: Form) -> None:
    if wiki.layout.is_persona and form != Form.page:
        raise BadInput("Tables and slides are filed only in a research wiki.", hint="Use --file page.")


def file_answer(wiki: Wiki, answer: Answer, form: Form = Form.page) -> str:
    """Returns the page's name, or nothing if the answer has no line to file. It can be undone like a build."""
    check_form(wiki, form)
    points, author = list(_points(wiki, answer)), answer.author if answer.sentences else RULE
    related: list[str] = [page for page in dict.fromkeys(item.page for item in answer.cited.values()) if page]
    if not points:
        return ""
    if not wiki.layout.is_persona:
        return answer_pages.file_answer(wiki, answer.question, points, form=form.value, author=author, related=related)
    line = Proposal(page=ANSWERS, section=shorten(answer.question, LONGEST_TITLE), author=author)
    extras = {"question": answer.question}
    lines = [replace(line, text=p.text, level=p.level, citations=p.citations, extras=extras) for p in points]
    scope = f"Questions about {wiki.evidence.persona_name}, with their answers."
    specs = [
        PageSpec(name=ANSWERS, title="Answers", scope=scope, candidate=False, see_also=["identity", *related]),
        PageSpec(name="identity", see_also=[ANSWERS]),
    ]
    planned = plan(wiki, lines, pages=specs)
    apply(wiki, planned, source="ask")
    return next(iter(planned.order), "")


def _points(wiki: Wiki, answer: Answer) -> Iterator[Point]:
    """Without a model's sentences the evidence that leads is filed, in order, but none that another speaker wrote."""
    for sentence in answer.sentences:
        cited = [citation for number in sentence.evidence for citation in answer.evidence[number - 1].citations]
        if cited:
            turns = _turns_used(wiki, sentence.text, [answer.evidence[number - 1] for number in sentence.evidence])
            yield Point(text=sentence.text, citations=[*cited, *turns], subject=sentence.subject)
    leading = [
        item for item in answer.cited.values() if item.citations and answer.has_evidence and not answer.sentences
    ]
    messages = wiki.evidence.by_id(item.message_id for item in leading)
    for item in leading:
        message = messages.get(item.message_id)
        if not (message and message.is_persona) or message.metadata.get("forwarded"):
            continue
        if item.kind == "claim" and item.quote not in item.text:
            yield Point(text=item.text, citations=item.citations, subject=message.title)
        elif item.quote:
            quote = wiki.gate.clear(shorten(item.shown, LONGEST_FILED_QUOTE))
            yield Point(citations=[replace(item.citations[0], quote=quote)], level="L1", subject=message.title)


def _turns_used(wiki: Wiki, sentence: str, evidence: list[Evidence]) -> list[Citation]:
    """The model saw the turns round each piece. Those that it may have drawn on are cited, to be withheld together."""
    cited = [citation for item in evidence for citation in item.citations]
    unexplained = terms(sentence) - terms(" ".join(f"{own.speaker} {own.quote}" for own in cited))
    hidden = wiki.evidence.withholding.hidden if isinstance(wiki.evidence, Catalog) else {}
    turns = {turn.id: turn for item in evidence for turn in item.turns if all(turn.id != own.id for own in cited)}
    return [cite(turn) for turn in turns.values() if turn.id in hidden or unexplained & terms(turn.content)]
