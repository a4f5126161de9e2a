"""Reddit's answer to a data request: posts, comments, private messages and chats, each in a CSV file."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.message import OWNER
from likeness.core.readers.csvfiles import Header, column, header_with, rows_under
from likeness.core.readers.export import ExportFile
from likeness.core.readers.markdown_text import CODE, as_typed
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import DELETED, SYSTEM, Companion, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.times import WrittenTimes, taken_as_utc

Row = dict[str, str]

COLUMNS = (
    ("private", ("permalink", "from", "to", "body")),
    ("chat", ("message_id", "username", "message", "channel_url")),
    ("public", ("subreddit", "permalink", "body")),
    ("public", ("subreddit", "ip", "body")),
    ("public", ("subreddit", "gildings", "title")),
    ("public", ("gildings", "body")),
)
"""The fewest that tell each table, since they vary from year to year."""
AUTHOR_COLUMNS = frozenset({"author", "author_name", "user", "username"})
"""Reddit's own tables of posts have none. One that has was gathered by some tool, from anybody."""
PACKAGE_NAME = re.compile(r"export_([\w-]{3,20})_\d{8}")
PACKAGE_FILES = frozenset({"checkfile.csv", "statistics.csv", "post_votes.csv", "subscribed_subreddits.csv"})
ROBOTS = frozenset({"reddit", "automoderator"})
PLACEHOLDER = re.compile(r"\[ ?(?:deleted|removed)(?: by [\w ]{1,30})?\]", re.IGNORECASE)
QUOTED = re.compile(rf"{CODE}|^ {{0,3}}\\?>(?!![^\n]*!<)[^\n]*\n?", re.MULTILINE)  # >!this!< is a spoiler.
ENTITY = re.compile(r"&(?:amp|lt|gt|nbsp|#x200B|#x20|#32);", re.IGNORECASE)
ONLY_A_QUOTE = "quote with no words of its own"


@dataclass(frozen=True)
class _Table:
    kind: str
    header: Header


def _table(file: ExportFile) -> _Table | None:
    for kind, columns in COLUMNS:
        if header := header_with(file, *columns):
            return _Table(kind, header) if kind == "chat" or AUTHOR_COLUMNS.isdisjoint(header.names) else None
    return None


def recognises(file: ExportFile) -> bool:
    return _table(file) is not None


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if not (table := _table(file)):
        return
    yield from _companions(file)
    account = _account(file) or (_in_every_message(file, table.header) if table.kind == "private" else "")
    when = "created_at" if table.kind == "chat" else "date"
    times = WrittenTimes(file.name, options.date_order, lambda: column(file, table.header, when))
    for found in rows_under(file, table.header):
        if isinstance(found, Skip):
            yield found
            continue
        line, row = found
        item = _post(row, account) if table.kind == "public" else _message(row, account)
        item.line = line
        if isinstance(item, Entry):
            item.time = taken_as_utc(times.read(row.get(when)))
        yield item


def _post(row: Row, account: str) -> Entry | Skip:
    text = _own_words(row.get("title", ""), row.get("body", ""))
    if isinstance(text, Skip):
        return text
    kind = "posts" if "title" in row else "comments"
    metadata = {"subreddit": row["subreddit"][:100]} if row.get("subreddit") else None
    title = f"{kind.capitalize()} on Reddit"
    return Entry(OWNER, text, None, f"reddit-{kind}", title, owner=True, aliases=_aliases(account), metadata=metadata)


def _message(row: Row, account: str) -> Entry | Skip:
    if "channel_url" in row:
        sender, text, chat = _name(row["username"]), _own_words("", row["message"]), [row["channel_url"]]
    else:
        sender, text = _name(row["from"]), _own_words("", row["body"])
        chat = sorted([sender.casefold(), _name(row["to"]).casefold()])
    if sender.casefold() in ROBOTS:
        return Skip(SYSTEM)
    if isinstance(text, Skip):
        return text
    is_owner = sender.casefold() == account.casefold() if account else None
    others = [name for name in (sender, _name(row.get("to", ""))) if name.casefold() != account.casefold()]
    title = row.get("channel_name") or "Reddit chat" if "channel_url" in row else " and ".join(sorted(others))
    aliases = _aliases(account) if is_owner else ()
    return Entry(
        sender, text, None, conversation_id("reddit", *chat), title, is_owner, aliases=aliases, source_type="reddit-dm"
    )


def _own_words(title: str, body: str) -> str | Skip:
    title, body = (ENTITY.sub(lambda found: html.unescape(found[0]), part) for part in (title, body))
    is_gone = [bool(PLACEHOLDER.fullmatch(part)) for part in (title, body)]
    unquoted = "" if is_gone[1] else QUOTED.sub(lambda found: found["code"] or "", body)
    text = "\n\n".join(filter(None, ["" if is_gone[0] else title, as_typed(unquoted).strip()]))
    if not text and (any(is_gone) or unquoted != body):
        return Skip(DELETED if any(is_gone) else ONLY_A_QUOTE)
    return text


def _name(written: str) -> str:
    return written.removeprefix("/").removeprefix("u/")


def _aliases(account: str) -> tuple[str, ...]:
    return (account,) if account else ()


def _account(file: ExportFile) -> str:
    """The owner's name, from the account's statistics or else from the name that Reddit gave the zip."""
    if (statistics := file.neighbour("statistics.csv")) and (header := header_with(statistics, "statistic", "value")):
        for found in rows_under(statistics, header):
            if not isinstance(found, Skip) and found[1]["statistic"].replace("_", " ") == "account name":
                return _name(found[1]["value"])
    return named[1] if (named := PACKAGE_NAME.match(file.trail[-1])) else ""


def _in_every_message(file: ExportFile, header: Header) -> str:
    """The owner sent or received each one, so messages with two different people show who that is."""
    shared: set[str] | None = None
    for found in rows_under(file, header):
        if not isinstance(found, Skip):
            pair = {_name(found[1]["from"]), _name(found[1]["to"])}
            shared = pair if shared is None else shared & pair
    return shared.pop() if shared and len(shared) == 1 else ""


def _companions(file: ExportFile) -> Iterator[Companion]:
    """The other tables hold votes, addresses and drafts. A table that was moved elsewhere has none."""
    if PACKAGE_NAME.match(file.trail[-1]) or any(file.beside(name) in file.export.files for name in PACKAGE_FILES):
        beside = (other for other in file.export.files.values() if other.folder == file.folder)
        yield from (Companion(other.name) for other in beside if other.suffix == ".csv")


reader = Reader(name="reddit", recognises=recognises, read=read, family="social")
