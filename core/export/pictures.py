"""Pictures are not exported. A pair that needs one teaches a model to show or to praise what it cannot see."""

import re
from collections.abc import Iterator, Sequence

PICTURE = r"(?:pic|photo|picture|screenshot)s?"
PRAISE = r"(?:great|good|amazing|awesome|cool|nice|lovely|cute|adorable|happy|stunning|gorgeous|yummy|\w+(?:ful|ous))"
SHOWING = re.compile(
    rf"(?i)\b(?:(?:this|that|these|those|attached|in the) (?:\w+ )?{PICTURE}"
    rf"|here['’]s (?:one|another|an?|(?:my|our|the) (?:\w+ )?(?:one|{PICTURE}))|here it is"
    r"|(?:take|have) a look(?=[.!]| at (?:this|these|that))|(?:check|look at) (?:this|these)"
    r"|check (?:(?:it|['’]em|them) out|out (?:this|these|my|our))"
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
POINTING = re.compile(r"(?:^|[.!] )These (?:are|ones?)\b(?![^.!?\n]*:)")


def without_pictures(prompt: str, messages: Sequence[str]) -> Iterator[int]:
    """The places of the messages in a reply that need none. After one that shows a picture, the rest is about that."""
    if ASKING_ABOUT_ONE.search(prompt[-300:]):
        return
    is_shown = SHOWING.search(prompt)
    for place, text in enumerate(messages):
        if SHOWING.search(text) or POINTING.search(text):
            return
        if not (ADMIRING.search(text) or (is_shown and SEEING.search(text))):
            yield place
