"""Keep an export's address book and its senders' addresses, and say whom they name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import now
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import counted
from likeness.core.graph.assembly import current_corrections
from likeness.core.graph.contact_names import namings
from likeness.core.privacy.address_books import AddressBook, Contacts, Sender, StoredCard, load_contacts, save_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.contact_store import found_among, names_on, without_names
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.privacy.handles import Handle, handle_of
from likeness.core.privacy.past_erasures import recognise
from likeness.core.readers.protocol import Card
from likeness.core.readers.reading import Reading
from likeness.core.sources.store import first_free, list_sources
from likeness.core.usecases.forget_contacts import without_handles

LABEL = "address-book"
"""Not the file's name, which may be a person's."""
LONG_NUMBER = re.compile(r"\(?\+?(?:\d[ ()./-]{0,2}){6,}\d\)?")


@dataclass(frozen=True)
class BookSummary:
    """`speakers` are those whom it gives a name."""

    label: str
    imported_at: str
    contacts: int
    speakers: int

    def __str__(self) -> str:
        return f"{counted(self.contacts, 'contact')}, naming {counted(self.speakers, 'speaker')}"


@dataclass(frozen=True)
class ContactImport:
    """`book` is the address book's label, if it brought something new. `named` counts the newly named speakers."""

    book: str | None = None
    cards: int = 0
    forgotten: int = 0
    named: int = 0


def list_address_books(dataset: Dataset) -> list[BookSummary]:
    """`source remove` takes one out again."""
    contacts = load_contacts(dataset)
    if not contacts.books:
        return []
    with Catalog(dataset) as catalog:
        named = named_speakers(catalog, contacts)
        alone = (named_speakers(catalog, contacts.model_copy(update={"books": [book]})) for book in contacts.books)
        return [
            BookSummary(book.label, book.imported_at, sum(bool(card.name) for card in book.cards), len(named & own))
            for book, own in zip(contacts.books, alone, strict=True)
        ]


def named_speakers(catalog: Catalog, contacts: Contacts | None = None) -> set[str]:
    """Those who go by another name because of a card."""
    found = namings(catalog, contacts or load_contacts(catalog.dataset), current_corrections(catalog))
    return {speaker for naming in found for speaker in naming.renamed}


def import_contacts(
    catalog: Catalog, reading: Reading, written: Mapping[str, Sequence[str]], named_before: set[str], *, store: bool
) -> Work[ContactImport]:
    """Call it once the messages are in the catalog. `written` has the ids of a few by each of the export's speakers."""
    dataset, contacts = catalog.dataset, load_contacts(catalog.dataset)
    _add_senders(catalog, contacts, reading.aliases, written)
    cards, forgotten = yield from _cards(catalog, reading.cards, contacts.forgotten)
    kept = sum(bool(card.name) for card in cards)
    book = _add_book(dataset, contacts, cards, str(reading.path.resolve())) if kept else None
    contacts = contacts.edited(lambda card: card)
    if store:
        save_contacts(dataset, contacts)
    return ContactImport(book, kept, forgotten, len(named_speakers(catalog, contacts) - named_before))


def _add_senders(
    catalog: Catalog, contacts: Contacts, aliases: Mapping[str, set[str]], written: Mapping[str, Sequence[str]]
) -> None:
    """An alias that is a number may be a service's id, so it counts only where the gate would see a phone number."""
    known = {(sender.messages[0], sender.handles) for sender in contacts.senders}
    stored = catalog.stored(id_ for ids in written.values() for id_ in ids)
    for speaker, ids in written.items():
        own = [alias for alias in sorted(aliases.get(speaker, set()) - {speaker}) if not alias.isalpha()]
        found = ((alias, handle_of(catalog.dataset, alias)) for alias in own)
        sure = [h for alias, h in found if h and (h.kind == "email" or "phone" in catalog.gate.kinds_in(alias))]
        handles, messages = without_handles(sure, contacts.forgotten), tuple(id_ for id_ in ids if id_ in stored)
        if handles and messages and (messages[0], handles) not in known:
            contacts.senders.append(Sender(messages=tuple(dict.fromkeys(messages)), handles=handles))


def _cards(catalog: Catalog, read: Sequence[Card], gone: Sequence[Handle]) -> Work[tuple[list[StoredCard], int]]:
    """As they are stored, and how many are left out because they were forgotten."""

    def name_of(text: str) -> str:
        """Without a number or a PIN that was typed into it."""
        return " ".join(LONG_NUMBER.sub("", PLACEHOLDER.sub("", catalog.gate.clear(text))).split())

    cards = []
    for done, card in enumerate(read):
        if done % 100 == 0:
            yield Progress("Reading the contacts", done, len(read), "contacts")
        handles = dict.fromkeys(filter(None, (handle_of(catalog.dataset, text) for text in card.handles)))
        nicknames = tuple(filter(None, map(name_of, card.nicknames)))
        cards.append(StoredCard(name=name_of(card.name), nicknames=nicknames, handles=tuple(handles)))
    cards = [card for card in dict.fromkeys(cards) if card.name and (card.handles or card.nicknames)]
    erased = found_among(cards, recognise(catalog, names_on(cards)))
    left = [
        without_names(card, erased).model_copy(update={"handles": without_handles(card.handles, gone)})
        for card in cards
    ]
    left = [card for card in left if card.handles or card.nicknames]
    return left, len(cards) - sum(bool(card.name) for card in left)


def _add_book(dataset: Dataset, contacts: Contacts, cards: list[StoredCard], path: str) -> str | None:
    """Returns its label, unless nothing is new. In a later export of a book a number goes by its new card, and the
    other cards stay.
    """
    origin, new = dataset.keyed_hash("origin", path), set(cards)
    is_same = (own for own in contacts.books if own.origin == origin or 2 * len(new & set(own.cards)) > len(own.cards))
    if not (book := next(is_same, None)):
        taken = {own.label for own in contacts.books} | {entry.label for entry in list_sources(dataset)}
        contacts.books.append(book := AddressBook(label=first_free(LABEL, taken), origin=origin, imported_at=now()))
    by_key: dict[str, list[Handle]] = {}
    for handle in (handle for card in cards for handle in card.handles):
        for key in handle.keys:
            by_key.setdefault(key, []).append(handle)

    def is_replaced(handle: Handle) -> bool:
        return any(handle.is_same(other) for key in handle.keys for other in by_key.get(key, ()))

    stay = []
    for card in (card for card in book.cards if card not in new):
        left = tuple(handle for handle in card.handles if not is_replaced(handle))
        stay += [card.model_copy(update={"handles": left})] * bool(left or not card.handles)
    if set(book.cards) == {*stay, *cards}:
        return None
    book.cards, book.imported_at = [*stay, *cards], now()
    return book.label
