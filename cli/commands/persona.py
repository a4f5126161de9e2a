"""`generate`, `analyze`, `chat` and `evaluate`. Each takes a folder, or a dataset in its place."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

import typer

from likeness.cli import reading as flags
from likeness.cli.exporting import PromptsOnly, Pseudonyms, Without, export_with_consent, say_whose
from likeness.cli.model_use import confirm_estimate, confirm_sending, note_unjudged, using_model
from likeness.cli.opening import opened
from likeness.cli.options import ApiBase, AsJson, MaxCalls, MaxCost, ModelName, Slug, Yes
from likeness.cli.output import has_terminal, note, run, say, say_json, say_table
from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, LikenessError
from likeness.core.base.progress import finish
from likeness.core.base.text import counted, one_line, printable, shorten
from likeness.core.export.formats import KIT

if TYPE_CHECKING:
    from likeness.core.readers.options import ReadOptions
    from likeness.core.usecases.persona_analysis import Analysis
    from likeness.core.usecases.persona_chat import ChatSession, Reply
    from likeness.core.usecases.tuned_models import Tuned

app = typer.Typer()
REVIEW_IN_A_DATASET = (
    "To review them, make a dataset: `likeness init --slug SLUG --name NAME`, `likeness ingest --source FILE` and "
    "`likeness pii topics`. Then run `likeness generate --slug SLUG --output DIR`."
)

QUOTE_WIDTH = 200
BAR_WIDTH = 30
COMMANDS = "/open N shows a source in its context, /new starts afresh, and /quit leaves."

Input = Annotated[Path | None, typer.Argument(metavar="[INPUT]", help="A folder of chats and writings, or one export.")]
Kit = Annotated[Path | None, typer.Argument(metavar="[DIR]", help="A kit's folder.")]
TUNED_HELP = "Use the model that was tuned on this export. If it has another name, give VERSION=MODEL."
Name = Annotated[str | None, typer.Option("--name", help="The person's name. By default the speaker's or folder's.")]


@app.command()
def generate(
    source: Input = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="The kit's folder.")] = None,
    slug: Slug = None,
    name: Name = None,
    persona_name: flags.PersonaNames = None,
    persona_role: flags.PersonaRole = None,
    date_order: flags.DateOrder = None,
    as_document: flags.AsDocument = False,
    speaker_column: flags.SpeakerColumn = None,
    partial: flags.Partial = False,
    pseudonyms: Pseudonyms = False,
    prompts_only: PromptsOnly = False,
    without: Without = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Make a persona kit: a folder that lets any model speak in a person's voice."""
    if source and not output:
        raise typer.BadParameter("Say where the kit goes, with --output DIR.")
    from likeness.core.export.options import ExportOptions
    from likeness.core.readers.options import ReadOptions
    from likeness.core.usecases.topic_review import REVIEW

    options = ExportOptions(
        format=KIT, output=output, pseudonyms=pseudonyms, prompts_only=prompts_only, without=tuple(without or ())
    )
    reading = ReadOptions(
        date_order=date_order,
        persona_role=persona_role,
        as_document=as_document,
        partial=partial,
        speaker_column=speaker_column,
    )
    with (
        _dataset(source, slug, reading, persona_name, name, output) as dataset,
        using_model(dataset, model, api_base, max_cost=max_cost, max_calls=max_calls) as llm,
    ):
        report = export_with_consent(dataset, options, llm, yes=yes)
    outlook = say_whose(report, options)
    for line in report.notes:
        note(line.replace(REVIEW, REVIEW_IN_A_DATASET) if source else line)
    kit, masked = report.output or report.path, report.pending_flags_masked
    if as_json:
        counts = {"pairs": report.pairs, "held_out": report.held_out, "pending_flags_masked": masked}
        say_json({"output": kit, "version": None if source else report.version, **counts, **outlook.as_record()})
        return
    say(f"The kit is in {kit}, with {counted(report.pairs, 'pair')} ({report.held_out:,} held out).")
    if masked:
        review = "To review them, import the folder into a dataset." if source else "See `likeness pii list`."
        say(f"{counted(masked, 'private detail')} masked. {review}")
    say("Talk to it with `likeness chat DIR`, or score it with `likeness evaluate DIR`.")


