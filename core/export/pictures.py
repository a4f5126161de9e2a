"""Pictures are not exported. A pair that needs one teaches a model to show or to praise what it cannot see."""

import re
from collections.abc import Iterator, Sequence

from likeness.core.language.sentences import sentence_spans
from likeness.core.language.terms import length_in_words

FEWEST_WORDS_LEFT = 8
PICTURE = r"(?:pic|photo|picture|screenshot)s?"
PRAISE = r"(?:great|good|amazing|awesome|cool|nice|lovely|cute|adorable|happy|stunning|gorgeous|yummy|\w+(?:ful|ous))"
SHOWING = re.compile(
    rf"(?i)\b(?:(?:this|that|these|those|attached|in the) (?:\w+ )?{PICTURE}"
    rf"|here['’]s (?:one|another|an?|(?:my|our|the) (?:\w+ )?(?:one|{PICTURE}))|here it is"
    r"|(?:take|have) a look(?=[.!]| at (?:this|these|that))|(?:check|look at) (?:this|these)"
    r"|(?<! to )(?<!ll )(?<!gonna )(?<!ould )(?<!might )check (?:(?:it|['’]em|them) out|out (?:this|these|my|our))"
    r"|(?:painted|drew|made|took|baked) (?:this|these))\b|(?:^|[.!] )check out the\b"
)
ADMIRING = re.compile(
    rf"(?i)\b{PRAISE} (?:{PICTURE}|shot)\b|\b(?:that|this|it|they|those|these|you|your|he|she)(?: [\w'’-]+){{0,3}}?"
    r"(?<! can| may)(?<!will|also)(?<!would|could|might) look(?:s|ed)? (?:(?:so|really|super"
    rf"|very) )?(?:{PRAISE}|\w+ing)\b"
)
SEEING = re.compile(
    rf"(?i)\b(?:looks?|shot|{PICTURE}|(?:that|those|these) \w+ (?:is|are)|(?:that|what)(?:['’]s)? an? {PRAISE})\b"
)
ASKING_ABOUT_ONE = re.compile(rf"(?i)\b(?:that|this|it) looks (?:so |really )?{PRAISE}\b.*\b(?:this|these)\b.*\?")
POINTING = re.compile(
    r"(?:^|[.!] )These (?:are|ones?)\b(?![^.!?\n]*(?::|\b(?:tips|ideas|questions|points|suggestions|words)\b))"
)


def without_pictures(prompt: str, messages: Sequence[str]) -> Iterator[tuple[int, str]]:
    """What needs none in a reply's messages, by their places. After one that shows a picture, all is about that."""
    if ASKING_ABOUT_ONE.search(prompt[-300:]):
        return
    is_shown = SHOWING.search(prompt)

    def shows(text: str) -> bool:
        return bool(SHOWING.search(text) or POINTING.search(text))

    def needs_one(text: str) -> bool:
        return shows(text) or bool(ADMIRING.search(text) or (is_shown and SEEING.search(text)))

    for place, text in enumerate(messages):
        if not needs_one(text):
            yield place, text
            continue
        # A long message often comes to the picture only after it has answered.
        before = text[: next((start for start, end in sentence_spans(text) if needs_one(text[start:end])), 0)].strip()
        if length_in_words(before) >= FEWEST_WORDS_LEFT:
            yield place, before
        if shows(text):
            return
