"""Read a wiki into what its site will hold."""

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.kinds import PRIVATE_PAGE
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, join, shortened
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.standalone import paragraph_id, standalone_gate
from likeness.core.site.contents import NOTHING, Note, Place, Site, SiteClaim, SiteOptions, SitePage, SiteSource
from likeness.core.site.places import Places
from likeness.core.site.preparing import Prepared, prepare
from likeness.core.site.rendering import Renderer
from likeness.core.wiki import fields, markup
from likeness.core.wiki.claims import Claim, ClaimReader, cited_message
from likeness.core.wiki.index_page import SUMMARY_WIDTH
from likeness.core.wiki.outgoing import Shareable, SharedWiki
from likeness.core.wiki.page import Page
from likeness.core.wiki.page_status import PageStatus, last_updated, page_statuses
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.wiki import Wiki

REPLACED = compose("An earlier version of a note.")
OVERVIEW = "overview"


def gather(wiki: Shareable, options: SiteOptions) -> Work[Site]:
    yield Progress("Reading the wiki")
    overview = [name for name in wiki.pages(system=True) if name.lower() == OVERVIEW and wiki.layout.is_system(name)]
    kept_back = PRIVATE_PAGE if wiki.layout.is_persona else None
    read = map(wiki.read, [*overview, *wiki.pages()])
    pages = [page for page in read if _is_public(page, unless_stated=page.name != kept_back)]
    places = Places(wiki, _gate_for(wiki, pages), images=options.images)
    name = wiki.evidence.persona_name if wiki.layout.is_persona else places.clear_name(wiki.base.name)
    site = Site(places.gate.clear(options.title.strip()) or name, wiki.layout.is_persona)
    for page in pages:
        places.add_page(page)
    if isinstance(wiki, ResearchWiki) and options.sources:
        site.sources = yield from _sources(wiki, places)
    reader = _PageReader(wiki, places)
    for done, page in enumerate(pages):
        yield Progress("Rendering", done, len(pages), "pages")
        site.pages.append(reader.read(page))
    site.images, site.images_left_out = places.pictures, len(places.pictures_left_out)
    site.withheld = wiki.withheld() if isinstance(wiki, SharedWiki) else (0, 0)
    return site


def _is_public(page: Page, *, unless_stated: bool = True) -> bool:
    """The field is found by its line too, so that a slip elsewhere in the frontmatter does not publish the page."""
    line = fields.field_line(page.lines, "publish")
    stated = fields.parse(["---", page.lines[line - 1], "---"]) if line else page.frontmatter
    return str((stated or {}).get("publish", unless_stated)).lower() not in ("false", "no")


def _gate_for(wiki: Wiki, pages: list[Page]) -> Gate:
    """A dataset's gate knows the values in its sources. A research wiki's is taught them here."""
    if not isinstance(wiki, ResearchWiki):
        return wiki.gate
    texts = [*(raw.page.text for raw in wiki.raw.texts.values()), *(page.text for page in pages)]
    return standalone_gate(wiki.raw.dataset, "\n\n".join(texts))


def _sources(wiki: ResearchWiki, places: Places) -> Work[list[SiteSource]]:
    sources, raws = [], [raw for raw in wiki.raw.texts.values() if raw.spans and _is_public(raw.page)]
    for done, raw in enumerate(raws):
        yield Progress("Masking the sources", done, len(raws), "files")
        places.add_source(raw.path, raw.page)
        paragraphs = {n: places.gate.clear(raw.page.body[start:end]) for n, (start, end) in raw.spans.items()}
        sources.append(SiteSource(places.sources[raw.path], paragraphs))
    return sources


