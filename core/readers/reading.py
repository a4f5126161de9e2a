"""Read an export once; then preview it, choose the persona, and take its messages in time order."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Self

from likeness.core.base.message import DOCUMENT_TYPES, PERSONA, Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import shorten
from likeness.core.readers import persona
from likeness.core.readers.entry_spool import Spool
from likeness.core.readers.errors import (
    UnknownPersona,
)
from likeness.core.readers.export import Export
from likeness.core.readers.intake import SAMPLES, STAGE, Intake
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.preview import Preview
from likeness.core.readers.protocol import (
    DAMAGED,
    Card,
)

SAMPLE_CHARACTERS = 300


class Reading:
    """An export that has been read. Close it to drop the temporary copy."""

    def __init__(self, path: Path, preview: Preview, spool: Spool, cards: Sequence[Card] = ()) -> None:
        self.path, self.preview, self._spool, self.cards = path, preview, spool, cards
        self._samples: dict[str, list[Message]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._spool.close()

    @property
    def aliases(self) -> dict[str, set[str]]:
        """The other names of each speaker, such as the address that they wrote from."""
        return {speaker.name: speaker.aliases for speaker in self._spool.speakers}

    def choose_persona(
        self,
        names: Sequence[str] = (),
        remembered: Callable[[str], bool] = lambda speaker: False,
        fallback_name: str = "",
    ) -> frozenset[str]:
        """The persona's speakers: those named, or else the owner and those remembered, or else `fallback_name`."""
        are_notes = set(self.preview.adapter.split("+")) <= {*DOCUMENT_TYPES, "text-chat", "subtitles"}
        try:
            chosen = persona.choose(self._spool.speakers, names, remembered, fallback_name, are_notes=are_notes)
        except UnknownPersona as error:
            if damaged := self.preview.skipped_places.get(DAMAGED):
                hint = f"If one is missing, mend {damaged[0]}, which is damaged."
            elif self.preview.adapter == "text-chat":
                hint = f"{error.hint} If this is no chat but the persona's own text, pass --as-document."
            else:
                raise
            raise UnknownPersona(error.message, hint=hint) from None
        unmarked = {speaker.name for speaker in self._spool.speakers if speaker.is_unmarked}
        warning = "Some chats do not mark their owner, and none of their speakers counts as the persona."
        if unmarked and not unmarked & chosen and warning not in self.preview.warnings:
            self.preview.warnings.append(warning)
        self.preview.samples = self._spool.samples(chosen, SAMPLES)
        return chosen

    def samples_of(self, speakers: frozenset[str]) -> list[Message]:
        """The openings of a few messages by these speakers, each of whom has a turn before any has a second."""
        if self._samples is None:
            self._samples = self._sample_everyone()
        own = [self._samples.get(speaker.name, []) for speaker in self._spool.speakers if speaker.name in speakers]
        chosen = [samples[turn] for turn in range(SAMPLES) for samples in own if turn < len(samples)]
        return sorted(chosen[:SAMPLES], key=lambda message: message.timestamp or "~")

    def _sample_everyone(self) -> dict[str, list[Message]]:
        steps = {speaker.name: max(1, speaker.messages // SAMPLES) for speaker in self._spool.speakers}
        samples: dict[str, list[Message]] = {name: [] for name in steps}
        seen: Counter[str] = Counter()
        for message in self.messages(frozenset(steps)):
            if message.role == PERSONA:
                if seen[message.speaker] % steps[message.speaker] == 0:
                    opening = shorten(message.content[: 2 * SAMPLE_CHARACTERS], SAMPLE_CHARACTERS)
                    samples[message.speaker].append(replace(message, content=opening))
                seen[message.speaker] += 1
        return samples

    def messages(self, persona: frozenset[str], leave_out: frozenset[str] = frozenset()) -> Iterator[Message]:
        """In stable time order, undated ones last. `leave_out` holds conversation ids."""
        return self._spool.messages(persona, leave_out)

    def earlier_readings(self) -> Iterator[tuple[Message, Message]]:
        """The messages that an earlier release read otherwise, each with that reading."""
        return self._spool.earlier_readings()

    def withdrawn(self) -> Iterator[Message]:
        """What an earlier release took for messages, and is skipped today. Only a document has a conversation."""
        return self._spool.withdrawn()


def read_export(path: Path, options: ReadOptions) -> Work[Reading]:
    """Read a file, a folder or a zip. Nothing is stored."""
    intake = Intake(options)
    try:
        yield Progress(STAGE)
        with closing(Export(path)) as export:
            yield from intake.take(export)
        return Reading(path, intake.preview(path), intake.spool, list(intake.cards))
    except BaseException:
        intake.spool.close()
        raise
