"""What notes, text files and PDFs share."""

import re
from collections.abc import Iterator

from likeness.core.base.message import OWNER
from likeness.core.readers.export import ExportFile
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Entry
from likeness.core.readers.times import WrittenTimes, timestamp

YEAR_FIRST = re.compile(r"(?<!\d)((?:1[6-9]|20)\d\d)([-_./ ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)\d\d?([-.])\d\d?\1(?:19|20)\d\d(?!\d)")


def document(file: ExportFile, text: str, options: ReadOptions, *, time: str | None = None, title: str = "") -> Entry:
    """A file's own times are not used, because copying resets them."""
    return Entry(
        OWNER, text, time or _date_in_name(file, options), file.document_id, title[:200] or file.stem, owner=True
    )


def _date_in_name(file: ExportFile, options: ReadOptions) -> str | None:
    for name in (file.stem, file.name):
        if (found := YEAR_FIRST.search(name)) and (day := timestamp(f"{found[1]}-{found[3]}-{found[4]}")):
            return day
    if found := YEAR_LAST.search(file.stem):
        times = file.export.once("name times", lambda: WrittenTimes(file.name, options.date_order, lambda: _days(file)))
        return times.read(found[0])
    return timestamp(file.stem) if re.search(r"[A-Za-z]{3}.* \d{4}$", file.stem) else None


def _days(file: ExportFile) -> Iterator[str]:
    return (found[0] for other in file.export.files.values() if (found := YEAR_LAST.search(other.stem)))
