"""What the words of a question ask for, in English and German: a side of life, someone's role, or a sort of thing.

"What does she do for a living?" shares no word with "I fix turbines", nor "Any siblings?" with "my sister".
"""

from dataclasses import dataclass

from likeness.core.facts.relations import ROLES
from likeness.core.language.terms import word_set


@dataclass(frozen=True)
class Sense:
    """`asks` are a question's words, and `tells` those of an answer. In both, `_` joins the words of a phrase.

    A fact of one of its `kinds`, one of its `relations` or a name of one of its `names` answers it in any words.
    With `roles`, it asks after whoever has one of them in the graph.
    """

    asks: str
    tells: str = ""
    kinds: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    form: str = ""
    """A pattern that an answer may have in place of a word."""


def _role(roles: str, words: str, also: str = "") -> Sense:
    """The graph's own words for these roles tell of them too."""
    own = " ".join(word.replace(" ", "_") for word, role in ROLES.items() if role.name in roles.split(", "))
    return Sense(words, f"{words} {own} {also}", roles=tuple(roles.split(", ")))


BREEDS = "greyhound, labrador, terrier, spaniel, collie, retriever, poodle, beagle, pug, husky"
ANIMALS = ", ".join(dict.fromkeys(role.name for role in ROLES.values() if role.type == "pet_of"))
MOTHER, FATHER = "mother mum mom mam mutter mama mutti", "father dad vater papa vati"
DOG, CAT = "dog puppy hund hündin welpe", "cat kitten katze kater"
SPOUSE = "husband, wife, spouse"
WITHOUT_MY = word_set(f"""
    {MOTHER} {FATHER} nan gran grandma grandad grandpa oma opa friend mate colleague coworker neighbour neighbor cousin
    kumpel kollege kollegin nachbar nachbarin
""")
"""Said alone, these mean one's own."""

PEOPLE = (
    _role("mother", MOTHER),
    _role("father", FATHER),
    _role("mother, father, parent", "parent eltern", "mutter mama vater papa"),
    _role("sister, half-sister, stepsister", "sister schwester"),
    _role("brother, half-brother, stepbrother", "brother bruder"),
    _role("sister, brother, sibling, twin", "sibling geschwister", "schwester bruder"),
    _role("twin", "twin zwilling"),
    _role("daughter", "daughter tochter"),
    _role("son", "son sohn"),
    _role("daughter, son, child", "child children kid kind kinder", "tochter sohn"),
    _role("grandmother, grandparent", "grandmother grandma granny gran nan oma großmutter"),
    _role("grandfather, grandparent", "grandfather grandpa grandad opa großvater"),
    _role("grandmother, grandfather, grandparent", "grandparent großeltern", "oma opa"),
    _role("grandchild, grandson, granddaughter", "grandchild grandchildren grandson granddaughter enkel enkelin"),
    _role("aunt", "aunt tante"),
    _role("uncle", "uncle onkel"),
    _role("cousin", "cousin cousine"),
    _role("niece", "niece nichte"),
    _role("nephew", "nephew neffe"),
    _role("husband, spouse", "husband ehemann mann"),
    _role("wife, spouse", "wife ehefrau frau"),
    _role("boyfriend, partner, fiancé", "boyfriend fiancé fiance verlobter", "freund"),
    _role("girlfriend, partner, fiancée", "girlfriend fiancée fiancee verlobte", "freundin"),
    _role(
        f"partner, boyfriend, girlfriend, fiancé, fiancée, {SPOUSE}",
        "partner spouse dating single in_a_relationship going_out_with seeing_anyone partnerin beziehung liiert",
        "freund freundin verlobte verlobter mann frau",
    ),
    _role("friend, best friend", "friend mate freunde", "freund freundin kumpel"),
    _role("friend, best friend, boyfriend, girlfriend, partner", "freund freundin", "kumpel"),
    _role("boss, manager, supervisor", "boss manager supervisor chef chefin vorgesetzte"),
    _role("colleague, teammate", "colleague coworker kollege kollegin"),
    _role("neighbour", "neighbour neighbor nachbar nachbarin"),
    _role("flatmate, roommate, housemate", "flatmate roommate housemate mitbewohner mitbewohnerin"),
    _role(f"dog, {BREEDS}", DOG, "dackel mischling schäferhund"),
    _role("cat", CAT),
    _role("horse, pony", "horse pony pferd"),
    _role("rabbit", "rabbit kaninchen hase"),
    _role(ANIMALS, "pet haustier tier", f"{DOG} {CAT}"),
)

