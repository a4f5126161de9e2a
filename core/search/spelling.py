"""How a word may have been mistyped."""

from string import ascii_lowercase

SHORTEST_MISSPELT = 5
LONGEST_MISSPELT = 20
KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEAR_KEYS = {key: row[max(0, n - 1) : n + 2] for row in KEY_ROWS for n, key in enumerate(row)}


def slips(word: str, *, every: bool) -> set[str]:
    """Spellings one edit away: the likely ones, or `every` one."""
    if not (SHORTEST_MISSPELT <= len(word) <= LONGEST_MISSPELT and word.isascii() and word.isalpha()):
        return set()
    found = set()
    for n, letter in enumerate(word):
        head, tail = word[:n], word[n + 1 :]
        found |= {head + tail, head + letter * 2 + tail, head + tail[:1] + letter + tail[1:]}
        found |= {head + other + tail for other in (ascii_lowercase if every else NEAR_KEYS[letter])}
        if every:
            found |= {head + letter + other + tail for other in ascii_lowercase}
    return found - {word}
