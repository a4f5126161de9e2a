"""Distil the wiki's claims into pairs: by a model where one is set and its reply passes, else by rule."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from likeness.core.base.progress import Progress, Work
from likeness.core.base.text import one_line
from likeness.core.export.knowledge import Fact, Knowledge
from likeness.core.export.pairs import PERSON, RULE, Pair, pair_id
from likeness.core.export.rewriting import Rewriter
from likeness.core.export.wording.answers import with_lead_in
from likeness.core.export.wording.asked import real_question
from likeness.core.export.wording.questions import Asker
from likeness.core.language.words import words
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.cleared import ClearedMessage, compose, join

MESSAGES_PER_STEP = 20_000
VOICE_TOPIC = "Voice"


class Distiller:
    """`dropped` counts what gave no pair, by reason."""

    def __init__(self, catalog: Catalog, knowledge: Knowledge) -> None:
        self.dropped: Counter[str] = Counter()
        self._catalog = catalog
        self._knowledge = knowledge
        self._asker = Asker((fact.said for fact in knowledge.facts), knowledge.listeners)
        self._own_names = {name[:n] for name in words(catalog.persona_name) for n in range(2, len(name) + 1)}
        self._facts = knowledge.facts

    def pairs(self, rewriter: Rewriter | None = None) -> Work[list[Pair]]:
        pairs = list(self._voice())
        for done, fact in enumerate(self._facts):
            if rewriter or done % 100 == 0:
                yield Progress("Distilling the wiki", done, len(self._facts), "claims")
            made = (self._by_model(rewriter, fact) if rewriter else []) or self._by_rule(fact)
            self.dropped["claim with no fitting question"] += not made
            pairs += made
        return (yield from self._apart_from_messages(pairs))

    def _by_model(self, rewriter: Rewriter, fact: Fact) -> list[Pair]:
        name, proposed = rewriter.model.name, enumerate(rewriter.pairs(fact))
        pairs = [self._pair(fact, question, answer, name, number) for number, (question, answer) in proposed]
        return [pair for pair in pairs if self._asker.claim(pair.question)]

    def _by_rule(self, fact: Fact) -> list[Pair]:
        if not fact.stands_alone:
            return []
        prompt = self._prompt_before(fact)
        asked = real_question(prompt.content, fact.messages[0].content, fact.quote, self._own_names) if prompt else None
        if asked and fact.setting.is_dated and fact.setting.month:
            asked = f"It's {fact.setting.month}. {asked}"
        offered = chain(filter(None, [fact.question, asked]), self._asker.questions(fact.said, fact.setting))
        if not (question := self._asker.first_free(offered, fact.said)):
            return []
        pair = self._pair(fact, question, fact.said, RULE)
        if prompt and question == asked:
            pair = replace(pair, question_by=PERSON, message_ids=(prompt.id, *pair.message_ids))
        return [pair]

    def _prompt_before(self, fact: Fact) -> ClearedMessage | None:
        if not fact.quote or len(fact.messages) != 1 or fact.messages[0].is_document:
            return None
        before, message = self._catalog.around(fact.messages[0], before=1, after=0)[0], fact.messages[0]
        return before if not before.is_persona and before.when[:10] == message.when[:10] else None

    def _pair(self, fact: Fact, question: str, answer: str, asked_by: str, number: int = 0) -> Pair:
        clear = self._catalog.gate.clear
        is_verbatim = any(answer[1:-1] in one_line(message.content) for message in fact.messages)
        return Pair(
            id=pair_id(
                self._catalog.dataset, "fact", *fact.message_ids[:1], fact.quote or fact.claim.text, str(number)
            ),
            kind="fact",
            question=clear(question),
            answer=clear(answer),
            topic=fact.topic,
            time=fact.time,
            question_by=asked_by,
            answer_by=PERSON if is_verbatim else asked_by if answer != fact.said else _reworded_by(fact),
            message_ids=fact.message_ids,
            claim_ids=(fact.claim.id,),
        )

    def _voice(self) -> Iterator[Pair]:
        asked = {
            "How would you describe the way you write?": ("length", "formality", "humour"),
            "Do you have any habits when you type?": ("punctuation", "emoji", "capitalisation"),
        }
        for question, aspects in asked.items():
            if traits := [trait for trait in self._knowledge.traits if trait.aspect in aspects][:4]:
                yield Pair(
                    id=pair_id(self._catalog.dataset, "voice", question),
                    kind="fact",
                    question=compose(question),
                    answer=join(" ", (trait.first_person for trait in traits)),
                    topic=VOICE_TOPIC,
                    answer_by=RULE,
                    message_ids=tuple(dict.fromkeys(trait.example.message.id for trait in traits)),
                )

    def _apart_from_messages(self, pairs: list[Pair]) -> Work[list[Pair]]:
        """No answer is a copy of a whole message, which `raw/` or the dialogue holds already."""
        answers, repeated = {_bare(pair.answer) for pair in pairs}, set()
        total = self._catalog.count()
        for done, message in enumerate(self._catalog.messages() if pairs else ()):
            if done % MESSAGES_PER_STEP == 0:
                yield Progress("Looking for repeats", done, total)
            if (text := _bare(message.content)) in answers:
                repeated.add(text)
        return [self._led_in(pair) if _bare(pair.answer) in repeated else pair for pair in pairs]

    def _led_in(self, pair: Pair) -> Pair:
        return replace(pair, answer=self._catalog.gate.clear(with_lead_in(pair.answer, pair.question)), answer_by=RULE)


def _reworded_by(fact: Fact) -> str:
    return RULE if fact.quote else fact.claim.author


def _bare(text: str) -> str:
    return text.strip().rstrip(".").lower()
