"""`likeness export`: make a version, and look after those that exist."""

from dataclasses import asdict
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from likeness.cli.exporting import PromptsOnly, Pseudonyms, Without, export_with_consent, say_whose
from likeness.cli.model_use import using_model
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, MaxCalls, MaxCost, ModelName, Slug, Yes
from likeness.cli.output import Exit, note, require_consent, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset
from likeness.core.base.text import counted, shorten
from likeness.core.export.formats import FORMATS, TRAINING

if TYPE_CHECKING:
    from likeness.core.export.options import ExportOptions
    from likeness.core.usecases.export_versions import ExportDiff
    from likeness.core.usecases.exporting import ExportReport

app = typer.Typer()
export = typer.Typer()
app.add_typer(export, name="export")

SHOWN_CHANGES = 20
SHOWN_EXAMPLES = 6
LINE_WIDTH = 110
STATE_MEANINGS = {
    "stale": "the dataset has changed since. `likeness export` makes a current version.",
    "exposed": "it holds text that has been masked or withheld since. Do not share it; make a new version.",
}


Format = StrEnum("Format", {name: name for name in FORMATS})  # type: ignore[misc]
DEFAULT_FORMAT = Format(TRAINING)


class Raw(StrEnum):
    MESSAGES = "messages"
    DIALOGUE = "dialogue"


class Level(StrEnum):
    L1 = "L1"
    L2 = "L2"
    L3 = "L3"
    L4 = "L4"


def _day(flag: str, help_text: str) -> Any:
    return typer.Option(flag, formats=["%Y-%m-%d"], metavar="YYYY-MM-DD", help=help_text)


Version = Annotated[str | None, typer.Argument(help="By default the latest.")]
PairId = Annotated[str, typer.Argument(help="As `export pairs` shows it.")]


@export.callback(invoke_without_command=True)
def make(
    context: typer.Context,
    slug: Slug = None,
    output: Annotated[Path | None, typer.Option(help="Also put a copy in this folder.")] = None,
    version: Annotated[str | None, typer.Option(help="A tag in place of the next number.")] = None,
    show_list: Annotated[bool, typer.Option("--list", help="Show the history instead.")] = False,
    wiki_only: Annotated[bool, typer.Option("--wiki-only", help="Only what the wiki says; no messages.")] = False,
    format_: Annotated[Format, typer.Option("--format", help="Who will read it.")] = DEFAULT_FORMAT,
    raw: Annotated[Raw, typer.Option(help="What raw/ holds in the training format.")] = Raw.MESSAGES,
    source: Annotated[list[str] | None, typer.Option(help="Only this source's label. May be repeated.")] = None,
    since: Annotated[datetime | None, _day("--since", "Only from this day on.")] = None,
    until: Annotated[datetime | None, _day("--until", "Only up to and including this day.")] = None,
    level: Annotated[
        list[Level] | None, typer.Option(case_sensitive=False, help="Only claims of this level. May be repeated.")
    ] = None,
    reviewed: Annotated[bool, typer.Option("--reviewed", help="Only claims that you wrote or accepted.")] = False,
    pseudonyms: Pseudonyms = False,
    prompts_only: PromptsOnly = False,
    without: Without = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what it would hold, and whether that is enough.")
    ] = False,
    eval_share: Annotated[
        float, typer.Option(min=0, max=0.5, help="The part to hold out, in formats other than training.")
    ] = 0.1,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Make the next version of the training set."""
    if context.invoked_subcommand:
        return
    if show_list:
        _list(opened(slug), as_json=as_json)
        return
    from likeness.core.export.options import ExportOptions

    options = ExportOptions.model_validate(
        {
            "format": format_.value,
            "raw": raw.value,
            "wiki_only": wiki_only,
            "sources": source or (),
            "since": since and since.date(),
            "until": until and until.date(),
            "levels": sorted({chosen.value for chosen in level or Level}),
            "reviewed_only": reviewed,
            "pseudonyms": pseudonyms,
            "prompts_only": prompts_only,
            "without": without or (),
            "eval_share": eval_share,
            "version": version,
            "output": output,
        }
    )
    dataset = opened(slug)
    if dry_run:
        _foresee(dataset, options, as_json=as_json)
        return
    with using_model(dataset, model, api_base, max_cost=max_cost, max_calls=max_calls) as llm:
        report = export_with_consent(dataset, options, llm, yes=yes)
    outlook = say_whose(report, options)
    for line in report.notes:
        note(line)
    say_json(asdict(report)) if as_json else _describe(report, outlook.about_mix(options))


@export.command()
def verify(
    context: typer.Context,
    version: Version = None,
    folder: Annotated[Path | None, typer.Option(help="Check a copy in this folder instead.")] = None,
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Check every file of a version against its manifest."""
    from likeness.core.usecases.export_versions import verify_version

    found = run(verify_version(folder or _dataset(context, slug), version))
    if as_json:
        say_json({"version": found.version, "ok": not found.faults, "files": found.files, "faults": found.faults})
    elif found.faults:
        say("\n".join(f"{found.version}: {fault}." for fault in found.faults))
    else:
        say(f"{found.version} is intact: {counted(found.files, 'file')}.")
    if found.faults:
        note("The export is not as it was written. Make a new one with `likeness export`.")
        raise typer.Exit(Exit.FAILURE)


