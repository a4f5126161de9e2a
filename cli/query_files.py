"""A file of queries or questions, one on each line."""

from pathlib import Path

from likeness.core.base.errors import BadInput

LARGEST_QUERY_FILE = 10_000_000


def read_queries(path: Path) -> list[str]:
    from likeness.core.base.decoding import decode
    from likeness.core.usecases.search import check_query

    with path.open("rb") as file:
        data = file.read(LARGEST_QUERY_FILE + 1)
    if len(data) > LARGEST_QUERY_FILE:
        raise BadInput(f"{path.name} is larger than 10 MB.", hint="Split it into several files.")
    texts = [line.strip() for line in decode(data).split("\n") if line.strip()]
    if not texts:
        raise BadInput(f"{path.name} holds no query.", hint="Write one on each line.")
    for text in texts:
        check_query(text)
    return texts
