"""The pages that a wiki has about subjects, so that a new source finds them instead of opening twins."""

from dataclasses import dataclass, replace

from likeness.core.base.library import slugify
from likeness.core.research.mentions import CONCEPT, NAME, NAME_TAGS, PERSON, Subject, untitled
from likeness.core.research.storing import file_stem
from likeness.core.wiki import fields
from likeness.core.wiki.layout import is_archived
from likeness.core.wiki.page import Page
from likeness.core.wiki.research_wiki import ResearchWiki


@dataclass(frozen=True)
class Home:
    """Where a subject's claims go. `words` is how long the page is, or None if it is still to be opened."""

    page: str
    subject: Subject
    words: int | None

    def also_spelled(self, spellings: frozenset[str]) -> "Home":
        return replace(self, subject=replace(self.subject, spellings=self.subject.spellings | spellings))


class SubjectPages:
    def __init__(self, wiki: ResearchWiki) -> None:
        self._wiki = wiki
        self.pages = pages = [wiki.read(name) for name in wiki.pages(candidates=True)]
        self.summaries = [page for page in pages if self._kind(page) == "summary"]
        self.homes = [self._home(page) for page in pages if self._kind(page) in ("entity", "concept")]
        self._by_key = {_key(name): home for home in self.homes for name in home.subject.spellings}
        self._stems = {page.stem.casefold() for page in pages}

    def home_of(self, subject: Subject) -> Home | None:
        """Its page, or the one that it would get. None if no name is to be had for one."""
        names = sorted(subject.spellings | {untitled(subject.title)}, key=len, reverse=True)
        home = next(filter(None, (self._by_key.get(_key(name)) for name in names)), None) or self._by_surname(subject)
        if home and not subject.is_namesake_of(home.subject):
            return home.also_spelled(subject.spellings)
        slug = file_stem(subject.title)
        if not slug or slug in self._stems:
            return None
        folder = self._wiki.layout.type_folders["concept" if subject.tag == CONCEPT else "entity"]
        return Home(f"{folder}/{slug}", subject, None)

    def _by_surname(self, subject: Subject) -> Home | None:
        people = [home for home in self.homes if home.subject.tag in (PERSON, NAME)]
        bearers = [home for home in people if home.subject.title.rpartition(" ")[2] in subject.spellings]
        return bearers[0] if len(bearers) == 1 and subject.tag in (PERSON, NAME) else None

    def _kind(self, page: Page) -> str:
        stated = str(page.frontmatter.get("type") or "")
        is_part = (
            page.name.count("/") > 1
            and page.stem != "index"
            and self._wiki.exists(f"{page.name.rpartition('/')[0]}/index")
        )
        if is_part or is_archived(page.name):
            return "part"
        return "summary" if stated == "source" else stated or self._wiki.layout.type_of(page.name)

    def _home(self, page: Page) -> Home:
        tags = fields.as_list(page.frontmatter.get("tags"))
        tag = CONCEPT if self._kind(page) == "concept" else next((t for t in tags if t in NAME_TAGS), NAME)
        names = {page.title, *fields.as_list(page.frontmatter.get("aliases"))}
        return Home(page.name, Subject(page.title, tag, frozenset(filter(str.strip, names))), page.word_count)


def _key(name: str) -> str:
    return slugify(name).removesuffix("s")
