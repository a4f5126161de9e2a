"""One spelling for names that come from the system: of files, and on the command line."""

import unicodedata


def composed(name: str) -> str:
    """macOS decomposes accents, and in an ASCII locale Python leaves the bytes of UTF-8 undecoded."""
    if name.isascii():
        return name
    try:
        name = name.encode(errors="surrogateescape").decode()
    except UnicodeError:
        return name
    return unicodedata.normalize("NFC", name)
