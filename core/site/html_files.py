"""The site's HTML pages, with their styles and scripts."""

from collections.abc import Iterator
from functools import partial
from importlib.resources import files
from unicodedata import normalize

from jinja2 import Environment, PackageLoader, StrictUndefined

from likeness.core.base.text import counted, shorten
from likeness.core.site.contents import CONTENTS, HOME, Site, SitePage
from likeness.core.site.link_map import lay_out
from likeness.core.site.markdown import with_masks_marked
from likeness.core.site.places import relative

ASSETS = ("site.css", "theme.js", "words.js", "page.js", "search.js", "graph.js")
MOST_PAGES_IN_THE_SIDEBAR = 60
NEARBY = 8
"""In a larger site, the sidebar shows so many pages on either side of the one that is open."""
BEST_LINKED = 12
STATES = {
    "draft": "Not yet reviewed",
    "reviewed": "Reviewed",
    "verified": "Verified",
    "stale": "May be out of date",
    "archived": "Archived",
}


def readable_files(site: Site, libraries: set[str]) -> Iterator[tuple[str, str]]:
    """`libraries` are those that the site will have. What needs another is shown as it was typed."""
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"counted": counted, "shorten": shorten, "masks_marked": with_masks_marked}
    templates.filters["by_initial"] = _by_initial
    backlinks, groups = site.backlinks(), site.groups()
    is_small = len(site.pages) <= MOST_PAGES_IN_THE_SIDEBAR
    templates.globals |= {"site": site, "groups": groups, "is_small": is_small, "states": STATES, "nearby": ()}

    def drawn(template: str, address: str, **values: object) -> tuple[str, str]:
        shared: dict[str, object] = {"address": address, "to": partial(relative, origin=address), "libraries": ()}
        shared["backlinks"] = backlinks.get(address, [])
        return address, templates.get_template(template).render(shared | values)

    for members in groups.values():
        for number, page in enumerate(members):
            nearby, needed = members[max(0, number - NEARBY) : number + NEARBY + 1], page.body.needs & libraries
            yield drawn("page.html", page.place.address, page=page, nearby=nearby, libraries=needed)
    for source in site.sources:
        yield drawn("source.html", source.place.address, source=source)
    others = (page for page in site.pages if page is not site.overview)
    central = sorted(others, key=lambda page: -len(backlinks.get(page.place.address, [])))[:BEST_LINKED]
    yield drawn("home.html", HOME.address, central=central, libraries=site.welcome.needs & libraries)
    yield drawn("contents.html", CONTENTS.address, tags=sorted({tag for page in site.pages for tag in page.tags}))
    yield drawn("search.html", "search.html")
    yield drawn("graph.html", "graph.html", map=lay_out(site))
    for name in ASSETS:
        yield f"assets/{name}", (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _by_initial(pages: list[SitePage]) -> dict[str, list[SitePage]]:
    """Accents do not count. What starts with no letter of an alphabet stands under `#`."""
    found: dict[str, list[SitePage]] = {}
    for page in pages:
        initial = normalize("NFD", page.place.title)[:1].upper()
        found.setdefault(initial if initial.isupper() else "#", []).append(page)
    return dict(sorted(found.items()))
