"""New pages wait as candidates. Promote, merge or discard one; whatever is put away can be recovered."""

from collections.abc import Sequence

from likeness.core.base.errors import BadInput, NotFound
from likeness.core.wiki import arranging, fields, system_pages
from likeness.core.wiki.authorship import PageRecord, place_of
from likeness.core.wiki.claims import APPARATUS, AWAITING
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.layout import ARCHIVE, CANDIDATES, is_archived, is_candidate
from likeness.core.wiki.moving import free_name, move_page, move_pages
from likeness.core.wiki.page import Page


def candidates(wiki: WikiFolder) -> list[str]:
    return [name for name in wiki.pages(candidates=True) if is_candidate(name)]


def find_candidate(wiki: WikiFolder, name: str) -> str:
    """By its full name, or without its folder."""
    for found in candidates(wiki):
        if name.removesuffix(".md") in (found, found.removeprefix(f"{CANDIDATES}/")):
            return found
    raise NotFound(f"There is no candidate {name}.", hint="List them with `likeness wiki candidates`.")


def promote(wiki: WikiFolder, name: str) -> str:
    """Make a candidate a page of the wiki. Returns its new name."""
    return promote_all(wiki, [name])[0]


def promote_all(wiki: WikiFolder, names: Sequence[str]) -> list[str]:
    with editing(wiki, "promote") as edit:
        chosen = [find_candidate(wiki, name) for name in names]
        homes = {name: _record(edit, name).home or _home_by_type(edit, name) for name in chosen}
        move_pages(edit, homes)
        if homes:
            _close(edit, "create", *homes.values())
    return list(homes.values())


def merge(wiki: WikiFolder, name: str, into: str) -> None:
    """Move a page's lines, and the links to it, to another page. The page as it was goes to the archive."""
    with editing(wiki, "merge") as edit:
        merge_pages(edit, name, into)
        _close(edit, "merge", into)


def archive(wiki: WikiFolder, name: str) -> str:
    """Discard a candidate, or put a page away: it is kept, but builds, exports and the index leave it out."""
    with editing(wiki, "archive") as edit:
        target = archive_page(edit, name)
        _close(edit, "archive", name)
    return target


def recover_page(wiki: WikiFolder, name: str) -> str:
    """Put an archived page back where it was."""
    if not is_archived(name):
        raise BadInput(f"{name} is not archived.", hint="List those that are with `likeness wiki pages --all`.")
    with editing(wiki, "recover") as edit:
        target = free_name(edit, name.partition("/")[2])
        move_page(edit, name, target)
        _close(edit, "update", target)
    return target


def archive_page(edit: Edit, name: str, *, links_to: str = "") -> str:
    layout = edit.wiki.layout
    if name in layout.core_pages or layout.is_system(name) or is_archived(name):
        raise BadInput(f"{name} cannot be put away.", hint="Choose a candidate or a topic page.")
    target = free_name(edit, f"{ARCHIVE}/{name}")
    move_page(edit, name, target, links_to=links_to)
    return target


def merge_pages(edit: Edit, name: str, into: str) -> None:
    wiki = edit.wiki
    if name == into or is_archived(into) or wiki.layout.is_system(into):
        raise BadInput(f"{name} cannot be merged into {into}.", hint="Choose another content page.")
    edit.read(into)
    source = edit.read(archived := archive_page(edit, name, links_to=into))
    page = edit.read(into)
    present = {wiki.fingerprint(line) for _, line in page.numbered("text")}
    for section, lines in _blocks(source, wiki.layout.content_heading).items():
        if fresh := "\n".join(_unless_present(edit, lines, present)).strip("\n"):
            page = with_block(edit, page, section, fresh.split("\n"))
            carry_entries(edit, archived, into, lines, section)
    notes = [line for _, line in source.numbered("footnote") if line not in page.lines]
    page = arranging.insert_after(page, len(page.lines) - 1, notes) if notes else page
    edit.write(into, _with_joined_fields(arranging.tidied(wiki, page), source))


def with_block(edit: Edit, page: Page, section: str, lines: list[str]) -> Page:
    content = edit.wiki.layout.content_heading
    if (end := arranging.section_end(page, section, content)) is not None:
        return arranging.insert_after(page, end, lines)
    return arranging.with_section(page, section, lines, (), content)


def carry_entries(edit: Edit, source: str, target: str, lines: list[str], section: str | None = None) -> None:
    """Lines that the engine moves keep their author and their status."""
    for line in lines:
        if entry := edit.authorship.lines.pop(place_of(source, edit.wiki.fingerprint(line)), None):
            moved = {"page": target, "section": entry.section if section is None else section}
            edit.authorship.lines.setdefault(place_of(target, entry.fingerprint), entry.model_copy(update=moved))


def _unless_present(edit: Edit, lines: list[str], present: set[str]) -> list[str]:
    """Only whole list items are taken for repeats: a line of code or of a table may well be on both pages."""
    return [line for line in lines if not (line.startswith("- ") and edit.wiki.fingerprint(line) in present)]


def _blocks(page: Page, content_heading: str) -> dict[str, list[str]]:
    """The page's own lines, by heading. Those under no heading get its title for one."""
    headings = {heading.line: heading for heading in page.outline}
    blocks: dict[str, list[str]] = {}
    section = page.title
    for number, line in page.numbered("text", "verbatim", "blank", "heading"):
        if heading := headings.get(number):
            section = page.title if heading.depth == 1 or heading.title == content_heading else heading.title
        elif not (AWAITING.fullmatch(line) or arranging.SOURCE_COUNT.fullmatch(line)):
            blocks.setdefault(section, []).append(line)
    return dict(sorted(blocks.items(), key=lambda block: block[0].casefold() in APPARATUS))


def _with_joined_fields(page: Page, source: Page) -> str:
    joined: dict[str, fields.Value] = {}
    for name in ("tags", "sources") if page.frontmatter else ():
        own, other = fields.as_list(page.frontmatter.get(name)), fields.as_list(source.frontmatter.get(name))
        if not set(other) <= set(own):
            joined[name] = list(dict.fromkeys([*own, *other]))
    return fields.with_fields(page.text, **joined)


def _home_by_type(edit: Edit, name: str) -> str:
    rest = name.removeprefix(f"{CANDIDATES}/")
    folder = edit.wiki.layout.type_folders.get(str(edit.read(name).frontmatter.get("type")))
    return f"{folder}/{rest}" if folder and "/" not in rest else rest


def _record(edit: Edit, name: str) -> PageRecord:
    return edit.authorship.pages.get(name, PageRecord())


def _close(edit: Edit, action: str, *pages: str) -> None:
    system_pages.count_evidence(edit)
    update_index(edit)
    if edit.wiki.layout.is_persona:
        system_pages.log(edit, "updated", action, pages)
    else:
        system_pages.log(edit, action, ", ".join(pages))
