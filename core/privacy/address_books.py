"""What is kept of address books and of mail senders: names as the gate lets them through, and hashes."""

from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel

from likeness.core.base.dataset import Dataset
from likeness.core.base.files import read_json
from likeness.core.base.inventory import digest_of, save_listed
from likeness.core.privacy.handles import Handle
from likeness.core.privacy.stamps import review_stamp


class StoredCard(BaseModel, frozen=True):
    """One whose name was forgotten stays, nameless, with the numbers that it shares: they still name nobody."""

    name: str = ""
    nicknames: tuple[str, ...] = ()
    handles: tuple[Handle, ...] = ()


class AddressBook(BaseModel):
    """`origin` is a keyed hash of the path that it was imported from."""

    label: str
    origin: str
    imported_at: str
    cards: list[StoredCard] = []


class Sender(BaseModel, frozen=True):
    """What a speaker with a name wrote from. It lasts as long as one of these messages of theirs, and so its source."""

    messages: tuple[str, ...]
    handles: tuple[Handle, ...]


class Contacts(BaseModel):
    """`forgotten` are kept so that a later import does not bring them back."""

    books: list[AddressBook] = []
    senders: list[Sender] = []
    forgotten: list[Handle] = []

    @property
    def cards(self) -> list[StoredCard]:
        return [card for book in self.books for card in book.cards]

    def edited(self, edit: Callable[[StoredCard], StoredCard]) -> "Contacts":
        """A copy with each card edited, and without those that are then of no use."""
        cards = [[edit(card) for card in book.cards] for book in self.books]
        named = {key for own in cards for card in own if card.name for handle in card.handles for key in handle.keys}

        def useful(card: StoredCard) -> StoredCard | None:
            if not card.name:
                card = StoredCard(handles=tuple(own for own in card.handles if not named.isdisjoint(own.keys)))
            return card if card.handles or card.nicknames else None

        books = [
            book.model_copy(update={"cards": left})
            for book, own in zip(self.books, cards, strict=True)
            if (left := list(filter(None, map(useful, own))))
        ]
        return self.model_copy(update={"books": books})


def contacts_path(dataset: Dataset) -> Path:
    return dataset.sources / ".contacts.json"


def load_contacts(dataset: Dataset) -> Contacts:
    return read_json(contacts_path(dataset), Contacts)


def save_contacts(dataset: Dataset, contacts: Contacts) -> None:
    if contacts != load_contacts(dataset):
        save_listed(dataset, contacts_path(dataset), contacts.model_dump(mode="json", exclude_defaults=True))


def contacts_stamp(dataset: Dataset) -> str:
    """Changes with whatever decides whom the cards name. Empty for a dataset that has no contacts."""
    digest = digest_of(dataset, contacts_path(dataset))
    return digest and dataset.keyed_hash(digest, review_stamp(dataset))
