"""Work out what a request to forget takes from the sources. Nothing is changed here."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Literal

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.message import Message
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import Span
from likeness.core.language.sentences import paragraph_spans, sentences
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.decisions import CONTENT, Mark
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.labels import labels_of
from likeness.core.privacy.losses import MOST_TEXTS, visible_nowhere
from likeness.core.privacy.originals import find_source, originals
from likeness.core.privacy.review import find_message
from likeness.core.privacy.rows import SHORTEST_ERASED_SENTENCE
from likeness.core.sources.corrections import (
    Forgotten,
    conversation_key,
    label_key,
    load_corrections,
    paragraph_key,
    speaker_key,
)
from likeness.core.sources.records import read_lines
from likeness.core.sources.store import SourceEntry, list_sources
from likeness.core.usecases.forget_contacts import count_forgotten, find_book, names_only_from
from likeness.core.usecases.forget_names import as_a_name, find_person
from likeness.core.usecases.forget_spellings import other_spellings
from likeness.core.usecases.forgotten_labels import is_structure

TargetKind = Literal["text", "message", "person", "conversation", "source"]
SHORTEST_TEXT = 2
SAMPLES = 10


@dataclass(frozen=True)
class Target:
    kind: TargetKind
    name: str
    inside_words: bool = False


class ForgetPlan(BaseModel):
    """Saved while it is carried out, so that the next command can finish it.

    `texts` were asked for by name. `passages` are sentences of what goes, which other files may quote.
    `pins` keep flags alive that only a forgotten message gave away. `emptied` are the source files that go whole.
    `word_names` and `spared` are as in `Person`; `spared` counts the messages that keep each.
    `page_titles` and `page_names` are as in `Subject`, until the pages about it have gone.
    `removed_book` is the label of an address book, and `cards` counts the contacts that go or lose something.
    A plan that `is_decision` takes nothing from the sources: it is the consent to withdraw what a decision exposes.
    """

    forgotten: Forgotten = Forgotten()
    removed_source: str | None = None
    removed_updates: set[str] = set()
    removed_book: str | None = None
    cards: int = 0
    files: set[str] = set()
    emptied: set[str] = set()
    whole: set[str] = set()
    shortened: set[str] = set()
    relabelled: set[str] = set()
    texts: list[str] = []
    other_spellings: list[str] = []
    other_words: list[str] = []
    word_names: list[str] = []
    spared: dict[str, int] = {}
    passages: list[str] = []
    page_titles: list[str] = []
    page_names: list[str] = []
    inside_words: bool = False
    pins: dict[str, list[Mark]] = {}
    samples: list[str] = []
    keep_user_lines: bool = True
    is_decision: bool = False
    spared_exports: list[str] = []

    @property
    def removed_files(self) -> set[str]:
        """The source's first import, and those that updated it."""
        return {self.removed_source, *self.removed_updates} if self.removed_source else set()

    @property
    def reason(self) -> str:
        """For the history of an export that is withdrawn."""
        if self.is_decision:
            return "it held text that was masked or dropped later"
        return (
            "its source was removed"
            if self.removed_source or self.removed_book
            else "it held something that was forgotten"
        )

    @property
    def named(self) -> Erasure:
        return Erasure(texts=tuple(self.texts), inside_words=self.inside_words)

    @property
    def erasure(self) -> Erasure:
        return Erasure(frozenset(self.whole | self.shortened), (*self.texts, *self.passages), self.inside_words)


