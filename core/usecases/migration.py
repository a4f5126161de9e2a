"""Every change of a dataset's format, in order. `dataset.json` records the names of those that it has had."""

from collections.abc import Callable
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.palace import claim_palace
from likeness.core.sources.store import list_sources, read_index, recount, save_index


@dataclass(frozen=True)
class Migration:
    """`apply` runs under the write lock. It can be killed and run again, and leaves a later format as it is."""

    name: str
    apply: Callable[[Dataset], Work[None]]


def _from_persona_knowledge(dataset: Dataset) -> Work[None]:
    """Its vector store is moved aside. The sources stay as they are, since a message's id follows from its words."""
    yield Progress("Upgrading the dataset")
    claim_palace(dataset)
    entries, listed = list_sources(dataset), {entry.filename for entry in read_index(dataset).files}
    if any(entry.filename not in listed for entry in entries):  # An import of its own was interrupted.
        save_index(dataset, [entry if entry.filename in listed else recount(dataset, entry) for entry in entries])


def _to_facts(dataset: Dataset) -> Work[None]:
    from likeness.core.usecases.migration_to_facts import migrate

    return migrate(dataset)


MIGRATIONS = (
    Migration("1-to-2-own-indexes", _from_persona_knowledge),
    Migration("2-to-3-one-store-of-facts", _to_facts),
)


def pending_migrations(dataset: Dataset) -> list[Migration]:
    done = dataset.manifest().migrations
    return [migration for migration in MIGRATIONS if migration.name not in done]


def migrate(dataset: Dataset) -> Work[None]:
    for migration in pending_migrations(dataset):
        yield from migration.apply(dataset)
        with dataset.editing_manifest() as manifest:
            manifest.migrations.append(migration.name)
