"""`likeness pii scan`: flag the lines of a file without storing anything."""

from pathlib import Path
from typing import Annotated

import typer

from likeness.cli.options import AsJson
from likeness.cli.output import note, say, say_json


def scan_file(
    file: Annotated[Path, typer.Argument(help='JSON Lines, each with a "content" field.')],
    as_json: AsJson = False,
) -> None:
    """Show what would be flagged in a file of messages. Stores nothing."""
    from likeness.core.base.text import counted
    from likeness.core.usecases import flag_review

    messages = total = 0
    for number, findings in flag_review.scan_file(file):
        messages += 1
        total += len(findings)
        if as_json:
            flags = [
                {"kind": f.kind, "start": f.start, "end": f.end, "confidence": f.confidence, "reason": f.reason}
                for f in findings
            ]
            say_json({"flags": flags})
            continue
        for f in findings:
            say(f"line {number}, characters {f.start}-{f.end}: {f.kind}, {f.confidence:.0%}, {f.reason}")
    if not as_json:
        note(f"{counted(total, 'flag')} in {counted(messages, 'message')}.")
