"""How a person writes, what about, and what they value."""

from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.progress import Work
from likeness.core.persona import layout
from likeness.core.persona.analysis import Analysis, analyze
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.usecases.leaving import prepare_to_leave

__all__ = ["Analysis", "analysis_in_kit", "analyze_persona"]


def analyze_persona(dataset: Dataset) -> Work[Analysis]:
    yield from prepare_to_leave(dataset)
    with OutgoingCatalog(dataset) as catalog:
        return (yield from analyze(catalog))


def analysis_in_kit(folder: Path) -> Analysis | None:
    """None if the folder is no kit."""
    folder = folder.expanduser()
    return read_json(folder / layout.ANALYSIS, Analysis) if layout.is_kit(folder) else None
