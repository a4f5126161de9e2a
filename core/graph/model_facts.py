"""Lets a language model add to what the rules found. It proposes; `proposals.py` checks."""

from collections import Counter
from dataclasses import dataclass, field

from pydantic import BaseModel

from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.facts.relations import ROLES
from likeness.core.graph.model_ledger import Ledger, load_ledger, save_ledger
from likeness.core.graph.passages import choose_passages, options_for
from likeness.core.graph.proposals import (
    SIGNS,
    SPEAKER,
    Passage,
    Proposals,
    ProposedEvent,
    ProposedRelation,
    Rejected,
    checked_event,
    checked_relation,
)
from likeness.core.graph.statements import Happening, Statement
from likeness.core.graph.store import Store
from likeness.core.graph.upkeep import counts, recount, update
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Model, UnusableReply
from likeness.core.llm.prompt import Prompt, count_tokens
from likeness.core.privacy.catalog import Bookmark, Catalog
from likeness.core.privacy.cleared import compose, excerpt, join

MATERIAL_TOKENS, REPLY_TOKENS = 2_500, 1_500

FOR_A_STRETCH = f"""
You build a knowledge graph from numbered messages. Each starts with its number and its speaker.
List the relations that a message states outright, between the speaker and named people, pets, places,
organisations or events. Leave out wishes, plans, questions, jokes and fiction.
- subject and object: "{SPEAKER}" for whoever wrote that message, or a name exactly as the quote spells it.
- relation: one of {", ".join(SIGNS)}; or what the subject is to the object, in the sentence's own word, such as
  brother, daughter, wife, friend, boss or dog.
- time: now, started, ended or past.
- quote: the one sentence that states it, copied exactly.
Under events, quote the sentences in which a speaker tells of something notable that happened to them.
"""
FOR_ONE_NAME = """
You read one sentence and answer a question about a name in it. Choose from the options that the question gives.
Choose "other" unless the sentence says so plainly about its writer.
"""


class Answer(BaseModel):
    answer: str = "other"


@dataclass
class ModelReport:
    """`rejected` counts proposals by the reason. `stopped` is set if the budget ran out; a later run goes on."""

    messages: int = 0
    new_relations: int = 0
    new_events: int = 0
    unusable: int = 0
    awaiting: int = 0
    rejected: dict[str, int] = field(default_factory=dict)
    stopped: str = ""

    def __str__(self) -> str:
        added = f"{counted(self.new_relations, 'relation')} and {counted(self.new_events, 'event')}"
        rejected = counted(sum(self.rejected.values()), "proposal")
        return f"The model read {counted(self.messages, 'message')} and added {added}; {rejected} failed the checks"


@dataclass(frozen=True)
class Job:
    prompt: Prompt
    passages: list[Passage]
    options: dict[str, str] = field(default_factory=dict)


def prompts_for(catalog: Catalog, model: Model) -> list[Prompt]:
    """What `extend` would send now."""
    return [job.prompt for job in _jobs(catalog, model, load_ledger(catalog.dataset))]


def extend(catalog: Catalog, model: Model) -> Work[ModelReport]:
    """Show the model the most promising of the new messages. Finished work is kept, however this ends."""
    with catalog.dataset.writing():
        yield from update(catalog)
        ledger, latest, report = load_ledger(catalog.dataset), catalog.bookmark(), ModelReport()
        jobs, before = _jobs(catalog, model, ledger), counts(catalog.dataset)[1]
        try:
            yield from _work_through(catalog, model, jobs, ledger, report)
            ledger.bookmark = ledger.bookmark if report.awaiting else latest
        except BudgetSpent as spent:
            report.stopped = spent.message
        finally:
            if jobs or ledger.bookmark != Bookmark():
                save_ledger(catalog.dataset, ledger)
            if jobs:
                recount(catalog)
        report.new_relations = max(0, counts(catalog.dataset)[1] - before)
    return report


