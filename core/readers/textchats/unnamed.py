"""Chats and transcripts that name no app: copied from a window, logged by a client or typed by hand."""

import re
from collections.abc import Iterator
from dataclasses import replace

from likeness.core.readers.export import ExportFile
from likeness.core.readers.formats import markdown, plaintext, table
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Caution, Entry, Item, Reader, Skip
from likeness.core.readers.quoting import without_block_quotes
from likeness.core.readers.textchats import stamps
from likeness.core.readers.textchats.chat import UNCLEAR, read_chat
from likeness.core.readers.textchats.layout import Forward, Layout, Words
from likeness.core.readers.textchats.recognising import likeliest, surest
from likeness.core.readers.turn_taking import find_conversation

SUFFIXES = frozenset({".txt", ".text", ".md", ".markdown", ".log", ".weechatlog", ""})
BOLD = r"(?:\*\*|__)?"
NAME = rf"{BOLD}(?P<name>[^\s:：\[\]<>|*#(){{}}\"“=/\\–—•·-][^:：\[\]<>|*=\t\n]{{0,59}}?){BOLD}"
COLON = rf"(?: (?:said|says|wrote))? ?(?::{BOLD}(?:[ \t]|$)|：)"
APART = r"[ \t]{1,8}(?:[-–—|·•][ \t]{1,3})?"
BRACKETED = rf"{BOLD}[\[(]{{when}}[\])]{BOLD}"
NICK = r"[ @+%~&]?(?P<name>[^\s<>]{1,40})"

DAY_LINE = (
    r"[-=–—#*\[ ]{0,40}(?:Day changed (?:to )?|Log opened |Session Start: |BEGIN LOGGING AT |Date: )?"
    rf"(?P<day>{stamps.DAY}|{stamps.WEEKDAY} {stamps.MONTH} {{1,2}}\d\d? \d\d:\d\d:\d\d \d{{4}})[-=–—*\] ]{{0,40}}$"
)
FURNITURE = (
    r"#{1,6} |(?:-{3,80}(?:[<>]-)?|={3,80}|\*{3,80}|_{3,80})(?: |$)"
    r"|Transcribed by |\[?(?i:end of (?:the )?\w{4,12})\W{0,3}$"
)
MEETING_NEWS = r".{1,60} (?:(?:started|stopped) transcription|(?:joined|left) the (?:meeting|chat|call))\.?$"
NOT_WORDS = re.compile(
    r"^[ \t]*(?:\[In reply to .{1,200}\]|Replying to [\"“].{1,200}"
    r"|\[ (?:Photo|Video|File|Album|GIF|Voice|.{1,8} Sticker).{0,200}\]"
    r"|\[(?i:laugh|pause|silence|music|applause|crosstalk|inaudible|recording)[^\]\n]{0,40}\]"
    r"|(?:like|heart|laugh|surprised) \d+|\d+ \w{1,20} reactions?\."
    r"|\d+ repl(?:y|ies)|Last reply .{1,60}|View thread|replied to a thread:.*(?:\n.*)?)[ \t]*$\n?"
    r"| \(edited\) ?$|(?<=\n)\[?\d\d?:\d\d(?::\d\d)?(?: [AP]M)?\]?\n(?=.)",
    re.MULTILINE,
)
FORWARD = re.compile(r"^[-\[ ]{0,12}Forwarded(?: from .{1,200}| [Mm]essage)?[-\]: ]{0,12}$", re.MULTILINE)


def _words(text: str) -> Iterator[Words]:
    own, *forwards = FORWARD.split(NOT_WORDS.sub("", text).replace("\n\t", "\n"))
    if own.count("\n") > 2 and (pasted := find_conversation(own)):
        own = "\n".join(own.split("\n")[: pasted.line - 1])
        yield Skip(UNCLEAR)
    if own.strip() or not forwards:
        yield without_block_quotes(own)
    yield from map(Forward, forwards)


