"""The text layer of a PDF, as one document by the owner."""

from collections.abc import Iterator

from likeness.core.base.pdf import UnreadablePdf, as_paragraphs, pdf_lines
from likeness.core.readers import limits
from likeness.core.readers.errors import UnreadableExport
from likeness.core.readers.export import ExportFile, too_long
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import NO_TEXT, Caution, Item, Reader, Skip
from likeness.core.readers.whole_documents import document, refuse_conversation


def recognises(file: ExportFile) -> bool:
    return file.sample.lstrip().startswith(b"%PDF-") or file.suffix == ".pdf"


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    lines = list(_lines(file))
    refuse_conversation(file, "\n".join(lines), options)  # Joining lines into paragraphs hides the turns.
    if text := as_paragraphs(lines):
        yield document(file, text, options)
    else:
        yield Skip(NO_TEXT)
        yield Caution(f"{file.name} has no text layer. Run it through OCR first.")


def _lines(file: ExportFile) -> Iterator[str]:
    size = 0
    try:
        for line in pdf_lines(file.path or file.whole()):
            if (size := size + len(line)) > limits.MESSAGE_CHARACTERS:
                raise too_long(file, None, limits.MESSAGE_CHARACTERS)
            yield line
    except UnreadablePdf as fault:
        raise UnreadableExport(f"{file.name} {fault}.", hint="Open it and save it as a new PDF.") from None


reader = Reader(name="pdf", recognises=recognises, read=read, family="universal", generic=True, rank=5)