def plan_forgetting(catalog: Catalog, target: Target) -> Work[ForgetPlan]:
    if target.kind == "source" and (book := find_book(catalog.dataset, target.name.strip())):
        return ForgetPlan(removed_book=book.label, cards=len(book.cards), passages=names_only_from(catalog, book))
    plan = _aim(catalog, target)
    plan.other_spellings, plan.other_words = yield from other_spellings(catalog.dataset, plan.texts)
    plan.spared |= dict.fromkeys(plan.other_words, 0)
    texts = (*plan.texts, *plan.other_spellings)
    plan.texts = sorted({unicodedata.normalize(form, text) for text in texts for form in ("NFC", "NFD")})
    plan.page_titles, plan.page_names = [*plan.texts, *plan.word_names], plan.texts * (target.kind == "person")
    plan.cards = count_forgotten(catalog.dataset, plan.named, plan.word_names)
    survey = _Survey(catalog.dataset, plan, plan.named, [as_a_name(word) for word in plan.word_names])
    for entry in list_sources(catalog.dataset):
        if not plan.removed_source or entry.filename in plan.removed_files:
            yield from survey.read(entry)
    going = plan.whole | plan.shortened
    quoted = [
        sentence
        for message in catalog.by_id(sorted(going)[:MOST_TEXTS]).values()
        for sentence in sentences(message.content)
        if len(sentence) >= SHORTEST_ERASED_SENTENCE and sentence not in survey.remaining.get(message.id, "")
    ]
    plan.passages = list(visible_nowhere(catalog.database, quoted, going))
    plan.pins = _pins(catalog, plan, survey.after_a_gap)
    if target.kind != "source":  # A removed source may be imported again, with the right dates perhaps.
        plan.forgotten.messages |= plan.whole
    return plan


def _aim(catalog: Catalog, target: Target) -> ForgetPlan:
    dataset, name = catalog.dataset, target.name.strip()
    if len(name) < SHORTEST_TEXT and name.isascii() and target.kind != "source":
        raise BadInput("That is too short to tell what to forget.", hint="Give at least two characters.")
    plan = ForgetPlan(inside_words=target.inside_words)
    if target.kind == "source":
        first, *later = (entry.filename for entry in find_source(dataset, catalog.database, name).values())
        plan.removed_source, plan.removed_updates = first, set(later)
    elif target.kind == "message":
        plan.forgotten.messages = _with_earlier_versions(dataset, find_message(catalog, name).id)
    elif target.kind == "conversation":
        plan.forgotten.conversations = {conversation_key(dataset, _conversation(catalog, name))}
    elif target.kind == "person":
        person = find_person(catalog, name)
        plan.texts, plan.word_names = sorted(person.names), sorted(person.word_names)
        plan.spared = dict.fromkeys(sorted(person.spared), 0)
        plan.forgotten.speakers = {speaker_key(dataset, speaker) for speaker in person.speakers}
    else:
        plan.texts = [unicodedata.normalize("NFC", name)]
    return plan


def _with_earlier_versions(dataset: Dataset, message_id: str) -> set[str]:
    superseded, ids = load_corrections(dataset).superseded, {message_id}
    while earlier := {old for old, new in superseded.items() if new in ids} - ids:
        ids |= earlier
    return ids


def _conversation(catalog: Catalog, name: str) -> str:
    rows = catalog.database.execute("SELECT min(seq), conversation FROM messages GROUP BY conversation").fetchall()
    shown = dict(rows)
    found = {
        shown[seq]: message.conversation_id
        for seq, message in originals(catalog.dataset, catalog.database, shown)
        if name in {shown[seq], message.conversation_id}
        or name.casefold() == str(message.metadata.get("title")).casefold()
    }
    if not found:
        raise NotFound(
            f"There is no conversation {name}.", hint="`likeness source show` lists a source's conversations."
        )
    if len(found) > 1 and name not in found:
        raise BadInput(f"Several conversations are called {name}.", hint=f"Give one of these ids: {', '.join(found)}.")
    return found.get(name) or next(iter(found.values()))


