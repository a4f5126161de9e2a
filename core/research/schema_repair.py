"""Mend a research wiki's drift from its schema. The text of its pages is left as it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from likeness.core.base.text import counted
from likeness.core.privacy.cleared import Cleared
from likeness.core.research.scaffold import SCHEMA, make_folders, missing_folders
from likeness.core.wiki import fields, markup, system_pages
from likeness.core.wiki.arranging import with_footnotes
from likeness.core.wiki.claims import cited_message
from likeness.core.wiki.history import Edit, editing
from likeness.core.wiki.index_page import update_index
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.lint.linting import correct_case
from likeness.core.wiki.page import SCHEME, Page
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.schema import TAG_WORD, allowed_tags, with_tags


@dataclass(frozen=True)
class Mend:
    path: Cleared
    what: Cleared


def repair(wiki: ResearchWiki, *, apply: bool = False) -> list[Mend]:
    """What needs mending. Only with `apply` is it done, as one revision that can be undone."""
    found = [(folder, "make the folder") for folder in missing_folders(wiki)] + list(_mend(Edit(wiki)))
    if apply and found:
        with editing(wiki, "repair") as edit:
            make_folders(wiki)
            list(_mend(edit))
            details = [f"{path}: {what}" for path, what in found]
            system_pages.log(edit, "migrate", counted(len(found), "repair"), details=details)
    return [Mend(wiki.gate.clear(path), wiki.gate.clear(what)) for path, what in found]


def _mend(edit: Edit) -> Iterator[tuple[str, str]]:
    wiki, layout = edit.wiki, edit.wiki.layout
    correct_case(edit)
    yield from ((path, "correct the case of links") for path in edit.changed())
    resolver, names = Resolver(wiki), wiki.pages()
    for name in names:
        page = edit.read(name)
        if wanted := _wanted_fields(edit, page, resolver):
            edit.write(name, fields.with_fields(page.text, **wanted))
            yield f"{name}.md", f"set {', '.join(wanted)}"
        if (noted := with_footnotes(wiki, edit.read(name))).text != edit.read(name).text:
            edit.write(name, noted.text)
            yield f"{name}.md", "bring the footnotes in step with the claims"
    if f"{layout.schema_page}.md" in layout.required and not edit.exists(layout.schema_page):
        edit.write(layout.schema_page, SCHEMA.format(domain=markup.escape(wiki.base.name)))
        yield f"{layout.schema_page}.md", "write a schema"
    if (
        edit.exists(layout.schema_page)
        and (allowed := allowed_tags(schema := edit.read(layout.schema_page))) is not None
    ):
        used = {tag.lstrip("#") for name in names for tag in fields.as_list(edit.read(name).frontmatter.get("tags"))}
        if new := sorted(tag for tag in used if tag.casefold() not in allowed and TAG_WORD.fullmatch(tag)):
            edit.write(layout.schema_page, with_tags(schema, new).text)
            yield f"{layout.schema_page}.md", f"add the tags {', '.join(new)}"
    update_index(edit, prune=True)
    if f"{layout.index_page}.md" in edit.changed():
        yield f"{layout.index_page}.md", "list each page once"
    if any(path.endswith("log.md") for path in layout.required) and not edit.exists("log"):
        yield "log.md", "start the log"


def _wanted_fields(edit: Edit, page: Page, resolver: Resolver) -> dict[str, fields.Value]:
    layout, stated = edit.wiki.layout, page.frontmatter
    if fields.parse(page.lines) is None:
        return {}
    changed = date.fromtimestamp(edit.wiki.path(page.name).stat().st_mtime)
    labels = [label for _, line in page.numbered("text") for label in markup.footnote_labels(line)]
    cited: list[str] = [message.source_file for label in labels if (message := cited_message(edit.wiki, label))]
    defaults: dict[str, fields.Value] = {
        "title": page.title,
        "created": fields.as_date(stated.get("updated")) or changed,
        "updated": changed,
        "type": layout.type_of(page.name),
        "tags": [],
        "sources": list(dict.fromkeys(cited)),
    }
    wanted = {name: defaults[name] for name in layout.required_fields if stated.get(name) in (None, "")}
    if "schema" in layout.lint_groups:
        wanted |= {
            n: day for n in ("created", "updated") if (day := _day_of(stated.get(n))) and str(day) != str(stated[n])
        }
        if (kind := str(stated.get("type") or "")) and kind not in layout.type_folders:
            wanted["type"] = kind.lower() if kind.lower() in layout.type_folders else defaults["type"]
    listed = fields.as_list(stated.get("sources"))
    if (found := [_found_again(item, resolver) for item in listed]) != listed:
        wanted["sources"] = found
    return wanted


def _day_of(value: object) -> date | None:
    """Only a date that starts with its year can be read without guessing."""
    return fields.as_date(str(value).replace("/", "-").replace(".", "-"))


def _found_again(item: str, resolver: Resolver) -> str:
    """A raw file that has moved to another folder."""
    if "/" not in item or SCHEME.match(item) or item.startswith("[") or resolver.resolve(item).kind != "missing":
        return item
    target = resolver.resolve(item.rpartition("/")[2])
    return target.path if target.kind == "file" and not target.fault else item
