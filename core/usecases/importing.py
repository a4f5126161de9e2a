"""Read an export, see what it holds, and import it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.readers.errors import UnknownPersona
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.preview import Preview
from likeness.core.readers.reading import Reading, read_export

if TYPE_CHECKING:
    from likeness.core.usecases.ingest import IngestReport
    from likeness.core.usecases.known_chats import Update


@dataclass
class ImportPlan:
    """An export that has been read, with the choices so far. Close it to drop the temporary copy of its messages.

    `leave_out` holds ids of conversations. `persona_problem` says why `persona` is empty. In a preview, `updates`
    are the dataset's sources of which this is another export.
    """

    reading: Reading
    persona: frozenset[str] = frozenset()
    leave_out: frozenset[str] = frozenset()
    persona_problem: str = ""
    updates: "list[Update]" = field(default_factory=list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.reading.close()

    @property
    def preview(self) -> Preview:
        return self.reading.preview

    def samples_of(self, speakers: frozenset[str]) -> list[Message]:
        """A few lines that would count as the persona's, if these were it."""
        return self.reading.samples_of(speakers)

    def messages(self) -> Iterator[Message]:
        """As they were written: nothing is masked."""
        return self.reading.messages(self.persona, self.leave_out)


def plan_import(
    dataset: Dataset | None,
    path: Path,
    options: ReadOptions,
    persona_names: Sequence[str] = (),
    leave_out: Sequence[str] = (),
    *,
    previewing: bool = False,
) -> Work[ImportPlan]:
    """Stores nothing. `dataset` remembers who the persona was before; `leave_out` holds ids or titles of chats.

    A preview is how one learns the speakers' names, so when `previewing`, the persona may stay unknown.
    """
    if dataset:
        from likeness.core.usecases.opening import prepare_to_import

        yield from prepare_to_import(dataset)
    plan = ImportPlan((yield from read_export(path.expanduser(), options)))
    try:
        plan.leave_out = plan.preview.conversation_ids(leave_out)
        try:
            plan.persona = _persona(dataset, plan.reading, persona_names)
        except UnknownPersona as error:
            if persona_names or not previewing:
                raise
            plan.persona_problem = str(error)
        if previewing:
            plan.preview.persona_samples = plan.samples_of(plan.persona)
        if dataset and previewing:
            plan.updates = yield from _updates(dataset, plan)
    except BaseException:
        plan.close()
        raise
    return plan


def rehearse_import(dataset: Dataset, plan: ImportPlan) -> Work["IngestReport"]:
    """Count what the import would add, and store nothing."""
    from likeness.core.usecases.ingest import rehearse

    if plan.persona_problem:
        plan.preview.warnings.append(plan.persona_problem)
    return rehearse(dataset, plan.reading, plan.persona, plan.leave_out)


def apply_import(dataset: Dataset, plan: ImportPlan, settings: Settings, *, read: bool = True) -> Work["IngestReport"]:
    """With `read`, the facts of a small import are read too. Vectors can take long, so `embed_messages` follows."""
    from likeness.core.usecases.ingest import ingest, read_new

    report = yield from ingest(dataset, plan.reading, plan.persona, plan.leave_out)
    if read and (warning := (yield from read_new(dataset, settings, report))):
        report.warnings.append(warning)
    return report


def _updates(dataset: Dataset, plan: ImportPlan) -> "Work[list[Update]]":
    from likeness.core.privacy.catalog import Catalog
    from likeness.core.usecases.ingest import foresee_mending
    from likeness.core.usecases.known_chats import recognise

    with Catalog(dataset) as catalog:
        known = yield from recognise(catalog, plan.reading, plan.leave_out)
        yield from foresee_mending(catalog, plan.reading, known, plan.leave_out)
    return known.updates


def _persona(dataset: Dataset | None, reading: Reading, names: Sequence[str]) -> frozenset[str]:
    if dataset is None:
        return reading.choose_persona(names)
    from likeness.core.usecases.ingest import suggest_persona

    return suggest_persona(dataset, reading, names)
