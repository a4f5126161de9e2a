"""Where Codex keeps its files."""

import os
from pathlib import Path


def codex_home(home: Path) -> Path:
    moved = os.environ.get("CODEX_HOME")
    return Path(os.path.abspath(os.path.expanduser(moved))) if moved else home / ".codex"
