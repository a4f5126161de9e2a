"""Whether a command's output goes to a coding agent, which sends what it reads to wherever it runs."""

import os

from likeness.cli.output import note

MARKS = ("AI_AGENT", "CLAUDECODE", "CODEX_SANDBOX", "CODEX_THREAD_ID", "CURSOR_AGENT", "GEMINI_CLI")
"""Variables that agents set for the commands that they run."""


def is_for_agent(flag: bool | None) -> bool:
    """The skill gives the flag. The variables catch an agent that has an older skill, or none."""
    if flag is None and (mark := next((name for name in MARKS if os.environ.get(name)), None)):
        note(f"{mark} is set, so what is withheld for a sensitive topic is left out.")
        return True
    return bool(flag)
