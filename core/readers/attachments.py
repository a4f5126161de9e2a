"""Files that were sent in a chat. One may itself be an export, whose "Me" is somebody else, so no reader is asked."""

import posixpath
import re
from collections import defaultdict
from contextlib import suppress

from likeness.core.base.spelling import composed
from likeness.core.readers.clocks import MARKS
from likeness.core.readers.export import MEDIA, Export, ExportFile
from likeness.core.readers.formats import chatgpt, telegram, wechat, whatsapp
from likeness.core.readers.protocol import Reader
from likeness.core.readers.registry import installed

KEPT_IN = {
    "Attachments": ("imessage",),
    "attachments": ("imessage-text", "signal"),
    "data": ("sms-ie",),
    "file": ("wechat",),
    "files": ("telegram", "telegram-html", "messenger", "instagram", "wechat"),
    "media": ("signal", "messenger", "wechat"),
}
"""By the name of a folder of attachments, the readers of the chats that lie beside it."""
NONE = frozenset[str]()
FEW = 20
"""Of the files in one folder, only so many are opened to learn whether it holds a chat."""
NAMED_BY_WHATSAPP = re.compile(r"<[^<>:\n]{1,24}: ?([^<>\n]{1,250}?) ?>|: ([^:\n]{1,250}) \([^()\n]{1,40}\)\W{0,3}$")
"""An attachment's line on iOS and on Android, in any language."""


def came_with_a_chat(file: ExportFile) -> bool:
    """Told by where the file lies, since it may come before the chat that would name it a companion."""
    export, parts, above = file.export, file.name.split("/"), ""
    for part in parts:
        is_folder = above + part != file.name
        if _was_sent(export, above, part) or (is_folder and _holds_attachments(export, above, part)):
            return True
        above += f"{part}/"
    # WeChatMsg writes a chat in several forms, of which the CSV tells the most.
    stem = file.beside(file.stem) if file.suffix == ".txt" else ""
    return bool(stem) and any(_is(export, stem + ending, wechat.reader) for ending in (".csv", "_utf8.csv"))


def _was_sent(export: Export, above: str, name: str) -> bool:
    """Of a file or a zip that lies beside its chat."""
    if name.startswith("File-") and f"{above}group_info.json" in export.files:  # Google Chat's.
        return True
    if chatgpt.UPLOAD.match(name) and _lies_in(export, above, ("chatgpt",)):
        return True
    return name in export.once(("sent in WhatsApp", above), lambda: _sent_in_whatsapp(export, above))


def _holds_attachments(export: Export, above: str, folder: str) -> bool:
    if folder.endswith("_Files"):  # DiscordChatExporter's.
        return above + folder.removesuffix("_Files") in export.files
    if folder == "__uploads":  # Slack's.
        return f"{above}users.json" in export.files or f"{above}channels.json" in export.files
    if folder == "files" and _is(export, posixpath.normpath(f"{above}../../result.json"), telegram.reader):
        return True
    return folder in KEPT_IN and _lies_in(export, above, KEPT_IN[folder])


def _sent_in_whatsapp(export: Export, folder: str) -> frozenset[str]:
    """The files that a chat here names. Others may be the user's own exports, kept in the same place."""
    texts = [file for file in _files_in(export, folder) if file.suffix == ".txt"]
    likely = [file for file in texts if file.basename == "_chat.txt" or "whatsapp" in file.basename.lower()]
    sent: set[str] = set()
    for chat in likely or texts[:FEW]:
        if len(export.files) > 1 and _is(export, chat.name, whatsapp.reader):
            sent |= _named_in(chat) - {posixpath.basename(chat.name)}
    return frozenset(sent) if sent else NONE


def _named_in(chat: ExportFile) -> set[str]:
    names: set[str] = set()
    with suppress(Exception):  # Its damage is reported when its own turn comes.
        for line in chat.lines():
            if "." in line and (">" in line or ")" in line):
                for found in NAMED_BY_WHATSAPP.finditer(line[-1000:]):
                    name = composed((found[1] or found[2]).strip(MARKS + " "))
                    names.update([name] * ("." in name and not MEDIA.search(name.lower())))
    return names


def _files_in(export: Export, folder: str) -> list[ExportFile]:
    def by_folder() -> dict[str, list[ExportFile]]:
        found = defaultdict(list)
        for file in export.files.values():
            if not MEDIA.search(file.suffix):
                found[file.name[: file.name.rfind("/") + 1]].append(file)
        return found

    return export.once("files by folder", by_folder).get(folder, [])


def _lies_in(export: Export, folder: str, names: tuple[str, ...]) -> bool:
    """Whether one of these readers knows a file in the folder."""

    def look() -> bool:
        files = [file for file in _files_in(export, folder) if not chatgpt.UPLOAD.match(file.basename)][:FEW]
        readers = [reader for reader in installed()[0] if reader.name in names]
        return any(_is(export, file.name, reader) for file in files for reader in readers)

    return export.once(("chat in", folder, names), look)


def _is(export: Export, name: str, reader: Reader) -> bool:
    def recognised() -> bool:
        with suppress(Exception):  # Its damage is reported when its own turn comes.
            return reader.recognises(export.files[name])
        return False

    return name in export.files and export.once(("recognised", name, reader.name), recognised)
