"""Claims: the lines of a page that say something, with who wrote them and what they rest on."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from likeness.core.facts.fact import USER, Level, Trace
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import ADDED, MERGED, Authorship, Entry, Status, place_of
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.page import Page

NOTHING = compose("")
APPARATUS = frozenset({"sources", "see also", "references", "metadata", "pages"})
"""Headings under which nothing is a claim."""
AWAITING = re.compile(r"\s*\(awaiting[^)]*\)\s*")
GAP = re.compile(f"…|{PLACEHOLDER.pattern}")
FINISHED = re.compile(r"[.!?…:\]\)\"”。！？|]\s*$")
TABLE_RULE = re.compile(r"\s*\|[\s|:-]*")
STAND_IN_LABELS = {"L2": "", "L3": "inferred", "L4": "inspired"}


@dataclass(frozen=True, slots=True)
class Citation:
    """A message, or a passage of a raw file. `timestamp` is empty if it is undated; `source` is its import's label.

    When a claim is read, `found` says whether the message can still be opened. If not, `id` may be the footnote alone.
    """

    id: str
    quote: Cleared = NOTHING
    timestamp: Cleared = NOTHING
    source: Cleared = NOTHING
    speaker: Cleared = NOTHING
    found: bool = True


@dataclass(frozen=True, slots=True)
class Claim:
    """All its text has passed the gate and is free of markup. `text` is `statement` and `quote` together.

    `level` is None on a line without a tag. `author` is "user", "rule" or a model's name.
    One that is `withheld` rests on a sensitive message, and only its owner sees it. `marked` tells which are.
    One that `is_moved` was put where it stands by the user.
    One that `waits` is unreviewed, and no copy of an accepted one.
    """

    id: str
    page: str
    section: Cleared
    text: Cleared
    statement: Cleared
    quote: Cleared
    level: Level | None
    author: str
    status: Status
    citations: tuple[Citation, ...]
    line: int
    last_line: int
    extras: Mapping[str, Cleared] = field(default_factory=dict)
    traces: tuple[Trace, ...] = ()
    withheld: bool = False
    is_moved: bool = False
    waits: bool = False

    def as_record(self) -> dict[str, Any]:
        names = ("id", "page", "section", "line", "text", "level", "author", "status", "withheld")
        cited = ("id", "timestamp", "quote", "source", "speaker", "found")
        citations = [{name: getattr(citation, name) for name in cited} for citation in self.citations]
        return {name: getattr(self, name) for name in names} | {"citations": citations}


@dataclass(frozen=True, slots=True)
class ClaimLine:
    """A claim as it stands in the file. A paragraph that the user wrapped by hand runs over several lines."""

    first: int
    last: int
    section: str
    source: str


def cite(message: ClearedMessage, quote: Cleared = NOTHING) -> Citation:
    return Citation(message.id, quote, message.timestamp or NOTHING, message.source, message.speaker)


def quote_span(quote: str, text: str) -> tuple[int, int] | None:
    """Where the quote is in the text, whatever the spacing. `…` and masks stand for words left out."""
    if (whole := quote.strip()) and not GAP.search(whole) and (at := text.find(whole)) >= 0:
        return at, at + len(whole)
    start, position = None, 0
    for piece in filter(str.strip, GAP.split(quote)):
        found = re.compile(r"\s+".join(map(re.escape, piece.split()))).search(text, position)
        if not found:
            return None
        start, position = found.start() if start is None else start, found.end()
    return None if start is None else (start, position)


def claim_line(
    statement: str, quote: str, level: Level, source: str, labels: Iterable[str], links: Mapping[str, str], note: str
) -> str:
    """As in `- Works as a cartographer: "I start at Harbour Maps" [L1:whatsapp-2024][^3fa9c2d1] (March 2024)`."""
    lead = markup.with_links(statement.rstrip(": .") if quote else statement, links)
    words = ": ".join(filter(None, [lead, markup.quoted(quote) if quote else ""]))
    label = STAND_IN_LABELS.get(level, markup.tag_label(source))
    tag = f"[{level}:{label}]" if label else f"[{level}]"
    aside = f" ({markup.escape(note)})" if note else ""
    return f"- {words} {tag}" + "".join(f"[^{label}]" for label in labels) + aside


def footnote_label(wiki: WikiFolder, message_id: str) -> str:
    return message_id[: 8 if len(wiki.evidence.starting_with(message_id[:8])) < 2 else 16]


def footnote_line(label: str, message: ClearedMessage, wiki: WikiFolder) -> str:
    if wiki.layout.raw_folder:
        place = markup.link_to(message.source_file.removesuffix(".md"), message.title)
        return f"[^{label}]: {place}, paragraph {message.metadata['paragraph']}"
    return f"[^{label}]: " + markup.escape(", ".join(filter(None, [message.source, message.when, message.speaker])))


def cited_message(wiki: WikiFolder, label: str) -> ClearedMessage | None:
    """What a footnote such as `3fa9c2d1` opens."""
    return next(iter(wiki.evidence.starting_with(label)), None) if markup.MESSAGE_LABEL.fullmatch(label) else None


def claim_lines(page: Page, content_heading: str = "") -> list[ClaimLine]:
    found: list[ClaimLine] = []
    for number, line, section in _prose(page, content_heading):
        last = found[-1] if found else None
        starts_item = re.match(r"\s*(?:[-*+>|]|\d+[.)])", line)
        if last and last.last == number - 1 and not starts_item and not FINISHED.search(last.source):
            found[-1] = ClaimLine(last.first, number, section, f"{last.source} {line.strip()}")
        else:
            found.append(ClaimLine(number, number, section, line))
    return found


class ClaimReader:
    """Reads the claims of many pages against one record of authorship."""

    def __init__(self, wiki: WikiFolder, authorship: Authorship) -> None:
        self._wiki = wiki
        self._authorship = authorship
        # The user's own line may read the same as its copy on another page.
        built = (entry for entry in authorship.lines.values() if entry.author != USER or ADDED in entry.extras)
        movable = (entry for entry in built if entry.status != "rejected")
        self._anywhere = {entry.fingerprint: entry for entry in movable}

    def lines(self, page: Page) -> list[tuple[ClaimLine, Entry | None]]:
        """Each claim's line, with its entry if a build wrote it. One that the user moved keeps its author."""
        lines = claim_lines(page, self._wiki.layout.content_heading)
        return [(line, self._entry(page.name, self._wiki.fingerprint(line.source))) for line in lines]

    def claims(self, page: Page) -> list[Claim]:
        return [self.claim(page.name, line, entry) for line, entry in self.lines(page)]

    def waits(self, page: str, entry: Entry | None) -> bool:
        """The overview's copy of an accepted line asks nothing. It stays unreviewed so that a build may replace it."""
        return entry is not None and entry.status_on(page) == "unreviewed" and entry.key not in self._accepted

    @cached_property
    def _accepted(self) -> set[str]:
        entries = self._authorship.lines.values()
        return {e.key for e in entries if e.key and ((e.status == "accepted" and e.rests_on) or MERGED in e.extras)}

    def identity(self, page: str, line: ClaimLine) -> str:
        """A claim's id lasts for as long as its line stays the same, on the same page."""
        return self._wiki.hashed("claim", page, self._wiki.fingerprint(line.source))[:8]

    def claim(self, page: str, line: ClaimLine, entry: Entry | None) -> Claim:
        clear = self._wiki.gate_for(page).clear
        place = (self.identity(page, line), page, clear(line.section))
        if entry:
            statement, quote = clear(entry.statement), clear(entry.quote)
            messages = self._wiki.evidence.by_id(cited.id for cited in entry.citations)
            citations = tuple(_citation(c.id, messages.get(c.id), clear(c.quote)) for c in entry.citations)
            status = entry.status_on(page)
            extras = {name: clear(value) for name, value in entry.extras.items()}
            words = (_joined(statement, quote), statement, quote)
            whole = Claim(*place, *words, entry.level, entry.author, status, citations, line.first, line.last, extras)
            is_moved = bool(entry.moved_from) or entry.page != page or entry.section != line.section
            return replace(whole, traces=entry.traces, is_moved=is_moved, waits=self.waits(page, entry))
        text = markup.plain(line.source)
        quotes = [clear(quote) for quote in markup.quotes_of(line.source)]
        quote = quotes[0] if quotes else NOTHING
        text = clear(text)
        lead = re.sub(rf"[\s:,]*[\"“]{re.escape(quote)}[\"”][\s.]*$", "", text) if quote else text
        level = next(iter(markup.tags_of(line.source)), None)
        citations = tuple(self._footnoted(line.source, quotes))
        return Claim(*place, text, clear(lead), quote, level, USER, "accepted", citations, line.first, line.last)

    def _entry(self, page: str, fingerprint: str) -> Entry | None:
        entry = self._authorship.lines.get(place_of(page, fingerprint))
        return self._anywhere.get(fingerprint) if entry is None else None if entry.status == "rejected" else entry

    def _footnoted(self, line: str, quotes: list[Cleared]) -> Iterator[Citation]:
        for label in filter(markup.MESSAGE_LABEL.fullmatch, markup.footnote_labels(line)):
            message = cited_message(self._wiki, label)
            true = (quote for quote in quotes if message and quote_span(quote, message.content))
            yield _citation(label, message, next(true, NOTHING))


