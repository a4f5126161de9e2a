"""`likeness wiki`: looking back, and undoing."""

from typing import Annotated

import typer

from likeness.cli.options import AsJson, Slug
from likeness.cli.output import say, say_json, say_table
from likeness.cli.wiki_opening import PageName, WikiPath, chosen_subject, report
from likeness.core.base.text import counted, shorten

commands = typer.Typer()

AnyPage = Annotated[str | None, typer.Argument(metavar="PAGE")]
Number = Annotated[int | None, typer.Option("--revision", min=1, help="From `wiki history`. Default: the latest.")]


@commands.command()
def history(page: AnyPage = None, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """List the changes to the wiki, or to one page, newest first."""
    from likeness.core.usecases.wiki_history import list_revisions

    found = list_revisions(chosen_subject(slug, path), page)
    rows = [
        {"revision": r.number, "time": r.time, "action": r.action, "pages": r.pages, "undone": r.undone} for r in found
    ]
    if as_json:
        say_json({"revisions": rows})
    elif not found:
        say("Nothing has changed yet.")
    else:
        say_table(
            (
                r.number,
                r.time[:16].replace("T", " "),
                r.action + " (undone)" * r.undone,
                shorten(", ".join(r.pages), 80),
            )
            for r in found
        )


@commands.command()
def diff(
    page: AnyPage = None, revision: Number = None, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False
) -> None:
    """Show what a revision changed."""
    from likeness.core.usecases.wiki_history import revision_diff

    number, text = revision_diff(chosen_subject(slug, path), revision, page)
    report({"revision": number, "diff": text}, text, as_json)


@commands.command()
def restore(
    page: PageName,
    revision: Annotated[
        int | None, typer.Option("--revision", min=1, help="As that revision left it. Default: before the latest.")
    ] = None,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Put an earlier version of a page back."""
    from likeness.core.usecases.wiki_history import restore_page

    name = restore_page(chosen_subject(slug, path), page, revision)
    report({"page": name}, f"Restored {name}.", as_json)


@commands.command()
def undo(
    revision: Annotated[int | None, typer.Option("--revision", min=1, help="Undo this change instead.")] = None,
    last: Annotated[
        bool, typer.Option("--last", help="Undo the last change of any kind, such as a rejection.")
    ] = False,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Take back the last build, add, compile or repair. What you wrote since stays."""
    from likeness.core.usecases.wiki_history import describe_revision, plan_undo, undo_revision

    if last and revision:
        raise typer.BadParameter("Give --last or --revision, not both.")
    subject, named = chosen_subject(slug, path), []
    if last:
        found = describe_revision(subject, plan_undo(subject, by_hand=True))
        revision, named = found.revision.number, [f"That was: {found.what}.", *(f"  {t}" for _, t in found.claims[:10])]
    undone = undo_revision(subject, revision)
    summary = f"Undid {counted(len(undone.revisions), 'revision')} on {counted(len(undone.pages), 'page')}."
    report(undone, "\n".join([summary, *named]), as_json)
