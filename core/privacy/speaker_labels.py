"""Speakers who go by a phone number or an address, and the messages that give the same value. No value leaves here."""

from collections.abc import Iterator
from dataclasses import dataclass

from likeness.core.base.files import read_json
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, ClearedMessage
from likeness.core.privacy.decisions import CONTENT
from likeness.core.privacy.detection.scan import scan
from likeness.core.privacy.findings import Kind
from likeness.core.privacy.flagging import PLACEHOLDER
from likeness.core.privacy.gate import SPEAKER_NUMBERS, SpeakerNumbers
from likeness.core.privacy.labels import SPEAKER

CONTACT_KINDS: tuple[Kind, ...] = ("phone", "email", "address")
FLAGGED = (
    "SELECT DISTINCT {}, kind, value FROM flags JOIN messages USING (seq) "
    f"WHERE field = ? AND kind IN {CONTACT_KINDS} AND content IS NOT NULL"
)


@dataclass(frozen=True)
class Contact:
    """`shown` is a mask, or the detail itself if the user keeps it. `value` is its keyed hash."""

    kind: Kind
    shown: Cleared
    value: str


@dataclass(frozen=True)
class Given:
    """A number or an address in a message, with the words before it."""

    message: ClearedMessage
    lead: str
    contact: Contact


def speaker_contacts(catalog: Catalog) -> dict[Cleared, Contact]:
    """By the speaker's name as messages have it."""
    rows = catalog.database.execute(FLAGGED.format("speaker"), (SPEAKER,))
    return {name: Contact(kind, next(_shown(name, kind), (0, name))[1], value) for name, kind, value in rows}


def given_contacts(catalog: Catalog) -> list[Given]:
    """In the chat messages that this catalog shows."""
    query = FLAGGED.format("seq") + " AND NOT is_document ORDER BY seq, start"
    values: dict[tuple[int, Kind], list[str]] = {}
    for seq, kind, value in catalog.database.execute(query, (CONTENT,)):
        values.setdefault((seq, kind), []).append(value)
    messages = catalog.by_seq({seq for seq, _ in values})
    return [
        Given(message, message.content[:start], Contact(kind, shown, value))
        for (seq, kind), own in values.items()
        if (message := messages.get(seq))
        for (start, shown), value in zip(_shown(message.content, kind), own, strict=False)
    ]


def unmasked_speakers(catalog: Catalog) -> dict[str, Cleared]:
    """Those who were `[PHONE_2]` until the user kept their number, with what they are called now."""
    values = read_json(catalog.dataset.review / SPEAKER_NUMBERS, SpeakerNumbers).values
    numbers = {value: number for number, value in enumerate(values, 1)}
    return {
        name.replace(contact.shown, f"[{contact.kind.upper()}_{numbers[contact.value]}]"): name
        for name, contact in (speaker_contacts(catalog) if values else {}).items()
        if contact.value in numbers and not PLACEHOLDER.fullmatch(contact.shown)
    }


def _shown(text: Cleared, kind: Kind) -> Iterator[tuple[int, Cleared]]:
    """Each detail of a kind, masked or kept, with its place."""
    spans = [mask.span() for mask in PLACEHOLDER.finditer(text) if mask[0].startswith(f"[{kind.upper()}")]
    spans += [(found.start, found.end) for found in scan(text) if found.kind == kind]
    return ((start, Cleared(text[start:end])) for start, end in sorted(spans))
