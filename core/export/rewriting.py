"""A model proposes pairs for a claim, and code checks each against the messages that the claim cites."""

import re
from collections.abc import Callable, Iterator, Sequence

from pydantic import BaseModel

from likeness.core.base.progress import Result
from likeness.core.base.text import counted, one_line
from likeness.core.export.knowledge import Fact, Knowledge
from likeness.core.export.wording.answers import month_of
from likeness.core.export.wording.questions import gives_away, is_english
from likeness.core.facts.check import MARKUP
from likeness.core.facts.passages import is_own
from likeness.core.language.terms import MASK, terms
from likeness.core.language.words import words
from likeness.core.llm.model import BudgetSpent, Model, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join
from likeness.core.wiki.build.checks import check_paraphrase, unsupported
from likeness.core.wiki.build.quoting import FIRST_PERSON, FIRST_PLURAL, SECOND_PERSON
from likeness.core.wiki.claims import quote_span

MOST_PAIRS = 3
MOST_EVIDENCE = 3
AROUND_A_QUOTE = 300
LONGEST_QUESTION = 200

WRITE_PAIRS = f"""
You write training examples that teach a language model to answer as one real person.
The material gives their name, how they write, one claim about them, and their own words behind it.
Write up to {MOST_PAIRS} pairs of a question and an answer about that claim.
- A question is what a friend or a stranger might ask them, as "you". It can be understood with no other context,
  and does not contain its answer. Let the questions differ in angle and in tone.
- An answer is theirs: in the first person, in their manner and language, and one to three sentences long. Keep their
  own wording where it serves. Let the answers differ too.
- Use no name, number, date or fact that the material lacks. Give the month in place of "yesterday" or "next week".
- Use no lists, links or markup, and leave out anything in square brackets.
If the claim is not about this person, or says nothing worth asking, return no pairs.
"""
WRITE_QUESTION = """
The material is something that a person said about their own life.
Write the one short question that a friend asked them to get this answer. Address the person as "you".
Name the subject, but leave the details for the answer. Reply with the question alone.
"""


class ProposedPair(BaseModel):
    question: str
    answer: str


class ProposedPairs(BaseModel):
    pairs: list[ProposedPair]


