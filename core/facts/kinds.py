"""The kinds of fact. One entry gives a kind's heading in the wiki, how a model is told of it, and how it is asked."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Kind:
    """Where a kind `changes`, a new job or home ends the one before it, and the relations that came with it.

    Each of `questions` must fit any fact of the kind. A slot takes a name of that type from the fact.
    """

    heading: str
    meaning: str
    questions: tuple[str, ...] = ()
    changes: bool = False
    past_question: str = ""
    is_private: bool = False


PRIVATE_PAGE = "private"
OVERVIEW, LEAD, POINT, MENTION = "overview", "lead", "point", "mention"
"""A written sentence of the overview or of a subject's page; a source's takeaway; a message that only names someone."""

KINDS = {
    "self": Kind(
        "About",
        "age, languages, temperament, what they can and cannot do",
        questions=(
            "Tell me something about yourself.",
            "What should I know about you?",
            "What might people not know about you?",
            "Tell me a fact about you.",
        ),
    ),
    "work": Kind(
        "Work",
        "job, trade, employer",
        changes=True,
        questions=(
            "Tell me about your work.",
            "What can you tell me about your working life?",
            "Tell me something about your career.",
            "Tell me about you and {organisation}.",
        ),
        past_question="Tell me about a job that you used to have.",
    ),
    "home": Kind(
        "Home",
        "where and how they live",
        changes=True,
        questions=(
            "Tell me about your home.",
            "What can you tell me about where you live?",
            "Tell me about you and {place}.",
        ),
        past_question="Tell me about somewhere that you used to live.",
    ),
    "origin": Kind(
        "Roots",
        "birthplace, childhood, heritage",
        questions=(
            "Tell me about your roots.",
            "What can you tell me about your early life?",
            "Tell me something about your background.",
            "Tell me about you and {place}.",
        ),
    ),
    "education": Kind(
        "Learning",
        "school, degrees, courses",
        questions=(
            "Tell me about your studies.",
            "What can you tell me about your education?",
            "Tell me about something that you have learnt.",
            "Tell me about you and {organisation}.",
        ),
        past_question="Tell me about something that you used to study.",
    ),
    "habit": Kind(
        "Habits",
        "routines, diet",
        questions=(
            "Tell me about a habit of yours.",
            "What can you tell me about your routines?",
            "Tell me something about your everyday life.",
        ),
        past_question="Tell me about a habit that you used to have.",
    ),
    "people": Kind(
        "Family and friends",
        "their own family, partner and friends",
        questions=(
            "Tell me something about {person}.",
            "What can you tell me about {person}?",
            "Tell me about someone in your life.",
            "What can you tell me about the people around you?",
            "Tell me something about your family or friends.",
        ),
        past_question="Tell me about someone who used to be in your life.",
    ),
    "pet": Kind(
        "Pets",
        "their own animals",
        questions=(
            "Tell me about {pet}.",
            "What can you tell me about {pet}?",
            "Tell me about the animals in your life.",
            "What can you tell me about you and animals?",
        ),
        past_question="Tell me about a pet that you used to have.",
    ),
    "interest": Kind(
        "Pursuits",
        "hobbies, sports, teams, what they make or follow",
        questions=(
            "Tell me something to do with {interest}.",
            "Tell me about one of your interests.",
            "What's something that you're into?",
            "What can you tell me about your free time?",
        ),
        past_question="Tell me about an interest that you used to have.",
    ),
    "belief": Kind(
        "Beliefs",
        "values, faith, firm opinions",
        questions=(
            "Tell me something that you believe.",
            "What's a view that you hold?",
            "Tell me about something that matters to you.",
            "What's something that you feel strongly about?",
        ),
        past_question="Tell me something that you used to believe.",
    ),
    "taste": Kind(
        "Likes and dislikes",
        "likes and dislikes",
        questions=(
            "How do you feel about {interest}?",
            "What do you think of {title}?",
            "Tell me about something that you like or dislike.",
            "What can you tell me about your tastes?",
            "Give me one of your likes or dislikes.",
        ),
        past_question="Tell me about a taste that you used to have.",
    ),
    "plan": Kind(
        "Plans",
        "real intentions that reach months ahead",
        questions=("Tell me about your plans.", "What do you have in mind for the future?", "What's ahead for you?"),
        past_question="Tell me about a plan that you once had.",
    ),
    "thinking": Kind(
        "Deciding and learning",
        "how they decide, lessons learned",
        questions=(
            "Tell me something about how you think.",
            "What has experience taught you?",
            "How do you go about things?",
        ),
    ),
    "event": Kind(
        "",
        "something that happened to them and will still matter in a year",
        questions=(
            "Tell me about something that happened to you.",
            "Tell me about a moment in your life.",
            "What's something that you remember?",
            "Tell me a story that involves {person}.",
            "Tell me about you and {place}.",
        ),
    ),
    "health": Kind(
        "Health",
        "conditions, treatment, the state of their mind",
        questions=("Tell me about your health.", "What can you tell me about how you have been?"),
        is_private=True,
    ),
    "money": Kind(
        "Money",
        "income, debt, savings",
        questions=("Tell me about your finances.", "What can you tell me about you and money?"),
        is_private=True,
    ),
}

TOPIC_HEADINGS = {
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
"""Where each of the sensitive topics stands on the private page."""
