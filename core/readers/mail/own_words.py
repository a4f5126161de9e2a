"""Part what the sender of a mail wrote from what they quote or pass on."""

import re
from typing import NamedTuple

from likeness.core.readers.mail import words
from likeness.core.readers.mail.attributions import attribution_start, is_attribution, is_quote_next, is_quoted
from likeness.core.readers.mail.envelope import Envelope
from likeness.core.readers.mail.header_blocks import field_at, header_end
from likeness.core.readers.mail.signs import LONGEST_LINE, MAILBOX, is_stamp, plain

RULE = re.compile(r"[-_=—─]{5,}")
BANNER = re.compile(r"[-—]{2,} ?([^-—].*?) ?[-—]{2,}")
RUN_ON = re.compile(r"(?<!-)-{5,20} ?[^\W\d][^-\n]{2,40}-{5,20} ?(?=[^\W\d][^:：\n]{0,20}[:：])")
"""Samsung and Yahoo join the banner, the header and the mail into one line."""
SIGNATURE = re.compile(r"^-- \n.*", re.DOTALL | re.MULTILINE)


class Earlier(NamedTuple):
    """Where an earlier mail's heading starts, and where its text does."""

    start: int
    text: int
    is_forward: bool = False


def split_mail(body: str, envelope: Envelope) -> tuple[str, str]:
    """The sender's own words, and any that they forwarded. Answers may sit between quoted lines."""
    written = RUN_ON.sub(_on_a_line_of_its_own, body).split("\n")
    lines = [plain(line) for line in written]
    unquoted = [line.lstrip("> ") for line in lines]
    kept = ["" if is_quoted(line) else own for line, own in zip(lines, written, strict=True)]
    passed_on: int | None = None
    for at, line in enumerate(lines):
        if not line:
            continue
        if is_quoted(line):
            if passed_on is None and envelope.is_forward and (earlier := _earlier_mail(unquoted, at, envelope)):
                passed_on = earlier.text
                if earlier.is_forward:
                    del kept[at:]
                    break
        elif earlier := _quoted_forward(lines, unquoted, at, envelope) or _earlier_mail(lines, at, envelope):
            if passed_on is None and (earlier.is_forward or not envelope.is_reply):
                passed_on = earlier.text
            del kept[earlier.start :]
            break
        elif (start := attribution_start(lines, at, envelope)) is not None:
            kept[start : at + 1] = [""] * (at + 1 - start)
            if passed_on is None and envelope.is_forward:
                passed_on = at + 1
            if not is_quote_next(lines, at):
                del kept[at:]
                break
    theirs = "" if passed_on is None else re.sub(r"(?m)^> ?", "", "\n".join(written[passed_on:]))
    return _unsigned("\n".join(kept)), theirs.strip()


def quotes_a_mail(text: str, envelope: Envelope) -> bool:
    """Of a text that has lost its `>` lines. Every heading of an earlier mail has a colon or a rule."""
    if ":" not in text and "：" not in text and "--" not in text:
        return False
    return split_mail(text, envelope)[0] != _unsigned(text)


def _on_a_line_of_its_own(banner: re.Match[str]) -> str:
    header = banner.string[banner.end() : banner.end() + LONGEST_LINE].partition("\n")[0]
    before = banner.string[max(0, banner.start() - LONGEST_LINE) : banner.start()].rpartition("\n")[2]
    is_header = MAILBOX.search(header) or is_stamp(header)
    return "\n-----Original Message-----\n" if is_header and not before.startswith(">") else banner[0]


def _earlier_mail(lines: list[str], at: int, envelope: Envelope) -> Earlier | None:
    """The heading of a mail that is not marked line by line: a header, with or without a rule or a banner above."""
    line = lines[at]
    banner = BANNER.fullmatch(line) if len(line) <= LONGEST_LINE else None
    title = banner[1].casefold() if banner else ""
    is_forward = title in words.FORWARD_BANNERS or _opens_a_forward(line)
    if not (banner or is_forward or RULE.fullmatch(line)):
        end = header_end(lines, at, envelope, is_ruled=False)
        return Earlier(at, end) if end else None
    below = _next_line(lines, at)
    if end := header_end(lines, below, envelope, is_ruled=True):
        return Earlier(at, end, is_forward)
    attributes = banner and is_attribution(f"{banner[1]}:", envelope, is_marked=False)
    if is_forward or attributes or title in words.REPLY_BANNERS:
        while field_at(lines, below):
            below += 1
        return Earlier(at, below, is_forward)
    return None


def _quoted_forward(lines: list[str], unquoted: list[str], at: int, envelope: Envelope) -> Earlier | None:
    """An iPhone's "Begin forwarded message:" in any language: a few words and a colon, above a quoted header."""
    if not (lines[at].endswith((":", "：")) and is_quote_next(lines, at)):
        return None
    if not (envelope.is_forward or _opens_a_forward(lines[at])):
        return None
    end = header_end(unquoted, _next_line(lines, at), envelope, is_ruled=True)
    return Earlier(at, end, is_forward=True) if end and lines[at].count(" ") < 5 else None


def _opens_a_forward(line: str) -> bool:
    return line.endswith((":", "：")) and line.rstrip(" :：").casefold() in words.FORWARD_OPENINGS


def _next_line(lines: list[str], at: int) -> int:
    return next((below for below in range(at + 1, min(at + 6, len(lines))) if lines[below]), at + 1)


def _unsigned(text: str) -> str:
    above, _, last = SIGNATURE.sub("", text).rstrip().rpartition("\n")
    is_advert = len(last) <= LONGEST_LINE and words.SENT_FROM.fullmatch(plain(last))
    return re.sub(r"\n\s*\n", "\n\n", above if is_advert else f"{above}\n{last}").strip()
