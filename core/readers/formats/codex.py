"""Codex CLI's rollouts, plain or packed."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from likeness.core.base.codex import codex_home
from likeness.core.base.message import OWNER
from likeness.core.readers.assistants import SUBAGENT, Dialogue, joined, program_folder
from likeness.core.readers.export import ExportFile
from likeness.core.readers.jsonfiles import Record, at, has_keys, json_lines, list_at, record_at, text_at
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import (
    BOOKKEEPING,
    BRANCH,
    INJECTED,
    REPEAT,
    TOOL,
    Companion,
    Entry,
    Item,
    Reader,
    Skip,
)

LINE_TYPES = re.compile(r'(?<!\\)"type"\s*:\s*"(?:session_meta|response_item|event_msg)"')
OWN_TAGS = (
    *("environment_context", "user_instructions", "permissions instructions", "skill", "skills_instructions"),
    *("turn_aborted", "user_shell_command", "user_action", "hook_prompt", "recommended_plugins"),
    *("codex_internal_context", "goal_context", "realtime_delegation"),
    *("subagent_notification", "agent_message_board_notification"),
)
OWN_OPENINGS = (
    "# AGENTS.md instructions",
    "Warning: The maximum number of unified exec processes",
    "Warning: apply_patch was requested via ",
    "Warning: Your account was flagged for potentially high-risk",
    "Another language model started to solve this problem",
)
NOT_TYPED = re.compile(
    rf"\s*(?:{'|'.join(map(re.escape, OWN_OPENINGS))}|(?i:<(?:{'|'.join(OWN_TAGS)})[\s>])"
    r"|<(external_[^<>\s]+)>(?s:.*)</\1>\s*$|</?image(?: name=[^<>]*)?>\s*$)"
)
NOT_TYPED_AT_FIRST = re.compile(
    r"\s*(?:# AGENTS\.md instructions|<(?:environment_context|turn_aborted|user_instructions|user_shell_command"
    r"|user_action|skill|subagent_notification|permissions instructions|recommended_plugins|hook_prompt)[ >]"
    r"|</?image(?: name=[^<>]*)?>\s*$)"
)
"""All that the first release left out. Ids in its datasets rest on this, so it may not change."""
EDITOR_CONTEXT = re.compile(r"\A\s*# (?:Context from my IDE|Files mentioned).*?## My request for Codex:", re.DOTALL)
TYPED_KINDS = frozenset({"user", "unknown", ""})
EVENTS = {"user_message": True, "agent_message": False}
HOME_MARKS = ("config.toml", "auth.json", "history.jsonl", "version.json")
DAY_FOLDERS = re.compile(r"(?:^|/)(?:sessions/\d{4}/\d\d/\d\d|archived_sessions)$")


class _Turn(NamedTuple):
    """An echo is an event that repeats a turn for the screen."""

    entry: Entry
    is_echo: bool


class _RollBack(NamedTuple):
    prompts: int


def recognises(file: ExportFile) -> bool:
    wrapped = has_keys(file, "payload") and bool(LINE_TYPES.search(file.head))
    return wrapped or has_keys(file, "instructions", "record_type")


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    yield from program_folder(file, ".codex")
    yield from _moved_home(file)
    turns, echoes = _standing(file)
    sides = set(turns.values())
    for step in _steps(file):
        if isinstance(step, Skip):
            yield step
        elif isinstance(step, _Turn):
            entry = step.entry
            if step.is_echo and entry.owner in sides:
                yield Skip(REPEAT)
            else:
                yield entry if entry.line in (echoes if step.is_echo else turns) else Skip(BRANCH, entry.line)


def _moved_home(file: ExportFile) -> Iterator[Companion]:
    """CODEX_HOME can have any name, and holds the AI's memories and skills too."""
    if found := DAY_FOLDERS.search(file.folder):
        home = file.folder[: found.start()]
        if any(posixpath.join(home, name) in file.export.files for name in HOME_MARKS):
            yield Companion(home or ".")


