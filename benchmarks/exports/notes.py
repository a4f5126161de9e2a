"""Reddit, Day One and Google Keep. A Word document is one message, so N of them lie in one zip."""

import csv
import io
import json
import random
import time
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

PROSE = "the kiln cooled by noon so I glazed six bowls and wrote to nobody about clay rain bread or café plans 🌿"
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


def moments(messages: int) -> Iterator[tuple[int, str]]:
    rng, vocabulary, moment = random.Random(0), PROSE.split(), 1_400_000_000
    for _ in range(messages):
        moment += rng.randrange(1, 3000)
        yield moment, " ".join(rng.choices(vocabulary, k=rng.randrange(2, 60)))


def written(moment: int, shape: str = "%Y-%m-%dT%H:%M:%SZ") -> str:
    return time.strftime(shape, time.gmtime(moment))


def write_reddit(folder: Path, messages: int) -> Path:
    with (path := folder / "comments.csv").open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "permalink", "date", "ip", "subreddit", "gildings", "link", "parent", "body", "media"])
        for moment, text in moments(messages):
            date = written(moment, "%Y-%m-%d %H:%M:%S UTC")
            rows.writerow([moment, "/r/kilns/", date, "192.0.2.1", "kilns", 0, "", "", f"> a quote\n\n{text}", ""])
    return path


def write_day_one(folder: Path, messages: int) -> Path:
    with (path := folder / "Journal.json").open("w", encoding="utf-8") as file:
        file.write('{"metadata": {"version": "1.0"}, "entries": [')
        for number, (moment, text) in enumerate(moments(messages)):
            rich = json.dumps({"contents": [{"text": text}]})
            entry = {"uuid": f"{moment:032X}", "creationDate": written(moment), "text": text + "\\.", "richText": rich}
            file.write("," * bool(number) + json.dumps(entry))
        file.write("]}")
    return path


def write_keep(folder: Path, messages: int) -> Path:
    with zipfile.ZipFile(path := folder / "takeout.zip", "w") as archive:
        for moment, text in moments(messages):
            note = {"isTrashed": False, "textContent": text, "title": "", "createdTimestampUsec": moment * 10**6}
            archive.writestr(f"Takeout/Keep/{moment}.json", json.dumps(note))
    return path


def write_word(folder: Path, messages: int) -> Path:
    with zipfile.ZipFile(path := folder / "documents.zip", "w") as archive:
        for moment, text in moments(messages):
            with zipfile.ZipFile(package := io.BytesIO(), "w") as parts:
                body = f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>"
                parts.writestr("word/document.xml", f'<w:document xmlns:w="{WORD}">{body}</w:document>')
                parts.writestr("docProps/core.xml", f"<created>{written(moment)}</created>")
            archive.writestr(f"{moment:x}.docx", package.getvalue())
    return path


WRITERS: dict[str, Callable[[Path, int], Path]] = {
    "reddit": write_reddit,
    "dayone": write_day_one,
    "keep": write_keep,
    "word": write_word,
}
