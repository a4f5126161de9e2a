"""Whatever the user adds, brought to one shape: an address, an arXiv id, a file or pasted text."""

import mimetypes
import re
import warnings
from dataclasses import dataclass, field, replace
from importlib import import_module
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Literal
from urllib.parse import unquote, urlsplit

from likeness.core.base.decoding import SAMPLE_BYTES, decode
from likeness.core.base.errors import BadInput, NotFound
from likeness.core.base.pdf import UnreadablePdf, as_paragraphs, pdf_lines
from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import CONTROL_CHARACTERS, shorten
from likeness.core.language.sentences import sentences
from likeness.core.research.fetching import BY_HAND, Download, Limits, download
from likeness.core.wiki import markup
from likeness.core.wiki.page import Page

Kind = Literal["article", "paper", "transcript", "asset", "ref"]

ARXIV = "https://arxiv.org"
ARXIV_ID = re.compile(
    r"(?i)(?:arxiv:|https?://(?:www\.)?arxiv\.org/(?:abs|pdf)/)?((?:\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?)"
    r"(?:\.pdf)?"
)
LARGEST_COPY = 10_000_000
LINES_PER_STEP = 200
USUAL_LIMITS = Limits()
DATA_SUFFIXES = (".csv", ".tsv", ".json", ".jsonl", ".xml", ".svg")
UNREAD = {
    "image": "Likeness does not read images, so nothing in this one is on a page.",
    "audio": "Likeness does not listen to recordings; add a transcript to have this one on a page.",
    "video": "Likeness does not watch videos; add a transcript to have this one on a page.",
    "": "Likeness does not read this kind of file; add it as text or PDF to have it on a page.",
}
TOO_MUCH_TEXT = "This PDF has over 10 million characters; add a part of it to have that on a page."
NO_TEXT_LAYER = "No text could be taken from this PDF; run it through OCR, or unlock it, to have it on a page."


@dataclass(frozen=True, kw_only=True)
class Material:
    """Nothing here has passed the gate.

    `original` is stored byte for byte, with its `suffix`. `text` is what was read; unless the original is that text
    itself, it is stored beside it under `details` as frontmatter. `unread` says what could not be read.
    """

    title: str
    kind: Kind = "article"
    text: str = ""
    original: bytes | None = None
    suffix: str = ""
    details: dict[str, str] = field(default_factory=dict)
    unread: str = ""


def gather(source: str, limits: Limits = USUAL_LIMITS) -> Work[Material]:
    """`source` is a file's path, an arXiv id or a web address. Nothing is stored."""
    source = source.strip()
    if (
        not re.match(r"(?i)[a-z][\w+.-]+://", source)
        and len(source) < 1000
        and (path := Path(source).expanduser()).exists()
    ):
        return (yield from _from_file(path))
    if found := ARXIV_ID.fullmatch(source):
        return (yield from _from_arxiv(found[1], limits))
    if "://" in source:
        return (yield from _from_download((yield from download(source, limits))))
    raise NotFound("That is no file, web address or arXiv id.", hint="Check the path, or paste the text with --text.")


def pasted(text: str, title: str = "") -> Material:
    text = decode(text.encode(errors="replace")).strip()
    if not text:
        raise BadInput("The text is empty.", hint="Paste the source's text.")
    if len(text) > LARGEST_COPY:
        raise BadInput("The text is longer than 10 million characters.", hint="Split it into several sources.")
    first = markup.plain(next(iter(sentences(Page("", text).body.lstrip("#\n "))), ""))
    return Material(title=title or Page("", text).title or shorten(first, 60).rstrip(".…") or "Pasted text", text=text)


def _from_file(path: Path) -> Work[Material]:
    if not path.is_file():
        raise BadInput(f"{path} is not a file.", hint="Add the files in it one at a time.")
    size, place = path.stat().st_size, str(path.resolve())
    if not size:
        raise BadInput(f"{path.name} is empty.", hint="Choose another file.")
    with path.open("rb") as file:
        sample = file.read(SAMPLE_BYTES)
    media_type = mimetypes.guess_type(path.name)[0] or ""
    if _is_pdf(sample):
        found = yield from _from_pdf(path)
    elif size > LARGEST_COPY or media_type.startswith("video/"):
        too_large = "This file is over 10 MB, so it was not read; add a part of it to have that on a page."
        found = Material(
            title=_spoken(path.stem), kind="ref", unread=UNREAD.get(media_type.partition("/")[0], too_large)
        )
    else:
        found = _from_bytes(path.read_bytes(), path.name, media_type)
    return _as_pointer(found, place, size) if size > LARGEST_COPY or found.kind == "ref" else found


def _from_download(got: Download) -> Work[Material]:
    address = urlsplit(got.url)
    name = PurePosixPath(unquote(address.path)).name or address.hostname or "page"
    if _is_pdf(got.data):
        with TemporaryDirectory() as folder:
            (path := Path(folder, "paper.pdf")).write_bytes(got.data)
            found = yield from _from_pdf(path, re.sub(r"(?i)\.pdf$", "", name))
    else:
        found = _from_bytes(got.data, name, got.media_type, got)
    found = replace(found, details={"url": got.url, **found.details})
    if len(got.data) > LARGEST_COPY and found.original is not None:
        return _as_pointer(found, got.url, len(got.data))
    return replace(found, original=None, suffix="") if found.kind == "article" else found


