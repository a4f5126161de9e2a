"""`likeness schedule`."""

import re
import sys
from datetime import time
from typing import Annotated, Literal

import typer

from likeness.cli.commands.sync import Agents, LeaveOut
from likeness.cli.options import AsJson, Slug
from likeness.cli.output import note, say, say_json
from likeness.cli.reading import Since
from likeness.cli.wiki_opening import WikiPath, chosen_subject
from likeness.core.base.dataset import Dataset

app = typer.Typer()


@app.command()
def schedule(
    slug: Slug = None,
    path: WikiPath = None,
    scheduler: Annotated[
        Literal["cron", "systemd", "launchd"] | None,
        typer.Option("--format", help="Default: launchd on macOS, else cron."),
    ] = None,
    every: Annotated[
        Literal["hourly", "daily", "weekly", "monthly"], typer.Option("--every", help="Weekly is on Monday.")
    ] = "daily",
    at: Annotated[str, typer.Option("--at", metavar="HH:MM", help="Hourly takes only the minute.")] = "09:00",
    build: Annotated[bool, typer.Option("--build", help="Update a dataset's wiki too.")] = False,
    agents: Agents = None,
    leave_out: LeaveOut = None,
    since: Since = None,
    as_json: AsJson = False,
) -> None:
    """Print a cron, systemd or launchd entry that syncs and then checks the wiki. Nothing is installed."""
    from likeness.core.agents.commands import choosing, environment, program
    from likeness.core.agents.schedules import Job, schedule_for
    from likeness.core.base.library import slugify
    from likeness.core.usecases.research_wikis import research_wiki
    from likeness.core.usecases.transcripts import SyncOptions, check_options

    if not (clock := re.fullmatch(r"([01]?\d|2[0-3]):([0-5]\d)", at)):
        raise typer.BadParameter("Write --at as 09:00 or 21:30.")
    check_options(SyncOptions(agents or (), leave_out or (), since))
    subject = chosen_subject(slug, path)
    if not isinstance(subject, Dataset):
        research_wiki(subject)  # Refuses a plain vault, which sync could not write to.
    if build and not isinstance(subject, Dataset):
        raise typer.BadParameter("--build is for datasets; sync itself writes a research wiki's pages.")
    narrowed = {"--agent": agents or [], "--leave-out": leave_out or [], "--since": [since] if since else []}
    steps = [
        ["sync", "--yes", *(f"{flag}={value}" for flag, values in narrowed.items() for value in values)],
        *([["wiki", "build"]] if build else []),
        ["lint", "--log", "--model", "none"],
    ]
    name = slugify(subject.slug if isinstance(subject, Dataset) else subject.name).encode("ascii", "ignore").decode()
    commands = [[program(), *step, *choosing(subject)] for step in steps]
    job = Job(name.strip("-") or "wiki", commands, environment(), every, time(int(clock[1]), int(clock[2])))
    scheduler = scheduler or ("launchd" if sys.platform == "darwin" else "cron")
    planned = schedule_for(scheduler, job)
    if as_json:
        say_json({"format": scheduler, "entries": planned.entries, "next_step": planned.next_step})
        return
    headed = len(planned.entries) > 1
    say("\n".join(f"# {entry.path}\n" * headed + entry.text for entry in planned.entries).rstrip("\n"))
    note(planned.next_step)
