"""Start a research wiki, in a container that Obsidian opens as one vault."""

import os
from pathlib import Path

from likeness.core.base.decoding import decode
from likeness.core.base.errors import BadInput
from likeness.core.base.files import make_private_folder, write_json
from likeness.core.research.known import remember_wiki
from likeness.core.wiki import markup, system_pages
from likeness.core.wiki.arranging import with_list_items
from likeness.core.wiki.encoding import with_text
from likeness.core.wiki.history import bytes_of, editing, put_bytes
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import LAYOUT_A
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import ResearchWiki, layout_of

SCHEMA = """\
# Wiki Schema

## Domain

{domain}

## Conventions

- Files under `raw/` never change. Corrections go into pages.
- Every page has `title`, `created`, `updated`, `type`, `tags` and `sources` in its frontmatter.
- A subject earns a page when two sources mention it, or when it is central to one.
- Every claim has a footnote for the passage that it rests on.
- A page links to at least two others, and is listed once in the index.
- A page has 400 to 1,200 words. `likeness wiki compile` splits longer ones.
- Where sources disagree, keep both sides with their dates.
- Diagrams are Mermaid, and formulas KaTeX.

## Tags

Add a tag here before you use it.

- `source`, `answer`
- `person`, `place`, `organisation`, `event`, `name`
- `concept`
"""
CONTAINER_HEADING = "# Wikis"
CONTAINER_README = f"{CONTAINER_HEADING}\n\nOpen this folder in Obsidian as one vault. Links may cross wikis.\n"


def new_wiki(path: Path, domain: str) -> ResearchWiki:
    """Safe to repeat: every file that is there is kept."""
    base = Path(os.path.abspath(path.expanduser()))
    if not domain.strip():
        raise BadInput("A wiki needs a domain.", hint='Say what it is about, as in --domain "The history of printing".')
    layout = layout_of(base) if base.is_dir() else None
    taken = base.exists() and not (base.is_dir() and all(item.name[0] == "." for item in base.iterdir()))
    if taken and not (layout and layout.name == LAYOUT_A.name):
        what = "is a wiki already" if layout else "is not an empty folder"
        raise BadInput(f"{base} {what}.", hint="Give the path of a new folder.")
    wiki = ResearchWiki(base, layout or LAYOUT_A)
    make_folders(wiki)
    with editing(wiki, "scaffold") as edit:
        if not edit.exists(wiki.layout.schema_page):
            edit.write(wiki.layout.schema_page, SCHEMA.format(domain=markup.escape(domain)))
            system_pages.log(edit, "create", "Wiki started", details=[f"Domain: {domain}"])
        if not edit.exists(wiki.layout.index_page):
            update_index(edit)
    _join_container(base, domain)
    remember_wiki(base)
    return wiki


def missing_folders(wiki: ResearchWiki) -> list[str]:
    return [path for path in wiki.layout.required if path.endswith("/") and not (wiki.base / path).exists()]


def make_folders(wiki: ResearchWiki) -> None:
    for path in missing_folders(wiki):
        make_private_folder(wiki.base / path)


def _join_container(base: Path, domain: str) -> None:
    """A folder that holds other things, such as a home folder or a project, is not turned into a vault."""
    container = base.parent
    others = [item for item in container.iterdir() if item.name[0] != "." and item.name != "README.md"]
    is_vault = (container / ".obsidian").is_dir()
    is_ours = is_vault and (container / "README.md").exists()  # Somebody's own vault gets no new note.
    if container == Path.home() or not (is_ours or all(item.is_dir() and layout_of(item) for item in others)):
        return
    if not is_vault:
        write_json(container / ".obsidian" / "app.json", {"attachmentFolderPath": f"{base.name}/raw/assets"})
    data = bytes_of(container / "README.md")
    text = CONTAINER_README if data is None else decode(data)
    if text.startswith(f"{CONTAINER_HEADING}\n") and f"[[{base.name}/" not in text:
        entry = f"- {markup.link_to(f'{base.name}/index', base.name)}: {markup.escape(domain)}"
        put_bytes(
            container / "README.md", with_text(data, with_list_items(Page("README", text), "Contents", [entry]).text)
        )
