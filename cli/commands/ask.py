"""`ask` and `wake-up`."""

from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_reading, using_model
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, HoldBack, MaxCost, ModelName, Slug, Yes
from likeness.cli.output import note, run, say, say_json
from likeness.cli.pii_topics import REVIEW
from likeness.cli.wiki_opening import WikiPath, chosen_subject
from likeness.core.base.text import one_line, shorten

if TYPE_CHECKING:
    from likeness.core.usecases.asking import Answer
    from likeness.core.usecases.topic_marks import Marks

app = typer.Typer()

PASSAGE_WIDTH = 500


class FormName(StrEnum):
    page = "page"
    table = "table"
    slides = "slides"


@app.command()
def ask(
    question: Annotated[str, typer.Argument(help="What you want to know.")],
    slug: Slug = None,
    path: WikiPath = None,
    file_as: Annotated[
        FormName | None, typer.Option("--file", help="File the answer. Tables and slides are for research wikis.")
    ] = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=50, help="Passages to consider.")] = 6,
    rerank: Annotated[bool, typer.Option("--rerank/--no-rerank", help="Have a cross-encoder judge them.")] = True,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    hold_back: HoldBack = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Answer from the wiki and its sources, with citations. With no model, show the best passages."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.asking import Form, answer, estimate_answer, file_answer, plan_answer
    from likeness.core.usecases.topic_consent import Reach
    from likeness.core.usecases.topic_marks import load_marks
    from likeness.core.usecases.wikis import home_of

    settings, form = load_settings(model=model, api_base=api_base), Form(file_as) if file_as else None
    subject = chosen_subject(slug, path)
    with using_model(home_of(subject), model, api_base, max_cost=max_cost) as llm:
        plan = run(plan_answer(subject, question, settings, limit=limit, rerank=rerank, file_as=form))
        if llm and plan.calls(llm):
            reach = Reach(subject, plan.message_ids)
            confirm_reading(llm, partial(estimate_answer, plan, llm), reach, yes=yes, hold_back=hold_back)
        result = run(answer(plan, llm))
        page = file_answer(subject, result, form) if form else ""
        if as_json:
            say_json(result.as_record() | {"filed": page or None})
        else:
            _show(result, load_marks(subject))
        for remark in (result.notice, form and (f"Filed in {page}." if page else "There was nothing to file.")):
            if remark:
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


def _show(answer: "Answer", marks: "Marks") -> None:
    say(answer.text)
    for number, item in answer.cited.items():
        if item.kind == "claim":
            place = ["wiki", item.page, *(citation.id[:8] for citation in item.citations)]
        else:
            cited = item.citations[0]
            place = [cited.timestamp[:16].replace("T", " "), cited.speaker, cited.source, cited.id[:8]]
        place += ["may be out of date"] * item.is_over + [marks.on_evidence(item)]
        say(f"\n[{number}] {one_line(' · '.join(filter(None, place)))}")
        say(f"    {shorten(item.text, PASSAGE_WIDTH)}")
    if any(map(marks.on_evidence, answer.cited.values())):
        note(REVIEW)
    for reason, count in answer.rejected.most_common():
        note(f"Left out {count:,} of the model's sentences: {reason}.")
