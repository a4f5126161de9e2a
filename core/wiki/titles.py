"""A page's title follows its name."""

import re
from functools import partial

from likeness.core.base.library import slugify
from likeness.core.wiki import fields, markup
from likeness.core.wiki.history import Edit
from likeness.core.wiki.links import Resolver


def retitle(edit: Edit, name: str, old_name: str, title: str = "") -> None:
    """With no `title`, it is made from the new name, unless only the folder changed or the name spells the old one."""
    page, old = edit.read(name), edit.read(name).title
    stem, old_stem = _stem(name), _stem(old_name)
    if not title and (stem == old_stem or (stem != old_stem.casefold() and stem == slugify(old))):
        return
    spoken = stem.replace("-", " ")
    title = markup.flatten(title) or spoken[:1].upper() + spoken[1:]
    lines = list(page.lines)
    for heading in [heading for heading in page.outline if heading.depth == 1][:1]:
        lines[heading.line - 1] = f"# {markup.escape(title)}"
    text = "\n".join(lines)
    edit.write(name, fields.with_fields(text, title=title) if "title" in page.frontmatter else text)
    resolver = Resolver(edit.wiki, edit.all_pages())
    for other in edit.all_pages():
        if any(link.label == old for link in edit.read(other).links):
            edit.reword(other, partial(_relabelled, resolver, other, name, old, title))


def _stem(name: str) -> str:
    return name.removesuffix("/index").rpartition("/")[2]


def _relabelled(resolver: Resolver, page: str, target: str, old: str, new: str, line: str) -> str:
    """An entry of an index or of "See also" shows the title. In a sentence, the words are the sentence's."""
    start = re.match(r"\s*[-*+] (?=\[\[)", line)
    link = markup.WIKILINK.match(line, start.end()) if start and not markup.tags_of(line) else None
    if not link or link[4] != old or resolver.resolve(link[2], page).page != target:
        return line
    return line[: link.start()] + markup.link_to(link[2] + (link[3] or ""), new) + line[link.end() :]
