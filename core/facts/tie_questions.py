"""What a friend would ask about one of the persona's relations, and how the persona would answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from likeness.core.facts.relations import ROLES, TYPES
from likeness.core.language.en.first_person import in_first_person
from likeness.core.language.languages import Language

Exchanges = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class OwnTie:
    """A relation of the persona to `name`, which has the `role` in their life. Someone with no name has none here.

    It `is_only` if nobody else has that role.
    """

    type: str
    role: str
    name: str
    is_over: bool = False
    is_only: bool = True


@dataclass(frozen=True)
class TieWords:
    """By type of relation: `now` and `past` for places and organisations, and `groups` for "Do you have any …?"."""

    now: Mapping[str, Exchanges]
    past: Mapping[str, Exchanges]
    groups: Mapping[str, str]


VAGUE_ROLES = frozenset({"sibling", "child", "pet", "partner", "spouse"})
ONE_OF_MANY = frozenset({"friend", "colleague", "neighbour", "relative", "classmate", "acquaintance", "client"})
"""Nobody asks what "your friend" is called."""

ENGLISH = TieWords(
    now={
        "lives_in": (("Where are you living these days?", "I'm living in {name}."),),
        "comes_from": (("Where do you come from?", "I'm from {name}."),),
        "works_at": (("Are you still at {name}?", "Yes, I work at {name}."),),
        "studied_at": (("Are you a student?", "Yes, I study at {name}."),),
        "member_of": (("Are you in any clubs or groups?", "Yes, I'm in {name}."),),
        "visited": (("Have you ever been to {name}?", "Yes, I've been to {name}."),),
    },
    past={
        "lives_in": (("Do you still live in {name}?", "No, I don't live in {name} any more."),),
        "works_at": (("Are you still at {name}?", "No, I don't work at {name} any more."),),
        "member_of": (("Are you still in {name}?", "No, I'm not in {name} any more."),),
    },
    groups={
        "sibling_of": "Do you have any siblings?",
        "parent_of": "Do you have kids?",
        "pet_of": "Do you have any pets?",
        "spouse_of": "Are you married?",
        "partner_of": "Are you seeing anyone?",
        "lives_with": "Do you live with anyone?",
    },
)
GERMAN = TieWords(
    now={
        "lives_in": (("Wo wohnst du?", "Ich wohne in {name}."), ("Wo lebst du jetzt?", "Ich lebe in {name}.")),
        "born_in": (("Wo bist du geboren?", "Ich bin in {name} geboren."),),
        "comes_from": (("Woher kommst du?", "Ich komme aus {name}."), ("Wo kommst du her?", "Aus {name}.")),
        "works_at": (("Wo arbeitest du?", "Ich arbeite bei {name}."),),
        "studied_at": (("Wo studierst du?", "Ich studiere an der {name}."),),
        "member_of": (("Bist du in einem Verein?", "Ja, ich bin bei {name}."),),
        "founded": (("Hast du mal was gegründet?", "Ja, ich habe {name} gegründet."),),
        "visited": (("Warst du schon mal in {name}?", "Ja, ich war schon in {name}."),),
    },
    past={
        "lives_in": (
            ("Wo hast du früher gewohnt?", "Ich habe früher in {name} gewohnt."),
            ("Wohnst du noch in {name}?", "Nein, ich wohne nicht mehr in {name}."),
        ),
        "works_at": (
            ("Wo hast du früher gearbeitet?", "Ich habe früher bei {name} gearbeitet."),
            ("Bist du noch bei {name}?", "Nein, ich arbeite nicht mehr bei {name}."),
        ),
        "studied_at": (("Wo hast du studiert?", "Ich habe an der {name} studiert."),),
    },
    groups={
        "sibling_of": "Hast du Geschwister?",
        "parent_of": "Hast du Kinder?",
        "pet_of": "Hast du Haustiere?",
        "spouse_of": "Bist du verheiratet?",
        "partner_of": "Bist du vergeben?",
    },
)
GERMAN_ROLES = {
    "mother": "meine Mutter", "father": "mein Vater", "sister": "meine Schwester", "brother": "mein Bruder",
    "son": "mein Sohn", "daughter": "meine Tochter", "child": "mein Kind", "grandmother": "meine Oma",
    "grandfather": "mein Opa", "uncle": "mein Onkel", "aunt": "meine Tante", "niece": "meine Nichte",
    "nephew": "mein Neffe", "grandson": "mein Enkel", "granddaughter": "meine Enkelin", "grandchild": "mein Enkelkind",
    "wife": "meine Frau", "husband": "mein Mann", "girlfriend": "meine Freundin", "boyfriend": "mein Freund",
    "dog": "mein Hund", "cat": "meine Katze", "pet": "mein Haustier", "rabbit": "mein Kaninchen",
    "hamster": "mein Hamster", "horse": "mein Pferd",
}  # fmt: skip
GERMAN_WITHOUT_GENDER = {
    "spouse_of": ("Ich bin mit {name} verheiratet.", "Ich war mit {name} verheiratet."),
    "partner_of": ("Ich bin mit {name} zusammen.", "Ich war mal mit {name} zusammen."),
    "friend_of": ("Ich bin mit {name} befreundet.", "Ich war mal mit {name} befreundet."),
    "colleague_of": ("Ich arbeite mit {name} zusammen.", "Ich habe früher mit {name} gearbeitet."),
    "lives_with": ("Ich wohne mit {name} zusammen.", "Ich habe früher mit {name} zusammengewohnt."),
    "relative_of": ("Ich bin mit {name} verwandt.", "Ich war mit {name} verwandt."),
}
"""Now and in the past, for the roles whose English word does not say whether it is a man or a woman."""


def tie_exchanges(tie: OwnTie, language: Language) -> list[tuple[str, str]]:
    """Questions with their answers, the plainest first. The answers of one that is over tell it as past."""
    if language == "other":
        return []
    if TYPES[tie.type].object_type in ("person", "pet"):
        return list(_of_someone(tie) if language == "en" else _of_someone_in_german(tie))
    words = ENGLISH if language == "en" else GERMAN
    is_past = tie.is_over and TYPES[tie.type].span == "period"
    listed = (words.past if is_past else words.now).get(tie.type, ())
    filled = [(asked.format(name=tie.name), said.format(name=tie.name)) for asked, said in listed]
    return [*(_of_its_type(tie, is_past=is_past) if language == "en" else ()), *filled]


def _of_its_type(tie: OwnTie, *, is_past: bool) -> Iterator[tuple[str, str]]:
    """A type that is added to `TYPES` needs no more than its own entry. "Name a …" is a quiz, and no friend's."""
    kind = TYPES[tie.type]
    asked = kind.past_question if is_past else kind.question
    said = in_first_person(f"Persona {kind.past if is_past else kind.present} {tie.name}.", "Persona")
    if said and asked.endswith("?"):
        yield asked, said


