"""Store what is new in an export, and bring the dataset up to date."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from likeness.core.base.batches import batched
from likeness.core.base.dataset import Dataset
from likeness.core.base.message import PERSONA, Message, Role
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.base.spelling import composed
from likeness.core.base.text import counted
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import source_entries
from likeness.core.privacy.past_erasures import allow_names
from likeness.core.privacy.rows import RowWriter
from likeness.core.privacy.sync import sync_catalog
from likeness.core.readers.reading import Reading
from likeness.core.sources.corrections import load_corrections, speaker_key
from likeness.core.sources.store import (
    SourceEntry,
    SourceWriter,
    adding_source,
    join_groups,
    list_sources,
    new_entry,
    new_group,
    update_entry,
)
from likeness.core.usecases.contacts import import_contacts, named_speakers
from likeness.core.usecases.forgotten_labels import Blotter
from likeness.core.usecases.known_chats import Recognition, recognise
from likeness.core.usecases.misreadings import TABLES, could_be_misread, vouch_for
from likeness.core.usecases.note_versions import supersede_notes
from likeness.core.usecases.opening import prepare
from likeness.core.usecases.persona_choice import correct_roles, remember_persona
from likeness.core.usecases.reading import SMALL_BACKLOG, read_pending
from likeness.core.usecases.repairing_sources import refill
from likeness.core.usecases.rereading import Rereading
from likeness.core.usecases.update_stores import update_stores

BATCH = 1000
NAMES_THAT_SAY_NOTHING = frozenset({"_chat", "chat", "result", "conversations", "data", "messages", "message_1"})
OLDER_FLAG_NAMES = {"ssn": "SSN"}


@dataclass
class IngestReport:
    """`messages` are the new ones. `exposed_exports` hold a value that this import has shown to be private.

    `updated` are the sources that the dataset had, and that these messages are added to. `source` is the one that is
    new, or else the first of those. `named_speakers` got a name from a card, whichever of the two this import brought.
    Of what an earlier release misread, `reread` messages get their right text, and `withdrawn` ones are hidden.
    """

    adapter: str
    source: str | None = None
    messages: int = 0
    persona_turns: int = 0
    duplicates: int = 0
    forgotten: int = 0
    corrected: int = 0
    superseded: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    flags: dict[str, int] = field(default_factory=dict)
    new_entities: int = 0
    new_relations: int = 0
    exposed_exports: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    address_book: str | None = None
    contacts: int = 0
    named_speakers: int = 0
    reread: int = 0
    withdrawn: int = 0

    def headline(self) -> str:
        """Of an import that was made."""
        new = [f"Imported {self.source} ({self.adapter})."] * (self.source not in (None, *self.updated))
        updated = [f"Updated {', '.join(self.updated)}."] * bool(self.updated)
        book = [f"Imported {self.address_book} (vcard)."] * bool(self.address_book)
        mended = ["Mended what an earlier release misread."] * bool(self.reread or self.withdrawn)
        return " ".join([*new, *updated, *book, *mended]) or "Nothing in it was new."

    def rows(self) -> list[tuple[str, str]]:
        """For people to read. Rare figures show only when they are not zero."""
        kinds = ", ".join(f"{kind} {count:,}" for kind, count in self.flags.items())
        graph = {"New names": self.new_entities, "New relations": self.new_relations}
        rare = {
            "Forgotten, so left out": self.forgotten,
            "Corrected who is who": self.corrected,
            "Older notes replaced": self.superseded,
            "Misread, now corrected": self.reread,
            "Misread, now hidden": self.withdrawn,
        }
        contacts = [("Contacts", f"{self.contacts:,}")] * bool(self.contacts)
        contacts += [("Speakers named", f"{self.named_speakers:,}")] * bool(self.contacts or self.named_speakers)
        if self.adapter == "vcard":
            rare["Skipped"] = sum(self.skipped.values())
            return [*contacts, *((name, f"{count:,}") for name, count in rare.items() if count)]
        return [
            ("New messages", f"{self.messages:,}"),
            ("Their own", f"{self.persona_turns:,}"),
            ("Already there", f"{self.duplicates:,}"),
            *((name, f"{count:,}") for name, count in rare.items() if count),
            *contacts,
            ("Skipped", f"{sum(self.skipped.values()):,}"),
            ("Private details", f"{sum(self.flags.values()):,}" + (f" ({kinds})" if kinds else "")),
            *((name, f"{count:,}") for name, count in graph.items() if any(graph.values())),
        ]


def suggest_persona(dataset: Dataset, reading: Reading, names: Sequence[str] = ()) -> frozenset[str]:
    """The speakers named, or else those that the export or an earlier import marks, or the dataset's own name."""
    known = load_corrections(dataset).persona_speakers
    return reading.choose_persona(names, lambda name: speaker_key(dataset, name) in known, dataset.manifest().name)


