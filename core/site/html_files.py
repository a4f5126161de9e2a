"""The site's HTML pages, with their styles and scripts."""

from collections.abc import Iterator
from functools import partial
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from likeness.core.base.text import counted, shorten
from likeness.core.site.contents import Site
from likeness.core.site.link_map import lay_out
from likeness.core.site.markdown import with_masks_marked
from likeness.core.site.places import relative

ASSETS = ("site.css", "theme.js", "page.js", "search.js", "graph.js")
MOST_PAGES_IN_THE_SIDEBAR = 60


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
    backlinks = site.backlinks()
    templates.globals |= {
        "site": site,
        "groups": site.groups(),
        "is_small": len(site.pages) <= MOST_PAGES_IN_THE_SIDEBAR,
    }

    def drawn(template: str, address: str, **values: object) -> tuple[str, str]:
        shared = {"address": address, "to": partial(relative, origin=address), "backlinks": backlinks.get(address, [])}
        return address, templates.get_template(template).render(shared | values)

    for page in site.pages:
        yield drawn("page.html", page.place.address, page=page, libraries=page.body.needs & libraries)
    for source in site.sources:
        yield drawn("source.html", source.place.address, source=source)
    yield drawn("index.html", "index.html", tags=sorted({tag for page in site.pages for tag in page.tags}))
    yield drawn("search.html", "search.html")
    yield drawn("graph.html", "graph.html", map=lay_out(site))
    for name in ASSETS:
        yield f"assets/{name}", (files(__package__) / "assets" / name).read_text(encoding="utf-8")
