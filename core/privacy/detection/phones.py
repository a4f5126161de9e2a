"""Phone numbers of any country."""

from collections.abc import Iterator
from functools import lru_cache

from likeness.core.privacy.detection.folding import Text, digits_of
from likeness.core.privacy.detection.lookalikes import CALENDAR, UNIT, is_amount_or_part, labelled_otherwise
from likeness.core.privacy.detection.patterns import Pattern, word
from likeness.core.privacy.findings import Finding

RUN = Pattern(r"""
    (?<![^\W_]) (?P<number> (?:\(?\+~?|\()? \d{1,15}+ (?: (?:\)[~.-]?|[~-]?\(|~[-/]~|[~./-]) \d{1,12} (?!\d|:\d|[a-wyz])
    ){0,14} ) (?: ,?~? (?:x|ext\.?|extension|durchwahl|poste) ~? \d{1,6} )? (?![^\W_])
""")
GROUP_END = Pattern(r"\d(?=~)")
CUE = Pattern(
    word(r"""
        (?:tele|cell|mobile~)?phone[ds]?(?:[~_]?(?:number|no|\#))? tel tél tlf tfn telf ph mob mobile cell landline fax
        call(?:s|ed|ing)? ring rang dial(?:l?ed)? text(?:s|ed|ing)? txt sms messages? msg whatsapp wa\.me wa signal
        telegram viber imessage facetime wechat venmo zelle reach(?:ed|able)? contact answer(?:ing|s)? hotline voicemail
        hmu digits
        (?:my|your|ur|his|her|their|our|new|old|work|home|office|direct|private|the)~(?:new~|old~|work~)?(?:number|num|no\.|nr)
        \w{1,20}'s~(?:new~)?number (?:desk|office|work|home|direct|[tmp])(?=:) hit~me~up
        \w{0,8}telefon\w{0,7} handy\w{0,6} mobil\w{0,6} festnetz\w{0,6} rufnummer anruf\w{0,2} ruf erreich\w{1,4} nummer
        téléphone[rz]? portable fixe appel\w{0,4} rappel\w{1,4} joignable joindre numéro num
        teléfono móvil celular cel fijo ll[aá]m\w{1,6} wasap cellulare chiama\w{0,4} telefone telemóvel lig(?:a|ue) zap
        telefoon\w{0,6} bel numer zadzwoń numaram? тел телефона?у? номер по?звони(?:те)?
    """)
    + r"| (?:my|your|ur|his|her|new)~\# | 电话 | 電話 | 手机 | 手機 | 号码 | 號碼 | 携帯 | 番号"
    + r"| 전화 | 번호 | رقم | هاتف | جوال | اتصل | شماره | नंबर | फोन | 📞 | 📱 | ☎"
)
CUE_AFTER = Pattern(r"""
    [~,(-]{1,3} (?:
    (?:is|that's|ist|c'est|es)~\w{1,12}(?:'s)?~(?:\w{2,8}~)?(?:number|cell|mobile|phone|\w{0,7}nummer|numéro)
    | (?:call|text|ring|whatsapp)~(?:me|her|him|them) | (?:mobile|cell|home|work|office|fax)(?:\)|\n|$) | anrufen )
""")
TELLING_LAYOUT = Pattern(r"""
    (?:1[~.-]?|001-)? (?: \([2-9]\d\d\)[~-]? \d{3}[~.-]? | [2-9]\d\d ([~.-]) \d{3} (?:\1|-) ) \d{4}
    | \(0?\d{2,4}\) ~? \d{3,5} [~-] \d{3,4} | 0[1-9] (?:[~.]\d\d){4} | 07\d{3} ~? \d{3} ~? \d{3}
    | 1[3-9]\d (?:\d{8} | [~-]\d{4}[~-]\d{4}) | [6-9]\d{4} [~-] \d{5} | [67]\d\d (?:~\d\d){3}
    | [78] [~-]? \(?9\d\d\)? [~-]? \d{3} [~-] \d\d [~-] \d\d
""")
NOT_A_PHONE = Pattern(r"\d{1,3}(?:\.\d{1,3}){3} | [+(]?\d{1,3}\.\d{3,15}(?:~\d{1,3}\.\d{3,15})? | \d{3}-\d\d-\d{4}")
DATED_NAME = Pattern(r"[_-](?:\d{1,4}-){0,2}(?:19|20)\d\d(?:[01]\d[0-3]\d(?:[-t_]?\d{1,6})?|-\d{1,8})")
VERSION_OR_DATE = Pattern(r"\b\d\.|\.\d\b|(?:19|20)\d\d-[01]\d-[0-3]\d\b")
AMOUNT_OR_LIST = Pattern(r"\d\d?(?:[~.]\d{3}){2,4} | \d\d(?:~\d\d){4,6}")
HANDLE = Pattern(r"[2-9]\d{9,12} | 1\d{10}")  # Ten or thirteen digits that start with 1 are a timestamp.
EXIT_CODE = Pattern(r"\(?(?:0011[~.-]|011|00|010~|8[~-]10~)\)?[~.-]?\(?(?=[1-9])")
"""What is dialled in place of a plus: in Australia, North America, most of the world, Japan and Russia."""
COUNTRY_APART = Pattern(r"[1-9]\d{0,2}\)?[~.-]\(?\d")
LISTED_NUMBER = Pattern(r"(?: ^ | (?<=,~) ) \(? \+? (?: \d [~()-]{0,2} ){6,14} \d (?= $ | ,~ )")
TRUNK_ZERO_REGIONS = ("GB", "DE", "FR", "AU", "NL", "CH", "IN", "JP", "KR", "ZA", "TR", "NG", "IT", "SE", "ID")
NO_TRUNK_REGIONS = ("US", "IN", "ES", "BR", "MX", "IT", "PL", "PT")


