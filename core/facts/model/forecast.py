"""What a reading is likely to take. A call that depends on a reply has a stand-in of about its size.

The sizes are fitted to a strong model's readings of three chats.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from likeness.core.facts.model.checking import CHECK, MOST_A_CALL, Checked, longest_verdicts
from likeness.core.facts.model.consolidating import CONSOLIDATE, WRITE, Consolidated, Editor, Portrait, longest_edits
from likeness.core.facts.model.drafting import Reading
from likeness.core.facts.model.known import room_for_known
from likeness.core.facts.model.planning import Planned
from likeness.core.facts.model.stretches import numbered
from likeness.core.llm.model import Estimate, Model
from likeness.core.llm.prompt import Prompt
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join

FIRST_FACTS, LATER_FACTS = 6.5, 3.0
"""A strong model's facts, by the root of a stretch's promise: people repeat themselves, and what is known stays out."""
FACTS_A_PROMISE = 2.5
"""The most, which holds for a few messages."""
REPLY, REPLY_A_FACT = 30, 95
"""Tokens, like all sizes here. A fact's share takes in the disclosures and the other speakers' facts."""
ROW, CLAIM, VERDICT = 26, 42, 3
LINES_SHOWN_A_FACT, FACTS_A_CLAIM = 6.5, 1.7
MERGED_SHARE, MERGED = 0.06, 75
SENTENCES_A_FACT, FEWEST_SENTENCES, MOST_SENTENCES, SENTENCE = 0.1, 4, 47, 50
PUBLIC_SHARE = 0.7
"""Of the facts: those that are the persona's and not private, and so go into the portrait."""
FILLER_TOKENS = 33
FILLER = "{n} (told 2024-03-14) Sam has worked as a nurse at the clinic by the harbour since the spring of 2021."


def likely_facts(planned: Planned, *, is_first: bool = False) -> float:
    return min(
        FACTS_A_PROMISE * planned.promise, (FIRST_FACTS if is_first else LATER_FACTS) * math.sqrt(planned.promise)
    )


def reading_calls(reading: Reading, facts: float, *, known: float = 0) -> list[Prompt]:
    """For a stretch with about so many `facts`. `known` more will have been found by the time that it is read."""
    stretch, context, prompt = reading.stretch, reading.session.context_tokens, reading.prompt
    listed = min(room_for_known(context), ROW * (len(reading.known) + known)) if stretch.passages[1:] else 0
    if known and (more := _filler(listed - ROW * len(reading.known))):
        prompt = _fitted(replace(prompt, material=join("\n", [more, prompt.material])), context)
    read = replace(prompt, expected_tokens=round(REPLY + REPLY_A_FACT * facts))
    lines, claims = join("\n", numbered(stretch.passages)), max(1, round(facts))
    share = 1 - math.exp(-LINES_SHOWN_A_FACT * claims / len(stretch.passages))
    material = join("\n", [_filler(listed + CLAIM * claims), excerpt(lines, 0, round(share * len(lines)))])
    return [read, _fitted(_check(material, claims, reading.request), context)]


def editing_calls(editor: Editor, facts: int, groups: int) -> list[Prompt]:
    """Those that compare so many `groups` of the `facts`, and then those that write the portrait and check it all."""
    size = min(facts, editor.room)
    merged = MERGED_SHARE * min(size, facts / max(groups, 1))
    public = min(PUBLIC_SHARE * facts, editor.room)
    sentences = round(min(MOST_SENTENCES, FEWEST_SENTENCES + SENTENCES_A_FACT * public))
    call = Prompt(CONSOLIDATE, _filler(ROW * size), max_tokens=longest_edits(size), question=editor.request)
    prompts = [replace(call, schema=Consolidated, expected_tokens=round(REPLY + MERGED * merged))] * groups
    write = replace(call, instructions=WRITE, material=_filler(ROW * public), schema=Portrait)
    prompts.append(replace(write, expected_tokens=REPLY + SENTENCE * sentences))
    claims = round(sentences + merged * groups)
    checks = -(-claims // MOST_A_CALL)
    material = _filler((CLAIM * claims + ROW * min(facts, FACTS_A_CLAIM * claims)) / checks)
    prompts += [_check(material, claims // checks, editor.request)] * checks
    numbered_calls = (replace(one, instructions=f"{one.instructions}{n}") for n, one in enumerate(prompts))
    return [_fitted(one, editor.session.context_tokens) for one in numbered_calls]  # Like prompts would count as one.


def summed(model: Model, parts: Sequence[Estimate]) -> Estimate:
    """A part that is there several times counts as often. Each is of use only once all its calls are made."""
    first = next((part for part in parts if part.calls), model.estimate([]))
    # At its last call the others are paid for, and that call's reply could be the longest.
    last_cost = (first.most_cost or 0.0) - first.first_cost + (first.cost or 0.0) if first.calls > 1 else 0.0
    calls = sum(part.calls for part in parts)
    read, written = sum(part.input_tokens for part in parts), sum(part.output_tokens for part in parts)
    is_priced, is_timed = all(part.cost is not None for part in parts), any(part.seconds for part in parts)
    return replace(
        model.estimate([]),
        calls=calls,
        cached=sum(part.cached for part in parts),
        input_tokens=read,
        output_tokens=written,
        cost=sum(part.cost or 0.0 for part in parts) if is_priced else None,
        most_cost=sum(part.most_cost or 0.0 for part in parts) if is_priced else None,
        seconds=model.pace.seconds(read, written, calls) / min(calls, model.parallel_calls) if is_timed else None,
        sample=next((part.sample for part in parts if part.sample), ""),
        first_cost=first.first_cost,
        least_calls=first.calls,
        least_cost=max(first.first_cost, last_cost),
    )


def _check(material: Cleared, claims: int, request: Cleared) -> Prompt:
    longest, likely = longest_verdicts(claims), REPLY + VERDICT * claims
    return Prompt(CHECK, material, max_tokens=longest, question=request, expected_tokens=likely, schema=Checked)


def _fitted(prompt: Prompt, context: int) -> Prompt:
    return replace(prompt, max_tokens=max(1, min(prompt.max_tokens, context - prompt.tokens)))


def _filler(tokens: float) -> Cleared:
    return join("\n", (compose(FILLER, n=n) for n in range(round(tokens / FILLER_TOKENS))))
