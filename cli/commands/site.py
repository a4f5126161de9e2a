"""`likeness site`: publish a wiki as a static site."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, run
from likeness.cli.wiki_opening import WikiPath, chosen_subject, report

app = typer.Typer()


@app.command()
def site(
    output: Annotated[Path | None, typer.Option(help="A new or empty folder, or an earlier site.")] = None,
    slug: Slug = None,
    wiki: WikiPath = None,
    title: Annotated[str, typer.Option(help="Default: the person's name, or the wiki's subject.")] = "",
    base_url: Annotated[str, typer.Option(help="Where it will be served, for the feed and the sitemap.")] = "",
    lang: Annotated[str, typer.Option(help="Its language, as de or pt-BR. Default: that of its text.")] = "",
    sources: Annotated[bool, typer.Option(help="Include a research wiki's raw texts, masked.")] = True,
    images: Annotated[bool, typer.Option("--images", help="Copy the pages' images, which cannot be masked.")] = False,
    offline: Annotated[bool, typer.Option("--offline", help="Do not fetch Mermaid or KaTeX.")] = False,
    fetch_libraries: Annotated[
        bool, typer.Option("--fetch-libraries", help="Only fetch Mermaid and KaTeX, for later.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Publish a wiki as a static site, with search, citations and a graph."""
    if fetch_libraries == (output is not None):
        raise typer.BadParameter("Give either --output DIR or --fetch-libraries.")
    if output is None:
        _fetch(offline, as_json)
        return
    from likeness.core.usecases.site_publishing import SiteOptions, publish_site

    options = SiteOptions(title, base_url, sources=sources, images=images, offline=offline, language=lang)
    published = run(publish_site(chosen_subject(slug, wiki), output, options))
    for line in published.notes:
        note(line)
    report(asdict(published), f"{published.sentence}\nOpen {published.home.as_uri()}", as_json)


def _fetch(offline: bool, as_json: bool) -> None:
    from likeness.core.usecases.site_publishing import fetch_libraries

    folder, libraries = run(fetch_libraries(offline=offline))
    names = " and ".join(f"{library.title} {library.version}" for library in libraries.values())
    versions = {name: library.version for name, library in libraries.items()}
    report({"folder": folder, "libraries": versions}, f"{names} are in {folder}.", as_json)