SIDES = (
    Sense(
        "live reside home based address flat house apartment"
        " wohnen leben lebt lebst lebte gelebt wohnort zuhause zu_hause daheim wohnung",
        "live moved flat house apartment wohnen umgezogen umzug gezogen wohnung",
        ("home",),
        ("lives_in",),
        ("place",),
    ),
    Sense(
        "move relocate umziehen umgezogen umzug gezogen",
        "move relocate keys umzug umgezogen gezogen eingezogen schlüssel",
        ("home",),
        ("lives_in",),
    ),
    Sense(
        "grow_up grew_up hometown home_town originally come_from comes_from childhood raised roots birthplace born"
        " aufgewachsen stammen herkunft heimat kindheit geboren geburtsort",
        "grew_up born childhood hometown raised aufgewachsen geboren heimat kindheit",
        ("origin",),
        ("comes_from", "born_in"),
    ),
    Sense(
        "job work occupation profession career employer employed company for_a_living trade"
        " beruf beruflich arbeiten arbeit arbeitgeber firma betrieb stelle tätig tätigkeit",
        "job work shift career beruf arbeiten arbeit stelle",
        ("work",),
        ("works_at",),
        ("job", "org"),
    ),
    Sense(
        "study degree university uni college education major"
        " studieren studium universität hochschule ausbildung abschluss",
        "study degree university uni college graduated studieren studium ausbildung",
        ("education",),
        ("studied_at",),
    ),
    Sense(
        "hobby pastime free_time spare_time for_fun interests hobbys freizeit interessen",
        "hobby",
        ("interest",),
        ("member_of",),
        ("interest",),
    ),
    Sense("family relatives familie verwandte", "", ("people",), ("parent_of", "sibling_of", "spouse_of")),
    Sense("habit routine gewohnheit", "always every immer jeden", ("habit",)),
    Sense("plan goal future ambition pläne ziel zukunft vorhaben", "plan going_to vorhaben", ("plan",)),
    Sense("believe belief values glauben werte", "believe glauben", ("belief",)),
    Sense("decide decision entscheiden entscheidung", "decide entscheiden", ("thinking",)),
    Sense(
        "health illness condition ill diagnosis suffer gesundheit krankheit krank leiden diagnose",
        "diagnosed doctor gp hospital arzt ärztin diagnose",
        ("health",),
    ),
    Sense("money finances debt owe geld schulden finanzen", "debt loan overdraft owe schulden kredit", ("money",)),
    Sense(
        "travel holiday vacation trip visit urlaub reise reisen verreist",
        "holiday vacation trip back_from flew visited urlaub reise zurück_aus",
        relations=("visited",),
    ),
)

