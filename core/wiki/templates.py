"""The text that new pages start with."""

from collections.abc import Sequence
from datetime import date

from likeness.core.wiki import markup
from likeness.core.wiki.fields import with_fields
from likeness.core.wiki.layout import Layout

SCHEMA = """\
# Wiki Schema

> House rules for this wiki. Edit them freely: a model reads this page before it writes.

## Pages

- overview: who this is now
- identity: background, work, education, home
- voice: wording, rhythm, humour
- values: values, tastes, limits
- thinking: mental models, how decisions get made
- relationships and timeline: made from the graph
- Each person, pet, place and interest that matters has a page of its own.

## Claims

- One claim to a line, about this person only, and only what will still matter in a year.
- L1 is a quote, L2 a paraphrase, L3 an inference from two or more messages, L4 an impression.
- Every claim has a footnote for each message that it rests on.
- Where two messages disagree, keep both. A change over time is history, not a contradiction.
"""

SYSTEM_PAGES = {
    "_schema": SCHEMA,
    "_contradictions": "# Contradictions\n\n> Where the sources disagree. Both sides stay until you resolve them.\n",
    "_changelog": "# Changelog\n\n> What builds changed.\n\n| Date | Pages | Action | Source |\n|---|---|---|---|\n",
    "_evidence": (
        "# Evidence Index\n\n> Evidence tags on each page.\n\n"
        "| Page | L1 (direct) | L2 (reported) | L3 (inferred) | L4 (inspired) |\n|---|---|---|---|---|\n"
    ),
}


def core_page(layout: Layout, name: str, persona: str) -> str:
    page = layout.core_pages[name]
    return new_page(layout, page.title, page.scope.replace("{name}", persona), page.placeholder, page.see_also)


def page_for(layout: Layout, name: str, title: str = "", see_also: Sequence[str] = ()) -> str:
    """An empty page, with a title from its name and a type from its folder."""
    spoken = name.rpartition("/")[2].replace("-", " ")
    return new_page(layout, title or spoken[:1].upper() + spoken[1:], see_also=see_also, kind=layout.type_of(name))


def new_page(
    layout: Layout,
    title: str,
    scope: str = "",
    placeholder: str = "",
    see_also: Sequence[str] = (),
    kind: str = "concept",
    tags: Sequence[str] = (),
) -> str:
    blocks = [f"# {markup.escape(title)}", f"> {markup.escape(scope)}" if scope else ""]
    if layout.content_heading:
        blocks += [f"## {layout.content_heading}", placeholder, "## Sources", "## See also"]
    elif see_also:
        blocks.append("## See also")
    blocks.append("\n".join(f"- {markup.link_to(page)}" for page in see_also))
    text = "\n\n".join(filter(None, blocks)) + "\n"
    if layout.is_persona:
        return text
    today = date.today()
    return with_fields(
        text, title=markup.flatten(title), created=today, updated=today, type=kind, tags=list(tags), sources=[]
    )
