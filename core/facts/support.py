"""Whether sources bear out sentences written outside the reading: answers, chat replies and agents' proposals."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from likeness.core.base.progress import Progress, Work
from likeness.core.base.settings import Settings
from likeness.core.facts.entailment import Claimed, Support, support_for
from likeness.core.facts.passages import flat
from likeness.core.llm.model import AwaitingAnswer, BudgetSpent, Model, UnusableReply
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, join

JUDGE = """\
You check claims against the evidence that each names, by meaning and not by shared words, in any language. A claim is \
supported if someone who read that evidence would believe all of it. It is not if the evidence denies it, only asks, \
wishes, plans or supposes it, is joking, tells it of someone else, or says less than the claim does. A claim marked as \
an inference need only be a fair conclusion. List the numbers of the supported claims."""


class Judged(BaseModel):
    supported: list[int]


@dataclass(frozen=True)
class Case:
    """`evidence` is as a language model reads it: each piece with its speaker."""

    claim: Cleared
    evidence: Sequence[Cleared]
    message_ids: Sequence[str] = ()
    is_inference: bool = False


def judge_prompt(cases: Sequence[Case]) -> Prompt:
    numbers = {piece: n for n, piece in enumerate(dict.fromkeys(p for case in cases for p in case.evidence), 1)}
    rows = [compose("E{n} {piece}", n=n, piece=flat(piece)) for piece, n in numbers.items()]
    for n, case in enumerate(cases, 1):
        rests = [compose("E{n}", n=numbers[piece]) for piece in case.evidence]
        rests += [compose("an inference")] * case.is_inference
        rows.append(compose("Claim {n} ({rests}): {claim}", n=n, rests=join(", ", rests), claim=flat(case.claim)))
    ids = tuple(dict.fromkeys(id_ for case in cases for id_ in case.message_ids))
    return Prompt(JUDGE, join("\n", rows), ids, 60 + 4 * len(cases))


def judged(cases: Sequence[Case], model: Model | None) -> Work[list[bool] | None]:
    """In one call. None if there is no strong model, or no usable reply from it."""
    if not cases:
        return []
    if model is None or model.is_small or not model.fits(prompt := judge_prompt(cases)):
        return None
    yield Progress("Checking against the sources")
    try:
        reply = model.ask(prompt, Judged)
    except AwaitingAnswer:
        raise
    except (UnusableReply, BudgetSpent):
        return None
    return [number in reply.supported for number in range(1, len(cases) + 1)]


def entailed(groups: Sequence[Sequence[Claimed]], settings: Settings) -> Work[list[list[Support]]]:
    """For several claims, each set against several sources. Raises the encoder's `ModelUnavailable`."""
    found = iter((yield from support_for([claimed for group in groups for claimed in group], settings)))
    return [[next(found) for _ in group] for group in groups]
