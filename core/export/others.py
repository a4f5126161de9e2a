"""Other people's words in an export: leaving someone out, and counting what is in it."""

from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.export.formats import KIT, TRAINING
from likeness.core.export.knowledge import Knowledge
from likeness.core.export.options import ExportOptions
from likeness.core.export.pairs import Thread
from likeness.core.export.people import merged_speakers, other_people, person_named
from likeness.core.export.pseudonyms import mentions_of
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


def count_others(catalog: ScreenedCatalog, options: ExportOptions, in_pairs: Set[str]) -> Work[tuple[list[Held], int]]:
    """The most first; and how often the persona replies in `raw/`. `in_pairs` are the ids of the pairs' messages."""
    if is_exact(options) or (options.format == KIT and not (options.wiki_only or options.prompts_only)):
        messages: Iterable[ClearedMessage] = options.messages(catalog)
    else:
        batches = batched(in_pairs, MESSAGES_PER_STEP)
        messages = (message for batch in batches for message in catalog.by_id(batch).values())
    own = {speaker.name for speaker in catalog.speakers() if speaker.is_persona}
    merged = merged_speakers(catalog)
    counts, replies, was_persona = Counter[str](), 0, True
    for done, message in enumerate(messages):
        if done % MESSAGES_PER_STEP == 0:
            yield Progress(STAGE, done)
        is_others = not message.is_persona and message.speaker not in own
        counts[merged.get(message.speaker, message.speaker)] += is_others
        replies += message.is_persona and not was_persona
        was_persona = message.is_persona
    held = [Held(name, count) for name, count in sorted((+counts).items(), key=lambda row: (-row[1], row[0]))]
    return held, replies * is_exact(options)
