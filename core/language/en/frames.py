"""The ways in which people say plain things about themselves in English, each with what a friend would have asked."""

import re

from likeness.core.language.en.habits import EMOJI
from likeness.core.language.frames import Frame, Grammar

LAUGH = r"lo+l+|lmf?ao+|ha(?:ha)+h?|hehe+"
LINKS = r"and|but|so|because|cause|cuz|coz|bc|since|though|although|which|especially"
ONWARD = r"(?:so (?!much|good|many)|and (?:i|i'?m|i'?ve|can|it|it'?s|my|we|they|then|now)\b)"
"""After these, a sentence is about something else."""
STOPS = (
    rf"{LINKS}|{LAUGH}|or|as|while|when|whenever|where|if|unless|that|who|with|for|from|at|in|on|by|after|before"
    r"|during|every"
    r"|all|dude|bro|bruh|babe|now|more|better|most|the (?:most|best)|a lot|alot|very|much|too|tbh|ngl|honestly"
    r"|sometimes|again"
    r"|anymore|any more"
    r"|myself|tho|i|i'm|im|it's|its|they're|theyre|is|are|was|just|really|mostly|mainly|like|once|twice|also"
    rf"|(?!family|italy|sicily|jelly|chill?y)\w{{3,}}ly"
)
WORD = rf"(?!(?:{STOPS})(?![\w'-]))[\w&][\w'&-]*"
END = rf"(?= (?:{STOPS})(?![\w'-])|\s*(?:[^\w\s'&/-]|$)| - )"
THING = rf"{WORD}(?: {WORD}){{0,4}}{END}"
"""Up to five words, which end where the phrase does."""
FEW = rf"{WORD}(?: {WORD}){{0,2}}"
DOING = r"playing|watching|reading|cooking|baking|going|being|staying|collecting|making|listening|working|riding|living"
LIKED = (
    rf"(?:eating |drinking |doing )?+(?!my (?!job|work))(?!(?!{DOING})\w+ing {WORD})"
    rf"(?P<x>\w+ing (?:at|in|on|with|for|by) (?:the |my |an? )?{WORD}"
    rf"|the {FEW} (?:in|at) (?-i:[A-Z])[\w'&-]*(?: (?-i:[A-Z])[\w'&-]+)*{END}|{FEW}{END})"
    r"(?! (?:who|that|when|whenever|while|if|from|more|better|or|with|as)\b)"
)
"""What follows "I like", unless a clause narrows it: who dislikes "people who shout" may well like people.

"The soup in Hanoi" keeps its place, which says which soup."""
ADVERBS = (
    r"(?:(?:really|just|honestly|absolutely|actually|definitely|personally|still|do|now|officially|currently|truly) )*"
)
ME = rf"(?:i|we) {ADVERBS}"
I_DO = rf"i {ADVERBS}"
I_AM = rf"i(?:'?m| am) {ADVERBS}"
I_HAVE = rf"i(?:'?ve| have) {ADVERBS}"
DID = r"(?:i|we)(?:'?ve)? (?:just |finally |actually )?"
HAVE = rf"(?:{ME}have(?: got)?|(?:i|we)'?ve got) "
DO_NOT = rf"{I_DO}(?:don'?t|do not) {ADVERBS}"
OFTEN = r"(?:usually|always|often|normally|typically|rarely|never|mostly|try to) "
SOME = r"(?:an?|one|two|three|four|five|six|\d) (?:[\w-]+ ){0,2}?"
SIBLING = r"(?:brother|sister|sibling)s?"
CHILD = r"(?:(?:son|daughter|kid)s?|child|children)"
PET = (
    r"(?:dog|cat|pupp(?:y|ie)|kitten|rabbit|bunn(?:y|ie)|hamster|parrot|turtle|tortoise|snake|ferret|horse|guinea pig"
    r"|greyhound|labrador|terrier|spaniel|collie|retriever|poodle|beagle|pug|husky|pet)s?"
)
PARTNER = r"(?:boyfriend|girlfriend|bf|gf|partner|husband|wife|fianc[eé]e?)"
SOMEONE = (
    rf"my (?P<who>(?:(?:older|younger|little|big|best) )?(?:mum|mom|mother|dad|father|brother|sister|son|daughter"
    rf"|grandma|grandpa|grandmother|grandfather|uncle|aunt|cousin|best friend|roommate|flatmate|{PARTNER}|dog|cat))"
    r"(?: (?!is\b|has\b)[^\W\d]+(?<!ly))?? "
)
PASTIME = r"eat|drink|smoke|cook|bake|watch|play|read|wear|listen to|go to|celebrate|collect"
NUMBER = r"(?:about |around |over |almost |like )?(?:\d+|a|two|three|four|five|six|seven|eight|nine|ten) years?"

