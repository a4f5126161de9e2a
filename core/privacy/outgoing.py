"""The catalog as others see it. A plain `Catalog` is the owner's view, and shows what is withheld too."""

from collections.abc import Callable

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import LikenessError
from likeness.core.base.text import counted
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.topic_records import count_unjudged
from likeness.core.privacy.topic_standing import Flagged


class Unjudged(LikenessError):
    """Some messages have not been looked at for sensitive topics, so nothing may leave."""


class ScreenedCatalog(Catalog):
    """Without the messages in `hidden`, and without any that is imported while it is open. Counts include them."""

    def __init__(self, dataset: Dataset, hides: Callable[[Flagged], bool]) -> None:
        super().__init__(dataset)
        last = self.bookmark().seq
        self.unjudged = count_unjudged(self)  # Before the flags are read, since the judge may be at work.
        self.hidden = {id_: own for id_, own in self.topics.withheld.items() if hides(own)}
        seqs = {own.seq for own in self.hidden.values()}
        self.database.create_function("is_shown", 1, lambda seq: seq <= last and seq not in seqs, deterministic=True)
        self._visible += " AND is_shown(seq)"


class OutgoingCatalog(ScreenedCatalog):
    """For whatever leaves: an export, a site, an agent. It hides every pending and redacted message."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset, lambda _: True)
        if self.unjudged and not self.topics.decisions.lets_unjudged_leave:
            self.close()
            raise Unjudged(
                f"{counted(self.unjudged, 'message')} must be checked for sensitive topics before anything leaves.",
                hint="Run `likeness embed`, and try again.",
            )


def without_redacted(dataset: Dataset) -> ScreenedCatalog:
    """For a hosted model that the user has agreed to send the pending messages to."""
    return ScreenedCatalog(dataset, lambda own: own.state != "pending")