@dataclass
class _Survey:
    """One pass over the sources, filling in the plan."""

    dataset: Dataset
    plan: ForgetPlan
    named: Erasure
    word_names: list[re.Pattern[str]]
    remaining: dict[str, str] = field(default_factory=dict)
    after_a_gap: set[str] = field(default_factory=set)

    def read(self, entry: SourceEntry) -> Work[None]:
        plan, gaps, spared = self.plan, set[str](), Erasure(texts=tuple(self.plan.spared))
        plan.emptied.add(entry.filename)
        self._note_labels(PurePath(entry.source).parts)
        for done, (_, line, message) in enumerate(read_lines(self.dataset, self.dataset.sources / entry.filename)):
            if done % 5000 == 0:
                yield Progress("Looking through the sources", done, entry.lines or None)
            mentioned = self.named.found_in(line.decode(errors="replace"))
            if message is None:
                if mentioned:
                    plan.files.add(entry.filename)
                elif line.strip() and not plan.removed_source:
                    plan.emptied.discard(entry.filename)
                continue
            if message.conversation_id in gaps:
                self.after_a_gap.add(message.id)
                gaps.remove(message.conversation_id)
            if self._judge(message, mentioned):
                plan.files.add(entry.filename)
            if message.id in plan.whole:
                gaps.add(message.conversation_id)
                continue
            plan.emptied.discard(entry.filename)
            for word in {word for word, _, _ in spared.matches(self.remaining.get(message.id, message.content))}:
                plan.spared[word] += 1
        if entry.filename not in plan.files:
            plan.emptied.discard(entry.filename)

    def _judge(self, message: Message, mentioned: bool) -> bool:
        """Whether the message's line changes."""
        plan, text = self.plan, message.content
        places = self._places(text, mentioned)
        hit = [text[a:b] for a, b in paragraph_spans(text) if any(s < b and a < e for s, e in places)] if places else []
        if message.is_document:
            telling = [part for paragraph in hit for part in sentences(paragraph) if self._places(part, mentioned)]
            plan.forgotten.paragraphs.update(paragraph_key(self.dataset, part) for part in (*hit, *telling))
        doomed = plan.removed_source or (mentioned and self.named.found_in(message.speaker))
        left = None if doomed or (hit and not message.is_document) else plan.forgotten.spare(self.dataset, message)
        if left is None:
            plan.whole.add(message.id)
        elif left is not message:
            plan.shortened.add(message.id)
            self.remaining[message.id] = left.content
        if left is not message and len(plan.samples) < SAMPLES:
            plan.samples.append(f"{message.speaker}: {hit[0] if hit else text}"[:300])
        labels = labels_of(message).items() if mentioned else ()
        if self._note_labels(label for name, label in labels if not is_structure(name, label)) and left:
            plan.relabelled.add(message.id)
        return left is not message or message.id in plan.relabelled

    def _places(self, text: str, mentioned: bool) -> list[Span]:
        places = self.named.spans(text) if mentioned else []
        return places + [match.span() for pattern in self.word_names for match in pattern.finditer(text)]

    def _note_labels(self, labels: Iterable[str]) -> bool:
        """Whether any of them holds the text."""
        found = {label_key(self.dataset, label): spans for label in labels if (spans := self.named.spans(label))}
        self.plan.forgotten.labels.update(found)
        return bool(found)


def _pins(catalog: Catalog, plan: ForgetPlan, after_a_gap: set[str]) -> dict[str, list[Mark]]:
    rows = catalog.database.execute(
        "SELECT id, kind, value, start, end, recurs FROM flags CROSS JOIN messages USING (seq) WHERE field = ?",
        (CONTENT,),
    ).fetchall()
    given_away = {
        value for id_, _, value, _, _, recurs in rows if recurs and (id_ in plan.whole or id_ in plan.shortened)
    }
    pins: dict[str, list[Mark]] = {}
    for id_, kind, value, start, end, recurs in rows:
        if id_ not in plan.whole and (value in given_away or id_ in after_a_gap or id_ in plan.shortened):
            mark = Mark(kind=kind, value=value, start=start, length=end - start, recurs=recurs or value in given_away)
            pins.setdefault(id_, []).append(mark)
    return pins