def _work_through(catalog: Catalog, model: Model, jobs: list[Job], ledger: Ledger, report: ModelReport) -> Work[None]:
    store = Store(catalog.dataset)
    left = Counter(passage.message.id for job in jobs for passage in job.passages)
    known = {(happening.message_id, happening.quote) for happening in store.happenings()} if jobs else set()
    for done, job in enumerate(jobs):
        yield Progress("Asking the model for facts", done, len(jobs), "calls")
        try:
            statements, happenings = _checked(job, _ask(model, job), model.name, report)
        except AwaitingAnswer:
            report.awaiting += 1
            continue
        except UnusableReply:
            report.unusable += 1
            if model.is_delegated:  # The agent is asked again.
                report.awaiting += 1
                continue
        else:
            fresh = {key: h for h in happenings if (key := (h.message_id, h.quote)) not in known}
            known |= fresh.keys()
            store.added_relations.add(statements)
            store.added_events.add(fresh.values())
            report.new_events += len(fresh)
        for passage in job.passages:
            left[passage.message.id] -= 1
            if not left[passage.message.id]:
                ledger.read.append(passage.message.id)
                report.messages += 1


def _ask(model: Model, job: Job) -> Proposals:
    if not job.options:
        return model.ask(job.prompt, Proposals)
    relation = job.options.get(model.ask(job.prompt, Answer).answer.strip().lower())
    passage = job.passages[0]
    if not relation:
        return Proposals()
    ends = (passage.name or "", SPEAKER) if relation in ROLES else (SPEAKER, passage.name or "")
    quote = passage.message.content[passage.start : passage.end]
    return Proposals(
        relations=[ProposedRelation(message=1, subject=ends[0], relation=relation, object=ends[1], quote=quote)]
    )


def _checked(
    job: Job, proposals: Proposals, author: str, report: ModelReport
) -> tuple[list[Statement], list[Happening]]:
    statements, happenings = [], []
    everything: list[ProposedRelation | ProposedEvent] = [*proposals.relations[:200], *proposals.events[:200]]
    for proposed in everything:
        try:
            if not 1 <= proposed.message <= len(job.passages):
                raise Rejected("there is no such message")
            passage = job.passages[proposed.message - 1]
            if isinstance(proposed, ProposedRelation):
                statements.append(checked_relation(passage, proposed, author))
            else:
                happenings.append(checked_event(passage, proposed, author))
        except Rejected as reason:
            report.rejected[str(reason)] = report.rejected.get(str(reason), 0) + 1
    return statements, happenings


def _jobs(catalog: Catalog, model: Model, ledger: Ledger) -> list[Job]:
    read = set(ledger.read)
    chosen = [p for p in choose_passages(catalog, ledger.bookmark, small=model.is_small) if p.message.id not in read]
    if model.is_small:
        return [_about_one_name(passage) for passage in chosen]
    room = min(MATERIAL_TOKENS, max(200, model.context_tokens - REPLY_TOKENS - 900))
    groups: list[list[Passage]] = []
    used = room
    for passage in chosen:
        size = count_tokens(passage.message.content[passage.start : passage.end]) + 10
        if used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(passage)
        used += size
    return [_about_a_stretch(group) for group in groups]


def _about_a_stretch(passages: list[Passage]) -> Job:
    lines = (
        compose("{n}. {who}: {text}", n=n, who=p.message.speaker, text=excerpt(p.message.content, p.start, p.end))
        for n, p in enumerate(passages, 1)
    )
    ids = tuple(dict.fromkeys(passage.message.id for passage in passages))
    return Job(Prompt(FOR_A_STRETCH, join("\n\n", lines), ids, max_tokens=REPLY_TOKENS), passages)


def _about_one_name(passage: Passage) -> Job:
    """Code picks the sentence, the speaker and the name. The model picks among relations that the words allow."""
    text = excerpt(passage.message.content, passage.start, passage.end)
    options = options_for(text, passage.name or "")
    listed = ", ".join(f'"{option}"' for option in [*options, "other"])
    question = compose(f"What is {{name}} to the writer? Options: {listed}.", name=passage.name or compose(""))
    return Job(Prompt(FOR_ONE_NAME, text, (passage.message.id,), max_tokens=30, question=question), [passage], options)
