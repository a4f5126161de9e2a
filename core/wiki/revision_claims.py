"""Which claims a revision was about. It is read from the history, so nothing more is stored that must be forgotten."""

from collections.abc import Iterator

from likeness.core.base.decoding import decode
from likeness.core.privacy.cleared import Cleared
from likeness.core.wiki import markup
from likeness.core.wiki.authorship import COPY, Entry, place_of
from likeness.core.wiki.claims import ClaimLine, ClaimReader, claim_lines
from likeness.core.wiki.contradictions import PAGE
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Side, Stored
from likeness.core.wiki.page import Page

ABOUT_CLAIMS = frozenset({"accept", "verify", "reject", "move", "merge-claims", "edit", "build", "add", "restore"})
"""The other actions are about whole pages."""


def claims_changed(wiki: WikiFolder, stored: Stored) -> list[tuple[str, Cleared]]:
    """Each with its page, and as it read before. A fact's copies, which only followed, are left out."""
    action = stored.revision().action
    if action not in ABOUT_CLAIMS:
        return []
    was, now = stored.authorship("before").lines, stored.authorship("after").lines
    found: list[tuple[str, str, Entry | None]]
    if action in ("accept", "verify"):
        reader, nowhere = ClaimReader(wiki, stored.authorship("after")), ClaimLine(0, 0, "", "")
        found = [(entry.page, reader.claim(entry.page, nowhere, entry).text, entry) for entry in now.values()]
    else:
        before, after = (dict.fromkeys(_lines(wiki, stored, side)) for side in ("before", "after"))
        gone, new = [line for line in before if line not in after], [line for line in after if line not in before]
        standing, found = {entry.fingerprint for entry in now.values()}, []
        for name, _, source in new or gone if action in ("build", "add", "restore") else gone or new:
            place = place_of(name, wiki.fingerprint(source))
            if action in ("build", "add") or place not in was or was[place].fingerprint in standing:
                found.append((name, markup.plain(source), was.get(place) or now.get(place)))
    once: dict[str, tuple[str, Cleared]] = {}
    for name, text, entry in sorted(found, key=lambda item: item[2] is not None and COPY in item[2].extras):
        once.setdefault(entry.key if entry and entry.key else f"{name} {text}", (name, wiki.gate.clear(text)))
    return list(once.values())


def _lines(wiki: WikiFolder, stored: Stored, side: Side) -> Iterator[tuple[str, str, str]]:
    for position, path in enumerate(stored.revision().files):
        name, data = path.removesuffix(".md"), stored.copy(position, side)
        if data and name != path and not path.startswith(".") and (name == PAGE or not wiki.layout.is_system(name)):
            for line in claim_lines(Page(name, decode(data)), wiki.layout.content_heading):
                yield name, line.section, line.source
