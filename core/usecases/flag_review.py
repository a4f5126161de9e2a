"""Look at what was flagged as private. This shows the text unmasked, for its owner to decide on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.message import Message
from likeness.core.privacy import review
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import CONTENT, Decisions, State, load_decisions
from likeness.core.privacy.findings import Finding, Kind
from likeness.core.privacy.review import FlagFilter, FlagGroup, Occurrence

__all__ = [
    "CONTENT",
    "Decisions",
    "FlagFilter",
    "FlagGroup",
    "FlagPlaces",
    "Occurrence",
    "State",
    "count_pending",
    "flagged_kinds",
    "flagged_texts",
    "list_flags",
    "list_rules",
    "places_of",
    "scan_file",
]

MESSAGES_AROUND = 4


@dataclass(frozen=True)
class FlagPlaces:
    """Every place of one value, and the conversation around one of them, in order, by `seq`."""

    places: list[Occurrence]
    conversation: dict[int, Message]


def list_flags(dataset: Dataset, wanted: FlagFilter, *, each: bool = False) -> list[FlagGroup]:
    """One group for each value, or with `each`, for each place."""
    with Catalog(dataset) as catalog:
        groups = review.flag_groups(catalog, wanted)
        if not each:
            return groups
        places = (flag for group in groups for flag in review.occurrences(catalog, group.first.value, wanted))
        return [FlagGroup(flag, 1, (flag.state,)) for flag in places]


def flagged_texts(dataset: Dataset, flags: Iterable[Occurrence]) -> dict[Occurrence, str]:
    """They are read from the sources, so ask only for those that are shown."""
    with Catalog(dataset) as catalog:
        return review.flagged_texts(catalog, flags)


def places_of(dataset: Dataset, value: str, wanted: FlagFilter, shown: int) -> FlagPlaces:
    """Whatever their state. `shown` is the position of the place whose conversation is read."""
    with Catalog(dataset) as catalog:
        if not (places := review.occurrences(catalog, value, replace(wanted, state=None))):
            return FlagPlaces([], {})
        seq = places[min(shown, len(places) - 1)].seq
        return FlagPlaces(places, review.conversation_around(catalog, seq, MESSAGES_AROUND))


def flagged_kinds(dataset: Dataset) -> list[Kind]:
    with Catalog(dataset) as catalog:
        return sorted({kind for kind, _ in catalog.flag_counts()})


def count_pending(dataset: Dataset) -> int:
    with Catalog(dataset) as catalog:
        return catalog.pending_flags()


def list_rules(dataset: Dataset) -> Decisions:
    return load_decisions(dataset)


def scan_file(path: Path) -> Iterator[tuple[int, list[Finding]]]:
    """What would be flagged in JSON Lines of messages, by line number. It needs no dataset, and stores nothing."""
    from likeness.core.privacy.detection.lines import scan_lines

    return scan_lines(path)
