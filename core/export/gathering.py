"""Collect everything that an export is made of, whatever its format."""

from collections import Counter
from collections.abc import Iterable

from likeness.core.base.progress import Progress, Work
from likeness.core.export.curation import Curation
from likeness.core.export.dialogue import Dialogue
from likeness.core.export.fact_pairs import FactPairs
from likeness.core.export.formats import TRAINING, TUNING
from likeness.core.export.inherited_ids import with_inherited_ids
from likeness.core.export.knowledge import Knowledge, read_knowledge
from likeness.core.export.limits import limit_pairs
from likeness.core.export.material import THREADS_PER_STEP, Material
from likeness.core.export.mix import Examples, Mix
from likeness.core.export.options import ExportOptions
from likeness.core.export.others import Held, count_others, spared, with_everyone, without_their_questions
from likeness.core.export.pairs import USER, Pair, Thread
from likeness.core.export.probes import make_probes
from likeness.core.export.profile import FEWEST_WORDS, Profile, make_profile
from likeness.core.export.pseudonyms import Pseudonyms, pseudonyms_for
from likeness.core.export.questions import real_question
from likeness.core.export.rewriting import Rewriter
from likeness.core.export.split import Split, Wanted, choose_split
from likeness.core.export.spool import Spool
from likeness.core.export.training import TRAINER_EVAL_SHARE, trainer_keeps
from likeness.core.export.tuning import BATCH
from likeness.core.export.writings import Questions, Writings, found_in_messages
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.outgoing import OutgoingCatalog, ScreenedCatalog

FEWEST_WITHOUT_DIALOGUE = 20
"""Pairs from facts. Where they are the only pairs, a general question is better than next to nothing."""


