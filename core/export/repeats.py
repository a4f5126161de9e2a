"""Tell text that is not worth training on twice, or is not the persona's own, in time that does not grow."""

import re
import zlib
from array import array
from collections import Counter

from likeness.core.language.terms import LINK, MASK
from likeness.core.language.words import words

SHORT_REPLY_WORDS = 5
MOST_OF_ONE_SHORT_REPLY = 10
LEAST_SHARED = 0.8
RIVALS_PER_KEY = 3
LEAST_COPIED_WORDS = 12
LONGEST_TYPED_MESSAGE = 3_000

PASSED_ON = re.compile(
    r"(?im)\A\W*(?:fwd?:|forwarded(?: message| from|:|\s*$)|begin forwarded|rt @|copied from|sent from )"
    r"|^-{2,} ?(?:forwarded|original) message"
)
MACHINE_TEXT = re.compile(
    r"(?m)^```|^Traceback \(most|^\s+at [\w.$]+ ?\(|\A\s*(?:\[\s*)?\{\s*\"|\A\s*<(?:\?xml|!DOC|html)"
)
LOG_LINE = re.compile(r"(?m)^\[?\d{1,4}[-/.:]\d{1,2}[^\n]{0,60}?(?:: |\b(?:INFO|WARN|ERROR|DEBUG)\b)")
CODE_LINE = re.compile(r"(?m)(?:[{}]|\);|^\s*(?:def|class) \w.*:)\s*$|^\s*(?:import|from) [\w.]+(?: import .+)?$")
QUOTED_LINE = re.compile(r"(?m)^>.*\n?")


def is_pasted(text: str, *, may_be_long: bool = False) -> bool:
    """Code, logs, a copied chat, a forward, a long quotation, or more than anyone types into a chat."""
    if len(text) > LONGEST_TYPED_MESSAGE and not may_be_long:
        return True
    if len(text) > 200 and text[0] in '"“' and text[-1] in '"”' and not re.search('["“”]', text[1:-1]):
        return True
    if PASSED_ON.search(text) or MACHINE_TEXT.search(text):
        return True
    return "\n" in text and (len(CODE_LINE.findall(text)) >= 2 or len(LOG_LINE.findall(text)) >= 3)


def own_part(text: str) -> str:
    """Without quoted lines. Empty if only links and masks remain."""
    if ">" in text:
        text = QUOTED_LINE.sub("", text)
    if ("[" in text or "/" in text or "www." in text) and not LINK.sub("", MASK.sub("", text)).strip(" \n.,"):
        return ""
    return text.strip()


class Repeats:
    """Remembers the replies it has seen, as hashes of their words."""

    def __init__(self) -> None:
        self._similar: dict[int, tuple[bytes, ...]] = {}
        self._short: Counter[int] = Counter()
        self._others: set[int] = set()

    def heard(self, text: str) -> None:
        """Someone else said this."""
        if text.count(" ") >= LEAST_COPIED_WORDS:
            self._others.add(hash(text.strip()))

    def is_copied(self, text: str) -> bool:
        return hash(text.strip()) in self._others

    def is_repeat(self, question: str, answer: str) -> bool:
        """A short reply is a habit of speech, so it may come a few times, though never to the same prompt."""
        said = words(answer)
        if len(said) >= SHORT_REPLY_WORDS:
            return self._is_near_repeat(said)
        reply = " ".join(said) or answer
        keys = (hash(reply), hash((question.lower(), reply)))
        if self._short[keys[0]] >= MOST_OF_ONE_SHORT_REPLY or self._short[keys[1]]:
            return True
        self._short.update(keys)
        return False

    def _is_near_repeat(self, said: list[str]) -> bool:
        """An edit in one place leaves the start, the end or the longest words as they were."""
        codes = {zlib.crc32(word.encode()) for word in said}
        longest = sorted(set(said), key=lambda word: (len(word), word))[-3:]
        keys = {hash((place, *part)) for place, part in enumerate((said[:4], said[-4:], longest))}
        for rival in {rival for key in keys for rival in self._similar.get(key, ())}:
            theirs = memoryview(rival).cast("I")
            shared = len(codes.intersection(theirs))
            if shared >= LEAST_SHARED * (len(codes) + len(theirs) - shared):
                return True
        packed = array("I", codes).tobytes()
        for key in keys:
            self._similar[key] = (packed, *self._similar.get(key, ())[: RIVALS_PER_KEY - 1])
        return False
