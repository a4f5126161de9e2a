"""A model proposes; this checks. Each check gives a fault or None, and no fault repeats the text."""

import calendar
import re
from collections.abc import Iterable, Sequence
from enum import StrEnum

from likeness.core.language.sentences import sentences
from likeness.core.language.terms import EMPTY_WORDS, IRREGULAR, LINK, MASK, stem, terms, word_set
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.privacy.cleared import Cleared, ClearedMessage, excerpt


class Fault(StrEnum):
    EMPTY = "it says nothing"
    TOO_LONG = "it is too long for one claim"
    MARKUP = "it holds markup, or a link that its source lacks"
    NO_SOURCE = "it cites no message that the model was shown"
    OTHER_SPEAKER = "it rests on someone else's words"
    QUOTE = "its quote is not in the message"
    NAME = "it has a name that its source lacks"
    NUMBER = "it has a number that its source lacks"
    DATE = "it has a date that its source lacks"
    UNRELATED = "it has too little in common with its source"
    NEGATION = "it turns its source's meaning around"
    ONE_MESSAGE = "an inference needs two messages"
    WRONG_PERSON = "it is not about the persona"


LONGEST_CLAIM = 400
LEAST_SHARED = 0.4
MARKUP = re.compile(r"\[L\d|\[\^|\[\[|\]\(|<[!/a-zA-Z]|```|^\s*[#>|]|%%")
QUOTED = re.compile(r'["“]([^"“”]+)["”]')
CAPITALISED = re.compile(r"(?<![\w'’])[^\W\d_a-z][^\W_]*")
SUBJECT_FOLLOWS = re.compile(r"['’]s\b|\s+(?:is|was|has|had)\b")
VERB_FOLLOWS = re.compile(r"\s+(?:and|[a-z]{2,}(?:s|ed))\b")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
NEGATION = re.compile(r"\b(?:not|never|no|nor|cannot|nobody|nothing|without|dont|cant)\b|n['’]t\b", re.IGNORECASE)
AGAINST = re.compile(r"\b(?:hat(?:e|es|ed)|dislik\w+|detest\w*|loath\w+|avoid\w*|refus\w+|unable|lack\w*)\b", re.I)
MONTHS = [name.lower() for name in calendar.month_name[1:]]
DATE_WORDS = frozenset(MONTHS) | {name.lower() for name in calendar.day_name}
UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = (
    {word: n for n, word in enumerate(UNITS)}
    | {word: 10 * n for n, word in enumerate(TENS, 2)}
    | {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 10**6}
)
REPORTING = frozenset(
    map(stem, word_set("says believes enjoys likes loves thinks values finds plans wants hopes describes recently"))
)


def find_quote(quote: str, text: Cleared) -> Cleared | None:
    """The source's own characters for a quote. Case, spacing and the shape of marks may differ; words may not."""
    found = _search(quote, text)
    return excerpt(text, *found.span()) if found else None


def unsupported(claim: str, sources: Sequence[str], *, known: Iterable[str] = ()) -> Fault | None:
    """A name, number, date, link or quote in the claim that is neither in the sources nor among the `known` texts."""
    source = "\n".join([*sources, *known])
    present = set(words(source))
    stems = {stem(word) for word in present}
    if any(link.rstrip(".,)") not in source for link in LINK.findall(claim)):
        return Fault.MARKUP
    if any(_search(quote.rstrip(",;"), source) is None for quote in QUOTED.findall(claim)):
        return Fault.QUOTE
    for name in (name.lower() for name in _names(claim)):
        if name in DATE_WORDS:
            if name not in present and name[:3] not in present:
                return Fault.DATE
        elif stem(name) not in stems:
            return Fault.NAME
    if missing := _numbers(claim) - _numbers(source) - {"1"}:
        return Fault.DATE if all(re.fullmatch(r"(?:1[6-9]|20)\d\d", number) for number in missing) else Fault.NUMBER
    return None


def check_paraphrase(
    claim: str, sources: Sequence[str], *, known: Iterable[str] = (), least_shared: float = LEAST_SHARED
) -> Fault | None:
    """For any sources. `least_shared` is the part of the claim's terms that they must hold."""
    known = list(known)
    if not words(claim):
        return Fault.EMPTY
    if len(claim) > LONGEST_CLAIM:
        return Fault.TOO_LONG
    if MARKUP.search(claim):
        return Fault.MARKUP
    if fault := unsupported(claim, sources, known=known):
        return fault
    if not least_shared:
        return None
    said = terms(claim) - terms(" ".join(known)) - REPORTING
    if not said:
        return Fault.EMPTY
    if len(said & terms(" ".join(sources))) < least_shared * len(said):
        return Fault.UNRELATED
    return Fault.NEGATION if _is_reversed(claim, said, sources) else None


