"""The kinds of entity and relation, and the words for people's roles in each other's lives.

A relation is one entry of `TYPES`; `docs/extending.md` has an example.
"""

from dataclasses import dataclass
from typing import Literal, get_args

from likeness.core.facts.kinds import KINDS

EntityType = Literal["person", "pet", "place", "organisation", "event"]
Span = Literal["always", "period", "moment"]
"""Kinship holds always, a job for a period, and a visit happens at a moment."""

FAMILY, AT_WORK = KINDS["people"].heading, "At work"


@dataclass(frozen=True, slots=True)
class RelationType:
    """`present` and `past` stand between the subject and the object. `kind` is that of a fact which tells it."""

    present: str
    past: str
    span: Span
    kind: str = "people"
    object_type: EntityType = "person"
    subject_type: EntityType = "person"
    symmetric: bool = False
    question: str = ""
    """It asks the subject for the object, as does `past_question` once the relation is over."""
    past_question: str = ""
    phrases: tuple[str, ...] = ()
    """What the persona writes just before the object's name. They find a relation that the selector never learnt."""
    past_phrases: tuple[str, ...] = ()
    roles: str = ""
    """What the subject is to the object. Commas part the roles, and slashes the words for one role."""
    object_roles: str = ""
    prompt_word: str | None = None
    """What the model's prompt calls it: by default its first role, or else its name. Empty leaves it out."""
    heading: str | None = None
    """Where the wiki lists it: by default under the heading of its kind. Empty leaves it to its object's page."""
    replaced_by: Literal["nothing", "start", "mention"] = "nothing"
    """Someone may hold two jobs, so only the start of one ends another. Any later word of a home ends the last."""
    is_kin: bool = False
    is_passing: bool = False
    """It does not, alone, earn its object a page."""

    def __post_init__(self) -> None:
        allowed = {"span": get_args(Span), "kind": (*KINDS, ""), "object_type": get_args(EntityType)}
        for name, values in allowed.items():
            if getattr(self, name) not in values:
                raise ValueError(f"The {name} of “{self.present}” must be one of {', '.join(filter(None, values))}.")
        if isinstance(self.phrases, str) or isinstance(self.past_phrases, str):
            raise TypeError(f"The phrases of “{self.present}” must be a tuple.")

    @property
    def listed_under(self) -> str:
        """An event has no heading, since the timeline goes by years."""
        return (KINDS[self.kind or "people"].heading or KINDS["self"].heading) if self.heading is None else self.heading


