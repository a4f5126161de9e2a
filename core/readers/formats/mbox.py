"""Mail, as an mbox or as single .eml files. The standard `mailbox` needs a file on disk, so cannot read a zip."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.parser import BytesParser
from email.utils import getaddresses, parseaddr, parsedate_to_datetime
from functools import partial

from likeness.core.base.decoding import encoding_of
from likeness.core.base.text import one_line
from likeness.core.readers import limits
from likeness.core.readers.export import ExportFile
from likeness.core.readers.mail.body import body_of, in_charset
from likeness.core.readers.mail.envelope import Envelope, title_of
from likeness.core.readers.mail.first_release import earlier_text
from likeness.core.readers.mail.labels import Box, boxes_of, labels_in
from likeness.core.readers.mail.own_words import split_mail
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import DAMAGED, NO_TEXT, REPEAT, Caution, Entry, Item, Reader, Skip, conversation_id
from likeness.core.readers.times import iso, timestamp

OPENING = re.compile(r"\s*From .*\n[!-9;-~]+:")
FIELD = re.compile(rb"[!-9;-~]+:")
POSTMARK = re.compile(rb"From (?:.*\d:\d\d|\S*\s*$)")
ESCAPED = re.compile(rb">+From ")
ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bqBQ]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bqBQ]\?[^?]*\?=)*")
ID_PREFIXES = re.compile(r"(?:(?:re|aw|sv|fwd?|wg|tr|rv) ?: *)*", re.IGNORECASE)
"""Dropped from a subject that stands in for a thread's id. Any more would change such ids."""
SURNAME_FIRST = re.compile(r"([^\s,]+), (?!(?:Jr|Sr|Inc|Ltd|LLC|PhD|MD)\b)([^\s,]+(?: [^\s,(]+)?)")
UNWANTED: dict[Box, str] = {"spam": "spam or draft", "draft": "spam or draft", "bin": "mail in the bin"}
ENGLISH_STATES = frozenset({"archived", "opened", "unread", "important", "starred"})
UNKNOWN_LABELS = (
    "The Gmail labels in {} are in a language that is not known, so drafts, spam and the bin are read with the rest. "
    "To leave them out, export only the labels that you want."
)


@dataclass(frozen=True)
class Account:
    """What Google Takeout's labels tell."""

    boxes: dict[str, Box] = field(default_factory=dict)
    addresses: set[str] = field(default_factory=set)
    is_understood: bool = True


def recognises(file: ExportFile) -> bool:
    headers = f"\n{file.head[:20_000].lower()}"
    return bool(OPENING.match(file.head) or file.suffix == ".eml") and "\nfrom:" in headers


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    account = _account(file)
    if not account.is_understood:
        yield Caution(UNKNOWN_LABELS.format(file.name))
    seen: set[str] = file.export.once("mail ids", set)
    for line, data in _mails(file):
        mail = BytesParser().parsebytes(data)
        fields = _fields(mail)
        name, address = _sender(fields.get("from", ""))
        key = f"{fields.get('message-id')} {fields.get('date')}"
        if not name:
            yield Skip(DAMAGED, line)
        elif reason := _why_unwanted(fields, account):
            is_binned = reason == UNWANTED["bin"]  # It may have been imported before it was thrown away.
            yield Skip(reason, line, earlier=None if is_binned else _as_stored(mail, fields, name))
        elif "message-id" in fields and key in seen:
            yield Skip(REPEAT, line)
        else:
            seen.add(key)
            entry = _entry(mail, fields, name, address, line)
            if account.addresses:
                entry.owner = address in account.addresses
                entry.speaker_id = "owner" if entry.owner else "other"
            yield entry if entry.text else Skip(NO_TEXT, line, earlier=Entry(name, entry.earlier, entry.time))


def _entry(mail: Message, fields: dict[str, str], name: str, address: str, line: int) -> Entry:
    """A forward with a comment is that comment. Without one it is someone else's words."""
    subject = _decoded(fields.get("subject", ""))
    listed = getaddresses([fields.get(key, "")[:1_000] for key in ("to", "cc") if key in fields])
    recipients = tuple(_decoded(part) for pair in listed for part in pair if part)
    envelope = Envelope(subject, (name, address), recipients, answers="in-reply-to" in fields or "references" in fields)
    own, forwarded = split_mail(body_of(mail), envelope)
    ids = " ".join(fields.get(key, "") for key in ("x-gm-thrid", "references", "in-reply-to", "message-id")).split()
    chat = conversation_id("mail", ids[0] if ids else ID_PREFIXES.sub("", subject, count=1)[:200])
    time, title = _time(fields.get("date", "")), title_of(subject)[:200]
    text, earlier = own or forwarded, earlier_text(mail, subject)
    return Entry(name, text, time, chat, title, aliases=(address,), forwarded=not own, line=line, earlier=earlier)


