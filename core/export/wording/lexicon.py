"""The few classes of English words that the rules need in order to find where a noun phrase ends."""

from likeness.core.language.terms import EMPTY_WORDS, IRREGULAR, word_set
from likeness.core.wiki.build.checks import DATE_WORDS, NUMBER_WORDS

PAST_FORMS = (frozenset(IRREGULAR) - word_set("children favourite mom mum dad")) | word_set(
    """
    was were had did got made said felt knew became put cut set hit let quit read led lent lay sat stood meant drank
    woke rose shook threw swore bore bred fed fought forgot hid hung hurt sought shot shut slept spoke stole struck
    stuck understood undertook withdrew known thrown spoken broken driven eaten fallen forgotten born shown worn
    """
)
PLAIN_PASTS = {"made": "make", "got": "get", "had": "have", "became": "become", "put": "put", "set": "set"}
VERBS = word_set(
    """
    add allow appear ask become begin believe belong bring call care cause change choose continue deserve enjoy expect
    fill find follow grow happen hate help hold include inspire involve learn leave lift live lose love matter meet
    miss motivate move offer open prefer provide push reflect remain remember remind represent require run serve share
    show sit speak spend stand start stay stop suit symbolize teach tell tend turn understand use build buy eat hear
    pay send sell write die try drive keep make give get go come take say see think know adopt apply arrive attend
    establish enter finish join land launch marry pass publish receive retire return sail settle
    """
)
FUNCTION_WORDS = word_set(
    """
    across along alongside among amongst although behind beside besides beyond despite either except far however
    inside near nearby often onto outside past per plus rather shall soon thus till toward towards together unless via
    whenever whereas whether wherever whose within without whatever later earlier afterward afterwards ago today
    tonight tomorrow yesterday last next instead cause cuz coz less least several none neither therefore
    """
)
VAGUE_NOUNS = word_set(
    """
    ability account advantage amount area aspect attention balance bed beginning blast break bunch case chance change
    circumstance comfort corner couple course day deal degree effect effort end experience eye face fact favor favour
    feeling focus form future half hand head heart help hour idea impact instance issue journey joy kind level life
    load look love manner matter means mind minute moment month morning name need news night number occasion one
    opportunity order other own part path people period person photo pic picture piece place point post power present
    process progress purpose question reason reminder rest result return role sake self sense share shot side
    situation sort soul source space spirit spot start state step story subject success support time ton top turn type
    use variety view week weekend while word world year evening afternoon truth go-to fave fav favorite favourite
    passion difference connection importance peace happiness strength energy answer reply visit motivation inspiration
    stuff thing lot bit lots plunge push rocks memory thought thanks ride challenge opinion following former latter
    whole affection proposal supper dinner lunch breakfast
    """
)
PRAISE = word_set(
    """
    own new old little great good amazing awesome cool nice lovely wonderful beautiful big huge whole very really
    super fun special perfect incredible fantastic gorgeous latest recent few other same small tiny cute main real
    """
)
KIN = word_set(
    """
    mother father mum mom dad parents sister brother sisters brothers siblings son daughter kids children wife husband
    partner girlfriend boyfriend grandma grandpa grandmother grandfather gran granny aunt uncle cousin niece nephew
    friend friends boss colleague colleagues family fam neighbour neighbor mentor
    """
)
PETS = word_set("dog dogs cat cats puppy pup pups kitten turtle turtles rabbit hamster parrot horse snake pet pets")
PASTIMES = word_set(
    """
    art baking basketball bookbinding boxing camping chess climbing cooking counseling cycling dance dancing drawing
    fishing football gaming gardening golf hiking journaling kickboxing knitting meditation music nature painting
    photography poetry pottery reading running sailing sewing singing skiing soccer surfing swimming teaching tennis
    traveling travelling volunteering writing yoga fashion politics religion education adoption therapy exercise
    """
)
NOT_A_NAME = DATE_WORDS | word_set("mon tue tues wed thu thurs fri sat sun ok tv omg lol btw fyi god")
ADVERBS = (
    r"(?:(?:just|also|even|finally|recently|really|actually|still|now|totally|absolutely|definitely|always|soon|then"
    r"|first|once|currently|afterwards?|accordingly) )*"
)
"""A pattern for those that may stand between a subject and its verb."""
TO_YOU = {"i": "you", "we": "you", "me": "you", "us": "you", "my": "your", "our": "your", "mine": "yours"} | {
    "myself": "yourself",
    "ourselves": "yourselves",
}
CLOSED = EMPTY_WORDS | FUNCTION_WORDS | frozenset(NUMBER_WORDS) | DATE_WORDS


def to_you(text: str) -> str:
    return " ".join(word if word == "US" else TO_YOU.get(word.lower(), word) for word in text.split())


def base_form(verb: str) -> str | None:
    """Of a verb in the past tense, if it is one of those listed here."""
    guesses = (verb[:-2], verb[:-1], verb[:-3], verb[:-3] + "y") if verb.endswith("ed") else ()
    return (IRREGULAR | PLAIN_PASTS).get(verb) or next((guess for guess in guesses if guess in VERBS), None)


def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word


def is_past(word: str) -> bool:
    return word in PAST_FORMS or (word.endswith("ed") and not word.endswith("eed") and len(word) > 4)


def tells_of_the_past(said: list[str]) -> bool:
    """Not by an adjective such as the one in "I am tired"."""
    being = ("am", "is", "are", "so", "very", "really", "feel", "i'm", "it's", "we're", "be", "get", "a", "the")
    return any(is_past(word) and before not in being for before, word in zip(["", *said], said, strict=False))


def is_verb(word: str) -> bool:
    return is_past(word) or word in VERBS or singular(word) in VERBS or word.removesuffix("es") in VERBS


def is_adverb(word: str) -> bool:
    return word.endswith("ly") and word not in ("family", "italy", "assembly", "rally", "supply", "butterfly", "lily")