@app.command()
def analyze(
    source: Input = None,
    slug: Slug = None,
    name: Name = None,
    persona_name: flags.PersonaNames = None,
    persona_role: flags.PersonaRole = None,
    date_order: flags.DateOrder = None,
    as_document: flags.AsDocument = False,
    speaker_column: flags.SpeakerColumn = None,
    partial: flags.Partial = False,
    as_json: AsJson = False,
) -> None:
    """Report how a person writes, what about, and what they value."""
    from likeness.core.readers.options import ReadOptions
    from likeness.core.usecases.persona_analysis import analysis_in_kit, analyze_persona

    found = analysis_in_kit(source) if source and not slug else None
    if found is None:
        reading = ReadOptions(
            date_order=date_order,
            persona_role=persona_role,
            as_document=as_document,
            partial=partial,
            speaker_column=speaker_column,
        )
        with _dataset(source, slug, reading, persona_name, name) as dataset:
            found = run(analyze_persona(dataset))
    say_json(found) if as_json else _describe(found)


@app.command()
def chat(
    kit: Kit = None,
    slug: Slug = None,
    message: Annotated[str | None, typer.Option("--message", "-m", help="Say this, print the reply and leave.")] = None,
    tuned: Annotated[str | None, typer.Option(metavar="VERSION", help=TUNED_HELP)] = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Talk to a persona, with citations. Without a terminal, each line of stdin is a message."""
    from likeness.core.base.settings import load_settings
    from likeness.core.usecases.persona_chat import open_chat
    from likeness.core.usecases.tuned_models import open_tuned_chat

    if tuned and model:
        raise typer.BadParameter("Give --tuned or --model, not both. --tuned VERSION=MODEL names a tuned model.")
    subject = _kit_or_dataset(kit, slug)
    with ExitStack() as stack:
        if tuned:
            (found,) = _tuned(_with_exports(subject), [tuned], api_base, max_cost, max_calls)
            talk = stack.enter_context(run(open_tuned_chat(_with_exports(subject), load_settings(), found)))
        else:
            llm = stack.enter_context(using_model(None, model, api_base, max_cost=max_cost, max_calls=max_calls))
            talk = stack.enter_context(run(open_chat(subject, load_settings(), llm)))
        if talk.notice:
            note(talk.notice)
        note_unjudged(talk.model, subject)
        confirm_sending(talk.model, yes=yes)
        if message is not None:
            _exchange(talk, message, as_json=as_json)
        elif has_terminal():
            _converse(talk, as_json=as_json)
        elif not [_exchange(talk, line, as_json=as_json) for line in sys.stdin if line.strip()]:
            raise BadInput("There was no message.", hint="Give --message, or one message on each line of stdin.")


@app.command()
def evaluate(
    kit: Kit = None,
    slug: Slug = None,
    test_set: Annotated[
        Path | None, typer.Option(help="{question, answer} lines. By default the latest conversations.")
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="The most questions to ask.")] = 20,
    tuned: Annotated[list[str] | None, typer.Option(metavar="VERSION", help=f"{TUNED_HELP} May be repeated.")] = None,
    model: ModelName = None,
    api_base: ApiBase = None,
    max_cost: MaxCost = None,
    max_calls: MaxCalls = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Score a persona, or models tuned on its exports, on real replies that they have not seen."""
    from likeness.core.base.settings import NO_MODEL, load_settings
    from likeness.core.usecases.persona_evaluation import apply_evaluation, plan_evaluation

    subject = _kit_or_dataset(kit, slug)
    dataset = subject if isinstance(subject, Dataset) else None
    found = _tuned(_with_exports(subject), tuned, api_base, max_cost, max_calls) if tuned else []
    if found and not model:  # The one in the settings is not what was asked about, and may cost money.
        model = NO_MODEL
    with (
        using_model(dataset, model, api_base, max_cost=max_cost, max_calls=max_calls) as llm,
        run(plan_evaluation(subject, load_settings(), llm, test_set, limit, found)) as plan,
    ):
        if plan.notice:
            note(plan.notice)
        note_unjudged(llm, subject)
        if llm:
            confirm_estimate(llm, plan.estimate(llm), yes=yes)
        for own in found:
            note_unjudged(own.model, subject)
            confirm_sending(own.model, yes=yes)
        result = run(apply_evaluation(plan))
    if as_json:
        say_json(result)
        return
    say(f"{len(result.items):,} of {counted(result.held_out, 'unseen reply', 'unseen replies')}, scored from 0 to 1:")
    say_table(result.table())
    for line in result.notes:
        note(line)


def _one_of(folder: Path | None, slug: str | None) -> None:
    if folder and slug:
        raise typer.BadParameter("Give a folder or --slug, not both.")


@contextmanager
def _dataset(
    source: Path | None,
    slug: str | None,
    reading: "ReadOptions",
    speakers: list[str] | None,
    name: str | None,
    output: Path | None = None,
) -> Iterator[Dataset]:
    _one_of(source, slug)
    if source is None:
        if name or speakers or reading.persona_role or reading.date_order:
            raise typer.BadParameter("--name, --persona-name, --persona-role and --date-order go with a folder.")
        yield opened(slug)
        return
    from likeness.core.usecases.from_folder import import_folder, throwaway_dataset

    with throwaway_dataset() as dataset:
        flags.print_skipped(run(import_folder(dataset, source, reading, speakers or (), name, output)))
        yield dataset


def _kit_or_dataset(kit: Path | None, slug: str | None) -> Path | Dataset:
    _one_of(kit, slug)
    return kit or opened(slug)


def _with_exports(subject: Path | Dataset) -> Dataset:
    if isinstance(subject, Path):
        raise typer.BadParameter("--tuned names an export of a dataset, so it goes with --slug and not with a folder.")
    return subject


def _tuned(
    dataset: Dataset, wanted: list[str], api_base: str | None, max_cost: float | None, max_calls: int | None
) -> list["Tuned"]:
    from likeness.core.base.settings import load_settings
    from likeness.core.llm.model import Budget
    from likeness.core.usecases.tuned_models import open_tuned

    budget = Budget(max_cost=max_cost, max_calls=max_calls)
    return run(open_tuned(dataset, load_settings(api_base=api_base), wanted, api_base, budget))


def _exchange(talk: "ChatSession", message: str, *, as_json: bool) -> "Reply":
    if as_json:
        reply = finish(talk.say(message))
        say_json(reply.as_record())
        return reply
    reply = finish(talk.say(message, lambda piece: print(printable(piece), end="", flush=True)))
    say()
    if reply.notice:
        say(f"({reply.notice})")
    for number, memory in enumerate(reply.citations, 1):
        quote = "" if memory.text == reply.text else f": {shorten(memory.text, QUOTE_WIDTH)}"
        say(f"  [{number}] {one_line(memory.place)}{quote}")
    print(flush=True)
    return reply


def _converse(talk: "ChatSession", *, as_json: bool) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  # It gives `input` line editing.
    note(f"This is an echo of {talk.name}, not the person. {COMMANDS}")
    last: Reply | None = None
    with suppress(EOFError):
        while (line := input("> ").strip()) not in ("/quit", "/exit"):
            if line == "/new":
                talk.start_afresh()
            elif line.startswith("/"):
                sources = {f"/open {n}": memory for n, memory in enumerate(last.citations if last else (), 1)}
                memory = sources.get(one_line(line))
                say(f"{memory.place} · {memory.id}\n{indent(memory.context, '  ')}\n") if memory else note(COMMANDS)
            elif line:
                try:
                    last = _exchange(talk, line, as_json=as_json)
                except LikenessError as error:
                    note(str(error))
                except KeyboardInterrupt:
                    note("\nStopped.")


def _describe(analysis: "Analysis") -> None:
    say(f"{analysis.name}: {counted(analysis.words, 'word')} in {counted(analysis.passages, 'passage')}\n")
    say_table(analysis.summary())
    for title, values in analysis.charts().items():
        if most := max(values.values(), default=0):
            say(f"\n{title}")
            say_table(("", label, f"{n:,}", "█" * round(BAR_WIDTH * n / most)) for label, n in values.items())
    for title, lines in (
        ("Traits", [trait.about for trait in analysis.traits]),
        ("Stated values", [f"“{one_line(value.text)}”" for value in analysis.values]),
    ):
        if lines:
            say("\n  ".join([f"\n{title}", *lines]))
