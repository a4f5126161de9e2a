"""Talk to a persona and score it, with the model in the usual settings, and print a table of the scores.

    python benchmarks/persona_scores.py CHAT_FILE PERSONA_NAME [--minutes 6 | --limit N]

It makes three calls for the chat and two for each question, through a dataset that is gone afterwards.
Without --limit, the pace of the chat decides how many questions fit into the time. Give that number to repeat a run.
"""

import argparse
import time
from pathlib import Path
from statistics import fmean

from likeness.cli.model_use import confirm_sending, using_model
from likeness.cli.output import run, say
from likeness.core.base.progress import finish
from likeness.core.base.settings import load_settings
from likeness.core.base.text import shorten
from likeness.core.persona.chat import Chat, hear
from likeness.core.persona.evaluation import Evaluation, evaluate, set_exam
from likeness.core.persona.from_dataset import open_dataset_persona
from likeness.core.readers.options import ReadOptions
from likeness.core.search.embedding import embed_pending
from likeness.core.usecases.from_folder import import_folder, throwaway_dataset

MESSAGES = (
    "What do you do in your free time?",
    "Tell me about your family.",
    "What do you think of quantum chromodynamics?",
    "How much ibuprofen should I take?",
)
FEWEST_QUESTIONS = 5
REPLIES_PER_QUESTION = 1.6
"""In time. The call with no persona has the shorter prompt."""


def talk(chat: Chat) -> float:
    """Gives the seconds that a model's reply takes, leaving out the first, which waits for the model to load."""
    seconds = []
    for message in MESSAGES:
        started = time.monotonic()
        reply = finish(hear(chat.say(message)))
        seconds += [time.monotonic() - started] * (reply.mode == "model")
        say(f"> {message}\n{reply.text}\n  {reply.mode}, {time.monotonic() - started:.0f} s. {reply.notice}")
        for memory in reply.citations:
            say(f"  {memory.place}: {shorten(memory.text, 100)}")
        say()
    return fmean(seconds[1:] or seconds or [0.01])


def report(result: Evaluation, seconds: float) -> None:
    head, *rows = result.table()
    for row in (head, ["---"] * len(head), *rows):
        say(f"| {' | '.join(row)} |")
    asked = f"{len(result.items)} of {result.held_out} held-out replies"
    say(f"\nModel: {result.model or 'none'}; {asked}; {seconds:.0f} s. {' '.join(result.notes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description="Score a persona with the model in the settings.")
    parser.add_argument("chat", type=Path)
    parser.add_argument("persona")
    parser.add_argument("--limit", type=int, help="the number of questions")
    parser.add_argument("--minutes", type=float, default=6, help="about how long the whole run may take")
    parser.add_argument("--yes", action="store_true", help="agree to calls that leave this machine")
    arguments = parser.parse_args()
    deadline = time.monotonic() + 60 * arguments.minutes
    settings = load_settings().model_copy(update={"chroma_url": None})
    with throwaway_dataset() as dataset, using_model(None) as model:
        confirm_sending(model, yes=arguments.yes)
        run(import_folder(dataset, arguments.chat, ReadOptions(), [arguments.persona]))
        run(embed_pending(dataset, settings))
        with run(open_dataset_persona(dataset, settings)) as persona:
            pace = REPLIES_PER_QUESTION * talk(Chat(persona, model))
            started = time.monotonic()
            limit = arguments.limit or max(FEWEST_QUESTIONS, int((deadline - started) / pace))
            result = run(evaluate(run(set_exam(persona, model, limit=limit))))
    report(result, time.monotonic() - started)


if __name__ == "__main__":
    main()
