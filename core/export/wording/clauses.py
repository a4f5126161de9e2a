"""The clause that a statement opens with, turned to the listener: "you sailed from Gravesend".

A question built on it names the occasion, and leaves the rest of the statement for the answer.
"""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from likeness.core.export.wording.lexicon import (
    ADVERBS,
    CLOSED,
    KIN,
    PASTIMES,
    PETS,
    PRAISE,
    VAGUE_NOUNS,
    VERBS,
    is_adverb,
    is_past,
    singular,
    to_you,
)
from likeness.core.export.wording.subjects import NAME
from likeness.core.language.terms import word_set
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.wiki.build.checks import DATE_WORDS

Tense = Literal["past", "background", "progressive", "perfect", "liking", "denial"]
"""`background` is a clause of "when" or "after"; `perfect` is "have been doing"; `denial` is "never do"."""

LONGEST_COMPLEMENT = 8
START = re.compile(r"^|(?<=[,;] )|(?<= [-–—] )|(?<=\d{4} )|(?<=^Lately )|(?<=^Recently )")
BACKGROUND = re.compile(r"(?i)(?:just )?(when|after|before|while|as soon as) ")
SELF = re.compile(rf"(?i)(?:i|we)(?P<aux>'m| am|'re| are|'ve been| have been| never| don't| do not)? {ADVERBS}")
UNSAID_SELF = re.compile(rf"(?i)(?P<aux>been )?{ADVERBS}")
OTHER = re.compile(
    rf"(?P<who>(?i:my|our) (?:{'|'.join(sorted(KIN | PETS))})(?: {NAME.pattern})?|{NAME.pattern})"
    rf"(?P<company> and I)? (?i:{ADVERBS})"
)
VERB = re.compile(r"(?i)(?P<verb>(?:was|were) [a-z]+|(?:had|got|used|decided|chose) to [a-z]+|[a-z]+) ")
END = re.compile(
    r"(?i)[,;:.!?()—–\"“]| - |\b(?:and|but|or|so|which|who|whom|whose|where|when|while|because|that|as|if|since|"
    r"though|although|till|until|than|just|cause|cuz|recently|lately|again|too|before|after|once|being|having|"
    rf"(?:last|next|this) \w+|the \d\w*|yesterday|today|"
    rf"(?:in|on|about) (?:the )?(?:\d|{'|'.join(sorted(DATE_WORDS))})\w*|"
    r"(?:about |over )?(?:an? )?\w+ (?:years?|months?|weeks?|days?) ago|i|we)\b"
)
RUNS_ON = re.compile(r"(?i)(?:and(?! (?:i|we|it|\w+ed)\b)|or|than|as|that|i|we)\b|[\"“]")
REASON = re.compile(r"(?i)\b(?:because|cause|cuz|so (?:that )?(?:i|we) (?:can|could)|in order to)\b")
DATE = re.compile(r"\b(?:1[5-9]|20)\d\d\b|(?i:\byears ago\b|\byears of age\b|\bwhen I was \w+ (?:years|or))")
PREPOSITIONS = word_set("in on at for with from to by of about into through during over under near upon among around")
PARTICLES = word_set("up out down off back away home together")
ASKS_NOTHING = word_set(
    """
    was were thought believed knew said told felt seemed supposed realized realised learned learnt heard mentioned
    wanted wished hoped loved liked continued observed remarked considered conceived imagined perceived understood
    forgot used meant did saw found let appeared became grew remained needed happened been born going feeling getting
    hoping thinking being looking seeing trying having sure
    """
)
MENTAL = word_set("know think want mind understand care see mean have get believe remember underestimate")
UNCLEAR = word_set(
    """
    it its he she him her his hers they them their this these those that there here such one some any all no not never
    same other another so very much more most you your what how why is was were are had has have would could should
    might will been stuff like lot busy calm way thither hither thence everywhere anywhere somewhere others
    """
)


@dataclass(frozen=True, slots=True)
class Clause:
    """As in "you", "went", "to a pride parade". `rest` is what the sentence says after it."""

    subject: str
    verb: str
    complement: str
    tense: Tense
    rest: str
    lead: str = ""

    def __str__(self) -> str:
        return f"{self.subject} {self.verb} {self.complement}"


def clauses_of(sentence: str, known: Container[str] = ()) -> Iterator[Clause]:
    """Those that can be understood alone, in order, each in its longer and then its shorter forms.

    `known` holds the words that are names even at the start of a sentence.
    """
    sentence = sentence.replace("’", "'")
    if background := BACKGROUND.match(sentence):
        for found in _clauses(sentence[background.end() :], known, opens=False):
            if found.tense == "past" and found.rest.startswith(","):
                yield replace(found, tense="background", lead=background[1].lower())
    for start in START.finditer(sentence, 0, 160):
        for found in _clauses(sentence[start.end() :], known, opens=not start.end()):
            if found.verb != "had" or (DATE.search(sentence) and found.complement.startswith(("a ", "an "))):
                yield found


