"""Publish a wiki as a static site."""

from pathlib import Path

from likeness.core.base.progress import Work
from likeness.core.site.contents import SiteOptions
from likeness.core.site.libraries import LIBRARIES, Library, libraries_folder, obtain
from likeness.core.site.publishing import Published, publish
from likeness.core.usecases.wikis import Subject, prepare_to_share, shared_wiki

__all__ = ["Published", "SiteOptions", "fetch_libraries", "publish_site"]


def publish_site(subject: Subject, output: Path, options: SiteOptions) -> Work[Published]:
    yield from prepare_to_share(subject)
    with shared_wiki(subject) as wiki:
        return (yield from publish(wiki, output, options))


def fetch_libraries(*, offline: bool = False) -> Work[tuple[Path, dict[str, Library]]]:
    """Those that draw diagrams and formulas, for a later site. Returns their folder, and each by its name."""
    for library in LIBRARIES.values():
        yield from obtain(library, offline=offline)
    return libraries_folder(), dict(LIBRARIES)