def find_phones(text: Text) -> Iterator[Finding]:
    for run in RUN.all(text.lower):
        start, end = run.span("number")
        while end - start >= 6 and (found := _longest_phone(text, start, end, run.end())):
            yield found
            start = found.end + 1
            while start < end and text.lower[start] in " -/":
                start += 1


def find_numbers_for_names(names: str) -> Iterator[Finding]:
    """A number that stands for a person needs no cue. Many countries have only seven or eight digits."""
    for found in LISTED_NUMBER.all(names):
        if not CALENDAR.match(found[0]):
            yield Finding("phone", *found.span(), 0.8, "a number in place of a name")


def _longest_phone(text: Text, start: int, end: int, extension_end: int) -> Finding | None:
    """A run of digits may go on into a time or a second number, so shorter readings are tried too."""
    if text.lower[start] == "(" and ")" not in text.lower[start:end]:
        start += 1
    value = text.lower[start:end]
    if value.count("(") > value.count(")"):
        value = value[: value.rindex("(")].rstrip(" -")
        end = extension_end = start + len(value)
    abroad = _after_exit_code(value)
    most = 15 if abroad or value.startswith(("+", "(", "00")) else 13
    fits = len(digits_of(abroad or value)) <= most and " / 0" not in value
    for group in reversed(GROUP_END.all(value[:24])):
        part = value[: group.end()]
        if fits:
            is_whole = bool(TELLING_LAYOUT.fullmatch(part)) and not _is_valid(value)
        else:
            is_whole = bool(TELLING_LAYOUT.fullmatch(part)) or (part[0] in "+0" and _is_valid(part))
        if is_whole or (abroad and _is_valid(f"+{_after_exit_code(part)}") and not _is_valid(f"+{abroad}")):
            return _phone(text, start, start + len(part), start + len(part))
    return _phone(text, start, end, extension_end) if fits else None


