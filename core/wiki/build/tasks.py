"""What a model is asked while the wiki is built, and how its replies become checked lines.

Code chooses the messages and the files. A reply can only add claims about the messages that its prompt showed.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from pydantic import BaseModel

from likeness.core.base.halls import hall_of
from likeness.core.base.text import one_line
from likeness.core.facts.passages import Passage
from likeness.core.language.dates import resolve
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import stem, terms
from likeness.core.language.words import words
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, ClearedMessage, compose, excerpt, join
from likeness.core.wiki.build.anchoring import anchored
from likeness.core.wiki.build.checks import Fault, check_claim, find_quote
from likeness.core.wiki.build.clashes import Clash
from likeness.core.wiki.build.lines import HOMES, line, statement_line
from likeness.core.wiki.build.scoring import NO_SUBJECT, OTHERS, Statement
from likeness.core.wiki.build.shortlist import SELF
from likeness.core.wiki.build.stretches import Stretch
from likeness.core.wiki.build.topics import topic_of
from likeness.core.wiki.claims import NOTHING, cite
from likeness.core.wiki.markup import LEVELS
from likeness.core.wiki.proposals import Proposal

RESTATE = "Report what the writer of a message says, in the third person. Keep their words. Add nothing."
READ = """\
You keep a wiki about one person, the persona. Read the numbered lines and write down what they show about the \
persona that will still matter in a year. Leave out greetings, small talk and whatever is about another speaker.

Each claim has:
- text: one plain sentence about the persona in the third person, which makes sense alone. No Markdown. Use only \
names, numbers and dates that its lines hold, and do not work out new ones. Say a thing once, citing every line \
that says it.
- level: 1 for a quote (text is then a short lead-in), 2 for a paraphrase, 3 for an inference from two or more \
messages, 4 for an impression.
- lines: the numbers of the persona's lines that it rests on. Only lines marked * are the persona's.
- quote: the words in one of those lines that bear it out, copied exactly. Required at level 1.
- page: identity, values, thinking, voice, relationships or timeline.
- subject: a word or two from those lines that name what it is about, such as a hobby, a place or a project.

Quote where the wording is memorable. Write at most 25 claims, and none if there is nothing lasting."""

MOST_CLAIMS_A_REPLY = 30
MOST_LINES_A_CLAIM = 6
LEAST_SHARED_BY_A_SMALL_MODEL = 0.6
RELATIVE = re.compile(r"(?i)\bmy ((?:\w+ )?(?:\w+))(?: [A-Z]\w+)? (?:is|was|has|had|\w+ed|\w+s)\b")
FIRST_PRONOUN = re.compile(r"(?i)\b(?:(?P<subject>s?he)|his|^her)\b")
SPEAKS_AS_SELF = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|[Yy]our?)\b")


@dataclass
class Findings:
    lines: list[Proposal] = field(default_factory=list)
    rejected: Counter[str] = field(default_factory=Counter)
    repeats: list[list[int]] = field(default_factory=list)
    clashes: list[Clash] = field(default_factory=list)

    def extend(self, other: "Findings") -> None:
        self.lines += other.lines
        self.rejected += other.rejected
        self.repeats += other.repeats
        self.clashes += other.clashes

    def add(self, outcome: Proposal | Fault) -> None:
        if isinstance(outcome, Fault):
            self.rejected[outcome.value] += 1
        else:
            self.lines.append(outcome)


class Task(Protocol):
    """One call. `units` name what it reads, so that it is not read again."""

    @property
    def units(self) -> list[tuple[str, str]]: ...
    @property
    def prompt(self) -> Prompt: ...
    def run(self, model: Model) -> Findings: ...


@dataclass(frozen=True)
class Restating:
    """For a small model: one chosen quote. `rules` are what the user has added to the schema."""

    statement: Statement
    persona: Cleared
    rules: Cleared

    @property
    def units(self) -> list[tuple[str, str]]:
        message = self.statement.message
        return [(message.id, self.statement.quote if message.is_document else message.content)]

    @property
    def prompt(self) -> Prompt:
        # Shown as "Ada: ...", a small model takes the label for the name that it was to start with.
        request = compose(
            'The writer is {name}. Rewrite the message as one sentence about {name}, with "{name}" in place of "I".',
            name=self._name,
        )
        return Prompt(
            RESTATE,
            self.statement.quote,
            (self.statement.message.id,),
            max_tokens=30 + len(self.statement.quote) // 3,
            question=join("\n", [self.rules, request]) if self.rules else request,
        )

    def run(self, model: Model) -> Findings:
        statement, findings = self.statement, Findings()
        text = _with_name(_without_frame(model.say(self.prompt), self._name), self._name, statement.quote)
        message = statement.message
        # It saw only the quote, so only the quote can bear it out.
        shown = [replace(message, content=statement.quote)]
        fault = check_claim(text, 2, shown, persona=self.persona, least_shared=LEAST_SHARED_BY_A_SMALL_MODEL)
        restated = replace(
            statement_line(statement), text=anchored(text, message.timestamp), level="L2", author=model.name
        )
        findings.add(fault or self._wrong_person(text) or restated)
        return findings

    @property
    def _name(self) -> Cleared:
        return excerpt(self.persona, 0, len(self.persona.partition(" ")[0]))

    def _wrong_person(self, text: str) -> Fault | None:
        """It must name the persona, and what "my sister" does must stay the sister's."""
        said = {stem(word) for word in words(text)}
        opening = RELATIVE.match(self.statement.quote)
        if opening and not terms(opening[1]) <= said:
            return Fault.WRONG_PERSON
        is_named = not said.isdisjoint(map(stem, words(self.persona)))
        return None if is_named and not SPEAKS_AS_SELF.search(text) else Fault.WRONG_PERSON


