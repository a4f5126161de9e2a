"""The `likeness` command."""

import gc
import io
import os
import sys
import traceback
from pathlib import Path

from likeness.cli.launch import launch
from likeness.cli.output import Exit, note
from likeness.core.base.errors import explain
from likeness.core.base.notices import listening
from likeness.core.base.spelling import composed


def main() -> None:
    _leave_ascii()
    sys.argv[1:] = map(_as_stored, sys.argv[1:])
    gc.set_threshold(50_000)  # Imports and batches of messages make many objects, and next to no cycles.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Looking for them is slow, and one may log what it sees.
    _use_utf8()
    try:
        with listening(note):
            if len(sys.argv) == 1:
                launch()  # With nothing to parse, the first frame need not wait for Typer.
            from likeness.cli.parser import build_app

            build_app(sys.argv[1])(prog_name="likeness")
    except Exception as error:
        if os.environ.get("LIKENESS_DEBUG"):
            traceback.print_exc()
        note(explain(error))
        sys.exit(Exit.FAILURE)
    except SystemExit as leaving:
        if leaving.code == Exit.INTERRUPTED:
            gc.freeze()  # The user wants out, and a last collection of the libraries' objects takes seconds.
        raise


def _leave_ascii() -> None:
    """In an ASCII locale, start again in UTF-8 mode: only then do accents work in arguments, paths and variables."""
    given = sys.argv[1:]
    is_own_process = sys.orig_argv[len(sys.orig_argv) - len(given) :] == given
    if sys.getfilesystemencoding() == "ascii" and is_own_process and os.environ.get("PYTHONUTF8") != "1":
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})


def _as_stored(argument: str) -> str:
    """Text is stored with its accents composed. A path stays as the disk spells it."""
    if (spelled := composed(argument)) == argument:
        return argument
    path = Path(os.path.expanduser(argument.partition("=")[2] if argument.startswith("--") else argument))
    is_on_disk = any(os.path.lexists(step) and composed(step.name) != step.name for step in (path, *path.parents))
    return argument if is_on_disk else spelled


def _use_utf8() -> None:
    """On Windows a pipe has the legacy code page by default, and PowerShell may start one with a byte order mark."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not (stream is sys.stdin and stream.isatty()):
            stream.reconfigure(encoding=encoding, errors="replace")
