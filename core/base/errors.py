"""Failures that a user can act on. Each front end decides how to show them."""

from dataclasses import dataclass


class LikenessError(Exception):
    """One clear sentence, and a hint that names the next step."""

    def __init__(self, message: str, *, hint: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message} {self.hint}".strip()


class BadInput(LikenessError):
    """A name, option or file that the user gave cannot be used."""


class NotFound(LikenessError):
    """There is no such dataset, file, page, entity or version."""


class Damaged(LikenessError):
    """Something that Likeness stored cannot be read."""


class Busy(LikenessError):
    """Another process is writing to the dataset."""


class ReadOnly(Busy):
    """The dataset cannot be written to. What would be left to another writer is left undone here too."""


class NeedsConsent(LikenessError):
    """The step destroys something or leaves the machine, and the user has not agreed."""


def explain(error: BaseException) -> str:
    """Describe any failure without repeating text that may be someone's message."""
    if isinstance(error, LikenessError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        place = f" ({error.filename})" if error.filename else ""
        return f"{error.strerror}{place}. Check the path, its permissions and the free space, then try again."
    if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
        return "The disk is full. Free some space, then run the same step again."
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_IOERR"):
        file = getattr(error, "__notes__", ["a database of the dataset, in .mempalace/ or cache/"])[0]
        advice = "Check the free space, your quota and any limit on a file's size, then run the same step again."
        return f"The disk refused to read or write {file}. {advice}"
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN")):
        return "A file of the dataset cannot be written. Check its permissions, or work on a copy of the folder."
    return f"Likeness hit an unexpected {type(error).__name__}. Run `likeness doctor` to check the dataset."


@dataclass(frozen=True)
class Problem:
    """Something that `doctor` found. A `harmless` one is worth knowing, but the dataset is consistent."""

    what: str
    remedy: str
    harmless: bool = False
