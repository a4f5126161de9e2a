"""The kinds of entity and relation, and the words for people's roles in each other's lives."""

from dataclasses import dataclass
from typing import Literal

EntityType = Literal["person", "pet", "place", "organisation", "event"]
Span = Literal["always", "period", "moment"]
"""Kinship holds always, a job for a period, and a visit happens at a moment."""


@dataclass(frozen=True, slots=True)
class RelationType:
    """`present` and `past` stand between the subject and the object. `kind` is that of a fact which tells it.

    The questions ask the subject for the object.
    """

    present: str
    past: str
    span: Span
    kind: str = "people"
    object_type: EntityType = "person"
    symmetric: bool = False
    question: str = ""
    past_question: str = ""


TYPES = {
    "parent_of": RelationType("is a parent of", "was a parent of", "always"),
    "sibling_of": RelationType("is a sibling of", "was a sibling of", "always", symmetric=True),
    "relative_of": RelationType("is related to", "was related to", "always", symmetric=True),
    "spouse_of": RelationType("is married to", "was married to", "period", symmetric=True),
    "partner_of": RelationType("is a partner of", "was a partner of", "period", symmetric=True),
    "friend_of": RelationType("is a friend of", "was a friend of", "period", symmetric=True),
    "colleague_of": RelationType("works with", "worked with", "period", "work", symmetric=True),
    "neighbour_of": RelationType("is a neighbour of", "was a neighbour of", "period", "home", symmetric=True),
    "lives_with": RelationType("lives with", "lived with", "period", "home", symmetric=True),
    "reports_to": RelationType("works for", "worked for", "period", "work"),
    "mentor_of": RelationType("teaches", "taught", "period"),
    "pet_of": RelationType("is a pet of", "was a pet of", "period", "pet"),
    "knows": RelationType("knows", "knew", "period", "", symmetric=True),
    "talks_with": RelationType("talks with", "talked with", "period", "", symmetric=True),
    "met": RelationType("met", "met", "moment", symmetric=True),
    "lives_in": RelationType(
        "lives in",
        "lived in",
        "period",
        "home",
        "place",
        question="Where do you live?",
        past_question="Where did you use to live?",
    ),
    "born_in": RelationType("was born in", "was born in", "moment", "origin", "place", question="Where were you born?"),
    "comes_from": RelationType("comes from", "came from", "always", "origin", "place", question="Where are you from?"),
    "visited": RelationType(
        "has been to", "has been to", "moment", "event", "place", question="Name a place that you have been to."
    ),
    "works_at": RelationType(
        "works at",
        "worked at",
        "period",
        "work",
        "organisation",
        question="Where do you work?",
        past_question="Where did you use to work?",
    ),
    "studied_at": RelationType(
        "studies at",
        "studied at",
        "period",
        "education",
        "organisation",
        question="Where do you study?",
        past_question="Where did you study?",
    ),
    "member_of": RelationType(
        "is a member of",
        "was a member of",
        "period",
        "interest",
        "organisation",
        question="What are you a member of?",
        past_question="What did you use to belong to?",
    ),
    "founded": RelationType("founded", "founded", "moment", "work", "organisation", question="What have you founded?"),
    "attended": RelationType(
        "took part in", "took part in", "moment", "event", "event", question="Name an event that you took part in."
    ),
}
KINSHIP = frozenset({"parent_of", "sibling_of", "relative_of", "spouse_of"})


@dataclass(frozen=True, slots=True)
class Role:
    """In "my son Kyle" the holder of the role is the object of `parent_of`; in "my dad Arthur", its subject."""

    name: str
    type: str
    holder_is_object: bool = False

    @property
    def holder_type(self) -> EntityType:
        return "pet" if self.type == "pet_of" else "person"


def _roles(relation: str, listed: str, *, holder_is_object: bool = False) -> dict[str, Role]:
    """Roles are parted by commas, and the other words for one follow it after slashes."""
    groups = [group.strip().split("/") for group in listed.split(",")]
    return {word: Role(group[0], relation, holder_is_object) for group in groups for word in group}


ROLES = {
    **_roles(
        "parent_of", "mother/mum/mom/mam/mummy/mommy/mama/momma, father/dad/daddy/papa, stepmother/stepmum/stepmom"
    ),
    **_roles("parent_of", "stepfather/stepdad, parent"),
    **_roles(
        "parent_of", "son, daughter, child/kid/baby/toddler/newborn, stepson, stepdaughter", holder_is_object=True
    ),
    **_roles(
        "sibling_of", "brother/bro, sister/sis, sibling, twin, half-brother, half-sister, stepbrother, stepsister"
    ),
    **_roles("spouse_of", "wife/wifey, husband/hubby, spouse"),
    **_roles("partner_of", "partner, girlfriend/gf, boyfriend/bf, fiancé/fiance, fiancée/fiancee"),
    **_roles("friend_of", "friend/mate/buddy/pal, best friend/bestie/bff"),
    **_roles("colleague_of", "colleague/coworker/co-worker/workmate, teammate, business partner, co-founder/cofounder"),
    **_roles("neighbour_of", "neighbour/neighbor"),
    **_roles("lives_with", "flatmate, roommate/roomie, housemate"),
    **_roles("reports_to", "boss, manager, supervisor, employer", holder_is_object=True),
    **_roles("reports_to", "assistant, apprentice, employee, intern"),
    **_roles("mentor_of", "mentor, teacher, tutor, coach, professor, adviser/advisor, instructor, trainer"),
    **_roles("mentor_of", "student, pupil, mentee", holder_is_object=True),
    **_roles("knows", "classmate, acquaintance, landlord, landlady, doctor, therapist, dentist, lawyer, agent, client"),
    **_roles("relative_of", "grandparent, grandchild, relative"),
    **_roles("relative_of", "grandmother/grandma/granny/gran/nan/nana, grandfather/grandpa/grandad/granddad, uncle"),
    **_roles("relative_of", "aunt/auntie/aunty, cousin, niece, nephew, grandson, granddaughter, kinsman, kinswoman"),
    **_roles("relative_of", "mother-in-law, father-in-law, brother-in-law, sister-in-law, son-in-law, daughter-in-law"),
    **_roles("pet_of", "dog/puppy/pup/doggo, cat/kitten/kitty, pet, rabbit/bunny, hamster, guinea pig, horse, pony"),
    **_roles(
        "pet_of", "parrot, budgie, turtle, tortoise, snake, lizard, ferret, goldfish, greyhound, labrador, terrier"
    ),
    **_roles("pet_of", "spaniel, collie, retriever, poodle, beagle, pug, husky"),
}
