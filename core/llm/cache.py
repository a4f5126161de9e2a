"""Replies that were paid for, under a keyed hash of the model and the prompt. No prompt is stored."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path
from typing import TypeVar

from likeness.core.base.database import connect, delete_database, is_damage, shred_free_space, transaction
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Damaged, Problem
from likeness.core.base.files import read_json
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.llm.delegation import (
    GUIDE_NAME,
    PROMPT_SUFFIX,
    Errand,
    PromptFile,
    agent_folder,
    must_go,
    scrub_folder,
)
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import ANY_COMMAND, DerivedStore
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.privacy.past_erasures import LABEL_SIZE, MESSAGE_ID, erasures_applied, load_erasures, recognise

Result = TypeVar("Result")

FILE_NAME = "replies.sqlite"
AROUND_A_MASK = 24
TABLE = """
    CREATE TABLE IF NOT EXISTS replies (
        key TEXT NOT NULL, shape TEXT NOT NULL, message_ids TEXT NOT NULL, reply TEXT NOT NULL,
        PRIMARY KEY (key, shape)
    )
"""
_ONE_THREAD = threading.RLock()
"""SQLite does not wait for another connection that is making the file or folding its journal in."""


class ReplyCache:
    """Any thread may use it, and it needs no dataset lock: a chat goes on while an import runs.

    `shape` tells apart the schemas that one prompt was asked with. Without a dataset nothing is kept.
    """

    def __init__(self, dataset: Dataset | None, model: str) -> None:
        self._dataset = dataset
        self._model = model

    def key(self, prompt: Prompt) -> str:
        asked = json.dumps([self._model, prompt.as_chat(), float(prompt.temperature)])
        return self._dataset.keyed_hash("prompt", asked) if self._dataset else asked

    def keys(self) -> set[str]:
        return self._read(lambda database: {key for (key,) in database.execute("SELECT key FROM replies")}, set())

    def get(self, key: str, shape: str) -> str | None:
        query = "SELECT reply FROM replies WHERE key = ? AND shape = ?"
        row = self._read(lambda database: database.execute(query, (key, shape)).fetchone(), None)
        return str(row[0]) if row else None

    def scrubs(self) -> int:
        """How often the cache was scrubbed. Read it before a call, and hand it to `put`."""
        return _using(self._dataset, _scrubs) if self._dataset else 0

    def put(self, key: str, shape: str, prompt: Prompt, reply: str, scrubs: int) -> None:
        """A reply that was on its way during a scrub may rest on what was erased, so it is not kept."""

        def insert(database: sqlite3.Connection) -> None:
            with transaction(database):
                if _scrubs(database) == scrubs:
                    row = (key, shape, " ".join(prompt.message_ids), reply)
                    database.execute("INSERT OR REPLACE INTO replies VALUES (?, ?, ?, ?)", row)

        if self._dataset:
            _using(self._dataset, insert)

    def drop(self, key: str) -> None:
        self._read(lambda database: database.execute("DELETE FROM replies WHERE key = ?", (key,)).rowcount, 0)

    def _read(self, query: Callable[[sqlite3.Connection], Result], empty: Result) -> Result:
        return _using(self._dataset, query) if self._dataset and (self._dataset.cache / FILE_NAME).exists() else empty


class CacheStore(DerivedStore):
    """The replies, and the prompts that wait for the user's agent. Nothing here can be made again for free."""

    name = "model cache"

    def files(self, dataset: Dataset) -> Iterable[Path]:
        return agent_folder(dataset).glob("*")

    def is_current(self, catalog: Catalog) -> bool:
        path = catalog.dataset.cache / FILE_NAME
        if not path.exists():
            return True
        try:
            with closing(connect(path)) as database:
                return bool(database.execute("PRAGMA application_id").fetchone()[0] == erasures_applied(catalog))
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            return False

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        """An older copy is scrubbed of all that was ever erased."""
        _remove_unmasked_prompts(catalog, changed)
        if self.is_current(catalog):
            return
        yield Progress("Scrubbing the model's replies")
        dataset, past = catalog.dataset, load_erasures(catalog.dataset)
        rows = _using(dataset, lambda database: database.execute("SELECT message_ids, reply FROM replies").fetchall())
        labels = past.gone | past.masked
        ids = frozenset(id_ for ids, _ in rows for id_ in ids.split() if id_[:LABEL_SIZE] in labels)
        _delete_replies(catalog, Erasure(ids) | recognise(catalog, "\n".join(reply for _, reply in rows)))

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool = True) -> Work[None]:
        """Whatever came from the erased messages, or holds their text."""
        if erasure and catalog.dataset.cache.is_dir():
            yield Progress("Scrubbing the model's replies")
            _delete_replies(catalog, erasure)
            scrub_folder(catalog.dataset, erasure)

    def forget_again(self, catalog: Catalog, erasure: Erasure) -> Work[None]:
        """A prompt that was made from no erased message is new, and has the word from its instructions."""
        yield Progress("Scrubbing the agent's prompts")
        masked = load_erasures(catalog.dataset).masked
        for path in filter(Path.is_file, list(self.files(catalog.dataset))):
            text = path.read_text(encoding="utf-8", errors="replace")
            is_old = not path.name.endswith(PROMPT_SUFFIX) or any(
                id_[:LABEL_SIZE] in masked for id_ in MESSAGE_ID.findall(text)
            )
            if path.name != GUIDE_NAME and (erasure.names_message(text) or (is_old and erasure.found_in(text))):
                path.unlink()

    def check(self, catalog: Catalog) -> list[Problem]:
        if self.is_current(catalog):
            return []
        return [Problem("The cache of model replies is damaged, or older than the rest of the dataset.", ANY_COMMAND)]


