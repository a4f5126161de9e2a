"""The few words that an answer adds to its evidence when there is no model, in English and German."""

from itertools import groupby

from likeness.core.base.text import one_line, shorten
from likeness.core.graph.elements import Relation
from likeness.core.language.dates import When, day_of, spoken_date
from likeness.core.language.other.calendar import CALENDARS
from likeness.core.language.words import words
from likeness.core.wiki.answers.evidence import Evidence
from likeness.core.wiki.answers.question import holder_and_owner

NO_EVIDENCE = "There is no evidence on that in the wiki or its sources."
NOT_ANSWERED = "There is no clear evidence on that. These passages come closest."
NOT_BORNE_OUT = "The evidence did not bear out the model's answer. These are the best passages."
WROTE, UNDATED = '{who} wrote on {day}: "{quote}"', '{who} wrote: "{quote}"'
TURN = '{who}: "{quote}"'
IS_OVER, TOLD, FROM = "may be out of date", "told on {day}", "from {day}"
LONGEST_QUOTE = 400
GERMAN = {
    NO_EVIDENCE: "Dazu gibt es im Wiki und in den Quellen keinen Beleg.",
    NOT_ANSWERED: "Dazu gibt es keinen klaren Beleg. Diese Stellen kommen am nächsten.",
    NOT_BORNE_OUT: "Die Belege stützen die Antwort des Modells nicht. Dies sind die besten Stellen.",
    WROTE: "{who} schrieb am {day}: „{quote}“",
    UNDATED: "{who} schrieb: „{quote}“",
    TURN: "{who}: „{quote}“",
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
GERMAN_WORDS_FOR = {
    "spouse": "Mann Frau Ehemann Ehefrau",
    "partner": "Mann Frau Freund Freundin Partner Partnerin Verlobter Verlobte",
    "friend": "Freund Freundin Kumpel",
    "boss": "Chef Chefin",
    "colleague": "Kollege Kollegin",
    "neighbour": "Nachbar Nachbarin",
    "flatmate": "Mitbewohner Mitbewohnerin",
}


def phrase(english: str, german: bool) -> str:
    return GERMAN[english] if german else english


def in_a_line(item: Evidence, german: bool) -> str:
    """A fact in its own words, or a quote with its writer and its day. Its notes follow in brackets.

    A relation that the selector is not sure of is not stated: the words that it rests on are.
    """
    if item.is_sure_fact or not item.quote:
        is_graphs = item.relation is not None and item.text == item.relation.sentence
        line = f"{spoken_relation(item.relation, german)}." if item.relation and is_graphs else str(item.text)
        if item.exchange:
            line += f" {_quoted(item, german)}"
    else:
        line = _quoted(item, german)
    return f"{line} ({'; '.join(notes)})" if (notes := remarks(item, german, line)) else line


def _quoted(item: Evidence, german: bool) -> str:
    """One writer's turns in a row are one quote."""
    bursts = groupby(item.exchange, lambda turn: turn.speaker)
    said = [(str(who), one_line(" / ".join(turn.content for turn in turns))) for who, turns in bursts]
    (who, quote), *rest = said or [(item.speaker or item.citations[0].source, shorten(item.shown, LONGEST_QUOTE))]
    day = spoken_day(item.exchange[0].timestamp or "" if item.exchange else item.timestamp, german)
    first = phrase(WROTE if day else UNDATED, german).format(who=who, day=day, quote=quote)
    return " ".join([first, *(phrase(TURN, german).format(who=who, quote=quote) for who, quote in rest)])


def origin(item: Evidence) -> list[str]:
    """Where it is from, and of which day."""
    day = item.timestamp[:16].replace("T", " ")
    if item.kind == "message":
        return [day, item.citations[0].source]
    place: list[str] = ["wiki", item.page] if item.page else ["graph" if item.relation else "fact"]
    return [*place, day if item.citations else "added by you" * item.is_users]


def remarks(item: Evidence, german: bool, shown: str = "") -> list[str]:
    """Without the dates of words that are not `shown`. A relation that is over says so by its tense."""
    shown = shown or " ".join([item.shown, *(turn.content for turn in (*item.before, *item.after))])
    notes = [note for note in item.notes if not note.startswith('"') or note.split('"')[1] in shown]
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
        (holder, owner), role = holder_and_owner(relation), _german_role(relation)
        if not holder.startswith(f"{owner}'s "):
            return f"{holder} {'war' if relation.is_over else 'ist'} {role} von {owner}"
    if german and not relation.role and relation.type in GERMAN_RELATIONS:
        return f"{relation.subject} {GERMAN_RELATIONS[relation.type][relation.is_over]} {relation.object}"
    return relation.sentence


def _german_role(relation: Relation) -> str:
    """The chat's own word where it is more exact: "Mann", and not "Ehepartner(in)"."""
    used = {word for cited in relation.citations for word in words(cited.quote)}
    exact = [word for word in GERMAN_WORDS_FOR.get(relation.role, "").split() if word.lower() in used]
    return exact[0] if len(exact) == 1 else GERMAN_ROLES[relation.role]
