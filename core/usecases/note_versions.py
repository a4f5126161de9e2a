"""An edited note supersedes its earlier version. Both stay in the sources, and only the later one is visible."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import PurePosixPath

from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import source_entries
from likeness.core.sources.corrections import correcting

SHARED_WORDS_OF_ONE_NOTE = 0.6
MOST_NAMESAKES_COMPARED = 20
OWN_ID = re.compile(r"(?:dayone|keep)-[0-9a-f]{12}")
"""Such a note is known by the id that its app gave it. Its file may hold a whole journal."""


@dataclass(frozen=True)
class _Note:
    id: str
    conversation: str
    name: str
    origin: str
    visible: bool


def supersede_notes(catalog: Catalog, imported: set[str], origin: str) -> int:
    """Make the documents of this import the current versions. Returns how many earlier ones they replace.

    A note is the same note if it lies at the same place, or has the same file name and mostly the same words:
    two vaults can each have an `index.md`.
    """
    if not imported:
        return 0
    entries = source_entries(catalog.dataset, catalog.database)
    rows = catalog.database.execute(
        "SELECT id, conversation, source_file, source, content IS NOT NULL FROM messages WHERE is_document"
    )
    notes = [
        _Note(id_, at, at, origin, shown)
        if OWN_ID.fullmatch(at)
        else _Note(id_, at, PurePosixPath(file).name, entries[n].origin, shown)
        for id_, at, file, n, shown in rows
    ]
    current = [note for note in notes if note.id in imported]
    places = Counter(note.conversation for note in current)
    earlier: defaultdict[str, list[_Note]] = defaultdict(list)
    for note in notes:
        if note.visible and note.id not in imported:
            earlier[note.name].append(note)
    replaced: dict[str, str] = {}
    for note in (note for note in current if places[note.conversation] == 1):
        namesakes = earlier[note.name]
        same = [old for old in namesakes if old.origin == origin and old.conversation == note.conversation]
        if not same and note.visible and len(namesakes) <= MOST_NAMESAKES_COMPARED:
            same = [old for old in namesakes if _mostly_the_same(catalog, old, note)]
        replaced |= {old.id: note.id for old in same}
    if replaced:
        with correcting(catalog.dataset) as corrections:
            revived = set(replaced.values())
            corrections.superseded = {a: b for a, b in corrections.superseded.items() if a not in revived} | replaced
    return len(replaced)


def _mostly_the_same(catalog: Catalog, old: _Note, new: _Note) -> bool:
    before, after = (set(words(message.content)) for message in catalog.by_id([old.id, new.id]).values())
    return len(before & after) >= SHARED_WORDS_OF_ONE_NOTE * len(before | after)
