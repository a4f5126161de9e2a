"""A file past each limit that docs/importing.md states. reading_memory.py times their refusal."""

import io
import zipfile
from collections.abc import Callable
from pathlib import Path

from likeness.core.readers import limits
from likeness.core.readers.databases import MAGIC
from likeness.core.readers.packed import zstd

CHAT = "".join(f"13/03/2024, 09:0{minute} - {name}: hello\n" for minute, name in enumerate(["Ada", "Ben"] * 3))


def saved(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8")
    return path


def many_files(folder: Path) -> Path:
    with zipfile.ZipFile(path := folder / "many.zip", "w") as archive:
        for number in range(limits.FILES + 1):
            archive.writestr(zipfile.ZipInfo(f"{number}.txt"), b"")
    return path


def tight_zip(folder: Path) -> Path:
    with zipfile.ZipFile(path := folder / "tight.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("note.txt", bytes(2 * limits.PACKED_FREELY_BYTES))
    return path


def tight_rollout(folder: Path) -> Path:
    line = b'{"type": "event_msg", "payload": {"type": "token_count"}}\n'
    (path := folder / "rollout.jsonl.zst").write_bytes(zstd.compress(line * 2**18) * 1000)
    return path


def zip_that_declares(folder: Path, name: str, opening: bytes, size: int) -> Path:
    """The size is only declared, and the zip is padded with a hole, so that neither takes up the disk."""
    with zipfile.ZipFile(path := folder / "large.zip", "w") as archive:
        archive.writestr(name, opening.ljust(2**20, b"\0"))
        archive.getinfo(name).file_size = size
        archive.start_dir += 2 * size // limits.PACKING_RATIO
    return path


def nested_zips(folder: Path) -> Path:
    name, content = "chat.txt", CHAT.encode()
    for _ in range(limits.ZIP_DEPTH + 1):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(name, content)
        name, content = "inner.zip", packed.getvalue()
    (folder / name).write_bytes(content)
    return folder / name


def in_json(folder: Path, name: str, value: str) -> Path:
    record = f'{{"speaker": "Ada", "text": "hello", "more": {value}}}'
    return saved(folder / name, f"[{record}]" if name.endswith(".json") else f'{{"text": "hi"}}\n{record}\n')


def nested(levels: int) -> str:
    return "[" * levels + "]" * levels


def words(characters: int, end: str = " ") -> str:
    return f"so we walk the harbour wall{end}" * (characters // 28 + 20_000)


PAST_LIMITS: dict[str, Callable[[Path], Path]] = {
    "files": many_files,
    "unpacked-size": lambda folder: zip_that_declares(folder, "note.txt", b"", limits.UNPACKED_BYTES + 1),
    "packing-ratio": tight_zip,
    "packing-ratio-zst": tight_rollout,
    "zips-in-zips": nested_zips,
    "database-in-zip": lambda folder: zip_that_declares(folder, "chat.db", MAGIC, limits.IN_MEMORY_BYTES + 1),
    "json-depth": lambda folder: in_json(folder, "chat.json", nested(100_000)),
    "json-line-depth": lambda folder: in_json(folder, "chat.jsonl", nested(100_000)),
    "json-string": lambda folder: in_json(folder, "chat.json", f'"{words(limits.RECORD_CHARACTERS)}"'),
    "line": lambda folder: saved(folder / "chat.txt", CHAT + words(limits.RECORD_CHARACTERS)),
    "message": lambda folder: saved(folder / "chat.txt", CHAT + words(limits.MESSAGE_CHARACTERS, "\n")),
    "document": lambda folder: saved(folder / "note.txt", words(limits.MESSAGE_CHARACTERS, "\n")),
}