class Rewriter:
    """A small model only writes the question for an answer that code has chosen."""

    def __init__(self, catalog: Catalog, knowledge: Knowledge, model: Model) -> None:
        self.model = model
        self.rejected = 0
        self._unanswered = 0
        self._stopped = ""
        self._facts = knowledge.facts
        self._name = catalog.persona_name
        # Without figures or phrases, so that a new import seldom changes the prompts that were paid for.
        habits = (trait for trait in knowledge.traits if trait.aspect not in ("vocabulary", "phrases"))
        self._manner = join(" ", (trait.first_person for trait in habits))

    def prompt(self, fact: Fact) -> Prompt | None:
        if self.model.is_small:
            return question_prompt(fact.said, fact.message_ids) if fact.stands_alone else None
        if fact.messages and not any(map(is_own, fact.messages)):
            return None
        material = compose(
            "Name: {name}\nHow they write: {manner}\nClaim: {claim}\nTheir own words:\n{evidence}",
            name=self._name,
            manner=self._manner,
            claim=fact.claim.text,
            evidence=join("\n", _evidence(fact)),
        )
        return Prompt(WRITE_PAIRS, material, fact.message_ids, max_tokens=450)

    def prompts(self) -> Iterator[Prompt]:
        return filter(None, map(self.prompt, self._facts))

    def pairs(self, fact: Fact) -> list[tuple[str, str]]:
        """Those that passed."""
        if (prompt := self.prompt(fact)) is None:
            return []
        if not self.model.is_small:
            replied = self._reply(lambda: self.model.ask(prompt, ProposedPairs))
            proposed = (
                [(one_line(p.question), one_line(p.answer)) for p in replied.pairs[:MOST_PAIRS]] if replied else []
            )
            passed = [(question, answer) for question, answer in proposed if self._passes(fact, question, answer)]
            self.rejected += len(proposed) - len(passed)
            return passed
        if not (question := self.question(prompt)):
            return []
        return [
            (
                f"It's {fact.setting.month}. {question}" if fact.setting.is_dated and fact.setting.month else question,
                fact.said,
            )
        ]

    def question(self, prompt: Prompt) -> str | None:
        """For a prompt of `question_prompt`: a question to the persona, about the answer and nothing beyond it."""
        if (reply := self._reply(lambda: self.model.say(prompt))) is None:
            return None
        question, answer = _question_in(reply), prompt.material
        asked = set(words(question))
        is_to_them = asked.isdisjoint(("i", "my")) and (bool(asked & SECOND_PERSON) or not is_english(answer))
        if is_to_them and terms(question) & terms(answer) and _fits(question, answer, [answer], [self._name]):
            return question
        self.rejected += 1
        return None

    def signed_question(self, prompt: Prompt) -> tuple[str, str] | None:
        return (question, self.model.name) if (question := self.question(prompt)) else None

    def notes(self) -> list[str]:
        missed = f"The model left {counted(self._unanswered, 'prompt')} unanswered, so rules were used for those."
        return [*filter(None, [self._stopped]), missed] if self._unanswered else []

    def _reply(self, call: Callable[[], Result]) -> Result | None:
        """A spent budget stops nothing: later replies may be in the cache."""
        try:
            return call()
        except (BudgetSpent, UnusableReply) as failure:
            self._stopped = str(failure) if isinstance(failure, BudgetSpent) else self._stopped
            self._unanswered += 1
            return None

    def _passes(self, fact: Fact, question: str, answer: str) -> bool:
        sources = [fact.claim.text, fact.said, *_evidence(fact)]
        known = [self._name, fact.setting.month, *(month_of(message.timestamp) for message in fact.messages)]
        said = set(words(answer))
        speaks_as_self = bool(said & (FIRST_PERSON | FIRST_PLURAL)) or said.isdisjoint(words(self._name))
        is_about_self = re.match(rf"(?:{re.escape(self._name.split()[0])}|They|The (?:person|user))\b", answer)
        if MASK.search(answer) or not speaks_as_self or is_about_self or not _fits(question, answer, sources, known):
            return False
        return check_paraphrase(answer, sources, known=known) is None


def question_prompt(answer: Cleared, message_ids: tuple[str, ...]) -> Prompt:
    return Prompt(WRITE_QUESTION, answer, message_ids, max_tokens=48)


def _fits(question: str, answer: str, sources: Sequence[str], known: Sequence[str]) -> bool:
    return _is_question(question) and not (gives_away(question, answer) or unsupported(question, sources, known=known))


def _evidence(fact: Fact) -> list[Cleared]:
    quotes = {citation.id: citation.quote for citation in fact.claim.citations}
    lines = []
    for message in [message for message in fact.messages if is_own(message)][:MOST_EVIDENCE]:
        start, end = quote_span(quotes.get(message.id) or fact.quote, message.content) or (0, AROUND_A_QUOTE)
        text = excerpt(message.content, max(0, start - AROUND_A_QUOTE), end + AROUND_A_QUOTE)
        lines.append(compose("({when}) {text}", when=message.when, text=text))
    return lines


def _question_in(reply: str) -> str:
    """Small models add a preamble, quotation marks or a second question."""
    found = re.search(r"[^\n:\"“?]+\?", reply)
    return one_line(found[0]) if found else ""


def _is_question(text: str) -> bool:
    is_asked = text.endswith(("?", "？")) or text.startswith(("Tell me", "Describe"))
    return is_asked and 8 <= len(text) <= LONGEST_QUESTION and not (MARKUP.search(text) or MASK.search(text))
