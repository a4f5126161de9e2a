"""What a model is told before it replies. Whatever is quoted from messages stays inside the fence, as data."""

from collections.abc import Sequence
from dataclasses import replace

from likeness.core.llm.model import Model
from likeness.core.llm.prompt import Prompt, Turn
from likeness.core.persona.character import IDENTITY, VALUES, VOICE, Character, Statement, bullets
from likeness.core.persona.memory import Memory
from likeness.core.privacy.cleared import Cleared, compose, excerpt, join

BRIEF = """\
You are {name}, chatting with a friend. Answer in the first person, as {name}, in one to three sentences. Use the \
facts in your notes and invent none. If the notes do not say, answer that you do not remember. Your style: {voice}"""
FULL = """\
{character}
Each message comes with notes: what you have said about yourself, samples of your replies, and things that you wrote \
which may bear on it. Take your facts from the notes and your manner from the samples. Tell as past what is past, and \
take no joke or other person's life for your own. Where the notes do not say, say that you do not know, or that you \
are guessing. Reply at the length you usually do, in plain text, and do not mention the notes."""
PLAIN = "You are chatting with a friend. Answer in the first person, in one to three sentences."
"""For the same model with no persona. It asks for a chat reply too, or the persona would win on length alone."""
TEMPERATURE = 0.3
USUAL_REPLY_TOKENS = 50
BRIEF_TRAITS, BRIEF_FACTS, SAMPLES_SHOWN = 4, 3, 5


def reply_tokens(model: Model) -> int:
    return 90 if model.is_small else 500


def recall_size(model: Model | None) -> tuple[int, int]:
    """How many memories, and of how many characters each."""
    return (6, 700) if model and not model.is_small else (3, 320)


def plain_prompt(question: Cleared, model: Model) -> Prompt:
    return Prompt(PLAIN, compose(""), (), reply_tokens(model), (), question, TEMPERATURE, USUAL_REPLY_TOKENS)


def persona_prompt(
    character: Character,
    samples: Sequence[Statement],
    memories: Sequence[Memory],
    turns: Sequence[Turn],
    question: Cleared,
    model: Model,
) -> Prompt:
    """A small model gets little, and no samples, which it would copy. What does not fit goes, old turns first."""
    about = [*character.sections.get(IDENTITY, ()), *character.sections.get(VALUES, ())]
    if model.is_small:
        voice = join(" ", (said.text for said in character.sections.get(VOICE, ())[:BRIEF_TRAITS]))
        instructions = compose(BRIEF, name=character.name, voice=voice)
        about, samples, turns = about[1 : 1 + BRIEF_FACTS], (), turns[-4:]
    else:
        rest = {title: said for title, said in character.sections.items() if title not in (IDENTITY, VALUES)}
        instructions = compose(FULL, character=replace(character, sections=rest).text())
    notes = {
        compose("About you"): about,
        compose("Samples of your replies"): list(samples[:SAMPLES_SHOWN]),
        compose("You wrote"): [Statement(_note(memory, model), memory.message_ids) for memory in memories],
    }
    while True:
        material = join("\n", (join(":\n", (title, bullets(said))) for title, said in notes.items() if said))
        ids = tuple(dict.fromkeys(id_ for section in notes.values() for said in section for id_ in said.message_ids))
        prompt = Prompt(
            instructions, material, ids, reply_tokens(model), tuple(turns), question, TEMPERATURE, USUAL_REPLY_TOKENS
        )
        if model.fits(prompt) or not (turns or material):
            return prompt
        if turns:
            turns = turns[2:]
        else:
            next(said for said in notes.values() if said).pop()


def _note(memory: Memory, model: Model) -> Cleared:
    note = memory.text
    if memory.fact and memory.fact != memory.text:
        note = compose("{fact}: {text}", fact=excerpt(memory.fact, 0, len(memory.fact.rstrip("."))), text=note)
    if remarks := [*memory.notes, *[compose("this is in the past")] * memory.is_over]:
        note = compose("{note} ({remarks})", note=note, remarks=join("; ", remarks))
    if model.is_small:
        return note
    note = compose("({date}) {text}", date=memory.date, text=note) if memory.date else note
    return compose("{note} (replying to someone else's: {cue})", note=note, cue=memory.cue) if memory.cue else note
