"""A text file, as one document by the owner."""

from collections.abc import Iterator

from likeness.core.readers.export import ExportFile
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Item, Reader
from likeness.core.readers.turn_taking import find_conversation
from likeness.core.readers.whole_documents import document, refuse_conversation


def recognises(file: ExportFile) -> bool:
    """Nothing but its name tells prose from code or settings."""
    if file.suffix in {".txt", ".text", ".rst", ".org"} or (file.export.is_lone_file and not file.suffix):
        return bool(file.head) and file.basename != "no-data.txt"  # Meta's downloads are strewn with these.
    return file.suffix in {".log", ""} and bool(find_conversation(file.head))  # To say why it is not read.


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    if file.size > len(file.sample):
        refuse_conversation(file, file.head, options)  # A chat may be longer than any document may be.
    yield document(file, file.text(), options)


reader = Reader(name="plaintext", recognises=recognises, read=read, family="universal", generic=True, rank=90)
