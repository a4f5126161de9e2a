"""Discord's own data package, which holds only the owner's messages. Its folders' names may be translated."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from likeness.core.base.message import OWNER
from likeness.core.readers.csvfiles import header_with, rows_under
from likeness.core.readers.errors import NoMessages
from likeness.core.readers.export import Export, ExportFile
from likeness.core.readers.jsonfiles import Record, has_keys, list_at, load, record_at, text_at, top_records
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    CAME_ALONG,
    UNKNOWN,
    Caution,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.quoting import without_block_quotes
from likeness.core.readers.times import WrittenTimes, taken_as_utc

COLUMNS = ("id", "timestamp", "contents", "attachments")
CHANNEL_FOLDER = re.compile(r"c?(\d{15,20})")
INDEX = re.compile(r'\s*\{\s*"\d{15,20}"\s*:\s*(?:"|null)')
NAMES_SOMEONE = re.compile("author|sender|speaker|user|from|name|role", re.IGNORECASE)
MARKUP = re.compile(r"<(@[!&]?|#|a?:\w{1,64}:)(\d{15,20})>")
NOTES = frozenset({".md", ".docx"})
"""Discord sends none of these, so a folder that has one is the user's own."""
ASK_AGAIN = "Ask Discord for your data with Messages ticked, and import the whole package."


@dataclass(frozen=True)
class _Account:
    names: tuple[str, ...]
    people: dict[str, str]


def recognises(file: ExportFile) -> bool:
    """A table that also names authors is another program's, and not all the owner's."""
    if _is_json(file):
        return not any(map(NAMES_SOMEONE.search, re.findall(r'"(\w{1,40})"\s*:', file.head)))
    header = header_with(file, *COLUMNS)
    return not any(map(NAMES_SOMEONE.search, header.names)) if header else _is_part(file)


def _is_json(file: ExportFile) -> bool:
    return has_keys(file, "ID", "Timestamp", "Contents")


def _is_user(file: ExportFile) -> bool:
    marks = ("global_name", "discriminator", "relationships")
    return file.basename == "user.json" and any(has_keys(file, "id", "username", mark) for mark in marks)


def _is_part(file: ExportFile) -> bool:
    """A file without messages that shows its folder to be a package."""
    if file.basename == "README.txt" and file.export.is_lone_file and file.path:
        return any(file.path.parent.glob("*/*/channel.json"))
    if file.basename == "channel.json":
        return has_keys(file, "id", "type") and bool(re.search(r'"id"\s*:\s*"\d{15,20}"', file.head))
    return _is_user(file) or (file.basename == "index.json" and bool(INDEX.match(file.head)))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if not _is_part(file):
        yield from _channel(file, options)
        return
    if file.export.is_lone_file:
        raise NoMessages(f"{file.name} is a part of Discord's data package that holds no messages.", hint=ASK_AGAIN)
    yield Skip(CAME_ALONG)
    if file.basename != "channel.json" or CHANNEL_FOLDER.fullmatch(file.trail[-1]):
        yield from _companions(file, "../.." if file.basename == "channel.json" else "..")
    if not file.export.once(
        "discord has messages", lambda: any(f.stem == "messages" for f in file.export.files.values())
    ):
        yield Caution(f"This Discord package holds no messages. {ASK_AGAIN}")


def _companions(file: ExportFile, up: str) -> Iterator[Companion]:
    """All that lies in the package's folder, which is `up` from the file. Each package is listed once."""
    root, listed = file.beside(up), file.export.once("discord packages", set[str])
    if root in listed or root.startswith(".."):
        return
    listed.add(root)
    prefix = "" if root == "." else f"{root}/"
    inside = [other for other in file.export.files.values() if other.name.startswith(prefix)]
    tops = {other.name: other.name.removeprefix(prefix).partition("/")[0] for other in inside}
    own = {tops[other.name] for other in inside if other.suffix in NOTES}
    yield from (Companion(prefix + top) for top in set(tops.values()) - own)


def _channel(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    folder = CHANNEL_FOLDER.fullmatch(file.trail[-1])
    if folder:
        yield from _companions(file, "../..")
    channel = record_at(load(file.neighbour("channel.json")))
    index = file.export.once(("discord index", file.beside("..")), lambda: _index(file) if folder else {})
    account = _account(file.export, file.beside("../.."))
    key = text_at(channel, "id") or (folder[1] if folder else "")
    chat = conversation_id("discord", key) if key else conversation_id("chat", _oldest(file))
    title = re.sub(r"#0+$", "", text_at(index, key) or text_at(channel, "name"))
    times = WrittenTimes(file.name, options.date_order, partial(_column, file, "timestamp"))
    for row in _rows(file):
        if isinstance(row, Skip):
            yield row
            continue
        line, cells = row
        text = MARKUP.sub(lambda found: _shown(found, account, index), text_at(cells, "contents"))
        time = taken_as_utc(times.read(cells.get("timestamp")))
        yield Entry(OWNER, without_block_quotes(text), time, chat, title, True, aliases=account.names, line=line)


def _rows(file: ExportFile) -> Iterator[tuple[int | None, Record] | Skip]:
    if not _is_json(file) and (header := header_with(file, *COLUMNS)):
        yield from rows_under(file, header)
        return
    for record in top_records(file):
        cells = {key.lower(): value for key, value in record_at(record).items()}
        yield (None, cells) if "contents" in cells else Skip(UNKNOWN)


def _column(file: ExportFile, name: str) -> Iterator[str]:
    return (text_at(row[1], name) for row in _rows(file) if not isinstance(row, Skip))


def _oldest(file: ExportFile) -> str:
    """The first message's id, which a longer export has too."""
    return min(_column(file, "id"), key=lambda number: (len(number), number), default="")


def _index(file: ExportFile) -> Record:
    return record_at(load(file.neighbour("../index.json")))


def _account(export: Export, root: str) -> _Account:
    def accounts() -> dict[str, _Account]:
        return {file.beside(".."): _read_account(file) for file in export.files.values() if _is_user(file)}

    return export.once("discord accounts", accounts).get(root, _Account((), {}))


def _read_account(file: ExportFile) -> _Account:
    user = load(file)
    people = [user, *(record_at(relation, "user") for relation in list_at(user, "relationships"))]
    names = {text_at(person, "id"): text_at(person, "global_name") or text_at(person, "username") for person in people}
    return _Account((text_at(user, "username"), text_at(user, "global_name")), names)


def _shown(found: re.Match[str], account: _Account, index: Record) -> str:
    """A mention or an emoji as people see it."""
    sigil, key = found[1], found[2]
    if sigil == "#":
        return "#" + (text_at(index, key).partition(" in ")[0] or "channel")
    if sigil.startswith("@"):
        return "@" + (account.people.get(key) or ("role" if sigil == "@&" else "someone"))
    return sigil.removeprefix("a")


reader = Reader(name="discord-package", recognises=recognises, read=read, rank=45)
