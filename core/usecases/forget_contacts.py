"""What only `forget` and `source remove` take from the contacts: numbers, names that are words too, and whole books."""

from collections.abc import Callable, Sequence

from likeness.core.base.dataset import Dataset
from likeness.core.graph.assembly import current_corrections
from likeness.core.graph.contact_names import namings
from likeness.core.language.names import GIVEN_NAMES, name_key
from likeness.core.privacy.address_books import AddressBook, Sender, StoredCard, load_contacts, save_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.contact_store import names_on, without_names
from likeness.core.privacy.erasure import Erasure
from likeness.core.privacy.handles import Handle, handle_of
from likeness.core.privacy.losses import visible_nowhere
from likeness.core.sources.store import list_sources


def find_book(dataset: Dataset, label: str) -> AddressBook | None:
    """A source of messages that has come by the same label goes first."""
    if any(entry.label == label for entry in list_sources(dataset)):
        return None
    return next((book for book in load_contacts(dataset).books if book.label == label), None)


def names_only_from(catalog: Catalog, book: AddressBook) -> list[str]:
    """Those that it gave to speakers, and that nothing else has. "Home" may stand in a wiki for other reasons."""
    contacts = load_contacts(catalog.dataset)
    given = namings(catalog, contacts, current_corrections(catalog))
    on_cards = {name for card in book.cards for name in (card.name, *card.nicknames)}
    names = {name.partition(" (")[0] for naming in given for name in (naming.name, *naming.aliases)} & on_cards
    others = names_on(card for other in contacts.books if other.label != book.label for card in other.cards)
    elsewhere = f"{others}\0{catalog.persona_name}"
    telling = [name for name in names if " " in name or name.lower() in GIVEN_NAMES]
    telling += [f"{name.split()[0]}'s" for name in names]  # The wiki's way to say whose question was answered.
    return [
        name for name in visible_nowhere(catalog.database, telling) if not Erasure(texts=(name,)).found_in(elsewhere)
    ]


def count_forgotten(dataset: Dataset, named: Erasure, word_names: Sequence[str]) -> int:
    """The cards that would go, or lose something."""
    edit = _forgetting(dataset, named, word_names)
    return sum(edit(without_names(card, named)) != card for card in load_contacts(dataset).cards)


def take_from_contacts(dataset: Dataset, named: Erasure, word_names: Sequence[str], book: str | None) -> None:
    contacts, edit = load_contacts(dataset), _forgetting(dataset, named, word_names)
    if not (contacts.books or contacts.senders):
        return
    gone = _handles(dataset, named)
    contacts.books = [other for other in contacts.books if other.label != book]
    contacts.forgotten = list(dict.fromkeys([*contacts.forgotten, *gone]))
    contacts.senders = [
        Sender(messages=sender.messages, handles=left)
        for sender in contacts.senders
        if (left := without_handles(sender.handles, gone))
    ]
    save_contacts(dataset, contacts.edited(edit))


def without_handles(handles: Sequence[Handle], gone: Sequence[Handle]) -> tuple[Handle, ...]:
    return tuple(handle for handle in handles if not any(map(handle.is_same, gone)))


def _forgetting(dataset: Dataset, named: Erasure, word_names: Sequence[str]) -> Callable[[StoredCard], StoredCard]:
    gone, words = _handles(dataset, named), set(map(name_key, word_names))

    def edit(card: StoredCard) -> StoredCard:
        left = StoredCard() if name_key(card.name) in words else card
        return left.model_copy(update={"handles": without_handles(card.handles, gone)})

    return edit


def _handles(dataset: Dataset, named: Erasure) -> list[Handle]:
    return [handle for text in named.texts if (handle := handle_of(dataset, text))]