@export.command()
def diff(context: typer.Context, before: str, after: str, slug: Slug = None, as_json: AsJson = False) -> None:
    """Show the pairs, sources and profile that changed between two versions."""
    from likeness.core.usecases.export_versions import compare_versions

    found = run(compare_versions(_dataset(context, slug), before, after))
    say_json(found) if as_json else _describe_diff(found)


@export.command()
def copy(
    context: typer.Context,
    output: Annotated[Path, typer.Option(help="A new or empty folder, or an earlier export.")],
    version: Version = None,
    slug: Slug = None,
) -> None:
    """Copy a stored version out."""
    from likeness.core.usecases.export_versions import copy_version

    say(f"Copied to {run(copy_version(_dataset(context, slug), version, output))}")


@export.command()
def withdraw(context: typer.Context, version: str, slug: Slug = None, yes: Yes = False) -> None:
    """Delete a version's files. Its row stays in the history."""
    from likeness.core.usecases.export_versions import apply_withdrawal, plan_withdrawal

    dataset = _dataset(context, slug)
    plan = plan_withdrawal(dataset, version)
    require_consent(f"Delete the files of the export {version}?", yes=yes)
    apply_withdrawal(dataset, plan)
    say("\n".join([f"Withdrew {version}.", *plan.warnings()]))


@export.command()
def pairs(context: typer.Context, version: Version = None, slug: Slug = None, as_json: AsJson = False) -> None:
    """Print a version's pairs; with --json, one on each line."""
    from likeness.core.usecases.export_pairs import stored_pairs

    for pair in stored_pairs(_dataset(context, slug), version):
        if as_json:
            say_json(pair)
        else:
            say(f"{pair.id}  {pair.kind}, {pair.split}\nQ: {pair.question}\nA: {pair.answer}\n")


@export.command()
def strike(context: typer.Context, pair: PairId, slug: Slug = None) -> None:
    """Leave a pair out of later versions."""
    from likeness.core.usecases.export_pairs import strike_pair

    strike_pair(_dataset(context, slug), pair)
    say(f"Later versions leave out {pair}.")


@export.command()
def edit(
    context: typer.Context,
    pair: PairId,
    question: Annotated[str | None, typer.Option(help="The new question.")] = None,
    answer: Annotated[str | None, typer.Option(help="The new answer.")] = None,
    slug: Slug = None,
) -> None:
    """Reword a pair for later versions."""
    if question is None and answer is None:
        raise typer.BadParameter("Give --question, --answer or both.")
    from likeness.core.usecases.export_pairs import edit_pair

    edited = edit_pair(_dataset(context, slug), pair, question, answer)
    say(f"Q: {edited.question}\nA: {edited.answer}")


@export.command()
def restore(context: typer.Context, pair: PairId, slug: Slug = None) -> None:
    """Undo the strike or edit of a pair."""
    from likeness.core.usecases.export_pairs import restore_pair

    restored = restore_pair(_dataset(context, slug), pair)
    say(f"Later versions have {pair} as it was." if restored else f"{pair} was neither left out nor edited.")