class Gathering:
    """Chooses the pairs, for an export or for a look at one beforehand. The options have been through `with_people`.

    `dropped` counts what was left out, by reason, and `notes` are what the user should know.
    """

    def __init__(self, catalog: ScreenedCatalog, options: ExportOptions, spool: Spool, pseudonyms: Pseudonyms) -> None:
        self.dropped: Counter[str] = Counter()
        self.notes: list[str] = []
        self.examples = Examples()
        self.curation = Curation(catalog.dataset)
        self.knowledge = _knowledge(catalog, options)
        self.facts: list[Pair] = []
        self._catalog, self._options, self._spool, self._pseudonyms = catalog, options, spool, pseudonyms
        self._cited: set[str] = set()

    def pairs(self, model: Model | None, *, is_final: bool) -> Work[None]:
        """Fills the spool. Nothing is stored unless it `is_final`."""
        catalog, options, knowledge = self._catalog, self._options, self.knowledge
        fact_pairs = FactPairs(catalog, knowledge)
        rewriter = _rewriter(catalog, options, knowledge, fact_pairs, model) if model else None
        worded = (yield from rewriter.worded()) if rewriter else {}
        facts = fact_pairs.pairs(worded, 0 if options.has_dialogue else FEWEST_WITHOUT_DIALOGUE)
        if options.format == TRAINING:
            facts = yield from fact_pairs.apart_from_messages([*fact_pairs.voice(), *facts])
        facts = with_inherited_ids(catalog.dataset, self.curation, facts, is_noted=is_final)
        self.curation.spread(facts)
        self.dropped.update(fact_pairs.dropped)
        retold: set[str] = set()
        if options.has_dialogue:
            found = found_in_messages(knowledge.answers, fact_pairs.for_passages(facts))
            retold = yield from self._add_dialogue(Questions(found, worded))
        # A whole passage answers the question better than its quote.
        self.facts = [pair for pair in facts if pair.question not in retold or pair.id in self.curation.edits]
        self.dropped["near-duplicate"] += len(facts) - len(self.facts)
        self._add_each(self.facts)
        self._add_each(fact_pairs.name() if self._spool.places else ())
        self._add_each(limit_pairs(catalog, options, knowledge.language, len({pair.claim_ids for pair in facts})))
        self._spool.finish()
        if rewriter:
            self.dropped["model's pair failed a check"] = rewriter.rejected
            self.notes += rewriter.notes()

    def profile(self) -> Profile:
        profile = make_profile(self._catalog, self.knowledge, self._pseudonyms)
        if len(profile.text.split()) < FEWEST_WORDS:
            self.notes.append(f"The wiki does not yet say enough for a profile of {FEWEST_WORDS} words.")
        return profile

    def split(self, profile: Profile) -> Work[Split]:
        share, spool = _eval_share(self._options), self._spool
        own = {answer.claim.id for answer in self.knowledge.answers if answer.fact.author == USER}
        facts = [pair for pair in self.facts if pair.id not in self.curation.struck]
        vouched = [pair for pair in facts if not own.isdisjoint(pair.claim_ids) or pair.id in self.curation.edits]
        wanted = Wanted(share, BATCH * (self._options.format == TUNING), facts, vouched)
        split = yield from choose_split(spool, wanted, [profile.text, profile.flattened, profile.system_prompt])
        if share and len(split.held) < share * (len(spool) - len(split.left_out)):
            self.notes.append(
                "There are too few distinct replies to hold out a clean evaluation set of the usual size."
            )
        return split

    def mix(self, split: Split) -> Work[tuple[Mix, list[Held]]]:
        """What there is to train on, and whose messages are in it."""
        yield Progress("Counting")
        kinds = Counter(pair.kind for thread in self._spool for pair in thread if split.trains_on(pair))
        asked = (real_question(answer, self.knowledge.language) for answer in self.knowledge.everything)
        used = {pair.question for pair in self.facts if pair.id not in self.curation.struck}
        ids = self._cited | {own.message_id for own in asked if own and own.quote.lower() in map(str.lower, used)}
        others, in_raw = yield from count_others(self._catalog, self._options, ids)
        edited = sum(pair.id in self.curation.edits for pair in self.examples.curated)
        return Mix.of(kinds, len(split.held), in_raw, self.dropped["struck"], edited), others

    def _add_dialogue(self, questions: Questions) -> Work[set[str]]:
        """Returns the questions that passages are asked by."""
        dialogue, total = Dialogue(self._catalog, with_everyone(self._options), questions), self._catalog.count()
        asked: set[str] = set()
        outdated = self.knowledge.outdated_messages() if self._options.format == TUNING else set()
        for done, thread in enumerate(dialogue.threads()):
            current = [own for own in thread if outdated.isdisjoint(own.message_ids) or own.id in self.curation.edits]
            self.dropped["tells a former home or job as current"] += len(thread) - len(current)
            self._add(current)
            if thread[0].kind == "writing":
                asked.add(thread[0].question)
            if done % THREADS_PER_STEP == 0:
                yield Progress("Pairing replies", dialogue.read, total)
        self.dropped.update(dialogue.dropped)
        return asked

    def _add_each(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            self._add([pair])

    def _add(self, thread: Thread) -> None:
        allowed, curated = spared(thread, self._options), []
        self.dropped["by or about someone left out"] += len(thread) - len(allowed)
        for pair in allowed:
            kept = self.curation.apply(pair, self._catalog.gate)
            self.examples.add(kept or pair, is_curated=kept is not pair)
            curated += [kept] if kept else []
        self.dropped["struck"] += len(allowed) - len(curated)
        named = [self._pseudonyms.pair(pair) for pair in curated]
        usable = list(filter(trainer_keeps, named)) if self._options.format == TRAINING else named
        self.dropped["too short for the trainer"] += len(named) - len(usable)
        self._cited.update(cited for pair in usable if pair.kind == "reply" for cited in pair.message_ids)
        self._spool.add(usable)


def gather(
    catalog: OutgoingCatalog, options: ExportOptions, model: Model | None, spool: Spool
) -> Work[tuple[Material, Gathering]]:
    yield Progress("Reading the wiki")
    pseudonyms = pseudonyms_for(catalog, options)
    gathering = Gathering(catalog, options, spool, pseudonyms)
    yield from gathering.pairs(model, is_final=True)
    profile = gathering.profile()
    split = yield from gathering.split(profile)
    curated = (gathering.curation.apply(pair, catalog.gate) for pair in gathering.facts if split.trains_on(pair))
    probes = make_probes(catalog, gathering.knowledge, list(filter(None, curated)), pseudonyms)
    return Material(catalog, options, catalog.persona_name, profile, probes, pseudonyms, spool, split), gathering


def planned_prompts(catalog: OutgoingCatalog, options: ExportOptions, model: Model) -> list[Prompt]:
    """What `gather` would ask of the model."""
    knowledge = _knowledge(catalog, options)
    return _rewriter(catalog, options, knowledge, FactPairs(catalog, knowledge), model).prompts()


def _knowledge(catalog: ScreenedCatalog, options: ExportOptions) -> Knowledge:
    return without_their_questions(read_knowledge(catalog, options), options)


def _rewriter(
    catalog: ScreenedCatalog, options: ExportOptions, knowledge: Knowledge, facts: FactPairs, model: Model
) -> Rewriter:
    written = Dialogue(catalog, options).writings() if options.has_dialogue else ()
    items = [*facts.items(), *Writings(catalog, Counter()).items(written)]
    return Rewriter(catalog, knowledge, model, items)


def _eval_share(options: ExportOptions) -> float:
    """The trainer makes its own cut, at a tenth. With the messages as they are, no cut could be kept clean."""
    if options.format != TRAINING:
        return options.eval_share
    return TRAINER_EVAL_SHARE if options.raw == "dialogue" or options.prompts_only else 0
