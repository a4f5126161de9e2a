"""Read a wiki into what its site will hold."""

from dataclasses import replace
from posixpath import dirname

from likeness.core.base.progress import Progress, Work
from likeness.core.facts.kinds import OVERVIEW, PRIVATE_PAGE
from likeness.core.graph.knowledge_graph import load_graph
from likeness.core.language.sentences import sentence_spans
from likeness.core.privacy.cleared import Cleared, compose, excerpt
from likeness.core.privacy.gate import Gate
from likeness.core.privacy.standalone import standalone_gate
from likeness.core.site import naming
from likeness.core.site.circle import Circle
from likeness.core.site.citing import Citations
from likeness.core.site.contents import (
    HOME,
    NOTHING,
    Body,
    Note,
    Place,
    Site,
    SiteClaim,
    SiteOptions,
    SitePage,
    SiteSource,
)
from likeness.core.site.places import Places
from likeness.core.site.preparing import Prepared, prepare
from likeness.core.site.rendering import Renderer
from likeness.core.site.reservations import Reservations
from likeness.core.site.welcome import as_portrait, without_claims, without_title
from likeness.core.wiki import fields, markup
from likeness.core.wiki.authorship import ADDED
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.index_page import how_telling
from likeness.core.wiki.layout import SUBJECT_FOLDERS
from likeness.core.wiki.outgoing import Shareable, SharedWiki
from likeness.core.wiki.page import Page
from likeness.core.wiki.page_status import PageStatus, last_updated, page_statuses
from likeness.core.wiki.research_wiki import ResearchWiki
from likeness.core.wiki.wiki import Wiki

SUMMARY_LENGTH = 280
"""A summary that is taken from the text ends with the last sentence that fits, or else with its first."""


def gather(wiki: Shareable, options: SiteOptions) -> Work[Site]:
    yield Progress("Reading the wiki")
    overview = [name for name in wiki.pages(system=True) if name.lower() == OVERVIEW and wiki.layout.is_system(name)]
    kept_back = PRIVATE_PAGE if wiki.layout.is_persona else None
    read = map(wiki.read, [*overview, *wiki.pages()])
    pages = [page for page in read if _is_public(page, unless_stated=page.name != kept_back)]
    places = Places(wiki, _gate_for(wiki, pages), images=options.images)
    for page in pages:
        places.add_page(page)
    if isinstance(wiki, SharedWiki):
        site = yield from _persona_site(wiki, pages, places)
    else:
        site = yield from _research_site(wiki, pages, places, with_sources=options.sources)
    site.title = places.clear(options.title.strip()) or site.title
    quotes = [quote for page in site.pages for note in page.body.notes for quote in note.quotes if site.is_persona]
    site.language = options.language or naming.language_of(quotes or [page.body.prose for page in site.pages])
    site.images, site.images_left_out = places.pictures, len(places.pictures_left_out)
    return site


def _persona_site(wiki: SharedWiki, pages: list[Page], places: Places) -> Work[Site]:
    name = naming.persona_name(wiki.catalog, places)
    site = Site(name, compose("A cited wiki about {name}.", name=name), is_persona=True, withheld=wiki.withheld())
    reservations = Reservations(wiki.catalog.dataset)
    outdated = list(filter(reservations.is_outdated, wiki.claims(OVERVIEW))) if OVERVIEW in places.pages else []
    pages = [without_claims(page, outdated) if page.name == OVERVIEW else page for page in pages]
    site.outdated = len(outdated)
    reader = _PageReader(wiki, places, Citations(wiki, places, name, reservations))
    yield from reader.fill(site, pages)
    by_name = dict(zip(places.pages, site.pages, strict=True))
    circle = Circle(load_graph(wiki.catalog), reservations.ended_relations, by_name, reader.told, places)
    site.glance, site.circle = circle.glance(), {kind: circle.cards(kind) for kind in SUBJECT_FOLDERS}
    return site


def _research_site(wiki: ResearchWiki, pages: list[Page], places: Places, *, with_sources: bool) -> Work[Site]:
    def public(name: str) -> list[Page]:
        return list(filter(_is_public, [wiki.read(name)] if wiki.exists(name) else []))

    domain = "".join(map(naming.domain_of, public(wiki.layout.schema_page)))
    fronts = [*public(wiki.layout.index_page), *(page for page in pages if page.name.lower() == OVERVIEW)]
    title = naming.research_title(fronts, domain, wiki.base.name, places)
    says_more = domain.rstrip(".") not in ("", title)
    description = places.clear(domain) if says_more else compose("{title}, a research wiki.", title=title)
    site = Site(title, description, is_persona=False, lead=description if says_more else NOTHING)
    if with_sources:
        site.sources = yield from _sources(wiki, places)
    yield from _PageReader(wiki, places, Citations(wiki, places)).fill(site, pages)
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
        paragraphs = {n: places.clear(raw.page.body[start:end]) for n, (start, end) in raw.spans.items()}
        sources.append(SiteSource(places.sources[raw.path], paragraphs))
    return sources


