"""What the writer of a format is given, and what it must be."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from likeness.core.base.progress import Progress, Work
from likeness.core.export.folder import ExportFolder
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Thread
from likeness.core.export.probes import Probe
from likeness.core.export.profile import Profile
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.export.split import Split
from likeness.core.export.spool import Spool
from likeness.core.export.values import Identifier
from likeness.core.privacy.cleared import Cleared, compose
from likeness.core.privacy.outgoing import OutgoingCatalog

THREADS_PER_STEP = 200
GAP = compose("…")
"""So short that the trainer makes no sample of it, nor of the turn that answers it."""


@dataclass(frozen=True)
class Material:
    """The pairs, profile and probes are ready to write: chosen, curated and, if asked, under pseudonyms.

    Whatever else a writer takes from `catalog` must pass `options.admits` and `pseudonyms`, and its messages' ids
    must stand somewhere in the export, so that forgetting one of them withdraws it.
    """

    catalog: OutgoingCatalog
    options: ExportOptions
    name: Cleared
    profile: Profile
    probes: list[Probe]
    pseudonyms: Pseudonyms
    spool: Spool
    split: Split

    def train(self) -> Iterator[Thread]:
        """What to decline, then facts, then dialogue from old to new."""
        for thread in self.spool:
            if kept := [pair for pair in thread if self.split.trains_on(pair)]:
                yield kept

    def held_out(self) -> Iterator[Thread]:
        for thread in self.spool if self.split.held else ():
            if kept := [replace(pair, split="eval") for pair in thread if pair.id in self.split.held]:
                yield kept

    def records(self, source: str | None = None) -> Iterator[dict[str, Any]]:
        """The chosen messages, in the shape of `sources/`, with a placeholder for each that is withheld."""
        for message in filter(self.options.admits, self.catalog.with_gaps(source=source)):
            record = self.pseudonyms.record(message)
            if message.is_gap:  # Its own id would count as the message being here.
                stand_in = Identifier(self.catalog.dataset.keyed_hash("withheld", message.id))
                record |= {"id": stand_in, "content": GAP, "metadata": {"withheld": True}}
            yield record

    def each(self, threads: Iterator[Thread], write: Callable[[Thread], None], stage: str) -> Work[None]:
        for done, thread in enumerate(threads):
            if done % THREADS_PER_STEP == 0:
                yield Progress(stage, done, len(self.spool.places), "conversations")
            write(thread)


@dataclass(frozen=True)
class Written:
    """`export_hash` is that of the `hashed` files, end to end. `turns` is what the history shows."""

    hashed: tuple[str, ...]
    turns: int
    raw_turns: int = 0
    raw_words: int = 0
    warnings: tuple[str, ...] = ()


Writer = Callable[[Material, ExportFolder], Work[Written]]
"""Writes a format's own files. The profile, probes, provenance, metadata, card and manifest are added for it."""
