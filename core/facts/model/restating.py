"""A small model loses its way in a stretch, so it only restates the quotes that the selector chose, one at a time."""

import re
from dataclasses import dataclass

from likeness.core.base.progress import Work
from likeness.core.base.settings import Settings
from likeness.core.base.text import one_line
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault, exact_fault
from likeness.core.facts.entailment import Claimed, supported
from likeness.core.facts.fact import Fact
from likeness.core.facts.model.session import Session
from likeness.core.language.anchoring import anchored
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, join
from likeness.core.privacy.gate import Gate

RESTATE = "Report what the writer of a message says, in the third person. Keep their words. Add nothing."
SIMPLIFY = "Restate the sentence in one short, plain sentence. Keep its names, numbers and key words. Add nothing."
FIRST_PRONOUN = re.compile(r"(?i)\b(?:(?P<subject>s?he)|his|^her)\b")


@dataclass(frozen=True)
class Restating:
    """`name` is whom "I" means, if anyone. `rules` are what the user has added to the wiki's schema."""

    fact: Fact
    name: Cleared
    rules: Cleared

    @property
    def prompt(self) -> Prompt:
        # Shown as "Ada: ...", a small model takes the label for the name that it was to start with.
        request = compose(
            'The writer is {name}. Rewrite the message as one sentence about {name}, with "{name}" in place of "I".',
            name=self.name,
        )
        quote = self.fact.citations[0]
        question = join("\n", filter(None, [self.rules, self.name and request])) or None
        instructions = RESTATE if self.name else SIMPLIFY
        return Prompt(instructions, quote.quote, (quote.message_id,), 30 + len(quote.quote) // 3, question=question)

    def restated(self, session: Session, gate: Gate, settings: Settings) -> Work[Fact | Fault | None]:
        """None if the call is still to make."""
        if (reply := session.say(self.prompt)) is None:
            return None
        text, quote = self._without_frame(reply), self.fact.citations[0]
        if fault := exact_fault(text, [quote.quote]):
            return fault
        try:
            [is_true] = yield from supported([Claimed(text, quote.quote, self.name)], settings)
        except ModelUnavailable as reason:  # No reply can be checked here, so no more are asked for.
            session.stopped, session.unread = reason, session.unread + 1
            return None
        if not is_true or self.name not in text:
            return Fault.UNSUPPORTED
        written = {"text": gate.clear(anchored(text, quote.timestamp)), "level": "L2", "author": session.model.name}
        return self.fact.model_copy(update=written | {"statements": ()})

    def _without_frame(self, reply: str) -> str:
        """Small models repeat the speaker's label, wrap their answer in quotation marks, or go on after it."""
        text = one_line(reply.strip().split("\n")[0]).removeprefix(f"{self.name}: ")
        text = text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text
        if self.name in text or FIRST_PRONOUN.search(self.fact.citations[0].quote):  # Then it may be someone else.
            return text
        return FIRST_PRONOUN.sub(lambda found: self.name if found["subject"] else f"{self.name}'s", text, count=1)
