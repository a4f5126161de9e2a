"""Rules about claims and what they rest on."""

import re
from collections.abc import Iterator

from likeness.core.base.text import counted, one_line
from likeness.core.wiki import fields, markup
from likeness.core.wiki.claims import AWAITING, GAP, cited_message, claim_lines, quote_span
from likeness.core.wiki.contradictions import PAGE, contradictions
from likeness.core.wiki.lint.page_rules import SHORTEST_PAGE
from likeness.core.wiki.lint.registry import Hit, Inspection, rule
from likeness.core.wiki.system_pages import evidence_counts

FEWEST_TAGS = 2
LARGEST_GAP = 0.3


@rule("error")
def dead_citation(seen: Inspection) -> Iterator[Hit]:
    """A footnote opens no message or passage."""
    for claim in seen.claims:
        for citation in claim.citations:
            if not citation.found:
                yield Hit(f"[^{citation.id[:8]}] opens nothing.", claim.page, claim.line)


@rule("error")
def altered_quote(seen: Inspection) -> Iterator[Hit]:
    """A quote is not in the message that it cites, or that message is someone else's."""
    for page in seen.citing_pages:
        for line in claim_lines(page):
            cited = [m for label in markup.footnote_labels(line.source) if (m := cited_message(seen.wiki, label))]
            for quote in markup.quotes_of(line.source) if cited else ():
                spellings = {quote, seen.wiki.gate.clear(quote)}
                holders = [m for m in cited if any(quote_span(spelling, m.content) for spelling in spellings)]
                if not any(message.is_persona for message in holders):
                    fault = "is someone else's words" if holders else "is not in the source that it cites"
                    yield Hit(f"A quote {fault}.", page.name, line.first)


@rule("warning")
def unmatched_quote(seen: Inspection) -> Iterator[Hit]:
    """An L1 quote without a footnote is nowhere in the sources."""
    loose = [claim for claim in seen.claims if claim.level == "L1" and claim.quote and not claim.citations]
    waiting = [(claim, one_line(max(GAP.split(claim.quote), key=len))) for claim in loose]
    for message in seen.wiki.evidence.messages() if waiting else ():
        if message.is_persona:
            text = one_line(message.content)
            waiting = [
                (claim, piece) for claim, piece in waiting if not (piece in text and quote_span(claim.quote, text))
            ]
        if not waiting:
            break
    for claim, _ in waiting:
        yield Hit("A quote without a footnote is nowhere in the sources.", claim.page, claim.line)


@rule("warning", "persona")
def source_gone(seen: Inspection) -> Iterator[Hit]:
    """An L1 tag names a source that the dataset does not have."""
    names = [name for source in seen.sources for name in (markup.tag_label(source.label), source.file_name)]
    for page in seen.citing_pages:
        for line in claim_lines(page):
            for tag in markup.TAG.finditer(markup.active(line.source)):
                if tag[1] == "L1" and tag[2] and not any(name.startswith(tag[2]) for name in names):
                    yield Hit(f"There is no source {tag[2]}.", page.name, line.first)


@rule("warning", "persona")
def low_evidence(seen: Inspection) -> Iterator[Hit]:
    """A page with content has under two evidence tags. One is enough where a build opened the page."""
    for page in seen.pages:
        tags, record = sum(evidence_counts(page).values()), seen.authorship.pages.get(page.name)
        if (
            tags + bool(record and record.created) < FEWEST_TAGS
            and len(page.body) > SHORTEST_PAGE
            and not AWAITING.search(page.body)
        ):
            yield Hit(f"It has {counted(tags, 'evidence tag')}; a page should have {FEWEST_TAGS}.", page.name)


@rule("warning")
def unused_source(seen: Inspection) -> Iterator[Hit]:
    """No page uses a source."""
    for source in seen.unused_sources:
        yield Hit(f"No page uses {source.file_name}.")


@rule("warning", "persona")
def low_source_coverage(seen: Inspection) -> Iterator[Hit]:
    """More than 30% of the sources are unused."""
    if len(seen.unused_sources) > LARGEST_GAP * len(seen.sources):
        yield Hit(f"{len(seen.unused_sources)} of {counted(len(seen.sources), 'source')} appear nowhere in the wiki.")


@rule("warning")
def unresolved_contradictions(seen: Inspection) -> Iterator[Hit]:
    """A contradiction waits for the user."""
    noted = contradictions(seen.wiki)
    for found in noted:
        if not found.resolved:
            yield Hit(f"The contradiction about {found.topic} is unresolved.", PAGE, found.line)
    disputed = {citation.source for found in noted for side in found.sides for citation in side.citations}
    explained = {claim.page for claim in seen.claims if any(cited.source in disputed for cited in claim.citations)}
    for page in seen.pages:
        if page.name not in explained and (others := fields.as_list(page.frontmatter.get("contradictions"))):
            line = fields.field_line(page.lines, "contradictions")
            yield Hit(f"It is marked as contradicting {', '.join(others)}.", page.name, line)


@rule("warning", "persona")
def empty_changelog(seen: Inspection) -> Iterator[Hit]:
    """The changelog has no entry."""
    page = seen.system_page("_changelog")
    if not page or not re.search(r"(?m)^\|\s*\d", page.text):
        yield Hit("The changelog has no entry; run `likeness wiki build`.", page.name if page else "")


@rule("warning", "persona")
def flagged_text(seen: Inspection) -> Iterator[Hit]:
    """A line holds text that is masked in the sources."""
    for page in (page for page in seen.citing_pages if seen.wiki.gate.leaks(page.text)):
        for number, line in enumerate(page.lines, 1):
            if kinds := seen.wiki.gate.leaks(line):
                yield Hit(f"It holds flagged text ({', '.join(kinds)}), masked wherever it is used.", page.name, number)
