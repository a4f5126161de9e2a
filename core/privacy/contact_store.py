"""Take what was masked or forgotten out of the contacts."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from likeness.core.base.dataset import Dataset
from likeness.core.base.errors import Problem
from likeness.core.base.progress import Progress, Work
from likeness.core.privacy.address_books import Sender, StoredCard, contacts_path, load_contacts, save_contacts
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.derived_store import DerivedStore
from likeness.core.privacy.erasure import Erasure


class ContactStore(DerivedStore):
    """They are imported and not made, so there is nothing to update or reset."""

    name = "contacts"

    def files(self, dataset: Dataset) -> Iterable[Path]:
        return [contacts_path(dataset)]

    def update(self, catalog: Catalog, changed: Sequence[Path]) -> Work[None]:
        yield from ()

    def forget(self, catalog: Catalog, erasure: Erasure, *, keep_user_lines: bool) -> Work[None]:
        contacts = load_contacts(catalog.dataset)
        if not (contacts.books or contacts.senders):
            return
        yield Progress("Scrubbing the contacts")
        erasure = found_among(contacts.cards, erasure)
        contacts = contacts.edited(lambda card: without_names(card, erasure))
        stored = catalog.stored(id_ for sender in contacts.senders for id_ in sender.messages)
        contacts.senders = [
            Sender(messages=left, handles=sender.handles)
            for sender in contacts.senders
            if (left := tuple(id_ for id_ in sender.messages if id_ in stored))
        ]
        save_contacts(catalog.dataset, contacts)

    def check(self, catalog: Catalog) -> list[Problem]:
        load_contacts(catalog.dataset)
        return []


def names_on(cards: Iterable[StoredCard]) -> str:
    return "\0".join(name for card in cards for name in (card.name, *card.nicknames))


def found_among(cards: Iterable[StoredCard], erasure: Erasure) -> Erasure:
    """The few of its texts that are on these cards, so that each card is quick to check."""
    texts = {text for text, _, _ in erasure.matches(names_on(cards))}
    return Erasure(texts=tuple(texts), inside_words=erasure.inside_words)


def without_names(card: StoredCard, erasure: Erasure) -> StoredCard:
    name = "" if erasure.found_in(card.name) else card.name
    nicknames = tuple(nickname for nickname in card.nicknames if name and not erasure.found_in(nickname))
    return StoredCard(name=name, nicknames=nicknames, handles=card.handles)
