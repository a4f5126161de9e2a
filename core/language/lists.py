"""The word lists that are kept as text files: the English ones in `en/`, those of other languages in `other/`."""

from importlib.resources import files


def word_rows(name: str, language: str = "en") -> list[list[str]]:
    text = (files("likeness.core.language") / language / f"{name}.txt").read_text(encoding="utf-8")
    return [line.split() for line in text.splitlines()]


def word_list(name: str, language: str = "en") -> frozenset[str]:
    return frozenset(word for row in word_rows(name, language) for word in row)
