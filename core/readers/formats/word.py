"""A Word document, as one document by the owner."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO
from xml.parsers.expat import ExpatError

from likeness.core.readers import limits
from likeness.core.readers.errors import PastLimit, UnreadableExport
from likeness.core.readers.export import WORD_PART, WORD_SUFFIXES, ExportFile, too_long
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Companion, Item, Reader, Skip
from likeness.core.readers.times import timestamp
from likeness.core.readers.whole_documents import document
from likeness.core.readers.word_text import NotWord, WordText

OLDER_CONTAINER = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
"""Holds a .doc, and also a .docx that has a password."""
ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
PROPERTIES = "docProps/core.xml"
PACKAGE = ("word", "docProps", "customXml", "_rels", "[Content_Types].xml")
CREATED = re.compile(rb"<(?:\w+:)?created\b[^<>]*>([^<>]*)<")
SAVE_AGAIN = "Open it in Word and save it as a new .docx."


def recognises(file: ExportFile) -> bool:
    if file.suffix in {*WORD_SUFFIXES, ".doc"}:
        return True
    return _is_unzipped(file) or (file.sample.startswith(b"PK") and b"word/document" in file.sample)


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if file.basename.startswith("~$") and not file.sample.startswith(b"PK"):
        yield Skip("lock file of an open Word document")
        return
    _check_kind(file)
    if _is_unzipped(file):
        yield from (Companion(file.beside(f"../{part}")) for part in PACKAGE)
    words, pieces, size = WordText(), [], 0
    with _parts(file) as (main, properties), main() as part:
        try:
            for piece in words.pieces(part):
                if (size := size + len(piece)) > limits.MESSAGE_CHARACTERS:
                    raise too_long(file, None, limits.MESSAGE_CHARACTERS)
                pieces.append(piece)
        except (ExpatError, NotWord):
            raise UnreadableExport(f"{file.name} is damaged: its text cannot be read.", hint=SAVE_AGAIN) from None
    created = CREATED.search(properties)
    yield from (Skip(f"{kind} in a Word document", count=count) for kind, count in words.asides.items())
    time = timestamp(created[1].decode(errors="replace")) if created else None
    yield document(file, "".join(pieces), options, time=time, title=file.trail[-2] if _is_unzipped(file) else "")


def _is_unzipped(file: ExportFile) -> bool:
    return bool(WORD_PART.fullmatch(f"{file.trail[-1]}/{file.basename}")) and "wordprocessingml" in file.head


def _check_kind(file: ExportFile) -> None:
    if file.sample.startswith(b"PK") or _is_unzipped(file):
        return
    if file.sample.startswith(OLDER_CONTAINER) and (ENCRYPTED in file.sample or _ends_encrypted(file)):
        hint = "Open it in Word, clear the password under File, Info, Protect Document, and save a copy."
        raise UnreadableExport(f"{file.name} is locked with a password.", hint=hint)
    if file.suffix == ".doc" or file.sample.startswith(OLDER_CONTAINER):
        raise UnreadableExport(f"{file.name} is in Word's older .doc format, which is not read.", hint=SAVE_AGAIN)
    raise UnreadableExport(f"{file.name} is not a Word document, though it is named like one.", hint=SAVE_AGAIN)


def _ends_encrypted(file: ExportFile) -> bool:
    """Word lists a container's contents at its start, and other programs at its end."""
    with file.open() as stream:
        stream.seek(max(0, file.size - 2**20))
        return ENCRYPTED in stream.read()


@contextmanager
def _parts(file: ExportFile) -> Iterator[tuple[Callable[[], IO[bytes]], bytes]]:
    """A way to open the part with the text, and the document's properties."""
    if _is_unzipped(file):
        properties = file.neighbour(f"../{PROPERTIES}")
        yield file.open, properties.sample if properties else b""
        return
    try:
        package = zipfile.ZipFile(file.path or io.BytesIO(file.whole()))
    except zipfile.BadZipFile:
        raise UnreadableExport(f"{file.name} is cut off or damaged.", hint="Copy it again.") from None
    with package:
        main = next((member for member in package.infolist() if WORD_PART.fullmatch(member.filename)), None)
        if main is None:
            raise UnreadableExport(f"{file.name} holds no Word document.", hint=SAVE_AGAIN)
        if main.file_size > limits.WORD_MARKUP_BYTES:
            problem = f"{file.name} unpacks to over {limits.WORD_MARKUP_BYTES >> 20} MB of text and markup."
            raise PastLimit(problem, hint="Split it or take it out, then try again.")
        with package.open(PROPERTIES) if PROPERTIES in package.namelist() else io.BytesIO() as stream:
            yield partial(package.open, main), stream.read(2**16)


reader = Reader(name="word", recognises=recognises, read=read, family="universal", generic=True, rank=4)
