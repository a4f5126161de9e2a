"""`likeness sync`."""

from dataclasses import asdict
from typing import Annotated

import typer

from likeness.cli.erasing import withdraw_with_consent
from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import note, require_consent, run, say, say_json, say_table
from likeness.cli.reading import Since
from likeness.cli.wiki_opening import WikiPath, chosen_subject
from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted

app = typer.Typer()

Agents = Annotated[
    list[str] | None, typer.Option("--agent", help="Only this agent, such as codex. Repeat it for more.")
]
LeaveOut = Annotated[
    list[str] | None, typer.Option("--leave-out", help="Skip files whose path holds this, such as a project's name.")
]


@app.command()
def sync(
    slug: Slug = None,
    path: WikiPath = None,
    agents: Agents = None,
    leave_out: LeaveOut = None,
    since: Since = None,
    live_minutes: Annotated[
        int, typer.Option("--live-minutes", min=0, help="A transcript that changed so recently is left for later.")
    ] = 60,
    again: Annotated[bool, typer.Option("--again", help="Also read what an earlier sync has filed.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what was found, and store nothing.")] = False,
    no_embed: Annotated[bool, typer.Option("--no-embed", help="Leave search by meaning for `likeness embed`.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """File the transcripts of your coding agents in a dataset or a research wiki."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.embed import embed_messages
    from likeness.core.usecases.transcripts import SyncOptions, survey
    from likeness.core.usecases.transcripts_filing import Filed, file_transcripts

    subject, settings = chosen_subject(slug, path), load_settings()
    with run(survey(subject, SyncOptions(agents or (), leave_out or (), since, live_minutes, again))) as found:
        for warning in found.warnings:
            note(warning)
        if not as_json:
            rows = (
                (t.status, t.agent, t.last_active[:10], counted(t.new_turns, "turn"), t.title)
                for t in found.transcripts
            )
            say_table(rows)
            say(str(found))
        if found.ready and not dry_run:
            place = f"the dataset {subject.slug}" if isinstance(subject, Dataset) else subject
            require_consent(f"File {counted(len(found.ready), 'transcript')} in {place}?", yes=yes)
        filed = Filed() if dry_run else run(file_transcripts(found))
    if isinstance(subject, Dataset) and filed.turns:
        withdraw_with_consent(subject, filed.exposed_exports, yes=False)  # A scheduled sync destroys nothing.
        if not no_embed and (warning := run(embed_messages(subject, settings)).warning):
            note(warning)
    if as_json:
        about = {"counts": found.counts, "transcripts": found.transcripts, "warnings": found.warnings}
        say_json(about | {"filed": None if dry_run else asdict(filed)})
    elif found.ready:
        say("Nothing was stored." if dry_run else str(filed))
