"""`likeness kg`: ask the knowledge graph, correct it, and let a model add to it."""

from collections.abc import Sequence
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.correcting import opened_within, report_correction, wants_json, with_all_read
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, HoldBack, MaxCalls, MaxCost, ModelName, ParallelCalls, Slug, Yes
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.text import counted, shorten

if TYPE_CHECKING:
    from likeness.core.graph.elements import Entity, Relation
    from likeness.core.usecases.graph_queries import KnowledgeGraph
    from likeness.core.usecases.topic_marks import Marks

app = typer.Typer()
kg = typer.Typer()
app.add_typer(kg, name="kg")

Name = Annotated[str, typer.Argument(help="Any name of the person, place or thing.")]
NewName = Annotated[str, typer.Argument(help="The new name.")]
QUOTE_WIDTH = 110


class Format(StrEnum):
    GRAPHML = "graphml"
    MERMAID = "mermaid"


@kg.callback(invoke_without_command=True)
def query(
    context: typer.Context,
    slug: Slug = None,
    entity: Annotated[
        str | None, typer.Option("--entity", metavar="NAME", help="Show the relations of one name.")
    ] = None,
    path: Annotated[
        tuple[str, str] | None, typer.Option("--path", metavar="FROM TO", help="Show how two names are connected.")
    ] = None,
    stats: Annotated[bool, typer.Option("--stats", help="Count names and relations.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the people, places and things.")] = False,
    events: Annotated[bool, typer.Option("--events", help="Show the timeline, or all events of --entity.")] = False,
    as_of: Annotated[
        str | None, typer.Option("--as-of", metavar="DATE", help="Only what held in this year, month or day.")
    ] = None,
    form: Annotated[Format | None, typer.Option("--format", help="Print the graph for another program.")] = None,
    as_json: AsJson = False,
) -> None:
    """Ask the knowledge graph. With no option, show every relation."""
    if context.invoked_subcommand:
        if entity or path or stats or listing or events or as_of or form:
            raise typer.BadParameter(f"`kg {context.invoked_subcommand}` takes none of the options that ask the graph.")
        return
    if sum(map(bool, (entity is not None or events, path, stats, listing))) > 1:
        raise typer.BadParameter("Choose one of --entity, --events, --path, --stats and --list.")
    if form and (as_json or stats or listing or events):
        raise typer.BadParameter("--format goes only with --entity, --path and --as-of.")
    from likeness.core.usecases.topic_marks import load_marks

    dataset = with_all_read(opened(slug))
    graph, marks = _graph(dataset, needs_facts=not events, leaves=form is not None), load_marks(dataset)
    if stats:
        _show_stats(graph, as_of, as_json)
    elif events:
        _show_events(graph, marks, entity, as_of, as_json)
    elif path:
        _show_path(graph, marks, *path, as_of, form, as_json)
    elif listing:
        _show_entities(graph, as_of, as_json)
    else:
        _show_relations(graph, marks, entity, as_of, form, as_json)


