"""The kinds of fact. One entry says where a kind stands in the wiki, how a model is told of it, and how it is asked."""

from dataclasses import dataclass

from likeness.core.base.halls import Hall


@dataclass(frozen=True, slots=True)
class Kind:
    """Where a kind `changes`, a new job or home ends the one before it, and the relations that came with it."""

    page: str
    heading: str
    meaning: str
    questions: tuple[str, ...] = ()
    changes: bool = False


PRIVATE_PAGE = "private"
OVERVIEW, LEAD, POINT, MENTION = "overview", "lead", "point", "mention"
"""A written sentence of the overview or of a subject's page; a source's takeaway; a message that only names someone."""

KINDS = {
    "self": Kind("identity", "About", "age, languages, temperament, what they can and cannot do"),
    "work": Kind("identity", "Work", "job, trade, employer", changes=True),
    "home": Kind("identity", "Home", "where and how they live", changes=True),
    "origin": Kind("identity", "Roots", "birthplace, childhood, heritage"),
    "education": Kind("identity", "Learning", "school, degrees, courses"),
    "habit": Kind("identity", "Habits", "routines, diet"),
    "people": Kind("relationships", "Family and friends", "their own family, partner and friends"),
    "pet": Kind("relationships", "Pets", "their own animals"),
    "interest": Kind("interests", "Pursuits", "hobbies, sports, teams, what they make or follow"),
    "belief": Kind("values", "Beliefs", "values, faith, firm opinions"),
    "taste": Kind("values", "Likes and dislikes", "likes and dislikes"),
    "plan": Kind("values", "Plans", "real intentions that reach months ahead"),
    "thinking": Kind("thinking", "Deciding and learning", "how they decide, lessons learned"),
    "event": Kind("timeline", "", "something that happened to them and will still matter in a year"),
    "health": Kind(PRIVATE_PAGE, "Health", "conditions, treatment, the state of their mind"),
    "money": Kind(PRIVATE_PAGE, "Money", "income, debt, savings"),
}

TOPICS = {
    "health": "Health",
    "mind": "Health",
    "pregnancy": "Health",
    "addiction": "Health",
    "money": "Money",
    "sex": "Love and sexuality",
    "legal": "The law",
    "immigration": "The law",
    "religion": "Faith and politics",
    "politics": "Faith and politics",
    "abuse": "Told in confidence",
    "secret": "Told in confidence",
}
"""The sensitive topics, each with its heading on the private page."""

HALL_PAGES: dict[Hall, str] = {
    "facts": "identity",
    "events": "timeline",
    "preferences": "values",
    "discoveries": "thinking",
    "voice": "voice",
}
PAGE_KINDS = {
    "identity": "self",
    "relationships": "people",
    "interests": "interest",
    "values": "belief",
    "thinking": "thinking",
    "timeline": "event",
    PRIVATE_PAGE: "health",
}
"""The kind of a line that has no fact behind it, such as one that the user wrote."""