def _from_arxiv(number: str, limits: Limits) -> Work[Material]:
    trafilatura = _trafilatura()
    record = trafilatura.load_html((yield from download(f"{ARXIV}/abs/{number}", limits)).data)

    def stated(name: str) -> list[str]:
        return [] if record is None else list(map(str, record.xpath(f'//meta[@name="citation_{name}"]/@content')))

    paper = yield from _from_download((yield from download(f"{ARXIV}/pdf/{number}", limits)))
    if not paper.text and not stated("title"):
        raise BadInput(f"arXiv gave no paper for {number}.", hint=BY_HAND)
    details = {"arxiv": number, "authors": "; ".join(stated("author")), "published": "".join(stated("date")[:1])}
    details["published"] = details["published"].replace("/", "-")
    text = "\n\n".join(filter(None, [*stated("abstract"), paper.text]))
    return replace(paper, title="".join(stated("title")[:1]) or paper.title, text=text, details=paper.details | details)


def _from_bytes(data: bytes, name: str, media_type: str, got: Download | None = None) -> Material:
    file = PurePosixPath(name)
    suffix, family = file.suffix.lower(), media_type.partition("/")[0]
    if family in ("image", "audio", "video") or suffix in DATA_SUFFIXES or _is_binary(text := _decoded(data, got)):
        is_plain = re.fullmatch(r"\.\w{1,10}", suffix) and suffix not in (".md", ".txt", ".markdown")
        suffix = suffix if is_plain else (family in UNREAD and mimetypes.guess_extension(media_type)) or ".bin"
        unread = UNREAD.get(family, UNREAD[""])
        return Material(title=_spoken(file.stem), kind="asset", original=data, suffix=suffix, unread=unread)
    if "html" in media_type or re.match(r"(?i)\s*<(?:!doctype html|html)", text):
        return _from_html(text, _spoken(file.stem), got.url if got else None)
    if not text.strip():
        raise BadInput(f"{name} holds no text.", hint="Choose another source.")
    kind: Kind = "transcript" if suffix in (".srt", ".vtt") else "article"
    stored_as = ".md" if suffix in (".md", ".markdown") else ".txt"
    return Material(
        title=Page("", text).title or _spoken(file.stem), kind=kind, text=text, original=data, suffix=stored_as
    )


def _trafilatura() -> ModuleType:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "SOCKS support")  # For its own downloader, which is not used.
        return import_module("trafilatura")


def _from_html(html: str, name: str, url: str | None) -> Material:
    trafilatura = _trafilatura()
    text = trafilatura.extract(html, url, output_format="markdown", include_comments=False, favor_recall=True)
    if not text or not text.strip():
        raise BadInput("The page has no text that can be read without a browser.", hint="Copy it, and use --text.")
    about = trafilatura.extract_metadata(html, url, extensive=False)
    details = {"authors": about.author or "", "published": about.date or ""}
    return Material(title=about.title or name, text=text, details=details)


def _from_pdf(path: Path, name: str = "") -> Work[Material]:
    original = path.read_bytes() if path.stat().st_size <= LARGEST_COPY else b""
    found = Material(title=_spoken(name or path.stem), kind="paper", original=original, suffix=".pdf")
    lines, size = list[str](), 0
    try:
        for line in pdf_lines(path):
            if len(lines) % LINES_PER_STEP == 0:
                yield Progress("Reading the PDF", len(lines), unit="lines")
            if (size := size + len(line)) > LARGEST_COPY:
                return replace(found, unread=TOO_MUCH_TEXT)
            lines.append(line)
    except UnreadablePdf:
        lines.clear()
    text = decode(as_paragraphs(lines).replace("\0", "").encode(errors="replace"))
    return replace(found, text=text, unread="" if text else NO_TEXT_LAYER)


def _as_pointer(found: Material, place: str, size: int) -> Material:
    details = {**found.details, "kind": "ref", "external_path": place, "size": f"{size / 1e6:,.1f} MB"}
    return replace(found, kind="ref", original=None, suffix="", details=details)


def _decoded(data: bytes, got: Download | None) -> str:
    declared = re.search(rb"(?i)<meta[^>]+charset=[\"']?([\w-]+)", data[:2048])
    charset = (got.charset if got else "") or (declared[1].decode() if declared else "")
    try:
        return decode(data.decode(charset).encode() if charset else data)
    except (LookupError, UnicodeError):
        return decode(data)


def _is_binary(text: str) -> bool:
    """A stray NUL, as fixed-width exports leave, does not make a text binary."""
    return "\0" in text and len(CONTROL_CHARACTERS.findall(text[:SAMPLE_BYTES])) * 100 > len(text[:SAMPLE_BYTES])


def _is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip().startswith(b"%PDF-")


def _spoken(stem: str) -> str:
    text = re.sub(r"[_\s]+|(?<=[^\W\d])-|-(?=[^\W\d])", " ", stem).strip()
    return text[:1].upper() + text[1:]
