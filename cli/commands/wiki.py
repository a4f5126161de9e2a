"""`likeness wiki`: the pages. Its commands for claims, history and research wikis have modules of their own."""

from typing import Annotated

import typer

from likeness.cli import wiki_build, wiki_claims, wiki_history, wiki_research
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.cli.wiki_opening import PageName, WikiPath, opened_wiki, report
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
    with opened_wiki(slug, path) as wiki:
        name = wiki.find(page)
        links = sorted({target.page for _, target in wiki.links(name) if target.page})
        backlinks = sorted({link.page for link in wiki.backlinks(name)})
        text = wiki.cleared(name)
    report({"page": name, "text": text, "links": links, "backlinks": backlinks}, text.rstrip("\n"), as_json)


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
    from likeness.core.wiki.searching import search_wiki

    with opened_wiki(slug, path) as wiki:
        found = run(search_wiki(wiki, query, load_settings(), limit=limit, rerank=rerank))
    passages = [
        {"id": m.id, "file": m.source_file, "paragraph": m.metadata["paragraph"], "content": h.text, "score": h.score}
        for m, h in found.passages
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
    """Start an empty page."""
    with opened_wiki(slug, path) as wiki:
        file = wiki.path(wiki.create(page.removesuffix(".md"), title=title).name)
    report({"page": page.removesuffix(".md"), "path": file}, f"Created {file}", as_json)


@wiki_app.command()
def rename(
    page: PageName, new_name: NewName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False
) -> None:
    """Rename a page. The links to it follow."""
    with opened_wiki(slug, path) as wiki:
        relinked = wiki.rename(wiki.find(page), new_name := new_name.removesuffix(".md"))
    followed = f" Links followed on {', '.join(relinked)}." if relinked else ""
    report({"page": new_name, "relinked": relinked}, f"Renamed to {new_name}.{followed}", as_json)


@wiki_app.command()
def delete(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Delete a page. The history keeps it."""
    with opened_wiki(slug, path) as wiki:
        wiki.delete(name := wiki.find(page))
    report({"page": name}, f"Deleted {name}. `likeness wiki restore {name}` brings it back.", as_json)


@wiki_app.command()
def promote(
    names: Annotated[list[str] | None, typer.Argument(metavar="PAGE...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Promote every candidate.")] = False,
    slug: Slug = None,
    path: WikiPath = None,
    as_json: AsJson = False,
) -> None:
    """Make candidates pages of the wiki."""
    from likeness.core.wiki import candidates as waiting

    if bool(names) == everything:
        raise typer.BadParameter("Name the candidates, or give --all.")
    with opened_wiki(slug, path) as wiki:
        chosen = [waiting.find_candidate(wiki, name) for name in names] if names else waiting.candidates(wiki)
        promoted = waiting.promote_all(wiki, chosen)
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
    from likeness.core.wiki import candidates as waiting

    with opened_wiki(slug, path) as wiki:
        waiting.merge(wiki, name := wiki.find(page), target := wiki.find(into))
    report({"page": name, "into": target}, f"Merged {name} into {target}.", as_json)


@wiki_app.command("archive")
@wiki_app.command()
def discard(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Move a candidate or a page to _archive/."""
    from likeness.core.wiki.candidates import archive

    with opened_wiki(slug, path) as wiki:
        name = archive(wiki, wiki.find(page))
    report({"page": name}, f"Moved to {name}. `likeness wiki recover {name}` brings it back.", as_json)


@wiki_app.command()
def recover(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Bring a page back from _archive/."""
    from likeness.core.wiki.candidates import recover_page

    with opened_wiki(slug, path) as wiki:
        name = recover_page(wiki, wiki.find(page))
    report({"page": name}, f"Recovered {name}.", as_json)


@wiki_app.command()
def verify(page: PageName, slug: Slug = None, path: WikiPath = None, as_json: AsJson = False) -> None:
    """Vouch for a page as it now reads, and accept its claims."""
    from likeness.core.wiki import page_status

    with opened_wiki(slug, path) as wiki:
        page_status.verify(wiki, name := wiki.find(page))
    report({"page": name}, f"Verified {name}.", as_json)


def _say_pages(
    slug: Slug, path: WikiPath, as_json: bool, archived: bool = False, only_candidates: bool = False
) -> None:
    from likeness.core.wiki.page_status import page_statuses

    with opened_wiki(slug, path) as wiki:
        found = [page for page in page_statuses(wiki, archived=archived) if page.candidate or not only_candidates]
    if as_json:
        say_json({"pages": found})
    elif found:
        rows = [(p.page, p.state, f"{p.confidence:.2f}", p.claims, p.unreviewed, p.words) for p in found]
        say_table([("Page", "State", "Confidence", "Claims", "Unreviewed", "Words"), *rows])
    else:
        say("There are no candidates." if only_candidates else "There are no pages yet.")