def can_be_restated(statement: Statement) -> bool:
    """A small model gives the persona whatever a "she" did, and whatever nobody in particular does."""
    opening = next(iter(sentences(statement.quote)), "")
    is_own_deed = bool(SELF.search(opening) or NO_SUBJECT.match(opening) or re.search(r"\bme\b", opening))
    return is_own_deed and not (statement.dangles or re.search(r"(?i)\bs?he\b", statement.quote))


class WrittenClaim(BaseModel):
    """Loose types, so that one bad claim does not cost the whole reply."""

    text: str = ""
    level: int = 2
    lines: list[int] = []
    quote: str = ""
    page: str = ""
    subject: str = ""


class WrittenClaims(BaseModel):
    claims: list[WrittenClaim]


@dataclass(frozen=True)
class Reading:
    """For a strong model: a stretch of conversation, or of a document."""

    stretch: Stretch
    persona: Cleared
    schema: Cleared

    @property
    def units(self) -> list[tuple[str, str]]:
        return [(passage.message.id, passage.text) for passage in self.stretch.own]

    @property
    def prompt(self) -> Prompt:
        passages = self.stretch.passages
        return Prompt(
            READ,
            numbered(passages),
            tuple(dict.fromkeys(passage.message.id for passage in passages)),
            max_tokens=min(2_400, 300 + sum(len(passage.text) for passage in self.stretch.own)),
            question=compose(
                "The persona is {name}. The owner's rules for this wiki:\n\n{rules}",
                name=self.persona,
                rules=self.schema,
            ),
        )

    def run(self, model: Model) -> Findings:
        findings = Findings()
        for written in model.ask(self.prompt, WrittenClaims).claims[:MOST_CLAIMS_A_REPLY]:
            findings.add(self._checked(written, model.name))
        return findings

    def _checked(self, written: WrittenClaim, author: str) -> Proposal | Fault:
        passages, text = self.stretch.passages, one_line(written.text)
        numbers = list(dict.fromkeys(written.lines))[:MOST_LINES_A_CLAIM]
        if not numbers or not all(1 <= number <= len(passages) for number in numbers):
            return Fault.NO_SOURCE
        cited, level = [passages[number - 1] for number in numbers], min(max(written.level, 1), 4)
        shown = [replace(passage.message, content=passage.text) for passage in cited]
        asked = [passages[n - 2].text for n in numbers if n > 1 and _asks(passages[n - 2])]
        fault = check_claim(text, level, shown, persona=self.persona, quote=written.quote, context=asked)
        if fault := fault or self._borrowed(text, level, [*(passage.text for passage in cited), *asked]):
            return fault
        quoting = sorted(cited, key=lambda passage: find_quote(written.quote, passage.text) is None)
        quotes = [find_quote(written.quote, passage.text) or _closest_sentence(text, passage) for passage in quoting]
        evidence = " ".join(passage.text for passage in cited)
        home = written.page if written.page in (*HOMES.values(), "relationships") else _home_of(evidence)
        topic = topic_of(f"{text} {quotes[0]}", evidence[:600])
        return line(
            home,
            [passage.message for passage in quoting],
            [cite(passage.message, quote) for passage, quote in zip(quoting, quotes, strict=True)],
            topic=topic,
            text=anchored(text, cited[0].message.timestamp) if len(cited) == 1 else text,
            level=LEVELS[level - 1],
            author=author,
            date=_date_of(quotes[0], quoting[0].message) if home == "timeline" else None,
            subject=(find_quote(written.subject[:40], join(" ", (p.text for p in cited))) or "").rstrip(".!?"),
        )

    def _borrowed(self, text: str, level: int, cited: Sequence[str]) -> Fault | None:
        """It is told mostly in the words of another speaker's line, or an inference has no word of its sources."""
        said, own = terms(text) - terms(self.persona), terms(" ".join(cited))
        theirs = (terms(passage.text) for passage in self.stretch.passages if not passage.message.is_persona)
        if max((len((said - own) & other) for other in theirs), default=0) > max(len(said & own), 1):
            return Fault.OTHER_SPEAKER
        return Fault.UNRELATED if level == 3 and not said & own else None


