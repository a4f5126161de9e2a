"""Whether words bear out a claim, judged by a small entailment model. It reads English, and takes jokes literally.

It also takes one relative for another or for the writer, which is ruled out apart.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from threading import Lock
from typing import Any

from likeness.core.base.batches import batched
from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.embedding.models import ENTAILMENT_MODEL, torch_model
from likeness.core.facts.relations import KINSHIP, ROLES
from likeness.core.language.sentences import sentence_spans, sentences
from likeness.core.language.terms import terms
from likeness.core.language.words import ENGLISH_WORDS, STOP_WORDS, WORD, is_english, words
from likeness.core.privacy.cleared import Cleared

MODEL = ENTAILMENT_MODEL
CONTRADICTION, ENTAILMENT = 0, 1
LEAST_PROBABILITY = 0.6
"""Of the mean of two wordings, so neither can carry a claim alone. Chosen on benchmarks/data/support-tuning.txt."""
ANY_OF_ITS_TYPE = frozenset({"parent", "child", "sibling", "twin", "spouse", "relative", "grandparent", "grandchild"})
WINDOW_CHARACTERS = 900
MOST_WINDOWS = 3
PAIRS_A_STEP = 16

_models: dict[str, Any] = {}
_turn = Lock()


@dataclass(frozen=True)
class Claimed:
    """`speaker` is whom "I" means in the evidence; empty for a source that is nobody's own story."""

    claim: str
    evidence: Cleared
    speaker: str = ""


class Support(Enum):
    FOLLOWS = auto()
    NOT_ENGLISH = auto()
    OPEN = auto()
    CONTRADICTED = auto()


def supported(claims: Sequence[Claimed], settings: Settings) -> Work[list[bool]]:
    """False for what is not in English. Raises the encoder's `ModelUnavailable`."""
    return [support is Support.FOLLOWS for support in (yield from support_for(claims, settings))]


def support_for(claims: Sequence[Claimed], settings: Settings) -> Work[list[Support]]:
    """Raises the encoder's `ModelUnavailable`."""
    readings = [_readings(c) if _is_english(c) else [] for c in claims]
    pairs = list(dict.fromkeys(pair for windows in readings for wordings in windows for pair in wordings))
    if (device := settings.embedding_device) not in _models and pairs:
        _models[device] = yield from torch_model("CrossEncoder", MODEL, device)
    scores: dict[tuple[str, str], Any] = {}
    for batch in batched(sorted(pairs, key=lambda pair: len(pair[0])), PAIRS_A_STEP):
        yield Progress("Checking against the sources", len(scores), len(pairs))
        with _turn:
            rows = _models[device].predict(
                [tuple(map(_encodable, p)) for p in batch], apply_softmax=True, show_progress_bar=False
            )
        scores |= zip(batch, rows, strict=True)
    found = [
        _support([sum(scores[pair] for pair in wordings) / len(wordings) for wordings in windows])
        for windows in readings
    ]
    pairs_found = zip(claims, found, strict=True)
    return [Support.OPEN if own is Support.FOLLOWS and _is_of_another(claimed) else own for claimed, own in pairs_found]


def _is_of_another(claimed: Claimed) -> bool:
    """The claim has a relative whom the evidence lacks, or gives the writer what is said of "my sister"."""
    said, told = (
        [ROLES[word] for word in (own.removesuffix("'s") for own in words(text)) if word in ROLES]
        for text in (claimed.claim, claimed.evidence)
    )
    for role in (role for role in said if role.type in KINSHIP and role.name != "child"):
        if not any(
            own.name == role.name or (own.type == role.type and ANY_OF_ITS_TYPE & {own.name, role.name}) for own in told
        ):
            return True
    opening = words(claimed.evidence)
    if said or len(sentences(claimed.evidence)) > 1 or opening[:1] != ["my"] or not set(opening[1:3]) & ROLES.keys():
        return False
    names = {word for word in WORD.findall(claimed.evidence)[1:] if word[0].isupper()}
    subject = WORD.findall(claimed.claim)[0].removesuffix("'s")
    is_writers = subject in ("I", "I'm", "I've", *claimed.speaker.split()) and names.isdisjoint(
        WORD.findall(claimed.claim)
    )
    return is_writers and {"i", "we", "me", "us", "i'm", "im", "i've", "ive"}.isdisjoint(opening)


def _support(windows: list[Any]) -> Support:
    if not windows:
        return Support.NOT_ENGLISH
    if any(window[ENTAILMENT] > LEAST_PROBABILITY for window in windows):
        return Support.FOLLOWS
    return Support.CONTRADICTED if windows[0][CONTRADICTION] > LEAST_PROBABILITY else Support.OPEN


def _readings(claimed: Claimed) -> list[list[tuple[str, str]]]:
    """For each window of the evidence, the pairs of premise and claim.

    Told who speaks, the model takes any "you" or "she" for the speaker. With the claim put as "I ...", it does not,
    but it stumbles on the grammar and on messages that leave out their subject. So it gets both.
    """
    claim, speaker = claimed.claim, claimed.speaker.strip()
    windows = _windows(claimed.evidence, claim)
    if not speaker:
        return [[(window, claim)] for window in windows]
    name = speaker if speaker in claim else speaker.split()[0]
    own = _as_said_by(speaker, claim)
    return [[(f"{name} says: {window}", claim), (_as_said_by(speaker, window), own)] for window in windows]


def _as_said_by(speaker: str, text: str) -> str:
    name = rf"(?<!\w)(?:{re.escape(speaker)}|{re.escape(speaker.split()[0])})(['’]s)?(?!\w)"
    return re.sub(name, lambda found: "my" if found[1] else "I", text)


def _windows(evidence: str, claim: str) -> list[str]:
    """The model reads only so much at once. Shared words choose where it looks, and decide nothing."""
    spans: list[tuple[int, int]] = []
    for start, end in sentence_spans(evidence):
        if spans and end - spans[-1][0] <= WINDOW_CHARACTERS:
            start = spans.pop()[0]
        spans.append((start, end))
    wanted = terms(claim)
    windows = [evidence[start:end] for start, end in spans] or [evidence]
    return sorted(windows, key=lambda window: -len(wanted & terms(window)))[:MOST_WINDOWS]


def _is_english(claimed: Claimed) -> bool:
    """Word by word, since the texts are short, and without names, which may be words of another language."""
    capitalised = (word for word in WORD.findall(claimed.claim) if word[0].isupper())
    names = set(words(" ".join([claimed.speaker, *capitalised]))) - STOP_WORDS
    claim, evidence = (
        [word for word in words(text) if word not in names] for text in (claimed.claim, claimed.evidence)
    )
    has_english = any(word in STOP_WORDS or word in ENGLISH_WORDS for word in (*claim, *evidence))
    return has_english and is_english(claim) and is_english(evidence)


def _encodable(text: str) -> str:
    """Tokenizers refuse a lone surrogate."""
    return text.encode(errors="replace").decode()
