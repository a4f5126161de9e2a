"""`search` and `embed`."""

import sys
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.agent_view import is_for_agent
from likeness.cli.opening import opened
from likeness.cli.options import AsJson, ForAgent, Slug
from likeness.cli.output import note, run, say, say_json
from likeness.cli.pii_topics import REVIEW
from likeness.cli.query_files import read_queries
from likeness.core.base.errors import LikenessError
from likeness.core.base.text import Span, counted, one_line, printable, shorten

if TYPE_CHECKING:
    from likeness.core.facts.fact import Fact
    from likeness.core.privacy.cleared import ClearedMessage
    from likeness.core.search.results import DocumentHit, Hit
    from likeness.core.usecases.topic_marks import Marks

app = typer.Typer()

CONTEXT_WIDTH = 100
HALL_HELP = "Only this kind of message. facts is background, discoveries how they think, and voice the rest."


class HallName(StrEnum):
    facts = "facts"
    events = "events"
    preferences = "preferences"
    discoveries = "discoveries"
    voice = "voice"


@app.command()
def search(
    query: Annotated[str | None, typer.Argument(help='Words or a question. Put an exact phrase in "quotes".')] = None,
    slug: Slug = None,
    queries: Annotated[Path | None, typer.Option("--queries", help="A file with one query on each line.")] = None,
    limit: Annotated[int, typer.Option("--limit", min=1, max=1000, help="Results for each query.")] = 10,
    speaker: Annotated[str | None, typer.Option("--speaker", help="Only what this person wrote.")] = None,
    source: Annotated[str | None, typer.Option("--source", help="Only this import, by its label.")] = None,
    hall: Annotated[HallName | None, typer.Option("--hall", help=HALL_HELP)] = None,
    since: Annotated[str | None, typer.Option("--since", help="From this year, month or day on.")] = None,
    until: Annotated[str | None, typer.Option("--until", help="Up to the end of this year, month or day.")] = None,
    context: Annotated[int, typer.Option("--context", min=0, max=50, help="Messages shown on either side.")] = 1,
    rerank: Annotated[bool, typer.Option("--rerank", help="Have a second model reorder the best. Slower.")] = False,
    wiki: Annotated[bool, typer.Option("--wiki", help="Find wiki pages too.")] = False,
    for_agent: ForAgent = None,
    as_json: AsJson = False,
) -> None:
    """Find messages by their words and their meaning."""
    if (query is None) == (queries is None):
        raise typer.BadParameter("Give either a query or --queries FILE.")
    texts = read_queries(queries) if queries else [query or ""]
    dataset = opened(slug)

    from likeness.core.base.settings import load_settings
    from likeness.core.search.results import Filters
    from likeness.core.usecases.search import open_search
    from likeness.core.usecases.topic_marks import load_marks

    filters = Filters(speaker=speaker, source=source, hall=hall.value if hall else None, since=since, until=until)
    shared = is_for_agent(for_agent)
    with run(open_search(dataset, load_settings(), rerank=rerank, wiki=wiki, shared=shared)) as searching:
        marks = load_marks(dataset)
        for text in texts:
            hits = searching.messages(text, limit=limit, filters=filters, context=context)
            pages, added = searching.pages(text, limit=limit), searching.added_facts(text)[:limit]
            if as_json:
                found = {"query": text, "results": [marks.record_of(hit) for hit in hits]}
                found |= {"facts": [{"text": fact.said} for fact in added]} if added else {}
                say_json(found | {"pages": [page.as_record() for page in pages]} if wiki else found)
            else:
                _show(text if queries else "", hits, pages, added, marks)
        if notice := searching.notice:
            note(notice)


@app.command()
def embed(
    slug: Slug = None,
    multilingual: Annotated[
        bool, typer.Option("--multilingual", help="Switch to the model for 50 languages, and save that setting.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Make new messages searchable by meaning. It can be stopped and run again."""
    dataset = opened(slug)

    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.embed import embed_messages

    report = run(embed_messages(dataset, load_settings(), multilingual=multilingual))
    if as_json:
        say_json(report)
    else:
        so_far = f"{report.embedded_messages:,} of {report.total_messages:,}"
        say(f"Embedded {counted(report.embedded, 'message')}; {so_far} can be found by meaning.")
    if report.warning:
        raise LikenessError(report.warning)


def _show(heading: str, hits: "list[Hit]", pages: "list[DocumentHit]", added: "list[Fact]", marks: "Marks") -> None:
    def say_neighbours(messages: "Iterable[ClearedMessage]") -> None:
        for other in messages:
            aside = " (withheld)" * bool(marks.on(other.id))
            say(f"    {shorten(f'{other.speaker}{aside}: {other.content}', CONTEXT_WIDTH)}")

    if heading:
        say(f"# {heading}\n")
    for fact in added:
        say("Added by you")
        say(f"  > {one_line(fact.said)}\n")
    for page in pages:
        say(f"wiki/{page.key}")
        print(f"  > {_marked(page.text, page.matches)}\n")
    for hit in hits:
        message = hit.message
        place = message.title if message.is_document and message.title else message.source
        say(one_line(f"{message.when} · {place} · {message.id[:8]} · {marks.on_hit(hit)}").removesuffix(" ·"))
        say_neighbours(hit.before)
        print(f"  > {one_line(printable(message.speaker))}: {_marked(hit.text, hit.matches)}")
        say_neighbours(hit.after)
        say()
    if any(marks.on_hit(hit) for hit in hits):
        note(REVIEW)
    if not (hits or pages or added):
        note("Nothing was found. Try other words, or fewer filters.")


def _marked(text: str, matches: tuple[Span, ...]) -> str:
    """Bold on a terminal, and between asterisks elsewhere."""
    pieces, position = [], 0
    for start, end in matches:
        word = printable(text[start:end])
        pieces += [
            printable(text[position:start]),
            typer.style(word, bold=True) if sys.stdout.isatty() else f"*{word}*",
        ]
        position = end
    return one_line("".join([*pieces, printable(text[position:])]))
