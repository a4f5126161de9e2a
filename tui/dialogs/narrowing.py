"""How typing narrows a list: by each typed word, anywhere in a name, whatever its case and accents."""

import unicodedata


def matches(typed: str, name: str) -> bool:
    folded = _folded(name)
    return all(word in folded for word in _folded(typed).split())


def starts(typed: str, name: str) -> bool:
    """Such a match is listed first."""
    return _folded(name).startswith(_folded(typed))


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
