"""Score a persona on replies that it is not allowed to see, beside the bare model and any tuned ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from likeness.core.base.errors import BadInput
from likeness.core.base.progress import Progress, Work
from likeness.core.embedding.encoder import Encoder
from likeness.core.language.terms import length_in_words
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Call, Model, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.persona import scores
from likeness.core.persona.chat import LONGEST_MESSAGE, Asked, Chat
from likeness.core.persona.memory import Persona
from likeness.core.persona.prompts import plain_prompt
from likeness.core.persona.records import read_records
from likeness.core.persona.samples import Sample, spread
from likeness.core.persona.tuned import Probe, Tuned, shared_probes
from likeness.core.persona.withheld import Withheld
from likeness.core.privacy.cleared import Cleared
from likeness.core.privacy.gate import Gate

DEFAULT_LIMIT = 20
FEWEST_WORDS = 5
FEW_ITEMS = 30
ARMS = {
    "persona": "Model with the persona",
    "no_persona": "Model with no persona",
    "own_words": "Closest own words",
    "unrelated": "Unrelated own words",
}
TUNED = "tuned:"
"""With a version after it, the arm of that version's model."""


@dataclass(frozen=True)
class Scored:
    reply: str
    meaning: float
    grounding: float


@dataclass(frozen=True)
class Item:
    """`replies` has a key for each arm that was run."""

    question: str
    answer: str
    replies: dict[str, Scored]


@dataclass(frozen=True)
class Scores:
    meaning: float
    style: float
    grounding: float


@dataclass(frozen=True)
class Probed:
    """A question on a fact, with the reply of each tuned arm. Those that are `answered_by` said a keyword."""

    question: str
    keywords: list[str]
    replies: dict[str, str]
    answered_by: list[str]


@dataclass(frozen=True)
class Evaluation:
    """`held_out` counts the replies that were withheld, of which `items` were asked.

    `probes_answered` is a share of the `probes`, for each tuned arm.
    """

    model: str | None
    held_out: int
    scores: dict[str, Scores]
    items: list[Item]
    notes: list[str]
    probes: list[Probed] = field(default_factory=list)
    probes_answered: dict[str, float] = field(default_factory=dict)

    def table(self) -> list[tuple[str, ...]]:
        rows = [("", "Meaning", "Style", "Grounding", "Facts")]
        for arm, own in self.scores.items():
            facts = f"{self.probes_answered[arm]:.2f}" if arm in self.probes_answered else ""
            rows.append((arm_name(arm), f"{own.meaning:.2f}", f"{own.style:.2f}", f"{own.grounding:.2f}", facts))
        return [row if self.probes_answered else row[:-1] for row in rows]


@dataclass(frozen=True)
class Exam:
    """The questions with what was found for each, and the real answers. Setting one calls no model."""

    chat: Chat
    encoder: Encoder
    questions: list[tuple[Asked, Cleared]]
    held_out: int
    tuned: Sequence[Tuned] = ()

    def prompts(self, model: Model) -> Iterator[Prompt]:
        return (prompt for asked, _ in self.questions for prompt in self.arms(asked, model).values())

    def arms(self, asked: Asked, model: Model) -> dict[str, Prompt]:
        """At a boundary, code answers for the persona."""
        persona = {} if asked.boundary else {"persona": self.chat.prompt(asked, model)}
        return persona | {"no_persona": plain_prompt(asked.question, model)}


def arm_name(arm: str) -> str:
    return ARMS.get(arm) or f"Tuned on {arm.removeprefix(TUNED)}"


def read_test_set(path: Path) -> list[Sample]:
    if samples := list(read_records(path.expanduser(), Sample)):
        return samples
    raise BadInput(f"{path} is empty.", hint="Give it a JSON object with question and answer on each line.")


def set_exam(
    persona: Persona, model: Model | None, test_set: Sequence[Sample] | None = None, limit: int = DEFAULT_LIMIT
) -> Work[Exam]:
    if persona.encoder is None:
        raise BadInput("Scoring needs the embedding model, which cannot be loaded.", hint="Check the connection.")
    held = test_set or (yield from persona.latest_replies())
    if not held:
        raise BadInput("There are too few replies to hold any out.", hint="Import more, or give --test-set.")
    telling = held if test_set else [item for item in held if length_in_words(item.answer) >= FEWEST_WORDS]
    chosen, clear = spread(telling or held, limit), persona.gate.clear
    answers = [text for item in chosen for text in (item.answer, clear(item.answer))]
    chat = Chat(persona, model, Withheld(answers, (id_ for item in held for id_ in item.message_ids)))
    questions = []
    for done, item in enumerate(chosen):
        yield Progress("Looking up memories", done, len(chosen), "questions")
        questions.append((chat.look_up(clear(item.question)[-LONGEST_MESSAGE:]), clear(item.answer)))
    return Exam(chat, persona.encoder, questions, len(held))


