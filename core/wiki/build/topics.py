"""The topic of a sentence, by its vocabulary. The same sentence always gets the same heading."""

from collections import Counter, defaultdict

from likeness.core.language.terms import stem
from likeness.core.language.words import words

OTHER_TOPIC = "Other things"
LEAST_WEIGHT = 1.5
LONG_SENTENCE = 170
"""In characters. One so long brushes against many topics, and needs a word that settles it."""

MISLEADING = frozenset({"booked", "booking", "catered", "catering", "sporting", "guineas", "composing"})

# Before the bar stand words that settle a topic, and after it words that hint at it. An earlier topic wins a tie.
VOCABULARY = {
    "Roots": "born childhood hometown ancestor heritage upbringing boyhood roots native | grew young youth kid name",
    "Animals": """pet dog cat puppy pup kitten turtle tortoise horse rabbit hamster parrot snake greyhound vet animal
        reptile pooch | guinea pig bird fish paw breed leash""",
    "Work": """job career boss manager colleague coworker employer employee office salary promotion profession hired
        fired business startup client customer company apprentice apprenticeship internship intern resigned freelance
        entrepreneur investor | work shop retired store trade interview desk meeting project studio shift officer
        marketing brand contract venture partnership""",
    "Love": """wife husband partner girlfriend boyfriend married marry marriage wedding fiance fiancee divorce
        breakup spouse courtship romance | engaged dating relationship anniversary single ex""",
    "Family": """family fam mother father parent sister brother sibling son daughter grandma grandpa grandmother
        grandfather grandparent granny aunt auntie uncle cousin niece nephew pregnant | kid child baby adoption""",
    "Home": """apartment landlord mortgage roommate flatmate housemate relocate lodging neighbourhood neighborhood
        home flat | house live rent neighbour neighbor furniture room town city shelf kitchen""",
    "Learning": """university college degree studied diploma graduated exam thesis phd education scholarship professor
        school | study class course teacher student lecture language lesson workshop mentor learn seminar""",
    "Health": """health doctor hospital surgery illness sick injury injured allergy allergic therapy therapist anxiety
        depression diagnosed medication disease intolerant insomnia migraine physio cancer fever | pain sleep stress
        recovery tired knee ankle mental diet counseling hurt""",
    "Writing": """screenplay script essay manuscript poem poetry blog writer journal diary pamphlet verse prose | write
        publish draft newspaper article print printer story editor""",
    "Books": "book novel author fiction library reader literature | read chapter fantasy series",
    "Music and dance": """music song sing choir band concert guitar piano violin drum album dance dancer ballet jazz
        orchestra musician choreography singer gig | tune instrument perform performance stage rehearsal""",
    "Art and making": """art artist paint pottery sculpture photography sketch knitting sewing craft gallery woodwork
        ceramics mural crochet | draw design creative exhibition museum canvas camera""",
    "Films and games": """movie film cinema tv television netflix anime gaming videogame chess scrabble puzzle xbox
        playstation nintendo theatre theater podcast trilogy | game watch show episode actor""",
    "Sport": """sport gym workout yoga marathon football soccer basketball tennis swim cycling boxing kickboxing
        fitness surf ski golf baseball cricket rugby tournament championship teammate jogging | team run race bike
        training coach exercise match score season""",
    "Food and drink": """food cook bake recipe meal restaurant coffee tea cake dessert vegan vegetarian pizza cheese
        chocolate wine beer bread soup curry dairy pasta sushi | eat drink dinner lunch breakfast dish taste""",
    "Outdoors": """hike camping mountain forest trail gardening beach lake outdoors waterfall | nature climbing walk sea
        park river sunset weather plant flower ocean tree""",
    "Travel": """travel trip vacation holiday abroad flight voyage tour passport roadtrip | visit sail ship train
        airport hotel country explore""",
    "Money": """money debt loan savings budget tax frugality frugal wealth invest afford finance financial | bank pay
        pound dollar cost price expense cash rich poor""",
    "Faith and morals": """god church faith pray prayer religion religious mosque synagogue temple sermon spiritual
        virtue moral morality conscience atheist providence | soul honest honesty sincerity integrity vice truth""",
    "Community and causes": """volunteer charity community activist activism politics political election campaign
        government equality rights shelter fundraiser donate protest assembly council veteran homeless | public vote
        justice society citizen governor law policy cause""",
    "Science and technology": """science scientific experiment software programming computer engineering physics
        chemistry biology mathematics electricity invention laptop | code app data research tech machine online""",
    "Friends": "friend friendship buddy acquaintance pal lonely loneliness | mate party club people alone",
    "Deciding": "decide decision choice choose judgment judgement dilemma | option advice risk reason method opinion",
    "Hopes and plans": "goal ambition aspire aspiration | dream plan hope future someday",
}
TOPICS = (*VOCABULARY, OTHER_TOPIC)


def _weights() -> dict[str, list[tuple[str, int]]]:
    weights = defaultdict(list)
    for topic, vocabulary in VOCABULARY.items():
        for weight, group in zip((3, 1), vocabulary.split("|"), strict=True):
            for term in {stem(word) for word in group.split()}:
                weights[term].append((topic, weight))
    return dict(weights)


WEIGHTS = _weights()


def topic_of(sentence: str, context: str = "") -> str:
    """One of `TOPICS`. The `context`, such as what led up to it, decides where the sentence does not."""
    votes = _votes(sentence)
    is_long = len(sentence) > LONG_SENTENCE
    around = _votes("" if is_long else context.replace(sentence, " "))
    weights = {topic: votes[topic] + min(around[topic], 4) / 2 for topic in VOCABULARY if votes[topic] or not votes}
    best = max(weights, key=weights.__getitem__)
    return best if weights[best] >= (3 if is_long else LEAST_WEIGHT) else OTHER_TOPIC


def _votes(text: str) -> Counter[str]:
    votes: Counter[str] = Counter()
    for term in {stem(word) for word in words(text) if word not in MISLEADING}:
        for topic, weight in WEIGHTS.get(term, ()):
            votes[topic] += weight
    return votes
