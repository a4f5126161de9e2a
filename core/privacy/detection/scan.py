"""Find what is private in a text."""

from collections.abc import Iterator
from dataclasses import replace

from likeness.core.privacy.detection.addresses import find_addresses
from likeness.core.privacy.detection.births import find_birth_dates
from likeness.core.privacy.detection.disguises import undisguised
from likeness.core.privacy.detection.emails import find_emails
from likeness.core.privacy.detection.folding import Text, fold
from likeness.core.privacy.detection.identity import find_identity_numbers
from likeness.core.privacy.detection.keys import find_keys
from likeness.core.privacy.detection.network import find_ip_addresses
from likeness.core.privacy.detection.password_uses import find_passwords_by_use
from likeness.core.privacy.detection.passwords import find_passwords
from likeness.core.privacy.detection.payments import find_cards, find_ibans
from likeness.core.privacy.detection.phones import find_phones
from likeness.core.privacy.findings import Finding

# Raise this with any change to what is found: stored datasets are then scanned again.
DETECTOR_VERSION = 6

# Each detector, with the fewest digits that a text must hold for it to find anything.
DETECTORS = (
    (0, find_emails),
    (0, find_keys),
    (0, find_passwords),
    (0, find_addresses),
    (0, find_birth_dates),
    (1, find_passwords_by_use),
    (3, find_cards),
    (3, find_identity_numbers),
    (4, find_ip_addresses),
    (6, find_phones),
    (8, find_ibans),
)
MOST_PASSES = 5
LEAST_IN_DISGUISE = 0.7
"""Letters beside a number more often make it a code of some other sort, so a guess is not enough there."""


def scan(text: str, previous: str = "") -> list[Finding]:
    """Sorted findings that do not overlap. `previous` is the message before this one in its conversation.

    A value can hide its neighbour, so the text is read again with the findings masked, until nothing more turns up.
    """
    findings: list[Finding] = []
    for _ in range(MOST_PASSES):
        folded = fold(text, previous, [(found.start, found.end) for found in findings])
        more = list(_detect(folded))
        if unmasked := undisguised(folded):
            more += filter(lambda found: _counts_in_disguise(found, text), _detect(unmasked))
        if not more:
            break
        findings = _merged(findings + more)
    return findings


def _detect(text: Text) -> Iterator[Finding]:
    for fewest_digits, detector in DETECTORS:
        if text.digit_count < fewest_digits:
            return
        for found in detector(text):
            start, end = text.original(found.start, found.end)
            yield replace(found, start=start, end=end) if text.trail else found


def _counts_in_disguise(found: Finding, text: str) -> bool:
    """A password or a key is what was typed, and not what that would decode to."""
    is_typed_secret = found.kind in ("password", "secret") and not text[found.start : found.end].isdecimal()
    return found.confidence >= LEAST_IN_DISGUISE and not is_typed_secret


def _merged(findings: list[Finding]) -> list[Finding]:
    """Overlapping findings become one that covers them all, so no piece is left showing. The surest names it."""
    merged: list[Finding] = []
    for found in sorted(findings, key=lambda each: (each.start, -each.end)):
        if merged and found.start < merged[-1].end:
            last = merged.pop()
            surest = max(last, found, key=lambda each: each.confidence)
            found = replace(surest, start=last.start, end=max(last.end, found.end))
        merged.append(found)
    return merged
