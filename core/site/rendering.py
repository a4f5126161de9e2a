"""A page as HTML and as plain text."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from urllib.parse import unquote

from markdown_it.token import Token

from likeness.core.base.text import one_line
from likeness.core.privacy.cleared import Cleared, compose, join, shortened
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.site.contents import Body, Html, Note, Place, Section
from likeness.core.site.markdown import DRAWN_BY, FORMULAS, WEB, dialect, language_of
from likeness.core.site.places import Picture, Places, heading_anchor, relative
from likeness.core.site.preparing import Prepared
from likeness.core.wiki.claims import APPARATUS
from likeness.core.wiki.page import links_in

CALLOUT = re.compile(r"\[!(\w+)\][+-]? *")
TASKS = {"[ ] ": "☐ ", "[x] ": "☑ ", "[X] ": "☑ "}
BLOCK_ID = re.compile(r"\s\^[\w-]+$")
QUOTE = re.compile(r'(?:^|: )(".+") $')
ASIDE = re.compile(r"^ (\(.+\))$")
CONTEXT_WIDTH = 200
LISTINGS = APPARATUS | {"related", "related pages"}


class Renderer:
    """For one page. `cited` has the notes that open a message or a paragraph; any other is an ordinary footnote.

    `origin` is the address at which it will stand, if not its own.
    """

    def __init__(
        self, prepared: Prepared, places: Places, cited: dict[int, Note], hidden_heading: str, origin: str = ""
    ) -> None:
        self._prepared, self._places, self._cited, self._hidden_heading = prepared, places, cited, hidden_heading
        self._name, self._place = prepared.page.name, places.pages[prepared.page.name]
        self._body, self._clear = Body(), places.clear
        self._origin = origin or self._place.address
        self._notes: dict[int, Note] = {}
        self._linked: list[str] = []

    def render(self, unsourced: Collection[int]) -> Body:
        """`unsourced` are the lines that the owner added without a citation."""
        body, tokens = self._body, dialect().parse(self._prepared.page.text)
        for number, token in enumerate(tokens):
            if token.type == "inline":
                _obsidian_marks(tokens[max(0, number - 2)], token)
                self._finish(token)
                for child in token.children or [] if token.map and token.map[0] + 1 in unsourced else ():
                    child.meta["unsourced"] = True
            elif token.type == "math_block" or (token.type == "fence" and language_of(token) in DRAWN_BY):
                body.needs.add(DRAWN_BY.get(language_of(token), "katex"))
        tokens = list(self._with_anchors(tokens))
        body.html = _html(tokens)
        body.text = self._clear(re.sub(r"\n{3,}", "\n\n", "".join(_plain(tokens))).strip())
        body.prose = self._clear("\n".join(filter(None, map(one_line, _prose(tokens)))))
        paragraphs = (tokens[n + 1] for n, token in enumerate(tokens) if token.type == "paragraph_open")
        body.summary = self._clear(one_line(next(filter(None, map(_words, paragraphs)), "")))
        body.notes = sorted(self._notes.values(), key=lambda note: note.number)
        return body

    def _finish(self, inline: Token) -> None:
        """Follow the links, and pass the gate again: `ann\\@example.org` becomes an address only as it is drawn."""
        around, self._linked = self._linked, []
        inline.children = list(self._followed(inline.children or []))
        words = _words(inline)
        if (cleared := self._clear(words)) != words:
            for child in inline.children:
                child.content = self._clear(child.content)
        if _words(inline) != cleared:  # It runs across emphasis or a link, so the paragraph loses those.
            inline.children = [_text(cleared), *(mark for mark in inline.children if mark.type in ("level", "note"))]
        inline.children = list(_with_parts_marked(inline.children))
        if any(child.type in FORMULAS for child in inline.children):
            self._body.needs.add("katex")
        for address in self._linked:
            self._body.links.setdefault(address, shortened(cleared, CONTEXT_WIDTH))
        self._linked = around

    def _followed(self, children: list[Token]) -> Iterator[Token]:
        closers: list[Token] = []
        for child in children:
            if child.type == "link_open":
                opener, closer = _wrapping(self._href(str(child.attrs["href"])))
                closers.append(closer)
                yield opener
            elif child.type == "link_close":
                yield closers.pop()
            elif child.type == "image":
                yield from self._image(str(child.attrs["src"]), _words(child), in_link=bool(closers))
            elif child.type == "wikilink":
                yield from self._wikilink(child.markup)
            elif child.type == "note":
                yield self._note(child)
            else:
                yield child

    def _href(self, href: str) -> str:
        """Empty if it leads nowhere that may be shown."""
        if WEB.match(href):
            spelt = unquote(href)
            return "" if PLACEHOLDER.search(self._clear(spelt)) else href
        target, _, anchor = href.partition("#")
        return self._leading_to(self._find(unquote(target))[0], unquote(anchor))

    def _find(self, target: str) -> tuple[Place | Picture | None, str]:
        """What is published there, and what to call it."""
        found, name = self._prepared.stand_ins.get(target) or (
            self._places.resolver.resolve(target, self._name),
            target,
        )
        place = self._places.find(found)
        return place, place.title if isinstance(place, Place) else name.rpartition("/")[2]

    def _leading_to(self, place: Place | Picture | None, anchor: str = "") -> str:
        if place is None or not place.address:
            return ""
        if isinstance(place, Place) and place != self._place:
            self._linked.append(place.address)
        heading = self._places.clear_name(anchor.rpartition("#")[2])
        fragment = f"#{heading_anchor(heading)}" if heading and not heading.startswith("^") else ""
        return relative(place.address + fragment, self._origin)

    def _wikilink(self, source: str) -> list[Token]:
        if not (link := next(iter(links_in(self._name, 0, source)), None)):
            return [_text(source)]
        place, name = self._find(link.target)
        if link.embed and isinstance(place, Picture):
            is_size = re.fullmatch(r"[\dx]*", link.label)
            return self._picture(place, name if is_size else link.label)
        return _linked(link.label or (name if link.target else link.anchor), self._leading_to(place, link.anchor))

    def _image(self, source: str, label: str, *, in_link: bool) -> list[Token]:
        if WEB.match(source):
            words = f"[image: {label}]" if label else "[image]"
            return [_text(words)] if in_link else _linked(words, self._href(source))
        place, name = self._find(unquote(source))
        if isinstance(place, Picture):
            return self._picture(place, label or name)
        return _linked(label or name, "" if in_link else self._leading_to(place))

    def _picture(self, picture: Picture, label: str) -> list[Token]:
        if not picture.address:
            return _linked(f"[image: {label}]", "")
        return [Token("picture", "", 0, info=self._leading_to(picture), content=label)]

    def _note(self, mark: Token) -> Token:
        number = int(mark.info) if mark.info.isdecimal() and len(mark.info) < 9 else 0
        label = self._prepared.labels.get(number, mark.info)
        if number not in self._cited and label not in self._prepared.definitions:
            return _text(f"[^{label}]")
        is_new = number not in self._notes
        note = self._notes.setdefault(number, replace(self._cited.get(number) or Note(number)))
        mark.meta["turn"] = note.marks = note.marks + 1
        if is_new:
            if note.address:
                self._linked.append(note.address.partition("#")[0])
            if number not in self._cited:
                (inline,) = dialect().parseInline(self._prepared.definitions[label])
                self._finish(inline)
                note.html, note.text = _html([inline]), self._clear(_words(inline))
        return mark

    def _with_anchors(self, tokens: list[Token]) -> Iterator[Token]:
        """The template draws the title, so a heading that repeats it goes."""
        skipped, taken, above = -1, set[str](), list[int]()
        for number, token in enumerate(tokens):
            if token.type == "heading_open":
                title = self._clear(one_line(_words(tokens[number + 1])))
                is_title = token.tag == "h1" and title.casefold() == self._place.title.casefold()
                if is_title or title == self._hidden_heading:
                    skipped = number + 2
                else:
                    anchor = heading_anchor(title)
                    anchor += f"-{len(taken)}" * (anchor in taken)
                    taken.add(anchor)
                    token.attrs["id"] = anchor
                    # Levels may be skipped in a page, but a screen reader's outline should have no gap.
                    depth = int(token.tag[1])
                    above = [*(level for level in above if level < depth), depth]
                    token.tag = tokens[number + 2].tag = f"h{min(6, len(above) + 1)}"
                    self._body.sections.append(Section(int(token.tag[1]), anchor, title))
            if number > skipped:
                yield token


def page_text(place: Place, body: Body) -> Cleared:
    """What the `.txt` file holds."""
    notes = join("\n", (_note_text(note, body) for note in body.notes))
    return join("\n\n", filter(None, (compose("# {title}", title=place.title), body.text, notes)))


def _note_text(note: Note, body: Body) -> Cleared:
    quotes = (compose('"{quote}"', quote=quote) for quote in note.quotes if quote not in body.text)
    return join(" ", [compose("[{number}] {text}", number=note.number, text=note.text), *quotes])


def _obsidian_marks(container: Token, inline: Token) -> None:
    """Callouts, task boxes and the ids of blocks."""
    if not inline.children:
        return
    first, last = inline.children[0], inline.children[-1]
    if last.type == "text":
        last.content = BLOCK_ID.sub("", last.content)
    if first.type != "text":
        return
    if container.type == "list_item_open" and first.content[:4] in TASKS:
        first.content = TASKS[first.content[:4]] + first.content[4:]
    elif container.type == "blockquote_open" and (callout := CALLOUT.match(first.content)):
        container.attrs["class"] = "callout"
        heading = _text(first.content[callout.end() :] or callout[1].capitalize())
        inline.children[:1] = [Token("strong_open", "strong", 1), heading, Token("strong_close", "strong", -1)]


def _with_parts_marked(children: list[Token]) -> Iterator[Token]:
    """A claim's quote, before its tag, and its dates, after its citations, are set apart from its statement."""
    kinds = ["", *(child.type for child in children), ""]
    for before, child, after in zip(kinds, children, kinds[2:], strict=False):
        pattern = QUOTE if after == "level" else ASIDE if before in ("level", "note") and not after else None
        if child.type == "text" and pattern and (found := pattern.search(child.content)):
            start, end = found.span(1)
            kind = "aside" if pattern is ASIDE else "quoted evidence" if before or start else "quoted"
            yield from (_text(child.content[:start]), Token("part", "", 0, info=kind, content=found[1]))
            yield _text(child.content[end:])
        else:
            yield child


