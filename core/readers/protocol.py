"""What a reader is, and what it yields. Built-in readers and third parties' use the same names."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

from likeness.core.readers.export import ExportFile
from likeness.core.readers.options import ReadOptions

Family = Literal["universal", "chat_export", "social"]

SYSTEM = "system notice"
NO_TEXT = "media or no text"
DELETED = "deleted message"
REACTION = "reaction"
TOOL = "tool call, result or reasoning"
INJECTED = "text that nobody typed"
BRANCH = "abandoned branch"
REPEAT = "second copy"
BOOKKEEPING = "bookkeeping"
UNKNOWN = "unknown record"
DAMAGED = "damaged line"
CAME_ALONG = "file that came with an export"


@dataclass(slots=True)
class Entry:
    """A message, before anyone has said who the persona is.

    `owner` says whether the export's owner wrote it, and is None where the format does not tell.
    `speaker_id` keeps namesakes apart, and `aliases` are other names that the speaker answers to.
    `earlier` is the text that an earlier release took from the same record, and that its id there rests on.
    """

    speaker: str
    text: str
    time: str | None = None
    conversation: str = ""
    title: str = ""
    owner: bool | None = None
    speaker_id: str = ""
    aliases: tuple[str, ...] = ()
    forwarded: bool = False
    source_type: str = ""
    metadata: Mapping[str, Any] | None = None
    line: int | None = None
    earlier: str = ""


@dataclass(slots=True)
class Skip:
    """Something that is not a message. The reason never quotes it. An `earlier` release took it for one."""

    reason: str
    line: int | None = None
    count: int = 1
    earlier: Entry | None = None


@dataclass(slots=True)
class Caution:
    """A sentence that the user should see before importing."""

    text: str


@dataclass(slots=True)
class Companion:
    """A file or folder that came with the export, so is not the owner's writing. Named like `ExportFile.name`."""

    name: str


@dataclass(frozen=True, slots=True)
class Card:
    """A contact from an address book. `handles` are its phone numbers and mail addresses, as written."""

    name: str
    nicknames: tuple[str, ...] = ()
    handles: tuple[str, ...] = ()


Item: TypeAlias = Entry | Skip | Caution | Companion | Card


@dataclass(frozen=True, kw_only=True)
class Reader:
    """One format. Register it under the entry-point group `likeness.readers`.

    Of the readers that recognise a file, the one of the lowest `rank` reads it. A `generic` reader takes
    loose files only: none that is ignored, hidden, or a companion of a service's export.
    `usual_folders` says where a program keeps such files, given a home folder.
    """

    name: str
    recognises: Callable[[ExportFile], bool]
    read: Callable[[ExportFile, ReadOptions], Iterable[Item]]
    family: Family = "chat_export"
    rank: int = 50
    generic: bool = False
    usual_folders: Callable[[Path], list[Path]] | None = None


def conversation_id(service: str, *marks: object) -> str:
    """A stable id that shows no name or number."""
    digest = hashlib.sha256("\0".join(map(str, marks)).encode(errors="replace")).hexdigest()
    return f"{service}-{digest[:12]}"
