"""A text file, as one document by the owner."""

import re
from collections import Counter
from collections.abc import Iterator

from likeness.core.readers.export import ExportFile
from likeness.core.readers.options import ReadOptions
from likeness.core.readers.protocol import Caution, Item, Reader
from likeness.core.readers.whole_documents import document

TURN = re.compile(r"^[^\n]{0,40}?\b([^\W\d_][\w .'-]{0,30}): \S", re.MULTILINE)


def recognises(file: ExportFile) -> bool:
    """Nothing but its name tells prose from code or settings."""
    named = file.suffix in {".txt", ".text", ".rst", ".org"} or (file.export.is_lone_file and not file.suffix)
    return named and bool(file.head) and file.basename != "no-data.txt"  # Meta's downloads are strewn with these.


def read(file: ExportFile, options: ReadOptions) -> Iterator[Item]:
    text = file.text()
    turns = [count for count in Counter(TURN.findall(file.head)).values() if count > 1]
    if len(turns) > 1 and sum(turns) > len([line for line in file.head.split("\n") if line.strip()]) / 2:
        yield Caution(
            f"{file.name} looks like a dialogue, but is read as one text by the persona. A CSV keeps speakers."
        )
    yield document(file, text, options)


reader = Reader(name="plaintext", recognises=recognises, read=read, family="universal", generic=True, rank=90)
