"""Make a quote, or a line about the persona, into something that they could say to anyone on any day."""

import calendar
import re
import zlib
from collections.abc import Container
from datetime import date, timedelta
from itertools import takewhile

from likeness.core.export.wording.lexicon import KIN, PETS, VERBS, is_past, singular, tells_of_the_past
from likeness.core.language.sentences import sentence_spans, sentences
from likeness.core.language.terms import terms, word_set
from likeness.core.language.words import STOP_WORDS, words
from likeness.core.wiki.build.quoting import DANGLING, INTERJECTION, UNEXPLAINED

LEAD_INS = ("Well, ", "So, ", "Oh, ")
CATCHING_UP = r"[^.!–—-]{0,40}(?:since (?:we|the) (?:last|\w+ last)|last time we|been a while)[^.!,–—-]{0,12}"
LEAD_IN = re.compile(
    rf"(?i)^(?:(?:{INTERJECTION}|yup|besides|now|{CATCHING_UP})\b ?[,!.:–—-]+ *"
    r"|(?:and|but|also|so(?= (?:i|my|we)\b)) )+"
)
TO_LISTENER = re.compile(
    r"(?i)\b(?:let['’]s|your|y['’]all|(?:to|for|with|like|miss|tell|told|love|thank) (?:you|ya)|you two"
    r"|you (?:were|had|said|told|mentioned|asked|gave|sent)|let you know|(?:like|as) i (?:said|mentioned))\b"
)
AFORESAID = re.compile(
    r"(?i)\b(?:this|these|such an?|the same|the said|the following) (?!morning|week|year|month|summer|winter|days)\w"
    r"|^(?:lastly|secondly|thirdly|my (?:answer|reply) was)\b|\bfor (?:example|instance),"
    r"|\b(?:likewise|therefore|however|accordingly|aforesaid|mentioned|thither|the former|the latter|, too,"
    r"|(?:by|of|with|on|after|from|to) (?:this|that|these|those),|(?:with|of|by|on|at|to|in) that \w+|the \w+ following"
    r"|(?:on|got|made|have|had|bought|found) one(?: with| for| in| at|[.,!])|to return:)|\btoo ?[-–—.!,]"
)
OPENERS = "I|My|We|Our|The|A|An|In|On|At|When|While|After|Before|As|If|By|To|For|With|Being|Having|Some|One|Soon"
PEOPLE = "|".join(sorted(KIN | PETS | word_set("man woman boy girl lady gentleman captain governor teen kid someone")))
SOMEONE = rf"(?<=\w )(?<!\bin )(?<!\bat )(?<!\bto )[A-Z][a-z]|^(?!(?:{OPENERS})\b)[A-Z]|\b(?:{PEOPLE})\b"
PLACE = re.compile(r"\b(?:[Ii]n|[Aa]t|to|into|near) (?:the )?[A-Z][\w-]+(?: [A-Z][\w-]+)+")
"""Of several words, the last of which would pass for a person."""
THE_PERSON = re.compile(rf"\b[Tt]he (?:{PEOPLE})\b(?! (?:of|who|that|[A-Z]))(?!, [A-Z])")
HE_OR_SHE = re.compile(r"(?i)\b(?:he|him|his|she|her)\b")
REFERENTS = (
    (HE_OR_SHE, re.compile(SOMEONE)),
    (re.compile(r"(?i)\b(?:they|them|their)\b"), re.compile(r"\b\w{2,}[^\Wsiua]s\b|\b(?:people|men|children|and)\b")),
    (re.compile(r"(?i)\bit\b"), re.compile(r"(?i)\b(?:an?|the|my|our|\w+ing)\b|[.!] |^(?:\S+ ){6}")),
)
"""Each kind of pronoun, and what must have come before it."""
DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
FEW = r"(?:a few|a couple(?: of)?|two|three)"
LOOKING_BACK = re.compile(
    r"(?i)(?P<lead>\b(?:since|from|until|of|over|during|on|in) )?\b(?:just )?(?:"
    rf"(?P<days>yesterday|last (?:night|weekend|{DAY})|the other day|{FEW} days ago)"
    rf"|(?P<weeks>last week|(?:a|{FEW}) weeks? ago)"
    r"|(?P<month>last month|a month ago)|(?P<year>last year|a year ago)"
    r"|(?P<today>today|this (?:morning|week|month))"
    r")\b(?!['’])(?P<subject> (?:was|is|has)\b)?"
)
DAYS_BACK = {"today": 0, "days": 2, "weeks": 9, "month": 30, "year": 365}
OF_THE_MOMENT = re.compile(
    rf"(?i)\b(?:yesterday|today|tonight|tomorrow|right now|currently|lately|these days|at the moment|soon"
    rf"|(?:last|next|this) (?:week|weekend|month|year|summer|winter|night|morning|{DAY})|(?:days|weeks|months) ago"
    r"|on (?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
)
POINTING = re.compile(
    r"(?i)\b(?:(?:this|that|the|a|these) (?:pic|pics|photo|picture|one|shot)\b|here['’]s|here (?:is|are)|take a look"
    r"|check (?:it |this )?out|like this"
    r"|(?:this|these|those)(?:[.!,]| (?:last|in|on|with|for|at|from|to|as?|is|was)\b)|\bhere\b)"
)
THIRD_PERSON = word_set("he she his her hers him himself herself they their them themselves")
ADVERB = "often|never|always|also|now|still|usually|recently|really|rarely|strongly|currently|regularly|sometimes"
OWN_FORMS = {"is": "am", "has": "have", "does": "do", "goes": "go", "doesn't": "don't", "isn't": "am not", "was": "was"}
STATIVE = VERBS | word_set(
    "work like value dislike want play plan hope study feel need own look read avoid trust collect"
)


