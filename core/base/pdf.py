"""The text layer of a PDF."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

SPLIT_WORD = re.compile("[\x02\ufffe]\n?")
ENDS_SENTENCE = re.compile(r"[.!?:…。][\"'”’)]*$")


class UnreadablePdf(Exception):
    """Its text goes after the file's name: "is damaged at page 3"."""


def pdf_lines(source: Path | bytes) -> Iterator[str]:
    """Without blank lines and page numbers."""
    import pypdfium2

    number = 0
    try:
        with closing(pypdfium2.PdfDocument(source)) as pdf:
            for number in range(1, len(pdf) + 1):
                with closing(pdf[number - 1]) as page, closing(page.get_textpage()) as layer:
                    text = SPLIT_WORD.sub("", layer.get_text_range().replace("\r\n", "\n"))
                yield from (line.strip() for line in text.split("\n") if line.strip() not in {"", str(number)})
    except pypdfium2.PdfiumError:
        fault = f"is damaged at page {number}" if number else "is damaged, or locked with a password"
        raise UnreadablePdf(fault) from None


def as_paragraphs(lines: list[str]) -> str:
    """A PDF knows only lines. A paragraph ends where one stops short of the usual width."""
    full = sorted(map(len, lines))[len(lines) * 9 // 10] if lines else 0
    ends = (len(line) < full * (0.85 if ENDS_SENTENCE.search(line) else 0.5) for line in lines)
    return "".join(line + ("\n\n" if is_end else " ") for line, is_end in zip(lines, ends, strict=True)).strip()
