"""Do away with a folder that may still be open. Windows then refuses to delete its files, but lets them be written."""

import shutil
from contextlib import suppress
from pathlib import Path

WIPED = "wiped"
BLOCK = 1 << 20


def discard(folder: Path) -> None:
    """What cannot be deleted is overwritten, and waits for a later call."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_dir() and not folder.is_symlink():
        wiped = [_wipe(path) for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
        if all(wiped):
            with suppress(OSError):
                (folder / WIPED).touch(mode=0o600)


def is_wiped(folder: Path) -> bool:
    return (folder / WIPED).exists()


def _wipe(path: Path) -> bool:
    """The file keeps its size: whoever has it mapped into memory would crash if it shrank."""
    try:
        with path.open("r+b") as file:
            while block := file.read(BLOCK):
                if block.strip(b"\0"):
                    file.seek(-len(block), 1)
                    file.write(bytes(len(block)))
    except FileNotFoundError:
        pass
    except OSError:
        return False
    return True
