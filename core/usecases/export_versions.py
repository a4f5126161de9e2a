"""The stored exports: list, verify, compare, copy and withdraw them."""

from dataclasses import dataclass
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work
from likeness.core.export import history, upkeep
from likeness.core.export.history import ExportDiff, ExportRow, Verification
from likeness.core.export.manifest import stored_versions
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.outgoing import OutgoingCatalog
from likeness.core.usecases.leaving import judge_if_possible, prepare_to_leave
from likeness.core.usecases.opening import prepare

__all__ = [
    "ExportDiff",
    "ExportRow",
    "Verification",
    "Withdrawal",
    "apply_withdrawal",
    "check_versions",
    "compare_versions",
    "copy_version",
    "how_to_train",
    "list_versions",
    "plan_withdrawal",
    "verify_version",
]


@dataclass(frozen=True)
class Withdrawal:
    """`copies` are the folders that the version was copied to, which withdrawing does not reach."""

    version: str
    copies: list[str]

    def warnings(self) -> list[str]:
        return [f"A copy may remain in {path}" for path in self.copies]


def list_versions(dataset: Dataset) -> list[ExportRow]:
    """Oldest first."""
    with Catalog(dataset) as catalog:
        return history.list_exports(catalog)


def check_versions(dataset: Dataset) -> Work[str]:
    """Before a listing: only a judged message can show that an export is exposed. Returns any warning."""
    trouble = (yield from judge_if_possible(dataset)) if stored_versions(dataset) else None
    return "Some messages could not be checked for sensitive topics, so an export may hold one." if trouble else ""


def verify_version(subject: Dataset | Path, version: str | None = None) -> Work[Verification]:
    """A stored version, by default the latest; or a copy in a folder."""
    yield Progress("Checking the files")
    return history.verify_copy(subject) if isinstance(subject, Path) else history.verify_export(subject, version)


def compare_versions(dataset: Dataset, before: str, after: str) -> Work[ExportDiff]:
    yield from prepare(dataset)
    yield Progress("Comparing")
    return history.diff_exports(dataset, before, after)


def copy_version(dataset: Dataset, version: str | None, output: Path) -> Work[Path]:
    """Returns the folder's full path."""
    with dataset.writing():
        yield from prepare_to_leave(dataset)
        yield Progress("Copying")
        with OutgoingCatalog(dataset) as catalog:
            return history.copy_export(catalog, version, output.expanduser())


def how_to_train(dataset: Dataset, version: str, copy: Path) -> tuple[str, str]:
    """For a copy in the tuning format: a sentence, and the command that follows it."""
    from likeness.core.export.tuning import next_step

    return next_step(dataset.slug, version, copy)


def plan_withdrawal(dataset: Dataset, version: str) -> Withdrawal:
    if version not in {row.version for row in dataset.manifest().export_history} | stored_versions(dataset).keys():
        history.export_folder(dataset, version)  # Raises, with the reason.
    return Withdrawal(version, upkeep.copies_of(dataset, [version]))


def apply_withdrawal(dataset: Dataset, plan: Withdrawal) -> None:
    """Its files are deleted, and its row stays in the history."""
    upkeep.withdraw(dataset, [plan.version], "at the owner's request")
