"""What a site is called, what it calls its speakers, and which language it is in."""

import re
from collections.abc import Sequence

from likeness.core.base.message import OTHER, OWNER, PERSONA
from likeness.core.base.text import one_line
from likeness.core.language.sentences import sentences
from likeness.core.language.words import is_english
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose
from likeness.core.site.places import WORD_JOINT, Places
from likeness.core.wiki import markup
from likeness.core.wiki.page import Page

NAMELESS = frozenset(name.casefold() for name in (OWNER, PERSONA, OTHER))
"""What readers call a speaker whom the export does not name."""
SOMEONE = compose("someone else")
STOCK_WORDS = re.compile(r"(?i)^(?:wiki )?(?:index|overview|schema)\s*(?:$|[-–—:|]\s*)|[-–—:|\s]+(?:index|schema)$")
LONGEST_TITLE = 80
LANGUAGE_SAMPLE = 300


def persona_name(catalog: Catalog, places: Places) -> Cleared:
    """A dataset that is called "Me" takes the name that its chats give."""
    name = catalog.persona_name
    if name.casefold() in NAMELESS:
        own = (speaker.name for speaker in catalog.speakers() if speaker.is_persona)
        name = next((other for other in own if other.casefold() not in NAMELESS), name)
    return places.clear(name)


def speaker_of(message: ClearedMessage, persona: Cleared) -> Cleared:
    return persona if message.is_persona else SOMEONE if message.speaker.casefold() in NAMELESS else message.speaker


def domain_of(schema: Page) -> str:
    """What the schema says that the wiki is about. A template's prompt in brackets says nothing."""
    heading = schema.heading("Domain")
    under = "\n".join(schema.lines[heading.line : schema.section_end(heading)]) if heading else ""
    domain = markup.plain(one_line(under.strip().partition("\n\n")[0]))
    return "" if domain.startswith(("[", "<", "{")) else domain


def research_title(fronts: Sequence[Page], domain: str, folder: str, places: Places) -> Cleared:
    """The heading of its index or overview if the author gave one, else its domain, else its folder in words."""
    headings = (STOCK_WORDS.sub("", page.title) for page in fronts if page.title != page.stem)
    subject = (sentence.rstrip(".") for sentence in sentences(places.clear(domain))[:1])
    name = WORD_JOINT.sub(" ", places.clear_name(folder))
    fitting = (own for own in (*headings, *subject) if 0 < len(own) <= LONGEST_TITLE and own.casefold() != "wiki")
    return places.clear(next(fitting, name[:1].upper() + name[1:]))


def language_of(texts: Sequence[str]) -> str:
    """Its code, as `de`. The detector takes a second to load, so plain English does without it."""
    sample = [text[:400] for text in texts[:: len(texts) // LANGUAGE_SAMPLE + 1]]
    if is_english(sample):
        return "en"
    import py3langid

    return str(py3langid.classify("\n".join(sample))[0])