def month_of(timestamp: str | None, days_back: int = 0) -> str:
    """As in "March 2024"; empty without a date."""
    try:
        day = date.fromisoformat((timestamp or "")[:10]) - timedelta(days=days_back)
    except (ValueError, OverflowError):
        return ""
    return f"{calendar.month_name[day.month]} {day.year}"


def with_dates(text: str, timestamp: str | None) -> tuple[str, str]:
    """Turn "last week" into "in March 2024" in sentences about the past. Also gives the month that the text is of."""
    months = []

    def dated(found: re.Match[str]) -> str:
        span = next(name for name in DAYS_BACK if found[name])
        start, end = next(span for span in sentence_spans(text) if span[1] >= found.end() - len(found["subject"] or ""))
        looks_back = span != "today" or tells_of_the_past(words(text[start:end]))
        is_reported = (text.count('"', 0, found.start()) + text.count("“", 0, found.start())) % 2
        if is_reported or not looks_back or found["subject"] or found["lead"] in ("on ", "in "):
            return found[0]
        month = month_of(timestamp, DAYS_BACK[span])
        months.append(month.split()[-1] if span == "year" else month)
        lead = found["lead"] if found["lead"] and found["lead"].lower() not in ("over ", "during ") else "in "
        return (lead.capitalize() if found[0][0].isupper() else lead) + months[-1]

    if not month_of(timestamp, DAYS_BACK["year"]):
        return text, ""
    return LOOKING_BACK.sub(dated, text), months[0] if months else month_of(timestamp)


def leans_on_context(text: str) -> bool:
    """Whether it has a "he", "they" or "this one" that it does not explain."""
    text = PLACE.sub("there", text, count=3) if HE_OR_SHE.search(text) else text
    first = next(iter(sentences(text)), "")
    if DANGLING.match(first) or UNEXPLAINED.match(first) or POINTING.search(first) or AFORESAID.search(first):
        return True
    return any(
        (found := pronoun.search(text)) and not noun.search(text, 0, found.start()) for pronoun, noun in REFERENTS
    )