def evaluate(exam: Exam) -> Work[Evaluation]:
    """If the budget runs out, the questions that both sides have answered are scored."""
    model, items, notes = exam.chat.model, [], list[str]()
    answers: list[dict[str, str]] = [{} for _ in exam.questions]
    if model:
        answers, notes = yield from _answers(exam, model)
    probes, gate = shared_probes([tuned.folder for tuned in exam.tuned]), exam.chat.persona.gate
    questions = [asked.question for asked, _ in exam.questions[: len(answers)]]
    questions += [gate.clear(probe.question) for probe in probes]
    by_tuned: dict[str, list[Cleared]] = {}
    for tuned in exam.tuned:  # One after another, since a server loads one model at a time.
        prompts = [tuned.prompt(gate, question) for question in questions]
        # What a model knows should not be left to chance.
        prompts[len(answers) :] = [replace(prompt, temperature=0) for prompt in prompts[len(answers) :]]
        by_tuned[TUNED + tuned.version] = yield from _tuned_answers(tuned, gate, prompts)
    for done, said in enumerate(answers):
        yield Progress("Scoring", done, len(answers), "questions")
        items.append(_item(exam, done, said, {arm: own[done] for arm, own in by_tuned.items()}))
    probed = [
        _probed(probe, questions[place], {arm: own[place] for arm, own in by_tuned.items()})
        for place, probe in enumerate(probes, len(answers))
    ]
    shares = {arm: round(fmean(arm in own.answered_by for own in probed), 3) for arm in by_tuned if probed}
    table = {arm: _summed(items, arm) for arm in items[0].replies}
    notes += _remarks(items, model, list(by_tuned))
    return Evaluation(model.name if model else None, exam.held_out, table, items, notes, probed, shares)


def _tuned_answers(tuned: Tuned, gate: Gate, prompts: Sequence[Prompt]) -> Work[list[Cleared]]:
    replies: list[Cleared] = []
    with tuned.model.calls() as calls:
        for call in calls.ahead(calls.say(prompt, partial=True) for prompt in prompts):
            step = Progress(f"Asking the model of {tuned.version}", len(replies), len(prompts), "questions")
            replies.append(gate.clear((yield from _said(call, step))))
    return replies


def _probed(probe: Probe, question: str, replies: dict[str, str]) -> Probed:
    return Probed(question, probe.keywords, replies, [arm for arm in replies if probe.is_answered_by(replies[arm])])


def _answers(exam: Exam, model: Model) -> Work[tuple[list[dict[str, str]], list[str]]]:
    """The model's replies to each question by arm, and a note if it did not get through them."""
    answers: list[dict[str, str]] = []
    waiting = None
    with model.calls() as calls:
        started = (
            {arm: calls.say(prompt, partial=True) for arm, prompt in exam.arms(asked, model).items()}
            for asked, _ in exam.questions
        )
        for done, arms in enumerate(calls.ahead(started)):
            step, said = Progress("Answering", done, len(exam.questions), "questions"), {}
            try:
                for arm, call in arms.items():
                    said[arm] = yield from _said(call, step)
            except AwaitingAnswer as error:
                waiting = error
            except BudgetSpent as spent:
                if not (answers or waiting):
                    raise
                if not waiting:
                    return answers, [spent.message]
            answers.append(said)
    if waiting:
        raise waiting
    return answers, []


def _item(exam: Exam, number: int, said: dict[str, str], by_tuned: dict[str, str]) -> Item:
    chat, (asked, real) = exam.chat, exam.questions[number]
    replies = by_tuned | ({"persona": chat.unaided(asked).text} if said else {}) | said
    replies["own_words"] = chat.unaided(asked).text
    if (count := len(exam.questions)) > 1:
        other, _ = exam.questions[(number + count // 2) % count]
        replies["unrelated"] = chat.unaided(replace(other, boundary=None)).text
    evidence = [real, *(memory.text for memory in asked.memories)]
    scored = {}
    for arm, text in replies.items():
        reply = chat.persona.gate.clear(text)
        meaning, grounding = (
            scores.meaning(exam.encoder, reply, real),
            scores.grounding(reply, asked.question, evidence),
        )
        scored[arm] = Scored(reply, round(meaning, 3), round(grounding, 3))
    return Item(asked.question, real, scored)


def _said(call: Call[str], step: Progress) -> Work[str]:
    """A reply that is cut off is scored as far as it goes, and a missing one scores nothing."""
    try:
        return (yield from call.wait(step))
    except AwaitingAnswer:
        raise
    except UnusableReply:
        return ""


def _summed(items: Sequence[Item], arm: str) -> Scores:
    replies = [item.replies[arm] for item in items]
    return Scores(
        meaning=round(fmean(scored.meaning for scored in replies), 3),
        style=round(scores.style([scored.reply for scored in replies], [item.answer for item in items]), 3),
        grounding=round(fmean(scored.grounding for scored in replies), 3),
    )


def _remarks(items: Sequence[Item], model: Model | None, tuned: Sequence[str]) -> list[str]:
    changes = [("The persona", "no_persona", "persona")] if model else []
    changes += [(f"Going from {old} to {new}".replace(TUNED, ""), old, new) for old, new in pairwise(tuned)]
    remarks = []
    for what, before, after in changes:
        gains = [item.replies[after].meaning - item.replies[before].meaning for item in items]
        if (error := scores.standard_error(gains)) is not None:
            remarks.append(f"{what} changes meaning by {fmean(gains):+.2f}, with a standard error of {error:.2f}.")
    if not (model or tuned):
        remarks.append("No model is set, so this scores the person's closest words, beside unrelated words of theirs.")
    elif missing := sum(not scored.reply for item in items for scored in item.replies.values()):
        remarks.append(f"{missing:,} of the model's replies were unusable, and score 0.")
    return remarks + ["With so few questions, small differences are noise."] * (len(items) < FEW_ITEMS)