def _remove_unmasked_prompts(catalog: Catalog, changed: Sequence[Path]) -> None:
    """A masked word can be too short to be known by itself. A prompt with the words around it, and no mask, has it."""
    prompts = [path for path in changed if path.name.endswith(PROMPT_SUFFIX)]
    masked = load_erasures(catalog.dataset).masked if prompts else set()
    for path in prompts if masked else ():
        with suppress(Damaged):
            asked = read_json(path, PromptFile)
            text = one_line(" ".join(message.get("content", "") for message in asked.messages))
            messages = catalog.by_id(id_ for id_ in asked.message_ids if id_[:LABEL_SIZE] in masked)
            if any(_lacks_a_mask(text, one_line(message.content)) for message in messages.values()):
                Errand(catalog.dataset, path.name.removesuffix(PROMPT_SUFFIX)).close()


def _lacks_a_mask(text: str, content: str) -> bool:
    for mask, (earlier, later) in zip(PLACEHOLDER.findall(content), pairwise(PLACEHOLDER.split(content)), strict=True):
        before, after = earlier[-AROUND_A_MASK:], later[:AROUND_A_MASK]
        if before in text and after in text and before + mask + after not in text:
            return True
    return False


def _delete_replies(catalog: Catalog, erasure: Erasure) -> None:
    def delete(database: sqlite3.Connection) -> None:
        with transaction(database):
            rows = database.execute("SELECT rowid, message_ids, reply FROM replies")
            doomed = [(row,) for row, ids, reply in rows if must_go(erasure, ids.split(), reply)]
            database.executemany("DELETE FROM replies WHERE rowid = ?", doomed)
            database.execute(f"PRAGMA user_version = {_scrubs(database) + 1}")
        shred_free_space(database)
        _note_erasures(database, erasures_applied(catalog))

    _using(catalog.dataset, delete)


def _note_erasures(database: sqlite3.Connection, count: int) -> None:
    """How many the file has been scrubbed of, in a field of its header that is free for any use."""
    database.execute(f"PRAGMA application_id = {count}")


def _scrubs(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _using(dataset: Dataset, step: Callable[[sqlite3.Connection], Result]) -> Result:
    """A damaged cache is started afresh: it can be neither trusted nor scrubbed."""
    path = dataset.cache / FILE_NAME

    def attempt() -> Result:
        with closing(connect(path)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                _note_erasures(database, load_erasures(dataset).count)
                database.execute(TABLE)
            return step(database)

    with _ONE_THREAD:
        try:
            return attempt()
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
        delete_database(path)
        return attempt()
