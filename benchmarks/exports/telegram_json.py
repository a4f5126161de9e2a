"""A Telegram account as JSON."""

import json
import random
import time
from collections.abc import Callable
from pathlib import Path

CHATS = 4
PROSE = "the tide turns at six so we walk the harbour wall and talk about maps bread weather work and café plans 🌊"


def write_account(folder: Path, messages: int) -> Path:
    """A few long chats that overlap in time, so that neither a chat nor the sort fits in memory."""
    path, rng, vocabulary, count = folder / "result.json", random.Random(0), PROSE.split(), 0
    with path.open("wb") as file:
        file.write(b'{"about": "Generated.", "personal_information": {"user_id": 1}, "chats": {"list": [')
        for chat in range(2, CHATS + 2):
            opening = f'{{"name": "Friend {chat}", "type": "personal_chat", "id": {chat}, "messages": ['
            file.write(b"," * (chat > 2) + opening.encode())
            moment, separator = 1_400_000_000, b"\n"
            while count < messages * (chat - 1) / CHATS:
                moment, count = moment + rng.randrange(1, 300), count + 1
                text = " ".join(rng.choices(vocabulary, k=rng.randrange(2, 30)))
                file.write(separator + message(count, moment, rng.choice([1, chat]), text))
                separator = b",\n"
            file.write(b"]}")
        file.write(b"]}}")
    return path


def message(number: int, moment: int, sender: int, text: str) -> bytes:
    record = {
        "id": number,
        "type": "message",
        "date": time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(moment)),
        "date_unixtime": str(moment),
        "from": f"Person {sender}",
        "from_id": f"user{sender}",
        "text": text,
        "text_entities": [{"type": "plain", "text": text}],
    }
    return json.dumps(record, ensure_ascii=False).encode()


WRITERS: dict[str, Callable[[Path, int], Path]] = {"telegram": write_account}
