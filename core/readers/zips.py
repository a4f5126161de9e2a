"""The list of files in a zip. `zipfile` keeps half a kilobyte for each, which is too much where each note is a file.

This keeps only where each stands in the list, and leaves the unpacking to `zipfile`.
"""

import io
import os
import struct
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

END, END_64, ENTRY = struct.Struct("<4s6xHII2x"), struct.Struct("<4s28xQQQ"), struct.Struct("<4s4xHH4xIIIHHH8xI")
END_MARK, END_64_MARK, LOCATOR_MARK, ENTRY_MARK = b"PK\x05\x06", b"PK\x06\x06", b"PK\x06\x07", b"PK\x01\x02"
LOCATOR_BYTES = 20
LONGEST_COMMENT = 0xFFFF
IN_EXTRA = 0xFFFFFFFF
SIZES_EXTRA, NAME_EXTRA = 0x0001, 0x7075
LOCKED_FLAG, UTF8_NAME_FLAG = 0x1, 0x800


class Archive:
    """`declared_files` is known before any is listed. Damage raises `BadZipFile` or `struct.error`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._list = stream
        start = stream.seek(max(0, stream.seek(0, os.SEEK_END) - 2 * LONGEST_COMMENT))
        tail = stream.read()
        if (end := tail.rfind(END_MARK, 0, len(tail) - END.size + len(END_MARK))) < 0:
            raise zipfile.BadZipFile
        _, self.declared_files, self._size, offset = END.unpack_from(tail, end)
        end_64 = end - LOCATOR_BYTES - END_64.size
        if end_64 >= 0 and tail.startswith(LOCATOR_MARK, end - LOCATOR_BYTES) and tail.startswith(END_64_MARK, end_64):
            _, self.declared_files, self._size, offset = END_64.unpack_from(tail, end := end_64)
        self._start = start + end - self._size
        self._shift = self._start - offset  # Something may stand before the zip.
        if self._start < 0:
            raise zipfile.BadZipFile
        self._opener = zipfile.ZipFile(io.BytesIO(END.pack(END_MARK, 0, 0, 0)))
        self._opener.fp = stream

    def members(self) -> Iterator["Member"]:
        if isinstance(self._list, zipfile.ZipExtFile):  # Seeking back inside a zip unpacks it from the start.
            self._list.seek(self._start)
            self._list, self._start = io.BytesIO(self._list.read(self._size)), 0
        position = self._start
        while position < self._start + self._size:
            self._list.seek(position)
            mark, *_, name, extra, comment, _ = ENTRY.unpack(self._list.read(ENTRY.size))
            if mark != ENTRY_MARK:
                raise zipfile.BadZipFile
            yield Member(self, position)
            position += ENTRY.size + name + extra + comment

    def info(self, position: int) -> zipfile.ZipInfo:
        self._list.seek(position)
        entry = ENTRY.unpack(self._list.read(ENTRY.size))
        _, flags, method, crc, packed, size, name_bytes, extra_bytes, _, offset = entry
        name, extras = self._list.read(name_bytes), _extras(self._list.read(extra_bytes))
        info = zipfile.ZipInfo(name.decode("utf-8" if flags & UTF8_NAME_FLAG else "cp437"))
        large = io.BytesIO(extras.get(SIZES_EXTRA, b""))
        info.file_size, info.compress_size, offset = (
            struct.unpack("<Q", large.read(8))[0] if number == IN_EXTRA else number for number in (size, packed, offset)
        )
        info.flag_bits, info.compress_type, info.CRC, info.header_offset = flags, method, crc, offset + self._shift
        info.filename = _spelled(name, extras.get(NAME_EXTRA, b"")).partition("\0")[0].replace("\\", "/")
        return info

    def open(self, position: int) -> IO[bytes]:
        return self._opener.open(self.info(position))


@dataclass(slots=True)
class Member:
    """Call it to open the file."""

    archive: Archive
    position: int

    @property
    def info(self) -> zipfile.ZipInfo:
        return self.archive.info(self.position)

    def __call__(self) -> IO[bytes]:
        return self.archive.open(self.position)


def _extras(data: bytes) -> dict[int, bytes]:
    found, position = {}, 0
    while position + 4 <= len(data):
        kind, size = struct.unpack_from("<HH", data, position)
        found[kind] = data[position + 4 : position + 4 + size]
        position += 4 + size
    return found


def _spelled(name: bytes, unicode_extra: bytes) -> str:
    """Many zip tools write UTF-8 names without saying so, and some put them beside a name in the system's code page."""
    if unicode_extra[5:] and unicode_extra.startswith(struct.pack("<BI", 1, zlib.crc32(name))):
        name = unicode_extra[5:]
    try:
        return name.decode()
    except UnicodeError:
        return name.decode("cp437")
