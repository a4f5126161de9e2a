"""`likeness ingest`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli import options, wiki_build
from likeness.cli import reading as flags
from likeness.cli.erasing import withdraw_with_consent
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.cli.pii_topics import note_waiting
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
    as_document: flags.AsDocument = False,
    speaker_column: flags.SpeakerColumn = None,
    partial: flags.Partial = False,
    leave_out: flags.LeaveOut = None,
    show_skipped: flags.ShowSkipped = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show a preview, and store nothing.")] = False,
    build: Annotated[bool, typer.Option("--build", help="Then update the wiki.")] = False,
    no_embed: Annotated[
        bool, typer.Option("--no-embed", help="Leave search by meaning for `likeness embed`, and facts for a build.")
    ] = False,
    hold_back: options.HoldBack = False,
    yes: options.Yes = False,
    as_json: options.AsJson = False,
) -> None:
    """Import chats or writings. Only what is new is stored."""
    from likeness.core.base.library import open_dataset
    from likeness.core.base.settings import load_settings
    from likeness.core.readers.options import ReadOptions
    from likeness.core.usecases.importing import apply_import, plan_import, rehearse_import
    from likeness.core.usecases.topic_coverage import kept_unseen
    from likeness.core.usecases.topic_listing import waiting_record
    from likeness.core.usecases.topic_review import flagged_messages, let_through

    settings, dataset = load_settings(), open_dataset(slug)
    how = ReadOptions(
        adapter,
        since,
        entity,
        date_order,
        persona_role,
        as_document=as_document,
        partial=partial,
        speaker_column=speaker_column,
    )
    with run(plan_import(dataset, source, how, persona_name or (), leave_out or (), previewing=dry_run)) as plan:
        known = [] if dry_run else flagged_messages(dataset)
        report = run(
            rehearse_import(dataset, plan) if dry_run else apply_import(dataset, plan, settings, read=not no_embed)
        )
    result = asdict(report) | {"persona": plan.persona}
    if dry_run:
        result |= {"dry_run": True, "preview": plan.preview}
        if not as_json:
            flags.print_preview(plan.preview, plan.persona, show_skipped=show_skipped)
            for update in plan.updates:
                say(f"\n{update.describe()}")
            say("\nNothing was stored. An import would give:")
            say_table(report.rows())
    else:
        if not as_json:
            _print_report(report)
        flags.print_skipped(plan.preview, show_skipped=show_skipped)
        withdraw_with_consent(dataset, report.exposed_exports, yes=yes)
        if not no_embed:
            from likeness.core.usecases.embed import embed_messages

            if warning := run(embed_messages(dataset, settings)).warning:
                note(warning)
        if kept := let_through(dataset, known):
            note(f"{kept_unseen(kept)} See `likeness pii topics --state keep`.")
        result |= waiting_record(dataset) | {"kept_topics": kept}
        if report.source and not as_json:
            note_waiting(dataset, or_none=True)
    if build and not dry_run:
        _build_and_report(dataset, result, yes=yes, hold_back=hold_back, as_json=as_json)
    elif as_json:
        say_json(result)


def _build_and_report(
    dataset: Dataset, result: dict[str, object], *, yes: bool, hold_back: bool, as_json: bool
) -> None:
    """The import is done whatever becomes of the build, so a script gets its report even then, with a null `wiki`."""
    built = None
    try:
        built = wiki_build.run_build(dataset, wiki_build.ModelChoice(hold_back=hold_back), yes=yes)
    finally:
        if as_json:
            say_json(result | {"wiki": built and built.as_record()})
    if not as_json:
        say(built.as_text())
        wiki_build.suggest_model(built)
    if built.failure:
        raise built.failure


def _print_report(report: "IngestReport") -> None:
    say(report.headline())
    say_table(report.rows())
    if report.flags:
        note("Private details are masked until you decide on them. See `likeness pii list`.")
