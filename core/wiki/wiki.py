"""A wiki, about a person or about a subject: its pages, links and claims."""

from collections.abc import Iterable

from likeness.core.base.errors import LikenessError, NotFound
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki import system_pages
from likeness.core.wiki.arranging import with_footnotes
from likeness.core.wiki.authorship import PageRecord
from likeness.core.wiki.claims import Claim, ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import editing
from likeness.core.wiki.layout import PERSONA
from likeness.core.wiki.links import Resolver, Target
from likeness.core.wiki.moving import check_free, free_name, move_page
from likeness.core.wiki.page import Heading, Link, Page
from likeness.core.wiki.templates import page_for
from likeness.core.wiki.titles import retitle


class Clash(LikenessError):
    """The page changed on disk after it was read."""


class Wiki(WikiFolder):
    """Opening and reading one writes nothing. Like the catalog under it, it is for one thread at a time."""

    def scaffold(self) -> None:
        """Add whichever of the layout's own pages are missing."""
        with editing(self, "scaffold") as edit:
            system_pages.add_missing_pages(edit)

    def find(self, name: str) -> str:
        """The page that a name means, as typed or as written in a link."""
        if page := self.resolve(name).page:
            return page
        return self.read(name).name

    def cleared(self, name: str) -> Cleared:
        """The page's Markdown, for a model, a site or an agent."""
        return self.gate_for(name).clear(self.read(name).text)

    def save(self, name: str, text: str, *, expected: str | None = None) -> Page:
        """`expected` is the text that was read. If the file has changed since, this raises `Clash`."""
        if self.exists(name) and (page := self.read(name)).text == text:
            return page
        with editing(self, "edit") as edit:
            current = edit.read(name).text if edit.exists(name) else None
            if expected is not None and current not in (expected, None):
                raise Clash(f"{name} has changed on disk.", hint="Keep both versions, or reload the page.")
            if current is None:
                check_free(edit, name)
            edit.write(name, text)
        return self.read(name)

    def save_beside(self, name: str, text: str) -> Page:
        """After a clash, keep the unsaved text as a page of its own."""
        with editing(self, "edit") as edit:
            copy = free_name(edit, f"{name}-unsaved")
            edit.write(copy, text)
        return self.read(copy)

    def with_footnotes(self, name: str, text: str) -> str:
        """The text with a footnote for each message that it cites, as after inserting a quote in the editor."""
        return with_footnotes(self, Page(name, text)).text

    def create(self, name: str, *, title: str = "", text: str | None = None) -> Page:
        """With no `text`, a page that is named after someone known starts with what is known of them."""
        from likeness.core.wiki.build.known_subject import start_with_what_is_known

        with editing(self, "create") as edit:
            check_free(edit, name)
            edit.write(name, page_for(self.layout, name, title) if text is None else text)
            edit.authorship.pages.pop(name, None)
            if text is None:
                start_with_what_is_known(edit, name, title)
        return self.read(name)

    def rename(self, name: str, new_name: str, title: str = "") -> list[str]:
        """Its title follows, unless one is given. Returns the pages on which links were changed to follow it."""
        with editing(self, "rename") as edit:
            changed = move_page(edit, name, new_name)
            retitle(edit, new_name, name, title)
            system_pages.count_evidence(edit)
        return changed

    def delete(self, name: str) -> None:
        """The history keeps the page, and no build makes it again."""
        with editing(self, "delete") as edit:
            edit.remove(name)
            edit.authorship.pages.setdefault(name, PageRecord())
            system_pages.count_evidence(edit)

    def resolver(self) -> Resolver:
        """For following many links at once."""
        return Resolver(self)

    def resolve(self, target: str, source: str = "") -> Target:
        return self.resolver().resolve(target, source)

    def links(self, name: str) -> list[tuple[Link, Target]]:
        resolver = self.resolver()
        return [(link, resolver.follow(link)) for link in self.read(name).links]

    def backlinks(self, name: str) -> list[Link]:
        resolver = self.resolver()
        others = (self.read(other) for other in self.pages(candidates=True, system=True) if other != name)
        return [link for page in others for link in page.links if resolver.follow(link).page == name]

    def link_graph(self, *, candidates: bool = False) -> dict[str, set[str]]:
        """Each content page, with the other content pages that it links to."""
        resolver, names = self.resolver(), self.pages(candidates=candidates)
        targets = {name: {resolver.follow(link).page or name for link in self.read(name).links} for name in names}
        return {name: (found & targets.keys()) - {name} for name, found in targets.items()}

    def outline(self, name: str) -> list[Heading]:
        return self.read(name).outline

    def claims(self, pages: Iterable[str] | None = None, *, candidates: bool = False) -> list[Claim]:
        """In page order. Unless pages are named: those of the content pages, and of the candidates if asked."""
        reader = ClaimReader(self, self.authorship())
        names = self.pages(candidates=candidates) if pages is None else [pages] if isinstance(pages, str) else pages
        return [claim for name in names for claim in reader.claims(self.read(name))]

    def claim(self, claim_id: str) -> Claim:
        for claim in self.claims(candidates=True):
            if claim.id == claim_id:
                return claim
        raise NotFound(f"There is no claim {claim_id}.", hint="List them with `likeness wiki claims`.")


def persona_wiki(catalog: Catalog) -> Wiki:
    """It can be used for as long as the catalog is open."""
    return Wiki(catalog.dataset.wiki, PERSONA, catalog)
