"""Whether the words before a colon or a time name a speaker."""

import re
from functools import lru_cache

from likeness.core.language.lists import word_list
from likeness.core.language.names import GIVEN_NAMES, NOT_NAMES
from likeness.core.language.words import STOP_WORDS
from likeness.core.readers.speech_signs import FIELDS, ROLES
from likeness.core.readers.textchats.stamps import DAY

ALSO_SPEAKERS = {"he", "she", "we", "both", "all", "everyone", "someone"}
ALSO_SPEAKERS |= {"will", "may", "june", "april", "jan", "hope", "sun", "domingo"}
SPEAKERS = GIVEN_NAMES | ROLES | ALSO_SPEAKERS
NOT_SPEAKERS = FIELDS | {f"{word}s" for word in FIELDS} | NOT_NAMES | word_list("calendar-words", "other")
NOT_SPEAKERS |= {"p.s", "e.g", "edit", "present", "duration"}
PARTICLES = frozenset({"al", "bin", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "van", "von"})
REMARK = re.compile(r" ?[(（][^()（）]*[)）]$")


def _words(label: str) -> list[str]:
    return [word for word in REMARK.sub("", label).split() if not word.strip("#.").isdigit()]


@lru_cache(maxsize=4096)
def is_field(label: str) -> bool:
    """As in a form, a recipe or a log: `Mood`, `Step 2`, `Next steps`, `ERROR`, or a date."""
    if re.search(DAY, label) and not label.startswith("+"):
        return True
    words = [word.casefold().rstrip(".") for word in _words(label.replace("-", " "))]
    return bool(words) and all(word in NOT_SPEAKERS and word not in SPEAKERS for word in words)


@lru_cache(maxsize=4096)
def is_phrase(label: str) -> bool:
    """Part of a sentence: `see you at`, `The reason`, `To Ben`. `Tom from work` is somebody."""
    words = _words(label)
    if len(words) > 5 or re.search(r"[!?。、，]|\S[,;]\S|->|→| to |^\d+\.(?: |$)|^[;,]| [-–—·]$", label):
        return True
    if len(words) < 2 or (len(words) < 4 and words[0].casefold() in GIVEN_NAMES):
        return False
    opens_a_sentence = words[0].istitle() and words[0].lower() in STOP_WORDS and words[1].islower()
    return opens_a_sentence or words[0] in {"To", "From"} or any(word in STOP_WORDS - {"the", "my"} for word in words)


def looks_like_name(label: str) -> bool:
    words = _words(label)
    is_capitalised = all(not word[0].islower() or word in PARTICLES for word in words)
    return not is_phrase(label) and (is_capitalised or words[0].casefold() in GIVEN_NAMES)