def _clauses(text: str, known: Container[str], *, opens: bool) -> Iterator[Clause]:
    if found := SELF.match(text):
        subject, aux = "you", (found["aux"] or "").lower()
    elif (found := OTHER.match(text)) and _is_someone(found["who"], known):
        subject, aux = ("you and " if found["company"] else "") + to_you(found["who"]), ""
    elif opens and not re.search(r", (?:I|my|we|the)\b", text) and (found := UNSAID_SELF.match(text)):
        subject, aux = "you", (found["aux"] or "").lower()
    else:
        return
    if not (verb := VERB.match(text, found.end())) or not (tense := _tense(aux, doing := verb["verb"].lower())):
        return
    if tense != "past" and (subject != "you" or (not aux and found.re is UNSAID_SELF)):
        return
    if subject.split()[0] == "you":
        doing = re.sub("^was ", "were ", doing)
    for complement in _complements(text[verb.end() :]):
        rest = text[verb.end() + len(complement) :]
        is_listed = tense == "liking" and rest.startswith(",") and ", and " in rest
        if not is_listed and _names_an_occasion(doing, complement, rest):
            yield Clause(subject, doing, to_you(complement), tense, rest)


def _names_an_occasion(verb: str, complement: str, rest: str) -> bool:
    """Not "looked grave", nor the start of a longer thought, as in "were encouraged to engage"."""
    tokens = complement.split()
    if len(tokens) == 1 and complement.islower() and is_past(verb) and not complement.endswith("ing"):
        return complement in PASTIMES
    if len(tokens) == 1 and complement.endswith("ing") and re.match(" (?:into|up|out|over|through) ", rest):
        return False
    if any(first in ("a", "an") and second in ("place", "spot", "thing") for first, second in pairwise(tokens)):
        return False
    if rest.startswith(" with ") or (len(tokens) > 2 and tokens[-2] == "the" and tokens[-1] in KIN):
        return False
    leads_to_a_verb = tokens[0] == "to" and len(tokens) > 1 and tokens[1].islower() and tokens[1] not in STOP_WORDS
    is_cut_short = next(iter(words(rest[:20])), "") in PREPOSITIONS and rest.startswith(" ")
    return not (leads_to_a_verb and (is_cut_short or " to " in verb))


def _is_someone(who: str, known: Container[str]) -> bool:
    first = who.split()[0]
    return first.lower() in ("my", "our") or first.endswith(".") or (first in known and first.lower() not in CLOSED)


def _tense(aux: str, verb: str) -> Tense | None:
    last = verb.split()[-1]
    if last in ASKS_NOTHING or last == "be":
        return None
    if aux.endswith(("never", "n't", "not")):
        return "denial" if last == verb and not (is_past(last) or last in CLOSED - VERBS or last in MENTAL) else None
    if aux:
        return ("perfect" if "been" in aux else "progressive") if last.endswith("ing") and last == verb else None
    if verb in ("love", "enjoy", "like"):
        return "liking"
    return "past" if is_past(last) or " to " in verb else None


def _complements(text: str) -> Iterator[str]:
    """Runs of whole phrases that are short and clear, the longest first."""
    end = found.start() if (found := END.search(text)) else len(text)
    tokens = text[:end].split()
    cuts = [n for n, token in enumerate(tokens) if n and token != "of" and token in PREPOSITIONS | PARTICLES]
    cuts += [] if RUNS_ON.match(text, end) else [len(tokens)]
    purpose = next((n for n in cuts if tokens[n : n + 1] == ["to"] and _is_verb_phrase(tokens[n + 1 :])), len(tokens))
    for cut in reversed(cuts):
        if cut <= min(purpose, LONGEST_COMPLEMENT) and _is_clear(tokens[:cut]):
            yield " ".join(tokens[:cut])


def _is_verb_phrase(tokens: list[str]) -> bool:
    first, second = [*tokens, "", ""][:2]
    return first in VERBS or (first.islower() and first not in STOP_WORDS and second in STOP_WORDS - PREPOSITIONS)


def _is_clear(tokens: list[str]) -> bool:
    """It ends on a noun, and points at nothing that only the conversation explains, as "the captain" would."""
    text = " ".join(tokens)
    said = words(text.replace("one of my", "my"))
    if not said or not UNCLEAR.isdisjoint(said) or is_past(said[-1]):
        return False
    if "the" in said and text.islower() and not {"a", "an", "my", "our"} & set(said) and len(said) < 4:
        return False
    last = said[-1]
    if tokens[-1][0].isupper():
        return last not in ("mr", "mrs", "dr", "st")
    is_vague = singular(last) in VAGUE_NOUNS or last in PRAISE
    return not (last in CLOSED or last in PARTICLES or is_adverb(last) or is_vague or last[0].isdigit())
