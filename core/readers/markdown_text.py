"""The words in Markdown that an app's editor wrote, without its escapes and pictures."""

import re

CODE = r"(?P<code>^ {0,3}```[^`\n]*\n(?s:.*?)(?:^ {0,3}```|\Z)|(?<![\\`])`[^`\n]{1,2000}`)"
ESCAPE_OR_PICTURE = re.compile(rf"{CODE}|\\(?P<escaped>[!-/:-@\[-`{{-~])|!\[[^\[\]\n]*\]\([^()\n]*\)", re.MULTILINE)
GAP = re.compile(r"\n[ \t\u200b]*+\n[ \t\u200b\n]*\n")


def as_typed(text: str) -> str:
    """Inside code, a backslash is one."""
    return GAP.sub("\n\n", ESCAPE_OR_PICTURE.sub(lambda found: found["code"] or found["escaped"] or "", text))
