"""A persona that lives in a dataset, and remembers what `ask` would find."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from tempfile import TemporaryFile

from likeness.core.base.dataset import Dataset
from likeness.core.base.progress import Progress, Work, finish
from likeness.core.base.settings import Settings
from likeness.core.embedding.encoder import Encoder, open_encoder
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.export.dialogue import Dialogue
from likeness.core.export.gathering import Gathering
from likeness.core.export.knowledge import read_knowledge
from likeness.core.export.options import ExportOptions
from likeness.core.export.profile import make_profile
from likeness.core.export.pseudonyms import Pseudonyms
from likeness.core.export.spool import Spool
from likeness.core.facts.fact import NOTHING
from likeness.core.language.question_words import is_asking
from likeness.core.persona.analysis import has_wiki, measure
from likeness.core.persona.character import describe
from likeness.core.persona.chunks import LONGEST_CUE, own_prose
from likeness.core.persona.memory import Memory, Persona
from likeness.core.persona.samples import Sample, as_samples, showing_voice
from likeness.core.persona.withheld import Withheld
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.privacy.outgoing import ScreenedCatalog
from likeness.core.privacy.topic_records import flags_stamp
from likeness.core.search.embedding import embed_small_backlog
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.gathering import Gatherer
from likeness.core.wiki.wiki import persona_wiki

THREADS_FOR_SAMPLES = 100
CANDIDATES = 30
LONGEST_QUERY = 1_000
NO_WIKI = "The wiki has not been built, so the persona knows little of itself. `likeness wiki build` adds that."


def open_dataset_persona(
    dataset: Dataset, settings: Settings, catch_up: Callable[[], object]
) -> Work["DatasetPersona"]:
    """It knows nothing that is withheld. `catch_up` judges whatever is new or changed while it is open."""
    yield from embed_small_backlog(dataset, settings)
    try:
        encoder: Encoder | None = yield from open_encoder(settings)
    except ModelUnavailable:
        encoder = None  # The searcher's notice says so.
    yield Progress("Reading the persona")
    return DatasetPersona(dataset, settings, encoder, catch_up)


class DatasetPersona(Persona):
    def __init__(
        self, dataset: Dataset, settings: Settings, encoder: Encoder | None, catch_up: Callable[[], object]
    ) -> None:
        self.dataset, self.encoder, self._settings, self._catch_up = dataset, encoder, settings, catch_up
        self._open()

    def close(self) -> None:
        self._gatherer.close()
        self._catalog.close()

    def refresh(self) -> bool:
        earlier, stale = self._bookmark, (self._gatherer, self._catalog)
        if (self._catalog.bookmark(), flags_stamp(self._catalog)) == (earlier, self._flags):
            return False
        self._catch_up()
        known = self._catalog.screen.hidden.keys()
        self._open()
        for part in stale:
            part.close()
        newly_hidden = (own for id_, own in self._catalog.screen.hidden.items() if id_ not in known)
        is_changed = (self._bookmark.epoch, self._bookmark.revision) != (earlier.epoch, earlier.revision)
        return is_changed or any(own.seq <= earlier.seq for own in newly_hidden)

    def candidates(self, question: Cleared, withheld: Withheld) -> list[Memory]:
        """From the evidence that `ask` would give. A remark wants no answer, so anything near it will do."""
        found = finish(self._gatherer.gather(excerpt(question, 0, LONGEST_QUERY), CANDIDATES, withheld or None))
        sure = len(found.evidence) if not is_asking(question) else 0 if found.is_weak else found.leading
        return [
            replace(memory, is_doubtful=place >= sure)
            for place, item in enumerate(found.evidence)
            for memory in _remembered(self._catalog, item)
        ]

    def bearing_on(self, question: Cleared, memories: Sequence[Memory]) -> list[Memory]:
        answers = [memory for memory in memories if is_asking(question) and not memory.is_doubtful]
        return answers + super().bearing_on(question, memories[len(answers) :])

    def latest_replies(self) -> Work[list[Sample]]:
        """The cut that an export makes."""
        with TemporaryFile(dir=self.dataset.path) as scratch:
            spool = Spool(scratch)
            gathering = Gathering(self._catalog, ExportOptions(format="openai"), spool, Pseudonyms(self.gate))
            yield from gathering.pairs(None, is_final=False)
            split = yield from gathering.split(gathering.profile())
            held = [pair for thread in spool for pair in thread if pair.id in split.held and pair.kind != "fact"]
        return as_samples(self._catalog, held, Pseudonyms(self.gate))

    def _open(self) -> None:
        with Catalog(self.dataset) as whole:
            flags = flags_stamp(whole)  # First, so that no later change goes unnoticed.
        catalog, options = ScreenedCatalog(self.dataset, hides_pending=True), ExportOptions()
        try:
            bookmark, nobody, knowledge = catalog.bookmark(), Pseudonyms(catalog.gate), read_knowledge(catalog, options)
            analysis, profile = measure(catalog, knowledge, options, nobody), make_profile(catalog, knowledge, nobody)
            threads = islice(Dialogue(catalog).threads(), THREADS_FOR_SAMPLES)
            self.samples = as_samples(catalog, showing_voice(threads), nobody)
            self.character = describe(catalog.gate, knowledge, profile, analysis, nobody)
            gatherer = Gatherer(persona_wiki(catalog), self._settings)
            self.notice = " ".join(filter(None, [gatherer.notice, "" if has_wiki(catalog) else NO_WIKI]))
        except BaseException:
            catalog.close()
            raise
        self._catalog, self._gatherer, self._bookmark, self.gate = catalog, gatherer, bookmark, catalog.gate
        self._flags = flags


def _remembered(catalog: Catalog, item: Evidence) -> Iterator[Memory]:
    """Someone else's words are never the persona's, though the user may have made a fact of them."""
    message, fact = catalog.get(item.message_id), item.text if item.kind == "claim" else NOTHING
    text = join("\n", own_prose(message, item.quote)) if message and message.is_persona else NOTHING
    if item.is_rejected or not (text or (fact and item.is_users)):
        return
    asked = [earlier.content for earlier in item.before[-1:] if not earlier.is_persona]
    lines = [compose("{who}: {said}", who=turn.speaker, said=turn.content) for turn in item.turns]
    yield Memory(
        id=item.message_id,
        text=text or fact,
        cue=excerpt(asked[0], -LONGEST_CUE, len(asked[0])) if asked and text else NOTHING,
        source=message.title or message.source if message else compose("added by you"),
        date=excerpt(item.timestamp, 0, 10),
        message_ids=item.message_ids,
        context=join("\n", lines) or item.text,
        fact=fact,
        notes=item.notes,
        is_over=item.is_over,
    )
