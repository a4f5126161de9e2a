"""Mend a persona's wiki after some of its files were lost, or came back from a backup or a sync tool."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from likeness.core.base.decoding import decode
from likeness.core.base.errors import Damaged
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.past_erasures import LABEL_SIZE, load_erasures
from likeness.core.wiki import arranging, erasing, markup
from likeness.core.wiki.authorship import Authorship
from likeness.core.wiki.claims import ClaimReader
from likeness.core.wiki.folder import WikiFolder
from likeness.core.wiki.history import Stored, editing, recover, save_authorship, stored_revisions
from likeness.core.wiki.mending import Mender
from likeness.core.wiki.scrubbing import SIDES
from likeness.core.wiki.wiki import persona_wiki


def missed_revisions(wiki: WikiFolder) -> list[Stored]:
    """Those that changed the authorship, and that its file knows nothing of."""
    known = _authorship(wiki).revision
    later = (stored for stored in stored_revisions(wiki) if int(stored.folder.name) > known)
    return [stored for stored in later if any(stored.authorship_path(side).exists() for side in SIDES)]


def catch_up(wiki: WikiFolder) -> bool:
    """Each revision holds what it changed in the authorship, so a lost or older file is made good. True if it was."""
    if missed := missed_revisions(wiki):
        authorship = _authorship(wiki)
        for stored in missed:
            with _advising(stored):
                authorship.exchange(stored.authorship("before"), stored.authorship("after"))
            authorship.revision = int(stored.folder.name)
        save_authorship(wiki.authorship_path, authorship)
    recover(wiki)
    return bool(missed)


def require_readable_history(wiki: WikiFolder) -> None:
    for stored in stored_revisions(wiki):
        with _advising(stored):
            stored.revision(), *map(stored.authorship, SIDES)


def mask_again(catalog: Catalog, changed: Iterable[Path]) -> None:
    """A masked word can be too short or too common to be known by itself. The message that a line cites tells."""
    if not (masked := load_erasures(catalog.dataset).masked):
        return
    lines = [
        line
        for path in changed
        if path.suffix != ".json" and path.is_file()
        for line in decode(path.read_bytes()).split("\n")
        if "[^" in line and any(label[:LABEL_SIZE] in masked for label in markup.footnote_labels(line))
    ]
    labels = {label for line in lines for label in markup.footnote_labels(line) if label[:LABEL_SIZE] in masked}
    erasure = Erasure(frozenset(message.id for label in labels for message in catalog.starting_with(label)))
    if erasure:
        drop_retired_lines(catalog)
        if any(map(Mender(persona_wiki(catalog), erasure, keep_user_lines=True).has_lost_its_source, lines)):
            erasing.scrub(catalog, erasure, keep_user_lines=True)


def drop_retired_lines(catalog: Catalog) -> None:
    """Take out the generated lines that an erasure took out before. The history has their fingerprints."""
    wiki = persona_wiki(catalog)
    catch_up(wiki)
    retired = set[str]()
    for stored in stored_revisions(wiki):
        with _advising(stored):
            if stored.revision().action == "forget":
                retired |= {entry.fingerprint for entry in stored.authorship("before").lines.values()}
    with editing(wiki, "refresh") as edit:
        reader = ClaimReader(wiki, edit.authorship)
        for page in map(edit.read, edit.all_pages() if retired else ()):
            lines = (line for line, entry in reader.lines(page) if not entry)
            if gone := {line.first for line in lines if wiki.fingerprint(line.source) in retired}:
                edit.write(page.name, arranging.tidied(wiki, arranging.without_lines(page, gone)).text)


def _authorship(wiki: WikiFolder) -> Authorship:
    with suppress(Damaged):
        return wiki.authorship()
    return Authorship()


@contextmanager
def _advising(stored: Stored) -> Iterator[None]:
    try:
        yield
    except Damaged as damage:
        advice = f"Restore it from a backup, or delete {stored.folder}: only that step of the history is lost."
        raise Damaged(damage.message, hint=advice) from None