LIKING = ("Do you like {x}?", "How do you feel about {x}?")
JOB = ("What do you do for work?", "What's your job?", "What do you do for a living?")
PAST_JOB = ("What did you use to do for work?", "What was your old job?")
WORKPLACE, PAST_WORKPLACE = ("Where do you work?", "Whereabouts do you work?"), ("Where did you use to work?",)
HOME, PAST_HOME = (
    ("Where do you live?", "Whereabouts do you live?", "Where are you based?"),
    ("Where did you use to live?",),
)
PASSION = ("What's your passion?", "What are you most into?")
SUBJECT = ("What are you studying?", "What do you study?")

FRAMES = (
    Frame(rf"{I_DO}work as an? {WORD}", JOB, PAST_JOB, of="work"),
    Frame(
        rf"{I_DO}work (?:at|in|for) (?!home|night|my|a (?:bit|while))(?P<x>{THING})",
        WORKPLACE,
        PAST_WORKPLACE,
        of="work",
    ),
    Frame(
        rf"{I_AM}an? (?P<name>{THING})(?<!drinker)(?<!lover|eater)(?<!person)(?<!fan)",
        JOB,
        PAST_JOB,
        of="work",
        names="job",
    ),
    Frame(rf"{I_DO}teach (?P<x>{THING})", (*JOB[:2], "What do you teach?"), PAST_JOB, of="work"),
    Frame(rf"{I_DO}work (?:from home|remotely)", ("Do you work from home?", "Do you go into an office?"), of="work"),
    Frame(
        rf"{I_DO}(?:run|own) (?:an?|my own) (?:\w+ ){{0,2}}(?:business|shop|store|studio|company|caf[eé])",
        JOB,
        PAST_JOB,
        of="work",
    ),
    Frame(
        rf"{I_DO}(?:started|opened|launched) my own (?P<x>{THING})",
        ("Have you ever started something of your own?", "Do you have your own {x}?"),
        of="work",
    ),
    Frame(rf"{ME}live (?:in|near) (?P<name>{THING})", HOME, PAST_HOME, of="home", names="place"),
    Frame(
        rf"{I_DO}live (?:alone|by myself|on my own|with (?:my|a|two|three|\d) {WORD})",
        ("Do you live alone?", "Do you live with anyone?"),
        ("Who did you use to live with?",),
        of="home",
    ),
    Frame(
        rf"{ME}live (?:in|above|on) an? {WORD}",
        ("What kind of place do you live in?",),
        ("What kind of place did you use to live in?",),
        of="home",
    ),
    Frame(
        rf"{ME}moved to (?P<name>{THING})", ("Where did you move to?", "Have you ever moved?"), of="home", names="place"
    ),
    Frame(
        rf"(?:{I_AM}|{I_DO}come )(?:originally )?from (?P<x>{THING})",
        ("Where are you from?", "Where do you come from?"),
    ),
    Frame(
        rf"{I_DO}(?:grew up|was raised) (?:in|on|near) (?P<x>{THING})",
        ("Where did you grow up?", "Where did you live as a kid?"),
    ),
    Frame(rf"{I_DO}was born in (?:\w+ )?\d{{4}}", ("When were you born?", "What year were you born?")),
    Frame(rf"{I_DO}was born (?:and raised )?in (?P<name>{THING})", ("Where were you born?",), names="place"),
    Frame(rf"{I_AM}[1-9]\d(?: years old|(?=\s*(?:[.,!]|$)))", ("How old are you?",), ages=True),
    Frame(r"my birthday is (?:on|in) \w+", ("When's your birthday?",)),
    Frame(
        rf"(?:{I_AM}majoring in|{I_DO}major in|my major is) (?P<x>{THING})",
        ("What's your major?", *SUBJECT[:1]),
        ages=True,
    ),
    Frame(rf"(?:{I_AM}studying|{I_DO}study) (?!to |hard|abroad)(?P<x>{THING})", SUBJECT, ages=True),
    Frame(
        rf"{I_DO}(?:studied|majored in|have a degree in) (?!hard|abroad)(?P<x>{THING})",
        ("What did you study?", "What's your degree in?"),
    ),
    Frame(
        rf"{I_AM}(?:in (?:college|school|uni|university|grad school)\b|an? (?:\w+ )?student\b)",
        ("Are you a student?", "Are you still studying?"),
        ages=True,
    ),
    Frame(rf"{I_AM}learning (?!a |so |new )(?P<x>{THING})", ("Are you learning anything new?",), ages=True),
    Frame(rf"{I_DO}(?:can )?speak (?P<x>{THING})", ("What languages do you speak?", "Do you speak {x}?")),
    Frame(rf"{HAVE}(?:{SOME}|no ){SIBLING}\b", ("Do you have any siblings?", "Got any brothers or sisters?")),
    Frame(rf"{I_AM}an only child", ("Do you have any siblings?", "Got any brothers or sisters?")),
    Frame(rf"{HAVE}(?:{SOME}|no ){CHILD}{END}", ("Do you have kids?", "Have you got any children?")),
    Frame(
        rf"(?:{HAVE}|{ME}adopted )(?:{SOME}|no ){PET}(?:{END}| (?:called|named))",
        ("Do you have any pets?", "Got any animals at home?"),
    ),
    Frame(
        rf"{HAVE}an? {PARTNER}\b|{I_AM}(?:single|married|engaged){END}",
        ("Are you seeing anyone?", "Are you single?"),
        of="partner",
    ),
    Frame(rf"{SOMEONE}lives in {WORD}", ("Where does your {who} live?",)),
    Frame(rf"{SOMEONE}(?:works (?:as|at|in|for)|runs an?|teaches) {WORD}", ("What does your {who} do?",)),
    Frame(rf"{SOMEONE}is (?:called|named) {WORD}", ("What's your {who} called?", "What's your {who}'s name?")),
    Frame(rf"{SOMEONE}(?:loves|hates) (?P<x>{THING})", ("Does your {who} like {x}?",)),
    Frame(
        rf"my (?:all[ -]time |absolute )?(?P<spelt>fav(?:ou?rite|e)?) (?P<x>{FEW}) (?:of all time )?(?:is"
        rf"|has to be|would be) (?:definitely |probably )?(?P<y>{WORD}(?: {WORD})?)",
        ("What's your {spelt} {x}?", "Do you have a {spelt} {x}?"),
    ),
    Frame(
        rf"(?P<y>{WORD}(?: {WORD}){{0,3}}) is (?:definitely |probably )?my"
        rf" (?:all[ -]time )?(?P<spelt>fav(?:ou?rite|e)?) (?P<x>{FEW}){END}",
        ("What's your {spelt} {x}?", "Do you have a {spelt} {x}?"),
    ),
    Frame(rf"{I_DO}prefer (?P<x>{FEW}) (?:over|to) (?P<y>{THING})", ("Do you prefer {x} or {y}?",)),
    Frame(
        rf"(?:{I_DO}(?:love|like|hate)|{DO_NOT}like) to (?!also)(?P<x>(?:travel|cook|bake|read|dance|swim|draw|paint"
        rf"|sing|hike|ski|run|write){END}|\w+ {THING})(?! or )",
        ("Do you like to {x}?",),
    ),
    Frame(
        rf"(?:{I_DO}(?:love|like|enjoy|adore)|{I_HAVE}always (?:loved|liked|enjoyed)) (?:me some )?(?!to ){LIKED}",
        LIKING,
    ),
    Frame(rf"(?:{I_DO}(?:hate|dislike|can'?t stand)|{DO_NOT}(?:like|enjoy)) (?!to ){LIKED}", LIKING),
    Frame(
        rf"{I_AM}(?:not )?(?:an? (?:big |huge |massive )?fan of|into|obsessed with|passionate about) {LIKED}",
        ("Are you into {x}?", LIKING[0]),
    ),
    Frame(rf"{I_AM}(?:not )?(?:much of |more of )?an? (?:big |huge )?(?P<x>{WORD}) fan\b", ("Are you a {x} fan?",)),
    Frame(
        rf"{I_AM}(?:not )?(?:much of |more of )?a (?:big |huge )?(?P<x>cat|dog|morning|night|people|coffee|tea"
        r"|car|city|beach) person",
        ("Are you a {x} person?",),
    ),
    Frame(
        rf"{I_AM}(?:an? )?(?:vegetarian|vegan|pescatarian)\b", ("Do you eat meat?", "Is there anything you don't eat?")
    ),
    Frame(
        rf"{I_AM}(?:scared|afraid|terrified) of (?P<x>{THING})",
        ("Is there anything you're scared of?", "Are you scared of {x}?"),
    ),
    Frame(rf"{I_AM}(?:not |pretty |very )*(?:good|bad|terrible) at (?P<x>{THING})", ("Are you any good at {x}?",)),
    Frame(rf"(?:{I_DO}|{DO_NOT})believe in (?P<x>{THING})", ("Do you believe in {x}?",)),
    Frame(r"my (?:biggest )?(?:dream|goal) is to \w+ \w+", ("What's your dream?", "What do you hope to do one day?")),
    Frame(rf"{I_DO}(?:want to|wanna) (?:be|become) an? (?P<x>{THING})", ("What do you want to be?",)),
    Frame(rf"(?P<name>{FEW}) is (?:really )?my (?:passion|hobby|thing)\b", PASSION, names="interest"),
    Frame(
        rf"(?P<name>{FEW}) (?:makes me (?:so |really )?(?:happy|feel)|(?:helps|keeps|gives|brings|calms|relaxes) me"
        r"|(?:for me )?is (?:like )?(?:a|my) way to) ?\w*",
        ("What do you get out of {name}?", "Why do you like {name}?"),
        names="interest",
    ),
    Frame(
        rf"{I_HAVE}been into (?P<x>{FEW}) (?:since|for) \w+",
        ("How long have you been into {x}?", "When did you get into {x}?"),
    ),
    Frame(
        rf"i (?:loved|used to love) (?P<x>\w+ing {WORD})[\w ]* (?:when i was (?:a kid|young|younger|little)"
        r"|as a (?:kid|child))",
        ("What did you like doing as a kid?",),
    ),
    Frame(
        rf"{I_DO}(?:love|like|enjoy) (?:running|having) my own (?P<x>{WORD}){END}",
        ("Do you have your own {x}?", "Do you like having your own {x}?"),
        of="work",
    ),
    Frame(r"(?:i )?(?:lost|quit|left) my job as an? \w+", PAST_JOB),
    Frame(
        rf"(?P<x>{WORD}(?: {WORD}){{0,3}}) (?:really )?motivates me\b", ("What motivates you?", "What keeps you going?")
    ),
    Frame(
        rf"(?P<x>{FEW}) (?:is|are) (?:so |really |very |super )?important to me\b",
        ("What's important to you?", "What matters most to you?"),
    ),
    Frame(
        rf"{I_DO}believe (?:that )?(?!in |so|i |we )(?P<x>{FEW}) (?:is|are|matters?|should|can) \w+",
        ("What do you believe in?",),
    ),
    Frame(r"my (?:main )?hobb(?:y is|ies are|ies include) \w+", ("What are your hobbies?", "What do you do for fun?")),
    Frame(
        rf"{I_HAVE}been (?P<x>\w+ing(?: {FEW})?) (?:for {NUMBER}|since (?:\d{{4}}|i was))",
        ("How long have you been {x}?",),
    ),
    Frame(
        rf"(?:{I_HAVE}(?:never |only )?been to|{ME}(?:went to|visited|travell?ed to)) (?P<name>{THING})",
        ("Have you ever been to {name}?",),
        names="place",
    ),
    Frame(rf"(?:{I_HAVE}|i )never (?:been|gone|went) (?P<x>\w+ing){END}", ("Have you ever been {x}?",)),
    Frame(rf"{I_HAVE}never (?P<verb>tried|played|watched|eaten|seen) (?P<x>{THING})", ("Have you ever {verb} {x}?",)),
    Frame(rf"i used? to (?P<verb>play|collect) (?P<x>{THING})", ("Did you ever {verb} {x}?",)),
    Frame(rf"i used? to work (?:as|at|in|for) (?P<x>{THING})", PAST_JOB),
    Frame(rf"(?:i|we) used? to live in (?P<x>{THING})", PAST_HOME),
    Frame(
        rf"{I_DO}(?:{OFTEN})?(?:get|wake) up (?:at|around|before) \w+",
        ("What time do you get up?", "Are you an early riser?"),
    ),
    Frame(rf"{I_DO}drive an? (?P<x>{THING})", ("What do you drive?", "Do you have a car?")),
    Frame(rf"{I_DO}(?:{OFTEN})?play (?P<x>{THING})", ("Do you play {x}?",)),
    Frame(rf"(?:{I_DO}(?:{OFTEN})?|{DO_NOT})(?P<verb>{PASTIME}) (?!an? )(?P<x>{FEW}){END}", ("Do you {verb} {x}?",)),
    Frame(
        rf"{DO_NOT}(?P<verb>drink|smoke|drive|cook)(?: at all| much| anymore)?(?=\s*(?:[.,!]|$))", ("Do you {verb}?",)
    ),
)


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{pattern})(?![\w'])", re.IGNORECASE)


GRAMMAR = Grammar(
    FRAMES,
    opening=re.compile(
        r"(?i)(?:[,;:]| -|\b(?:and|but|so|because|cause|cuz|since|o+h+|a+h+|h+m+|ye(?:a+h?|s|p)|yup|nah|no|nope|well"
        r"|honestly|tbh|actually|personally|true|ok|okay|anyway|btw|also|plus|babe|wow|omg|same|i think|i do)) +"
    ),
    joint=re.compile(rf"(?i)[,;]| - | (?:{LINKS}|that|who) "),
    pause=re.compile(rf"(?i)\b(?:{LAUGH})\b[.!]*|(?:{EMOJI.pattern})+|(?= {ONWARD}|, i(?:'?m)? )"),
    unreal=_any(
        r"if|when|whenever|unless|wish|imagine|suppose|pretend|said|says?|told|thought|thinks|asked|maybe|would|jk"
    ),
    fleeting=_any(
        r"today|tonight|tomorrow|yesterday|right now|rn|atm|at the moment|for now|later|soon|recently|lately|earlier"
        r"|(?:this|next|last) (?:morning|afternoon|evening|night|week|weekend|month|year|summer|winter|semester|\w+day)"
        r"|ago|i'?ll|i will|going to|gonna|about to"
    ),
    leans=_any(
        r"you|your|yours|you'(?:re|ve|ll|d)|u|ur|ya|he|he'?s|she|she'?s|him|his|her|this|these|those|here|there|then"
        r"|ones?(?! of)|that'?s|that(?= (?:is|was|would|sounds)|\W*$)|(?:in|of|on|with|about) (?:it|them)"
        r"|also|as well|either|instead|the same|jk|kidding"
        r"|but(?= (?!(?:i|im|ive|it|its|when|only)\b))"  # It turns to something else that was being talked of.
    ),
    vague=re.compile(
        r"(?i)\b(?:it|them|him|her|us|me|they|that|this|these|those|ones?|both|some|any|each|others?|such|there|here"
        r"|their|how|what|why|things?|stuff|something|anything|everything|nothing|parts?|idea|way|kinds?|types?|lots?"
        r"|flavou?r|character|episode|scene|level|version|good|bad|easier|harder|different|new|certain|similar)\b"
        r"|\b(?:to|of|about|using|having|getting|being|doing|making|taking|seeing|putting|adding|going|trying)$"
        r"|\bthe (?!(?-i:[A-Z]|.+ (?:in|at) [A-Z])|gym|beach|outdoors|piano|guitar|violin|cello|drums)|([a-z])\1\1"
        r"|\bthe (?-i:[A-Z]\w* [a-z]+)(?<!s)$"  # "The Thai place" could be any, unlike "the Bond films".
    ),
    echo=re.compile(
        rf"(?i)(?<=\bi) also\b|(?<=\bi'm) also\b| (?:too+|as well|though|tho)(?=\s*(?:[^\w\s]|$)| (?:lol|{LINKS})\b)"
    ),
    asks_of_the_past=_any(r"did|was|were|had|used? to|have you ever"),
    to_you={"my": "your", "our": "your", "myself": "yourself"},
    as_past=(
        (rf"^(i|we) {ADVERBS}(live|work|teach|run|own)\b", r"\1 used to \2"),
        (rf"^(i)(?:'?m| am) {ADVERBS}", r"\1 used to be "),
    ),
    endings={
        "work": _any(rf"{DID}(?:(?:got|was|been) (?:fired|sacked|laid off|let go)|(?:quit|lost|left) my job|resigned)"),
        "home": _any(rf"{DID}moved (?:to|out|house|into)"),
        "partner": _any(rf"{DID}(?:broke up|split up|got (?:dumped|divorced))"),
    },
)
