"""Read the labelled examples. `python training/examples.py FILE...` checks files and counts their labels."""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from likeness.core.facts.selector.labels import KINDS, NAMES, REASONS, ROLES, TAGS
from likeness.core.facts.selector.network import SILENCE
from likeness.core.privacy.topics import TOPICS

FOLDER = Path(__file__).parent / "examples"
NAME_TAGS = (*TAGS, *NAMES)
WORD_TAGS = (*ROLES["person"], *ROLES["animal"], "none", "job", "interest", "concept")
MARK = re.compile(r"\[([^\[\]|]+)\|(\w+)\]|\{([^{}|]+)\|(\w+)\}")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    tag: str
    is_name: bool


@dataclass
class Example:
    speaker: str
    text: str
    after_silence: bool
    marks: list[Mark] = field(default_factory=list)
    kind: str = ""  # One of KINDS or REASONS; empty for small talk.
    weight: int = 0
    ended: bool = False
    new: bool = False
    topics: list[str] = field(default_factory=list)
    time: str = ""  # Only of a message from a chat export.


def read_marks(marked: str) -> tuple[str, list[Mark]]:
    text, marks, position = "", [], 0
    for found in MARK.finditer(marked):
        text += marked[position : found.start()]
        words, tag, is_name = found[1] or found[3], found[2] or found[4], bool(found[1])
        if tag not in (NAME_TAGS if is_name else WORD_TAGS):
            raise ValueError(f"unknown tag in {found[0]}")
        marks.append(Mark(len(text), len(text) + len(words), tag, is_name))
        text, position = text + words, found.end()
    text += marked[position:]
    if "|" in text:
        raise ValueError("a mark is not closed, or the labels lack their ' || '")
    return text, marks


def read_line(line: str, after_silence: bool) -> Example:
    found = re.fullmatch(r"([A-Z]): (.+?)(?: \|\| (.*))?", line)
    if not found:
        raise ValueError("not a message")
    text, marks = read_marks(found[2])
    example = Example(found[1], text, after_silence, marks)
    for label in (found[3] or "").split():
        if label[:-1] in KINDS and label[-1] in "123" and not example.kind:
            example.kind, example.weight = label[:-1], int(label[-1])
        elif label in REASONS and not example.kind:
            example.kind = label
        elif label in ("ended", "new"):
            setattr(example, label, True)
        elif label[0] == "!" and label[1:].removesuffix("-other") in TOPICS:
            example.topics.append(label[1:])
        else:
            raise ValueError(f"unknown or second label {label}")
    return example


def read_file(path: Path) -> list[list[Example]]:
    conversations: list[list[Example]] = []
    faults, after_silence = [], True
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if line.startswith("#"):
            conversations.append([])
        if line.startswith(("#", "--")):
            after_silence = True
        elif line.strip():
            try:
                conversations[-1].append(read_line(line.strip(), after_silence))
            except ValueError as fault:
                faults.append(f"{path.name}:{number}: {fault}")
            after_silence = False
    if faults:
        raise ValueError("\n".join(faults))
    return [conversation for conversation in conversations if conversation]


def read_chat(folder: Path) -> list[Example]:
    """The messages of a labelled chat's `_chat.txt`, as yet without their labels."""
    parts = re.split(r"(?m)^\[(.{20})\] (.+?): ", (folder / "_chat.txt").read_text(encoding="utf-8"))[1:]
    talk, last = [], datetime.min
    for stamp, speaker, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        when = datetime.strptime(stamp, "%d/%m/%Y, %H:%M:%S")
        talk.append(Example(speaker, text.strip(), when - last > SILENCE, time=when.isoformat()))
        last = when
    return talk


if __name__ == "__main__":
    examples = [example for name in sys.argv[1:] for talk in read_file(Path(name)) for example in talk]
    print(len(examples), "messages", dict(Counter(example.kind or "none" for example in examples).most_common()))
    print("marks", dict(Counter(mark.tag for example in examples for mark in example.marks).most_common()))
