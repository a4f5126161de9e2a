"""`likeness ingest`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli import options, wiki_build
from likeness.cli import reading as flags
from likeness.cli.erasing import withdraw_with_consent
from likeness.cli.opening import opened
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset

if TYPE_CHECKING:
    from likeness.core.usecases.ingest import IngestReport

app = typer.Typer()


@app.command()
def ingest(
    source: Annotated[Path, typer.Option("--source", help="A file, a folder or a zip.")],
    slug: options.Slug = None,
    persona_name: flags.PersonaNames = None,
    persona_role: flags.PersonaRole = None,
    adapter: flags.Adapter = None,
    since: flags.Since = None,
    entity: flags.Entity = None,
    date_order: flags.DateOrder = None,
    leave_out: flags.LeaveOut = None,
    show_skipped: flags.ShowSkipped = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show a preview, and store nothing.")] = False,
    build: Annotated[bool, typer.Option("--build", help="Then update the wiki.")] = False,
    no_embed: Annotated[
        bool, typer.Option("--no-embed", help="Leave the vectors for `likeness embed`, and the facts for a build.")
    ] = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Import chats or writings. Only what is new is stored."""
    from likeness.core.base.settings import load_settings
    from likeness.core.readers.errors import UnknownPersona
    from likeness.core.readers.options import ReadOptions
    from likeness.core.readers.reading import read_export
    from likeness.core.usecases import ingest as flow

    settings, dataset = load_settings(), opened(slug)
    with run(
        read_export(source.expanduser(), ReadOptions(adapter, since, entity, date_order, persona_role))
    ) as reading:
        left_out = reading.preview.conversation_ids(leave_out or ())
        try:
            persona = flow.suggest_persona(dataset, reading, persona_name or ())
        except UnknownPersona as error:
            if persona_name or not dry_run:
                raise
            persona = frozenset()  # A preview is how one learns the speakers' names.
            reading.preview.warnings.append(str(error))
        report = run((flow.rehearse if dry_run else flow.ingest)(dataset, reading, persona, left_out))
    if not (dry_run or no_embed) and (warning := run(flow.read_new(dataset, settings, report))):
        note(warning)
    result = asdict(report) | {"persona": persona}
    if dry_run:
        result |= {"dry_run": True, "preview": reading.preview}
        if not as_json:
            flags.print_preview(reading.preview, persona, show_skipped=show_skipped)
            say("\nNothing was stored. An import would give:")
            say_table(report.rows())
    else:
        if not as_json:
            _print_report(report)
        flags.print_skipped(reading.preview, show_skipped=show_skipped)
        withdraw_with_consent(dataset, report.exposed_exports, yes=yes)
        if not no_embed:
            from likeness.core.search.embedding import embed_pending

            if warning := run(embed_pending(dataset, settings)).warning:
                note(warning)
    if build and not dry_run:
        _build_and_report(dataset, result, yes=yes, as_json=as_json)
    elif as_json:
        say_json(result)


def _build_and_report(dataset: Dataset, result: dict[str, object], *, yes: bool, as_json: bool) -> None:
    """The import is done whatever becomes of the build, so a script gets its report even then, with a null `wiki`."""
    built = None
    try:
        built = wiki_build.run_build(dataset, yes=yes)
    finally:
        if as_json:
            say_json(result | {"wiki": built and built.as_record()})
    if not as_json:
        say(built.as_text())
    if built.failure:
        raise built.failure


def _print_report(report: "IngestReport") -> None:
    say(f"Imported {report.source} ({report.adapter})." if report.source else "Nothing in it was new.")
    say_table(report.rows())
    if report.flags:
        note("Flagged text is masked until you decide on it. See `likeness pii list`.")
