"""Use a folder of chats and writings once, through a private dataset that is gone afterwards."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput
from likeness.core.base.library import create_at, rename_dataset, slugify
from likeness.core.base.progress import Work
from likeness.core.export.copies import check_output
from likeness.core.export.knowledge import build_missing_wiki
from likeness.core.language.terms import MASK
from likeness.core.persona.layout import is_kit
from likeness.core.privacy.catalog import Catalog
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.persona import NAMELESS
from likeness.core.readers.preview import Preview
from likeness.core.readers.reading import read_export
from likeness.core.usecases.ingest import ingest

PREFIX = "likeness-once-"
LOCK = "in-use"
NOBODY = "The author"
PLAIN_FOLDERS = frozenset({"input", "data", "export", "notes", "writings", "conversations", "chat", "chats", "persona"})


@contextmanager
def throwaway_dataset() -> Iterator[Dataset]:
    """An empty one, outside the library. What a killed run left behind is removed by the next."""
    _sweep()
    home = Path(tempfile.mkdtemp(prefix=PREFIX))
    try:
        with FileLock(home / LOCK, mode=0o600, thread_local=False):
            yield create_at(home / "persona", NOBODY)
    finally:
        shutil.rmtree(home, ignore_errors=True)


def import_folder(
    dataset: Dataset,
    source: Path,
    options: ReadOptions,
    speakers: Sequence[str] = (),
    name: str | None = None,
    output: Path | None = None,
) -> Work[Preview]:
    """Import as `ingest` does, and build the wiki. Without `name`, it is the speaker's, or else the folder's.

    `output` is where a kit is to go. A wrong place is refused before the input is read.
    """
    source = source.expanduser()
    if output and check_output(dataset, output).is_relative_to(source.resolve()):
        raise BadInput(
            f"{output} is inside {source}, so the kit would later be read as input.", hint="Put it beside the input."
        )
    if is_kit(source):
        raise BadInput(f"{source} is a kit already.", hint="Give the folder with the chats and writings.")
    if name:
        rename_dataset(dataset, name)
    with (yield from read_export(source, options)) as reading:
        yield from ingest(dataset, reading, reading.choose_persona(speakers, fallback_name=name or ""))
    if not name:
        rename_dataset(dataset, _likely_name(dataset, source, speakers)[:200])
    yield from build_missing_wiki(dataset)
    return reading.preview


def _likely_name(dataset: Dataset, source: Path, speakers: Sequence[str]) -> str:
    with Catalog(dataset) as catalog:
        own = [speaker.name for speaker in catalog.speakers() if speaker.is_persona]
        folder = catalog.gate.clear(source.resolve().name if source.is_dir() else "")
    named = [name for name in (*own, *speakers) if name.strip() and name not in NAMELESS and name.isprintable()]
    if not MASK.search(folder) and slugify(folder) not in {"", *PLAIN_FOLDERS}:
        named.append(slugify(folder).replace("-", " ").title())
    return next((name for name in named if not MASK.search(name)), NOBODY)


def _sweep() -> None:
    for marker in Path(tempfile.gettempdir()).glob(f"{PREFIX}*/persona"):
        home = marker.parent
        with suppress(OSError):  # It is in use, or another user's.
            if not home.is_symlink():
                with FileLock(home / LOCK, mode=0o600, timeout=0):
                    pass
                shutil.rmtree(home)
