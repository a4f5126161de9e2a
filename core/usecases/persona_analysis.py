"""How a person writes, what about, and what they value."""

from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.progress import Work
from likeness.core.persona import layout
from likeness.core.persona.analysis import Analysis, analyze
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.usecases.leaving import judge_if_possible

__all__ = ["Analysis", "analysis_in_kit", "analyze_persona"]


def analyze_persona(dataset: Dataset) -> Work[Analysis]:
    yield from judge_if_possible(dataset)
    with ScreenedCatalog(dataset, hides_pending=True) as catalog:
        return (yield from analyze(catalog))


def analysis_in_kit(folder: Path) -> Analysis | None:
    """None if the folder is no kit."""
    folder = folder.expanduser()
    return read_json(folder / layout.ANALYSIS, Analysis) if layout.is_kit(folder) else None
