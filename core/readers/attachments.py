"""Files that were sent in a chat. One may itself be an export, whose "Me" is somebody else, so no reader is asked."""

import posixpath
from contextlib import suppress

from likeness.core.readers.export import Export, ExportFile
from likeness.core.readers.formats import sms_ie, telegram, telegram_html, wechat
from likeness.core.readers.protocol import Reader

KEPT_IN: dict[str, tuple[tuple[str, Reader], ...]] = {
    "files": (
        ("messages.html", telegram_html.reader),
        ("result.json", telegram.reader),
        ("../../result.json", telegram.reader),
    ),
    "data": (("messages.ndjson", sms_ie.reader),),
}
"""By the name of a folder of attachments, the files beside it that show it to be one."""


def came_with_a_chat(file: ExportFile) -> bool:
    """Told by where the file lies, since it may come before the chat that would name it a companion."""
    export, parts = file.export, file.name.split("/")
    for depth, part in enumerate(parts):
        above = "".join(f"{folder}/" for folder in parts[:depth])
        in_google_chat = part.startswith("File-") and f"{above}group_info.json" in export.files
        if in_google_chat or (depth < len(parts) - 1 and _holds_attachments(export, above, part)):
            return True
    # WeChatMsg writes a chat in several forms, of which the CSV tells the most.
    return file.suffix == ".txt" and _is_wechat(export, file.beside(file.stem))


def _holds_attachments(export: Export, above: str, folder: str) -> bool:
    if folder.endswith("_Files"):  # DiscordChatExporter's.
        return above + folder.removesuffix("_Files") in export.files
    if folder == "file":  # WeChatMsg's, in a folder that is named after the chat.
        return _is_wechat(export, above + (posixpath.basename(above.rstrip("/")) or export.name))
    return any(_is(export, posixpath.normpath(above + name), reader) for name, reader in KEPT_IN.get(folder, ()))


def _is_wechat(export: Export, stem: str) -> bool:
    return any(_is(export, stem + ending, wechat.reader) for ending in (".csv", "_utf8.csv"))


def _is(export: Export, name: str, reader: Reader) -> bool:
    def recognised() -> bool:
        with suppress(Exception):  # Its damage is reported when its own turn comes.
            return reader.recognises(export.files[name])
        return False

    return name in export.files and export.once(("recognised", name, reader.name), recognised)
