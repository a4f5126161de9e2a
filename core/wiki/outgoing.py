"""A persona's wiki as it may leave the dataset. Any of its files may be a copy from before something was erased."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from html import unescape
from posixpath import dirname
from typing import TYPE_CHECKING

from likeness.core.base.errors import NotFound
from likeness.core.facts.kinds import OVERVIEW
from likeness.core.llm.audience import catalog_for, sees_everything
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.privacy.past_erasures import load_erasures, recognise
from likeness.core.privacy.superseded import newest_versions
from likeness.core.wiki import markup
from likeness.core.wiki.arranging import SOURCE_COUNT
from likeness.core.wiki.authorship import Authorship
from likeness.core.wiki.claims import GAP, ClaimReader, cited_message, claim_lines, quote_span
from likeness.core.wiki.links import Resolver
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.vault import stays_here
from likeness.core.wiki.wiki import Wiki, persona_wiki
from likeness.core.wiki.withheld_lines import WithheldLines

if TYPE_CHECKING:
    from likeness.core.llm.model import Model

CONFLICT_MARK = re.compile(r"(?i)conflicted copy|sync[- ]conflict|\(conflict\b|_conflict-\d")
CHANGELOG = "_changelog"
COPY_SUFFIX = re.compile(r"[ ._(-]")


def outgoing(wiki: Wiki) -> Wiki:
    """Without what was erased, or what its catalog hides. A research wiki erases nothing."""
    is_ready = isinstance(wiki, OutgoingWiki)
    return OutgoingWiki(wiki, wiki.evidence) if isinstance(wiki.evidence, Catalog) and not is_ready else wiki


@contextmanager
def shown_to(model: "Model | None", wiki: Wiki) -> Iterator[Wiki]:
    """The outgoing wiki, without what this model may not see."""
    if wiki.layout.is_vault and model and not sees_everything(model):
        raise stays_here("send its notes to a hosted model or an agent")
    if not isinstance(wiki.evidence, Catalog) or wiki.evidence.screen or not model or sees_everything(model):
        yield outgoing(wiki)
        return
    with catalog_for(wiki.evidence.dataset, model) as catalog:
        yield outgoing(persona_wiki(catalog))


class OutgoingWiki(Wiki):
    """For one task, and only for reading. A withheld line is blank, so that the others keep their numbers.

    It also lacks whatever rests on a message that its catalog hides.
    Its text has yet to pass the gate, which blots out the erased words of the lines that cite nothing.
    """

    def __init__(self, stored: Wiki, catalog: Catalog) -> None:
        super().__init__(stored.base, stored.layout, catalog)
        self.stored, self._catalog = stored, catalog
        self._sensitive = WithheldLines(stored, catalog, catalog.screen)
        self._linked: dict[str, str] = {}
        self._message, self._lost = cache(self._find_message), cache(self._lost_lines)
        self._is_withheld, self._shown = cache(self._is_copy_or_spent), cache(self._without_lost_lines)

    @cached_property
    def gate(self) -> Gate:
        return self._catalog.gate.without(self._erased)

    def all_pages(self) -> list[str]:
        return [name for name in self.stored.all_pages() if not self._is_withheld(name)]

    def exists(self, name: str) -> bool:
        return self.stored.exists(name) and not self._is_withheld(name)

    def read(self, name: str) -> Page:
        if self._is_withheld(name):
            raise NotFound("That page is withheld.", hint="It is a copy of another, or all that it cites is gone.")
        return self._shown(name)

    def fingerprint(self, line: str) -> str:
        """A line that has lost a link is still the one that its author wrote."""
        return super().fingerprint(self._linked.get(line, line))

    def withheld(self) -> tuple[int, int]:
        """How many pages, and how many lines of the others."""
        shown = self.pages()
        return len(self.stored.pages()) - len(shown), sum(len(self._lost(name)) for name in shown)

    def _is_copy_or_spent(self, name: str) -> bool:
        """A page on which nothing is left would still tell by its title whom it was about."""
        if self._is_copy(name):
            return True
        if name in self.layout.core_pages or self.layout.is_system(name):
            return False
        if not (self._lost(name) or self._sensitive.were_written_on(name)):
            return False
        return all(line.first in self._lost(name) for line in claim_lines(self.stored.read(name)))

    def _is_copy(self, name: str) -> bool:
        """Sync tools and file managers add to the name, as in `private 2`. It may predate a `publish: false`."""
        if CONFLICT_MARK.search(name):
            return True
        record = self._authorship.pages.get(name)
        stems = (name[: mark.start()] for mark in COPY_SUFFIX.finditer(name))
        originals = [stem for stem in stems if dirname(stem) == dirname(name) and self.stored.exists(stem)]
        titles = {self.stored.read(original).title for original in originals}
        return bool(titles) and not (record and record.created) and self.stored.read(name).title in titles

    @cached_property
    def _erased(self) -> Erasure:
        """The erased texts that have come back: in a page, a page's name or the record of a generated line."""
        if not load_erasures(self._catalog.dataset).texts:
            return Erasure()
        pages = [self.stored.read(name) for name in self.stored.all_pages()]
        texts = [text for page in pages for text in (page.name, page.text, *map(markup.plain, page.lines))]
        texts += [entry.model_dump_json() for entry in self._authorship.lines.values()]
        return Erasure(texts=recognise(self._catalog, unescape("\0".join(texts))).texts)

    @cached_property
    def _authorship(self) -> Authorship:
        return self.authorship()

    @cached_property
    def _reader(self) -> ClaimReader:
        return ClaimReader(self, self._authorship)

    def _lost_lines(self, name: str) -> set[int]:
        """Those that rest on what is gone, and those whose markup would hide erased words from the gate."""
        page, lost = self.stored.read(name), set(self._sensitive.on(name))
        for line, entry in self._reader.lines(page):
            citations = entry.citations if entry else ()
            if self._is_lost(line.source) or not all(self._stands([c.id], [c.quote]) for c in citations):
                lost.update(range(line.first, line.last + 1))
        others = () if name == self.layout.schema_page else page.numbered("text", "heading", "verbatim", "frontmatter")
        return lost | {number for number, line in others if self._is_lost(line)}

    def _is_lost(self, line: str) -> bool:
        labels = list(filter(markup.MESSAGE_LABEL.fullmatch, markup.footnote_labels(line)))
        if labels and not self._stands(labels, markup.quotes_of(line)):
            return True
        return bool(self._erased.texts) and self._erased.found_in(markup.plain(self._erased.blot(line)))

    def _stands(self, labels: list[str], quotes: list[str]) -> bool:
        """A chat message without a mask reads as it always did, so a quote that differs is only a slip."""
        messages = [message for label in labels if (message := self._message(label))]
        if len(messages) < len(labels):
            return False
        if not any(message.is_document or PLACEHOLDER.search(message.content) for message in messages):
            return True
        return all(
            any(quote_span(quote, m.content) or quote_span(self.gate.clear(quote), m.content) for m in messages)
            for quote in quotes
            if GAP.sub("", quote).strip()
        )

    def _find_message(self, label: str) -> ClearedMessage | None:
        """Editing a note erases nothing, so its newest version stands in for the one that was cited."""
        if message := cited_message(self, label):
            return message
        return next((self._catalog.get(new) for old, new in self._newest.items() if old.startswith(label)), None)

    @cached_property
    def _newest(self) -> dict[str, str]:
        return newest_versions(self._catalog.dataset)

    def _without_lost_lines(self, name: str) -> Page:
        page, gone = self.stored.read(name), set(self._lost(name))
        gone |= {number for number, line in page.numbered("footnote") if self._is_lost(line)}
        gone |= {number for number, line in page.numbered("text") if self._leads_nowhere(page, line)}
        gone |= {number for number, line in page.numbered("text") if self._counts_what_is_hidden(page, line)}
        for heading in reversed(page.outline if self._lost(name) else []):
            under = {n for n in range(heading.line + 1, page.section_end(heading) + 1) if page.lines[n - 1].strip()}
            if heading.depth > 1 and under and under <= gone:
                gone.add(heading.line)
        lines = ["" if n in gone else self._unlinked(page, line) for n, line in enumerate(page.lines, 1)]
        return page if lines == list(page.lines) else page.with_lines(lines)

    def _unlinked(self, page: Page, line: str) -> str:
        """A link would give away the name of a page that is withheld. Its words stay."""

        def shown(link: re.Match[str]) -> str:
            is_hidden = self._resolver.resolve(link[2], page.name).page in self._sensitive_pages
            return (link[4] or link[2].rpartition("/")[2]) if is_hidden else link[0]

        if self._catalog.screen.hidden and (unlinked := markup.WIKILINK.sub(shown, line)) != line:
            self._linked[unlinked] = line
            return unlinked
        return line

    def _counts_what_is_hidden(self, page: Page, line: str) -> bool:
        """A row of the changelog or of the evidence index names pages and imports."""
        if not (self._catalog.screen.hidden and self.layout.is_system(page.name) and line.startswith("|")):
            return False
        named = {name.strip() for name in re.split("[|,]", markup.unescape(line))}
        if page.name == CHANGELOG and any("/" in name and not self.exists(name) for name in named):
            return True  # A page that has gone since may have rested on what is hidden now.
        return not named.isdisjoint(self._sensitive_pages | self._hidden_imports)

    @cached_property
    def _sensitive_pages(self) -> set[str]:
        touched = (n for n in self.stored.all_pages() if self._sensitive.on(n) or self._sensitive.were_written_on(n))
        return set(filter(self._is_withheld, touched))

    @cached_property
    def _hidden_imports(self) -> set[str]:
        every, shown = Catalog.sources(self._catalog), self._catalog.sources()
        return {str(source.label) for source in every} - {source.label for source in shown}

    def _leads_nowhere(self, page: Page, line: str) -> bool:
        """An item under "See also" or "Sources" still names the page or the import that has gone."""
        if line.startswith("- ") and (link := markup.WIKILINK.fullmatch(line[2:].strip())) and not link[1]:
            target = self._resolver.resolve(link[2], page.name)
            return target.kind == "missing" or bool(target.page and not self.exists(target.page))
        return bool(SOURCE_COUNT.fullmatch(line)) and markup.plain(line).rpartition(": ")[0] not in self._file_names

    @cached_property
    def _resolver(self) -> Resolver:
        return self.stored.resolver()

    @cached_property
    def _file_names(self) -> set[str]:
        return {name for source in self._catalog.sources() for name in source.file_names}


class SharedWiki(OutgoingWiki):
    """A persona's wiki as anyone but its owner sees it."""

    def __init__(self, catalog: OutgoingCatalog) -> None:
        super().__init__(persona_wiki(catalog), catalog)
        self.catalog = catalog

    def has_lost_its_overview(self) -> bool:
        """It was built before the flags were raised."""
        is_touched = self.stored.exists(OVERVIEW) and bool(self._sensitive.on(OVERVIEW))
        return is_touched and not (self.exists(OVERVIEW) and self.claims([OVERVIEW]))


Shareable = SharedWiki | ResearchWiki
"""What a site or an agent may be given."""
