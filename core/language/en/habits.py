"""Habits of writing that can be counted, and how to say that someone has or lacks each."""

import re
from dataclasses import dataclass
from typing import Literal

Aspect = Literal["length", "punctuation", "emoji", "capitalisation", "formality", "humour", "vocabulary", "phrases"]

EMOJI = re.compile(
    r"[\U0001f1e6-\U0001f1ff]{2}|(?:[\U0001f300-\U0001faff\u2600-\u27bf\u2b50][\ufe0f\U0001f3fb-\U0001f3ff]?)"
    r"(?:\u200d[\U0001f300-\U0001faff\u2600-\u27bf]\ufe0f?)*"
)


@dataclass(frozen=True)
class Habit:
    """`has` and `lacks` each hold a wording for the wiki and, after a bar, one in the first person.

    The habit is worth saying if the share of passages that show it is `often` or more, or `seldom` or less.
    In between it is said, by its `noun`, only where it differs from the others'.
    """

    aspect: Aspect
    noun: str
    pattern: re.Pattern[str]
    often: float
    has: str
    seldom: float = -1
    lacks: str = ""
    chat_only: bool = False
    english_only: bool = False


HABITS = {
    "exclamations": Habit(
        "punctuation",
        "exclamation marks",
        re.compile(r"[!！]"),
        0.2,
        "Exclaims freely|I use a lot of exclamation marks.",
        0.05,
        "Hardly ever uses an exclamation mark|I hardly ever use an exclamation mark.",
    ),
    "questions": Habit(
        "punctuation",
        "question marks",
        re.compile(r"[?？]"),
        0.18,
        "Asks a lot of questions|I ask a lot of questions.",
        chat_only=True,
    ),
    "no_full_stop": Habit(
        "punctuation",
        "an ending without a full stop",
        re.compile(r"[^\W\d_]\Z"),
        0.5,
        "Leaves off the last full stop|I usually leave off the last full stop.",
        0.08,
        "Nearly always punctuates the end of a message|I punctuate my messages properly.",
        chat_only=True,
    ),
    "ellipses": Habit(
        "punctuation",
        "trailing dots",
        re.compile(r"\.\.\.|…"),
        0.06,
        "Trails off with dots|I often trail off with dots.",
    ),
    "dashes": Habit(
        "punctuation",
        "dashes",
        re.compile(r"\w ?[—–]|\w - \w"),
        0.1,
        "Joins thoughts with a dash|I join thoughts with dashes.",
    ),
    "semicolons": Habit(
        "punctuation",
        "semicolons",
        re.compile(r"\w; "),
        0.08,
        "Builds sentences with semicolons|I am fond of the semicolon.",
    ),
    "brackets": Habit(
        "punctuation",
        "brackets",
        re.compile(r"\([^\W\d][^()]{3,}\)"),
        0.07,
        "Puts asides in brackets|I put asides in brackets.",
    ),
    "emoji": Habit(
        "emoji",
        "emoji",
        EMOJI,
        0.05,
        "Uses emoji|I use emoji.",
        0.01,
        "Does without emoji|I do without emoji.",
        chat_only=True,
    ),
    "emoticons": Habit(
        "emoji",
        "typed smileys",
        re.compile(r"(?<!\S)(?:[:;]-?[()DPp]|<3|xD)(?!\w)"),
        0.03,
        "Types smileys|I type my smileys out.",
    ),
    "lower_case": Habit(
        "capitalisation",
        "a lower-case start",
        re.compile(r"\A(?!https?:)[a-zà-öø-ÿа-я]"),
        0.3,
        "Starts in lower case|I mostly write in lower case.",
        chat_only=True,
    ),
    "shouting": Habit(
        "capitalisation",
        "capitals for emphasis",
        re.compile(r"\b[A-Z]{2,}\b[ ,!]+[A-Z]{2,}\b|\b(?:SO|VERY|NOT|REALLY|LOVE|YES|NO|NEVER)\b"),
        0.03,
        "Turns to capitals for emphasis|I turn to capitals for emphasis.",
    ),
    "contractions": Habit(
        "formality",
        "contractions",
        re.compile(r"\w['’](?:m|re|ve|ll|t)\b"),
        0.2,
        "Writes as people speak, with contractions|I write the way I speak.",
        english_only=True,
    ),
    "slang": Habit(
        "formality",
        "slang and short forms",
        re.compile(r"(?i)\b(?:gonna|wanna|gotta|kinda|dunno|yeah|yep|nah|btw|tbh|omg|idk|imo|ya|ur|pls|thx|cuz)\b"),
        0.06,
        "Is casual, with slang and short forms|I keep it casual, with slang and short forms.",
        0.01,
        "Keeps clear of slang and short forms|I keep clear of slang and short forms.",
        english_only=True,
    ),
    "thanks": Habit(
        "formality",
        "please and thanks",
        re.compile(r"(?i)\b(?:thanks|thank you|please)\b"),
        0.1,
        "Is quick with please and thanks|I am quick to say thanks.",
        english_only=True,
        chat_only=True,
    ),
    "hedges": Habit(
        "formality",
        "hedges such as ‘maybe’",
        re.compile(r"(?i)\b(?:maybe|perhaps|probably|i guess|i suppose|i think|sort of|it seems)\b"),
        0.1,
        "Softens statements with a hedge|I tend to soften what I say with a perhaps.",
        english_only=True,
    ),
    "laughter": Habit(
        "humour",
        "written laughter",
        re.compile(r"(?i)\b(?:(?:ha|he|ja){2,}h?|lol+|lmao|rofl|mdr|kkk+|(?:ха){2,}х?)\b|哈哈|ㅋㅋ|[😂🤣😆]"),
        0.02,
        "Laughs in writing|I laugh in writing.",
        0.003,
        "Does not spell out laughter, so any joke comes with a straight face|I tell my jokes with a straight face.",
        chat_only=True,
    ),
    "stretching": Habit(
        "humour",
        "stretched words",
        re.compile(r"\b(?!www)[a-z]*([a-z])\1\1[a-z]*\b"),
        0.02,
        "Stretches words for effect|I stretch words for effect.",
    ),
}