def _dataset(context: typer.Context, slug: str | None) -> Dataset:
    """`--slug` may stand before the subcommand or after it."""
    return opened(slug or (context.parent.params["slug"] if context.parent else None))


def _foresee(dataset: Dataset, options: "ExportOptions", *, as_json: bool) -> None:
    from likeness.core.usecases.export_people import MOST_NAMED, prepare_export

    outlook = run(prepare_export(dataset, options))
    for line in outlook.notes:
        note(line)
    examples = [pair for pair in outlook.examples.pairs if pair.id not in outlook.examples.struck][:SHOWN_EXAMPLES]
    if as_json:
        masked = {"withheld": outlook.withheld, "pending_flags_masked": outlook.pending_flags}
        say_json({"dry_run": True, "format": options.format} | outlook.as_record() | masked | {"examples": examples})
        return
    say(outlook.about_mix(options) + "\n")
    for pair in examples:
        say(f"Q: {shorten(pair.question, LINE_WIDTH)}\nA: {shorten(pair.answer, LINE_WIDTH)}\n")
    say("\n".join(filter(None, [outlook.about_others(options), outlook.about_left_out(options)])))
    if len(outlook.others) > MOST_NAMED:
        say_table((held.name, f"{held.messages:,}") for held in outlook.others)
    for line in outlook.about_kept_back():
        say(line)
    if outlook.withheld:
        note("Review what is withheld with `likeness pii topics`.")


def _list(dataset: Dataset, *, as_json: bool) -> None:
    from likeness.core.usecases.export_versions import check_versions, list_versions

    if warning := run(check_versions(dataset)):
        note(warning)
    rows = list_versions(dataset)
    if as_json:
        say_json({"exports": rows})
    elif not rows:
        say("No exports yet. Make one with `likeness export`.")
    else:
        say_table(
            (
                row.version,
                row.when,
                f"{row.turns} turns",
                row.export_hash,
                f"{row.sources} sources",
                row.format,
                f"{row.state}: {row.reason}" if row.reason else row.state,
            )
            for row in rows
        )
        for state, meaning in STATE_MEANINGS.items():
            if any(row.state == state for row in rows):
                note(f"{state}: {meaning}")


def _describe(report: "ExportReport", mix: str) -> None:
    parts = [counted(report.pairs, "pair") + (f" ({report.held_out:,} held out)" if report.held_out else "")]
    parts += [f"{counted(report.raw_turns, 'turn')} in raw/"] if report.raw_turns else []
    say(f"Exported {report.version}: {', '.join(parts)}, a profile of {counted(report.profile_words, 'word')}.")
    say(mix)
    places = [("Stored in", report.path), ("Copied to", report.output), ("Hash", report.export_hash)]
    say_table(row for row in places if row[1])
    if report.pending_flags_masked:
        say(f"{counted(report.pending_flags_masked, 'pending flag')} masked. See `likeness pii list`.")
    if report.trainer_command:
        say(f"{report.next_step}\n  {report.trainer_command}")


def _describe_diff(found: "ExportDiff") -> None:
    added, removed, changed = found.pairs_added, found.pairs_removed, found.pairs_changed
    say(f"Pairs: {len(added):,} added, {len(removed):,} removed, {len(changed):,} changed")
    for sign, listed in (("+", added), ("-", removed), ("~", [change.after for change in changed])):
        for pair in listed[:SHOWN_CHANGES]:
            say(f"  {sign} {pair.id}  {shorten(f'{pair.question} → {pair.answer}', LINE_WIDTH)}")
        if len(listed) > SHOWN_CHANGES:
            say(f"  {sign} and {len(listed) - SHOWN_CHANGES:,} more, which --json gives")
    sources = (("+", found.sources_added), ("-", found.sources_removed), ("~", found.sources_changed))
    sections = {
        "Sources": [f"{sign} {name}" for sign, names in sources for name in names],
        "Options": [f"~ {name}" for name in found.options_changed],
        "Profile": [line for line in found.profile[2:] if not line.startswith("@@")],
    }
    for title, lines in sections.items():
        say(f"{title}:" + "".join(f"\n  {line}" for line in lines) if lines else f"{title}: unchanged")