def _standing(file: ExportFile) -> tuple[dict[int | None, bool], dict[int | None, bool]]:
    """The turns and the echoes that were not rolled back: by line, whether the human's. No text is held."""
    both: tuple[dict[int | None, bool], dict[int | None, bool]] = ({}, {})
    for step in _steps(file):
        if isinstance(step, _Turn):
            both[step.is_echo][step.entry.line] = bool(step.entry.owner)
        elif isinstance(step, _RollBack):
            for lines in both:
                left = step.prompts
                while lines and left > 0:
                    left -= lines.popitem()[1]
    return both


def _steps(file: ExportFile) -> Iterator[_Turn | _RollBack | Skip]:
    dialogue, is_internal = Dialogue("Codex", ""), False
    for row in json_lines(file):
        if isinstance(row, Skip):
            yield row
            continue
        number, record = row
        payload = record_at(record, "payload") or record
        dialogue.key = dialogue.key or text_at(payload, "id") or text_at(record, "timestamp")
        if record.get("type") == "session_meta":
            is_internal = is_internal or bool(at(payload, "source", "internal"))
            if at(payload, "source", "subagent"):
                yield Skip(SUBAGENT)
                return
        if is_internal:  # The first release read these, so each turn is named.
            item = _item(record, payload, number, dialogue)
            earlier = item.earlier if isinstance(item, Skip) else replace(item, text=item.earlier or item.text)
            yield Skip(SUBAGENT, count=record.get("type") == "session_meta", earlier=earlier)
        elif payload.get("type") == "thread_rolled_back":
            yield _RollBack(prompts if isinstance(prompts := payload.get("num_turns"), int) else 0)
        else:
            item = _item(record, payload, number, dialogue)
            yield item if isinstance(item, Skip) else _Turn(item, record.get("type") == "event_msg")


def _item(record: Record, payload: Record, number: int, dialogue: Dialogue) -> Entry | Skip:
    kind, role = text_at(payload, "type"), text_at(payload, "role")
    if record.get("type") == "event_msg" and kind in EVENTS:
        human, blocks = EVENTS[kind], [text_at(payload, "message")]
    elif kind == "message" and role in {"user", "assistant"}:
        human, blocks = role == "user", [text_at(block, "text") for block in list_at(payload, "content")]
    else:
        dialogue.turn("", record.get("timestamp"), human=False)  # The oldest logs have a time on their first line only.
        return Skip(INJECTED if role else TOOL if record.get("type") == "response_item" else BOOKKEEPING, number)
    if not human:
        return dialogue.turn(joined(blocks), record.get("timestamp"), human=False, line=number)
    text, earlier = _prompt(_typed(payload, blocks), NOT_TYPED), _prompt(blocks, NOT_TYPED_AT_FIRST)
    turn = dialogue.turn(text, record.get("timestamp"), human=True, line=number)
    if isinstance(turn, Entry):
        turn.earlier = earlier
    elif earlier:
        turn.earlier = Entry(OWNER, earlier, dialogue.time)
    return turn


def _prompt(blocks: list[str], not_typed: re.Pattern[str]) -> str:
    return joined(EDITOR_CONTEXT.sub("", text) for text in blocks if not not_typed.match(text))


def _typed(message: Record, texts: list[str]) -> list[str]:
    """Newer versions say of each block in a prompt where it came from, as in `user.text`."""
    kinds = list_at(message, "internal_chat_message_metadata_passthrough", "content_item_kinds")
    if message.get("role") != "user" or len(kinds) != len(texts):
        return texts
    return [text for text, kind in zip(texts, kinds, strict=True) if text_at(kind).split(".")[0] in TYPED_KINDS]


def usual_folders(home: Path) -> list[Path]:
    return [codex_home(home) / "sessions", codex_home(home) / "archived_sessions"]


reader = Reader(name="codex", recognises=recognises, read=read, rank=31, usual_folders=usual_folders)
