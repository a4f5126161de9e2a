"""`likeness doctor` and `likeness reindex`."""

from typing import Annotated

import typer

from likeness.cli.erasing import withdraw_with_consent
from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import Exit, note, require_consent, run, say, say_json

app = typer.Typer()


@app.command()
def doctor(
    slug: Slug = None,
    repair: Annotated[
        bool, typer.Option("--repair", help="Repair files that are missing, damaged or out of date, after a preview.")
    ] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Check a dataset. Exits 0 only if it is consistent."""
    from likeness.core.base.library import find_dataset
    from likeness.core.usecases import repairing
    from likeness.core.usecases.doctor import examine

    dataset = find_dataset(slug)
    while repair and (plan := run(repairing.plan_repair(dataset))).steps and plan.is_possible:
        note("\n".join(plan.describe()))
        require_consent("Repair it?", yes=yes)
        withdraw_with_consent(dataset, run(repairing.repair(dataset, plan)), yes=yes)
    problems = run(examine(dataset))
    consistent = all(problem.harmless for problem in problems)
    if as_json:
        say_json({"consistent": consistent, "problems": problems})
    else:
        for problem in problems:
            say(f"{'Note' if problem.harmless else 'Problem'}: {problem.what} {problem.remedy}")
        if consistent:
            say("The dataset is consistent.")
    if not consistent:
        raise typer.Exit(Exit.FAILURE)


@app.command()
def reindex(
    slug: Slug = None,
    no_embed: Annotated[bool, typer.Option("--no-embed", help="Leave search by meaning for `likeness embed`.")] = False,
    as_json: AsJson = False,
) -> None:
    """Find the private details again, and rebuild the search indexes. Decisions are kept."""
    from likeness.core.base.library import open_dataset
    from likeness.core.base.settings import load_settings
    from likeness.core.base.text import counted
    from likeness.core.usecases import doctor as flow
    from likeness.core.usecases.embed import embed_messages

    settings, dataset = load_settings(), open_dataset(slug)
    run(flow.reindex(dataset))
    if not no_embed and (warning := run(embed_messages(dataset, settings)).warning):
        note(warning)
    total = dataset.manifest().stats.total_messages
    say_json({"total_messages": total}) if as_json else say(f"Indexed {counted(total, 'message')}.")
