"""Address books in vCard 2.1, 3.0 and 4.0. Only names, numbers and mail addresses are read.

vobject gives up on a whole file for one stray line or cut photo, and does not part a list of nicknames.
"""

import quopri
import re
from collections.abc import Iterator
from typing import NamedTuple

from likeness.core.base.text import one_line, printable
from likeness.core.readers.entry_spool import INVISIBLE, storable
from likeness.core.readers.export import ExportFile
from likeness.core.readers.mail.body import in_charset
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import DAMAGED, Card, Item, Reader, Skip

OPENING = re.compile(r"\s*BEGIN: ?VCARD\s*$", re.IGNORECASE | re.MULTILINE)
PROPERTY = re.compile(r'\ufeff?(?:[\w-]+\.)?+([\w-]++)((?:;(?:[^:"]|"[^"]*+")*+)?):(.*)', re.DOTALL)
CHARSET = re.compile(r'CHARSET="?([\w-]+)')
ANDROID_NICKNAME = "vnd.android.cursor.item/nickname"
UNSPACED = re.compile(r"[\u2e80-\ud7ff]+")
LONGEST_VALUE = 4000
"""The rest of a longer line, such as a photo, is not held."""
LONGEST_NAME = 120
NO_USE = "contact card without a name, or with nothing to match"


class Property(NamedTuple):
    name: str
    value: str
    line: int


def recognises(file: ExportFile) -> bool:
    return bool(OPENING.match(file.head))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    """In 2.1 a card may hold another, of the person's assistant, which is passed over."""
    values: dict[str, list[str]] = {}
    depth, start, previous = 0, 1, ""
    for name, value, line in _properties(file):
        is_edge = value.strip().upper() == "VCARD"
        if name == "BEGIN" and is_edge:
            if depth and previous == "AGENT":
                depth += 1
                continue
            yield from [Skip(DAMAGED, start)] * bool(depth)
            values, depth, start = {}, 1, line
        elif name == "END" and is_edge and depth:
            depth -= 1
            yield from [] if depth else [_card(values) or Skip(NO_USE, start)]
        elif depth == 1:
            values.setdefault(name, []).append(value)
        previous = name
    yield from [Skip(DAMAGED, start)] * bool(depth)


def _card(values: dict[str, list[str]]) -> Card | None:
    customs = (_parts(value, ";") for value in values.get("X-ANDROID-CUSTOM", ()))
    nicknames = [parts[1] for parts in customs if parts[0] == ANDROID_NICKNAME and parts[1:]]
    nicknames += [
        part for key in ("NICKNAME", "X-NICKNAME") for own in values.get(key, ()) for part in _parts(own, ",")
    ]
    handles = (_text(value) for key in ("TEL", "EMAIL") for value in values.get(key, ()))
    # Google joins the values of one label with " ::: ".
    listed = (re.sub(r"(?i)^(?:tel|mailto):", "", part.strip()) for handle in handles for part in handle.split(":::"))
    names = (*map(_text, values.get("FN", ())), *map(_in_order, values.get("N", ())), *nicknames)
    firms = (_parts(value, ";")[0] for value in values.get("ORG", ()))
    name = next(filter(_is_a_name, (*names, *firms)), "")
    others = (own for own in dict.fromkeys(nicknames) if _is_a_name(own) and own != name)
    card = Card(name, tuple(others), tuple(dict.fromkeys(filter(None, listed))))
    return card if name and (card.handles or card.nicknames) else None


def _is_a_name(text: str) -> bool:
    """Phones fill a missing name with the number or the address."""
    return 0 < len(text) <= LONGEST_NAME and not re.fullmatch(r"[\d\s()+./-]+|\S+@\S+\.\S+", text)


def _in_order(structured: str) -> str:
    """Chinese, Japanese and Korean names put the family first, with no space."""
    family, given, middle, *_ = (*_parts(structured, ";"), "", "")
    return family + given if UNSPACED.fullmatch(family + given) else one_line(f"{given} {middle} {family}")


def _parts(value: str, separator: str) -> list[str]:
    return [_text(part) for part in re.split(rf"(?<!\\){separator}", value)]


def _text(value: str) -> str:
    plain = re.sub(r"\\(.)", lambda found: " " if found[1] in "nN" else found[1], value)
    return one_line(printable(INVISIBLE.sub("", storable(plain))))


def _properties(file: ExportFile) -> Iterator[Property]:
    for line, text in _unfolded(file):
        if found := PROPERTY.match(text):
            parameters, value = found[2].upper(), found[3]
            if "QUOTED-PRINTABLE" in parameters:
                charset = CHARSET.search(parameters)
                value = in_charset(quopri.decodestring(value.encode(errors="replace")), charset and charset[1].lower())
            yield Property(found[1].upper(), value, line)


def _unfolded(file: ExportFile) -> Iterator[tuple[int, str]]:
    """A line goes on in one that starts with a space or, if it is quoted-printable, after a last "="."""
    start, text, is_open, is_quoted = 1, "", False, False
    for number, written in enumerate(file.lines(), 1):
        line = written.rstrip("\r\n")
        if is_open and line.upper() != "END:VCARD":
            text = text.removesuffix("=") + line
        elif text and line.startswith((" ", "\t")):
            text += line[1:]
        else:
            yield start, text
            start, text, is_quoted = number, line.lstrip(), "QUOTED-PRINTABLE" in line.partition(":")[0].upper()
        text = (text.rstrip() if is_quoted else text)[:LONGEST_VALUE]
        is_open = is_quoted and line.rstrip().endswith("=")
    yield start, text


# Generic, so that a card which somebody sent in a chat is not taken for the owner's address book.
reader = Reader(name="vcard", recognises=recognises, read=read, family="universal", rank=10, generic=True)