def numbered(passages: Sequence[Passage]) -> Cleared:
    """One passage to a line, so that no text can pose as another line."""
    lines, heading = [], NOTHING
    for number, passage in enumerate(passages, 1):
        message = passage.message
        if (now := compose("[{day}] {title}", day=excerpt(message.when, 0, 10), title=flat(message.title))) != heading:
            lines.append(heading := now)
        mark = "*" if message.is_persona and not message.metadata.get("forwarded") else ""
        lines.append(
            compose(f"{{n}}{mark} {{who}}: {{text}}", n=number, who=flat(message.speaker), text=flat(passage.text))
        )
    return join("\n", lines)


def flat(text: Cleared) -> Cleared:
    return join(" ", (excerpt(text, *word.span()) for word in re.finditer(r"\S+", text)))


def _asks(passage: Passage) -> bool:
    return not passage.message.is_persona and "?" in passage.text


def _date_of(quote: str, message: ClearedMessage) -> str | None:
    when = resolve(quote, message.timestamp)
    return when.iso if when else None


def _home_of(text: str) -> str:
    hall = hall_of(text)
    return HOMES["facts" if hall == "voice" else hall]


def _closest_sentence(text: str, passage: Passage) -> Cleared:
    said = terms(text)
    best = max(sentences(passage.text), key=lambda sentence: len(said & terms(sentence)), default="")
    start = passage.text.find(best)
    return excerpt(passage.text, start, start + len(best))


def _without_frame(reply: str, name: str) -> str:
    """Small models repeat the speaker's label, wrap their answer in quotation marks, or go on after it."""
    text = one_line(reply.strip().split("\n")[0]).removeprefix(f"{name}: ")
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text


def _with_name(text: str, name: str, quote: str) -> str:
    """The first "he" or "she" is the persona, unless the quote has one of its own."""
    if name in text or OTHERS.search(quote):
        return text
    return FIRST_PRONOUN.sub(lambda found: name if found["subject"] else f"{name}'s", text, count=1)
