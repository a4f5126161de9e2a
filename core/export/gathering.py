"""Collect everything that an export is made of, whatever its format."""

from collections import Counter, deque

from likeness.core.base.progress import Progress, Work
from likeness.core.export.curation import Curation
from likeness.core.export.dialogue import Dialogue
from likeness.core.export.distilling import Distiller
from likeness.core.export.knowledge import read_knowledge
from likeness.core.export.limits import limit_pairs
from likeness.core.export.material import THREADS_PER_STEP, Material
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import PERSON, RULE, Pair, Thread
from likeness.core.export.probes import make_probes
from likeness.core.export.profile import FEWEST_WORDS, make_profile
from likeness.core.export.pseudonyms import Pseudonyms, load_pseudonyms
from likeness.core.export.rewriting import Rewriter
from likeness.core.export.split import choose_split
from likeness.core.export.spool import Spool
from likeness.core.export.training import TRAINER_EVAL_SHARE, trainer_keeps
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog


def gather(
    catalog: Catalog,
    options: ExportOptions,
    model: Model | None,
    spool: Spool,
    dropped: Counter[str],
    notes: list[str],
) -> Work[Material]:
    """Adds to `dropped` what it leaves out, by reason, and to `notes` what the user should know."""
    yield Progress("Reading the wiki")
    knowledge, curation = read_knowledge(catalog, options), Curation(catalog.dataset)
    pseudonyms = load_pseudonyms(catalog) if options.pseudonyms else Pseudonyms(catalog.gate)

    def add(thread: Thread) -> None:
        curated = [kept for pair in thread if (kept := curation.apply(pair, catalog.gate))]
        dropped["struck"] += len(thread) - len(curated)
        named = [pseudonyms.pair(pair) for pair in curated]
        usable = list(filter(trainer_keeps, named)) if options.format == "training" else named
        dropped["too short for the trainer"] += len(named) - len(usable)
        spool.add(usable)

    distiller = Distiller(catalog, knowledge)
    rewriter = Rewriter(catalog, knowledge, model) if model else None
    facts = yield from distiller.pairs(rewriter)
    dropped.update(distiller.dropped)
    unrepeated: dict[str, Pair] = {pair.question: pair for pair in facts}
    retold = {
        _opening(pair.answer): pair.question
        for pair in facts
        if pair.question_by == RULE and not pair.question.startswith(("When ", "Why ", "Where ", "Who "))
    }
    if options.has_dialogue:
        dialogue, total = Dialogue(catalog, options, rewriter.signed_question if rewriter else None), catalog.count()
        for done, thread in enumerate(dialogue.threads()):
            add(thread)
            if thread[0].kind == "writing":
                # The whole passage answers the question better than its quote.
                for question in (thread[0].question, retold.get(_opening(thread[0].answer), "")):
                    dropped["near-duplicate"] += unrepeated.pop(question, None) is not None
            if thread[0].question_by not in (PERSON, RULE) or done % THREADS_PER_STEP == 0:
                yield Progress("Pairing replies", dialogue.read, total)
        dropped.update(dialogue.dropped)
        del dialogue  # It remembers every reply, and the split needs the room.
    for pair in [*limit_pairs(catalog, options, len(facts)), *unrepeated.values()]:
        add([pair])
    if rewriter:
        dropped["model's pair failed a check"] = rewriter.rejected
        notes += rewriter.notes()
    spool.finish()

    profile = make_profile(catalog, knowledge, pseudonyms)
    if len(profile.text.split()) < FEWEST_WORDS:
        notes.append(f"The wiki does not yet say enough for a profile of {FEWEST_WORDS} words.")
    split = yield from choose_split(
        spool, _eval_share(options), [profile.text, profile.flattened, profile.system_prompt]
    )
    if _eval_share(options) and len(split.held) < _eval_share(options) * (len(spool) - len(split.left_out)):
        notes.append("There are too few distinct replies to hold out a clean evaluation set of the usual size.")
    taught = [kept for pair in facts if split.trains_on(pair) and (kept := curation.apply(pair, catalog.gate))]
    probes = make_probes(catalog, [pseudonyms.pair(pair) for pair in taught])
    return Material(catalog, options, catalog.persona_name, profile, probes, pseudonyms, spool, split)


def planned_prompts(catalog: Catalog, options: ExportOptions, model: Model) -> list[Prompt]:
    """What `gather` would ask of the model."""
    prompts = list(Rewriter(catalog, read_knowledge(catalog, options), model).prompts())
    if options.has_dialogue:
        deque(Dialogue(catalog, options, prompts.append).threads(spoken=False), maxlen=0)
    return prompts


def _opening(answer: str) -> tuple[str, ...]:
    return tuple(sorted(terms("".join(sentences(answer)[:1]))))


def _eval_share(options: ExportOptions) -> float:
    """The trainer makes its own cut, at a tenth. With the messages as they are, no cut could be kept clean."""
    if options.format != "training":
        return options.eval_share
    return TRAINER_EVAL_SHARE if options.raw == "dialogue" else 0
