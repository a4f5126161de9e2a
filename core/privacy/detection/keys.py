"""API keys, tokens, private keys, recovery phrases, and credentials in links and commands."""

from collections.abc import Iterator
from itertools import pairwise

from likeness.core.language.words import STOP_WORDS
from likeness.core.privacy.detection.folding import Hints, Text
from likeness.core.privacy.detection.lookalikes import labelled_otherwise
from likeness.core.privacy.detection.ordinary import is_stand_in
from likeness.core.privacy.detection.patterns import Pattern, either, word
from likeness.core.privacy.findings import Finding

LONG_TOKEN = Pattern(r"(?<![\w+-])[A-Za-z0-9][A-Za-z0-9_+/.\~-]{11}[A-Za-z0-9_+/.\~=-]*")
PREFIX = either(r"""
    sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ gh[pousr]_ github_pat_ glpat- glrt- xox[abeprs]- xapp- AIza ya29\.
    GOCSPX- hf_ npm_ pypi- gsk_ xai- pplx- r8_ do[opr]_v1_ shp(?:at|ss|ca)_ sq0(?:atp|csp)- SG\. key- lin_api_ ntn_
    secret_ dckr_pat_ hvs\. dp\.(?:pt|st)\. tskey- sbp_ nvapi- figd_ ATATT PMAK- AGE-SECRET-KEY- xkeysib- glsa_
""")
ISSUED = Pattern(rf"""
    (?<![A-Za-z0-9]) (?:
        (?:AKIA|ASIA) [A-Z0-9]{{16}} \b | SK[0-9a-f]{{32}} \b | [0-9a-f]{{32}}-us\d\d? \b
        | (?: {PREFIX} (?=[\w.-]{{0,40}}[A-Z\d]) [\w.-]{{16}} | eyJ[\w-]{{8,400}}+\.[\w-]{{2}}
        | \d{{8,10}}:AA[\w-]{{30}}
            | [MNO][\w-]{{23,27}}\.[\w-]{{6}}\.[\w-]{{27}} ) [\w.-]*
    )
""")
PEM_START = Pattern(r"-{4,5}~?BEGIN~[A-Z0-9~]{0,24}PRIVATE~KEY(?:~BLOCK)?~?-{4,5}")
PEM_LINE = Pattern(r"""
    (?:\s|\\n){0,12} (?: (?P<end>-{4,5}~?END[A-Z0-9~]{1,44}-{4,5})
    | (?:Proc-Type|DEK-Info|Version|Comment):~[^\n]{1,100}
    | [A-Za-z0-9+/=]{1,15}(?=(?:\s|\\n){0,4}(?:-{4}|=[\w+/]{4})) | [A-Za-z0-9+/=]{16,} )
""")
IN_LINK = Pattern(r"://[^\s:/@\x00]{0,64}:([^\s/\x00]{1,128})@[\w\[\x00]")
LINK_TOKEN = Pattern(r"""
    (?: [?&\#;] (?:\w{0,16}[_-])? (?:token|api_?key|key|secret|signature|sig|auth|pwd|passw(?:or)?d|pass|otp) =
    | hooks\.slack\.com/services/ (?=t) | discord(?:app)?\.com/api/webhooks/ (?=\d) ) ([\w%./+=\~-]{6,})
""")
IN_COMMAND = Pattern(r"""
    (?: \bcurl\b[^\n]{0,120}?~(?:-u|--user)~["']?[^\s:]{1,64}: | \bmysql(?:dump)?\b[^\n]{0,80}?~-p["']?
    | \bsshpass~-p~?["']? )
    ([^\s"'\x00]{3,128})
""")
CUE = Pattern(
    word(r"""
        \w{0,20}token \w{0,20}secret (?:api|access|secret|private|account|auth|license|licence)?keys? bearer basic pat
        authorization auth credentials? creds session(?:_?id)? cookie \w{0,12}schlüssel clé clef jeton clave llave chave
        chiave ключ токен
    """)
    + "| 密钥 | 令牌 | トークン"
)
NOT_SECRET = Pattern(
    word(r"""
        (?:public|pub|publishable|primary|foreign|cache|idempotency|partition|sort|object|s3|host|gpg|pgp)[~_-]?key
        ssh-(?:rsa|ed25519) fingerprint wallet address contract base64 integrity digest uuid sha\d{1,3}
    """)
)
RECOVERY_PHRASE = Pattern(r"""
    \b (?:seed(?:~phrase|~words)?|recovery~(?:phrase|words)|mnemonic|backup~phrase|(?:12|24)~words) (?:~is|~are)?
    [~:\n"-]{1,4} ( [a-z]{3,8} (?:,?~[a-z]{3,8}){11,23} ) \b
""")
WORDY = Pattern(r"^(?:[A-Z]?[a-z]{2,20}+[_-]?){2,8}\d{0,4}$ | [_-][A-Z]?[a-z]{8}")
RECOVERY_HINTS = Hints("seed phrase words mnemonic")
CONNECTIVES = frozenset({"the", "and", "was", "for", "with", "but", "are", "have", "not"})


