"""The writer of a format."""

from likeness.core.export.formats import FORMATS
from likeness.core.export.material import Writer


def writer_for(name: str) -> Writer | None:
    return FORMATS[name].load_writer() if name in FORMATS else None
