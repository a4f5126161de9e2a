"""What the user has rejected in the wiki, kept where every other view of the facts can see it."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged
from likeness.core.base.files import read_json, write_json, write_text
from likeness.core.facts.fact import AddedStatement, Statement, Trace, holder_of
from likeness.core.facts.store import Store, files_stamp
from likeness.core.language.names import name_key


class Verdicts(BaseModel):
    """`keys` are the keyed hashes of rejected lines, by which a relation is known."""

    rejected: list[Trace] = []
    keys: list[str] = []


class Traces:
    """Finds whether a fact is among many, in these words or in others."""

    def __init__(self, traces: Iterable[Trace]) -> None:
        self._by_mark: dict[str, list[Trace]] = defaultdict(list)
        for trace in traces:
            for mark in (trace.id, *trace.spots):
                self._by_mark[mark].append(trace)

    def __bool__(self) -> bool:
        return bool(self._by_mark)

    def __contains__(self, trace: Trace) -> bool:
        return any(trace.is_same(other) for mark in (trace.id, *trace.spots) for other in self._by_mark.get(mark, ()))


def statement_trace(dataset: Dataset, statement: Statement) -> Trace:
    """The same for whichever reader finds this relation in this message, and whatever its ends are renamed to."""
    if isinstance(statement, AddedStatement):
        return Trace(id=f"tie {statement.addition}")
    tie = statement.tie
    return Trace(id=dataset.keyed_hash("tie", statement.message_id, tie.type, name_key(holder_of(tie).name))[:12])


def load_verdicts(dataset: Dataset) -> Verdicts:
    """They are made from the wiki, so a damaged file is written anew at its next change."""
    try:
        return read_json(Store(dataset).folder / "verdicts.json", Verdicts)
    except Damaged:
        return Verdicts()


def save_verdicts(dataset: Dataset, verdicts: Verdicts, stamp: str) -> None:
    if verdicts != load_verdicts(dataset):
        write_json(Store(dataset).folder / "verdicts.json", verdicts)
    write_text(_stamp_path(dataset), stamp)


def wiki_stamp(dataset: Dataset) -> str:
    """Changes when a page does, in whichever editor."""
    return files_stamp(sorted([*dataset.wiki.glob("*.md"), *dataset.wiki.glob("[!.]*/*.md")]))


def are_current(dataset: Dataset) -> bool:
    path = _stamp_path(dataset)
    return path.exists() and path.read_text(encoding="ascii", errors="replace") == wiki_stamp(dataset)


def _stamp_path(dataset: Dataset) -> Path:
    return dataset.palace / "wiki-stamp.txt"
