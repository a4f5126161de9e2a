"""What notes, text files and PDFs share."""

import re
from collections.abc import Iterator

from likeness.core.base.message import OWNER
from likeness.core.readers.errors import UnreadConversation
from likeness.core.readers.export import ExportFile
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.preview import CONVERSATION
from likeness.core.readers.protocol import Caution, Entry, Item, Skip
from likeness.core.readers.times import WrittenTimes, timestamp
from likeness.core.readers.turn_taking import find_conversation

YEAR_FIRST = re.compile(r"(?<!\d)((?:1[6-9]|20)\d\d)([-_./ ]?)(\d\d)\2(\d\d)(?:\d{4}|\d{6})?(?!\d)")
YEAR_LAST = re.compile(r"(?<!\d)\d\d?([-.])\d\d?\1(?:19|20)\d\d(?!\d)")


def document(file: ExportFile, text: str, options: ReadOptions, *, time: str | None = None, title: str = "") -> Entry:
    """Refuses a conversation. A file's own times are not used, because copying resets them."""
    refuse_conversation(file, text, options)
    return Entry(
        OWNER, text, time or _date_in_name(file, options), file.document_id, title[:200] or file.stem, owner=True
    )


def refuse_conversation(file: ExportFile, text: str, options: ReadOptions) -> None:
    if not options.as_document and (found := find_conversation(text)):
        how = "pass" if file.export.is_lone_file else "import it alone with"  # In a folder the flag takes every chat.
        raise UnreadConversation(
            f"{file.name} looks like a conversation, not one person's writing: {found.describe()}.",
            hint=f"If it is all the persona's, {how} --as-document. If not, save it as `Name: text` lines or as a CSV.",
        )


def entry_or_skip(file: ExportFile, entry: Entry, options: ReadOptions) -> Iterator[Item]:
    """For a file of many notes, of which one that is a conversation is left out alone."""
    if options.as_document or not find_conversation(entry.text):
        yield entry
    else:
        yield Skip(CONVERSATION, entry.line)
        yield Caution(f"Notes in {file.name} that look like conversations are left out; --as-document takes them.")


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