def _layout(*message: str, aside: str = "") -> Layout:
    return Layout(
        message=message,
        day=DAY_LINE,
        aside="|".join(filter(None, [aside, FURNITURE, MEETING_NEWS])),
        placeholders=r"<Media omitted>|\[(?i:photo|image|video|sticker|file|attachment|gif|audio)\]",
        deletions=r"This message (?:was|has been) deleted\.?",
        notices=r"Reacted to [\"“].{1,200}[\"”] with .{1,20}|Removed a .{1,20} reaction from .{1,200}"
        r"|(?:has )?(?:joined|left) (?:#\S+|the channel).{0,200}",
        words=_words,
        owner=("Me", "me"),
        system=("System", "Slackbot", "***"),
        is_loose=True,
    )


TIME_FIRST = r"[\[(]?{when}[\])]?(?=[ \t])"
TIMED = (
    # IRC: 10:15 <ida> text
    replace(_layout(rf"\[?{{when}}\]?[ \t]{{1,8}}<{NICK}>(?:[ \t]|$)", aside=TIME_FIRST), is_distinct=True),
    # Zoom's chat: 10:15:02 From Ida to Everyone: text
    _layout(rf"{{when}}[ \t]{{1,4}}From {{1,2}}{NAME}(?: {{1,2}}[Tt]o {{1,2}}[^:\n]{{1,100}})?{COLON}"),
    # [10:15] Ida: text, and the same with round brackets or none
    _layout(rf"{BRACKETED}:?[ \t]{{0,8}}(?:[-–—] )?{NAME}{COLON}", aside=BRACKETED),
    _layout(rf"{{when}}[:,]?{APART}{NAME}{COLON}", aside=r"{when}[:,]?[ \t]"),
    # WeeChat: time, name and text between tabs
    _layout(r"{when}\t[@+]?(?P<name>\w[^\t\n]{0,59})\t(?=[^\t]*$)", aside=r"{when}\t"),
    # Ida (10:15): text, and as Telegram copies it: Ida, [14.03.2024 10:15]
    _layout(rf"{NAME},? {{0,3}}{BRACKETED}(?:{COLON}|{{end}})"),
    # A line of its own above the text, as from Slack, Teams, Discord, Otter and Zoom's captions
    _layout(rf"{NAME},?{APART}{{when}}(?:{COLON}|{BOLD}{{end}})", NAME + "{end}\n {0,4}{when}{end}"),
    _layout(r"\[{name}\] {when}{end}"),
    _layout(rf"[\[(]?{{when}}[\])]?{APART}{NAME}{{end}}"),
    _layout(r"(?P<clock>\d+:\d+:[\d.]+) --> [\d:.]+{end}" "\n" + NAME + "{end}"),
)
UNTIMED = _layout(rf"{NAME}{COLON}(?:[\[(]\d\d?:\d\d(?::\d\d)?[\])] ?)?")


def _candidates(file: ExportFile) -> list[Layout]:
    """Most notes have no times, and a vault has thousands of notes."""
    head = file.head
    timed = TIMED if re.search(r"\d:\d|\d{2}\W{1,2}\d\d?\.\d\d", head) else ()
    return [*timed, UNTIMED] if file.suffix != ".log" and head.count(":") + head.count("：") > 2 else [*timed]


def recognises(file: ExportFile) -> bool:
    if file.suffix not in SUFFIXES or surest(file, _candidates(file)) is None:
        return False
    return not table.recognises(file) and not (markdown.recognises(file) and markdown.is_left_out(file))


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    """A file that is not clearly a chat gets here only by `--adapter`."""
    if options.as_document and file.export.is_lone_file:
        whole = (markdown if file.suffix in markdown.SUFFIXES else plaintext).reader
        yield from (_typed(item, whole.name) for item in whole.read(file, options))
    elif layout := surest(file, _candidates(file)) or likeliest(file, [*TIMED, UNTIMED]):
        yield from read_chat(file, options, layout, "chat")
        if not file.export.is_lone_file:
            first = file.export.once("first text read as a chat", lambda: file.name)
            yield Caution(
                f"Texts such as {first} are read as chats. If one is not, import it alone with --as-document."
            )


def _typed(item: Item, source_type: str) -> Item:
    return replace(item, source_type=item.source_type or source_type) if isinstance(item, Entry) else item


reader = Reader(name="text-chat", recognises=recognises, read=read, generic=True, rank=6)
