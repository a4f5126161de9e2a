"""The sentences that DiscordChatExporter writes under a real name, with no mark, in its text and CSV exports."""

import re

NOTICES = re.compile(
    r"(?:Joined the server|Pinned a message|Started a thread|Started a call(?: that lasted [\d,]+ minutes)?"
    r"|Added (?:a recipient|.{1,100} to the group)|Removed (?:a recipient|.{1,100} from the group)|Left the group"
    r"|Changed the channel (?:name|icon))\.|Changed the channel name: .{1,200}"
)


def is_notice(text: str) -> bool:
    """They are English whatever the locale, and always a whole message."""
    return NOTICES.fullmatch(text.strip()) is not None
