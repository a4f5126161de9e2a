"""Open what a wiki rests on: a dataset's messages, or the paragraphs of raw files."""

from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.errors import NotFound
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.wikis import Subject, Wiki, catalog_of, opened_wiki
from likeness.core.wiki.claims import ClaimReader, cited_message
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.source_passages import passages_of


@dataclass(frozen=True)
class Cited:
    """`quote` is what a line takes from the message. In a raw file, `paragraphs` are all of that file's."""

    message: ClearedMessage
    quote: str
    paragraphs: list[ClearedMessage]


def open_citation(subject: Subject, page: Page, line: int, label: str) -> Cited:
    """The footnote with this label, as the claim nearest to that line cites it."""
    with opened_wiki(subject) as wiki:
        if (message := cited_message(wiki, label)) is None:
            gone = "What this cites has been dropped or forgotten."
            raise NotFound(gone, hint="Reject the claim, or update the wiki.")
        reader = ClaimReader(wiki, wiki.authorship())
        citing = [pair for pair in reader.lines(page) if f"[^{label}]" in pair[0].source]
        nearest = sorted(citing, key=lambda pair: abs(pair[0].first - line))[:1]
        quotes = (c.quote for pair in nearest for c in reader.claim(page.name, *pair).citations if c.id == message.id)
        return Cited(message, next(quotes, ""), [] if catalog_of(wiki) else read_raw_file(wiki, message.source_file))


def cited_passage(wiki: Wiki, label: str) -> ClearedMessage | None:
    """By its id, or by a footnote's label as a page writes it."""
    return cited_message(wiki, label.strip("[^] ").lower())


def passage_in_context(
    subject: Subject | Wiki, label: str, context: int
) -> tuple[list[ClearedMessage], ClearedMessage, list[ClearedMessage]] | None:
    """With up to `context` neighbours before it and after it. None if no passage has that id."""
    with opened_wiki(subject) as wiki:
        if (message := cited_passage(wiki, label)) is None:
            return None
        if catalog := catalog_of(wiki):
            around = catalog.around(message, context, context)
        else:
            around = [p for p in passages_of(wiki, message.source_file) if abs(p.seq - message.seq) <= context]
    place = [other.id for other in around].index(message.id)
    return around[:place], message, around[place + 1 :]


def read_source(subject: Subject | Wiki, source: str) -> Iterator[ClearedMessage]:
    """In order, by the source's label or its file."""
    with opened_wiki(subject) as wiki:
        yield from passages_of(wiki, source)


def read_raw_file(subject: Subject | Wiki, path: str) -> list[ClearedMessage]:
    """By its path, masked or as it is."""
    with opened_wiki(subject) as wiki:
        if isinstance(wiki, ResearchWiki):
            for stored in wiki.raw.texts:
                if path in (stored, wiki.gate.clear(stored)) and (paragraphs := wiki.raw.paragraphs(stored)):
                    return paragraphs
        raise NotFound("That file cannot be shown here.", hint=f"Open {wiki.base / path} in another program.")
