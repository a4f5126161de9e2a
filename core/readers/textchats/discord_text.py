"""Discord, as DiscordChatExporter writes it in plain text."""

import re
from collections.abc import Iterator

from likeness.core.readers.formats.discord_notices import is_notice
from likeness.core.readers.protocol import SYSTEM, Skip
from likeness.core.readers.quoting import without_block_quotes
from likeness.core.readers.textchats.chat import app_reader
from likeness.core.readers.textchats.layout import Forward, Layout, Words

FOOTER = re.compile(r"^={62} *\n+Exported .{1,20} message\(s\)[\s=]*\Z", re.MULTILINE)
BLOCK = re.compile(r"^\{(Attachments|Embed|Stickers|Reactions|Forwarded Message)\} *$", re.MULTILINE)
FORWARD_END = re.compile(r"^Originally sent: .*\s*\Z", re.MULTILINE)


def _words(text: str) -> Iterator[Words]:
    own, *blocks = BLOCK.split(FOOTER.sub("", text))
    forwards = [block for kind, block in zip(blocks[::2], blocks[1::2], strict=True) if kind == "Forwarded Message"]
    if is_notice(own):
        yield Skip(SYSTEM)
    elif own.strip() or not forwards:
        yield without_block_quotes(own)
    yield from (Forward(FORWARD_END.sub("", forward)) for forward in forwards)


DISCORD = Layout(
    opening=r"={20,} *\n+Guild: (?P<guild>.*)\n+Channel: {title}{end}",
    message=(r"\[{any_moment}\] (?P<name>[^\t\n]{1,100}?)(?:#(?P<id>\d{4}))?(?: \(pinned\))?{end}",),
    sign=rf"{BLOCK.pattern}|^\[.{{8,40}}\] .{{1,32}}(?:#\d{{4}}| \(pinned\))$|^Exported .{{1,20}} message\(s\)",
    words=_words,
    title_is_id=True,
    companion="{file}_Files",
    is_spaced=True,
)

reader = app_reader("discord-text", DISCORD)
