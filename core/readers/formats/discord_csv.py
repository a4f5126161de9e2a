"""Discord, as DiscordChatExporter writes it in CSV."""

import re
from collections.abc import Iterator
from functools import partial

from likeness.core.readers.csvfiles import Header, column, header_with, rows_under
from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats import discord
from likeness.core.readers.formats.discord_notices import is_notice
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import SYSTEM, Companion, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.quoting import without_block_quotes
from likeness.core.readers.times import WrittenTimes

COLUMNS = frozenset({"authorid", "author", "date", "content", "attachments", "reactions"})
DISCRIMINATOR = re.compile(r"#\d{4}$")
CHANNEL_ID = re.compile(r" \[\d+\].*")


def _header(file: ExportFile) -> Header | None:
    """Old versions lack a column, and people delete some."""
    header = header_with(file, "date", "content")
    names = set(header.names if header else ()) - {""}
    is_trimmed = names <= COLUMNS and ("authorid" in names or {"author", "attachments"} <= names)
    return header if names >= COLUMNS or is_trimmed else None


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    """Speakers and the conversation's id are those that the `csv` reader gives, so that stored ids hold."""
    if (header := _header(file)) is None:
        return
    yield Companion(f"{file.name}_Files")
    twin = file.export.files.get(file.beside(f"{file.stem}.json"))
    if twin and options.adapter != reader.name and discord.recognises(twin):
        yield Skip("CSV whose channel is read from JSON")
        return
    times = WrittenTimes(file.name, options.date_order, partial(column, file, header, "date"), in_sequence=True)
    chat, title = "", CHANNEL_ID.sub("", file.stem)
    for row in rows_under(file, header):
        if isinstance(row, Skip):
            yield row
            continue
        line, cells = row
        time, account = times.read(cells["date"]), cells.get("authorid", "")
        speaker = cells.get("author") or account
        chat = chat or conversation_id("chat", f"{time or file.stem} {speaker}", "")
        if is_notice(cells["content"]):
            yield Skip(SYSTEM, line)
        else:
            text, aliases = without_block_quotes(cells["content"]), (DISCRIMINATOR.sub("", speaker),)
            yield Entry(speaker, text, time, chat, title, speaker_id=account, aliases=aliases, line=line)


reader = Reader(name="discord-csv", recognises=lambda file: _header(file) is not None, read=read, rank=45)