def _whole_sentences(text: Cleared) -> Cleared:
    ends = [end for _, end in sentence_spans(text)]
    return excerpt(text, 0, max((end for end in ends if end <= SUMMARY_LENGTH), default=min(ends, default=0)))


class _PageReader:
    """`told` gathers the claims of the pages that it has read, in the words in which they are published."""

    def __init__(self, wiki: Wiki, places: Places, citations: Citations) -> None:
        self._wiki, self._places, self._clear, self._citations = wiki, places, places.clear, citations
        self.told: list[Claim] = []

    def fill(self, site: Site, pages: list[Page]) -> Work[None]:
        reader, read = ClaimReader(self._wiki, self._wiki.authorship()), {}
        for done, page in enumerate(pages):
            yield Progress("Reading the claims", done, len(pages), "pages")
            read[page.name] = reader.claims(page)
        statuses = {found.page: found for found in page_statuses(self._wiki, candidates=False, read=read)}
        for done, page in enumerate(pages):
            yield Progress("Rendering", done, len(pages), "pages")
            claims = read[page.name]
            site.pages.append(self._read(page, claims, statuses.get(page.name)))
            if page.name.lower() == OVERVIEW:
                shown = as_portrait(page, claims, self._places.pages) if site.is_persona else page
                site.overview = site.pages[-1]
                site.welcome = self._body(prepare(without_title(shown), self._places), claims, HOME.address)

    def _body(self, prepared: Prepared, claims: list[Claim], origin: str = "") -> Body:
        cited = self._citations.of(prepared, claims)
        unsourced = {claim.line for claim in claims if ADDED in claim.extras and not claim.citations}
        return Renderer(prepared, self._places, cited, self._wiki.layout.content_heading, origin).render(unsourced)

    def _read(self, page: Page, claims: list[Claim], status: PageStatus | None) -> SitePage:
        prepared = prepare(page, self._places)
        body = self._body(prepared, claims)
        shown = [own for claim in claims if (own := self._claim(claim, prepared, body.notes)).text]
        body.summary = self._summary(page, prepared, body, shown)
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
            status=status,
            body=body,
            claims=shown,
            sources=sources,
        )

    def _summary(self, page: Page, prepared: Prepared, body: Body, claims: list[SiteClaim]) -> Cleared:
        """What the page says of itself, or else its most telling claim. It is never cut within a sentence."""
        if stated := page.frontmatter.get("summary") or page.frontmatter.get("description"):
            return self._clear(markup.plain(str(stated)))
        # A subject's page opens with a line that would fit any other.
        is_subject = self._wiki.layout.is_persona and dirname(page.name) in SUBJECT_FOLDERS.values()
        has_scope = any(line.startswith(">") for _, line in prepared.page.numbered("text")[:1])
        if (tagged := [claim.text for claim in claims if claim.level]) and (is_subject or not has_scope):
            return max(tagged, key=lambda text: (len(text) <= SUMMARY_LENGTH, how_telling(text, page.title)))
        return _whole_sentences(body.summary)

    def _listed_sources(self, page: Page) -> list[Place]:
        names = [name for key in ("sources", "source_file") for name in fields.as_list(page.frontmatter.get(key))]
        targets = (self._places.resolver.resolve(name.strip("[]"), page.name) for name in names if name.strip("[]"))
        found = (self._places.find(target) for target in targets if target.path != page.name)
        return list(dict.fromkeys(place for place in found if isinstance(place, Place)))

    def _claim(self, claim: Claim, prepared: Prepared, notes: list[Note]) -> SiteClaim:
        """Its words are taken from the page as it is published, where the gate has seen the lines around them."""
        source = prepared.source_of(claim.line, claim.last_line)
        text = markup.plain(source)
        for stand_in, (_, name) in reversed(prepared.stand_ins.items()):
            text = text.replace(stand_in, name)
        marked, shown = prepared.notes_in(source), self._clear(text)
        self.told.append(replace(claim, text=shown))
        numbers = [note.number for note in notes if note.number in marked]
        return SiteClaim(claim.id, shown, claim.level, self._clear(claim.author), claim.status, numbers)