@kg.command()
def add(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A known or a new name, or me for the persona.")],
    relation: Annotated[str, typer.Argument(help="A role such as sister or cat, or a type such as lives_in.")],
    other: Annotated[str, typer.Argument(help="The other end. Left out, it is the persona.")] = "",
    message: Annotated[str, typer.Option("--message", metavar="ID", help="The message to cite.")] = "",
    since: Annotated[str, typer.Option("--since", metavar="DATE", help="When it began.")] = "",
    until: Annotated[str, typer.Option("--until", metavar="DATE", help="When it ended.")] = "",
    past: Annotated[bool, typer.Option("--past", help="It is over, and you do not know since when.")] = False,
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Add a relation, with any person, pet or place that is new: `kg add Mia sister`, `kg add me lives_in York`."""
    from likeness.core.usecases.graph_additions import NewRelation, add_relation

    new = NewRelation(name, relation, other, message, since=since, until=until, is_over=past)
    report_correction(context, as_json, add_relation(with_all_read(opened_within(context, slug)), new))


@kg.command()
def merge(context: typer.Context, name: Name, into: Name, slug: Slug = None, as_json: AsJson = False) -> None:
    """Make two people, places or things one, under the second name."""
    from likeness.core.usecases.graph_corrections import merge_entities

    report_correction(context, as_json, merge_entities(with_all_read(opened_within(context, slug)), name, into))


@kg.command()
def split(
    context: typer.Context,
    name: Name,
    new_name: Annotated[str, typer.Argument(help="One of its other names, or a new name.")],
    relations: Annotated[
        list[str] | None, typer.Option("--relation", metavar="ID", help="A relation to move. Repeat it for more.")
    ] = None,
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Make two of one name."""
    from likeness.core.usecases.graph_corrections import split_entity

    report_correction(
        context, as_json, split_entity(with_all_read(opened_within(context, slug)), name, new_name, relations or ())
    )


@kg.command()
def rename(context: typer.Context, name: Name, new_name: NewName, slug: Slug = None, as_json: AsJson = False) -> None:
    """Rename a person, place or thing. The old name still finds it."""
    from likeness.core.usecases.graph_corrections import rename_entity

    report_correction(context, as_json, rename_entity(with_all_read(opened_within(context, slug)), name, new_name))


@kg.command()
def retype(
    context: typer.Context,
    name: Name,
    kind: Annotated[str, typer.Argument(metavar="TYPE", help="person, pet, place, organisation or event.")],
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Say whether a name is a person, pet, place, organisation or event."""
    from likeness.core.usecases.graph_corrections import retype_entity

    report_correction(context, as_json, retype_entity(with_all_read(opened_within(context, slug)), name, kind))


@kg.command()
def end(
    context: typer.Context,
    relation: Annotated[str, typer.Argument(help="The relation's id.")],
    date: Annotated[str, typer.Argument(help="2024, 2024-03 or 2024-03-14.")],
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Say when a relation ended."""
    from likeness.core.usecases.graph_corrections import end_relation

    report_correction(context, as_json, end_relation(with_all_read(opened_within(context, slug)), relation, date))


@kg.command()
def delete(
    context: typer.Context,
    target: Annotated[str, typer.Argument(help="The id of a relation or an event, or a name.")],
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Take something wrong out of the graph. Its messages stay."""
    from likeness.core.usecases.graph_corrections import delete_from_graph

    report_correction(context, as_json, delete_from_graph(with_all_read(opened_within(context, slug)), target))


@kg.command()
def undo(
    context: typer.Context,
    number: Annotated[int | None, typer.Argument(help="Its number in `kg corrections`; by default the latest.")] = None,
    slug: Slug = None,
    as_json: AsJson = False,
) -> None:
    """Take back a correction."""
    from likeness.core.usecases.graph_corrections import undo_correction

    report_correction(
        context, as_json, undo_correction(with_all_read(opened_within(context, slug)), number), prefix="Undone: "
    )


@kg.command("corrections")
def list_corrections(context: typer.Context, slug: Slug = None, as_json: AsJson = False) -> None:
    """List your corrections."""
    from likeness.core.usecases.graph_corrections import list_corrections as corrections_of

    made = corrections_of(opened_within(context, slug))
    if wants_json(context, as_json):
        say_json({"corrections": [correction.as_record() for correction in made]})
    elif made:
        say_table((correction.number, correction.made_at[:10], correction) for correction in made)
    else:
        note("No corrections yet. `likeness kg --help` lists the commands that make them.")


@kg.command()
def rebuild(context: typer.Context, slug: Slug = None, as_json: AsJson = False) -> None:
    """Read every message again with no model. Corrections and what a model found are kept."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.reading import read_again

    entities, relations = run(read_again(opened_within(context, slug), load_settings()))
    if wants_json(context, as_json):
        say_json({"entities": entities, "relationships": relations})
    else:
        say(f"The graph has {counted(entities, 'name')} and {counted(relations, 'relation')}.")


@kg.command()
def extend(
    context: typer.Context,
    slug: Slug = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    parallel_calls: ParallelCalls = None,
    hold_back: HoldBack = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Let the model add facts from messages that it has not seen."""
    from likeness.cli.model_use import confirm_reading, using_model
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.reading import estimate_reading, read_with_model
    from likeness.core.usecases.topic_consent import Reach

    dataset = opened_within(context, slug)
    with using_model(
        dataset, model, api_base, max_cost=max_cost, max_calls=max_calls, parallel_calls=parallel_calls
    ) as llm:
        if llm is None:
            raise BadInput("No model is set.", hint="Give one with --model, or set LIKENESS_MODEL.")
        estimate = partial(estimate_reading, dataset, load_settings(), llm)
        confirm_reading(llm, estimate, Reach(dataset), yes=yes, hold_back=hold_back)
        report = run(read_with_model(dataset, load_settings(), llm))
    if report.stopped and not report.failure:
        note(report.stopped)
    if wants_json(context, as_json):
        say_json(report.as_record())
    else:
        say(str(report))
        say_table((f"  {number}", reason) for reason, number in report.rejected.items())
        if report.next_step:
            say(report.next_step)
    if report.failure:
        raise report.failure


def _graph(dataset: Dataset, *, needs_facts: bool, leaves: bool = False) -> "KnowledgeGraph":
    from likeness.core.usecases.graph_queries import read_graph, shared_graph

    graph = run(shared_graph(dataset)) if leaves else read_graph(dataset)
    if needs_facts and graph.is_empty:
        raise NotFound("The graph is empty.", hint="Import a chat or some notes with `likeness ingest`.")
    return graph


def _show_stats(graph: "KnowledgeGraph", as_of: str | None, as_json: bool) -> None:
    stats = graph.stats(as_of)
    if as_json:
        return say_json(stats)
    rows: list[tuple[str, int]] = [("Names", stats.entities)]
    rows += [(f"  {kind}", number) for kind, number in stats.entity_types.items()]
    rows += [("Relations", stats.relationships)]
    rows += [(f"  {kind}", number) for kind, number in stats.relationship_types.items()]
    rows += [(f"Confidence {band}", number) for band, number in stats.confidence_distribution.items()]
    return say_table(rows)


def _show_entities(graph: "KnowledgeGraph", as_of: str | None, as_json: bool) -> None:
    from likeness.core.graph.formats import entities_in, entity_record

    entities = graph.entities() if as_of is None else entities_in(graph, graph.relations(as_of=as_of))
    if as_json:
        return say_json({"entities": [entity_record(entity) for entity in entities]})
    return say_table((entity.name, entity.type, ", ".join(entity.aliases)) for entity in entities)


def _show_events(graph: "KnowledgeGraph", marks: "Marks", name: str | None, as_of: str | None, as_json: bool) -> None:
    from likeness.core.graph.formats import event_record

    events = graph.events(name, as_of)
    if name is None:
        chosen = {event.id for event in graph.timeline()}
        events = [event for event in events if event.id in chosen]
    if as_json:
        return say_json({"events": [event_record(event) for event in events]})
    if not events:
        note("No events were found.")
    return say_table(
        (own.id, own.when, own.who, shorten(own.quote, QUOTE_WIDTH), marks.on_quote(own.message_id, own.quote))
        for own in events
    )


def _show_path(
    graph: "KnowledgeGraph",
    marks: "Marks",
    start: str,
    goal: str,
    as_of: str | None,
    form: Format | None,
    as_json: bool,
) -> None:
    from likeness.core.graph.formats import relation_record
    from likeness.core.usecases.graph_queries import find_path

    first, last = graph.entity(start), graph.entity(goal)
    way, steps = find_path(graph, first.name, last.name, as_of)
    if not way:
        raise NotFound(f"Nothing connects {first.name} and {last.name}.", hint="`likeness kg` shows every relation.")
    names = [entity.name for entity in way]
    if form:
        _draw(form, way, steps)
    elif as_json:
        records = [relation_record(step) for step in steps]
        say_json({"from": first.name, "to": last.name, "path": names, "hops": len(steps), "relationships": records})
    else:
        say(f"{' - '.join(names)} ({counted(len(steps), 'hop')})")
        _list(steps, marks, quotes=True)


def _show_relations(
    graph: "KnowledgeGraph", marks: "Marks", name: str | None, as_of: str | None, form: Format | None, as_json: bool
) -> None:
    from likeness.core.graph.formats import entities_in, entity_record, relation_record

    entity = graph.entity(name) if name is not None else None
    relations = graph.relations(entity, as_of)
    shown = entities_in(graph, relations) if entity or as_of else graph.entities()
    records = [relation_record(relation) for relation in relations] if as_json else []
    if form:
        _draw(form, shown or [entity or graph.persona], relations)
    elif as_json and entity:
        say_json({"entity": entity.name, "type": entity.type, "aliases": entity.aliases, "relationships": records})
    elif as_json:
        say_json({"entities": [entity_record(other) for other in shown], "relationships": records})
    else:
        if entity:
            say(f"{entity.name} ({entity.type})" + (f", also {', '.join(entity.aliases)}" if entity.aliases else ""))
        _list(relations, marks, quotes=entity is not None)


def _list(relations: Sequence["Relation"], marks: "Marks", *, quotes: bool) -> None:
    if not relations:
        note("No relations.")
    for relation in relations:
        mark = marks.on(marks.first_of((cited.message_id, cited.quote) for cited in relation.citations) or "")
        dates = f" ({relation.dates})" if relation.dates else ""
        say(f"{relation.id}  {shorten(relation.sentence, 200)}{dates}  {mark}".rstrip())
        for citation in relation.citations[:2] if quotes else ():
            said = f"{citation.speaker}, {(citation.timestamp or 'undated')[:10]}"
            say(f'          "{shorten(citation.quote, QUOTE_WIDTH)}" ({shorten(said, 80)})')


def _draw(form: Format, entities: Sequence["Entity"], relations: Sequence["Relation"]) -> None:
    from likeness.core.graph.formats import as_graphml, as_mermaid

    say((as_graphml if form is Format.GRAPHML else as_mermaid)(entities, relations))
