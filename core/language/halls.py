"""The hall of a message, from its wording alone: it is needed before any vector exists.

This runs on every stored message, so cues are found by one set intersection and not by a regular expression.
"""

from collections import defaultdict
from itertools import product

from likeness.core.base.halls import Hall
from likeness.core.language.en.hall_cues import CUES

LEAST_VOTES = 2
LONGEST_READ = 20_000
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyz0123456789'") | frozenset(range(128, 256))
_SPACES = bytes(byte if byte in _WORD_BYTES else 32 for byte in range(256))


def _cues_by_word() -> dict[bytes, list[tuple[bytes, Hall, int]]]:
    """Each phrase under its longest word, which is seldom a common one."""
    index = defaultdict(list)
    for hall, weighted in CUES.items():
        for weight, cues in weighted.items():
            for cue in cues.encode().split(b","):
                for phrase in product(*(choices.split(b"/") for choices in cue.split())):
                    index[max(phrase, key=len)].append((b" %b " % b" ".join(phrase), hall, weight))
    return dict(index)


_BY_WORD = _cues_by_word()
_KEY_WORDS = frozenset(_BY_WORD)


def hall_votes(text: str, least_weight: int = 1) -> dict[Hall, int]:
    """How strongly the wording points to each hall. The cues are English."""
    plain = text[:LONGEST_READ].replace("’", "'").encode(errors="replace").lower().translate(_SPACES)
    padded = b" %b " % plain
    votes = dict.fromkeys(CUES, 0)
    for word in _KEY_WORDS.intersection(plain.split()):
        for phrase, hall, weight in _BY_WORD[word]:
            if weight >= least_weight and padded.find(phrase) >= 0:
                votes[hall] += weight
    return votes


def hall_of(text: str) -> Hall:
    """Talk that shows nothing else still shows a voice."""
    votes = hall_votes(text)
    best = max(votes, key=votes.__getitem__)
    return best if votes[best] >= LEAST_VOTES else "voice"
