"""Tell from a stored message alone that it holds words which today's readers would not give the persona."""

import re
from enum import Enum

from likeness.core.base.message import PERSONA, Message
from likeness.core.readers.formats import codex, markdown
from likeness.core.readers.mail.envelope import Envelope
from likeness.core.readers.mail.own_words import quotes_a_mail
from likeness.core.readers.vaults import CLIPPINGS

SOURCE_TYPES = ("mbox", "codex", "obsidian", "markdown")
PLACEHOLDER = re.compile(r"\{\{(?:title|date|time)(?::[^{}\n]{1,40})?\}\}|<%[*_+-]? *tp\.")
BLOCK_START = re.compile(r"\A|\n\n(?=[<WA])")


class Borrowed(Enum):
    """What one is called, and what several are."""

    QUOTE = "mail that quotes another", "mails that quote another"
    CODEX = "turn that Codex wrote itself", "turns that Codex wrote itself"
    CLIPPING = "page clipped from the web", "pages clipped from the web"
    TEMPLATE = "note that looks like a template", "notes that look like templates"


def borrowed(message: Message) -> Borrowed | None:
    """A draft cannot be told, since a mail's labels were never stored."""
    text, kind = message.content, message.source_type
    if message.role != PERSONA or kind not in SOURCE_TYPES:
        return None
    if kind == "mbox":
        envelope = Envelope(str(message.metadata.get("title", "")), (message.speaker,))
        return Borrowed.QUOTE if quotes_a_mail(text, envelope) else None
    if kind == "codex":
        is_its_own = any(codex.NOT_TYPED.match(text, found.end()) for found in BLOCK_START.finditer(text))
        return Borrowed.CODEX if is_its_own else None
    marks = [*message.conversation_id.split("/")[:-1], *(str(t).partition("/")[0] for t in _tags(message))]
    if CLIPPINGS in map(str.casefold, marks):
        return Borrowed.CLIPPING
    is_template = kind == "obsidian" and PLACEHOLDER.search(text) and PLACEHOLDER.search(markdown.without_code(text))
    return Borrowed.TEMPLATE if is_template else None


def _tags(message: Message) -> list[object]:
    tags = message.metadata.get("tags")
    return tags if isinstance(tags, list) else []