def rehearse(
    dataset: Dataset, reading: Reading, persona: frozenset[str], leave_out: frozenset[str] = frozenset()
) -> Work[IngestReport]:
    """Count what an import would add, and store nothing."""
    with Catalog(dataset) as catalog:
        known = yield from recognise(catalog, reading, leave_out)
        sieve, flags, previous = _Sieve(catalog, reading, known), Counter[str](), dict[str, str]()
        for batch in sieve.new_messages(persona, leave_out):
            yield sieve.progress("Comparing")
            for message in batch:
                flags.update(catalog.gate.kinds_in(message.content, previous.get(message.conversation_id, "")))
                previous[message.conversation_id] = message.content
        sieve.report.flags = dict(flags.most_common())
        sieve.report.reread, sieve.report.withdrawn = sieve.rereading.plan()
        yield from _take_contacts(sieve, named_speakers(catalog), store=False)
        return sieve.report


def foresee_mending(catalog: Catalog, reading: Reading, known: Recognition, leave_out: frozenset[str]) -> Work[None]:
    """Have the preview say what importing would mend, since an export that adds nothing looks useless."""
    sieve = _Sieve(catalog, reading, known)
    if sieve.rereading.withdrawn or known.numbering.earlier:
        for _ in sieve.new_messages(frozenset(), leave_out):
            yield sieve.progress("Comparing")
        if mended := sum(sieve.rereading.plan()):
            reading.preview.warnings.append(
                f"An earlier release misread {counted(mended, 'message')} of this export. Importing it mends that."
            )


def ingest(
    dataset: Dataset, reading: Reading, persona: frozenset[str], leave_out: frozenset[str] = frozenset(), name: str = ""
) -> Work[IngestReport]:
    """Afterwards the messages can be found by keyword. Vectors are a step of their own, which needs no lock.

    `name` is what to call the source; by default, the export's own.
    """
    with dataset.writing():
        restored = yield from refill(dataset, reading, persona, leave_out)
        yield from prepare(dataset)
        _give_groups(dataset)
        origin = dataset.keyed_hash("origin", str(reading.path.resolve()))
        with Catalog(dataset) as catalog:
            sieve = _Sieve(catalog, reading, (yield from recognise(catalog, reading, leave_out)))
            report, named = sieve.report, named_speakers(catalog)
            sieve.known.numbering.save()
            entries = yield from _store(sieve, persona, leave_out, origin, name or _name_of(reading, sieve.blotter))
            report.reread, report.withdrawn = sieve.rereading.plan()
            sieve.rereading.apply()
            allow_names(dataset, (name for new in entries for name in (new.label, new.filename.removesuffix(".jsonl"))))
            remember_persona(dataset, persona, {speaker.name for speaker in reading.preview.speakers} - persona)
            correct_roles(dataset, sieve.roles)
            vouch_for(dataset, sieve.vouched.values())
            yield from sync_catalog(dataset, catalog.database)
            report.superseded = supersede_notes(catalog, sieve.documents, origin)
            yield from _take_contacts(sieve, named, store=True)
            _describe(catalog, [entry.filename for entry in entries], report)
        updated = yield from update_stores(dataset)
    report.exposed_exports = updated.exposed
    report.messages, report.duplicates = report.messages + restored, report.duplicates - restored
    return report


def read_new(dataset: Dataset, settings: Settings, report: IngestReport) -> Work[str]:
    """After a small import: read its facts, and count what the graph gained. Returns a warning, if there is one."""
    read = yield from read_pending(dataset, settings, most=SMALL_BACKLOG)
    report.new_entities, report.new_relations = read.new_entities, read.new_relations
    return read.warning


