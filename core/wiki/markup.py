"""The marks within one line of a page: escapes, evidence tags, footnotes and links."""

import re
from collections.abc import Mapping

from likeness.core.base.text import CONTROL_CHARACTERS, one_line
from likeness.core.facts.fact import Level
from likeness.core.language.tokens import UNSPACED
from likeness.core.privacy.flagging import PLACEHOLDER

LEVELS: tuple[Level, ...] = ("L1", "L2", "L3", "L4")

TAG = re.compile(r"\[(L[1-4])(?::([^\[\]\n]*))?\](?!\()")
FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\]")
FOOTNOTE_DEFINITION = re.compile(r" {0,3}\[\^([^\[\]\s]+)\]:")
MESSAGE_LABEL = re.compile(r"[0-9a-f]{8,32}")
WIKILINK = re.compile(r"(!?)\[\[([^\[\]|#\n]*)(#[^\[\]|\n]*)?(?:\|([^\[\]\n]*))?\]\]")
MARKDOWN_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\((<[^<>\n]*>|[^\s()]*(?:\([^\s()]*\)[^\s()]*)*)(?: \"[^\"\n]*\")?\)")
BULLET = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+(?:\[[ xX]\]\s+)?)?")
ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
INERT = re.compile(
    r"\\[!-/:-@\[-`{-~]|(`+)(?!`).+?(?<!`)\1(?!`)|<!--.*?-->|%%.*?%%|\$\$.+?\$\$|\$[^\s$][^$]*(?<!\s)\$(?!\d)"
)
BLANK = "\ue000"
SPECIAL = re.compile(r"[\\`*\[\]<>$~|^]|&(?=#?\w+;)|(?<!\S)#|=(?==)|(?<==)=|%(?=%)|(?<=%)%|(?<=:):")
QUOTED = re.compile(r"(?:\"([^\"]+)\"|“([^“”]+)”)[\s.,]*(?=\[L1)")
EMPHASIS = re.compile(r"(\*{1,3}|~~|==|(?<!\w)_{1,3})(?=\S)(.{1,500}?)(?<=\S)\1")
HTML_TAG = re.compile(r"</?[a-zA-Z][\w-]*(?:\s[^<>]*)?/?>")


def flatten(text: str) -> str:
    """One line, with a gap where a control character stood."""
    return CONTROL_CHARACTERS.sub("…", one_line(text)).encode(errors="replace").decode()


def escape(text: str, *, opens_line: bool = True) -> str:
    """Text that Markdown, Obsidian and this engine all read as text. Masks such as `[EMAIL]` stay as they are."""
    escaped = re.sub(r"(?<![^\W_])_|_(?![^\W_])", r"\\_", _escape_specials(text))
    return re.sub(r"^(\d*)([-+.)])(?=\s|-|$)", r"\1\\\2", escaped) if opens_line else escaped


def quoted(text: str) -> str:
    """Underscores are left alone, so that the words can be searched for in the file as they were typed."""
    return '"' + _escape_specials(text).replace('"', '\\"') + '"'


def unescape(text: str) -> str:
    return ESCAPE.sub(r"\1", text)


def tag_label(source: str) -> str:
    return re.sub(r"[^\w-]+", "-", source).strip("-") or "source"


def link_to(page: str, text: str = "") -> str:
    label = re.sub(r"[\[\]|<>`$\\]", "", flatten(text))
    return f"[[{page}|{label}]]" if label and label != page else f"[[{page}]]"


def with_links(text: str, links: Mapping[str, str]) -> str:
    """Escape the text, and turn the first place of each phrase into a link to its page."""
    text, waiting = flatten(text), {phrase: page for phrase, page in links.items() if phrase}
    if not waiting:
        return escape(text)
    phrases = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True)))
    pieces, position = [], 0
    for found in re.finditer(rf"(?<![\[!])(?<![^\W{UNSPACED}])(?:{phrases})(?![^\W{UNSPACED}]|\()", text):
        if page := waiting.pop(found[0], ""):
            pieces += [_spaced_escape(text[position : found.start()], not position), link_to(page, found[0])]
            position = found.end()
    return "".join([*pieces, _spaced_escape(text[position:], not position)])


