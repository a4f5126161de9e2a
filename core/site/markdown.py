"""The Markdown that pages are written in, taught to markdown-it with the wiki engine's own patterns."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.wiki import markup
from likeness.core.wiki.page import SCHEME

WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
HIGHLIGHT = re.compile(r"==(?=\S)([^=\n\[*`]{1,500})(?<=\S)==")
LEVELS = {"L1": "quote", "L2": "paraphrase", "L3": "inferred", "L4": "impression"}
MEANINGS = {
    "L1": "The very words of the source",
    "L2": "What the source says, in other words",
    "L3": "Worked out from the sources, which do not say it outright",
    "L4": "An impression that the sources give",
}
FORMULAS = ("math_inline", "math_inline_double", "math_block")
DRAWN_BY = {"mermaid": "mermaid", "math": "katex"}
"""The library for each kind of fenced block that is drawn."""


class _Dialect(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """A link with any other scheme is not a link, and so stays on the page as it was typed."""
        return bool(WEB.match(url)) or not SCHEME.match(url)


@cache
def dialect() -> MarkdownIt:
    markdown = _Dialect("commonmark", {"html": False, "linkify": True}).enable(["table", "strikethrough", "linkify"])
    if markdown.linkify:
        markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
    markdown.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    marks = {"wikilink": markup.WIKILINK, "level": markup.TAG, "note": markup.FOOTNOTE, "highlight": HIGHLIGHT}
    for name, pattern in marks.items():
        markdown.inline.ruler.before("link", name, _rule(name, pattern))
    for name, draw in _DRAWERS.items():
        markdown.add_render_rule(name, _renderer(draw))
    return markdown


def with_masks_marked(text: str) -> str:
    """The text as HTML."""
    return PLACEHOLDER.sub(r'<span class="mask">\g<0></span>', escape(text))


def language_of(fence: Token) -> str:
    return next(iter(fence.info.lower().split()), "")


def _rule(name: str, pattern: re.Pattern[str]) -> Callable[[StateInline, bool], bool]:
    def rule(state: StateInline, silent: bool) -> bool:
        if not (found := pattern.match(state.src, state.pos, state.posMax)):
            return False
        if not silent:
            token = state.push(name, "", 0)
            token.markup, token.info = found[0], found[1]
            token.content = found[1] if name == "highlight" else ""
        state.pos = found.end()
        return True

    return rule


def _renderer(draw: Callable[[Token], str]) -> Callable[..., str]:
    def render(_: object, tokens: Sequence[Token], index: int, *__: Any) -> str:
        return draw(tokens[index])

    return render


def _formula(token: Token) -> str:
    kind = "formula" if token.type == "math_inline" else "formula display"
    return f'<span class="{kind}"><code>{escape(token.content.strip())}</code></span>'


def _fence(token: Token) -> str:
    if language_of(token) == "math":
        return _formula(token)
    code = f'<pre tabindex="0"><code>{escape(token.content)}</code></pre>\n'
    return f'<figure class="diagram">{code}</figure>\n' if language_of(token) == "mermaid" else code


def _level(token: Token) -> str:
    if token.meta.get("unsourced"):
        return '<span class="level" lang="en">added by the owner, with no source</span>'
    return f'<span class="level {token.info}" lang="en" title="{MEANINGS[token.info]}">{LEVELS[token.info]}</span>'


def _note(token: Token) -> str:
    """A later mark of one footnote leads to a way back of its own, within the note."""
    name = token.info + (f"-{turn}" if (turn := token.meta["turn"]) > 1 else "")
    link = f'<a href="#note-{name}" id="cited-{name}" aria-label="Citation {token.info}">{token.info}</a>'
    return f'<sup class="cite">{link}</sup>'


_DRAWERS: dict[str, Callable[[Token], str]] = {
    "text": lambda token: with_masks_marked(token.content),
    "part": lambda token: f'<span class="{token.info}">{with_masks_marked(token.content)}</span>',
    "highlight": lambda token: f"<mark>{escape(token.content)}</mark>",
    "level": _level,
    "picture": lambda token: f'<img src="{escape(token.info)}" alt="{escape(token.content)}" loading="lazy">',
    "note": _note,
    "fence": _fence,
    "table_open": lambda _: '<div class="table" tabindex="0"><table>\n',
    "table_close": lambda _: "</table></div>\n",
    **dict.fromkeys(FORMULAS, _formula),
}
