"""The small words of a question and of its answer, in English and German."""

import re
import unicodedata
from functools import lru_cache

from likeness.core.language.en.questions import UNMARKED_QUESTION
from likeness.core.language.sentences import is_question
from likeness.core.language.terms import stem, word_set
from likeness.core.language.words import STOP_WORDS, words

GERMAN = word_set("""
    wer wen wem wessen was wo woher wohin wann warum wieso weshalb wie welche welcher welches welchen welchem worauf
    wovor wovon worüber wogegen womit wofür woran wozu wieviel wieviele der die das den dem des ein eine einen einem
    einer eines kein keine keinen ich du er sie es wir ihr mich dich ihn mir dir ihm uns euch ihnen sich mein meine
    meinen meinem meiner meines dein deine deinen deinem deiner deines sein seine seinen seinem seiner seines ihre ihren
    ihrem ihrer ihres unser unsere bin bist ist sind seid war warst waren gewesen hab habe hast hat haben habt hatte
    hattest hatten gehabt wird wirst werden wurde wurden geworden kann kannst können konnte will willst wollte möchte
    muss soll darf und oder aber nicht noch schon mal denn eigentlich auch doch ja nein nur sehr so da dort im in am an
    auf aus bei beim mit nach von vom zu zum zur für über um vor seit gegen als ob dass man etwas gibt viel viele
""")
"""Words that carry no subject."""
ONLY_GERMAN = GERMAN - STOP_WORDS - word_set("die war hat bin man den wen dem des um gibt mal wo") | word_set(
    "macht wohnt lebt arbeitet"
)
FRAMING = word_set("""
    according anyone anything anywhere describe described exactly ever kind kinds know likely many mention mentioned say
    said says somebody someone something sort type types tell told whats wheres whos whose please really usually often
    long called call calls name named names nickname get gets got go goes going gone went make makes made take takes
    took taken thing things one now currently current nowadays today present still moment days previously previous
    former formerly earlier old used use ago recently lately main happen happened happening regularly shared
    share related
    heißt heisst heißen heissen name namen nennt genannt spitzname macht machen machst gemacht geht gehen gegangen
    bekommen bekam sagt gesagt erzähl erzählt weißt bitte genau oft lange jetzt heute aktuell derzeit momentan zurzeit
    inzwischen mittlerweile immer früher vorher davor zuvor ehemalige ehemaliger alte alter alten art zusammen passiert
""")
"""Words that frame a question, or set its time, and are no part of what it is about."""
SLIGHT = word_set("""
    like likes liked enjoy enjoys love loves favourite favorite prefer think thinks feel feels want wants first last new
    next good best well play plays follow follows own owns keep keeps start started begin began time year years month
    day people person place town city country put give gave come comes came way activity activities view opinion
    isst mag magst gern gerne liebsten findet hält denkt erste ersten erstes letzte letzten neue neuen neuer gut spielt
    spielen spielst angefangen zeit jahr jahre monat tag leute ort stadt land kommt kommst gehört
""")
"""An answer need not hold these."""

FIRST_PERSON = word_set("""
    i i'm im i've ive i'd i'll my me mine we our ich mein meine meinen meinem meiner mir mich wir hab bin
""")
YOU = word_set("""
    you you're youre your you've youve u ur yours du dein deine deinen deinem deiner dir dich bist hast biste haste
""")
THIRD_PERSON = word_set("he hes he's him his she shes she's her they theyre they're er sie ihn ihm der die")
MY = word_set("my our mein meine meinen meinem meiner meines unser unsere unseren unserem unserer")
YOUR = word_set("your ur dein deine deinen deinem deiner deines euer eure")
THEIR = word_set("his her their sein seine seinen seinem seiner ihre ihren ihrem ihrer dessen deren")