TYPES = {
    "parent_of": RelationType(
        "is a parent of",
        "was a parent of",
        "always",
        roles="mother/mum/mom/mam/mummy/mommy/mama/momma, father/dad/daddy/papa, stepmother/stepmum/stepmom, "
        "stepfather/stepdad, parent",
        object_roles="son, daughter, child/kid/baby/toddler/newborn, stepson, stepdaughter",
        prompt_word="",
        is_kin=True,
    ),
    "sibling_of": RelationType(
        "is a sibling of",
        "was a sibling of",
        "always",
        symmetric=True,
        roles="sister/sis, brother/bro, sibling, twin, half-brother, half-sister, stepbrother, stepsister",
        is_kin=True,
    ),
    "relative_of": RelationType(
        "is related to",
        "was related to",
        "always",
        symmetric=True,
        roles="grandparent, grandchild, relative, grandmother/grandma/granny/gran/nan/nana, "
        "grandfather/grandpa/grandad/granddad, uncle, aunt/auntie/aunty, cousin, niece, nephew, grandson, "
        "granddaughter, kinsman, kinswoman, mother-in-law, father-in-law, brother-in-law, sister-in-law, son-in-law, "
        "daughter-in-law",
        prompt_word="",
        is_kin=True,
    ),
    "spouse_of": RelationType(
        "is married to",
        "was married to",
        "period",
        symmetric=True,
        roles="wife/wifey, husband/hubby, spouse",
        prompt_word="",
        is_kin=True,
    ),
    "partner_of": RelationType(
        "is a partner of",
        "was a partner of",
        "period",
        symmetric=True,
        roles="girlfriend/gf, boyfriend/bf, partner, fiancé/fiance, fiancée/fiancee",
    ),
    "friend_of": RelationType(
        "is a friend of",
        "was a friend of",
        "period",
        symmetric=True,
        roles="friend/mate/buddy/pal, best friend/bestie/bff",
    ),
    "colleague_of": RelationType(
        "works with",
        "worked with",
        "period",
        "work",
        symmetric=True,
        roles="colleague/coworker/co-worker/workmate, teammate, business partner, co-founder/cofounder",
        prompt_word="",
        heading=AT_WORK,
    ),
    "neighbour_of": RelationType(
        "is a neighbour of",
        "was a neighbour of",
        "period",
        "home",
        symmetric=True,
        roles="neighbour/neighbor",
        prompt_word="",
        heading=FAMILY,
    ),
    "lives_with": RelationType(
        "lives with",
        "lived with",
        "period",
        "home",
        symmetric=True,
        roles="flatmate, roommate/roomie, housemate",
        prompt_word="",
        heading=FAMILY,
    ),
    "reports_to": RelationType(
        "works for",
        "worked for",
        "period",
        "work",
        roles="assistant, apprentice, employee, intern",
        object_roles="boss, manager, supervisor, employer",
        prompt_word="boss",
        heading=AT_WORK,
    ),
    "mentor_of": RelationType(
        "teaches",
        "taught",
        "period",
        roles="mentor, teacher, tutor, coach, professor, adviser/advisor, instructor, trainer",
        object_roles="student, pupil, mentee",
        prompt_word="",
        heading=AT_WORK,
    ),
    "pet_of": RelationType(
        "is a pet of",
        "was a pet of",
        "period",
        "pet",
        subject_type="pet",
        roles="dog/puppy/pup/doggo, cat/kitten/kitty, pet, rabbit/bunny, hamster, guinea pig, horse, pony, parrot, "
        "budgie, turtle, tortoise, snake, lizard, ferret, goldfish, greyhound, labrador, terrier, spaniel, collie, "
        "retriever, poodle, beagle, pug, husky",
    ),
    "knows": RelationType(
        "knows",
        "knew",
        "period",
        "",
        symmetric=True,
        roles="classmate, acquaintance, landlord, landlady, doctor, therapist, dentist, lawyer, agent, client",
        prompt_word="",
        heading="",
        is_passing=True,
    ),
    "talks_with": RelationType(
        "talks with", "talked with", "period", "", symmetric=True, prompt_word="", heading="", is_passing=True
    ),
    "met": RelationType("met", "met", "moment", symmetric=True, prompt_word="", heading="", is_passing=True),
    "lives_in": RelationType(
        "lives in",
        "lived in",
        "period",
        "home",
        "place",
        question="Where do you live?",
        past_question="Where did you use to live?",
        heading="",
        replaced_by="mention",
    ),
    "born_in": RelationType(
        "was born in", "was born in", "moment", "origin", "place", question="Where were you born?", heading=""
    ),
    "comes_from": RelationType(
        "comes from", "came from", "always", "origin", "place", question="Where are you from?", heading=""
    ),
    "visited": RelationType(
        "has been to",
        "has been to",
        "moment",
        "event",
        "place",
        question="Name a place that you have been to.",
        heading="",
        is_passing=True,
    ),
    "works_at": RelationType(
        "works at",
        "worked at",
        "period",
        "work",
        "organisation",
        question="Where do you work?",
        past_question="Where did you use to work?",
        heading="",
        replaced_by="start",
    ),
    "studied_at": RelationType(
        "studies at",
        "studied at",
        "period",
        "education",
        "organisation",
        question="Where do you study?",
        past_question="Where did you study?",
        heading="",
    ),
    "member_of": RelationType(
        "is a member of",
        "was a member of",
        "period",
        "interest",
        "organisation",
        question="What are you a member of?",
        past_question="What did you use to belong to?",
        heading="",
    ),
    "founded": RelationType(
        "founded", "founded", "moment", "work", "organisation", question="What have you founded?", heading=""
    ),
    "attended": RelationType(
        "took part in",
        "took part in",
        "moment",
        "event",
        "event",
        question="Name an event that you took part in.",
        heading="",
    ),
}
KINSHIP = frozenset(name for name, relation in TYPES.items() if relation.is_kin)


@dataclass(frozen=True, slots=True)
class Role:
    """In "my son Kyle" the holder of the role is the object of `parent_of`; in "my dad Arthur", its subject."""

    name: str
    type: str
    holder_is_object: bool = False

    @property
    def holder_type(self) -> EntityType:
        return TYPES[self.type].object_type if self.holder_is_object else TYPES[self.type].subject_type


ROLES = {
    word: Role(words[0], name, holder_is_object)
    for name, relation in TYPES.items()
    for holder_is_object, listed in ((False, relation.roles), (True, relation.object_roles))
    for words in (role.strip().split("/") for role in listed.split(",") if role)
    for word in words
}


def prompt_words(*, of_beings: bool) -> dict[str, str]:
    """The words that a model is offered, for people and pets or else for the rest, each with its type of relation."""
    first_roles = {role.type: role.name for role in reversed(ROLES.values())}
    words = {
        first_roles.get(name, name) if relation.prompt_word is None else relation.prompt_word: name
        for name, relation in TYPES.items()
        if (relation.object_type in ("person", "pet")) == of_beings
    }
    return {word: name for word, name in words.items() if word}
