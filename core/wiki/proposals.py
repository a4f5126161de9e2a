"""What a build would like on a page, and the check and the wording that it gets on its way there."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from likeness.core.facts.fact import RULE, Level, Trace
from likeness.core.language.words import words
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import Cited, Entry
from likeness.core.wiki.claims import Citation, claim_line, footnote_label, quote_span
from likeness.core.wiki.folder import WikiFolder

NO_MESSAGE = "cites a message that is not there"
NOT_FOUND = "quote not found in the message"
NOT_THEIRS = "quotes someone else"
NO_QUOTE = "L1 without a quote"
EMPTY = "says nothing"


@dataclass(frozen=True, kw_only=True)
class Proposal:
    """One line, written as `- text: "quote" [L1:source][^id] (note)`. All of it is plain text; the engine escapes it.

    An L1 claim without a `quote` takes its first citation's. At other levels a citation's quote is only recorded,
    and shows only if it is given here too. `links` maps phrases of `text` to the pages that they link to.
    `key` names a line whose wording changes from build to build, such as a measurement: a new one replaces the old,
    and a rejected one stays away. `extras`, such as a topic or a question, come back on `Claim.extras`.
    """

    page: str
    section: str = ""
    text: str = ""
    quote: str = ""
    level: Level = "L1"
    author: str = RULE
    citations: Sequence[Citation] = ()
    note: str = ""
    links: Mapping[str, str] = field(default_factory=dict)
    key: str = ""
    extras: Mapping[str, str] = field(default_factory=dict)
    traces: Sequence[Trace] = ()
    rests_on: Sequence[str] = ()

    @property
    def shown_quote(self) -> str:
        return self.quote or (self.citations[0].quote if self.level == "L1" and self.citations else "")


@dataclass(frozen=True, kw_only=True)
class PageSpec:
    """How to open a page that is not there yet. `see_also` and `tags` serve one that is, too.

    A `candidate` waits in `candidates/` until the user promotes it; proposals keep using its plain `name`.
    """

    name: str
    title: str = ""
    scope: str = ""
    candidate: bool = True
    see_also: Sequence[str] = ()
    kind: str = "concept"
    tags: Sequence[str] = ()


def fault_of(proposal: Proposal, messages: Mapping[str, ClearedMessage]) -> str:
    """Why it may not be written, or nothing."""
    if any(citation.id not in messages for citation in proposal.citations):
        return NO_MESSAGE
    if any(c.quote and not quote_span(c.quote, messages[c.id].content) for c in proposal.citations):
        return NOT_FOUND
    if not (quote := proposal.shown_quote):
        return NO_QUOTE if proposal.level == "L1" else "" if words(proposal.text) else EMPTY
    holders = [message for c in proposal.citations if quote_span(quote, (message := messages[c.id]).content)]
    if not holders:
        return NOT_FOUND
    return "" if any(m.is_persona and not m.metadata.get("forwarded") for m in holders) else NOT_THEIRS


def worded(
    wiki: WikiFolder, proposal: Proposal, page: str, messages: Mapping[str, ClearedMessage]
) -> tuple[str, Entry]:
    """The line of a proposal that has no fault, and the entry that records its authorship."""
    clear = wiki.gate.clear
    quote = markup.flatten(proposal.shown_quote)
    statement = markup.flatten(clear(proposal.text))
    statement = statement.rstrip(": .") if quote else statement
    cited: dict[str, Cited] = {}
    for citation in proposal.citations:
        message = messages[citation.id]
        shown = quote if quote and quote_span(quote, message.content) else ""
        own = Cited(id=message.id, quote=markup.flatten(citation.quote) or shown, own=message.is_persona)
        cited.setdefault(message.id, own)
    source = messages[next(iter(cited))].source if cited else ""
    labels = [footnote_label(wiki, message_id) for message_id in cited]
    line = claim_line(statement, quote, proposal.level, source, labels, proposal.links, clear(proposal.note))
    marks = [wiki.words_mark(statement, quote)]
    if cited and not proposal.key:
        marks.append(wiki.hashed("evidence", *sorted(" ".join([c.id, *words(c.quote)]) for c in cited.values())))
    return line, Entry(
        page=page,
        fingerprint=wiki.fingerprint(line),
        marks=tuple(marks),
        key=wiki.hashed("key", proposal.key) if proposal.key else "",
        section=markup.flatten(clear(proposal.section)),
        statement=statement,
        quote=quote,
        level=proposal.level,
        author=proposal.author,
        citations=tuple(cited.values()),
        extras={name: clear(value) for name, value in proposal.extras.items()},
        traces=tuple(proposal.traces),
        rests_on=tuple(proposal.rests_on),
    )