def starts_mid_scene(passage: str) -> bool:
    """A story whose "we", "the captain", "the ship" or "this year" was set out in an earlier paragraph."""
    first = next(iter(sentences(passage)), "")
    if not tells_of_the_past(words(first)):
        return False
    if THE_PERSON.search(first) or re.search(r"\b(?:this year|hitherto|in the (?:ship|boat|car|house),)", first):
        return True
    speaker = re.search(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b", first)
    is_set_out = re.search(r"\d|^Our \w+, (?:the|an?) ", first)
    return bool(speaker and speaker[0].lower() in ("we", "our") and not is_set_out)


def for_anyone(text: str, listeners: Container[str]) -> str:
    """Without the greeting, the listener's name, and the sentences that speak to them or point at a picture."""

    def unless_listener(found: re.Match[str]) -> str:
        return "" if (found[1] or found[2]).lower() in listeners else found[0]

    text = re.sub(r"^(\w+), +|, (\w+)(?=[.!]|$| [-–—])", unless_listener, LEAD_IN.sub("", text))
    text = re.sub(r"^I (?:now|then) (\w+)", lambda found: f"I {found[1]}" if is_past(found[1]) else found[0], text)
    kept = sentences(re.sub(r"^((?:I|We)(?:['’]\w+)?) (?:also|even) ", r"\1 ", LEAD_IN.sub("", text)))
    while len(kept) > 1 and len(terms(kept[0])) < 2:
        kept.pop(0)
    if listeners and kept and TO_LISTENER.search(kept[0]):
        return ""
    later = takewhile(lambda said: not (POINTING.search(said) or (listeners and TO_LISTENER.search(said))), kept[1:])
    kept = [*kept[:1], *later]
    while len(kept) > 1 and leans_on_context(" ".join(kept)):
        kept.pop()
    return " ".join(kept)


def as_sentence(text: str) -> str:
    text = text.strip().rstrip(",;:–—- ")
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


def in_first_person(statement: str, name: str) -> str | None:
    """ "Sam works in Leeds" or "Works in Leeds" as "I work in Leeds". None where the grammar is not certain."""
    own = words(name)
    if re.match(r"(?:I|My|We)\b", statement):
        return statement
    whole = "|".join(map(re.escape, sorted({name, *name.split()}, key=len, reverse=True)))
    if owned := re.match(rf"(?:{whole})['’]s (.+)", statement):
        return f"My {owned[1]}" if THIRD_PERSON.union(own).isdisjoint(words(owned[1])) else None
    found = re.match(rf"(?P<name>(?:{whole}) )?(?P<adverb>(?i:{ADVERB}) )?(?P<verb>[\w']+)(?P<rest>.*)", statement)
    if not found or not THIRD_PERSON.union(own).isdisjoint(words(found["rest"])):
        return None
    verb = _own_form(found["verb"].lower(), is_verb=bool(found["name"]))
    rest = re.sub(r"(?<=\band )[\w']+|(?<=\bbut )[\w']+", lambda more: _own_form(more[0]) or more[0], found["rest"])
    return f"I {(found['adverb'] or '').lower()}{verb}{rest}" if verb else None


def introduction(statement: str, name: str, quote: str) -> tuple[str, str] | None:
    """The question and answer for "Tom is Sam's brother", if the quote says so in as many words."""
    found = re.fullmatch(rf"(.+?)(?: \(.+\))? (is|was) {re.escape(name)}['’]s ([a-z -]+)", statement)
    if not found:
        return None
    who, verb, role = found.groups()
    person, tie = re.escape(who.split()[-1]), rf"(?i:my|an?) (?:\w+ )?{re.escape(role)}"
    if not re.search(
        rf"{tie},? (?:is called |is |was )?(?:[A-Z][\w.]* )?{person}\b(?!['’]s| [A-Z])|{person}, {tie}(?![\w'’-])",
        quote,
    ):
        return None
    return f"Who {verb} {who}?", f"{who} {verb} my {role}."


def _own_form(word: str, *, is_verb: bool = False) -> str | None:
    """Unless it `is_verb` by its place, a word in -s may as well be a plural."""
    if word in OWN_FORMS or is_past(word):
        return OWN_FORMS.get(word, word)
    base = word[:-2] if word.endswith(("ches", "shes", "sses", "xes")) else singular(word)
    return base if base != word and (is_verb or base in STATIVE) else None


def with_lead_in(answer: str, question: str) -> str:
    """The same statement as the answer to this question, and no longer a copy of the message."""
    if question.startswith(("Tell me", "What can you tell")):
        return f"Sure. {answer}"
    lead_in, first = LEAD_INS[zlib.crc32(answer.encode()) % len(LEAD_INS)], next(iter(words(answer)), "")
    if re.match(r"I\b", answer):
        return lead_in + answer
    if first in STOP_WORDS or first.endswith(("ing", "ed")):
        return lead_in + answer[0].lower() + answer[1:]
    return f"Good question. {answer}"  # The first word may be a name.