def _phone(text: Text, start: int, end: int, extension_end: int) -> Finding | None:
    value = text.lower[start:end]
    digits = digits_of(value)
    if len(digits) < 6 or CALENDAR.match(value) or NOT_A_PHONE.fullmatch(value):
        return None
    window = text.before(start)
    distance = CUE.distance(window)
    if "+" not in value and distance > 1 and is_amount_or_part(text, start, end):
        return None
    if UNIT.match(text.lower, end) or DATED_NAME.fullmatch(text.lower[max(0, start - 1) : end]):
        return None
    if "+" in value and len(digits) >= 8 and _has_country_code(digits):
        return Finding("phone", start, extension_end, 0.95, "an international phone number")
    if labelled_otherwise(window, distance):
        return None
    if _is_dialled_abroad(value, window):
        return Finding("phone", start, extension_end, 0.85, "an international phone number")
    if TELLING_LAYOUT.fullmatch(value) and len(set(digits)) > 2:
        return Finding("phone", start, extension_end, 0.85, "laid out like a phone number")
    reach = 40 if len(digits) > 8 else 20 if len(digits) > 6 else 2
    if digits.endswith("00000"):
        return None
    if distance <= reach or CUE_AFTER.match(text.lower, end):
        return Finding("phone", start, extension_end, 0.8, "a number beside a phone word", len(digits) > 6)
    if HANDLE.fullmatch(text.lower) and len(set(digits)) > 2:
        return Finding("phone", start, end, 0.5, "nothing but a number of a phone's length")
    if _needs_no_cue(value, digits, alone=len(text.lower) <= len(value) + 6) and _is_valid(value):
        return Finding("phone", start, extension_end, 0.6, "a valid phone number in a national format")
    return None


def _needs_no_cue(value: str, digits: str, *, alone: bool) -> bool:
    """Amounts do not start with a zero, and people seldom send one as a whole message."""
    if VERSION_OR_DATE.search(value):
        return False
    if len(digits) < 9 or len(set(digits)) < 3 or digits.endswith("0000") or value.count(" ") > 4:
        return False
    if digits[0] != "0" and AMOUNT_OR_LIST.fullmatch(value):
        return False
    return digits[0] == "0" or (digits[0] != "1" and (alone or value == digits) and len(digits) >= 10 - alone)


def _after_exit_code(value: str) -> str:
    code = EXIT_CODE.match(value)
    return value[code.end() :] if code else ""


def _is_dialled_abroad(value: str, window: str) -> bool:
    """With no plus. After an exit code the right length will do; without one, only a mobile's number in groups."""
    abroad = _after_exit_code(value) or (value if window.endswith("plus ") else "")
    digits = digits_of((abroad or value).replace("(0)", ""))
    if len(digits) < 10 or len(set(digits)) < 3 or VERSION_OR_DATE.search(value) or AMOUNT_OR_LIST.fullmatch(value):
        return False
    if abroad:
        return _has_the_length(digits) and (
            value[1] == "0" or bool(COUNTRY_APART.match(abroad)) or _is_valid(f"+{digits}")
        )
    return bool(COUNTRY_APART.match(value)) and _is_mobile_abroad(digits_of(value[:3].split()[0]), digits)


def _has_the_length(digits: str) -> bool:
    import phonenumbers

    try:
        verdict = phonenumbers.is_possible_number_with_reason(phonenumbers.parse(f"+{digits}"))
    except phonenumbers.NumberParseException:
        return False
    return verdict == phonenumbers.ValidationResult.IS_POSSIBLE


def _is_mobile_abroad(country: str, digits: str) -> bool:
    import phonenumbers

    if len(digits) < 11 or not _valid_in(f"+{digits}", None):
        return False
    number = phonenumbers.parse(f"+{digits}")
    return (
        str(number.country_code) == country and phonenumbers.number_type(number) == phonenumbers.PhoneNumberType.MOBILE
    )


def _has_country_code(digits: str) -> bool:
    import phonenumbers

    codes = phonenumbers.COUNTRY_CODE_TO_REGION_CODE
    return digits[0] != "0" and any(int(digits[:length]) in codes for length in (1, 2, 3))


def _is_valid(value: str) -> bool:
    digits = digits_of(value)
    if value[0] == "+" or digits.startswith("00"):
        return _valid_in("+" + digits.lstrip("0"), None)
    regions = TRUNK_ZERO_REGIONS if digits[0] == "0" else NO_TRUNK_REGIONS
    return 9 <= len(digits) <= 12 and any(_valid_in(digits, region) for region in regions)


@lru_cache(maxsize=1024)
def _valid_in(number: str, region: str | None) -> bool:
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False
