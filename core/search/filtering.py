"""Which passages a search may return."""

from collections.abc import Collection, Mapping

import numpy as np

from likeness.core.base.errors import NotFound
from likeness.core.base.message import PERSONA
from likeness.core.base.text import shorten
from likeness.core.language.tokens import tokens
from likeness.core.privacy.catalog import Catalog
from likeness.core.search.dates import parse_period
from likeness.core.search.layout import Layout, Mask, numbers
from likeness.core.search.results import Filters
from likeness.core.search.traits import UNDATED, label_number

NAMES_IN_A_HINT = 12


def allowed_passages(
    catalog: Catalog, layout: Layout, aliases: Mapping[str, set[str]], filters: Filters, exclude: Collection[str]
) -> Mask | None:
    """None if all are."""
    masks = []
    if filters.speaker:
        masks.append(np.isin(layout.speaker, [label_number(name) for name in _speakers(filters.speaker, aliases)]))
    if filters.role:
        masks.append(layout.is_persona == (filters.role == PERSONA))
    if filters.source:
        masks.append(np.isin(layout.seq, numbers(_source_seqs(catalog, filters.source))))
    if filters.hall:
        masks.append(layout.hall == label_number(filters.hall))
    if filters.since:
        masks.append(layout.time >= parse_period(filters.since).seconds[0])
    if filters.until:
        masks.append((layout.time < parse_period(filters.until).seconds[1]) & (layout.time != UNDATED))
    if exclude:
        masks.append(~np.isin(layout.seq, [message.seq for message in catalog.by_id(exclude).values()]))
    if layout.hidden.any():
        masks.append(~layout.hidden)
    return np.asarray(np.logical_and.reduce(masks)) if masks else None


def _speakers(wanted: str, aliases: Mapping[str, set[str]]) -> list[str]:
    """By a whole name or alias, which speakers who were merged share, or failing that by a part of one."""
    words = tokens(wanted)
    whole = [
        speaker
        for speaker, others in aliases.items()
        if any(name == wanted or (words and tokens(name) == words) for name in (speaker, *others))
    ]
    found = whole or [
        speaker
        for speaker, others in aliases.items()
        if words and any(set(words) <= set(tokens(name)) for name in (speaker, *others))
    ]
    if not found:
        raise NotFound(f"No speaker is called {shorten(wanted, 60)}.", hint=_choose_from(list(aliases)))
    return found


def _source_seqs(catalog: Catalog, label: str) -> str | None:
    labels: list[str] = [source.label for source in catalog.sources()]
    if label not in labels:
        raise NotFound(f"There is no source {shorten(label, 60)}.", hint=_choose_from(labels))
    query = "SELECT group_concat(seq) FROM messages WHERE source IN (SELECT number FROM sources WHERE label = ?)"
    seqs: str | None = catalog.database.execute(query, (label,)).fetchone()[0]
    return seqs


def _choose_from(names: list[str]) -> str:
    if not names:
        return "Import something first, with `likeness ingest`."
    return f"Choose one of: {', '.join(names[:NAMES_IN_A_HINT])}{', …' if len(names) > NAMES_IN_A_HINT else '.'}"
