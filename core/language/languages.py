"""Which of the languages that Likeness can write in a text is in."""

from collections.abc import Iterable
from typing import Literal

from likeness.core.language.words import is_english

Language = Literal["en", "de", "other"]


def language_of(texts: Iterable[str]) -> Language:
    """English, unless they show that they are not."""
    sample = [text[:400] for text in texts]
    if is_english(sample):
        return "en"
    import py3langid

    return "de" if py3langid.classify("\n".join(sample))[0] == "de" else "other"