def active(line: str) -> str:
    """The line at its own length, with escapes, code, comments and formulas blanked: the marks left are real."""
    return INERT.sub(lambda found: " |" if found[0] == "\\|" else BLANK * len(found[0]), line)


def footnote_labels(line: str) -> list[str]:
    return list(dict.fromkeys(FOOTNOTE.findall(active(line)))) if "[^" in line else []


def tags_of(line: str) -> list[Level]:
    found = [tag[1] for tag in TAG.finditer(active(line))] if "[L" in line else []
    return [level for tag in found for level in LEVELS if level == tag]


def quotes_of(line: str) -> list[str]:
    """The words that stand in quotation marks before an L1 tag."""
    spans = [found.span(found.lastindex or 0) for found in QUOTED.finditer(active(line))]
    return [one_line(unescape(line[start:end])) for start, end in spans]


def plain(line: str) -> str:
    """What a reader sees, without bullet, tags, footnotes, links or emphasis."""
    literals: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        piece = found[0]
        is_comment = piece.startswith(("<!--", "%%"))
        literals.append(piece[1] if piece[0] == "\\" else "" if is_comment else piece.strip("`"))
        return f"{BLANK}{len(literals) - 1}{BLANK}"

    line = WIKILINK.sub(lambda link: link[0].replace("\\|", "|"), line)  # A table escapes a link's bar.
    text = INERT.sub(set_aside, BULLET.sub("", line.replace(BLANK, ""), count=1))
    text = re.sub(r"\s*(?:" + TAG.pattern + "|" + FOOTNOTE.pattern + r")|\s\^[\w-]+$", "", one_line(text))
    text = WIKILINK.sub(_shown, text)
    text = HTML_TAG.sub("", MARKDOWN_LINK.sub(lambda link: "" if link[1] else link[2], text))
    text = EMPHASIS.sub(r"\2", EMPHASIS.sub(r"\2", text))
    return one_line(re.sub(rf"{BLANK}(\d+){BLANK}", lambda found: literals[int(found[1])], text))


def wording_of(line: str) -> str:
    """The line without the bullet, tag and footnotes, which it gets back when it is reworded."""
    bare = re.sub(rf"\s*(?<!\\)(?:{TAG.pattern}|{FOOTNOTE.pattern})", "", line)
    return BULLET.sub("", bare, count=1).strip()


def reworded(line: str, wording: str) -> str:
    """The user's wording as a bullet. If it has no tag or footnote of its own, it keeps those of the old line."""
    wording = BULLET.sub("", one_line(wording), count=1)
    level = next(iter(tags_of(line)), None)
    if level and not tags_of(wording):
        still_quoted = level == "L1" and quotes_of(f"{wording} [L1]") == quotes_of(line)
        old = TAG.search(active(line))
        wording += f" {old[0]}" if old and (still_quoted or level != "L1") else " [L2]"
    if not footnote_labels(wording):
        wording += "".join(f"[^{label}]" for label in footnote_labels(line))
    return f"- {wording}"


def _shown(link: re.Match[str]) -> str:
    return "" if link[1] else link[4] or link[2].rpartition("/")[2] or (link[3] or "")[1:]


def _spaced_escape(piece: str, opens_line: bool) -> str:
    return (
        " " * piece.startswith(" ")
        + escape(piece, opens_line=opens_line)
        + " " * (piece.endswith(" ") and piece != " ")
    )


def _escape_specials(text: str) -> str:
    pieces = re.split(f"({PLACEHOLDER.pattern})", flatten(text))
    for n in range(0, len(pieces), 2):
        pieces[n] = SPECIAL.sub(r"\\\g<0>", pieces[n])
        if n and pieces[n].startswith(("(", ":")):  # After a mask these would make a link.
            pieces[n] = "\\" + pieces[n]
    return "".join(pieces)
