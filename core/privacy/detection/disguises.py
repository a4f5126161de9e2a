"""A second spelling of a text, for values that are percent-encoded, defanged or run into the words beside them.

The text as typed is read too, since `%40` or `[.]` may be part of a password, and `pin4471` may be a user name.
"""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from likeness.core.privacy.detection.folding import Edit, Text, digits_of, edited
from likeness.core.privacy.detection.ordinary import SMALL_WORDS
from likeness.core.privacy.detection.patterns import Pattern, either, plain, vocabulary

PERCENT = Pattern(r"(?:%[c-e][0-9a-f](?:%[89ab][0-9a-f]){1,2}) | %(?:25){0,2}[2-7][0-9a-f]")
QUERY_VALUE = Pattern(r"[?&]\w{1,20}=\w[\w,.%-]{0,40}+\+[\w+,.%-]{1,160}")
DOT = either("dot punkt point punto ponto punt")
DEFANGED = Pattern(rf"""
    ~?[(\[{{<]~?(?P<mark>[.:@]|{DOT})~?[)\]}}>]~? (?=[\w(\[{{<]) | (?<=\d) (?: \\\. | ~(?:\.|{DOT})~ ) (?=\d)
""")
SPACED_QUAD = Pattern(r"(?<![\w.])(?<!\d\.~)\d{1,3}(?:\.~\d{1,3}){3}(?!\w|\.~?\d)")
DEFANGING_SIGN = Pattern(r"[.:@to]~?[)\]}>] | \d(?:\\\.|~[.dp]\w{0,4}~|\.~)\d")
TOUCHING = Pattern(r"\d(?:[a-z]{2}|x\b) | (?:[a-z]{2}|n[or]\.)[\d+(]")
NUMBER_IN_WORDS = Pattern(r"""
    (?<![\w/=.@-]) (?P<lead> [a-z]{2,14}+ | n[or]\. )?
    (?P<number> [+(]{0,2} \d (?:[\d./()-]|~(?=[\d(])){1,40} (?<=\d) )
    (?P<tail> (?:[a-z]{2,14}+|x\b) (?![_@]|\.[a-z]|\d{1,9}+[a-z]) )?
""")
WORD_BEFORE_AN_IBAN = Pattern(
    r"""
    \b (?: (?i:iban(?=[a-z]{2}\d\d)) | [A-Za-z][a-z]{1,12}+ (?=[A-Z]{2}\d\d~?[A-Z\d]{4}~?\d{4}) )
"""
)
SECRET_AFTER_ITS_NAME = Pattern(r"(?<![a-z])(?:pin|otp|cvv|cvc)(?=\d{3,8}\b)")
LABELS = vocabulary("""
    cc card visa amex tel mob cell ph fax ssn dob ip nhs dni nif cpf bsn exp cvv cvc
    passport no. nr. expires expiry valid
    mastercard phone mobile call text
""")
FEWEST_DIGITS = 6


def undisguised(text: Text) -> Text | None:
    """None if there is no disguise to take off."""
    if not text.digit_count and "@" not in text.lower:
        return None
    seen = text
    for find_edits in (_decoded, _rearmed, _spaced):
        seen = edited(seen, sorted(find_edits(seen)))
    return None if seen is text else seen


def _decoded(text: Text) -> Iterator[Edit]:
    if "%" in text.lower:
        for code in PERCENT.all(text.lower):
            yield *code.span(), plain(unquote(unquote(unquote(code[0]))))
    if "+" in text.lower:
        for value in QUERY_VALUE.all(text.lower):
            if "%40" not in value[0] and not text.lower.startswith("@", value.end()):
                yield from ((place, place + 1, " ") for place in range(*value.span()) if text.lower[place] == "+")


def _rearmed(text: Text) -> Iterator[Edit]:
    if DEFANGING_SIGN.search(text.lower):
        for found in DEFANGED.all(text.lower):
            yield *found.span(), found["mark"] if found["mark"] in (":", "@") else "."
        for found in SPACED_QUAD.all(text.lower):
            yield *found.span(), found[0].replace(" ", "")


def _spaced(text: Text) -> Iterator[Edit]:
    if text.digit_count < 3 or not TOUCHING.search(text.lower):
        return
    places = {found.end() for found in (*WORD_BEFORE_AN_IBAN.all(text.cased), *SECRET_AFTER_ITS_NAME.all(text.lower))}
    for found in NUMBER_IN_WORDS.all(text.lower):
        touching = [side for side in ("lead", "tail") if found[side]]
        if len(digits_of(found["number"])) >= FEWEST_DIGITS and all(_is_word(text, found, side) for side in touching):
            places.update(found.end(side) if side == "lead" else found.start(side) for side in touching)
    yield from ((place, place, " ") for place in places)


def _is_word(text: Text, found: re.Match[str], side: str) -> bool:
    """And not the letters of a hash or a parcel's number."""
    letters, as_typed = found[side], text.cased[slice(*found.span(side))]
    if letters in LABELS:
        return True
    is_spoken = letters in SMALL_WORDS or letters in ("ok", "x", "xx") or len(letters) > 2
    return is_spoken and as_typed[1:] == letters[1:] and bool(letters.strip("abcdef"))