def _citation(message_id: str, message: ClearedMessage | None, quote: Cleared) -> Citation:
    return cite(message, quote) if message else Citation(message_id, quote, found=False)


def _joined(statement: Cleared, quote: Cleared) -> Cleared:
    if not quote:
        return statement
    return compose('{lead}: "{quote}"' if statement else '"{quote}"', lead=statement, quote=quote)


def _prose(page: Page, content_heading: str) -> Iterator[tuple[int, str, str]]:
    headings = {heading.line: heading for heading in page.outline}
    section, skipped_depth, is_opening = "", 0, True
    for number, line in page.numbered("text", "heading"):
        if heading := headings.get(number):
            if not skipped_depth or heading.depth <= skipped_depth:
                skipped_depth = heading.depth if heading.depth == 2 and heading.title.casefold() in APPARATUS else 0
            section = "" if heading.depth == 1 or heading.title == content_heading else heading.title
            is_opening = is_opening and heading.depth == 1
        elif not (skipped_depth or AWAITING.fullmatch(line) or (is_opening and line.startswith(">"))):
            is_opening = False
            is_table_head = TABLE_RULE.fullmatch("".join(page.lines[number : number + 1]))
            if re.search(r"[^\W_]", markup.plain(line)) and not is_table_head:
                yield number, line, section
