"""What the judge and the models have found. The judge's flags lie in the catalog, and can be made again for free."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import BaseModel

from likeness.core.base.database import transaction
from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import digest_of, save_listed
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.palace import read_state, write_state
from likeness.core.privacy.paragraphs import by_paragraph
from likeness.core.privacy.topics import JUDGE_VERSION, TopicFlag

if TYPE_CHECKING:
    from likeness.core.privacy.catalog import Catalog

UNSETTLED = "new topic flags"
"""In the catalog's state: there are flags that a decision on a topic or a person has yet to reach."""


class ModelVerdicts(BaseModel):
    """They were paid for. `overruled` has the messages on which the judge has no say, each with a hash of its text."""

    flags: dict[str, list[TopicFlag]] = {}
    overruled: dict[str, str] = {}


def count_unjudged(catalog: "Catalog") -> int:
    waiting = "unjudged" if _is_same_judge(catalog.database) else "messages WHERE content IS NOT NULL"
    return int(catalog.database.execute(f"SELECT count(*) FROM {waiting}").fetchone()[0])


def unjudged(catalog: "Catalog", among: Iterable[int] | None = None) -> list[int]:
    """The `seq` of each message that is new or has changed since it was judged, in order."""
    waiting = "unjudged WHERE 1" if _is_same_judge(catalog.database) else "messages WHERE content IS NOT NULL"
    clause, given = ("", []) if among is None else ("AND seq IN (SELECT value FROM json_each(?))", [_listed(among)])
    return [seq for (seq,) in catalog.database.execute(f"SELECT seq FROM {waiting} {clause} ORDER BY seq", given)]


def unjudged_in_runs(catalog: "Catalog") -> list[int]:
    """All of them, a conversation at a time and in its order. The conversation that was last written in comes last."""
    waiting = "seq IN unjudged" if _is_same_judge(catalog.database) else "content IS NOT NULL"
    order = "max(time) OVER (PARTITION BY conversation), conversation, time, seq"
    return [seq for (seq,) in catalog.database.execute(f"SELECT seq FROM messages WHERE {waiting} ORDER BY {order}")]


def record_judged(catalog: "Catalog", judged: Iterable[ClearedMessage], flags: Iterable[TopicFlag]) -> None:
    """The flags replace the judge's earlier ones on these messages, and join those on any other. Needs no lock.

    A message that has changed since it was read stays unjudged.
    """
    database, flags = catalog.database, _as_stored(catalog, flags)
    read = [(message.seq, message.id, message.content) for message in judged]
    unchanged = "seq = (SELECT seq FROM messages WHERE seq = ? AND id = ? AND content = ?)"
    with transaction(database):
        if not _is_same_judge(database):
            database.execute("INSERT OR IGNORE INTO unjudged SELECT seq FROM messages WHERE content IS NOT NULL")
            write_state(database, "judge", str(JUDGE_VERSION))
        database.executemany(f"DELETE FROM topic_flags WHERE {unchanged}", read)
        database.executemany(f"DELETE FROM unjudged WHERE {unchanged}", read)
        database.executemany(
            "INSERT INTO topic_flags SELECT seq, ?, ?, ?, ? FROM messages WHERE id = ? "
            "ON CONFLICT DO UPDATE SET confidence = max(confidence, excluded.confidence)",
            [(f.topic, f.about, float(f.confidence), f.paragraph, f.message_id) for f in flags],
        )
        if flags:
            write_state(database, UNSETTLED, "yes")
    catalog.reread_topics()


def judges_flags(database: sqlite3.Connection) -> Iterator[TopicFlag]:
    query = "SELECT id, topic, about, confidence, paragraph FROM topic_flags CROSS JOIN messages USING (seq)"
    for message_id, topic, about, confidence, paragraph in database.execute(query):
        yield TopicFlag(message_id, topic, about, confidence, paragraph=paragraph)


def record_reading(catalog: "Catalog", read: Iterable[ClearedMessage], flags: Iterable[TopicFlag]) -> None:
    """`read` are the messages that a strong model saw whole: its flags take the place of the judge's pending ones.

    Flags on any other message are added. It takes the write lock, and writes nothing if nothing is new.
    """
    dataset, texts = catalog.dataset, {message.id: message.content for message in read}
    with dataset.writing():
        before = load_verdicts(dataset)
        raised = {message_id: own for message_id, own in before.flags.items() if message_id not in texts}
        for flag in _as_stored(catalog, flags):
            others = raised.get(flag.message_id, [])
            if all((other.topic, other.paragraph) != (flag.topic, flag.paragraph) for other in others):
                raised[flag.message_id] = [*others, flag]
        doubted = catalog.database.execute(
            "SELECT id FROM messages WHERE id IN (SELECT value FROM json_each(?)) "
            "AND (? OR seq IN (SELECT seq FROM topic_flags) OR seq IN unjudged)",
            (_listed(texts), not _is_same_judge(catalog.database)),
        )
        overruled = {message_id: wording(dataset, texts[message_id]) for (message_id,) in doubted}
        after = ModelVerdicts(flags=raised, overruled=before.overruled | overruled)
        if after != before:
            write_state(catalog.database, UNSETTLED, "yes")
            save_verdicts(dataset, after)
    catalog.reread_topics()


def flags_stamp(catalog: "Catalog") -> str:
    """Changes when a flag or a decision on one does."""
    dataset = catalog.dataset
    judged = catalog.database.execute("SELECT count(*), total(seq * confidence) FROM topic_flags").fetchone()
    files = (digest_of(dataset, path) for path in (verdicts_path(dataset), dataset.review / "decisions.json"))
    return " ".join([*map(str, judged), *files])


def wording(dataset: Dataset, text: str) -> str:
    return dataset.keyed_hash("wording", text)[:8]


def verdicts_path(dataset: Dataset) -> Path:
    return dataset.review / "model-topics.json"


def load_verdicts(dataset: Dataset) -> ModelVerdicts:
    return read_json(verdicts_path(dataset), ModelVerdicts)


def save_verdicts(dataset: Dataset, verdicts: ModelVerdicts) -> None:
    """Sorted, so that the order of a model's replies does not show."""
    flags, overruled = dict(sorted(verdicts.flags.items())), dict(sorted(verdicts.overruled.items()))
    save_listed(dataset, verdicts_path(dataset), ModelVerdicts(flags=flags, overruled=overruled))


def _as_stored(catalog: "Catalog", flags: Iterable[TopicFlag]) -> list[TopicFlag]:
    by_message = defaultdict[str, list[TopicFlag]](list)
    for flag in flags:
        by_message[flag.message_id].append(flag)
    messages = catalog.by_id(by_message).values()
    return [flag for message in messages for flag in by_paragraph(catalog.dataset, message, by_message[message.id])]


def _is_same_judge(database: sqlite3.Connection) -> bool:
    return read_state(database, "judge") == str(JUDGE_VERSION)


def _listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))
