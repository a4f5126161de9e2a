"""`likeness wiki`: the pages. Its commands for claims, history and research wikis have modules of their own."""

from typing import Annotated

import typer

from likeness.cli import wiki_build, wiki_claims, wiki_history, wiki_research
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.cli.pii_topics import REVIEW
from likeness.cli.wiki_opening import PageName, WikiPath, chosen_subject, report
from likeness.core.base.text import one_line

app = typer.Typer()
wiki_app = typer.Typer(help="Build, read and curate a wiki.", no_args_is_help=True)
app.add_typer(wiki_app, name="wiki")
wiki_app.command()(wiki_build.build)
for group in (wiki_claims, wiki_history, wiki_research):
    wiki_app.add_typer(group.commands)

NewName = Annotated[str, typer.Argument(metavar="NEW_NAME")]


@wiki_app.command()
def pages(
    slug: Slug = None,
    path: WikiPath = None,
    everything: Annotated[bool, typer.Option("--all", help="List archived pages too.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the pages, with their state and confidence."""
    _say_pages(slug, path, as_json, archived=everything)


@wiki_app.command()
def candidates(slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """List the new pages that wait to be promoted, merged or discarded."""
    _say_pages(slug, path, as_json, only_candidates=True)


@wiki_app.command()
def show(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Print a page, with flagged text masked."""
    from likeness.core.usecases.wiki_reading import masked_page

    found = masked_page(chosen_subject(slug, path), page)
    lines = enumerate(found.text.rstrip("\n").split("\n"), 1)
    report(found, "\n".join(line + "  <!-- withheld -->" * (n in found.withheld) for n, line in lines), as_json)
    if found.withheld and not as_json:
        note(REVIEW)


@wiki_app.command()
def search(
    query: Annotated[str, typer.Argument(help='Words or a question. Put an exact phrase in "quotes".')],
    slug: Slug = None,
    path: WikiPath = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=50, help="Pages, and passages, to show.")] = 5,
    rerank: Annotated[bool, typer.Option("--rerank", help="Have a cross-encoder reorder the best.")] = False,
    as_json: AsJson = False,
) -> None:
    """Search the pages, and a research wiki's sources."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.wiki_search import search_pages

    found = run(search_pages(chosen_subject(slug, path), query, load_settings(), limit=limit, rerank=rerank))
    passages = [
        {"id": m.id, "file": m.source_file, "paragraph": m.metadata["paragraph"], "content": h.text, "score": h.score}
        for m, h in ((hit.message, hit) for hit in found.passages)
    ]
    shown = [f"{hit.key}\n  > {one_line(hit.text)}" for hit in found.pages]
    shown += [f"{p['file']}, paragraph {p['paragraph']}\n  > {one_line(str(p['content']))}" for p in passages]
    record = {"query": query, "pages": [hit.as_record() for hit in found.pages], "passages": passages}
    report(record, "\n\n".join(shown) or "Nothing was found. Try other words.", as_json)
    if found.notice:
        note(found.notice)


@wiki_app.command()
def create(
    page: PageName,
    title: Annotated[str, typer.Option("--title", help="Default: from the name.")] = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Start a page. One for someone who is known starts with what is known of them."""
    from likeness.core.usecases.wiki_pages import create_page

    name, file = create_page(chosen_subject(slug, path), page, title=title)
    report({"page": name, "path": file}, f"Created {file}", as_json)


@wiki_app.command()
def rename(
    page: PageName,
    new_name: NewName,
    title: Annotated[str, typer.Option("--title", help="Default: from the new name.")] = "",
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Rename a page. Its title and the links to it follow."""
    from likeness.core.usecases.wiki_pages import rename_page

    renamed = rename_page(chosen_subject(slug, path), page, new_name, title=title)
    followed = f" Links followed on {', '.join(renamed.relinked)}." if renamed.relinked else ""
    report(renamed, f"Renamed to {renamed.page}.{followed}", as_json)


@wiki_app.command()
def delete(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Delete a page. The history keeps it."""
    from likeness.core.usecases.wiki_pages import delete_page

    name = delete_page(chosen_subject(slug, path), page)
    report({"page": name}, f"Deleted {name}. `likeness wiki restore {name}` brings it back.", as_json)


@wiki_app.command()
def promote(
    names: Annotated[list[str] | None, typer.Argument(metavar="PAGE...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Add every suggested page.")] = False,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Add suggested pages (candidates) to the wiki."""
    from likeness.core.usecases.wiki_pages import promote_candidates

    if bool(names) == everything:
        raise typer.BadParameter("Name the suggested pages, or give --all.")
    promoted = promote_candidates(chosen_subject(slug, path), names)
    report({"pages": promoted}, f"Promoted {', '.join(promoted) or 'nothing'}.", as_json)


@wiki_app.command()
def merge(
    page: PageName,
    into: Annotated[str, typer.Option("--into", help="The page that takes its lines.")],
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Move a page's lines and links to another page, and archive it."""
    from likeness.core.usecases.wiki_pages import merge_page

    name, target = merge_page(chosen_subject(slug, path), page, into)
    report({"page": name, "into": target}, f"Merged {name} into {target}.", as_json)


@wiki_app.command("archive")
@wiki_app.command()
def discard(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Move a page, or a suggested one, to _archive/."""
    from likeness.core.usecases.wiki_pages import archive_page

    name = archive_page(chosen_subject(slug, path), page)
    report({"page": name}, f"Moved to {name}. `likeness wiki recover {name}` brings it back.", as_json)


@wiki_app.command()
def recover(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Bring a page back from _archive/."""
    from likeness.core.usecases.wiki_pages import recover_page

    name = recover_page(chosen_subject(slug, path), page)
    report({"page": name}, f"Recovered {name}.", as_json)


@wiki_app.command()
def verify(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Vouch for a page as it now reads, and accept its claims."""
    from likeness.core.usecases.wiki_pages import verify_page

    name = verify_page(chosen_subject(slug, path), page)
    report({"page": name}, f"Verified {name}.", as_json)


def _say_pages(
    slug: Slug, path: WikiPath, as_json: bool, archived: bool = False, only_candidates: bool = False
) -> None:
    from likeness.core.usecases.wiki_pages import list_pages
    from likeness.core.usecases.wikis import is_plain_vault

    listed = list_pages(subject := chosen_subject(slug, path), archived=archived)
    found = [page for page in listed if page.candidate or not only_candidates]
    if as_json:
        say_json({"pages": found})
    elif found and is_plain_vault(subject):
        say_table([("Note", "Changed", "Words"), *((p.page, str(p.updated), p.words) for p in found)])
    elif found:
        rows = [(p.page, p.state, f"{p.confidence:.2f}", p.claims, p.unreviewed, p.words) for p in found]
        say_table([("Page", "State", "Confidence", "Claims", "Unreviewed", "Words"), *rows])
    else:
        say("No suggested page is waiting." if only_candidates else "There are no pages yet.")
