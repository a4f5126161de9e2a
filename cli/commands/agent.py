"""`likeness agent`: teach the user's own coding agent about Likeness."""

import os
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import note, require_consent, say, say_json, say_table
from likeness.cli.wiki_opening import WikiPath, chosen_subject

if TYPE_CHECKING:
    from likeness.core.agents.installing import Change, Place

app = typer.Typer()
agent = typer.Typer(help="Teach your coding agent to use Likeness.", no_args_is_help=True)
app.add_typer(agent, name="agent")


class Convention(StrEnum):
    claude = "claude"
    agents = "agents"


For = Annotated[list[Convention] | None, typer.Option("--for", help="Only CLAUDE.md, or only AGENTS.md.")]
Project = Annotated[Path | None, typer.Option("--project", help="The project's folder. Default: this one.")]
User = Annotated[bool, typer.Option("--user", help="In your home folder, for all projects.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Name the files, and change nothing.")]


@agent.command()
def install(
    conventions: For = None,
    project: Project = None,
    user: User = False,
    slug: Slug = None,
    path: WikiPath = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Write a skill, and a marked block in CLAUDE.md or AGENTS.md. It is safe to repeat."""
    from likeness.core.agents.commands import choosing, environment, program
    from likeness.core.agents.installing import plan_install, server_entry
    from likeness.core.base import plain
    from likeness.core.usecases.wikis import check_shareable

    check_shareable(subject := chosen_subject(slug, path) if slug or path else None)
    flags = choosing(subject)
    servers = {"mcpServers": {"likeness": server_entry(program(), flags, environment())}}
    changes = plan_install(_place(project, user), [chosen.value for chosen in conventions or ()], flags)
    _carry_out(changes, "Replace", servers, dry_run=dry_run, yes=yes, as_json=as_json)
    if not as_json:
        note(f"For the MCP tools, add this to your agent's settings:\n{plain.as_json(servers)}")


@agent.command()
def remove(
    conventions: For = None,
    project: Project = None,
    user: User = False,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Take out the skill and the block, and nothing else. It is safe to repeat."""
    from likeness.core.agents.installing import plan_remove

    changes = plan_remove(_place(project, user), [chosen.value for chosen in conventions or ()])
    _carry_out(changes, "Delete", {}, dry_run=dry_run, yes=yes, as_json=as_json)


def _place(project: Path | None, user: bool) -> "Place":
    from likeness.core.agents.installing import Place

    if project and user:
        raise typer.BadParameter("Give --project or --user, not both.")
    return Place(Path.home() if user else Path(os.path.abspath((project or Path()).expanduser())), user)


def _carry_out(
    changes: "list[Change]", verb: str, more: Mapping[str, object], *, dry_run: bool, yes: bool, as_json: bool
) -> None:
    from likeness.core.agents.installing import carry_out

    if not dry_run:
        for change in changes:
            if change.is_the_users:
                require_consent(f"{change.path} has words of your own. {verb} it?", yes=yes)
        carry_out(changes)
    if as_json:
        say_json({"files": [{"path": c.path, "action": c.action} for c in changes], "applied": not dry_run, **more})
    elif changes:
        say_table((f"would be {c.action}" if dry_run else c.action, c.path) for c in changes)
    else:
        say("There is nothing of Likeness to remove here.")