YEARS = r"\b[1-9]\d\b(?![.:,]?\d| ?(?:%|min|km|kg|euro|pounds|quid|years|jahre|uhr|grad))"
WIRD = rf"\b(?:werde?|wirst)\b.{{0,20}} {YEARS}\W*$"
AN_AGE = rf"\b(?:i['’]?m|i am|you['’]?re|bin|bist) (?:now |jetzt )?{YEARS}|{WIRD}|\bgeworden\b"
A_BIRTHDAY = rf"\bi['’]?m {YEARS} (?:on|in|next|today|tomorrow)\b|{WIRD}"
THINGS = (
    Sense(
        "how_old age wie_alt", "birthday turning turned years_old geburtstag jahrgang baujahr", ("self",), form=AN_AGE
    ),
    Sense("birthday geburtstag", "birthday bday turning turned born geburtstag geboren", ("self",), form=A_BIRTHDAY),
    Sense(
        "married marry wedding verheiratet heiraten hochzeit",
        "married marry wedding husband wife engaged verheiratet heiraten hochzeit standesamt",
        relations=("spouse_of",),
    ),
    Sense("meet met kennengelernt kennenlernen", "met know_each_other kennengelernt"),
    Sense(
        "leave quit resign notice kündigen aufgehört verlassen",
        "left leaving quit resigned notice last_day kündigen kündigung aufgehört letzter_tag",
    ),
    Sense(
        "language speak sprache sprechen spricht",
        "speak fluent english german french spanish italian portuguese russian polish turkish arabic chinese mandarin"
        " japanese hindi dutch sprechen englisch deutsch französisch spanisch italienisch russisch polnisch türkisch"
        " arabisch dänisch schwedisch niederländisch",
    ),
    Sense(
        "instrument musikinstrument",
        "piano guitar bass violin viola cello drums flute clarinet saxophone trumpet trombone tuba accordion ukulele"
        " klavier gitarre geige bratsche schlagzeug flöte klarinette saxofon trompete posaune akkordeon orgel",
    ),
    Sense("sing singen", "sing choir karaoke singen chor"),
    Sense(
        "sport exercise fitness sportart",
        "football soccer rugby cricket tennis basketball volleyball hockey golf running marathon swimming cycling"
        " rowing climbing bouldering hiking skiing surfing boxing yoga gym fußball handball joggen schwimmen radfahren"
        " rennrad rudern klettern bouldern wandern boxen",
    ),
    Sense(
        "diet vegetarian vegan meat eat_meat ernährung ernähren vegetarier vegetarierin vegetarisch fleisch",
        "vegetarian veggie vegan pescatarian meat gluten halal kosher vegetarier vegetarisch fleisch",
    ),
    Sense("food dish eat meal essen gericht", "eat food taste cook essen schmeckt kochen"),
    Sense(
        "alcohol alkohol",
        "drink drinking booze sober teetotal beer wine trinken trocken nüchtern bier wein",
    ),
    Sense(
        "dislike hate can't_stand not_like hassen nicht_leiden nicht_ausstehen verabscheuen",
        "hate loathe detest vile disgusting can't_stand cant_stand hassen eklig widerlich nicht_ausstehen",
    ),
    Sense(
        "afraid fear scared frightened phobia angst fürchten",
        "afraid fear scared terrified frightened phobia angst panik fürchten phobie",
    ),
    Sense("allergic allergy intolerant allergisch allergie", "allergic allergy intolerant allergie vertragen"),
    Sense(
        "medication medicine pills medikament tabletten",
        "meds tablets pills prescription dose mg tabletten medikament spritze",
        ("health",),
    ),
    Sense(
        "commute get_to_work gets_to_work zur_arbeit pendeln",
        "commute cycle bike bus train tram drive walk pendeln fahrrad rad bahn zug",
    ),
    Sense("car auto wagen", "car van auto wagen"),
    Sense("drive driving licence license führerschein", "drive driving licence license führerschein autofahren"),
    Sense("earn salary wage income verdienen gehalt", "earn salary wage verdienen gehalt netto brutto"),
    Sense("film movie", "film movie cinema kino"),
    Sense("book novel buch roman", "book novel buch roman"),
    Sense("team club verein mannschaft fan", "team club supporter season_ticket fan verein dauerkarte"),
    Sense("surgery operation op", "surgery operation op surgeon operiert"),
    Sense("die death passed_away gestorben tod", "died death funeral passed_away gestorben tod beerdigung"),
)
VOICE = Sense(
    "write style tone voice emoji slang punctuation schreiben schreibstil stil",
    "write sentences messages emoji lower_case",
)
"""Only a question with one of these words is set against the wiki's measures of a voice."""
SENSES = (*PEOPLE, *SIDES, *THINGS, VOICE)
