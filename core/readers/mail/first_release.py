"""The text that the first release took from a mail. Ids in its datasets rest on it, so no rule here may change."""

import re
from email.message import Message

from likeness.core.readers.mail.body import body_of

FORWARD_PREFIX = re.compile(r"(?:fwd?|wg|tr|rv) ?:", re.IGNORECASE)
REPLY_STARTS = ("divRplyFwdMsg", "appendonsend")
FORWARD = re.compile(
    r"^[> ]*(?:-{2,} ?(?:Forwarded [Mm]essage|Weitergeleitete Nachricht|Message transféré|Mensaje reenviado"
    r"|Mensagem encaminhada|Messaggio inoltrato|Doorgestuurd bericht) ?-{2,}|Begin forwarded message:"
    r"|Anfang der weitergeleiteten Nachricht:|Début du message réexpédié ?:|Inicio del mensaje reenviado:)[ \t]*$",
    re.MULTILINE,
)
FROM = r"\*?(?:From|Von|De|Da|Van|Från|Fra|Od|От) ?:"
SENT = (
    r"\*?(?:Sent|Date|Gesendet|Datum|Envoyé|Enviado(?: el)?|Enviada em|Fecha|Inviato|Verzonden|Skickat|Отправлено) ?:"
)
SUBJECT = r"\*?(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Ämne|Emne|Тема) ?:"
ORIGINAL = re.compile(
    r"^[ \t]*(?:-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|Mensagem original"
    rf"|Messaggio originale|Oorspronkelijk bericht) ?-{{2,}}"
    r"|-{2,} ?On .{10,300} wrote ?-{2,}"
    # A journey has a From and a Date too, but no address or subject, and a To between them.
    rf"|(?:_{{10,}}\s{{1,4}})?{FROM}(?:.*\n(?:.+\n){{0,5}}?{SUBJECT}|(?=.*@).*\n(?:.+\n){{0,3}}?{SENT}.*\d"
    rf"|.*\n{SENT}.*\d\d))",
    re.MULTILINE | re.IGNORECASE,
)
HEADER_BLOCK = re.compile(r"\A\s*(?:[-_]{2,}.*\n\s*)?(?:\*?[\w -]{2,14} ?:.*\n)+")
SIGNATURE = re.compile(r"^-- \n.*|^(?:Sent from my \w+|Get Outlook for \w+)\s*\Z", re.DOTALL | re.MULTILINE)
OPENS_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Em|Il giorno|Op|Den|W dniu) .*\d")
WROTE = re.compile(r"\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał|пишет)\b")
ADDRESS = re.compile(r"[\w.+-]@[\w-]+\.\w")
CLOCK = re.compile(r"\d:\d\d")
NAME_WROTE = re.compile(r"(?:[A-ZÀ-Þ][\w.'-]+ ){1,4}(?:wrote|writes|schrieb|a écrit ?|escribió):")
OWN_WRITING = re.compile(r"\b(?:I|we) wrote|schrieb ich")
WHEN = re.compile(r"\d:\d\d|\d{4}|\d/\d")


def earlier_text(mail: Message, subject: str) -> str:
    body = body_of(mail, reply_starts=REPLY_STARTS, cells=("td",))
    own, forwarded = _split(body, is_forward=bool(FORWARD_PREFIX.match(subject)))
    return own or forwarded


def _split(body: str, *, is_forward: bool) -> tuple[str, str]:
    """The sender's own words, and any that they forwarded."""
    forward, original = FORWARD.search(body), ORIGINAL.search(body)
    if forward and not is_forward and forward[0].startswith(">") and _own_words(body[forward.end() :]):
        forward = None  # It lies inside a quote, and the answer comes below.
    cut = min(filter(None, (forward, original)), key=lambda found: found.start(), default=None)
    if cut is None:
        return _own_words(body), ""
    rest = re.sub(r"(?m)^> ?", "", body[cut.end() if cut is forward else cut.start() :])
    passed_on = is_forward or (cut is forward and not cut[0].startswith(">"))
    return _own_words(body[: cut.start()]), HEADER_BLOCK.sub("", rest).strip() if passed_on else ""


def _own_words(body: str) -> str:
    """Answers may sit between quoted lines."""
    lines, kept, position = body.split("\n"), [], 0
    while position < len(lines):
        if length := _attribution(lines, position):
            position += length
            if not any(lines[later].startswith(">") for later in range(position, min(position + 5, len(lines)))):
                break  # What follows is quoted without marks.
        else:
            kept.append("" if lines[position].lstrip().startswith(">") else lines[position])
            position += 1
    return re.sub(r"\n\s*\n", "\n\n", SIGNATURE.sub("", "\n".join(kept))).strip()


def _attribution(lines: list[str], start: int) -> int:
    """The number of lines of an "On ... wrote:" that starts here, or 0."""
    for length in (1, 2, 3):
        part = [line.strip() for line in lines[start : start + length]]
        if not part[-1] or part[-1].startswith(">") or (length > 1 and OPENS_ATTRIBUTION.match(part[-1])):
            return 0
        text = " ".join(part)
        if not text.endswith(":") or len(text) > 400:
            continue
        opens, wrote, address, when = (OPENS_ATTRIBUTION.match(text), *(p.search(text) for p in (WROTE, ADDRESS, WHEN)))
        quote_follows = "".join(lines[start + length : start + length + 4]).lstrip().startswith(">")
        if length > 1 and not (opens or (WHEN.search(part[0]) and part[0].endswith("<"))):
            return 0
        signs = sum(map(bool, (wrote, address, when)))
        if quote_follows:
            return length if signs >= 2 or NAME_WROTE.fullmatch(text) else 0
        is_stamped = CLOCK.search(text) and re.search(r"\d{4}", text) and not OWN_WRITING.search(text)
        return length if opens and wrote and when and (address or is_stamped) else 0
    return 0