LOOKS_BACK = re.compile(
    r"(?i)\b(?:used? to|previous\w*|former\w*|earlier|ex|(?<!how )old(?= \w)|last (?:job|home|employer)|ever"
    r"|früher\w*|vorher\w*|vorige\w*|davor|zuvor|ehemalig\w*|alte[nrm]?|jemals)\b"
)
BEFORE = re.compile(r"(?i)\b(?:before|bevor|vor (?:dem|der|seine\w|ihre\w))\b")
"""In a question about the past, what follows it is not what is asked after: "Where did she live before York?"."""
MOVED_TO = re.compile(r"(?i)\b(?:move|relocate)d? to\W*$|^wohin\b.*gezogen")
"""Worded in the past, it asks after the present."""
ANY_ONE = word_set("a an another some ein eine einen einem einer")
HAVING = word_set("have has had got own owns hat hast haben hatte")
BEFORE_A_NAME = word_set("nach in auf aus bei")
"""German gives every noun a capital. One that follows these without an article is a name."""
IN_JEST = re.compile(
    r"(?i)\b(?:(?:basically|practically) an? |just kidding|jk\b|(?:win|won) the lottery|im lotto"
    r"|(?:kleiner|nur ein) scherz|bin (?:\w+ ){0,2}(?:quasi|praktisch|im grunde) )"
)
"""Stock ways to say what is not so, which the selector may take at their word."""
IN_THE_PAST = re.compile(
    r"(?i)\b(?:did|were|had|(?<=\w )was|war|waren|hatte|wurde|wohnte|lebte|arbeitete|machte)\b"
    r"|\b(?:hat|hast|ist|bist)\b.* \w*ge\w+(?:t|en)\W*$"
)
FOR_A_NAME = re.compile(r"(?i)\b(?:called|named?|names|namens?|hei(?:ß|ss)(?:t|en))\b")
"""In a question it asks for a name, and in a message it asks for one or gives one."""
TOLD_AS_PAST = re.compile(
    r"(?i)\b(?:was|were|had|did|went|got|left|met|quit|came|took|ran|bought|sold|lost|won|broke|began|gave|\w{2,}[^\We]ed"
    r"|war|waren|hatten?|wurden?|kam|ging|ge\w{3,}t|(?:an|auf|aus|ein|um|ab)ge\w{3,}(?:t|en)|geboren|gestorben)\b"
)
ASKS = {
    "when": r"when|wann|(?:what|which) (?:year|month|day|date)|welche[mn]? (?:jahr|monat|tag)",
    "where": r"where\w*|wo|woher|wohin|(?:what|which) (?:town|city|country)|welche[rm]? (?:stadt|ort|land)",
    "who": r"who|whos|whom|wer|wen|wem|called|names?|hei(?:ß|ss)(?:t|en)|tell me about|know about|how .* related",
    "why": r"why|warum|wieso|weshalb",
    "number": r"how (?:many|much|long|old|far|often)|wie (?:viele?|lange|alt|weit|oft)|wieviele?",
    "how": r"how|wie",
}
"""What sort of answer is wanted. The first that fits counts."""
UNMARKED_IN_GERMAN = re.compile(r"(?:und )?(?:wie|wo|wer|wann|warum|wieso|was (?:macht|ist)|(?:hast|bist) du)\b[^.!]*$")
ENDING = re.compile(r"(?<=\w{4})(?:ung|er|em|e|n|s|t)+$")
PARTICIPLE = re.compile(r"^(an|auf|aus|ein|um|ab|mit|weg|kennen)?ge(?=\w{3,}(?:t|en)$)")


def is_german(text: str, *, if_unclear: bool = False) -> bool:
    found = words(text)
    german = sum(word in ONLY_GERMAN or any(letter in word for letter in "äöüß") for word in found)
    english = sum(word in STOP_WORDS and word not in GERMAN for word in found)
    german += bool(found) and found[0] in ("wo", "hat")
    return german > english if german != english else if_unclear


def is_asking(text: str) -> bool:
    """With a question mark or, as in a chat, without."""
    lowered = text.lower().strip()
    return is_question(text) or bool(UNMARKED_QUESTION.match(lowered) or UNMARKED_IN_GERMAN.match(lowered))


def folded(word: str) -> str:
    plain = unicodedata.normalize("NFD", word.replace("ß", "ss").removesuffix("'s"))
    return unicodedata.normalize("NFC", plain.replace("\u0308", ""))


@lru_cache(50_000)
def root(word: str, german: bool) -> str:
    """Of a lower-case word: the same for "wohnt", "wohnen" and "gewohnt"."""
    return ENDING.sub("", PARTICIPLE.sub(r"\1", folded(word))) if german else stem(word)