def _text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def _wrapping(href: str) -> tuple[Token, Token]:
    attributes: dict[str, str | int | float] = {"href": href} if href else {"class": "unlinked"}
    if WEB.match(href):
        attributes |= {"class": "web", "rel": "noreferrer"}
    tag = "a" if href else "span"
    return Token("link_open", tag, 1, attrs=attributes), Token("link_close", tag, -1)


def _linked(words: str, href: str) -> list[Token]:
    opener, closer = _wrapping(href)
    return [opener, _text(words), closer]


def _html(tokens: list[Token]) -> Html:
    return Html(dialect().renderer.render(tokens, dialect().options, {}))


def _words(inline: Token) -> str:
    return "".join("\n" if child.type.endswith("break") else child.content for child in inline.children or []).strip()


def _prose(tokens: list[Token]) -> Iterator[str]:
    """What a page says, without its lists of sources and of other pages."""
    is_listing = False
    for number, token in enumerate(tokens):
        if token.type == "heading_open" and token.tag in ("h1", "h2"):
            is_listing = _words(tokens[number + 1]).casefold() in LISTINGS
        elif not is_listing and token.type in ("inline", "fence", "code_block"):
            yield _words(token) if token.type == "inline" else token.content


def _plain(tokens: list[Token]) -> Iterator[str]:
    """Headings, lists, tables, code and formulas keep their marks, which a model reads better than none."""
    depth, in_table = 0, False
    for token in tokens:
        if token.type in ("bullet_list_open", "ordered_list_open", "bullet_list_close", "ordered_list_close"):
            depth += token.nesting
            yield "" if depth else "\n"
        elif token.type == "list_item_open":
            yield f"{'  ' * (depth - 1)}{token.info + '.' if token.info else '-'} "
        elif token.type == "heading_open":
            yield "#" * int(token.tag[1]) + " "
        elif token.type == "inline":
            yield "".join(map(_plain_piece, token.children or [])) + (" | " if in_table else "\n" if depth else "\n\n")
        elif token.type in ("fence", "code_block"):
            yield f"```{language_of(token)}\n{token.content}```\n\n"
        elif token.type == "math_block":
            yield f"$${token.content}$$\n\n"
        elif token.type in ("tr_open", "tr_close", "table_close"):
            in_table = token.type == "tr_open"
            yield "| " if in_table else "\n"


def _plain_piece(child: Token) -> str:
    if child.type in ("level", "note"):
        return f"[{child.info}]"
    if child.type in FORMULAS:
        return f"${child.content}$"
    return "\n" if child.type.endswith("break") else child.content
