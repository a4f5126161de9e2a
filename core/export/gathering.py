"""Collect everything that an export is made of, whatever its format."""

from collections import Counter

from likeness.core.base.progress import Progress, Work
from likeness.core.export.curation import Curation
from likeness.core.export.dialogue import Dialogue
from likeness.core.export.fact_pairs import FactPairs
from likeness.core.export.formats import TRAINING
from likeness.core.export.inherited_ids import with_inherited_ids
from likeness.core.export.knowledge import Knowledge, read_knowledge
from likeness.core.export.limits import limit_pairs
from likeness.core.export.material import THREADS_PER_STEP, Material
from likeness.core.export.options import ExportOptions
from likeness.core.export.others import spared, with_everyone, without_their_questions
from likeness.core.export.pairs import Thread
from likeness.core.export.probes import make_probes
from likeness.core.export.profile import FEWEST_WORDS, make_profile
from likeness.core.export.pseudonyms import pseudonyms_for
from likeness.core.export.rewriting import Rewriter
from likeness.core.export.split import choose_split
from likeness.core.export.spool import Spool
from likeness.core.export.training import TRAINER_EVAL_SHARE, trainer_keeps
from likeness.core.export.writings import Questions, Writings, found_in_messages
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.outgoing import OutgoingCatalog


def gather(
    catalog: OutgoingCatalog,
    options: ExportOptions,
    model: Model | None,
    spool: Spool,
    dropped: Counter[str],
    notes: list[str],
) -> Work[Material]:
    """Adds to `dropped` what it leaves out, by reason, and to `notes` what the user should know."""
    yield Progress("Reading the wiki")
    knowledge, curation = read_knowledge(catalog, options), Curation(catalog.dataset)
    knowledge, pseudonyms = without_their_questions(knowledge, options), pseudonyms_for(catalog, options)

    def add(thread: Thread) -> None:
        allowed = spared(thread, options)
        dropped["by or about someone left out"] += len(thread) - len(allowed)
        curated = [kept for pair in allowed if (kept := curation.apply(pair, catalog.gate))]
        dropped["struck"] += len(allowed) - len(curated)
        named = [pseudonyms.pair(pair) for pair in curated]
        usable = list(filter(trainer_keeps, named)) if options.format == TRAINING else named
        dropped["too short for the trainer"] += len(named) - len(usable)
        spool.add(usable)

    fact_pairs = FactPairs(catalog, knowledge)
    rewriter = _rewriter(catalog, options, knowledge, fact_pairs, model) if model else None
    worded = (yield from rewriter.worded()) if rewriter else {}
    facts = fact_pairs.pairs(worded)
    if options.format == TRAINING:
        facts = yield from fact_pairs.apart_from_messages([*fact_pairs.voice(), *facts])
    facts = with_inherited_ids(catalog.dataset, curation, facts)
    dropped.update(fact_pairs.dropped)
    retold: set[str] = set()
    if options.has_dialogue:
        questions = Questions(found_in_messages(knowledge.answers, fact_pairs.for_passages(facts)), worded)
        dialogue, total = Dialogue(catalog, with_everyone(options), questions), catalog.count()
        for done, thread in enumerate(dialogue.threads()):
            add(thread)
            if thread[0].kind == "writing":
                retold.add(thread[0].question)
            if done % THREADS_PER_STEP == 0:
                yield Progress("Pairing replies", dialogue.read, total)
        dropped.update(dialogue.dropped)
        del dialogue  # It remembers every reply, and the split needs the room.
    # A whole passage answers the question better than its quote.
    unrepeated = [pair for pair in facts if pair.question not in retold or pair.id in curation.edits]
    dropped["near-duplicate"] += len(facts) - len(unrepeated)
    for pair in unrepeated:
        add([pair])
    limits = limit_pairs(catalog, options, knowledge.language, len({pair.claim_ids for pair in facts}))
    for pair in [*limits, *(fact_pairs.name() if spool.places else ())]:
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
    probes = make_probes(catalog, knowledge, taught, pseudonyms)
    return Material(catalog, options, catalog.persona_name, profile, probes, pseudonyms, spool, split)


def planned_prompts(catalog: OutgoingCatalog, options: ExportOptions, model: Model) -> list[Prompt]:
    """What `gather` would ask of the model."""
    knowledge = without_their_questions(read_knowledge(catalog, options), options)
    return _rewriter(catalog, options, knowledge, FactPairs(catalog, knowledge), model).prompts()


def _rewriter(
    catalog: OutgoingCatalog, options: ExportOptions, knowledge: Knowledge, facts: FactPairs, model: Model
) -> Rewriter:
    written = Dialogue(catalog, options).writings() if options.has_dialogue else ()
    items = [*facts.items(), *Writings(catalog, Counter()).items(written)]
    return Rewriter(catalog, knowledge.traits, model, items)


def _eval_share(options: ExportOptions) -> float:
    """The trainer makes its own cut, at a tenth. With the messages as they are, no cut could be kept clean."""
    if options.format != TRAINING:
        return options.eval_share
    return TRAINER_EVAL_SHARE if options.raw == "dialogue" or options.prompts_only else 0
