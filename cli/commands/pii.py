"""`likeness pii`: review privacy flags from a script."""

from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli.erasing import apply_with_consent
from likeness.cli.opening import opened
from likeness.cli.options import AsJson, Slug, Yes
from likeness.cli.output import note, run, say, say_json, say_table
from likeness.cli.pii_scan import scan_file
from likeness.cli.pii_topics import Decision, State, judged, list_topics, note_waiting
from likeness.core.base.text import counted, shorten
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.topics import TOPICS, Topic

if TYPE_CHECKING:
    from likeness.core.usecases.flag_review import Decisions

app = typer.Typer()
pii = typer.Typer(help="Review private details and sensitive topics.", no_args_is_help=True)
app.add_typer(pii, name="pii")
pii.command("scan")(scan_file)
pii.command("topics")(list_topics)

OfKind = Annotated[Kind | None, typer.Option("--kind", help="A kind of private detail.")]


@pii.command("list")
def list_flags(
    slug: Slug = None,
    kind: OfKind = None,
    source: Annotated[str | None, typer.Option("--source", help="Only in this source.")] = None,
    state: Annotated[State | None, typer.Option("--state", help="Only in this state.")] = None,
    each: Annotated[bool, typer.Option("--each", help="A row for each place, with an id of its own.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the private details, unmasked. Identical values are one row."""
    from likeness.core.usecases import flag_review
    from likeness.core.usecases.topic_coverage import DETAILS_NOT_SOUGHT, DETAILS_SOUGHT

    dataset = opened(slug)
    groups = flag_review.list_flags(dataset, flag_review.FlagFilter(kind, source, state), each=each)
    texts = flag_review.flagged_texts(dataset, (group.first for group in groups))
    rows = [
        {
            "id": flag.id if each else flag.value,
            "kind": flag.kind,
            "state": group.states[0] if len(group.states) == 1 else "mixed",
            "count": group.count,
            "text": texts.get(flag, ""),
            "confidence": flag.confidence,
            "reason": flag.reason,
            "message_id": flag.message_id,
            "field": flag.field.split(".")[0],
        }
        for group, flag in ((group, group.first) for group in groups)
    ]
    if as_json:
        say_json({"flags": rows})
        return
    if rows:
        cells = [(r["id"], r["kind"], r["state"], r["count"], shorten(str(r["text"]), 44), r["reason"]) for r in rows]
        say_table([("Id", "Kind", "State", "Count", "Text", "Why"), *cells])
        note("Next: likeness pii decide keep|redact|drop ID")
        note("keep lets it show, redact masks it for good, and drop hides its whole message.")
    else:
        note(f"No private detail is flagged. {DETAILS_SOUGHT} {DETAILS_NOT_SOUGHT}")
    note_waiting(dataset)


@pii.command()
def decide(
    decision: Annotated[
        Decision,
        typer.Argument(help="keep shows it, redact or withhold masks it, and drop hides its message or paragraph."),
    ],
    ids: Annotated[list[str] | None, typer.Argument(help="Ids from `pii list`, or flagged values themselves.")] = None,
    kind: Annotated[Kind | None, typer.Option("--kind", help="Every undecided flag of this kind.")] = None,
    topic: Annotated[
        list[str] | None, typer.Option("--topic", help=f"A sensitive topic: {', '.join(TOPICS)}, or all.")
    ] = None,
    person: Annotated[
        str | None, typer.Option("--person", help="The sensitive messages that this person wrote, or `persona`.")
    ] = None,
    burst: Annotated[
        list[str] | None, typer.Option("--burst", help="An id from `pii topics`, with the flagged messages next to it.")
    ] = None,
    message: Annotated[list[str] | None, typer.Option("--message", help="An id from `pii topics`, alone.")] = None,
    unjudged: Annotated[
        bool, typer.Option("--unjudged", help="With keep: what cannot be checked for topics may leave unchecked.")
    ] = False,
    slug: Slug = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Decide on flags. A decision on a value, a kind, a topic or a person also holds for later imports."""
    from likeness.core.usecases.flag_decisions import all_of, on_kind, on_named
    from likeness.core.usecases.topic_coverage import staying
    from likeness.core.usecases.topic_listing import count_not_kept, on_named_topics, state_named, topics_named
    from likeness.core.usecases.topic_review import on_unjudged

    on_topics = bool(topic or person or burst or message)
    if not (ids or kind or on_topics or unjudged):
        raise typer.BadParameter("Give ids from `likeness pii list`, --kind, --topic, --person, --burst or --message.")
    if unjudged and decision not in ("keep", "pending"):
        raise typer.BadParameter("It goes with keep, or with pending to take that back.", param_hint="--unjudged")
    state, topics = state_named(decision), topics_named(topic or ())
    dataset = judged(slug) if on_topics else opened(slug)
    chosen = [on_named(dataset, name, state) for name in ids or ()] + ([on_kind(kind, state)] if kind else [])
    if on_topics:
        chosen.append(
            on_named_topics(dataset, state, topics=topics, person=person, messages=message or (), bursts=burst or ())
        )
    if unjudged:
        chosen.append(on_unjudged(dataset, may_leave=state == "keep"))
    apply_with_consent(dataset, all_of(chosen), yes=yes, as_json=as_json, on_topics=on_topics)
    if state == "keep" and (left := count_not_kept(dataset, topics, person)):
        note(f"{staying(left)} See `likeness pii topics --all`, and keep one with --message ID.")


@pii.command()
def rule(
    word: Annotated[list[str] | None, typer.Option("--word", help="Flag this word or phrase everywhere.")] = None,
    pattern: Annotated[list[str] | None, typer.Option("--pattern", help="Flag this regular expression.")] = None,
    remove: Annotated[list[str] | None, typer.Option("--remove", help="Stop flagging this word or pattern.")] = None,
    slug: Slug = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Add or remove words and patterns of your own. With no option, list the rules."""
    from likeness.core.base.library import open_dataset
    from likeness.core.usecases.flag_decisions import own_rules
    from likeness.core.usecases.flag_review import list_rules
    from likeness.core.usecases.slow_patterns import SlowPattern, open_without

    dataset = open_dataset(slug)
    if word or pattern or remove:
        left = run(open_without(dataset, remove or ()))
        choice = own_rules(words=word or (), patterns=pattern or (), remove=left)
        apply_with_consent(dataset, choice, yes=yes, as_json=as_json)
    else:
        try:
            opened(slug)
        except SlowPattern as slow:
            note(str(slow))
        _print_rules(list_rules(dataset), as_json=as_json)


@pii.command("flag")
def flag_by_hand(
    message: Annotated[str, typer.Argument(help="A message's id, or the start of it.")],
    text: Annotated[str | None, typer.Option("--text", help="Flag only these words of it.")] = None,
    topic: Annotated[Topic | None, typer.Option("--topic", help="Withhold it as a sensitive topic.")] = None,
    slug: Slug = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Flag a message that no detector caught."""
    from likeness.core.usecases import flag_decisions, topic_review

    if text and topic:
        raise typer.BadParameter("Give --text to mask words, or --topic to withhold the message, not both.")
    dataset = opened(slug)
    choice = topic_review.by_hand(dataset, message, topic) if topic else flag_decisions.by_hand(dataset, message, text)
    apply_with_consent(dataset, choice, yes=yes, as_json=as_json, on_topics=bool(topic))


def _print_rules(decisions: "Decisions", *, as_json: bool) -> None:
    if as_json:
        say_json({"kinds": decisions.kinds, "values": decisions.values, "patterns": decisions.patterns})
        return
    say_table(
        [
            *(("kind", kind, state) for kind, state in decisions.kinds.items()),
            *(("value", value, state) for value, state in decisions.values.items()),
            *(("pattern" if own.regex else "word", own.text, "flag") for own in decisions.patterns),
        ]
    )
    say(counted(len(decisions.kinds) + len(decisions.values) + len(decisions.patterns), "rule") + ".")
