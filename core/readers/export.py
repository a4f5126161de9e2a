"""A file, a folder or a zip, seen as one list of files. Nothing is ever unpacked to disk."""

import io
import os
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, TypeVar

from likeness.core.base.decoding import SAMPLE_BYTES, WESTERN, as_text, encoding_of
from likeness.core.base.errors import NotFound
from likeness.core.base.obsidian import TEMPLATE_SETTINGS
from likeness.core.base.spelling import composed
from likeness.core.readers import limits, packed
from likeness.core.readers.errors import PastLimit, UnreadableExport
from likeness.core.readers.zips import LOCKED_FLAG, Archive, Member

Value = TypeVar("Value")

AGENT_FOLDERS = frozenset({".claude", ".codex", ".copilot", ".cursor", ".gemini", ".local"})
NOTE_MARKERS = {".obsidian": "obsidian", ".raw": "gbrain-export"}
CLUTTER = frozenset({"__MACOSX", "node_modules", "__pycache__"})
MEDIA = re.compile(
    r"\.(jpe?g|png|gif|webp|hei[cf]|svg|ico|tiff?|bmp|mp[34]|m4[av]|mov|avi|mkv|webm|3gp|opus|ogg|aac|wav|amr|tgs|ttf|woff2?)$"
)
WORD_SUFFIXES = frozenset({".docx", ".docm"})
WORD_PART = re.compile(r"word/document\d*\.xml")
PACKED_LINES = re.compile(r"\.jsonl[^/.]*\.zst$", re.IGNORECASE)
EXPORT_AGAIN = "Download or export it again."


@dataclass(eq=False, slots=True)
class ExportFile:
    """`name` is the path inside the import, with forward slashes and composed accents.

    `location` is its path on disk, and empty inside a zip. `opener` is for a file that is not simply read from there.
    An export can have a million, so each holds as little as it can.
    """

    export: "Export"
    name: str
    size: int
    opener: Callable[[], IO[bytes]] | None = None
    location: str = ""

    @property
    def path(self) -> Path | None:
        return Path(self.location) if self.location else None

    def open(self) -> IO[bytes]:
        return self.opener() if self.opener else Path(self.location).open("rb")

    @property
    def basename(self) -> str:
        """With its extension in lower case."""
        stem, extension = posixpath.splitext(posixpath.basename(self.name))
        return stem + extension.lower()

    @property
    def folder(self) -> str:
        return posixpath.dirname(self.name)

    @property
    def stem(self) -> str:
        return posixpath.splitext(_unpacked_name(self.basename))[0]

    @property
    def suffix(self) -> str:
        return posixpath.splitext(_unpacked_name(self.name))[1].lower()

    @property
    def trail(self) -> list[str]:
        """The folders above the file, nearest last, including those above the import."""
        return [*map(composed, self.export.root.parts), *self.name.split("/")[:-1]]

    @property
    def document_id(self) -> str:
        return self.name if self.export.is_lone_file else f"{self.export.name}/{self.name}"

    @property
    def sample(self) -> bytes:
        return self.export.opening(self)[0]

    @property
    def head(self) -> str:
        """The opening text, to recognise a format by. Empty for a binary file."""
        return self.export.opening(self)[1]

    @property
    def guessed_encoding(self) -> str | None:
        """Of a text file that is neither Unicode nor Windows-1252."""
        encoding = encoding_of(self.sample) if self.head and not self.head.startswith("%PDF") else WESTERN
        return None if encoding == WESTERN or encoding.startswith("utf") else encoding

    def beside(self, name: str) -> str:
        """The name that a neighbour, such as `../users.json`, has in the import."""
        return posixpath.normpath(posixpath.join(self.folder, composed(name)))

    def neighbour(self, name: str) -> "ExportFile | None":
        """A file that explains this one. On disk, it may lie outside the import."""
        found = self.export.files.get(self.beside(name))
        if found is None and self.path and (path := _spelled_on_disk(self.path.parent, name)):
            return _on_disk(self.export, self.beside(name), path)
        return found

    def open_text(self) -> IO[str]:
        return as_text(self.open(), self.sample)

    def lines(self) -> Iterator[str]:
        """Each line with its `\\n`. Only CR and LF end a line."""
        with self.open_text() as stream:
            for number, line in enumerate(iter(partial(stream.readline, limits.RECORD_CHARACTERS), ""), 1):
                if len(line) == limits.RECORD_CHARACTERS:
                    raise too_long(self, number, limits.RECORD_CHARACTERS)
                yield line

    def text(self) -> str:
        with self.open_text() as stream:
            text = stream.read(limits.MESSAGE_CHARACTERS + 1)
        if len(text) > limits.MESSAGE_CHARACTERS:
            raise too_long(self, None, limits.MESSAGE_CHARACTERS)
        return text

    def whole(self) -> bytes:
        if self.size > limits.IN_MEMORY_BYTES:
            raise PastLimit(f"{self.name} is too large to read inside a zip.", hint="Unpack the zip first.")
        with self.open() as stream:
            return stream.read()


