"""Build a wiki's static site, and put it in its folder whole or not at all."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel

from likeness.core.base.errors import BadInput, Busy, Damaged, NotFound
from likeness.core.base.files import make_private_folder, naming_on_failure, read_json
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.export.copies import (
    check_place,
    first_file_besides,
    remember_site,
    replacing_folder,
)
from likeness.core.export.manifest import MANIFEST, FileEntry
from likeness.core.site.contents import Site, SiteOptions
from likeness.core.site.html_files import readable_files
from likeness.core.site.libraries import LIBRARIES, Unavailable, libraries_folder, obtain
from likeness.core.site.machine_files import MachineFiles
from likeness.core.site.wiki_contents import gather
from likeness.core.wiki.outgoing import Shareable, SharedWiki
from likeness.core.wiki.wiki import Wiki

BASE_URL = re.compile(r"https?://[^\s/?#@<>\"]+(?:/[^\s?#<>\"()]*)?")
LANGUAGE = re.compile(r"[a-zA-Z]{2,3}(?:-[a-zA-Z0-9]{2,8})*")
WITHHELD = (
    "copies of other pages, and what rests on a message that is withheld, gone or masked. "
    "`likeness lint` lists dead citations."
)
DRAWS = {"mermaid": "Diagrams", "katex": "Formulas"}


class SiteManifest(BaseModel):
    """It holds no time, so that the same wiki gives the same bytes."""

    likeness_site: int
    libraries: dict[str, str]
    files: dict[str, FileEntry]


@dataclass(frozen=True)
class Published:
    """`withheld` counts the dataset's messages that may not leave, for a sensitive topic."""

    output: Path
    pages: int
    sources: int
    images: int
    files: int
    notes: list[str]
    withheld: int = 0

    @property
    def home(self) -> Path:
        return self.output / "index.html"

    @property
    def sentence(self) -> str:
        others = [counted(count, noun) for count, noun in ((self.sources, "source"), (self.images, "image")) if count]
        extras = f", with {' and '.join(others)}," if others else ""
        return f"Published {counted(self.pages, 'page')}{extras} to {self.output}."


def publish(wiki: Shareable, output: Path, options: SiteOptions) -> Work[Published]:
    """A research wiki is only read. A dataset notes the folder, so that `forget` can list it."""
    base_url, target = _checked_url(options.base_url), _checked_output(wiki, output)
    if options.language and not LANGUAGE.fullmatch(options.language):
        raise BadInput("That is not the code of a language.", hint="Give --lang one such as de or pt-BR.")
    catalog = wiki.catalog if isinstance(wiki, SharedWiki) else None
    with _only_builder(target), catalog.dataset.writing() if catalog else nullcontext():
        site = yield from gather(wiki, options)
        if not site.pages:
            raise NotFound(
                "This wiki has no page to publish.", hint="Fill it with `likeness wiki build` or `wiki add`."
            )
        libraries, notes = yield from _libraries_for(site, options)
        texts = chain(readable_files(site, set(libraries)), MachineFiles(site, base_url).files())
        files = chain(
            ((address, _encoded(address, text)) for address, text in texts),
            ((address, path.read_bytes()) for address, path in site.images.items()),
            ((f"assets/{name}/{path}", data) for name, found in libraries.items() for path, data in found.items()),
        )
        versions = {name: LIBRARIES[name].version for name in libraries}
        manifest = SiteManifest(likeness_site=1, libraries=versions, files={})
        with naming_on_failure(target), replacing_folder(target) as draft:
            yield from _write(draft, files, manifest)
            _checked_output(wiki, output)  # A file may have been put there since the start.
            if catalog:
                remember_site(catalog, target)
    if site.images_left_out:
        left_out = counted(site.images_left_out, "image")
        notes.append(f"Left out {left_out}, which the privacy gate cannot read. --images copies them as they are.")
    if withheld := [counted(count, noun) for count, noun in zip(site.withheld, ("page", "line"), strict=True) if count]:
        notes.append(f"Withheld {' and '.join(withheld)}: {WITHHELD}")
    counts = len(site.pages), len(site.sources), len(site.images), len(manifest.files) + 1
    if not catalog:
        return Published(target, *counts, notes)
    if isinstance(wiki, SharedWiki) and wiki.has_lost_its_overview():
        notes.append("Every line of the overview is withheld. `likeness wiki build` fills it from the other facts.")
    if site.outdated:
        notes.append(f"Left {counted(site.outdated, 'line')} off the overview, about a home or a job that has ended.")
    return Published(target, *counts, [*catalog.notes(), *notes], len(catalog.screen.hidden))


def _checked_url(base_url: str) -> str:
    if base_url and not BASE_URL.fullmatch(base_url):
        raise BadInput("That cannot be the site's address.", hint="Give one such as https://example.org/wiki/.")
    return base_url.rstrip("/") + "/" if base_url else ""


def _checked_output(wiki: Wiki, output: Path) -> Path:
    own = (wiki.root, wiki.base / wiki.layout.raw_folder)
    if any(output.expanduser().resolve().is_relative_to(folder.resolve()) for folder in own):
        raise BadInput(f"{output} is among the wiki's own files.", hint="Give --output a folder outside them.")
    return check_place(wiki.evidence.dataset, output, "a site that Likeness built", _first_stranger)


def _first_stranger(folder: Path) -> str | None:
    try:
        own = {MANIFEST, *read_json(folder / MANIFEST, SiteManifest).files}
    except (Damaged, IsADirectoryError):
        own = set()
    return first_file_besides(folder, own)


@contextmanager
def _only_builder(target: Path) -> Iterator[None]:
    """Two builds into one folder would share a draft. The lock is in the cache, to leave nothing beside the site."""
    name = hashlib.sha256(bytes(target)).hexdigest()[:16]
    try:
        lock = FileLock(make_private_folder(libraries_folder() / "locks") / f"{name}.lock").acquire(timeout=0)
    except Timeout:
        raise Busy(f"A site is being built in {target} already.", hint="Wait for it to finish.") from None
    with lock:
        yield


def _libraries_for(site: Site, options: SiteOptions) -> Work[tuple[dict[str, dict[str, bytes]], list[str]]]:
    found, notes = {}, []
    for name in sorted({name for page in site.pages for name in page.body.needs}):
        try:
            found[name] = yield from obtain(LIBRARIES[name], offline=options.offline)
        except Unavailable as error:
            notes.append(f"{DRAWS[name]} are shown as they were typed. {error} Then publish again.")
    return found, notes


def _encoded(address: str, text: str) -> bytes:
    """A plain server names no encoding, nor does a disk. The byte order mark is all that tells a browser."""
    needs_mark = address.endswith((".txt", ".md")) and not text.isascii()
    return text.encode("utf-8-sig" if needs_mark else "utf-8", errors="replace")


def _write(draft: Path, files: Iterator[tuple[str, bytes]], manifest: SiteManifest) -> Work[None]:
    """With ordinary permissions, unlike a dataset's files: a web server has to read them."""
    for done, (address, data) in enumerate(files):
        yield Progress("Writing the site", done, unit="files")
        (draft / address).parent.mkdir(parents=True, exist_ok=True)
        (draft / address).write_bytes(data)
        manifest.files[address] = FileEntry(sha256=hashlib.sha256(data).hexdigest(), bytes=len(data))
    (draft / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")