def _as_stored(mail: Message, fields: dict[str, str], name: str) -> Entry:
    return Entry(name, earlier_text(mail, _decoded(fields.get("subject", ""))), _time(fields.get("date", "")))


def _why_unwanted(fields: dict[str, str], account: Account) -> str | None:
    """Thunderbird and Outlook mark a draft in its header."""
    if "x-mozilla-draft-info" in fields or fields.get("x-unsent") == "1":
        return UNWANTED["draft"]
    boxes = {account.boxes.get(label) for label in _labels(fields)}
    return next((reason for box, reason in UNWANTED.items() if box in boxes), None)


def _lines(file: ExportFile) -> Iterator[bytes]:
    if encoding_of(file.sample).startswith(("utf-16", "utf-32")) or b"\n" not in file.sample:
        yield from (line.encode(errors="replace") for line in file.lines())
        return
    with file.open() as stream:
        stream.read(3 * file.sample.startswith(codecs.BOM_UTF8))
        yield from iter(partial(stream.readline, 2**20), b"")


def _mails(file: ExportFile) -> Iterator[tuple[int, bytes]]:
    """Each mail with its first line's number. Past the limit, what is left of a mail is attachments."""
    start, size = 1, 0
    lines: list[bytes] = []
    postmark = b""
    for number, line in enumerate(_lines(file), 1):
        if postmark and FIELD.match(line):
            yield from [(start, b"".join(lines))] if any(map(bytes.strip, lines)) else []
            start, size, lines = number - 1, 0, []
        elif postmark:
            lines.append(postmark)  # Not every program escapes a sentence that starts with "From".
        postmark = line if line.startswith(b"From ") and (number == 1 or POSTMARK.match(line)) else b""
        if not postmark and (size := size + len(line)) < limits.RECORD_CHARACTERS:
            lines.append(line[1:] if line.startswith(b">") and ESCAPED.match(line) else line)
    yield start, b"".join([*lines, postmark])


def _account(file: ExportFile) -> Account:
    """The owner wrote the sent mail. In an unknown language, they get mail, and their own was not delivered."""
    if "\nx-gmail-labels:" not in file.head.lower():
        return Account()
    counts: Counter[str] = Counter()
    senders: dict[str, set[str]] = defaultdict(set)
    receivers, undelivered = set[str](), set[str]()
    for _, data in _mails(file):
        head = BytesParser().parsebytes(re.split(rb"\n\r?\n", data, maxsplit=1)[0], headersonly=True)
        fields = _fields(head)
        address, labels = _sender(fields.get("from", ""))[1], _labels(fields)
        counts.update(labels)
        for label in labels:
            senders[label].add(address)
        if "delivered-to" in fields:
            receivers.add(str(head["delivered-to"]).strip().lower())
        else:
            undelivered.add(address)
    boxes = boxes_of(counts)
    found = {boxes.get(label) for label in counts}
    if "sent" in found:
        return Account(boxes, {own for label in counts if boxes.get(label) == "sent" for own in senders[label]})
    if "inbox" in found:
        return Account(boxes, receivers & undelivered)
    return Account(boxes, receivers & undelivered, is_understood=not counts or bool(counts.keys() & ENGLISH_STATES))


def _fields(mail: Message) -> dict[str, str]:
    def text(value: str) -> str:
        return one_line(in_charset(str(value).encode("utf-8", "surrogateescape"), None))

    return {name.lower(): text(value) for name, value in mail.raw_items()}


def _labels(fields: dict[str, str]) -> set[str]:
    return labels_in(_decoded(fields.get("x-gmail-labels", "")))


def _decoded(header: str) -> str:
    def plain(found: re.Match[str]) -> str:
        with suppress(HeaderParseError, ValueError):
            return "".join(
                in_charset(data, charset) for data, charset in decode_header(found[0]) if isinstance(data, bytes)
            )
        return found[0]

    return ENCODED_WORDS.sub(plain, header)


def _sender(header: str) -> tuple[str, str]:
    """The name, or failing that the address; and the address."""
    found = re.fullmatch(r"(.*)<([^<>]*)>", header)
    name, address = (found[1].replace('\\"', '"'), found[2]) if found else parseaddr(header)
    name, address = _decoded(name).strip(" \"'"), address.strip().lower()
    if inverted := SURNAME_FIRST.fullmatch(name):
        name = f"{inverted[2]} {inverted[1]}"
    return name or (address if "@" in address else header), address


def _time(header: str) -> str | None:
    with suppress(ValueError, OverflowError):
        return iso(parsedate_to_datetime(header.replace("-0000", "+0000")))
    return timestamp(header)


reader = Reader(name="mbox", recognises=recognises, read=read, rank=20)
