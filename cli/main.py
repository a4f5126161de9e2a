"""The `likeness` command."""

import gc
import io
import os
import sys
import traceback

from likeness.cli.launch import launch
from likeness.cli.output import Exit, note
from likeness.core.base.errors import explain
from likeness.core.base.notices import listening


def main() -> None:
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


def _use_utf8() -> None:
    """On Windows a pipe has the legacy code page by default, and PowerShell may start one with a byte order mark."""
    for stream, encoding in ((sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8")):
        if isinstance(stream, io.TextIOWrapper) and not (stream is sys.stdin and stream.isatty()):
            stream.reconfigure(encoding=encoding, errors="replace")
