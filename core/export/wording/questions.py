"""Write a question for a given answer, by rule. Where no rule is sure of one, there is none."""

import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from likeness.core.export.wording.answers import OF_THE_MOMENT
from likeness.core.export.wording.clauses import DATE, REASON, Clause, clauses_of
from likeness.core.export.wording.frames import FRAMES, Frame
from likeness.core.export.wording.lexicon import KIN, PASTIMES, base_form, is_past, singular, tells_of_the_past, to_you
from likeness.core.export.wording.openers import open_questions
from likeness.core.export.wording.subjects import NAME, Subject, names_in, signs_of_a_person, subjects_of
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.language.words import STOP_WORDS, words

FRAME_REACH = 60
"""Characters. A frame that begins later in the text is a remark in passing."""
LONG_ANSWER = 60
"""Words. From here on an answer is a passage, and may be asked for by its main name."""
LEAST_NEW_TERMS = 3
LATEST_SUBJECT = 8
"""Words. Whoever comes later in the opening sentence is not what a passage sets out to tell of."""
SHORTEST_TITLED = 10
"""Words. What is shorter, under a title, is a dateline or a dedication."""

DESCRIBES = re.compile(
    r"(?:,[^,]{3,60},|(?: [A-Z]\w+)+)?"
    r"(?:'s been|'s (?:an?|so)"
    r"| (?!says|asks)(?:\w+ly )?(?:is|was|are|were|has|had|have|opened|began|[a-z]{2,}[^\Ws]s))\b"
)
GERUND_SUBJECT = re.compile(r"([A-Z][a-z]{2,}ing(?: [\w'-]+){1,6}?)(?:'s been| has been| can be| was| is)\b")
ABOUT_DOING = {"was": "What was it like {}?", "is": "What are your thoughts on {}?"}
FEELING = re.compile(r"(?i)\b(?:it|that)(?: was|'s been|'s| is| has been| felt)\b")
WORDINGS = {
    "past": ("Tell me about the time {clause}.", "Can you tell me about when {clause}?"),
    "eventful": ("What happened when {clause}?", "Tell me about the time {clause}."),
    "lasting": ("Tell me about when {clause}.", "What was it like when {clause}?"),
    "denial": ("Do you ever {doing}?",),
    "felt": ("What was it like when {clause}?", "How was it when {clause}?", "Tell me about the time {clause}."),
    "background": ("What happened {lead} {clause}?",),
    "progressive": ("I hear you're {doing}. Tell me more.", "So you're {doing}?"),
    "perfect": ("I hear you've been {doing}. Tell me more.", "So you've been {doing}?"),
    "liking": ("What do you {verb} about {complement}?",),
    "was": ("What do you remember about {it}?", "What can you tell me about {it}?", "Tell me about {it}."),
    "is": ("Tell me about {it}.", "What can you tell me about {it}?"),
    "pastime": ("What part does {it} play in your life?", "How does {it} fit into your life?"),
}
ANY_KIN = "|".join(sorted(KIN))
UNTITLED = re.compile(r"\d{3}|^(?i:chapter|part|untitled|notes?|index)\b")
TITLE_QUESTION = re.compile(r"(?i)(how|why|where|what|when) i (?!am\b|was\b|have\b)([a-z]+)\b(.*)")


@dataclass(frozen=True, slots=True)
class Setting:
    """`month` reads "March 2024". If the answer `is_dated`, it says "next week" or the like, and needs its date.

    A document has no `month`, as it may tell of any time; `written` is the month in which it was written.
    """

    month: str = ""
    is_dated: bool = False
    written: str = ""


def gives_away(question: str, answer: str) -> bool:
    told = terms(answer)
    return len(told - terms(question)) < max(1, len(told) * 0.4)


def is_english(text: str) -> bool:
    said = words(text)
    return sum(word in STOP_WORDS and word not in ("a", "me", "no", "in", "so") for word in said) * 8 >= len(said)


def frame_of(text: str) -> tuple[Frame, re.Match[str]] | None:
    return next(_frames(text), None)


