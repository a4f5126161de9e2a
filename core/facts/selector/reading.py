"""Have the selector read the messages that it has not read. It can stop, or be killed, at any point."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from likeness.core.base.errors import LikenessError
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts import upkeep
from likeness.core.facts.fact import Fact
from likeness.core.facts.selector.lines import lines_of
from likeness.core.facts.selector.selecting import facts_of, judged
from likeness.core.facts.selector.ties import REACH
from likeness.core.facts.store import ReadProgress, Store
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage

STAGE = "Reading messages"
MESSAGES_A_STEP = 1_000
CHARACTERS_A_STEP = 400_000


class EncoderUnavailable(LikenessError):
    """The selector's encoder is not on this machine, and cannot be downloaded."""


def select(catalog: Catalog, settings: Settings, *, afresh: bool = False) -> Work[int]:
    """Returns how many messages it read. It takes the write lock only to store each step."""
    dataset, store, done = catalog.dataset, Store(catalog.dataset), 0
    if not upkeep.is_current(catalog):
        with dataset.writing():
            upkeep.update(catalog)
    while afresh or upkeep.unread(catalog):
        stored, latest = store.progress(), catalog.bookmark()
        is_start = afresh or stored.version != upkeep.SELECTOR_VERSION or not stored.selected
        progress = stored.model_copy(update={"selected": 0, "again": []}) if is_start else stored
        messages, after = _next_step(catalog, progress, latest.seq)
        step = Progress(STAGE, done, done + latest.seq - progress.selected + len(progress.again))
        try:
            facts = yield from _read(catalog, messages, settings, step)
        except ModelUnavailable as error:
            raise EncoderUnavailable(
                f"{error.message[:-1]}, and messages cannot be read without it.", hint="Check the connection."
            ) from error
        with dataset.writing():
            # Text that was masked meanwhile must not be stored, and another reader may have been quicker.
            if store.progress() != stored or catalog.bookmark() != latest:
                upkeep.update(catalog)
                continue
            if is_start:
                store.save_progress(progress)
                store.selected.clear()
            store.selected.add(facts)
            store.save_progress(after)
        afresh, done = False, done + len(messages)
    return done


def _next_step(catalog: Catalog, progress: ReadProgress, last: int) -> tuple[list[ClearedMessage], ReadProgress]:
    """Its messages, and the progress after it."""
    if progress.again:
        messages = catalog.by_id(progress.again[:MESSAGES_A_STEP]).values()
        return list(messages), progress.model_copy(update={"again": progress.again[MESSAGES_A_STEP:]})
    taken: list[ClearedMessage] = []
    size, reached = 0, last
    for message in islice(catalog.messages(after=progress.selected), MESSAGES_A_STEP + 1):
        if len(taken) == MESSAGES_A_STEP or size > CHARACTERS_A_STEP:
            reached = taken[-1].seq
            break
        taken.append(message)
        size += len(message.content)
    return taken, progress.model_copy(update={"selected": reached, "version": upkeep.SELECTOR_VERSION})


def _read(catalog: Catalog, messages: Sequence[ClearedMessage], settings: Settings, step: Progress) -> Work[list[Fact]]:
    conversations: dict[str, list[list[ClearedMessage]]] = defaultdict(list)
    rows = {message.seq for message in messages}
    for message in sorted(messages, key=lambda message: message.seq):
        runs = conversations[message.conversation_id]
        if not runs or message.seq - 1 not in rows:
            runs.append([])
        runs[-1].append(message)
    talks = []
    for run in (run for runs in conversations.values() for run in runs):
        run.sort(key=lambda message: message.timestamp or "")
        earlier = [] if run[0].is_document else catalog.around(run[0], before=REACH, after=0)[:-1]
        talks.append(list(lines_of((message for message in earlier if not message.is_document), run)))
    judgements = iter((yield from judged([line for talk in talks for line in talk], settings, step)))
    return [fact for talk in talks for fact in facts_of(catalog.dataset, talk, list(islice(judgements, len(talk))))]
