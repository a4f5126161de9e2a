"""Which stored exports hold a message that has been withheld since. It is worked out afresh, so keeping ends it."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.export.manifest import files_in, stored_versions
from likeness.core.privacy.topic_standing import Flagged

MESSAGE_ID = re.compile(rb"\b[0-9a-f]{32}\b")
PARAGRAPHS = "withheld_paragraphs"
"""In a row of the history: the keys of the paragraphs that its documents went without."""


def holding_withheld(dataset: Dataset, withheld: Iterable[Flagged]) -> list[str]:
    """Oldest first. An export names every message that it draws on."""
    withheld, stored, found = list(withheld), stored_versions(dataset), []
    for row in dataset.manifest().export_history if withheld else ():
        if row.version in stored and not row.withdrawn:
            left_out = set((row.model_extra or {}).get(PARAGRAPHS, ()))
            new = {own.id.encode() for own in withheld if not (own.spans and left_out >= set(paragraphs_of([own])))}
            if not new.isdisjoint(_ids_in(stored[row.version], row.exported_at)):
                found.append(row.version)
    return found


def paragraphs_of(withheld: Iterable[Flagged]) -> Iterator[str]:
    return (flag.paragraph for own in withheld for flag in own.flags if flag.span in own.spans)


@lru_cache(8)
def _ids_in(folder: Path, _exported_at: str) -> frozenset[bytes]:
    """A version never changes, and the app lists them often."""
    ids: set[bytes] = set()
    for name in files_in(folder):
        with (folder / name).open("rb") as file:
            while lines := file.readlines(1 << 22):
                ids.update(MESSAGE_ID.findall(b"".join(lines)))
    return frozenset(ids)
