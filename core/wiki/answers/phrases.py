"""The few words that an answer adds to its evidence when there is no model, in English and German."""

from likeness.core.base.text import shorten
from likeness.core.graph.elements import Relation
from likeness.core.language.dates import When, day_of, spoken_date
from likeness.core.language.other.calendar import CALENDARS
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.question import holder_and_owner

NO_EVIDENCE = "There is no evidence on that in the wiki or its sources."
NOT_ANSWERED = "There is no clear evidence on that. These passages come closest."
NOT_BORNE_OUT = "The evidence did not bear out the model's answer. These are the best passages."
WROTE, UNDATED = '{who} wrote on {day}: "{quote}"', '{who} wrote: "{quote}"'
IS_OVER, TOLD, FROM = "may be out of date", "told on {day}", "from {day}"
LONGEST_QUOTE = 400
GERMAN = {
    NO_EVIDENCE: "Dazu gibt es im Wiki und in den Quellen keinen Beleg.",
    NOT_ANSWERED: "Dazu gibt es keinen klaren Beleg. Diese Stellen kommen am nächsten.",
    NOT_BORNE_OUT: "Die Belege stützen die Antwort des Modells nicht. Dies sind die besten Stellen.",
    WROTE: "{who} schrieb am {day}: „{quote}“",
    UNDATED: "{who} schrieb: „{quote}“",
    FROM: "ab {day}",
    TOLD: "erzählt am {day}",
    IS_OVER: "vielleicht überholt",
}
GERMAN_MONTHS = [names.split("/")[0].title() for names in CALENDARS["de"].months.split()]
GERMAN_SEASONS = {3: "Frühling", 6: "Sommer", 9: "Herbst", 12: "Winter"}
GERMAN_RELATIONS = {
    "lives_in": ("wohnt in", "wohnte in"),
    "works_at": ("arbeitet bei", "arbeitete bei"),
    "comes_from": ("kommt aus", "kommt aus"),
    "born_in": ("stammt aus", "stammt aus"),
    "studied_at": ("lernt an", "lernte an"),
    "member_of": ("ist Mitglied bei", "war Mitglied bei"),
    "visited": ("war in", "war in"),
    "knows": ("kennt", "kannte"),
    "talks_with": ("schreibt mit", "schrieb mit"),
}
GERMAN_ROLES = dict(
    pair.replace("_", " ").split(":")
    for pair in """
    mother:Mutter father:Vater sister:Schwester brother:Bruder daughter:Tochter son:Sohn child:Kind wife:Frau
    husband:Mann spouse:Ehepartner(in) partner:Partner(in) girlfriend:Freundin boyfriend:Freund friend:Freund(in)
    best_friend:beste(r)_Freund(in) grandmother:Oma grandfather:Opa grandparent:Großelternteil grandchild:Enkelkind
    aunt:Tante uncle:Onkel niece:Nichte nephew:Neffe relative:Verwandte(r) boss:Chef(in) colleague:Kollege/Kollegin
    neighbour:Nachbar(in) flatmate:Mitbewohner(in) dog:Hund cat:Katze pet:Haustier
    """.split()  # noqa: SIM905
)


def phrase(english: str, german: bool) -> str:
    return GERMAN[english] if german else english


def in_a_line(item: Evidence, german: bool) -> str:
    """A fact in its own words, or a quote with its writer and its day. Its notes follow in brackets.

    A relation that the selector is not sure of is not stated: the words that it rests on are.
    """
    if item.is_sure_fact or not item.quote:
        is_graphs = item.relation is not None and item.text == item.relation.sentence
        line = f"{spoken_relation(item.relation, german)}." if item.relation and is_graphs else str(item.text)
    else:
        day, who = spoken_day(item.timestamp, german), item.speaker or item.citations[0].source
        line = phrase(WROTE if day else UNDATED, german).format(
            who=who, day=day, quote=shorten(item.shown, LONGEST_QUOTE)
        )
    return f"{line} ({'; '.join(notes)})" if (notes := remarks(item, german)) else line


def origin(item: Evidence) -> list[str]:
    """Where it is from, and of which day."""
    day = item.timestamp[:16].replace("T", " ")
    if item.kind == "message":
        return [day, item.citations[0].source]
    place: list[str] = ["wiki", item.page] if item.page else ["graph" if item.relation else "fact"]
    return [*place, day if item.citations else "added by you" * item.is_users]


def remarks(item: Evidence, german: bool) -> list[str]:
    """Without the dates of what is not shown. A relation that is over says so by its tense."""
    unseen = item.quote.replace(item.shown, "")
    notes = [note for note in item.notes if not (note.startswith('"') and note.split('"')[1] in unseen)]
    return [*notes, *[phrase(IS_OVER, german)] * (item.is_over and not item.relation)]


def spoken(when: When, german: bool) -> str:
    """No more exactly than it is known: a day, "the week of" a Monday, a month, a season or a year."""
    day = when.day
    if not german:
        return (
            str(when)
            if when.precision == "season"
            else "the week of " * (when.precision == "week") + spoken_date(when.iso)
        )
    if when.precision == "season":
        return f"{GERMAN_SEASONS.get(day.month, 'um')} {day.year}"
    month = f"{GERMAN_MONTHS[day.month - 1]} {day.year}"
    forms = {"year": str(day.year), "month": month, "week": f"die Woche vom {day.day}. {month}"}
    return forms.get(when.precision, f"{day.day}. {month}")


def spoken_day(timestamp: str, german: bool) -> str:
    return spoken(When(day, "day"), german) if (day := day_of(timestamp)) else ""


def spoken_iso(iso: str, german: bool) -> str:
    """Of `2024`, `2024-03` or `2024-03-14`."""
    day = day_of(f"{iso}-01-01")
    return spoken(When(day, "year" if len(iso) == 4 else "month" if len(iso) == 7 else "day"), german) if day else ""


def spoken_relation(relation: Relation, german: bool) -> str:
    """In English where there are no German words for it."""
    if german and relation.role in GERMAN_ROLES:
        (holder, owner), role = holder_and_owner(relation), GERMAN_ROLES[relation.role]
        if not holder.startswith(f"{owner}'s "):
            return f"{holder} {'war' if relation.is_over else 'ist'} {role} von {owner}"
    if german and not relation.role and relation.type in GERMAN_RELATIONS:
        return f"{relation.subject} {GERMAN_RELATIONS[relation.type][relation.is_over]} {relation.object}"
    return relation.sentence
