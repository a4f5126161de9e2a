"""`ask` and `wake-up`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.agent_view import is_for_agent
from likeness.cli.model_use import confirm_reading, using_model
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, ForAgent, HoldBack, MaxCost, ModelName, Slug, Yes
from likeness.cli.output import note, run, say, say_json
from likeness.cli.pii_topics import REVIEW
from likeness.cli.query_files import read_queries
from likeness.cli.wiki_opening import WikiPath, chosen_subject
from likeness.core.base.text import one_line, shorten

if TYPE_CHECKING:
    from collections.abc import Iterable

    from likeness.core.privacy.cleared import ClearedMessage
    from likeness.core.usecases.asking import Answer
    from likeness.core.usecases.topic_marks import Marks

app = typer.Typer()

PASSAGE_WIDTH, TURN_WIDTH = 500, 160


class FormName(StrEnum):
    page = "page"
    table = "table"
    slides = "slides"


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument(help="What you want to know.")] = None,
    slug: Slug = None,
    path: WikiPath = None,
    questions: Annotated[Path | None, typer.Option("--questions", help="A file with one on each line.")] = None,
    file_as: Annotated[
        FormName | None, typer.Option("--file", help="File the answer. Tables and slides are for research wikis.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=50, help="Pieces of evidence to keep.")] = 6,
    rerank: Annotated[bool, typer.Option("--rerank/--no-rerank", help="Have a second model judge the best.")] = True,
    for_agent: ForAgent = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    hold_back: HoldBack = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Answer from the wiki's facts and then its sources, with citations. With no model, give the best evidence."""
    if (question is None) == (questions is None):
        raise typer.BadParameter("Give either a question or --questions FILE.")
    texts = read_queries(questions) if questions else [question or ""]

    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.asking import Form, answer_all, estimate_answer, file_answer, plan_answer
    from likeness.core.usecases.topic_consent import Reach
    from likeness.core.usecases.topic_marks import load_marks
    from likeness.core.usecases.wikis import home_of

    settings, form = load_settings(model=model, api_base=api_base), Form(file_as) if file_as else None
    subject = chosen_subject(slug, path)
    shared = not isinstance(subject, Path) and is_for_agent(for_agent)
    with using_model(home_of(subject), model, api_base, max_cost=max_cost) as llm:
        plan = run(plan_answer(subject, texts, settings, limit=limit, rerank=rerank, file_as=form, shared=shared))
        if llm and plan.calls(llm):
            reach = Reach(subject, plan.message_ids)
            confirm_reading(llm, partial(estimate_answer, plan, llm), reach, yes=yes, hold_back=hold_back or shared)
        answers, marks, remarks = run(answer_all(plan, llm)), load_marks(subject), list[str]()
        for result in answers:
            page = file_answer(subject, result, form) if form and not result.is_awaited else ""
            if as_json:
                say_json(result.as_record() | {"filed": page or None})
            else:
                _show(result, marks, is_one_of_many=bool(questions))
            remarks += [result.notice, (f"Filed in {page}." if page else "There was nothing to file.") * bool(form)]
        for remark in filter(None, dict.fromkeys(remarks)):
            note(remark)


@app.command("wake-up")
def wake_up(slug: Slug = None, as_json: AsJson = False) -> None:
    """Sum the person up in a paragraph, to give to an AI first."""
    from likeness.core.usecases.wake_up import wake_up as summarise

    summary = summarise(opened(slug))
    if as_json:
        say_json({"summary": summary})
    else:
        say(summary)


def _show(answer: "Answer", marks: "Marks", *, is_one_of_many: bool) -> None:
    from likeness.core.usecases.asking import origin, remarks

    def say_turns(turns: "Iterable[ClearedMessage]") -> None:
        for turn in turns:
            aside = " (withheld)" * bool(marks.on(turn.id))
            say(f"      {shorten(f'{turn.speaker}{aside}: {turn.content}', TURN_WIDTH)}")

    if is_one_of_many:
        say(f"# {answer.question}\n")
    say(answer.text)
    for number, item in answer.cited.items():
        ids = [citation.id[:8] for citation in item.citations]
        place = [*origin(item), *ids, *remarks(item, answer.is_german), marks.on_evidence(item)]
        say(f"\n[{number}] {one_line(' · '.join(filter(None, place)))}")
        if item.kind == "claim":
            say(f"    {shorten(item.text, PASSAGE_WIDTH)}")
        if item.quote:
            say_turns(item.before)
            say(f"    > {shorten(': '.join(filter(None, [item.speaker, item.shown])), PASSAGE_WIDTH)}")
            say_turns(item.after)
    if is_one_of_many:
        say()
    if any(map(marks.on_evidence, answer.cited.values())):
        note(REVIEW)
    for reason, count in answer.rejected.most_common():
        note(f"Left out {count:,} of the model's sentences: {reason}.")
