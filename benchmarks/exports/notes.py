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
KEEP_PAGE = (
    '<?xml version="1.0" ?>\n<html><head><title></title></head><body><div class="note DEFAULT">'
    '<div class="heading">{}</div><div class="content">{}</div></div></body></html>'
)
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
    """Takeout has each note twice, as JSON and as a page, and names one without a title by its time."""
    with zipfile.ZipFile(path := folder / "takeout.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for moment, text in moments(messages):
            note = {"isTrashed": False, "textContent": text, "title": "", "createdTimestampUsec": moment * 10**6}
            name = written(moment, "Takeout/Keep/%Y-%m-%dT%H_%M_%S.000+01_00")
            archive.writestr(f"{name}.json", json.dumps(note))
            archive.writestr(f"{name}.html", KEEP_PAGE.format(written(moment, "%b %d, %Y, %I:%M:%S %p"), text))
    return path


def write_keep_folder(folder: Path, messages: int) -> Path:
    with zipfile.ZipFile(write_keep(folder, messages)) as archive:
        archive.extractall(folder)
    return folder / "Takeout"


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
    "keep-folder": write_keep_folder,
    "word": write_word,
}
