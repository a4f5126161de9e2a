"""How another program starts Likeness on the same wiki, from any folder and with none of this shell's settings."""

import os
import shutil
import sysconfig
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import NotFound

PATH_VARIABLES = (
    "OPENPERSONA_KNOWLEDGE",
    "LIKENESS_CONFIG",
    "XDG_CONFIG_HOME",
    "XDG_CACHE_HOME",
    "HF_HOME",
    "CODEX_HOME",
)
"""Only paths are carried over: never a key, nor an address that may hold one."""


def program() -> str:
    if found := shutil.which("likeness", path=sysconfig.get_path("scripts")) or shutil.which("likeness"):
        return os.path.abspath(found)
    raise NotFound("The likeness command is not on the PATH.", hint="Add its folder to the PATH, then try again.")


def choosing(subject: Dataset | Path | None) -> list[str]:
    """The flag that names it."""
    if subject is None:
        return []
    return ["--wiki", str(subject)] if isinstance(subject, Path) else ["--slug", subject.slug]


def environment() -> dict[str, str]:
    return {name: os.path.abspath(os.path.expanduser(v)) for name in PATH_VARIABLES if (v := os.environ.get(name))}
