"""`likeness lint`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_reading, using_model
from likeness.cli.options import ApiBase, AsJson, HoldBack, MaxCalls, MaxCost, ModelName, Slug, Yes
from likeness.cli.output import Exit, note, run, say, say_json, say_table
from likeness.cli.wiki_opening import WikiPath, chosen_subject
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.usecases.wiki_lint import LintReport

app = typer.Typer()


@app.command()
def lint(
    slug: Slug = None,
    path: WikiPath = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    fix: Annotated[bool, typer.Option("--fix-links", help="Correct links' case, and open missing pages.")] = False,
    log: Annotated[bool, typer.Option("--log", help="Note the result in the wiki's log.")] = False,
    list_rules: Annotated[bool, typer.Option("--rules", help="List the rules instead.")] = False,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    hold_back: HoldBack = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Check a wiki's links, citations and pages. With a model, also look for outdated claims and gaps."""
    from likeness.core.usecases.topic_consent import Reach
    from likeness.core.usecases.wiki_lint import estimate_lint, lint_wiki
    from likeness.core.usecases.wikis import home_of

    if list_rules:
        _say_rules(as_json)
        return
    subject = chosen_subject(slug, path)
    with using_model(home_of(subject), model, api_base, max_cost=max_cost, max_calls=max_calls) as judge:
        if judge:
            confirm_reading(judge, partial(estimate_lint, subject, judge), Reach(subject), yes=yes, hold_back=hold_back)
        report = run(lint_wiki(subject, judge, fix=fix, log=log))
    if report.stopped:
        note(report.stopped)
    if as_json:
        say_json(report.as_record())
    else:
        _say_report(report)
    if not report.passes(strict=strict):
        raise typer.Exit(Exit.FAILURE)


def _say_report(report: "LintReport") -> None:
    from likeness.core.usecases.wiki_lint import SEVERITIES

    for page in report.fixed:
        say(f"Fixed: {page}")
    for found in report.findings:
        place = f"{found.page}.md" + f":{found.line}" * bool(found.line) if found.page else "wiki"
        say(f"{place}: {found.severity}: {found.message} [{found.type}]")
    counts = ", ".join(counted(len(report.of(severity)), severity) for severity in SEVERITIES)
    say(f"{counted(report.content_pages, 'page')}: {counts}.")


def _say_rules(as_json: bool) -> None:
    from likeness.core.usecases.wiki_lint import lint_rules

    rows = lint_rules()
    if as_json:
        say_json({"rules": rows})
    else:
        say_table(
            [r["type"], r["severity"], r["wikis"], f"{r['about']}{' (model)' if r['needs_model'] else ''}"]
            for r in rows
        )
