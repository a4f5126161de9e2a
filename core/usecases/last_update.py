"""How things stood when the stores were last updated. If this is lost, the next update merely looks at everything."""

import hashlib
import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import file_digest, read_json_or_none, write_json
from likeness.core.privacy.catalog import Bookmark


class LastUpdate(BaseModel):
    """`files` maps a hash of a file's status to one of its name and contents.

    The first saves reading the file. The second holds for a copy of the dataset too.
    """

    bookmark: Bookmark = Bookmark()
    files: dict[str, str] = {}

    def survey(self, dataset: Dataset, paths: Iterable[Path]) -> dict[Path, tuple[str, str]]:
        """The two hashes of each of these that is a file."""
        found = {}
        for path in paths:
            with suppress(OSError):  # Not there, or no longer.
                if stat.S_ISREG((status := path.stat()).st_mode):
                    numbers = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
                    key = hashlib.sha256(b"%d %d %d %d " % numbers + os.fsencode(path)).hexdigest()[:16]
                    found[path] = key, self.files.get(key) or _contents(dataset, path)
        return found

    def changed(self, dataset: Dataset, paths: Iterable[Path]) -> list[Path]:
        known = set(self.files.values())
        return [path for path, (_, contents) in self.survey(dataset, paths).items() if contents not in known]

    def has_the_same_files(self, other: "LastUpdate") -> bool:
        return set(self.files.values()) == set(other.files.values())


def load_last_update(dataset: Dataset) -> LastUpdate:
    return read_json_or_none(_path(dataset), LastUpdate) or LastUpdate()


def save_last_update(dataset: Dataset, last: LastUpdate) -> None:
    write_json(_path(dataset), last)


def forget_last_update(dataset: Dataset) -> None:
    _path(dataset).unlink(missing_ok=True)


def _path(dataset: Dataset) -> Path:
    return dataset.palace / "last-update.json"


def _contents(dataset: Dataset, path: Path) -> str:
    return dataset.keyed_hash(path.relative_to(dataset.path).as_posix(), file_digest(path))[:16]