def check_claim(
    claim: str,
    level: int,
    messages: Sequence[ClearedMessage],
    *,
    persona: str,
    quote: str = "",
    context: Iterable[str] = (),
    least_shared: float = LEAST_SHARED,
) -> Fault | None:
    """A claim about the persona at level 1 to 4. `context` is what the cited messages answer.

    At level 1 the claim is the lead-in of the quote. Two paragraphs of a document count as two messages.
    """
    if not messages:
        return Fault.NO_SOURCE
    if not all(map(is_own, messages)):
        return Fault.OTHER_SPEAKER
    if level == 3 and len({(message.id, message.content) for message in messages}) < 2:
        return Fault.ONE_MESSAGE
    if (level == 1 or quote) and not any(find_quote(quote, message.content) for message in messages):
        return Fault.QUOTE
    if level == 1 and not claim:
        return None
    return check_paraphrase(
        claim,
        [*(message.content for message in messages), *context],
        known=[persona, *(date_words(message) for message in messages)],
        least_shared=least_shared if level == 2 else 0,
    )


def is_own(message: ClearedMessage) -> bool:
    """A forwarded message is someone else's words, whoever sent it."""
    return message.is_persona and not message.metadata.get("forwarded")


def date_words(message: ClearedMessage) -> str:
    """The month and year of a message, which a claim may name: "March 2024"."""
    found = re.match(r"(\d{4})-(0[1-9]|1[0-2])", message.timestamp or "")
    return f"{MONTHS[int(found[2]) - 1]} {found[1]}" if found else ""


def _search(quote: str, text: str) -> re.Match[str] | None:
    pieces = re.findall(r"\w+|\S", quote.strip().strip('"“”').rstrip(".…"))
    if not words(quote) or len(quote) > 4 * LONGEST_CLAIM:
        return None
    pattern = r"\s*".join(map(_any_shape, pieces))
    return re.search(rf"(?<![A-Za-z\d]){pattern}(?![A-Za-z\d]|['’]t\b)[.!?]?", text, re.IGNORECASE)


def _any_shape(piece: str) -> str:
    shapes = next((marks for marks in ("'’‘\"“”", "-–—") if piece in set(marks)), None)
    return f"[{shapes}]" if shapes else re.escape(piece)


def _names(claim: str) -> Iterable[str]:
    for sentence in sentences(MASK.sub("", claim)):
        for found in CAPITALISED.finditer(sentence):
            word, is_first = found[0].lower(), not words(sentence[: found.start()])
            if not found[0][0].isupper() or word in STOP_WORDS:
                continue
            if not is_first or _opens_as_name(word, sentence, found.end()):
                yield found[0]


def _opens_as_name(word: str, sentence: str, end: int) -> bool:
    """Any first word has a capital, so it counts as a name only where it stands as a subject does."""
    if word in EMPTY_WORDS or word in IRREGULAR or word.endswith(("ing", "ed", "ly")) or word == "often":
        return False
    return bool(SUBJECT_FOLLOWS.match(sentence, end) or (VERB_FOLLOWS.match(sentence, end) and word[-1] != "s"))


def _numbers(text: str) -> set[str]:
    """In digits, however they were written. "Sixty-two" gives 62."""
    found = {number.replace(",", "").lstrip("0") or "0" for number in DIGITS.findall(MASK.sub("", text))}
    values = [NUMBER_WORDS.get(word) for word in words(text)]
    for n, value in enumerate(values):
        following = values[n + 1] if n + 1 < len(values) else None
        if value in range(20, 100, 10) and following in range(1, 10):
            values[n], values[n + 1] = (value or 0) + (following or 0), None
    return found | {str(value) for value in values if value is not None}


def _is_reversed(claim: str, said: frozenset[str], sources: Sequence[str]) -> bool:
    """The claim denies where no source does, or affirms what the clause that it restates denies."""
    if NEGATION.search(claim) or AGAINST.search(claim):
        return not any(NEGATION.search(source) or AGAINST.search(source) for source in sources)
    clauses = [clause for source in sources for clause in re.split(r"[.!?;,\n]|\b(?:but|and|so)\b|\s-\s", source)]
    shared = [len(said & terms(clause)) for clause in clauses]
    most = max(shared)
    return all(_denies(clause, said) for clause, count in zip(clauses, shared, strict=True) if count == most)


def _denies(clause: str, said: frozenset[str]) -> bool:
    denial = NEGATION.search(clause) or AGAINST.search(clause)
    if denial is None or re.search(r"(?i)can['’]?t (?:wait|believe)|not only|never (?:forget|stop)", clause):
        return False
    return len(said & terms(clause[denial.end() :])) > len(said & terms(clause[: denial.start()]))