class Asker:
    """It asks each question once. Give it the newest answers first: the older ones get a date in theirs."""

    def __init__(self, texts: Iterable[str] = (), listeners: Iterable[str] = ()) -> None:
        self.known: set[str] = set()
        self._listeners = {word for name in listeners for word in words(name)}
        self._asked: set[int] = set()
        self._like_a_person: Counter[str] = Counter()
        for text in texts:
            self.learn_names(text)

    def learn_names(self, text: str) -> None:
        self.known.update(found[0].split()[0] for found in names_in(text))
        for found in names_in(text, self.known):
            self._like_a_person[words(found[0])[-1]] += signs_of_a_person(found)

    def claim(self, question: str) -> bool:
        """False if it has been asked already."""
        key = hash(" ".join(words(question)))
        is_new = key not in self._asked
        self._asked.add(key)
        return is_new

    def first_free(self, questions: Iterable[str], answer: str) -> str | None:
        return next((q for q in questions if not gives_away(q, answer) and self.claim(q)), None)

    def questions(self, answer: str, setting: Setting) -> Iterator[str]:
        """The best first."""
        if not words(answer) or not is_english(answer):
            return
        for frame, found in _frames(answer):
            yield from _framed(frame, found, setting)
        is_long = len(answer.split()) >= LONG_ANSWER
        opening = sentences(answer[:2000].replace("’", "'"))
        for clause in clauses_of(opening[0], self.known):
            if _is_what_it_tells_of(clause, answer):
                yield from _about_clause(clause, answer, setting)
        yield from _placed(self._about_subject(opening[0], answer, is_long=is_long), setting)
        yield from open_questions(opening[0], setting.month)

    def passage_questions(self, passage: str, title: str = "") -> Iterator[str]:
        """For a passage that `questions` has nothing for: its title, if it opens with it, or the people in it."""
        if terms(title) and not UNTITLED.search(title) and len(words(passage)) >= SHORTEST_TITLED:
            yield f"Write something with the title “{title}”."
        if not is_english(passage):
            return
        people = list(filter(self._is_person, subjects_of(passage, self.known)))
        people = [
            s for s in people if s.kind == "own" or not re.search(rf"\b(?:{ANY_KIN}) {re.escape(s.text)}", passage)
        ]
        main = sorted((s for s in people if _mentions(s, passage) >= 2), key=lambda s: -_mentions(s, passage))[:2]
        is_short, first = len(passage.split()) < LONG_ANSWER, sentences(passage)[0].replace("’", "'")
        opens_with_one = any(
            (mention := re.search(rf"(?i)\b{re.escape(subject.head)}\b", first))
            and (is_short or _stays_on(subject, first[mention.end() :], passage))
            for subject in main
        )
        if opens_with_one and (len(main) == 2 or _mentions(main[0], passage) >= 3):
            who = " and ".join(subject.text for subject in sorted(main, key=lambda subject: subject.position))
            yield from _worded("was" if tells_of_the_past(words(passage)[:30]) else "is", passage, it=who)

    def _about_subject(self, sentence: str, answer: str, *, is_long: bool) -> Iterator[str]:
        """Only what the answer describes: a name that it merely mentions would make a poor question."""
        if doing := GERUND_SUBJECT.match(sentence):
            activity = to_you(doing[1][0].lower() + doing[1][1:])
            if not re.search(r"\b(?:it|this|that|them|and|how|is|was|you|i)\b|^\w*thing|^during", doing[1].lower()):
                yield ABOUT_DOING.get(doing[0].split()[-1], "What's it like {}?").format(activity)
        said = words(answer)
        subjects = list(filter(self._is_no_listener, subjects_of(answer, self.known)))
        titles = [subject for subject in subjects if subject.kind == "title"]
        for subject in subjects:
            mention = re.search(rf"(?i)\b{re.escape(subject.head)}\b[\"”]?", sentence)
            is_described = bool(mention and not subject.position and DESCRIBES.match(sentence, mention.end()))
            is_main = is_long and self._is_person(subject) and bool(mention) and _mentions(subject, answer) >= 3
            if is_long and not (mention and _stays_on(subject, sentence[mention.end() :], answer)):
                continue
            if subject.kind == "pastime" and mention and re.match(r"I\b", sentence) and not tells_of_the_past(said):
                yield from [] if OF_THE_MOMENT.search(sentence) else _worded("pastime", answer, it=subject.text)
            elif is_main or (is_described and subject.kind != "thing") or (mention and titles == [subject]):
                yield from _worded("was" if tells_of_the_past(said[:12]) else "is", answer, it=_full(subject, sentence))

    def _is_person(self, subject: Subject) -> bool:
        if subject.kind == "own":
            return subject.head in KIN and subject.head not in ("friend", "friends")
        return subject.kind == "name" and self._like_a_person[subject.head] > 0

    def _is_no_listener(self, subject: Subject) -> bool:
        return subject.kind != "name" or subject.head not in self._listeners


def question_in_title(title: str) -> Iterator[str]:
    """A note called "How I decide" answers "How do you decide?"."""
    if (asked := TITLE_QUESTION.fullmatch(title.strip(" .?"))) and not is_past(asked[2].lower()):
        yield f"{asked[1].capitalize()} do you {to_you(asked[2] + asked[3]).lower()}?"


def _mentions(subject: Subject, answer: str) -> int:
    last = subject.text.split()[-1].strip("“”")
    return len(re.findall(rf"\b{re.escape(last)}s?\b", answer))


