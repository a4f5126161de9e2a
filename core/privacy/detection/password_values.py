"""What can be a password or a code, once a cue has pointed at it."""

from likeness.core.privacy.detection.folding import Text, digits_of
from likeness.core.privacy.detection.lookalikes import CALENDAR, UNIT
from likeness.core.privacy.detection.ordinary import ORDINARY, SMALL_WORDS, is_stand_in
from likeness.core.privacy.detection.patterns import Pattern, either, vocabulary, word
from likeness.core.privacy.detection.tokens import Token

DIGIT_CODE = Pattern(r"""
    (?:[A-Z]-)? [\#*]?
    (?: \d(?:[~-]\d){3,7} | \d\d?(?:-\d\d?){2,3} | \d\d(?:~\d\d){1,3} | \d{3,4}(?:[~-]\d{3,4}){1,7} | \d{3,32} )
    (?:\#|\*(?!\*))? (?![\w%/@]|[.:,-]\d|[!$&+.-]\w)
""")
COUNTED = Pattern(
    "~" + word("lines characters chars digits words zeichen zeilen caractères caracteres minutes days attempts")
)
LETTERED_CODE = Pattern(r"""
    [A-Z\d]{3,10} (?:-[A-Z\d]{3,6}){0,4} \#? | [a-z]?\d{2,6}[a-z]\d{0,4} | [a-z]\d{3,6}
    | [a-z\d]{4,5}(?:-[a-z\d]{4,5}){1,3}
""")
AFTER_A_COUNT = either("""
    st nd rd th [ap]m h hrs? mins? s x k [kmg]b(?:ps|it)? [mg]hz bits? bytes? chars? characters? digits? days? years?
    letters? stellige?[nrs]? factor step ish
""")
NUMBERED_THING = either("""
    sha aes rsa utf base argon pbkdf oauth md win windows ios ps ipv iphone office fido covid wi-?fi wpa pkcs python
    microsoft playstation xbox galaxy pixel macos android ubuntu x s3 ec tls ssl http
""")
PRODUCT = either(r"""
    1password [2m]fa iphone ipad icloud macbook macos lastpass keepass(?:xc)? nordpass paypal github gitlab linkedin
    youtube whatsapp tiktok ebay wordpress playstation mysql postgresql mongodb onedrive openai chatgpt fritz!?box at&t
    javascript typescript
""")
HARMLESS = Pattern(rf"""
    \d{{1,4}}(?:[.:,]\d{{1,3}})?\+?-?{AFTER_A_COUNT} | {NUMBERED_THING}[\#-]?\d{{1,3}}(?:\w|-[a-z]{{3,10}}|\.\d\d?)?
    | {PRODUCT}(?:'s)?
    | v?\d{{1,4}}(?:\.\d{{1,4}}){{1,3}} | \d\d?[:h]\d\d | [\d-]{{10}}t[\d:.+-]{{5,24}}z? | [0-9a-f-]{{32,64}}
    | (?:\w{{2,12}}://|www\.|\~?/|\./|--).{{1,128}} | [^@]{{1,64}}@[\w-]{{1,60}}\.[\w.]{{2,30}} | @[a-z_.]{{2,30}}
    | [\w./-]{{1,100}}\.(?:com|org|net|io|de|fr|es|uk|txt|pdf|docx?|xlsx?|py|js|jsonl?|ya?ml|env|md|kdbx|zip|png|jpg)
    | (?:\w\.){{1,4}}\w | \d{{2,4}}x\d{{2,4}} | -[\w-]{{1,60}} | \w{{1,8}}-[^\W\d]{{9,30}}
""")
INNER_SYMBOL = Pattern(r"\w[!@\#$%^&*+?\~]{1,3}\w | ^[!$%^&\#]\w{5} | \w{4}[@\#$%^&+]$")
HUMP = Pattern(r"[a-z]{2}[A-Z]")
PLAIN_WORD = Pattern(r"[^\W\d_]{1,40}(?:[-_.][^\W\d_]{1,20}){0,6} | \d{1,4}")
INFLECTED = Pattern(r"\w{3}(?:ed|ing|ly|able|ible|less|ful|ous|ive|iert|lich|mente)$")
AFTERTHOUGHTS = vocabulary("""
    btw lol haha ok okay if but all no with without and so now though tho i lowercase fyi please pls thanks x xx like
    alles ohne aber und mit tout sans mais et avec todo sin pero y con
""")
PARTICLES = vocabulary("de la del du le el")
LONGEST_PHRASE = 7


