"""`likeness wiki`: what only research wikis need."""

import sys
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.model_use import confirm_sending, using_model
from likeness.cli.options import ApiBase, AsJson, MaxCalls, MaxCost, ModelName, Yes
from likeness.cli.output import note, require_consent, run, say, say_json, say_table
from likeness.cli.wiki_opening import WikiPath, report
from likeness.core.base.text import counted

if TYPE_CHECKING:
    from likeness.core.research.adding import Added, Preview
    from likeness.core.research.compiling import CompilePlan
    from likeness.core.research.material import Material
    from likeness.core.wiki.opening import ResearchWiki

commands = typer.Typer()

DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would be done, and change nothing.")]


@commands.command()
def new(
    domain: Annotated[str, typer.Option("--domain", help="What the wiki is about.")],
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Start a research wiki. Files that are there are kept."""
    from likeness.core.research.scaffold import new_wiki
    from likeness.core.wiki.opening import path_or_usual

    base = new_wiki(path_or_usual(path), domain).base
    report({"path": base}, f"The wiki is at {base}. Give it a source with `likeness wiki add`.", as_json)


@commands.command("list")
def list_wikis(as_json: AsJson = False) -> None:
    """List the research wikis that Likeness knows of."""
    from likeness.core.research.known import known_wikis

    found = known_wikis()
    if as_json:
        say_json({"wikis": found})
    elif found:
        say_table((known.name, f"layout {known.layout}", counted(known.pages, "page"), known.path) for known in found)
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
    promote: Annotated[bool, typer.Option("--promote", help="A model's new pages skip being candidates.")] = False,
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
    from likeness.core.research import adding
    from likeness.core.research.storing import stage

    if bool(sources) == (text is not None) or (title and len(sources or ()) > 1):
        raise typer.BadParameter("Give sources or --text; --title goes with one source.")
    wiki = _opened(path)
    with using_model(wiki.raw.dataset, model, api_base, max_cost=max_cost, max_calls=max_calls) as llm:
        for source in sources or ["-"]:
            staged = stage(wiki, _material(source, text, title))
            if llm and staged.paragraphs:
                confirm_sending(llm, run(adding.planned_prompts(wiki, staged, llm)), yes=yes)
            preview = run(adding.read_source(wiki, staged, llm, promote=promote))
            if dry_run:
                wiki = _opened(path)
            elif preview.question:
                require_consent(preview.question, yes=yes)
            added = _foreseen(preview) if dry_run else adding.commit(wiki, preview)
            if as_json:
                say_json(added)
            else:
                _say_added(added, dry_run)


@commands.command()
def repair(
    path: WikiPath = None,
    apply: Annotated[bool, typer.Option("--apply", help="Mend it. Without this, only show what would be.")] = False,
    as_json: AsJson = False,
) -> None:
    """Mend a research wiki's drift from its schema."""
    from likeness.core.research import repairing

    mends = repairing.repair(_opened(path), apply=apply)
    lines = [f"{mend.path}: {mend.what}" for mend in mends]
    done = f"Made {counted(len(mends), 'repair')}." if apply else "Run it again with --apply to make these repairs."
    record = {"repairs": mends, "applied": apply and bool(mends)}
    report(record, "\n".join([*lines, done if mends else "There is nothing that repair can mend."]), as_json)


@commands.command("compile")
def compile_wiki(path: WikiPath = None, dry_run: DryRun = False, yes: Yes = False, as_json: AsJson = False) -> None:
    """Merge near-duplicate pages, split long ones and renew the index, after showing the plan."""
    from likeness.core.research.compiling import apply_compile, plan_compile

    wiki = _opened(path)
    plan = plan_compile(wiki)
    if not as_json:
        _say_plan(plan)
    if not plan or dry_run or (as_json and not yes):
        if as_json:
            say_json({**asdict(plan), "applied": False})
        return
    require_consent("Apply this plan?", yes=yes)
    done = apply_compile(wiki, plan)
    sentence = f"Done; lint now has {counted(done.findings, 'finding')}. `likeness wiki undo` takes it back."
    report({**asdict(plan), "applied": True, **asdict(done)}, sentence, as_json)


def _opened(path: WikiPath) -> "ResearchWiki":
    from likeness.core.wiki.opening import open_wiki, path_or_usual

    return open_wiki(path_or_usual(path))


def _material(source: str, text: str | None, title: str) -> "Material":
    from likeness.core.base.decoding import decode
    from likeness.core.research.material import gather, pasted

    if source == "-":
        return pasted(decode(sys.stdin.buffer.read()) if text is None else text, title)
    material = run(gather(source))
    return replace(material, title=title or material.title)


def _foreseen(preview: "Preview") -> "Added":
    from likeness.core.research.adding import outcome

    return outcome(preview, preview.new_pages, preview.updated_pages, len(preview.plan.changes))


def _say_added(added: "Added", dry_run: bool) -> None:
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
    if added.stopped:
        note(f"{added.stopped} Add the source again to let the model finish.")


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
