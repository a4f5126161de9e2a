"""Which memories bear out a model's reply in a chat, and what the user is told about the rest of it."""

from collections.abc import Sequence

from likeness.core.base.progress import Work
from likeness.core.embedding.models import ModelUnavailable
from likeness.core.facts.check import Fault, strict_fault
from likeness.core.facts.entailment import Claimed, Support
from likeness.core.facts.support import Case, entailed, judged
from likeness.core.language.sentences import sentences
from likeness.core.language.terms import terms
from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt
from likeness.core.persona.memory import Memory, Persona
from likeness.core.privacy.cleared import Cleared, compose

EXTRAPOLATED = "This is the model's guess: nothing that {name} wrote was found to support it."
PARTLY = "Part of this is the model's guess: nothing that {name} wrote was found to support that part."
INVENTED = "Part of this is the model's guess: it has a name, number or date that the sources lack."
UNCHECKED = "Take this as the model's guess, since it cannot be checked."
FOREIGN = "Take this as the model's guess, since only a strong model can check a reply that is not in English."
NOTES_TRIED = 2
LEAST_TERMS = 2
"""A sentence with fewer, such as "I don't remember", needs no source."""


def grounded(
    reply: str, persona: Persona, memories: Sequence[Memory], prompt: Prompt, model: Model
) -> Work[tuple[tuple[Memory, ...], str]]:
    """The memories to cite, and a notice unless all of the reply is borne out."""
    name, said = persona.character.name, [persona.gate.clear(sentence) for sentence in sentences(reply)]
    claims = [sentence for sentence in said if terms(sentence) and not sentence.endswith(("?", "？"))]
    about = [statement.text for section in persona.character.sections.values() for statement in section]
    notes = [
        note for note in (*about, *(persona.gate.clear(s.answer) for s in persona.samples)) if note in prompt.material
    ]
    recalled = list(dict.fromkeys(text for memory in memories for text in (memory.text, memory.fact) if text))
    sources = {claim: [*recalled, *_nearest(claim, notes)] for claim in claims}
    try:
        backing = yield from _backing(sources, name, prompt, model)
    except ModelUnavailable as error:
        return (), f"{UNCHECKED} {error.message}"
    cited = tuple(
        memory for memory in memories if any({memory.text, memory.fact} & set(own or ()) for own in backing.values())
    )
    shown = [name, prompt.material, prompt.question or name, *(turn.text for turn in prompt.turns)]
    shown += [memory.text for memory in memories]  # A tuned model knows them without being shown.
    if {strict_fault(sentence, shown) for sentence in said} - {None, Fault.EMPTY, Fault.TOO_LONG}:
        return cited, INVENTED
    lacking = [own for claim, own in backing.items() if not own and len(terms(claim)) >= LEAST_TERMS]
    if not lacking:
        return cited, ""
    return cited, FOREIGN if None in lacking else compose(PARTLY if any(backing.values()) else EXTRAPOLATED, name=name)


def _backing(
    sources: dict[Cleared, list[Cleared]], name: Cleared, prompt: Prompt, model: Model
) -> Work[dict[Cleared, list[Cleared] | None]]:
    """The sources that bear out each claim; None where nothing could judge it."""
    # Reply and source are both in the first person, unless the source names the persona.
    groups = [
        [Claimed(claim, text, name if name.partition(" ")[0] in text else "") for text in own]
        for claim, own in sources.items()
    ]
    backing: dict[Cleared, list[Cleared] | None] = {}
    foreign: list[Case] = []
    for (claim, own), supports in zip(sources.items(), (yield from entailed(groups, model.settings)), strict=True):
        backing[claim] = [text for text, support in zip(own, supports, strict=True) if support is Support.FOLLOWS]
        if not backing[claim] and 2 * supports.count(Support.NOT_ENGLISH) > len(supports):
            foreign += [Case(claim, [text], prompt.message_ids) for text in own]
    if (verdicts := (yield from judged(foreign, model))) is None:
        return backing | dict.fromkeys(case.claim for case in foreign)
    for case, is_true in zip(foreign, verdicts, strict=True):
        backing[case.claim] = [*(backing[case.claim] or ()), *(case.evidence if is_true else ())]
    return backing


def _nearest(claim: str, notes: Sequence[Cleared]) -> list[Cleared]:
    """Shared words only choose which notes are judged."""
    wanted = terms(claim)
    return sorted(notes, key=lambda note: -len(wanted & terms(note)))[:NOTES_TRIED]
