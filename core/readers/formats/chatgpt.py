"""ChatGPT's data export."""

import re
from collections.abc import Iterator
from typing import Any

from likeness.core.readers.assistants import Dialogue
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, has_keys, list_at, loose, record_at, text_at, top_records
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    BRANCH,
    INJECTED,
    NO_TEXT,
    SYSTEM,
    TOOL,
    UNKNOWN,
    Companion,
    Item,
    Reader,
    Skip,
)
from likeness.core.readers.times import timestamp

ANNOTATION = re.compile(" ?\ue200([^\ue200\ue201]*)\ue201| ?【[^【】]*†[^【】]*】")
UPLOAD = re.compile(r"file[-_]")


def recognises(file: ExportFile) -> bool:
    return has_keys(file, "mapping", "parent") or has_keys(file, "mapping", "author") or has_keys(file, "current_node")


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from _uploads(file)
    for conversation in top_records(file):
        if not (nodes := record_at(conversation, "mapping")):
            yield Skip(UNKNOWN)
            continue
        start = timestamp(at(conversation, "create_time"))
        key = text_at(conversation, "conversation_id") or text_at(conversation, "id") or next(iter(nodes))
        dialogue = Dialogue("ChatGPT", key, text_at(conversation, "title"), start)
        branch = _branch(nodes, text_at(conversation, "current_node"))
        yield Skip(BRANCH, count=sum(bool(at(node, "message")) for name, node in nodes.items() if name not in branch))
        for name in reversed(branch):
            if message := record_at(nodes, name, "message"):
                yield _item(message, dialogue)


def _uploads(file: ExportFile) -> Iterator[Companion]:
    """The export holds whatever the user uploaded, and whatever the AI drafted."""
    if file.beside("chat.html") in file.export.files or file.beside("user.json") in file.export.files:
        yield Companion(file.beside("."))
    else:
        others = file.export.files.values()
        yield from (
            Companion(other.name) for other in others if other.folder == file.folder and UPLOAD.match(other.stem)
        )


def _branch(nodes: Record, last: str) -> dict[str, None]:
    """From the last node up to the root."""
    if last not in nodes:
        last = max(reversed(nodes), key=lambda name: timestamp(at(nodes, name, "message", "create_time")) or "")
    branch: dict[str, None] = {}
    while last in nodes and last not in branch:
        branch[last] = None
        last = text_at(nodes, last, "parent")
    return branch


def _item(message: Record, dialogue: Dialogue) -> Item:
    role, kind = text_at(message, "author", "role"), text_at(message, "content", "content_type")
    if role == "system":
        return Skip(SYSTEM)
    if at(message, "metadata", "is_visually_hidden_from_conversation") or kind.endswith("_context"):
        return Skip(INJECTED)
    for_the_human = text_at(message, "recipient") in {"", "all"} and message.get("channel") != "analysis"
    if role not in {"user", "assistant"} or not for_the_human or kind not in {"", "text", "multimodal_text"}:
        return Skip(TOOL)
    text = "\n".join(filter(None, map(_words, list_at(message, "content", "parts"))))
    if not text.strip():
        return Skip(NO_TEXT)
    text = text if role == "user" else ANNOTATION.sub(_shown, text)
    return dialogue.turn(text, message.get("create_time"), human=role == "user")


def _words(part: Any) -> str:
    return text_at(part, "text") if at(part, "content_type") == "audio_transcription" else text_at(part)


def _shown(annotation: re.Match[str]) -> str:
    """A citation shows no text, but an entity shows its name."""
    kind, _, details = (annotation[1] or "").partition("\ue202")
    return " " * annotation[0].startswith(" ") + text_at(loose(details), 1) if kind == "entity" else ""


reader = Reader(name="chatgpt", recognises=recognises, read=read)
