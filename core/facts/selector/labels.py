"""What the network's outputs stand for. `training/README.md` defines each label."""

from itertools import accumulate

KINDS = (
    *("self", "origin", "home", "work", "education", "people", "pet", "health", "money", "interest", "taste"),
    *("habit", "belief", "thinking", "event", "plan", "point"),
)
REASONS = ("joke", "wish", "others", "passing", "")
"""Why a line is not worth keeping. The last is small talk."""
NAMES = ("person", "listener", "animal", "place", "org", "title")
CLASSES = ("", *NAMES, "role", "none", "job", "interest", "concept")
"""What a word is: nothing, a name, the word for one of the writer's people, for someone else's, and so on."""
ROLES = {
    "person": (
        *("mother", "father", "sister", "brother", "daughter", "son", "grandparent", "grandchild", "relative"),
        *("spouse", "partner", "ex", "friend", "flatmate", "boss", "colleague", "neighbour", "mentor"),
    ),
    "animal": ("dog", "cat", "pet"),
    "place": ("home", "oldhome", "origin", "visited"),
    "org": ("employer", "oldemployer", "school", "club"),
}
TAGS = ("", *(role for roles in ROLES.values() for role in roles))


def _columns(**widths: int) -> dict[str, slice]:
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


OF_A_LINE = _columns(keep=1, key=1, weight=3, kind=len(KINDS + REASONS), ended=1, new=1)
OF_A_TOKEN = _columns(word=len(CLASSES), tag=len(TAGS))
