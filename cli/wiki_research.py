"""`likeness wiki`: what only research wikis need."""

import sys
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_estimate, using_model
from likeness.cli.options import ApiBase, AsJson, MaxCalls, MaxCost, ModelName, Yes
from likeness.cli.output import note, require_consent, run, say, say_json, say_table
from likeness.cli.wiki_opening import WikiPath, report
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.usecases.research_sources import Added
    from likeness.core.usecases.research_tidying import CompilePlan

commands = typer.Typer()

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and change nothing.")]


@commands.command()
def new(
    domain: Annotated[str, typer.Option("--domain", help="What the wiki is about.")],
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Start a research wiki. Files that are there are kept."""
    from likeness.core.usecases.research_wikis import start_wiki

    base = start_wiki(domain, path)
    report({"path": base}, f"The wiki is at {base}. Give it a source with `likeness wiki add`.", as_json)


@commands.command("list")
def list_wikis(as_json: AsJson = False) -> None:
    """List the research wikis that Likeness knows of."""
    from likeness.core.usecases.research_wikis import known_wikis

    found = known_wikis()
    if as_json:
        say_json({"wikis": found})
    elif found:
        say_table(
            (
                known.name,
                "vault" if known.kind == "vault" else f"layout {known.layout}",
                counted(known.pages, "page"),
                known.path,
            )
            for known in found
        )
    else:
        say("There is no research wiki yet. Start one with `likeness wiki new`.")


@commands.command()
def add(
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="SOURCE...", help="A web address, an arXiv id, a file, or - for stdin."),
    ] = None,
    text: Annotated[str | None, typer.Option("--text", help="Add this text instead.")] = None,
    title: Annotated[str, typer.Option("--title", help="Default: the source's own.")] = "",
    promote: Annotated[
        bool, typer.Option("--promote", help="Add a model's new pages at once, not as suggestions.")
    ] = False,
    dry_run: DryRun = False,
    path: WikiPath = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Store sources in a research wiki, one at a time, and write cited pages from each."""
    from likeness.core.usecases.research_sources import (
        apply_addition,
        estimate_addition,
        fetch_source,
        foresee_addition,
        plan_addition,
    )
    from likeness.core.usecases.research_wikis import research_wiki
    from likeness.core.usecases.wikis import home_of

    if bool(sources) == (text is not None) or (title and len(sources or ()) > 1):
        raise typer.BadParameter("Give sources or --text; --title goes with one source.")
    base, last, failure = research_wiki(path), None, None
    with using_model(home_of(base), model, api_base, max_cost=max_cost, max_calls=max_calls) as llm:
        for place in sources or [""]:
            given = _standard_input() if place == "-" else text
            source = run(fetch_source(last or base, place, text=given, title=title))
            if llm and source.has_text:
                confirm_estimate(llm, run(estimate_addition(source, llm)), yes=yes)
            preview = run(plan_addition(source, llm, promote=promote))
            if dry_run:
                added = foresee_addition(preview)
            else:
                if preview.question:
                    require_consent(preview.question, yes=yes)
                added, last = apply_addition(source, preview), source.wiki
            if as_json:
                say_json(added)
            else:
                _say_added(added, dry_run, failed=bool(preview.failure))
            failure = preview.failure or failure
            if preview.failure and not (preview.reading and preview.reading.skipped):
                break  # The model itself gave out, and would for the other sources.
    if failure:
        raise failure


@commands.command()
def repair(
    path: WikiPath = None,
    apply: Annotated[
        bool, typer.Option("--apply", help="Repair it. Without this, only show what would change.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Mend a research wiki's drift from its schema."""
    from likeness.core.usecases.research_tidying import apply_repair, plan_repair
    from likeness.core.usecases.research_wikis import research_wiki

    mends = (apply_repair if apply else plan_repair)(research_wiki(path))
    lines = [f"{mend.path}: {mend.what}" for mend in mends]
    done = f"Made {counted(len(mends), 'repair')}." if apply else "Run it again with --apply to make these repairs."
    record = {"repairs": mends, "applied": apply and bool(mends)}
    report(record, "\n".join([*lines, done if mends else "There is nothing to repair."]), as_json)


@commands.command("compile")
def compile_wiki(path: WikiPath = None, dry_run: DryRun = False, yes: Yes = False, as_json: AsJson = False) -> None:
    """Merge near-duplicate pages, split long ones and renew the index, after showing the plan."""
    from likeness.core.usecases.research_tidying import apply_compile, plan_compile
    from likeness.core.usecases.research_wikis import research_wiki

    base = research_wiki(path)
    plan = plan_compile(base)
    if not as_json:
        _say_plan(plan)
    if not plan or dry_run or (as_json and not yes):
        if as_json:
            say_json({**asdict(plan), "applied": False})
        return
    require_consent("Apply this plan?", yes=yes)
    done = apply_compile(base, plan)
    sentence = f"Done. The wiki now has {counted(done.findings, 'finding')}. `likeness wiki undo` takes it back."
    report({**asdict(plan), "applied": True, **asdict(done)}, sentence, as_json)


def _standard_input() -> str:
    from likeness.core.base.decoding import decode

    return decode(sys.stdin.buffer.read())


def _say_added(added: "Added", dry_run: bool, *, failed: bool) -> None:
    stored = "is there already as" if not added.stored else "would be stored as" if dry_run else "is stored as"
    say(f"{added.title} {stored} {added.raw}.")
    for takeaway in added.takeaways:
        say(f"  - {' '.join(takeaway.split())}")
    for what, pages in (("New", added.created), ("Changed", added.updated)):
        if pages:
            say(f"{what}: {', '.join(pages)}")
    for reason, count in added.rejected.items():
        say(f"Rejected {count:,}: {reason}.")
    if added.contradictions:
        say(f"It contradicts {counted(added.contradictions, 'claim')}; see `likeness wiki contradictions`.")
    if added.unread:
        say(added.unread)
    for line in added.reading.lines() if added.reading else ():
        say(line)
    if added.stopped or (added.reading and added.reading.skipped):
        note(f"{added.stopped * (not failed)} Add the source again to let the model finish.".strip())


def _say_plan(plan: "CompilePlan") -> None:
    for merge in plan.merges:
        say(f"Merge {merge.page} into {merge.into}.")
    for split in plan.splits:
        say(f"Split {split.page} ({split.words:,} words) into {', '.join(split.into)}.")
    if plan.index:
        say("Renew the index.")
    say(
        f"{counted(plan.pages_before, 'page')} before, {plan.pages_after:,} after."
        if plan
        else "There is nothing to compile."
    )
