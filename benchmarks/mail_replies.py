"""Whose words are left of a mail: our rules against the reply-parsing libraries that are installed.

    pip install mail-parser-reply email-reply-parser quotequail talon   # none is needed by Likeness
    python benchmarks/mail_replies.py [--show tuning]

Counts are of lines. Ours also reads the mail's headers, which no library takes, so it is measured without them too.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from likeness.core.readers.mail.envelope import Envelope
from likeness.core.readers.mail.own_words import split_mail

DATA = Path(__file__).parent / "data"
KINDS = {"-": "others' kept", "+": "own lost", ".": "headings kept"}


@dataclass
class Mail:
    name: str
    subject: str
    lines: list[str]

    @property
    def body(self) -> str:
        return "\n".join(line[1:] for line in self.lines)

    def marked(self) -> list[str]:
        return [line for line in self.lines if any(map(str.isalnum, line))]

    def faults(self, kept: str) -> list[str]:
        kept = " ".join(kept.split())
        return [line for line in self.marked() if (" ".join(line[1:].strip("> ").split()) in kept) != (line[0] == "+")]


def mails(part: str) -> list[Mail]:
    text = (DATA / f"mail-{part}.txt").read_text(encoding="utf-8").replace("~", "\u00a0")
    cases = (case.split("\n") for case in text.split("\n= ")[1:])
    return [Mail(head.split(" | ")[0], head.split(" | ")[1], lines) for head, *lines in cases]


def ours(mail: Mail) -> str:
    envelope = Envelope(mail.subject, ("Ida Marsh", "ida@example.org"), ("Ben Roy", "ben@example.net"))
    return split_mail(mail.body, envelope)[0]


def mail_parser_reply(mail: Mail) -> str:
    languages = list(import_module("mailparser_reply.constants").MAIL_LANGUAGES)
    replies = import_module("mailparser_reply").EmailReplyParser(languages=languages).read(mail.body).replies
    first = replies[0].body if replies and not replies[0].headers else ""
    # It leaves `>` lines to its caller, and an answer between them lies in the second part.
    inline = replies[bool(first) :][:1] if "\n>" in mail.body else []
    lines = "\n".join([first, *(reply.body for reply in inline)]).split("\n")
    return "\n".join(line for line in lines if not line.startswith(">"))


def quotequail(mail: Mail) -> str:
    return "\n".join(text for is_own, text in import_module("quotequail").quote(mail.body) if is_own)


PARSERS: dict[str, Callable[[Mail], str]] = {
    "Likeness": ours,
    "Likeness, body alone": lambda mail: split_mail(mail.body, Envelope())[0],
    "mail-parser-reply": mail_parser_reply,
    "email-reply-parser": lambda mail: import_module("email_reply_parser").EmailReplyParser.parse_reply(mail.body),
    "quotequail": quotequail,
    "talon": lambda mail: import_module("talon.quotations").extract_from_plain(mail.body),
}


def measure(part: str, *, show: bool) -> None:
    cases = mails(part)
    marks = [line[0] for mail in cases for line in mail.marked()]
    print(f"\n{part}: {len(cases)} mails")
    for name, parser in PARSERS.items():
        try:
            faults = [mail.faults(parser(mail)) for mail in cases]
        except ImportError as error:
            print(f"  {name:22}needs {error.name}")
            continue
        wrong = [line[0] for lines in faults for line in lines]
        counts = (f"{kind} {wrong.count(mark):3}/{marks.count(mark)}" for mark, kind in KINDS.items())
        print(f"  {name:22}{'   '.join(counts)}   mails right {faults.count([])}")
        for mail, lines in zip(cases, faults, strict=True):
            if show and lines and parser is ours:
                print(f"      {mail.name}: {lines}")


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--show", choices=["tuning", "fresh"], help="list our faults in this part")
    shown = arguments.parse_args().show
    for half in ("tuning", "fresh"):
        measure(half, show=half == shown)
