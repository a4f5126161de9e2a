"""iMessage, as imessage-exporter writes it in plain text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from likeness.core.readers.protocol import DELETED, Skip
from likeness.core.readers.textchats.blocks import Kind, blocks
from likeness.core.readers.textchats.chat import app_reader
from likeness.core.readers.textchats.layout import Layout, Words

Replies: TypeAlias = dict[str, tuple[int, ...]]
"""By their time, the hashes of their lines."""

RESPONDED = "This message responded to an earlier message."
TIME = r"[A-Z][a-z]{2}[^\S\n]\d\d?,[^\S\n]\d{4}[^\S\n]{1,2}\d\d?:\d\d:\d\d[^\S\n][AP]M"
REPLY = re.compile(rf"^(?:[ \u00a0]{{4}}|\t)({TIME})", re.MULTILINE)
EDIT = re.compile(rf"^(?:{TIME} |Edited \d[\w ,]{{1,80}} later: )", re.MULTILINE)
REACTIONS = re.compile(
    r"^(?:Reactions|Tapbacks): *\n(?:.{1,40} by .+(?:\n|\Z)|.{0,30}Sticker from .+(?:\n|\Z)| *\n)+", re.MULTILINE
)
UNSENT = re.compile(
    r"^(?:.{1,80} unsent this message part.{0,80}!|(?:You|They) deleted a message\.) *$\n?", re.MULTILINE
)
NOT_WORDS = re.compile(
    r"^(?:(?:~?/|[A-Z]:\\|attachments[/\\])\S.{0,500}[/\\].{1,255}\.\w{2,30}|~?/.{0,200}/Attachments/.{1,400}"
    r"|attachments[/\\].{1,300}|[\w-]{1,100}\.(?i:heic|jpe?g|png|gif|mov|mp4|caf|pluginPayloadAttachment)"
    r"|Attachment missing!|(?:\w{1,20} )?Sticker from .{1,100}(?:: .+| not found!)"
    r"|Sent with (?:Confetti|Echo|Fireworks|Balloons|Heart|Love|Lasers|Shooting Star|Sparkles|Spotlight|Celebration"
    r"|Slam|Loud|Gentle|Invisible Ink)|This message responded to an earlier message\.|SharePlay Message\nEnded"
    r"|Unable to format .{1,200}|Handwritten messages are not yet supported!) *$\n?",
    re.MULTILINE,
)
LINK_PREVIEW = re.compile(r"(https?://\S+)\n.+(?:\n.+)?")


def _with_replies(layout: Layout, lines: Iterable[str]) -> Layout:
    """Each reply also stands in its own place, which shows the lines that are its own."""
    replies: Replies = {}
    for block in blocks(lines, layout, lambda block: block.kind if block.kind is Kind.MESSAGE else Kind.TEXT):
        if RESPONDED in block.text and (time := re.match(TIME, block.written)):
            replies[time[0]] = (*replies.get(time[0], ()), *(hash(line.strip()) for line in block.text.split("\n")))
    return replace(layout, words=partial(_words, replies))


def _without_replies(text: str, replies: Replies) -> str:
    """Of a reply under its parent only some lines are indented, and the parent may go on below it."""
    own, *rest = REPLY.split(text)
    for time, reply in zip(rest[::2], rest[1::2], strict=True):
        if time not in replies:
            break
        lines = reply.split("\n")[1:]
        own += "".join(f"{line}\n" for line in lines if line[:1].strip() and hash(line.strip()) not in replies[time])
    return own


def _words(replies: Replies, text: str) -> Iterator[Words]:
    if text.startswith("This message was deleted from the conversation!"):
        yield Skip(DELETED)
        return
    if REPLY.search(text):
        text = _without_replies(text, replies)
        yield Skip("reply shown under its parent")
    text, unsent = UNSENT.subn("", NOT_WORDS.sub("", REACTIONS.sub("", text)))
    if re.search(rf"^{TIME} ", text, re.MULTILINE):
        before, *wordings = EDIT.split(text)
        text = before + wordings[-1]
    text = text.strip()
    if preview := LINK_PREVIEW.fullmatch(text):
        text = preview[1]
        yield Skip("link preview")
    yield Skip(DELETED) if unsent and not text else text


IMESSAGE = Layout(
    message=(rf"(?P<when>{TIME})(?: \((?:Read|Delivered) .{{1,200}}\))?{{end}}" "\n" r"(?=\S){name}{end}",),
    aside=rf"(?P<when>{TIME}) ",
    fitted=_with_replies,
    owner=("Me",),
    always_marks_owner=True,
    companion="attachments",
    is_distinct=True,
    is_spaced=True,
)

reader = app_reader("imessage-text", IMESSAGE)