def _of_someone(tie: OwnTie) -> Iterator[tuple[str, str]]:
    if not (role := tie.role):
        yield from _of_its_type(tie, is_past=tie.is_over)
        return
    name, one = tie.name, f"{'an' if role[0] in 'aeiou' else 'a'} {role}"
    if name:
        yield f"Who is {name}?", f"{name} {'was' if tie.is_over else 'is'} my {role}."
    if tie.is_over or (role in VAGUE_ROLES and not name):
        return
    if asked := _group_question(tie, ENGLISH):
        yield asked, f"Yes, I have {one}, {name}." if name else f"Yes, I have {one}."
    if name and tie.is_only and role not in ONE_OF_MANY:
        yield f"What's your {role} called?", f"My {role} is called {name}."


def _of_someone_in_german(tie: OwnTie) -> Iterator[tuple[str, str]]:
    name, mine = tie.name, GERMAN_ROLES.get(tie.role)
    if not name or not (mine or tie.type in GERMAN_WITHOUT_GENDER):
        return
    if mine:
        said = f"{name} {'war' if tie.is_over else 'ist'} {mine}."
    else:
        said = GERMAN_WITHOUT_GENDER[tie.type][tie.is_over].format(name=name)
    yield f"Wer ist {name}?", said
    if not tie.is_over and (asked := _group_question(tie, GERMAN)):
        yield asked, f"Ja, {mine} {name}." if mine else f"Ja, {said[0].lower()}{said[1:]}"
    if not tie.is_over and tie.is_only and mine:
        yield f"Wie heißt d{mine[1:]}?", f"M{mine[1:]} heißt {name}."


def _group_question(tie: OwnTie, words: TieWords) -> str:
    is_parent = tie.type == "parent_of" and not (tie.role in ROLES and ROLES[tie.role].holder_is_object)
    return "" if is_parent else words.groups.get(tie.type, "")