def find_keys(text: Text) -> Iterator[Finding]:
    if "://" in text.lower or "=" in text.lower or " -p" in text.lower or "curl" in text.lower:
        yield from _in_links_and_commands(text)
    if "PRIVATE KEY" in text.cased:
        yield from _private_keys(text.cased)
    if RECOVERY_HINTS.occur(text.lower, text.words):
        for match in RECOVERY_PHRASE.all(text.lower):
            phrase = match[1].replace(",", "").split()
            if CONNECTIVES.isdisjoint(phrase[:12]) and len(STOP_WORDS.intersection(phrase[:12])) < 5:
                yield Finding("secret", *match.span(1), 0.9, "a wallet's recovery phrase", True)
    if text.digit_count or max(map(len, text.words), default=0) >= 16:
        yield from _tokens(text)


def _in_links_and_commands(text: Text) -> Iterator[Finding]:
    for pattern, reason in ((IN_LINK, "a password in a link"), (IN_COMMAND, "a password in a command")):
        for match in pattern.all(text.lower):
            value = text.cased[slice(*match.span(1))]
            if not is_stand_in(value):
                yield Finding("password", *match.span(1), 0.99, reason, len(value) > 5 and _changes(value) > 1)
    for match in LINK_TOKEN.all(text.lower):
        start = match.start(1)
        value = text.cased[start : match.end(1)].rstrip(".")
        if _changes(value) > 1 and not is_stand_in(value):
            yield Finding("secret", start, start + len(value), 0.85, "a token in a link", True)


def _private_keys(cased: str) -> Iterator[Finding]:
    end = 0
    for header in PEM_START.all(cased):
        if header.start() < end:
            continue
        end = header.end()
        while line := PEM_LINE.match(cased, end):
            end = line.end()
            if line["end"]:
                break
        if end > header.end():
            yield Finding("secret", header.start(), end, 1.0, "a private key")


def _tokens(text: Text) -> Iterator[Finding]:
    tokens = [part for token in LONG_TOKEN.all(text.cased) for part in _after_equals(token.start(), token[0])]
    if not tokens:
        return
    for match in ISSUED.all(text.cased):
        value = match[0].rstrip(".")
        if not is_stand_in(value) and (_changes(value) > 4 or value.isupper()):
            yield Finding("secret", match.start(), match.start() + len(value), 0.99, "has the prefix of a key or token")
    for start, value in tokens:
        if len(value) >= 12 and (found := _random_token(text, start, value)):
            yield found


def _after_equals(start: int, token: str) -> Iterator[tuple[int, str]]:
    """`NAME=value` is read as its value, while the `=` that pads base64 stays."""
    token = token.rstrip(".")
    cut = token.rstrip("=").rfind("=") + 1
    yield start + cut, token[cut:]


def _random_token(text: Text, start: int, value: str) -> Finding | None:
    changes, has_digit = _changes(value), any(map(str.isdigit, value))
    if changes < len(value) / (5 if has_digit else 2.5) or is_stand_in(value) or _is_path(text, start, value):
        return None
    window = text.before(start)
    distance = CUE.distance(window)
    if NOT_SECRET.distance(window) <= min(distance, 24) or labelled_otherwise(window, distance - 1):
        return None
    if distance <= (32 if len(value) >= 20 else 8) and not WORDY.search(value):
        return Finding("secret", start, start + len(value), 0.9, "a random string after a key word", True)
    is_mixed = has_digit and sum(map(str.isupper, value)) > 5 and sum(map(str.islower, value)) > 5
    if is_mixed and 32 <= len(value) <= 88 and changes > len(value) / 2.5 and not _is_public_id(value):
        return Finding("secret", start, start + len(value), 0.5, "a long random string")
    return None


def _is_path(text: Text, start: int, value: str) -> bool:
    in_link = text.lower[start - 1 : start] in ("/", ".", "\\", "@") or text.lower[max(0, start - 3) : start].endswith(
        "://"
    )
    stem, dot, ending = value.rpartition(".")
    return in_link or bool(dot and stem and len(ending) <= 4) or ("." in value and "/" in value)


def _is_public_id(value: str) -> bool:
    """Coin addresses, content hashes, and ids such as `msg_...` that name a thing and open nothing."""
    if value.startswith(("0x", "Qm", "sha", "AAAA")) or (value[0] in "13" and len(value) <= 35):
        return True
    prefix, underscore, _ = value.partition("_")
    return bool(underscore) and prefix.isalpha() and prefix.islower()


def _changes(value: str) -> int:
    """How often a string moves between digits, capitals and small letters. Words seldom do; keys do all the time."""
    classes = [(character.isdigit(), character.isupper()) for character in value if character.isalnum()]
    return sum(left != right for left, right in pairwise(classes))
