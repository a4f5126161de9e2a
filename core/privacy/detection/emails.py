"""E-mail addresses, also spelled out to slip past robots."""

import re
from collections.abc import Iterator

from likeness.core.privacy.detection.folding import Hints, Text
from likeness.core.privacy.detection.ordinary import ORDINARY
from likeness.core.privacy.detection.patterns import Pattern, either, word
from likeness.core.privacy.findings import Finding

PROVIDER = either(r"""
    gmail googlemail hotmail outlook yahoo icloud aol proton(?:mail)? gmx fastmail yandex posteo t-online laposte
    wanadoo web(?=\.de|~punkt) example
""")
ADDRESS = Pattern(rf"""
    (?<![\w%+]) [^\W_][\w.%+'-]{{0,63}}+ (?:\\_[\w.+-]{{1,63}}+){{0,3}} @
    (?: (?:[^\W_][\w-]{{0,62}}+\.){{1,6}} (?P<ending>[^\W\d_]{{2,24}}) | {PROVIDER} ) (?![^\W_])
""")
FILE_ENDINGS = {"png", "jpg", "jpeg", "gif", "svg", "webp", "js", "css", "ts", "json", "pdf", "service", "local", "x"}
LOGIN_TO_A_HOST = Pattern(r"(?: ://[^\s/]{0,70} | \b(?:ssh|scp|sftp|rsync)~(?:-\w~\S{1,40}~)? ) $")

AT = r"""
    (?: ~?[(\[{<]~?(?:at|ät|@|arroba|arobase)~?[)\]}>]~? | ~(?:at|ät|arroba|arr?obase|chiocciola|apenstaartje)~
    | ~?@~? | _at_ )
"""
DOT_WORD = either("dot punkt point punto ponto punt")
DOT = rf"(?: ~?[(\[{{<]~?(?:{DOT_WORD}|\.)~?[)\]}}>]~? | ~{DOT_WORD}~ | ~\.~ | \. )"
JOINER = rf"(?: {DOT} | ~(?:underscore|dash|hyphen|plus|unterstrich|minus|tiret|guion(?:~bajo)?)~ | [_+-] )"
ENDING = either("""
    com org net edu gov io co me info dev app uk de fr es it nl ch at be ca au nz ie in us eu br pt mx se no dk fi pl ru
""")
SPELLED = Pattern(rf"""
    (?<![\w.@]) (?P<name> [^\W_]{{1,32}}+ (?:{JOINER}[^\W_]{{1,32}}+){{0,4}} (?:~\d{{1,4}})? ) (?P<at>{AT})
    (?P<host> (?:[^\W_][\w-]{{0,40}}+{DOT}){{1,3}}{ENDING} | {PROVIDER}(?:~com)? ) (?![\w/])
""")
SPELLING_SIGN = Pattern(
    rf"(?:at|@|arr?ob(?:a|ase)|chiocciola|apenstaartje) [~)\]}}>_]{{0,3}} (?: [\w-]{{1,41}}+{DOT}\w | {PROVIDER} )"
)
AT_WORDS = Hints("at arroba arobase arrobase chiocciola apenstaartje", "@")
KNOWN_HOST = Pattern(rf"{PROVIDER}\b")
CUE = Pattern(word(r"e-?mail\w{0,8} mail\w{0,8} courriel correo contact write reach paypal adresse schreib\w{0,2}"))
NOT_A_NAME = ORDINARY | {"look", "works", "job", "account", "available", "online", "hosted", "email", "mail", "site"}


def find_emails(text: Text) -> Iterator[Finding]:
    if "@" in text.lower:
        for match in ADDRESS.all(text.lower):
            if _is_mailbox(text, match):
                yield Finding("email", *match.span(), 0.98, "an e-mail address")
    if AT_WORDS.occur(text.lower, text.words) and SPELLING_SIGN.search(text.lower):
        for match in SPELLED.all(text.lower):
            if _is_spelled_out(text, match):
                yield Finding("email", *match.span(), 0.85, "an e-mail address, spelled out")


def _is_mailbox(text: Text, match: re.Match[str]) -> bool:
    if match["ending"] in FILE_ENDINGS or match[0].startswith("git@"):
        return False
    window = text.lower[max(0, match.start() - 80) : match.start()]
    return window.endswith("=") or not LOGIN_TO_A_HOST.search(window)


def _is_spelled_out(text: Text, match: re.Match[str]) -> bool:
    name, at, host = match["name"], match["at"], match["host"]
    if at == "@":
        return " " in host or "(" in host or "[" in host or " " in name.rstrip("0123456789 ")
    if at.strip() not in ("at", "@"):
        return True
    if name in NOT_A_NAME or name.endswith("ing") or name.isdigit():
        return False
    cued = CUE.distance(text.before(match.start())) <= 32
    if host.isalpha():
        return cued or "dot" in name or "." in name
    spelled_dot = " " in host or "(" in host or "[" in host
    return cued or bool(KNOWN_HOST.match(host)) or (spelled_dot and (not name.isalpha() or match.start() < 8))
