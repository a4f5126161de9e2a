"""Google Chat, from Takeout: a folder for each chat under `Groups`, and one for the owner under `Users`."""

import re
from collections.abc import Iterator
from typing import Any

from likeness.core.readers.errors import NoMessages
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import at, has_keys, list_at, load, record_at, text_at, values
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    CAME_ALONG,
    DELETED,
    SYSTEM,
    UNKNOWN,
    Caution,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
    conversation_id,
)
from likeness.core.readers.spelled_dates import spelled_time
from likeness.core.readers.times import timestamp

GROUP, USER = "group_info.json", "user_info.json"
CHAT_FOLDER = re.compile(r"(?:DM|Space) ([\w-]+)")
EVENTS = ("membership_changed", "room_updated")
MEMBERS_CHANGED = "Updated room membership."


def recognises(file: ExportFile) -> bool:
    return _has_messages(file) or _is_about_chats(file)


def _has_messages(file: ExportFile) -> bool:
    marks = (("creator", "created_date"), ("creator", "updated_date"), ("message_state", "deleted_date"))
    return any(has_keys(file, "messages", *keys) for keys in marks)


def _is_about_chats(file: ExportFile) -> bool:
    keys = {GROUP: "members", USER: "user"}
    return file.basename in keys and has_keys(file, keys[file.basename], "name", "email") and not _has_messages(file)


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if _has_messages(file):
        yield from _chat(file)
        return
    if file.export.is_lone_file:
        problem = f"{file.name} names people in Google Chat, and holds no messages."
        raise NoMessages(problem, hint="Import the whole Google Chat folder, or a chat's messages.json.")
    yield Skip(CAME_ALONG)
    if file.basename == USER and _is_in_takeout(file):
        yield from (Companion(file.beside(name)) for name in ("../..", "../../../archive_browser.html"))
    elif CHAT_FOLDER.match(file.trail[-1]):
        yield Companion(file.beside("."))


def _is_in_takeout(file: ExportFile) -> bool:
    """The folders' names may be translated, but the owner's ends in an id."""
    return bool(re.search(r" \d{10,}$", file.trail[-1]))


def _chat(file: ExportFile) -> Iterator[Item]:
    group, owner = record_at(load(file.neighbour(GROUP))), _owner(file)
    members = [member for member in list_at(group, "members") if not owner or _address(member) != owner]
    title = text_at(group, "name") or ", ".join(text_at(member, "name") for member in members)
    chat, warned = "", False
    for message in values(file, "messages.item"):
        chat = chat or _conversation(file, message)
        yield from (
            Companion(file.beside(text_at(a, "export_name") or GROUP)) for a in list_at(message, "attached_files")
        )
        item = _item(message, chat, title, owner)
        if isinstance(item, Entry) and item.time is None and not warned:
            warned = True
            yield Caution("Some dates from Google Chat cannot be read. Set the account to English and export again.")
        yield item


def _conversation(file: ExportFile, first: Any) -> str:
    """A message's id starts with the chat's, so the file is known outside its folder too."""
    chat, slash, _ = text_at(first, "message_id").partition("/")
    if slash:
        return conversation_id("google-chat", chat)
    if folder := CHAT_FOLDER.fullmatch(file.trail[-1]):
        return conversation_id("google-chat", folder[1])
    return conversation_id("chat", text_at(first, "created_date"), _address(at(first, "creator")))


def _item(message: Any, chat: str, title: str, owner: str) -> Entry | Skip:
    if text_at(message, "message_state") == "DELETED":
        return Skip(DELETED)
    if not (creator := record_at(message, "creator")):
        return Skip(UNKNOWN)
    text, address = text_at(message, "text"), _address(creator)
    if text == MEMBERS_CHANGED or any(key in record_at(a) for a in list_at(message, "annotations") for key in EVENTS):
        return Skip(SYSTEM)
    written = text_at(message, "created_date") or text_at(message, "updated_date")
    return Entry(
        speaker=text_at(creator, "name") or address,
        text=text,
        time=spelled_time(written) or (timestamp(written) if written.isascii() else None),
        conversation=chat,
        title=title,
        owner=address == owner if owner else None,
        speaker_id=address or text_at(creator, "name"),
        aliases=(address,),
    )


def _address(person: Any) -> str:
    return text_at(person, "email").strip().lower()


def _owner(file: ExportFile) -> str:
    """Of this file's Takeout. A large one comes in several zips, of which one names the owner."""
    owners = file.export.once("google chat owners", lambda: _owners(file))
    if near := owners.get(file.beside("../..")):
        return near
    if file.path and file.neighbour(GROUP) and CHAT_FOLDER.fullmatch(file.trail[-1]):
        root = file.path.parent.parent.parent
        for path in file.export.once(("google chat users", root), lambda: sorted(root.glob(f"*/*/{USER}"))):
            return _address(at(load(file.neighbour(f"../../{path.relative_to(root).as_posix()}")), "user"))
    addresses = set(owners.values())
    return addresses.pop() if len(addresses) == 1 else ""


def _owners(file: ExportFile) -> dict[str, str]:
    """By the folder that holds `Users`."""
    users = (other for other in file.export.files.values() if other.basename == USER and _is_about_chats(other))
    return {user.beside("../.."): _address(at(load(user), "user")) for user in users}


reader = Reader(name="google-chat", recognises=recognises, read=read, rank=45)
