"""One long session with Codex, packed, and one with OpenCode 2."""

import json
import random
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from exports.telegram_json import PROSE

from likeness.core.readers.packed import zstd


def turns(messages: int) -> Iterator[tuple[int, str, str]]:
    rng, vocabulary = random.Random(0), PROSE.split()
    for number in range(messages):
        role = "assistant" if number % 2 else "user"
        yield 1_700_000_000 + 20 * number, role, " ".join(rng.choices(vocabulary, k=rng.randrange(5, 60)))


def rollout(messages: int) -> Iterator[str]:
    yield json.dumps({"type": "session_meta", "payload": {"id": "long"}}) + "\n"
    for moment, role, text in turns(messages):
        when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(moment))
        for kind, payload in (
            ("response_item", {"type": "message", "role": role, "content": [{"text": text}]}),
            ("event_msg", {"type": "user_message" if role == "user" else "agent_message", "message": text}),
        ):
            yield json.dumps({"timestamp": when, "type": kind, "payload": payload}) + "\n"


def write_packed_rollout(folder: Path, messages: int) -> Path:
    with zstd.open(path := folder / "rollout.jsonl.zst", "wt", encoding="utf-8") as file:
        file.writelines(rollout(messages))
    return path


def write_opencode(folder: Path, messages: int) -> Path:
    def rows() -> Iterator[tuple[str, int, str]]:
        for moment, role, text in turns(messages):
            said = {"text": text} if role == "user" else {"content": [{"type": "text", "text": text}]}
            yield role, moment, json.dumps({"time": {"created": moment * 1000}, **said})

    with closing(sqlite3.connect(path := folder / "opencode.db")) as database, database:
        database.executescript(
            "CREATE TABLE session_v2 (id, title, parent_id); INSERT INTO session_v2 VALUES ('ses_1', 'Maps', NULL);"
            "CREATE TABLE session_message (session_id, type, seq, data, UNIQUE (session_id, seq))"
        )
        database.executemany("INSERT INTO session_message VALUES ('ses_1', ?, ?, ?)", rows())
    return path


WRITERS: dict[str, Callable[[Path, int], Path]] = {"codex-zst": write_packed_rollout, "opencode-2": write_opencode}
