"""The words that an export adds to the persona's own, in their language. Where there are none, it adds nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from likeness.core.language.languages import Language


@dataclass(frozen=True)
class Phrasebook:
    """The defaults suit any language. `put_so` leads to a line that cannot be put in the first person."""

    you_are: str = "{name}"
    instruction: str = ""
    i_am: str = "{name}."
    headings: Mapping[str, str] = field(default_factory=dict)
    ask_name: tuple[str, ...] = ()
    give_name: str = ""
    ask_about_self: tuple[str, ...] = ()
    ask_about: tuple[str, ...] = ()
    ask_by_title: str = "{title}"
    put_so: str = "{line}"
    lead_in: str = "…"


PHRASEBOOKS: dict[Language, Phrasebook] = {
    "en": Phrasebook(
        you_are="You are {name}.",
        instruction="Answer as yourself, in your own voice. This is how you describe yourself:",
        i_am="I am {name}.",
        headings={title: title for title in ("Identity", "Voice", "Values", "Thinking", "Life")},
        ask_name=("What's your name?",),
        give_name="I'm {name}.",
        ask_about_self=("How would you introduce yourself?",),
        ask_about=("Tell me about {name}.", "What can you tell me about {name}?"),
        ask_by_title="Write something with the title “{title}”.",
        put_so="You could put it like this: “{line}”",
        lead_in="Hm.",
    ),
    "de": Phrasebook(
        you_are="Du bist {name}.",
        instruction="Antworte als du selbst, in deinen eigenen Worten. So beschreibst du dich:",
        i_am="Ich bin {name}.",
        headings={"Identity": "Person", "Voice": "Stil", "Values": "Werte", "Thinking": "Denken", "Life": "Leben"},
        ask_name=("Wie heißt du?",),
        give_name="Ich bin {name}.",
        ask_about_self=("Wie würdest du dich vorstellen?",),
        ask_about=("Erzähl mal von {name}.",),
        ask_by_title="Schreib etwas mit dem Titel „{title}“.",
        put_so="Man könnte es so sagen: „{line}“",
        lead_in="Hm.",
    ),
    "other": Phrasebook(),
}
