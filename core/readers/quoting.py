"""Other people's words inside a message."""

import re

FENCED_OR_QUOTED = re.compile(r"(```.*?```)|^>>> .*|^> [^\n]*\n?", re.DOTALL | re.MULTILINE)


def without_block_quotes(text: str) -> str:
    """Drop the `> ` lines of a chat message that answers them. Inside code they stay."""
    return FENCED_OR_QUOTED.sub(lambda found: found[1] or "", text) if "> " in text else text
