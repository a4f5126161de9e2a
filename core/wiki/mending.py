"""Bring a page's lines in step with messages that have changed or gone."""

import re
from dataclasses import dataclass, field
from functools import cache

from likeness.core.base.text import one_line
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.erasure import REMOVED, Erasure
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.wiki import arranging, contradictions, markup
from likeness.core.wiki.authorship import Cited, Entry
from likeness.core.wiki.claims import ClaimReader, cited_message, claim_lines, footnote_line, quote_span
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Edit
from likeness.core.wiki.page import Page

FEWEST_CITATIONS = {"L3": 2}


@dataclass
class MendReport:
    retired: int = 0
    pages: list[str] = field(default_factory=list)


class Mender:
    """With an empty erasure it touches generated lines alone."""

    def __init__(self, wiki: WikiFolder, erasure: Erasure, *, keep_user_lines: bool) -> None:
        self.wiki, self.erasure, self.keep_user_lines = wiki, erasure, keep_user_lines
        self.report = MendReport()
        self.message = cache(lambda label: cited_message(wiki, label))
        self._erased = {message_id[:size] for message_id in erasure.message_ids for size in (8, 16, 32)}

    def mend_all(self, edit: Edit) -> None:
        for name in edit.all_pages():
            before = edit.read(name)
            page = self._mend_generated(edit, before)
            if self.erasure:
                page = self._mend_the_rest(edit, page)
            if page.text != before.text:
                page = contradictions.without_one_sided(page, before) if name == contradictions.PAGE else page
                edit.write(name, self.blot(arranging.tidied(self.wiki, page).text))
                self.report.pages.append(name)

    def blot(self, text: str) -> str:
        return self.erasure.blot(text)

    def holds(self, text: str) -> bool:
        """Also when emphasis or a link splits the words."""
        return self.erasure.found_in(text) or (bool(self.erasure.texts) and self.erasure.found_in(markup.plain(text)))

    def is_tainted(self, entry: Entry) -> bool:
        texts = (
            entry.statement,
            entry.quote,
            entry.section,
            *(c.quote for c in entry.citations),
            *entry.extras.values(),
        )
        cites_erased = any(c.id in self._erased and not self._stands(c) for c in entry.citations)
        return cites_erased or any(map(self.erasure.found_in, texts))

    def has_lost_its_source(self, line: str) -> bool:
        """It cites an erased message that is gone, or that no longer holds its quote."""
        labels = markup.footnote_labels(line)
        if self._erased.isdisjoint(labels):
            return False
        messages = list(map(self.message, labels))
        texts = [message.content for message in messages if message]
        return None in messages or any(not any(quote_span(q, text) for text in texts) for q in markup.quotes_of(line))

    def cleaned(self, line: str) -> str:
        """A line that is to stay, without the erased text, and without what it quoted from an erased message."""
        if self.has_lost_its_source(line):
            texts = [m.content for label in markup.footnote_labels(line) if (m := self.message(label))]
            for found in reversed(list(markup.QUOTED.finditer(markup.active(line)))):
                start, end = found.span(found.lastindex or 0)
                quote = markup.unescape(self.blot(line[start:end]))
                if not any(quote_span(quote, text) for text in texts):
                    line = line[:start] + REMOVED + line[end:]
            line = self._without_dead_footnotes(line)
        line = self.blot(line)
        return f"- {self.blot(markup.plain(line))}" if self.holds(line) and REMOVED not in line else line

    def _without_dead_footnotes(self, line: str) -> str:
        for label in markup.footnote_labels(line):
            if markup.MESSAGE_LABEL.fullmatch(label) and not self.message(label):
                line = line.replace(f"[^{label}]", "")
        return line

    def _mend_generated(self, edit: Edit, page: Page) -> Page:
        lines, gone, sections = list(page.lines), set(), set()
        for line, entry in ClaimReader(self.wiki, edit.authorship).lines(page):
            if entry is None or (mended := self._mended(line.source, entry)) == (line.source, entry):
                continue
            edit.authorship.lines.pop(entry.place, None)
            if mended:
                lines[line.first - 1] = mended[0]
                edit.authorship.put(mended[1].model_copy(update={"fingerprint": self.wiki.fingerprint(mended[0])}))
            else:
                gone.add(line.first)
                sections.add(entry.section)
                self.report.retired += 1
        return arranging.without_empty(arranging.without_lines(page.with_lines(lines), gone), sections)

    def _mended(self, line: str, entry: Entry) -> tuple[str, Entry] | None:
        """The generated line as it may stay, or None if it goes."""
        citations = tuple(filter(None, map(self._recited, entry.citations)))
        # A fact's wording may draw on any of its messages.
        needed = min(
            len(entry.citations), len(entry.citations) if entry.rests_on else FEWEST_CITATIONS.get(entry.level, 1)
        )
        if len(citations) < needed or self.erasure.found_in(entry.statement):
            return None
        messages = [message for cited in citations if (message := self.message(cited.id))]
        quote = next(filter(None, (self._requoted(entry.quote, message) for message in messages)), "")
        if entry.quote and not quote:
            return None
        line = line.replace(markup.quoted(entry.quote), markup.quoted(quote)) if quote else line
        for lost in {cited.id for cited in entry.citations} - {cited.id for cited in citations}:
            line = re.sub(rf"\[\^{lost[:8]}[0-9a-f]*\]", "", line)
        if messages and (len(citations) < len(entry.citations) or self.erasure):
            line = self._with_source(line, messages)
        if self.holds(line):
            return None
        extras = {name: value for name, value in entry.extras.items() if not self.erasure.found_in(value)}
        changes = {"quote": quote, "citations": citations, "extras": extras, "section": self.blot(entry.section)}
        if quote != entry.quote:
            changes["marks"] = (self.wiki.words_mark(entry.statement, quote), *entry.marks[1:])
        return line, entry.model_copy(update=changes)

    def _with_source(self, line: str, messages: list[ClearedMessage]) -> str:
        for tag in markup.TAG.finditer(markup.active(line)):
            if tag[1] == "L1" and tag[2] not in [markup.tag_label(message.source) for message in messages]:
                return f"{line[: tag.start()]}[L1:{markup.tag_label(messages[0].source)}]{line[tag.end() :]}"
        return line

    def _stands(self, cited: Cited) -> bool:
        return self._recited(cited) == cited and bool(cited.quote)

    def _recited(self, cited: Cited) -> Cited | None:
        message = self.message(cited.id)
        if message is None or message.is_persona != cited.own:
            return None
        if not cited.quote:
            return cited
        quote = self._requoted(cited.quote, message)
        return cited.model_copy(update={"quote": quote}) if quote else None

    def _requoted(self, quote: str, message: ClearedMessage) -> str:
        """The same stretch of the message, with whatever masks it has gained."""
        if not quote or (quote_span(quote, message.content) and not self.erasure.found_in(quote)):
            return quote
        pieces = PLACEHOLDER.split(self.blot(quote))
        if len(pieces) == 1 or not "".join(pieces).strip():
            return ""
        found = re.search(PLACEHOLDER.pattern.join(map(re.escape, pieces)), one_line(message.content))
        return found[0] if found and not self.erasure.found_in(found[0]) else ""

    def _mend_the_rest(self, edit: Edit, page: Page) -> Page:
        """The user's lines, and the headings, links and footnotes around them."""
        lines, gone = list(page.lines), set[int]()
        generated = {line.first for line, entry in ClaimReader(self.wiki, edit.authorship).lines(page) if entry}
        is_content = not self.wiki.layout.is_system(page.name) or page.name == contradictions.PAGE
        for claim in claim_lines(page) if is_content else ():
            if claim.first not in generated and (self.holds(claim.source) or self.has_lost_its_source(claim.source)):
                lines[claim.first - 1] = self.cleaned(claim.source)
                gone |= set(range(claim.first + self.keep_user_lines, claim.last + 1))
        for number, line in page.numbered("footnote"):
            lines[number - 1] = self._footnote(line)
        page = arranging.without_lines(page.with_lines(lines), gone)
        return Page(page.name, self.blot(page.text))

    def _footnote(self, line: str) -> str:
        label = markup.footnote_labels(line)[0] if markup.footnote_labels(line) else ""
        message = self.message(label) if label in self._erased or self.erasure.found_in(line) else None
        return footnote_line(label, message, self.wiki) if message else line
