"""What every store that is made from the catalog does. `usecases/stores.py` lists them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Work
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.erasure import Erasure

REINDEX = "Run `likeness reindex`."
ANY_COMMAND = "Any other command mends it: try `likeness stats`."


class Loss(NamedTuple):
    """One line of the preview of an erasure, under the heading `kind`."""

    kind: Literal["claims", "user_lines", "user_pairs", "own_facts", "renamed", "facts", "exports", "sites"]
    text: str


class DerivedStore(ABC):
    """What writes runs under the write lock, and can be killed at any point and run again.

    `files` and `is_current` are asked before every command, so they import nothing heavy.
    """

    name: str

    def files(self, dataset: Dataset) -> Iterable[Path]:
        """Those that hold text. Any change to one calls for an update, and for a search for what was erased."""
        return ()

    def is_current(self, catalog: Catalog) -> bool:
        """As far as neither `files` nor the catalog's bookmark shows it."""
        return True

    @abstractmethod
    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        """Follow the catalog, and recover from a file that was lost, cut or rolled back. Quick if there is no need.

        `changed` are those of its `files` that anyone has written since the last update.
        """

    def reset(self, dataset: Dataset) -> None:
        """Throw away what the next update makes again for free."""
        return

    def affected(self, catalog: Catalog, erasure: Erasure) -> Iterable[Loss]:
        """Asked before the catalog changes."""
        return ()

    @abstractmethod
    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        """After the catalog has changed, and before `update`: leave no byte of it.

        With `keep_user_lines`, what the user wrote stays, with the erased words blotted out.
        """

    def forget_again(self, catalog: Catalog, erasure: Erasure) -> Work[None]:
        """It was erased before, and has come back in one of this store's `files`."""
        return self.forget(catalog, erasure, keep_user_lines=True)

    @abstractmethod
    def check(self, catalog: Catalog) -> list[Problem]:
        """Changes nothing."""
