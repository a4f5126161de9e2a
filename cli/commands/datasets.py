"""`likeness init`, `list`, `stats`, `rename` and `delete`."""

from dataclasses import asdict
from typing import Annotated

import typer

from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import note, require_consent, say, say_json, say_table

app = typer.Typer()
Name = Annotated[str, typer.Option("--name", help="The person's name.")]


@app.command()
def init(
    slug: Annotated[str, typer.Option("--slug", help="A short name for the dataset's folder.")],
    name: Annotated[str | None, typer.Option("--name", help="The person's name.")] = None,
    show_stats: Annotated[bool, typer.Option("--stats", help="The same as `likeness stats`.")] = False,
    as_json: AsJson = False,
) -> None:
    """Create a dataset."""
    from likeness.core.usecases.datasets import start_dataset

    if show_stats:
        stats(slug, as_json)
        return
    if name is None:
        raise typer.BadParameter("A new dataset needs the person's name.", param_hint="--name")
    dataset = start_dataset(slug, name)
    if as_json:
        say_json({"slug": dataset.slug, "name": dataset.manifest().name, "path": dataset.path})
    else:
        say(f"Created {dataset.path}.")
        note(f"Next: likeness ingest --slug {slug} --source PATH")


@app.command("list")
def list_all(as_json: AsJson = False) -> None:
    """List the datasets."""
    from likeness.core.usecases.datasets import list_library

    rows: list[dict[str, object]] = []
    for listed in list_library():
        dataset, manifest = listed.dataset, listed.manifest
        if manifest is None:
            rows.append({"slug": dataset.slug, "path": dataset.path, "problem": listed.problem})
            continue
        counts = {"total_messages": manifest.stats.total_messages, "exports": len(manifest.export_history)}
        rows.append({"slug": dataset.slug, "name": manifest.name, "path": dataset.path, **counts})
    if as_json:
        say_json({"datasets": rows})
    elif rows:
        shown = [
            (r["slug"], r.get("name") or r["problem"], r.get("total_messages", ""), r.get("exports", "")) for r in rows
        ]
        say_table([("Dataset", "Name", "Messages", "Exports"), *shown])
    else:
        note("No datasets yet. Create one with `likeness init --slug SLUG --name NAME`, or try `likeness demo`.")


@app.command()
def stats(slug: Slug = None, as_json: AsJson = False) -> None:
    """Show what a dataset holds, and the next step."""
    from likeness.core.usecases.overview import overview

    summary = overview(opened(slug))
    if as_json:
        say_json(asdict(summary))
    else:
        say(f"{summary.name} ({summary.slug})")
        say_table(summary.rows())
        note(f"Next: {summary.next_step.advice} `{summary.next_step.command}`")


@app.command()
def rename(name: Name, slug: Slug = None) -> None:
    """Change the name of a dataset's person. Its short name stays."""
    from likeness.core.usecases.datasets import rename_person

    dataset = opened(slug)
    say(f"{dataset.slug} is now about {rename_person(dataset, name)}.")


@app.command()
def delete(slug: Annotated[str, typer.Option("--slug", help="The dataset.")], yes: Yes = False) -> None:
    """Delete a dataset, with its sources, wiki and exports."""
    from likeness.core.base.library import find_dataset
    from likeness.core.usecases.datasets import remove_dataset

    dataset = find_dataset(slug)
    require_consent(f"Delete {dataset.path} for good?", yes=yes)
    remove_dataset(dataset)
    say(f"Deleted {slug}.")
