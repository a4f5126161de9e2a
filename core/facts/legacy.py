"""The facts that persona-knowledge left in `.mempalace/kg-pending.json`."""

import json
from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from likeness.core.base.dataset import Dataset
from likeness.core.base.decoding import decode
from likeness.core.base.files import write_json, write_text
from likeness.core.facts.fact import LEGACY, MENTIONED, PERSONA_MARK, Party, Statement, Tie
from likeness.core.language.names import NOT_NAMES
from likeness.core.language.sentences import sentence_spans
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt
from likeness.core.privacy.erasure import Erasure

LEGACY_TYPES = ("friend_of", "sibling_of", "parent_of", "spouse_of", "partner_of", "colleague_of", "reports_to")
LARGEST_FILE = 200 << 20


class Entry(BaseModel):
    """An entity has a `name`. A relationship leads from the other person to the persona."""

    name: str = ""
    other: str = Field("", alias="from")
    type: str = ""
    timestamp: str | None = None


def pending_path(dataset: Dataset) -> Path:
    return dataset.palace.parent / "kg-pending.json"


def pending_stamp(dataset: Dataset) -> str:
    """Changes when the file does; empty if there is none."""
    path = pending_path(dataset)
    return str(path.stat().st_size) if path.is_file() else ""


def pending_entries(dataset: Dataset) -> list[object] | None:
    """None if the file cannot be read."""
    path = pending_path(dataset)
    if not path.is_file():
        return []
    try:
        found = json.loads(decode(path.read_bytes())) if path.stat().st_size <= LARGEST_FILE else None
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, list) else None


def legacy_statements(catalog: Catalog) -> list[Statement]:
    """Each is cited by a message of the persona's that holds the name. An entry that no message bears out is left."""
    wanted: dict[str, dict[tuple[Cleared, str], str | None]] = defaultdict(dict)
    for entry in filter(None, map(_entry, pending_entries(catalog.dataset) or [])):
        name = catalog.gate.clear((entry.other or entry.name).strip()[:80])
        if "[" not in name and (telling := _bare_words(name) - NOT_NAMES):
            wanted[min(telling)].setdefault(
                (name, entry.type if entry.type in LEGACY_TYPES else MENTIONED), entry.timestamp
            )
    best: dict[tuple[Cleared, str], Statement] = {}
    for message in catalog.messages(role="assistant") if wanted else ():
        for word in _bare_words(message.content) & wanted.keys():
            for key, timestamp in wanted[word].items():
                is_exact = bool(timestamp) and (message.timestamp or "")[:16] == str(timestamp)[:16]
                if (is_exact or key not in best) and (statement := _statement(message, *key, is_exact=is_exact)):
                    best[key] = statement
    return list(best.values())


def scrub_pending(dataset: Dataset, erasure: Erasure) -> None:
    path, entries = pending_path(dataset), pending_entries(dataset)
    if entries is None:
        if erasure.found_in(text := decode(path.read_bytes())):
            write_text(path, erasure.blot(text))
    elif len(kept := [entry for entry in entries if not erasure.found_in(_text(entry))]) < len(entries):
        write_json(path, kept)


def _text(entry: object) -> str:
    return json.dumps(list(entry.values()) if isinstance(entry, dict) else entry, ensure_ascii=False)


def _entry(value: object) -> Entry | None:
    try:
        return Entry.model_validate(value)
    except ValidationError:
        return None


def _statement(message: ClearedMessage, name: Cleared, relation: str, *, is_exact: bool) -> Statement | None:
    naming = Erasure(texts=(name,))
    sentences = (excerpt(message.content, *span) for span in sentence_spans(message.content))
    if not (sentence := next(filter(naming.found_in, sentences), None)):
        return None
    ends = [Party(name=name), Party(name=PERSONA_MARK)]
    is_child = relation == "parent_of" and not _bare_words(sentence).isdisjoint({"son", "daughter"})
    if is_child or relation in ("reports_to", MENTIONED):  # The file leads to the persona, whoever is boss or child.
        ends.reverse()
    return Statement(
        message_id=message.id,
        speaker=PERSONA_MARK,
        quote=sentence,
        timestamp=message.timestamp,
        author=LEGACY,
        tie=Tie(subject=ends[0], type=relation, object=ends[1]),
        confidence=0.7 if is_exact else 0.5,
    )


def _bare_words(text: str) -> set[str]:
    return {word.removesuffix("'s") for word in words(text)}
