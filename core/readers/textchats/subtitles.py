"""WebVTT and SRT, as transcripts of meetings and interviews. Their times count from the start, so date nothing."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise

from likeness.core.readers import limits
from likeness.core.readers.errors import UnreadConversation
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import REPEAT, Entry, Item, Reader, Skip
from likeness.core.readers.textchats import labels
from likeness.core.readers.textchats.chat import UNCLEAR, in_conversation, is_second_copy
from likeness.core.readers.whole_documents import document

OFFSET = r"(?:\d{1,3}:)?\d\d?:\d\d[.,]\d{1,3}"
TIMING = re.compile(rf" {{0,4}}{OFFSET} {{0,3}}--> {{0,3}}{OFFSET}")
OPENING = re.compile(rf"\s*+(?:WEBVTT\b|\d+ *\n+{TIMING.pattern})")
VOICE = re.compile(r"<v(?:\.[^\s>]{1,60})?[ \t]([^>]{1,200})>|(</v>)")
TAG = re.compile(r"</?[a-zA-Z\d][^<>]{0,100}>|\{\\[^{}]{1,60}\}")
LABEL = re.compile(r"(?:- ?|>> ?)?\[?([^\s:：\[\]][^:：\[\]]{0,59}?)\]?(?::(?: |$)|：)")
BRACKETED_NAME = re.compile(r"\[([^\sa-z\[\]][^\[\]]{0,59})\] ")
CHANGE = re.compile(r"[-–] ?(?=\D)|>> ?")
SOUND = re.compile(r"\[[^\[\]]{1,60}\]|\([^()]{1,60}\)|♪.*")
NOBODY = "\0"
LONGEST_TURN = 20_000


@dataclass(slots=True)
class _Piece:
    """One line of a cue. `name` is empty if the line does not say, and `NOBODY` if it says only that another speaks."""

    line: int
    name: str
    text: str
    opens_cue: bool
    is_tagged: bool = False


def recognises(file: ExportFile) -> bool:
    return OPENING.match(file.head) is not None


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    voices = _Voices.of(file)
    if options.as_document and (file.export.is_lone_file or not voices.are_told):
        yield _monologue(file, options)
    elif not voices.are_told:
        raise UnreadConversation(
            f"The subtitles in {file.name} do not say who speaks, so the speakers cannot be told apart.",
            hint="If every word is the persona's, pass --as-document. If not, export them with speakers' names.",
        )
    elif is_second_copy(file):
        yield Skip(REPEAT)
    else:
        yield from in_conversation(_turns(_spoken(file, is_carried=voices.is_carried)), "chat", file.stem)


def _monologue(file: ExportFile, options: ReadOptions) -> Entry:
    texts, size = list[str](), 0
    for piece in _pieces(file, labelled=False):
        texts += [piece.text] * (texts[-1:] != [piece.text])  # Rolling captions show each line twice.
        if (size := size + len(piece.text)) > limits.MESSAGE_CHARACTERS:
            raise too_long(file, None, limits.MESSAGE_CHARACTERS)
    entry = document(file, " ".join(texts), options)
    entry.metadata = {"document": True}
    return entry


def _cue_lines(file: ExportFile) -> Iterator[tuple[int, str, bool]]:
    """Each line of text, and whether it is the first of its cue. Ids, notes and styles stand outside the cues."""
    is_inside = is_first = False
    for number, (line, following) in enumerate(pairwise(chain(file.lines(), [""])), 1):
        if TIMING.match(line):
            is_inside = is_first = True
        elif not line.strip("\n") or (line.strip().isdigit() and TIMING.match(following)):
            is_inside = False
        elif line.isspace():
            is_inside = is_inside and is_first  # YouTube opens a cue with a space.
        elif is_inside:
            if len(line) > limits.MESSAGE_CHARACTERS:
                raise too_long(file, number, limits.MESSAGE_CHARACTERS)
            yield number, line.strip(), is_first
            is_first = False


def _pieces(file: ExportFile, *, labelled: bool = True) -> Iterator[_Piece]:
    is_in_voice = False
    for number, line, is_first in _cue_lines(file):
        first, *rest = VOICE.split(line)
        is_in_voice = is_in_voice and not is_first
        if text := _plain(first):
            name = ""
            if labelled and not is_in_voice:
                name, text = _label(text, opens_cue=is_first)
            yield _Piece(number, name, text, is_first)
        for voice, _, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            is_in_voice = bool(voice)
            if voice or _plain(words):
                yield _Piece(number, html.unescape(voice or "").strip() or NOBODY, _plain(words), is_first, True)


def _plain(text: str) -> str:
    text = " ".join(html.unescape(TAG.sub("", text)).split())
    return "" if SOUND.fullmatch(text) else text


def _label(text: str, *, opens_cue: bool) -> tuple[str, str]:
    if found := LABEL.match(text) or BRACKETED_NAME.match(text):
        if labels.is_field(name := found[1]) and opens_cue and labels.looks_like_name(name):
            return NOBODY, text  # Somebody may be called that.
        if not labels.is_field(name) and (not labels.is_phrase(name) if opens_cue else labels.looks_like_name(name)):
            return name, text[found.end() :]
    change = CHANGE.match(text)
    return (NOBODY, text[change.end() :]) if change else ("", text)


@dataclass(frozen=True)
class _Voices:
    """Some programs name the speaker in every cue. With others the name `is_carried` on until it changes."""

    are_told: bool
    is_carried: bool

    @classmethod
    def of(cls, file: ExportFile) -> "_Voices":
        names, cues, repeats, last, opens_named, has_tags = Counter[str](), 0, 0, "", False, False
        for piece in _pieces(file):
            cues += piece.opens_cue
            if piece.name not in {"", NOBODY}:
                names[piece.name] += 1
                opens_named, has_tags = opens_named or cues <= 1, has_tags or piece.is_tagged
                repeats, last = repeats + (piece.name == last), piece.name
        are_names = has_tags or max(names.values(), default=0) > 1 or all(map(labels.looks_like_name, names))
        # A film names a voice now and then, when its speaker is out of the picture.
        is_thorough = are_names and opens_named and len(names) > 1 and names.total() > cues / 20
        is_carried = is_thorough and not has_tags and repeats <= names.total() / 10
        return cls(not cues or is_carried or (are_names and names.total() > cues / 2), is_carried)


def _spoken(file: ExportFile, *, is_carried: bool) -> Iterator[_Piece]:
    speaker = NOBODY
    for piece in _pieces(file):
        speaker = piece.name = piece.name or (speaker if is_carried or not piece.opens_cue else NOBODY)
        yield piece


def _turns(pieces: Iterator[_Piece]) -> Iterator[Item]:
    for name, turn in groupby(pieces, lambda piece: piece.name):
        texts, size, line = list[str](), 0, 0
        for piece in turn:
            if size > LONGEST_TURN and piece.opens_cue:
                yield _entry(name, texts, line)
                texts, size, line = [], 0, 0
            texts.append(piece.text)
            size, line = size + len(piece.text), line or piece.line
        yield _entry(name, texts, line)


def _entry(name: str, texts: list[str], line: int) -> Item:
    return Skip(UNCLEAR, line) if name == NOBODY else Entry(name, " ".join(filter(None, texts)), line=line)


reader = Reader(name="subtitles", recognises=recognises, read=read, generic=True, rank=5)