def _stays_on(subject: Subject, after: str, passage: str) -> bool:
    """The passage introduces the subject and goes on about it. `after` follows its mention in the first sentence."""
    is_bare = subject.kind == "name" and " " not in subject.text  # So the writer has introduced them elsewhere.
    if is_bare and not re.match(r", (?:who|an?|my|our|the)\b", after):
        return False
    if after.startswith("'s ") or subject.position > LATEST_SUBJECT:
        return False
    if subject.kind != "name" and subject.head not in KIN:
        return subject.kind == "own" or _mentions(subject, passage) >= 2
    is_plural = subject.kind == "own" and singular(subject.head) != subject.head
    pronouns = "they|them|their" if is_plural else "he|him|his|she|her"
    second = next(iter(sentences(passage)[1:2]), "")
    return _mentions(subject, passage) >= 2 or bool(re.search(rf"(?i)\b(?:{pronouns})\b", second))


def _is_what_it_tells_of(clause: Clause, answer: str) -> bool:
    """Nobody asks about "the time you lay down": a long story is known by a name, or by a thing that it is about."""
    if clause.subject != "you" and clause.verb.startswith(("was ", "were ")):
        return False
    if clause.tense in ("progressive", "perfect"):
        return bool(REASON.search(clause.rest)) or len(terms(clause.rest)) >= 2  # Else it only repeats the question.
    if clause.tense not in ("past", "background"):
        return True
    if re.match(
        r"(?:to \w+ of|(?!concerning|regarding|during)\w+ing) ", clause.complement
    ) and not clause.verb.startswith(("went", "started", "tried")):
        return False
    if len(answer.split()) < LONG_ANSWER:
        return True
    said = clause.complement.split()
    is_object = said[0] in ("a", "an", "your", "one") and len(said) <= 4
    is_pastime = said[-1] in PASTIMES and not clause.verb.startswith("were ")
    return is_object or is_pastime or any(word[0].isupper() for word in said)


def _frames(text: str) -> Iterator[tuple[Frame, re.Match[str]]]:
    text = text.replace("’", "'")
    for frame in FRAMES:
        if (found := frame.pattern.search(text, 0, 400)) and found.start() <= FRAME_REACH:
            yield frame, found


def _framed(frame: Frame, found: re.Match[str], setting: Setting) -> Iterator[str]:
    it = to_you(found.groupdict().get("it") or "")
    it = (
        it[:1].lower() + it[1:]
        if found.groupdict().get("it") and not found.start("it") and not it[1:2].isupper()
        else it
    )
    when = f" in {setting.month}" if setting.month else ""
    plain = [q.format(it=it, when=when) for q in frame.questions if when or "{when}" not in q]
    if not setting.is_dated:
        yield from plain[:1] if frame.changes else plain
    if (month := setting.month or setting.written) and (frame.changes or setting.is_dated):
        yield from (f"It's {month}. {question}" for question in plain if month not in question)


def _about_clause(clause: Clause, answer: str, setting: Setting) -> Iterator[str]:
    doing, base = f"{clause.verb} {clause.complement}", base_form(clause.verb)
    asked = f"did {clause.subject} {base} {clause.complement}" if base else ""
    news = terms(DATE.sub("", answer).replace(setting.month.split(" ")[0] or "\0", "")) - terms(str(clause))
    if REASON.match(clause.rest.lstrip(" ,'")):
        if clause.tense == "past":
            yield f"Why {asked}?" if asked else f"How come {clause}?"
        elif clause.tense == "progressive":
            yield f"Why are you {doing}?"
    elif clause.tense == "past" and DATE.search(sentences(answer)[0]) and len(news) <= LEAST_NEW_TERMS:
        yield f"When {asked}?" if asked else f"When was it that {clause}?"
    if len(news) >= LEAST_NEW_TERMS - (clause.tense == "denial"):
        manner = _manner_of_past(clause, answer) if clause.tense == "past" else clause.tense
        slots = {"clause": str(clause), "doing": doing, "verb": clause.verb, "complement": clause.complement}
        yield from _placed(_worded(manner, answer, lead=clause.lead, **slots), setting)


def _full(subject: Subject, sentence: str) -> str:
    """As in "your friend Ralph"."""
    named = re.search(rf"\b{re.escape(subject.head)} ({NAME.pattern})", sentence) if subject.kind == "own" else None
    return f"{subject.text} {named[1]}" if named else subject.text


def _manner_of_past(clause: Clause, answer: str) -> str:
    if clause.verb.startswith(("lived", "lodged", "worked", "stayed", "used", "were", "was")):
        return "lasting"
    if FEELING.search(answer) and len(answer) < 300:
        return "felt"
    return "eventful" if sum(map(is_past, words(answer))) >= 4 else "past"


def _worded(manner: str, answer: str, **slots: str) -> list[str]:
    """The answer decides which wording comes first, so that it is the same in every version."""
    wordings = WORDINGS[manner]
    turn = zlib.crc32(answer.encode()) % len(wordings)
    return [wording.format(**slots) for wording in (*wordings[turn:], *wordings[:turn])]


def _placed(questions: Iterable[str], setting: Setting) -> Iterator[str]:
    return (f"It's {setting.month}. {asked}" if setting.is_dated and setting.month else asked for asked in questions)
