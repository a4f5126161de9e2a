"""Other people's words in an export: leaving someone out, and counting what is in it before it is made."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.export.curation import Curation
from likeness.core.export.dialogue import Dialogue
from likeness.core.export.formats import KIT, TRAINING
from likeness.core.export.knowledge import Knowledge, read_knowledge
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Thread
from likeness.core.export.people import other_people, person_named
from likeness.core.export.pseudonyms import mentions_of
from likeness.core.export.questions import real_question
from likeness.core.export.training import trainer_keeps
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage
from likeness.core.privacy.outgoing import ScreenedCatalog

MESSAGES_PER_STEP = 2_000
STAGE = "Counting other people's messages"


@dataclass(frozen=True)
class Held:
    """How many of one person's messages an export holds."""

    name: str
    messages: int


def check_people(catalog: Catalog, options: ExportOptions) -> None:
    people = other_people(catalog) if options.without else []
    for name in options.without:
        person_named(people, name)


def with_people(catalog: Catalog, options: ExportOptions) -> ExportOptions:
    """The options, knowing which messages those who are left out wrote, or are named in."""
    if not options.without:
        return options
    with Catalog(catalog.dataset) as whole:  # A withheld message keeps a place in `raw/`, and theirs must not.
        people = other_people(whole)
        going = [person_named(people, name) for name in options.without]
        speakers = {speaker for person in going for speaker in person.speakers}
        is_named = mentions_of(whole, going, people)
        ids = frozenset(own.id for own in whole.messages() if own.speaker in speakers or is_named(own.content))
    return options.model_copy(update={"left_out_ids": ids})


def with_everyone(options: ExportOptions) -> ExportOptions:
    """For pairing. Were someone's messages taken out first, the replies to them would answer someone else."""
    return options.model_copy(update={"left_out_ids": frozenset()})


def spared(thread: Thread, options: ExportOptions) -> Thread:
    return [pair for pair in thread if options.left_out_ids.isdisjoint(pair.message_ids)]


def without_their_questions(knowledge: Knowledge, options: ExportOptions) -> Knowledge:
    """A fact that answers someone who is left out would be asked in their words."""
    if not (gone := options.left_out_ids):
        return knowledge
    answers, private = (
        [answer for answer in some if gone.isdisjoint(cited.message_id for cited in answer.fact.context)]
        for some in (knowledge.answers, knowledge.accepted_private)
    )
    return replace(knowledge, answers=answers, accepted_private=private)


def is_exact(options: ExportOptions) -> bool:
    """Otherwise a count is the most that there can be: a few pairs are lost to the evaluation set later."""
    return options.format == TRAINING and not (options.has_dialogue or options.wiki_only)


def count_others(catalog: ScreenedCatalog, options: ExportOptions) -> Work[list[Held]]:
    """The most first. It writes nothing. The options must have been through `with_people`."""
    if is_exact(options) or (options.format == KIT and not (options.wiki_only or options.prompts_only)):
        messages: Iterable[ClearedMessage] = options.messages(catalog)
    else:
        ids = yield from _prompts(catalog, options)
        messages = (message for batch in batched(ids, MESSAGES_PER_STEP) for message in catalog.by_id(batch).values())
    own = {speaker.name for speaker in catalog.speakers() if speaker.is_persona}
    counts, done = Counter[str](), 0
    for batch in batched(messages, MESSAGES_PER_STEP):
        yield Progress(STAGE, done)
        counts.update(message.speaker for message in batch if not message.is_persona and message.speaker not in own)
        done += len(batch)
    return [Held(name, count) for name, count in sorted(counts.items(), key=lambda row: (-row[1], row[0]))]


def _prompts(catalog: ScreenedCatalog, options: ExportOptions) -> Work[set[str]]:
    """The ids of the messages in the pairs."""
    yield Progress(STAGE)
    ids = set(_real_questions(catalog, options))
    if options.has_dialogue:
        dialogue, total = Dialogue(catalog, with_everyone(options)), catalog.count()
        struck = Curation(catalog.dataset).struck
        for done, thread in enumerate(dialogue.threads()):
            for pair in spared(thread, options):
                if pair.id not in struck and (options.format != TRAINING or trainer_keeps(pair)):
                    ids.update(pair.message_ids)
            if done % 50 == 0:
                yield Progress(STAGE, dialogue.read, total)
    return ids


def _real_questions(catalog: ScreenedCatalog, options: ExportOptions) -> Iterator[str]:
    knowledge = without_their_questions(read_knowledge(catalog, options), options)
    asked = (real_question(own, knowledge.language) for own in (*knowledge.answers, *knowledge.accepted_private))
    return (question.message_id for question in asked if question)
