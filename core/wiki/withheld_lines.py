"""Which lines of a persona's wiki rest on something that is withheld for a sensitive topic."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

from likeness.core.facts.store import Store
from likeness.core.facts.voice import FAVOURITE_WORDS
from likeness.core.facts.withholding import withheld_facts
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.screen import Screen
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import Entry
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.contradictions import PAGE as CONTRADICTIONS
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.page import Page
from likeness.core.wiki.verdicts import review_of

COPIED_RUN = 7
SHORTEST_QUOTE = 3
"""Words. So many in a row from a withheld message count as copied from it, with or without a footnote."""
LABEL_LENGTH = 8
IN_QUOTES = re.compile(r'["“]([^"“”]+)["”]')


class WithheldLines:
    """`wiki` is read as it is stored. `on` gives the numbers of a page's withheld lines."""

    def __init__(self, wiki: WikiFolder, catalog: Catalog, screen: Screen) -> None:
        self._wiki, self._catalog, self._screen = wiki, catalog, screen
        self.on = cache(self._find)

    def were_written_on(self, name: str) -> bool:
        """A build put a withheld line on this page, whether or not the file still has it."""
        return name in self._built_pages

    @cached_property
    def _built_pages(self) -> set[str]:
        entries = self._wiki.authorship().lines.values() if self._hides_anything else ()
        return {entry.page for entry in entries if self._is_withheld(entry)}

    @property
    def _hides_anything(self) -> bool:
        return bool(self._screen and (self._screen.hidden or self._facts))

    def _find(self, name: str) -> set[int]:
        if name == self._wiki.layout.schema_page or not self._hides_anything:
            return set()
        page, found, known = self._wiki.read(name), set[int](), set[int]()
        whole = set[int]()
        for line, entry in self._reader.lines(page):
            numbers = range(line.first, line.last + 1)
            known.update(numbers)
            is_reworded = (name, line.first) in self._reworded
            if self._is_withheld(entry) if entry else is_reworded or self._is_taken(line.source):
                found.update(numbers)
                if name == CONTRADICTIONS or (entry and "question" in entry.extras):
                    whole.update(_section_around(page, line.first))  # Its heading says what the line was about.
        if not page.text.endswith("\n") and self.were_written_on(name):
            found.add(len(page.lines))  # The file was cut, and what is left of its last line cites nothing.
        others = page.numbered("text", "heading", "verbatim", "frontmatter")
        return found | whole | {number for number, line in others if number not in known and self._is_taken(line)}

    def _is_withheld(self, entry: Entry) -> bool:
        return (
            any(self._screen.hides(cited.id, cited.quote) for cited in entry.citations)
            or self._tells_a_withheld_fact(entry)
            or self._lists_a_withheld_word(entry)
        )

    def _tells_a_withheld_fact(self, entry: Entry) -> bool:
        return not self._facts.isdisjoint((*entry.rests_on, *(trace.id for trace in entry.traces)))

    def _lists_a_withheld_word(self, entry: Entry) -> bool:
        """The voice may have been measured before the flags were raised, and this line cites only one example."""
        listed = words(entry.statement.partition(FAVOURITE_WORDS)[2])
        doubtful = {word for word in listed if f" {word} " in self._hidden_words}
        for message in self._catalog.messages(role="assistant") if doubtful else ():
            if message.id not in self._screen.hidden and not (doubtful := doubtful - {*words(message.content)}):
                break
        return bool(doubtful)

    def _is_taken(self, line: str) -> bool:
        """Of a line that no build wrote."""
        quotes = markup.quotes_of(line)
        for label in markup.footnote_labels(line):
            for message_id in self._by_label.get(label[:LABEL_LENGTH], ()):
                if message_id.startswith(label) and all(self._screen.hides(message_id, q) for q in quotes):
                    return True
        said = words(markup.plain(line))
        runs = [said[start : start + COPIED_RUN] for start in range(len(said) - COPIED_RUN + 1)]
        if not markup.footnote_labels(line):
            runs += (quoted for quoted in map(words, IN_QUOTES.findall(line)) if len(quoted) >= SHORTEST_QUOTE)
        return any(f" {' '.join(run)} " in self._hidden_words for run in runs)

    @cached_property
    def _reader(self) -> ClaimReader:
        return ClaimReader(self._wiki, self._wiki.authorship())

    @cached_property
    def _facts(self) -> set[str]:
        """A model's. The line of any other fact cites all that the fact rests on."""
        return withheld_facts(self._catalog, self._screen, Store(self._catalog.dataset).kept)

    @cached_property
    def _reworded(self) -> set[tuple[str, int]]:
        """The user's lines that took the place of a withheld fact's."""
        reworded = review_of(self._wiki).reworded if self._facts else ()
        return {(claim.page, claim.line) for entry, claim in reworded if self._tells_a_withheld_fact(entry)}

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for message_id in self._screen.hidden:
            found.setdefault(message_id[:LABEL_LENGTH], []).append(message_id)
        return found

    @cached_property
    def _hidden_words(self) -> str:
        return "\0".join(f" {' '.join(words(text))} " for text in self._screen.texts())


def _section_around(page: Page, number: int) -> Iterator[int]:
    above = [heading for heading in page.outline if heading.depth > 1 and heading.line < number]
    span = range(above[-1].line, page.section_end(above[-1]) + 1) if above else ()
    return (n for n, _ in page.numbered("text", "heading", "verbatim") if n in span)


def withheld_lines(wiki: WikiFolder) -> WithheldLines | None:
    """For marking them where the owner reads. None for a research wiki."""
    catalog = wiki.evidence
    return WithheldLines(wiki, catalog, catalog.withholding) if isinstance(catalog, Catalog) else None


def marked(wiki: WikiFolder, claims: list[Claim]) -> list[Claim]:
    lines = withheld_lines(wiki)
    return [
        replace(claim, withheld=True) if lines and claim.line in lines.on(claim.page) else claim for claim in claims
    ]