class _Sieve:
    """Lets through what is neither stored nor forgotten, and notes what the rest says about stored messages."""

    def __init__(self, catalog: Catalog, reading: Reading, known: Recognition) -> None:
        self.catalog, self.reading, self.known = catalog, reading, known
        preview = reading.preview
        self.report = IngestReport(preview.adapter, skipped=preview.skipped, warnings=preview.warnings)
        self.report.updated = [update.source for update in known.updates if update.messages]
        self.documents: set[str] = set()
        self.written: dict[str, tuple[str, str]] = {}
        """The ids of each speaker's first and last message."""
        self.vouched: dict[tuple[int, str], str] = {}
        self.roles: dict[str, dict[str, Role]] = {}
        self.blotter = Blotter(catalog.dataset, load_corrections(catalog.dataset).forgotten)
        self.rereading = Rereading(catalog, reading, known.numbering, known.misread.ids)
        preview.warnings += [text for text in known.misread.warnings if text not in preview.warnings]
        self._seen = 0

    def progress(self, stage: str) -> Progress:
        return Progress(stage, self._seen, self.reading.preview.messages)

    def new_messages(self, persona: frozenset[str], leave_out: frozenset[str]) -> Iterator[list[Message]]:
        dataset, report = self.catalog.dataset, self.report
        forgotten = self.blotter.forgotten
        entries = source_entries(dataset, self.catalog.database)
        unchecked = {number for number, entry in entries.items() if not entry.speakers_checked}
        numbering = self.known.numbering
        for batch in batched(numbering.with_ids(self.reading.messages(persona, leave_out)), BATCH):
            stored = RowWriter(self.catalog.database).existing(message.id for message in batch)
            new = []
            for position, message in enumerate(batch, self._seen):
                self.written[message.speaker] = self.written.get(message.speaker, (message.id,))[0], message.id
                if message.is_document:
                    self.documents.add(message.id)
                if message.id in stored:
                    row = stored[message.id][1]
                    report.duplicates += 1
                    self.rereading.meet(message, *stored[message.id])
                    if row.source in unchecked and could_be_misread(message, self.reading.preview):
                        is_table = message.source_type in TABLES  # One row speaks for all.
                        self.vouched.setdefault((row.source, row.conversation if is_table else row.id), message.id)
                    if row.role != message.role and not message.metadata.get("forwarded"):
                        self.roles.setdefault(entries[row.source].filename, {})[message.speaker] = message.role
                        report.corrected += 1
                elif not (spared := forgotten.spare(dataset, message)) or self.rereading.was_forgotten(message):
                    report.forgotten += 1
                elif position in numbering.copies or message.source_file in self.known.misread.held_back:
                    report.duplicates += 1
                else:
                    new.append(self.blotter.message(spared) if forgotten.labels else spared)
            self._seen += len(batch)
            report.messages += len(new)
            report.persona_turns += sum(message.role == PERSONA for message in new)
            yield new


def _take_contacts(sieve: _Sieve, named_before: set[str], *, store: bool) -> Work[None]:
    report = sieve.report
    taken = yield from import_contacts(sieve.catalog, sieve.reading, sieve.written, named_before, store=store)
    report.address_book, report.contacts, report.named_speakers = taken.book, taken.cards, taken.named
    report.forgotten += taken.forgotten


def _give_groups(dataset: Dataset) -> None:
    """An earlier release's only source has none yet."""
    for entry in list_sources(dataset):
        if not entry.group:
            update_entry(dataset, entry.filename, entry.model_copy(update={"group": new_group(dataset, entry)}))


def _store(
    sieve: _Sieve, persona: frozenset[str], leave_out: frozenset[str], origin: str, name: str
) -> Work[list[SourceEntry]]:
    """A file for each source that gains a message: those that the export updates, and a new one for the rest."""
    dataset, reading, known = sieve.catalog.dataset, sieve.reading, sieve.known
    entries: list[SourceEntry] = []
    writers: dict[str, SourceWriter] = {}
    with ExitStack() as stack:

        def begin(source: SourceEntry | None) -> SourceWriter:
            entry = new_entry(dataset, source.label if source else sieve.catalog.gate.clear(name), entries)
            entry.label = source.label if source else entry.label
            entry.group = source.group if source else new_group(dataset, entry)
            typed = str(sieve.blotter.path(reading.path)).encode(errors="replace").decode()
            entry.adapter, entry.source, entry.origin = reading.preview.adapter, typed, origin
            entry.speakers_checked = True
            entries.append(entry)
            return stack.enter_context(adding_source(dataset, entry))

        for batch in sieve.new_messages(persona, leave_out):
            yield sieve.progress("Storing")
            for message in batch:
                source = known.entries.get(message.conversation_id)
                if (group := source.group if source else "") not in writers:
                    writers[group] = begin(source)
                message.conversation_id = known.stored_ids.get(message.conversation_id, message.conversation_id)
                writers[group].write([message])
    if known.bridged:
        join_groups(dataset, known.bridged)
    return entries


def _name_of(reading: Reading, blotter: Blotter) -> str:
    path, preview = reading.path.resolve(), reading.preview
    name = blotter.label(path.name) if path.is_dir() else blotter.path(path).stem
    if (name := composed(name)).lower() not in NAMES_THAT_SAY_NOTHING:
        return name
    title = preview.conversations[0].title if len(preview.conversations) == 1 else ""
    return f"{preview.adapter} {(preview.last or '')[:4] if title in {'', name, path.name} else blotter.label(title)}"


def _describe(catalog: Catalog, filenames: list[str], report: IngestReport) -> None:
    """Name the source, and count the flags of the files that were written."""
    query = "SELECT kind, count(*) FROM flags CROSS JOIN messages USING (seq) WHERE source = ? GROUP BY 1"
    labels, flags = dict(catalog.database.execute("SELECT number, label FROM sources")), Counter[str]()
    for number, entry in source_entries(catalog.dataset, catalog.database).items():
        if entry.filename in filenames:
            flags.update(own := dict(catalog.database.execute(query, (number,))))
            entry.pii_flags = sorted(OLDER_FLAG_NAMES.get(kind, kind) for kind in own) or None
            update_entry(catalog.dataset, entry.filename, entry)
            if report.source is None or labels[number] not in report.updated:
                report.source = labels[number]
    report.flags = dict(flags.most_common())