class _PageReader:
    def __init__(self, wiki: Wiki, places: Places) -> None:
        self._wiki, self._places, self._clear = wiki, places, places.gate.clear
        self._claims = ClaimReader(wiki, wiki.authorship())
        self._statuses: dict[str, PageStatus] = {found.page: found for found in page_statuses(wiki, candidates=False)}
        self._raws = wiki.raw.texts if isinstance(wiki, ResearchWiki) else {}

    def read(self, page: Page) -> SitePage:
        prepared, claims = prepare(page, self._places), self._claims.claims(page)
        cited = self._cited(prepared, claims)
        body = Renderer(prepared, self._places, cited, self._wiki.layout.content_heading).render()
        if stated := page.frontmatter.get("summary") or page.frontmatter.get("description"):
            body.summary = shortened(self._clear(markup.plain(str(stated))), SUMMARY_WIDTH)
        sources = self._listed_sources(page)
        for source in sources:
            body.links.setdefault(source.address, NOTHING)
        folder = page.name.partition("/")[0] if "/" in page.name else "pages"
        tags = (self._places.clear_name(tag.lstrip("#")) for tag in fields.as_list(page.frontmatter.get("tags")))
        return SitePage(
            place=self._places.pages[page.name],
            group=self._places.clear_name(folder[:1].upper() + folder[1:]),
            tags=list(dict.fromkeys(filter(None, tags))),
            updated=last_updated(self._wiki, page),
            status=self._statuses.get(page.name),
            body=body,
            claims=[shown for claim in claims if (shown := self._claim(claim, prepared, body.notes)).text],
            sources=sources,
        )

    def _listed_sources(self, page: Page) -> list[Place]:
        names = [name for key in ("sources", "source_file") for name in fields.as_list(page.frontmatter.get(key))]
        targets = (self._places.resolver.resolve(name.strip("[]"), page.name) for name in names if name.strip("[]"))
        found = (self._places.find(target) for target in targets if target.path != page.name)
        return list(dict.fromkeys(place for place in found if isinstance(place, Place)))

    def _claim(self, claim: Claim, prepared: Prepared, notes: list[Note]) -> SiteClaim:
        """Its words are taken from the page as it is published, where the gate has seen the lines around them."""
        source = " ".join(prepared.page.lines[claim.line - 1 : claim.last_line])
        text = markup.plain(source)
        for stand_in, (_, name) in reversed(prepared.stand_ins.items()):
            text = text.replace(stand_in, name)
        labels = markup.footnote_labels(source)
        numbers = [note.number for note in notes if str(note.number) in labels]
        return SiteClaim(claim.id, self._clear(text), claim.level, self._clear(claim.author), claim.status, numbers)

    def _cited(self, prepared: Prepared, claims: list[Claim]) -> dict[int, Note]:
        """Of a message, the site shows where it is from and the words that the page already quotes: never the rest."""
        quotes: dict[str, list[Cleared]] = {}
        for claim in claims:
            shown = markup.unescape(" ".join(prepared.page.lines[claim.line - 1 : claim.last_line]))
            for citation in claim.citations:
                if citation.quote and markup.flatten(citation.quote) in markup.flatten(shown):
                    quotes.setdefault(citation.id, []).append(self._clear(citation.quote))
        notes = {}
        for number, label in prepared.labels.items():
            if message := cited_message(self._wiki, label):
                notes[number] = self._note(number, message)
                notes[number].quotes = list(dict.fromkeys(quotes.get(message.id, [])))
            elif self._wiki.layout.is_persona and markup.MESSAGE_LABEL.fullmatch(label):
                notes[number] = Note(number, REPLACED)
        return notes

    def _note(self, number: int, message: ClearedMessage) -> Note:
        if not isinstance(self._wiki, ResearchWiki):
            parts = (self._places.clear_name(message.source), message.when, message.speaker)
            return Note(number, join(", ", filter(None, parts)))
        paragraph, home = int(message.metadata["paragraph"]), self._wiki.raw.dataset
        paths = [message.source_file] if message.source_file in self._raws else self._raws  # Unless it is masked.
        path = next(path for path in paths if paragraph_id(home, path, paragraph) == message.id)
        place = self._places.sources.get(path)
        title = place.title if place else self._places.title_of(self._raws[path].page)
        text = compose("{title}, paragraph {paragraph}", title=title, paragraph=paragraph)
        return Note(number, text, address=f"{place.address}#p{paragraph}" if place else "")
