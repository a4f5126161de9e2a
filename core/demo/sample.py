"""The sample dataset: a fictional person's chats and notes, put through the real pipeline."""

from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json, write_text
from likeness.core.base.library import create_at, demo_dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.reading import read_export
from likeness.core.usecases.datasets import remove_dataset
from likeness.core.usecases.ingest import ingest, suggest_persona
from likeness.core.wiki.build.builder import build_wiki

DATA = Path(__file__).parent / "data"


class Persona(BaseModel):
    name: str
    sources: list[str]


def build_demo(settings: Settings, *, reset: bool = False) -> Work[Dataset]:
    """It never calls a language model. What the user did to an earlier copy stays, unless `reset`."""
    dataset, persona = demo_dataset(), read_json(DATA / "persona.json", Persona)
    finished = dataset.path / ".demo-is-whole"
    if reset and dataset.manifest_path.exists():
        remove_dataset(dataset)
    if finished.exists():
        return dataset
    if not dataset.manifest_path.exists():
        create_at(dataset.path, persona.name)
    for source in persona.sources:
        with (yield from read_export(DATA / source, ReadOptions())) as reading:
            yield from ingest(dataset, reading, suggest_persona(dataset, reading))
    yield from build_wiki(dataset, settings)
    write_text(finished, "")
    return dataset
