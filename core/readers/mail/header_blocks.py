"""The "From, Sent, To, Subject" lines above an earlier mail, told apart from a person's own `label: value` lines."""

import re
from typing import NamedTuple

from likeness.core.readers.mail import words
from likeness.core.readers.mail.envelope import Envelope
from likeness.core.readers.mail.signs import ADDRESS, DATE, MAILBOX, is_stamp

FIELD = re.compile(r"\*{0,2}([^\d\s:：*|<>@][^\d:：*|<>@,!?]{0,23}?) ?\*{0,2} ?[:：](?!//)\*{0,2} ?(.*)")
CELLS = re.compile(r"\| ?([^|]{1,24}?) ?\| ?([^|]*?) ?\|")
MOST_FIELDS = 9
MOST_WRAPPED = 30
KNOWN = words.FROM | words.DATE | words.SUBJECT


class Field(NamedTuple):
    label: str
    value: str
    end: int


def field_at(lines: list[str], at: int) -> Field | None:
    found = at < len(lines) and (FIELD.match(lines[at]) or CELLS.fullmatch(lines[at][:500]))
    if not found or found[1].count(" ") > 2:
        return None
    label = found[1].casefold()
    return Field(label if label in KNOWN else label.replace(" ", ""), found[2][:500], at + 1)


def header_end(lines: list[str], start: int, envelope: Envelope, *, is_ruled: bool) -> int | None:
    """The line after the header that starts here, if one does. `is_ruled` if a rule or a banner stands above it."""
    fields = _fields(lines, start)
    if len(fields) < 2 or not (_by_labels(fields, envelope, is_ruled) or _by_values(fields, envelope, is_ruled)):
        return None
    # The earlier mail may follow with no blank line, and open with a label of its own.
    last = max(n for n, field in enumerate(fields) if not n or _is_a_header_line(field, envelope))
    while last + 1 < len(fields) and fields[last + 1].end == fields[last].end + 1 and is_ruled:
        last += 1
    return fields[last].end


def _fields(lines: list[str], at: int) -> list[Field]:
    """A list of recipients may wrap, and HTML leaves a blank line between any two."""
    fields: list[Field] = []
    while len(fields) < MOST_FIELDS and (field := field_at(lines, at)):
        fields.append(field)
        at = field.end
        if at < len(lines) and not lines[at]:
            at += 1
            continue
        for end in range(at, min(at + MOST_WRAPPED, len(lines))):
            if field_at(lines, end):
                fields[-1], at = Field(field.label, " ".join([field.value, *lines[at:end]]), end), end
                break
            if not lines[end] or not (end == at or re.search("[@;]", lines[end] + lines[end - 1])):
                break
    return fields


def _by_labels(fields: list[Field], envelope: Envelope, is_ruled: bool) -> bool:
    """A journey has a From and a Date too, and a lesson a From and a Subject, but they come from no person."""
    sender = next((field for field in fields[:4] if field.label in words.FROM), None)
    if sender is None or not (sender is fields[0] or is_ruled or fields[0].label in words.SENT):
        return False
    labels = {field.label for field in fields}
    stamped = any(is_stamp(field.value) for field in fields)
    dated = stamped or any(field.label in words.DATE and DATE.search(field.value) for field in fields)
    titled = bool(labels & words.SUBJECT) or any(envelope.has_subject(field.value) for field in fields)
    if ADDRESS.search(sender.value):
        return stamped or titled or is_ruled or bool(labels & words.DATE)
    if sender.value[:1].isdigit():
        return False
    if labels & words.SENT or is_ruled:
        return dated or titled
    if envelope.names_anyone(sender.value):
        return stamped or (titled and (envelope.follows_a_mail or bool(labels & words.DATE)))
    return titled and (stamped or (dated and envelope.follows_a_mail and _bears_on(fields, envelope)))


def _bears_on(fields: list[Field], envelope: Envelope) -> bool:
    """It has this mail's subject, one of its people, or an address."""
    values = [field.value for field in fields]
    return any(envelope.has_subject(value) or envelope.names_anyone(value) or ADDRESS.search(value) for value in values)


def _by_values(fields: list[Field], envelope: Envelope, is_ruled: bool) -> bool:
    """In any language: a person, a time, and then what this mail's own headers repeat."""
    first, rest = fields[0], fields[1:]
    if any(field.label in words.FROM for field in rest[:3]) and not is_ruled:
        return False  # The header starts further down.
    if not any(is_stamp(field.value) for field in rest[:4]):
        return False
    mailbox = bool(MAILBOX.search(first.value))
    titled = any(envelope.has_subject(field.value) for field in rest)
    to_sender = any(envelope.names_sender(field.value) for field in rest)
    if is_ruled:
        return mailbox or (envelope.follows_a_mail and (titled or to_sender or envelope.has_subject(first.value)))
    if mailbox and len(fields) > 3 and any(MAILBOX.search(field.value) for field in rest):
        return True
    person = mailbox or ADDRESS.search(first.value) or envelope.names_anyone(first.value)
    return envelope.follows_a_mail and sum(map(bool, (person, titled, to_sender))) >= 2 and (mailbox or titled)


def _is_a_header_line(field: Field, envelope: Envelope) -> bool:
    return field.label in KNOWN or envelope.has_subject(field.value) or bool(ADDRESS.search(field.value))
