"""The sample dataset: a fictional person's chats and notes, put through the real pipeline."""

from importlib import resources
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.files import read_json, write_text
from likeness.core.base.library import create_at, demo_dataset
from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.readers.options import ReadOptions
from likeness.core.usecases.datasets import remove_dataset
from likeness.core.usecases.importing import apply_import, plan_import
from likeness.core.usecases.wiki_build import build_wiki

DATA = Path(str(resources.files("likeness.core.demo"))) / "data"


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
        with (yield from plan_import(dataset, DATA / source, ReadOptions())) as plan:
            yield from apply_import(dataset, plan, settings, read=False)
    if warning := (yield from build_wiki(dataset, settings)).warning:
        raise LikenessError(warning)
    write_text(finished, "")
    return dataset
