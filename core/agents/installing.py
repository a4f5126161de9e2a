"""Teach the user's agents about Likeness, and take that back. All changes are worked out before any is made."""

import hashlib
import os
import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Literal

from likeness.core.agents.block import host_of
from likeness.core.base.codex import codex_home
from likeness.core.base.decoding import decode
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.wiki.history import bytes_of, put_bytes

Convention = Literal["claude", "agents"]
Action = Literal["created", "updated", "removed", "unchanged"]

CONVENTIONS: tuple[Convention, ...] = ("claude", "agents")
INSTRUCTIONS = {"claude": "CLAUDE.md", "agents": "AGENTS.md"}
SKILL = ".{convention}/skills/likeness/SKILL.md"
LARGEST_FILE = 10_000_000
MADE = re.compile(r"<!-- likeness: made=(\d)")
"""How many steps of the file's path, from its name upwards, were not there before. Removal takes those away."""
SEAL = re.compile(r"<!-- likeness: made=\d sha256=(\w+) -->\n?")


@dataclass(frozen=True)
class Change:
    """`after` is None for a file that goes. `is_the_users` marks a skill that Likeness did not write as it stands."""

    path: Path
    before: bytes | None
    after: bytes | None
    made: int = 0
    is_the_users: bool = False

    @property
    def action(self) -> Action:
        if self.before == self.after:
            return "unchanged"
        return "created" if self.before is None else "removed" if self.after is None else "updated"


@dataclass(frozen=True)
class Place:
    """A project's folder, or with `is_home` the user's, for all projects."""

    folder: Path
    is_home: bool = False

    def instructions(self, convention: Convention) -> Path:
        in_a_home = codex_home(self.folder) if convention == "agents" else self.folder / ".claude"
        return (in_a_home if self.is_home else self.folder) / INSTRUCTIONS[convention]

    def skill(self, convention: Convention) -> Path:
        return self.folder / SKILL.format(convention=convention)

    def in_use(self) -> list[Convention]:
        """Those whose file is there; if neither is, both."""
        return [name for name in CONVENTIONS if os.path.lexists(self.instructions(name))] or list(CONVENTIONS)


def plan_install(place: Place, conventions: Sequence[Convention], flags: Sequence[str] = ()) -> list[Change]:
    """`flags` name the wiki, if the skill is to."""
    _check(place)
    changes = []
    for convention in conventions or place.in_use():
        changes.append(_with_skill(place.skill(convention), skill_text(flags)))
        path = place.instructions(convention)
        host = host_of((before := _read(path)) or b"", str(path))
        made = _made(path, host.block)
        lines = _block(("~/" if place.is_home else "") + SKILL.format(convention=convention))
        changes.append(
            Change(path, before, host.with_block([*lines, *[f"<!-- likeness: made={made} -->"] * bool(made)]))
        )
    return _once_each(changes)


def plan_remove(place: Place, conventions: Sequence[Convention]) -> list[Change]:
    """A skill of the same name that Likeness never wrote is left alone."""
    _check(place)
    changes = []
    for convention in conventions or CONVENTIONS:
        path = place.skill(convention)
        if (before := _read(path)) and SEAL.search(text := decode(before)):
            changes.append(Change(path, before, None, _made(path, text), _is_edited(text)))
        path = place.instructions(convention)
        if (before := _read(path)) and (host := host_of(before, str(path))).block:
            after, made = host.without_block(), _made(path, host.block)
            changes.append(Change(path, before, None if made and not after else after, made))
    return _once_each(changes)


def carry_out(changes: Sequence[Change]) -> None:
    """A link stays a link: it is the file behind it that changes."""
    pending = [(Path(os.path.realpath(change.path)), change) for change in changes if change.action != "unchanged"]
    for path, change in pending:
        if change.before is not None and not os.access(path, os.W_OK):
            raise BadInput(f"{change.path} is read-only.", hint="Make it writable, then try again.")
    for path, change in pending:
        put_bytes(path, change.after)
    folders = {folder for path, c in pending if c.after is None for folder in path.parents[: max(c.made - 1, 0)]}
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):  # Something else is in it by now.
            folder.rmdir()


def skill_text(flags: Sequence[str]) -> str:
    template = files("likeness.core.agents").joinpath("skill.md").read_text(encoding="utf-8")
    chosen = "".join(f" {shlex.quote(flag)}" for flag in flags)
    slots = {"flags": chosen}
    for kind, other in (("wiki", " --wiki PATH"), ("slug", " --slug SLUG")):  # Some commands serve only one kind.
        slots[kind] = chosen if not flags or flags[0] == f"--{kind}" else other
    return re.sub(r" \{(flags|wiki|slug)\}", lambda slot: slots[slot[1]], template)


def server_entry(program: str, flags: Sequence[str], environment: dict[str, str]) -> dict[str, object]:
    """What MCP clients keep in their settings, under `mcpServers`."""
    return {"command": program, "args": ["mcp", *flags], "env": environment}


def _block(skill: str) -> list[str]:
    return [
        "## Likeness",
        "",
        "The user keeps a private, cited wiki with Likeness. Look there for what is known of its person or subject,",
        f"with the `likeness` MCP tools or command, and cite what you find. First read `{skill}`.",
        "",
        "- It has three layers: sources that never change, pages of cited claims, and a schema page of conventions.",
        "- To learn what it holds, use `wake-up`, `search` and `ask`. To check it, use `lint`.",
        "- Add one source at a time, and finish with it before the next. The index and the log are kept for you.",
        "- Never open a dataset's `sources/` or a wiki's `raw/` yourself: private text is not masked there.",
        "- Reviewing claims, deciding on privacy and `--yes` are the user's.",
    ]


def _with_skill(path: Path, text: str) -> Change:
    before = _read(path)
    old = decode(before or b"")
    sealed = f"{text}<!-- likeness: made={_made(path, old)} sha256={_digest(text)} -->\n"
    return Change(
        path, before, before if old == sealed else sealed.encode(), is_the_users=bool(old) and _is_edited(old)
    )


def _is_edited(skill: str) -> bool:
    seal = SEAL.search(skill)
    return not seal or seal[1] != _digest(SEAL.sub("", skill))


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode()).hexdigest()[:16]


def _made(path: Path, ours: str) -> int:
    if noted := MADE.search(ours):
        return int(noted[1])
    real = Path(os.path.realpath(path))
    return min(9, sum(not step.exists() for step in (real, *real.parents)))


def _read(path: Path) -> bytes | None:
    if path.exists() and (not path.is_file() or path.stat().st_size > LARGEST_FILE):
        raise BadInput(
            f"{path} is not a text file of up to 10 MB.", hint="Move it aside, or choose another with --for."
        )
    return bytes_of(path)


def _check(place: Place) -> None:
    if not place.folder.is_dir():
        raise NotFound(f"There is no folder {place.folder}.", hint="Give a project's folder with --project.")


def _once_each(changes: list[Change]) -> list[Change]:
    """CLAUDE.md is often a link to AGENTS.md."""
    distinct: dict[str, Change] = {}
    for change in changes:
        distinct.setdefault(os.path.realpath(change.path), change)
    return list(distinct.values())
