"""Write on a page by hand: keep unsaved text, insert a cited quote, and save."""

from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.usecases.wikis import Subject, opened_wiki
from likeness.core.wiki import markup
from likeness.core.wiki.arranging import with_room
from likeness.core.wiki.claims import claim_line, footnote_label
from likeness.core.wiki.drafts import drop_draft, keep_draft
from likeness.core.wiki.wiki import Clash

__all__ = ["Clash", "quoting_line", "save_beside", "save_page", "store_draft", "with_room"]


def store_draft(subject: Subject, page: str, text: str, base: str) -> None:
    """`base` is the page as it was read. Text that does not differ from it needs no draft."""
    with opened_wiki(subject) as wiki:
        if text == base:
            drop_draft(wiki, page)
        else:
            keep_draft(wiki, page, text, base)


def quoting_line(subject: Subject, message: ClearedMessage, quote: str, statement: str = "") -> str:
    """A claim that quotes the message. Saving the page adds its footnote."""
    with opened_wiki(subject) as wiki:
        return claim_line(statement, quote, "L1", message.source, [footnote_label(wiki, message.id)], {}, "")


def save_page(subject: Subject, page: str, text: str, base: str, *, overwrite: bool = False) -> str:
    """Returns the text as saved. Unless `overwrite`, a file that no longer reads as `base` raises `Clash`."""
    with opened_wiki(subject) as wiki:
        if set(markup.FOOTNOTE.findall(text)) - set(markup.FOOTNOTE.findall(base)):
            text = wiki.with_footnotes(page, text)
        return wiki.save(page, text, expected=None if overwrite else base).text


def save_beside(subject: Subject, page: str, text: str) -> str:
    """After a clash, keep the text as a page of its own. Returns that page's name."""
    with opened_wiki(subject) as wiki:
        return wiki.save_beside(page, text).name
