"""Which words mean a person who is to be forgotten. Forgetting "The Boss" must not take every "the"."""

import re
from dataclasses import dataclass, field

from likeness.core.base.errors import BadInput
from likeness.core.facts.relations import ROLES
from likeness.core.graph.aliases import UsualNames, speaker_aliases
from likeness.core.graph.edits import load_corrections
from likeness.core.language.names import GIVEN_NAMES, NOT_NAMES, TITLES, name_key, nicknames
from likeness.core.language.terms import MASK, word_set
from likeness.core.language.words import WORD
from likeness.core.privacy.catalog import Catalog
from likeness.core.privacy.originals import originals

SHORTEST_NAME = 3
WORDS_AND_NAMES = word_set(
    """
    amber art bill bob buck chase chip chuck cliff crystal daisy dawn don drew earl eve faith frank gene grace grant
    guy hazel holly hunter iris ivy jack joy lily mark matt max miles nick olive pat pearl penny ray rich rob robin
    rose ruby sandy sky sue summer sunny violet wade april may june august will jan hope christian
    """
)
ABOUT_SOMEONE = r"(?:['’]s\b|[,!?]|\s*$|\s+(?:and|is|was|has|had|says|said|told|asked|called|came|wants|thinks)\b)"


@dataclass
class Person:
    """`names` go wherever they stand. `word_names` are words too, and go only where they read as a name.

    `spared` are the parts of the name that may be left, as ordinary words or as someone else's name.
    """

    speakers: list[str]
    names: set[str] = field(default_factory=set)
    word_names: set[str] = field(default_factory=set)
    spared: set[str] = field(default_factory=set)


def find_person(catalog: Catalog, name: str) -> Person:
    shown = dict(catalog.database.execute("SELECT min(seq), speaker FROM messages GROUP BY speaker"))
    written = {shown[seq]: message.speaker for seq, message in originals(catalog.dataset, catalog.database, shown)}
    aliases = speaker_aliases(catalog)
    usual = UsualNames(catalog).of
    names = {
        who: {who, raw, *_first_name(raw), *_first_name(MASK.sub("", usual(who))), *aliases.get(who, ())}
        for who, raw in written.items()
    }
    folded = {who: {known.casefold() for known in known_as} for who, known_as in names.items()}
    exact = [who for who, raw in written.items() if name.casefold() in {who.casefold(), raw.casefold()}]
    matches = exact or [who for who in written if name.casefold() in folded[who]]
    same = [*matches[:1], *(who for who in written if matches and who in aliases.get(matches[0], ()))]
    if not set(matches) <= set(same):
        raise BadInput(f"{name} could be {' or '.join(matches)}.", hint="Give the whole name.")
    if any(speaker.is_persona and speaker.name in same for speaker in catalog.speakers()):
        raise BadInput(f"{same[0]} is the persona.", hint="To forget everything, run `likeness delete`.")
    # The graph knows those who never speak, and may be ahead of its summary of those who do.
    wholes = [written[who] for who in same] or [name]
    known_as = {known for who in same for known in names[who]} | _names_in_the_graph(catalog, same[0] if same else name)
    others = {known for other, theirs in folded.items() if other not in same for known in theirs}
    own = (known for known in known_as if known.casefold() not in others and len(known) >= SHORTEST_NAME)
    return _sorted_out(catalog, wholes, [known for known in own if known[0].isalpha() and known not in wholes])


def as_a_name(word: str) -> re.Pattern[str]:
    """With a capital inside a sentence, or opening one that is about someone."""
    name = re.escape(word.capitalize())
    return re.compile(rf"(?:(?<=[^\s.!?…:\"“*>#-] )|(?<=@)){name}\b(?!['’]t\b)|\b{name}(?={ABOUT_SOMEONE})")


def _first_name(speaker: str) -> list[str]:
    """Past any title: the Bob of "Uncle Bob"."""
    lead_ins = (NOT_NAMES | TITLES | ROLES.keys()) - WORDS_AND_NAMES
    return [word for word in WORD.findall(speaker) if word.lower() not in lead_ins][:1]


def _names_in_the_graph(catalog: Catalog, name: str) -> set[str]:
    from likeness.core.graph.knowledge_graph import load_graph

    entity = load_graph(catalog).named(name)
    if not entity or entity.is_persona or not entity.is_named:
        return set()
    return {known for known in (entity.name, *entity.aliases) if known.casefold() != name.casefold()}


def _sorted_out(catalog: Catalog, wholes: list[str], short: list[str]) -> Person:
    """`wholes` are the names of one person as they write under them: several, if the user has merged speakers."""
    person = Person(wholes)
    sure = _sure_names(catalog, [*wholes, *short])
    for name in (*wholes, *short):
        if name.lower() in WORDS_AND_NAMES | NOT_NAMES:
            person.word_names.add(name)
        elif name in wholes or name_key(name) in sure or not _is_mostly_a_word(catalog, name):
            person.names.add(name)
    taken = {name.lower() for name in person.names}
    left = [name for name in short if name not in person.names | person.word_names]
    parts = {word for word in WORD.findall(" ".join([*wholes, *left])) if word.isalpha() and len(word) >= SHORTEST_NAME}
    person.spared = {
        word
        for word in parts
        if word.lower() not in taken and (word.lower() in WORDS_AND_NAMES or word.lower() not in NOT_NAMES | TITLES)
    }
    return person


def _sure_names(catalog: Catalog, names: list[str]) -> set[str]:
    """Names even in a chat that has no capitals: those that the user merged or gave, and the Immy of an Imogen."""
    given = (own for own in load_corrections(catalog.dataset) if own.action in ("merge", "rename"))
    fond = {short for name in names for short in nicknames(name) if not name_key(name).startswith(short)}
    return fond | {name_key(name) for own in given for name in (own.entity, own.name) if name}


def _is_mostly_a_word(catalog: Catalog, name: str) -> bool:
    """As the Plumber of "Plumber Joe" is: not a known given name, and more often written in lower case."""
    if name.lower() in GIVEN_NAMES or not name.isalpha():
        return False
    pattern = re.compile(rf"\b{name}\b", re.IGNORECASE)
    rows = catalog.database.execute("SELECT content FROM messages WHERE content LIKE ?", (f"%{name[1:]}%",))
    return sum(1 if word.islower() else -1 for (text,) in rows for word in pattern.findall(text)) > 0
