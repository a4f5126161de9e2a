"""Every change to a wiki goes through `editing`: it happens whole, even after a crash, and can be looked back on."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from likeness.core.base.decoding import decode
from likeness.core.base.files import now, read_json, replacing, write_json, write_text
from likeness.core.privacy.past_erasures import allow_again
from likeness.core.wiki.authorship import Authorship, place_of
from likeness.core.wiki.encoding import with_text
from likeness.core.wiki.folder import WikiFolder, inside, parsed
from likeness.core.wiki.page import Page
from likeness.core.wiki.verdicts import note_verdicts

Side = Literal["before", "after"]
UNFINISHED = "unfinished"
WRITING = frozenset({"add", "build", "create", "edit", "merge-claims", "scaffold"})
"""The actions that write new words. The others move words about, or bring them back."""


class Revision(BaseModel):
    """One change. `files` are paths under the wiki's root. The revisions of one build share a `batch`."""

    number: int
    time: str
    action: str
    batch: str
    files: list[str]
    undone: bool = False

    @property
    def pages(self) -> list[str]:
        return [path[:-3] for path in self.files if path.endswith(".md") and not path.startswith(".")]


@dataclass(frozen=True)
class Stored:
    """A revision's folder: each file before and after, and the entries of authorship that changed."""

    folder: Path

    def revision(self) -> Revision:
        return read_json(self.folder / "revision.json", Revision)

    def keep(self, revision: Revision) -> None:
        write_json(self.folder / "revision.json", revision)

    def copy_path(self, position: int, side: Side) -> Path:
        return self.folder / f"{position}.{side}"

    def copy(self, position: int, side: Side) -> bytes | None:
        return bytes_of(self.copy_path(position, side))

    def authorship_path(self, side: Side) -> Path:
        return self.folder / f"ledger.{side}.json"

    def authorship(self, side: Side) -> Authorship:
        return read_json(self.authorship_path(side), Authorship)


class Edit:
    """Changes that are gathered in memory, and written together at the end."""

    def __init__(self, wiki: WikiFolder) -> None:
        self.wiki = wiki
        self.authorship = wiki.authorship()
        self.authorship_before = self.authorship.shallow_copy()
        self.before: dict[str, bytes | None] = {}
        self.after: dict[str, bytes | None] = {}
        self.revision: int | None = None

    def data(self, path: str) -> bytes | None:
        if path not in self.after:
            self.before[path] = self.after[path] = bytes_of(inside(self.wiki.root, path))
        return self.after[path]

    def put(self, path: str, data: bytes | None) -> None:
        self.data(path)
        self.after[path] = data

    def exists(self, name: str) -> bool:
        path = f"{name}.md"
        return self.after[path] is not None if path in self.after else self.wiki.exists(name)

    def read(self, name: str) -> Page:
        self.wiki.path(name)
        data = self.data(f"{name}.md")
        return self.wiki.read(name) if data is None else parsed(name, decode(data))

    def write(self, name: str, text: str) -> None:
        self.wiki.path(name)
        self.put(f"{name}.md", with_text(self.data(f"{name}.md"), text))

    def remove(self, name: str) -> None:
        self.read(name)
        self.put(f"{name}.md", None)

    def all_pages(self) -> list[str]:
        touched = [path[:-3] for path in self.after if path.endswith(".md") and not path.startswith(".")]
        return [name for name in dict.fromkeys([*self.wiki.all_pages(), *touched]) if self.exists(name)]

    def changed(self) -> list[str]:
        return [path for path, data in self.after.items() if data != self.before[path]]

    def reword(self, name: str, change: Callable[[str], str]) -> None:
        """Change lines without making them the user's, as when a link follows its page."""
        page = self.read(name)
        lines = list(page.lines)
        for number, line in page.numbered("text", "heading", "footnote", "frontmatter"):
            lines[number - 1] = new = change(line)
            if new != line and (entry := self.authorship.lines.pop(place_of(name, self.wiki.fingerprint(line)), None)):
                self.authorship.put(entry.model_copy(update={"fingerprint": self.wiki.fingerprint(new)}))
        self.write(name, "\n".join(lines))


@contextmanager
def editing(wiki: WikiFolder, action: str, batch: str = "") -> Iterator[Edit]:
    """`action` is a fixed word, such as "build". If nothing changes, nothing is written."""
    wiki.check_changeable()
    with wiki.evidence.dataset.writing():
        recover(wiki)
        edit = Edit(wiki)
        yield edit
        _commit(edit, action, batch)
        if edit.revision and wiki.layout.is_persona:
            note_verdicts(wiki)
            if action in WRITING:
                sides = ([files[path] or b"" for path in edit.changed()] for files in (edit.after, edit.before))
                allow_again(wiki.evidence.dataset, *("\n".join(map(decode, side)) for side in sides))


def stored_revisions(wiki: WikiFolder) -> list[Stored]:
    """Oldest first."""
    folders = [path.parent for path in (wiki.state / "history").glob("*/revision.json") if path.parent.name.isdigit()]
    return [Stored(folder) for folder in sorted(folders, key=lambda folder: int(folder.name))]


def recover(wiki: WikiFolder) -> None:
    """Finish a change that was cut short. A file that has been edited since is left as it is."""
    unfinished = Stored(wiki.state / "history" / UNFINISHED)
    if (unfinished.folder / "revision.json").exists():
        _carry_out(wiki, unfinished)
    elif unfinished.folder.exists():
        shutil.rmtree(unfinished.folder)


def bytes_of(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None


def put_bytes(path: Path, data: bytes | None) -> None:
    """A file that is there keeps its permissions, and a link stays a link."""
    if data is None:
        path.unlink(missing_ok=True)
        return
    path = Path(os.path.realpath(path))
    mode = path.stat().st_mode if path.exists() else None
    with replacing(path) as file:
        file.write(data)
    if mode is not None:
        path.chmod(mode)


def save_authorship(path: Path, authorship: Authorship) -> None:
    write_text(path, authorship.model_dump_json(exclude_defaults=True, indent=1) + "\n")


def _commit(edit: Edit, action: str, batch: str) -> None:
    wiki, files = edit.wiki, edit.changed()
    authorships: dict[Side, Authorship] = {
        "before": edit.authorship_before.without(edit.authorship),
        "after": edit.authorship.without(edit.authorship_before),
    }
    if not files and not any(part.lines or part.pages for part in authorships.values()):
        return
    stored = Stored(wiki.state / "history" / UNFINISHED)
    for side, part in authorships.items():
        if part.lines or part.pages:
            save_authorship(stored.authorship_path(side), part)
        for position, path in enumerate(files):
            put_bytes(stored.copy_path(position, side), (edit.before if side == "before" else edit.after)[path])
    number = max((int(earlier.folder.name) for earlier in stored_revisions(wiki)), default=0) + 1
    stored.keep(Revision(number=number, time=now(), action=action, batch=batch or str(number), files=files))
    _carry_out(wiki, stored)
    edit.revision = number


def _carry_out(wiki: WikiFolder, stored: Stored) -> None:
    revision, authorship = stored.revision(), wiki.authorship()
    if stored.authorship_path("before").exists() or stored.authorship_path("after").exists():
        authorship.exchange(stored.authorship("before"), stored.authorship("after"))
        authorship.revision = revision.number
        save_authorship(wiki.authorship_path, authorship)
    for position, name in enumerate(revision.files):
        path = inside(wiki.root, name)
        if bytes_of(path) == stored.copy(position, "before"):
            put_bytes(path, stored.copy(position, "after"))
    stored.folder.rename(stored.folder.with_name(f"{revision.number:06}"))
