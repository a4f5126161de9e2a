"""The exports that wait to be imported, and how far each has come."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.readers.errors import UnknownPersona
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import Reading, read_export
from likeness.core.usecases.ingest import IngestReport, suggest_persona

Step = Literal["waiting", "reading", "ready", "importing", "paused", "failed", "done"]
SIGNS: dict[Step, str] = {
    "waiting": "·",
    "reading": "…",
    "ready": "?",
    "importing": "…",
    "paused": "‖",
    "failed": "✗",
    "done": "✓",
}


@dataclass(eq=False)
class Item:
    path: Path
    options: ReadOptions = field(default_factory=ReadOptions)
    step: Step = "waiting"
    reading: Reading | None = None
    persona: frozenset[str] = frozenset()
    leave_out: frozenset[str] = frozenset()
    report: IngestReport | None = None
    problem: str = ""

    def read(self, dataset: Dataset) -> Work[None]:
        self.release()
        self.reading = yield from read_export(self.path, self.options)
        with suppress(UnknownPersona):
            self.persona = suggest_persona(dataset, self.reading)

    def release(self) -> None:
        """Drop the temporary copy of its messages."""
        if self.reading:
            self.reading.close()
            self.reading = None
