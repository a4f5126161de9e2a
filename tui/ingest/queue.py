"""The exports that wait to be imported, and how far each has come."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Work
from likeness.core.readers.options import ReadOptions
from likeness.core.usecases.importing import ImportPlan, plan_import
from likeness.core.usecases.ingest import IngestReport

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
    plan: ImportPlan | None = None
    report: IngestReport | None = None
    problem: str = ""

    def read(self, dataset: Dataset) -> Work[None]:
        self.release()
        self.plan = yield from plan_import(dataset, self.path, self.options, previewing=True)

    def release(self) -> None:
        """Drop the temporary copy of its messages."""
        if self.plan:
            self.plan.close()
            self.plan = None