class Export:
    """Everything under the path that the user gave. `problems` holds the parts that could not be opened.

    With `content`, it is one file of that name which lies nowhere.
    """

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        if content is None and not path.exists():
            raise NotFound(f"There is no file or folder {path}.", hint="Check the path.")
        path = Path(os.path.abspath(path))
        self.files: dict[str, ExportFile] = {}
        self.problems: list[UnreadableExport] = []
        self.note_folders: dict[str, str] = {}
        self.is_lone_file = content is not None or not (path.is_dir() or _is_zip(path))
        self.root = path.parent if self.is_lone_file else path
        self.name = composed(path.name if content is None and path.is_dir() else path.stem)
        self.opening = lru_cache(maxsize=8)(_opening)
        self._memory: dict[Hashable, Any] = {}
        self._real_folders: dict[tuple[str, ...], Path] = {}
        self._zipped_settings: dict[Path, ExportFile] = {}
        self._archives = ExitStack()
        self._packed = self._unpacked = 0
        if content is not None:
            self._add(ExportFile(self, path.name, len(content), partial(io.BytesIO, content)))
            return
        try:
            self._list(path)
            self._see_into_packed()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._archives.close()

    def once(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Work out something that many files share, such as a table of users, only once."""
        if key not in self._memory:
            self._memory[key] = make()
        value: Value = self._memory[key]
        return value

    def vault_setting(self, vault: tuple[str, ...], name: str) -> ExportFile | None:
        """Hidden, so not among `files`. The vault is given as a `trail`, and may lie above the import."""
        path = Path(*vault, name)
        folder = self._real_folders.get(vault) or Path(*self.root.parts[: len(vault)])
        real = folder / name if len(folder.parts) == len(vault) else path
        return self._zipped_settings.get(path) or (_on_disk(self, name, real) if os.path.isfile(real) else None)

    def _list(self, path: Path) -> None:
        if path.is_dir():
            self._add_folder(path)
        elif not path.is_file():
            raise UnreadableExport(f"{path} is not a regular file.", hint="Save the export to a file first.")
        elif self.is_lone_file:
            self._add(_on_disk(self, path.name, path))
        else:
            self._add_zip(_on_disk(self, path.name, path), "", 1)
            self._unwrap()

    def _unwrap(self) -> None:
        """A zip of one folder reads like that folder."""
        tops = {name.partition("/")[:2] for name in self.files}
        if len(tops) == 1 and (top := tops.pop())[1] and not top[0].startswith("."):
            self.name, self.root = top[0], self.root / top[0]
            files = list(self.files.values())
            self.files.clear()  # So that no name is held twice.
            for file in files:
                file.name = file.name.partition("/")[2]
                self.files[file.name] = file
            self.note_folders = {name.partition("/")[2]: kind for name, kind in self.note_folders.items()}

    def _see_into_packed(self) -> None:
        """While Codex packs or resumes a rollout it has both forms, and the plain one counts."""
        for file in [file for file in self.files.values() if self.is_lone_file or PACKED_LINES.search(file.name)]:
            if (twin := self.files.get(_unpacked_name(file.name))) and twin is not file and twin.size:
                del self.files[file.name]
            else:
                file.opener = partial(self._open_packed, file, replace(file).open)

    def _open_packed(self, file: ExportFile, open_file: Callable[[], IO[bytes]]) -> IO[bytes]:
        def measure() -> bool:
            if not packed.is_packed(open_file):
                return False
            self._packed += file.size if file.path else 0
            for size in packed.piece_sizes(file.name, open_file()):
                self._count_unpacked(file, size)
            return True

        return packed.unpacking(open_file()) if self.once(("packed", file.name), measure) else open_file()

    def _add(self, file: ExportFile) -> None:
        file.name = composed(file.name)
        if file.name in self.files:  # A Linux folder can hold both spellings.
            file.name = unicodedata.normalize("NFD", file.name)
        self.files[file.name] = file
        if len(self.files) > limits.FILES:
            raise self._too_many()

    def _too_many(self) -> PastLimit:
        return PastLimit(f"{self.name} holds over {limits.FILES:,} files.", hint="Import one folder at a time.")

    def _add_folder(self, root: Path) -> None:
        def report(error: OSError) -> None:
            self.problems.append(UnreadableExport(f"{error.filename} cannot be opened: {error.strerror}."))

        for folder, folders, names in os.walk(root, onerror=report):
            prefix = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
            for marker in NOTE_MARKERS.keys() & folders:
                self._real_folders[tuple(map(composed, Path(folder).parts))] = Path(folder)
                self.note_folders[composed(prefix)] = NOTE_MARKERS[marker]
            folders[:] = sorted(filter(_is_entered, folders))
            for name in sorted(names):
                path = Path(folder, name)
                if path.is_file() and not (path.is_symlink() and not path.resolve().is_relative_to(root.resolve())):
                    self._add_member(_on_disk(self, prefix + name, path), 0)

    def _add_member(self, file: ExportFile, depth: int) -> None:
        if file.suffix != ".zip":
            self._add(file)
            return
        try:
            self._add_zip(file, f"{file.name}/", depth + 1)
        except PastLimit:
            raise
        except UnreadableExport as problem:
            self.problems.append(problem)

    def _add_zip(self, file: ExportFile, prefix: str, depth: int) -> None:
        if depth > limits.ZIP_DEPTH:
            raise PastLimit(f"{file.name} nests zips over {limits.ZIP_DEPTH} deep.", hint="Unpack the outer zip first.")
        members = self._members(file)
        self._packed += file.size if file.path else 0
        for opener in members:
            member = opener.info
            parts = [part for part in member.filename.split("/") if part not in {"", ".", ".."}]
            for marker in NOTE_MARKERS.keys() & parts:
                folder = prefix + "".join(f"{part}/" for part in parts[: parts.index(marker)])
                self.note_folders[composed(folder)] = NOTE_MARKERS[marker]
            if "/".join(parts).endswith(tuple(TEMPLATE_SETTINGS)):
                setting = ExportFile(self, "/".join(parts), member.file_size, opener)
                self._zipped_settings[Path(composed(str(self.root / prefix / setting.name)))] = setting
            if member.is_dir() or not parts or not all(map(_is_entered, parts[:-1])):
                continue
            if member.flag_bits & LOCKED_FLAG:
                raise UnreadableExport(f"{file.name} is locked with a password.", hint="Unpack it first.")
            self._count_unpacked(file, 0 if MEDIA.search(member.filename.lower()) else member.file_size)
            name = prefix + "/".join(parts)
            self._add_member(ExportFile(self, name, member.file_size, opener), depth)

    def _members(self, file: ExportFile) -> list[Member]:
        try:
            if file.path or file.size > limits.PACKED_FREELY_BYTES:
                stream = self._archives.enter_context(file.open())
            else:
                stream = io.BytesIO(file.whole())  # Seeking back inside a zip unpacks it from the start.
            if (archive := Archive(stream)).declared_files > limits.FILES:
                raise self._too_many()
            return sorted(archive.members(), key=lambda member: member.info.filename)
        except PastLimit:
            raise
        except Exception as error:  # Damage surfaces as half a dozen unrelated types.
            if isinstance(error, OSError) and error.filename:
                raise cannot_read(file, error) from None
            problem = f"{file.name} is cut off or damaged: its list of files, at the end of the zip, cannot be read."
            raise UnreadableExport(problem, hint=EXPORT_AGAIN) from None

    def _count_unpacked(self, file: ExportFile, size: int) -> None:
        self._unpacked += size
        if self._unpacked > max(limits.PACKED_FREELY_BYTES, limits.PACKING_RATIO * self._packed):
            problem = f"{file.name} unpacks to over {limits.PACKING_RATIO} times its size, which no real export does."
            raise PastLimit(problem, hint="If you trust it, unpack it first.")
        if self._unpacked > limits.UNPACKED_BYTES:
            problem = f"{file.name} unpacks to over {limits.UNPACKED_BYTES >> 30} GB."
            raise PastLimit(problem, hint="Unpack it, and import one folder at a time.")


def too_long(file: ExportFile, line: int | None, limit: int) -> PastLimit:
    problem = f"{place(file, line)} holds a text of over {limit:,} characters."
    return PastLimit(problem, hint="Split it or take it out, then try again.")


def cannot_read(file: ExportFile, error: OSError) -> UnreadableExport:
    return UnreadableExport(f"{file.name} cannot be read: {error.strerror}.", hint="Check its permissions.")


def place(file: ExportFile, line: int | None) -> str:
    return f"{file.name}, line {line}" if line else file.name


def _opening(file: ExportFile) -> tuple[bytes, str]:
    with file.open() as stream:
        sample = stream.read(SAMPLE_BYTES)
    if sample.startswith(b"PK\x03\x04"):  # A Word file that is not compressed would pass for text.
        return sample, ""
    head = as_text(io.BytesIO(sample), sample).read()
    is_binary = len(re.findall(r"[\x00-\x08\x0e-\x1a]", head[:4096])) > max(2, len(head[:4096]) / 50)
    return sample, "" if is_binary else head


def _on_disk(export: Export, name: str, path: Path) -> ExportFile:
    return ExportFile(export, name, path.stat().st_size, location=str(path))


def _spelled_on_disk(folder: Path, name: str) -> Path | None:
    forms = (unicodedata.normalize(form, name) for form in ("NFC", "NFD"))
    spellings = (name, *(os.fsdecode(form.encode(errors="surrogateescape")) for form in forms))
    return next((path for spelling in spellings if (path := Path(os.path.normpath(folder / spelling))).is_file()), None)


def _unpacked_name(name: str) -> str:
    return name[: -len(packed.SUFFIX)] if name.lower().endswith(packed.SUFFIX) else name


def _is_zip(path: Path) -> bool:
    """A Word document is one too, but not an export."""
    if not path.is_file() or path.suffix.lower() in WORD_SUFFIXES:
        return False
    with path.open("rb") as stream:
        opening = stream.read(SAMPLE_BYTES)
    if b"word/document" in opening:
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
            return not any(map(WORD_PART.fullmatch, archive.namelist()))
    return opening.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _is_entered(folder: str) -> bool:
    return folder in AGENT_FOLDERS or not (folder.startswith(".") or folder in CLUTTER)