def digit_code(text: Text, token: Token) -> Token | None:
    """The digits that start at a token, which may run on over spaces, as in "731 904"."""
    star_key = text.cased.endswith(" *", 0, token.start) and "*" not in token.tail
    match = DIGIT_CODE.match(text.cased, token.start - star_key)
    if not match or UNIT.match(text.lower, match.end()) or COUNTED.match(text.lower, match.end()):
        return None
    is_date = len(digits_of(match[0])) > 6 and CALENDAR.match(match[0])
    return None if is_date else Token(match.start(), match[0])


def is_lettered_code(value: str) -> bool:
    if len(value) < 4 or value.isdigit() or not digits_of(value):
        return False
    return bool(LETTERED_CODE.fullmatch(value)) and not HARMLESS.fullmatch(value.lower())


def looks_made_up(value: str) -> bool:
    """Whether no language has such a word."""
    core = value.rstrip("!")
    if len(value) < 5 or " " in value or not any(map(str.isalpha, core)):
        return False
    if HARMLESS.fullmatch(core.lower()) or is_stand_in(value):
        return False
    is_chain = sum(map(core.count, "-_.")) > 1 and SMALL_WORDS.isdisjoint(core.lower().split("-"))
    return bool(digits_of(core) or is_chain or INNER_SYMBOL.search(core) or HUMP.search(core))


def is_unmistakable(value: str) -> bool:
    """Made up beyond doubt, so that it needs no "is" before it."""
    if len(value) < 7 or any(mark in value for mark in "()[]{}/=<>:\\"):
        return False
    return looks_made_up(value) and bool(digits_of(value) or INNER_SYMBOL.search(value))


def is_distinctive(value: str) -> bool:
    """Whether the same characters elsewhere are surely the same secret."""
    if not any(map(str.isalpha, value)):
        digits = digits_of(value)
        return len(digits) >= 6 and len(set(digits)) > 2 and not digits.endswith("000")
    return len(value) >= 6 and (looks_made_up(value) or value.count(" ") > 1 or (len(value) > 14 and " " not in value))


def plain_words(text: Text, tokens: list[Token]) -> Token | None:
    """A dictionary word or a phrase can be the value only when the clause ends with it."""
    first = tokens[0]
    if first.form == "quoted":
        return None if first.lower in ORDINARY or is_stand_in(first.value) else first
    phrase = _clause(tokens)
    words = [token.lower.rstrip("!") for token in phrase]
    if not words or not all(PLAIN_WORD.fullmatch(each) for each in words) or not _is_odd(words):
        return None
    return Token(first.start, text.cased[first.start : phrase[-1].end])


def _clause(tokens: list[Token]) -> list[Token]:
    for count, token in enumerate(tokens[: LONGEST_PHRASE + 1]):
        if token.value == "/":
            return []  # What came before was the user name.
        if (
            token.form == "sign"
            or not token.value
            or (count and (token.form == "label" or token.lower in AFTERTHOUGHTS))
        ):
            return tokens[:count]
        if token.form != "word" or "?" in token.tail:
            return []
        if token.closes:
            return tokens[: count + 1]
    return []


def _is_odd(words: list[str]) -> bool:
    """Whether the words would make a strange remark about a password."""
    odd = [each for each in words if each not in ORDINARY and (len(each) > 13 or not INFLECTED.search(each))]
    if len(words) == 1:
        return bool(odd) and len(words[0]) >= 4 and not HARMLESS.fullmatch(words[0]) and not is_stand_in(words[0])
    inner = [each for each in words[1:] if each not in PARTICLES]
    return SMALL_WORDS.isdisjoint([words[0], *inner]) and len(odd) >= max(2, len(words) - 1)
