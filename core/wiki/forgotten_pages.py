"""Pages that are about someone or something forgotten. With only the name blotted out, they would still tell it all."""

from dataclasses import dataclass
from functools import cached_property, partial

from likeness.core.base.decoding import decode
from likeness.core.base.library import slugify
from likeness.core.facts.fact import USER
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.wiki import arranging, markup, restoring, system_pages
from likeness.core.wiki.claims import ClaimReader
from likeness.core.wiki.drafts import drafts, drop_draft
from likeness.core.wiki.folder import WikiFolder, parsed
from likeness.core.wiki.history import Edit, editing, put_bytes, stored_revisions
from likeness.core.wiki.layout import PERSONA
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.page import Page, links_in
from likeness.core.wiki.persona_pages import PAGES
from likeness.core.wiki.scrubbing import SIDES, with_slugs
from likeness.core.wiki.wiki import persona_wiki


@dataclass(frozen=True)
class Subject:
    """A page is about it if its name, title or alias is one of `titles`, or holds one of a person's `names`."""

    titles: tuple[str, ...]
    names: tuple[str, ...] = ()

    def is_told_by(self, page: Page) -> bool:
        if page.name in PAGES or PERSONA.is_system(page.name):
            return False
        aliases = page.frontmatter.get("aliases") or []
        labels = [page.stem, page.title, *map(str, aliases if isinstance(aliases, list) else [aliases])]
        if any(_key(label) in self._keys for label in labels):
            return True
        return any(self._named.found_in(label.replace("_", " ")) for label in (page.name, *labels))

    @cached_property
    def _keys(self) -> set[str]:
        return set(map(_key, self.titles))

    @cached_property
    def _named(self) -> Erasure:
        return with_slugs(Erasure(texts=self.names))


def pages_about(catalog: Catalog, subject: Subject) -> dict[str, bool]:
    """Each such page, and whether the user made it or wrote on it. Nothing is written."""
    wiki = persona_wiki(catalog)
    reader, records = ClaimReader(wiki, wiki.authorship()), wiki.authorship().pages
    pages = [page for page in map(wiki.read, wiki.all_pages()) if subject.is_told_by(page)]
    return {
        page.name: not (page.name in records and records[page.name].created and records[page.name].author != USER)
        or any(entry is None for _, entry in reader.lines(page))
        for page in pages
    }


def remove_pages(catalog: Catalog, subject: Subject) -> None:
    """With their drafts and earlier versions, and those of such pages that were deleted before. It can be repeated."""
    wiki = persona_wiki(catalog)
    restoring.require_readable_history(wiki)
    restoring.catch_up(wiki)
    with editing(wiki, "forget") as edit:
        if going := {name for name in edit.all_pages() if subject.is_told_by(edit.read(name))}:
            _unlink(edit, going)
            for name in going:
                edit.remove(name)
            # A line on record that its page no longer has would count as rejected.
            edit.authorship.lines = {at: own for at, own in edit.authorship.lines.items() if own.page not in going}
            system_pages.count_evidence(edit)
    _remove_versions(wiki, subject)
    for draft in drafts(wiki):
        if draft.page in going or subject.is_told_by(Page(draft.page, draft.text)):
            drop_draft(wiki, draft.page)
    parsed.cache_clear()


def _unlink(edit: Edit, going: set[str]) -> None:
    """An item that is only a link to such a page goes. Any other link to one becomes plain words."""
    resolver = Resolver(edit.wiki, edit.all_pages())
    for page in [edit.read(name) for name in edit.all_pages() if name not in going]:
        leading = {link.line for link in page.links if resolver.follow(link).page in going}
        if bare := {n for n in leading if markup.WIKILINK.fullmatch(page.lines[n - 1].removeprefix("- "))}:
            edit.write(page.name, arranging.without_lines(page, bare).text)
        if leading - bare:
            edit.reword(page.name, partial(_without_links, page.name, resolver, going))


def _without_links(page: str, resolver: Resolver, going: set[str], line: str) -> str:
    for link in reversed(links_in(page, 0, line)):
        if resolver.follow(link).page in going:
            opener, closer = ("[", ")") if link.markdown else ("[[", "]]")
            start, end = line.rfind(opener, 0, link.start), line.find(closer, link.end) + len(closer)
            line = line[: start - link.embed] + (link.label or link.target) + line[end:]
    return line


def _remove_versions(wiki: WikiFolder, subject: Subject) -> None:
    """Also those from before a page was renamed. They go first, so that a kill loses no trail to them."""
    copies = [
        (path.removesuffix(".md"), stored.copy_path(position, side))
        for stored in stored_revisions(wiki)
        for position, path in enumerate(stored.revision().files)
        for side in SIDES
        if path.endswith(".md") and not wiki.exists(path.removesuffix(".md"))
    ]
    told = {
        name for name, path in copies if path.is_file() and subject.is_told_by(Page(name, decode(path.read_bytes())))
    }
    moved = {name: record.moved_to for name, record in wiki.authorship().pages.items() if record.renamed}
    names = set(told)
    while earlier := {name for name, target in moved.items() if target in names} - names:
        names |= earlier
    for name, path in sorted(copies, key=lambda copy: copy[0] in told):
        if name in names:
            put_bytes(path, None)


def _key(label: str) -> str:
    return slugify(label) or label.casefold()
